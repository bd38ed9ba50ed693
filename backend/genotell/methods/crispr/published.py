"""The paper's protocol: gradient boosting on random splits of cells, and Wilcoxon's test."""

import numpy as np

from genotell.methods.folds import assign_folds
from genotell.methods.learners.scoring import output
from genotell.methods.learners.tuning import algorithm_named
from genotell.methods.ranking import aurocs

_TUNING_FOLDS = 10
_PARTS = 4


def split_aurocs(
    x: np.ndarray, y: np.ndarray, n_splits: int, rng: np.random.Generator, *, tune_each: bool
) -> np.ndarray:
    """The test AUROC of each 75/25 split of cells × features. The splits depend only on `y`, `rng`.

    The numbers of trees and of leaves are chosen by 10-fold cross-validation within the training
    cells: of every split, or else of the first alone, which takes a twentieth of the time.
    """
    results, setting = [], None
    for own in rng.spawn(n_splits):
        is_test, seed = assign_folds(y, _PARTS, own) == 0, int(own.integers(2**31))
        train_x, train_y = x[~is_test], y[~is_test]
        if tune_each or setting is None:
            setting = _tune(train_x, train_y, seed, own)
        (model,) = algorithm_named("gbm").fit(train_x, train_y, [setting], seed)
        results.append(aurocs(output(model, x[is_test])[None], y[None, is_test])[0])
    return np.array(results)


def _tune(x: np.ndarray, y: np.ndarray, seed: int, rng: np.random.Generator) -> tuple[int, int]:
    gbm, folds = algorithm_named("gbm"), assign_folds(y, _TUNING_FOLDS, rng)
    scores = np.empty((len(gbm.grid), len(y)))
    for held in (folds == fold for fold in range(_TUNING_FOLDS)):
        models = gbm.fit(x[~held], y[~held], gbm.grid, seed)
        scores[:, held] = [output(model, x[held]) for model in models]
    return gbm.grid[int(aurocs(scores, np.broadcast_to(y, scores.shape)).argmax())]


def paired_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """Wilcoxon's two-sided signed-rank test."""
    from scipy.stats import wilcoxon

    return float(wilcoxon(first, second).pvalue) if (first != second).any() else 1.0
