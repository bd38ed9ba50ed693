"""Putting samples on the signature's scale, and fitting them beside random mixtures."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.analyses.deconvolve import DeconvolutionParameters
from genotell.analyses.pipeline import Findings, Job, Plan, Stage
from genotell.data.datasets import Expression, Facts, positions, unlogged, with_samples
from genotell.data.fractions import as_fraction_sheet
from genotell.data.overlap import require_shared_genes
from genotell.errors import InputError
from genotell.genome.bundle import bundled
from genotell.methods.deconvolution import Fits, deconvolve, grows_with_length, permutation_p_values
from genotell.methods.quantiles import match_quantiles, quantile_target

MAX_CELL_TYPES = 200
_LEAST_OVERLAP, _GOOD_OVERLAP = 0.2, 0.8
_SAMPLES_AT_ONCE = 64

DeconvolutionJob = Job[DeconvolutionParameters]


@dataclass(frozen=True)
class Mixtures:
    """Linear values of the genes that both files have."""

    signature: np.ndarray
    values: np.ndarray
    """The samples, followed by the random mixtures."""
    notices: list[str]


def prepare(job: DeconvolutionJob) -> Mixtures:
    """Check the signature, and draw the random mixtures from all the expression's values."""
    expression: Expression = job.inputs["expression"]
    signature: Expression = job.inputs["signature"]
    require_shared_genes(signature, signature.genes, expression)
    profiles, values = _linear(signature, "signature"), _linear(expression, "expression")
    rows = positions(signature.genes["symbol"], expression.genes["symbol"])
    is_shared = (rows >= 0) & ~np.isnan(profiles).any(axis=1) & ~np.isnan(values[rows]).all(axis=1)
    profiles, rows = profiles[is_shared], rows[is_shared]
    notices = _check_signature(signature, profiles)

    if expression.units == "log":
        notices.append("The expression held log2 values, which were made linear.")
    if job.parameters.per_length != "no":
        lengths, asked = _lengths(expression), job.parameters.per_length == "yes"
        is_counts = expression.units == "counts"
        if asked or (is_counts and grows_with_length(profiles, values[rows], lengths[rows])):
            values = values / np.nan_to_num(lengths, nan=2000)[:, None]
            notices.append("Values were divided by gene length, to match the signature.")
    if job.parameters.quantile:
        values = match_quantiles(values, quantile_target(values))
    random = job.rng("mixtures").choice(
        values[~np.isnan(values)], (len(rows), job.parameters.permutations)
    )
    values = values[rows]
    values[:, np.isnan(values).mean(axis=0) > 0.5] = np.nan
    return Mixtures(profiles, np.hstack([values, random]), notices)


def _linear(matrix: Expression, role: str) -> np.ndarray:
    if matrix.units == "zscore":
        raise InputError(
            f"The {role} holds z-scores, which do not say how much of a gene there is.",
            code="wrong_units",
            hint="Give TPM, counts or log2 values, or set the units if they were misread.",
            option="units",
        )
    return unlogged(matrix.values) if matrix.units == "log" else np.maximum(matrix.values, 0)


def _lengths(expression: Expression) -> np.ndarray:
    known = bundled("genes").select("symbol", pl.col("median_length").cast(pl.Float32))
    found = expression.genes.join(known, on="symbol", how="left", maintain_order="left")
    return found["median_length"].to_numpy()


