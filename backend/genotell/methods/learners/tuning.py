"""Choosing an event's features and settings, from its training samples alone."""

from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from genotell.data.predictors import Learnt
from genotell.methods.folds import assign_folds
from genotell.methods.learners.scoring import learnt_scores, output
from genotell.methods.ranking import aurocs, largest

if TYPE_CHECKING:
    from genotell.methods.learners.algorithms import Algorithm

_ELIMINATION_SIZES = (4, 8, 16)
"""The sizes that caret's recursive feature elimination tries, beside all features."""
_PROBES = 16


@dataclass(frozen=True)
class Recipe:
    """How to learn one event."""

    algorithm: str
    n_selected: int = 100
    """How many features the algorithm sees."""
    tuning_folds: int = 3
    eliminate: bool = False
    """Whether to try smaller sets of features too, found by recursive elimination."""

    @property
    def seconds(self) -> float:
        """Roughly the cost of `learn` on 300 samples."""
        algorithm = algorithm_named(self.algorithm)
        n_sizes = 1 + self.eliminate * len(_ELIMINATION_SIZES)
        is_tuned = n_sizes * len(algorithm.grid) > 1
        return algorithm.seconds * (1 + is_tuned * n_sizes * self.tuning_folds)


def algorithm_named(name: str) -> Algorithm:
    """Imports them all: late, as the engine needs none of their libraries, and in one go, as
    threads that import different parts of scikit-learn side by side can get them half made.
    """
    from genotell.methods.learners.algorithms import ALGORITHMS

    return ALGORITHMS[name]


def learn(z: np.ndarray, labels: np.ndarray, recipe: Recipe, rng: np.random.Generator) -> Learnt:
    """Fit one event to standardised features × samples. `labels` are 1, 0 or NaN (left out).

    Every tuning fold selects its own features, and the setting with the best AUROC over those
    folds is fitted to all samples. Scores are put on the scale of that setting's out-of-fold ones,
    so that fits with different settings can be pooled. `effects` is left at zero for
    `with_effects` to fill.
    """
    algorithm, seed = algorithm_named(recipe.algorithm), int(rng.integers(2**31))
    known = np.flatnonzero(~np.isnan(labels))
    y = labels[known]
    if (n_rarer := int(min(y.sum(), len(y) - y.sum()))) < 2:
        return _nothing(recipe, seed)
    most = min(recipe.n_selected, len(z))
    sizes = [size for size in _ELIMINATION_SIZES if recipe.eliminate and size < most] + [most]
    candidates = list(product(sizes, algorithm.grid))
    n_folds = min(recipe.tuning_folds, n_rarer) if len(candidates) > 1 and n_rarer > 3 else 0

    folds = assign_folds(y, max(n_folds, 1), rng)
    trains = [*(folds != fold for fold in range(n_folds)), np.ones(len(y), dtype=bool)]
    *of_folds, of_all = _best_features(z, known, y, trains, most)
    if recipe.eliminate:
        *of_folds, of_all = (
            best[_by_elimination(z[np.ix_(best, known[train])].T, y[train])]
            for best, train in zip([*of_folds, of_all], trains, strict=True)
        )

    chosen, scale = len(candidates) - 1, np.array([0.0, 1.0])
    if n_folds:
        scores = np.empty((len(candidates), len(y)))
        for best, train in zip(of_folds, trains, strict=False):
            x = z[np.ix_(best, known)].T
            scores[:, ~train] = [
                output(predictor, x[~train, :size])
                for size in sizes
                for predictor in algorithm.fit(x[train, :size], y[train], algorithm.grid, seed)
            ]
        chosen = int(aurocs(scores, np.broadcast_to(y, scores.shape)).argmax())
        scale = np.array([scores[chosen].mean(), max(scores[chosen].std(), 1e-3)])
    size, setting = candidates[chosen]
    x = np.ascontiguousarray(z[np.ix_(of_all[:size], known)].T)
    return Learnt(of_all[:size], np.zeros(size), scale, algorithm.fit(x, y, [setting], seed)[0])


def _nothing(recipe: Recipe, seed: int) -> Learnt:
    """A predictor of the algorithm's own form that scores every sample alike."""
    algorithm = algorithm_named(recipe.algorithm)
    y = np.arange(8, dtype=np.float32) % 2
    predictor = algorithm.fit(y[:, None], y, algorithm.grid[:1], seed)[0]
    return Learnt(np.zeros(1, dtype=np.int64), np.zeros(1), np.array([0, 1e300]), predictor)


def _best_features(
    z: np.ndarray, known: np.ndarray, y: np.ndarray, trains: list[np.ndarray], size: int
) -> np.ndarray:
    """For each training set, the features whose class means differ most, best first."""
    contrasts = np.zeros((len(trains), z.shape[1]), dtype=z.dtype)
    for contrast, train in zip(contrasts, trains, strict=True):
        contrast[known[train]] = y[train] - y[train].mean()
    return largest(np.abs(contrasts @ z.T), size)


def _by_elimination(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Features from the last to the first that a ridge, refitted again and again, gives up."""
    from sklearn.feature_selection import RFE
    from sklearn.linear_model import Ridge

    from genotell.methods.learners.quiet import quietly

    if x.shape[1] <= _ELIMINATION_SIZES[0]:
        return np.arange(x.shape[1])
    step = max(x.shape[1] // 25, 1)
    elimination = RFE(Ridge(len(y)), n_features_to_select=_ELIMINATION_SIZES[0], step=step)
    with quietly:
        return np.argsort(elimination.fit(x, y).ranking_, kind="stable")


def with_effects(learnt: Learnt, z: np.ndarray) -> Learnt:
    """Measure each input's effect, by moving it up and down in a few of the training samples."""
    x = z[learnt.inputs, :: z.shape[1] // _PROBES + 1].T
    steps = np.eye(x.shape[1], dtype=x.dtype)[:, None]
    up, down = (
        learnt_scores(learnt, (x + sign * steps).reshape(-1, x.shape[1])) for sign in (1, -1)
    )
    return replace(learnt, effects=(up - down).reshape(x.shape[1], -1).mean(axis=1) / 2)
