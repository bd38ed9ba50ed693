"""From the uploaded expression to z-scores, with the held-out patients set aside first."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.analyses.amaretto.parameters import MOST_CANDIDATES, AmarettoParameters
from genotell.analyses.pipeline import Job
from genotell.data.datasets import Expression, SampleSheet
from genotell.data.matching import failed_and_twins
from genotell.data.modules import Standard
from genotell.data.samples import match_samples
from genotell.errors import InputError
from genotell.methods.effects import covariate_rows, remove_covariates
from genotell.methods.levels import fit_levels, log_levels, median_deviations
from genotell.methods.rows import mean_and_sd

DNA = ("copy_number", "methylation")
MIN_PATIENTS = 8
_FEW_PATIENTS = 50
_LEFT_OUT = {
    "normal": "normal",
    "failed": "with one value for all genes",
    "same patient": "from a patient who is already in, or copies of another",
    "no covariates": "that lack a covariate",
}

AmarettoJob = Job[AmarettoParameters]


@dataclass(frozen=True)
class Cohort:
    """Columns are the training samples and then the held-out ones."""

    samples: pl.DataFrame
    """Every expression sample, starting with those columns."""
    n_train: int
    genes: pl.DataFrame
    """The modelled genes, and then any listed drivers that are not among them."""
    n_modelled: int
    z: np.ndarray
    covariates: np.ndarray
    standard: Standard
    expressed: list[str]
    notices: list[str]

    @property
    def used(self) -> pl.DataFrame:
        return self.samples.head(self.z.shape[1])

    @property
    def modelled(self) -> pl.DataFrame:
        return self.genes.head(self.n_modelled)

    @property
    def train(self) -> np.ndarray:
        """The modelled genes × training samples."""
        return np.ascontiguousarray(self.z[: self.n_modelled, : self.n_train])

    def not_held_out(self, job: AmarettoJob, names: list[str]) -> SampleSheet:
        """Those of another file's samples that are not from a held-out patient."""
        held_out = self.samples.filter((pl.col("status") == "test").any().over("patient"))
        kept = match_samples(names, {}, job.clinical.patients).filter(
            ~pl.col("patient").is_in(held_out["patient"].implode()),
            *(~pl.col("sample").is_in(held_out[name].drop_nulls().implode()) for name in DNA),
        )
        patients = dict(kept.select("sample", "patient").rows())
        return SampleSheet(samples=list(patients), patients=patients)


def build_cohort(job: AmarettoJob) -> Cohort:
    """Choose samples and genes. Every choice and every scale comes from the training samples."""
    _check_inputs(job)
    expression: Expression = job.inputs["expression"]
    samples, covariates = _choose_samples(job)
    names = samples["sample"].head(covariates.shape[1]).to_list()
    n_train = samples.filter(status="train").height

    values = expression.take(expression.genes["symbol"], names)
    rows, reference = fit_levels(values[:, :n_train], expression.units)
    levels = _without_gaps(log_levels(values[rows], expression.units, reference), n_train)
    levels = remove_covariates(levels, covariates, n_train)
    mean, sd = mean_and_sd(levels[:, :n_train])
    genes = expression.genes[rows].with_row_index("row").filter(np.isfinite(sd))
    if genes.height < 2:
        raise InputError("Fewer than two genes are expressed and vary.", code="too_few_genes")

    modelled = genes
    if genes.height > job.parameters.top_genes:
        spread = median_deviations(levels[:, :n_train])[genes["row"]]
        modelled = genes.sort(-pl.Series(spread), "symbol").head(job.parameters.top_genes)
    listed = job.inputs["drivers"].genes if "drivers" in job.inputs else genes.clear()
    others = genes.join(modelled, on="symbol", how="anti").join(listed, on="symbol", how="semi")
    chosen = pl.concat([modelled.sort("symbol"), others.sort("symbol")])
    at = chosen["row"].to_numpy()
    read = np.r_[at, np.setdiff1d(np.flatnonzero(np.isfinite(reference)), at)]
    symbols = expression.genes["symbol"].gather(rows[read]).to_list()
    return Cohort(
        samples=samples,
        n_train=n_train,
        genes=chosen.drop("row"),
        n_modelled=modelled.height,
        z=(levels[at] - mean[at, None]) / sd[at, None],
        covariates=covariates,
        standard=Standard(symbols, expression.units, reference[read], mean[read], sd[read]),
        expressed=genes["symbol"].to_list(),
        notices=_notices(samples, n_train),
    )


