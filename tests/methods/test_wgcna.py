import numpy as np
import pandas as pd
import pytest

from genotell.methods.rows import unit_rows
from genotell.methods.wgcna import overlap
from genotell.methods.wgcna.aggregates import Aggregates
from genotell.methods.wgcna.modules import find_modules, trim


def same_partition(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def test_it_matches_the_r_package(shared):
    """WGCNA 1.72-1, blockwiseModules(minModuleSize = 10). Tolerances are those of float32."""

    def stored(name):
        return pd.read_csv(shared / f"reference/wgcna/{name}.tsv.gz", sep="\t", index_col=0)

    values, labels = stored("expr").to_numpy(), stored("labels")
    found = find_modules(values.astype(np.float32), power=6)

    tom = overlap.topological_overlap(overlap.similarities(unit_rows(values), signed=False), 6)
    np.testing.assert_allclose(tom[:20], stored("tom_first20"), atol=1e-6)
    np.testing.assert_allclose(found.tree[:, 2], stored("tree")["height"], atol=1e-5)
    np.testing.assert_array_equal(found.cut, labels["cut"])
    np.testing.assert_array_equal(found.labels, labels["module"])
    eigengenes = stored("eigengenes").loc[[f"ME{module}" for module in range(1, 22)]]
    np.testing.assert_allclose(found.eigengenes, eigengenes, atol=1e-6)
    tukey = Aggregates.fit(values, found.regulons, align=False).apply(values)
    np.testing.assert_allclose(tukey, stored("tukey").loc[1:], atol=1e-8)


@pytest.mark.parametrize("signed", [False, True])
def test_overlap_and_connectivity_equal_the_plain_formulas(signed, rng):
    values = rng.normal(size=(700, 3)) @ rng.normal(size=(3, 30)) + rng.normal(size=(700, 30))
    similarity = overlap.similarities(unit_rows(values), signed=signed, threads=2)
    curve = overlap.power_curve(similarity, 8)

    r = (1 + np.corrcoef(values)) / 2 if signed else np.corrcoef(values)
    a = np.sign(r) * np.abs(r) ** 6 * (1 - np.eye(700))
    k = np.abs(a).sum(axis=1)
    expected = np.abs(a + a @ a) / (np.minimum.outer(k, k) + 1 - np.abs(a))
    np.fill_diagonal(expected, 1)
    np.testing.assert_allclose(overlap.topological_overlap(similarity, 6, 2), expected, atol=1e-5)
    assert curve.mean_connectivity[5] == pytest.approx(k.mean(), rel=1e-4)


def test_planted_modules_are_found_among_noise(rng):
    planted = np.repeat([1, 2, 3, 0], [80, 50, 30, 300])
    values = rng.normal(size=(460, 120))
    values[:160] += 1.5 * rng.normal(size=(3, 120))[planted[:160] - 1]
    found = find_modules(values)

    np.testing.assert_array_equal(found.labels, planted)


def test_noise_and_degenerate_genes_give_no_modules(rng):
    values = rng.normal(size=(100, 60))
    values[1], values[2], values[3, :5] = values[0], 7, np.nan
    found = find_modules(values)

    assert not found.labels.any()
    assert found.tree[0, :2].tolist() == [0, 1]
    assert ((found.tree[:, 2] >= 0) & (found.tree[:, 2] <= 1)).all()
    assert found.eigengenes.shape == (0, 60)


def test_anticorrelated_genes_do_not_cancel(rng):
    factor = rng.normal(size=100)
    values = rng.normal(8, 0.4, (140, 100))
    values[:40] += np.outer(np.repeat([1, -1], 20), factor)
    modules = find_modules(values).regulons

    def follows(**options):
        aggregate = Aggregates.fit(values, modules, **options).apply(values)[0]
        return abs(np.corrcoef(aggregate, factor)[0, 1])

    assert modules.sizes.tolist() == [40]
    assert follows() > 0.99
    assert follows(align=False) < 0.4
    signed = find_modules(values, signed=True, power=12).labels[:40]
    assert same_partition(signed, np.repeat([1, 2], 20))


def test_a_gene_moves_to_the_right_module_after_another_is_dissolved(rng):
    values = rng.normal(size=(72, 200))
    values[12:] += 2 * np.repeat(rng.normal(size=(2, 200)), 30, axis=0)
    values[41] = 0.6 * values[41] + values[50:60].mean(axis=0)
    labels = trim(unit_rows(values), np.repeat([1, 2, 3], [12, 30, 30]), 10, signed=False)

    np.testing.assert_array_equal(labels, np.repeat([0, 2, 3], [12, 29, 31]))


def test_an_aggregate_is_the_same_alone_and_in_a_batch(rng):
    values = (rng.normal(size=(60, 50)) + 2 * rng.normal(size=50)).astype(np.float32)
    fitted = Aggregates.fit(values[:, :30], find_modules(values[:, :30]).regulons)
    values[:5, 40] = np.nan

    together = fitted.apply(values)
    assert together.size
    assert np.isfinite(together).all()
    np.testing.assert_array_equal(fitted.apply(values[:, [40]]), together[:, [40]])
