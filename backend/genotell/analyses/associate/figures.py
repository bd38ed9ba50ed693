"""The figures of associations. Those of patients show one cohort."""

from textwrap import wrap
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.associate import PairView
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures.dots import dot_matrix, leading
from genotell.figures.style import COLOURS, GUIDE, MUTED, PALETTE, empty, figure, plain
from genotell.methods import survival

_EFFECTS = {
    "pearson": "Pearson's r",
    "spearman": "Spearman's rho",
    "wilcoxon": "2 AUROC − 1",
    "kendall": "Kendall's tau",
    "kruskal": "Share of rank variance",
    "cox": "Log hazard ratio per SD",
}

Row = dict[str, Any]


def _numbers(test: Row) -> str:
    effect = f"{_EFFECTS[test['test']]} {test['effect']:.2f}"
    return f"{effect}, p {test['p_value']:.2g}, q {test['q_value']:.2g}, n {test['n']:,}"


def overview(result: Result, view: PairView) -> go.Figure:
    """A dot for each test of the surest targets, which is large if q is below 0.05."""
    has_several = int(result.record.summary["n_cohorts"]) > 1
    dots = leading(
        result.table("associations")
        .filter(True, **_asked(view, "subject"))
        .with_columns(
            row="target",
            column=pl.format("{} in {}", "subject", "cohort") if has_several else "subject",
            value=pl.when(test="kruskal").then(0).otherwise("effect"),  # it has no direction
            is_sure=pl.col("q_value") < 0.05,
        )
    )
    notes = list(map(_numbers, dots.iter_rows(named=True)))
    return dot_matrix(dots, notes, ["subject", "target", "cohort"], value="Effect", limit=0.6)


def _asked(view: PairView, *fields: str) -> dict[str, str]:
    return view.model_dump(
        include={*(fields or ("subject", "target", "cohort"))}, exclude_none=True
    )


def _surest(result: Result, view: PairView, *tests: str) -> Row | None:
    """None if the run has no test of these sorts at all."""
    fitting = result.table("associations").filter(pl.col("test").is_in(tests), **_asked(view))
    if (found := fitting.head(1).collect()).height:
        return found.row(0, named=True)
    if _asked(view):
        raise NotFoundError("This run has no such test, or another figure shows it.")
    return None


def forest(result: Result, view: PairView) -> go.Figure:
    """The effect and its interval in each cohort, and pooled."""
    first = _surest(result, view, *_EFFECTS)
    assert first
    pair = {name: first[name] for name in ("subject", "target", "test")}
    tests, pooled = (result.table(n).filter(**pair).collect() for n in ("associations", "pooled"))
    tests = pl.concat([tests.sort("cohort"), pooled.head(1)], how="diagonal_relaxed")
    names = tests["cohort"].fill_null("Pooled")
    effect, is_pooled = tests["effect"].to_numpy(), tests["cohort"].is_null().to_numpy()
    is_sure = tests["q_value"].to_numpy() < 0.05
    points = go.Scatter(
        x=effect,
        y=np.arange(tests.height),
        error_x={
            "array": tests["ci_high"].to_numpy() - effect,
            "arrayminus": effect - tests["ci_low"].to_numpy(),
            "width": 0,
            "color": MUTED,
        },
        customdata=tests.select("subject", "target", "cohort").to_numpy(),
        text=[
            _numbers(test) + (f"<br>{plain(test['levels'])}" if test["levels"] else "")
            for test in tests.iter_rows(named=True)
        ],
        hoverinfo="text",
        mode="markers",
        marker={
            "symbol": np.where(is_pooled, "diamond", "square") + np.where(is_sure, "", "-open"),
            "size": np.where(is_pooled, 15, 10),
            "color": np.where(is_sure, PALETTE[0], MUTED),
        },
    )
    zero = {"type": "line", "yref": "paper", "x0": 0, "x1": 0, "y0": 0, "y1": 1, "line": GUIDE}
    return figure(
        [points],
        title=_title(f"{plain(first['subject'])} and {plain(first['target'])}"),
        shapes=[zero],
        xaxis={"title": _EFFECTS[first["test"]], "rangemode": "tozero"},
        yaxis={
            "tickvals": list(range(tests.height)),
            "ticktext": list(map(plain, names)),
            "range": [tests.height - 0.5, -0.5],
        },
        height=max(360, 26 * tests.height + 100),
    )


def _title(text: str) -> dict[str, Any]:
    return {"text": text, "font": {"size": 13}, "x": 0.5}


def _patients(result: Result, test: Row) -> tuple[pl.DataFrame, list[str]] | None:
    """Columns sample, subject, target and event for those who have both, and the levels."""
    stored = result.table("variables").filter(
        pl.col("name").is_in([test["subject"], test["target"]]), cohort=test["cohort"]
    )
    found = stored.collect().partition_by("name", as_dict=True)
    if (test["target"],) not in found:
        return None
    subject, target = found[test["subject"],], found[test["target"],]
    samples = result.table("samples").filter(cohort=test["cohort"], status="used").collect()
    table = samples.select(
        "sample",
        subject=subject["value"],
        target=target["value"],
        event=target["event"],
    )
    levels = target.drop_nulls("value").sort("value")["level"].unique(maintain_order=True)
    return table.drop_nulls(["subject", "target"]), levels.to_list()


