"""Sets of variables, as columns of 64-bit words: the layout of `Subcontexts.words`."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from classical.kernels.arrays import Ints, frozen
from classical.kernels.bits import WORD
from classical.kernels.compiling import kernel, subroutine

STEPS_PER_CALL = 50_000_000
"""Kernels return to Python after about this many steps, so that Ctrl-C is heard."""

_CHUNK = 32


def to_integers(masks: Ints) -> list[int]:
    """Each mask as one integer, with bit v for variable v."""
    unsigned = masks.view(np.uint64)
    integers: list[int] = unsigned[0].tolist()
    for word in range(1, len(masks)):
        higher = zip(integers, unsigned[word].tolist(), strict=True)
        integers = [low | high << WORD * word for low, high in higher]
    return integers


def to_words(integers: Iterable[int], words: int) -> Ints:
    """The inverse of `to_integers`."""
    packed = b"".join(integer.to_bytes(8 * words, "little") for integer in integers)
    return frozen(np.frombuffer(packed, "<i8").reshape(-1, words).T, np.int64)


def random_masks(variables: int, count: int, generator: np.random.Generator) -> Ints:
    """Masks drawn uniformly from all 2^variables."""
    widths = (min(WORD, variables - start) for start in range(0, max(1, variables), WORD))
    words = [generator.integers(1 << width, size=count, dtype=np.uint64) for width in widths]
    return np.array(words).view(np.int64)


def variables_in(mask: int) -> list[int]:
    """The positions of a mask's set bits."""
    positions = []
    while mask:
        lowest = mask & -mask
        positions.append(lowest.bit_length() - 1)
        mask ^= lowest
    return positions


def lengths(masks: Ints) -> Ints:
    """The number of variables in each mask."""
    counts: Ints = np.bitwise_count(masks.view(np.uint64)).sum(axis=0, dtype=np.int64)
    return counts


def distinct(masks: Ints) -> tuple[Ints, Ints]:
    """The different masks, and the place of each given mask among them."""
    order = np.lexsort(masks)
    ordered = masks[:, order]
    first = np.ones(len(order), bool)
    first[1:] = (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = np.cumsum(first) - 1
    return ordered[:, first], places


def minimal(masks: Ints, *, stop_past: int | None = None) -> Ints:
    """The masks that cover no other, once each, shortest first. Stops soon after `stop_past`."""
    ordered = frozen(masks[:, np.argsort(lengths(masks), kind="stable")], np.int64)
    kept = np.empty(ordered.shape, np.int64)
    done = found = 0
    while done < ordered.shape[1] and (stop_past is None or found <= stop_past):
        done, found = _keep_minimal(ordered, done, kept, found)
    return kept[:, :found]


def covering(masks: Ints, parts: Ints) -> NDArray[np.bool_]:
    """Which masks cover at least one of the parts."""
    masks, parts = frozen(masks, np.int64), frozen(parts, np.int64)
    covers = np.empty(masks.shape[1], bool)
    step = STEPS_PER_CALL // (parts.size + 1) + 1
    for start in range(0, len(covers), step):
        _mark_covering(masks, start, min(start + step, len(covers)), parts, covers)
    return covers


@subroutine
def first_covered(masks: Ints, column: int, parts: Ints, count: int) -> int:
    """The first of `count` parts that one mask covers, or `count` if it covers none."""
    outside = ~masks[0, column]
    for start in range(0, count, _CHUNK):
        chunk = parts[0][start : min(start + _CHUNK, count)]
        # With no early exit this loop vectorises, and it clears nearly every chunk.
        suspects = 0
        for part in range(len(chunk)):
            suspects += (chunk[part] & outside) == 0
        if suspects:
            for part in range(start, start + len(chunk)):
                left = 0
                for word in range(len(parts)):
                    left |= parts[word, part] & ~masks[word, column]
                if left == 0:
                    return part
    return count


@kernel
def _keep_minimal(masks: Ints, done: int, kept: Ints, found: int) -> tuple[int, int]:
    steps = 0
    while done < masks.shape[1] and steps < STEPS_PER_CALL:
        part = first_covered(masks, done, kept, found)
        if part == found:
            for word in range(len(masks)):
                kept[word, found] = masks[word, done]
            found += 1
        steps += (part + 1) * len(masks)
        done += 1
    return done, found


@kernel
def _mark_covering(
    masks: Ints, start: int, stop: int, parts: Ints, covers: NDArray[np.bool_]
) -> None:
    for mask in range(start, stop):
        covers[mask] = first_covered(masks, mask, parts, parts.shape[1]) < parts.shape[1]
