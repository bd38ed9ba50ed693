"""The network, and how its communities and drivers spread over cohorts."""

from itertools import cycle

import plotly.graph_objects as go
import polars as pl

from genotell.analyses.communities import CommunityView
from genotell.analyses.communities.files import network_parts
from genotell.analyses.result import Result
from genotell.figures.graphs import graph
from genotell.figures.heatmaps import count_grid
from genotell.figures.style import MUTED, PALETTE, empty

_TOP_DRIVERS = 30


def _cohorts(result: Result) -> pl.Series:
    return result.table("modules").select("cohort").unique(maintain_order=True).collect()["cohort"]


def _titles(result: Result) -> dict[str, str]:
    """By each community's number, as text."""
    named = result.table("clusters").drop_nulls("name").select("cluster", "name").collect()
    return {str(number): f"{number}. {name}" for number, name in named.rows()}


def network(result: Result, view: CommunityView) -> go.Figure:
    nodes, edges = network_parts(result)
    if edges.is_empty():
        return empty("No two modules overlap.")
    is_top = pl.col("y").rank("ordinal", descending=True).over("cluster") == 1
    nodes = nodes.with_columns(
        group="cohort",
        size=7,
        label=pl.when(is_top).then(pl.col("community").cast(pl.String)).fill_null(""),
        hover=pl.format("{} {}: {}", "cohort", "module", "name"),
    )
    colours = {"Shared genes": MUTED} | dict(zip(_cohorts(result), cycle(PALETTE)))
    plot = graph(nodes, edges.with_columns(group=pl.lit("Shared genes")), colours)
    return plot.update_layout(height=700)


def composition(result: Result, view: CommunityView) -> go.Figure:
    modules = result.table("communities").collect()
    if modules.is_empty():
        return empty("There is no community.")
    pairs = modules.select(row=pl.col("community").cast(pl.String), column="cohort")
    return count_grid(pairs, _cohorts(result), value="Modules", label=_titles(result).__getitem__)


def drivers(result: Result, view: CommunityView) -> go.Figure:
    """Those of most cohorts, with their modules in each and how they are altered there."""
    programs = result.table("programs").with_columns(row=pl.first("driver").over("symbol"))
    if view.community is not None:
        programs = programs.filter(community=view.community)
    is_known = "direction" in programs.collect_schema()
    pairs = programs.select(
        "row",
        column="cohort",
        note=pl.col("direction").str.replace_all(",", ", ") if is_known else None,
    ).collect()
    ranked = result.table("driver_matrix").select(row="driver").collect()
    pairs = ranked.join(pairs, on="row", maintain_order="left_right")
    pairs = pairs.sort(pl.n_unique("column").over("row"), descending=True, maintain_order=True)
    if pairs.is_empty():
        return empty("These modules have no drivers.")
    return count_grid(pairs, _cohorts(result), value="Modules", most_rows=_TOP_DRIVERS)
