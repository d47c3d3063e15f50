"""Without shot noise, every circuit gives the exact distribution."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from qiskit import ClassicalRegister
from qiskit_aer.primitives import SamplerV2

import classical
import qam
from qam.circuits.preparation import Preparation
from qam.circuits.split import Masks, divide
from tests.simulation import probabilities, random_data
from tests.strategies import cases, settings_options

small_cases = cases(max_variables=5, max_rows=9)


def flagged(blueprint, register="homogeneous"):
    chances = probabilities(blueprint.circuit())
    return chances[blueprint.read(np.arange(len(chances)), register) == 1].sum()


@pytest.mark.parametrize("circuit", ["uniform", "anchored"])
@settings(max_examples=60)
@given(case=small_cases, options=settings_options, ancillas=st.sampled_from([0, 0, 2]))
def test_accepted_shots_are_pointers(circuit, case, options, ancillas):
    exact = classical.classify(*case, **options)
    assume(exact.scores)
    blueprint = qam.blueprint(exact.problem, circuit, ancillas=ancillas)
    chances = probabilities(blueprint.circuit())
    states = np.arange(len(chances))
    assert blueprint.distribution(chances) == pytest.approx(exact.probabilities, abs=1e-9)
    acceptance = chances[blueprint.entries(states) >= 0].sum()
    assert acceptance * blueprint.weight == pytest.approx(exact.total, rel=1e-9)
    assert chances[blueprint.faulty(states)].sum() < 1e-12


@settings(max_examples=60)
@given(small_cases, settings_options)
def test_split_circuits_give_the_exact_distribution(case, options):
    exact = classical.classify(*case, **options)
    accepted = Counter()
    for part in qam.split_circuits(exact.problem):
        accepted[part.outcome] += part.probability * flagged(part.blueprint)
    shares = {outcome: share / accepted.total() for outcome, share in accepted.items()}
    assert shares == pytest.approx(exact.probabilities, abs=1e-9)


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("width", [4, 6])
def test_cutting_to_a_width_keeps_the_homogeneous_share(width, merge):
    def share(masks):
        division = divide(masks, width=width, ancillas=0, merge=merge)
        parts = []
        for piece in division.lone + division.pieces:
            assert piece.blueprint.qubits <= width
            parts.append(flagged(piece.blueprint))
        for wide in division.wide:
            bit = 1 << wide.commonest_variable()
            parts.append((share(wide.keeping(bit)) + share(wide.ignoring(bit))) / 2)
        return math.prod(parts)

    exact = classical.classify(*random_data(11, 9, differing=0.25, seed=4))
    conflicts = Preparation(exact.problem).conflicts
    assert share(Masks(conflicts)) == pytest.approx(exact.census.homogeneous_share, abs=1e-9)


@pytest.mark.parametrize("circuit", ["uniform", "anchored"])
@pytest.mark.parametrize("rounds", [1, 3])
def test_grover_rounds_turn_the_acceptance_and_keep_the_distribution(circuit, rounds):
    exact = classical.classify(*random_data(5, 9, differing=0.4, seed=2))
    blueprint = qam.blueprint(exact.problem, circuit, rounds=rounds)
    chances = probabilities(blueprint.circuit())
    angle = math.asin(math.sqrt(exact.total / blueprint.weight))
    acceptance = chances[blueprint.entries(np.arange(len(chances))) >= 0].sum()
    assert acceptance == pytest.approx(math.sin((2 * rounds + 1) * angle) ** 2, abs=1e-9)
    assert blueprint.distribution(chances) == pytest.approx(exact.probabilities, abs=1e-9)
    assert blueprint.oracle_calls == 2 * rounds + 1


def test_variables_that_cannot_matter_take_no_qubits(skousen):
    rows = [[*skousen.context(row), "c", "c", skousen.context(row)[0]] for row in range(5)]
    padded = classical.Dataset.from_rows(rows, list("errrr"))
    for circuit in ("uniform", "anchored"):
        wide = qam.blueprint(classical.pose(padded, "3 1 2 c c 3"), circuit)
        assert wide.qubits == qam.circuit(skousen, "3 1 2", circuit).num_qubits
        assert wide.variables[0] == (0, 5)


def test_a_circuit_can_be_taken_and_measured_in_part(skousen):
    # Aer drops unmeasured qubits wrongly around multiplexed gates, so the circuits have none.
    circuit = qam.circuit(skousen, "3 1 2")
    registers = {register.name: register for register in circuit.qregs}
    assert list(registers) == ["supracontext", "homogeneous", "anchor", "counter"]
    circuit.add_register(flag := ClassicalRegister(1, "flag"))
    circuit.measure(registers["homogeneous"], flag)
    [result] = SamplerV2(seed=1).run([circuit], shots=4000).result()
    assert result.data.flag.get_counts()["1"] / 4000 == pytest.approx(13 / 26, abs=0.03)
