"""What a method is: a function from a probe to findings, with a forecast of its cost."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from classical.checks import require_bool
from classical.sampling.intervals import Interval
from classical.sampling.precision import Precision
from qam.probes.ideal import Chances, IdealProbe
from qam.probes.probe import Probe

_REHEARSALS = 3


@dataclass(frozen=True)
class Findings:
    """What a method returns. `from_chances` is the easiest way to make one.

    Args:
        estimates: Each event's figure. It is empty where the shots gave no estimate.
        intervals: Each event's interval. All should hold together at the probe's confidence.
        acceptance: For outcomes, the chance that a plain shot shows any of them.
        acceptance_interval: Its interval.
        stopped: Why the method stopped short of the precision that was asked for, if it did.
        recount: Works the findings out again from the probe's history. With it, the filtered
            figures of a noisy run need no further shots.

    Example:
        >>> intervals = {"e": Interval(0.2, 0.4), "r": Interval(0.6, 0.8)}
        >>> Findings({"e": 0.3, "r": 0.7}, intervals).estimates
        {'e': 0.3, 'r': 0.7}
    """

    estimates: Mapping[str, float]
    intervals: Mapping[str, Interval]
    acceptance: float = 0.0
    acceptance_interval: Interval = field(default=Interval(0.0, 1.0))
    stopped: str | None = None
    recount: "Callable[[Probe], Findings] | None" = None

    @classmethod
    def from_chances(
        cls, probe: Probe, chances: Mapping[str, tuple[float, float, float]]
    ) -> "Findings":
        """Findings from the chance that a plain shot shows each event.

        Args:
            probe: The probe that the method was given.
            chances: For each event: an estimate, a lower bound and an upper bound.

        Returns:
            The same figures for the shares. For outcomes, each chance's share of their sum.
        """
        clipped = {e: np.clip(chances[e], 0, 1).tolist() for e in probe.events}
        estimates, lows, highs = ({e: own[i] for e, own in clipped.items()} for i in range(3))
        if not probe.relative:
            return cls(estimates, {e: Interval(lows[e], highs[e]) for e in probe.events})
        total, lowest, highest = (math.fsum(part.values()) for part in (estimates, lows, highs))
        intervals = {
            e: Interval(
                lows[e] / (lows[e] + (highest - highs[e])) if lows[e] else 0.0,
                highs[e] / (highs[e] + (lowest - lows[e])) if highs[e] else 0.0,
            )
            for e in probe.events
        }
        shares = {event: chance / total for event, chance in estimates.items() if total}
        return cls(shares, intervals, min(1, total), Interval(min(1, lowest), min(1, highest)))


class Forecast(NamedTuple):
    """The shots that a run would take, the oracle calls in them, and the most rounds in one."""

    shots: int
    oracle_calls: int
    rounds: int = 0


Estimator = Callable[[Probe], Findings]
Forecaster = Callable[[Chances, Precision, np.random.Generator], Forecast | None]


def _deep(epsilon: float) -> float:
    return 3 / epsilon


@dataclass(frozen=True)
class Method:
    """An estimator with a name. A bare function in `method=` is wrapped in one.

    Args:
        name: What results and tables call it.
        estimate: A function from a `qam.Probe` to `qam.Findings`.
        forecast: A function from known chances, a precision and a random generator to the cost of
            a run. Without one, the estimator is rehearsed on ideal shots.
        coherent: Whether it uses Grover rounds, which a split circuit cannot run.
        takes_shots: Whether it can work to a fixed number of `shots=`.
        passes: About how often a run passes through the circuit, over all its different stages,
            for a given epsilon. `simulator="auto"` judges by this whether Aer would be slow.

    Example:
        >>> import qam
        >>> qam.METHODS["sample"].coherent
        False
    """

    name: str
    estimate: Estimator
    forecast: Forecaster | None = None
    coherent: bool = True
    takes_shots: bool = True
    passes: Callable[[float], float] = _deep

    def __post_init__(self) -> None:
        require_bool("coherent", self.coherent)
        require_bool("takes_shots", self.takes_shots)

    def cost(
        self, chances: Chances, precision: Precision, generator: np.random.Generator
    ) -> Forecast | None:
        """The cost of a run on noiseless circuits, or None where it cannot be foretold."""
        if self.forecast is not None:
            return self.forecast(chances, precision, generator)
        return rehearse(self.estimate, chances, precision, generator)


def rehearse(
    estimate: Estimator, chances: Chances, precision: Precision, generator: np.random.Generator
) -> Forecast | None:
    """The median cost of a few runs on ideal shots. Floats cannot hold the tiniest chances."""
    if chances.acceptance is not None and chances.acceptance < 1e-100:
        return None
    costs = []
    for _ in range(_REHEARSALS):
        probe = IdealProbe(chances, precision, generator)
        estimate(probe)
        stages = [stage for stage, _ in probe.history]
        calls = sum(stage.shots * (2 * stage.rounds + 1) for stage in stages)
        costs.append(Forecast(probe.spent, calls, max((s.rounds for s in stages), default=0)))
    return sorted(costs, key=lambda cost: cost.oracle_calls)[_REHEARSALS // 2]
