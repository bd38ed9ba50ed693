"""Mixtures of one to three beta distributions, fitted to many genes at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, digamma

from genotell.methods.blocks import row_blocks

MOST_STATES = 3
_LEAST_GAP = 0.10
_MOST_ROUNDS = 100
_SETTLED = 1e-6
_VALUES_AT_ONCE = 40_000
# A component that holds a single value would narrow without end.
_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Mixtures:
    """Genes × components, by rising mean. A component that a gene does not use has weight 0."""

    weight: np.ndarray
    a: np.ndarray
    b: np.ndarray
    log_likelihood: np.ndarray
    """One value per gene."""
    classes: np.ndarray
    """Genes × samples: the most probable component, or −1 where the value is missing."""

    @property
    def n_states(self) -> np.ndarray:
        return np.count_nonzero(self.weight, axis=1)

    @property
    def mean(self) -> np.ndarray:
        return self.a / (self.a + self.b)


def fit_mixtures(beta_values: np.ndarray) -> Mixtures:
    """Choose and fit each row's mixture, as MethylMix does. Missing values are left out.

    A further component is accepted if it lowers the BIC, and the means stay more than 0.1 apart.
    """
    n_genes, n_samples = beta_values.shape
    weight, a, b = np.zeros((3, n_genes, MOST_STATES)) + np.array([0, 1, 1])[:, None, None]
    best = Mixtures(
        weight, a, b, np.full(n_genes, -np.inf), np.full((n_genes, n_samples), -1, np.int8)
    )
    genes = np.arange(n_genes)
    for k in range(1, MOST_STATES + 1):
        if not genes.size:
            break
        accepted = np.zeros(n_genes, bool)
        for block in row_blocks(genes.size, n_samples, cells=_VALUES_AT_ONCE):
            rows = genes[block]
            fit = _fit(_inside(beta_values[rows]), k)
            cost = 1.5 * np.log(np.count_nonzero(fit.classes >= 0, axis=1))
            better = fit.log_likelihood - cost > best.log_likelihood[rows]
            better &= (np.diff(fit.mean) > _LEAST_GAP).all(axis=1) & (fit.n_states == k)
            rows = rows[better]
            weight[rows, :k], a[rows, :k], b[rows, :k] = (
                part[better] for part in (fit.weight, fit.a, fit.b)
            )
            best.log_likelihood[rows] = fit.log_likelihood[better]
            best.classes[rows] = fit.classes[better]
            accepted[rows] = True
        genes = np.flatnonzero(accepted)
    return best


def density(weight: float, a: float, b: float, at: np.ndarray) -> np.ndarray:
    """One component's part of the mixture's density."""
    return np.exp(_log_densities(_terms(at[None]), np.array([[weight]]), np.array([[[a, b]]])))[
        0, 0
    ]


def _inside(values: np.ndarray) -> np.ndarray:
    """Move 0 and 1, where a beta density is not finite, halfway to the nearest other value."""
    values = values.astype(np.float64)
    inner = (values > 0) & (values < 1)
    low = np.where(inner, values, 0.5).min(axis=1, keepdims=True) / 2
    high = (np.where(inner, values, 0.5).max(axis=1, keepdims=True) + 1) / 2
    return np.where(values <= 0, low, np.where(values >= 1, high, values))


def _fit(values: np.ndarray, k: int) -> Mixtures:
    """Expectation-maximisation from groups cut at the quantiles. A gene stops once it settles."""
    known = ~np.isnan(values)
    filled = np.where(known, values, 0.5)
    terms = _terms(filled) * known[:, None]
    quantile = np.quantile if known.all() else np.nanquantile
    cuts = quantile(values, np.arange(k) / k, axis=1).T[..., None]
    # A value on a cut goes up, unless it is the lowest: ties would leave the first group empty.
    groups = (values[:, None] >= cuts[:, 1:]).sum(axis=1) * (values > cuts[:, 0])
    shares = ((groups[:, None] == np.arange(k)[:, None]) & known[:, None]).astype(np.float64)
    weight, shapes = np.zeros((len(values), k)), _by_moments(filled, shares)

    genes, open_terms = np.arange(len(values)), terms
    means = np.full(weight.shape, np.inf)
    for _ in range(_MOST_ROUNDS):
        sums = shares @ open_terms.mT
        sizes = sums[..., 2]
        weight[genes] = share = sizes / sizes.sum(axis=1, keepdims=True)
        shapes[genes] = shape = _most_likely(sums, shapes[genes])
        means, before = shape[..., 0] / shape.sum(axis=2), means
        if not (moving := (np.abs(means - before) >= _SETTLED).any(axis=1)).all():
            genes, open_terms, means, share, shape = (
                part[moving] for part in (genes, open_terms, means, share, shape)
            )
        if not genes.size:
            break
        shares = _log_densities(open_terms, share, shape)
        shares -= shares.max(axis=1, keepdims=True)
        np.exp(shares, out=shares)
        shares /= shares.sum(axis=1, keepdims=True)

    order = np.argsort(shapes[..., 0] / shapes.sum(axis=2), axis=1)
    weight = np.take_along_axis(weight, order, axis=1)
    shapes = np.take_along_axis(shapes, order[..., None], axis=1)
    logs = _log_densities(terms, weight, shapes)
    return Mixtures(
        weight,
        shapes[..., 0],
        shapes[..., 1],
        np.vecdot(np.logaddexp.reduce(logs, axis=1), known),
        np.where(known, logs.argmax(axis=1), -1),
    )


def _terms(values: np.ndarray) -> np.ndarray:
    """Genes × 3 × samples. A log density is linear in these, so both steps are matrix products."""
    return np.stack([np.log(values), np.log1p(-values), np.ones_like(values)], axis=1)


def _log_densities(terms: np.ndarray, weight: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Genes × components × samples."""
    constant = np.log(np.maximum(weight, 1e-300)) - betaln(shapes[..., 0], shapes[..., 1])
    return np.concatenate([shapes - 1, constant[..., None]], axis=2) @ terms


