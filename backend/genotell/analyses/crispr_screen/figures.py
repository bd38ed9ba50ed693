"""The figures of a CRISPR screen. A bar or point of a target has its name as ``customdata``."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.crispr_screen.embedding import MOMENTS
from genotell.analyses.crispr_screen.parameters import TargetView
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures.charts import ranked_bars
from genotell.figures.groups import SYMBOLS, coloured_points
from genotell.figures.panels import on_panel, side_by_side
from genotell.figures.style import COLOURS, GUIDE, MUTED, empty, figure, level, plain

_UP, _DOWN = COLOURS["amplification"], COLOURS["deletion"]
_FEATURES = {"expression": ("Expression", _UP, "solid"), "viper": ("VIPER activity", _DOWN, "dash")}
_CALLS = {"perturbed": _UP, "escaped": MUTED, "not called": COLOURS["mutation"]}
_MOST_BARS, _MOST_GUIDES, _MOST_POINTS, _MOST_LABELS = 60, 30, 4000, 12


def targets(result: Result, view: TargetView) -> go.Figure:
    """The paper's Figure 6: paired bars, with each kind's mean over all targets as a line."""
    table = result.table("targets").collect()
    shown = table["target"].unique(maintain_order=True).head(_MOST_BARS)
    auroc, sd = pl.col("auroc"), pl.col("auroc_sd")
    bars, means = [], []
    for (kind,), own in table.group_by("features", maintain_order=True):
        name, colour, dash = _FEATURES[kind]
        mean = own["auroc"].to_numpy().mean()
        means.append(level(mean) | {"line": {"color": colour, "width": 1.3, "dash": dash}})
        own = own.filter(pl.col("target").is_in(shown.implode())).with_columns(
            above=sd.fill_null(pl.col("auroc_high") - auroc),
            below=sd.fill_null(auroc - pl.col("auroc_low")),
        )
        errors = {"array": own["above"].to_numpy(), "arrayminus": own["below"].to_numpy()}
        bars.append(
            go.Bar(
                x=[plain(target) for target in own["target"]],
                y=own["auroc"].to_numpy(),
                name=f"{name} (mean {mean:.3f})",
                marker={
                    "color": colour,
                    "opacity": np.where(own["significant"].to_numpy(), 1, 0.4),
                    "pattern_shape": np.where(own["replicated"].to_numpy(), "", "/").tolist(),
                },
                error_y=errors | {"color": MUTED, "thickness": 1.2, "width": 2},
                customdata=own.select("target").to_numpy(),
                hovertext=[f"q = {q:.2g}" for q in own["q_value"]],
                hovertemplate="%{x}<br>AUROC %{y:.3f}<br>%{hovertext}<extra></extra>",
            )
        )
    lowest = min(0.4, table["auroc_low"].to_numpy().min())
    cut = len(shown) < table["target"].n_unique()
    return figure(
        bars,
        shapes=[level(0.5), *means],
        xaxis={"type": "category", "dtick": 1, "title": f"The first {len(shown)}" if cut else None},
        yaxis={"title": "AUROC", "range": [lowest, 1.01]},
        showlegend=True,
    )


def own_transcript(result: Result, view: TargetView) -> go.Figure:
    """Targets under the diagonal are seen through the loss of their own transcript."""
    table = result.table("targets").filter("own_measured").collect()
    if table.is_empty():
        return empty("No target's own transcript is measured.")
    fall = pl.col("auroc_held_out") - pl.col("auroc_without_own")
    table = table.with_columns(falls=(fall > 0.05) & (fall.rank(descending=True) <= _MOST_LABELS))
    points = [
        go.Scatter(
            x=own["auroc_held_out"].to_numpy(),
            y=own["auroc_without_own"].to_numpy(),
            mode="markers+text",
            name=_FEATURES[kind][0],
            marker={"color": _FEATURES[kind][1], "size": 9, "opacity": 0.8, "symbol": symbol},
            customdata=own.select("target").to_numpy(),
            text=[
                plain(target) if falls else "" for target, falls in own["target", "falls"].rows()
            ],
            textposition="middle right",
            textfont_size=11,
            cliponaxis=False,
            hovertext=[plain(target) for target in own["target"]],
            hovertemplate="%{hovertext}<br>with %{x:.3f}, without %{y:.3f}<extra></extra>",
        )
        for kind, symbol in zip(_FEATURES, SYMBOLS, strict=False)
        if (own := table.filter(features=kind)).height
    ]
    return figure(
        points,
        shapes=[{"type": "line", "x0": 0.45, "y0": 0.45, "x1": 1, "y1": 1, "line": GUIDE}],
        xaxis_title="AUROC with its own transcript",
        yaxis_title="AUROC without",
    )


def embedding(result: Result, view: TargetView) -> go.Figure:
    """The paper's Figure S12. Cells are coloured by phase, or by depth if that is not known."""
    table = result.table("embedding").collect()
    colour = view.colour or ("n_counts" if table["phase"].has_nulls() else "phase")
    table = table.with_columns(sample="cell", colour=pl.col(colour))
    traces = []
    for panel, moment in enumerate(MOMENTS):
        own = coloured_points(table.filter(stage=moment), title="UMIs", **on_panel(panel))
        traces += [
            trace.update(showlegend=False, marker_showscale=False) if panel else trace
            for trace in own
        ]
    drawn = side_by_side(traces, [moment.capitalize() for moment in MOMENTS], x="")
    return drawn.update_xaxes(visible=False).update_yaxes(visible=False)


