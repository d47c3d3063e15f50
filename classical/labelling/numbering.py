"""Finding the equal rows of a table of small whole numbers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.kernels.arrays import Ints


def number_rows(columns: Iterable[NDArray[Any]]) -> tuple[Ints, Ints]:
    """Number the different rows, in sorted order. No column has a value below 0.

    Returns the first row with each number, and each row's number.
    """
    keys, span = np.empty(0, np.int64), 1
    for column in columns:
        width = int(np.maximum.reduce(column, initial=0)) + 1
        if span * width >= 1 << 63:
            keys, span = _numbered(keys)[1], len(keys)
        if span == 1:
            keys = column.astype(np.int64)
        elif width > 1:
            keys *= width
            keys += column
        span *= width
    return _numbered(keys)


def find_modes(groups: NDArray[Any], values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Return the different groups in order, and each one's commonest value, the least of a tie."""
    first_rows, pairs = number_rows([groups, values])
    ranked_rows = first_rows[np.argsort(-np.bincount(pairs), kind="stable")]
    different_groups, best = np.unique(groups[ranked_rows], return_index=True)
    return different_groups, values[ranked_rows[best]]


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    # np.unique would do, but to find first rows it takes a stable sort, which is far slower.
    order = np.argsort(keys)
    ordered, opens = keys[order], np.ones(len(keys), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.cumsum(opens) - 1
    return order if opens.all() else np.minimum.reduceat(order, np.flatnonzero(opens)), numbers
