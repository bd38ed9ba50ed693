"""The figures of saved modules in another cohort."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result
from genotell.figures.heatmaps import heatmap
from genotell.figures.networks import similar_together
from genotell.figures.style import COLOURS, GUIDE, empty, figure


def fit(result: Result, view: View) -> go.Figure:
    """Each module's R² here against that in its own cohort, or else against its number."""
    modules = result.table("fit").drop_nulls("r2").collect()
    if modules.is_empty():
        return empty("It takes five tumours to measure how well a program holds.")
    has_original = bool(modules["r2_original"].count())
    points = go.Scatter(
        x=modules["r2_original" if has_original else "module"].clip(-0.5).to_numpy(),
        y=modules["r2"].clip(-0.5).to_numpy(),
        mode="markers",
        marker={"color": COLOURS["deletion"], "size": 8, "opacity": 0.8},
        text=[
            f"Module {module}: R² {r2:.2f}" for module, r2 in modules.select("module", "r2").rows()
        ],
        hovertemplate="%{text}<extra></extra>",
    )
    guide = go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=GUIDE, hoverinfo="skip")
    return figure(
        [guide, points] if has_original else [points],
        showlegend=False,
        xaxis_title="Held-out R² in the modules' own cohort" if has_original else "Module",
        yaxis_title="R² in these tumours",
    )


def scores(result: Result, view: View) -> go.Figure:
    """Modules × samples, with similar ones together."""
    table = result.table("scores").collect()
    values = table.drop("module").to_numpy()
    rows, columns = similar_together(values), similar_together(values.T)
    names = table.select(pl.format("Module {}", "module")).to_series().gather(rows).to_list()
    samples = np.array(table.columns[1:])[columns].tolist()
    return figure(
        [heatmap(values[np.ix_(rows, columns)], names, samples, value="Score", zmin=-2, zmax=2)],
        xaxis={
            "type": "category",
            "showticklabels": len(samples) <= 40,
            "title": "Samples",
            "ticks": "",
            "showgrid": False,
        },
        yaxis={"type": "category", "showgrid": False},
        height=520,
    )
