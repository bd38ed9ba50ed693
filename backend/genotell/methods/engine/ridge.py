"""Ridge regression for every event at once, from one decomposition of the expression."""

import numpy as np

from genotell.data.model import Ridge

_LARGEST_EXACT = 1500
_TRUNCATED_RANK = 500


def decompose(z: np.ndarray, rank: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leading singular triplets of genes × samples: gene axes, values and sample axes.

    Axes are in rows. The result is exact until both sides pass 1,500, and then randomised and
    truncated, because the exact cost is cubic.
    """
    if min(z.shape) > _LARGEST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        left, values, right = randomized_svd(z, rank or _TRUNCATED_RANK, n_iter=2, random_state=0)
        kept = values > 1e-3 * values[0]
        return left.T[kept], values[kept], right[kept]
    if z.shape[0] < z.shape[1]:
        samples, values, genes = decompose(z.T, rank)
        return genes, values, samples
    squares, vectors = np.linalg.eigh((z.T @ z).astype(np.float64))
    order = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1][:rank]
    values = np.sqrt(squares[order]).astype(z.dtype)
    samples = vectors.T[order].astype(z.dtype)
    return (samples / values[:, None]) @ z.T, values, samples


class RidgeBasis:
    """Standardised training expression, decomposed. Penalties are in units of the gene count."""

    def __init__(self, z: np.ndarray) -> None:
        self.z = z
        self.axes, self.values, self.samples = decompose(z)
        self.n_genes, self.n_samples = z.shape

    def shrinkage(self, penalty: float) -> np.ndarray:
        """The share of each component that a ridge fit keeps."""
        return self.values**2 / (self.values**2 + penalty * self.n_genes)

    def coefficients(self, targets: np.ndarray, penalty: float) -> np.ndarray:
        """The weights on `axes` that fit each row of centred `targets`."""
        return (targets @ self.samples.T) * (self.shrinkage(penalty) / self.values)

    def left_out(self, targets: np.ndarray, penalty: float) -> np.ndarray:
        """The prediction for each training sample by the ridge fitted to all the others."""
        shrinkage = self.shrinkage(penalty)
        fitted = ((targets @ self.samples.T) * shrinkage) @ self.samples
        leverage = shrinkage @ self.samples**2 + 1 / self.n_samples
        return (fitted - leverage * targets) / np.maximum(1 - leverage, 0.01)

    def smoother_without(
        self, genes: slice, z: np.ndarray, projected: np.ndarray, penalty: float
    ) -> np.ndarray:
        """Training samples × samples of `z`: centred targets times this are their scores by a ridge
        that lacks some `genes`. `projected` is ``axes @ z``.
        """
        lost = self.axes[:, genes] * self.values[:, None]
        kernel = np.diag(self.values**2 + penalty * self.n_genes) - lost @ lost.T
        likeness = self.values[:, None] * projected - lost @ z[genes]
        return self.samples.T @ np.linalg.solve(kernel, likeness)

    def whitening(self, penalty: float) -> np.ndarray:
        """The factor by which `whiten` scales each component."""
        return np.sqrt(penalty * self.n_genes / (self.values**2 + penalty * self.n_genes))

    def whiten(self, rows: np.ndarray, penalty: float) -> np.ndarray:
        """Rows over the training samples, less the correlation that the ridge implies."""
        damped = (1 - self.whitening(penalty))[:, None] * self.samples
        return rows - np.linalg.multi_dot([rows, self.samples.T, damped])


def ridge_scores(ridge: Ridge, z: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return ridge.coefficients @ (ridge.axes @ z)


def ridge_weights(ridge: Ridge, genes: np.ndarray) -> np.ndarray:
    """Each event's weight on one gene of its own."""
    return np.vecdot(ridge.coefficients, ridge.axes.T[genes])