def _check_signature(signature: Expression, profiles: np.ndarray) -> list[str]:
    (n_shared, n_types), n_genes = profiles.shape, signature.genes.height
    if not 2 <= n_types <= MAX_CELL_TYPES:
        raise InputError(
            f"A signature needs 2 to {MAX_CELL_TYPES} cell types, but this has {n_types:,}.",
            code="bad_signature",
            hint="Check whether the signature and the expression were swapped.",
        )
    overlap = f"The expression has {n_shared:,} of the signature's {n_genes:,} genes"
    if n_shared <= max(n_types, _LEAST_OVERLAP * n_genes):
        raise InputError(
            f"{overlap}, too few to tell {n_types} cell types apart.",
            code="too_few_genes",
            hint="Give the expression of all genes, and not a selection.",
        )
    _, first = np.unique(profiles, axis=1, return_index=True)
    if alike := set(range(n_types)) - set(first[profiles[:, first].any(axis=0)]):
        raise InputError(
            f"In the genes that were measured, the cell type {signature.samples[min(alike)]!r} "
            "is all zeros or the same as another.",
            code="bad_signature",
            hint="Remove its column from the signature.",
        )
    is_sparse = n_shared < _GOOD_OVERLAP * n_genes
    return [f"{overlap}, so related cell types may be confused."] if is_sparse else []


def plan_fits(job: DeconvolutionJob) -> Plan:
    mixtures: Mixtures = job.earlier["mixtures"]
    seconds = 4e-7 if job.parameters.method == "svr" else 2e-8
    n_units = math.ceil(mixtures.values.shape[1] / _SAMPLES_AT_ONCE)
    return Plan(n_units, seconds * mixtures.signature.size * _SAMPLES_AT_ONCE)


def fit(job: DeconvolutionJob, unit: int) -> Fits:
    mixtures: Mixtures = job.earlier["mixtures"]
    values = mixtures.values[:, unit * _SAMPLES_AT_ONCE :][:, :_SAMPLES_AT_ONCE]
    return deconvolve(mixtures.signature, values, job.parameters.method)


def report(job: DeconvolutionJob) -> Findings:
    """Withhold the fractions of samples that are explained no better than random mixtures."""
    mixtures: Mixtures = job.earlier["mixtures"]
    expression, signature = job.inputs["expression"], job.inputs["signature"]
    n, parameters = len(expression.samples), job.parameters
    fractions, correlation, rmse = (
        np.concatenate([getattr(part, name) for part in job.earlier["fits"]])
        for name in ("fractions", "correlation", "rmse")
    )
    p_value = permutation_p_values(correlation[:n], correlation[n:])
    p_value[np.isnan(correlation[:n]) | (not parameters.permutations)] = np.nan
    is_poor = (p_value >= parameters.max_p) & (parameters.max_p < 1)
    fractions = np.where(is_poor[:, None], np.nan, fractions[:n].round(8))
    measured = ~np.isnan(expression.take(signature.genes["symbol"], expression.samples))
    samples = pl.DataFrame(
        {
            "sample": expression.samples,
            "status": np.select([np.isnan(rmse[:n]), is_poor], ["no fit", "poor fit"], "fitted"),
            "p_value": p_value,
            "correlation": correlation[:n],
            "rmse": rmse[:n],
            "genes_measured": measured.mean(axis=0),
        },
        nan_to_null=True,
    )
    n_fitted, notices = samples.filter(status="fitted").height, list(mixtures.notices)
    if n_fitted < n:
        notices.append(
            f"{n - n_fitted:,} of {n:,} samples have no fractions, as the signature explains "
            "them no better than it does random mixtures."
        )
    summary: Facts = {
        "n_samples": n,
        "n_fitted": n_fitted,
        "n_cell_types": len(signature.samples),
        "n_signature_genes": signature.genes.height,
        "n_shared_genes": len(mixtures.signature),
        "units": expression.units,
    }
    types = pl.DataFrame({"cell_type": signature.samples})
    tables = {
        "samples": samples,
        "fractions": with_samples(types, fractions.T, expression.samples),
        "random": pl.DataFrame({"correlation": correlation[n:]}).drop_nans(),
    }
    sheet = as_fraction_sheet(expression.samples, signature.samples, fractions)
    return Findings(tables, summary, notices, {"cell_fractions": sheet})


STAGES = (
    Stage("mixtures", "Matching genes", prepare, share=0.1),
    Stage("fits", "Fitting samples and random mixtures", fit, share=0.85, plan=plan_fits),
    Stage("findings", "Judging the fits", report, share=0.05),
)
