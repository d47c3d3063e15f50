import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import qam
from classical import LimitError
from classical.sampling.intervals import Interval
from classical.sampling.precision import Precision
from qam.methods import amplitude
from qam.methods.amplitude import search
from qam.methods.amplitudes import outcomes
from qam.methods.amplitudes.angles import best_rounds, rates_after, rates_within
from qam.methods.amplitudes.evidence import Count, Evidence, Rivals
from qam.probes.ideal import Chances, IdealProbe
from qam.probes.probe import Hits, Probe, Seen


class Coin(Probe):
    """One chance. Each oracle call decoheres with chance `fading`, and then a quarter is marked."""

    relative = False

    def __init__(self, chance, epsilon, generator, fading=0.0, most_rounds=10**9):
        super().__init__(["marked"], Precision(epsilon=epsilon, max_shots=10**9), most_rounds, None)
        self.chance, self.generator, self.fading = chance, generator, fading
        self.noisy = fading > 0

    def _measure(self, stages):
        found = []
        for shots, rounds, _ in stages:
            ideal = math.sin((2 * rounds + 1) * math.asin(math.sqrt(self.chance))) ** 2
            whole = (1 - self.fading) ** (2 * rounds + 1)
            marked = self.generator.binomial(shots, whole * ideal + (1 - whole) / 4)
            found.append(Seen(*[Hits(shots, {"marked": int(marked)})] * 2))
        return found


def calls(probe):
    return sum(stage.shots * (2 * stage.rounds + 1) for stage, _ in probe.history)


@pytest.mark.parametrize("stretches", [(1, 1, 1), (1, 3, 7), (5, 5, 3)])
def test_no_run_of_counts_rules_out_the_truth_more_often_than_the_risk(stretches):
    truths, risk, shots = np.linspace(0, 1, 101), 0.2, 5
    paths = [(Evidence(Rivals(0.1, 0.3), risk, Interval(0.0, 1.0)), np.ones(len(truths)))]
    for stretch in stretches:
        [rates] = rates_after(stretch, truths)
        paths = [
            (
                evidence.with_count(Count(stretch, shots, marked)),
                chance * math.comb(shots, marked) * rates**marked * (1 - rates) ** (shots - marked),
            )
            for evidence, chance in paths
            for marked in range(shots + 1)
        ]
    misses = sum(c * ((truths < e.interval.low) | (truths > e.interval.high)) for e, c in paths)
    assert risk / 50 < misses.max() <= risk


@pytest.mark.parametrize("epsilon", [1e-2, 1e-5])
def test_a_middling_chance_takes_under_eleven_calls_over_epsilon(epsilon):
    generator, costs, held = np.random.default_rng(0), [], 0
    for chance in np.linspace(0.25, 0.75, 40):
        probe = Coin(chance, epsilon, generator)
        interval = search(probe).intervals["marked"]
        assert interval.half_width <= epsilon
        held += interval.covers(chance)
        costs.append(calls(probe) * epsilon)
    assert held >= 38
    assert np.mean(costs) < 11


@pytest.mark.parametrize("overshoot", [True, False])
@pytest.mark.parametrize("chance", [0, 1e-6, 0.25, 0.5, 1 - 1e-6, 1])
def test_it_ends_and_covers_at_awkward_chances(chance, overshoot):
    generator = np.random.default_rng(1)
    runs = [search(Coin(chance, 1e-3, generator), overshoot=overshoot) for _ in range(10)]
    assert sum(run.intervals["marked"].covers(chance) for run in runs) >= 9
    assert all(run.intervals["marked"].covers(run.estimates["marked"]) for run in runs)


def test_without_overshoot_no_shot_passes_the_first_peak():
    probe = Coin(0.001, 1e-4, np.random.default_rng(0))
    search(probe, overshoot=False)
    deepest = max(2 * stage.rounds + 1 for stage, _ in probe.history)
    assert 20 < deepest <= math.pi / 2 / math.asin(math.sqrt(0.001))


def test_shots_make_up_for_a_few_missing_rounds_but_not_for_many():
    generator = np.random.default_rng(0)
    assert search(Coin(0.3, 0.01, generator, most_rounds=2)).intervals["marked"].half_width <= 0.01
    probe = Coin(0.3, 1e-6, generator, most_rounds=100)
    with pytest.raises(LimitError, match="Grover rounds in one circuit"):
        search(probe)
    assert calls(probe) < 200


