"""Each fast piece of the engine against a plain version of it."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from genotell.analyses.local import prepare_job
from genotell.analyses.modelling.cohort import build_cohort
from genotell.analyses.screen import SCREEN
from genotell.methods import blocks
from genotell.methods.discordance import find_swaps
from genotell.methods.engine import ridge
from genotell.methods.engine.dosage import (
    DosageLearner,
    Loci,
    dosage_scores,
    dosage_weights,
    neighbour_weights,
    soft_labels,
)
from genotell.methods.engine.fitting import Checks, fit_each, fit_engine
from genotell.methods.engine.problem import Fold
from genotell.methods.engine.ridge import RidgeBasis
from genotell.methods.engine.scaling import fit_and_standardise, fit_scaling, standardise
from genotell.methods.engine.signatures import SignatureLearner, signature_scores, signature_share
from genotell.methods.learners.tuning import Recipe
from genotell.methods.rows import centred


def noise(rng, *shape):
    return centred(rng.normal(size=shape).astype(np.float32))


@pytest.mark.parametrize("shape", [(200, 40), (15, 40)])
def test_the_ridge_and_its_left_out_predictions_match_refitting(rng, shape):
    z, y = noise(rng, *shape), noise(rng, 3, 40)
    basis, plain = RidgeBasis(z), Ridge(alpha=0.7 * len(z))

    coefficients, left_out = basis.fit(y, 0.7)
    np.testing.assert_allclose(coefficients @ basis.axes, plain.fit(z.T, y.T).coef_, atol=1e-5)
    without_first = plain.fit(z.T[1:], y.T[1:]).predict(z.T[:1])[0]
    np.testing.assert_allclose(left_out[:, 0], without_first, atol=1e-4)


def test_the_truncated_decomposition_finds_the_same_leading_axes(rng, monkeypatch):
    z = noise(rng, 300, 5) @ noise(rng, 5, 120) + noise(rng, 300, 120)
    exact = ridge.decompose(z, 4)
    monkeypatch.setattr(ridge, "_LARGEST_EXACT", 50)
    truncated = ridge.decompose(z, 4)

    np.testing.assert_allclose(truncated[1], exact[1], rtol=1e-3)
    np.testing.assert_allclose(np.abs(np.vecdot(truncated[0], exact[0])), 1, atol=1e-3)


@pytest.mark.parametrize("largest_exact", [60, 59], ids=["exact", "randomised"])
def test_a_signature_is_the_plain_mixed_model(rng, monkeypatch, largest_exact):
    monkeypatch.setattr(ridge, "_LARGEST_EXACT", largest_exact)
    z, new = noise(rng, 500, 60), noise(rng, 500, 9)
    labels = (z[:3].sum(axis=0, keepdims=True) > 0.5).astype(np.float32)
    model = SignatureLearner(RidgeBasis(z)).fit(labels, np.array([-1]))

    y = (labels[0] - labels.mean()) / labels.std()
    inverse = np.linalg.inv(z.T @ z / 500 + 5 * np.eye(60))
    association = np.abs(z @ inverse @ y) / np.sqrt(np.vecdot(z @ inverse, z))
    prior = np.where(association >= np.sort(association)[-300], association**4, 0)
    variances = prior / prior.sum() + 1 / 500
    weights = variances * (z @ np.linalg.solve((z.T * variances) @ z + 5 * np.eye(60), y))
    np.testing.assert_allclose(signature_scores(model, new)[0], weights @ new, atol=2e-3)


def dosage_learner(z, ratios):
    return DosageLearner(RidgeBasis(z), ratios, *map(np.arange, z.shape))


@pytest.fixture
def dosage(rng):
    ratios = np.repeat(0.5 * noise(rng, 8, 50), 25, axis=0)
    z = ratios + noise(rng, 200, 50)
    loci = Loci(np.array([3, 60, 199]), np.array([0, 0, 120]), np.array([120, 120, 200]))
    signs = np.array([1, -1, 1], dtype=np.float32)
    return z, ratios, loci, signs, soft_labels(signs[:, None] * ratios[loci.genes], 0.5)


@pytest.mark.parametrize("n_new", [7, 250])
def test_dosage_scores_are_plain_weighted_sums_within_the_chromosome(rng, dosage, n_new):
    z, ratios, loci, signs, targets = dosage
    model, new = dosage_learner(z, ratios).fit(loci, signs, targets), noise(rng, 200, n_new)

    denoised = new - model.factors.T @ model.factors @ new
    genes, weights = neighbour_weights(model.windows)
    for event, score in enumerate(dosage_scores(model, new)):
        local = weights[event] @ denoised[genes[event]]
        np.testing.assert_allclose(
            score, local + model.ridge.coefficients[event] @ model.ridge.axes @ new, atol=1e-5
        )
        assert set(genes[event, weights[event] != 0]) <= set(
            range(loci.first[event], loci.stop[event])
        )


def test_a_decoy_scores_as_an_event_of_the_shuffled_copies(rng, dosage, monkeypatch):
    monkeypatch.setattr(blocks, "_CELLS", 2000)
    z, ratios, loci, signs, targets = dosage
    new, order = noise(rng, 200, 7), rng.permutation(50)
    learner = DosageLearner(RidgeBasis(z), ratios[:, np.argsort(order)], np.arange(200), order)
    decoys = learner.decoy_scores(loci, signs, targets, np.tile(order, (3, 1)), new)
    event = dosage_learner(z, ratios).fit(loci, signs, targets)

    np.testing.assert_allclose(decoys, dosage_scores(event, new), atol=1e-4)


def test_swaps_are_found_block_by_block_as_in_the_whole_table(rng):
    dna = rng.normal(size=(40, 600))
    rna = dna[:, np.r_[599, 1:599, 0]] + rng.normal(size=dna.shape)
    swaps = find_swaps(rna, dna)

    gains = rna.T @ dna - np.diag(rna.T @ dna)[:, None]
    log_odds = gains + np.maximum(gains.T, 0) * (gains > 0) - 1e9 * np.eye(600)
    np.testing.assert_allclose(swaps.log_odds, log_odds.max(axis=1))
    assert swaps.partner[[0, 599]].tolist() == [599, 0]
    assert swaps.is_likely[[0, 599]].all()


def test_scaling_removes_sequencing_depth(frames):
    counts = frames["expression"].to_numpy(np.float32)
    rows, scaling, z = fit_and_standardise(counts, "counts")

    np.testing.assert_allclose(standardise(scaling, 3 * counts[rows]), z, atol=1e-4)


def test_taking_out_a_gene_or_an_arm_is_scoring_with_it_blank(rng, dosage):
    z, ratios, loci, signs, targets = dosage
    new, spans = noise(rng, 200, 7), np.array([[0, 40], [60, 61], [0, 0]])
    local = dosage_learner(z, ratios).fit(loci, signs, targets)
    signature = SignatureLearner(RidgeBasis(z)).fit(targets.round(), loci.genes)

    for event, (first, stop) in enumerate(spans):
        inside = (np.arange(200) >= first) & (np.arange(200) < stop)
        np.testing.assert_allclose(
            signature_share(signature, spans, new)[event],
            signature_scores(signature, new * inside[:, None])[event],
            atol=1e-5,
        )
    whole = dosage_scores(local, np.eye(200, dtype=np.float32))[range(3), loci.genes]
    np.testing.assert_allclose(dosage_weights(local, loci.genes), whole, atol=1e-6)


def test_the_ridge_off_an_arm_is_a_ridge_on_the_other_genes(rng, dosage):
    z, ratios, _, _, targets = dosage
    new, arms = noise(rng, 200, 7), np.array([[0, 30], [50, 120], [0, 30]])
    scores = dosage_learner(z, ratios).scores_off_arm(arms, targets, new)

    for event, arm in enumerate(arms):
        others = np.delete(np.arange(200), range(*arm))
        plain = Ridge(alpha=200).fit(z[others].T, centred(targets)[event])
        np.testing.assert_allclose(scores[event], plain.predict(new[others].T), atol=1e-4)


@pytest.mark.parametrize("recipe", [None, Recipe("gbm"), Recipe("lda", eliminate=True)], ids=str)
def test_nothing_about_held_out_patients_reaches_the_fit(rng, files, recipe):
    arguments = files | {"genome": "hg38", "genes": ["TP53", "MYC"]}
    job = prepare_job(SCREEN, arguments, threads=1, progress=lambda *_: None)
    problem = build_cohort(job).problem
    held_out = np.arange(problem.expression.shape[1]) % 4 == 0

    def spoilt(values):
        return np.where(held_out, rng.permuted(values), values)

    def fit(problem):
        fold, checks = Fold(problem, held_out), Checks(decoys=True, ablation=True)
        if recipe:
            fitted, tested = fit_each(problem, fold, checks, np.arange(3), recipe, 0)
        else:
            fitted, tested = fit_engine(problem, fold, checks)
        return [asdict(each) for each in (fold.frame(), *fitted)], tested.scores

    mutations, copies = problem.parts
    parts = [
        replace(mutations, labels=spoilt(mutations.labels)),
        replace(copies, copies=spoilt(copies.copies), signed_ratios=spoilt(copies.signed_ratios)),
    ]
    first, scores = fit(problem)
    second, other_scores = fit(replace(problem, expression=spoilt(problem.expression), parts=parts))

    np.testing.assert_equal(second, first)
    assert not np.allclose(scores, other_scores)


def test_a_negative_linear_value_counts_as_zero(frames):
    values = frames["expression"].to_numpy(np.float32)
    rows, scaling = fit_scaling(values, "linear")
    is_low = values[rows] < 50

    np.testing.assert_array_equal(
        *(standardise(scaling, np.where(is_low, low, values[rows])) for low in (0, -5))
    )
