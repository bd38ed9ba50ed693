"""From out-of-fold scores to each event's accuracy, audit and verdict."""

import numpy as np
import polars as pl

from genotell.analyses.modelling.cohort import Cohort
from genotell.analyses.modelling.training import Trained, Unit
from genotell.analyses.screen import ScreenParameters
from genotell.methods.audit import Audit, audit
from genotell.methods.ranking import Z_95, Ranking, aurocs, rank_events
from genotell.methods.significance import null_p_values, null_spread, q_values_by_family

_RELATED_Z = 1.645
"""Covariates that do not predict an event this clearly cannot be what its model sees."""
_AUDIT_COLUMNS = {
    **dict.fromkeys(["baseline_auroc", "gain", "gain_low", "gain_high"], pl.Float64),
    **dict.fromkeys(["adjusted_q_value", "stratified_auroc"], pl.Float64),
    **dict.fromkeys(["auroc_without_gene", "auroc_without_arm"], pl.Float64),
    "main_covariate": pl.String,
    "is_explained": pl.Boolean,
}


def evaluate_events(
    cohort: Cohort,
    tested: list[tuple[Unit, Trained]],
    layers: np.ndarray,
    labels: np.ndarray,
    parameters: ScreenParameters,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The events with their statistics, and their strata. `labels` are those of tested patients."""
    null = _Null(cohort, tested)
    ranking = rank_events(np.nan_to_num(layers[0]), labels)
    low, high = ranking.interval(null.spreads)
    n_samples = ranking.n_altered + ranking.n_wild_type
    p_values = null.p_values(ranking.z)
    columns = {
        "n_samples": n_samples,
        "n_altered": ranking.n_altered,
        "auroc": ranking.auroc,
        "auroc_low": low,
        "auroc_high": high,
        "aupr": ranking.aupr,
        "prevalence": ranking.n_altered / n_samples,
    }
    if parameters.audit:
        spans = np.concatenate([part.spans for part in cohort.problem.parts], axis=1)
        spans *= parameters.features == "genes"  # other features have no gene or arm to lose
        for name, scores, span in zip(("gene", "arm"), layers[1:], spans, strict=True):
            without = aurocs(np.nan_to_num(scores), labels)
            columns[f"auroc_without_{name}"] = np.where(span[:, 1] > span[:, 0], without, np.nan)
        chance = {"gain": ranking.auroc - 0.5, "gain_low": low - 0.5, "gain_high": high - 0.5}
        columns |= chance | {"baseline_auroc": np.full(len(labels), 0.5)}
    counts = np.empty((len(labels), 0, 3))
    exact = {"p_value": p_values, "q_value": null.q_values(p_values)}
    if cohort.covariates:
        found = audit(layers[0], cohort.problem.labels, cohort.folds, cohort.covariates)
        counts = found.strata
        exact["adjusted_q_value"] = null.q_values(null.p_values(found.adjusted_z))
        columns |= _audit_columns(cohort, found, ranking, null.spreads)
        columns["is_explained"] &= exact["adjusted_q_value"] > parameters.fdr

    blank = {name: pl.lit(None, dtype) for name, dtype in _AUDIT_COLUMNS.items()}
    statistics = pl.DataFrame(columns, nan_to_null=True).with_columns(pl.col(pl.Float64).round(6))
    events = cohort.events.table.with_columns(**blank).with_columns(*statistics, **exact)
    verdict = (
        pl.when(pl.col("q_value") > parameters.fdr)
        .then(pl.lit("not detectable"))
        .when("is_explained")
        .then("no evidence beyond " + pl.col("main_covariate"))
        .otherwise(pl.lit("detectable"))
    )
    events = events.with_columns(
        pl.col("chrom").cast(pl.String), verdict=verdict, detectable=verdict == "detectable"
    )
    return events, _strata(cohort, counts)


class _Null:
    """The z of the decoys of each part, and what follows from it for the events."""

    def __init__(self, cohort: Cohort, tested: list[tuple[Unit, Trained]]) -> None:
        firsts = [(unit, trained) for unit, trained in tested if unit.is_first]
        patients = np.concatenate([np.flatnonzero(unit.round.held_out) for unit, _ in firsts])
        self._families = cohort.events.table["alteration"].to_numpy()
        self._nulls, sizes = [], []
        for position, part in enumerate(cohort.problem.parts):
            scores = np.hstack([trained.tested.decoy_scores[position] for _, trained in firsts])
            labels = cohort.problem.for_everyone(part, part.decoys.of(part.labels))[:, patients]
            usable = (labels == 0).any(axis=1) & (labels == 1).any(axis=1)
            self._nulls.append(rank_events(scores[usable], labels[usable]).z)
            sizes.append(part.spans.shape[1])
        self._bounds = np.cumsum(sizes)[:-1]
        self.spreads = np.repeat(list(map(null_spread, self._nulls)), sizes)

    def p_values(self, z: np.ndarray) -> np.ndarray:
        return np.concatenate(
            list(map(null_p_values, np.split(z, self._bounds), self._nulls, strict=True))
        )

    def q_values(self, p_values: np.ndarray) -> np.ndarray:
        return q_values_by_family(p_values, self._families)


def _audit_columns(
    cohort: Cohort, found: Audit, ranking: Ranking, spreads: np.ndarray
) -> dict[str, np.ndarray]:
    reach = Z_95 * spreads * found.gain_error
    baseline = Ranking(ranking.n_altered, ranking.n_wild_type, found.baseline_auroc, ranking.aupr)
    sizes = [len(covariate.strata_names) for covariate in cohort.covariates]
    is_main = np.repeat(np.arange(len(sizes)), sizes) == found.explainer[:, None]
    altered, wild_type, won = np.moveaxis(found.strata * is_main[..., None], 2, 0)
    pairs = np.vecdot(altered, wild_type)
    return {
        "baseline_auroc": found.baseline_auroc,
        "gain": found.gain,
        "gain_low": np.maximum(found.gain - reach, -1),
        "gain_high": np.minimum(found.gain + reach, 1),
        "main_covariate": np.array([each.name for each in cohort.covariates])[found.explainer],
        "stratified_auroc": won.sum(axis=1) / np.where(pairs, pairs, np.nan),
        "is_explained": baseline.z > _RELATED_Z,
    }


def _strata(cohort: Cohort, counts: np.ndarray) -> pl.DataFrame:
    names = pl.DataFrame(
        [(each.name, stratum) for each in cohort.covariates for stratum in each.strata_names],
        {"covariate": pl.String, "stratum": pl.String},
        orient="row",
    )
    events, strata = np.nonzero(counts[..., 0] * counts[..., 1])
    altered, wild_type, won = counts[events, strata].T
    return cohort.events.table.select("gene", "alteration")[events].with_columns(
        *names[strata],
        n_samples=(altered + wild_type).astype(np.int64),
        n_altered=altered.astype(np.int64),
        auroc=(won / altered / wild_type).round(6),
    )
