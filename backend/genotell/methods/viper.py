"""VIPER: a regulator's activity, from how its targets rank in a sample (Alvarez et al., 2016).

A sample's signature is each gene's z-score against a reference cohort. Its ranks become normal
quantiles twice: signed, and by distance from the middle. For a regulon,

    D = Σ weight × mode × signed quantile
    U = Σ weight × (1 − |mode|) × quantile of distance
    activity = sign(D) × (|D| + max(U, 0)) / its standard deviation for random targets

Dividing by that exact deviation is our departure: it gives every regulon unit variance under the
null, whatever its modes and its share of the genes. A regulon with no modes at all scores U.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from genotell.methods.kernels import kernel
from genotell.methods.regulons import Regulons
from genotell.methods.rows import mean_and_sd

_SAMPLES_AT_ONCE = 32


@dataclass(frozen=True)
class Viper:
    """Regulons with the reference that samples are compared to. It is only arrays."""

    regulons: Regulons
    mean: np.ndarray
    sd: np.ndarray
    coefficients: np.ndarray
    """Edges × 2: each target's part in D and in U, over the null's standard deviation."""
    directed: np.ndarray
    """Whether each regulon has any mode."""

    @classmethod
    def fit(cls, values: np.ndarray, regulons: Regulons) -> Viper:
        """Take training genes × samples, normalised and on a log scale, as the reference."""
        return cls.against(*mean_and_sd(values), regulons)

    @classmethod
    def against(cls, mean: np.ndarray, sd: np.ndarray, regulons: Regulons) -> Viper:
        """Use a reference that is already known. All its genes are ranked, targets or not."""
        n, starts = mean.size, regulons.starts[:-1]
        parts = regulons.weight * np.array([regulons.mode, 1 - np.abs(regulons.mode)], np.float64)
        # The variance of a weighted sum of n quantiles, dealt out without replacement.
        spread = np.add.reduceat(parts**2, starts, 1) - np.add.reduceat(parts, starts, 1) ** 2 / n
        d, u = np.sqrt(np.maximum(spread, 0) * _quantiles(n)[::2].var(axis=0, ddof=1)[:, None])
        null_sd = np.where(d > 0, np.sqrt(d**2 + u**2 / 2 + 2 * d * u / math.pi), u)
        parts /= np.repeat(np.where(null_sd > 1e-6, null_sd, np.inf), regulons.sizes)
        return cls(regulons, mean, sd, parts.T.astype(np.float32, order="C"), d > 0)

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Regulons × samples. No sample affects another; a missing value counts as the mean."""
        activity = np.empty((self.directed.size, values.shape[1]), dtype=np.float32)
        for start in range(0, values.shape[1], _SAMPLES_AT_ONCE):
            part = slice(start, start + _SAMPLES_AT_ONCE)
            quantiles = _rank_quantiles(self.signature(values[:, part]))
            sums = np.zeros((len(activity), *quantiles.shape[1:]), dtype=np.float32)
            regulons = self.regulons
            _sum_targets(quantiles, regulons.starts, regulons.targets, self.coefficients, sums)
            d, u = sums[:, 0], sums[:, 1]
            activity[:, part] = d + u * _sign_of_u(d, u, self.directed[:, None])
        return activity

    def signature(self, values: np.ndarray) -> np.ndarray:
        """The z-scores of genes × samples."""
        z = (values - self.mean[:, None]).astype(np.float32, copy=False)
        z /= self.sd[:, None]
        return np.nan_to_num(z, copy=False) if not np.isfinite(z).all() else z

    def contributions(self, signature: np.ndarray, regulon: int) -> np.ndarray:
        """Targets × samples: the parts that add up to one regulon's activity."""
        edges, parts = self.regulons.edges(regulon), []
        for start in range(0, signature.shape[1], _SAMPLES_AT_ONCE):
            quantiles = _rank_quantiles(signature[:, start : start + _SAMPLES_AT_ONCE])
            terms = quantiles[self.regulons.targets[edges]] * self.coefficients[edges, :, None]
            d, u = terms[:, 0], terms[:, 1]
            parts.append(d + u * _sign_of_u(d.sum(axis=0), u.sum(axis=0), self.directed[regulon]))
        return np.hstack(parts, dtype=np.float32)


def _rank_quantiles(signature: np.ndarray) -> np.ndarray:
    """Genes × 2 × samples: the signed quantile and that of distance. Ties share their mean rank."""
    # A float32 leaves the last 29 bits of a float64 free for its row. Sorting those is three
    # times as fast as `np.argsort`. Adding zero turns −0 into 0.
    keys = np.add(signature.T, 0.0, dtype=np.float64, order="C")
    keys.view(np.int64)[...] |= np.arange(len(signature))
    keys.sort()
    out = np.empty((len(signature), 2, len(keys)), dtype=np.float32)
    places = np.empty(keys.shape, dtype=np.uint32)
    _look_up_ranks(keys.view(np.int64), _quantiles(len(signature)), places, out)
    return out


def _sign_of_u(d: np.ndarray, u: np.ndarray, directed: np.ndarray) -> np.ndarray:
    return np.where(directed, np.copysign(u > 0, d), 1)


@lru_cache(maxsize=8)
def _quantiles(n: int) -> np.ndarray:
    """Both quantiles for the ranks 0, ½, 1, … n − 1. Each has mean zero over the whole ranks."""
    ranks = np.arange(2 * n - 1) / 2
    shares = np.c_[(ranks + 0.5) / n, (np.abs(2 * ranks - (n - 1)) + 0.5) / (n + 0.5)]
    table = np.vectorize(NormalDist().inv_cdf)(shares)
    return (table - table[::2].mean(axis=0)).astype(np.float32)


@kernel
def _look_up_ranks(
    keys: np.ndarray, table: np.ndarray, places: np.ndarray, out: np.ndarray
) -> None:
    n_samples, n_genes = keys.shape
    for sample in range(n_samples):
        row, first = keys[sample], 0
        for last in range(n_genes):
            if last + 1 == n_genes or row[last + 1] >> 29 != row[last] >> 29:
                for tied in range(first, last + 1):
                    places[sample, row[tied] & (1 << 29) - 1] = first + last
                first = last + 1
    for gene in range(n_genes):
        for sample in range(n_samples):
            place = places[sample, gene]
            out[gene, 0, sample], out[gene, 1, sample] = table[place, 0], table[place, 1]


@kernel
def _sum_targets(
    quantiles: np.ndarray,
    starts: np.ndarray,
    targets: np.ndarray,
    coefficients: np.ndarray,
    sums: np.ndarray,
) -> None:
    for regulon in range(len(sums)):
        for edge in range(starts[regulon], starts[regulon + 1]):
            gene = np.uint64(targets[edge])
            for part in range(2):
                coefficient = coefficients[edge, part]
                for sample in range(sums.shape[2]):
                    sums[regulon, part, sample] += coefficient * quantiles[gene, part, sample]
