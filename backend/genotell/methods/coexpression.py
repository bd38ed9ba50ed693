"""Expression as the network methods take it: expressed genes, on a log scale."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.data.datasets import Expression
from genotell.data.kinds import LINEAR_UNITS, Units
from genotell.data.matching import failed_and_twins
from genotell.data.network import Reference
from genotell.data.samples import SampleId
from genotell.errors import InputError
from genotell.methods.engine.scaling import align, fit_scaling
from genotell.methods.rows import mean_and_sd


@dataclass(frozen=True)
class Cohort:
    """The samples and genes that a network is learnt from."""

    samples: list[str]
    genes: pl.DataFrame
    """Columns gene and symbol."""
    values: np.ndarray
    units: Units
    """Those of the upload."""
    notices: list[str]

    def reference(self) -> Reference:
        """What VIPER compares a sample to."""
        mean, sd = mean_and_sd(self.values)
        return Reference(self.units, self.genes.select("symbol", mean=mean, sd=sd))


def prepare_cohort(
    expression: Expression, purpose: str, min_samples: int, *, keep_normals: bool = False
) -> Cohort:
    """Leave out normals, failed and copied samples, and the genes that a screen would.

    Linear values are corrected for depth and logged. Others stay as they are: shifting them would
    turn the zeros of rarely expressed genes into a pattern that all those genes share.
    """
    failed, twins = failed_and_twins(expression)
    normals = [name for name in expression.samples if SampleId.parse(name).is_normal]
    left_out = {
        "have one value for all genes": failed,
        "have the very values of another": list(twins),
        "are normal tissue": [] if keep_normals or normals == expression.samples else normals,
    }
    unwanted = {name for names in left_out.values() for name in names}
    samples = [name for name in expression.samples if name not in unwanted]
    notices = [
        f"{len(names):,} samples {why}, and were not learnt from (first: {names[0]})."
        for why, names in left_out.items()
        if names
    ]
    if len(samples) < min_samples:
        raise InputError(
            f"{purpose} needs {min_samples} samples, and has {len(samples)}.",
            code="too_few_samples",
            hint=" ".join(notices) or None,
        )
    values = expression.take(expression.genes["symbol"], samples)
    rows, scaling = fit_scaling(values, expression.units)
    if dropped := len(values) - rows.size:
        notices.append(
            f"{dropped:,} of {len(values):,} genes were left out: they are hardly expressed, "
            "do not vary, or are missing in over a fifth of the samples."
        )
    values = values[rows]
    if expression.units in LINEAR_UNITS:
        values = align(values, expression.units, scaling.reference)
    return Cohort(samples, expression.genes[rows], values, expression.units, notices)


def on_scale_of(mean: np.ndarray, values: np.ndarray, units: Units) -> np.ndarray:
    """Bring uploaded genes × samples to the scale of a `Cohort` with this `mean`, one at a time."""
    if units not in LINEAR_UNITS:
        return values
    is_anchor = (mean >= np.median(mean)) & (mean > 0)
    return align(values, units, np.log2(np.where(is_anchor, np.exp2(mean) - 1, np.nan)))
