"""Expression as log2 levels, and as the z-scores that a regression's weights apply to.

Unlike a screen's scaling, nothing is clipped, and values that are already logs are taken as given.
"""

import numpy as np

from genotell.data.datasets import varies
from genotell.data.kinds import LINEAR_UNITS, Units
from genotell.methods.engine.scaling import MEASURED_SHARE, align, fit_scaling
from genotell.methods.rows import row_medians

_GENES_TO_SHOW_DEPTH = 100


def fit_levels(values: np.ndarray, units: Units) -> tuple[np.ndarray, np.ndarray]:
    """The rows of genes × samples that are expressed and vary, and their `reference`."""
    if units in LINEAR_UNITS and len(values) >= _GENES_TO_SHOW_DEPTH:
        rows, scaling = fit_scaling(values, units)
        return rows, scaling.reference
    is_varied = varies(values, axis=1)
    rows = np.flatnonzero(is_varied & (np.isfinite(values).mean(axis=1) >= MEASURED_SHARE))
    return rows, np.full(rows.size, np.nan, np.float32)


def log_levels(values: np.ndarray, units: Units, reference: np.ndarray) -> np.ndarray:
    """Each sample on its own. Linear values are brought to the depth of `reference`, if any."""
    if units not in LINEAR_UNITS:
        return values
    if np.isnan(reference).all():
        return np.log2(np.maximum(values, 0) + 1)
    return align(values, units, reference)


def median_deviations(values: np.ndarray) -> np.ndarray:
    """Each complete row's median absolute deviation.

    >>> median_deviations(np.array([[1.0, 2.0, 4.0, 9.0]]))
    array([1.5])
    """
    return row_medians(np.abs(values - row_medians(values)[:, None]))
