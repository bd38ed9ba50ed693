"""Copy number, which shows in the expression of the genes that lie near it."""

from dataclasses import dataclass

import numpy as np

from genotell.data.model import Dosage, Ridge, Windows
from genotell.methods.engine.ridge import RidgeBasis, decompose, ridge_scores, ridge_weights
from genotell.methods.rows import centred

_RADII = np.array([0, 1, 3, 8, 20, 50, 120, 300])
"""Each event's windows reach this many genes to either side."""
_FACTORS = 30
_RIDGE_PENALTY = 1.0
_BLEND_PENALTY = 0.5
# Expression stops following copy number at high gains, and a few of those would set the slope.
_LARGEST_RATIO = 1.0


@dataclass(frozen=True)
class Loci:
    """Where events lie among the genes, which are in genome order."""

    genes: np.ndarray
    """Each event's own gene, or else the next one."""
    first: np.ndarray
    """The first gene on each event's chromosome."""
    stop: np.ndarray
    """One past the last."""

    def __getitem__(self, events: np.ndarray | slice) -> "Loci":
        return Loci(self.genes[events], self.first[events], self.stop[events])

    def among(self, kept: np.ndarray) -> "Loci":
        """The same places, counted among the `kept` genes only."""
        return Loci(*(np.searchsorted(kept, rows) for rows in (self.genes, self.first, self.stop)))

    def windows(self) -> tuple[np.ndarray, np.ndarray]:
        """The starts and stops of events × windows."""
        bounds = self.first[:, None], self.stop[:, None]
        centre = self.genes[:, None]
        return np.clip(centre - _RADII, *bounds), np.clip(centre + _RADII + 1, *bounds)


def soft_labels(signed_ratios: np.ndarray, threshold: float) -> np.ndarray:
    """Labels that rise smoothly from 0 to 1 around the threshold, so near misses teach too."""
    return 0.5 + 0.5 * np.tanh((signed_ratios - threshold) / (0.6 * threshold))


