"""Principal components of samples, for pictures and distances."""

import numpy as np

from genotell.methods.engine.ridge import decompose
from genotell.methods.rows import centred


def most_variable(values: np.ndarray, n_genes: int) -> np.ndarray:
    """The rows of genes × samples that vary most, centred, with zero for a gap."""
    deviations = centred(values)
    return deviations[np.argsort(-np.vecdot(deviations, deviations), kind="stable")[:n_genes]]


def principal_components(deviations: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Samples × `n` components of centred genes × samples, and each one's share of the variance.

    Components that the data is too small to have are zero. Each points to its furthest sample.

    >>> scores, shares = principal_components(np.array([[-1.0, -2.0, 3.0]]), 2)
    >>> scores[:, 0], shares.round(6)
    (array([-1., -2.,  3.]), array([1., 0.]))
    """
    scores = np.zeros((deviations.shape[1], n), deviations.dtype)
    if not (total := np.vecdot(deviations, deviations).sum(dtype=np.float64)):
        return scores, np.zeros(n)
    _, lengths, axes = decompose(deviations, n)
    signs = np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1))
    scores[:, : len(axes)] = (axes * signs).T * lengths
    return scores, np.square(scores).sum(axis=0) / total
