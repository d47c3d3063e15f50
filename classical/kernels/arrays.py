"""Array types that kernels share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Codes = NDArray[np.int32]
Floats = NDArray[np.float64]


def frozen(values: ArrayLike, dtype: type[Any]) -> NDArray[Any]:
    """A contiguous read-only array: safe to share, and one type to Numba wherever it came from."""
    array: NDArray[Any] = np.ascontiguousarray(values, dtype).view()
    array.flags.writeable = False
    return array
