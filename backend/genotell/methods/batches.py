"""Batch effects: an analysis of variance to find them, and ComBat to remove them.

Values are genes × samples on a log-like scale, with no gaps. `batches` has a label for each sample.
`covariates` maps a name to a value for each sample: floats are a trend, anything else is groups.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from genotell.errors import InputError
from genotell.methods.blocks import row_blocks

Covariates = Mapping[str, np.ndarray]

# Beyond this, a covariate's effect is estimated twenty times less precisely than without batches.
_CONFOUNDED = 0.95


@dataclass(frozen=True)
class Anova:
    """One value per gene, NaN for a constant one."""

    share: np.ndarray
    """The part that batch explains of the variance that the covariates leave."""
    f: np.ndarray
    p_value: np.ndarray


def batch_anova(
    values: np.ndarray, batches: np.ndarray, *, covariates: Covariates | None = None
) -> Anova:
    """Test each gene for a difference between batches, after any covariates.

    >>> batch_anova(np.array([[1.0, 3.0, 5.0, 7.0]]), np.array(list("aabb"))).f.round(6)
    array([8.])
    """
    from scipy.special import fdtrc

    indicators, protected = _design(batches, covariates or {})
    n_base = 1 + protected.shape[1]
    columns = np.column_stack([np.ones(len(batches)), protected, indicators[:, 1:]])
    basis = np.linalg.qr(columns)[0]
    total, explained = np.empty(len(values)), np.empty((len(values), basis.shape[1]))
    for block in row_blocks(*values.shape):
        # Taking off a gene's first value makes a constant gene exactly zero.
        shifted = np.subtract(values[block], values[block, :1], dtype=np.float64)
        total[block], explained[block] = np.vecdot(shifted, shifted), np.square(shifted @ basis)
    left = total - explained[:, :n_base].sum(axis=1)
    left[left <= 1e-12 * total] = np.nan
    share = np.minimum(explained[:, n_base:].sum(axis=1) / left, 1 - 1e-15)
    between, within = indicators.shape[1] - 1, len(batches) - basis.shape[1]
    f = share / (1 - share) * within / between
    return Anova(share, f, fdtrc(between, within, f))


def combat(
    values: np.ndarray,
    batches: np.ndarray,
    *,
    covariates: Covariates | None = None,
    mean_only: bool = False,
    reference: object = None,
) -> np.ndarray:
    """Parametric ComBat (Johnson et al., 2007), as in R's sva, but iterated to convergence.

    What the `covariates` explain is kept. With `mean_only`, which a batch of one sample forces,
    variances are left alone. A `reference` batch stays as it is, and the others are moved to it.
    Genes that are constant within a batch stay as they are. Raises an `InputError` if batch and a
    covariate cannot be told apart.
    """
    indicators, protected = _design(batches, covariates or {})
    levels, codes = np.unique(batches, return_inverse=True)
    sizes = np.bincount(codes)
    is_anchor = np.ones(len(levels), bool) if reference is None else levels == reference
    if sizes[is_anchor].sum() < 2:
        raise InputError(
            f"The reference batch {reference!r} has {sizes[is_anchor].sum()} samples; it needs 2.",
            code="bad_reference_batch",
            option="reference_batch",
            choices=[str(level) for level in levels[sizes > 1]],
        )
    design = np.hstack([indicators, protected])
    solver, firsts = np.linalg.pinv(design).T, np.unique(codes, return_index=True)[1]
    coefficients = np.empty((len(values), design.shape[1]))
    squares, movable = np.empty((len(values), len(levels))), np.empty(len(values), bool)
    for block in row_blocks(*values.shape):
        part = values[block].astype(np.float64)
        coefficients[block] = part @ solver
        squares[block] = np.square(part - coefficients[block] @ design.T) @ indicators
        varies = (part != part[:, firsts[codes]]) @ indicators > 0
        movable[block] = varies[:, sizes > 1].all(axis=1)
    variance = squares[:, is_anchor].sum(axis=1, keepdims=True) / sizes[is_anchor].sum()
    movable &= variance[:, 0] > 0
    if movable.sum() < 2:
        raise InputError(
            "ComBat needs two genes that vary within every batch.", code="too_few_genes"
        )

    means, effects = np.hsplit(coefficients, [len(levels)])
    baseline = np.average(means, axis=1, weights=sizes * is_anchor, keepdims=True)
    sd = np.sqrt(variance[movable])
    # From here on, a gene is its mean and its sum of squares in each batch.
    observed = (means - baseline)[movable] / sd
    shift, scale = np.zeros_like(means), np.ones_like(means)
    if mean_only or sizes.min() == 1:
        spread = observed.var(axis=0, ddof=1)
        shift[movable] = sd * (spread * observed + observed.mean(axis=0)) / (spread + 1)
    else:
        location, stretch = _shrink(observed, squares[movable] / sd**2, sizes)
        shift[movable], scale[movable] = sd * location, stretch**-0.5
    if reference is not None:
        shift[:, is_anchor], scale[:, is_anchor] = 0, 1

    adjusted = np.empty_like(values)
    offset = baseline * (1 - scale) - shift * scale
    for block in row_blocks(*values.shape):
        factor = scale[block][:, codes]
        part = values[block] * factor + offset[block][:, codes]
        adjusted[block] = (
            part + (1 - factor) * (effects[block] @ protected.T) if covariates else part
        )
    return adjusted


def check_design(batches: np.ndarray, covariates: Covariates) -> None:
    """Raise now what `combat` and `batch_anova` would about these batches and covariates."""
    _design(batches, covariates)


def confounding(batches: np.ndarray, covariate: np.ndarray) -> float:
    """From 0 to 1, how far batch determines a covariate, or some split of its groups.

    It is their largest squared canonical correlation.

    >>> round(confounding(np.array([1, 1, 2, 2]), np.array(["a", "a", "b", "c"])), 6)
    1.0
    """
    return _overlap(_indicators(batches), _columns(covariate))


def _shrink(
    means: np.ndarray, squares: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Posterior means and variances of genes × batches, under priors fitted across the genes."""
    variances = squares / (sizes - 1)
    centre, weight = means.mean(axis=0), sizes * means.var(axis=0, ddof=1)
    typical = variances.mean(axis=0)
    shape = 2 + typical**2 / np.maximum(variances.var(axis=0, ddof=1), 1e-300)
    for _ in range(1000):
        location = (weight * means + variances * centre) / (weight + variances)
        scatter = squares + sizes * np.square(means - location)
        previous = variances
        variances = (typical * (shape - 1) + scatter / 2) / (sizes / 2 + shape - 1)
        if np.abs(variances / np.maximum(previous, 1e-300) - 1).max() < 1e-6:
            break
    return location, variances


