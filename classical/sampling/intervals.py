"""Clopper–Pearson intervals, and the trials that a given width needs."""

import bisect
import functools
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from scipy.special import betaincinv, ndtri

from classical.display.wording import share_text


class Interval(NamedTuple):
    """Bounds on a probability."""

    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{share_text(self.low)}–{share_text(self.high)}"


class ScoreInterval(Interval):
    """Integer bounds on a score, which may be too large for a float."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{format_score(int(self.low))}–{format_score(int(self.high))}"


def format_score(score: int) -> str:
    """Format an estimated score: in full up to a billion, and beyond that to four digits."""
    return f"{score:,}" if score < 10**9 else f"{Decimal(score):.3e}"


class Observed(NamedTuple):
    """How often each of several things happened in so many trials."""

    successes: Sequence[int] = ()
    trials: int = 0


def clopper_pearson(successes: float, trials: float, risk: float) -> Interval:
    """An interval that misses the true rate with probability at most `risk`."""
    failures = trials - successes
    low = betaincinv(successes, failures + 1, risk / 2) if successes else 0
    high = 1 - betaincinv(failures, successes + 1, risk / 2) if failures else 1
    return Interval(float(low), float(high))


def risk_of_each(confidence: float, outcomes: int) -> float:
    """The risk that each outcome's interval may take, so that all hold together (Bonferroni)."""
    # Two outcomes' intervals are mirror images: they miss together or not at all.
    return (1 - confidence) / (outcomes if outcomes > 2 else 1)


@functools.lru_cache
def trials_needed(epsilon: float, risk: float, rate: float = 0.5) -> int:
    """The fewest trials that give a half-width of `epsilon` when this share of them succeeds."""

    def suffice(trials: int) -> bool:
        return clopper_pearson(trials * rate, trials, risk).half_width <= epsilon

    # An exact interval is wider than the normal approximation, and than that of a rate of 0.
    normal = float(ndtri(risk / 2)) ** 2 * rate * (1 - rate) / epsilon**2
    least = 1 if epsilon > 0.1 else int(0.9 * max(normal, -math.log(risk / 2) / (2 * epsilon)))
    most = 2 * least
    while not suffice(most):
        least, most = most, 2 * most
    return bisect.bisect_left(range(most), True, lo=least, key=suffice)
