"""Filling gaps from the nearest genes (Troyanskaya et al., 2001), as in R's impute.knn.

Values are genes × samples, with NaN for missing. The search is exact, where R's looks only inside
random clusters of 1,500 genes.
"""

from collections.abc import Iterator

import numpy as np

from genotell.methods.kernels import kernel
from genotell.methods.rows import row_means

NEIGHBOURS = 15
_TILE = 240
_BANDS = (0.5, 0.8, 0.95)
_NEAR_TILES = 6


def impute(values: np.ndarray, *, k: int = NEIGHBOURS) -> np.ndarray:
    """A copy in which each gap has the mean of its gene's `k` nearest genes in that sample.

    >>> impute(np.array([[1, 2, np.nan], [1, 2, 4], [9, 9, 9]]), k=1)[0]
    array([1., 2., 4.])
    """
    return fill_gaps(values, nearest_genes(values, k=k, wanted=np.isnan(values).any(axis=1)))


def fill_gaps(values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Fill each sample on its own, from the rows that `nearest_genes` gave.

    Filled values are never reused. A gap that all its neighbours share takes the sample's mean,
    over the genes that have neighbours or no gap.
    """
    gaps = np.isnan(values)
    filled = values.copy()
    trusted = (neighbours[:, 0] >= 0) | ~gaps.any(axis=1)
    for sample in np.flatnonzero(gaps.any(axis=0)):
        column = np.append(values[:, sample].astype(np.float64), np.nan)  # row -1 is no neighbour
        genes = np.flatnonzero(gaps[:, sample])
        near, known = column[neighbours[genes]], ~gaps[:, sample]
        counts = np.isfinite(near).sum(axis=1)
        filled[genes, sample] = np.nansum(near, axis=1) / np.maximum(counts, 1)
        if not counts.all():
            pool = column[:-1][known & trusted]
            filled[genes[counts == 0], sample] = pool.mean() if pool.size else np.nan
    return filled


def nearest_genes(
    values: np.ndarray, *, k: int = NEIGHBOURS, wanted: np.ndarray | None = None
) -> np.ndarray:
    """Genes × `k` rows, nearest first, by mean squared difference over the samples both have.

    Of equally near genes the earlier wins. Genes that are over half missing neither have nor are
    neighbours. Those, the genes outside the mask `wanted`, and any shortfall have -1.
    """
    usable = np.isnan(values).mean(axis=1) <= 0.5
    wanted = usable if wanted is None else wanted & usable
    neighbours = np.full((len(values), k), -1, dtype=np.int32)
    n_wanted = int(wanted.sum())
    if not n_wanted:
        return neighbours
    rows = _alike_together(values, np.flatnonzero(usable), wanted)
    exact = values[rows].astype(np.float64, order="C")
    gaps = np.isnan(exact)
    centred = np.where(gaps, 0, exact - np.nanmean(exact[:: len(exact) // 100 + 1])).astype(
        np.float32
    )
    squares = np.square(centred.T, order="C")
    # Shrinking the norms covers the rounding of float32, so the bound is never too high.
    norms = squares.sum(axis=0) * np.float32(1 - 2e-7 * (values.shape[1] + 8))
    gap_lists = np.r_[0, np.cumsum(gaps.sum(axis=1))], np.nonzero(gaps)[1].copy()
    distances = np.full((len(rows), k), np.inf)
    distances[n_wanted:] = -np.inf
    found = np.full((len(rows), k), -1, dtype=np.int32)
    for a, b in _tiles_in_reach(exact, distances[:, -1], n_wanted):
        products = centred[a : a + _TILE] @ centred[b : b + _TILE].T
        _search_tile(products, a, b, exact, squares, norms, *gap_lists, rows, distances, found)
    neighbours[rows] = found
    return neighbours


def _alike_together(values: np.ndarray, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The `rows`, wanted ones first, in bands of like spread and then by level."""
    levels = row_means(values)[rows]
    spreads = row_means(np.square(values[rows] - levels[:, None]))
    bands = np.searchsorted(np.quantile(spreads, _BANDS), spreads)
    return rows[np.lexsort((levels, bands, ~wanted[rows]))]


def _tiles_in_reach(values: np.ndarray, worst: np.ndarray, n_wanted: int) -> Iterator[np.ndarray]:
    """The starts of pairs of tiles, nearest first, but for those that cannot hold a neighbour.

    Two genes are at least as far apart as their means over the samples that they share. `worst`
    is each gene's distance to beat, which falls as the search goes on.
    """
    starts = np.arange(0, len(values), _TILE)
    most_gaps = np.maximum.reduceat(np.isnan(values).sum(axis=1), starts)
    lowest, highest = _mean_ranges(values, most_gaps.max())
    floors, ceilings = np.minimum.reduceat(lowest, starts), np.maximum.reduceat(highest, starts)
    pairs = np.transpose(np.triu_indices(len(starts)))
    pairs = pairs[starts[pairs[:, 0]] < n_wanted]
    middles = floors[:, 0] + ceilings[:, 0]
    pairs = pairs[np.argsort(np.ptp(middles[pairs], axis=1), kind="stable")]
    near, far = np.split(pairs, [_NEAR_TILES * len(starts)])
    yield from starts[near]

    reaches = np.empty((len(starts), len(starts)), bool)
    for tile, start in enumerate(starts):
        genes = slice(start, start + _TILE)
        radius = 1.001 * np.sqrt(np.maximum(worst[genes, None], 0))
        overlaps = (highest[genes] + radius)[:, most_gaps] >= floors[:, most_gaps[tile]]
        overlaps &= (lowest[genes] - radius)[:, most_gaps] <= ceilings[:, most_gaps[tile]]
        reaches[tile] = overlaps.any(axis=0)
    yield from starts[far[(reaches | reaches.T)[*far.T]]]


def _mean_ranges(values: np.ndarray, most_lost: int) -> tuple[np.ndarray, np.ndarray]:
    """In column g, how low and how high each gene's mean can go when it loses g more samples."""
    n_known = np.isfinite(values).sum(axis=1, keepdims=True)
    n_left = np.maximum(n_known - np.arange(most_lost + 1), 1)
    sums = np.cumulative_sum(np.sort(values), axis=1, include_initial=True)  # NaN sorts last
    low, lost = (np.take_along_axis(sums, n, axis=1) for n in (n_left, n_known - n_left))
    return low / n_left, (low[:, :1] - lost) / n_left


@kernel
def _search_tile(
    products: np.ndarray,
    a: int,
    b: int,
    exact: np.ndarray,
    squares: np.ndarray,
    norms: np.ndarray,
    gap_starts: np.ndarray,
    gap_samples: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    found: np.ndarray,
) -> None:
    """Offer the genes from `a` and from `b` on to each other as neighbours.

    Their `products` bound each distance from below; the few that could count are worked out.
    """
    n_a, n_b = products.shape
    n_samples = exact.shape[1]
    of_a = _shared_squares(a, n_a, b, n_b, squares, norms, gap_starts, gap_samples)
    of_b = _shared_squares(b, n_b, a, n_a, squares, norms, gap_starts, gap_samples)
    worst, weights = np.empty(n_b, np.float32), np.empty(n_b, np.float32)
    for j in range(n_b):
        worst[j] = distances[b + j, -1]
        weights[j] = 1 / (n_samples - (gap_starts[b + j + 1] - gap_starts[b + j]))
    bounds = np.empty(n_b, np.float32)
    for i in range(n_a):
        gene, n_close = a + i, np.int32(0)
        own_worst = np.float32(distances[gene, -1])
        own_weight = np.float32(1 / (n_samples - (gap_starts[gene + 1] - gap_starts[gene])))
        for j in range(n_b):
            bounds[j] = of_b[j, i]
        for j in range(n_b):
            total = bounds[j] + of_a[i, j] - np.float32(2) * products[i, j]
            bounds[j] = total * (own_weight if own_weight > weights[j] else weights[j])
            n_close = np.int32(n_close + ((bounds[j] <= own_worst) | (bounds[j] <= worst[j])))
        for j in range(max(gene + 1 - b, 0), n_b if n_close else 0):
            if (bounds[j] > own_worst) & (bounds[j] > worst[j]):
                continue
            other = b + j
            distance = _distance(exact, gene, other)
            _insert(distances, found, gene, distance, rows[other])
            _insert(distances, found, other, distance, rows[gene])
            own_worst, worst[j] = np.float32(distances[gene, -1]), distances[other, -1]


@kernel
def _distance(values: np.ndarray, one: int, two: int) -> float:
    total, shared = 0.0, 0
    for sample in range(values.shape[1]):
        difference = values[one, sample] - values[two, sample]
        total += difference * difference if difference == difference else 0.0
        shared += difference == difference
    return total / shared if shared else np.inf


@kernel
def _shared_squares(
    a: int,
    n_a: int,
    b: int,
    n_b: int,
    squares: np.ndarray,
    norms: np.ndarray,
    gap_starts: np.ndarray,
    gap_samples: np.ndarray,
) -> np.ndarray:
    """For genes i from `a` on and j from `b` on, j's sum of squares over the samples that i has."""
    sums, whole = np.empty((n_a, n_b), np.float32), norms[b : b + n_b]
    for i in range(n_a):
        for j in range(n_b):
            sums[i, j] = whole[j]
        for gap in range(gap_starts[a + i], gap_starts[a + i + 1]):
            lost = squares[gap_samples[gap], b : b + n_b]
            for j in range(n_b):
                sums[i, j] -= lost[j]
    return sums


@kernel
def _insert(distances: np.ndarray, found: np.ndarray, gene: int, distance: float, row: int) -> None:
    """Put a row in its place in a gene's sorted list, whose last entry falls off."""
    place = last = found.shape[1] - 1
    while place >= 0 and (distance, row) < (distances[gene, place], found[gene, place]):
        if place < last:
            distances[gene, place + 1] = distances[gene, place]
            found[gene, place + 1] = found[gene, place]
        distances[gene, place], found[gene, place] = distance, row
        place -= 1
