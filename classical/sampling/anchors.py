"""Anchors: the smallest supracontexts that hold a pointer of the analogical set."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from classical.kernels.arrays import Floats, Ints
from classical.sampling.candidates import Candidates
from classical.sampling.conflicts import MAX_PAIRS, require_listable
from classical.sampling.masks import covering, distinct, lengths


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Anchors:
    """The homogeneous unions of two labels of one colour, each with the outcome pointed at.

    Pick an anchor by its probability, and then any supracontext above it. Each pointer in each
    supracontext is then as likely as any other, 1 in `weight`. Variables that are in no conflict
    cannot matter, so `words` omits them, and anchors that differ in nothing else are one.
    """

    words: Ints
    outcome_codes: Ints
    probabilities: Floats
    weight: Fraction
    anchor_of_pair: Ints
    candidate_of_pair: Ints
    share_of_pair: Floats

    def __len__(self) -> int:
        return len(self.probabilities)

    def spread(self, hits: Ints) -> Floats:
        """Share out each anchor's accepted shots among the candidates that it points at."""
        shares = hits[self.anchor_of_pair] * self.share_of_pair
        return np.bincount(self.candidate_of_pair, shares).astype(np.float64)


def anchors_of(candidates: Candidates, conflicts: Ints, *, linear: bool) -> Anchors:
    """List the anchors. For occurrences, they are the live labels themselves."""
    mantissas, exponents = candidates.scaled_sizes
    if linear:
        heads, unions = np.arange(len(candidates)), candidates.words
        factors, powers = mantissas, exponents
    else:
        heads, tails, unions = _homogeneous_pairs(candidates, conflicts)
        factors, powers = mantissas[heads] * mantissas[tails], exponents[heads] + exponents[tails]
    powers = powers - lengths(unions)
    weights = np.ldexp(factors, powers - powers.max())
    mattering = np.bitwise_or.reduce(conflicts, axis=1, keepdims=True)
    keys, anchor_of_pair = distinct(
        np.vstack([unions & mattering, candidates.outcome_codes[heads]])
    )
    totals = np.bincount(anchor_of_pair, weights).astype(np.float64)
    order = _in_aligned_runs(keys[-1], totals)
    keys, totals, anchor_of_pair = keys[:, order], totals[order], np.argsort(order)[anchor_of_pair]
    return Anchors(
        words=keys[:-1],
        outcome_codes=keys[-1],
        probabilities=totals / totals.sum(),
        weight=candidates.unscaled(totals.sum(), int(powers.max())),
        anchor_of_pair=anchor_of_pair,
        candidate_of_pair=heads,
        share_of_pair=weights / np.where(totals > 0, totals, 1)[anchor_of_pair],
    )


def _in_aligned_runs(outcome_codes: Ints, weights: Floats) -> Ints:
    """An order in which anchors of one outcome and weight form runs of 2^k, the longest first.

    Each run then starts at a multiple of its length, so a circuit can prepare it with one rotation.
    """
    order = np.lexsort([weights, outcome_codes])
    first = (np.diff(weights[order], prepend=-1) != 0) | (
        np.diff(outcome_codes[order], prepend=-1) != 0
    )
    starts, kinds = np.flatnonzero(first), np.cumsum(first) - 1
    sizes, places = np.bincount(kinds)[kinds], np.arange(len(order)) - starts[kinds]
    # Thirteen equal anchors make runs of 8, 4 and 1: the highest bit in which a place differs from
    # thirteen says which it is in.
    _, run_bits = np.frexp(sizes ^ places)
    aligned_order: Ints = order[np.argsort(-run_bits, kind="stable")]
    return aligned_order


def _homogeneous_pairs(candidates: Candidates, conflicts: Ints) -> tuple[Ints, Ints, Ints]:
    _, starts, counts = np.unique(candidates.colours, return_index=True, return_counts=True)
    words = candidates.words
    require_listable(int(counts @ counts) * len(words), MAX_PAIRS, "pairs of live subcontexts")
    blocks = zip(starts, counts, strict=True)
    heads, tails = np.hstack([start + np.indices((n, n)).reshape(2, -1) for start, n in blocks])
    unions = words[:, heads] | words[:, tails]
    different, places = distinct(unions)
    kept = ~covering(different, conflicts)[places]
    return heads[kept], tails[kept], unions[:, kept]
