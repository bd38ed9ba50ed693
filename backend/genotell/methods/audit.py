"""Whether a model sees an event, or only something that goes with it. See docs/audit.md.

Scores and labels are events × patients, and an unknown label is NaN.
"""

from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np

from genotell.methods.blocks import row_blocks
from genotell.methods.ranking import Order

THIRDS = ["lowest third", "middle third", "highest third"]
_BASELINE_PENALTY = 1.0
_FOLD_GAP = 100.0
"""Far more than a baseline's scores, which estimate a probability, can differ by."""


@dataclass(frozen=True)
class Covariate:
    """Something about the patients that could explain a model's success."""

    name: str
    values: np.ndarray
    """Versions × patients: numbers, or positions among `levels`. NaN is unknown."""
    version_of: np.ndarray
    """The version for each event, which leaves the event itself out of a count."""
    levels: list[str]
    """Empty for numbers."""

    @property
    def strata_names(self) -> list[str]:
        return self.levels or THIRDS


@dataclass(frozen=True)
class Audit:
    """A value per event."""

    baseline_auroc: np.ndarray
    gain: np.ndarray
    gain_error: np.ndarray
    """The standard error of the gain (DeLong et al., 1988)."""
    adjusted_z: np.ndarray
    """The partial correlation of the label and the score's rank, given every covariate, as a z."""
    explainer: np.ndarray
    """The covariate that takes most from that correlation on its own."""
    strata: np.ndarray
    """Events × the strata of all covariates × 3: altered, wild type, and pairs ranked rightly."""


def audit(
    scores: np.ndarray, labels: np.ndarray, folds: np.ndarray, covariates: list[Covariate]
) -> Audit:
    """Compare out-of-fold scores with the `covariates`. Patients of fold 0 only ever train."""
    encoded = [(each.version_of, *_encode(each)) for each in covariates]
    audits = []
    for events in row_blocks(*scores.shape):
        linear, curved, strata = (
            [arrays[which][version_of[events]] for version_of, *arrays in encoded]
            for which in range(3)
        )
        baseline = baseline_scores(np.concatenate(linear, axis=1), labels[events], folds)
        tested = np.where(folds > 0, labels[events], np.nan)
        order = Order(np.nan_to_num(scores[events]))
        audits.append(
            (
                *_gain(order, baseline, tested, folds),
                *_adjust(order.below(~np.isnan(tested)), tested, curved),
                _within(order, tested, np.concatenate(strata, axis=1)),
            )
        )
    return Audit(*(np.concatenate([each[n] for each in audits]) for n in range(len(fields(Audit)))))


def _encode(covariate: Covariate) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Versions × columns × patients: for the baseline, for adjusting, and masks of the strata."""
    values = covariate.values
    if covariate.levels:
        strata = values[:, None] == np.arange(len(covariate.levels))[:, None]
        columns = (strata - strata.mean(axis=2, keepdims=True)).astype(np.float32)
        return columns, columns, strata
    known = ~np.isnan(values)
    count = np.maximum(known.sum(axis=1, keepdims=True), 1)
    shares = Order(np.nan_to_num(values)).below(known) / count
    strata = np.where(known, 3 * shares // 1, -1)[:, None] == np.arange(3)[:, None]
    # Ranks keep a few hypermutated tumours from setting the slope; logits restore the tails.
    x = np.where(known, np.log(np.where(known, shares, 0.5) / np.where(known, 1 - shares, 0.5)), 0)
    x = (x / 1.8).astype(np.float32)
    return x[:, None], np.stack([x, x * x], axis=1), strata


def baseline_scores(x: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Out-of-fold scores, less the intercept, of a light ridge on events × columns × patients."""
    columns = _with_intercept(x, labels, [np.nan_to_num(labels)])
    numbers = np.unique(folds)
    grams = [(part := columns[:, :, folds == fold]) @ part.mT for fold in numbers]
    total = np.sum(grams, axis=0, dtype=np.float64)
    penalty = np.diag(np.r_[1e-9, np.full(x.shape[1], _BASELINE_PENALTY)])
    scores = np.zeros(labels.shape, dtype=np.float32)
    for fold, gram in zip(numbers, grams, strict=True):
        rest = total - gram
        slopes = np.linalg.solve(rest[:, :-1, :-1] + penalty, rest[:, :-1, -1:])[:, 1:]
        scores[:, folds == fold] = (slopes.mT @ x[:, :, folds == fold])[:, 0]
    return scores


