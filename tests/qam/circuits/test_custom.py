"""The door for a user's own circuit, through public names alone."""

import numpy as np
import pytest
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import Gate, Parameter
from qiskit.circuit.library import PermutationGate, StatePreparation
from qiskit.quantum_info import Statevector, random_unitary

import classical
import qam


def by_hand(item, ancillas, *, conflict=(0, 2)):
    """The worked example's four scoring exemplars, by head and tail, with its one conflict."""
    sizes = {"supracontext": 3, "homogeneous": 1, "head": 2, "tail": 2, "contained": 2}
    s, flag, head, tail, contained = (QuantumRegister(n, name) for name, n in sizes.items())
    circuit = QuantumCircuit(s, flag, head, tail, contained)
    circuit.h([*s, *head, *tail])
    circuit.barrier(label="my oracle")
    circuit.x(flag)
    circuit.mcx([s[variable] for variable in conflict], flag)
    for end, inside in zip((head, tail), contained, strict=True):
        for number, differing in enumerate([[2], [2], [0], [0, 1]]):
            state = "1" * len(differing) + f"{number:02b}"
            circuit.mcx([*end, *s[differing]], inside, ctrl_state=state)
    return qam.from_circuit(
        circuit, accept=[flag, contained], index=head, outcomes="errr", weight=8 * 4 * 4
    )


def test_a_circuit_written_by_hand_gives_the_worked_example(skousen):
    built = qam.blueprint(classical.pose(skousen, "3 1 2"), by_hand)
    chances = Statevector(built.circuit()).probabilities()
    assert built.distribution(chances) == pytest.approx({"e": 4 / 13, "r": 9 / 13})
    assert built.without_oracle == {"e": 0.25, "r": 0.75}
    assert (built.name, built.variables) == ("by_hand", ((0,), (1,), (2,)))
    assert "my oracle" in str(qam.draw(built, fold=-1))


def test_it_is_amplified(skousen):
    built = qam.blueprint(classical.pose(skousen, "3 1 2"), by_hand, rounds=1)
    chances = Statevector(built.circuit()).probabilities()
    accepted = chances[built.entries(np.arange(len(chances))) >= 0].sum()
    assert accepted == pytest.approx(np.sin(3 * np.arcsin(np.sqrt(13 / 128))) ** 2)


def two_registers():
    return QuantumCircuit(QuantumRegister(2, "head"), QuantumRegister(2, "ancilla"))


def read(circuit, **changes):
    reading = {"accept": "ancilla", "index": "head", "outcomes": "er", "weight": 1}
    return qam.from_circuit(circuit, **reading | changes)


@pytest.mark.parametrize("ancillas", [0, None])
def test_any_gate_keeps_its_meaning(skousen, ancillas):
    circuit = two_registers()
    circuit.append(StatePreparation([0.6, 0, 0, 0.8]), [0, 1])
    circuit.append(StatePreparation([0.6, 0.8j]), [2])
    circuit.cry(0.3, 0, 3)
    circuit.mcx([0, 1, 2], 3, ctrl_state=5)
    circuit.rccx(0, 2, 1)
    circuit.sx(2)
    circuit.cp(0.7, 2, 3)
    circuit.append(StatePreparation([0.8, 0.6]), [0])
    circuit.append(PermutationGate([1, 2, 0]), [0, 1, 3])
    circuit.unitary(random_unitary(4, seed=1), [1, 2])
    circuit.delay(10, 0)
    for name in "x", "h", "u", "ry":
        own = QuantumCircuit(1, name=name)
        own.rx(0.4, 0)
        circuit.append(own.to_gate(), [2])
    built = read(circuit).decomposed() if ancillas is None else read(circuit)
    assert Statevector(Statevector(built.circuit()).data[:16]).equiv(Statevector(circuit))


def test_a_number_with_no_outcome_is_not_amplified():
    circuit = two_registers()
    circuit.h([0, 1])
    circuit.x([2, 3])
    built = read(circuit, outcomes="e")
    chances = Statevector(built.amplified(1, built.marked()).circuit()).probabilities()
    assert chances[built.entries(np.arange(16)) == 0].sum() == pytest.approx(1)


def test_final_measurements_are_dropped(skousen):
    circuit = two_registers()
    circuit.h(0)
    circuit.measure_all()
    assert dict(read(circuit).circuit().count_ops()) == {"h": 1}


