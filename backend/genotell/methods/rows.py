"""Statistics of each row of a matrix, in which NaN is a missing value."""

import numpy as np

_FLAT = 1e-5
"""An SD below this share of the mean is taken for rounding."""


def row_means(values: np.ndarray) -> np.ndarray:
    """`np.nanmean` by row, at the price of a plain mean when nothing is missing."""
    means = values.mean(axis=1)
    if (gaps := np.isnan(means)).any():
        known = np.maximum(np.isfinite(values[gaps]).sum(axis=1), 1)
        means[gaps] = np.nansum(values[gaps], axis=1) / known
    return means


def centred(values: np.ndarray) -> np.ndarray:
    """Each row less its mean. A missing value becomes zero, which pulls a fit neither way."""
    deviations = values - row_means(values)[:, None]
    deviations[np.isnan(deviations)] = 0
    return deviations


def mean_and_sd(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each row, without its missing values.

    A row that does not vary has an infinite SD, so that its z-score is zero in any sample.
    """
    mean = row_means(values)
    sd = np.sqrt(row_means(np.square(values - mean[:, None])))
    return mean, np.where(sd > _FLAT * np.abs(mean), sd, np.inf)


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Rows centred and of length one, whose products are correlations. Gaps count as the mean."""
    unit = centred(values)
    length = np.linalg.norm(unit, axis=1)
    is_flat = length <= _FLAT * np.abs(row_means(values)) * np.sqrt(values.shape[1])
    unit /= np.where(is_flat, np.inf, length)[:, None]
    return unit


def row_medians(values: np.ndarray) -> np.ndarray:
    """Of complete rows. Sorting is vectorised, and several times as fast as `np.median`."""
    ordered, n = np.sort(values), values.shape[1]
    return (ordered[:, (n - 1) // 2] + ordered[:, n // 2]) / 2