def _check_inputs(job: AmarettoJob) -> None:
    for name, needed in (("normals", "methylation"), ("peaks", "copy_number")):
        if name in job.inputs and needed not in job.inputs:
            raise InputError(
                f"The {name} are of no use without {needed.replace('_', ' ')}.",
                code="bad_inputs",
                option=needed,
            )
    if "drivers" in job.inputs and (n := job.inputs["drivers"].genes.height) > MOST_CANDIDATES:
        raise InputError(
            f"The list has {n:,} drivers, and a run can take {MOST_CANDIDATES:,}.", code="too_large"
        )


def _choose_samples(job: AmarettoJob) -> tuple[pl.DataFrame, np.ndarray]:
    """The samples, with those used first, and their covariates."""
    expression: Expression = job.inputs["expression"]
    failed, twins = failed_and_twins(expression)
    # A tumour without DNA data still shows which genes move together.
    files = {name: job.inputs[name].samples for name in ("expression", *DNA) if name in job.inputs}
    samples = match_samples(
        expression.samples, files, job.clinical.patients, twins=twins, failed=failed
    )
    absent = {name: pl.lit(None, pl.String) for name in DNA if name not in files}
    samples = samples.with_columns(**absent).select("sample", "patient", "status", *DNA)
    used = samples.filter(status="used").sort("patient")
    clinical = job.clinical.about(used["sample"].to_list(), job.parameters.covariates)
    covariates, known = covariate_rows(clinical, used.height)

    # Taking every so-many-th patient of a sorted list spreads each kind of DNA data evenly.
    kinds = used.select(pl.col(DNA).is_null()).to_numpy() @ [1, 2]
    order = job.rng("held out").permutation(np.flatnonzero(known))
    order = order[np.argsort(kinds[order], kind="stable")]
    n_test = round(order.size * job.parameters.test_fraction)
    test = np.sort(order[((np.arange(n_test) + 0.5) * order.size / max(n_test, 1)).astype(int)])
    train = np.setdiff1d(order, test)
    _check_sizes(job, used[train], n_test)
    parts = {"train": train, "test": test, "no covariates": np.flatnonzero(~known)}
    tables = [used[rows].with_columns(status=pl.lit(name)) for name, rows in parts.items()]
    left_out = samples.filter(pl.col("status") != "used").sort("sample")
    return pl.concat([*tables, left_out]), covariates[:, np.r_[train, test]]


def _check_sizes(job: AmarettoJob, train: pl.DataFrame, n_test: int) -> None:
    sizes = {"expression": train.height} | {n: train[n].count() for n in DNA if n in job.inputs}
    for name, size in sizes.items():
        if size < MIN_PATIENTS:
            raise InputError(
                f"Only {size} patients with {name.replace('_', ' ')} are left to learn from; "
                f"AMARETTO needs {MIN_PATIENTS}.",
                code="too_few_samples",
                hint="To score a few samples with saved modules, use score-modules.",
            )
    if job.parameters.test_fraction and n_test < 2:
        raise InputError(
            f"The test fraction holds out {n_test} of {train.height + n_test} patients, "
            "too few for an R².",
            code="too_few_samples",
            hint="Raise it, or set it to 0.",
            option="test_fraction",
        )


def _without_gaps(levels: np.ndarray, n_train: int) -> np.ndarray:
    """Fill each gap from the 15 genes that are nearest in the training samples."""
    if not (has_gaps := np.isnan(levels).any(axis=1)).any():
        return levels
    from genotell.methods.imputation import fill_gaps, nearest_genes

    return fill_gaps(levels, nearest_genes(levels[:, :n_train], wanted=has_gaps))


def _notices(samples: pl.DataFrame, n_train: int) -> list[str]:
    counts = dict(samples["status"].value_counts().rows())
    dropped = [f"{counts[status]} {why}" for status, why in _LEFT_OUT.items() if status in counts]
    notices = [f"Expression samples left out: {', '.join(dropped)}."] if dropped else []
    if n_train < _FEW_PATIENTS:
        notices.append(f"With {n_train} patients to learn from, drivers are largely a guess.")
    return notices
