"""Seurat's normalisation and regression, on counts that stay sparse (Satija et al., 2015).

Regressed values are dense, so they are never held for all cells. What is kept is each gene's
regression, from which any block of cells can be made.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

LIBRARY_SIZE = 10_000
CLIP = 10
_CELLS_AT_ONCE = 1024


def in_blocks(cells: np.ndarray) -> Iterator[np.ndarray]:
    """`cells` in order, few enough at a time to be made dense."""
    return (cells[at : at + _CELLS_AT_ONCE] for at in range(0, len(cells), _CELLS_AT_ONCE))


@dataclass(frozen=True)
class LogCounts:
    """Some rows of cells × genes as ln(1 + 10,000 × count / the cell's total), made on demand."""

    counts: csr_array
    rows: np.ndarray
    totals: np.ndarray | None
    """Of each of `rows`. None if the values are on a log scale already."""

    def take(self, cells: np.ndarray, genes: np.ndarray | None = None) -> csr_array:
        """`cells` are positions in `rows`."""
        block = self.counts[self.rows[cells]]
        if genes is not None:
            block = block[:, genes]
        if self.totals is not None:
            factors = (LIBRARY_SIZE / self.totals[cells]).astype(np.float32)
            block.data = np.log1p(block.data * np.repeat(factors, np.diff(block.indptr)))
        return block

    def blocks(self) -> Iterator[tuple[np.ndarray, csr_array]]:
        """Every cell once."""
        return ((cells, self.take(cells)) for cells in in_blocks(np.arange(len(self.rows))))


@dataclass(frozen=True)
class Moments:
    """Of each gene, over all cells."""

    mean: np.ndarray
    squares: np.ndarray
    """The sum of squared deviations from the mean."""
    n_detected: np.ndarray

    @classmethod
    def of(cls, values: LogCounts) -> Moments:
        n_genes = values.counts.shape[1]
        sums = np.zeros((3, n_genes))
        for _, block in values.blocks():
            genes, logs = block.indices.astype(np.intp), block.data.astype(np.float64)
            sums += [np.bincount(genes, each, n_genes) for each in (logs, logs**2, logs != 0)]
        mean = sums[0] / len(values.rows)
        return cls(mean, sums[1] - mean * sums[0], sums[2].astype(np.int64))


@dataclass(frozen=True)
class Scaling:
    """Each gene's least-squares residual on some covariates, as a z-score clipped at +10."""

    genes: np.ndarray
    """Their columns in the counts."""
    design: np.ndarray
    """Cells × terms: ones, and an orthonormal basis of the centred covariates."""
    coefficients: np.ndarray
    """Terms × `genes`."""
    sd: np.ndarray
    """Infinite for a gene that is constant, which thereby scores zero."""

    @classmethod
    def fit(cls, values: LogCounts, moments: Moments, covariates: np.ndarray) -> Scaling:
        """For all genes, given cells × covariates. Those may be none, constant or redundant."""
        n_cells = len(covariates)
        deviations = covariates - covariates.mean(axis=0)
        deviations /= np.maximum(np.linalg.norm(deviations, axis=0), 1e-9)
        basis, lengths, _ = np.linalg.svd(deviations, full_matrices=False)
        basis = basis[:, lengths > 1e-4]
        slopes = np.zeros((moments.mean.size, basis.shape[1]))
        for cells, block in values.blocks() if basis.size else ():
            slopes += block.T @ basis[cells]
        left = moments.squares - np.vecdot(slopes, slopes)
        varies = left > 1e-9 * (moments.squares + n_cells * moments.mean**2)
        return cls(
            np.arange(moments.mean.size),
            np.c_[np.ones(n_cells), basis].astype(np.float32),
            np.vstack([moments.mean, slopes.T]).astype(np.float32),
            np.sqrt(np.where(varies, left, np.inf) / (n_cells - 1)).astype(np.float32),
        )

    def only(self, genes: np.ndarray) -> Scaling:
        """The same for the genes at these positions."""
        return replace(
            self,
            genes=self.genes[genes],
            coefficients=self.coefficients[:, genes],
            sd=self.sd[genes],
        )

    def apply(self, values: LogCounts, cells: np.ndarray) -> np.ndarray:
        """`cells` × `genes`."""
        z = values.take(cells, self.genes).toarray()
        z -= self.design[cells] @ self.coefficients
        z /= self.sd
        return np.minimum(z, CLIP, out=z)
