"""Linear models, kernels, neighbours and neural networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import ElasticNet, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

from genotell.data.predictors import Linear, Neighbours, Perceptron, Predictor, Radial
from genotell.methods.learners.quiet import quietly

_SAMPLES_PER_WEIGHT = 10
_CAUCHY_SCALE = 2.5 / 2
"""Gelman's 2.5 is for inputs whose standard deviation is a half."""


def _fitted(estimator: Any, x: np.ndarray, y: np.ndarray) -> Any:
    with quietly:
        return estimator.fit(x.astype(np.float64), y)


def glm(x: np.ndarray, y: np.ndarray, setting: None, seed: int) -> Predictor:
    """Unpenalised logistic regression on the first features, one for every ten samples."""
    first = x[:, : max(len(y) // _SAMPLES_PER_WEIGHT, 1)]
    weights = _fitted(LogisticRegression(alpha=0, solver="lbfgs"), first, y).coef_[0]
    return Linear(np.pad(weights, (0, x.shape[1] - weights.size)))


def bayes_glm(x: np.ndarray, y: np.ndarray, setting: None, seed: int) -> Predictor:
    """Logistic regression with Cauchy priors, by the approximate EM of Gelman et al. (2008)."""
    design = np.c_[x, np.ones(len(x))]
    scales = np.r_[np.full(x.shape[1], _CAUCHY_SCALE), 10]
    weights, variances = np.zeros(design.shape[1]), scales**2
    for _ in range(100):
        p = 0.5 + 0.5 * np.tanh(design @ weights / 2)
        covariance = np.linalg.inv((design.T * (p * (1 - p))) @ design + np.diag(1 / variances))
        step = covariance @ ((y - p) @ design - weights / variances)
        weights += step / max(np.abs(step).max(), 1)
        variances = (weights**2 + np.diag(covariance) + scales**2) / 2
        if np.abs(step).max() < 1e-3:
            break
    return Linear(weights[:-1])


def lda(x: np.ndarray, y: np.ndarray, shrinkage: float, seed: int) -> Predictor:
    """Linear discriminant analysis, with the covariance shrunk so that it has an inverse."""
    return Linear(_fitted(LinearDiscriminantAnalysis("lsqr", shrinkage), x, y).coef_[0])


def elastic_net(
    x: np.ndarray, y: np.ndarray, settings: Sequence[tuple[float, float]], seed: int
) -> list[Predictor]:
    """Penalised least squares on the labels.

    A setting is the lasso's share of the penalty, and the penalty as a share of the least that
    leaves no weight.
    """
    largest = np.abs((y - y.mean()) @ x).max() / len(y) + 1e-9
    net = ElasticNet(warm_start=True, tol=1e-3, precompute=True)
    return [
        Linear(
            _fitted(
                net.set_params(l1_ratio=lasso, alpha=share * largest / lasso), x, y
            ).coef_.copy()
        )
        for lasso, share in settings
    ]


def linear_svm(x: np.ndarray, y: np.ndarray, cost: float, seed: int) -> Predictor:
    """A linear support vector machine. With a squared hinge, its time is linear in the samples."""
    return Linear(_fitted(LinearSVC(C=cost, dual=False), x, y).coef_[0])


def radial_svm(x: np.ndarray, y: np.ndarray, cost: float, seed: int) -> Predictor:
    """A support vector machine with a Gaussian kernel, as wide as the distance between samples."""
    gamma = 1 / (2 * float(x.var(axis=0).sum()) + 1e-6)
    machine = _fitted(SVC(C=cost, gamma=gamma), x, y)
    weights = np.r_[machine.dual_coef_[0], machine.intercept_]
    return Radial(x[machine.support_], weights, np.array([gamma]))


def knn(x: np.ndarray, y: np.ndarray, k: int, seed: int) -> Predictor:
    """The vote of the nearest neighbours."""
    return Neighbours(x, y.astype(np.float32), np.array([min(k, len(y))]))


def neural_net(x: np.ndarray, y: np.ndarray, setting: tuple[int, float], seed: int) -> Perceptron:
    """One hidden layer, as in R's nnet. A setting is its size and the weight decay."""
    size, decay = setting
    net = MLPClassifier(
        (size,), "logistic", solver="lbfgs", alpha=2 * decay, max_iter=100, random_state=seed
    )
    _fitted(net, x, y)
    inner, outer = (np.vstack(layer) for layer in zip(net.coefs_, net.intercepts_, strict=True))
    return Perceptron(inner, outer[:, 0])


def pca_neural_net(
    x: np.ndarray, y: np.ndarray, settings: Sequence[tuple[int, float]], seed: int
) -> list[Predictor]:
    """`neural_net` on the principal components that hold 99% of the variance."""
    centre = x.mean(axis=0)
    _, values, axes = np.linalg.svd(x - centre, full_matrices=False)
    held = np.cumsum(values**2)
    axes = axes[: np.searchsorted(held, 0.99 * held[-1]) + 1]
    nets: list[Predictor] = []
    for setting in settings:
        net = neural_net((x - centre) @ axes.T, y, setting, seed)
        weights = axes.T @ net.inner[:-1]  # the projection is linear, so it joins the first layer
        nets.append(Perceptron(np.vstack([weights, net.inner[-1] - centre @ weights]), net.outer))
    return nets
