import math

import pytest
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.providers.fake_provider import GenericBackendV2

import classical
import qam
from classical import Dataset, InputError
from qam.costs import race, survey
from tests.simulation import random_data


@pytest.mark.parametrize("ancillas", [0, None])
@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_those_of_the_decomposed_circuits(seed, ancillas):
    problem = classical.pose(*random_data(7, 16, differing=0.45, seed=seed))
    costs = qam.resources_problem(problem, ancillas=ancillas, seed=1).costs

    def measured(blueprint):
        circuit = blueprint.decomposed().circuit()
        gates = circuit.count_ops()
        assert gates.keys() <= {"h", "ry", "x", "cx", "ccx", "rccx"}
        toffoli = gates.get("ccx", 0) + gates.get("rccx", 0)
        return circuit.num_qubits, toffoli, gates.get("ry", 0), circuit.depth()

    counted = {name: (c.qubits, c.toffoli, c.rotations, c.depth) for name, c in costs.items()}
    for name in ("oracle", "homogeneity", "uniform", "anchored", "direct"):
        assert counted[name] == measured(qam.blueprint(problem, name, ancillas=ancillas))
    parts = qam.split_circuits(problem, ancillas=ancillas)
    assert counted["split"] in [measured(part.blueprint) for part in parts]


@pytest.mark.parametrize(
    ("method", "slack"), [("sample", 0.1), ("amplify", 0.1), ("amplitude", 0.6)]
)
def test_forecasts_are_near_real_runs(skousen, method, slack):
    calls = qam.resources(skousen, "3 1 2", seed=1).oracle_calls
    outcomes = qam.estimate(skousen, "3 1 2", circuit="uniform", method=method, seed=1)
    shares = qam.homogeneity(skousen, "3 1 2", method=method, seed=1)
    assert calls["uniform"][method] == pytest.approx(outcomes.oracle_calls, rel=slack)
    assert calls["homogeneity"][method] == pytest.approx(shares.oracle_calls, rel=slack)


@pytest.mark.parametrize(("variables", "differing"), [(200, 0.3), (1024, 1)])
def test_items_far_too_wide_to_simulate(variables, differing):
    found = qam.resources(*random_data(variables, 6, differing=differing), seed=1)
    assert found.costs["oracle"].qubits > variables
    assert found.oracle_calls["uniform"]["sample"] > 10**12 > found.oracle_calls["split"]["sample"]
    assert "e+" in str(found)


def test_with_no_exemplar_left_only_the_oracles_have_a_cost():
    found = qam.resources(Dataset.from_rows([["a"]], ["x"]), "a", exclude_given=True)
    assert list(found.costs) == ["oracle", "homogeneity"]
    assert found.to_dict()["qubits"] == 3


def test_a_whole_runs_gates_are_those_of_its_shots(skousen):
    def two_rounds(probe):
        probe.take(10, rounds=2, towards=probe.events[-1])
        return qam.Findings.from_chances(probe, dict.fromkeys(probe.events, (0.5, 0, 1)))

    problem = classical.pose(skousen, "3 1 2")
    run = qam.resources_problem(problem, circuit="uniform", method=two_rounds).run
    built = qam.blueprint(problem, "uniform", ancillas=None)
    shot = qam.cost_of(
        built.amplified(2, max(map(built.marked, dict.fromkeys(built.outcomes)), key=len))
    )
    assert run[:4] == (10, 50, 2, 10 * shot.toffoli)
    assert run.logical_qubits == shot.qubits
    # Each Toffoli takes from 2 to 4 T gates on average, and a rotation here at most 15.
    assert 2 * run.toffoli_count < run.t_count <= 4 * run.toffoli_count + 15 * 10 * shot.rotations


@pytest.mark.parametrize(("shots", "t_per_rotation"), [(10, 12), (100_000, 19)])
def test_the_t_count_adds_toffolis_t_gates_and_synthesised_rotations(
    skousen, shots, t_per_rotation
):
    """Each of r rotations takes ceil(0.53 log2(r / 0.01) + 5.3) T gates."""

    def build_circuit(item, ancillas):
        circuit = QuantumCircuit(QuantumRegister(3, "head"), QuantumRegister(1, "flag"))
        for qubit, angle in enumerate([0.3, 1.1, math.pi / 4]):
            circuit.ry(angle, qubit)
        circuit.ccx(0, 1, 3)
        return qam.from_circuit(circuit, accept="flag", index="head", outcomes="er" * 4, weight=99)

    def take_plain_shots(probe):
        probe.take(shots)
        return qam.Findings.from_chances(probe, dict.fromkeys(probe.events, (0.5, 0, 1)))

    run = qam.resources(skousen, "3 1 2", circuit=build_circuit, method=take_plain_shots).run
    assert run.toffoli_count == shots
    assert run.t_count == shots * (4 + 1 + 2 * t_per_rotation)


