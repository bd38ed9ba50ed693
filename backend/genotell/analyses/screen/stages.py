"""The screen's steps: prepare the cohort, train, resample if asked, and evaluate."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genotell.analyses.modelling.cohort import Cohort, build_cohort
from genotell.analyses.modelling.discordance import SWAP, discordance
from genotell.analyses.modelling.features import (
    Outside,
    exposure,
    outside_sources,
    represent,
    thinned_copy,
)
from genotell.analyses.modelling.training import (
    Round,
    Trained,
    Unit,
    cross_validation,
    out_of_fold,
    plan_of,
    saved_parts,
    split,
    train,
)
from genotell.analyses.pipeline import Findings, Job, Plan, Stage
from genotell.analyses.screen import ScreenParameters, tables
from genotell.analyses.screen.evaluation import evaluate_events
from genotell.data.model import EVENT_SCHEMA, Model, Training, patient_token
from genotell.formats.paths import sample_named_after
from genotell.methods.calibration import brier_scores, fit_calibration, probabilities
from genotell.methods.discordance import fit_ratio_lines
from genotell.methods.engine.fitting import Checks
from genotell.methods.engine.novelty import distance_limit
from genotell.methods.ranking import aurocs

ScreenJob = Job[ScreenParameters]


@dataclass(frozen=True)
class Resampled:
    """The AUROC of some events on the patients that one bootstrap did not draw."""

    events: np.ndarray
    auroc: np.ndarray


def prepare(job: ScreenJob) -> Cohort:
    """The labelled cohort, with the features to make of it."""
    parameters = job.parameters
    source, notices = _outside(job)
    cohort = build_cohort(job, covariates=parameters.covariates if parameters.audit else None)
    if parameters.thin_to:
        cohort = thinned_copy(
            cohort, job.inputs["expression"], parameters.thin_to, job.rng("reads")
        )
    wanted = represent(cohort, parameters.features, source)
    problem = replace(cohort.problem, representation=wanted)
    return replace(cohort, problem=problem, notices=cohort.notices + notices)


def _outside(job: ScreenJob) -> tuple[Outside | None, list[str]]:
    given = [job.inputs[name] for name in ("network", "modules") if name in job.inputs]
    sources, notices = outside_sources(given, [job.parameters.features])
    return sources.get(job.parameters.features), notices


def _training_units(job: ScreenJob) -> list[Unit]:
    """The saved model is fitted to everyone, unless it is the paper's one tested model."""
    cohort, algorithm = job.earlier["cohort"], job.parameters.learner
    rounds = cross_validation(cohort, algorithm, Checks(decoys=True, ablation=job.parameters.audit))
    if job.parameters.protocol == "published":
        rounds = [replace(rounds[0], is_saved=True)]
    else:
        rounds.append(Round(algorithm, cohort.folds < 0, is_saved=True))
    return split(cohort, rounds, job.parameters)


def plan_training(job: ScreenJob) -> Plan:
    return plan_of(_training_units(job))


def train_unit(job: ScreenJob, unit: int) -> Trained:
    """Fit some events without the patients of one fold."""
    return train(job, job.earlier["cohort"], _training_units(job)[unit])


def _bootstrap_units(job: ScreenJob) -> list[Unit]:
    """A patient who is drawn twice trains once, or the copies would meet across tuning folds."""
    n, rng = job.earlier["cohort"].folds.size, job.rng("bootstraps")
    draws = rng.integers(n, size=(job.parameters.bootstraps, n))
    rounds = [Round(job.parameters.learner, np.bincount(d, minlength=n) == 0) for d in draws]
    return split(job.earlier["cohort"], rounds, job.parameters, is_quick=True)


def plan_bootstraps(job: ScreenJob) -> Plan:
    return plan_of(_bootstrap_units(job))


def resample(job: ScreenJob, number: int) -> Resampled:
    """Fit some events to one bootstrap."""
    cohort, unit = job.earlier["cohort"], _bootstrap_units(job)[number]
    labels = cohort.problem.labels[np.ix_(unit.events, unit.round.held_out)]
    return Resampled(unit.events, aurocs(train(job, cohort, unit).tested.scores[0], labels))


