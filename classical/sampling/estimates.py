"""Estimated outcome probabilities, from circuits or from the classical sampler."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from classical.display.tables import Table
from classical.display.wording import TOP, rows_left, rows_shown, share_text
from classical.errors import LimitError
from classical.kernels.arrays import Floats
from classical.labelling.problems import Problem
from classical.sampling.candidates import Candidates
from classical.sampling.intervals import Interval, ScoreInterval, format_score
from classical.sampling.sampled import Sampled

WEIGHT_TOLERANCE = Fraction(1, 10**12)
"""The relative rounding error allowed in `Estimate.weight`, which may be a sum of floats."""

_UNSEEN_LISTED = 3


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Estimate(Sampled):
    """An item's outcome probabilities, estimated from shots.

    Attributes:
        probabilities: By outcome. It is empty when no shot was accepted, or no exemplar is left.
        intervals: By outcome. Without noise or a custom method, they hold together at `confidence`.
        accepted: The shots that showed an outcome.
        acceptance: The chance that a shot with no Grover rounds is accepted.
        acceptance_interval: Its interval, which holds at `confidence` on its own.
        total_score: The estimated sum of the exact scores, which is `acceptance` times `weight`.
        total_score_interval: Its interval, which holds when `acceptance_interval` does. `epsilon`
            does not bound its width.
        without_oracle: The probabilities that the preparation alone would give.
        one_outcome: Whether only one outcome was possible, so that no shot could be wrong.
        gang_shares: The estimated effect of each subcontext and outcome code that was hit.
        circuit, method, simulator, seed: How the estimate was made.
        custom_method: Whether the intervals are a user's estimator's, of unknown coverage.
        shots, oracle_calls: The whole cost, with pilots and the inverse oracles in Grover rounds.
        qubits, rounds: The most in any of the different `circuits`, which ran in so many `jobs`.
        superposed, superposed_mean: The most variables in superposition in a shot, and the mean.
        stopped: Why the intervals may be wider than was asked, or None.
        noise: What may have added errors, or None. With noise, the figures are raw.
        filtered: The same estimate without the shots that a classical check found faulty. Its
            `dropped` is their share.

    Example:
        >>> import classical
        >>> found = classical.approximate(classical.read("example:skousen"), "3 1 2", seed=1)
        >>> found.winners, found.intervals["r"].covers(9 / 13), found.total_score
        (('r',), True, 13)
    """

    probabilities: Mapping[str, float] = field(default_factory=dict)
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    accepted: int = 0
    acceptance: float = 0.0
    acceptance_interval: Interval = field(default=Interval(0.0, 1.0))
    weight: Fraction = Fraction(0)
    without_oracle: Mapping[str, float] | None = None
    one_outcome: bool = False
    gang_shares: Mapping[tuple[int, int], float] = field(default_factory=dict)

    @property
    def winners(self) -> tuple[str, ...]:
        """The outcomes with the highest estimate. See the intervals for how sure that is."""
        best = max(self.probabilities.values(), default=0)
        return tuple(outcome for outcome, p in self.probabilities.items() if p == best)

    @property
    def total_score(self) -> int:
        """The estimated sum of the exact scores."""
        return round(self.weight * Fraction(self.acceptance))

    @property
    def total_score_interval(self) -> ScoreInterval:
        """Bounds on the sum of the exact scores."""
        low, high = (self.weight * Fraction(rate) for rate in self.acceptance_interval)
        return ScoreInterval(
            round(low * (1 - WEIGHT_TOLERANCE)), round(high * (1 + WEIGHT_TOLERANCE))
        )

    def distance_to(self, exact: Mapping[str, float]) -> float | None:
        """The total variation distance from these probabilities, where there is an estimate."""
        own = self.probabilities
        gaps = (abs(exact.get(o, 0) - own.get(o, 0)) for o in sorted({*exact, *own}))
        return sum(gaps) / 2 if own else None

    @cached_property
    def effects(self) -> Mapping[int, float]:
        """Each exemplar's estimated analogical effect, by row. Rows never hit are left out."""
        subcontexts = self.problem.subcontexts()
        effects = {}
        for (place, outcome), share in self.gang_shares.items():
            rows = subcontexts.rows(place)
            rows = rows[subcontexts.row_outcomes[rows] == outcome]
            weights = subcontexts.row_weights[rows].tolist()
            size = sum(weights)
            for row, weight in zip(rows.tolist(), weights, strict=True):
                effects[row] = share * (weight / size)
        return dict(sorted(effects.items()))

    def figures(self) -> dict[str, Any]:
        return {
            "probabilities": dict(self.probabilities),
            "intervals": {outcome: list(bounds) for outcome, bounds in self.intervals.items()},
            "winners": list(self.winners),
            "expected": self.problem.expected,
            "accepted": self.accepted,
            "acceptance": self.acceptance,
            "acceptance_interval": list(self.acceptance_interval),
            "total_score": self.total_score,
            "total_score_interval": list(self.total_score_interval),
            "without_oracle": self.without_oracle and dict(self.without_oracle),
            "one_outcome": self.one_outcome,
        }

    def tables(self) -> Sequence[Table]:
        title = f"Estimate for {self.problem}: {self.problem.settings}"
        if not self.intervals:
            return [Table(title=title, notes=["No exemplar is left, so there is no prediction."])]
        outcomes = sorted(self.intervals, key=lambda o: -self.probabilities.get(o, 0))
        unseen, folded = [o for o in outcomes if self.probabilities.get(o) == 0], []
        if len(unseen) > _UNSEEN_LISTED:
            outcomes = outcomes[: -len(unseen)]
            bound = share_text(max(self.intervals[outcome].high for outcome in unseen))
            folded = [
                f"No shot showed {len(unseen):,} other outcomes. Each has a bound of {bound}."
            ]
        columns, rows = self.columns("outcome"), [self.row(outcome) for outcome in outcomes]
        if self.without_oracle is not None:
            columns.append("with no oracle")
            for outcome, row in zip(outcomes, rows, strict=True):
                row.append(share_text(self.without_oracle.get(outcome, 0)))
        notes = [*folded, *self.cost_notes(), *self._summary(), *self.problem.unseen_notes()]
        return [Table(title=title, columns=columns, rows=rows, notes=notes)]

    def _summary(self) -> list[str]:
        if not self.probabilities:
            reason = "The shots disagree" if self.accepted else "No shot was accepted"
            return [f"{reason}, so there is no estimate."]
        notes = self._describe_acceptance()
        if self.one_outcome:
            notes.append("Only one outcome was possible, so no shot could have shown another.")
        if not (self.noise or self.custom_method):
            notes.append(
                f"At {self.confidence * 100:g}% confidence, the outcomes' intervals hold together, "
                "and the acceptance rate's on its own."
            )
        return notes

    def _describe_acceptance(self) -> list[str]:
        if not self.acceptance:
            return [f"{self.accepted:,} accepted. The method gave no acceptance rate."]
        low, high = self.acceptance_interval
        rate = "The acceptance rate" + " before any rounds" * bool(self.rounds)
        return [
            f"{self.accepted:,} accepted. {rate} is {self.acceptance:.3g} ({low:.3g}–{high:.3g}).",
            f"The total score is {format_score(self.total_score)} ({self.total_score_interval}).",
        ]

    def figure(self, name: str) -> tuple[float | None, Interval]:
        return self.probabilities.get(name), self.intervals.get(name, Interval(0.0, 0.0))

    def effects_table(self, top: int = TOP) -> Table:
        """The exemplars with the largest estimated effects."""
        data, shown = self.problem.data, rows_shown(len(self.effects), top)
        rows = [
            (str(row), data.label(row) or "", str(data.outcome(row)), share_text(effect))
            for row, effect in sorted(self.effects.items(), key=lambda entry: -entry[1])[:shown]
        ]
        return Table(
            title="Estimated analogical set",
            columns=["row", "label", "outcome", "effect"],
            rows=rows,
            notes=[
                *rows_left(len(self.effects) - shown, "exemplar"),
                f"Effects have no intervals. These rest on {self.accepted:,} accepted shots, so an "
                f"error of {1 / max(1, self.accepted) ** 0.5:.1g} would be no surprise.",
            ],
        )


def gang_shares(candidates: Candidates, shares: Floats) -> dict[tuple[int, int], float]:
    """The candidates' shares that are above 0, by subcontext and outcome code."""
    hit = np.flatnonzero(shares)
    cells = zip(
        candidates.places[hit].tolist(), candidates.outcome_codes[hit].tolist(), strict=True
    )
    return dict(zip(cells, shares[hit].tolist(), strict=True))


@contextmanager
def naming(problem: Problem) -> Iterator[None]:
    """Put the item's name before the message of any limit that it passes."""
    try:
        yield
    except LimitError as error:
        raise LimitError(f"{problem}: {error}") from None
