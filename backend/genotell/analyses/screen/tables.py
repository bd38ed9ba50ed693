"""The screen's results, laid out as its declaration promises."""

import numpy as np
import polars as pl

from genotell.analyses.modelling.cohort import Cohort
from genotell.analyses.modelling.events import LEADS
from genotell.analyses.screen import SCREEN
from genotell.data.datasets import Facts, positions, with_samples
from genotell.data.model import Model
from genotell.methods.engine.features import feature_names
from genotell.methods.engine.prediction import main_weights
from genotell.methods.ranking import largest
from genotell.methods.significance import stratified_rank_sum

_TOP_GENES = 10


def screen_tables(
    cohort: Cohort,
    events: pl.DataFrame,
    model: Model,
    scores: np.ndarray,
    strata: pl.DataFrame,
    discordance: pl.DataFrame,
) -> dict[str, pl.DataFrame]:
    """Every table, with events best first."""
    order = np.argsort(-events["auroc"].to_numpy(), kind="stable")
    regions = events.with_columns(
        n_genes=pl.len().over("founder"), genes=pl.col("gene").str.join(",").over("founder")
    )
    ranked, samples = events[order], cohort.used["sample"].to_list()
    names = ranked.select("gene", "alteration")
    labels = with_samples(names, cohort.problem.labels[order], samples)
    tables = {
        "events": ranked,
        "regions": regions[order].filter(LEADS),
        "strata": strata,
        "discordance": discordance,
        "top_genes": _top_genes(cohort, model, order),
        "samples": cohort.samples,
        "scores": with_samples(names, scores[order], samples),
        "labels": labels.cast({pl.Float32: pl.Int8}),
    }
    return {
        spec.name: tables[spec.name] if spec.by_sample else tables[spec.name].select(*spec.columns)
        for spec in SCREEN.tables
    }


def _top_genes(cohort: Cohort, model: Model, order: np.ndarray) -> pl.DataFrame:
    features, weights = main_weights(model, order)
    top = largest(np.abs(weights), _TOP_GENES)
    genes = cohort.genes["gene"].gather(positions(pl.Series(model.symbols), cohort.genes["symbol"]))
    names = pl.Series(feature_names(model.features, genes.to_list()))
    table = model.events.select("gene", "alteration")[np.repeat(order, top.shape[1])].with_columns(
        rank=np.tile(np.arange(1, top.shape[1] + 1), len(order)),
        predictor=names.gather(np.take_along_axis(features, top, axis=1).ravel()),
        weight=np.take_along_axis(weights, top, axis=1).ravel(),
    )
    return table.filter(pl.col("weight") != 0)


def summary(cohort: Cohort, events: pl.DataFrame, model: Model) -> Facts:
    """The headline figures."""
    facts: Facts = {
        "algorithm": model.training.algorithm,
        "features": model.features.kind,
        "n_features": model.features.size,
        "protocol": model.training.protocol,
        "n_patients": cohort.used.height,
        "n_events": events.height,
        "n_detectable": int(events["detectable"].sum()),
        "n_explained_by_covariates": int(events["verdict"].str.starts_with("no evidence").sum()),
        "audited_against": model.facts()["audited_against"],
    }
    for (alteration,), group in events.group_by("alteration", maintain_order=True):
        facts[f"n_{alteration}s"] = group.height
        facts[f"n_detectable_{alteration}s"] = int(group["detectable"].sum())
        facts[f"mean_auroc_{alteration}s"] = round(float(group["auroc"].to_numpy().mean()), 4)
    if (leads := events.filter(LEADS).drop_nulls("bootstrap_auroc")).height:
        facts["bootstrap_p_value"] = _bootstrap_p_value(leads)
    return facts | {"genome": cohort.genome}


def _bootstrap_p_value(leads: pl.DataFrame) -> float:
    """The paper's rank-sum test of AUROCs with and without bootstraps, with a region as one."""
    aurocs = np.r_[leads["auroc"], leads["bootstrap_auroc"]]
    is_resampled = np.arange(aurocs.size) >= leads.height
    return stratified_rank_sum(aurocs, is_resampled, np.zeros(aurocs.size))
