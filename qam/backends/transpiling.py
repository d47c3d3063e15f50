"""From requests to circuits in the gates of the machine that will run them."""

import functools
from collections.abc import Callable
from typing import Any

from qiskit import QuantumCircuit, generate_preset_pass_manager
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.providers import BackendV2
from qiskit.transpiler import CircuitTooWideForTarget, CouplingMap, TranspilerError
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel

from classical.errors import InputError, LimitError
from qam.backends.devices import get_noise_model, get_simulator_options
from qam.backends.requests import Request
from qam.circuits.blueprints import MEASURED, Blueprint

Transpile = Callable[[QuantumCircuit], QuantumCircuit]

_NOT_GATES = {"measure", "barrier", "delay", "reset"}


class Transpiler:
    """Writes each request's circuit, and keeps those that have no Grover rounds, which recur.

    A caller's pass manager runs first. `adapt` then changes only what the machine could not run,
    or would run without its noise. With no pass manager, `default` does the whole job.
    """

    def __init__(self, default: Transpile, adapt: Transpile, pass_manager: Any) -> None:
        self._default, self._adapt, self._pass_manager = default, adapt, pass_manager
        self._plain: dict[Blueprint, QuantumCircuit] = {}

    def circuit(self, request: Request) -> QuantumCircuit:
        blueprint = request.blueprint
        if request.rounds:
            return self._transpile(blueprint.amplified(request.rounds, request.marked))
        if blueprint not in self._plain:
            self._plain[blueprint] = self._transpile(blueprint)
        return self._plain[blueprint]

    def _transpile(self, blueprint: Blueprint) -> QuantumCircuit:
        circuit = blueprint.circuit(measure=True)
        try:
            if self._pass_manager is None:
                return self._default(circuit)
            circuit = self._adapt(self._pass_manager.run(circuit))
        except CircuitTooWideForTarget as error:
            raise LimitError(f"{error.message}. Give the device's width as `max_qubits=`") from None
        except TranspilerError as error:
            raise InputError(f"the circuit could not be transpiled: {error.message}") from error
        if MEASURED not in (register.name for register in circuit.cregs):
            raise InputError(f"`pass_manager=` must keep the classical register {MEASURED!r}")
        return circuit


def gates_in(circuit: QuantumCircuit) -> frozenset[tuple[str, int]]:
    """The name and number of qubits of each kind of gate in a circuit."""
    return frozenset((g.name, len(g.qubits)) for g in circuit.data if g.name not in _NOT_GATES)


@functools.cache
def _to_basis(basis: frozenset[str] = frozenset({"u", "cx"}), level: int = 1) -> Any:
    return generate_preset_pass_manager(level, basis_gates=sorted(basis), seed_transpiler=0)


@functools.cache
def _aer_gates() -> frozenset[str]:
    return frozenset(AerSimulator(method="statevector").operation_names) | _NOT_GATES


def for_ideal_aer(pass_manager: Any, known: frozenset[str] | None = None) -> Transpiler:
    """Aer runs most gates as they are, and unfolding the others is quicker than transpiling."""

    def unfold(circuit: QuantumCircuit) -> QuantumCircuit:
        while foreign := circuit.count_ops().keys() - (known or _aer_gates()):
            unfolded = circuit.decompose(list(foreign))
            if unfolded.count_ops() == circuit.count_ops():
                raise InputError(f"Aer cannot run the gate {min(foreign)!r}")
            circuit = unfolded
        return circuit

    return Transpiler(unfold, unfold, pass_manager)


def for_any_sampler(pass_manager: Any) -> Transpiler:
    """Nothing is known of the sampler's gates, so a caller's pass manager has the last word."""
    if pass_manager is None:
        return for_ideal_aer(None)
    return Transpiler(lambda circuit: circuit, lambda circuit: circuit, pass_manager)


