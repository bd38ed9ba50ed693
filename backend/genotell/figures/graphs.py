"""Networks as points and lines."""

from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.data.datasets import positions
from genotell.figures.groups import SYMBOLS
from genotell.figures.labels import FONT_SIZE, free_sides
from genotell.figures.style import figure, plain
from genotell.methods.stress import spread_out

_DASHES = ("solid", "dash", "dot")


def graph(nodes: pl.DataFrame, edges: pl.DataFrame, colours: dict[str, str]) -> go.Figure:
    """Up to a thousand or so nodes, laid out the same way on every call.

    `nodes` has columns id, label (shown if it fits), hover, size and group, and `edges` has
    source and target (ids) and group. `colours` gives each group's colour, in the legend's order,
    those of edges first. A node's ``customdata`` is its group and id. Columns x and y, if given,
    place the nodes; otherwise the graph is stretched to the page, to make room for its labels.
    """
    ends = np.column_stack([positions(edges[end], nodes["id"]) for end in ("source", "target")])
    places = nodes.select("x", "y").to_numpy() if "x" in nodes else spread_out(nodes.height, ends)
    sides = free_sides(places, nodes["size"].to_numpy(), nodes["label"].to_list())
    nodes, traces = nodes.with_columns(side=pl.Series(sides, dtype=pl.String)), []
    for (group, colour), dash in zip(colours.items(), cycle(_DASHES)):
        if (chosen := ends[(edges["group"] == group).to_numpy()]).size:
            gaps = np.full((len(chosen), 1, 2), np.nan)
            x, y = np.hstack([places[chosen], gaps]).reshape(-1, 2).T
            look = {"line": {"color": colour, "width": 1, "dash": dash}, "opacity": 0.8}
            traces.append(
                go.Scatter(x=x, y=y, mode="lines", name=plain(group), hoverinfo="skip", **look)
            )
    for group, symbol in zip((g for g in colours if g in nodes["group"]), cycle(SYMBOLS)):
        members = (nodes["group"] == group).to_numpy()
        marker = {"color": colours[group], "symbol": symbol, "opacity": 1}
        traces.append(_nodes(nodes.filter(members), places[members], group, marker))
    yaxis = {"visible": False, "scaleanchor": "x" if "x" in nodes else None}
    return figure(traces, xaxis_visible=False, yaxis=yaxis)


def _nodes(
    nodes: pl.DataFrame, places: np.ndarray, group: str, marker: dict[str, Any]
) -> go.Scatter:
    return go.Scatter(
        x=places[:, 0],
        y=places[:, 1],
        mode="markers+text",
        name=plain(group),
        text=[plain(label) if side else "" for label, side in nodes["label", "side"].rows()],
        textposition=nodes["side"].fill_null("top center").to_list(),
        textfont_size=FONT_SIZE,
        hovertext=[plain(text) for text in nodes["hover"]],
        hovertemplate="%{hovertext}<extra></extra>",
        customdata=nodes.select("group", "id").rows(),
        marker=marker | {"size": nodes["size"].to_list()},
    )