def _with_intercept(x: np.ndarray, labels: np.ndarray, targets: list[np.ndarray]) -> np.ndarray:
    """Events × (1 + columns + targets) × patients, with zeros where the label is unknown."""
    known = ~np.isnan(labels)[:, None]
    return np.concatenate([known, x, np.stack(targets, axis=1)], axis=1, dtype=np.float32) * known


def _gain(
    order: Order, baseline: np.ndarray, labels: np.ndarray, folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The baseline's AUROC, the gain over it, and the gain's standard error.

    The baseline ranks each patient among those of the same fold. Across folds, two patients of one
    subtype would be ordered only by which fold took more altered patients out of training, which
    is always the wrong way round, and every model would seem to gain.
    """
    by_fold = Order(baseline.round(5) + _FOLD_GAP * folds)
    in_fold = (folds[:, None] == np.arange(folds.max() + 1)).astype(np.float32)
    altered, wild_type = labels == 1, labels == 0
    variance = np.zeros(len(labels))
    for own, others in ((wild_type, altered), (altered, wild_type)):
        counts, n_own = others @ in_fold, own.sum(axis=1)
        rivals, earlier = counts[:, folds], (counts.cumsum(axis=1) - counts)[:, folds]
        ours = order.below(others) / counts.sum(axis=1, keepdims=True)
        theirs = np.divide(by_fold.below(others) - earlier, rivals, ours.copy(), where=rivals > 0)
        gain = np.vecdot(ours - theirs, own) / n_own
        spread = np.vecdot(np.square(ours - theirs - gain[:, None]), own)
        variance += spread / np.maximum(n_own - 1, 1) / n_own
    return np.vecdot(theirs, altered) / n_own, gain, np.sqrt(variance)


def _adjust(
    ranks: np.ndarray, labels: np.ndarray, blocks: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """`Audit.adjusted_z` and `Audit.explainer`, given each covariate's block of columns."""
    n_known = (~np.isnan(labels)).sum(axis=1)
    targets = [ranks / n_known[:, None] - 0.5, np.nan_to_num(labels)]
    columns = _with_intercept(np.concatenate(blocks, axis=1), labels, targets).astype(np.float64)
    gram = columns @ columns.mT
    bounds = np.cumsum([1, *(block.shape[1] for block in blocks)])

    def z_given(first: int, stop: int) -> np.ndarray:
        given = np.r_[0, first:stop]
        cross = gram[:, given, -2:]
        inner = gram[:, given[:, None], given] + 1e-4 * np.eye(given.size)
        rest = gram[:, -2:, -2:] - cross.mT @ np.linalg.solve(inner, cross)
        # The floor makes the correlation zero where the covariates leave nothing to correlate.
        correlation = rest[:, 0, 1] / np.sqrt((rest[:, 0, 0] + 0.01) * (rest[:, 1, 1] + 0.01))
        return correlation * np.sqrt(np.maximum(n_known - given.size, 0))

    alone = [z_given(first, stop) for first, stop in pairwise(bounds)]
    return z_given(1, bounds[-1]), np.argmin(alone, axis=0)


def _within(order: Order, labels: np.ndarray, strata: np.ndarray) -> np.ndarray:
    counts = np.empty((*strata.shape[:2], 3))
    is_altered, is_wild_type = labels == 1, labels == 0
    for stratum in range(strata.shape[1]):
        altered, wild_type = strata[:, stratum] & is_altered, strata[:, stratum] & is_wild_type
        won = np.vecdot(order.below(wild_type), altered)
        counts[:, stratum] = np.c_[altered.sum(axis=1), wild_type.sum(axis=1), won]
    return counts
