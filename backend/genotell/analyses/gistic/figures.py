"""The figures of a GISTIC run. Positions are in megabases, and a peak's ``customdata`` names it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from genotell.analyses.gistic import GisticView
from genotell.analyses.result import Result
from genotell.errors import NotFoundError
from genotell.figures.genome import STRIPE, genome_axis
from genotell.figures.heatmaps import heatmap
from genotell.figures.style import COLOURS, MUTED, empty, figure, level, plain
from genotell.genome.names import is_gene, is_known_driver
from genotell.methods.gistic.settings import SIGNS

_MEGABASES = pl.col("start", "end") / 1e6
_Q_TICKS = (1e-2, 1e-5, 1e-10, 1e-30, 1e-100, 1e-300)
_MOST_LABELS = 16
_MOST_GENE_LABELS = 36
_LANES = 4
_COLUMNS = 400


def genome(result: Result, view: GisticView) -> go.Figure:
    """Amplifications upwards and deletions downwards, with the strongest peaks named."""
    layout = _layout(result)
    by_q = view.measure == "q_value"
    height = _q_height(pl.col("q_value")) if by_q else pl.col("g_score")
    y = height * pl.col("alteration").replace_strict(SIGNS, return_dtype=pl.Int8)
    scores = _end_to_end(result.table("scores"), layout).with_columns(y=y)
    summits = result.table("peaks").with_columns(start="summit_start", end="summit_end")
    peaks = _end_to_end(summits, layout).with_columns(x=(pl.col("start") + pl.col("end")) / 2, y=y)
    reach = scores.select(pl.col("y").abs().max().clip(0.5 if by_q else 0.01)).item()
    span = layout["length"].sum()

    traces, labels = [], []
    for alteration, sign in SIGNS.items():
        own = peaks.filter(alteration=alteration)
        traces += [
            _skyline(scores.filter(alteration=alteration), alteration),
            _dots(own, alteration),
        ]
        labels += _labels(own, sign * reach * 1.12, float(span))
    axis = genome_axis(layout, "Chromosome")
    yaxis: dict[str, Any] = {"title": "G-score", "range": [-1.5 * reach, 1.5 * reach]}
    ticks = pl.select(value=pl.linear_space(0, reach, 4).round_sig_figs(1)).with_columns(y="value")
    if by_q:
        limit = result.record.parameters["q_value"]
        ticks = pl.DataFrame({"value": [limit, *(q for q in _Q_TICKS if q < limit / 10)]})
        ticks = ticks.with_columns(y=_q_height(pl.col("value"))).filter(pl.col("y") <= reach * 1.1)
        axis["shapes"] += [level(sign * y) for sign in (1, -1) for y in ticks["y"][:1]]
        yaxis["title"] = "q-value"
    yaxis |= {
        "tickvals": [*ticks["y"], *-ticks["y"]],
        "ticktext": 2 * [f"{value:g}" for value in ticks["value"]],
    }
    return figure(traces, annotations=labels, yaxis=yaxis, **axis)


def _q_height(q_value: pl.Expr) -> pl.Expr:
    """A double logarithm, since one peak may reach 1e-300 while others matter at 0.01."""
    return (1 - q_value.log10()).log10()


def _layout(result: Result) -> pl.DataFrame:
    """Columns chrom, length and offset, from the run itself, as its build may be any."""
    by_chrom = result.table("scores").group_by("chrom", maintain_order=True)
    lengths = by_chrom.agg(length=pl.max("end") / 1e6).collect()
    return lengths.with_columns(offset=pl.col("length").cum_sum() - pl.col("length"))


def _end_to_end(table: pl.LazyFrame, layout: pl.DataFrame) -> pl.DataFrame:
    placed = table.join(layout.lazy(), on="chrom", maintain_order="left")
    return placed.with_columns(_MEGABASES + pl.col("offset")).collect()


def _skyline(scores: pl.DataFrame, alteration: str, step: float = 0.25) -> go.Scatter:
    """The highest of the scores that start in each `step`, as a filled line."""
    tallest = pl.col("y").sort_by(pl.col("y").abs()).last()
    bins = scores.group_by(bin=pl.col("start") // step, maintain_order=True)
    # What follows a bin's last start runs on to the next bin that has any.
    points = bins.agg(
        x=pl.concat_list(pl.first("start"), pl.last("start") + step / 2).first(),
        y=pl.concat_list(tallest, pl.last("y")).first(),
    ).explode("x", "y")
    x = np.append(np.minimum.accumulate(points["x"].to_numpy()[::-1])[::-1], scores["end"][-1])
    return go.Scatter(
        x=x.astype(np.float32),
        y=np.append(points["y"], points["y"][-1]).astype(np.float32),
        mode="lines",
        line={"color": COLOURS[alteration], "width": 1, "shape": "hv"},
        fill="tozeroy",
        name=f"{alteration.capitalize()}s",
        hoverinfo="skip",
    )


def _dots(peaks: pl.DataFrame, alteration: str) -> go.Scatter:
    rows = peaks.select("peak", "q_value", "n_genes", "genes", "drivers").rows()
    text = [
        f"<b>{peak}</b><br>q = {q_value:.2g}<br>"
        + plain(drivers or (genes if n_genes <= 4 else f"{n_genes} genes")).replace(",", ", ")
        for peak, q_value, n_genes, genes, drivers in rows
    ]
    return go.Scatter(
        x=peaks["x"].to_list(),
        y=peaks["y"].to_list(),
        customdata=peaks.select("peak").rows(),
        text=text,
        hovertemplate="%{text}<extra></extra>",
        mode="markers",
        marker={"color": COLOURS[alteration], "size": 8, "line": {"color": "white", "width": 1}},
        showlegend=False,
    )


def _labels(peaks: pl.DataFrame, y: float, span: float) -> list[dict[str, Any]]:
    """The first peaks' names in a row at height `y`, moved apart, each with a line to its peak."""
    name = (
        pl.col("drivers").str.split(",").list.head(2).list.join(" ").fill_null(pl.col("cytoband"))
    )
    is_new = pl.col("cytoband").is_first_distinct() | pl.col("drivers").is_not_null()
    peaks = peaks.filter(is_new).head(_MOST_LABELS).with_columns(name=name).sort("x")
    steps = np.arange(peaks.height) * span / 70
    slack = peaks["x"].to_numpy() - steps
    pushed = np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]
    places = np.clip(pushed / 2, span / 140, span * (1 - peaks.height / 70)) + steps
    return [
        {
            "x": peak["x"],
            "y": peak["y"],
            "ax": place,
            "ay": y,
            "axref": "x",
            "ayref": "y",
            "text": plain(peak["name"]),
            "textangle": -90,
            "xanchor": "left" if y > 0 else "right",  # of the text before it is turned
            "yanchor": "middle",
            "font": {"size": 11},
            "arrowcolor": "rgba(134, 142, 150, 0.45)",
            "arrowwidth": 0.6,
            "standoff": 5,
        }
        for peak, place in zip(peaks.iter_rows(named=True), places, strict=True)
    ]


