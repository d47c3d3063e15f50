"""Finding the twins of many items at once, in far less time than comparing every pair takes."""

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classical.data.dataset import NULL
from classical.kernels.arrays import Ints
from classical.labelling.labeller import ABSENT, UNSEEN
from classical.labelling.numbering import number_rows
from classical.labelling.problems import Batch
from classical.results.breakdown import places_in_runs
from classical.results.tallies import exemplar_cells

_PAIRS_AT_ONCE = 200_000


def twin_weights(batch: Batch) -> tuple[Ints, Ints, NDArray[Any]]:
    """Entries of an item, an outcome and the weight of its twins with that outcome, in order.

    An item that is an exemplar counts as its own twin here.
    """
    outcomes, weights = batch.exemplars.outcomes, batch.data.weights[batch.exemplars.rows]
    found: list[tuple[NDArray[Any], ...]] = [(np.zeros(0, np.int64),) * 2 + (weights[:0],)]
    for match in _matches(batch):
        blocks, codes, sums = _summed(match.row_blocks, outcomes[match.rows], weights[match.rows])
        items, entries = _pairs(match.item_blocks, blocks)
        found.append((match.items[items], codes[entries], sums[entries]))
    return _summed(*map(np.concatenate, zip(*found, strict=True)))


def find_novel_items(batch: Batch) -> NDArray[np.bool_]:
    """Return whether each item has no twin among the exemplars that predict it."""
    is_novel = np.ones(len(batch), bool)
    if batch.settings.exclude_given:
        return is_novel
    for indices, part in batch.cut_up():
        for match in _matches(part):
            # An item's own group is left out, so a twin counts only if it has another group.
            block_count = max(match.item_blocks.max(), match.row_blocks.max(initial=0)) + 1
            min_groups, max_groups = np.full((block_count, 2), [sys.maxsize, -sys.maxsize]).T
            row_groups = part.exemplars.groups[match.rows].astype(np.int64)
            np.minimum.at(min_groups, match.row_blocks, row_groups)
            np.maximum.at(max_groups, match.row_blocks, row_groups)
            groups, blocks = part.groups[match.items], match.item_blocks
            has_twin = (min_groups[blocks] < groups) | (max_groups[blocks] > groups)
            is_novel[indices[match.items[has_twin]]] = False
    return is_novel


def _pairs(blocks: Ints, sorted_blocks: Ints) -> tuple[Ints, Ints]:
    """Every pair of a place in one array and a place in the other that hold the same block."""
    starts = sorted_blocks.searchsorted(blocks)
    lengths = sorted_blocks.searchsorted(blocks, side="right") - starts
    firsts = np.repeat(np.arange(len(blocks)), lengths)
    return firsts, starts[firsts] + places_in_runs(lengths)


def _summed(
    groups: NDArray[Any], outcomes: NDArray[Any], weights: NDArray[Any]
) -> tuple[Ints, Ints, NDArray[Any]]:
    """Each different pair of a group and an outcome, in order, and the sum of its weights."""
    firsts, pairs = number_rows([groups, outcomes])
    sums = np.zeros(len(firsts), weights.dtype)
    np.add.at(sums, pairs, weights)
    return groups[firsts], outcomes[firsts], sums


class _Match(NamedTuple):
    """Items and exemplars in numbered blocks. Those of one block agree in the variables so far."""

    items: Ints
    item_blocks: Ints
    rows: Ints
    row_blocks: Ints

    def among(self, items: Any, rows: Any) -> "_Match":
        return _Match(
            self.items[items], self.item_blocks[items], self.rows[rows], self.row_blocks[rows]
        )

    def split_by(self, batch: Batch, variables: list[int]) -> "_Match":
        """Split the blocks by these variables, and drop those that lack items or exemplars."""

        def columns() -> Iterator[NDArray[Any]]:
            yield np.concatenate([self.item_blocks, self.row_blocks])
            for variable in variables:
                values = batch.codes[self.items, variable]
                if batch.settings.nulls == "mismatch":
                    values = np.where(values == NULL, UNSEEN, values)
                yield np.concatenate([values, batch.exemplars.codes[variable, self.rows]]) - UNSEEN

        firsts, blocks = number_rows(columns())
        of_items, of_rows = np.split(blocks, [len(self.items)])
        has_items, has_rows = (np.bincount(b, None, len(firsts)) > 0 for b in (of_items, of_rows))
        split = _Match(self.items, of_items, self.rows, of_rows)
        return split.among(has_rows[of_items], has_items[of_rows])


def _matches(batch: Batch) -> Iterator[_Match]:
    """Blocks of items and their twins. Each pair of an item and a twin is in just one block.

    Sorting finds equal rows. Where a null matches anything, the items or the exemplars that have it
    go on apart, without that variable, until the pairs that are left are few enough to compare.
    """
    exemplars, nulls = batch.exemplars, batch.settings.nulls
    free_items = (batch.codes.T == NULL) & (nulls in ("ignore", "match"))
    free_rows = (exemplars.codes == NULL) & (nulls == "match")
    has_free = free_items.any(axis=1) | free_rows.any(axis=1)
    forks = sorted(np.flatnonzero(has_free).tolist(), key=lambda v: -len(batch.data.values[v]))
    rows = np.flatnonzero(exemplars.groups != ABSENT)
    everything = _Match(np.arange(len(batch)), batch.cells, rows, exemplar_cells(batch)[rows])
    waiting = [(0, everything.split_by(batch, np.flatnonzero(~has_free).tolist()))]
    while waiting:
        depth, match = waiting.pop()
        if not len(match.items):
            continue
        if depth == len(forks):
            yield match
            continue
        if np.bincount(match.row_blocks)[match.item_blocks].sum() <= _PAIRS_AT_ONCE:
            order = np.argsort(match.row_blocks)
            items, rows = _pairs(match.item_blocks, match.row_blocks[order])
            items, rows = match.items[items], match.rows[order[rows]]
            for variable in forks[depth:]:
                agree = batch.codes[items, variable] == exemplars.codes[variable, rows]
                agree |= free_items[variable, items] | free_rows[variable, rows]
                items, rows = items[agree], rows[agree]
            yield _Match(match.items, match.items, rows, items)
            continue
        variable = forks[depth]
        item_free, row_free = free_items[variable, match.items], free_rows[variable, match.rows]
        for part, variables in (
            (match.among(item_free, slice(None)), []),
            (match.among(~item_free, row_free), []),
            (match.among(~item_free, ~row_free), [variable]),
        ):
            if len(part.items) and len(part.rows):
                waiting.append((depth + 1, part.split_by(batch, variables)))
