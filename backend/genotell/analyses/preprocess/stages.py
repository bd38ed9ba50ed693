"""Choose, normalise and fill, correct, and describe."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Findings, Stage
from genotell.analyses.preprocess.correction import Correction, correct, design
from genotell.analyses.preprocess.diagnostics import profiles, spread
from genotell.analyses.preprocess.selection import PreprocessJob, Selection, select
from genotell.data.datasets import Dataset, Expression, Facts, positions
from genotell.data.kinds import LINEAR_UNITS, Units
from genotell.data.transform import Normalisation, Transform
from genotell.errors import InputError
from genotell.methods.preprocessing import apply_transform, fit_transform, log2
from genotell.methods.vst import size_factors

_USUAL: dict[Units, Normalisation] = {"counts": "vst", "linear": "log"}
# The search for neighbours is quadratic in genes: this much takes about ten minutes.
_MOST_SEARCH = 5e13


@dataclass(frozen=True)
class Normalised:
    """The kept genes × the used samples, before and after the transform."""

    transform: Transform
    given: np.ndarray
    values: np.ndarray
    size_factors: np.ndarray


def choose(job: PreprocessJob) -> Selection:
    """The samples and genes, once it is known that the steps suit them."""
    _normalisation(job)
    selection = select(job)
    if job.parameters.batch:
        design(job, selection)
    return selection


def normalise(job: PreprocessJob) -> Normalised:
    """Learn a transform, or apply the saved one."""
    expression: Expression = job.inputs["expression"]
    selection: Selection = job.earlier["choose"]
    transform: Transform | None = job.inputs.get("transform")
    symbols = pl.Series(transform.symbols) if transform else selection.kept["symbol"]
    given = expression.take(symbols, selection.used["sample"].to_list())
    if transform:
        values = apply_transform(transform, given)
    else:
        if len(given) * given.size > _MOST_SEARCH and np.isnan(given).any():
            raise InputError(
                f"{len(given):,} features are too many to search for neighbours.",
                code="too_large",
                hint="Map them to genes with id_map, or set max_missing to 0.",
            )
        transform, values = fit_transform(
            given,
            symbols.to_list(),
            expression.units,
            _normalisation(job),
            job.parameters.neighbours,
        )
    factors = np.full(given.shape[1], np.nan)
    if transform.vst:
        factors = size_factors(given, transform.vst.reference)
        if np.isnan(factors).any():
            raise InputError(
                f"Sample {selection.used['sample'][int(np.isnan(factors).argmax())]} has no reads "
                "in any gene that the transform measures depth by.",
                code="too_few_genes",
                hint="Leave it out.",
            )
    if not symbols.equals(selection.kept["symbol"]):
        rows = positions(selection.kept["symbol"], symbols)
        given, values = given[rows], values[rows]
    return Normalised(transform, given, values, factors)


def correct_batches(job: PreprocessJob) -> Correction:
    """Find and remove batch effects, if there is a batch column."""
    return correct(job, job.earlier["choose"], job.earlier["normalise"].values)


def report(job: PreprocessJob) -> Findings:
    """The new dataset, its transform, and the tables that show what changed."""
    expression: Expression = job.inputs["expression"]
    selection: Selection = job.earlier["choose"]
    normalised: Normalised = job.earlier["normalise"]
    correction: Correction = job.earlier["correct"]
    transform, used, kept = normalised.transform, selection.used, selection.kept
    is_linear = expression.units in LINEAR_UNITS
    takes_logs = is_linear and transform.normalisation != "none"

    stages = {"given": log2(normalised.given, "linear" if takes_logs else "log")}
    stages["normalised"] = normalised.values
    if correction.values is not None:
        stages["corrected"] = correction.values
    result = Expression(
        samples=used["sample"].to_list(),
        ids=expression.ids.filter(pl.col("symbol").is_in(kept["symbol"].implode())),
        values=stages.get("corrected", normalised.values),
        units="log" if takes_logs else expression.units,
        units_detected=False,
        annotation=expression.annotation,
    )
    outputs: dict[str, Dataset] = {"expression": result}
    if "transform" not in job.inputs:
        outputs["transform"] = replace(transform, omits_combat="corrected" in stages)

    n_left = int(np.isnan(result.values).sum())
    summary: Facts = {
        "normalisation": transform.normalisation,
        "n_samples": used.height,
        "n_samples_left_out": selection.samples.height - used.height,
        "n_genes": kept.height,
        "n_genes_left_out": selection.genes.height - kept.height,
        "n_imputed": int(np.isnan(normalised.given).sum()) - n_left,
    }
    factors = used.select("sample", size_factor=pl.Series(normalised.size_factors).fill_nan(None))
    tests = kept.select("symbol").hstack(correction.tests)
    tables = {
        "matrix": result.table(),
        "samples": selection.samples.join(
            factors, on="sample", how="left", maintain_order="left"
        ).select("sample", "status", "missing", "size_factor", "batch"),
        "genes": selection.genes.join(tests, on="symbol", how="left", maintain_order="left").select(
            "gene", "status", "missing", *correction.tests.columns
        ),
        "confounding": correction.confounding,
        "profiles": pl.concat(profiles(n, values, result.samples) for n, values in stages.items()),
        "spread": pl.concat(spread(name, values) for name, values in stages.items()),
    }
    notices = selection.notices + _notices(transform, "corrected" in stages, kept.height, n_left)
    return Findings(tables, summary | correction.summary, notices + correction.notices, outputs)


def _normalisation(job: PreprocessJob) -> Normalisation:
    expression: Expression = job.inputs["expression"]
    transform: Transform | None = job.inputs.get("transform")
    asked, units = job.parameters.normalisation, expression.units
    if transform and asked not in ("auto", transform.normalisation):
        raise InputError(
            f"The saved transform's normalisation is {transform.normalisation}, not {asked}.",
            code="bad_parameter",
            hint="Leave normalisation at auto.",
        )
    if transform and not expression.is_on_scale(transform.units):
        raise _wrong_units(f"The saved transform takes {transform.units} values", units)
    chosen = _USUAL.get(units, "none") if asked == "auto" else asked
    chosen = transform.normalisation if transform else chosen
    if chosen == "vst" and units != "counts":
        raise _wrong_units("The variance-stabilising transform takes read counts", units)
    if chosen == "log" and units not in LINEAR_UNITS:
        raise _wrong_units("Logs are taken of counts or linear values", units)
    if chosen == "none" and units in LINEAR_UNITS and job.parameters.batch:
        raise _wrong_units("Batches are compared on a log scale, so they need normalising", units)
    return chosen


def _wrong_units(need: str, units: Units) -> InputError:
    return InputError(
        f"{need}, but the expression's units are {units}.",
        code="wrong_units",
        hint="If they were misread, set units.",
    )


def _notices(transform: Transform, corrected: bool, n_genes: int, n_left: int) -> list[str]:
    notices = []
    if corrected or transform.omits_combat:
        notices.append(
            "The saved transform holds every step but ComBat, which needs a whole batch. "
            "Samples that it is applied to keep their own batch's effect."
        )
    if transform.vst and not transform.vst.shot_noise:
        notices.append("Dispersion does not fall with the mean here, so it was taken as constant.")
    if n_absent := len(transform.symbols) - n_genes:
        notices.append(f"The expression lacks {n_absent:,} of the transform's genes.")
    if n_left:
        notices.append(
            f"{n_left:,} values are still missing: the transform's cohort had no gaps, so it "
            "holds no neighbours to fill them from."
        )
    return notices


STAGES = (
    Stage("choose", "Choosing samples and genes", choose, 0.05),
    Stage("normalise", "Normalising and filling gaps", normalise, 0.5),
    Stage("correct", "Looking at batches", correct_batches, 0.2),
    Stage("report", "Comparing before and after", report, 0.25),
)
