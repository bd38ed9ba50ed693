"""What modules are enriched in, and who drives them."""

import plotly.graph_objects as go
import polars as pl

from genotell.analyses.enrichment import SetView
from genotell.analyses.result import Result
from genotell.figures.charts import ranked_bars
from genotell.figures.heatmaps import count_grid
from genotell.figures.style import MUTED, PALETTE, empty, figure, plain
from genotell.methods.naming import IS_HALLMARK, readable

_TOP_DRIVERS = 15


def control(result: Result, view: SetView) -> go.Figure:
    table = result.table("control").collect()
    bars = {"observed": ("Real modules", PALETTE[0]), "shuffled_mean": ("Shuffled", MUTED)}
    traces = [
        go.Bar(
            x=[plain(cohort) for cohort in table["cohort"]],
            y=table[column].to_list(),
            name=name,
            marker_color=colour,
            texttemplate="%{y:.2f}",
            textposition="outside",
            cliponaxis=False,
        )
        for column, (name, colour) in bars.items()
        if table[column].count()
    ]
    return figure(traces, xaxis_type="category", yaxis_title="Enriched sets per module")


def hallmarks(result: Result, view: SetView) -> go.Figure:
    hits = (
        result.table("enrichment")
        .filter(IS_HALLMARK)
        .unique(["cohort", "module", "set"], maintain_order=True)
        .collect()
    )
    if hits.is_empty():
        return empty("No module is enriched in a hallmark.")
    cohorts = result.table("control").collect()["cohort"]
    pairs = hits.select(row="set", column="cohort")
    commonest = pairs.sort(pl.len().over("row"), descending=True, maintain_order=True)
    return count_grid(commonest, cohorts, value="Modules", label=readable)


def set_drivers(result: Result, view: SetView) -> go.Figure:
    top = result.table("set_drivers").filter(pl.col("set") == view.set).head(_TOP_DRIVERS).collect()
    if top.is_empty():
        return empty("No module that has drivers is enriched in this set.")
    bars = ranked_bars(
        top["driver"].to_list(),
        top["n_modules"].to_list(),
        [PALETTE[0]] * top.height,
        title="Enriched modules that it drives",
    )
    bars.update_layout(height=100 + 22 * top.height)
    return bars.update_traces(hovertemplate="%{y}: %{x}<extra></extra>").update_xaxes(dtick=1)
