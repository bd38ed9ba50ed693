"""A matrix of tests, as triangles that point and are coloured by effect, and are large if sure."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.figures.heatmaps import DIVERGING
from genotell.figures.style import MUTED, figure, plain

_MOST_ROWS, _MOST_COLUMNS = 30, 24
_POINTING = {1: "triangle-up", -1: "triangle-down"}


def leading(tests: pl.LazyFrame) -> pl.DataFrame:
    """The tests in the first rows and columns that its columns row and column name."""
    for side, most in (("row", _MOST_ROWS), ("column", _MOST_COLUMNS)):
        first = pl.col(side).unique(maintain_order=True).head(most)
        tests = tests.filter(pl.col(side).is_in(first.implode()))
    return tests.collect()


def dot_matrix(
    dots: pl.DataFrame, notes: list[str], ids: list[str], *, value: str, limit: float
) -> go.Figure:
    """From columns row, column, value and is_sure, with `notes` to hover and `ids` to click."""
    rows, columns = dots["row"].unique(maintain_order=True), dots["column"].unique().sort()
    places = dots.select("row", "column").rows()
    points = go.Scatter(
        x=[columns.index_of(column) for _, column in places],
        y=[rows.index_of(row) for row, _ in places],
        customdata=dots.select(ids).to_numpy(),
        text=[
            f"{plain(row)}<br>{plain(column)}<br>{note}"
            for (row, column), note in zip(places, notes, strict=True)
        ],
        hoverinfo="text",
        mode="markers",
        marker={
            "color": dots["value"].to_numpy(),
            "colorscale": DIVERGING,
            "cmin": -limit,
            "cmax": limit,
            "size": np.where(dots["is_sure"].to_numpy(), 17, 8),
            "symbol": dots["value"].sign().replace_strict(_POINTING, default="circle").to_list(),
            "opacity": 1,
            "line": {"color": MUTED, "width": 0.5},
            "colorbar": {
                "title": {"text": value, "side": "right"},
                "thickness": 12,
                "outlinewidth": 0,
            },
        },
    )
    return figure(
        [points],
        xaxis=_axis(columns) | {"range": [-0.5, len(columns) - 0.5]},
        yaxis=_axis(rows) | {"range": [len(rows) - 0.5, -0.5]},
        height=max(300, 22 * len(rows) + 160),
    )


def _axis(names: pl.Series) -> dict[str, Any]:
    """Long names lose their middle, since their ends tell them apart."""
    short = (name if len(name) <= 50 else f"{name[:20]}…{name[-29:]}" for name in names)
    return {"tickvals": list(range(len(names))), "ticktext": list(map(plain, short))}