def test_a_numpy_weight_does_not_overflow():
    assert read(two_registers(), weight=np.int64(3)).weight * 2**70 == 3 * 2**70


def measuring():
    circuit = two_registers()
    circuit.measure_all()
    circuit.h(0)
    return circuit


def opaque():
    circuit = two_registers()
    circuit.append(Gate("mystery", 1, []), [0])
    return circuit


def unbound():
    circuit = two_registers()
    circuit.ry(Parameter("angle"), 0)
    return circuit


@pytest.mark.parametrize(
    ("builder", "message"),
    [
        (two_registers(), "not a QuantumCircuit"),
        ("anchord", "must be one of"),
        (lambda item: None, "takes two arguments"),
        (lambda item, ancillas: two_registers(), "returned a QuantumCircuit"),
        (lambda item, ancillas: read(None), "expected a QuantumCircuit"),
        (lambda item, ancillas: read(measuring()), "a measurement before its end"),
        (lambda item, ancillas: read(opaque()), "'mystery', which is not made of known gates"),
        (lambda item, ancillas: read(two_registers(), outcomes={0: "e"}), "takes a list"),
        (lambda item, ancillas: read(unbound()), "parameters"),
        (lambda item, ancillas: read(two_registers(), accept="flag"), "head, ancilla"),
        (lambda item, ancillas: read(two_registers(), accept="head"), "one or more others"),
        (lambda item, ancillas: read(two_registers(), outcomes="errrr"), "can read 4"),
        (lambda item, ancillas: read(two_registers(), outcomes="ex"), "outcome 'x'"),
        (lambda item, ancillas: read(two_registers(), weight=0), "above 0"),
    ],
)
def test_the_wrong_kind_of_thing_is_refused(skousen, builder, message):
    with pytest.raises(classical.InputError, match=message):
        qam.circuit(skousen, "3 1 2", builder)


def test_it_passes_validation_and_a_broken_one_fails(skousen):
    def broken(item, ancillas):
        return by_hand(item, ancillas, conflict=(0, 1))

    assert qam.validate(skousen, item="3 1 2", circuit=by_hand, epsilon=0.03, seed=1).passed
    assert not qam.validate(skousen, item="3 1 2", circuit=broken, epsilon=0.03, seed=1).passed


@pytest.mark.parametrize("simulator", ["aer", "symbolic"])
def test_it_gets_amplified_estimates(skousen, simulator):
    options = {"circuit": by_hand, "method": "amplify", "simulator": simulator, "epsilon": 0.03}
    found = qam.estimate(skousen, "3 1 2", seed=1, **options)
    assert (found.circuit, found.simulator) == ("by_hand", simulator)
    assert found.rounds > 0
    assert found.intervals["e"].covers(4 / 13)


def test_it_is_costed_beside_the_built_in_circuit_of_its_name(skousen):
    def anchored(item, ancillas):
        return by_hand(item, ancillas)

    costs = qam.resources(skousen, "3 1 2", circuit=anchored, seed=1)
    assert (costs.circuit, costs.rotations) == ("custom anchored", 0)
    assert costs.acceptance["custom anchored"] == pytest.approx(13 / 128, rel=0.05)
    assert costs.acceptance["anchored"] == pytest.approx(1 / 2, rel=0.05)


def test_homogeneity_refuses_a_builder_that_it_would_not_call(skousen):
    with pytest.raises(classical.InputError, match="not the builder by_hand"):
        qam.homogeneity(skousen, "3 1 2", circuit=by_hand)
    with pytest.raises(classical.InputError, match="not the builder by_hand"):
        qam.homogeneity_all(classical.pose_all(skousen), options=qam.Options(circuit=by_hand))


@pytest.mark.parametrize("declares_work", [False, True])
def test_verify_claims_clean_work_qubits_only_where_some_are_declared(skousen, declares_work):
    def add_idle_register(item, ancillas):
        built = by_hand(item, ancillas)
        circuit = built.circuit()
        circuit.add_register(QuantumRegister(1, "scratch"))
        reading = {"accept": ["homogeneous", "contained"], "index": "head", "outcomes": "errr"}
        return qam.from_circuit(circuit, **reading, weight=128, work=["scratch"] * declares_work)

    verification = qam.verify(skousen, item="3 1 2", circuit=add_idle_register)
    assert verification.passed
    assert ("work qubit ends at 0" in str(verification)) == declares_work
    assert ("No work qubit was checked" in str(verification)) != declares_work
