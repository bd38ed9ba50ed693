"""Samples as points, coloured by a group or a quantity, with contours of each group's density.

A point's ``customdata`` is its sample, for clicks.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.data.grouping import as_labels, is_grouping
from genotell.figures.heatmaps import SEQUENTIAL
from genotell.figures.style import MUTED, PALETTE, plain

SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x")
"""Beside colours, for those who cannot tell them apart. One fewer, so that pairs do not repeat."""
_MIN_FOR_CONTOURS = 10
_GRID = 48
_ENCLOSED = (0.8, 0.4)


def group_colours(labels: pl.Series) -> dict[str, str]:
    """A colour for each of the largest groups, in natural order."""
    sizes = labels.drop_nulls().alias("label").value_counts()
    largest = sizes.sort(-pl.col("count").cast(pl.Int64), "label").head(len(PALETTE) * len(SYMBOLS))
    number = pl.col("label").str.extract(r"(\d+)").cast(pl.Float64, strict=False)
    ordered = largest.sort(pl.col("label").str.extract(r"^(\D*)"), number, "label")["label"]
    return {label: PALETTE[place % len(PALETTE)] for place, label in enumerate(ordered)}


def coloured_points(points: pl.DataFrame, *, title: str, **style: Any) -> list[go.Scatter]:
    """Traces for the columns sample, x, y and colour. Unknown is grey. `style` goes to each."""
    size = 7 if points.height < 400 else 5 if points.height < 3000 else 3

    def trace(part: pl.DataFrame, name: str, **marker: Any) -> go.Scatter:
        labels = as_labels(part["colour"]).fill_null("unknown")
        return go.Scatter(
            x=part["x"].cast(pl.Float32).to_numpy(),
            y=part["y"].cast(pl.Float32).to_numpy(),
            customdata=part.select("sample").to_numpy(),
            text=np.array(
                [f"{plain(s)}<br>{plain(v)}" for s, v in zip(part["sample"], labels, strict=True)],
                dtype=object,
            ),
            hoverinfo="text",
            mode="markers",
            marker={"size": size, "opacity": 0.8} | marker,
            name=f"{plain(name[:40])} ({part.height:,})",
            legendgroup=plain(name),
            **{"showlegend": "colorbar" not in marker} | style,
        )

    unknown, known = points.filter(pl.col("colour").is_null()), points.drop_nulls("colour")
    traces = (
        [trace(unknown, "unknown", color=MUTED, symbol="circle-open")] if unknown.height else []
    )
    if not is_grouping(points["colour"]):
        bar = {"title": {"text": plain(title), "side": "right"}, "thickness": 12, "outlinewidth": 0}
        values = known["colour"].cast(pl.Float64).to_numpy()
        return [*traces, trace(known, title, color=values, colorscale=SEQUENTIAL, colorbar=bar)]
    labels = as_labels(known["colour"])
    colours = group_colours(labels)
    if (rest := known.filter(~labels.is_in(list(colours)))).height:
        traces.append(trace(rest, "other", color=MUTED, symbol="square-open"))
    return traces + [
        trace(known.filter(labels == label), label, color=colour, symbol=SYMBOLS[at % len(SYMBOLS)])
        for at, (label, colour) in enumerate(colours.items())
    ]


def group_outlines(points: pl.DataFrame) -> tuple[list[go.Contour], list[dict[str, Any]]]:
    """Contours around 40% and 80% of each group, or of all points; and labels at the medians."""
    groups = {"": (points, MUTED)}
    if is_grouping(points["colour"]):
        labels = as_labels(points["colour"])
        groups = {n: (points.filter(labels == n), c) for n, c in group_colours(labels).items()}
    contours, names = [], []
    for name, (group, colour) in groups.items():
        x, y = group.select("x", "y").to_numpy().T.astype(np.float64)
        if len(x) < _MIN_FOR_CONTOURS or not (x.std() and y.std()):
            continue
        across, up, heights = density(x, y)
        outer, inner = enclosing_heights(heights, _ENCLOSED)
        contours.append(
            go.Contour(
                x=across,
                y=up,
                z=heights.astype(np.float32),
                contours={"coloring": "none", "start": outer, "end": inner, "size": inner - outer},
                line={"color": colour, "width": 1.3},
                opacity=0.8,
                legendgroup=plain(name),
                showlegend=False,
                hoverinfo="skip",
            )
        )
        if len(groups) > 1:
            names.append(
                {
                    "x": np.median(x),
                    "y": np.median(y),
                    "text": f"<b>{plain(name[:24])}</b>",
                    "showarrow": False,
                    "bgcolor": "rgba(255, 255, 255, 0.8)",
                    "bordercolor": colour,
                    "font": {"color": "#212529", "size": 11},
                }
            )
    return contours, names


def density(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A grid's two axes, and on it (y × x) a Gaussian density with a peak of one.

    The bandwidth is Scott's, from the quartiles where those give less, so that a few far samples
    do not blur the rest.
    """
    axes, weights = [], []
    for values in (x, y):
        lower, upper = np.quantile(values, [0.25, 0.75])
        width = min(values.std(), (upper - lower) / 1.35 or np.inf) * len(values) ** (-1 / 6)
        low, high = np.quantile(values, [0.02, 0.98])
        axes.append(grid := np.linspace(low - 2 * width, high + 2 * width, _GRID))
        weights.append(
            np.exp(-0.5 * ((grid[:, None] - values) / max(width, grid[1] - grid[0])) ** 2)
        )
    heights = weights[1] @ weights[0].T
    return axes[0], axes[1], heights / heights.max()


def enclosing_heights(heights: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """The heights above which lie these shares of a density.

    >>> enclosing_heights(np.array([[5.0, 3.0], [1.0, 1.0]]), [0.8, 0.4])
    array([3., 5.])
    """
    ordered = np.sort(heights, axis=None)[::-1]
    return ordered[np.searchsorted(np.cumsum(ordered) / ordered.sum(), shares)]
