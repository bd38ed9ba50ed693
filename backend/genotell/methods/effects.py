"""The effect of each gene's own DNA on its expression, by least squares."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.errors import InputError
from genotell.methods.blocks import row_blocks
from genotell.methods.rows import centred

_VALUES_AT_ONCE = 500_000


@dataclass(frozen=True)
class Effects:
    """One value per gene; NaN where the predictor does not vary or samples are too few."""

    slope: np.ndarray
    p_value: np.ndarray
    """Two-sided."""
    r2: np.ndarray
    """The share of variance that the predictor explains, of what the adjustments leave."""
    r2_joint: np.ndarray
    """The same for the predictor and `other` together."""


def effects_on_expression(
    expression: np.ndarray,
    predictor: np.ndarray,
    *,
    other: np.ndarray | None = None,
    covariates: np.ndarray | None = None,
) -> Effects:
    """Regress each row of `expression` on the same row of `predictor`, both genes × samples.

    A gene uses the samples in which both are known. `other` is a second predictor of the same
    shape, whose gaps count as its mean; the slope and the p-value are adjusted for it.
    `covariates` (columns × samples, complete) are removed from everything.
    """
    if not len(expression):
        return Effects(*np.empty((4, 0)))  # without paying for the import
    from scipy.special import stdtr

    shared = np.empty((0, expression.shape[1])) if covariates is None else covariates
    found = np.empty((5, len(expression)))
    width = expression.shape[1] * (len(shared) + 3)
    for rows in row_blocks(len(expression), width, cells=_VALUES_AT_ONCE):
        found[:, rows] = _regress(
            expression[rows], predictor[rows], None if other is None else other[rows], shared
        )
    slope, t, freedom, r2, r2_joint = found
    return Effects(slope, 2 * stdtr(freedom, -np.abs(t)), r2, r2_joint)


def failings(effects: Effects, sign: int, largest_p: float) -> list[np.ndarray]:
    """The genes that cannot be tested, whose slope lacks `sign`, and whose p-value is too large."""
    return [np.isnan(effects.slope), effects.slope * sign <= 0, effects.p_value >= largest_p]


def covariate_rows(columns: pl.DataFrame, n_samples: int) -> tuple[np.ndarray, np.ndarray]:
    """Clinical columns as covariates × samples, and the samples for which all are known.

    A text column becomes an indicator for each of its values but the first.
    """
    rows, known = [np.empty((0, n_samples))], np.ones(n_samples, bool)
    for column in columns:
        known &= column.is_not_null().to_numpy()
        if column.dtype.is_numeric():
            rows.append(column.to_numpy()[None])
        else:
            rows.append(
                column.to_numpy() == column.drop_nulls().unique().sort()[1:].to_numpy()[:, None]
            )
    if (n_rows := sum(map(len, rows))) > known.sum() / 3 or not known.any():
        raise InputError(
            f"Adjusting for {', '.join(columns.columns)} takes {n_rows} terms, too many for the "
            f"{known.sum()} samples in which all are known.",
            code="too_many_covariates",
            hint="A text column takes a term for each of its values.",
            option="covariates",
        )
    return np.vstack(rows), known


def remove_covariates(values: np.ndarray, covariates: np.ndarray, n_fitted: int) -> np.ndarray:
    """Genes × samples, less the effects that the covariates have in the first `n_fitted` samples.

    Those samples keep their mean. A missing value stays missing.
    """
    if not len(covariates):
        return values
    offsets = covariates - covariates[:, :n_fitted].mean(axis=1, keepdims=True)
    slopes = centred(values[:, :n_fitted].astype(np.float64)) @ np.linalg.pinv(
        offsets[:, :n_fitted], rtol=1e-10
    )
    return values - (slopes @ offsets).astype(np.float32)


def _regress(
    y: np.ndarray, x: np.ndarray, other: np.ndarray | None, covariates: np.ndarray
) -> tuple[np.ndarray, ...]:
    known = ~np.isnan(x + y)
    freedom = known.sum(axis=1) - 2.0
    columns = [*covariates, *([] if other is None else [other]), x, y]
    deviations = np.stack(
        [centred(np.where(known, column, np.nan).astype(np.float64)) for column in columns], axis=1
    )
    products = deviations @ deviations.mT
    least = 1e-10 * np.diagonal(products, axis1=1, axis2=2) + 1e-20

    def sweep(column: int) -> np.ndarray:
        """Regress a column out of the others. Returns the genes in which it varied."""
        varies = products[:, column, column] > least[:, column]
        row = products[:, column].copy()
        pivot = np.where(varies, row[:, column], np.inf)
        products[:] -= row[:, :, None] * row[:, None, :] / pivot[:, None, None]
        return varies

    with np.errstate(divide="ignore", invalid="ignore"):
        for column in range(len(covariates)):
            freedom -= sweep(column)
        total = products[:, -1, -1].copy()
        r2 = products[:, -2, -1] ** 2 / products[:, -2, -2] / total
        if other is not None:
            freedom -= sweep(-3)
        spread = products[:, -2, -2].copy()
        slope = products[:, -2, -1] / spread
        testable = sweep(-2) & (freedom > 0) & (total > least[:, -1])
        left = np.maximum(products[:, -1, -1], 0)
        t = slope * np.sqrt(spread * freedom / left)
        parts = (slope, t, freedom, r2, 1 - left / total)
    return tuple(np.where(testable, part, np.nan) for part in parts)
