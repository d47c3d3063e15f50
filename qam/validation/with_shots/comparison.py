"""One item's estimates beside its exact values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from classical.display.tables import Displayable, Table
from classical.display.wording import share_text
from classical.labelling.problems import Problem
from classical.results.result import Result
from classical.sampling.estimates import WEIGHT_TOLERANCE, Estimate
from classical.sampling.intervals import Interval
from classical.sampling.sampled import Sampled
from qam.probes.shares import SHARES
from qam.share_estimates import Homogeneity
from qam.validation.with_shots.false_alarms import Check
from qam.validation.with_shots.runs import Runs

Kind = Literal["outcome", "acceptance", "share"]

_CHECK_OF: dict[Kind, Check] = {
    "outcome": "outcomes",
    "acceptance": "acceptance",
    "share": "shares",
}
_ROUNDING = float(WEIGHT_TOLERANCE)  # The exact acceptance rate follows from the circuit's weight.
_TELLING_SHOTS = 30  # Plain shots that accept fewer than this say little about the rate.


class Figure(NamedTuple):
    """One estimate beside its exact value, and whether its interval holds that."""

    item: int
    kind: Kind
    name: str
    exact: float
    estimate: float | None
    low: float
    high: float
    holds: bool
    without_oracle: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayable):
    """One item of a `Validation`.

    Attributes:
        exact: The exact engine's result.
        runs: What the circuits gave. `estimate` and `homogeneity` are its main parts.

    Example:
        >>> import classical, qam
        >>> data = classical.read("example:skousen")
        >>> [item] = qam.validate(data, item="3 1 2", epsilon=0.03, seed=1)
        >>> item.winner_agrees, item.distance < 0.05, list(item.checks)
        (True, True, ['outcomes', 'acceptance', 'shares', 'flags'])
    """

    exact: Result
    runs: Runs

    @property
    def problem(self) -> Problem:
        """The item, with its exemplars and settings."""
        return self.exact.problem

    @property
    def estimate(self) -> Estimate:
        """The estimated outcome probabilities."""
        return self.runs.estimate

    @property
    def homogeneity(self) -> Homogeneity:
        """The estimated shares of the supracontexts."""
        return self.runs.homogeneity

    @property
    def probabilities(self) -> Mapping[str, float]:
        """The exact probabilities."""
        return self.exact.probabilities

    @property
    def winners(self) -> tuple[str, ...]:
        """The exact winners."""
        return self.exact.winners

    @property
    def shares(self) -> Mapping[str, float]:
        """The exact shares of the supracontexts."""
        census = self.exact.census
        exact = census.homogeneous_share, census.nonempty_homogeneous_share
        return dict(zip(SHARES, exact, strict=True))

    @property
    def acceptance(self) -> float | None:
        """The rate at which a sound circuit accepts shots: the total score over its weight."""
        weight = self.estimate.weight
        return float(self.exact.total / weight) if weight else None

    @property
    def one_outcome(self) -> bool:
        """Whether only one outcome is possible, so that its probability tests nothing."""
        return len(self.probabilities) == 1

    @property
    def distance(self) -> float | None:
        """The total variation distance of the estimate, if there is one, from the exact values."""
        return self.estimate.distance_to(self.probabilities)

    @property
    def distance_without_oracle(self) -> float | None:
        """The same for what the circuit's preparation would give with no oracle."""
        unaided = replace(self.estimate, probabilities=self.estimate.without_oracle or {})
        return unaided.distance_to(self.probabilities)

    @property
    def filtered_distance(self) -> float | None:
        """The same for the filtered figures of a noisy run."""
        filtered = self.estimate.filtered
        return None if filtered is None else filtered.distance_to(self.probabilities)

    @property
    def winner_agrees(self) -> bool:
        """Whether each estimated winner is an exact one. Shots cannot be expected to show a tie."""
        estimated = self.estimate.winners
        return set(estimated) <= set(self.winners) and bool(estimated) == bool(self.winners)

    @cached_property
    def checks(self) -> Mapping[Check, bool]:
        """The checks that were made, and whether each held."""
        checks: dict[Check, bool] = {}
        for figure in self.figures():
            check = _CHECK_OF[figure.kind]
            checks[check] = checks.get(check, True) and figure.holds
        if self.one_outcome and checks["outcomes"]:  # It would only add to the misses allowed.
            del checks["outcomes"]
        if self.runs.flags is not None:
            checks["flags"] = not self.runs.flags.wrong
        return checks

    @property
    def missed(self) -> tuple[Check, ...]:
        """The checks that did not hold."""
        return tuple(check for check, held in self.checks.items() if not held)

    def figures(self) -> list[Figure]:
        """The outcomes, likeliest first, the acceptance rate and the two shares."""
        exact, baseline = self.probabilities, self.estimate.without_oracle
        figures = []
        for name in sorted({*exact, *self.estimate.intervals}, key=lambda o: (-exact.get(o, 0), o)):
            unaided = baseline.get(name, 0.0) if baseline else None
            estimate = self.estimate.figure(name)
            figures.append(self._figure("outcome", name, exact.get(name, 0.0), *estimate, unaided))
        if self.acceptance is not None:
            run = self._acceptance_run(self.acceptance)
            rate = run.acceptance, run.acceptance_interval
            figures.append(self._figure("acceptance", "acceptance rate", self.acceptance, *rate))
        for name, share in self.shares.items():
            figures.append(self._figure("share", name, share, *self.homogeneity.figure(name)))
        return figures

    def to_dict(self) -> dict[str, Any]:
        """The record that --json prints."""
        homogeneous, non_empty = self.shares.values()
        rates = [figure for figure in self.figures() if figure.kind == "acceptance"]
        return {
            "item": self.problem.position,
            "exact": {
                "probabilities": dict(self.probabilities),
                "winners": list(self.winners),
                "acceptance": self.acceptance,
                "homogeneous": homogeneous,
                "non_empty": non_empty,
            },
            "estimate": self.estimate.to_dict(),
            "homogeneity": self.homogeneity.to_dict(),
            "acceptance": rates[0].estimate if rates else None,
            "acceptance_interval": [rates[0].low, rates[0].high] if rates else None,
            "flags": self.runs.flags and self.runs.flags._asdict(),
            "one_outcome": self.one_outcome,
            "total_variation": self.distance,
            "total_variation_without_oracle": self.distance_without_oracle,
            "winner_agrees": self.winner_agrees,
            "outcomes_hold": "outcomes" not in self.missed,
            "shares_hold": "shares" not in self.missed,
            "missed": list(self.missed),
        }

    def tables(self) -> Sequence[Table]:
        subject, *columns = self.homogeneity.columns("figure")
        # The direct circuit names every outcome. Those that rightly never came up are left out.
        shown = [f for f in self.figures() if f.kind != "outcome" or f.exact or f.estimate]
        rows = [
            [
                figure.name,
                share_text(figure.exact),
                *self._estimate_cells(figure),
                self._baseline_cell(figure),
                "holds" if figure.holds else "MISS",
            ]
            for figure in shown
        ]
        notes = [] if self.probabilities else ["No exemplar is left, so there is no prediction."]
        if self.runs.flags and self.runs.flags.example:
            notes.append(f"MISS in the flags: {self.runs.flags.example}.")
        title = f"Exact and estimated for {self.problem}: {self.problem.settings}"
        columns = [subject, "exact", *columns, "no oracle", ""]
        return [Table(title=title, columns=columns, rows=rows, notes=notes)]

    def _estimate_cells(self, figure: Figure) -> list[str]:
        if figure.kind != "acceptance":
            source: Sampled = self.estimate if figure.kind == "outcome" else self.homogeneity
            return source.row(figure.name)[1:]
        cells = [share_text(figure.estimate or 0), str(Interval(figure.low, figure.high))]
        return cells if self.homogeneity.filtered is None else [*cells, "", ""]

    def _baseline_cell(self, figure: Figure) -> str:
        if figure.without_oracle is not None:
            return share_text(figure.without_oracle)
        return "unknown" if figure.kind == "outcome" else ""

    def _acceptance_run(self, exact: float) -> Estimate:
        """The run that knows the rate better. No shot has a say, which would bias the check."""
        plain = self.runs.plain
        return plain if exact * plain.shots >= _TELLING_SHOTS else self.estimate

    def _figure(
        self,
        kind: Kind,
        name: str,
        exact: float,
        estimate: float | None,
        interval: Interval,
        without_oracle: float | None = None,
    ) -> Figure:
        holds = interval.low * (1 - _ROUNDING) <= exact <= interval.high * (1 + _ROUNDING)
        position = self.problem.position
        return Figure(position, kind, name, exact, estimate, *interval, holds, without_oracle)
