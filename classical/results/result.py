"""The exact prediction for one item."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from classical.display.columns import frame_of
from classical.display.tables import Displayable, Table
from classical.display.wording import TOP, rows_left, rows_shown, share_text
from classical.exact.census_counts import census_of
from classical.exact.effort import Effort
from classical.labelling.problems import Problem
from classical.results.analogical_set import AnalogicalSet
from classical.results.bars import plot_probabilities
from classical.results.breakdown import Breakdown, break_down
from classical.results.gangs import Gangs
from classical.results.lattice import ExplainedLattice, explain_lattice
from classical.results.naming import count_name, scale_notes, score_scale, settings_text
from classical.results.records import record_of, unseen
from classical.results.selection import seed_number, select_at_random, winners_of
from classical.results.tallies import verdict_of
from classical.settings import Settings
from classical.theory.kinds import Census

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from classical.sampling.estimates import Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayable):
    """An item's exact scores. Its explanations are computed when first asked for.

    It comes from `classify`, or from indexing a `Study`.

    Attributes:
        problem: The item, with its exemplars and settings.
        effort: The engine and the work limit, which its explanations use too.

    Example:
        >>> import classical
        >>> result = classical.classify(classical.read("example:skousen"), "3 1 2")
        >>> result.scores, result.winners, len(result.analogical_set)
        ({'e': 4, 'r': 9}, ('r',), 4)
    """

    problem: Problem
    _scores: tuple[tuple[str, int], ...]
    effort: Effort

    @property
    def settings(self) -> Settings:
        """How the exemplars were compared with the item and counted."""
        return self.problem.settings

    @property
    def expected(self) -> str | None:
        """The item's own outcome, where it has one."""
        return self.problem.expected

    @property
    def scores(self) -> dict[str, int]:
        """Each outcome's pointers or occurrences, where above 0. Empty with no exemplar left."""
        return dict(self._scores)

    @property
    def score_scale(self) -> int:
        """What making decimal weights whole has multiplied all counts by; otherwise 1."""
        return score_scale(self.problem)

    @property
    def total(self) -> int:
        """The sum of the scores."""
        return sum(score for _, score in self._scores)

    @property
    def probabilities(self) -> dict[str, float]:
        """Each outcome's share of the total, where above 0."""
        total = self.total
        return {outcome: score / total for outcome, score in self._scores}

    @property
    def winners(self) -> tuple[str, ...]:
        """Selection by plurality: several outcomes in a tie, and none without a prediction."""
        return tuple(winners_of(self.scores))

    @property
    def verdict(self) -> str:
        """Correct, tied, wrong, unpredicted, or unknown for an item with no outcome of its own."""
        return verdict_of(self.winners, self.expected)

    def select(self, *, seed: int | np.random.Generator | None = None) -> str | None:
        """Draw an outcome at random, in proportion to the scores.

        Args:
            seed: A whole number, with which the draw depends on the item's position alone, or a
                NumPy generator. By default, each call draws afresh.

        Returns:
            The outcome, or None without a prediction.
        """
        return select_at_random(self.scores, seed_number(seed), self.problem.position)

    @cached_property
    def breakdown(self) -> Breakdown:
        """The arrays behind the analogical set and the gangs."""
        return break_down([self.problem], self.effort)

    @cached_property
    def analogical_set(self) -> AnalogicalSet:
        """The exemplars with a count above 0, strongest first."""
        return AnalogicalSet(self.breakdown)

    @cached_property
    def gangs(self) -> Gangs:
        """The subcontexts with a count above 0, strongest first."""
        return Gangs(self.breakdown)

    @cached_property
    def census(self) -> Census:
        """How many supracontexts are of each kind."""
        return census_of(self.problem.subcontexts(), self.effort, self.problem)

    @cached_property
    def lattice(self) -> ExplainedLattice:
        """Every supracontext of a small item, by the plain definition."""
        return explain_lattice(self.problem)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON takes it."""
        item = self.problem
        record = record_of(item.position, item.label, item.expected, self.scores, self.score_scale)
        return record | unseen(item)

    def _columns(self) -> dict[str, list[Any]]:
        ranked = sorted(self._scores, key=lambda entry: -entry[1])
        total, winners = self.total, self.winners
        return {
            "outcome": [outcome for outcome, _ in ranked],
            "score": [score for _, score in ranked],
            "probability": [score / total for _, score in ranked],
            "winner": [outcome in winners for outcome, _ in ranked],
        }

    def to_frame(self) -> "pd.DataFrame":
        """A row for each outcome with a score, highest first."""
        return frame_of(self._columns())

    def tables(self, *, top: int = TOP) -> Sequence[Table]:
        """The `top` highest scores, or all for 0, with the winner."""
        title = f"Prediction for {self.problem}: {settings_text(self.problem)}"
        if not self._scores:
            note = "No exemplar is left, so there is no prediction."
            return [Table(title=title, notes=[note, *self.problem.unseen_notes()])]
        columns, shown = self._columns(), rows_shown(len(self._scores), top)
        outcomes, scores, shares, _ = columns.values()
        rows = zip(outcomes, map("{:,}".format, scores), map(share_text, shares), strict=True)
        return [
            Table(
                title=title,
                columns=("outcome", count_name(self.problem), "probability"),
                rows=list(rows)[:shown],
                bars=shares[:shown],
                notes=[
                    *rows_left(len(outcomes) - shown, "outcome", sum(shares[shown:])),
                    self._conclusion(),
                    *self.problem.unseen_notes(),
                    *scale_notes(self.problem),
                ],
            )
        ]

    def plot(
        self, ax: "Axes | None" = None, *, estimate: "Estimate | None" = None, top: int = TOP
    ) -> "Axes":
        """Draw the probabilities as bars. `plot_probabilities` explains the arguments."""
        return plot_probabilities(self, estimate, ax, top=top)

    def _conclusion(self) -> str:
        winners = f"{'Tie' if len(self.winners) > 1 else 'Winner'}: {', '.join(self.winners)}"
        if self.expected is None:
            return winners
        return f"{winners}; expected: {self.expected} ({self.verdict})"
