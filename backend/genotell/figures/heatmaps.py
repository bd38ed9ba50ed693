"""Heatmaps, averaged down to a size that a page can hold."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.data.datasets import positions
from genotell.figures.style import COLOURS, PALETTE, figure, plain

DIVERGING = [[0, COLOURS["deletion"]], [0.5, "#F1F3F5"], [1, COLOURS["amplification"]]]
SEQUENTIAL = "Viridis"
_MOST_ROWS, _MOST_COLUMNS = 250, 400


def heatmap(
    values: np.ndarray, rows: Sequence[str], columns: Sequence[str], *, value: str, **style: Any
) -> go.Heatmap:
    """A trace of rows × columns, with NaN left blank. Neighbours are averaged if there are many.

    `value` names the colour, and `style` goes to the trace. Give its axes the type "category".
    """
    values, rows = _averaged(values, rows, _MOST_ROWS)
    across, columns = _averaged(values.T, columns, _MOST_COLUMNS)
    defaults = {
        "colorscale": DIVERGING,
        "colorbar": {"title": {"text": value, "side": "right"}, "thickness": 12, "outlinewidth": 0},
        "hovertemplate": f"%{{y}}<br>%{{x}}<br>{value} %{{z:.2f}}<extra></extra>",
        "hoverongaps": False,
    }
    return go.Heatmap(z=across.T.astype(np.float32), x=columns, y=rows, **defaults | style)


def _averaged(values: np.ndarray, names: Sequence[str], most: int) -> tuple[np.ndarray, list[str]]:
    if len(names) <= most:
        return values, [plain(name) for name in names]
    starts = np.arange(most) * len(names) // most
    known = np.add.reduceat(np.isfinite(values), starts, dtype=np.int64)
    means = np.add.reduceat(np.nan_to_num(values), starts) / np.where(known, known, np.nan)
    sizes = np.diff(starts, append=len(names))
    labels = (
        plain(names[start]) + (f" and {size - 1} more" if size > 1 else "")
        for start, size in zip(starts.tolist(), sizes, strict=True)
    )
    return means, list(labels)


def count_grid(
    pairs: pl.DataFrame,
    columns: pl.Series,
    *,
    value: str,
    label: Callable[[str], str] = str,
    most_rows: int = 50,
) -> go.Figure:
    """How often each row and column occurs in `pairs`, for the rows that come first.

    A column note, if any, follows the count. A cell's ``customdata`` is its row and column.
    """
    rows = pairs["row"].unique(maintain_order=True)[:most_rows]
    shown = pairs.filter(pl.col("row").is_in(rows.implode()))
    counts = np.zeros((len(rows), len(columns)))
    places = positions(shown["row"], rows), positions(shown["column"], columns)
    np.add.at(counts, places, 1)
    notes = np.full(counts.shape, "", object)
    if "note" in shown:
        notes[places] = [f"  {plain(note)}" if note else "" for note in shown["note"]]
    cells = heatmap(
        np.where(counts, counts, np.nan),
        [label(row) for row in rows],
        columns.to_list(),
        value=value,
        colorscale=[[0, "#E8F3FA"], [1, PALETTE[4]]],  # light enough for dark text throughout
        zmin=0,
        showscale=False,
        xgap=2,
        ygap=2,
        text=notes,
        texttemplate="%{z:d}%{text}",
        customdata=[[(row, column) for column in columns] for row in rows],
        hovertemplate=f"%{{y}}<br>%{{x}}<br>{value}: %{{z}}<extra></extra>",
    )
    axis = {"type": "category", "dtick": 1, "showgrid": False}
    return figure(
        [cells],
        xaxis=axis | {"side": "top"},
        yaxis=axis | {"autorange": "reversed"},
        height=100 + 20 * len(rows),
    )