def arms(result: Result, view: GisticView) -> go.Figure:
    """The frequency of each arm's gain and loss, in colour and starred where it is significant."""
    table = result.table("arms").collect()
    if not table.height:
        return empty("No arm has enough markers.")
    bars = []
    for alteration, sign in SIGNS.items():
        own = table.filter(alteration=alteration)
        bars.append(
            go.Bar(
                x=own["arm"].to_list(),
                y=(sign * own["frequency"]).to_list(),
                marker_color=[COLOURS[alteration] if s else MUTED for s in own["significant"]],
                text=["*" if significant else "" for significant in own["significant"]],
                textposition="outside",
                cliponaxis=False,
                hovertext=[
                    f"<b>{arm} {alteration}</b><br>{seen:.0%}, against {expected:.0%} expected"
                    f"<br>q = {q_value:.2g}"
                    for arm, seen, expected, q_value in own.select(
                        "arm", "frequency", "expected", "q_value"
                    ).rows()
                ],
                hoverinfo="text",
                showlegend=False,
            )
        )
    ticks = np.linspace(-1, 1, 9 if table["frequency"].to_numpy().max() > 0.3 else 41)
    return figure(
        bars,
        barmode="relative",
        xaxis={"type": "category", "dtick": 1, "tickfont_size": 11},
        yaxis={
            "title": "← lost · gained →",
            "tickvals": ticks.tolist(),
            "ticktext": [f"{abs(tick):.0%}" for tick in ticks],
        },
    )


