"""The engine for few variables: two transforms over the whole lattice, in O(n·2^n)."""

import numpy as np

from classical.kernels.arrays import Ints
from classical.kernels.compiling import inlined, subroutine

MAX_VARIABLES = 22
MAX_COLOURS = 1 << 16

# A cell holds a size below, and above it the OR of its colours and the OR of their complements.
_SIZE = (1 << 32) - 1
_COLOUR = MAX_COLOURS - 1


@inlined
def place(cells: Ints, label: int, colour: int, size: int) -> None:
    """Put a subcontext on a lattice that began as zeros."""
    cell = np.uint32(label)
    cells[cell] = _merge(cells[cell], colour << 32 | (colour ^ _COLOUR) << 48 | size, _SIZE)


@subroutine
def count_on_lattice(cells: Ints, variables: int, linear: bool) -> None:
    """Turn the subcontexts placed in the first 2^n cells into counts, using as many again.

    `count_at` then reads them.
    """
    top = (1 << variables) - 1
    lattice, spare = cells[: top + 1], cells[top + 1 : 2 * top + 2]
    if sum_over_subsets(lattice, spare, variables, _SIZE):
        lattice, spare = spare, lattice

    # Reversed, each label becomes its complement, and sums over subsets are sums over supersets.
    for label in range(top + 1):
        cell = lattice[label]
        homogeneous = (cell >> 32) & (cell >> 48) & _COLOUR == 0
        gain = 1 if linear else cell & _SIZE
        spare[np.uint64(top - label)] = gain if homogeneous else 0
    sum_over_subsets(spare, lattice, variables, -1)


@inlined
def count_at(cells: Ints, variables: int, label: int) -> int:
    """What one exemplar with this label gains."""
    # Both transforms change arrays or neither does, so the counts always end in the second.
    count: int = cells[np.uint64((2 << variables) - 1 - label)]
    return count


@inlined
def lattice_steps(variables: int) -> int:
    """The work of `count_on_lattice`, which slows once the cells outgrow the processor's cache."""
    return (variables << variables) // (4 if variables <= 16 else 2)


@subroutine
def sum_over_subsets(cells: Ints, spare: Ints, variables: int, added: int) -> bool:
    """The zeta transform: bits under the mask `added` are summed and the others ORed.

    Each pass folds the lowest variables and rotates them to the top, so every loop is long and
    flat enough to vectorise. Returns whether the result is in `spare` and not in `cells`.
    """
    if variables % 2:
        half = len(cells) // 2
        upper = spare[half:]
        for index in range(half):
            spare[index] = cells[2 * index]
            upper[index] = _merge(cells[2 * index], cells[2 * index + 1], added)
        cells, spare = spare, cells
    quarter = len(cells) // 4
    for _ in range(variables // 2):
        second, third, fourth = spare[quarter:], spare[2 * quarter :], spare[3 * quarter :]
        for index in range(quarter):
            first, above = cells[4 * index], cells[4 * index + 2]
            low = _merge(first, cells[4 * index + 1], added)
            high = _merge(above, cells[4 * index + 3], added)
            spare[index] = first
            second[index] = low
            third[index] = _merge(first, above, added)
            fourth[index] = _merge(low, high, added)
        cells, spare = spare, cells
    return (variables + 1) // 2 % 2 == 1


@inlined
def _merge(cell: int, other: int, added: int) -> int:
    return (cell + (other & added)) | (other & ~added)
