"""Tests of one quantity against another, and the pooling of their effects over cohorts.

P-values are two-sided. Rank tests allow for ties and use the usual large-sample approximations.
They take `codes`, so that values are sorted once for any number of tests on any subsets of them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtr

from genotell.methods.rows import centred


class Outcome(NamedTuple):
    """NaN where there was nothing to test."""

    effect: float
    se: float
    """For a correlation, of its Fisher z. For other rank statistics, under the null."""
    p_value: float


NO_OUTCOME = Outcome(math.nan, math.nan, math.nan)


def pearson(x: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """The n, r, standard error and p of each row of `x` with each of `rows`, over known pairs."""
    a, b = (centred(values.astype(np.float64)) for values in (x, rows))
    has_a, has_b = ((~np.isnan(values)).astype(np.float64) for values in (x, rows))
    n, sum_a, sum_b = has_a @ has_b.T, a @ has_b.T, has_a @ b.T
    square_a, square_b = a**2 @ has_b.T, has_a @ (b**2).T
    with np.errstate(divide="ignore", invalid="ignore"):
        spread_a, spread_b = square_a - sum_a**2 / n, square_b - sum_b**2 / n
        varies = (spread_a > 1e-10 * square_a) & (spread_b > 1e-10 * square_b) & (n > 3)
        r = (a @ b.T - sum_a * sum_b / n) / np.sqrt(np.where(varies, spread_a * spread_b, np.nan))
        r = np.clip(r, -1, 1)
        return n.astype(np.int64), r, 1 / np.sqrt(n - 3), _p_of_correlation(r, n)


def _p_of_correlation(r: np.ndarray, n: np.ndarray | int) -> np.ndarray:
    return 2 * stdtr(n - 2, -np.abs(r) * np.sqrt((n - 2) / np.maximum(1 - r**2, 1e-300)))


def codes(values: np.ndarray) -> np.ndarray:
    """Whole numbers from 0, in the same order and with the same ties.

    >>> codes(np.array([7.5, -1.0, 7.5]))
    array([1, 0, 1])
    """
    return np.unique(values, return_inverse=True)[1]


def _ranks(x: np.ndarray) -> np.ndarray:
    """Mean ranks, centred on zero."""
    ties = np.bincount(x)
    return (ties.cumsum() - (ties + len(x)) / 2)[x]


def _p_of_z(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def spearman(x: np.ndarray, y: np.ndarray) -> Outcome:
    """Spearman's rho, with the standard error of Fieller et al. (1957)."""
    a, b = _ranks(x), _ranks(y)
    if not (spread := math.sqrt((a @ a) * (b @ b))):
        return NO_OUTCOME
    rho = a @ b / spread
    return Outcome(rho, math.sqrt(1.06 / (len(x) - 3)), float(_p_of_correlation(rho, len(x))))


def wilcoxon(x: np.ndarray, group: np.ndarray) -> Outcome:
    """The rank-sum test of group 1 against group 0. The effect is 2 AUROC − 1."""
    ranks, n, ours = _ranks(x), len(x), group == 1
    pairs, excess = (n_ours := int(ours.sum())) * (n - n_ours), ranks @ ours
    if not (sd := math.sqrt(pairs * (ranks @ ranks) / (n * (n - 1)))):
        return NO_OUTCOME
    return Outcome(2 * excess / pairs, 2 * sd / pairs, _p_of_z(max(abs(excess) - 0.5, 0) / sd))


def kendall(x: np.ndarray, level: np.ndarray) -> Outcome:
    """Kendall's tau-b against a few ordered levels."""
    shape = (x.max() + 1, level.max() + 1)
    if x.min() == shape[0] - 1 or level.min() == shape[1] - 1:
        return NO_OUTCOME
    cells = np.bincount(x * shape[1] + level, minlength=math.prod(shape)).reshape(shape)
    signs = np.sign(np.arange(shape[1]) - np.arange(shape[1])[:, None])
    score = ((np.cumsum(cells, axis=0) - cells) @ signs * cells).sum()
    n, t, u = float(len(x)), cells.sum(axis=1, dtype=float), cells.sum(axis=0, dtype=float)
    pairs, tied_x, tied_y = n * (n - 1), t * (t - 1), u * (u - 1)
    sd = math.sqrt(
        (pairs * (2 * n + 5) - tied_x @ (2 * t + 5) - tied_y @ (2 * u + 5)) / 18
        + tied_x.sum() * tied_y.sum() / (2 * pairs)
        + (tied_x @ (t - 2)) * (tied_y @ (u - 2)) / (9 * pairs * (n - 2))
    )
    most = math.sqrt((pairs - tied_x.sum()) * (pairs - tied_y.sum())) / 2
    return Outcome(score / most, sd / most, _p_of_z(score / sd))


def kruskal(x: np.ndarray, group: np.ndarray) -> Outcome:
    """The Kruskal-Wallis test. The effect is the share of the ranks' variance between groups."""
    ranks, sizes = _ranks(x), np.bincount(group)
    if (n_groups := np.count_nonzero(sizes)) < 2 or not ranks.any():
        return NO_OUTCOME
    share = (np.bincount(group, ranks) ** 2 / np.maximum(sizes, 1)).sum() / (ranks @ ranks)
    return Outcome(share, math.nan, chdtrc(n_groups - 1, share * (len(x) - 1)))


def pool(estimates: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, ...]:
    """DerSimonian and Laird's random-effects mean of each row, with NaN for an absent cohort.

    Returns the mean, its standard error, its p-value, and I², the share of the spread between
    cohorts that chance does not explain. A row needs two cohorts.
    """
    known = ~np.isnan(estimates + errors)
    values, variances = np.where(known, estimates, 0), np.where(known, errors**2, np.inf)

    def weighted(weights: np.ndarray) -> np.ndarray:
        return (weights * values).sum(axis=1) / weights.sum(axis=1)

    fixed = 1 / variances
    spread = (fixed * (values - weighted(fixed)[:, None]) ** 2).sum(axis=1)
    excess, total = np.maximum(spread - known.sum(axis=1) + 1, 0), fixed.sum(axis=1)
    random = 1 / (variances + (excess / (total - (fixed**2).sum(axis=1) / total))[:, None])
    mean, se = weighted(random), random.sum(axis=1) ** -0.5
    return mean, se, chdtrc(1, (mean / se) ** 2), excess / np.maximum(spread, 1e-300)
