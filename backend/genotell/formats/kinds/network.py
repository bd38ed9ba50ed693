"""Networks, as ARACNe, VIPER's regulons and other tools list their edges, and their exports."""

from typing import get_args

import polars as pl

from genotell.data.kinds import ReadOptions, Units
from genotell.data.network import Network, Reference
from genotell.formats.exports import gmt, graphml
from genotell.formats.matrices.matrix import identify_rows
from genotell.formats.text.numbers import is_missing
from genotell.formats.text.records import has_columns, read_records, refuse_unless, with_numbers
from genotell.formats.text.table import Table
from genotell.genome.names import gene_likeness

_ENDS = {
    "regulator": ("regulator", "regulator.values", "tf", "source", "from"),
    "target": ("target", "target.values", "to"),
}
_MEASURES = {
    "mi": ("mi", "mi.values"),
    "mode": ("mode", "tfmode", "mor", "scc", "scc.values", "spearman", "correlation"),
    "weight": ("weight", "likelihood", "importance"),
}
_REFERENCE = {name: (name,) for name in ("target_mean", "target_sd", "units")}


def is_network(table: Table) -> bool:
    """Whether the header names regulators and targets."""
    return has_columns(table, _ENDS)


def read_network(table: Table, options: ReadOptions) -> Network:
    """Read edges. Without a header, the columns are regulator, target and mutual information."""
    if not is_network(table) and gene_likeness(table.header[:2]) > 0.3:
        table.assume_header(["regulator", "target", "mi"])
    rows = read_records(table, _ENDS, _MEASURES | _REFERENCE)
    rows = with_numbers(table, rows, [*_MEASURES, "target_mean", "target_sd"], options.decimal)
    if "mode" not in rows.columns and "weight" in rows.columns and (rows["weight"] < 0).any():
        rows = rows.with_columns(mode=pl.col("weight").sign(), weight=pl.col("weight").abs())
    rows = rows.with_columns(**{n: pl.lit(None, pl.Float64) for n in _MEASURES if n not in rows})
    is_sound = pl.all_horizontal(
        ~is_missing(pl.col(*_ENDS)),
        (pl.col("mode").abs() <= 1).fill_null(True),
        pl.col("mi", "weight").is_between(0, float("inf"), closed="left").fill_null(True),
    )
    rule = "an edge needs two genes, a mode from -1 to 1, and weights that are not negative."
    refuse_unless(table, rows, is_sound, rule)

    ids = identify_rows(_names(rows).to_list())
    rows = rows.with_columns(pl.col(*_ENDS).replace_strict(ids["id"], ids["symbol"]))
    edges = rows.select(*_ENDS, *_MEASURES).filter(pl.col("regulator") != pl.col("target"))
    edges = edges.unique([*_ENDS], keep="first", maintain_order=True)
    if not edges.height:
        raise table.source.error("no edge joins two genes.", code="empty_file")
    n_dropped = rows.height - edges.height
    notices = [f"{n_dropped:,} edges were left out: they repeat another, or end where they start."]
    return Network(
        ids=ids, edges=edges, reference=_reference(rows), notices=notices if n_dropped else []
    )


def _names(edges: pl.DataFrame) -> pl.Series:
    return pl.concat([edges[end] for end in _ENDS]).unique(maintain_order=True)


def _reference(rows: pl.DataFrame) -> Reference | None:
    """What `Network.table` wrote of the reference, unless rows of another cohort were added."""
    if not set(_REFERENCE) <= set(rows.columns):
        return None
    genes = rows.select(symbol="target", mean="target_mean", sd="target_sd")
    genes = genes.filter(pl.col("mean").is_finite(), pl.col("sd") > 0).unique(maintain_order=True)
    units, *others = rows["units"].unique()
    if others or units not in get_args(Units) or genes["symbol"].is_duplicated().any():
        return None
    return Reference(units, genes.cast({pl.Float64: pl.Float32}), only_targets=True)


def regulons_as_gmt(edges: pl.DataFrame) -> bytes:
    """Each regulator's targets as a gene set, from the rows of `Network.table`."""
    return gmt(dict(edges.group_by("regulator", maintain_order=True).agg("target").rows()))


def edges_as_graphml(edges: pl.DataFrame) -> bytes:
    """The rows of `Network.table` as a directed graph."""
    names = _names(edges)
    nodes = pl.DataFrame({"name": names, "is_regulator": names.is_in(edges["regulator"].implode())})
    return graphml(nodes, edges.select("target", *_MEASURES, source="regulator"), directed=True)
