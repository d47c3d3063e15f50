"""Takes shots on Aer, or on any other Qiskit backend, with the seeds of all runs kept apart."""

import itertools
import multiprocessing
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from qiskit import QuantumCircuit
from qiskit.exceptions import QiskitError
from qiskit.providers import BackendV2
from qiskit_aer import AerSimulator

from classical.errors import InputError, LimitError
from classical.parallel import run_on_workers, worker_count
from qam.backends.memory import require_memory
from qam.backends.noise import Noise, noise_model
from qam.backends.requests import Request, StateCounts
from qam.backends.transpiling import Transpiler, gates_in
from qam.circuits.blueprints import MEASURED

_CIRCUITS_PER_RUN = 200
_AMPLITUDES_PER_THREAD = 1 << 20
_LONG_WORK = 2e9
_SHOT_WORK = 1000
_GATE_WORK = 6000


def aer_work(gates: int, amplitudes: int, shots: int = 0) -> int:
    """Aer's work in amplitudes that pass a gate, of which a billion take about a second.

    Taking a shot, and writing a gate out for Aer, cost some work at any width.
    """
    return gates * (amplitudes + _GATE_WORK) + shots * _SHOT_WORK


class QiskitBackend:
    """Runs circuits through a `BackendV2`. On Aer, `rates` are added to whichever gates run."""

    def __init__(
        self, backend: BackendV2, transpiler: Transpiler, *, noisy: bool, rates: Noise | None = None
    ) -> None:
        self._backend, self._transpiler = backend, transpiler
        self._noisy, self._rates = noisy, rates

    def run(self, requests: Sequence[Request], generator: np.random.Generator) -> list[StateCounts]:
        # Aer gives the circuits of one run seeds that are close together, and a noisy shot takes
        # the seed after the last one's. So only noiseless circuits may share a run.
        most = 1 if self._noisy else min(_CIRCUITS_PER_RUN, self._backend.max_circuits or 1 << 30)
        order = sorted(range(len(requests)), key=lambda place: requests[place].shots)
        found: list[StateCounts] = [{}] * len(requests)
        for shots, group in itertools.groupby(order, key=lambda place: requests[place].shots):
            while places := list(itertools.islice(group, most)):
                circuits = [self._transpiler.circuit(requests[place]) for place in places]
                counts = self._run_job(circuits, shots, generator)
                for place, own in zip(places, counts, strict=True):
                    found[place] = own
        return found

    def _run_job(
        self, circuits: list[QuantumCircuit], shots: int, generator: np.random.Generator
    ) -> list[StateCounts]:
        backend = self._backend
        options: dict[str, Any] = {"shots": shots}
        if not isinstance(backend, AerSimulator):
            if hasattr(backend.options, "seed_simulator"):
                options["seed_simulator"] = int(generator.integers(1 << 31))
            return _take_shots(backend, circuits, options)
        options["seed_simulator"] = int(generator.integers(1 << 62))
        if self._rates is not None:
            options["noise_model"] = noise_model(self._rates, gates_in(circuits[0]))
        amplitudes = max(self._amplitudes(circuit, shots) for circuit in circuits)
        # Threads spin between gates, which slows narrow circuits on a busy machine tenfold.
        max_threads = 1 if amplitudes <= _AMPLITUDES_PER_THREAD else worker_count(None)
        options["max_parallel_threads"] = min(
            max_threads, backend.options.max_parallel_threads or max_threads
        )
        # Noise on a state vector is simulated shot by shot.
        passes = shots if self._noisy and amplitudes < 4 ** _width(circuits[0]) else 1
        work = aer_work(passes * sum(map(len, circuits)), amplitudes, shots * len(circuits))
        if work > _LONG_WORK and multiprocessing.parent_process() is None:
            return _take_shots_apart(backend, circuits, options)
        return _take_shots(backend, circuits, options)

    def _amplitudes(self, circuit: QuantumCircuit, shots: int) -> int:
        """The size of Aer's state, which must fit in memory."""
        method, qubits = self._backend.options.method, _width(circuit)
        if method not in ("automatic", "statevector", "density_matrix"):
            return 1
        # Left to choose, Aer simulates noise by a density matrix when the shots are many.
        chosen = method == "automatic" and self._noisy and shots > 2**qubits
        amplitudes = 4**qubits if chosen or method == "density_matrix" else 2**qubits
        require_memory(qubits, amplitudes)
        return int(amplitudes)


def _width(circuit: QuantumCircuit) -> int:
    """The qubits in use. Aer leaves out those of a device that are idle."""
    if circuit.num_qubits == circuit.num_clbits:
        return int(circuit.num_qubits)
    return len({qubit for gate in circuit.data if gate.name != "barrier" for qubit in gate.qubits})


def _take_shots(
    backend: BackendV2, circuits: list[QuantumCircuit], options: dict[str, Any]
) -> list[StateCounts]:
    try:
        result = backend.run(circuits, **options).result()
    except Exception as error:  # Each provider has errors of its own.
        reason = str(error.message if isinstance(error, QiskitError) else error).rstrip(".")
        is_aer = isinstance(backend, AerSimulator)
        advice = "" if is_aer else ". IBM's hardware runs through `sampler=`"
        raise InputError(f"{backend.name} could not run the circuit: {reason}{advice}") from error
    if not result.success:
        raise LimitError(f"{backend.name} could not run the circuit: {result.status}")
    return [
        _read_register(circuit, own.data.counts)
        for circuit, own in zip(circuits, result.results, strict=True)
    ]


def _take_shots_apart(*arguments: Any) -> list[StateCounts]:
    """Aer cannot be interrupted, but Ctrl-C can end a worker process in which it runs."""
    # joblib runs a single worker in this process, so two are requested.
    [counts] = run_on_workers(
        [partial(_take_shots, *arguments)], 2, local=True, threads_per_worker=worker_count(None)
    )
    return counts


def _read_register(circuit: QuantumCircuit, counts: dict[str, int]) -> StateCounts:
    """Our own register's counts, from hexadecimal states of all the classical bits."""
    [register] = (own for own in circuit.cregs if own.name == MEASURED)
    places = [circuit.find_bit(bit).index for bit in register]
    if places == list(range(circuit.num_clbits)):
        return {int(state, 16): count for state, count in counts.items()}
    found: Counter[int] = Counter()
    for state, count in counts.items():
        found[sum((int(state, 16) >> place & 1) << q for q, place in enumerate(places))] += count
    return found