def profiles(result: Result, view: GisticView) -> go.Figure:
    """Every tumour along the genome, the most altered on top."""
    layout = _layout(result)
    segments = _end_to_end(result.table("segments"), layout)
    burden = (pl.col("log2_ratio").abs() * (pl.col("end") - pl.col("start"))).sum()
    order = segments.group_by("sample").agg(burden=burden).sort("burden", "sample")["sample"]
    trace = _heatmap(segments, order, 0, float(layout["length"].sum()))
    xaxis = genome_axis(layout, "Chromosome")["xaxis"]
    return figure([trace], xaxis=xaxis, yaxis=_sample_axis(order))


def _heatmap(segments: pl.DataFrame, order: pl.Series, low: float, high: float) -> go.Heatmap:
    """Log2 ratios from `low` to `high`, for the samples in `order`."""
    width = (high - low) / _COLUMNS
    x = low + (np.arange(_COLUMNS) + 0.5) * width
    samples, starts, values = (segments[c].to_numpy() for c in ("sample", "start", "log2_ratio"))
    bounds = np.flatnonzero(segments["sample"].is_first_distinct())
    rows = {
        samples[first]: values[first + np.searchsorted(own, x, side="right").clip(1) - 1]
        for first, own in zip(bounds, np.split(starts, bounds[1:]), strict=True)
    }
    trace = heatmap(
        np.array([rows[sample] for sample in order]),
        order.to_list(),
        [""] * _COLUMNS,
        value="Log2 ratio",
        zmin=-1,
        zmax=1,
        hovertemplate="%{y}<br>Log2 ratio %{z:.2f}<extra></extra>",
    )
    return trace.update(x=x, colorbar={"len": 0.52, "y": 0, "yanchor": "bottom"})


def _sample_axis(order: pl.Series) -> dict[str, Any]:
    title = f"{len(order):,} tumours"
    return {
        "title": title,
        "type": "category",
        "showticklabels": False,
        "ticks": "",
        "showgrid": False,
    }


