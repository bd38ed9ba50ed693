import numpy as np
import pandas as pd
import pytest
from benchmarks.agreement.explain import flow_correlation
from numpy.testing import assert_allclose

import genotell
from genotell.genome.bundle import bundled


@pytest.fixture(scope="module")
def blood():
    """A signature, the true fractions, and mixtures of which the last is noise."""
    rng = np.random.default_rng(0)
    genes = bundled("genes").filter(coding=True).drop_nulls("median_length")["symbol"][::90]
    signature = pd.DataFrame(rng.lognormal(4, 1.2, (len(genes), 4)), list(genes), list("ABCD"))
    truth = pd.DataFrame(rng.dirichlet([2] * 4, 6).T, list("ABCD"), [f"P{n}" for n in range(6)])
    mixtures = signature @ truth * rng.lognormal(0, 0.05, (len(genes), 6))
    return signature, truth, mixtures.assign(noise=rng.permutation(mixtures["P0"]))


def fractions(*arguments, **options):
    return genotell.deconvolve(*arguments, permutations=50, **options).fractions.set_index(
        "cell_type"
    )


@pytest.mark.parametrize("method", ["svr", "nnls"])
def test_planted_fractions_are_found_and_noise_is_withheld(blood, method):
    signature, truth, mixtures = blood
    result = genotell.deconvolve(mixtures, signature, method=method)
    found = result.fractions.set_index("cell_type")

    assert_allclose(found[truth.columns], truth, atol=0.04)
    assert found["noise"].isna().all()
    assert result.samples["status"].tolist() == ["fitted"] * 6 + ["poor fit"]
    assert result.cell_fractions.columns.null_count().row(0) == (1, 1, 1, 1)


@pytest.mark.parametrize("units", [None, "log"])
def test_a_log_mixture_with_most_of_the_signature(blood, units):
    signature, truth, mixtures = blood
    kept = np.log2(mixtures + 1).sample(frac=0.6, random_state=0)
    result = genotell.deconvolve(kept, signature, units=units, permutations=50)

    assert_allclose(result.fractions[truth.columns], truth, atol=0.05)
    assert result.summary["units"] == "log"
    assert_allclose(result.samples["genes_measured"], 0.6, atol=0.01)
    assert "may be confused" in result.notices[0]


def test_counts_are_divided_by_length_only_if_they_grow_with_it(blood):
    signature, truth, mixtures = blood
    lengths = bundled("genes").to_pandas().set_index("symbol")["median_length"][mixtures.index]
    reads = mixtures[truth.columns].mul(lengths / 100, axis=0).round()

    assert_allclose(fractions(reads, signature), truth, atol=0.04)
    assert_allclose(fractions(mixtures[truth.columns].round(), signature), truth, atol=0.04)
    assert np.nanmax(abs(fractions(reads, signature, per_length="no") - truth)) > 0.04


def test_a_sample_has_the_same_fractions_alone(blood):
    signature, _, mixtures = blood

    assert_allclose(fractions(mixtures[["P2"]], signature), fractions(mixtures, signature)[["P2"]])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m, s: (m.sub(m.mean(axis=1), axis=0).div(m.std(axis=1), axis=0), s), "z-scores"),
        (lambda m, s: (m.head(20), s), "too few"),
        (lambda m, s: (m, s.assign(E=s["A"])), "'E' is all zeros or the same"),
        (lambda m, s: (m, s[["A"]]), "2 to 200 cell types"),
    ],
    ids=["z-scores", "few genes", "twin types", "one type"],
)
def test_refusals(blood, change, cause):
    with pytest.raises(genotell.InputError, match=cause):
        genotell.deconvolve(*change(blood[2], blood[0]))


def test_real_blood_agrees_with_flow_cytometry(shared):
    folder = shared / "data/deconvolution"
    found = fractions(folder / "ABIS_pbmc_tpm.tsv.gz", folder / "ABIS_signature.tsv")

    assert flow_correlation(found) >= 0.9
