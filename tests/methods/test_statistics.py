import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import auc, average_precision_score, roc_auc_score

from genotell.methods.calibration import fit_calibration, probabilities
from genotell.methods.folds import assign_folds
from genotell.methods.ranking import curves, rank_events
from genotell.methods.regions import group_neighbours
from genotell.methods.significance import benjamini_hochberg, null_p_values, q_values_by_family


def test_ranking_matches_scikit_learn_with_ties_and_unknowns(rng):
    labels = rng.choice([0, 0, 1, np.nan], (30, 80))
    scores = np.round(rng.normal(size=labels.shape) + np.nan_to_num(labels), 1)
    ranking = rank_events(scores, labels)

    for event, known in enumerate(~np.isnan(labels)):
        truth = labels[event, known], scores[event, known]
        assert ranking.auroc[event] == pytest.approx(roc_auc_score(*truth))
        assert ranking.aupr[event] == pytest.approx(average_precision_score(*truth))
        assert auc(*curves(scores[event], labels[event])[:2]) == pytest.approx(ranking.auroc[event])


@pytest.mark.parametrize(("n_altered", "shift"), [(10, 0), (10, 2.5), (60, 1.2)])
def test_the_interval_covers_the_true_auroc(rng, n_altered, shift):
    labels = np.tile(np.arange(150) < n_altered, (3000, 1)).astype(float)
    low, high = rank_events(rng.normal(size=labels.shape) + shift * labels, labels).interval()
    truth = stats.norm.cdf(shift / np.sqrt(2))

    assert 0.935 <= np.mean((low <= truth) & (truth <= high)) <= 0.998


def test_calibration_matches_logistic_regression_on_platts_labels(rng):
    labels = (rng.random(300) < 0.08).astype(float)
    scores = 0.1 * (rng.normal(size=300) + 3 * labels)
    soft = np.where(labels, (labels.sum() + 1) / (labels.sum() + 2), 1 / (302 - labels.sum()))
    plain = LogisticRegression(alpha=0, tol=1e-10, max_iter=1000)
    plain.fit(np.tile(scores, 2)[:, None], np.repeat([1, 0], 300), np.r_[soft, 1 - soft])

    curve = fit_calibration(scores[None], labels[None])
    np.testing.assert_allclose(curve[0], [plain.intercept_[0], plain.coef_[0, 0]], rtol=1e-3)


def test_a_score_that_points_the_wrong_way_gives_the_prevalence():
    labels = np.repeat([[0.0, 1.0]], [75, 25], axis=1)

    np.testing.assert_allclose(
        probabilities(fit_calibration(-labels, labels), -labels), 0.25, atol=0.01
    )


def test_p_values_are_honest_for_a_wide_skewed_null(rng):
    def null(size):
        return 1.4 * stats.pearson3(0.3).rvs(size, random_state=rng)

    p_values = np.concatenate([null_p_values(null(2000), null(400)) for _ in range(100)])

    assert 0.04 < np.mean(p_values < 0.05) < 0.055
    assert np.mean(p_values < 0.001) < 0.0012


def test_q_values_match_scipy(rng):
    p_values = rng.random(200) ** 3

    np.testing.assert_allclose(
        benjamini_hochberg(p_values), stats.false_discovery_control(p_values)
    )


def test_easy_events_do_not_carry_another_family_past_the_cut():
    p_values = np.r_[np.full(5000, 1e-9), np.linspace(0.01, 1, 100)]
    q_values = q_values_by_family(p_values, np.repeat(["easy", "noise"], [5000, 100]))

    assert q_values[:5000].max() < 0.05 < q_values[5000:].min()


def test_folds_share_each_stratum_evenly(rng):
    strata = rng.permutation(np.repeat([0, 1], [20, 80]))
    folds = assign_folds(strata, 10, rng)

    assert np.bincount(folds[strata == 0]).tolist() == [2] * 10
    assert np.bincount(folds[strata == 1]).tolist() == [8] * 10


def test_a_focal_peak_stands_apart_from_its_arm():
    altered = np.arange(100) < np.array([10, 11, 40, 38, 10, 10])[:, None]
    arms = np.array([0, 0, 0, 0, 0, 1])

    assert group_neighbours(arms, np.arange(6), altered).tolist() == [1, 1, 2, 2, 4, 5]
