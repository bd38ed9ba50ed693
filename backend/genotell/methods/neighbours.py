"""Each sample's nearest others, and what they tell: outliers and near duplicates."""

from dataclasses import dataclass

import numpy as np

from genotell.methods.blocks import row_blocks

OUTLIER_SCORE = 3.5
DUPLICATE_RATIO = 0.5
NEIGHBOURHOOD = 3
_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Neighbours:
    """Samples × neighbours, nearest first."""

    index: np.ndarray
    distance: np.ndarray


def nearest_samples(points: np.ndarray, k: int) -> Neighbours:
    """The `k` nearest other rows of samples × features, by Euclidean distance.

    >>> nearest_samples(np.array([[0.0], [1.0], [5.0]]), 1).index.ravel()
    array([1, 0, 1], dtype=int32)
    """
    n = len(points)
    norms = np.vecdot(points, points)
    index, squares = np.empty((n, k), np.int32), np.empty((n, k))
    for block in row_blocks(n, n, cells=_BLOCK_CELLS):
        among = norms - 2 * (points[block] @ points.T)
        np.fill_diagonal(among[:, block], np.inf)
        index[block] = np.argpartition(among, k - 1, axis=1)[:, :k]
        squares[block] = np.take_along_axis(among, index[block], axis=1) + norms[block, None]
    order = np.lexsort((index, squares))
    distance = np.sqrt(np.maximum(np.take_along_axis(squares, order, axis=1), 0))
    return Neighbours(np.take_along_axis(index, order, axis=1), distance)


def outlier_scores(neighbours: Neighbours) -> np.ndarray:
    """How far each sample is from its last neighbour: a robust z-score of the log distance.

    A subtype or a set of normals has close neighbours, so it is not flagged for being unusual.
    The spread counts as at least 10%, or a uniform cohort would have outliers by a hair.
    """
    logs = np.log(np.maximum(neighbours.distance[:, -1], 1e-6))
    logs -= np.median(logs)
    return logs / max(1.4826 * np.median(np.abs(logs)), 0.1)


def closeness(neighbours: Neighbours) -> np.ndarray:
    """Each distance as a share of that to the last neighbour, for the more crowded of the pair.

    Two tumours are near one, and two libraries of one tumour are far below.
    """
    reach = neighbours.distance[:, -1]
    scale = np.minimum(reach[:, None], reach[neighbours.index])
    # With more copies of a sample than neighbours, both distances are only rounding.
    return neighbours.distance / np.maximum(scale, max(0.05 * np.median(reach), 1e-6))
