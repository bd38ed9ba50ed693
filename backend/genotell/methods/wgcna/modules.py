"""Finding modules: the tree's clusters, trimmed and merged by their eigengenes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import fastcluster
import numpy as np

from genotell.methods.engine.ridge import decompose_exactly
from genotell.methods.regulons import Regulons
from genotell.methods.rows import unit_rows
from genotell.methods.wgcna import overlap as network
from genotell.methods.wgcna.tree import average_linkage, by_size, hybrid_cut

PUBLISHED_POWER = 6
_CORE_KME = 0.5
_MIN_KME = 0.3
_REASSIGN_RATIO = 1e-6


@dataclass(frozen=True)
class Modules:
    """What WGCNA found among genes × samples."""

    labels: np.ndarray
    """Each gene's module, numbered from 1 by size; 0 is unassigned."""
    kme: np.ndarray
    """Each gene's correlation with its module's eigengene; NaN if it is unassigned."""
    eigengenes: np.ndarray
    """Modules × samples, each of length one."""
    tree: np.ndarray
    cut: np.ndarray
    """The labels as the tree was cut, before trimming and merging."""
    curve: network.PowerCurve
    power: int

    @property
    def regulons(self) -> Regulons:
        """The modules as groups of genes, for `Aggregates`."""
        rows = np.flatnonzero(self.labels)
        kme = self.kme[rows]
        return Regulons.from_edges(self.labels[rows], rows, np.sign(kme), np.abs(kme))


def gigabytes_needed(n_genes: int, n_samples: int) -> float:
    """The peak memory of `find_modules`, with an allowance for the process around it."""
    return 0.6 + n_genes * (8 * n_genes + 40 * n_samples + 8000) / 2**30


def find_modules(
    values: np.ndarray,
    *,
    power: int | None = None,
    signed: bool = False,
    min_size: int = 10,
    deep_split: int = 2,
    merge_height: float = 0.15,
    threads: int = 1,
    progress: Callable[[float, str], None] = lambda _share, _step: None,
) -> Modules:
    """R's ``blockwiseModules`` in one block, on log-scale genes × samples.

    Without a `power`, the lowest that makes the network scale-free is taken, or failing that the
    usual one for so many samples. A missing value counts as its gene's mean, and a gene that does
    not vary is left unassigned.
    """
    unit = unit_rows(values.astype(np.float64))
    similarity = network.similarities(unit, signed=signed, threads=threads)
    curve = network.power_curve(similarity, 30 if signed else 20, threads)
    power = (
        power
        or curve.lowest_good_power(signed=signed)
        or network.usual_power(values.shape[1], signed=signed)
    )
    progress(0.1, "Measuring topological overlap")
    overlap = network.topological_overlap(similarity, power, threads)
    del similarity
    progress(0.8, "Building and cutting the tree")
    tree = average_linkage(overlap)
    cut = hybrid_cut(tree, overlap, min_size, deep_split)
    del overlap

    labels, eigengenes = merge_close(unit, trim(unit, cut, min_size, signed=signed), merge_height)
    kme, assigned = np.full(len(unit), np.nan), labels > 0
    kme[assigned] = np.vecdot(unit[assigned], eigengenes[labels[assigned] - 1])
    return Modules(labels, kme, eigengenes, tree, cut, curve, power)


def eigengene(members: np.ndarray) -> np.ndarray:
    """The first right singular vector of standardised genes, signed to follow their mean."""
    vector = decompose_exactly(members, 1)[2][0]
    return vector if vector @ members.sum(axis=0) >= 0 else -vector


def trim(unit: np.ndarray, cut: np.ndarray, min_size: int, *, signed: bool) -> np.ndarray:
    """Drop genes that hardly follow their eigengene, and move those that follow another far better.

    A module is dissolved if it has no core, or is left with too few genes.
    """
    labels, n_samples = cut.copy(), unit.shape[1]
    kme = np.zeros((len(unit), cut.max() + 1))
    for module in range(1, kme.shape[1]):
        members = cut == module
        follows = unit @ eigengene(unit[members])
        kme[:, module] = follows = follows if signed else np.abs(follows)
        staying = members & (follows >= _MIN_KME)
        labels[members & ~staying] = 0
        if (follows[members] > _CORE_KME).sum() < min_size / 3 or staying.sum() < min_size:
            labels[members], kme[:, module] = 0, 0

    assigned = np.flatnonzero(labels)
    own, best = labels[assigned], kme[assigned].argmax(axis=1)
    z = np.arctanh(np.minimum(kme[assigned, np.array([own, best])], 1 - 1e-12))
    p_own, p_best = np.vectorize(math.erfc, [float])(z * math.sqrt((n_samples - 3) / 2))
    moves = p_best < _REASSIGN_RATIO * p_own
    labels[assigned[moves]] = best[moves]
    too_few = np.bincount(own[~moves], minlength=kme.shape[1]) < min_size
    return np.where(too_few[labels], 0, labels)


def merge_close(
    unit: np.ndarray, labels: np.ndarray, height: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fuse modules whose eigengenes are within `height` of a correlation of one, until none are.

    Returns the new labels and their eigengenes.
    """
    known: dict[bytes, np.ndarray] = {}
    while True:
        labels = by_size(labels)
        n = labels.max()
        eigengenes = np.empty((n, unit.shape[1]))
        for module in range(n):
            rows = np.flatnonzero(labels == module + 1)
            if rows.tobytes() not in known:
                known[rows.tobytes()] = eigengene(unit[rows])
            eigengenes[module] = known[rows.tobytes()]
        if n < 2:
            return labels, eigengenes
        distances = np.maximum(1 - eigengenes @ eigengenes.T, 0)[np.triu_indices(n, 1)]
        tree = fastcluster.linkage(distances, "average")
        if tree[0, 2] >= height:
            return labels, eigengenes
        group = np.arange(n)
        for node, pair in enumerate(tree[tree[:, 2] < height, :2], n):
            group[np.isin(group, pair)] = node
        labels = np.r_[0, group + 1][labels]
