"""The screen's figures, drawn from its tables."""

from typing import Any, cast

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result, read_once
from genotell.analyses.screen import ScreenView
from genotell.errors import NotFoundError
from genotell.figures.charts import ranked_bars, reliability_curve, unit_curve
from genotell.figures.points import (
    EVENT_COLOURS,
    event_scatter,
    event_violins,
    genome_track,
    spread_sideways,
    violin,
)
from genotell.figures.style import COLOURS, GUIDE, MUTED, PALETTE, empty, figure, level, plain
from genotell.genome import Build
from genotell.genome.names import is_gene
from genotell.methods import calibration
from genotell.methods.ranking import curves

_ALWAYS_MARKED = ["TP53", "KRAS"]
_DASHES = ("solid", "dash", "dot")


def auroc(result: Result, view: View) -> go.Figure:
    """Every event's AUROC, with TP53, KRAS and the chosen gene marked."""
    if not (events := _points(result, view)).height:
        return empty("Every event is a likely passenger.")
    plot = event_violins(events, value="AUROC", weak="Not detectable")
    return plot.add_shape(level(0.5))


def genome(result: Result, view: View) -> go.Figure:
    """Every event's AUROC at its position."""
    build = cast(Build, result.record.summary["genome"])
    events = _points(result, view).filter(pl.col("alteration") != "custom")
    plot = genome_track(events, build, value="AUROC", weak="Not detectable")
    return plot.add_shape(level(0.5))


def audit(result: Result, view: View) -> go.Figure:
    """Every event's AUROC against that of the covariates alone."""
    return _against(result, view, "baseline_auroc", "AUROC of the covariates alone", "an audit")


def stability(result: Result, view: View) -> go.Figure:
    """Every event's AUROC against its mean over bootstraps."""
    return _against(result, view, "bootstrap_auroc", "Mean AUROC over bootstraps", "bootstraps")


def _against(result: Result, view: View, column: str, title: str, needs: str) -> go.Figure:
    events = _points(result, view).with_columns(x=column).drop_nulls("x")
    if not events.height:
        return empty(f"This needs a screen with {needs}.")
    return event_scatter(events, titles=(title, "AUROC"), weak="Not detectable", diagonal=True)


def roc(result: Result, view: View) -> go.Figure:
    """One event's ROC curve."""
    event, _, values, labels = _out_of_fold(result, view)
    false_positives, sensitivity, _ = curves(values, labels)
    return unit_curve(
        false_positives,
        sensitivity,
        titles=("False-positive rate", "Sensitivity"),
        chance=(0, 1),
        colour=EVENT_COLOURS[event["alteration"]],
        shape="linear",
    )


def precision_recall(result: Result, view: View) -> go.Figure:
    """One event's precision-recall curve."""
    event, _, values, labels = _out_of_fold(result, view)
    _, sensitivity, precision = curves(values, labels)
    return unit_curve(
        sensitivity,
        precision,
        titles=("Recall", "Precision"),
        chance=(event["prevalence"], event["prevalence"]),
        colour=EVENT_COLOURS[event["alteration"]],
        shape="vh",
    )


def scores(result: Result, view: View) -> go.Figure:
    """Each patient's out-of-fold score for one event, by true status."""
    event, samples, values, labels = _out_of_fold(result, view)
    traces = []
    for label, colour in enumerate((MUTED, EVENT_COLOURS[event["alteration"]])):
        group = values[labels == label]
        points = go.Scatter(
            x=label + spread_sideways(group),
            y=group,
            text=[plain(sample) for sample in samples[labels == label]],
            hovertemplate="%{text}<br>Score %{y:.2f}<extra></extra>",
            mode="markers",
            marker={"color": colour, "size": 5},
        )
        traces += [violin(group, label, colour), points]
    n_altered = event["n_altered"]
    names = [f"Wild type ({event['n_samples'] - n_altered})", f"Altered ({n_altered})"]
    xaxis = {"tickvals": [0, 1], "ticktext": names, "showgrid": False}
    return figure(traces, xaxis=xaxis, yaxis_title="Score", showlegend=False)


def top_genes(result: Result, view: View) -> go.Figure:
    """The largest weights of one event's model."""
    top = _rows_of(result, "top_genes", _event(result, view))
    if not top.height:
        return empty("No gene predicts this event.")
    colours = [COLOURS["amplification" if weight > 0 else "deletion"] for weight in top["weight"]]
    title = "Log odds per standard deviation"
    return ranked_bars(top["predictor"].to_list(), top["weight"].to_list(), colours, title=title)


