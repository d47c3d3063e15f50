"""A batch with its scores, as arrays: what a study and its writers share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from classical.display.columns import Coded, objects
from classical.exact.effort import Effort
from classical.exact.limbs import to_integers
from classical.exact.scores import Scores
from classical.kernels.arrays import Floats, Ints
from classical.labelling.labeller import NO_GROUP
from classical.labelling.problems import Batch
from classical.results.breakdown import Breakdown, break_down
from classical.results.confusion import Confusion
from classical.results.listing import runs
from classical.results.naming import score_scale
from classical.results.records import Record, known_in, record_of, unseen
from classical.results.result import Result
from classical.results.selection import seed_number, select_at_random
from classical.results.tallies import NO_WINNER, expected_codes, sole_winners, verdicts_of

_ITEMS_AT_ONCE = 5000
_EXEMPLARS_AT_ONCE = 600_000


@dataclass(frozen=True, eq=False, repr=False)
class ScoredBatch(Sequence[Result]):
    """A sequence of results. It holds arrays, and makes a `Result` when one is asked for."""

    batch: Batch
    scores: Scores
    effort: Effort

    def __len__(self) -> int:
        return len(self.batch)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Result | Self:
        if isinstance(index, slice):
            items = np.arange(*index.indices(len(self)))
            return replace(self, batch=self.batch.take(items), scores=self.scores.take(items))
        item = range(len(self))[index]
        return Result(
            self.batch[item], self.scores.named(item, self.batch.data.outcomes), self.effort
        )

    def __iter__(self) -> Iterator[Result]:
        return (self[item] for item in range(len(self)))

    @cached_property
    def verdicts(self) -> Ints:
        """Each item's verdict as a number: 0 correct, 1 tied, 2 wrong, 3 unpredicted, 4 unknown."""
        owners, winners = self.scores.owners()[self.top], self.scores.outcomes[self.top]
        return verdicts_of(expected_codes(self.batch), owners, winners)

    @cached_property
    def confusion(self) -> Confusion:
        """The confusion matrix, which keeps ties apart."""
        outcomes, sole = self.batch.data.outcomes, sole_winners(self.scores)
        expected = self.expected_outcomes()
        pairs = expected.codes * len(outcomes) + sole
        counts: Counter[tuple[str | None, tuple[str, ...]]] = Counter()
        found, sizes = np.unique(pairs[sole != NO_WINNER], return_counts=True)
        for pair, size in zip(found.tolist(), sizes.tolist(), strict=True):
            own, winner = divmod(pair, len(outcomes))
            counts[expected.values[own], (outcomes[winner],)] = size
        others = np.flatnonzero(sole == NO_WINNER)
        tied = self.scores.take(others)
        top = tied.are_top()
        names = tuple(objects(outcomes)[tied.outcomes[top]])
        winners = runs(names, np.bincount(tied.owners()[top], minlength=len(others)))
        own_outcomes = Coded(expected.values, expected.codes[others]).tolist()
        counts.update(zip(own_outcomes, map(tuple, winners), strict=True))
        return Confusion(counts)

    def probability_matrix(self) -> Floats:
        """Items × `batch.data.outcomes`. An item with no prediction has a row of zeros."""
        matrix = np.zeros((len(self), len(self.batch.data.outcomes)))
        matrix[self.scores.owners(), self.scores.outcomes] = self.scores.shares()
        return matrix

    def select(self, *, seed: int | np.random.Generator | None = None) -> list[str | None]:
        """Each item's outcome, drawn as `Result.select` draws it with the same whole `seed`."""
        number = seed_number(seed)
        items = zip(self._named_scores(), self.batch.rows.tolist(), strict=True)
        return [select_at_random(scores, number, position) for scores, position in items]

    def records(self) -> list[Record]:
        """Every result's `to_dict()`, made in bulk."""
        batch, scale, label = self.batch, score_scale(self.batch), self.batch.test.label
        expected = self.expected_outcomes()
        items = zip(batch.rows.tolist(), expected.tolist(), self._named_scores(), strict=True)
        records = [record_of(row, label(row), own, scores, scale) for row, own, scores in items]
        if (batch.groups == NO_GROUP).any():
            known = known_in(batch.data)
            new = np.array(
                [name is not None and name not in known.outcomes for name in expected.values]
            )
            for item in np.flatnonzero(known.lacks(batch.codes).any(axis=1) | new[expected.codes]):
                records[item] |= unseen(batch[int(item)])
        return records

    def expected_outcomes(self) -> Coded:
        """Each item's own outcome, or None where it has none."""
        test = self.batch.test
        return Coded([None, *test.outcomes], test.outcome_codes[self.batch.rows] + np.int64(1))

    def parts(self, *, explained: bool) -> Iterator[Self]:
        """Consecutive slices whose records, or if `explained` whose exemplars, fit in memory."""
        return (self[item_slice] for item_slice in self.get_part_slices(explained=explained))

    def get_part_slices(self, *, explained: bool) -> list[slice]:
        """Return the item indices of each of `parts`."""
        size = _ITEMS_AT_ONCE
        if explained and self.batch.bins is not None:
            size = 1  # Each item has cuts of its own, and so its own values for the exemplars.
        elif explained:
            size = min(size, 1 + _EXEMPLARS_AT_ONCE // (len(self.batch.data) + 1))
        return [slice(start, start + size) for start in range(0, len(self), size)]

    @cached_property
    def top(self) -> NDArray[np.bool_]:
        """Whether each entry of `scores` has its item's highest score."""
        return self.scores.are_top()

    @cached_property
    def results(self) -> list[Result]:
        """The results, kept, so that a writer and `breakdown` pose each item once."""
        return list(self)

    @cached_property
    def breakdown(self) -> Breakdown:
        """The gangs and the exemplars of all the items."""
        return break_down([result.problem for result in self.results], self.effort)

    def _named_scores(self) -> list[dict[str, Any]]:
        names = objects(self.batch.data.outcomes)[self.scores.outcomes].tolist()
        entries = list(zip(names, to_integers(self.scores.limbs), strict=True))
        return list(map(dict, runs(entries, np.diff(self.scores.starts))))