def test_the_record_gives_the_chosen_run_on_the_chosen_hardware(skousen):
    usual, quick = (
        qam.resources(skousen, "3 1 2", method="amplify", seed=1, **hardware).to_dict()
        for hardware in ({}, {"cycle_time": 1e-7, "error_rate": 1e-4})
    )
    assert usual["t_count"] == usual["circuits"]["anchored"]["runs"]["amplify"]["t_count"]
    assert quick["seconds"] < usual["seconds"] / 10
    assert quick["physical_qubits"] < usual["physical_qubits"]


def test_the_sampler_is_costed_with_its_early_stop():
    data = Dataset.from_rows([["a", "b"], ["b", "a"]], ["x", "y"], weights=[99, 1])
    draws = [classical.approximate(data, "a a", seed=seed).shots for seed in range(9)]
    assert qam.resources(data, "a a").classical_draws == pytest.approx(sorted(draws)[4], rel=0.3)


def test_no_gain_is_claimed_for_an_item_with_one_possible_outcome():
    found = qam.resources(Dataset.from_rows([["a", "b"], ["b", "a"]], ["x", "y"]), "a b")
    assert found.one_outcome and found.race.crossing_epsilon is None
    assert "no gain here is real" in str(found)


def test_a_quantum_run_wins_only_where_the_exact_engine_gives_up(skousen, monkeypatch):
    lost = qam.resources(skousen, "3 1 2", seed=1)
    assert lost.race.exact_finished and lost.race.wins_below is None
    assert lost.race.crossing_epsilon < 1e-4 and "exact engine is quicker" in str(lost)
    monkeypatch.setattr(race, "_EXACT_STEPS", 1)
    won = qam.resources(*random_data(30, 12, differing=0.2), seed=1)
    assert not won.race.exact_finished and "gave up" in str(won)
    assert won.race.wins_below == won.race.crossing_epsilon < 1e-4


def test_on_large_data_the_direct_circuit_and_the_others_are_costed_apart(skousen, monkeypatch):
    monkeypatch.setattr(survey, "_CELLS_COMPILED_UNASKED", 1)
    assert list(qam.resources(skousen, "3 1 2").left_out) == ["direct"]
    assert list(qam.resources(skousen, "3 1 2", circuit="direct").costs) == ["direct"]


def test_plain_shots_on_a_device_leave_their_work_uncleared(skousen):
    options = {"backend": GenericBackendV2(6, seed=1), "circuit": "anchored", "seed": 1}
    record = qam.resources(skousen, "3 1 2", **options).to_dict()
    assert record["two_qubit_gates"] < record["reversible_two_qubit_gates"] / 2
    lean, whole = (
        qam.estimate(skousen, "3 1 2", shots=3000, uncompute=u, **options) for u in (False, True)
    )
    assert lean.qubits == record["device_qubits"]
    assert lean.filtered.dropped < whole.filtered.dropped
    assert lean.filtered.probabilities["e"] == pytest.approx(4 / 13, abs=0.04)


def test_options_that_no_forecast_heeds_are_refused(skousen):
    with pytest.raises(InputError, match="take no `noise=`"):
        qam.resources(skousen, "3 1 2", noise=0.01)
    with pytest.raises(InputError, match="no shot"):
        qam.resources(skousen, "3 1 2", circuit="oracle", backend=GenericBackendV2(5))


def test_a_device_may_have_room_for_the_plain_shot_alone(skousen):
    found = qam.resources(skousen, "3 1 2", backend=GenericBackendV2(5, seed=1))
    assert (found.device.device_qubits, found.device.reversible_two_qubit_gates) == (5, None)
    assert "on 5 qubits." in str(found)


def test_the_forecast_for_a_tiny_acceptance_rate_is_near_a_real_run():
    case, options = random_data(24, 8, differing=0.7), {"circuit": "direct", "method": "amplitude"}
    forecast = qam.resources(*case, seed=1, **options)
    assert forecast.acceptance["direct"] < 5e-5
    real = qam.estimate(*case, seed=1, **options)
    assert forecast.run.oracle_calls == pytest.approx(real.oracle_calls, rel=0.6)