class DosageLearner:
    """Training expression, made ready for fitting any copy-number event.

    Parameters
    ----------
    basis
        The expression, in genome order.
    copies
        Genes × samples, from `dosage_scale`.
    """

    def __init__(self, basis: RidgeBasis, copies: np.ndarray) -> None:
        self.basis, z = basis, basis.z
        self.copies = copies - copies.mean(axis=1, keepdims=True)
        slopes, _ = _dosage_response(z, self.copies)
        n_factors = max(1, min(_FACTORS, z.shape[1] // 5, z.shape[0] // 20))
        # Taking the factors from the residuals keeps them from soaking up whole arms.
        self.factors = decompose(z - slopes[:, None] * self.copies, n_factors)[0]
        self.denoised = denoise(self.factors, z)

    def fit(self, loci: Loci, signs: np.ndarray, targets: np.ndarray) -> Dosage:
        """Fit events: `signs` is 1 for a gain and -1 for a loss, `targets` their soft labels."""
        gene_weights, information = _gene_weights(self.denoised, self.copies)
        centred_targets = centred(targets)
        left_out = self.basis.left_out(centred_targets, _RIDGE_PENALTY)
        starts, stops = loci.windows()
        weights = np.empty((len(signs), _RADII.size + 1), dtype=np.float32)
        for first, stop in np.unique(np.c_[loci.first, loci.stop], axis=0):
            events = np.flatnonzero((loci.first == first) & (loci.stop == stop))
            weights[events] = _blend(
                gene_weights[first:stop, None] * self.denoised[first:stop],
                information[first:stop],
                starts[events] - first,
                stops[events] - first,
                signs[events],
                targets[events],
                left_out[events],
            )
        coefficients = weights[:, -1:] * self.basis.coefficients(centred_targets, _RIDGE_PENALTY)
        windows = Windows(gene_weights, starts, stops, weights[:, :-1])
        return Dosage(Ridge(coefficients, self.basis.axes), self.factors, windows)

    def scores_off_arm(self, arms: np.ndarray, targets: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Score the samples of `z` by a ridge on all genes but those of each event's arm."""
        scores = np.empty((len(arms), z.shape[1]), dtype=np.float32)
        centred_targets, projected = centred(targets), self.basis.axes @ z
        for first, stop in np.unique(arms, axis=0):
            events = (arms == (first, stop)).all(axis=1)
            scores[events] = centred_targets[events] @ self.basis.smoother_without(
                slice(first, stop), z, projected, _RIDGE_PENALTY
            )
        return scores

    def decoy_scores(
        self,
        loci: Loci,
        signs: np.ndarray,
        targets: np.ndarray,
        cohort_copies: np.ndarray,
        donors: np.ndarray,
        z: np.ndarray,
    ) -> np.ndarray:
        """Fit events on the copy number of the wrong patients, and score the samples of `z`.

        Decoy i gives the training samples the columns ``donors[i]`` of `cohort_copies`.
        Everything that can learn from labels near the locus is learnt again.
        """
        denoised = denoise(self.factors, z)
        centred_targets = centred(targets)
        left_out = self.basis.left_out(centred_targets, _RIDGE_PENALTY)
        ridge = Ridge(self.basis.coefficients(centred_targets, _RIDGE_PENALTY), self.basis.axes)
        scores = ridge_scores(ridge, z)
        all_starts, all_stops = loci.windows()
        for decoy, columns in enumerate(donors):
            one = slice(decoy, decoy + 1)
            near = slice(all_starts[decoy, -1], all_stops[decoy, -1])
            starts, stops = all_starts[one] - near.start, all_stops[one] - near.start
            copies = cohort_copies[near].take(columns, axis=1)
            copies -= copies.mean(axis=1, keepdims=True)
            gene_weights, information = _gene_weights(self.denoised[near], copies)
            evidence = gene_weights[:, None] * self.denoised[near]
            weights = _blend(
                evidence, information, starts, stops, signs[one], targets[one], left_out[one]
            )
            windows = Windows(gene_weights, starts, stops, weights[:, :-1])
            scores[one] = weights[0, -1] * scores[one] + _window_scores(windows, denoised[near])
        return scores


def dosage_scale(log2_ratios: np.ndarray) -> np.ndarray:
    """Capped log2 ratios. As a predictor of a gene's expression, unknown is taken as neutral."""
    return np.nan_to_num(np.clip(log2_ratios, -_LARGEST_RATIO, _LARGEST_RATIO), copy=False)


def denoise(factors: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Expression with the orthonormal `factors` projected out of each sample."""
    return z - factors.T @ (factors @ z)


def _dosage_response(z: np.ndarray, copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's slope on its own copy number (never negative), and its residual variance."""
    cross, spread = np.vecdot(z, copies), np.vecdot(copies, copies)
    slopes = np.maximum(cross, 0) / (spread + 0.1)
    return slopes, (np.vecdot(z, z) - slopes * (2 * cross - slopes * spread)) / z.shape[1]


def _gene_weights(z: np.ndarray, copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights that best estimate a shared copy number, and the information in each gene."""
    slopes, variances = _dosage_response(z, copies)
    weights = slopes / (variances + 0.05)
    return weights, slopes * weights


def _blend(
    evidence: np.ndarray,
    information: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    signs: np.ndarray,
    targets: np.ndarray,
    left_out: np.ndarray,
) -> np.ndarray:
    """Events × (windows + 1): the weights of each window's sum and, last, of the ridge.

    Every window estimates the log2 ratio. A regression per event, shrunk towards their plain
    average, finds the mix that suits the locus: narrow for a focal event, wide for an arm.
    """
    totals = window_sums(information[:, None], starts, stops)[..., 0]
    to_estimate = signs[:, None] / (totals + 1)
    estimates = window_sums(evidence, starts, stops) * to_estimate[..., None]
    features = np.concatenate([estimates, left_out[:, None]], axis=1)
    features *= ~np.isnan(targets[:, None])
    gram = (features @ features.mT).astype(np.float64)
    cross = (features @ centred(targets)[..., None])[..., 0]

    average = np.append(np.full(_RADII.size, 1 / _RADII.size), 0)
    gain = np.clip(cross @ average / (gram @ average @ average + 1e-6), 0.1, 3)
    weights = np.linalg.solve(
        gram + _BLEND_PENALTY * np.eye(average.size),
        (cross + _BLEND_PENALTY * gain[:, None] * average)[..., None],
    )[..., 0]
    weights[:, :-1] *= to_estimate
    return weights


def window_sums(values: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Sums of rows ``start:stop`` of `values`, shaped like `starts` plus the sample axis."""
    if starts.size < 32:  # a few windows cost less than the running total
        rows = np.arange(len(values))
        inside = (starts[..., None] <= rows) & (rows < stops[..., None])
        return inside.astype(values.dtype) @ values
    running = np.zeros((len(values) + 1, values.shape[1]), dtype=values.dtype)
    np.cumsum(values, axis=0, out=running[1:])
    return running[stops] - running[starts]


def _window_scores(windows: Windows, values: np.ndarray) -> np.ndarray:
    evidence = np.multiply(windows.gene_weights[:, None], values, dtype=np.float64)
    return (windows.weights[:, None] @ window_sums(evidence, windows.starts, windows.stops))[:, 0]


def dosage_scores(model: Dosage, z: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return ridge_scores(model.ridge, z) + _window_scores(model.windows, denoise(model.factors, z))


def dosage_weights(model: Dosage, genes: np.ndarray) -> np.ndarray:
    """Each event's whole weight on one gene of its own."""
    windows, at = model.windows, genes[:, None]
    inside = (windows.starts <= at) & (at < windows.stops)
    local = np.vecdot(windows.weights, inside) * windows.gene_weights[genes]
    removed = np.vecdot(_window_scores(windows, model.factors.T), model.factors.T[genes])
    return ridge_weights(model.ridge, genes) + local - removed


def dosage_coverage(model: Dosage, measured: np.ndarray) -> np.ndarray:
    """Events × samples: the share of the windows' weight that lies on measured genes."""
    windows = model.windows
    sizes = Windows(windows.gene_weights, windows.starts, windows.stops, np.abs(windows.weights))
    whole = _window_scores(sizes, np.ones((len(measured), 1)))
    return (_window_scores(sizes, measured) + 1e-12) / (whole + 1e-12)


def neighbour_weights(windows: Windows) -> tuple[np.ndarray, np.ndarray]:
    """Events × neighbours: the genes in each event's widest window, and their total weights."""
    widest = max((windows.stops - windows.starts).max(), 1)
    genes = windows.starts[:, -1:] + np.arange(widest)
    steps = np.zeros((len(genes), genes.shape[1] + 1), dtype=np.float32)
    events = np.arange(len(genes))[:, None]
    np.add.at(steps, (events, windows.starts - genes[:, :1]), windows.weights)
    np.subtract.at(steps, (events, windows.stops - genes[:, :1]), windows.weights)
    inside = genes < windows.stops[:, -1:]
    genes = np.minimum(genes, len(windows.gene_weights) - 1)
    return genes, steps.cumsum(axis=1)[:, :-1] * inside * windows.gene_weights[genes]
