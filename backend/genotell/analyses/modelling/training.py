"""Training on a cohort as independent units of work, and putting their results together."""

import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genotell.analyses.modelling import EventParameters
from genotell.analyses.modelling.cohort import Cohort
from genotell.analyses.pipeline import Job, Plan
from genotell.data.model import ModelPart, PerEvent
from genotell.data.predictors import Packed
from genotell.methods.engine.fitting import Checks, Tested, distinct_rows, fit_each, fit_engine
from genotell.methods.engine.problem import Fold, Frame, Problem
from genotell.methods.learners.tuning import Recipe, with_effects

_ENGINE_SECONDS_PER_VALUE = 2e-7
_SECONDS_PER_UNIT = 8
_MOST_PER_UNIT = 500
_PUBLISHED_TUNING_FOLDS = 10
_latest = threading.local()


@dataclass(frozen=True)
class Round:
    """One algorithm, trained without some patients."""

    algorithm: str
    held_out: np.ndarray
    checks: Checks = Checks()  # noqa: RUF009
    is_saved: bool = False


@dataclass(frozen=True)
class Unit:
    """A round for some of the events. The engine takes all at once."""

    round: Round
    events: np.ndarray
    recipe: Recipe | None
    seconds: float

    @property
    def is_first(self) -> bool:
        """Whether it also does what its round needs only once."""
        return bool(self.events[0] == 0)


@dataclass(frozen=True)
class Trained:
    """What a unit found. Its parts and frame are kept only if its round is saved."""

    tested: Tested
    distances: np.ndarray | None
    frame: Frame | None
    parts: list[ModelPart]


def cross_validation(cohort: Cohort, algorithm: str, checks: Checks = Checks()) -> list[Round]:  # noqa: B008
    """A round for each fold."""
    folds = cohort.folds
    return [Round(algorithm, folds == fold, checks) for fold in range(1, folds.max() + 1)]


def recipe_for(algorithm: str, parameters: EventParameters, *, is_quick: bool) -> Recipe | None:
    """None for the engine. `is_quick` keeps to the rigorous protocol's fewer tuning folds."""
    recipe = Recipe(algorithm, parameters.selected_genes, eliminate=parameters.rfe)
    if parameters.protocol == "published" and not is_quick:
        recipe = replace(recipe, tuning_folds=_PUBLISHED_TUNING_FOLDS)
    return None if algorithm == "engine" else recipe


def split(
    cohort: Cohort, rounds: list[Round], parameters: EventParameters, *, is_quick: bool = False
) -> list[Unit]:
    """The units of `rounds`, which depend on neither threads nor shards. See `recipe_for`."""
    engine_seconds = _ENGINE_SECONDS_PER_VALUE * cohort.problem.expression.size
    engine_seconds += cohort.problem.representation.seconds
    n_distinct, units = cohort.distinct.max() + 1, []
    for each in rounds:
        if not (own := recipe_for(each.algorithm, parameters, is_quick=is_quick)):
            units.append(Unit(each, np.arange(cohort.distinct.size), None, engine_seconds))
            continue
        seconds = own.seconds * cohort.used.height / 300
        n_units = min(
            int(max(n_distinct * seconds / _SECONDS_PER_UNIT, n_distinct / _MOST_PER_UNIT)) + 1,
            n_distinct,
        )
        batches = cohort.distinct * n_units // n_distinct
        units += [
            Unit(each, np.flatnonzero(batches == batch), own, seconds * n_distinct / n_units)
            for batch in range(n_units)
        ]
    return units


def plan_of(units: list[Unit]) -> Plan:
    """How much work they are."""
    return Plan(len(units), sum(unit.seconds for unit in units) / max(len(units), 1))


def train(job: Job[Any], cohort: Cohort, unit: Unit) -> Trained:
    """Do one unit."""
    problem, checks = cohort.problem, unit.round.checks
    fold = _fold(problem, unit.round.held_out)
    checks = replace(checks, decoys=checks.decoys and unit.is_first)
    if unit.recipe is None:
        parts, tested = fit_engine(problem, fold, checks)
    else:
        learnt, tested = fit_each(
            problem, fold, checks, unit.events, unit.recipe, job.parameters.seed
        )
        parts = []
        if unit.round.is_saved:
            packed = Packed.of([with_effects(each, fold.training) for each in learnt])
            parts = [PerEvent(packed, distinct_rows(problem.labels[unit.events]))]
    distances = fold.distances() if checks.decoys else None
    if not unit.round.is_saved:
        return Trained(tested, distances, None, [])
    return Trained(tested, distances, fold.frame() if unit.is_first else None, parts)


def _fold(problem: Problem, held_out: np.ndarray) -> Fold:
    """The units of a fold come in a row, so each of a stage's threads keeps its latest."""
    if getattr(_latest, "key", None) != (key := (id(problem), held_out.tobytes())):
        vars(_latest).clear()  # frees its copy of the cohort before the next is made
        _latest.fold, _latest.key = Fold(problem, held_out), key
    fold: Fold = _latest.fold
    return fold


def out_of_fold(cohort: Cohort, done: list[tuple[Unit, Trained]]) -> np.ndarray:
    """Layers × events × patients, with NaN for patients that were never held out."""
    n_layers = len(done[0][1].tested.scores)
    scores = np.full((n_layers, *cohort.events.values.shape), np.nan, dtype=np.float32)
    for unit, trained in done:
        scores[:, unit.events[:, None], np.flatnonzero(unit.round.held_out)] = trained.tested.scores
    return scores


def saved_parts(cohort: Cohort, done: list[tuple[Unit, Trained]]) -> tuple[Frame, list[ModelPart]]:
    """What the saved round learnt."""
    saved = [trained for unit, trained in done if unit.round.is_saved]
    assert saved[0].frame
    parts = [part for trained in saved for part in trained.parts]
    if learnt := [each for part in parts if isinstance(part, PerEvent) for each in part.learnt]:
        parts = [PerEvent(Packed.of(learnt), cohort.distinct)]
    return saved[0].frame, parts
