"""Training on one fold: the engine for all events together, or an algorithm for each."""

import zlib
from dataclasses import dataclass

import numpy as np

from genotell.data.model import Dosage, ModelPart, Signatures
from genotell.data.predictors import Learnt
from genotell.methods.engine.dosage import DosageLearner, dosage_scores, dosage_weights
from genotell.methods.engine.problem import CopyNumberEvents, Problem, Split, StatusEvents
from genotell.methods.engine.signatures import SignatureLearner, signature_scores, signature_share
from genotell.methods.learners.scoring import learnt_scores
from genotell.methods.learners.tuning import Recipe, learn
from genotell.methods.rows import centred


@dataclass(frozen=True)
class Checks:
    """What to compute for held-out patients, besides their scores."""

    decoys: bool = False
    ablation: bool = False
    """Scores without each event's own gene, and without its arm."""


@dataclass(frozen=True)
class Tested:
    """What a fit makes of the patients that it did not see."""

    scores: np.ndarray
    """Layers × events × held-out patients. With `Checks.ablation` there are three layers."""
    decoy_scores: list[np.ndarray]
    """For each of `Problem.parts`."""


def fit_engine(problem: Problem, fold: Split, checks: Checks) -> tuple[list[ModelPart], Tested]:
    """Fit every event. Nothing about a held-out patient reaches the parts."""
    parts, layers, decoys = zip(
        *(
            _fit_copy_number(events, fold, checks)
            if isinstance(events, CopyNumberEvents) and fold.rows is not None
            else _fit_signatures(events, fold, checks)
            for events in problem.parts
        ),
        strict=True,
    )
    scores = np.concatenate(layers, axis=1, dtype=np.float32)
    return list(parts), Tested(scores, list(decoys) if checks.decoys else [])


def _fit_signatures(
    events: StatusEvents | CopyNumberEvents, fold: Split, checks: Checks
) -> tuple[Signatures, list[np.ndarray], np.ndarray | None]:
    """Copy number comes here too if the features have no place in the genome."""
    targets = events.labels if isinstance(events, StatusEvents) else events.soft_labels
    train, spans, z = fold.trainees(events.patients), fold.spans(events), fold.testing
    own = np.where(spans[0, :, 1] > spans[0, :, 0], spans[0, :, 0], -1)
    learner = SignatureLearner(fold.basis(events.patients))
    model = learner.fit(targets.take(train, axis=1), own)
    layers = [signature_scores(model, z)]
    if checks.ablation:
        layers += [layers[0] - signature_share(model, span, z) for span in spans]
    if not checks.decoys:
        return model, layers, None
    decoys = learner.fit(events.decoys.of(targets)[:, train], own[events.decoys.events])
    return model, layers, signature_scores(decoys, z)


def _fit_copy_number(
    events: CopyNumberEvents, fold: Split, checks: Checks
) -> tuple[Dosage, list[np.ndarray], np.ndarray | None]:
    assert fold.rows is not None
    train, z = fold.trainees(events.patients), fold.testing
    loci, training_targets = events.loci.among(fold.rows), events.soft_labels.take(train, axis=1)
    learner = DosageLearner(fold.basis(events.patients), events.copies, fold.rows, train)
    model = learner.fit(loci, events.signs, training_targets)
    layers = [dosage_scores(model, z)]
    if checks.ablation:
        genes, arms = fold.spans(events)
        own = np.minimum(genes[:, 0], len(z) - 1)
        weights = dosage_weights(model, own) * (genes[:, 1] > genes[:, 0])
        # The model is built on the arm, so blanking the arm would leave nothing to judge.
        layers += [
            layers[0] - weights[:, None] * z[own],
            learner.scores_off_arm(arms, training_targets, z),
        ]
    if not checks.decoys:
        return model, layers, None
    decoys = events.decoys
    decoy_scores = learner.decoy_scores(
        loci[decoys.events],
        events.signs[decoys.events],
        decoys.of(events.soft_labels)[:, train],
        decoys.donors[:, train],
        z,
    )
    return model, layers, decoy_scores


def distinct_rows(labels: np.ndarray) -> np.ndarray:
    """Number the different rows of `labels`, in order of appearance.

    >>> distinct_rows(np.array([[1, np.nan], [1, 0], [1, np.nan]]))
    array([0, 1, 0])
    """
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in _coded(labels)])


def _coded(labels: np.ndarray) -> np.ndarray:
    return (labels == 1) + np.int8(2) * np.isnan(labels)


def fit_each(
    problem: Problem, fold: Split, checks: Checks, events: np.ndarray, recipe: Recipe, seed: int
) -> tuple[list[Learnt], Tested]:
    """Fit some `events`, each distinct label vector once.

    A fit's random choices come from `seed` and its own training labels, so they do not depend on
    which other events are fitted with it.
    """
    labels = problem.labels[events]
    spans = np.concatenate([fold.spans(part) for part in problem.parts], axis=1)[:, events]
    spans = spans if checks.ablation else spans[:0]
    scores = np.empty((1 + len(spans), len(events), fold.testing.shape[1]), dtype=np.float32)
    numbers, all_learnt = distinct_rows(labels), []
    for number in range(numbers.max() + 1):
        alike = np.flatnonzero(numbers == number)
        y = labels[alike[0], ~fold.held_out]
        rng = np.random.default_rng([seed, zlib.crc32(_coded(y).tobytes())])
        all_learnt.append(learnt := learn(fold.training, y, recipe, rng))
        kept = np.ones((len(scores), alike.size, learnt.inputs.size), dtype=bool)
        kept[1:] = (learnt.inputs < spans[:, alike, :1]) | (learnt.inputs >= spans[:, alike, 1:])
        masks, mask_of = np.unique(kept.reshape(-1, kept.shape[2]), axis=0, return_inverse=True)
        x = fold.testing[learnt.inputs].T
        by_mask = np.array([learnt_scores(learnt, x * mask) for mask in masks])
        scores[:, alike] = by_mask[mask_of.reshape(kept.shape[:2])]
    return all_learnt, Tested(scores, _centroid_decoys(problem, fold) if checks.decoys else [])


def _centroid_decoys(problem: Problem, fold: Split) -> list[np.ndarray]:
    """Score decoys by the nearest centroid, as hundreds of them are too dear to fit in earnest.

    The more stable a learner, the more its folds agree on noise and the wider its null. This is the
    most stable one, so its null errs on the safe side for the others.
    """
    likeness = fold.training.T @ fold.testing
    return [
        centred(problem.for_everyone(part, part.decoys.of(part.labels))[:, ~fold.held_out])
        @ likeness
        for part in problem.parts
    ]
