"""Groups of genes as plain arrays: the regulons of a network, or co-expression modules."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.data.datasets import positions
from genotell.data.network import Network


@dataclass(frozen=True)
class Regulons:
    """Group g has the edges from ``starts[g]`` up to ``starts[g + 1]``."""

    ids: np.ndarray
    """The caller's number for each group, ascending."""
    starts: np.ndarray
    targets: np.ndarray
    """Each edge's row in the expression matrix."""
    mode: np.ndarray
    """From −1, if the target falls as the group rises, to 1."""
    weight: np.ndarray

    @classmethod
    def from_edges(
        cls,
        groups: np.ndarray,
        targets: np.ndarray,
        mode: np.ndarray,
        weight: np.ndarray,
        *,
        min_targets: int = 1,
    ) -> Regulons:
        """Gather edges by group, without those of no weight or whose target is −1 (not measured).

        >>> ones = np.ones(4)
        >>> found = Regulons.from_edges(np.array([7, 2, 7, 5]), np.array([0, 1, 2, -1]), ones, ones)
        >>> found.ids, found.sizes, found.targets
        (array([2, 7]), array([1, 2]), array([1, 0, 2]))
        """
        edges = np.flatnonzero((targets >= 0) & (weight > 0))
        edges = edges[np.argsort(groups[edges], kind="stable")]
        ids, sizes = np.unique(groups[edges], return_counts=True)
        large = sizes >= min_targets
        edges = edges[np.repeat(large, sizes)]
        return cls(
            ids[large],
            np.r_[0, np.cumsum(sizes[large])],
            targets[edges].astype(np.int64),
            mode[edges].astype(np.float32),
            weight[edges].astype(np.float32),
        )

    @classmethod
    def of(cls, network: Network, symbols: pl.Series, *, min_targets: int = 1) -> Regulons:
        """A network's regulons among the rows `symbols`. Ids are positions in its `regulators`.

        An edge without a mode has none; one without a weight is weighed by its mi, if it has one.
        """
        edges = network.edges
        return cls.from_edges(
            positions(edges["regulator"], network.regulators),
            positions(edges["target"], symbols),
            edges["mode"].fill_null(0).to_numpy(),
            edges.select(pl.coalesce("weight", "mi", 1.0)).to_series().to_numpy(),
            min_targets=min_targets,
        )

    @property
    def sizes(self) -> np.ndarray:
        """The number of targets in each group."""
        return np.diff(self.starts)

    def edges(self, group: int) -> slice:
        """Where the group at a position has its edges."""
        return slice(self.starts[group], self.starts[group + 1])
