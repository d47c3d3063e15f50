"""The runs that make up one result: on one machine, from one stream of random numbers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from classical.kernels.arrays import Ints
from qam.backends.hardware import Hardware
from qam.backends.ledger import Ledger
from qam.backends.machines import machine_for, symbolic_machine
from qam.backends.requests import JobError, Request, StateCounts
from qam.backends.samplers import SamplerBackend
from qam.backends.simulator_choice import suits_aer, suits_symbolic
from qam.backends.widths import Widths, for_plain_shots
from qam.circuits.blueprints import Blueprint, States, Truths
from qam.circuits.folding import without_inputs

_MOST_IDEAL_ROUNDS = 10**13  # Past this, a float no longer holds the angle that they reach.


class Counts(NamedTuple):
    """The different states that were measured, how often, and which a classical check rejects."""

    states: States
    counts: Ints
    faulty: Truths


Observer = Callable[[Blueprint, Counts], None]
"""Is shown every batch of shots of a whole circuit, with its supracontexts and their flags."""


class Session:
    """Sends requests to the machine, checks its shots for faults, and keeps the ledger."""

    def __init__(
        self, hardware: Hardware, generator: np.random.Generator, observe: Observer | None = None
    ) -> None:
        self.hardware, self.generator, self._observe = hardware, generator, observe
        self.machine = machine_for(hardware)
        self.ledger = Ledger()

    def settle[B: Blueprint](
        self, build: Callable[[int | None], B], passes: float, *, plain: bool
    ) -> B:
        """Build a whole circuit, given its ancillas, to fit the machine.

        A run passes through it about so many times. If that is beyond Aer, `simulator="auto"` turns
        to the symbolic simulator. It is `plain` if it uses no Grover rounds.
        """
        hardware = self.hardware
        if plain and (saving := self.saving_gates(build)):
            return saving
        if not self._is_symbolic:
            blueprint = build(hardware.ancillas)
            if blueprint.register_qubits - len(blueprint.inputs) <= self.widths.limit:
                blueprint = without_inputs(blueprint)
            may_turn = hardware.simulator == "auto" and hardware.is_ideal
            if not may_turn or suits_aer(blueprint, self.widths, passes):
                return self.widths.fit(blueprint)
            if not suits_symbolic(blueprint):
                return self.widths.fit(blueprint)
            self.machine = symbolic_machine()
        # Width costs that simulator nothing, and a qubit for each mark is quicker than a counter.
        blueprint = build(None if hardware.max_qubits is None else hardware.ancillas)
        self.widths.require_room(blueprint)
        return blueprint

    def saving_gates[B: Blueprint](self, build: Callable[[int | None], B]) -> B | None:
        """A circuit's form for plain shots, if this is a device with room for it."""
        if not self.machine.device or self.hardware.uncompute:
            return None
        return for_plain_shots(build, self.widths.spare)

    @property
    def widths(self) -> Widths:
        return self.machine.widths.within(self.hardware.max_qubits)

    @property
    def _is_symbolic(self) -> bool:
        return self.machine.simulator == "symbolic"

    def run_whole(self, requests: Sequence[Request]) -> list[Counts]:
        """Run circuits that make up whole shots, and add those to the ledger."""
        if self._observe is not None:
            requests = [_with_flags(request) for request in requests]
        found = self.run(requests)
        for request, own in zip(requests, found, strict=True):
            shots, superposed = int(own.counts.sum()), request.blueprint.superposed
            self.ledger.add_shots(shots, superposed=superposed, rounds=request.rounds)
            if self._observe is not None:
                self._observe(request.blueprint, own)
        return found

    def run(self, requests: Sequence[Request]) -> list[Counts]:
        """Run the requests as one batch."""
        found = self.machine.backend.run(requests, self.generator)
        self.ledger.jobs += 1
        for blueprint, _, rounds, marked, _ in requests:
            # The symbolic simulator runs many-controlled gates as they are, with no ancillas.
            qubits = blueprint.register_qubits if self._is_symbolic else blueprint.qubits
            self.ledger.add_circuit(blueprint, rounds, marked, qubits)
        return [self._checked(r.blueprint, own) for r, own in zip(requests, found, strict=True)]

    def require_no_lost_job(self) -> None:
        backend = self.machine.backend
        if isinstance(backend, SamplerBackend) and (failure := backend.failure) is not None:
            raise JobError(f"a job failed twice on the sampler: {failure}") from failure

    def most_rounds(self, blueprint: Blueprint) -> int:
        """The most Grover rounds that the machine can run."""
        return _MOST_IDEAL_ROUNDS if self._is_symbolic else blueprint.most_rounds

    def record(self) -> dict[str, Any]:
        """The fields of a result that say where it ran, and what it cost."""
        record = {"simulator": self.machine.simulator, "noise": self.machine.noise}
        if isinstance(self.machine.backend, SamplerBackend):
            return record | self.ledger.totals() | {"jobs": self.machine.backend.jobs}
        return record | self.ledger.totals()

    def _checked(self, blueprint: Blueprint, counts: StateCounts) -> Counts:
        seen = sorted(counts)
        states = np.array(seen, object if max(seen, default=0) >> 63 else np.int64)
        faulty = blueprint.faulty(states) if self.machine.noise else np.zeros(len(seen), bool)
        return Counts(states, np.array([counts[state] for state in seen], np.int64), faulty)


def _with_flags(request: Request) -> Request:
    """The same request, reading the supracontext and its flag too."""
    registers = request.blueprint.registers
    flags = (*registers.get("supracontext", ()), *registers.get("homogeneous", ()))
    return request._replace(wanted=request.wanted and request.wanted + flags)
