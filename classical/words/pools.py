"""Which exemplars may speak for a word: those of like cells whose change fits it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from classical.data.columns import factorize
from classical.errors import LimitError
from classical.kernels.arrays import Codes, Ints
from classical.words.changes import Part

Cells = tuple[int, ...]

MAX_CELLS = 5000
"""Every two cells are compared, so time grows with the square of their number."""


class LikeCells:
    """Finds the cells in which the changes are spread much as in a given one.

    Two cells overlap by the sum, over the changes, of the smaller of a change's two shares.
    A change of None does not count.
    """

    def __init__(self, cells: Sequence[str], changes: Sequence[Hashable], overlap: float) -> None:
        self._overlap = overlap
        names, self._cell_of = factorize(cells)
        if len(names) > MAX_CELLS:
            raise LimitError(
                f"the pairs have {len(names):,} paradigm cells, and the limit is {MAX_CELLS:,}: "
                "check which column holds the cell with `columns=`"
            )
        self._numbers = {name: number for number, name in enumerate(names)}
        # An entry is a change in a cell. The rows whose change is None have an entry of count 0.
        entries, self._entry_of_row = factorize(zip(self._cell_of.tolist(), changes, strict=True))
        self._entry_cells = np.array([cell for cell, _ in entries])
        self._entry_changes = factorize(change for _, change in entries)[1]
        is_counted = [change is not None for _, change in entries]
        self._counts = np.bincount(self._entry_of_row) * is_counted
        self._sizes = np.bincount(self._entry_cells, self._counts)
        self._held_out_entries: dict[tuple[int, ...], bytes] = {}
        self._alike: dict[tuple[int, bytes], Cells] = {}
        self._shared: dict[int, Ints] = {}

    def get_similar_cells(self, cell: str, held_out: tuple[int, ...]) -> Cells:
        """Return `cell` and the cells like it, ignoring the `held_out` rows."""
        if cell not in self._numbers:
            return ()
        if held_out not in self._held_out_entries:
            entries = np.sort(self._entry_of_row[list(held_out)])
            self._held_out_entries[held_out] = entries[self._counts[entries] > 0].tobytes()
        key = self._numbers[cell], self._held_out_entries[held_out]
        if key not in self._alike:
            self._alike[key] = self._find_alike(key[0], np.frombuffer(key[1], np.int32))
        return self._alike[key]

    def rows_in(self, cells: Cells) -> Ints:
        return np.flatnonzero(np.isin(self._cell_of, cells))

    def _find_alike(self, cell: int, held_out_entries: Codes) -> Cells:
        if cell not in self._shared:
            self._shared[cell] = self._find_shared(cell)
        pairs, held_out_cells = self._shared[cell], self._entry_cells[held_out_entries]
        sizes = self._sizes - np.bincount(held_out_cells, minlength=len(self._sizes))
        ends = held_out_entries.searchsorted(pairs, side="right")
        counts = self._counts[pairs] - (ends - held_out_entries.searchsorted(pairs))
        shares = counts / np.maximum(sizes, 1)[self._entry_cells[pairs]]
        overlaps = np.bincount(self._entry_cells[pairs[1]], shares.min(axis=0))
        return tuple(sorted({cell, *np.flatnonzero(overlaps.round(9) >= self._overlap).tolist()}))

    def _find_shared(self, cell: int) -> Ints:
        """Return two rows: the cell's entries, over other cells' entries with the same change."""
        in_cell = self._entry_cells == cell
        entry_of_change = np.full(len(self._entry_changes), -1)
        entry_of_change[self._entry_changes[in_cell]] = np.flatnonzero(in_cell)
        cell_entries = entry_of_change[self._entry_changes]
        other_entries = np.flatnonzero((cell_entries >= 0) & ~in_cell & (self._counts > 0))
        return np.array([cell_entries[other_entries], other_entries])


class Pools:
    """For one part of the change, the sets of exemplars that words draw on, each set numbered."""

    def __init__(self, parts: Sequence[Part], like_cells: LikeCells) -> None:
        self._parts, self._part_of = factorize(parts)
        self._like_cells = like_cells
        self._drawn_on: dict[Cells, tuple[Ints, dict[str, list[int]]]] = {}
        self._numbers: dict[tuple[Cells, tuple[int, ...]], int] = {}
        self.rows: list[Ints] = []

    def number_for(self, word: str, cell: str, held_out: tuple[int, ...]) -> int:
        """The place in `rows` of the exemplars for this word."""
        cells = self._like_cells.get_similar_cells(cell, held_out)
        rows, by_first = self._exemplars_in(cells)
        possible = (p for letter in ("", *sorted(set(word))) for p in by_first.get(letter, ()))
        key = cells, tuple(p for p in possible if self._parts[p].fits(word))
        if key not in self._numbers:
            fitting = np.zeros(len(self._parts), np.bool_)
            fitting[list(key[1])] = True
            self._numbers[key] = len(self.rows)
            self.rows.append(rows[fitting[self._part_of[rows]]])
        return self._numbers[key]

    def _exemplars_in(self, cells: Cells) -> tuple[Ints, dict[str, list[int]]]:
        """The rows of these cells, and their changes by the first letter that a word must have."""
        if cells not in self._drawn_on:
            rows, by_first = self._like_cells.rows_in(cells), defaultdict(list)
            for part in np.unique(self._part_of[rows]).tolist():
                by_first[self._parts[part].old[:1]].append(part)
            self._drawn_on[cells] = rows, by_first
        return self._drawn_on[cells]
