"""The figures of co-expression modules."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.result import Result
from genotell.analyses.wgcna import N_HUBS, ModuleView
from genotell.errors import NotFoundError
from genotell.figures.graphs import graph
from genotell.figures.heatmaps import heatmap
from genotell.figures.networks import MODE_COLOURS, similar_together
from genotell.figures.style import MARK, MUTED, PALETTE, empty, figure, level

_MOST_MODULES = 60
_BAND_TICKS = {"tickvals": [0, 1], "ticktext": ["Module", "Cut"]}


def fit(result: Result, view: ModuleView) -> go.Figure:
    """How nearly scale-free the network is at each power."""
    plot = _by_power(result, "fit", "Signed R²")
    return plot.add_shape(level(float(result.record.summary["good_fit"])))


def connectivity(result: Result, view: ModuleView) -> go.Figure:
    """What each power leaves of the genes' connections."""
    plot = _by_power(result, "mean_connectivity", "Mean connectivity")
    return plot.update_yaxes(type="log", dtick=1, exponentformat="power")


def _by_power(result: Result, column: str, title: str) -> go.Figure:
    table, power = result.table("powers").collect(), result.record.summary["power"]
    traces = [
        go.Scatter(
            x=rows["power"].to_list(),
            y=rows[column].to_list(),
            mode="lines+markers",
            marker={"color": colour, "size": size},
            name=f"Power {power}, as used",
            showlegend=colour == MARK,
            hovertemplate="Power %{x}: %{y:.3g}<extra></extra>",
        )
        for rows, colour, size in ((table, PALETTE[0], 6), (table.filter(power=power), MARK, 13))
    ]
    return figure(traces, xaxis_title="Power", yaxis_title=title)


def tree(result: Result, view: ModuleView) -> go.Figure:
    """The dendrogram, over bands for its clusters and the final modules."""
    nodes = result.table("tree").collect()
    top = pl.col("parent_height")
    bottom = pl.col("height").fill_null(top - 0.04 * (top.max() - top.min()))
    # One path, as a browser is slow to draw a line for each of many thousand branches.
    branch = pl.format("M{},{}V{}H{}", "x", bottom.round(5), top.round(5), "parent_x")
    path = nodes.select(branch.str.join()).item()
    leaves = nodes.drop_nulls("module").sort("x")
    bands = _band(leaves["module"], 0), _band(leaves["cut"], 1).update(hoverinfo="skip")
    return figure(
        [go.Scatter(x=[], y=[]), *bands],  # the empty trace gives the path its axes
        shapes=[{"type": "path", "path": path, "line": {"color": MUTED, "width": 0.6}}],
        xaxis={"visible": False, "range": [-1, leaves.height]},
        yaxis={"title": "1 − topological overlap", "domain": [0.2, 1]},
        yaxis2={"domain": [0, 0.17], "showgrid": False} | _BAND_TICKS,
    )


def _band(labels: pl.Series, row: int) -> go.Heatmap:
    """A strip with a cell for each run of genes that share a label, blank where that is 0."""
    lengths, values = labels.rle().struct.unnest().to_numpy().T
    return go.Heatmap(
        x=np.r_[0, lengths.cumsum()] - 0.5,
        y=[row - 0.4, row + 0.4],
        z=np.where(values, (values - 1) % len(PALETTE), np.nan)[None].astype(np.float32),
        customdata=values[None, :, None].tolist(),
        yaxis="y2",
        colorscale=PALETTE,
        zmin=0,
        zmax=len(PALETTE) - 1,
        showscale=False,
        hoverongaps=False,
        hovertext=[[f"Module {value}" for value in values]],
        hoverinfo="text",
    )


def eigengenes(result: Result, view: ModuleView) -> go.Figure:
    """The largest modules in every sample, in standard deviations."""
    table = result.table("eigengenes").head(_MOST_MODULES).collect()
    if table.is_empty():
        return empty("No module was found.")
    samples = table.columns[1:]
    values = table[:, 1:].to_numpy() * np.sqrt(len(samples))
    columns = similar_together(values.T)
    trace = heatmap(
        values[:, columns],
        table["module"].cast(pl.String).to_list(),
        [samples[column] for column in columns],
        value="Eigengene",
        zmin=-3,
        zmax=3,
    )
    return figure(
        [trace],
        xaxis={"type": "category", "showticklabels": False, "ticks": "", "title": "Samples"},
        yaxis={"type": "category", "dtick": 1, "autorange": "reversed", "title": "Module"},
        height=130 + 16 * table.height,
    )


def hubs(result: Result, view: ModuleView) -> go.Figure:
    """The genes that follow the eigengene most closely, and their strongest correlations."""
    members = result.table("modules").filter(module=view.module).drop_nulls("kme").collect()
    if members.is_empty():
        raise NotFoundError(f"This run has no module {view.module}.")
    nodes = members.sort(-pl.col("kme").abs(), "gene").head(N_HUBS)
    nodes = nodes.select(
        id="gene",
        label="gene",
        hover=pl.format("{}: kME {}", "gene", pl.col("kme").round(2)),
        size=6 + 12 * pl.col("kme") ** 4,
        group=pl.when(pl.col("kme") > 0).then(pl.lit("Rises")).otherwise(pl.lit("Falls")),
    )
    shown = pl.all_horizontal(pl.col("gene", "hub").is_in(nodes["id"].implode()))
    edges = result.table("links").filter(shown).collect()
    edges = edges.select(source="gene", target="hub", group=pl.lit("Strong correlation"))
    colours = {"Rises": MODE_COLOURS["Activated"], "Falls": MODE_COLOURS["Repressed"]}
    return graph(nodes, edges, {"Strong correlation": MUTED} | colours)
