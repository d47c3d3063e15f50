"""The live subcontexts, split by outcome: all that a pointer of the analogical set can reach."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classical.kernels.arrays import Floats, Ints, frozen
from classical.kernels.bits import popcount
from classical.kernels.compiling import kernel
from classical.labelling.labeller import ABSENT
from classical.labelling.subcontexts import Subcontexts
from classical.sampling.masks import STEPS_PER_CALL, lengths


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Candidates:
    """One candidate for each outcome of each live subcontext, in the order of their colours.

    A subcontext is live when its own label is a homogeneous supracontext. Exactly the live ones
    score above 0. `places` indexes `subcontexts`, and `outcome_codes` its outcomes. A homogeneous
    supracontext that contains a candidate ignores none of that candidate's `barred` variables.
    """

    subcontexts: Subcontexts
    places: Ints
    outcome_codes: Ints
    sizes: tuple[int, ...]
    barred: Ints

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def words(self) -> Ints:
        """The candidates' labels."""
        return frozen(self.subcontexts.words[:, self.places], np.int64)

    @cached_property
    def colours(self) -> Ints:
        """The colours of the candidates' subcontexts."""
        return frozen(self.subcontexts.colours[self.places], np.int64)

    @cached_property
    def possible_outcomes(self) -> Ints:
        """The codes of the outcomes whose probability is above 0."""
        return np.unique(self.outcome_codes)

    @cached_property
    def scaled_sizes(self) -> tuple[Floats, Ints]:
        """The sizes as mantissas and powers of two. Over 2^1024 they would underflow a float."""
        mantissas, exponents = np.frexp(np.array(self.sizes, np.float64))
        return frozen(mantissas, np.float64), frozen(exponents, np.int64)

    def unscaled(self, weight: float, exponent: int) -> Fraction:
        """A count of pointers from its share of the lattice, which is weight · 2^exponent."""
        return Fraction(weight) * Fraction(2) ** (exponent + len(self.subcontexts.variables))


def candidates_of(subcontexts: Subcontexts) -> Candidates:
    """Find the live subcontexts, by comparing labels in pairs."""
    order = np.argsort(lengths(subcontexts.words), kind="stable")
    words = frozen(subcontexts.words[:, order], np.int64)
    colours, ordered_lengths = subcontexts.colours[order], lengths(words)
    reach = np.searchsorted(ordered_lengths, ordered_lengths + 1, side="right")
    live, barred = np.ones(len(order), bool), np.zeros(words.shape, np.int64)
    done = 0
    while done < len(order):
        done = _find_live(words, colours, reach, done, live, barred)
    rank = np.argsort(order)

    rows = np.flatnonzero(subcontexts.of_row != ABSENT)
    rows = rows[live[rank[subcontexts.of_row[rows]]]]
    shape = max(1, len(subcontexts)), max(1, len(subcontexts.outcomes))
    keys = np.ravel_multi_index((subcontexts.of_row[rows], subcontexts.row_outcomes[rows]), shape)
    cells, cell_of_row = np.unique(keys, return_inverse=True)
    sizes = np.zeros(len(cells), subcontexts.row_weights.dtype)
    np.add.at(sizes, cell_of_row, subcontexts.row_weights[rows])
    places, outcome_codes = np.unravel_index(cells, shape)
    by_colour = np.argsort(subcontexts.colours[places], kind="stable")
    return Candidates(
        subcontexts=subcontexts,
        places=places[by_colour],
        outcome_codes=outcome_codes[by_colour],
        sizes=tuple(sizes[by_colour].tolist()),
        barred=frozen(barred[:, rank[places[by_colour]]], np.int64),
    )


@kernel
def _find_live(
    words: Ints,
    colours: NDArray[np.int32],
    reach: Ints,
    done: int,
    live: NDArray[np.bool_],
    barred: Ints,
) -> int:
    """A foe within a label kills it, and a foe one variable beyond it bars that variable."""
    steps = 0
    while done < len(colours) and steps < STEPS_PER_CALL:
        outside, firsts = ~words[0, done], words[0][: reach[done]]
        for foe in range(len(firsts)):
            steps += 1
            beyond = firsts[foe] & outside
            if beyond & (beyond - 1) or colours[foe] == colours[done]:
                continue
            steps += len(words)
            count = 0
            for word in range(len(words)):
                count += popcount(words[word, foe] & ~words[word, done])
            if count == 0:
                live[done] = False
                break
            if count == 1:
                for word in range(len(words)):
                    barred[word, done] |= words[word, foe] & ~words[word, done]
        done += 1
    return done
