"""From fitted modules to tables, and to the model that is saved."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.analyses.amaretto import AMARETTO
from genotell.analyses.amaretto.candidates import CANDIDATE, CHOSEN, OUTCOMES, Candidates
from genotell.analyses.amaretto.cohort import AmarettoJob, Cohort
from genotell.analyses.amaretto.dna import layers
from genotell.analyses.amaretto.fitting import driver_sets, n_modules, own_rows
from genotell.analyses.annotation import annotate_cohort
from genotell.analyses.pipeline import Findings
from genotell.data.datasets import Facts, with_samples
from genotell.data.model import patient_token
from genotell.data.modules import Modules
from genotell.methods.amaretto.evaluation import (
    correlations,
    measure_fit,
    module_means,
    without_own_drivers,
)
from genotell.methods.amaretto.modules import SETTLED, Network

_POOR_FIT = 0.3


@dataclass(frozen=True)
class _Measured:
    """A network, applied to all samples."""

    averaged: np.ndarray
    scores: np.ndarray
    predictions: np.ndarray
    fit: pl.DataFrame
    gene_r2_test: float | None


def _measure(job: AmarettoJob, drivers: pl.DataFrame, network: Network) -> _Measured:
    cohort: Cohort = job.earlier["cohort"]
    genes, train, test = (
        cohort.z[: cohort.n_modelled],
        np.s_[:, : cohort.n_train],
        np.s_[:, cohort.n_train :],
    )
    targets = without_own_drivers(network, own_rows(cohort, drivers))
    averaged = network.modules if job.parameters.is_published else targets
    scores = module_means(genes, averaged, len(network.weights))
    predictions = network.weights @ cohort.z[drivers["row"]]
    n_drivers, n_test = np.count_nonzero(network.weights, axis=1), genes[test].shape[1]
    r2, mse, gene_r2 = *np.full((2, len(scores)), np.nan), None
    if n_test:
        r2, mse = measure_fit(scores[test], predictions[test])
        r = correlations(genes[test], predictions[test][network.modules])[targets >= 0]
        gene_r2 = float(np.mean(r * np.abs(r)))
    freedom = np.where(n_test - 1 > n_drivers, n_test - 1 - n_drivers, np.nan)
    fit = pl.DataFrame(
        {
            "module": np.arange(len(scores)) + 1,
            "r2_train": measure_fit(scores[train], predictions[train]).r2,
            "r2_test": r2,
            "mse_test": mse,
            "adjusted_r2_test": (r2 - (1 - r2) * n_drivers / freedom).astype(np.float32),
            "n_genes": np.bincount(network.modules),
            "n_drivers": n_drivers,
        },
        nan_to_null=True,
    )
    return _Measured(averaged >= 0, scores, predictions, fit, gene_r2)


def tabulate(job: AmarettoJob) -> Findings:
    """Measure each network, and describe the one that was fitted on all candidates."""
    cohort: Cohort = job.earlier["cohort"]
    candidates: Candidates = job.earlier["candidates"]
    networks: list[Network] = job.earlier["networks"]
    sets, network, names = driver_sets(job), networks[0], cohort.used["sample"].to_list()
    measured = [_measure(job, *pair) for pair in zip(sets.values(), networks, strict=True)]
    main, programs = measured[0], _programs(job, candidates.drivers, network)
    members = cohort.modelled.with_columns(
        module=network.modules + 1,
        averaged=main.averaged,
        correlation=correlations(cohort.train, main.predictions[network.modules, : cohort.n_train]),
    ).sort("module", -pl.col("correlation"), "symbol")
    drivers = _drivers(candidates.drivers, programs, main.fit)
    peaks = job.earlier["copy_number"].peaks
    is_chosen = (pl.col("outcome") == CANDIDATE) & pl.col("symbol").is_in(
        programs["symbol"].implode()
    )
    annotation = annotate_cohort(members)
    fit = main.fit.join(annotation.names, on="module", how="left", maintain_order="left")
    tables = {
        "fit": _with_regulators(fit, programs),
        "programs": programs,
        "modules": members,
        "drivers": drivers,
        "enrichment": annotation.enrichment,
        "candidates": candidates.trail.with_columns(
            outcome=pl.when(is_chosen).then(pl.lit(CHOSEN, OUTCOMES)).otherwise("outcome")
        ).sort(
            "outcome",
            "r2",
            "evidence",
            "symbol",
            descending=[True, True, False, False],
            nulls_last=True,
        ),
        "comparison": _comparison(sets, measured),
        "peaks": peaks,
        "samples": cohort.samples,
    }
    tables = {
        spec.name: pl.DataFrame(schema=dict.fromkeys(spec.columns, pl.String))
        if tables[spec.name] is None
        else tables[spec.name].select(*spec.columns)
        for spec in AMARETTO.tables
        if not spec.by_sample
    }
    tables |= {
        "scores": with_samples(main.fit.select("module"), main.scores.round(4), names),
        "dna": _dna(job, drivers, names),
        "expression": with_samples(cohort.genes.select("gene"), cohort.z.round(2), names),
        "clinical": cohort.used.select("sample").hstack(
            job.clinical.about(names).drop("sample", strict=False)
        ),
    }
    model = Modules(
        members=members.select("gene", "symbol", "module", "averaged"),
        programs=programs.select("module", "driver", "symbol", "weight"),
        fit=main.fit.select("module", "r2_train", "r2_test"),
        directions=programs.select("symbol", "direction").unique(maintain_order=True),
        standard=cohort.standard,
        covariates=[job.clinical.find(name) for name in job.parameters.covariates],
        n_patients=cohort.n_train,
        patients=sorted(map(patient_token, names[: cohort.n_train])),
    )
    summary = _summary(job, main.fit, drivers)
    return Findings(tables, summary, _notices(job, summary), {"model": model})


def _programs(job: AmarettoJob, drivers: pl.DataFrame, network: Network) -> pl.DataFrame:
    modules, columns = chosen = np.nonzero(network.weights)
    weights, stability = network.weights[chosen], pl.lit(None, pl.Float64)
    if resamples := job.earlier["bootstraps"]:
        stability = pl.lit(np.mean([each.signs == np.sign(weights) for each in resamples], axis=0))
    return (
        drivers[columns]
        .with_columns(module=modules + 1, driver="gene", weight=weights, stability=stability)
        .sort("module", -pl.col("weight").abs(), "symbol")
    )


def _with_regulators(fit: pl.DataFrame, programs: pl.DataFrame) -> pl.DataFrame:
    def listed(sign: int) -> pl.Expr:
        return pl.col("driver").filter(pl.col("weight") * sign > 0).str.join(",").replace("", None)

    regulators = programs.group_by("module").agg(activators=listed(1), repressors=listed(-1))
    return fit.join(regulators, on="module", how="left", maintain_order="left")


def _drivers(drivers: pl.DataFrame, programs: pl.DataFrame, fit: pl.DataFrame) -> pl.DataFrame:
    by_driver = programs.join(fit, on="module").group_by("symbol")
    uses = by_driver.agg(pl.max("stability"), n_modules=pl.len(), n_targets=pl.sum("n_genes"))
    return (
        drivers.join(uses, on="symbol", how="left")
        .with_columns(pl.col("n_modules", "n_targets").fill_null(0))
        .sort(
            "n_modules",
            "n_targets",
            "r2",
            "symbol",
            descending=[True] * 3 + [False],
            nulls_last=True,
        )
    )


def _comparison(sets: dict[str, pl.DataFrame], measured: list[_Measured]) -> pl.DataFrame:
    rows = [
        each.fit.select(
            pl.mean("r2_train", "r2_test", "mse_test").cast(pl.Float64),
            evidence=pl.lit(name),
            n_candidates=drivers.height,
            n_modules=pl.len(),
            gene_r2_test=pl.lit(each.gene_r2_test, pl.Float64),
        )
        for (name, drivers), each in zip(sets.items(), measured, strict=True)
    ]
    return pl.concat([*rows[1:], rows[0]]) if rows[1:] else rows[0].clear()


def _dna(job: AmarettoJob, drivers: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    tables = []
    for measure, layer in layers(job).items():
        genes = layer.genes.with_row_index("at").join(drivers, on="symbol", maintain_order="left")
        rows = genes.select("gene", measure=pl.lit(measure))
        tables.append(with_samples(rows, layer.shown[genes["at"]].round(3), names))
    return pl.concat(tables)


def _summary(job: AmarettoJob, fit: pl.DataFrame, drivers: pl.DataFrame) -> Facts:
    cohort: Cohort = job.earlier["cohort"]
    means = fit.select(pl.mean("r2_train", "r2_test", "mse_test").name.prefix("mean_"))
    return {
        "protocol": job.parameters.protocol,
        "n_training_patients": cohort.n_train,
        "n_test_patients": cohort.used.height - cohort.n_train,
        "n_genes": cohort.n_modelled,
        "n_modules": fit.height,
        "n_candidates": drivers.height,
        "n_drivers": drivers.filter(pl.col("n_modules") > 0).height,
        "n_iterations": len(job.earlier["networks"][0].moved),
    } | {
        name: round(mean, 4) for name, mean in means.row(0, named=True).items() if mean is not None
    }


def _notices(job: AmarettoJob, summary: Facts) -> list[str]:
    notices = [*job.earlier["cohort"].notices]
    notices += [text for layer in layers(job).values() for text in layer.notices]
    notices += job.earlier["candidates"].notices
    if n_modules(job) < job.parameters.modules:
        notices.append(f"{summary['n_genes']} genes are enough for only {n_modules(job)} modules.")
    if 2 * int(summary["n_modules"]) < n_modules(job):
        notices.append(
            f"Only {summary['n_modules']} of {n_modules(job)} modules are left: the "
            f"{summary['n_candidates']} candidates predict too few distinct patterns for more."
        )
    if (moved := job.earlier["networks"][0].moved[-1]) > SETTLED:
        notices.append(f"{moved:.1%} of genes were still moving after the last iteration allowed.")
    if "mean_r2_test" not in summary:
        notices.append(
            "No patient was held out, and r2_train overstates how well programs predict."
        )
    elif float(summary["mean_r2_test"]) < _POOR_FIT:
        notices.append("Most programs predict the held-out patients poorly; check each r2_test.")
    return notices