@pytest.mark.parametrize(
    ("acceptance", "shares"),
    [
        (0.3, [1]),
        (1, [0.5, 0.5]),
        (0.3, [0.999, 0.001]),
        (1e-7, [0.7, 0.22, 0.08]),
        (0.1, [0.4, 0.3, 0.2, 0.07, 0.02, 0.009, 0.001]),
    ],
)
def test_outcomes_hold_together_with_the_acceptance_rate(acceptance, shares):
    truth, generator, held = dict(zip("abcdefg", shares, strict=False)), np.random.default_rng(2), 0
    for _ in range(10):
        chances = Chances(truth, Fraction(acceptance))
        found = search(IdealProbe(chances, Precision(epsilon=0.01, max_shots=1), generator))
        assert sum(found.estimates.values()) == pytest.approx(1)
        assert max(interval.half_width for interval in found.intervals.values()) <= 0.01
        covered = (found.intervals[outcome].covers(share) for outcome, share in truth.items())
        held += all(covered) and found.acceptance_interval.covers(acceptance)
    assert held >= 9


@pytest.mark.parametrize(
    "chances",
    [
        Chances({"a": 1}, Fraction(1, 3)),
        Chances({"a": 0.6, "b": 0.4}, Fraction(1, 3)),
        Chances({"a": 0.4, "b": 0.3, "c": 0.2, "d": 0.1}, Fraction(1, 3)),
        Chances({"homogeneous": 0.7, "non-empty": 0.4}),
    ],
    ids=["one outcome", "two outcomes", "four outcomes", "shares"],
)
def test_the_risks_of_a_runs_intervals_add_up_to_the_error_budget(chances, monkeypatch):
    """The union bound is loose, so coverage alone would hide a small excess."""
    risks = {}

    def record_risk(name, get_key):
        function = getattr(outcomes, name)

        def record_and_call(*arguments):
            risks[get_key(*arguments)] = arguments[2]
            return function(*arguments)

        monkeypatch.setattr(outcomes, name, record_and_call)

    call_numbers = itertools.count()
    record_risk("Search", lambda events, *_: tuple(events))
    record_risk("share_of_second", lambda *_: "ratio")
    record_risk("clopper_pearson", lambda *_: next(call_numbers))
    monkeypatch.setattr(amplitude, "Search", outcomes.Search)
    precision = Precision(epsilon=0.002, confidence=0.9)
    search(IdealProbe(chances, precision, np.random.default_rng(0)))
    if len(chances.figures) > 1:
        risks.pop(tuple(chances.figures), None)  # The pilot's interval is not reported.
    assert sum(risks.values()) == pytest.approx(0.1)


def test_misses_stay_within_a_large_error_budget():
    generator, miss_count = np.random.default_rng(4), 0
    for probability in np.linspace(0.05, 0.95, 200):
        probe = Coin(probability, 0.01, generator)
        probe.precision = Precision(epsilon=0.01, confidence=0.8)
        miss_count += not search(probe).intervals["marked"].covers(probability)
    assert 0 < miss_count <= 0.2 * 200


@pytest.mark.parametrize("fading", [0.01, 0.1])
@pytest.mark.parametrize("chance", [0.1, 0.5, 0.7])
def test_noise_stops_the_deepening_before_it_misleads(chance, fading):
    generator, close = np.random.default_rng(3), 0
    plain_error = fading * abs(chance - 1 / 4)
    for _ in range(20):
        found = search(Coin(chance, 1e-4, generator, fading))
        assert "contradicted the earlier stages" in found.stopped
        error = abs(found.estimates["marked"] - chance)
        close += error <= plain_error + found.intervals["marked"].half_width
    assert close >= 19


def test_noisy_circuits_do_not_give_a_confident_wrong_figure(skousen):
    found = qam.estimate(skousen, "3 1 2", method="amplitude", noise=0.01, seed=1)
    assert found.intervals["r"].covers(9 / 13)
    assert "contradicted the earlier stages" in str(found)
    assert "hold together" not in str(found)


@pytest.mark.parametrize("stretch", [1, 3, 9, 41])
def test_the_range_of_rates_is_that_of_every_chance_within(stretch):
    [rates] = rates_after(stretch, np.linspace(0.2, 0.3, 5001))
    expected = pytest.approx((rates.min(), rates.max()), abs=1e-6)
    assert rates_within(stretch, Interval(0.2, 0.3)) == expected


@pytest.mark.parametrize("rate", [1e-4, 0.01, 0.2, 0.9])
def test_the_best_rounds_accept_most_for_each_call(rate):
    stretches = np.arange(1, 401, 2)
    assert best_rounds(rate) == (rates_after(stretches, rate)[:, 0] / stretches).argmax()
