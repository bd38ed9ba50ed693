"""Each algorithm's arrays against the library that fitted them, and on signal and noise."""

import warnings
from contextlib import ExitStack
from dataclasses import replace
from typing import get_args

import lightgbm
import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from genotell.analyses.modelling import AlgorithmName
from genotell.data.predictors import Learnt, Packed, Trees
from genotell.methods.learners import smooth, trees
from genotell.methods.learners.algorithms import ALGORITHMS
from genotell.methods.learners.quiet import quietly
from genotell.methods.learners.scoring import learnt_scores, output
from genotell.methods.learners.tuning import Recipe, learn, with_effects


@pytest.fixture
def data(rng):
    """Features × samples, of which the first three carry the label; half are for testing."""
    z = rng.normal(size=(300, 240)).astype(np.float32)
    y = (z[:3].sum(axis=0) + rng.normal(0, 0.5, 240) > 0.5).astype(np.float32)
    return z[:, :120], y[:120], z[:, 120:], y[120:]


@pytest.fixture
def small(data):
    return data[0][:8].T.copy(), data[1], data[2][:8].T.copy()


def test_the_options_are_the_algorithms():
    assert get_args(AlgorithmName) == ("engine", *ALGORITHMS)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_algorithm_finds_a_planted_signal_and_survives_packing(rng, data, algorithm):
    z, y, new, truth = data
    recipe = Recipe(algorithm, n_selected=10)
    both = [with_effects(learn(z, labels, recipe, rng), z) for labels in (y, np.zeros_like(y))]
    learnt, nothing = Packed.of(both).unpack()

    assert roc_auc_score(truth, learnt_scores(learnt, new[learnt.inputs].T)) > 0.7
    assert learnt.inputs[learnt.effects.argmax()] < 3
    assert np.ptp(learnt_scores(nothing, new[nothing.inputs].T).astype(np.float32)) == 0


def test_genes_chosen_from_noise_predict_nothing(rng, data):
    z, y, new, _ = data
    found = []
    for _ in range(20):
        learnt = learn(z, rng.permutation(y), Recipe("elastic-net"), rng)
        found.append(roc_auc_score(y, learnt_scores(learnt, new[learnt.inputs].T)))

    assert np.mean(found) == pytest.approx(0.5, abs=0.04)


def test_elimination_keeps_the_few_genes_that_matter(rng, data):
    z, y, *_ = data
    y[:10] = np.nan
    inputs = learn(z, y, Recipe("lda", eliminate=True), rng).inputs

    assert {0, 1, 2} <= set(inputs)
    assert inputs.size <= 16


def test_boosted_trees_score_as_in_lightgbm(small):
    x, y, new = small
    options = trees._LIGHTGBM | {"seed": 1, "min_data_in_leaf": 10, "num_leaves": 4}
    booster = lightgbm.train(options, lightgbm.Dataset(x, y), 150)

    for n, predictor in zip((50, 150), trees.gbm(x, y, [(50, 3), (150, 3)], 1), strict=True):
        theirs = booster.predict(new, raw_score=True, num_iteration=n, num_threads=1)
        np.testing.assert_allclose(output(predictor, new), theirs, atol=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_other_predictors_score_as_in_scikit_learn(small):
    x, y, new = small
    wide, gamma = x.astype(np.float64), 1 / (2 * x.var(axis=0).sum())
    forest = RandomForestClassifier(250, max_depth=32, random_state=1).fit(x, y)
    net = MLPClassifier(3, "logistic", solver="lbfgs", alpha=2, max_iter=100, random_state=1)
    odds = np.log(net.fit(wide, y).predict_proba(new))
    pairs = [
        (trees.random_forest(x, y, None, 1), forest.predict_proba(new)[:, 1]),
        (smooth.knn(x, y, 7, 1), KNeighborsClassifier(7).fit(x, y).predict_proba(new)[:, 1]),
        (smooth.radial_svm(x, y, 1, 1), SVC(gamma=gamma).fit(wide, y).decision_function(new)),
        (smooth.neural_net(x, y, (3, 1), 1), odds[:, 1] - odds[:, 0]),
    ]

    for predictor, theirs in pairs:
        np.testing.assert_allclose(output(predictor, new), theirs, atol=2e-3)


def test_the_bayesian_glm_is_near_the_posterior_mode(small):
    x, y, _ = small

    def cost(b):
        odds = x @ b[1:] + b[0]
        return (np.logaddexp(0, odds) - y * odds).sum() + np.log1p((b[1:] / 1.25) ** 2).sum()

    # Its EM adds each weight's uncertainty to the prior's scale, so it shrinks a little less.
    mode = minimize(cost, np.zeros(9)).x[1:]
    np.testing.assert_allclose(smooth.bayes_glm(x, y, None, 0).weights, mode, rtol=0.1, atol=0.03)


def test_an_evolved_tree_finds_what_no_single_split_shows(rng):
    x = rng.normal(size=(600, 4)).astype(np.float32)
    y = ((x[:, 0] > 0) != (x[:, 1] > 0)).astype(np.float32)

    assert roc_auc_score(y[300:], output(trees.evolved_tree(x[:300], y[:300], 1, 0), x[300:])) > 0.9


def test_damaged_trees_are_refused_or_at_least_end():
    tree = Trees(np.array([0]), np.array([0, -1]), np.zeros(2), np.array([[0, 1], [0, 0]]))

    assert output(tree, np.zeros((3, 1))).shape == (3,)  # its left branch is a loop
    for damage in ({"children": tree.children + 5}, {"features": np.array([1, -1])}):
        with pytest.raises(ValueError, match="do not fit together"):
            Learnt(np.array([0]), np.zeros(1), np.ones(2), replace(tree, **damage))


def test_overlapping_fits_stay_quiet_and_restore_the_warning_filters():
    before = list(warnings.filters)
    with ExitStack() as first, ExitStack() as second:
        first.enter_context(quietly)
        second.enter_context(quietly)
        first.close()
        warnings.warn("an error under pytest, unless ignored", ConvergenceWarning, stacklevel=1)

    assert warnings.filters == before
