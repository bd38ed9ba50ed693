"""Copy number, which shows in the expression of the genes that lie near it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genotell.data.model import Dosage, Ridge, Windows
from genotell.methods.blocks import row_blocks
from genotell.methods.engine.ridge import RidgeBasis, decompose, ridge_scores, ridge_weights
from genotell.methods.rows import centred

_RADII = np.array([0, 1, 3, 8, 20, 50, 120, 300])
"""Each event's windows reach this many genes to either side."""
_FACTORS = 30
_RIDGE_PENALTY = 1.0
_BLEND_PENALTY = 0.5
# Expression stops following copy number at high gains, and a few of those would set the slope.
_LARGEST_RATIO = 1.0
_WIDE = 200
"""From this many columns on, adding row by row beats `np.cumsum`, which walks down each column."""


@dataclass(frozen=True)
class Loci:
    """Where events lie among the genes, which are in genome order."""

    genes: np.ndarray
    """Each event's own gene, or else the next one."""
    first: np.ndarray
    """The first gene on each event's chromosome."""
    stop: np.ndarray
    """One past the last."""

    def __getitem__(self, events: np.ndarray | slice) -> Loci:
        return Loci(self.genes[events], self.first[events], self.stop[events])

    def among(self, kept: np.ndarray) -> Loci:
        """The same places, counted among the `kept` genes only."""
        return Loci(*(np.searchsorted(kept, rows) for rows in (self.genes, self.first, self.stop)))

    def windows(self) -> tuple[np.ndarray, np.ndarray]:
        """The starts and stops of events × windows."""
        bounds = self.first[:, None], self.stop[:, None]
        centre = self.genes[:, None]
        return np.clip(centre - _RADII, *bounds), np.clip(centre + _RADII + 1, *bounds)

    def stretches(self) -> Iterator[tuple[np.ndarray, slice, np.ndarray, np.ndarray]]:
        """For each chromosome: its events, the genes that their windows reach, and the starts and
        stops of those windows among these genes.
        """
        starts, stops = self.windows()
        for first, stop in sorted(set(zip(self.first.tolist(), self.stop.tolist(), strict=True))):
            events = np.flatnonzero((self.first == first) & (self.stop == stop))
            near = slice(starts[events].min(), stops[events].max())
            yield events, near, starts[events] - near.start, stops[events] - near.start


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
        The whole cohort's genes × patients, from `dosage_scale`. It is read a stretch at a time.
    rows, columns
        Where the genes and the samples of the `basis` are in `copies`.
    """

    def __init__(
        self, basis: RidgeBasis, copies: np.ndarray, rows: np.ndarray, columns: np.ndarray
    ) -> None:
        self._basis, self._copies, self._rows, self._columns = basis, copies, rows, columns
        residuals = np.empty_like(basis.z)
        for genes in row_blocks(*residuals.shape):
            z, own = basis.z[genes], _of_patients(copies[rows[genes]], columns)
            own -= _sums(own)[:, None] / len(columns)
            own *= _Response(z).to(own)[0][:, None]
            np.subtract(z, own, out=residuals[genes])
        n_factors = max(1, min(_FACTORS, basis.n_samples // 5, basis.n_genes // 20))
        # Taking the factors from the residuals keeps them from soaking up whole arms.
        self._factors = decompose(residuals, n_factors)[0]
        self._activities = self._factors @ basis.z

    def _denoised(self, genes: slice) -> np.ndarray:
        return self._basis.z[genes] - self._factors.T[genes] @ self._activities

    def fit(self, loci: Loci, signs: np.ndarray, targets: np.ndarray) -> Dosage:
        """Fit events: `signs` is 1 for a gain and -1 for a loss, `targets` their soft labels.

        A gene that no window reaches gets no weight.
        """
        basis = self._basis
        gene_weights = np.zeros(basis.n_genes, dtype=np.float32)
        weights = np.empty((len(signs), _RADII.size + 1), dtype=np.float32)
        coefficients = np.empty((len(signs), len(basis.axes)), dtype=np.float32)
        for events, near, starts, stops in loci.stretches():
            z = self._denoised(near)
            copies = _of_patients(self._copies[self._rows[near]], self._columns)
            slopes, gene_weights[near] = _Response(z).to(copies)
            information = _running(slopes * gene_weights[near])
            scales = signs[events, None] / (information[stops] - information[starts] + 1)
            evidence = _running(gene_weights[near, None] * z)
            coefficients[events], left_out = basis.fit(centred(targets[events]), _RIDGE_PENALTY)
            for some in row_blocks(len(events), basis.n_samples * _RADII.size // 2):
                sums = evidence[stops[some]]
                sums -= evidence[starts[some]]
                own = events[some]
                weights[own] = _blend(sums, scales[some], left_out[some], targets[own])
        windows = Windows(gene_weights, *loci.windows(), weights[:, :-1])
        return Dosage(Ridge(weights[:, -1:] * coefficients, basis.axes), self._factors, windows)

    def scores_off_arm(self, arms: np.ndarray, targets: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Score the samples of `z` by a ridge on all genes but those of each event's arm."""
        return self._basis.scores_without(arms, targets, z, _RIDGE_PENALTY)

    def decoy_scores(
        self, loci: Loci, signs: np.ndarray, targets: np.ndarray, donors: np.ndarray, z: np.ndarray
    ) -> np.ndarray:
        """Fit events on the copy number of the wrong patients, and score the samples of `z`.

        Decoy i gives the training samples the columns ``donors[i]`` of the cohort's copies.
        Everything that can learn from labels near the locus is learnt again.
        """
        basis, n = self._basis, self._basis.n_samples
        coefficients, left_out = basis.fit(centred(targets), _RIDGE_PENALTY)
        scores, activities = ridge_scores(Ridge(coefficients, basis.axes), z), self._factors @ z
        for decoys, near, starts, stops in loci.stretches():
            both = np.hstack([self._denoised(near), z[near] - self._factors.T[near] @ activities])
            response = _Response(both[:, :n])
            by_patient = np.ascontiguousarray(self._copies[self._rows[near]].T)
            sums = np.empty((*starts.shape, both.shape[1]), dtype=np.float32)
            information = np.empty(starts.shape, dtype=np.float32)
            for row, (first, stop) in enumerate(zip(starts[:, -1], stops[:, -1], strict=True)):
                slopes, gene_weights = response.to_donors(
                    by_patient, donors[decoys[row]], slice(first, stop)
                )
                for column, window in enumerate(
                    map(slice, starts[row] - first, stops[row] - first, strict=True)
                ):
                    sums[row, column] = gene_weights[window] @ both[first:stop][window]
                    information[row, column] = gene_weights[window] @ slopes[window]
            scales = signs[decoys, None] / (information + 1)
            weights = _blend(sums[..., :n], scales, left_out[decoys], targets[decoys])
            scores[decoys] *= weights[:, -1:]
            scores[decoys] += (weights[:, None, :-1] @ sums[..., n:])[:, 0]
        return scores


