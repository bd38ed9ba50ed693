"""Pictures of a network, from its table of edges."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.errors import NotFoundError
from genotell.figures.graphs import graph
from genotell.figures.style import COLOURS, MARK, MUTED, PALETTE, empty, figure

MODE_COLOURS = {
    "Activated": COLOURS["amplification"],
    "Repressed": COLOURS["deletion"],
    "No direction": MUTED,
}
_MOST_TARGETS = 40
_MOST_PARTNERS = 6


def mode_name(mode: pl.Expr) -> pl.Expr:
    """The key of `MODE_COLOURS`."""
    return mode.sign().replace_strict({1: "Activated", -1: "Repressed"}, default="No direction")


def regulon_sizes(regulons: pl.DataFrame) -> go.Figure:
    """How many regulators have so many targets."""
    if regulons.is_empty():
        return empty("The network has no edges.")
    bars = go.Histogram(x=regulons["n_targets"].to_numpy(), nbinsx=50, marker_color=PALETTE[0])
    return figure([bars], xaxis_title="Targets", yaxis_title="Regulators", bargap=0.05)


def regulon_graph(network: pl.LazyFrame, regulator: str) -> go.Figure:
    """A regulator's strongest targets, and the other regulators that share most of those."""
    own = edges_of(network, regulator).sort("weight", "mi", descending=True, nulls_last=True)
    own = own.head(_MOST_TARGETS)
    sharing = network.filter(
        pl.col("target").is_in(own["target"].implode()), pl.col("regulator") != own["regulator"][0]
    ).collect()
    counts = sharing.group_by("regulator").len().filter(pl.col("len") > 1)
    partners = counts.sort("len", "regulator", descending=True)["regulator"].head(_MOST_PARTNERS)
    edges = pl.concat([own, sharing.filter(pl.col("regulator").is_in(partners.implode()))])
    edges = edges.select("target", source="regulator", group=mode_name(pl.col("mode")))

    is_regulator = pl.col("id").is_in(edges["source"].implode())
    nodes = pl.concat([edges["source"], edges["target"]]).unique(maintain_order=True).to_frame("id")
    nodes = nodes.with_columns(
        label="id",
        hover="id",
        size=pl.when(is_regulator).then(18).otherwise(9),
        group=pl.when(is_regulator).then(pl.lit("Regulator")).otherwise(pl.lit("Target")),
    )
    return graph(nodes, edges, MODE_COLOURS | {"Regulator": MARK, "Target": MUTED})


def edges_of(table: pl.LazyFrame, regulator: str) -> pl.DataFrame:
    """The rows of the regulator that a user means."""
    rows = table.filter(pl.col("regulator").str.to_uppercase() == regulator.upper()).collect()
    if rows.is_empty():
        raise NotFoundError(f"This run has no regulator {regulator!r}.")
    return rows


def similar_together(values: np.ndarray) -> np.ndarray:
    """An order of a heatmap's rows: around the plane of their first two principal components."""
    if min(values.shape) < 2:
        return np.argsort(-values[:, 0], kind="stable")
    left, sizes, _ = np.linalg.svd(np.nan_to_num(values), full_matrices=False)
    return np.argsort(np.arctan2(*(left * sizes).T[:2]), kind="stable")
