"""From scores to probabilities (Platt, 1999)."""

import numpy as np

from genotell.methods.blocks import by_blocks


@by_blocks
def fit_calibration(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Events × 2: the intercept and slope of a logistic curve through out-of-fold scores.

    Platt's softened labels keep the slope finite when the classes are separated. A score that
    points the wrong way gets a slope of zero, and so the event's prevalence.
    """
    known = ~np.isnan(labels)
    n_altered = (labels == 1).sum(axis=1, keepdims=True)
    n_known = known.sum(axis=1, keepdims=True)
    soft = np.where(labels == 1, (n_altered + 1) / (n_altered + 2), 1 / (n_known - n_altered + 2))
    x = np.where(known, scores, 0).astype(np.float64)
    scale = np.sqrt(np.vecdot(x, x) / n_known[:, 0]) + 1e-12
    x /= scale[:, None]

    rate = np.vecdot(soft, known) / n_known[:, 0]
    flat = np.c_[np.log(rate / (1 - rate)), np.zeros_like(rate)]
    curves = flat.copy()
    moving = np.arange(len(curves))
    for _ in range(100):
        step = _newton_step(curves[moving], x[moving], soft[moving], known[moving])
        size = np.abs(step).max(axis=1, keepdims=True)
        curves[moving] += step / np.maximum(size, 1)  # full steps overshoot on rare events
        moving = moving[size[:, 0] > 1e-3]
        if not moving.size:
            break
    curves[:, 1] /= scale
    return np.where(curves[:, 1:] > 0, curves, flat)


def _newton_step(curves: np.ndarray, x: np.ndarray, y: np.ndarray, known: np.ndarray) -> np.ndarray:
    p = probabilities(curves, x)
    error, weight = (y - p) * known, p * (1 - p) * known
    weighted = weight * x
    cross = weighted.sum(axis=1)
    hessian = np.stack([weight.sum(axis=1), cross, cross, np.vecdot(weighted, x)], axis=1)
    gradient = np.c_[error.sum(axis=1), np.vecdot(error, x)]
    steps = np.linalg.solve(hessian.reshape(-1, 2, 2) + 1e-9 * np.eye(2), gradient[..., None])
    return steps[..., 0]


@by_blocks
def probabilities(curves: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return 1 / (1 + np.exp(-np.clip(curves[:, :1] + curves[:, 1:] * scores, -40, 40)))


def reliability(
    probability: np.ndarray, labels: np.ndarray, n_bins: int = 10
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each tenth of the scale that is in use: the mean probability, share altered, and count.

    >>> reliability(np.array([0.0, 0.04, 1.0, 0.5]), np.array([0, 1, 1, np.nan]))
    (array([0.02, 1.  ]), array([0.5, 1. ]), array([2, 1]))
    """
    known = ~np.isnan(probability + labels)
    p, y = probability[known], labels[known]
    bins = np.minimum(p * n_bins, n_bins - 1).astype(np.intp)
    used = np.flatnonzero(counts := np.bincount(bins))
    said, found = (np.bincount(bins, each)[used] / counts[used] for each in (p, y))
    return said, found, counts[used]


def calibration_error(probability: np.ndarray, labels: np.ndarray) -> float:
    """The expected calibration error: how far `reliability` is from the diagonal, on average."""
    said, found, counts = reliability(probability, labels)
    return float(np.abs(said - found) @ counts / max(counts.sum(), 1))


@by_blocks
def brier_scores(probability: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each event's mean squared error."""
    return np.nanmean(np.square(probability - labels), axis=1)
