"""Boosted trees, random forests and evolved trees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import lightgbm
import numpy as np
from sklearn.ensemble import RandomForestClassifier

from genotell.data.predictors import Predictor, Trees
from genotell.methods.learners.quiet import quietly
from genotell.methods.learners.scoring import MAX_DEPTH

_LIGHTGBM = {
    # R's gbm, as caret calls it.
    "objective": "binary",
    "learning_rate": 0.1,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    "max_bin": 15,
    "enable_bundle": False,
    "force_row_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbosity": -1,
}
_LEAST_IN_LEAF = 10
_FOREST_SIZE = 250
_LEVELS = 3
_POPULATION = 60
_GENERATIONS = 40


def gbm(
    x: np.ndarray, y: np.ndarray, settings: Sequence[tuple[int, int]], seed: int
) -> list[Predictor]:
    """Gradient boosting. A setting is the number of trees and the number of splits in each."""
    # Where R's gbm would refuse so few samples, leaves shrink.
    options = _LIGHTGBM | {"seed": seed, "min_data_in_leaf": min(_LEAST_IN_LEAF, len(y) // 8 + 1)}
    data = lightgbm.Dataset(x, y, params=options)
    longest = {}
    for splits in {splits for _, splits in settings}:
        booster = lightgbm.Booster(options | {"num_leaves": splits + 1}, data)
        for _ in range(max(n_trees for n_trees, each in settings if each == splits)):
            booster.update()
        longest[splits] = _from_lightgbm(booster.dump_model()["tree_info"])
    return [replace(longest[splits], roots=longest[splits].roots[:n]) for n, splits in settings]


def _from_lightgbm(trees: list[dict[str, Any]]) -> Trees:
    nodes = [tree["tree_structure"] for tree in trees]
    rows = []
    for node in nodes:  # which grows as children are found
        if "leaf_value" in node:
            rows.append((-1, node["leaf_value"], 0, 0))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), len(nodes) + 1))
            nodes += [node["left_child"], node["right_child"]]
    table = np.array(rows)
    return _trees(np.arange(len(trees)), table[:, 0], table[:, 1], table[:, 2:])


def _trees(
    roots: np.ndarray, features: np.ndarray, values: np.ndarray, children: np.ndarray
) -> Trees:
    return Trees(
        roots.astype(np.int32),
        features.astype(np.int32),
        values.astype(np.float32),
        children.astype(np.int32),
    )


def random_forest(x: np.ndarray, y: np.ndarray, setting: None, seed: int) -> Predictor:
    """Trees on resamples, each split choosing among the square root of the features."""
    forest = RandomForestClassifier(_FOREST_SIZE, max_depth=MAX_DEPTH, random_state=seed)
    with quietly:
        forest.fit(x, y)
    trees = [estimator.tree_ for estimator in forest.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    features = np.concatenate([tree.feature for tree in trees]).clip(min=-1)
    thresholds = np.concatenate([tree.threshold for tree in trees])
    votes = np.concatenate([tree.value[:, 0, 1] for tree in trees]) / _FOREST_SIZE
    children = np.hstack([(tree.children_left, tree.children_right) for tree in trees]).T
    children = children.clip(min=0) + np.repeat(roots, sizes)[:, None]
    return _trees(roots, features, np.where(features < 0, votes, thresholds), children)


def evolved_tree(x: np.ndarray, y: np.ndarray, alpha: float, seed: int) -> Predictor:
    """One tree, bred as a whole rather than grown greedily (Grubinger et al., 2014).

    A tree's cost is its deviance plus ``alpha log n`` for each leaf. In every generation each tree
    has a child, by taking a branch from another tree or by changing one node, and the child
    replaces it unless it costs more. Node i has children 2i + 1 and 2i + 2.
    """
    rng = np.random.default_rng(seed)
    shape = (_POPULATION, 2**_LEVELS - 1)

    def random_nodes() -> tuple[np.ndarray, np.ndarray]:
        # The best features come first, and are drawn most often.
        features = (x.shape[1] * rng.random(shape) ** 3).astype(np.int64)
        cuts = x[rng.integers(len(x), size=shape), features]
        return np.where(rng.random(shape) < 0.3, -1, features), cuts

    def cost(features: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        sizes, rates, altered = _leaves(x, y, features, cuts)
        deviance = -2 * (altered * np.log(rates) + (sizes - altered) * np.log1p(-rates)).sum(axis=1)
        return deviance + alpha * np.log(len(y)) * (sizes > 0).sum(axis=1)

    branches = np.eye(shape[1], dtype=bool)
    for top in range(shape[1] // 2)[::-1]:
        branches[top] |= branches[2 * top + 1] | branches[2 * top + 2]
    features, cuts = random_nodes()
    costs = cost(features, cuts)
    for _ in range(_GENERATIONS):
        node, change = rng.integers(shape[1], size=_POPULATION), rng.integers(3, size=shape[0])
        at_node = np.arange(shape[1]) == node[:, None]
        crossed = branches[node] & (change == 0)[:, None]
        redrawn, nudged = (at_node & (change == kind)[:, None] for kind in (1, 2))
        mates = np.argsort(costs, kind="stable")[rng.integers(_POPULATION // 4, size=_POPULATION)]
        new_features, new_cuts = random_nodes()
        new_features = np.select([crossed, redrawn], [features[mates], new_features], features)
        new_cuts = np.select([crossed, redrawn], [cuts[mates], new_cuts], cuts)
        new_cuts += nudged * rng.normal(0, 0.3, shape).astype(cuts.dtype)
        new_costs = cost(new_features, new_cuts)
        won = new_costs <= costs
        features[won], cuts[won], costs[won] = new_features[won], new_cuts[won], new_costs[won]

    best = [costs.argmin()]
    rates = _leaves(x, y, features[best], cuts[best])[1][0]
    splits = np.pad(features[best][0], (0, shape[1] + 1), constant_values=-1)
    values = np.where(splits < 0, np.log(rates / (1 - rates)), np.resize(cuts[best], splits.size))
    children = (2 * np.arange(splits.size)[:, None] + [1, 2]) * (splits >= 0)[:, None]
    return _trees(np.zeros(1), splits, values, children)


def _leaves(
    x: np.ndarray, y: np.ndarray, features: np.ndarray, cuts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Trees × nodes: the samples that end there, their smoothed rate, and the altered ones."""
    trees = np.arange(len(features))[:, None]
    nodes = np.zeros((len(features), len(x)), dtype=np.int64)
    for _ in range(_LEVELS):
        at = trees * features.shape[1] + nodes
        splits = features.take(at)
        goes_right = x.take(np.arange(len(x)) * x.shape[1] + splits) > cuts.take(at)
        nodes = np.where(splits < 0, nodes, 2 * nodes + 1 + goes_right)
    n_nodes = 2 * features.shape[1] + 1
    cells = (2 * (trees * n_nodes + nodes) + y.astype(np.int64)).ravel()
    counts = np.bincount(cells, minlength=2 * len(features) * n_nodes).reshape(-1, n_nodes, 2)
    sizes, altered = counts.sum(axis=2), counts[..., 1]
    return sizes, (altered + 2 * y.mean()) / (sizes + 2), altered
