"""Laying a graph out by stress majorisation."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

_ROUNDS = 100


def spread_out(n_nodes: int, ends: np.ndarray) -> np.ndarray:
    """Nodes × 2, at distances that follow the lengths of the shortest paths."""
    joined = csr_array(
        (np.ones(len(ends)), tuple(ends.T.astype(np.int32))), shape=(n_nodes, n_nodes)
    )
    steps = shortest_path(joined, directed=False, unweighted=True)
    apart = np.isinf(steps)
    steps[apart] = steps[~apart].max(initial=0) + 1.5
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1)
    places, wanted = np.random.default_rng(0).normal(size=(n_nodes, 2)), weights * steps
    for _ in range(_ROUNDS):
        pulls = wanted / np.maximum(cdist(places, places), 1e-9)
        places = inverse @ (pulls.sum(axis=1, keepdims=True) * places - pulls @ places)
    return places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]  # the long way lies across
