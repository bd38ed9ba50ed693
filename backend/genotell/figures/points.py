"""Plots with a point for each event: violins, scatters, and tracks along the genome.

The ``event_`` and ``genome_`` builders take a table with columns gene and alteration, and:

- ``y``, the value;
- ``strong``, false for points drawn in grey;
- ``marked``, true for points to label.

A point's ``customdata`` is its gene and alteration, for clicks.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.figures.crowds import uncovered
from genotell.figures.genome import genome_axis
from genotell.figures.style import COLOURS, GUIDE, MARK, MUTED, PALETTE, ROOMY, figure, plain
from genotell.genome import Build
from genotell.genome.coordinates import Chromosome, chromosomes

EVENT_COLOURS = COLOURS | {"custom": PALETTE[7]}
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def plural(alteration: str) -> str:
    """A heading for the events of one type."""
    return "Custom events" if alteration == "custom" else f"{alteration.capitalize()}s"


def spread_sideways(values: np.ndarray, width: float = 0.36) -> np.ndarray:
    """Offsets that fill a violin's outline evenly, the same on every call."""
    counts, edges = np.histogram(values, bins=24)
    density = np.interp(
        values, (edges[1:] + edges[:-1]) / 2, np.convolve(counts, [1, 2, 1], "same")
    )
    turns = np.argsort(np.argsort(values, kind="stable")) * _GOLDEN_RATIO + 0.5
    return (2 * (turns % 1) - 1) * width * density / density.max()


def violin(values: np.ndarray, position: int, colour: str) -> go.Violin:
    """The outline behind a column of points."""
    return go.Violin(
        y=values.astype(np.float32),
        x0=position,
        width=0.85,
        spanmode="hard",
        points=False,
        line={"color": colour, "width": 1},
        opacity=0.3,
        hoverinfo="skip",
        showlegend=False,
    )


def value_violins(
    groups: Sequence[tuple[str, pl.DataFrame, str]], *, value: str, most_points: int = 2000
) -> go.Figure:
    """A violin with its quartiles for each (name, table, colour).

    A table has columns y and text, and perhaps ids for clicks. One with more than `most_points`
    rows is drawn without its points. The names must already be safe to show.
    """
    traces = []
    for position, (_, table, colour) in enumerate(groups):
        y = table["y"].to_numpy()
        box = {"box_visible": True, "box_width": 0.12, "opacity": 0.45}
        traces.append(violin(y, position, colour).update(box))
        if table.height <= most_points:
            points = go.Scatter(
                x=position + spread_sideways(y),
                y=y,
                text=[plain(text) for text in table["text"]],
                customdata=table["ids"].to_list() if "ids" in table else None,
                hovertemplate=f"%{{text}}<br>{value} %{{y:.3f}}<extra></extra>",
                mode="markers",
                marker={"color": colour, "size": 4 if table.height > 100 else 6},
                showlegend=False,
            )
            traces.append(points)
    ticks = {"tickvals": list(range(len(groups))), "ticktext": [name for name, _, _ in groups]}
    xaxis = ticks | {"showgrid": False, "range": [-0.6, len(groups) - 0.4]}
    return figure(traces, xaxis=xaxis, yaxis_title=value)


