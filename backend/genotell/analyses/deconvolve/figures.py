"""The figures of cell fractions."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result
from genotell.figures.style import MUTED, PALETTE, empty, figure, plain

_NO_FIT = "The signature explains none of the samples."
_MOST_BARS = 400
_PATTERNS = ("", "/", ".", "x")


def _fitted(result: Result) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The cell types from the commonest down, the fitted samples, and their fractions."""
    table = result.table("fractions").collect()
    values, names = table.drop("cell_type").to_numpy(), np.array(table.columns[1:])
    known = ~np.isnan(values[0])
    order = np.argsort(-values[:, known].sum(axis=1), kind="stable")
    types = [plain(name) for name in table["cell_type"].gather(order)]
    return types, names[known], values[np.ix_(order, known)]


def _look(place: int) -> dict[str, str]:
    """When the colours run out, they come again with a pattern."""
    turn, colour = divmod(place, len(PALETTE))
    return {"color": PALETTE[colour], "pattern_shape": _PATTERNS[turn % len(_PATTERNS)]}


def composition(result: Result, view: View) -> go.Figure:
    """Stacked bars, in the order of the commonest type. Of many samples, an even selection."""
    types, samples, values = _fitted(result)
    if not len(samples):
        return empty(_NO_FIT)
    order = np.argsort(-values[0], kind="stable")[:: (len(samples) - 1) // _MOST_BARS + 1]
    names = np.array([plain(name) for name in samples[order]], dtype=object)
    bars = [
        go.Bar(
            x=names,
            y=row[order].astype(np.float32),
            name=name,
            marker=_look(place) | {"line_width": 0},
            hovertemplate="%{x}<br>%{fullData.name}: %{y:.1%}<extra></extra>",
        )
        for place, (name, row) in enumerate(zip(types, values, strict=True))
    ]
    title = f"{len(order):,} of {len(samples):,} fitted samples"
    return figure(
        bars,
        barmode="stack",
        bargap=0.15 if len(order) <= 60 else 0,
        xaxis={"type": "category", "showticklabels": len(order) <= 40, "title": title},
        yaxis={"tickformat": ".0%", "range": [0, 1]},
        legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"},
        height=440,
    )


def cell_types(result: Result, view: View) -> go.Figure:
    """A box for each type."""
    types, samples, values = _fitted(result)
    if not len(samples):
        return empty(_NO_FIT)
    boxes = [
        go.Box(
            x=row.astype(np.float32), name=name, marker={"color": _look(place)["color"], "size": 3}
        )
        for place, (name, row) in enumerate(zip(types, values, strict=True))
    ]
    return figure(
        boxes,
        showlegend=False,
        xaxis={"tickformat": ".0%", "title": "Fraction"},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
        height=max(360, 22 * len(types) + 80),
    )


def fit(result: Result, view: View) -> go.Figure:
    """Histograms of the correlations."""
    bars = [
        go.Histogram(
            x=result.table(table).select(pl.col("correlation").drop_nulls()).collect()[:, 0],
            name=name,
            marker_color=colour,
            opacity=0.7,
            histnorm="probability",
            xbins={"start": -1, "end": 1.025, "size": 0.025},
        )
        for table, name, colour in (("random", "Random", MUTED), ("samples", "Samples", PALETTE[0]))
    ]
    return figure(
        bars,
        barmode="overlay",
        xaxis_title="Correlation with the fit",
        yaxis={"tickformat": ".0%"},
    )
