"""The scores of many items, held as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classical.exact.limbs import LIMB_BITS, to_integers
from classical.kernels.arrays import Codes, Floats, Ints


class Scores(NamedTuple):
    """Scores above 0. Item i has the entries from `starts[i]` up to `starts[i + 1]`.

    An entry is an outcome's code, rising within an item, and a row of limbs.
    """

    starts: Ints
    outcomes: Codes
    limbs: Codes

    @classmethod
    def allocate(cls, items: int, entries: int, limbs: int) -> "Scores":
        starts = np.zeros(items + 1, np.int64)
        return cls(starts, np.empty(entries, np.int32), np.empty((entries, limbs), np.int32))

    @property
    def items(self) -> int:
        return len(self.starts) - 1

    def named(self, item: int, outcomes: Sequence[str]) -> tuple[tuple[str, int], ...]:
        """One item's scores, as pairs of an outcome and a Python integer."""
        entries = slice(*self.starts[item : item + 2].tolist())
        names = [outcomes[code] for code in self.outcomes[entries].tolist()]
        return tuple(zip(names, to_integers(self.limbs[entries]), strict=True))

    def first(self, items: int) -> "Scores":
        """A copy of the first so many items' scores."""
        end = self.starts[items]
        return Scores(
            self.starts[: items + 1].copy(), self.outcomes[:end].copy(), self.limbs[:end].copy()
        )

    def take(self, items: Ints) -> "Scores":
        """The scores of the items at these places."""
        sources = self.starts[items]
        lengths = self.starts[items + 1] - sources
        starts = np.concatenate([[0], np.cumsum(lengths)])
        entries = np.arange(starts[-1]) + np.repeat(sources - starts[:-1], lengths)
        return Scores(starts, self.outcomes[entries], self.limbs.take(entries, axis=0))

    def with_piece(self, item: int, piece: "Scores") -> "Scores":
        """Write a piece from `item` on, in place while there is room for its entries."""
        start = self.starts[item]
        end = start + len(piece.outcomes)
        outcomes, limbs = self.outcomes, self.limbs
        if end > len(outcomes):
            _, outcomes, limbs = Scores.allocate(0, 2 * end, limbs.shape[1])
            outcomes[:start], limbs[:start] = self.outcomes[:start], self.limbs[:start]
        outcomes[start:end], limbs[start:end] = piece.outcomes, piece.limbs
        self.starts[item : item + piece.items + 1] = start + piece.starts
        return Scores(self.starts, outcomes, limbs)

    def owners(self) -> Ints:
        """The item that each entry belongs to."""
        return np.repeat(np.arange(self.items), np.diff(self.starts))

    def are_top(self) -> NDArray[np.bool_]:
        """Whether each entry has its item's highest score, compared exactly."""
        owners, top = self.owners(), np.ones(len(self.outcomes), bool)
        for limb in self.limbs.T[::-1]:
            highest = np.zeros(self.items, np.int32)
            np.maximum.at(highest, owners, limb * top)
            top &= limb == highest[owners]
        return top

    def shares(self) -> Floats:
        """Each entry's share of its item's total, to a float's precision."""
        owners, places = self.owners(), np.arange(self.limbs.shape[1])
        # Scaled by each item's leading limb, since a score can be past the range of a float.
        leading = np.zeros(self.items, np.int64)
        np.maximum.at(leading, owners, ((self.limbs > 0) * places).max(axis=1))
        exponents = (places - leading[owners, np.newaxis]) * LIMB_BITS
        scaled = np.ldexp(self.limbs, exponents).sum(axis=1)
        shares: Floats = scaled / np.bincount(owners, scaled)[owners]
        return shares
