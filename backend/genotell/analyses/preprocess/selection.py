"""Which samples and genes go into the result."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Job
from genotell.analyses.preprocess import PreprocessParameters
from genotell.data.datasets import Expression, varies
from genotell.data.grouping import as_labels
from genotell.data.transform import Transform
from genotell.errors import InputError

PreprocessJob = Job[PreprocessParameters]


@dataclass(frozen=True)
class Selection:
    """Everything that was given, with its status."""

    samples: pl.DataFrame
    """Columns sample, status, missing and batch."""
    genes: pl.DataFrame
    """Columns gene, symbol, status and missing."""
    clinical: pl.DataFrame
    """The clinical columns of the used samples, if there is a batch."""
    notices: list[str]

    @property
    def used(self) -> pl.DataFrame:
        return self.samples.filter(status="used")

    @property
    def kept(self) -> pl.DataFrame:
        return self.genes.filter(status="kept")


def select(job: PreprocessJob) -> Selection:
    """Leave out failed and unlabelled samples, then genes with many gaps, then such samples."""
    expression: Expression = job.inputs["expression"]
    transform: Transform | None = job.inputs.get("transform")
    limit, gaps = job.parameters.max_missing, np.isnan(expression.values)
    clinical = job.clinical.about(expression.samples, None if job.parameters.batch else [])
    samples = _with_status(job, expression, clinical)
    is_usable = (samples["status"] == "used").to_numpy()

    shares = np.count_nonzero(gaps[:, is_usable], axis=1) / max(is_usable.sum(), 1)
    genes = expression.genes.with_columns(missing=shares)
    # Under a saved transform, one sample's gaps must not cost another a gene.
    is_kept = pl.col("symbol").is_in(transform.symbols) if transform else pl.col("missing") <= limit
    why_not = "not in the transform" if transform else "too many missing"
    genes = genes.with_columns(
        status=pl.when(is_kept).then(pl.lit("kept")).otherwise(pl.lit(why_not))
    )
    kept = (genes["status"] == "kept").to_numpy()
    if not kept.any():
        raise InputError(
            f"No gene is left: all are {why_not}.",
            code="too_few_genes",
            hint="If the cohort was mapped to genes, give the same id_map."
            if transform
            else "Raise max_missing.",
        )

    n_wanted = len(transform.symbols) if transform else kept.sum()
    missing = (n_wanted - np.count_nonzero(~gaps[kept], axis=0)) / n_wanted
    is_sparse = (pl.col("status") == "used") & (pl.col("missing") > limit)
    samples = samples.with_columns(missing=missing).with_columns(
        status=pl.when(is_sparse).then(pl.lit("too many missing")).otherwise("status")
    )
    clinical = clinical.filter(samples["status"] == "used") if clinical.width else clinical
    notices = _left_out(samples, "sample") + _left_out(genes, "gene")
    selection = Selection(samples, genes, clinical, notices)
    if not selection.used.height:
        raise InputError(
            f"No sample is left. {selection.notices[0]}",
            code="no_samples",
            hint=f"The fullest lacks {missing.min():.0%} of the genes; see max_missing."
            if missing.min() > limit
            else None,
        )
    return selection


def _with_status(
    job: PreprocessJob, expression: Expression, clinical: pl.DataFrame
) -> pl.DataFrame:
    names, values, batch = expression.samples, expression.values, job.parameters.batch
    is_varied = pl.Series(varies(values, axis=0))
    labels, lacks_batch, lacks_any = pl.lit(None, pl.String), pl.lit(False), pl.lit(False)
    if batch:
        known = [
            clinical.get_column(job.clinical.find(n)) for n in (batch, *job.parameters.protect)
        ]
        labels = pl.lit(as_labels(known[0]))
        lacks_batch = labels.is_null()
        lacks_any = pl.any_horizontal(pl.lit(column).is_null() for column in known)
    status = pl.coalesce(
        pl.when(~is_varied).then(pl.lit("failed")),
        pl.when(lacks_batch).then(pl.lit("no batch")),
        pl.when(lacks_any).then(pl.lit("no covariate")),
        pl.lit("used"),
    )
    return pl.DataFrame({"sample": names}).with_columns(batch=labels, status=status)


def _left_out(table: pl.DataFrame, noun: str) -> list[str]:
    dropped = table.filter(~pl.col("status").is_in(["used", "kept"]))
    reasons = [
        f"{status} ({len(names):,}, such as {names[0]})"
        for status, names in dropped.group_by("status", maintain_order=True).agg(noun).rows()
    ]
    return [f"{noun.capitalize()}s left out: {'; '.join(reasons)}."] if reasons else []
