from collections import defaultdict

import numpy as np
import pytest
from scipy.stats import binom

from classical import LimitError
from classical.sampling.intervals import Observed, clopper_pearson, risk_of_each, trials_needed
from classical.sampling.precision import Precision


def follow_every_path(precision, risk, rates):
    """The exact chance of a miss, and the mean number of trials, at each true rate."""
    misses, trials_taken = np.zeros((2, len(rates)))
    first = precision.trials_wanted(Observed(), risk)
    looks = {first: binom.pmf(np.arange(first + 1)[:, None], first, rates)}
    while looks:
        trials = min(looks)
        chances, going_on = looks.pop(trials), defaultdict(list)
        for count in np.flatnonzero(chances.max(axis=1) > risk * 1e-6).tolist():
            going_on[precision.trials_wanted(Observed([count], trials), risk)].append(count)
        for count in going_on.pop(trials, []):
            low, high = precision.interval(count, trials, risk)
            assert (high - low) / 2 <= precision.half_width
            misses += chances[count] * ((rates < low) | (rates > high))
            trials_taken += chances[count] * trials
        for wanted, counts in going_on.items():
            more = binom.pmf(np.arange(wanted - trials + 1)[:, None], wanted - trials, rates)
            later = looks.setdefault(wanted, np.zeros((wanted + 1, len(rates))))
            for count in counts:
                later[count : count + len(more)] += chances[count] * more
    return misses, trials_taken


@pytest.mark.parametrize(
    ("epsilon", "risk"), [(0.2, 0.05), (0.08, 0.05), (0.06, 0.3), (0.13, 0.005), (0.25, 1e-5)]
)
def test_stopping_early_keeps_the_coverage_at_little_cost(epsilon, risk):
    rates = np.geomspace(epsilon / 10, 0.5, 40)
    misses, trials = follow_every_path(Precision(epsilon=epsilon, max_shots=10**6), risk, rates)
    assert misses.max() <= risk
    told_the_rate = np.array([trials_needed(epsilon, risk, rate) for rate in rates])
    assert (trials / told_the_rate).max() < 1.4


def test_a_plain_interval_would_miss_too_often(monkeypatch):
    monkeypatch.setattr(Precision, "_risk_taken", lambda self, risk: risk)
    rates = np.geomspace(0.005, 0.5, 40)
    misses, _ = follow_every_path(Precision(epsilon=0.1, max_shots=10**6), 0.05, rates)
    assert misses.max() > 0.05


def gathered(precision, rates, acceptance, generator):
    """The counts by outcome at which the rule stops, and the size of each batch."""
    counts, batches = np.zeros(len(rates), int), []

    def draw(shots):
        batches.append(shots)
        counts[:] += generator.multinomial(generator.binomial(shots, acceptance), rates)
        return Observed(counts.tolist(), int(counts.sum()))

    precision.gather(draw, risk_of_each(precision.confidence, len(rates)))
    return counts, batches


@pytest.mark.parametrize("rates", [(0.94, 0.06), (0.88, 0.06, 0.06)])
def test_intervals_hold_together_when_shots_are_rejected(rates):
    precision, generator = Precision(epsilon=0.03, max_shots=10**6), np.random.default_rng(0)
    risk, held = risk_of_each(0.95, len(rates)), 0
    for _ in range(600):
        counts, _ = gathered(precision, rates, 0.3, generator)
        intervals = [precision.interval(count, counts.sum(), risk) for count in counts]
        assert max(interval.half_width for interval in intervals) <= 0.03
        held += all(
            map(lambda interval, rate: interval.covers(rate), intervals, rates, strict=True)
        )
    assert held >= 565


def test_a_lopsided_item_takes_few_shots():
    precision, generator = Precision(max_shots=10**6), np.random.default_rng(0)
    assert sum(gathered(precision, (0.9999, 0.0001), 1, generator)[1]) < 400
    even = gathered(precision, (0.5, 0.5), 1, generator)[1]
    assert sum(even) > 9600
    assert len(even) <= 4


def test_an_epsilon_out_of_reach_is_refused_after_few_shots():
    taken = []

    def draw(shots):
        taken.append(shots)
        return Observed([sum(taken) // 2], sum(taken))

    with pytest.raises(LimitError, match="needs at least"):
        Precision(epsilon=1e-5, max_shots=10**8).gather(draw, 0.05)
    assert sum(taken) < 10_000


@pytest.mark.parametrize("epsilon", [0.3, 0.1, 0.01, 1e-5])
@pytest.mark.parametrize("risk", [0.9, 0.05, 1e-9])
@pytest.mark.parametrize("rate", [0, 0.003, 0.2, 0.5])
def test_the_trials_needed_are_the_fewest_that_suffice(epsilon, risk, rate):
    needed = trials_needed(epsilon, risk, rate)
    widths = [clopper_pearson(n * rate, n, risk).half_width for n in (needed - 1, needed)]
    assert widths[0] > epsilon >= widths[1]
