"""The figures of a robustness run, drawn from its tables."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl
from plotly.colors import sample_colorscale

from genotell.analyses.result import Result
from genotell.analyses.robustness import RobustnessView, in_short
from genotell.errors import NotFoundError
from genotell.figures.panels import on_panel, side_by_side
from genotell.figures.style import GUIDE, MUTED, PALETTE, empty, figure, level, plain
from genotell.methods.perturbations import BETA_SHAPE, beta_shape

_FEATURES = {
    "genes": ("Genes", {"color": PALETTE[0]}),
    "viper": ("VIPER", {"color": PALETTE[5]}),
    "wgcna": ("WGCNA", {"color": PALETTE[2]}),
    "modules": ("Modules", {"color": PALETTE[7]}),
    "pca": ("Principal components", {"color": PALETTE[3], "dash": "dash"}),
    "random": ("Random regulons", {"color": MUTED, "dash": "dash"}),
}
_REGIMES = {"retrain": "Retrain on noisy", "train-clean": "Train clean, test noisy"}
_SAMPLERS = {"beta": "Beta down-sampling", "thinning": "Binomial thinning"}
_PSEUDOCOUNT = 0.1


def noise(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure 4B."""
    return _aurocs(result, view, "gaussian", "Gaussian noise")


def beta(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure 5B."""
    return _aurocs(result, view, "beta", "Reads per sample")


def thinning(result: Result, view: RobustnessView) -> go.Figure:
    """The same for real shallow sequencing."""
    return _aurocs(result, view, "thinning", "Reads per sample")


def _aurocs(result: Result, view: RobustnessView, perturbation: str, title: str) -> go.Figure:
    """A panel for each regime, with each line set a little aside so that its bars show."""
    rows = _chosen(result, "curves", view, "gene", "alteration").filter(perturbation=perturbation)
    if rows.is_empty():
        return empty("This perturbation was not part of the run.")
    levels = rows["level"].unique(maintain_order=True)
    ticks = [_level_name(result, perturbation, value) for value in levels]
    regimes, traces = rows.partition_by("regime"), []
    for panel, of_regime in enumerate(regimes):
        lines = of_regime.partition_by("features")
        for number, line in enumerate(lines):
            name, style = _FEATURES[line["features"][0]]
            traces.append(
                go.Scatter(
                    x=np.arange(len(ticks)) + 0.07 * (number - (len(lines) - 1) / 2),
                    y=line["auroc"].to_list(),
                    error_y={"array": line["auroc_sd"].to_list(), "thickness": 1, "width": 0},
                    text=ticks,
                    mode="lines+markers",
                    line=style,
                    marker={"symbol": list(_FEATURES).index(line["features"][0]), "size": 7},
                    name=name,
                    legendgroup=name,
                    showlegend=not panel,
                    hovertemplate=f"{name} at %{{text}}: %{{y:.3f}}<extra></extra>",
                    **on_panel(panel),
                )
            )
    x = {"title": title, "tickvals": list(range(len(ticks))), "ticktext": ticks, "showgrid": False}
    titles = [_REGIMES[each["regime"][0]] for each in regimes]
    plot = side_by_side(traces, titles, x=x, y=f"AUROC, {_event_name(rows)}", same_y=True)
    return plot.add_shape(level(0.5))


def roc_by_level(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure 4A."""
    rows = _roc_rows(result, view, "features")
    lines = rows.partition_by("level")
    names = [_level_name(result, rows["perturbation"][0], line["level"][0]) for line in lines]
    styles = [{"color": colour} for colour in _ramp(len(lines))]
    return _roc(list(zip(names, styles, lines, strict=True)))


def roc_by_features(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure S5, at any level."""
    lines = _roc_rows(result, view, "level").partition_by("features")
    return _roc([(*_FEATURES[line["features"][0]], line) for line in lines])


def _roc_rows(result: Result, view: RobustnessView, fixed: str) -> pl.DataFrame:
    rows = _chosen(result, "roc", view, "gene", "alteration", "perturbation", "regime", fixed)
    curves = result.table("curves").collect()
    keys = [name for name in rows.columns if name in curves.columns]
    return rows.join(curves, on=keys, maintain_order="left")


def _roc(lines: list[tuple[str, dict[str, str], pl.DataFrame]]) -> go.Figure:
    traces = [go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=GUIDE, showlegend=False)]
    for name, style, rows in lines:
        if (auroc := rows["auroc"][0]) is not None:
            traces.append(
                go.Scatter(
                    x=[0, *rows["false_positive_rate"]],
                    y=[0, *rows["sensitivity"]],
                    mode="lines",
                    line=style,
                    name=f"{name}: {auroc:.2f}",
                    hovertemplate="%{y:.2f} at %{x:.2f}",
                )
            )
    return figure(
        traces,
        xaxis={"title": "False-positive rate", "range": [-0.02, 1.02]},
        yaxis={"title": f"Sensitivity, {_event_name(lines[0][2])}", "range": [-0.02, 1.02]},
        legend={"orientation": "v", "x": 1, "y": 0.02, "xanchor": "right", "title_text": "AUROC"},
    )


def counts(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure 5A, beside what thinning does."""
    panels = result.table("counts").collect().partition_by("perturbation")
    if not panels:
        return empty("The counts were not down-sampled.")
    traces = []
    for panel, rows in enumerate(panels):
        levels = rows.partition_by("level")
        for own, colour in zip(levels, _ramp(len(levels) + 1)[1:], strict=True):
            name = in_short(own["level"][0])
            traces.append(
                go.Scatter(
                    x=own["before"].to_numpy(),
                    y=own["after"].to_numpy() + _PSEUDOCOUNT,
                    text=[plain(gene) for gene in own["gene"]],
                    mode="markers",
                    marker={"color": colour, "size": 3, "opacity": 0.6},
                    name=name,
                    legendgroup=name,
                    showlegend=not panel,
                    hovertemplate="%{text}: %{x:,} to %{y:,.0f}",
                    **on_panel(panel),
                )
            )
    titles = [_SAMPLERS[rows["perturbation"][0]] for rows in panels]
    x = {"title": "Count before", "type": "log", "dtick": 1}
    plot = side_by_side(traces, titles, x=x, y=f"Count after + {_PSEUDOCOUNT}", same_y=True)
    return plot.update_yaxes(type="log", dtick=1)


def beta_density(result: Result, view: RobustnessView) -> go.Figure:
    """The paper's Figure S11 for each depth, with a dot at its mean."""
    depths = result.table("counts").filter(perturbation="beta").select("level").collect()["level"]
    if depths.is_empty():
        return empty("There was no beta down-sampling.")
    depths, reads = depths.unique(maintain_order=True), float(result.record.summary["median_reads"])
    traces = []
    for depth, colour in zip(depths, _ramp(depths.len() + 1)[1:], strict=True):
        if (mean := depth / reads) >= 1:
            continue
        x = np.union1d(np.linspace(0.002, 0.998, 250), [mean])
        a, b = float(beta_shape(np.array(mean))), BETA_SHAPE
        scale = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b))
        traces.append(
            go.Scatter(
                x=x,
                y=scale * x ** (a - 1) * (1 - x) ** (b - 1),
                mode="lines+markers",
                line_color=colour,
                marker={"size": 9 * (x == mean), "line_width": 0, "opacity": 1},
                name=in_short(depth),
                hovertemplate="%{y:.3g} at %{x:.3f}",
            )
        )
    if not traces:
        return empty("No depth is below that of the median sample.")
    yaxis = {"title": "Density", "type": "log", "dtick": 1}
    return figure(traces, xaxis_title="Share of a gene's count that is kept", yaxis=yaxis)


def _chosen(result: Result, table: str, view: RobustnessView, *columns: str) -> pl.DataFrame:
    """The rows that have the view's value in each of `columns`, or else the first there is."""
    rows = result.table(table).collect()
    for column in columns:
        wanted: Any = getattr(view, column)
        if wanted is not None and wanted not in rows[column]:
            raise NotFoundError(f"This run has no curve for that {column}.")
        rows = rows.filter(pl.col(column) == (rows[column][0] if wanted is None else wanted))
    return rows


def _event_name(rows: pl.DataFrame) -> str:
    return plain(f"{rows['gene'][0]} {rows['alteration'][0]}".removesuffix(" custom"))


def _level_name(result: Result, perturbation: str, value: float) -> str:
    if perturbation == "gaussian":
        return f"SD {value:g}"
    return "Full" if value == result.record.summary["full_depth"] else in_short(value)


def _ramp(n: int) -> list[str]:
    """From the clean data to the worst, in shades that show on white and on black."""
    colours: list[str] = sample_colorscale("Plasma", np.linspace(0.33, 0.9, n).tolist())
    return colours
