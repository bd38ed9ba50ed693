"""Before and after."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result
from genotell.figures.crowds import CROWD
from genotell.figures.groups import coloured_points
from genotell.figures.panels import on_panel, side_by_side
from genotell.figures.style import COLOURS, MUTED, PALETTE, empty, figure, plain

_STAGES = {
    "given": ("As given", MUTED, "dot"),
    "normalised": ("Normalised", COLOURS["deletion"], "solid"),
    "corrected": ("After ComBat", PALETTE[1], "dash"),
}


def _profiles(result: Result) -> dict[str, pl.DataFrame]:
    """By the title of each stage, with a batch column."""
    batches = result.table("samples").select("sample", "batch")
    table = result.table("profiles").join(batches, on="sample", maintain_order="left").collect()
    stages = table.partition_by("stage", as_dict=True)
    return {_STAGES[stage][0]: part for (stage,), part in stages.items()}


def distributions(result: Result, view: View) -> go.Figure:
    """Each sample's median and quartiles, in the order of the given medians."""
    stages, traces = _profiles(result), []
    order = next(iter(stages.values()))["median"].arg_sort()
    for panel, table in enumerate(stages.values()):
        names = np.array([plain(name) for name in table["sample"][order]], dtype=object)
        for column, colour in zip(
            ("upper_quartile", "median", "lower_quartile"), PALETTE, strict=False
        ):
            name = column.replace("_", " ").capitalize()
            traces.append(
                go.Scatter(
                    y=table[column][order].to_numpy(),
                    x0=1,
                    text=names,
                    hovertemplate=f"%{{text}}<br>{name} %{{y:.2f}}<extra></extra>",
                    mode="lines" if len(order) > CROWD else "markers",
                    line={"color": colour, "width": 1},
                    marker={"color": colour, "size": 4 if len(order) > 50 else 7},
                    name=name,
                    legendgroup=name,
                    showlegend=not panel,
                    **on_panel(panel),
                )
            )
    return side_by_side(traces, list(stages), x="Samples", y="Value", same_y=True)


def spread(result: Result, view: View) -> go.Figure:
    """The standard deviation of genes against their rank. A flat line is a stable variance."""
    if result.record.summary["n_samples"] == 1:
        return empty("One sample has no spread.")
    stages = result.table("spread").collect().partition_by("stage", as_dict=True)
    lines = [
        go.Scatter(
            x=table["percentile"].to_numpy(),
            y=table["sd"].to_numpy(),
            mode="lines",
            line={"color": _STAGES[stage][1], "width": 2.5, "dash": _STAGES[stage][2]},
            name=_STAGES[stage][0],
            hovertemplate="%{y:.2f}",
        )
        for (stage,), table in stages.items()
    ]
    yaxis = {"title": "Median standard deviation", "rangemode": "tozero"}
    return figure(lines, xaxis_title="Genes, by percentile of their mean", yaxis=yaxis)


def components(result: Result, view: View) -> go.Figure:
    """The samples' first two principal components, coloured by batch."""
    stages, has_batches = _profiles(result), "n_batches" in result.record.summary
    traces: list[Any] = []
    for panel, table in enumerate(stages.values()):
        colour = pl.col("batch") if has_batches else pl.lit("Samples")
        points = table.select("sample", x="pc1", y="pc2", colour=colour)
        shows = has_batches and not panel
        traces += coloured_points(points, title="Batch", showlegend=shows, **on_panel(panel))
    return side_by_side(traces, list(stages), x="PC1", y="PC2")


def batch_effect(result: Result, view: View) -> go.Figure:
    """How many genes have each share of their variance explained by batch."""
    if "n_batches" not in result.record.summary:
        return empty("No batch column was given.")
    genes = result.table("genes").select(normalised="batch_share", corrected="batch_share_after")
    shares = {c.name: 100 * c.drop_nulls().to_numpy() for c in genes.collect() if c.count()}
    top = max((values.max() for values in shares.values()), default=0)
    edges = np.linspace(0, max(top, 1), 61)
    bars = [
        go.Bar(
            x=(edges[1:] + edges[:-1]) / 2,
            y=np.histogram(values, edges)[0],
            marker={"color": _STAGES[stage][1], "opacity": 0.65, "line_width": 0},
            name=_STAGES[stage][0],
            hovertemplate="%{y:,} genes near %{x:.1f}%",
        )
        for stage, values in shares.items()
    ]
    xaxis = {"title": "Variance explained by batch", "ticksuffix": "%"}
    return figure(bars, barmode="overlay", bargap=0, xaxis=xaxis, yaxis_title="Genes")
