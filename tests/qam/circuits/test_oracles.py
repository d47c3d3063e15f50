import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from qiskit.quantum_info import Operator

import classical
import qam
from qam.circuits.oracles import classifier
from tests.simulation import apply_reversible, random_data
from tests.strategies import cases, settings_options

budgets = st.sampled_from([0, 1, 3, 20, None])


@settings(max_examples=60)
@given(cases(max_rows=20), settings_options, budgets)
def test_the_truth_table_equals_the_definition(case, options, ancillas):
    result = classical.classify(*case, **options)
    supracontexts = result.lattice.supracontexts
    inputs = np.array([list(map(int, s.label)) for s in supracontexts]).T
    blueprint = qam.blueprint(result.problem, "homogeneity", ancillas=ancillas)
    _, homogeneity, occupancy = blueprint.block_circuits()
    outputs = apply_reversible(homogeneity.compose(occupancy), inputs)
    width = len(inputs)
    assert (outputs[:width] == inputs).all()
    assert outputs[width].tolist() == [s.homogeneous for s in supracontexts]
    assert outputs[width + 1].tolist() == [s.kind != "empty" for s in supracontexts]
    assert not outputs[width + 2 :].any()


def check_on_random_states(problem, ancillas):
    subcontexts = problem.subcontexts()
    width, generator = len(subcontexts.variables), np.random.default_rng(1)
    inputs = generator.random((width, 300)) < np.linspace(0.2, 0.95, 300)
    expected = []
    for column in inputs.T:
        ignored = sum(1 << variable for variable in np.flatnonzero(column).tolist())
        held = [s for s, label in enumerate(subcontexts.labels) if label & ignored == label]
        outcomes = {outcome for s in held for outcome in subcontexts.outcome_counts(s)}
        expected.append(len(held) < 2 or len(outcomes) < 2)
    oracle = qam.blueprint(problem, "oracle", ancillas=ancillas).circuit()
    outputs = apply_reversible(oracle, inputs)
    assert 10 < sum(expected) < 290
    assert outputs[width].tolist() == expected
    assert (outputs[:width] == inputs).all()
    assert not outputs[width + 1 :].any()


@pytest.mark.parametrize("ancillas", [0, 5, 40, None])
def test_a_wide_oracle_on_random_basis_states(ancillas):
    check_on_random_states(classical.pose(*random_data(130, 20, differing=0.04)), ancillas)


@pytest.mark.parametrize("name", ["soybean", "audiology"])
def test_the_oracles_of_real_wide_items(shared, name):
    data = classical.read(shared / "data" / f"{name}.arff")
    check_on_random_states(classical.pose_all(data)[7], 70)


@pytest.mark.parametrize("ancillas", [1, 2])
def test_relative_phases_cancel(ancillas):
    variables = tuple((variable,) for variable in range(4))
    built = classifier(variables, [0b0111, 0b1011, 0b1100], ancillas=ancillas)
    plain = classifier(variables, [0b0111, 0b1011, 0b1100]).block_circuits()[1]
    assert built.block_circuits()[1].count_ops()["rccx"] > 0
    states = 2**plain.num_qubits
    with_clean_ancillas = Operator(built.block_circuits()[1]).data[:states, :states]
    assert np.allclose(with_clean_ancillas, Operator(plain).data)


def test_a_budget_of_ancillas_is_kept():
    problem = classical.pose(*random_data(10, 30))
    fewest = qam.blueprint(problem, "oracle").qubits
    for ancillas in range(60):
        assert qam.blueprint(problem, "oracle", ancillas=ancillas).qubits <= fewest + ancillas
