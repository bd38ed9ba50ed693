"""Which genes may enter a program, and why the others may not."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.analyses.amaretto import FUNNEL
from genotell.analyses.amaretto.cohort import DNA, AmarettoJob, Cohort
from genotell.analyses.amaretto.dna import Layer, layers
from genotell.data.datasets import Segments, positions
from genotell.errors import InputError
from genotell.methods.amaretto.drivers import Outcome, find_candidates
from genotell.methods.methylmix.genes import probes_of
from genotell.methods.rows import unit_rows

OUTCOMES = pl.Enum(list(FUNNEL))
_NOT_EXPRESSED, _NOT_MODELLED, *_TESTED, CANDIDATE, CHOSEN = FUNNEL
_NEIGHBOURS, _NEIGHBOURS_SHOWN = 0.95, 10


@dataclass(frozen=True)
class Candidates:
    drivers: pl.DataFrame
    """Columns gene, symbol, row (in the cohort), evidence, direction, r2 and neighbours."""
    trail: pl.DataFrame
    """A row for each gene and kind of evidence: gene, symbol, evidence, outcome and the test."""
    notices: list[str]


def choose_candidates(job: AmarettoJob) -> Candidates:
    """Regress the altered genes on their DNA, and bring in the user's list."""
    cohort: Cohort = job.earlier["cohort"]
    found = layers(job)
    tests = _test(job, cohort, found)
    listed = job.inputs["drivers"].genes if "drivers" in job.inputs else None
    has_dna = any(name in job.inputs for name in DNA)
    limits = listed is not None and has_dna and job.parameters.drivers_mode == "intersect"

    passed = tests.filter(outcome=_TESTED[Outcome.KEPT])
    if limits and listed is not None:
        passed = passed.join(listed, on="symbol", how="semi", maintain_order="left")
    directions = pl.col("direction").drop_nulls().str.join(",").replace("", None)
    drivers = (
        passed.group_by("symbol")
        .agg(
            evidence=pl.when(pl.len() > 1).then(pl.lit("both")).otherwise(pl.first("evidence")),
            direction=directions,
            r2=pl.first("joint_r2"),
        )
        .sort(-pl.col("r2").fill_null(0), "symbol")
        .head(job.parameters.max_candidates)
    )
    is_candidate = pl.col("symbol").is_in(drivers["symbol"].implode()) & (
        pl.col("outcome") == _TESTED[Outcome.KEPT]
    )
    tests = tests.with_columns(
        outcome=pl.when(is_candidate).then(pl.lit(CANDIDATE)).otherwise("outcome")
    )
    trails = [_trail(job, cohort, name, tests) for name in DNA if name in job.inputs]
    notices = []
    if listed is not None and not limits:
        is_expressed = pl.col("symbol").is_in(cohort.expressed)
        own = listed.with_columns(
            evidence=pl.lit("list"),
            outcome=pl.when(is_expressed).then(pl.lit(CANDIDATE)).otherwise(pl.lit(_NOT_EXPRESSED)),
        )
        trails.append(own)
        added = own.filter(is_expressed).select("symbol", "evidence")
        drivers = pl.concat([drivers, added], how="diagonal").unique("symbol", keep="first")
        if missing := own.filter(~is_expressed)["gene"].to_list():
            notices.append(
                f"Listed drivers that are not measured or not expressed ({len(missing)}): "
                f"{', '.join(missing[:10])}{', ...' if missing[10:] else '.'}"
            )
    trail = pl.concat([tests.clear(), *trails], how="diagonal").cast({"outcome": OUTCOMES})
    if drivers.is_empty():
        raise _nothing_left(trail)
    drivers = cohort.genes.with_row_index("row").join(drivers, on="symbol", maintain_order="left")
    return Candidates(_with_neighbours(drivers, found["copy_number"]), trail, notices)


def _test(job: AmarettoJob, cohort: Cohort, found: dict[str, Layer]) -> pl.DataFrame:
    symbols = pl.concat(layer.genes["symbol"] for layer in found.values()).unique().sort()
    aligned = np.full((len(DNA), len(symbols), cohort.n_train), np.nan, np.float32)
    for values, layer in zip(aligned, found.values(), strict=True):
        values[positions(layer.genes["symbol"], symbols)] = layer.train
    tested = find_candidates(
        cohort.z[positions(symbols, cohort.genes["symbol"]), : cohort.n_train],
        aligned[0],
        aligned[1],
        joint=job.parameters.driver_test == "joint",
        largest_p=job.parameters.p_value,
        least_r2=job.parameters.min_r2,
        covariates=cohort.covariates[:, : cohort.n_train],
    )
    tables = [
        symbols.to_frame()
        .with_columns(
            evidence=pl.lit(name),
            outcome=pl.Series(_TESTED).gather(evidence.outcome),
            slope=evidence.effects.slope,
            p_value=evidence.effects.p_value,
            r2=evidence.effects.r2,
            joint_r2=tested.r2,
        )
        .join(found[name].genes, on="symbol", maintain_order="left")
        for name, evidence in zip(DNA, (tested.copy_number, tested.methylation), strict=True)
    ]
    return pl.concat(tables).fill_nan(None)


def _trail(job: AmarettoJob, cohort: Cohort, name: str, tests: pl.DataFrame) -> pl.DataFrame:
    """The outcome of each gene that has this kind of data, beside its expression."""
    data, genes = job.inputs[name], job.inputs["expression"].genes
    if not isinstance(data, Segments):
        measured = probes_of(data) if name == "methylation" else data.genes
        genes = genes.join(measured, on="symbol", how="semi")
    untested = (
        pl.when(~pl.col("symbol").is_in(cohort.expressed))
        .then(pl.lit(_NOT_EXPRESSED))
        .when(~pl.col("symbol").is_in(cohort.modelled["symbol"].implode()))
        .then(pl.lit(_NOT_MODELLED))
        .otherwise(pl.lit(_TESTED[Outcome.NOT_ALTERED]))
    )
    genes = genes.join(tests.filter(evidence=name), on="symbol", how="left")
    return genes.with_columns(pl.col("outcome").fill_null(untested), evidence=pl.lit(name))


def _nothing_left(trail: pl.DataFrame) -> InputError:
    ends = trail.group_by("evidence", "outcome").len().sort("evidence", "outcome")
    reasons = [
        f"Of the {name.replace('_', ' ')} genes, "
        + "; ".join(f"{n:,}: {outcome}" for _, outcome, n in group.rows())
        + "."
        for (name,), group in ends.group_by("evidence", maintain_order=True)
    ]
    return InputError(
        " ".join(["No gene is a candidate driver.", *reasons]),
        code="no_drivers",
        hint="Model more genes, relax p_value or min_r2, or list drivers of your own.",
    )


def _with_neighbours(drivers: pl.DataFrame, copy_number: Layer) -> pl.DataFrame:
    genes = drivers.filter(pl.col("evidence").is_in(["copy_number", "both"]))
    values = copy_number.train[positions(genes["symbol"], copy_number.genes["symbol"])]
    values = unit_rows(values.astype(np.float64)).astype(np.float32)
    names, neighbours = genes["gene"].to_numpy(), {}
    for row, correlations in enumerate((values @ values.T).round(4)):
        correlations[row] = 0
        near = np.flatnonzero(correlations > _NEIGHBOURS)
        near = near[np.argsort(-correlations[near], kind="stable")][:_NEIGHBOURS_SHOWN]
        neighbours[names[row]] = ",".join(names[near]) or None
    listed = pl.Series([neighbours.get(gene) for gene in drivers["gene"]], dtype=pl.String)
    return drivers.with_columns(neighbours=listed)
