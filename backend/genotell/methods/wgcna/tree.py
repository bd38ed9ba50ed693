"""The gene tree and its dynamic hybrid cut (Langfelder, Zhang and Horvath, 2008).

The distance between two genes is one minus their topological overlap.
"""

from dataclasses import dataclass, field

import fastcluster
import numpy as np

_MAX_HEIGHT = 0.995
_CORE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""For each deep split, how far up the tree a cluster's core may be scattered."""


@dataclass(eq=False)
class _Simple:
    """A branch that has not been shown to hold more than one cluster."""

    genes: list[int]
    """In the order that they joined, so its core comes first."""
    attached_at: float | None = None


@dataclass(eq=False)
class _Composite:
    """A branch of several clusters, with the genes that joined above them."""

    simple: list[_Simple]
    loose: list[int] = field(default_factory=list)


def average_linkage(overlap: np.ndarray) -> np.ndarray:
    """The tree as SciPy writes one: left, right, height and size of each merge."""
    n = len(overlap)
    distances, start = np.empty(n * (n - 1) // 2), 0
    for gene in range(n - 1):
        stop = start + n - 1 - gene
        np.subtract(1, overlap[gene, gene + 1 :], out=distances[start:stop], dtype=np.float64)
        start = stop
    # `fastcluster.linkage` would copy the distances, even when told that it need not keep them.
    tree = np.empty((n - 1, 4))
    fastcluster.linkage_wrap(n, distances, tree, fastcluster.mthidx["average"])
    return tree


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters from 1, the largest first. 0 stays 0.

    >>> by_size(np.array([4, 0, 9, 9]))
    array([2, 0, 1, 1])
    """
    sizes = np.bincount(labels)[1:]
    return np.r_[0, np.argsort(np.argsort(-sizes, kind="stable")) + 1][labels]


def hybrid_cut(tree: np.ndarray, overlap: np.ndarray, min_size: int, deep_split: int) -> np.ndarray:
    """Each gene's cluster, or 0. A cluster is a branch with a tight core, well below its join."""
    n, heights = len(overlap), tree[:, 2]
    top = min(_MAX_HEIGHT, heights[-1])
    merges = tree[heights <= top]
    if len(merges) < min_size:
        return np.zeros(n, dtype=np.int64)
    floor = heights[max(1, round(0.05 * len(tree))) - 1]
    max_scatter = floor + _CORE_SCATTER[deep_split] * (top - floor)
    min_gap = 0.75 * (1 - _CORE_SCATTER[deep_split]) * (top - floor)

    def stands_out(branch: _Simple, height: float) -> bool:
        scatter = _core_scatter(branch.genes, overlap, min_size)
        return scatter <= max_scatter and height - scatter >= min_gap

    branches: dict[int, _Simple | _Composite] = {}
    composites: list[_Composite] = []
    small_group = np.full(n, -1)
    for node, (left, right, height, _) in enumerate(merges.tolist(), n):
        pair = [branches.pop(int(side), _Simple([int(side)])) for side in (left, right)]
        simple = [branch for branch in pair if isinstance(branch, _Simple)]
        if right < n:
            simple.reverse()  # The left gene stays first.
        for branch in sorted(simple, key=lambda branch: len(branch.genes)):
            distinct = len(branch.genes) > 1 and stands_out(branch, height)
            if distinct and len(branch.genes) >= min_size and height >= floor:
                continue
            if distinct:
                small_group[branch.genes] = node
            branches[node] = other = pair[1] if branch is pair[0] else pair[0]
            (other.genes if isinstance(other, _Simple) else other.loose).extend(branch.genes)
            break
        else:
            for branch in simple:
                branch.attached_at = height
            below = [s for side in pair if isinstance(side, _Composite) for s in side.simple]
            composites.append(_Composite(simple + below))
            branches[node] = composites[-1]

    clusters = [
        branch
        for root in branches.values()
        for branch in ([root] if isinstance(root, _Simple) else root.simple)
        if len(branch.genes) >= min_size and stands_out(branch, branch.attached_at or top)
    ]
    return by_size(_adopt(clusters, composites, small_group, overlap, top))


def _core_scatter(genes: list[int], overlap: np.ndarray, min_size: int) -> float:
    """The mean distance among the first genes of a branch."""
    base = min_size / 2 + 1
    core = genes[: int(base + np.sqrt(len(genes) - base))] if len(genes) > base else genes
    distances = 1 - overlap[np.ix_(core, core)].astype(np.float64)
    return distances.sum() / (len(core) * (len(core) - 1))


def _adopt(
    clusters: list[_Simple],
    composites: list[_Composite],
    small_group: np.ndarray,
    overlap: np.ndarray,
    top: float,
) -> np.ndarray:
    """Label the clusters, and give each loose gene to the nearest on its branch, if it is near.

    Genes that formed a branch of their own, which was only too small, move together.
    """
    labels = np.zeros(len(overlap), dtype=np.int64)
    distance, reach = np.zeros((len(clusters), len(overlap))), np.empty(len(clusters))
    for row, cluster in enumerate(clusters):
        size = len(cluster.genes)
        labels[cluster.genes] = row + 1
        for gene in cluster.genes:
            distance[row] += overlap[gene]
        distance[row] = 1 - distance[row] / size
        reach[row] = max(top, distance[row, cluster.genes].max() * size / (size - 1))

    row_of = {cluster: row for row, cluster in enumerate(clusters)}
    for composite in composites:
        rows = np.array([row_of[branch] for branch in composite.simple])
        loose = np.array(composite.loose, dtype=np.int64)
        mean = distance[np.ix_(rows, loose)]
        for group in np.unique(small_group[loose][small_group[loose] >= 0]):
            together = small_group[loose] == group
            mean[:, together] = mean[:, together].mean(axis=1, keepdims=True)
        nearest = rows[mean.argmin(axis=0)]
        labels[loose] = np.where(mean.min(axis=0) < reach[nearest], nearest + 1, 0)
    return labels
