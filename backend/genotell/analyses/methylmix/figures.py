"""The figures of a MethylMix run."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.declaration import View
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures import funnels
from genotell.figures.style import COLOURS, MUTED, empty, figure, plain
from genotell.genome.names import is_gene
from genotell.methods.methylmix.genes import OUTCOMES
from genotell.methods.methylmix.mixtures import density

_STEPS = (
    "Methylation and expression",
    "Measured in most tumours",
    "Varies",
    "Expression falls as it rises",
    "Effect significant",
    "Effect large enough",
    "Mixture can be compared",
    "Has an abnormal state",
)
_DIRECTIONS = {
    "hyper": COLOURS["amplification"],
    "hypo": COLOURS["deletion"],
    "hyper,hypo": COLOURS["mutation"],
    "like normal": MUTED,
}
_POINTING = {"hyper": "triangle-up", "hypo": "triangle-down", "hyper,hypo": "diamond"}
_MOST_LABELS = 10
_NORMALS = COLOURS["mutation"]
_BINS = np.linspace(0, 1, 41)


def funnel(result: Result, view: View) -> go.Figure:
    """The genes that are left after each test."""
    outcomes = result.table("tested").select("outcome").collect().to_series()
    counts = [int((outcomes == outcome).sum()) for outcome in OUTCOMES]
    return funnels.funnel(_STEPS, OUTCOMES, {"genes": counts}, {"genes": _NORMALS})


def overview(result: Result, view: View) -> go.Figure:
    """Each driver's R² against how many tumours are abnormal, or without normals, its slope."""
    genes = result.table("genes").with_columns(pl.col("direction").fill_null("")).collect()
    if genes.is_empty():
        return empty("No gene is driven by methylation.")
    x, axis = "abnormal", {"title": "Tumours in an abnormal state", "tickformat": ".0%"}
    if not result.record.summary["n_normals"]:
        x, axis = "slope", {"title": "Slope of log2 expression on methylation"}
    genes = genes.with_columns(
        is_named=pl.col("r2").rank("ordinal", descending=True) <= _MOST_LABELS
    )
    points = [
        go.Scatter(
            x=group[x].to_numpy(),
            y=group["r2"].to_numpy(),
            mode="markers+text",
            name=direction.replace(",", " and ").capitalize(),
            marker={"color": _DIRECTIONS.get(direction, MUTED), "size": 9, "opacity": 0.8},
            marker_symbol=_POINTING.get(direction, "circle"),
            text=[
                plain(gene) if is_named else ""
                for gene, is_named in group["gene", "is_named"].rows()
            ],
            textposition="top center",
            textfont_size=11,
            cliponaxis=False,
            hovertext=[plain(gene) for gene in group["gene"]],
            customdata=group.select("gene").rows(),
            hovertemplate="%{hovertext}<br>R² %{y:.2f}<extra></extra>",
            showlegend=bool(direction),
        )
        for (direction,), group in genes.sort("direction").group_by(
            "direction", maintain_order=True
        )
    ]
    return figure(points, xaxis=axis, yaxis_title="R² of expression on methylation")


def mixture(result: Result, view: View) -> go.Figure:
    """The tumours' histogram under the fitted components, with the normals along the axis."""
    components, values = _gene(result, view)
    if components.is_empty():
        return empty("No mixture was fitted, as this gene failed an earlier test.")
    betas = values["methylation"][np.isfinite(values["methylation"])]
    heights = np.histogram(betas, _BINS)[0]
    at = np.linspace(0.002, 0.998, 300)
    traces = [
        go.Bar(
            x=(_BINS[1:] + _BINS[:-1]) / 2,
            y=heights,
            name="Tumours",
            marker={"color": MUTED, "opacity": 0.45},
            hovertemplate="%{y} tumours<extra></extra>",
        )
    ]
    for state in components.iter_rows(named=True):
        name, colour = _look(result, state)
        curve = density(state["weight"], state["a"], state["b"], at) * betas.size * _BINS[1]
        line = {"color": colour, "width": 2.5}
        traces.append(
            go.Scatter(x=at, y=curve, mode="lines", name=name, line=line, hoverinfo="name")
        )
    if "normals" in values:
        normals = values["normals"][np.isfinite(values["normals"])]
        traces.append(
            go.Scatter(
                x=normals,
                y=np.full(normals.size, -0.04 * heights.max()),
                mode="markers",
                name="Normals",
                marker={"symbol": "line-ns-open", "size": 11, "color": _NORMALS, "line_width": 1.5},
                hovertemplate="Normal, %{x:.2f}<extra></extra>",
            )
        )
    return figure(
        traces,
        bargap=0.05,
        xaxis={"title": "Beta value", "range": [0, 1]},
        yaxis={"title": "Tumours", "range": [-0.09 * heights.max(), 1.2 * heights.max()]},
    )


def expression(result: Result, view: View) -> go.Figure:
    """Each tumour's expression against its beta value."""
    components, values = _gene(result, view)
    if components.is_empty():
        return empty("Values are kept only for genes that passed the expression filter.")
    paired = np.isfinite(values["methylation"] + values["expression"])
    x, y = values["methylation"][paired], values["expression"][paired]
    samples = np.array(result.table("values").collect_schema().names()[2:])[paired]
    ends = np.array([x.min(), x.max()])
    return figure(
        [
            go.Scatter(
                x=x,
                y=y,
                mode="markers",
                marker={"color": COLOURS["deletion"], "size": 6, "opacity": 0.6},
                text=[plain(sample) for sample in samples],
                hovertemplate="%{text}<br>Beta %{x:.2f}, expression %{y:.2f}<extra></extra>",
            ),
            go.Scatter(
                x=ends, y=np.polyval(np.polyfit(x, y, 1), ends), mode="lines", line_color=MUTED
            ),
        ],
        showlegend=False,
        xaxis={"title": "Beta value", "range": [0, 1]},
        yaxis_title="Log2 expression",
    )


def _gene(result: Result, view: View) -> tuple[pl.DataFrame, dict[str, np.ndarray]]:
    """A gene's components, and its values by measure."""
    found = result.table("tested").filter(is_gene(view.gene or "")).select("gene").collect()
    if found.is_empty():
        raise NotFoundError(f"This run did not test {view.gene}.")
    components, values = (
        result.table(name).filter(gene=found["gene"][0]).collect()
        for name in ("components", "values")
    )
    return components, dict(zip(values["measure"], values[:, 2:].to_numpy(), strict=True))


def _look(result: Result, state: dict[str, float]) -> tuple[str, str]:
    """A component's name and colour."""
    if not result.record.summary["n_normals"]:
        return f"State {state['state']}", list(_DIRECTIONS.values())[int(state["state"]) - 1]
    if not (difference := state["difference"]):
        return "Like normal", _DIRECTIONS["like normal"]
    direction = "hyper" if difference > 0 else "hypo"
    return f"{direction.capitalize()} ({difference:+.2f})", _DIRECTIONS[direction]
