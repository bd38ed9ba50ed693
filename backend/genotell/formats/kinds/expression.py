"""Expression matrices, and telling their units from their values."""

import numpy as np

from genotell.data.datasets import Expression
from genotell.data.kinds import LINEAR_UNITS, ReadOptions, Units
from genotell.formats.matrices.matrix import Matrix
from genotell.formats.source import Source

# 2^30 is beyond any count or intensity.
_LARGEST_LOG2 = 30
_MOST_NEGATIVE = 0.4
_VALUES_TO_SAMPLE = 1_000_000


def as_expression(source: Source, matrix: Matrix, options: ReadOptions) -> Expression:
    """Take a file's matrix as counts, linear values, log values or z-scores."""
    units = settle_units(source, matrix.values, options)
    is_linear = units in LINEAR_UNITS
    notices = list(matrix.notices)
    if is_linear and (negative := matrix.values < 0).any():
        # Background and batch corrections leave some linear values below zero.
        is_plausible = negative.mean() < _MOST_NEGATIVE or np.nanmin(matrix.values) < -_LARGEST_LOG2
        if units == "counts" or not is_plausible:
            raise source.error(
                f"{matrix.cell(negative)}, but {units} values cannot be negative.",
                code="wrong_units",
                hint="Correct the value, or set the units to log or zscore.",
                option="units",
            )
        notices.append(f"Negative values count as zero; for example, {matrix.cell(negative)}.")
    if units == "log" and (large := matrix.values > 2 * _LARGEST_LOG2).any():
        raise source.error(
            f"{matrix.cell(large)}, which is too large for a log2 value.",
            code="wrong_units",
            hint="Correct the value, or set the units to counts or linear.",
            option="units",
        )
    ids, values = matrix.by_gene("sum" if is_linear else "mean")
    expression = Expression(
        samples=matrix.samples,
        ids=ids,
        values=values,
        genes_in=matrix.genes_in,
        units=units,
        units_detected=not options.units,
        notices=notices,
    )
    if not expression.names_genes:
        notices.append(
            f"Most ids, such as {matrix.ids[0]}, are not known human genes. If they are probes, "
            "transcripts or miRNAs, an analysis that needs genes will ask for a mapping table."
        )
    return expression


def settle_units(source: Source, values: np.ndarray, options: ReadOptions) -> Units:
    """The units that the user gave, or else those that the values show."""
    if units := options.units or detect_units(values):
        return units
    raise source.error(
        "the values are small but skewed, so they could be on a log or a linear scale.",
        code="ambiguous_units",
        hint="Set the units.",
        option="units",
    )


def detect_units(values: np.ndarray) -> Units | None:
    """The scale of a genes × samples matrix, or None if it could be log or linear.

    >>> detect_units(np.array([[0.0], [12.0], [5300.0]]))
    'counts'
    """
    largest = np.nanmax(values)
    sampled = values[:: max(1, values.size // _VALUES_TO_SAMPLE)]
    sampled = sampled[~np.isnan(sampled)]
    low, high = np.quantile(sampled, [0.05, 0.95])
    negative = (sampled < 0).mean()
    # Log values can be negative too, but are not spread evenly and narrowly around zero.
    is_skewed = largest > _LARGEST_LOG2 and sampled.min() > -5  # z-scores of linear values
    if negative > 0.25 and low > -3.5 and (high < 3.5 or is_skewed):
        return "zscore"
    if negative > 0.02 and largest < 2 * _LARGEST_LOG2:
        return "log"
    if (sampled == np.round(sampled)).all():
        return "counts"
    if largest > _LARGEST_LOG2:
        return "linear"
    return "log" if low < 0 or high > largest / 4 else None
