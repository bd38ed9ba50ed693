"""Applying a saved model. Each sample's result depends on that sample alone."""

from dataclasses import dataclass

import numpy as np

from genotell.data.model import (
    Dosage,
    Model,
    ModelPart,
    PerEvent,
    Signatures,
    Windows,
    n_events,
)
from genotell.methods.calibration import probabilities
from genotell.methods.engine.dosage import dosage_coverage, dosage_scores, neighbour_weights
from genotell.methods.engine.features import features_of, measured_share
from genotell.methods.engine.novelty import distance, telling_genes
from genotell.methods.engine.signatures import signature_scores, weighted_sums
from genotell.methods.learners.scoring import learnt_scores


@dataclass(frozen=True)
class Prediction:
    """What a model makes of some samples."""

    probability: np.ndarray
    """Events × samples."""
    coverage: np.ndarray
    """Events × samples: the share of the event's own weights that lies on measured genes."""
    measured: np.ndarray
    """Per sample, the share of the model's genes that it has values for."""
    distance: np.ndarray


def predict(model: Model, z: np.ndarray, measured: np.ndarray) -> Prediction:
    """Score the model's scaled genes × samples, of which those not `measured` are zero."""
    features = features_of(model.features, z)
    # Samples of one file nearly always have the same genes, and then the first stands for all.
    distinct = measured[:, :1] if (measured == measured[:, :1]).all() else measured
    shares = measured_share(model.features, distinct.astype(np.float64))
    scores = part_scores(model.parts, features)
    coverage = np.vstack([_coverage(part, shares) for part in model.parts]).round(4)
    return Prediction(
        probabilities(model.calibration, scores).round(8),
        np.broadcast_to(coverage, scores.shape),
        measured.mean(axis=0).round(4),
        distance(model.patterns, z, measured & telling_genes(model.scaling)[:, None]).round(4),
    )


def part_scores(parts: list[ModelPart], features: np.ndarray) -> np.ndarray:
    """Events × samples, before calibration."""
    return np.vstack([_scores(part, features) for part in parts])


def _scores(part: ModelPart, z: np.ndarray) -> np.ndarray:
    match part:
        case Signatures():
            return signature_scores(part, z)
        case Dosage():
            return dosage_scores(part, z)
        case PerEvent():
            scores = [learnt_scores(learnt, z[learnt.inputs].T) for learnt in part.learnt]
            return np.array(scores)[part.of_event]


def _coverage(part: ModelPart, measured: np.ndarray) -> np.ndarray:
    if isinstance(part, Dosage):
        return dosage_coverage(part, measured)
    features, weights = _main_weights(part, np.arange(n_events(part)))
    sizes = np.abs(weights) + 1e-12
    return weighted_sums(features, sizes / sizes.sum(axis=1, keepdims=True), measured)


def main_weights(model: Model, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For some `events`, the features of their signature, neighbourhood or selection, and each
    one's log odds per standard deviation. Short rows are filled with weights of zero.
    """
    bounds = np.cumsum([0, *map(n_events, model.parts)])
    found = []
    for part, first, stop in zip(model.parts, bounds, bounds[1:], strict=False):
        if (rows := np.flatnonzero((first <= events) & (events < stop))).size:
            found.append((rows, *_main_weights(part, events[rows] - first)))
    shape = (len(events), max((features.shape[1] for _, features, _ in found), default=1))
    all_features, all_weights = np.zeros(shape, dtype=np.int32), np.zeros(shape, dtype=np.float32)
    for rows, features, weights in found:
        all_features[rows, : features.shape[1]] = features
        all_weights[rows, : features.shape[1]] = weights
    all_weights *= model.calibration[events, 1:]
    return all_features, all_weights


def _main_weights(part: ModelPart, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    match part:
        case Signatures():
            return part.genes[events], part.weights[events]
        case Dosage(windows=w):
            some = Windows(w.gene_weights, w.starts[events], w.stops[events], w.weights[events])
            return neighbour_weights(some)
        case PerEvent():
            shape = (len(part.learnt), max(learnt.inputs.size for learnt in part.learnt))
            features, weights = np.zeros(shape, dtype=np.int32), np.zeros(shape, dtype=np.float32)
            for row, learnt in enumerate(part.learnt):
                features[row, : learnt.inputs.size] = learnt.inputs
                weights[row, : learnt.inputs.size] = learnt.effects
            return features[part.of_event[events]], weights[part.of_event[events]]
