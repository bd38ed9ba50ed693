"""Mutations, which show in expression through a signature of genes anywhere in the genome."""

import numpy as np

from genotell.data.model import Ridge, Signatures
from genotell.methods.engine.ridge import RidgeBasis, Whitening, ridge_scores
from genotell.methods.rows import centred

_SIZE = 300
_PENALTY = 5.0
_EVENTS_AT_ONCE = 256


class SignatureLearner:
    """Standardised training expression, made ready for fitting any mutation.

    The model is a mixed one: small effects of all genes, which take up subtype and purity, plus
    larger effects of the genes most associated with the event once that background is allowed for.
    """

    def __init__(self, basis: RidgeBasis) -> None:
        self.axes, self.whitening = basis.axes, Whitening(basis, _PENALTY)
        self._norms = np.sqrt(np.vecdot(self.whitening.genes, self.whitening.genes)) + 1e-6

    def fit(self, labels: np.ndarray, own_genes: np.ndarray) -> Signatures:
        """Fit every event.

        A signature gene's prior variance grows as the fourth power of its association, so an event
        with one outstanding gene gets a sparse model and a diffuse event a broad one.

        `own_genes` is the row of each event's own gene, or -1. That gene gets a head start,
        because a mutation often changes the level of its own transcript.
        """
        targets = centred(labels)
        targets /= np.maximum(targets.std(axis=1, keepdims=True), 1e-6)
        whitened, spreads = self.whitening.of(targets)
        unit, z = whitened / np.maximum(spreads, 1e-6)[:, None], self.whitening.genes
        size = min(_SIZE, len(z))
        genes = np.empty((len(targets), size), dtype=np.int32)
        weights = np.empty(genes.shape, dtype=np.float32)
        for first in range(0, len(targets), _EVENTS_AT_ONCE):
            for event, products in enumerate(unit[first : first + _EVENTS_AT_ONCE] @ z.T, first):
                strength = np.abs(products) / self._norms
                if (own := own_genes[event]) >= 0:
                    strength[own] = 1.5 * strength[own] + 1
                genes[event] = chosen = np.argpartition(strength, -size)[-size:]
                prior, x = strength[chosen] ** 4 + 1e-12, z[chosen]
                weights[event] = weighted_ridge(x, whitened[event], prior / prior.sum(), _PENALTY)
                whitened[event] -= weights[event] @ x
        # What the signatures leave is fitted by the background.
        return Signatures(Ridge(self.whitening.coefficients(whitened), self.axes), genes, weights)


def weighted_ridge(x: np.ndarray, y: np.ndarray, prior: np.ndarray, penalty: float) -> np.ndarray:
    """The b that minimises ``|y - b x|² + penalty Σ b² / prior``, for features × samples `x`.

    The heavy penalty leaves the system so well conditioned that conjugate gradients reach it in a
    few passes over `x`, several times sooner than forming the Gram matrix.
    """
    diagonal = penalty / prior
    inverse = 1 / (diagonal + x.shape[1])
    solution = np.zeros_like(prior)
    residual = x @ y
    direction = residual * inverse
    size = initial = residual @ direction
    for _ in range(len(x)):
        if size <= 1e-6 * initial:
            break
        image = x @ (direction @ x) + diagonal * direction
        step = size / (direction @ image)
        solution += step * direction
        residual -= step * image
        scaled = residual * inverse
        previous, size = size, residual @ scaled
        direction = scaled + size / previous * direction
    return solution


def signature_scores(model: Signatures, z: np.ndarray) -> np.ndarray:
    """Events × samples."""
    return ridge_scores(model.ridge, z) + weighted_sums(model.genes, model.weights, z)


def signature_share(model: Signatures, spans: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Events × samples: the part of the score that comes from each event's span of genes."""
    inside = (spans[:, :1] <= model.genes) & (model.genes < spans[:, 1:])
    share = np.empty((len(spans), z.shape[1]), dtype=z.dtype)
    for event, own in enumerate(inside):
        span = slice(*spans[event])
        share[event] = model.ridge.coefficients[event] @ model.ridge.axes[:, span] @ z[span]
        share[event] += model.weights[event, own] @ z[model.genes[event, own]]
    return share


def weighted_sums(genes: np.ndarray, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Events × samples: each event's `weights` times the rows of `values` that are its `genes`."""
    return np.stack([row @ values[chosen] for chosen, row in zip(genes, weights, strict=True)])
