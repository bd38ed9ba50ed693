"""The maps, the quality of the samples, and the commonest alterations."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.overview import OverviewView
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures.crowds import uncovered
from genotell.figures.groups import coloured_points, group_colours, group_outlines
from genotell.figures.oncoprint import oncoprint_figure
from genotell.figures.panels import on_panel, side_by_side
from genotell.figures.points import spread_sideways
from genotell.figures.style import COLOURS, MARK, MUTED, ROOMY, empty, figure, plain

_OWN_COLOURS = ("cohort", "tissue", "flag", "library_size")
_MEASURES = {
    "library_size": "Library size",
    "genes_detected": "Genes detected",
    "missing": "Missing, %",
    "outlier_score": "Outlier score",
}
_CAVEATS = {
    "each": "Standardised within each file: differences between cohorts are removed.",
    "together in mixed units": "The files' units differ, which may be what separates cohorts.",
}
_TOP = 12


def tsne(result: Result, view: OverviewView) -> go.Figure:
    """The t-SNE map, whose axes have no scale."""
    hidden = {"showticklabels": False, "ticks": "", "showgrid": False}
    axes = [{"title": f"t-SNE {number}", **hidden} for number in (1, 2)]
    return _map(result, view, "tsne", axes)


def pca(result: Result, view: OverviewView) -> go.Figure:
    """The first two principal components."""
    shares = (result.record.summary[f"pc{number}_variance"] for number in (1, 2))
    axes = [{"title": f"PC{n} ({share:.0%} of variance)"} for n, share in enumerate(shares, 1)]
    return _map(result, view, "pc", axes)


def _map(result: Result, view: OverviewView, prefix: str, axes: list[dict[str, Any]]) -> go.Figure:
    samples, clinical = result.table("samples").collect(), result.table("clinical")
    name, columns = view.colour or "cohort", clinical.collect_schema().names()[1:]
    if view.colour in columns:
        colour = clinical.select(pl.nth(1 + columns.index(name))).collect().to_series()
    elif name in _OWN_COLOURS:
        colour = samples[name].fill_null("none") if name == "flag" else samples[name]
    else:
        choices = ", ".join([*_OWN_COLOURS, *columns[:20]])
        raise NotFoundError(f"There is no column {name!r} to colour by; there are {choices}.")
    points = samples.select("sample", x=f"{prefix}1", y=f"{prefix}2", colour=colour).drop_nulls("x")
    contours, labels = group_outlines(points) if view.contours else ([], [])
    labels += [
        {"x": x, "y": y, "text": plain(sample), "arrowcolor": MARK, "standoff": 4}
        | {"bgcolor": "white", "bordercolor": MARK, "font": {"color": "#212529"}}
        for sample, x, y, _ in points.filter(pl.col("sample").eq_missing(view.sample)).rows()
    ]
    if caveat := _CAVEATS.get(str(result.record.summary["scaling"])):
        axes[0]["title"] += f"<br><sup>{caveat}</sup>"
    traces = coloured_points(points, title=name)
    upright = {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top", "tracegroupgap": 0}
    return figure(
        [*traces, *contours],
        annotations=labels,
        xaxis=axes[0],
        yaxis=axes[1],
        legend=upright if len(traces) > 6 else {},
        margin=ROOMY,
    )


def quality(result: Result, view: OverviewView) -> go.Figure:
    """Each measure that the units allow, by cohort, with flagged samples marked."""
    samples = result.table("samples").with_columns(pl.col("missing") * 100).collect()
    cohorts = group_colours(samples["cohort"])
    measures = [name for name in _MEASURES if samples[name].count()]
    traces = []
    for panel, measure in enumerate(measures):
        columns = [
            own.select("sample", "cohort", "flag", y=measure).with_columns(
                x=place + spread_sideways(own[measure].to_numpy()), colour=pl.lit(colour)
            )
            for place, (cohort, colour) in enumerate(cohorts.items())
            if (own := samples.filter(cohort=cohort).drop_nulls(measure)).height
        ]
        flagged = pl.concat(columns).drop_nulls("flag")
        marks = {
            "color": MARK,
            "size": 9,
            "symbol": "diamond",
            "line": {"color": "white", "width": 1},
        }
        layers = [
            (uncovered(own, grid=(80, 100)), {"color": own["colour"][0], "size": 4, "opacity": 0.6})
            for own in columns
        ]
        traces += [
            go.Scatter(
                x=points["x"].cast(pl.Float32).to_numpy(),
                y=points["y"].cast(pl.Float32).to_numpy(),
                customdata=points.select("sample").to_numpy(),
                text=np.array(
                    [f"{plain(s)} {flag or ''}" for s, flag in points["sample", "flag"].rows()],
                    dtype=object,
                ),
                hovertemplate="%{text}<br>%{y:,.4~r}<extra></extra>",
                mode="markers",
                marker=marker,
                name="Flagged",
                legendgroup="Flagged" if marker is marks else None,
                showlegend=marker is marks and not panel,
                **on_panel(panel),
            )
            for points, marker in [*layers, (flagged, marks)]
            if points.height
        ]
    across = {
        "tickvals": list(range(len(cohorts))),
        "ticktext": [plain(name[:24]) for name in cohorts],
        "range": [-0.6, len(cohorts) - 0.4],
        "showgrid": False,
    }
    drawn = side_by_side(traces, [_MEASURES[name] for name in measures], x=across)
    gaps = {"range": [-0.05, 1]} if not samples["missing"].max() else {}
    return drawn.update_layout({f"yaxis{measures.index('missing') + 1}": gaps})


def mutations(result: Result, view: OverviewView) -> go.Figure:
    """The most mutated genes. Likely passengers have a dagger."""
    return _commonest(result, view, "mutation")


def amplifications(result: Result, view: OverviewView) -> go.Figure:
    """The most amplified genes, each standing for its neighbours."""
    return _commonest(result, view, "amplification")


def deletions(result: Result, view: OverviewView) -> go.Figure:
    """The most deleted genes, each standing for its neighbours."""
    return _commonest(result, view, "deletion")


def _commonest(result: Result, view: OverviewView, alteration: str) -> go.Figure:
    """Bars for one cohort; for several, a grid of the genes that come first in any."""
    genes = result.table("genes").filter(alteration=alteration)
    if view.cohort:
        genes = genes.filter(cohort=view.cohort)
    if view.hide_passengers:
        genes = genes.filter(likely_passenger=False)
    leaders = genes.filter(leads=True).with_columns(place=pl.int_range(pl.len()).over("cohort"))
    top = leaders.sort("place", maintain_order=True).select("gene").unique(maintain_order=True)
    table = genes.join(top.head(_TOP), on="gene", how="semi", maintain_order="left").collect()
    if not table.height:
        return empty(f"No {alteration} is known.")
    mark = pl.when("likely_passenger").then(pl.lit(" †")).otherwise(pl.lit(""))
    band = pl.lit("") if alteration == "mutation" else (" " + pl.col("cytoband")).fill_null("")
    table = table.with_columns(label=pl.col("gene") + mark + band).sort(
        pl.col("frequency").sum().over("gene"), "gene", descending=[True, False]
    )
    labels, cohorts = ([plain(text) for text in table[name]] for name in ("label", "cohort"))
    hover = [f"{n:,} of {known:,} patients" for n, known in table["n_altered", "n_known"].rows()]
    shared = {"y": labels, "hovertext": hover, "showlegend": False}
    yaxis = {"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False}
    if len(set(cohorts)) == 1:
        bars = go.Bar(
            x=table["frequency"].to_list(),
            orientation="h",
            marker_color=[MUTED if p else COLOURS[alteration] for p in table["likely_passenger"]],
            texttemplate="%{x:.0%}",
            hovertemplate="%{y}: %{hovertext}<extra></extra>",
            **shared,
        )
        shares = {"tickformat": ".0%", "title": f"Patients of {cohorts[0]}"}
        return figure([bars], xaxis=shares, yaxis=yaxis | {"ticklabelstandoff": 6})
    grid = go.Heatmap(
        x=cohorts,
        z=table["frequency"].to_list(),
        zmin=0,
        colorscale=[[0, "#F1F3F5"], [1, COLOURS[alteration]]],
        showscale=False,
        xgap=2,
        ygap=2,
        texttemplate="%{z:.0%}",
        hovertemplate="%{y} in %{x}: %{hovertext}<extra></extra>",
        hoverongaps=False,
        **shared,
    )
    xaxis = {"type": "category", "categoryorder": "category ascending", "showgrid": False}
    return figure([grid], xaxis=xaxis | {"side": "top", "dtick": 1}, yaxis=yaxis)


def burden(result: Result, view: OverviewView) -> go.Figure:
    """The share of each cohort's tumours with over 0.5% of their genes altered."""
    table = result.table("burden").drop_nulls("hypermodified").collect()
    if not table.height:
        return empty("This needs DNA data for the whole genome.")
    bars = [
        go.Bar(
            x=[plain(name) for name in own["cohort"]],
            y=own["hypermodified"].to_list(),
            hovertext=[f"{n:,} patients" for n in own["n_patients"]],
            hovertemplate="%{y:.1%} of %{hovertext}",
            texttemplate="%{y:.0%}",
            textposition="outside",
            cliponaxis=False,
            marker_color=colour,
            name=f"{kind.capitalize()}s",
            showlegend=True,
        )
        for kind, colour in COLOURS.items()
        if (own := table.filter(alteration=kind)).height
    ]
    return figure(
        bars,
        xaxis={"type": "category", "categoryorder": "category ascending"},
        yaxis={"tickformat": ".0%", "range": [0, 1.08], "title": "Hypermodified tumours"},
    )


def oncoprint(result: Result, view: OverviewView) -> go.Figure:
    """One cohort's oncoprint; by default, that of the first with DNA."""
    cohort = pl.lit(view.cohort) if view.cohort else pl.col("cohort").first()
    states = result.table("oncoprint").filter(pl.col("cohort") == cohort).collect()
    if not states.height:
        return empty("No alteration is known.")
    drawn = oncoprint_figure(states)
    title = f"{plain(states['cohort'][0])}: {drawn.layout.xaxis.title.text}"
    return drawn.update_layout(xaxis_title=title)
