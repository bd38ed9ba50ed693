"""Working through a matrix a few rows at a time.

NumPy makes a whole new array for each step of a formula. On a block those stay in the processor's
cache, which is faster, and a large cohort needs no memory for them.
"""

from collections.abc import Callable
from functools import wraps
from typing import cast

import numpy as np

_CELLS = 100_000


def row_blocks(n_rows: int, width: int, *, least: int = 1, cells: int = _CELLS) -> list[slice]:
    """Runs of `least` rows or more that cover a matrix. An empty one has one, which is empty.

    >>> row_blocks(3, 50_000)
    [slice(0, 2, None), slice(2, 3, None)]
    """
    step = max(cells // max(width, 1), least)
    return [slice(first, min(first + step, n_rows)) for first in range(0, max(n_rows, 1), step)]


def by_blocks[F: Callable[..., np.ndarray]](function: F) -> F:
    """Decorate a function of arrays with as many rows, whose result for a row needs no other."""

    @wraps(function)
    def blockwise(*arrays: np.ndarray) -> np.ndarray:
        blocks = row_blocks(len(arrays[0]), max(array.shape[-1] for array in arrays))
        first = function(*(array[blocks[0]] for array in arrays))
        if len(blocks) == 1:
            return first
        whole = np.empty((len(arrays[0]), *first.shape[1:]), first.dtype)
        whole[blocks[0]] = first
        for rows in blocks[1:]:
            whole[rows] = function(*(array[rows] for array in arrays))
        return whole

    return cast(F, blockwise)