def _design(batches: np.ndarray, covariates: Covariates) -> tuple[np.ndarray, np.ndarray]:
    """Samples × batch indicators, and samples × independent, centred covariate columns."""
    indicators = _indicators(batches)
    n_samples, n_batches = indicators.shape
    if n_batches < 2:
        raise InputError("All the samples are in one batch.", code="one_batch", option="batch")
    columns = {name: _columns(covariate) for name, covariate in covariates.items()}
    protected = _basis(np.hstack([np.empty((n_samples, 0)), *columns.values()]))
    for name, part in (columns | {" and ".join(columns): protected}).items():
        if (overlap := _overlap(indicators, part)) > _CONFOUNDED:
            raise InputError(
                f"Batch is confounded with {name}: it determines {overlap:.0%} of that, or of "
                "one of its groups, so removing the one would remove the other.",
                code="confounded_batch",
                hint="Analyse the batches apart, or keep only groups that span batches.",
            )
    if n_samples <= n_batches + protected.shape[1]:
        raise InputError(
            f"{n_samples} samples are too few to tell {n_batches} batches from noise.",
            code="too_few_samples",
            hint="Check that the batch column names batches and not samples.",
        )
    return indicators, protected


def _indicators(labels: np.ndarray) -> np.ndarray:
    levels, codes = np.unique(labels, return_inverse=True)
    return (codes[:, None] == np.arange(len(levels))).astype(np.float64)


def _columns(covariate: np.ndarray) -> np.ndarray:
    is_trend = covariate.dtype.kind == "f"
    return _basis(covariate[:, None].astype(np.float64) if is_trend else _indicators(covariate))


def _basis(columns: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what `columns` hold besides a constant."""
    axes, lengths, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    return axes[:, lengths > 1e-9 * np.linalg.norm(columns)]


def _overlap(indicators: np.ndarray, basis: np.ndarray) -> float:
    cosines = (indicators / np.sqrt(indicators.sum(axis=0))).T @ basis
    return float(np.linalg.svdvals(cosines).max(initial=0) ** 2)
