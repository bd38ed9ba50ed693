"""Gathering the events of several models."""

from collections import Counter

import polars as pl

from genotell.analyses.pan_cancer import PAN_CANCER, PanCancerParameters
from genotell.analyses.pan_cancer.classes import bundled_classes, by_region
from genotell.analyses.pipeline import Findings, Job, Stage
from genotell.data.model import Model
from genotell.errors import InputError
from genotell.methods.significance import benjamini_hochberg, stratified_rank_sum

_CLASS_SCHEMA = {
    **dict.fromkeys(["gene_class", "alteration"], pl.String),
    **dict.fromkeys(["n_regions", "n_other_regions"], pl.Int64),
    **dict.fromkeys(["median_auroc", "other_median_auroc", "p_value"], pl.Float64),
}


def gather(job: Job[PanCancerParameters]) -> Findings:
    """Every table."""
    models = _named(job)
    classes = bundled_classes()
    for name, genes in job.inputs.get("gene_list", {}).items():
        name = name.replace(",", " ") + " (list)" * (name in classes)
        classes[name] = pl.col("symbol").is_in(genes.genes["symbol"].implode())
    is_custom = pl.col("alteration") == "custom"
    memberships = (
        pl.when(~is_custom & is_member).then(pl.lit(name)) for name, is_member in classes.items()
    )
    events = pl.concat(
        model.events.with_columns(
            cohort=pl.lit(name),
            algorithm=pl.lit(model.training.algorithm),
            n_patients=len(model.training.patients),
        )
        for name, model in models.items()
    ).with_columns(
        gene=pl.when(is_custom).then("gene").otherwise("symbol"),
        gene_classes=pl.concat_str(*memberships, separator=",", ignore_nulls=True),
    )
    aurocs = events.pivot("cohort", index=["gene", "alteration"], values="auroc")
    tables = {
        "cohorts": _cohorts(events),
        "gene_classes": _class_tests(events, list(classes)),
        "events": events,
    }
    tables = {s.name: tables[s.name].select(*s.columns) for s in PAN_CANCER.tables[:-1]}
    methods = {(model.training.algorithm, model.training.protocol) for model in models.values()}
    return Findings(
        tables | {"aurocs": aurocs.sort("alteration", "gene")},
        {
            "n_cohorts": len(models),
            "n_events": events.height,
            "n_detectable": int(events["detectable"].sum()),
        },
        ["The screens differ in algorithm or protocol."] * (len(methods) > 1),
    )


def _named(job: Job[PanCancerParameters]) -> dict[str, Model]:
    """Models that share a name go by those of their files or runs."""
    given: dict[str, Model] = job.inputs["model"]
    counts = Counter(model.name for model in given.values())
    own = [model.name if counts[model.name] == 1 else file for file, model in given.items()]
    names = job.parameters.cohorts or own
    if len({*names} - {"gene", "alteration"}) != len(given) or len(names) != len(given):
        raise InputError(
            f"The {len(given)} models need as many different names, other than gene and "
            f"alteration; they have {', '.join(names)}.",
            code="bad_parameter",
            option="cohorts",
        )
    return dict(zip(names, given.values(), strict=True))


def _cohorts(events: pl.DataFrame) -> pl.DataFrame:
    keys = ["cohort", "alteration"]
    regions = events.group_by(*keys, "region").agg(pl.col("auroc", "prevalence").mean())
    correlation = pl.corr("auroc", "prevalence", method="spearman").fill_nan(None)
    trends = regions.group_by(keys).agg(
        frequency_correlation=pl.when(pl.len() > 4).then(correlation)
    )
    counts = events.group_by(keys, maintain_order=True).agg(
        pl.col("algorithm", "n_patients").first(),
        n_events=pl.len(),
        n_detectable=pl.col("detectable").sum(),
        median_auroc=pl.col("auroc").median(),
    )
    table = counts.join(trends, on=keys, maintain_order="left")
    return table.with_columns(pl.col(pl.Float64).round(4))


def _class_tests(events: pl.DataFrame, classes: list[str]) -> pl.DataFrame:
    rows = []
    for name in classes:
        for (alteration,), group in by_region(events, name).group_by(
            "alteration", maintain_order=True
        ):
            inside, outside = (group.filter(is_member=flag)["auroc"] for flag in (True, False))
            if len(inside) and len(outside):
                arrays = (group[column].to_numpy() for column in ("auroc", "is_member", "cohort"))
                medians = inside.median(), outside.median()
                rows.append(
                    (
                        name,
                        alteration,
                        len(inside),
                        len(outside),
                        *medians,
                        stratified_rank_sum(*arrays),
                    )
                )
    table = pl.DataFrame(rows, _CLASS_SCHEMA, orient="row")
    return table.with_columns(
        pl.col("median_auroc", "other_median_auroc").round(4),
        q_value=benjamini_hochberg(table["p_value"].to_numpy()),
    )


STAGES = (Stage("findings", "Gathering the screens", gather, share=1),)
