"""The look that all figures share."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's palette, with violet for its black, and its pink darkened to differ from MUTED.
# Any two are at least 10 apart in CAM02-UCS under each kind of dichromacy (Machado's simulation).
COLOURS = {"mutation": "#009E73", "amplification": "#D55E00", "deletion": "#0072B2"}
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#BB5588", "#56B4E9", "#D55E00", "#F0E442", "#8877FF")
"""For groups that have no colour of their own."""
MUTED = "#98A1AB"
MARK = PALETTE[3]
GUIDE = {"color": MUTED, "width": 1, "dash": "dot"}
ROOMY = {"l": 64, "r": 16, "t": 44, "b": 56}
"""Margins for plots of many points. If a label needs more room, Plotly draws everything again."""

_GRID = "rgba(134, 142, 150, 0.2)"
_AXIS = {
    "gridcolor": _GRID,
    "linecolor": MUTED,
    "zeroline": False,
    "automargin": True,
    "title": {"font": {"size": 13}},
}
_TEMPLATE = {
    "layout": {
        "font": {
            "family": "-apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif",
            "size": 13,
        },
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "hovermode": "closest",
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemsizing": "constant",
        },
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def figure(traces: Sequence[Any], **layout: Any) -> go.Figure:
    """A figure in the house style."""
    return go.Figure(traces, {"template": _TEMPLATE, **layout})


def plain(text: str) -> str:
    """Users' text, made safe for Plotly, which would read tags in it."""
    return html.escape(text, quote=False)


def level(y: float) -> dict[str, Any]:
    """A dotted horizontal guide across the plot."""
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": GUIDE}


def empty(message: str) -> go.Figure:
    """Words in place of a plot that would have nothing in it."""
    note = {"text": message, "showarrow": False, "xref": "paper", "yref": "paper"}
    return figure([], xaxis_visible=False, yaxis_visible=False, annotations=[note], height=120)
