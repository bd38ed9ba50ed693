"""Methylation, and telling beta values, M-values and states apart."""

import numpy as np
import polars as pl

from genotell.data.datasets import Methylation, varies
from genotell.data.kinds import ReadOptions
from genotell.data.merging import pair_up
from genotell.formats.matrices.matrix import Matrix
from genotell.formats.source import Source
from genotell.formats.text.numbers import looks_numeric
from genotell.formats.text.table import Table
from genotell.genome.names import gene_likeness

_MOST_STATES = 6
_SAMPLES_TO_SHOW_STATES = 12
_ROWS_TO_SAMPLE = 500
_LARGEST_M_VALUE = 25


def are_states(values: np.ndarray) -> bool:
    """Whether each row has a few distinct values, which are differences of beta values."""
    rows = np.sort(values[:: len(values) // _ROWS_TO_SAMPLE + 1], axis=1)
    n_steps = (np.diff(rows, axis=1) > 0).sum(axis=1)
    is_bounded = np.nanmin(values) > -1 and np.nanmax(values) < 1
    has_enough = values.shape[1] >= _SAMPLES_TO_SHOW_STATES
    return bool(is_bounded and has_enough and 0 < n_steps.max() < _MOST_STATES)


def as_methylation(
    source: Source, matrix: Matrix, options: ReadOptions, probes: pl.DataFrame | None = None
) -> Methylation:
    """Take a file's matrix as beta values or states. M-values are converted only when declared."""
    units = options.methylation_units or ("states" if are_states(matrix.values) else "beta")
    low, high, wording = {
        "beta": (0, 1, "a beta value"),
        "states": (-1, 1, "a state"),
        "m_value": (-_LARGEST_M_VALUE, _LARGEST_M_VALUE, "an M-value"),
    }[units]
    if (outside := (matrix.values < low) | (matrix.values > high)).any():
        raise source.error(
            f"{matrix.cell(outside)}, but {wording} lies from {low} to {high}.",
            code="wrong_units",
            hint="Correct the value, or set the methylation units.",
            option="methylation_units",
        )
    ids, values = matrix.by_gene("mean")
    notices = list(matrix.notices)
    if units == "m_value":
        values = 1 / (1 + np.exp2(-values))
        notices.append("M-values were converted to beta values.")
    is_flat = ~varies(values, axis=0)
    if units != "states" and len(values) > 2 and is_flat.any():
        flat = ", ".join(np.array(matrix.samples)[is_flat][:10])
        notices.append(f"These samples have one value for all rows, as if they failed: {flat}.")
    return Methylation(
        samples=matrix.samples,
        ids=ids,
        values=values,
        genes_in=matrix.genes_in,
        units="states" if units == "states" else "beta",
        probes=probes,
        notices=notices,
    )


def probes_in(table: Table) -> pl.DataFrame | None:
    """The genes that a matrix gives its own probes, in a column beside them."""
    first, *rows = [row.cells for row in table.head]
    columns = (
        n for n in range(1, min(len(first), 6)) if _are_genes([row[n] for row in rows if row[n:]])
    )
    if not (rows and rows[0][0].startswith("cg")) or (column := next(columns, None)) is None:
        return None
    pairs = pair_up(table.columns(id=0, genes=column).filter(pl.col("genes") != "Gene_Symbol"))
    return pairs.select(pl.col("id").str.to_uppercase().alias("probe"), "gene", "symbol")


def _are_genes(cells: list[str]) -> bool:
    return (
        gene_likeness([cell.partition(";")[0] for cell in cells if not looks_numeric(cell)]) > 0.5
    )