def evaluate(job: ScreenJob) -> Findings:
    """Judge each event by its out-of-fold scores, and calibrate the saved model on them."""
    cohort: Cohort = job.earlier["cohort"]
    done = list(zip(_training_units(job), job.earlier["training"], strict=True))
    tested = [(unit, trained) for unit, trained in done if unit.round.held_out.any()]
    layers = out_of_fold(cohort, tested)
    scores, labels = layers[0], np.where(cohort.folds > 0, cohort.problem.labels, np.nan)
    events, strata = evaluate_events(cohort, tested, layers, labels, job.parameters)
    calibration = fit_calibration(scores, labels)
    probability = probabilities(calibration.astype(np.float32), scores)
    events = events.with_columns(
        brier=pl.Series(brier_scores(probability, labels), dtype=pl.Float64).round(6),
        **_stability(job.earlier["bootstraps"], events.height),
    )
    distances = np.hstack([each.distances for unit, each in tested if unit.is_first])
    lines = fit_ratio_lines(probability, cohort.events.values)
    model = _model(job, done, events, calibration, lines, distance_limit(distances))

    samples = cohort.used["sample"].to_list()
    clinical = job.clinical.about(samples, job.parameters.covariates)
    discordant = discordance(
        replace(cohort.events, table=events), probability, lines, samples, clinical
    )
    n_swaps = discordant.filter(finding=SWAP).height
    notices = [
        f"The RNA of {n_swaps} of the patients fits another's DNA far better than their own; "
        "see the discordance list."
    ] * bool(n_swaps)
    summary = tables.summary(cohort, events, model) | {"n_likely_swaps": n_swaps}
    if source := _outside(job)[0]:
        seen, notice = exposure(cohort.used.filter(pl.col("fold") > 0)["sample"], source)
        summary["network_saw_test_samples"] = seen
        notices.append(notice)
    return Findings(
        tables.screen_tables(cohort, events, model, scores, strata, discordant),
        summary,
        cohort.notices + notices,
        {"model": model},
    )


def _stability(resampled: list[Resampled], n_events: int) -> dict[str, pl.Series]:
    table = pl.DataFrame(
        {
            "index": np.concatenate([np.arange(n_events), *(each.events for each in resampled)]),
            "auroc": np.concatenate([[np.nan] * n_events, *(each.auroc for each in resampled)]),
        },
        nan_to_null=True,
    )
    auroc = pl.col("auroc")
    means = table.group_by("index").agg(bootstrap_auroc=auroc.mean(), bootstrap_sd=auroc.std())
    return means.sort("index").drop("index").select(pl.all().round(6)).to_dict()


def _model(
    job: ScreenJob,
    done: list[tuple[Unit, Trained]],
    events: pl.DataFrame,
    calibration: np.ndarray,
    ratio_lines: np.ndarray,
    max_distance: float,
) -> Model:
    cohort: Cohort = job.earlier["cohort"]
    frame, parts = saved_parts(cohort, done)
    training = Training(
        algorithm=job.parameters.learner,
        protocol=job.parameters.protocol,
        log2_threshold=job.parameters.log2_threshold,
        gistic_level=job.parameters.gistic_level,
        covariates=[covariate.name for covariate in cohort.covariates],
        patients=sorted(map(patient_token, cohort.used["patient"])),
        thinned_to=job.parameters.thin_to,
    )
    return Model(
        name=job.parameters.model_name or sample_named_after(job.records["expression"].name),
        symbols=cohort.genes["symbol"].gather(frame.genes).to_list(),
        events=events.select(*EVENT_SCHEMA).cast(EVENT_SCHEMA),
        genome=cohort.genome,
        scaling=frame.scaling,
        features=frame.features,
        parts=parts,
        calibration=calibration,
        ratio_lines=ratio_lines,
        patterns=frame.patterns,
        max_distance=max_distance,
        training=training,
    )


STAGES = (
    Stage("cohort", "Matching samples and finding events", prepare, share=0.1),
    Stage(
        "training",
        "Fitting the folds and the final model",
        train_unit,
        share=0.7,
        plan=plan_training,
    ),
    Stage("bootstraps", "Fitting bootstraps", resample, share=0.05, plan=plan_bootstraps),
    Stage("findings", "Evaluating, auditing and calibrating", evaluate, share=0.15),
)
