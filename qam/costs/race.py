"""The fault-tolerant run against the classical engines, timed on this computer."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from classical.errors import LimitError
from classical.labelling.problems import Problem
from classical.prediction import predict
from classical.sampling.approximation import approximate_problem
from classical.sampling.precision import Precision
from qam.circuits.preparation import Preparation
from qam.costs.gates import Parts
from qam.costs.surface_code import SurfaceCode
from qam.costs.whole_runs import whole_run
from qam.methods import sample
from qam.methods.amplitude import AMPLITUDE
from qam.methods.method import Forecast
from qam.probes.ideal import Chances

_DRAWS_TIMED = 100_000
_EXACT_STEPS = 2e9
_WORTH_REPEATING = 0.05
_FINE_EPSILON = 1e-6  # Here, calls already grow as 1/ε and draws as 1/ε².
_EPSILONS = np.logspace(-2, -30, 28 * 20 + 1).tolist()


class Race(NamedTuple):
    """Seconds measured on one core, and the epsilon below which a quantum run would be quicker.

    `exact_seconds` is how long the exact engine ran, whether or not it finished. The quantum run is
    amplitude estimation on the best `circuit`. It passes the sampler at `crossing_epsilon`, where
    both take `crossing_seconds`. `wins_below` is that epsilon, unless the exact engine was quicker.
    """

    preparation_seconds: float | None
    exact_seconds: float
    exact_finished: bool
    sampler_seconds: float
    circuit: str | None = None
    crossing_epsilon: float | None = None
    crossing_seconds: float | None = None
    wins_below: float | None = None


class Rivals:
    """Runs and times the classical engines. Forecasts rest on the best answer that they give."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem = problem
        exact, self._exact_seconds = _timed(lambda: predict(problem, work_limit=_EXACT_STEPS))
        _, self._setup_seconds = _timed(lambda: approximate_problem(problem, shots=1, seed=seed))
        drawn, seconds = _timed(lambda: approximate_problem(problem, shots=_DRAWS_TIMED, seed=seed))
        if drawn is None or not drawn.accepted:
            raise LimitError("the classical sampler accepts too few draws to base a forecast on")
        self._draw_seconds = max(seconds - self._setup_seconds, seconds / 10) / _DRAWS_TIMED
        self._exact_finished = exact is not None
        self._probabilities = dict((drawn if exact is None else exact).probabilities)
        self._total = drawn.total_score if exact is None else exact.total
        self._sampler = self.chances(drawn.weight)

    def chances(self, weight: Fraction) -> Chances:
        """What the shots of a circuit with this weight would show."""
        return Chances(self._probabilities, min(Fraction(1), self._total / weight))

    def draws(self, precision: Precision) -> int:
        """The draws that the classical sampler takes, stopping as early as it may."""
        return sample.forecast(self._sampler, precision).shots

    def race(
        self,
        circuits: Mapping[str, tuple[Parts, Fraction]],
        precision: Precision,
        code: SurfaceCode,
        generator: np.random.Generator,
    ) -> Race:
        """Race the circuits, each given by its gates and its weight."""
        anchors, seconds = _timed(lambda: Preparation(self._problem).anchors)
        race = Race(
            preparation_seconds=None if anchors is None else seconds,
            exact_seconds=self._exact_seconds,
            exact_finished=self._exact_finished,
            sampler_seconds=self._setup_seconds + self.draws(precision) * self._draw_seconds,
        )
        if max(self._probabilities.values()) == 1:  # Sampling then gains as 1/ε too.
            return race
        fine = replace(precision, epsilon=_FINE_EPSILON, shots=None)
        # Amplitude estimation takes passes in proportion to the root of a circuit's weight.
        name = min(
            circuits, key=lambda own: _t_gates(circuits[own][0], code) ** 2 * circuits[own][1]
        )
        parts, weight = circuits[name]
        forecast = AMPLITUDE.cost(self.chances(weight), fine, generator)
        crossing = forecast and self._crossing(parts, forecast, self.draws(fine), code)
        if not crossing:
            return race
        epsilon, seconds = crossing
        beaten = self._exact_finished and self._exact_seconds < seconds
        return race._replace(
            circuit=name,
            crossing_epsilon=epsilon,
            crossing_seconds=seconds,
            wins_below=None if beaten else epsilon,
        )

    def _crossing(
        self, parts: Parts, fine: Forecast, draws: int, code: SurfaceCode
    ) -> tuple[float, float] | None:
        """The largest epsilon at which the quantum run beats the sampler, and its seconds there."""
        for epsilon in _EPSILONS:
            finer = _FINE_EPSILON / epsilon
            calls = max(fine.shots, math.ceil(fine.oracle_calls * finer))
            seconds = whole_run(parts, fine._replace(oracle_calls=calls), code).seconds
            if seconds is not None and seconds < draws * finer**2 * self._draw_seconds:
                return epsilon, seconds
        return None


def _t_gates(parts: Parts, code: SurfaceCode) -> int:
    return whole_run(parts, Forecast(shots=1, oracle_calls=1), code).t_count


def _timed[Answer](work: Callable[[], Answer]) -> tuple[Answer | None, float]:
    """The answer, or None past a limit, and the least time that it took.

    The first run may load compiled code, so only a later one counts. Short work runs a third time.
    """
    answer, seconds = None, math.inf
    for run in range(3):
        started = time.perf_counter()
        with suppress(LimitError):
            answer = work()
        seconds = min(seconds, time.perf_counter() - started)
        if answer is None or (run and seconds > _WORTH_REPEATING):
            break
    return answer, seconds
