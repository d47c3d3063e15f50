import json
from dataclasses import fields

import joblib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import classical
import qam
from classical import Dataset, InputError, LimitError
from qam import batches
from qam.options import RunKeywords
from tests.simulation import misses, random_data
from tests.strategies import cases, settings_options

SURE = 1 - 1e-7
WAYS = [
    {"circuit": "uniform"},
    {"circuit": "anchored"},
    {"circuit": "split"},
    {"circuit": "uniform", "method": "amplify"},
    {"circuit": "anchored", "method": "amplitude"},
]


@settings(max_examples=40)
@given(cases(max_variables=4, max_rows=7), settings_options, st.sampled_from(WAYS))
def test_estimates_agree_with_the_exact_engine(case, options, way):
    exact = classical.classify(*case, **options)
    estimate = qam.estimate(*case, epsilon=0.06, confidence=SURE, seed=1, **options, **way)
    assert estimate.intervals.keys() == exact.scores.keys()
    assert not misses(estimate, exact.probabilities)
    assert all(interval.half_width <= 0.06 for interval in estimate.intervals.values())


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_worked_example(skousen, way):
    estimate = qam.estimate(skousen, "3 1 2", seed=1, **way)
    assert estimate.probabilities == pytest.approx({"e": 4 / 13, "r": 9 / 13}, abs=0.015)
    effects = {0: 4 / 13, 1: 2 / 13, 3: 3 / 13, 4: 4 / 13}
    assert estimate.effects == pytest.approx(effects, abs=2 / estimate.accepted**0.5)
    assert sum(estimate.effects.values()) == pytest.approx(1)
    assert estimate.total_score == pytest.approx(13, abs=2)
    assert (estimate.winners, estimate.circuit) == (("r",), way["circuit"])
    again = qam.estimate(skousen, "3 1 2", seed=1, **way)
    assert json.dumps(estimate.to_dict()) == json.dumps(again.to_dict())


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_intervals_cover_at_their_stated_rate(skousen, way):
    problem, exact = classical.pose(skousen, "3 1 2"), {"e": 4 / 13, "r": 9 / 13}
    count = 15 if "method" in way else 60  # The statistics have their own tests.
    runs = (qam.estimate_problem(problem, epsilon=0.1, seed=seed, **way) for seed in range(count))
    assert sum(misses(estimate, exact) for estimate in runs) <= binom.ppf(0.999, count, 0.05)


@pytest.mark.parametrize("max_qubits", [4, 7])
def test_a_wide_item_is_cut_to_fit(max_qubits):
    case = random_data(70, 12, differing=0.05, weights=[10**30 + row for row in range(12)])
    exact = classical.classify(*case)
    estimate = qam.estimate(*case, max_qubits=max_qubits, epsilon=0.03, confidence=SURE, seed=1)
    assert (estimate.circuit, estimate.qubits) == ("split", max_qubits)
    assert not misses(estimate, exact.probabilities)
    assert estimate.acceptance_interval.covers(exact.total / estimate.weight)
    assert estimate.total_score / exact.total == pytest.approx(1, rel=0.15)
    assert 0 < estimate.superposed < 70
    assert 0 < estimate.superposed_mean < estimate.superposed
    assert f"{round(estimate.superposed_mean, 1):g} of 70 variables in" in str(estimate)


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(
    ("rows", "outcomes", "item", "expected"),
    [
        (["ab"], "x", "ac", {"x": 1}),
        (["ab", "cd", "ad"], "xxx", "ab", {"x": 1}),
        (["ab", "cd", "ad", "aa"], "xyyy", [None, None], {"x": 0.25, "y": 0.75}),
    ],
    ids=["one exemplar", "one outcome", "all null"],
)
def test_edge_cases(rows, outcomes, item, expected, way):
    data = Dataset.from_rows(map(list, rows), list(outcomes))
    estimate = qam.estimate(data, list(item), epsilon=0.04, seed=1, **way)
    assert estimate.probabilities == pytest.approx(expected, abs=0.05)
    assert estimate.shots > 0


