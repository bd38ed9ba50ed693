"""Putting new samples on the modules' scale, and scoring them."""

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Findings, Job, Stage
from genotell.analyses.score_modules import ScoringParameters
from genotell.data.datasets import Expression, Facts, with_samples
from genotell.data.gene_lists import GeneSets
from genotell.data.modules import Modules
from genotell.data.overlap import require_shared_genes
from genotell.data.samples import SampleId
from genotell.errors import InputError
from genotell.methods.amaretto.evaluation import correlations, measure_fit
from genotell.methods.amaretto.scoring import module_scores, program_predictions, z_scores
from genotell.methods.effects import covariate_rows, remove_covariates
from genotell.methods.levels import fit_levels, log_levels
from genotell.methods.rows import mean_and_sd

_LEAST_FOR_FIT, _LEAST_FOR_SCALE = 5, 10
_LEAST_MEASURED = 0.5
_LARGEST_SHIFT = 0.5

ScoringJob = Job[ScoringParameters]


def score(job: ScoringJob) -> Findings:
    """Score every sample, and measure the fit in those that are tumours."""
    model: Modules | GeneSets = job.inputs["model"]
    if not isinstance(model, Modules):
        raise InputError(
            "A GMT file has no programs and no scale to score with.",
            code="wrong_kind",
            hint="Give the folder that AMARETTO wrote.",
        )
    expression: Expression = job.inputs["expression"]
    require_shared_genes(model, model.members, expression)
    on_saved_scale = job.parameters.standardise == "saved"
    samples, z = _saved_scale(model, expression) if on_saved_scale else _own_scale(job)
    scores, predictions = module_scores(model, z, missing=np.nan), program_predictions(model, z)
    is_tumour = _are_tumours(samples)
    measured = pl.Series(model.standard.symbols).filter(~np.isnan(z).all(axis=1))
    fit = _fit(model, scores[:, is_tumour], predictions[:, is_tumour], measured)

    notices = []
    if left_out := len(expression.samples) - len(samples):
        notices.append(f"Samples left out, as they lack a covariate: {left_out}.")
    if sparse := fit.filter(pl.col("genes_measured") < _LEAST_MEASURED).height:
        notices.append(f"Fewer than half the genes were measured in {sparse} of the modules.")
    if model.covariates and not job.parameters.covariates:
        notices.append(
            f"The modules were adjusted for {', '.join(model.covariates)}; these scores are not."
        )
    if on_saved_scale and is_tumour.sum() >= _LEAST_FOR_SCALE:
        shift = np.median(np.abs(mean_and_sd(z[~np.isnan(z).all(axis=1)][:, is_tumour])[0]))
        if shift > _LARGEST_SHIFT:
            notices.append(
                f"A typical gene lies {shift:.1f} SD from its saved mean. If that is the platform "
                "and not the tumours, set standardise to cohort."
            )
    summary: Facts = {"n_samples": len(samples), "n_modules": fit.height}
    if fit["r2"].count():
        summary["mean_r2"] = round(fit.select(pl.mean("r2")).item(), 4)
    modules = fit.select("module")
    tables = {
        "fit": fit,
        "scores": with_samples(modules, scores.round(4), samples),
        "predictions": with_samples(modules, predictions.round(4), samples),
    }
    return Findings(tables, summary, notices)


def _are_tumours(samples: list[str]) -> np.ndarray:
    return np.array([not SampleId.parse(name).is_normal for name in samples])


def _saved_scale(model: Modules, expression: Expression) -> tuple[list[str], np.ndarray]:
    saved, given = model.standard.units, expression.units
    if not expression.is_on_scale(saved):
        raise InputError(
            f"The modules were fitted on {saved} values, but these samples are {given} values.",
            code="wrong_units",
            hint="Take z-scores from this cohort, or set the units if they were misread.",
            option="standardise",
        )
    values = expression.take(pl.Series(model.standard.symbols), expression.samples)
    return expression.samples, z_scores(model.standard, values)


def _own_scale(job: ScoringJob) -> tuple[list[str], np.ndarray]:
    """Z-scores by the tumours' own means and SDs. They come first among the samples."""
    expression: Expression = job.inputs["expression"]
    names = sorted(expression.samples, key=lambda name: SampleId.parse(name).is_normal)
    covariates, known = covariate_rows(
        job.clinical.about(names, job.parameters.covariates), len(names)
    )
    names = pl.Series(names).filter(known).to_list()
    if (n_tumours := int(_are_tumours(names).sum())) < _LEAST_FOR_SCALE:
        raise InputError(
            f"{n_tumours} tumours are too few for their own scale; it takes {_LEAST_FOR_SCALE}.",
            code="too_few_samples",
            hint="Use the saved scale.",
            option="standardise",
        )
    values = expression.take(expression.genes["symbol"], names)
    rows, reference = fit_levels(values[:, :n_tumours], expression.units)
    levels = log_levels(values[rows], expression.units, reference)
    levels = remove_covariates(levels, covariates[:, known], n_tumours)
    mean, sd = mean_and_sd(levels[:, :n_tumours])
    values[:] = np.nan
    values[rows] = (levels - mean[:, None]) / sd[:, None]
    scaled = Expression(
        samples=names, ids=expression.ids, values=values, units="zscore", units_detected=False
    )
    return names, scaled.take(pl.Series(job.inputs["model"].standard.symbols), names)


def _fit(
    model: Modules, scores: np.ndarray, predictions: np.ndarray, measured: pl.Series
) -> pl.DataFrame:
    r2, mse, correlation = np.full((3, len(scores)), np.nan)
    if scores.shape[1] >= _LEAST_FOR_FIT:
        r2, mse = measure_fit(scores, predictions)
        correlation = correlations(scores, predictions)
    is_measured, size = pl.col("symbol").is_in(measured.implode()), pl.col("weight").abs()
    genes = model.members.group_by("module").agg(genes_measured=is_measured.mean())
    drivers = model.programs.group_by("module").agg(
        drivers_measured=size.filter(is_measured).sum() / size.sum()
    )
    return (
        model.fit.with_columns(r2=r2, mse=mse, correlation=correlation)
        .select("module", "r2", "mse", "correlation", r2_original="r2_test")
        .join(genes, on="module", how="left", maintain_order="left")
        .join(drivers, on="module", how="left", maintain_order="left")
        .fill_nan(None)
    )


STAGES = (Stage("findings", "Scoring samples", score, share=1),)
