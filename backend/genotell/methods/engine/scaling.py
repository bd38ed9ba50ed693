"""Normalisation that is learnt from training samples and then applied one sample at a time."""

import math

import numpy as np

from genotell.data.datasets import varies
from genotell.data.kinds import LINEAR_UNITS, Units
from genotell.data.model import Scaling
from genotell.errors import InputError
from genotell.methods.blocks import by_blocks, row_blocks
from genotell.methods.rows import row_means

_MIN_GENES = 10
_CLIP = 2.5
_ANCHORS = 2000
_EXPRESSED_CPM = 0.5
_EXPRESSED_SHARE = 0.05
MEASURED_SHARE = 0.8


def fit_scaling(values: np.ndarray, units: Units) -> tuple[np.ndarray, Scaling]:
    """Choose the genes worth modelling and learn their scale.

    A gene is kept if it is measured in most samples, varies, and (on a linear scale) passes half a
    count per million in 5% of samples. Returns the kept rows and their `Scaling`.
    """
    return fit_and_standardise(values, units)[:2]


def fit_and_standardise(values: np.ndarray, units: Units) -> tuple[np.ndarray, Scaling, np.ndarray]:
    """`fit_scaling`, and what `standardise` would make of the kept rows, which it has at hand."""
    levels = row_means(values)
    depths = sum(np.nansum(values[genes], axis=0) for genes in row_blocks(*values.shape))
    millions = np.maximum(depths, 1e-9) / 1e6

    @by_blocks
    def is_usable(block: np.ndarray) -> np.ndarray:
        usable = varies(block, axis=1)
        usable &= _shares(np.isfinite(block)) >= MEASURED_SHARE
        if units in LINEAR_UNITS:
            usable &= _shares(block > _EXPRESSED_CPM * millions) >= _EXPRESSED_SHARE
        return usable

    rows = np.flatnonzero(is_usable(values))
    if rows.size < _MIN_GENES:
        raise InputError(
            f"Only {rows.size} genes are expressed, vary and are measured in most samples; "
            f"a model needs {_MIN_GENES}.",
            code="too_few_genes",
        )

    reference = np.full(rows.size, np.nan, dtype=np.float32)
    shifts = np.zeros(values.shape[1], dtype=values.dtype)
    if units != "zscore":
        # The better-expressed half of the genes is the part that sequencing depth does not blur.
        anchors = np.sort(np.argsort(levels[rows], kind="stable")[rows.size // 2 :])
        anchors = anchors[:: anchors.size // _ANCHORS + 1]
        profile = values[rows[anchors]]
        reference[anchors] = row_means(_log2(profile / millions) if units != "log" else profile)
        shifts = _shifts(profile, units, reference[anchors])

    z = np.empty((rows.size, values.shape[1]), dtype=values.dtype)
    mean, sd, centre = np.empty((3, rows.size), dtype=values.dtype)
    for genes in row_blocks(*z.shape):
        block = _shifted(values[rows[genes]], units, shifts)
        mean[genes] = row_means(block)
        block -= mean[genes, None]
        sd[genes] = np.maximum(np.sqrt(row_means(np.square(block))), 1e-6)
        centre[genes] = row_means(_clipped(block, sd[genes]))
        z[genes] = _centred(block, centre[genes])
    return rows, Scaling(units, reference, mean, sd, centre), z


def _shares(mask: np.ndarray) -> np.ndarray:
    """``mask.mean(axis=1)``, several times sooner."""
    return np.bitwise_count(np.packbits(mask, axis=1)).sum(axis=1) / mask.shape[1]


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
    return _shifted(values, units, _shifts(values[anchors], units, reference[anchors]))


def _shifts(anchors: np.ndarray, units: Units, reference: np.ndarray) -> np.ndarray:
    observed = anchors if units == "log" else _log2(anchors)
    differences = np.subtract(observed.T, reference, order="C")
    differences.sort()  # NaN sorts last
    middle = np.maximum(np.isfinite(differences).sum(axis=1) - 1, 0) // 2
    return np.nan_to_num(differences[np.arange(len(middle)), middle])


def _shifted(values: np.ndarray, units: Units, shifts: np.ndarray) -> np.ndarray:
    if units in ("log", "zscore"):
        return values - shifts
    scaled = np.maximum(values, 0)
    scaled *= np.exp2(-shifts)
    scaled += 1
    np.log(scaled, out=scaled)  # NumPy vectorises this one on more processors than `np.log2`
    scaled *= 1 / math.log(2)
    return scaled


def _log2(values: np.ndarray) -> np.ndarray:
    return np.log2(np.where(values > 0, values, np.nan))