def test_no_exemplar_left_is_no_prediction():
    estimate = qam.estimate(Dataset.from_rows([["a"]], ["x"]), "a", exclude_given=True)
    assert (estimate.probabilities, estimate.intervals, estimate.shots) == ({}, {}, 0)


def test_no_accepted_shot_is_no_estimate(skousen):
    estimate = qam.estimate(skousen, "3 1 2", circuit="uniform", shots=1, seed=1)
    assert (estimate.accepted, estimate.probabilities, estimate.winners) == (0, {}, ())
    assert estimate.intervals == {"e": (0, 1), "r": (0, 1)}
    assert "no estimate" in str(estimate)


def test_an_outcome_never_seen_keeps_an_upper_bound():
    data = Dataset.from_rows([["a", "b"], ["b", "a"]], ["x", "y"], weights=[10**6, 1])
    estimate = qam.estimate(data, "a a", shots=200, seed=1)
    assert estimate.probabilities["y"] == 0 < estimate.intervals["y"].high


@pytest.mark.parametrize("way", WAYS[:4], ids=str)
def test_a_shot_count_is_kept(skousen, way):
    assert qam.estimate(skousen, "3 1 2", shots=777, seed=1, **way).shots == 777


def test_amplification_saves_oracle_calls(skousen):
    plain, amplified = (
        qam.estimate(skousen, "3 1 2", circuit="uniform", method=method, seed=1)
        for method in ("sample", "amplify")
    )
    assert plain.oracle_calls == plain.shots
    assert amplified.shots < amplified.oracle_calls < plain.oracle_calls / 2


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"circuit": "uniform", "max_qubits": 9}, LimitError, "needs 10 qubits.*circuit=.split"),
        ({"max_qubits": 3}, LimitError, "needs 4 qubits"),
        ({"epsilon": 1e-5}, LimitError, r"item 0 .* needs at least [\d,]+ shots.*`max_shots=`"),
        (
            {"circuit": "uniform", "max_shots": 20_000},
            LimitError,
            r"needs at least \d\d,\d\d\d shots",
        ),
        ({"epsilon": 1e-7, "method": "amplitude", "simulator": "aer"}, LimitError, "Grover rounds"),
        ({"circuit": "split", "method": "amplify"}, InputError, "coherent"),
        ({"method": "amplitude", "shots": 10}, InputError, "give `epsilon=`"),
        ({"circuit": "grover"}, InputError, "`circuit=` must be one of"),
        ({"simulator": "symbolic", "noise": 0.01}, InputError, "no noise"),
        ({"seed": -1}, InputError, "seed"),
    ],
)
def test_refusals(skousen, options, error, message):
    with pytest.raises(error, match=message):
        qam.estimate(skousen, "3 1 2", **{"seed": 1, **options})


def test_a_circuit_too_wide_for_memory_is_refused():
    with pytest.raises(LimitError, match=r"GiB to simulate\), and this process may use"):
        qam.estimate(*random_data(60, 12), circuit="anchored", simulator="aer", max_qubits=500)


def test_results_depend_on_neither_cores_nor_the_other_rows(skousen, monkeypatch):
    def run(jobs, rows=None):
        batch = classical.pose_all(skousen, rows=rows)
        estimates = list(qam.estimate_all(batch, jobs=jobs, shots=300, seed=1))
        assert all(estimate.problem.data is skousen for estimate in estimates)
        return [estimate.to_dict() for estimate in estimates]

    serial = run(1)
    assert run(1, rows=[3]) == [serial[3]]
    monkeypatch.setattr(batches, "_WORTH_WORKERS", -1)
    assert run(2) == serial
    with joblib.parallel_config("multiprocessing"):
        assert run(2) == serial


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_acceptance_rate_is_that_of_a_plain_shot(skousen, way):
    found = qam.estimate(skousen, "3 1 2", epsilon=0.03, confidence=0.999, seed=1, **way)
    assert found.acceptance_interval.covers(13 / found.weight)
    assert found.acceptance_interval.half_width < 0.3 * found.acceptance
    assert found.to_dict()["without_oracle"] == found.without_oracle != found.probabilities
    assert (found.simulator, found.one_outcome) == ("aer", False)


