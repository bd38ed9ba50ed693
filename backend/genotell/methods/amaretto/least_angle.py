"""The default programs: drivers enter as on the lasso's path, and their weights are refitted.

A lasso that stops at ten drivers has shrunk their weights too far to predict well.
"""

import numpy as np

from genotell.methods.blocks import row_blocks

# The ridge penalty, as the number of samples that would speak for a weight of zero.
PRIOR_SAMPLES = 15
_VALUES_AT_ONCE = 60_000
_TINY = 1e-12


def refitted_paths(
    gram: np.ndarray, covariances: np.ndarray, n_samples: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Least angle regression (Efron et al. 2004) with a light ridge, for many modules at once.

    `gram` is the drivers' correlation matrix, and `covariances` is modules × drivers. Returns the
    drivers in order of entry (modules × `most`), and the ridge weights of the first one, the first
    two and so on (modules × steps × `most`).
    """
    parts = [
        _trace(gram, covariances[modules], PRIOR_SAMPLES / n_samples, most)
        for modules in row_blocks(*covariances.shape, cells=_VALUES_AT_ONCE)
    ]
    drivers, weights = zip(*parts, strict=True)
    return np.concatenate(drivers), np.concatenate(weights)


def _trace(
    gram: np.ndarray, covariances: np.ndarray, ridge: float, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each step adds a row to a Cholesky factor, which gives both the direction and the weights."""
    modules = np.arange(len(covariances))
    drivers = np.empty((modules.size, most), np.int64)
    factor = np.empty((modules.size, most, len(gram)), np.float32)
    # Each driver's covariance with the residual, and how fast it falls along the path.
    left, rate = covariances.copy(), np.zeros_like(covariances)
    best = np.abs(left).argmax(axis=1)
    level = np.abs(left[modules, best, None])
    for step in range(most):
        if step:
            nearness = np.maximum(
                (1 - rate) / np.maximum(level - left, _TINY),
                (1 + rate) / np.maximum(level + left, _TINY),
            )
            nearness[modules[:, None], drivers[:, :step]] = -1
            best = nearness.argmax(axis=1)
            advance = 1 / nearness[modules, best, None]
            left -= advance * rate
            level -= advance
        drivers[:, step] = best
        row = gram[best]
        row[modules, best] += ridge
        if step:
            row -= np.vecmat(factor[modules, :step, best], factor[:, :step])
        pivot = np.sqrt(row[modules, best, None])
        row = np.divide(row, pivot, out=factor[:, step])
        rate += (np.sign(left[modules, best, None]) - rate[modules, best, None]) / pivot * row
    inverse = np.tril(np.linalg.inv(np.tril(factor[modules[:, None], :, drivers])))
    loads = np.matvec(inverse, np.take_along_axis(covariances, drivers, axis=1))
    return drivers, np.cumsum(inverse * loads[..., None], axis=1)
