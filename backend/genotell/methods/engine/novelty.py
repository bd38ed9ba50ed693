"""Telling when a sample is unlike those that a model was trained on."""

import numpy as np

from genotell.data.model import Scaling

N_PATTERNS = 50
_LEAST_TELLING = 1000
LEAST_LIKENESS = 0.6
ALIGNED_SLACK = 1.25
"""A cohort scaled by its own spreads may be this much further, as its platform adds noise."""


def main_patterns(axes: np.ndarray) -> np.ndarray:
    """The leading ones of the training expression's principal axes × genes."""
    return axes[: min(N_PATTERNS, max(len(axes) // 3, 1))]


def telling_genes(scaling: Scaling) -> np.ndarray:
    """A mask of the tenth of the genes that vary most, or a thousand.

    Tissues differ most in those, while the offsets between pipelines stand out in the steady genes,
    and do the models little harm. Z-scores do not say which genes vary.
    """
    size = max(scaling.sd.size // 10, _LEAST_TELLING)
    return (scaling.sd >= np.sort(scaling.sd)[-size:][0]) | (scaling.units == "zscore")


def likeness(trained: Scaling, rows: np.ndarray, own: Scaling) -> float:
    """The correlation of two cohorts' mean levels of the telling genes; `own` has only some `rows`.

    It is taken as 1 if either has z-scores, which have lost their means.
    """
    telling = telling_genes(trained)[rows]
    if "zscore" in (trained.units, own.units) or telling.sum() < 3:
        return 1.0
    return float(np.corrcoef(trained.mean[rows][telling], own.mean[telling])[0, 1])


def distance(patterns: np.ndarray, z: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Per sample, the root mean square of what the `patterns` leave of its `measured` genes.

    An extreme tumour of the same kind lies far along the cohort's own patterns; another tissue, or
    other units, lies off them.
    """
    genes = measured.any(axis=1)
    rest = (z[genes] - patterns.T[genes] @ (patterns @ z)) * measured[genes]
    return np.sqrt(np.square(rest).sum(axis=0) / np.maximum(measured.sum(axis=0), 1))


def distance_limit(held_out: np.ndarray) -> float:
    """The distance past which a sample gets no calls, from those of held-out patients."""
    median, high = np.quantile(held_out, [0.5, 0.98])
    return round(float(max(high, 1.4 * median)), 4)