def coverage(result: Result, view: TargetView) -> go.Figure:
    """Regulators by the share of their targets that the cells express."""
    if (table := result.table("regulons").collect()).is_empty():
        return empty("No network was given.")
    bars = [
        go.Histogram(
            x=table.filter(scored=scored)["coverage"].clip(0, 0.999).to_numpy(),
            xbins={"start": 0, "end": 1, "size": 0.025},
            name=name,
            marker_color=colour,
        )
        for scored, name, colour in ((True, "Scored", _DOWN), (False, "Too few targets", MUTED))
    ]
    xaxis = {"title": "Targets measured", "tickformat": ".0%", "range": [0, 1]}
    return figure(bars, barmode="stack", xaxis=xaxis, yaxis_title="Regulators", showlegend=True)


def scores(result: Result, view: TargetView) -> go.Figure:
    """A column of cells for each of a target's largest guides, beside the controls' quantiles."""
    cells = _about(result, "scores", view)
    sizes = cells["guide"].value_counts().sort("count", "guide", descending=True)
    guides = sizes.head(_MOST_GUIDES)["guide"].sort().to_frame().with_row_index("x", 1)
    cells = cells.join(guides, on="guide", maintain_order="left")
    cells = cells.gather_every(cells.height // _MOST_POINTS + 1)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, cells.height)
    cells = cells.with_columns(pl.col("call").fill_null("not called"), x=pl.col("x") + jitter)
    controls = go.Violin(
        x0=0,
        y=_about(result, "control_scores", view)["score"].to_numpy(),
        width=0.7,
        points=False,
        box_visible=True,
        line_color=MUTED,
        hoverinfo="skip",
        showlegend=False,
    )
    points = [
        go.Scatter(
            x=own["x"].to_numpy(),
            y=own["score"].to_numpy(),
            mode="markers",
            name=call.capitalize(),
            marker={"color": colour, "size": 5, "opacity": 0.7, "symbol": symbol},
            text=[plain(cell) for cell in own["cell"]],
            hovertemplate="%{text}<br>score %{y:.2f}<extra></extra>",
        )
        for (call, colour), symbol in zip(_CALLS.items(), SYMBOLS, strict=False)
        if (own := cells.filter(call=call)).height
    ]
    names = ["Controls", *(plain(name or "") for name in guides["guide"])]
    return figure(
        [controls, *points],
        shapes=[level(0)],
        xaxis={"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False},
        yaxis_title="Score, in SDs of the controls",
    )


def signature(result: Result, view: TargetView) -> go.Figure:
    """The features that moved most."""
    table = _about(result, "signatures", view)
    shifts = table["shift"].to_list()
    colours = [_UP if shift > 0 else _DOWN for shift in shifts]
    return ranked_bars(
        table["feature"].to_list(), shifts, colours, title="Shift from the controls, in SDs"
    )


def _about(result: Result, name: str, view: TargetView) -> pl.DataFrame:
    rows = result.table(name).filter(target=pl.lit(view.target), features=pl.lit(view.features))
    if (table := rows.collect()).is_empty():
        raise NotFoundError(f"This run did not test {view.target!r} on {view.features}.")
    return table