def checks(result: Result, view: View) -> go.Figure:
    """One event's AUROC beside the baseline's, without its gene and arm, and in each stratum."""
    event = _event(result, view)
    colour = EVENT_COLOURS[event["alteration"]]
    rows = [
        ("Expression", event["auroc"], colour),
        ("Covariates alone", event["baseline_auroc"], MUTED),
        ("Without the gene itself", event["auroc_without_gene"], colour),
        ("Without its arm", event["auroc_without_arm"], colour),
        *(
            (
                f"{row['covariate']}: {row['stratum']} ({row['n_altered']} of {row['n_samples']})",
                row["auroc"],
                PALETTE[4],
            )
            for row in _rows_of(result, "strata", event).iter_rows(named=True)
        ),
    ]
    names, values, colours = zip(*(row for row in rows if row[1] is not None), strict=True)
    plot = ranked_bars(names, values, colours, title="AUROC")
    plot.update_traces(texttemplate="%{x:.2f}", textposition="outside", cliponaxis=False)
    plot.add_shape(type="line", x0=0.5, x1=0.5, yref="paper", y0=0, y1=1, line=GUIDE)
    return plot.update_layout(xaxis_range=[0, 1.08], height=max(330, 70 + 22 * len(names)))


def reliability(result: Result, view: View) -> go.Figure:
    """How often patients with each probability of one event have it."""
    event, p, labels = _probabilities(result, view)
    return reliability_curve(
        *calibration.reliability(p, labels), EVENT_COLOURS[event["alteration"]]
    )


def thresholds(result: Result, view: ScreenView) -> go.Figure:
    """One event's sensitivity, specificity and positive predictive value at each threshold."""
    _, p, labels = _probabilities(result, view)
    cuts = np.r_[np.arange(101) / 100, view.threshold]
    called = p >= cuts[:, None]
    hits, n_called = called @ labels, called.sum(axis=1)
    measures = {
        "Sensitivity": hits / labels.sum(),
        "Specificity": ~called @ (1 - labels) / (1 - labels).sum(),
        "PPV": hits / np.where(n_called, n_called, np.nan),
    }
    lines = [
        go.Scatter(
            x=cuts[:-1],
            y=values[:-1],
            name=f"{name} {values[-1]:.0%}" if np.isfinite(values[-1]) else f"{name}: no calls",
            mode="lines",
            line={"color": colour, "width": 2.5, "dash": dash},
            hovertemplate=f"From %{{x:.2f}}<br>{name} %{{y:.0%}}<extra></extra>",
        )
        for (name, values), colour, dash in zip(measures.items(), PALETTE, _DASHES, strict=False)
    ]
    plot = figure(
        lines,
        xaxis={"title": "Called altered from a probability of", "range": [0, 1]},
        yaxis={"range": [-0.02, 1.02], "tickformat": ".0%"},
        legend_font_size=15,
    )
    at = view.threshold
    return plot.add_shape(
        type="line", x0=at, x1=at, yref="paper", y0=0, y1=1, line=GUIDE | {"width": 2}
    )


def _probabilities(result: Result, view: View) -> tuple[dict[str, Any], np.ndarray, np.ndarray]:
    event, _, values, labels = _out_of_fold(result, view)
    curve = calibration.fit_calibration(values[None], labels[None])
    return event, calibration.probabilities(curve, values[None])[0], labels


def _points(result: Result, view: View) -> pl.DataFrame:
    marked = pl.col("symbol").is_in(_ALWAYS_MARKED) & (pl.col("alteration") != "custom")
    marked |= is_gene(view.gene or "")
    events = result.table("events").filter(~(pl.col("likely_passenger") & view.hide_passengers))
    return events.with_columns(y="auroc", strong="detectable", marked=marked).collect()


@read_once
def _event(result: Result, view: View) -> dict[str, Any]:
    events = _rows_of(result, "events", {"gene": view.gene, "alteration": view.alteration})
    if not events.height:
        others = result.table("events").filter(is_gene(view.gene or ""), alteration=view.alteration)
        events = others.collect()
    if not events.height:
        raise NotFoundError(f"This screen did not test {view.gene} {view.alteration}.")
    return events.row(0, named=True)


def _rows_of(result: Result, table: str, event: dict[str, Any]) -> pl.DataFrame:
    return result.table(table).filter(gene=event["gene"], alteration=event["alteration"]).collect()


@read_once
def _out_of_fold(
    result: Result, view: View
) -> tuple[dict[str, Any], np.ndarray, np.ndarray, np.ndarray]:
    """An event's row, and the names, scores and labels of the tested patients of known status."""
    event = _event(result, view)
    values, labels = (_rows_of(result, table, event) for table in ("scores", "labels"))
    score, status = (np.array(table.row(0)[2:], dtype=float) for table in (values, labels))
    known = ~np.isnan(score + status)
    return event, np.array(labels.columns[2:])[known], score[known], status[known]
