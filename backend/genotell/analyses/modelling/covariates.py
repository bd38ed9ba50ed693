"""What else about a patient could pass for an event: burden, aneuploidy and clinical columns."""

from typing import Any

import numpy as np
import polars as pl

from genotell.analyses.modelling.events import IS_COPY_NUMBER, Dna, Events
from genotell.analyses.pipeline import Job
from genotell.data.custom_events import CustomEvent
from genotell.errors import InputError
from genotell.methods.audit import Covariate
from genotell.methods.blocks import row_blocks

_LEAST_GENES = 50
"""Among fewer genes, a count says more about those genes than about the genome."""
_GENES_AT_ONCE = 200
_MOST_LEVELS = 40
_MOST_NUMERIC_LEVELS = 6


def find_covariates(
    job: Job[Any],
    dna: Dna,
    events: Events,
    genes: pl.DataFrame,
    ratios: np.ndarray,
    columns: list[str],
) -> list[Covariate]:
    """The clinical `columns`, and whatever the DNA allows. `ratios` belong to `genes`."""
    table = job.clinical.about(dna.patients["sample"].to_list(), columns)
    found = [_clinical(column, events.table.height) for column in table]
    if (mutations := job.inputs.get("mutations")) and mutations.genes.height >= _LEAST_GENES:
        found.append(_burden(dna, events, mutations.genes["symbol"]))
    if "copy_number" in job.inputs and np.isfinite(ratios).any(axis=1).sum() >= _LEAST_GENES:
        found.append(_aneuploidy(events.table, genes, ratios))
    return found


def _burden(dna: Dna, events: Events, symbols: pl.Series) -> Covariate:
    """The number of mutated genes, not counting an event's own."""
    status = dna.mutated(symbols)
    total = np.where(np.isnan(status).all(axis=0), np.nan, np.count_nonzero(status == 1, axis=0))
    counted = ~events.table.select(IS_COPY_NUMBER).to_numpy()[:, 0]
    own = np.nan_to_num(events.values[counted])
    for row, text in enumerate(events.table["definition"].filter(counted)):
        if text:
            genes = pl.Series(sorted({term.gene for term in CustomEvent.parse(text).terms}))
            own[row] = np.nansum(dna.mutated(genes), axis=0)
    versions = np.vstack([total, total - own], dtype=np.float32)
    return Covariate("mutation burden", versions, counted * np.cumsum(counted), [])


def _aneuploidy(events: pl.DataFrame, genes: pl.DataFrame, ratios: np.ndarray) -> Covariate:
    """The mean size of the log2 ratios, capped at 1, on all chromosomes but an event's own."""
    number = (pl.col("chrom").to_physical().cast(pl.Int64) + 1).fill_null(0)
    of_genes, of_events = (table.select(number).to_numpy()[:, 0] for table in (genes, events))
    others = (of_genes != np.arange(of_events.max() + 1)[:, None]).astype(np.float32)
    counts, sizes = np.zeros((2, len(others), ratios.shape[1]), dtype=np.float32)
    for some in row_blocks(*ratios.shape, least=_GENES_AT_ONCE):
        known = np.isfinite(ratios[some])
        counts += others[:, some] @ known
        sizes += others[:, some] @ (np.fmin(np.abs(ratios[some]), 1) * known)
    return Covariate("aneuploidy", sizes / np.where(counts, counts, np.nan), of_events, [])


def _clinical(column: pl.Series, n_events: int) -> Covariate:
    levels = column.drop_nulls().unique().sort()
    if len(levels) < 2 or (len(levels) > _MOST_LEVELS and not column.dtype.is_numeric()):
        raise InputError(
            f"Among the patients, the covariate {column.name!r} has {len(levels)} different "
            f"values; it needs from 2 to {_MOST_LEVELS}, or numbers.",
            code="bad_covariate",
            option="covariates",
        )
    names = []
    if not column.dtype.is_numeric() or len(levels) <= _MOST_NUMERIC_LEVELS:
        names = [f"{level:g}" if isinstance(level, float) else level for level in levels]
        column = column.rank("dense") - 1
    values = column.cast(pl.Float64).to_numpy()[None]
    return Covariate(column.name, values, np.zeros(n_events, dtype=np.int64), names)
