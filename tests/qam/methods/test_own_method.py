"""The door for a researcher's own estimator, through public names alone."""

import numpy as np
import pytest
from scipy.stats import binom

import classical
import qam


def likeliest(probe):
    angles, chances = np.linspace(0, np.pi / 2, 10_001), {}
    for event in probe.events:
        fit = 0
        for rounds in (0, 1, 2, 4, 8):
            hits = probe.take(100, rounds, towards=event)
            rates = np.sin((2 * rounds + 1) * angles) ** 2
            fit += binom.logpmf(hits.counts[event], hits.shots, rates)
        plausible = np.sin(angles[fit > fit.max() - 4]) ** 2
        chances[event] = np.sin(angles[fit.argmax()]) ** 2, plausible.min(), plausible.max()
    return qam.Findings.from_chances(probe, chances)


def test_it_estimates_outcomes_and_shares(skousen):
    found = qam.estimate(skousen, "3 1 2", method=likeliest, seed=1)
    assert found.intervals["e"].covers(4 / 13) and found.intervals["e"].half_width < 0.03
    assert (found.method, found.rounds, found.total_score) == ("likeliest", 8, 13)
    assert found.oracle_calls == 2 * 100 * (1 + 3 + 5 + 9 + 17)
    shares = qam.homogeneity(skousen, "3 1 2", method=likeliest, seed=1)
    assert shares.interval.covers(0.75) and shares.non_empty_interval.covers(0.5)


def test_it_is_validated_and_costed(skousen):
    assert qam.validate(skousen, item="3 1 2", method=likeliest, seed=1).passed
    costs = qam.resources(skousen, "3 1 2", method=likeliest, seed=1)
    assert costs.oracle_calls["anchored"]["likeliest"] == 7000


def test_it_appears_in_a_convergence_study_and_a_changed_one_cannot_resume_it(skousen, tmp_path):
    options = {"epsilon": 0.05, "repeats": 2, "jobs": 1, "out": tmp_path}
    table = qam.convergence(skousen, ["3 1 2"], method=["sample", likeliest], **options)
    assert list(table.method) == ["sample", "likeliest", "sample"]
    assert table.error[1] < 0.02
    changed = qam.Method("likeliest", lambda probe: likeliest(probe))
    with pytest.raises(classical.InputError, match="other settings"):
        qam.convergence(skousen, ["3 1 2"], method=["sample", changed], **options)


def test_it_never_passes_for_a_built_in_method_of_the_same_name(skousen):
    namesake = qam.Method("amplitude", likeliest)
    assert qam.estimate(skousen, "3 1 2", method=namesake).method == "custom amplitude"


def test_the_built_in_methods_go_through_the_same_door(skousen):
    for name, method in qam.METHODS.items():
        named, passed = (
            qam.estimate(skousen, "3 1 2", method=given, epsilon=0.05, seed=1).intervals
            for given in (name, method.estimate)
        )
        assert named == passed


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (lambda probe: {"e": 0.3}, "must return qam.Findings"),
        (lambda probe: probe.take(10, towards="x"), "no event 'x'"),
        (lambda probe: probe.take(0), "`shots=` must be a whole number"),
    ],
)
def test_a_faulty_estimator_is_told_what_is_wrong(skousen, method, message):
    with pytest.raises(classical.InputError, match=message):
        qam.estimate(skousen, "3 1 2", method=method)


@pytest.mark.parametrize("run", [qam.estimate, qam.homogeneity])
@pytest.mark.parametrize("method", [likeliest, qam.Method("sample", likeliest)])
def test_no_coverage_is_claimed_for_its_intervals(skousen, run, method):
    result = run(skousen, "3 1 2", method=method, seed=1)
    assert "coverage is unknown" in str(result) and result.to_dict()["custom_method"]
    assert "95%" not in str(result) and "hold" not in str(result)


def test_a_missing_acceptance_rate_is_not_shown_as_zero(skousen):
    def omit_acceptance(probe):
        findings = likeliest(probe)
        return qam.Findings(findings.estimates, findings.intervals)

    estimate = qam.estimate(skousen, "3 1 2", method=omit_acceptance, seed=1)
    assert "gave no acceptance rate" in str(estimate) and "total score" not in str(estimate)
    assert estimate.total_score_interval == (0, estimate.weight)
