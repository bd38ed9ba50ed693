"""The figures of an AMARETTO run."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.amaretto import FUNNEL, ModuleView
from genotell.analyses.amaretto.aligned import heatmap as heatmap
from genotell.analyses.amaretto.views import (
    driver_of,
    is_held_out,
    module_of,
    rows_of,
    sample_names,
)
from genotell.analyses.result import Result
from genotell.figures import funnels
from genotell.figures.charts import ranked_bars
from genotell.figures.graphs import graph
from genotell.figures.points import spread_sideways
from genotell.figures.style import COLOURS, GUIDE, MARK, MUTED, empty, figure, plain

_EVIDENCE = {
    "copy_number": "#E69F00",
    "methylation": COLOURS["mutation"],
    "both": MARK,
    "list": "#56B4E9",
}
_ACTIVATES, _REPRESSES = COLOURS["amplification"], COLOURS["deletion"]
_MOST_EDGES, _MOST_LABELS, _MOST_LEVELS = 250, 40, 5


def _words(name: str) -> str:
    return name.replace("_", " ").replace(",", " and ").capitalize()


def fit(result: Result, view: ModuleView) -> go.Figure:
    """Each module's R² against its size."""
    modules = result.table("fit").collect()
    series = {
        "r2_train": ("Training patients", MUTED, "circle-open"),
        "r2_test": ("Held-out patients", _REPRESSES, "circle"),
    }
    points = [
        go.Scatter(
            x=modules["n_genes"].to_numpy(),
            y=modules[column].clip(-0.5).to_numpy(),
            mode="markers",
            name=name,
            marker={"color": colour, "size": 8, "opacity": 0.8, "symbol": symbol},
            customdata=modules.select(pl.lit("Module"), pl.col("module").cast(pl.String)).rows(),
            text=modules[column].to_list(),
            hovertemplate="Module %{customdata[1]}<br>%{x} genes, R² %{text:.2f}<extra></extra>",
        )
        for column, (name, colour, symbol) in series.items()
        if modules[column].count()
    ]
    axes = {"xaxis": {"title": "Genes in the module", "rangemode": "tozero"}}
    return figure(points, yaxis={"title": "R²", "rangemode": "tozero"}, showlegend=True, **axes)


def funnel(result: Result, view: ModuleView) -> go.Figure:
    """The genes that are left after each test, by kind of evidence."""
    ends = result.table("candidates").group_by("evidence", "outcome").len().collect()
    counts = {
        name: [int(ends.filter(evidence=name, outcome=outcome)["len"].sum()) for outcome in FUNNEL]
        for name in _EVIDENCE
        if name in ends["evidence"]
    }
    return funnels.funnel(list(FUNNEL.values()), list(FUNNEL), counts, _EVIDENCE)


def evidence(result: Result, view: ModuleView) -> go.Figure:
    """The drivers that are in a program, by evidence and direction."""
    chosen = result.table("drivers").filter(pl.col("n_modules") > 0)
    counts = chosen.group_by("evidence", pl.col("direction").fill_null("no direction")).len()
    groups = counts.sort("len", "direction", descending=[True, False]).collect()
    if groups.is_empty():
        return empty("No driver is in a program.")
    bars = [
        go.Bar(
            y=[_words(direction) for direction in group["direction"]],
            x=group["len"].to_numpy(),
            orientation="h",
            name=f"{_words(name)} ({group['len'].sum()})",
            marker_color=colour,
            hovertemplate="%{y}: %{x} drivers<extra></extra>",
        )
        for name, colour in _EVIDENCE.items()
        if (group := groups.filter(evidence=name)).height
    ]
    yaxis = {"autorange": "reversed", "type": "category", "ticklabelstandoff": 6}
    return figure(
        bars,
        barmode="stack",
        showlegend=True,
        legend_traceorder="normal",
        xaxis_title="Drivers in a program",
        yaxis=yaxis,
    )


def comparison(result: Result, view: ModuleView) -> go.Figure:
    """R² with the drivers of each kind of evidence, as in the paper's Figure 3."""
    fits = result.table("comparison").collect()
    if fits.is_empty():
        return empty("It takes drivers of both copy number and methylation to compare them.")
    measures = {
        "r2_train": "Modules, training",
        "r2_test": "Modules, held out",
        "gene_r2_test": "Genes, held out",
    }
    measures = {column: name for column, name in measures.items() if fits[column].count()}
    bars = [
        go.Bar(
            x=list(measures.values()),
            y=[row[column] for column in measures],
            name=f"{_words(row['evidence'])} ({row['n_candidates']:,})",
            marker_color=_EVIDENCE[row["evidence"]],
            texttemplate="%{y:.2f}",
            hovertemplate="%{x}: %{y:.3f}<extra></extra>",
        )
        for row in fits.iter_rows(named=True)
    ]
    return figure(bars, yaxis_title="Mean R²")


