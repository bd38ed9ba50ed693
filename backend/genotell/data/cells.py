"""Single cells, whose matrices stay sparse."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from genotell.data.datasets import Expression, Facts, GeneData, positions
from genotell.data.kinds import Units
from genotell.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_DENSE_VALUES = 500_000_000
_CELLS_AT_ONCE = 2048


@dataclass(frozen=True)
class SparseRows:
    """A matrix in compressed sparse rows, as arrays that can be stored."""

    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray
    n_columns: int

    def __post_init__(self) -> None:
        self.matrix.check_format(full_check=True)

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        values = matrix.data.astype(np.float32, copy=False)
        return cls(values, matrix.indices, matrix.indptr, matrix.shape[1])

    @property
    def matrix(self) -> csr_array:
        """SciPy's view of the same memory."""
        from scipy.sparse import csr_array

        shape = len(self.starts) - 1, self.n_columns
        return csr_array((self.values, self.columns, self.starts), shape=shape)


@dataclass(frozen=True, kw_only=True)
class Cells(GeneData):
    """Expression of single cells. Its `samples` are their barcodes."""

    kind = "cells"
    counts: SparseRows
    """Cells × `genes`."""
    units: Units
    metadata: pl.DataFrame | None = None
    """A row for each cell, with Float64 and String columns."""
    guide_counts: SparseRows | None = None
    """Cells × `guides`, from a guide-capture library."""
    guides: pl.DataFrame | None = None
    """Columns guide and target; the second is null if the file does not say."""

    @classmethod
    def of(cls, expression: Expression) -> Self:
        """A table of counts, taken as cells."""
        from scipy.sparse import csr_array

        return cls(
            samples=expression.samples,
            ids=expression.ids,
            counts=SparseRows.of(csr_array(np.nan_to_num(expression.values).T)),
            units=expression.units,
            notices=expression.notices,
        )

    def as_expression(self) -> Expression:
        """The cells as the samples of a dense matrix."""
        counts = self.counts.matrix
        if counts.shape[0] * counts.shape[1] > MAX_DENSE_VALUES:
            raise InputError(
                f"{counts.shape[0]:,} cells × {counts.shape[1]:,} genes are too many for an "
                f"analysis of bulk samples, which takes {MAX_DENSE_VALUES:,} values.",
                code="too_large",
                hint="Choose fewer cells.",
            )
        values = np.empty(counts.shape[::-1], dtype=np.float32)
        for first in range(0, len(self.samples), _CELLS_AT_ONCE):
            chunk = slice(first, first + _CELLS_AT_ONCE)
            values[:, chunk] = counts[chunk].toarray().T
        return Expression(
            samples=self.samples,
            ids=self.ids,
            values=values,
            units=self.units,
            units_detected=True,
            notices=self.notices,
        )

    def only(self, samples: list[str]) -> Self:
        rows = positions(pl.Series(samples, dtype=pl.String), pl.Series(self.samples))
        return replace(
            self,
            samples=samples,
            counts=SparseRows.of(self.counts.matrix[rows]),
            metadata=None if self.metadata is None else self.metadata[rows],
            guide_counts=self.guide_counts and SparseRows.of(self.guide_counts.matrix[rows]),
        )

    def facts(self) -> Facts:
        return super().facts() | {"units": self.units}

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return self.only(self.samples[:most_samples]).as_expression().table()