def scatter(result: Result, view: PairView) -> go.Figure:
    """Each patient, and the least-squares line if the test was Pearson's."""
    if not (test := _surest(result, view, "pearson", "spearman")):
        return empty("No gene, signature or quantity was tested.")
    if not (found := _patients(result, test)):
        return empty("Of all genes, only the closest are kept. Name this one to see its patients.")
    x, y = found[0]["subject"].to_numpy(), found[0]["target"].to_numpy()
    traces = [
        go.Scatter(
            x=x,
            y=y,
            mode="markers",
            marker={"color": PALETTE[0], "size": 6, "opacity": 0.6},
            text=list(map(plain, found[0]["sample"])),
            hovertemplate="%{text}<br>%{x:.3g}, %{y:.3g}<extra></extra>",
        )
    ]
    if test["test"] == "pearson":
        ends = np.array([x.min(), x.max()])
        heights = y.mean() + test["effect"] * y.std() / x.std() * (ends - x.mean())
        line = {"color": COLOURS["amplification"], "width": 2}
        traces.append(go.Scatter(x=ends, y=heights, mode="lines", line=line, hoverinfo="skip"))
    return figure(
        traces,
        title=_title(f"{plain(test['cohort'])}: {_numbers(test)}"),
        showlegend=False,
        xaxis_title=plain(test["subject"]),
        yaxis_title=plain(test["target"]),
    )


def box(result: Result, view: PairView) -> go.Figure:
    """The subject in each group, with its patients."""
    test = _surest(result, view, "wilcoxon", "kendall", "kruskal")
    if not (test and (found := _patients(result, test))):
        return empty("No column of groups was tested.")
    groups = [found[0].filter(target=number) for number in range(len(found[1]))]
    boxes = [
        go.Box(
            y=group["subject"].to_numpy(),
            x0=number,
            text=list(map(plain, group["sample"])),
            name=plain(found[1][number]),
            boxpoints="all",
            pointpos=0,
            jitter=0.6,
            marker={"color": PALETTE[number % len(PALETTE)], "size": 4, "opacity": 0.5},
        )
        for number, group in enumerate(groups)
    ]
    labels = [
        "<br>".join([*map(plain, wrap(level, 18, max_lines=3)), f"({group.height:,})"])
        for level, group in zip(found[1], groups, strict=True)
    ]
    return figure(
        boxes,
        title=_title(f"{plain(test['cohort'])}: {_numbers(test)}"),
        showlegend=False,
        xaxis={
            "title": plain(test["target"]),
            "tickvals": list(range(len(groups))),
            "ticktext": labels,
        },
        yaxis_title=plain(test["subject"]),
    )


def kaplan_meier(result: Result, view: PairView) -> go.Figure:
    """The patients above the subject's median, and the rest. A tick is a censored patient."""
    test = _surest(result, view, "cox")
    if not (test and (found := _patients(result, test))):
        return empty("No survival was tested.")
    x, time, event = found[0].select("subject", "target", "event").to_numpy().T
    is_high, traces = x > np.median(x), []
    halves = ("Low", ~is_high, "deletion", "dash"), ("High", is_high, "amplification", "solid")
    for name, ours, colour, dash in halves:
        at, free, at_risk = survival.kaplan_meier(time[ours], event[ours] == 1)
        is_censored = np.isin(at, time[ours & (event == 0)])
        traces.append(
            go.Scatter(
                x=np.r_[0, at],
                y=np.r_[1, free],
                text=np.r_[ours.sum(), at_risk],
                name=f"{name} {plain(test['subject'])} ({ours.sum():,})",
                mode="lines+markers",
                line={"shape": "hv", "color": COLOURS[colour], "width": 2, "dash": dash},
                marker={"symbol": "line-ns-open", "size": np.r_[0, 7 * is_censored]},
                hovertemplate="%{x}: %{y:.0%}, with %{text} at risk<extra></extra>",
            )
        )
    numbers = f"hazard ratio {test['hazard_ratio']:.2f} per SD, p {test['p_value']:.2g}"
    if test["log_rank_p"] is not None:
        numbers += f"; log-rank p {test['log_rank_p']:.2g}"
    return figure(
        traces,
        title=_title(f"{plain(test['cohort'])}: {numbers}"),
        legend={"orientation": "v", "x": 1, "xanchor": "right", "y": 1, "yanchor": "top"},
        xaxis={"title": plain(found[1][0]), "rangemode": "nonnegative"},
        yaxis={"title": "Free of the event", "tickformat": ".0%", "range": [0, 1.03]},
    )