def test_a_total_score_comes_from_amplified_shots_where_the_pilot_accepts_none(skousen):
    options = {"circuit": "uniform", "method": "amplify", "shots": 12}
    runs = [qam.estimate(skousen, "3 1 2", seed=seed, **options) for seed in range(10)]
    assert all(found.total_score > 0 for found in runs if found.accepted > 1)
    assert any(found.accepted > 1 for found in runs)


@pytest.mark.parametrize("method", ["sample", "amplify", "amplitude"])
def test_auto_turns_to_the_symbolic_simulator_for_a_circuit_too_wide_for_aer(method):
    case = random_data(40, 12, differing=0.1)
    options = {"circuit": "anchored", "method": method, "confidence": SURE, "seed": 1}
    found = qam.estimate(*case, epsilon=0.03, **options)
    assert (found.simulator, found.qubits > 26) == ("symbolic", True)
    assert not misses(found, classical.classify(*case).probabilities)
    assert "symbolic simulator" in str(found)


def test_the_direct_circuit_gives_the_worked_example_on_aer(skousen):
    found = qam.estimate(skousen, "3 1 2", circuit="direct", epsilon=0.03, seed=1)
    assert found.simulator == "aer" and found.intervals["e"].covers(4 / 13)


def test_auto_also_turns_where_aer_would_crawl(skousen):
    found = qam.estimate(skousen, "3 1 2", method="amplitude", epsilon=1e-6, seed=1)
    assert found.simulator == "symbolic" and found.intervals["e"].covers(4 / 13)


def test_a_lopsided_item_stops_early():
    data = Dataset.from_rows([["a", "b"], ["b", "a"]], ["x", "y"], weights=[999, 1])
    assert qam.estimate(data, "a a", seed=1).accepted < 1000
    alone = qam.estimate(data, "a b", seed=1)
    assert alone.one_outcome and "Only one outcome was possible" in str(alone)


def test_keywords_change_an_options_object(skousen):
    options = qam.Options(epsilon=0.1, circuit="uniform", seed=1)
    given = qam.estimate(skousen, "3 1 2", options=options, shots=50)
    spelt = qam.estimate(skousen, "3 1 2", circuit="uniform", seed=1, shots=50)
    assert given.to_dict() == spelt.to_dict()


def test_the_typed_keywords_are_the_fields_of_options():
    assert RunKeywords.__annotations__.keys() == {"options", *(f.name for f in fields(qam.Options))}


@pytest.mark.parametrize("method", ["sample", "amplify", "amplitude"])
def test_the_total_score_has_an_interval_that_holds_on_its_own(method):
    data, item = random_data(5, 12, outcomes="xy", seed=1, weights=[100] * 12)
    total = classical.classify(data, item).total
    options = {"method": method, "simulator": "symbolic", "epsilon": 0.1, "confidence": 0.8}
    estimates = [qam.estimate(data, item, seed=seed, **options) for seed in range(60)]
    covered_count = sum(estimate.total_score_interval.covers(total) for estimate in estimates)
    assert covered_count >= binom.ppf(0.01, 60, 0.8)
    estimate = estimates[0]
    low, high = estimate.to_dict()["total_score_interval"]
    assert total / 2 < low < estimate.total_score < high < 2 * total
    assert f"The total score is {estimate.total_score:,} ({low:,}–{high:,})." in str(estimate)
    assert "At 80% confidence, the outcomes' intervals hold together, and the" in str(estimate)


def test_a_total_score_too_large_for_a_float_has_an_interval():
    data = classical.Dataset.from_rows([["a"] * 1024], ["x"], weights=[10])
    estimate = classical.approximate(data, ["a"] * 1024, seed=1)
    assert estimate.total_score_interval.covers(100 << 1024)
    assert "The total score is 1.798e+310 (" in str(estimate)
