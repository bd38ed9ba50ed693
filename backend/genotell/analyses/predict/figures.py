"""The figures of a prediction, drawn from its tables."""

from typing import cast

import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures.charts import ranked_bars
from genotell.figures.points import EVENT_COLOURS, genome_track, plural
from genotell.figures.style import COLOURS, GUIDE, MARK, MUTED, PALETTE, empty, figure, level, plain
from genotell.genome import Build
from genotell.genome.names import is_gene

_MOST_SAMPLES = 60
_MOST_MUTATIONS = 15
_IS_COPY_NUMBER = pl.col("alteration").is_in(["amplification", "deletion"])


def calls(result: Result, view: View) -> go.Figure:
    """How many mutations and copy-number regions were called in each of the first samples."""
    samples = result.table("samples").select("sample").head(_MOST_SAMPLES)
    kinds = [(pl.col("alteration") == kind).sum().alias(kind) for kind in EVENT_COLOURS]
    counts = result.table("findings").group_by("sample").agg(kinds)
    table = samples.join(counts, on="sample", how="left", maintain_order="left").collect()
    bars = [
        go.Bar(
            x=[plain(sample) for sample in table["sample"]],
            y=table[kind].fill_null(0).to_list(),
            customdata=table.select("sample").rows(),
            name=plural(kind),
            marker_color=colour,
        )
        for kind, colour in EVENT_COLOURS.items()
        if kind in COLOURS or table[kind].sum()
    ]
    is_cut = table.height < int(result.record.summary["n_samples"])
    xaxis = {"type": "category", "title": f"The first {_MOST_SAMPLES} samples" if is_cut else None}
    return figure(bars, barmode="stack", xaxis=xaxis, yaxis_title="Mutations and regions called")


def mutations(result: Result, view: View) -> go.Figure:
    """A sample's likeliest mutations among those that can be called, beside their prevalence."""
    top = _of_sample(result, view).filter(pl.col("call") != "no call", ~_IS_COPY_NUMBER)
    top = top.sort("probability", descending=True).head(_MOST_MUTATIONS)
    if not top.height:
        return empty("The model has no mutation that it can call here.")
    colours = [COLOURS["mutation"] if call == "altered" else MUTED for call in top["call"]]
    plot = ranked_bars(
        top["gene"].to_list(), top["probability"].to_list(), colours, title="Probability"
    )
    plot.update_traces(customdata=top.select("gene", "alteration").rows())
    plot.add_scatter(
        x=top["prevalence"].to_list(),
        y=plot.data[0].y,
        mode="markers",
        marker={
            "symbol": "diamond",
            "size": 8,
            "color": PALETTE[1],
            "line": {"color": "white", "width": 1},
        },
        name="Prevalence in the training cohort",
        hovertemplate="Prevalence %{x:.2f}<extra></extra>",
    )
    plot.add_shape(type="line", x0=0.5, x1=0.5, yref="paper", y0=0, y1=1, line=GUIDE)
    return plot.update_layout(xaxis_range=[0, 1], showlegend=True)


def genome(result: Result, view: View) -> go.Figure:
    """A sample's probability of each amplification and deletion that can be called."""
    events = _of_sample(result, view).filter(pl.col("call") != "no call", _IS_COPY_NUMBER)
    if not events.height:
        return empty("The model has no copy-number event that it can call here.")
    points = events.with_columns(
        y="probability", strong=pl.col("call") == "altered", marked=is_gene(view.gene or "")
    )
    build = cast(Build, result.record.summary["genome"])
    plot = genome_track(points, build, value="Probability", weak="Wild type")
    return plot.add_shape(level(0.5)).update_yaxes(range=[-0.03, 1.03])


def contributions(result: Result, view: View) -> go.Figure:
    """The genes that do most for one call."""
    about = {"sample": view.sample, "gene": view.gene, "alteration": view.alteration}
    rows = result.table("contributions").filter(**about).collect()
    if not rows.height:
        return empty("This sample has no call to explain for that event.")
    names = [f"{gene} (z = {z:+.1f})" for gene, z in rows.select("predictor", "z").rows()]
    values = rows["contribution"].to_list()
    colours = [COLOURS["amplification" if value > 0 else "deletion"] for value in values]
    return ranked_bars(names, values, colours, title="Added to the log odds of the alteration")


def distances(result: Result, view: View) -> go.Figure:
    """Each sample's distance from the training cohort, nearest first, against the limit."""
    samples = result.table("samples").drop_nulls("distance").sort("distance").collect()
    if not samples.height:
        return empty("No sample could be put on the model's scale.")
    points = go.Scatter(
        x=list(range(1, samples.height + 1)),
        y=samples["distance"].to_list(),
        text=[plain(sample) for sample in samples["sample"]],
        customdata=samples.select("sample").rows(),
        mode="markers",
        marker_color=[MARK if reason else COLOURS["mutation"] for reason in samples["reason"]],
        marker_symbol=["x" if reason else "circle" for reason in samples["reason"]],
        hovertemplate="%{text}<br>Distance %{y:.2f}<extra></extra>",
    )
    plot = figure([points], xaxis_title="Samples, nearest first", yaxis_title="Distance")
    limit = level(float(result.record.summary["distance_limit"]))
    return plot.add_shape(limit | {"label": {"text": "No calls beyond", "textposition": "start"}})


def _of_sample(result: Result, view: View) -> pl.DataFrame:
    if view.sample not in result.table("samples").collect()["sample"].to_list():
        raise NotFoundError(f"This run has no sample {view.sample!r}.")
    events = result.table("events").drop("auroc", "prevalence")
    rows = result.table("predictions").filter(sample=view.sample)
    rows = rows.join(events, on=["gene", "alteration"], maintain_order="left")
    return rows.filter(~(pl.col("likely_passenger") & view.hide_passengers)).collect()