def event_violins(events: pl.DataFrame, *, value: str, weak: str) -> go.Figure:
    """A violin of `y` for each alteration type. `weak` names the grey points."""
    groups = {
        kind: group for kind in EVENT_COLOURS if (group := events.filter(alteration=kind)).height
    }
    outlines, placed = [], []
    for position, (kind, group) in enumerate(groups.items()):
        outlines.append(violin(group["y"].to_numpy(), position, EVENT_COLOURS[kind]))
        placed.append(group.with_columns(x=position + spread_sideways(group["y"].to_numpy())))
    points = pl.concat(placed)
    names = [f"{plural(kind)} ({group.height:,})" for kind, group in groups.items()]
    return figure(
        [*outlines, *_points(_uncovered(points), value, weak)],
        annotations=_labels(points),
        xaxis={"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False},
        yaxis_title=value,
        margin=ROOMY,
    )


def event_scatter(
    events: pl.DataFrame, *, titles: tuple[str, str], weak: str, diagonal: bool = False
) -> go.Figure:
    """`y` against a column x."""
    plot = figure(
        _points(_uncovered(events), titles[1], weak),
        annotations=_labels(events),
        xaxis_title=titles[0],
        yaxis_title=titles[1],
        margin=ROOMY,
    )
    if diagonal:
        low = events.select("x", "y").to_numpy().min()
        plot.add_shape(type="line", x0=low, y0=low, x1=1, y1=1, line=GUIDE)
    return plot


def genome_track(events: pl.DataFrame, build: Build, *, value: str, weak: str) -> go.Figure:
    """`y` against position, from the columns chrom and start."""
    layout = chromosomes(build).with_columns(pl.col("offset", "length") / 1e6)
    points = events.with_columns(pl.col("chrom").cast(Chromosome)).join(
        layout, on="chrom", maintain_order="left"
    )
    points = points.with_columns(x=pl.col("offset") + pl.col("start") / 1e6)
    return figure(
        _points(points, value, weak),
        annotations=_labels(points),
        yaxis_title=value,
        margin=ROOMY,
        **genome_axis(layout, f"Chromosome ({build})"),
    )


def _uncovered(points: pl.DataFrame) -> pl.DataFrame:
    return uncovered(points, "alteration", "strong", "marked", grid=(500, 200))


def _points(points: pl.DataFrame, value: str, weak: str) -> list[go.Scatter]:
    size = 4 if points.height > 1000 else 7
    layers: list[tuple[str, pl.DataFrame, dict[str, Any]]] = [
        (weak, points.filter(strong=False), {"color": MUTED}),
        *(
            (kind.capitalize(), points.filter(strong=True, alteration=kind), {"color": colour})
            for kind, colour in EVENT_COLOURS.items()
        ),
        (
            "",
            points.filter(marked=True),
            {"color": MARK, "size": 11, "line": {"color": "white", "width": 1.5}},
        ),
    ]
    return [
        go.Scatter(
            x=layer["x"].cast(pl.Float32).to_numpy(),
            y=layer["y"].cast(pl.Float32).to_numpy(),
            customdata=layer.select("gene", "alteration").to_numpy(),
            text=np.array(
                [f"{plain(g)} {a}" for g, a in layer.select("gene", "alteration").rows()],
                dtype=object,
            ),
            hovertemplate=f"%{{text}}<br>{value} %{{y:.3f}}<extra></extra>",
            mode="markers",
            marker={"size": size} | marker,
            name=name,
            showlegend=bool(name),
        )
        for name, layer, marker in layers
        if layer.height
    ]


def _labels(points: pl.DataFrame) -> list[dict[str, Any]]:
    """Labels hang below their points. Among close neighbours, they lean apart and step down."""
    marked = points.filter(marked=True).sort("y", descending=True)
    xs = marked["x"].to_numpy()
    labels = []
    for position, (x, y, gene) in enumerate(marked.select("x", "y", "gene").rows()):
        is_near = np.abs(xs - x) <= np.ptp(points["x"].to_numpy()) / 12
        step = int(is_near[:position].sum())
        leans_left = 2 * (xs[is_near] < x).sum() + 1 < is_near.sum()
        labels.append(
            {
                "x": x,
                "y": y,
                "text": f"<b>{plain(gene)}</b>",
                "ax": -45 if leans_left else 45,
                "ay": 22 + 14 * step,
                "arrowcolor": MARK,
                "arrowwidth": 1,
                "standoff": 5,
                "bgcolor": "white",
                "bordercolor": MARK,
                "font": {"color": "#212529", "size": 12},
            }
        )
    return labels