def for_rates(pass_manager: Any) -> Transpiler:
    """Noise of two rates applies to gates of one or two qubits."""

    def adapt(circuit: QuantumCircuit) -> QuantumCircuit:
        standard = _aer_gates() & get_standard_gate_name_mapping().keys()
        small = {name for name, qubits in gates_in(circuit) if qubits < 3} & standard
        return _to_basis(frozenset({*small, "u", "cx"}), 0).run(circuit)

    return Transpiler(_to_basis().run, adapt, pass_manager)


def for_noise_model(
    model: NoiseModel, pass_manager: Any, coupling: CouplingMap | None = None
) -> Transpiler:
    """Use the gates that have errors, on a device's `coupling` or the pairs that have errors."""
    standard = get_standard_gate_name_mapping()
    basis = (set(model.noise_instructions) & standard.keys()) - _NOT_GATES
    if not basis & {"u", "u3"}:
        basis |= {"rz", "sx"}
    if not any(standard[name].num_qubits == 2 for name in basis):
        basis.add("cx")
    errors = model.to_dict()["errors"] if model.noise_qubits else []
    pairs = {tuple(on) for error in errors for on in error.get("gate_qubits", ()) if len(on) == 2}
    coupling = CouplingMap(sorted(pairs)) if coupling is None else coupling

    def transpile(circuit: QuantumCircuit, level: int) -> QuantumCircuit:
        if coupling.size() < circuit.num_qubits or not coupling.is_connected():
            return _to_basis(frozenset(basis), level).run(circuit)
        return generate_preset_pass_manager(
            level, basis_gates=sorted(basis), coupling_map=coupling, seed_transpiler=0
        ).run(_to_basis(level=level).run(circuit))

    return Transpiler(lambda c: transpile(c, 1), lambda c: transpile(c, 0), pass_manager)


@functools.lru_cache(maxsize=4)
def _to_device(device: BackendV2) -> Any:
    return generate_preset_pass_manager(2, device, seed_transpiler=0)


def for_device(
    device: BackendV2, pass_manager: Any = None, model: NoiseModel | None = None
) -> Transpiler:
    """Use a device's own gates and couplings, so that its noise model, or `model`, has effect.

    Raises:
        InputError: The model's two-qubit errors are all on gates that the device lacks.
    """
    model = get_noise_model(get_simulator_options(device)) if model is None else model
    is_unconstrained = isinstance(device, AerSimulator) and device.coupling_map is None
    if model is not None and (is_unconstrained or _has_noiseless_alternative(device, model)):
        return for_noise_model(model, pass_manager, device.coupling_map)
    if is_unconstrained:
        known = frozenset(device.operation_names)
        if known >= {"u", "cx"}:  # All gates unfold to these.
            return for_ideal_aer(pass_manager, known | _NOT_GATES)

    def transpile(circuit: QuantumCircuit) -> QuantumCircuit:
        # Decomposed first, its gates cannot borrow the device's idle qubits and widen the state.
        return _to_device(device).run(_to_basis().run(circuit))

    def adapt(circuit: QuantumCircuit) -> QuantumCircuit:
        place = {qubit: index for index, qubit in enumerate(circuit.qubits)}
        used = {(g.name, tuple(place[q] for q in g.qubits)) for g in circuit.data}
        supported = device.target.instruction_supported
        runs = all(name == "barrier" or supported(name, qubits) for name, qubits in used)
        return circuit if runs else transpile(circuit)

    return Transpiler(transpile, adapt, pass_manager)


def _has_noiseless_alternative(device: BackendV2, model: NoiseModel) -> bool:
    """Whether the transpiler could avoid the model's two-qubit errors by choosing another gate."""
    standard = get_standard_gate_name_mapping()
    two_qubit_gates = {name for name, gate in standard.items() if gate.num_qubits == 2}
    noisy_gates = two_qubit_gates.intersection(model.noise_instructions)
    device_gates = two_qubit_gates.intersection(device.operation_names)
    if noisy_gates and noisy_gates.isdisjoint(device_gates):
        raise InputError(
            f"the noise model has errors on {', '.join(sorted(noisy_gates))}, and {device.name} "
            f"runs {', '.join(sorted(device_gates))}: add the errors to a gate that it runs"
        )
    return bool(noisy_gates and device_gates - noisy_gates)