def dosage_scale(log2_ratios: np.ndarray) -> np.ndarray:
    """Capped log2 ratios. As a predictor of a gene's expression, unknown is taken as neutral."""
    copies = np.clip(log2_ratios, -_LARGEST_RATIO, _LARGEST_RATIO)
    copies[np.isnan(copies)] = 0
    return copies


def _of_patients(copies: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return copies.take(columns, axis=1, mode="clip")  # which spares a check of every index


def _sums(rows: np.ndarray) -> np.ndarray:
    return np.vecdot(rows, np.ones(rows.shape[1], rows.dtype))  # thrice as fast as `sum`


class _Response:
    """How the expression of some genes × samples follows their copy number."""

    def __init__(self, z: np.ndarray) -> None:
        self._z, self._sums, self._squares = z, _sums(z), np.vecdot(z, z)

    def to(self, copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's slope on its own `copies`, which is never negative, and the weight with which
        it best estimates a shared copy number. Their product is the information in the gene.
        """
        moments = _sums(copies), np.vecdot(copies, copies), np.vecdot(self._z, copies)
        return self._given(slice(None), *moments)

    def to_donors(
        self, by_patient: np.ndarray, donors: np.ndarray, genes: slice
    ) -> tuple[np.ndarray, np.ndarray]:
        """`to`, for some `genes` and the copies of `donors` among patients × genes.

        Shuffling whole rows is several times as fast as shuffling within each.
        """
        totals, squares, products = np.zeros((3, genes.stop - genes.start), dtype=np.float32)
        for some in row_blocks(len(donors), totals.size):
            copies = by_patient[donors[some], genes]
            totals += np.ones(len(copies), dtype=np.float32) @ copies
            squares += np.einsum("ij,ij->j", copies, copies)
            products += np.einsum("ij,ij->j", self._by_patient[some, genes], copies)
        return self._given(genes, totals, squares, products)

    @cached_property
    def _by_patient(self) -> np.ndarray:
        return np.ascontiguousarray(self._z.T)

    def _given(
        self, genes: slice, totals: np.ndarray, squares: np.ndarray, products: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        n = self._z.shape[1]
        cross, spread = products - self._sums[genes] * totals / n, squares - totals**2 / n
        slopes = np.maximum(cross, 0) / (spread + 0.1)
        variances = (self._squares[genes] - slopes * (2 * cross - slopes * spread)) / n
        return slopes, slopes / (variances + 0.05)


def _blend(
    sums: np.ndarray, scales: np.ndarray, left_out: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Events × (windows + 1): the weights of each window's sum and, last, of the ridge.

    `sums` are events × windows × samples. Times `scales`, each estimates the log2 ratio. A
    regression per event, shrunk towards their plain average, finds the mix that suits the locus:
    narrow for a focal event, wide for an arm.
    """
    rows = np.concatenate([sums, left_out[:, None], centred(targets)[:, None]], axis=1)
    events, samples = np.nonzero(np.isnan(targets))
    rows[events, :, samples] = 0
    scales = np.c_[scales, np.ones(len(scales))]
    products = (rows[:, :-1] @ rows.mT) * scales[..., None]
    gram, cross = products[..., :-1] * scales[:, None], products[..., -1]

    average = np.append(np.full(_RADII.size, 1 / _RADII.size), 0)
    gain = np.clip(cross @ average / (gram @ average @ average + 1e-6), 0.1, 3)
    weights = np.linalg.solve(
        gram + _BLEND_PENALTY * np.eye(average.size),
        (cross + _BLEND_PENALTY * gain[:, None] * average)[..., None],
    )
    return weights[..., 0] * scales


def _running(values: np.ndarray) -> np.ndarray:
    """Row i is the sum of the rows before i, so that any window's sum is one difference."""
    running = np.zeros((len(values) + 1, *values.shape[1:]), dtype=values.dtype)
    if values.size < _WIDE * len(values):
        np.cumsum(values, axis=0, out=running[1:])
    else:
        for before, row, after in zip(running, values, running[1:], strict=False):
            np.add(before, row, after)
    return running


def _window_scores(
    windows: Windows, values: np.ndarray, factors: np.ndarray | None = None
) -> np.ndarray:
    """Events × samples, from genes × samples with any orthonormal `factors` projected out."""
    genes = np.flatnonzero(windows.gene_weights)
    near = values[genes]
    if factors is not None:
        near -= factors.T[genes] @ (factors @ values)
    evidence = _running(np.multiply(windows.gene_weights[genes, None], near, dtype=np.float64))
    places = np.r_[0, np.cumsum(windows.gene_weights != 0)]
    scores = np.empty((len(windows.weights), values.shape[1]))
    for some in row_blocks(len(scores), values.shape[1] * _RADII.size):
        sums = evidence[places[windows.stops[some]]] - evidence[places[windows.starts[some]]]
        scores[some] = (windows.weights[some, None] @ sums)[:, 0]
    return scores


def dosage_scores(model: Dosage, z: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return ridge_scores(model.ridge, z) + _window_scores(model.windows, z, model.factors)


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
    sizes = replace(windows, weights=np.abs(windows.weights))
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