def _by_moments(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    sizes = shares.sum(axis=2)
    mean, square = (np.matvec(shares, values**power) / np.maximum(sizes, 1) for power in (1, 2))
    mean[sizes == 0] = 0.5
    total = mean * (1 - mean) / np.maximum(square - mean**2, _LEAST_VARIANCE) - 1
    return np.stack([mean, 1 - mean], axis=2) * np.maximum(total, 0.1)[..., None]


def _most_likely(sums: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """The (a, b) of highest likelihood, by Newton's method from `shapes`."""
    logs = sums[..., :2] / np.maximum(sums[..., 2:], 1e-300)
    # The two geometric means add up to 1 only if all values are equal.
    free = (np.exp(logs).sum(axis=2) < 1 - 2 * _LEAST_VARIANCE)[..., None]
    for _ in range(50):
        both = np.concatenate([shapes, shapes.sum(axis=2, keepdims=True)], axis=2)
        first, second = digamma(both), _trigamma(both)
        slope = (logs - first[..., :2] + first[..., 2:]) / second[..., :2]
        # The Hessian is a diagonal plus a constant, which Sherman and Morrison's formula inverts.
        inverse = 1 / second
        common = slope.sum(axis=2) / (inverse[..., 2] - inverse[..., 0] - inverse[..., 1])
        change = np.where(free, slope + common[..., None] * inverse[..., :2], 0) / shapes
        shapes = shapes * np.maximum(1 + change, 0.2)
        if np.abs(change).max() < 1e-4:
            break
    return shapes


def _trigamma(x: np.ndarray) -> np.ndarray:
    """Close enough to steer Newton's steps, at a twentieth of the cost of SciPy's."""
    r = 1 / (x + 2)
    return 1 / x**2 + 1 / (x + 1) ** 2 + r * (1 + r * (0.5 + r * (1 / 6 - r * r / 30)))
