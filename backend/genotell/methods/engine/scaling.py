"""Normalisation that is learnt from training samples and then applied one sample at a time."""

import numpy as np

from genotell.data.datasets import varies
from genotell.data.kinds import LINEAR_UNITS, Units
from genotell.data.model import Scaling
from genotell.errors import InputError
from genotell.methods.rows import row_means

_MIN_GENES = 10
_CLIP = 2.5
_ANCHORS = 2000
_EXPRESSED_CPM = 0.5
_EXPRESSED_SHARE = 0.05
_MEASURED_SHARE = 0.8


def fit_scaling(values: np.ndarray, units: Units) -> tuple[np.ndarray, Scaling]:
    """Choose the genes worth modelling and learn their scale.

    A gene is kept if it is measured in most samples, varies, and (on a linear scale) passes half a
    count per million in 5% of samples. Returns the kept rows and their `Scaling`.
    """
    return fit_and_standardise(values, units)[:2]


def fit_and_standardise(values: np.ndarray, units: Units) -> tuple[np.ndarray, Scaling, np.ndarray]:
    """`fit_scaling`, and what `standardise` would make of the kept rows, which it has at hand."""
    usable = np.isfinite(values).mean(axis=1) >= _MEASURED_SHARE
    usable &= varies(values, axis=1)
    millions = np.maximum(np.nansum(values, axis=0), 1e-9) / 1e6
    if units in LINEAR_UNITS:
        usable &= (values > _EXPRESSED_CPM * millions).mean(axis=1) >= _EXPRESSED_SHARE
    rows = np.flatnonzero(usable)
    if rows.size < _MIN_GENES:
        raise InputError(
            f"Only {rows.size} genes are expressed, vary and are measured in most samples; "
            f"a model needs {_MIN_GENES}.",
            code="too_few_genes",
        )
    values = values[rows]

    reference = np.full(rows.size, np.nan, dtype=np.float32)
    if units != "zscore":
        # The better-expressed half of the genes is the part that sequencing depth does not blur.
        anchors = np.sort(np.argsort(row_means(values), kind="stable")[rows.size // 2 :])
        anchors = anchors[:: anchors.size // _ANCHORS + 1]
        profile = values[anchors]
        reference[anchors] = row_means(_log2(profile / millions) if units != "log" else profile)

    z = align(values, units, reference)
    mean = row_means(z)
    z -= mean[:, None]
    sd = np.maximum(np.sqrt(row_means(np.square(z))), 1e-6)
    centre = row_means(_clipped(z, sd))
    return rows, Scaling(units, reference, mean, sd, centre), _centred(z, centre)


def standardise(scaling: Scaling, values: np.ndarray) -> np.ndarray:
    """Clipped z-scores of the model's genes × samples. A missing value becomes the mean, zero."""
    z = align(values, scaling.units, scaling.reference)
    z -= scaling.mean[:, None]
    return _centred(_clipped(z, scaling.sd), scaling.centre)


def _clipped(z: np.ndarray, sd: np.ndarray) -> np.ndarray:
    z /= sd[:, None]
    return np.clip(z, -_CLIP, _CLIP, out=z)


def _centred(z: np.ndarray, centre: np.ndarray) -> np.ndarray:
    z -= centre[:, None]
    z[np.isnan(z)] = 0
    return z


def align(values: np.ndarray, units: Units, reference: np.ndarray) -> np.ndarray:
    """Log2 values, each sample shifted by its median difference from the reference."""
    if units == "zscore":
        return values.copy()
    anchors = np.flatnonzero(np.isfinite(reference))
    observed = values[anchors] if units == "log" else _log2(values[anchors])
    differences = np.sort((observed - reference[anchors, None]).T)  # NaN sorts last
    middle = np.maximum(np.isfinite(differences).sum(axis=1) - 1, 0) // 2
    shift = np.nan_to_num(differences[np.arange(len(middle)), middle])
    if units == "log":
        return values - shift
    scaled = np.maximum(values, 0)
    scaled *= np.exp2(-shift)
    scaled += 1
    return np.log2(scaled, out=scaled)


def _log2(values: np.ndarray) -> np.ndarray:
    return np.log2(np.where(values > 0, values, np.nan))
