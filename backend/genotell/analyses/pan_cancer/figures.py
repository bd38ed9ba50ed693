"""The pan-cancer figures, drawn from the table of events."""

import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.modelling.events import LEADS
from genotell.analyses.pan_cancer.classes import by_region
from genotell.analyses.result import Result
from genotell.figures import heatmaps
from genotell.figures.points import EVENT_COLOURS, plural, value_violins
from genotell.figures.style import MARK, MUTED, empty, figure, level, plain
from genotell.genome.names import identify

_MARKS = {"TP53": "diamond", "KRAS": "square"}
_HEATMAP_ROWS = 40
_NOTHING = "No cohort has such events."


def violins(result: Result, view: View) -> go.Figure:
    """Each cohort's AUROCs by type, with counts, and TP53, KRAS and the chosen gene marked."""
    events = _events(result, view).with_columns(y="auroc", text="gene")
    if not events.height:
        return empty(_NOTHING)
    groups = events.partition_by("cohort", "alteration", as_dict=True)
    plot = value_violins(
        [("", table, EVENT_COLOURS[str(kind)]) for (_, kind), table in groups.items()],
        value="AUROC",
        most_points=60,
    )
    placed = pl.concat(table.with_columns(x=x) for x, table in enumerate(groups.values()))
    for kind in placed["alteration"].unique(maintain_order=True):
        plot.add_scatter(
            x=[None], y=[None], mode="markers", marker_color=EVENT_COLOURS[kind], name=plural(kind)
        )
    for gene, symbol in (_MARKS | {_symbol(view): "star"}).items():
        if (marked := placed.filter(gene=gene)).height:
            plot.add_scatter(
                x=marked["x"].to_list(),
                y=marked["y"].to_list(),
                mode="markers",
                marker={
                    "symbol": symbol,
                    "size": 10,
                    "color": MARK,
                    "line": {"color": "white", "width": 1},
                },
                name=plain(gene),
                hovertemplate="AUROC %{y:.3f}",
            )
    above = {"y": 1.04, "showarrow": False, "font_size": 11}
    counts = [
        above | {"x": x, "text": f"{table.height:,}"} for x, table in enumerate(groups.values())
    ]
    ticks = placed.group_by("cohort", maintain_order=True).agg(
        (pl.col("x").min() + pl.col("x").max()) / 2
    )
    plot.update_xaxes(tickvals=ticks["x"].to_list(), ticktext=list(map(plain, ticks["cohort"])))
    return plot.update_layout(annotations=counts).add_shape(level(0.5))


def heatmap(result: Result, view: View) -> go.Figure:
    """The events that are detectable in most cohorts, a region being shown by its lead gene."""
    events, gene = _events(result, view), pl.col("gene")
    if not events.height:
        return empty(_NOTHING)
    is_detectable = pl.col("verdict") == "detectable"
    is_cancer_gene = (pl.col("gene_classes") != "") & ~pl.col("likely_passenger")
    order = {
        "is_chosen": gene.first() == _symbol(view),
        "is_classed": is_cancer_gene.any() & is_detectable.any(),
        "n_detectable": is_detectable.sum(),
        "prevalence": pl.col("prevalence").sum(),
    }
    top = (
        events.group_by("gene", "alteration", maintain_order=True)
        .agg(**order, leads=LEADS.any())
        .filter(pl.col("leads") | pl.col("is_chosen"))
        .sort(*order, descending=True, maintain_order=True)
        .head(_HEATMAP_ROWS)
    )
    aurocs = result.table("aurocs").collect()
    rows = top.select("gene", "alteration").join(
        aurocs, on=["gene", "alteration"], maintain_order="left"
    )
    trace = heatmaps.heatmap(
        rows[:, 2:].to_numpy(),
        (rows["gene"] + " " + rows["alteration"]).to_list(),
        rows.columns[2:],
        value="AUROC",
        colorscale=heatmaps.SEQUENTIAL,
        zmin=0.5,
        zmax=1,
        xgap=1,
        ygap=1,
    )
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    return figure(
        [trace],
        xaxis=axis | {"side": "top"},
        yaxis=axis | {"autorange": "reversed"},
        height=100 + 18 * rows.height,
    )


def frequency(result: Result, view: View) -> go.Figure:
    """The AUROC of each mutation and region against the share of patients that have it."""
    regions = (
        _events(result, view)
        .group_by("cohort", "alteration", "region", maintain_order=True)
        .agg(pl.col("auroc", "prevalence").mean())
    )
    traces = [
        go.Scatter(
            x=group["prevalence"].cast(pl.Float32).to_numpy(),
            y=group["auroc"].cast(pl.Float32).to_numpy(),
            text=[
                plain(f"{cohort}: {region}") for cohort, region in group["cohort", "region"].rows()
            ],
            hovertemplate="%{text}<br>In %{x:.0%}, AUROC %{y:.3f}<extra></extra>",
            mode="markers",
            marker={"color": colour, "size": 5, "opacity": 0.6},
            name=plural(kind),
        )
        for kind, colour in EVENT_COLOURS.items()
        if (group := regions.filter(alteration=kind)).height
    ]
    if not traces:
        return empty(_NOTHING)
    xaxis = {"title": "Share of patients altered", "tickformat": ".0%"}
    return figure(traces, xaxis=xaxis, yaxis_title="AUROC").add_shape(level(0.5))


def gene_classes(result: Result, view: View) -> go.Figure:
    """For each test, the mutations or regions with a gene of the class beside those without."""
    events, groups = result.table("events").collect(), []
    tests = result.table("gene_classes").collect()
    tests = tests.filter(alteration=view.alteration) if view.alteration else tests
    for name, kind, q_value in tests.select("gene_class", "alteration", "q_value").rows():
        regions = by_region(events.filter(alteration=kind), name)
        regions = regions.with_columns(y="auroc", text=pl.col("cohort") + ": " + pl.col("region"))
        title = f"{plural(kind)} of<br>{plain(name)}<br>q = {q_value:.2g}"
        groups += [
            (title, regions.filter(is_member=True), EVENT_COLOURS[kind]),
            ("", regions.filter(is_member=False), MUTED),
        ]
    if not groups:
        return empty("No class has genes both among these events and outside them.")
    plot = value_violins(groups, value="AUROC", most_points=150)
    centres = [position + 0.5 for position in range(0, len(groups), 2)]
    plot.update_xaxes(tickvals=centres, ticktext=[title for title, _, _ in groups[::2]])
    return plot.add_shape(level(0.5))


def _events(result: Result, view: View) -> pl.DataFrame:
    events = result.table("events").filter(~(pl.col("likely_passenger") & view.hide_passengers))
    return (events.filter(alteration=view.alteration) if view.alteration else events).collect()


def _symbol(view: View) -> str:
    return identify([(view.gene or "").strip()])["symbol"].item()
