"""All the samples on one map, without letting their files' units draw it."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np
import polars as pl

from genotell.analyses.overview.quality import MIN_SAMPLES
from genotell.analyses.overview.sources import OverviewJob, Source
from genotell.data.datasets import Facts, positions, unlogged
from genotell.data.kinds import Units
from genotell.errors import InputError
from genotell.genome.bundle import bundled
from genotell.genome.names import is_transcription_factor
from genotell.methods.components import principal_components
from genotell.methods.engine.scaling import fit_scaling, standardise
from genotell.methods.rows import row_means
from genotell.methods.tsne import tsne

_MIN_FEATURES = 20
_MIN_TO_MAP = 3
_VARIABLE_GENES = 1000
_OTHER_GENES = 2000
_MOST_CELLS = 40_000_000
_COMPONENTS = 50
# FPKM and TPM divide by length, so against counts their logs fall by one for each doubling of it;
# the bundled lengths are rough enough to halve that.
_LENGTH_SLOPE = 0.4
# Natural logs against log2 would give 1.44.
_SPREAD_RATIO = 1.35
_UNITS = {"counts": "counts", "linear": "linear values", "log": "logs", "zscore": "z-scores"}


@dataclass(frozen=True)
class Embedding:
    """Places for the samples that did not fail, file after file."""

    places: pl.DataFrame
    summary: Facts
    notices: list[str]


def embed(job: OverviewJob) -> Embedding:
    """Principal components of standardised genes, and t-SNE of those."""
    sources: list[Source] = [source for source in job.earlier["gather"].each if source.usable]
    if (n_samples := sum(len(source.usable) for source in sources)) < _MIN_TO_MAP:
        raise InputError(
            f"An overview needs {_MIN_TO_MAP} samples that vary, and there are {n_samples}.",
            code="too_few_samples",
        )
    notices: list[str] = []
    genes, by_factors = _genes(job, sources, n_samples, notices)
    blocks = [source.expression.take(genes, source.usable) for source in sources]
    difference = _difference_in_units(sources, blocks, genes)
    scaling = job.parameters.scaling
    apart = len(sources) > 1 and (scaling == "each" or (scaling == "auto" and bool(difference)))
    rows, z, sd = (_each if apart else _together)(sources, blocks)
    if difference:
        notices.append(
            f"{difference}, so genes were standardised within each file. The maps show structure "
            "within cohorts, and cannot show how the cohorts differ."
            if apart
            else f"{difference}, so their distance on the maps may be due to units, not biology."
        )

    is_factor = genes[rows].to_frame().select(is_transcription_factor(pl.first())).to_series()
    if by_factors and is_factor.sum() < _MIN_FEATURES:
        by_factors = False
        notices.append(_too_few_factors(int(is_factor.sum())))
    chosen = (
        is_factor.to_numpy() if by_factors else np.argsort(-sd, kind="stable")[:_VARIABLE_GENES]
    )
    scores, shares = principal_components(z[chosen], _COMPONENTS)
    places = np.hstack([scores[:, :2], tsne(scores, perplexity=job.parameters.perplexity)])
    summary: Facts = {
        "features": "transcription factors" if by_factors else "variable genes",
        "n_features": len(sd[chosen]),
        "scaling": "each" if apart else "together in mixed units" if difference else "together",
        "pc1_variance": round(float(shares[0]), 4),
        "pc2_variance": round(float(shares[1]), 4),
    }
    table = pl.DataFrame(places, ["pc1", "pc2", "tsne1", "tsne2"], orient="row")
    return Embedding(table, summary, notices)


def _genes(
    job: OverviewJob, sources: list[Source], n_samples: int, notices: list[str]
) -> tuple[pl.Series, bool]:
    """The genes to read, with enough others to align samples by; and whether to map by factors."""
    tables = [source.expression.genes.select("symbol") for source in sources]
    shared = reduce(lambda a, b: a.join(b, on="symbol"), tables).sort("symbol")
    is_factor = is_transcription_factor(pl.col("symbol"))
    if by_factors := job.parameters.features == "transcription_factors":
        for source in sources:
            source.expression.require_genes(
                "A map by transcription factors, unlike one by variable features,"
            )
    if len(sources) > 1 and shared.height < _MIN_FEATURES:
        raise InputError(
            f"The expression files have only {shared.height} genes in common.",
            code="no_shared_genes",
            hint="Make an overview of each on its own.",
        )
    if by_factors and (n_factors := shared.filter(is_factor).height) < _MIN_FEATURES:
        by_factors = False
        notices.append(_too_few_factors(n_factors))
    step = shared.height // (_OTHER_GENES if by_factors else _MOST_CELLS // n_samples) + 1
    is_read = (is_factor & by_factors) | (pl.int_range(pl.len()) % step == 0)
    return shared.filter(is_read)["symbol"], by_factors


def _too_few_factors(n: int) -> str:
    return (
        f"Only {n} transcription factors can be used, so the maps are of the most variable genes."
    )


def _difference_in_units(sources: list[Source], blocks: list[np.ndarray], genes: pl.Series) -> str:
    """How two of the files' units differ, in words; or nothing, as far as their values show."""
    for one, two in combinations(sources, 2):
        if (first := one.expression.units) != (second := two.expression.units):
            return f"{one.name} has {_UNITS[first]} and {two.name} has {_UNITS[second]}"
    units = sources[0].expression.units
    if len(sources) == 1 or units == "counts":
        return ""
    if units == "zscore":
        return "Each file's z-scores are relative to its own cohort"
    known = bundled("genes")
    rows = pl.Series(positions(genes, known["symbol"])).replace(-1, None)
    lengths = np.log2(known["max_length"].gather(rows).cast(pl.Float64).to_numpy())
    levels = [row_means(block) for block in blocks]
    if units == "linear":
        levels = [np.log2(np.maximum(level / level.mean(), 1e-3)) for level in levels]
    for (one, a), (two, b) in combinations(zip(sources, levels, strict=True), 2):
        if max(a.std(), b.std()) > _SPREAD_RATIO * min(a.std(), b.std()):
            return f"{one.name} and {two.name} spread their genes over different ranges"
        telling = np.isfinite(lengths) & (a + b > np.median(a + b))
        if telling.sum() >= _MIN_FEATURES:
            (slope, _), covariance = np.polyfit(lengths[telling], (a - b)[telling], 1, cov=True)
            if abs(slope) > max(_LENGTH_SLOPE, 3 * np.sqrt(covariance[0, 0])):
                return f"{one.name} and {two.name} differ by gene length, as TPM and counts do"
    return ""


