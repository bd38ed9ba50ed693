"""Hypergeometric tests of every group of genes against every set."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from genotell.methods.kernels import kernel
from genotell.methods.significance import benjamini_hochberg

SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Groups:
    """Lists of distinct numbers, end to end: list i is ``items[starts[i]:starts[i + 1]]``."""

    starts: np.ndarray
    items: np.ndarray

    @classmethod
    def of(cls, groups: np.ndarray, items: np.ndarray, n_groups: int) -> Self:
        """From pairs of a group and an item. A negative item is left out."""
        groups, items = groups[items >= 0], items[items >= 0]
        starts = np.r_[0, np.cumsum(np.bincount(groups, minlength=n_groups))]
        return cls(starts, items[np.argsort(groups, kind="stable")].astype(np.int32))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def n_filled(self) -> int:
        """How many are not empty."""
        return int(np.count_nonzero(self.sizes))

    @property
    def owners(self) -> np.ndarray:
        """The group of each item."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def overlap_tests(modules: Groups, sets: Groups, n_genes: int, most_p: float) -> pl.DataFrame:
    """P(overlap >= observed) among `n_genes`, for the pairs that overlap and have p <= `most_p`.

    Columns: module_at, set_at, overlap, module_size, set_size, n_genes and p_value, which is never
    below `SMALLEST_P`. The smallest sets come first.

    >>> first_two = Groups(np.array([0, 2]), np.array([0, 1], np.int32))
    >>> round(overlap_tests(first_two, first_two, 5, 1)["p_value"].item(), 9)
    0.1
    """
    of_gene = Groups.of(modules.items, modules.owners, n_genes)
    module_at, set_at, overlap, p_value = _test_pairs(
        of_gene.starts,
        of_gene.items,
        modules.sizes,
        sets.starts,
        sets.items,
        np.argsort(sets.sizes, kind="stable"),
        float(most_p),
    )
    return pl.DataFrame(
        {
            "module_at": module_at,
            "set_at": set_at,
            "overlap": overlap,
            "module_size": modules.sizes[module_at],
            "set_size": sets.sizes[set_at],
            "n_genes": np.full(len(overlap), n_genes),
            "p_value": np.maximum(p_value, SMALLEST_P),
        }
    )


def significant(tests: pl.DataFrame, n_tests: int, *, fdr: float, min_overlap: int) -> pl.DataFrame:
    """The rows that pass, with their q_value. `tests` are those of `n_tests` with p <= `fdr`."""
    q_values = benjamini_hochberg(tests["p_value"].to_numpy()) * n_tests / max(tests.height, 1)
    return tests.with_columns(q_value=q_values).filter(
        pl.col("q_value") < fdr, pl.col("overlap") >= min_overlap
    )


@kernel
def _test_pairs(
    gene_starts: np.ndarray,
    gene_modules: np.ndarray,
    module_sizes: np.ndarray,
    set_starts: np.ndarray,
    set_genes: np.ndarray,
    smallest_first: np.ndarray,
    most_p: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n_genes = len(gene_starts) - 1
    log_factorial = np.empty(n_genes + 1)
    for number in range(n_genes + 1):
        log_factorial[number] = math.lgamma(number + 1)
    room = 0
    for gene in set_genes:
        room += gene_starts[gene + 1] - gene_starts[gene]
    room = min(room, len(module_sizes) * (len(set_starts) - 1))
    pairs, p_values = np.empty((room, 3), np.int64), np.empty(room)
    n_found = 0
    overlaps = np.zeros(len(module_sizes), np.int64)
    # An overlap that is too small for one set is too small for every larger one.
    too_small = np.zeros(len(module_sizes), np.int64)
    for set_at in smallest_first:
        genes = set_genes[set_starts[set_at] : set_starts[set_at + 1]]
        for gene in genes:
            for at in range(gene_starts[gene], gene_starts[gene + 1]):
                overlaps[gene_modules[at]] += 1
        for module in range(len(overlaps)):
            overlap, overlaps[module] = overlaps[module], 0
            if overlap > too_small[module]:
                p = _upper_tail(overlap, module_sizes[module], len(genes), log_factorial, most_p)
                if p <= most_p:
                    pairs[n_found] = module, set_at, overlap
                    p_values[n_found] = p
                    n_found += 1
                else:
                    too_small[module] = overlap
    return pairs[:n_found, 0], pairs[:n_found, 1], pairs[:n_found, 2], p_values[:n_found]


@kernel
def _upper_tail(
    overlap: int, size: int, set_size: int, log_factorial: np.ndarray, most_p: float
) -> float:
    """The sum stops early once it is past `most_p`."""
    n_genes = len(log_factorial) - 1
    # Terms must fall, or the first could underflow: below the mean, count genes outside the set.
    is_low = overlap * n_genes <= size * set_size
    if is_low:
        overlap, set_size = size - overlap + 1, n_genes - set_size
        if overlap > set_size:
            return 1.0
    neither = n_genes - size - set_size + overlap
    total = term = math.exp(
        (log_factorial[size] - log_factorial[overlap] - log_factorial[size - overlap])
        + (log_factorial[n_genes - size] - log_factorial[neither])
        - log_factorial[set_size - overlap]
        - (log_factorial[n_genes] - log_factorial[set_size] - log_factorial[n_genes - set_size])
    )
    while term > 1e-17 * total and (is_low or total <= most_p):
        term *= (size - overlap) * (set_size - overlap) / ((overlap + 1) * (neither + 1))
        total, overlap, neither = total + term, overlap + 1, neither + 1
    return 1 - total if is_low else total
