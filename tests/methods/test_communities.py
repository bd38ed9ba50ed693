from itertools import combinations

import igraph
import numpy as np
import polars as pl
import pytest
from scipy.stats import false_discovery_control, hypergeom

from genotell.methods.communities.clusters import judge_clusters, leiden, split_large
from genotell.methods.communities.girvan_newman import girvan_newman, modularity, removal_order
from genotell.methods.communities.layout import lay_out
from genotell.methods.naming import name_lists
from genotell.methods.overlaps import Groups, overlap_tests, significant


def groups(lists):
    return Groups(np.cumsum([0, *map(len, lists)]), np.concatenate(lists).astype(np.int32))


def test_overlaps_match_scipy_from_tiny_to_nearly_whole_sets(rng):
    sizes = [0, 1, 5, 60, 400, 1500, 2990, 3000]
    modules = [rng.choice(3000, size, replace=False) for size in sizes] + [np.arange(1500)]
    sets = [rng.choice(3000, size, replace=False) for size in sizes]
    sets += [np.arange(30), np.arange(1499, 3000), modules[4]]
    overlaps = np.array([[len(np.intersect1d(m, s)) for s in sets] for m in modules])
    expected = hypergeom.sf(
        overlaps - 1, 3000, [[len(m)] for m in modules], [len(s) for s in sets]
    ).clip(1e-300)

    tests = overlap_tests(groups(modules), groups(sets), 3000, 1)
    at = tests["module_at"].to_numpy(), tests["set_at"].to_numpy()
    assert tests.height == np.count_nonzero(overlaps)
    assert (tests["overlap"].to_numpy() == overlaps[at]).all()
    np.testing.assert_allclose(tests["p_value"], expected[at], rtol=1e-9)

    few = overlap_tests(groups(modules), groups(sets), 3000, 0.3)
    found = significant(few, overlaps.size, fdr=0.3, min_overlap=6)
    q_values = false_discovery_control(expected.ravel())
    passing = q_values[(q_values < 0.3) & (overlaps.ravel() >= 6)]
    assert len(passing) > 1
    np.testing.assert_allclose(np.sort(found["q_value"]), np.sort(passing), rtol=1e-9)


def blocks(rng, inside=0.5, between=0.02):
    truth = np.arange(60) // 15
    chance = np.where(truth[:, None] == truth, inside, between)
    return np.argwhere(np.triu(rng.random((60, 60)) < chance, 1)), truth


@pytest.mark.parametrize("weighted", [True, False])
def test_each_removed_edge_has_the_highest_betweenness_when_counted_afresh(rng, weighted):
    ends, _ = blocks(rng, inside=0.25)
    weights = rng.uniform(1.3, 50, len(ends)) if weighted else np.ones(len(ends))

    order = removal_order(ends, weights, 60)

    assert sorted(order) == list(range(len(ends)))
    for step in range(len(order)):
        left = order[step:]
        afresh = igraph.Graph(60, ends[left].tolist()).edge_betweenness(weights=1 / weights[left])
        assert afresh[0] == pytest.approx(max(afresh))


def test_both_methods_find_planted_blocks(rng):
    ends, truth = blocks(rng)
    weights = rng.uniform(5, 10, len(ends))

    for labels in girvan_newman(ends, weights, 60), leiden(ends, weights, 60, 1, seed=0):
        assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 4
    expected = igraph.Graph(60, ends.tolist()).modularity(truth.tolist(), weights.tolist())
    assert modularity(ends, weights, truth) == pytest.approx(expected)


def test_clusters_get_places_apart(rng):
    ends, truth = blocks(rng)
    places = lay_out(ends, truth)

    centres = np.array([places[truth == label].mean(axis=0) for label in range(4)])
    assert (np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1) == truth).all()


def test_each_filter_refuses_at_the_papers_bound():
    sizes = [4, 3, 30, 29, 4, 4, 226]  # 300 nodes, so that three are exactly 1%
    labels, first = np.repeat(range(7), sizes), np.cumsum([0, *sizes])
    cohorts = pl.Series([str(n % (2 if label == 0 else 3)) for n, label in enumerate(labels)])
    inside = [(start, start + 1) for start in first[:-1]]
    ends = np.array([*inside, (first[4], 299), (first[4], 298), (first[5], 299)])

    assert judge_clusters(labels, ends, cohorts, 3)["outcome"].to_list() == [
        "too few cohorts",
        "too small",
        "too large for its cohorts",
        "community",
        "too many edges out",
        "community",
        "too large for its cohorts",
    ]
    assert set(judge_clusters(labels, ends, cohorts, None)["outcome"]) == {"community"}


def test_a_cluster_that_is_too_large_is_split_if_it_has_parts():
    def clique(first, size):
        return list(combinations(range(first, first + size), 2))

    # Two joined cliques of 12, one of 20, and two joined of 4: all from two cohorts.
    ends = np.array(
        [
            *clique(0, 12),
            *clique(12, 12),
            (0, 12),
            *clique(24, 20),
            *clique(44, 4),
            *clique(48, 4),
            (44, 48),
        ]
    )
    labels, cohorts = np.repeat([7, 8, 9], [24, 20, 8]), pl.Series(["a", "b"] * 26)

    found = split_large(labels, ends, np.ones(len(ends)), cohorts, girvan_newman)

    assert found.tolist() == np.repeat([0, 12, 24, 44], [12, 12, 20, 8]).tolist()


def test_a_name_comes_from_a_hallmark_only_if_that_fits_nearly_as_well():
    members = pl.DataFrame({"module": [1, 2, 3, 4, 4], "gene": list("ABCDE")})
    rows = [
        (1, "GOBP_DNA_REPAIR", 1e-20),
        (1, "HALLMARK_E2F_TARGETS", 1e-12),
        (2, "SMITH_LIVER_UP", 1e-90),
        (2, "GOBP_DNA_REPAIR", 1e-20),
        (2, "HALLMARK_E2F_TARGETS", 1e-8),
        (3, "SMITH_LIVER_DN", 1e-9),
    ]
    hits = pl.DataFrame(rows, ["module", "set", "p_value"], orient="row")

    assert name_lists(members, hits, ["module"]).select("name", "n_sets").rows() == [
        ("E2F targets", 2),
        ("DNA repair", 3),
        ("Smith liver down", 1),
        ("D, E", 0),
    ]
