"""Scores, broken down by gang and by exemplar, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classical.display.wording import rows_left, rows_shown
from classical.exact.effort import Effort
from classical.exact.subcontext_counts import counts_of
from classical.kernels.arrays import Floats, Ints
from classical.labelling.problems import Problem

_EXACT_IN_FLOATS = 1 << 53


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The counts of some items, one item after another, and each item's highest first.

    Item i has `lengths[i]` entries, whose counts add up to `totals[i]`. Counts that are too large
    for a float are Python integers.
    """

    counts: NDArray[Any]
    lengths: Ints
    totals: NDArray[Any]

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def items(self) -> Ints:
        """The item that each entry belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def ranks(self) -> Ints:
        """Each entry's place within its item, from 0."""
        return places_in_runs(self.lengths)

    @cached_property
    def effects(self) -> Floats:
        """Each count's share of its item's total."""
        return np.asarray(self.counts / self.totals[self.items], float)

    def strongest(self, top: int) -> Ints:
        """The entries that are among their item's first `top`, or all for 0."""
        return np.flatnonzero(self.ranks < rows_shown(len(self), top))

    def notes_on_rest(self, top: int, noun: str) -> list[list[str]]:
        """For each item, the note on the entries that `strongest` leaves out, if there are any."""
        room = rows_shown(len(self), top)
        rest = np.bincount(self.items, self.effects * (self.ranks >= room), len(self.lengths))
        left = np.maximum(self.lengths - room, 0)
        return [rows_left(n, noun, e) for n, e in zip(left.tolist(), rest.tolist(), strict=True)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Breakdown:
    """The gangs and the exemplars with a count above 0, for one item or several.

    Gang g differs from its item in the variables v where `differs[g, v]`. Exemplar e is the data's
    `rows[e]`, and lies in gang `gang_of[e]`.
    """

    problems: Sequence[Problem]
    gangs: Ranking
    differs: NDArray[np.bool_]
    exemplars: Ranking
    rows: Ints
    gang_of: Ints

    @property
    def problem(self) -> Problem:
        """The first item. All share its data and settings."""
        return self.problems[0]

    def ranked_outcomes(self) -> list[str]:
        """The outcomes, highest score first, so that an item's plots agree in their colours."""
        data = self.problem.data
        scores = np.bincount(data.outcome_codes[self.rows], self.exemplars.effects)
        return [data.outcomes[code] for code in np.argsort(-scores, kind="stable")]


class _ItemCounts(NamedTuple):
    """One item's gangs, in no order, and their exemplars.

    Gang g has the label `labels[g]`, and each of its exemplars counts `unit_counts[g]` times its
    weight. Exemplar e is the data's `rows[e]`, and lies in gang `gang_of[e]`.
    """

    unit_counts: list[int]
    labels: Ints
    rows: Ints
    gang_of: Ints


def break_down(problems: Sequence[Problem], effort: Effort) -> Breakdown:
    """Count items that share their data, subcontext by subcontext, and rank them all at once."""
    items = [_count_item(problem, effort) for problem in problems]
    gang_lengths = np.array([len(item.labels) for item in items])
    exemplar_lengths = np.array([len(item.rows) for item in items])
    gang_items = np.repeat(np.arange(len(items)), gang_lengths)
    rows = np.concatenate([item.rows for item in items])
    gang_offsets = np.repeat(np.cumsum(gang_lengths) - gang_lengths, exemplar_lengths)
    gang_of = np.concatenate([item.gang_of for item in items]) + gang_offsets

    weights = problems[0].data.weights
    unit_counts = list(chain.from_iterable(item.unit_counts for item in items))
    max_total = max(max(i.unit_counts, default=0) * int(weights[i.rows].sum()) for i in items)
    dtype = np.int64 if max_total < _EXACT_IN_FLOATS else object
    counts = np.array(unit_counts, dtype)[gang_of] * weights[rows].astype(dtype)
    gang_counts, totals = np.zeros(len(unit_counts), dtype), np.zeros(len(items), dtype)
    np.add.at(gang_counts, gang_of, counts)
    np.add.at(totals, gang_items, gang_counts)

    differs = _unpack_labels(problems, np.concatenate([item.labels for item in items]), gang_items)
    label_order = np.lexsort(np.packbits(differs, axis=1).T[::-1])
    gangs = label_order[_rank_by_item(gang_counts[label_order], gang_items[label_order])]
    exemplars = _rank_by_item(counts, gang_items[gang_of])
    return Breakdown(
        problems=problems,
        gangs=Ranking(gang_counts[gangs], gang_lengths, totals),
        differs=differs[gangs],
        exemplars=Ranking(counts[exemplars], exemplar_lengths, totals),
        rows=rows[exemplars],
        gang_of=gangs.argsort()[gang_of[exemplars]],
    )


def _count_item(problem: Problem, effort: Effort) -> _ItemCounts:
    grouping, subcontext_count = problem.grouped()
    unit_counts = counts_of(problem, grouping, subcontext_count, effort)
    gangs = np.fromiter(unit_counts, np.int64, len(unit_counts))
    is_gang = np.zeros(subcontext_count + 1, bool)  # The last entry is for rows that are left out.
    is_gang[gangs] = True
    cell_rows = problem.cell_rows
    members = is_gang.take(grouping.of_row[: len(cell_rows)]).nonzero()[0]
    gang_of = gangs.searchsorted(grouping.of_row[members])
    labels = grouping.labels.T[gangs]
    return _ItemCounts(list(unit_counts.values()), labels, cell_rows[members], gang_of)


def mark_counted_variables(problems: Sequence[Problem]) -> NDArray[np.bool_]:
    """Return items × variables: whether the item's labels have a bit for the variable."""
    is_counted = np.zeros((len(problems), len(problems[0].values)), bool)
    for item, problem in enumerate(problems):
        is_counted[item, list(problem.counted_variables)] = True
    return is_counted


def _unpack_labels(problems: Sequence[Problem], labels: Ints, items: Ints) -> NDArray[np.bool_]:
    """Spread each label's bits over all the variables. It has none for those its item drops."""
    is_counted = mark_counted_variables(problems)
    octets = np.ascontiguousarray(labels).view(np.uint8)
    bits = np.unpackbits(octets, axis=1, count=is_counted.shape[1], bitorder="little").view(bool)
    if is_counted.all():
        return bits
    bit_indices = is_counted.cumsum(axis=1, dtype=np.int16) - np.int16(1)
    differs: NDArray[np.bool_] = np.take_along_axis(bits, bit_indices[items], 1) & is_counted[items]
    return differs


def _rank_by_item(counts: NDArray[Any], items: Ints) -> Ints:
    """Return the stable order by item, and then by descending count."""
    order: Ints = (-counts).argsort(kind="stable")
    if items.any():
        narrow_items = items.astype(np.min_scalar_type(items.max()))  # These sort by radix.
        order = order[narrow_items[order].argsort(kind="stable")]
    return order


def places_in_runs(lengths: Ints) -> Ints:
    """0, 1, 2, ... afresh for each run of these lengths."""
    places: Ints = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return places