def _standardised(values: np.ndarray, units: Units) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows worth keeping, their z-scores and their standard deviations."""
    rows, scaling = fit_scaling(values, units)
    return rows, standardise(scaling, values[rows]), scaling.sd


def _together(
    sources: list[Source], blocks: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    units = [source.expression.units for source in sources]
    if len(set(units)) == 1:
        return _standardised(np.hstack(blocks), units[0])
    if "zscore" in units:
        raise InputError(
            "Z-scores cannot be put on one scale with other units.",
            code="wrong_units",
            hint="Set scaling to each.",
        )
    linear = [unlogged(b) if u == "log" else b for b, u in zip(blocks, units, strict=True)]
    return _standardised(np.hstack(linear), "linear")


def _each(
    sources: list[Source], blocks: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if small := [source.name for source in sources if len(source.usable) < MIN_SAMPLES]:
        raise InputError(
            f"{small[0]} has under {MIN_SAMPLES} samples, too few to be standardised on its own.",
            code="too_few_samples",
            hint="Give all files in the same units, or set scaling to together.",
        )
    parts = [_standardised(b, s.expression.units) for b, s in zip(blocks, sources, strict=True)]
    rows = reduce(np.intersect1d, (own for own, _, _ in parts))
    if len(rows) < 2:
        raise InputError("No genes vary in all the expression files.", code="no_shared_genes")
    z = np.hstack([values[np.isin(own, rows)] for own, values, _ in parts])
    return rows, z, np.mean([sd[np.isin(own, rows)] for own, _, sd in parts], axis=0)
