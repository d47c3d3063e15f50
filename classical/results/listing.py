"""What the analogical set and the gangs have in common: a sequence, a table and a frame."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, overload

import numpy as np

from classical.display.columns import Columns, frame_of
from classical.display.tables import Displayable, Table
from classical.display.wording import TOP
from classical.kernels.arrays import Ints
from classical.results.breakdown import Ranking

if TYPE_CHECKING:
    import pandas as pd


class Listing[Entry](Displayable, Sequence[Entry]):
    """A sequence whose entries are made only when one is asked for."""

    @property
    @abstractmethod
    def _entries(self) -> Sequence[Entry]: ...

    @abstractmethod
    def _columns(self) -> Columns: ...

    @abstractmethod
    def table(self, *, top: int = TOP) -> Table:
        """The first `top` entries, or all for 0, for reading."""

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | Sequence[Entry]:
        return self._entries[index]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def tables(self) -> Sequence[Table]:
        return [self.table()]

    def to_frame(self) -> "pd.DataFrame":
        """Every entry, as a tidy pandas frame."""
        return frame_of(self._columns())


def runs[Entry](entries: Sequence[Entry], lengths: Ints) -> list[Sequence[Entry]]:
    """The entries, cut into consecutive runs of these lengths."""
    return [entries[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]


def tables_by_item(
    ranking: Ranking,
    shown: Ints,
    cells: Mapping[str, Sequence[str]],
    titles: Sequence[str],
    notes: Sequence[Sequence[str]],
) -> list[Table]:
    """A table for each item of a ranking. `cells` has the columns of its `shown` entries."""
    lengths, names = np.bincount(ranking.items[shown], minlength=len(titles)), list(cells)
    rows = runs(list(zip(*cells.values(), strict=True)), lengths)
    bars = runs(ranking.effects[shown].tolist(), lengths)
    return [
        Table(title=title, columns=names, rows=rows[item], bars=bars[item], notes=notes[item])
        for item, title in enumerate(titles)
    ]
