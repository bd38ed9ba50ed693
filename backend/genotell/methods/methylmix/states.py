"""From mixture components to states: how far each lies from normal tissue."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from genotell.methods.methylmix.mixtures import Mixtures

_LEAST_DIFFERENCE = 0.10
_LARGEST_P = 0.01
_EXACT_BELOW = 50


@dataclass(frozen=True)
class States:
    differences: np.ndarray
    """Genes × components: the mean minus that of the normals, or 0 if they do not differ.
    Without normals, the mean itself."""
    classes: np.ndarray
    """Genes × samples: the component, or −1 where the value is missing."""

    @property
    def values(self) -> np.ndarray:
        """Genes × samples: MethylMix's differential methylation (DM) values."""
        found = np.take_along_axis(self.differences, np.maximum(self.classes, 0), axis=1)
        return np.where(self.classes < 0, np.nan, found)


def call_states(beta_values: np.ndarray, mixtures: Mixtures, normals: np.ndarray | None) -> States:
    """Compare each component with the same row of `normals`, and give each sample its state."""
    differences, classes = np.zeros_like(mixtures.weight), mixtures.classes.copy()
    for gene, (values, n_states) in enumerate(zip(beta_values, mixtures.n_states, strict=True)):
        for state in range(n_states):
            if (members := values[classes[gene] == state]).size:
                differences[gene, state] = (
                    members.mean(dtype=np.float64)
                    if normals is None
                    else _difference(members, normals[gene])
                )
        if n_states > 1:
            _mend_tails(values, classes[gene], differences[gene])
    return States(differences, classes)


def _difference(members: np.ndarray, normals: np.ndarray) -> float:
    if not (normals := normals[~np.isnan(normals)]).size:
        return 0
    gap = members.mean(dtype=np.float64) - normals.mean(dtype=np.float64)
    return gap if abs(gap) > _LEAST_DIFFERENCE and rank_sum_p(members, normals) < _LARGEST_P else 0


def _mend_tails(values: np.ndarray, classes: np.ndarray, differences: np.ndarray) -> None:
    """A wide component can win both tails. It keeps its longest run, and gives up the others."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(classes >= 0)]
    levels = differences[classes[order]]
    bounds = np.flatnonzero(np.diff(levels)) + 1
    if bounds.size < 2:
        return
    runs, run_levels = np.split(order, bounds), levels[np.r_[0, bounds]]
    is_split = (run_levels[:, None] == run_levels).sum(axis=1) > 1
    if np.unique(run_levels[is_split]).size != 1:
        return
    whole = [runs[index] for index in np.flatnonzero(~is_split)]
    for run in sorted((runs[index] for index in np.flatnonzero(is_split)), key=len)[:-1]:
        gaps = [abs(values[other].mean() - values[run].mean()) for other in whole]
        classes[run] = np.bincount(classes[whole[int(np.argmin(gaps))]]).argmax()


def rank_sum_p(x: np.ndarray, y: np.ndarray) -> float:
    """Wilcoxon's two-sided p-value, as R gives it: exact for small groups without ties.

    >>> round(rank_sum_p(np.array([1.0, 2.0, 3.0]), np.array([4.0, 5.0, 6.0])), 6)
    0.1
    """
    from genotell.methods.associations import codes, wilcoxon  # late, as it brings SciPy

    m, n, ranks = x.size, y.size, codes(np.concatenate([x, y]))
    test = wilcoxon(ranks, np.arange(m + n) < m)
    if max(m, n) < _EXACT_BELOW and ranks.max() + 1 == m + n:
        fewer_wins = round(m * n * (1 - abs(test.effect)) / 2)
        return min(1.0, 2 * float(_chance_of_at_most(m, n)[fewer_wins]))
    return test.p_value


@cache
def _chance_of_at_most(m: int, n: int) -> np.ndarray:
    """The null distribution of the wins: the coefficients of a Gaussian binomial."""
    counts = np.zeros(m * n + 1, dtype=object)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] -= counts[: -n - i].copy()
        for start in range(i):
            counts[start::i] = np.cumsum(counts[start::i])
    return (np.cumsum(counts) / math.comb(m + n, m)).astype(np.float64)