def network(result: Result, view: ModuleView) -> go.Figure:
    """Drivers and modules: the strongest links of all, or all those around a module or a gene."""
    programs = result.table("programs").collect()
    if view.module is not None:
        shared = module_of(result, view.module)[1]["driver"]
        programs = programs.filter(pl.col("driver").is_in(shared.implode()))
    elif view.gene:
        driven = programs.filter(driver=driver_of(result, view.gene))["module"]
        programs = programs.filter(pl.col("module").is_in(driven.implode()))
    if programs.is_empty():
        return empty("There are no links to show.")
    # Programs are stored strongest first, so this takes every module's best before any second best.
    rank = pl.int_range(pl.len()).over("module") * (pl.col("module") != (view.module or 0))
    programs = programs.sort(rank, -pl.col("weight").abs()).head(_MOST_EDGES)
    modules = (
        result.table("fit").collect().join(programs, on="module", how="semi", maintain_order="left")
    )
    modules = modules.select(
        id=pl.col("module").cast(pl.String),
        label=pl.when(modules.height <= _MOST_LABELS)
        .then(pl.format("M{}", "module"))
        .otherwise(pl.lit("")),
        hover=pl.format("Module {}: {} ({} genes)", "module", "name", "n_genes"),
        size=6 + 12 * (pl.col("n_genes") / pl.max("n_genes")).sqrt(),
        group=pl.lit("Module"),
    )
    drivers = programs.group_by("driver", "evidence", maintain_order=True).agg(
        pull=pl.col("weight").abs().sum()
    )
    is_named = pl.col("pull").rank("ordinal", descending=True) <= _MOST_LABELS
    drivers = drivers.select(
        id=pl.format("gene:{}", "driver"),
        label=pl.when(is_named).then("driver").otherwise(pl.lit("")),
        hover="driver",
        size=5 + 8 * (pl.col("pull") / pl.max("pull")).cast(pl.Float64),
        group=pl.col("evidence").replace({name: _words(name) for name in _EVIDENCE}),
    )
    edges = programs.select(
        source=pl.format("gene:{}", "driver"),
        target=pl.col("module").cast(pl.String),
        group=pl.when(pl.col("weight") > 0)
        .then(pl.lit("Activates"))
        .otherwise(pl.lit("Represses")),
    )
    colours = {"Activates": _ACTIVATES, "Represses": _REPRESSES, "Module": MUTED}
    colours |= {_words(name): colour for name, colour in _EVIDENCE.items()}
    return graph(pl.concat([modules, drivers]), edges, colours)


def program(result: Result, view: ModuleView) -> go.Figure:
    """A module's weights."""
    _, drivers = module_of(result, view.module)
    if drivers.is_empty():
        return empty("No driver predicts this module, except its own members.")
    colours = [_ACTIVATES if weight > 0 else _REPRESSES for weight in drivers["weight"]]
    return ranked_bars(
        drivers["driver"].to_list(), drivers["weight"].to_list(), colours, title="Weight"
    )


def prediction(result: Result, view: ModuleView) -> go.Figure:
    """Each sample's module score against what the program predicts."""
    scores, drivers = module_of(result, view.module)
    predicted = drivers["weight"].to_numpy() @ rows_of(result, "expression", drivers["driver"])[1]
    ends = [scores.min(), scores.max()]
    guide = go.Scatter(x=ends, y=ends, mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")
    return figure(
        [guide, *_samples(result, predicted, scores)],
        xaxis_title="Predicted by the drivers",
        yaxis_title="Module score",
    )


def driver(result: Result, view: ModuleView) -> go.Figure:
    """A candidate's expression against its copy number and its methylation, side by side."""
    gene = pl.Series([driver_of(result, view.gene)])
    (z,) = rows_of(result, "expression", gene)[1]
    found = {
        name: rows_of(result, "dna", gene, measure=name)[1]
        for name in ("copy_number", "methylation")
    }
    if not (found := {name: values for name, values in found.items() if len(values)}):
        return empty("This driver was listed, and has no alteration in the DNA data.")
    traces, axes = [], {}
    for at, (name, (values,)) in enumerate(found.items()):
        traces += _samples(result, _unstacked(values, z), z, xaxis=f"x{at + 1}", showlegend=not at)
        domain = [(at + 0.03 * at) / len(found), (at + 0.97) / len(found)]
        axes[f"xaxis{at + 1}"] = {"title": _words(name), "domain": domain}
    return figure(traces, yaxis_title="Expression (z-score)", **axes)


def _unstacked(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """States and calls take a few values, so their points are spread sideways."""
    levels = np.unique(x[np.isfinite(x)])
    if not 1 < levels.size <= _MOST_LEVELS:
        return x
    spread = x.copy()
    for level in levels:
        spread[x == level] += spread_sideways(y[x == level], np.diff(levels).min() / 4)
    return spread


def _samples(result: Result, x: np.ndarray, y: np.ndarray, **style: Any) -> list[go.Scatter]:
    names, held_out = np.array([plain(name) for name in sample_names(result)]), is_held_out(result)
    return [
        go.Scatter(
            x=x[chosen].astype(np.float32),
            y=y[chosen].astype(np.float32),
            text=names[chosen].tolist(),
            mode="markers",
            name=name,
            legendgroup=name,
            marker={"color": colour, "size": 6, "opacity": 0.75, "symbol": symbol},
            hovertemplate="%{text}<extra></extra>",
            **style,
        )
        for name, colour, symbol, chosen in (
            ("Training", MUTED, "circle-open", ~held_out),
            ("Held out", _REPRESSES, "circle", held_out),
        )
        if chosen.any()
    ]
