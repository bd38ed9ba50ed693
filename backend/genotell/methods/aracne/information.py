"""Mutual information by adaptive partitioning (Darbellay and Vajda, 1999), in nats.

The square of two genes' ranks is cut into quadrants, and each cell is cut again while its points
fail a test of uniformity. Cuts fall at the middle of a range of ranks, so all genes share one
binary tree of ranges: range 1 holds every rank, and range k splits into 2k and 2k + 1. A gene is a
bit mask of samples for each range, and a cell's count is an AND and a population count.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from genotell.methods.kernels import kernel

LEVELS = 5
"""The finest grid has 2 ** LEVELS ranges a side."""
MIN_POINTS = 8
"""A cell with fewer is not cut."""
CHI_SQUARE = 7.815
"""The 5% point for three degrees of freedom."""

_LEAVES = 2**LEVELS
_PAIRS_AT_ONCE = 128
"""So many pairs' cells stay in the processor's nearest caches."""
_NULL_GENES = 1500
_TAIL = (1e-3, 2e-5)
"""The null's tail is followed between these probabilities, and extended beyond them."""


class Grid(NamedTuple):
    """What all genes share in one choice of samples."""

    word: np.ndarray
    bit: np.ndarray
    """For each of the cohort's samples, its place in a mask; the bit is 0 if it was not chosen."""
    leaf: np.ndarray
    """The finest range of each rank, and one spare entry."""
    inverse_share: np.ndarray
    log_share: np.ndarray
    """For each range, its size as a share of its parent's."""
    x_log_x: np.ndarray

    @classmethod
    def of(cls, chosen: np.ndarray) -> Grid:
        """The grid for the samples where `chosen` is true."""
        n, slot = int(chosen.sum()), np.maximum(np.cumsum(chosen) - 1, 0).astype(np.uint64)
        leaf = _LEAVES + np.minimum(np.arange(n + 1) * _LEAVES // n, _LEAVES - 1)
        sizes = np.bincount(leaf[:n], minlength=2 * _LEAVES)
        for node in range(_LEAVES - 1, 0, -1):
            sizes[node] = sizes[2 * node] + sizes[2 * node + 1]
        share = np.maximum(sizes, 1) / np.maximum(sizes[np.arange(sizes.size) // 2], 1)
        counts = np.arange(n + 1)
        return cls(
            slot // 64,
            chosen.astype(np.uint64) << slot % 64,
            leaf.astype(np.uint64),
            1 / share,
            np.log(share),
            counts * np.log(np.maximum(counts, 1)),
        )

    def masks(self, order: np.ndarray) -> np.ndarray:
        """Genes × ranges × words, from the rows of `sample_order`."""
        masks = np.zeros((len(order), 2 * _LEAVES, int(self.word[-1]) + 1), dtype=np.uint64)
        _fill_masks(order, self.word, self.bit, self.leaf, masks)
        return masks

    def information(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The mutual information of each gene in `first` with each in `second`, given as masks."""
        out = np.zeros((len(first), len(second)), dtype=np.float32)
        cells = np.empty(_PAIRS_AT_ONCE * self.x_log_x.size, dtype=np.uint64)
        tables = self.inverse_share, self.log_share, self.x_log_x
        for start in range(0, len(second), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            gains = np.zeros((len(first), len(second[part])))
            _partition(first, second[part], *tables, cells, gains)
            out[:, part] = gains / (self.x_log_x.size - 1)
        return out


def sample_order(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each of genes × samples, its samples from the lowest value to the highest.

    Ties are broken at random, and a missing value takes a random rank, so that genes which are
    zero or absent in the same samples do not seem more alike for the order of the columns.
    """
    keys = values.astype(np.float32).astype(np.float64) + 0.0
    for row in np.flatnonzero(np.isnan(keys).any(axis=1)):
        gaps = np.isnan(keys[row])
        keys[row, gaps] = rng.choice(keys[row, ~gaps], gaps.sum())
    # A float32 leaves the last 29 bits of a float64 free.
    keys.view(np.int64)[...] |= rng.integers(2**29, size=keys.shape, dtype=np.int32)
    return np.argsort(keys, axis=1).astype(np.uint32)


def mutual_information(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each gene of `first` against each of `second`, both from `sample_order`, on all samples."""
    grid = Grid.of(np.ones(first.shape[1], dtype=bool))
    return grid.information(grid.masks(first), grid.masks(second))


def null_information(n_samples: int, n_genes: int, rng: np.random.Generator) -> np.ndarray:
    """The mutual information of `n_genes` squared pairs of independent genes."""
    samples = np.tile(np.arange(n_samples, dtype=np.uint32), (2, n_genes, 1))
    return mutual_information(*rng.permuted(samples, axis=2)).ravel()


def threshold(n_samples: int, p_value: float, rng: np.random.Generator) -> float:
    """The mutual information that independent genes exceed with probability `p_value`.

    It is counted among two million random pairs. Past their reach the tail is taken as
    exponential, as a chi-square's is.
    """
    null = null_information(n_samples, _NULL_GENES, rng)
    if p_value >= _TAIL[1]:
        return float(np.quantile(null, 1 - p_value, method="higher"))
    tail = np.geomspace(*_TAIL, 20)
    line = np.polyfit(np.log(tail), np.quantile(null, 1 - tail), 1)
    return float(np.polyval(line, np.log(p_value)))


def _count_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


_popcount: Any = intrinsic(_count_bits)


@kernel
def _fill_masks(
    order: np.ndarray, word: np.ndarray, bit: np.ndarray, leaf: np.ndarray, masks: np.ndarray
) -> None:
    for gene in range(len(order)):
        rank = 0
        for position in range(order.shape[1]):
            sample = order[gene, position]
            masks[gene, leaf[rank], word[sample]] |= bit[sample]
            rank += bit[sample] != 0
        for node in range(_LEAVES - 1, 0, -1):
            for w in range(masks.shape[2]):
                masks[gene, node, w] = masks[gene, 2 * node, w] | masks[gene, 2 * node + 1, w]


@kernel
def _partition(
    first: np.ndarray,
    second: np.ndarray,
    inverse_share: np.ndarray,
    log_share: np.ndarray,
    x_log_x: np.ndarray,
    cells: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to `out` what each cut gains, times the number of samples.

    `cells` is a queue of cells to test, each packed as four 16-bit numbers: the partner, its
    range, the gene's range, and the points. It holds many pairs at once, so that the processor
    can overlap their work. Indices are unsigned, which spares numba a check for negative ones.
    """
    u = np.uint64
    for gene in range(len(first)):
        for other in range(len(second)):
            cells[other] = other << 48 | 1 << 32 | 1 << 16 | x_log_x.size - 1
        at, end = u(0), u(len(second))
        while at < end:
            cell = cells[at]
            at += u(1)
            partner, y, x = cell >> u(48), cell >> u(32) & u(255), cell >> u(16) & u(255)
            left, right, low, high = x + x, x + x + u(1), y + y, y + y + u(1)
            n_left = n_low = a = w = u(0)
            while w < u(first.shape[2]):
                is_left = first[gene, left, w] & second[partner, y, w]
                is_low = first[gene, x, w] & second[partner, low, w]
                n_left += _popcount(is_left)
                n_low += _popcount(is_low)
                a += _popcount(is_left & is_low)
                w += u(1)
            points = cell & u(65535)
            b, c, d = n_left - a, n_low - a, points + a - n_left - n_low

            squares = inverse_share[left] * (
                np.int32(a * a) * inverse_share[low] + np.int32(b * b) * inverse_share[high]
            ) + inverse_share[right] * (
                np.int32(c * c) * inverse_share[low] + np.int32(d * d) * inverse_share[high]
            )
            if x > u(1) and squares <= np.int32(points) * (np.int32(points) + CHI_SQUARE):
                continue
            gain = x_log_x[a] + x_log_x[b] + x_log_x[c] + x_log_x[d] - x_log_x[points]
            gain -= np.int32(a + b) * log_share[left] + np.int32(c + d) * log_share[right]
            gain -= np.int32(a + c) * log_share[low] + np.int32(b + d) * log_share[high]
            out[gene, partner] += gain
            if left < u(_LEAVES):
                corner = partner << u(48) | low << u(32) | left << u(16)
                up, across = u(1 << 32), u(1 << 16)
                for step, count in ((u(0), a), (up, b), (across, c), (up | across, d)):
                    cells[end] = corner | step | count
                    end += u(count >= u(MIN_POINTS))
