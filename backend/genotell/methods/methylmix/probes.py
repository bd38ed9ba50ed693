"""Probes of a gene that rise and fall together are one site."""

import numpy as np

from genotell.methods.rows import centred, row_means, unit_rows

_LEAST_CORRELATION = 0.4


def cluster_probes(beta_values: np.ndarray) -> list[np.ndarray]:
    """Group one gene's probes × samples by complete linkage, cut at a correlation of 0.4.

    Returns the rows of each group. A missing value counts as its probe's mean.
    """
    if len(beta_values) == 1:
        return [np.zeros(1, dtype=np.int64)]
    import fastcluster

    unit, n = unit_rows(beta_values.astype(np.float64)), len(beta_values)
    distances = 1 - (unit @ unit.T)[np.arange(n)[:, None] < np.arange(n)]
    groups = {row: [row] for row in range(n)}
    for merge, (left, right, height, _) in enumerate(fastcluster.complete(distances).tolist(), n):
        if height <= 1 - _LEAST_CORRELATION:
            groups[merge] = groups.pop(int(left)) + groups.pop(int(right))
    return [np.array(rows) for rows in sorted(map(sorted, groups.values()))]


def average_probes(beta_values: np.ndarray) -> np.ndarray:
    """Each sample's mean over probes × samples; NaN where all are missing.

    Probes differ in level, so a missing one is taken to move as the others do.
    """
    if len(beta_values) == 1 or not np.isnan(beta_values).any():
        return beta_values.mean(axis=0)
    beta_values = beta_values[~np.isnan(beta_values).all(axis=1)].astype(np.float64)
    means = row_means(beta_values)
    with np.errstate(invalid="ignore"):
        moves = centred(beta_values).sum(axis=0) / (~np.isnan(beta_values)).sum(axis=0)
        return np.clip(moves + means.sum() / means.size, 0, 1)
