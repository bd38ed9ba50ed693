"""Making one row of the rows that stand for the same gene, and mapping other ids to genes."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from genotell.data.datasets import Dataset, Expression, Facts, GeneMatrix, Methylation, positions
from genotell.data.kinds import LINEAR_UNITS
from genotell.errors import InputError
from genotell.genome.names import identify

Merge = Literal["sum", "mean", "max"]

_TRANSCRIPT = r"^(ENST\d|[NX][MR]_\d|UC\d{3}[A-Z]{3})"


@dataclass(frozen=True, kw_only=True)
class IdMap(Dataset):
    """The genes of probes, transcripts or miRNAs."""

    kind = "id_map"
    pairs: pl.DataFrame
    """Columns id, gene and symbol. An id may have several genes."""

    def facts(self) -> Facts:
        return {"n_ids": self.pairs["id"].n_unique(), "n_genes": self.pairs["symbol"].n_unique()}

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return self.pairs

    def fits(self, matrix: GeneMatrix) -> bool:
        """Whether it has any of the matrix's ids."""
        known = self.pairs.select(_key("id")).to_series().implode()
        return matrix.genes.select(_key("gene").is_in(known).any()).item()


def _key(column: str) -> pl.Expr:
    """An id in upper case, and a transcript's without its version."""
    upper = pl.col(column).str.to_uppercase()
    return (
        pl.when(upper.str.contains(_TRANSCRIPT))
        .then(upper.str.extract(r"^([^.|]+)"))
        .otherwise(upper)
    )


def pair_up(rows: pl.DataFrame) -> pl.DataFrame:
    """`IdMap.pairs` from columns id and genes, in which arrays' annotations list several."""
    names = pl.col("genes").str.extract_all(r"[^\s;,/]*[\w][^\s;,/]*")
    pairs = rows.select("id", name=names).explode("name").drop_nulls()
    known = identify(pairs["name"].unique().to_list()).rename({"id": "name"})
    pairs = pairs.join(known, on="name", maintain_order="left").filter(pl.col("symbol") != "NA")
    return pairs.unique(["id", "symbol"], maintain_order=True).select("id", "gene", "symbol")


def merge_rows(symbols: pl.Series, values: np.ndarray, merge: Merge) -> np.ndarray:
    """A row for each distinct symbol, in order of appearance. Missing values take no part."""
    indexed = symbols.to_frame("symbol").with_row_index()
    groups = indexed.group_by("symbol", maintain_order=True).agg("index")["index"]
    if len(groups) == len(symbols):
        return values
    merged = values[groups.list.first().to_numpy()]
    for gene in (groups.list.len() > 1).arg_true():
        rows = values[groups[gene].to_numpy()]
        if merge == "max":
            merged[gene] = np.fmax.reduce(rows)
            continue
        n_known = np.isfinite(rows).sum(axis=0)
        divisor = np.where(n_known, n_known if merge == "mean" else 1, np.nan)
        merged[gene] = np.nansum(rows, axis=0, dtype=np.float64) / divisor
    return merged


def gene_pairs(matrix: GeneMatrix, id_map: IdMap) -> pl.DataFrame:
    """Each gene of each of the matrix's rows: columns probe, key, id, gene and symbol."""
    rows = matrix.genes.select(probe="symbol", key=_key("gene"))
    pairs = rows.join(id_map.pairs.with_columns(key=_key("id")), on="key", maintain_order="left")
    return pairs.unique(["probe", "symbol"], maintain_order=True)


def map_ids[MatrixT: GeneMatrix](matrix: MatrixT, id_map: IdMap) -> MatrixT:
    """A matrix of other ids as one of genes. Methylation keeps its probes, and learns their genes.

    Counts, and transcripts on a linear scale, add up; probes are averaged. An id of several
    genes measures none of them, and is left out.
    """
    pairs = gene_pairs(matrix, id_map)
    if isinstance(matrix, Methylation) and pairs.height:
        return replace(matrix, probes=pairs.select("probe", "gene", "symbol"))
    if not (pairs := pairs.filter(pl.len().over("probe") == 1)).height:
        raise InputError(
            f"The mapping table (first ids: {', '.join(id_map.pairs['id'].head(3))}) has none of "
            f"the {matrix.kind}'s ids ({', '.join(matrix.genes['gene'].head(3))}).",
            code="no_shared_genes",
        )
    are_transcripts = pairs["key"].str.contains(_TRANSCRIPT).all()
    adds_up = isinstance(matrix, Expression) and (
        matrix.units == "counts" or (are_transcripts and matrix.units in LINEAR_UNITS)
    )
    mapped = by_gene(matrix, pairs, "sum" if adds_up else "mean")
    notice = (
        f"{pairs.height:,} of {matrix.genes.height:,} ids were mapped to {mapped.genes.height:,} "
        f"genes and {'added up' if adds_up else 'averaged'}; the rest have no gene, or several."
    )
    return replace(mapped, notices=[notice])


def by_gene[MatrixT: GeneMatrix](matrix: MatrixT, pairs: pl.DataFrame, merge: Merge) -> MatrixT:
    """The matrix with a row for each gene of `pairs`, which has columns probe, gene and symbol."""
    values = matrix.values[positions(pairs["probe"], matrix.genes["symbol"])]
    ids = pairs.select(id="probe", gene="gene", symbol="symbol", match=pl.lit("id"))
    return replace(matrix, ids=ids, values=merge_rows(pairs["symbol"], values, merge))
