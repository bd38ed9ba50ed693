"""Ridge regression for every event at once, from one decomposition of the expression."""

import numpy as np

from genotell.data.model import Ridge
from genotell.methods.rows import centred

_LARGEST_EXACT = 1500
_TRUNCATED_RANK = 500
_SPARE = 10


def decompose(z: np.ndarray, rank: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leading singular triplets of genes × samples: gene axes, values and sample axes.

    Axes are in rows. The result is exact until both sides pass 1,500, and then randomised and
    truncated, because the exact cost is cubic.
    """
    if not _is_truncated(z):
        return decompose_exactly(z, rank)
    # A ridge hardly needs its weak components, but the few that are asked for should be right.
    span = _leading_span(z, (rank or _TRUNCATED_RANK) + _SPARE, n_rounds=2 if rank else 1)
    genes, values, within = decompose_exactly(z @ span, rank or _TRUNCATED_RANK)
    return genes, values, within @ span.T


def _leading_span(z: np.ndarray, size: int, *, n_rounds: int) -> np.ndarray:
    """Samples × `size` orthonormal columns that nearly span the leading sample axes.

    This is subspace iteration (Halko et al., 2011), begun from random sums of genes, which cost no
    matrix product. That halves the products of scikit-learn's `randomized_svd`.
    """
    weights = np.random.default_rng(0).standard_normal((len(z), 1)).astype(z.dtype)
    span = np.zeros((size, z.shape[1]), dtype=z.dtype)
    for first in range(0, len(z), size):
        genes = slice(first, first + size)
        span[: len(z) - first] += weights[genes] * z[genes]
    for _ in range(n_rounds):
        span = (z @ np.linalg.qr(span.T).Q).T @ z
    return np.linalg.qr(span.T).Q


def decompose_exactly(z: np.ndarray, rank: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`decompose`, at any size."""
    if z.shape[0] < z.shape[1]:
        samples, values, genes = decompose_exactly(z.T, rank)
        return genes, values, samples
    squares, vectors = np.linalg.eigh((z.T @ z).astype(np.float64))
    order = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1][:rank]
    values = np.sqrt(squares[order]).astype(z.dtype)
    samples = vectors.T[order].astype(z.dtype)
    return (z @ (samples.T / values)).T, values, samples


def _is_truncated(z: np.ndarray) -> bool:
    return min(z.shape) > _LARGEST_EXACT


class RidgeBasis:
    """Standardised training expression, decomposed. Penalties are in units of the gene count."""

    def __init__(self, z: np.ndarray) -> None:
        self.z = z
        self.axes, self.values, self.samples = decompose(z)
        self.n_genes, self.n_samples = z.shape

    def shrinkage(self, penalty: float) -> np.ndarray:
        """The share of each component that a ridge fit keeps."""
        return self.values**2 / (self.values**2 + penalty * self.n_genes)

    def fit(self, targets: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
        """The weights on `axes` that fit each row of centred `targets`, and the prediction for each
        training sample by the ridge fitted to all the others.
        """
        shrinkage = self.shrinkage(penalty)
        kept = (targets @ self.samples.T) * shrinkage
        leverage = shrinkage @ self.samples**2 + 1 / self.n_samples
        left_out = kept @ self.samples
        left_out -= leverage * targets
        left_out /= np.maximum(1 - leverage, 0.01)
        return kept / self.values, left_out

    def scores_without(
        self, spans: np.ndarray, targets: np.ndarray, z: np.ndarray, penalty: float
    ) -> np.ndarray:
        """Score the samples of `z` by ridges that each lack a span of genes: first and stop."""
        scores = np.empty((len(spans), z.shape[1]), dtype=np.float32)
        # In these units the ridge's own system is the identity.
        unit = 1 / np.sqrt(self.values**2 + penalty * self.n_genes)
        likeness, samples = (unit * self.values)[:, None] * (self.axes @ z), self.samples.T * unit
        for first, stop in np.unique(spans, axis=0):
            events = (spans == (first, stop)).all(axis=1)
            lost = self.axes[:, first:stop] * (unit * self.values)[:, None]
            solved = _solve_less(lost, likeness - lost @ z[first:stop])
            scores[events] = np.linalg.multi_dot([centred(targets[events]), samples, solved])
        return scores


def _solve_less(lost: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solve ``(I - lost lostᵀ) x = right`` on the shorter side of `lost` (Woodbury's identity)."""
    if lost.shape[1] < len(lost):
        return right + lost @ _solve_less(lost.T, lost.T @ right)
    return np.linalg.solve(np.eye(len(lost), dtype=lost.dtype) - lost @ lost.T, right)


class Whitening:
    """Rows over the training samples, less the correlation that a ridge implies.

    Only their inner products matter. So they are given along the components of an exact basis,
    where whitening the `genes` takes no matrix product.
    """

    def __init__(self, basis: RidgeBasis, penalty: float) -> None:
        self._basis, self._shrinkage = basis, basis.shrinkage(penalty)
        self._factors = 1 / np.sqrt(1 + basis.values**2 / (penalty * basis.n_genes))
        self._is_rotated = not _is_truncated(basis.z)
        if self._is_rotated:
            self.genes = np.multiply(basis.axes.T, basis.values * self._factors, order="C")
        else:
            self.genes = self._damped(basis.z, basis.axes.T * basis.values)

    def of(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Centred `targets` whitened, and the standard deviation of each."""
        along = targets @ self._basis.samples.T
        squares = np.vecdot(targets, targets) - along**2 @ self._shrinkage
        whitened = along * self._factors if self._is_rotated else self._damped(targets, along)
        return whitened, np.sqrt(np.maximum(squares, 0) / targets.shape[1])

    def _damped(self, rows: np.ndarray, along: np.ndarray) -> np.ndarray:
        damped = (along * (self._factors - 1)) @ self._basis.samples
        damped += rows
        return damped

    def coefficients(self, whitened: np.ndarray) -> np.ndarray:
        """The ridge's weights on the axes, for whitened targets."""
        along = whitened if self._is_rotated else whitened @ self._basis.samples.T
        return along * (self._shrinkage / self._factors / self._basis.values)


def ridge_scores(ridge: Ridge, z: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return np.linalg.multi_dot([ridge.coefficients.astype(z.dtype, copy=False), ridge.axes, z])


def ridge_weights(ridge: Ridge, genes: np.ndarray) -> np.ndarray:
    """Each event's weight on one gene of its own."""
    return np.vecdot(ridge.coefficients, ridge.axes.T[genes])