def locus(result: Result, view: GisticView) -> go.Figure:
    """G-scores, genes and each tumour's segments around a peak or a gene."""
    if (focus := _focus(result, view)) is None:
        return empty("There is no significant peak.")
    chrom, start, end = focus["chrom"], focus["start"] / 1e6, focus["end"] / 1e6
    length = _layout(result).filter(chrom=chrom)["length"].item()
    margin = max((end - start) / 2, 1)
    low, high = max(start - margin, 0), min(end + margin, max(length, end))

    def on_chrom(name: str) -> pl.DataFrame:
        return result.table(name).filter(chrom=chrom).with_columns(_MEGABASES).collect()

    scores, segments = on_chrom("scores"), on_chrom("segments")
    middle = (
        focus.get("summit_start", focus["start"]) + focus.get("summit_end", focus["end"])
    ) / 2e6
    is_passed = (pl.col("start") <= middle) | pl.col("sample").is_first_distinct()
    at_middle = segments.filter(is_passed).unique("sample", keep="last")
    is_loss = focus.get("alteration") == "deletion"
    order = at_middle.sort("log2_ratio", "sample", descending=is_loss)["sample"]
    near = (pl.col("start") <= high) & (pl.col("start").shift(-1).fill_null(np.inf) >= low)
    lines = [
        _skyline(runs, alteration, (high - low) / 2000).update(yaxis="y3")
        for alteration in SIGNS
        if (
            runs := scores.filter(alteration=alteration).filter(near).rename({"g_score": "y"})
        ).height
    ]
    genes = on_chrom("genes").filter(pl.col("start") <= high, pl.col("end") >= low)
    edge = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": level(0)["line"]}
    return figure(
        [_heatmap(segments, order, low, high), *lines, *_gene_track(genes, focus, low, high)],
        shapes=[
            STRIPE | {"x0": start, "x1": end},
            *(edge | {"x0": x, "x1": x} for x in (start, end)),
        ],
        xaxis={"title": f"Chromosome {chrom} (Mb)", "range": [low, high], "showgrid": False},
        yaxis=_sample_axis(order) | {"domain": [0, 0.52]},
        yaxis2={"domain": [0.53, 0.75], "visible": False, "range": [-_LANES + 0.7, 0.9]},
        yaxis3={"domain": [0.77, 1], "title": "G-score", "rangemode": "tozero"},
    )


def _focus(result: Result, view: GisticView) -> dict[str, Any] | None:
    """The row of the peak or the gene that the view names."""
    rows, asked = result.table("peaks"), view.peak or view.gene
    if view.peak:
        rows = rows.filter(peak=view.peak)
    elif view.gene:
        rows = result.table("genes").filter(is_gene(view.gene))
    found = rows.head(1).collect().to_dicts()
    if asked and not found:
        raise NotFoundError(f"This run has no {'peak' if view.peak else 'gene'} {asked!r}.")
    return found[0] if found else None


def _gene_track(
    genes: pl.DataFrame, focus: dict[str, Any], low: float, high: float
) -> list[go.Scatter]:
    """Bars for all genes, and names for known drivers and then the longest."""
    is_driver = pl.any_horizontal(is_known_driver(pl.col("symbol"), pl.lit(a)) for a in SIGNS)
    genes = genes.with_columns(
        pl.col("start", "end").clip(low, high),
        is_bold=is_driver | (pl.col("gene") == focus.get("gene", "")),
    ).with_columns(x=(pl.col("start") + pl.col("end")) / 2)
    # Each name needs room: a lane has a few places for names, and each takes its best gene.
    place = (pl.col("x") - low) // ((high - low) / _MOST_GENE_LABELS)
    ranked = genes.sort(~pl.col("is_bold"), pl.col("start") - pl.col("end"), "gene")
    genes = ranked.with_columns(y=-(place % _LANES), is_named=place.is_first_distinct())
    names = [plain(gene) for gene in genes["gene"]]
    gaps = np.full(genes.height, np.nan)
    bars = go.Scatter(
        x=np.column_stack([genes["start"], genes["end"], gaps]).ravel(),
        y=np.repeat(genes["y"].to_numpy(), 3),
        mode="lines",
        line={"color": MUTED, "width": 5},
        hoverinfo="skip",
    )
    labels = go.Scatter(
        x=genes["x"].to_list(),
        y=genes["y"].to_list(),
        mode="markers+text",
        marker={"color": MUTED, "size": 5, "symbol": "line-ns-open"},
        text=[
            (f"<b>{name}</b>" if is_bold else name) if is_named else ""
            for name, is_bold, is_named in zip(
                names, genes["is_bold"], genes["is_named"], strict=True
            )
        ],
        textposition="top center",
        cliponaxis=False,
        textfont_size=11,
        hovertext=names,
        hoverinfo="text",
    )
    return [trace.update(yaxis="y2", showlegend=False) for trace in (bars, labels)]
