"""Screens with algorithms other than the engine, the published protocol, and comparisons."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from benchmarks.cohorts import shuffled
from pandas.testing import assert_frame_equal
from scipy.stats import mannwhitneyu, wilcoxon
from sklearn.metrics import roc_auc_score

import genotell
from genotell import InputError
from genotell.analyses.modelling import training
from genotell.methods.engine import fitting

EVENT = ["gene", "alteration"]


@pytest.fixture(scope="module")
def published(frames):
    return genotell.screen(**frames, genes=["TP53", "MYC", "TTN"], protocol="published")


def test_the_published_protocol_tests_gbm_on_a_quarter_and_saves_that_model(published, frames):
    tested = published.samples.query("fold == 1")["sample"]
    predicted = genotell.predict(published.model, frames["expression"][tested]).predictions
    labels = published.labels.set_index(EVENT)[tested]

    assert published.summary["algorithm"] == "gbm"
    assert published.samples["fold"].value_counts().to_dict() == {0: 112, 1: 38}
    assert set(published.events["n_samples"]) == {38}
    for event in published.events.query("auroc > 0.6").itertuples():
        own = predicted[(predicted[EVENT] == [event.gene, event.alteration]).all(axis=1)]
        truth = labels.loc[event.gene, event.alteration]
        assert roc_auc_score(truth, own["probability"]) == pytest.approx(event.auroc, abs=0.01)
    assert published.events.set_index("gene").loc["MYC", "verdict"] == "detectable"


@pytest.mark.parametrize("algorithm", ["lda", "knn", "radial-svm", "neural-net"])
def test_each_form_of_model_predicts_the_same_from_its_file(
    frames, new_samples, algorithm, tmp_path
):
    arguments = frames | {"genes": ["SOX2"], "folds": 3, "selected_genes": 10}
    (screen := genotell.screen(**arguments, algorithm=algorithm)).save(tmp_path / "screen")
    zipped = shutil.make_archive(tmp_path / "model", "zip", tmp_path / "screen/model")
    together = genotell.predict(screen.model, new_samples)
    alone = genotell.predict(zipped, new_samples.iloc[:, :1])

    assert screen.events["verdict"].item() == "detectable"
    assert_frame_equal(alone.predictions, together.predictions.head(1))
    assert set(together.predictions["call"]) >= {"altered", "wild type"}


@pytest.mark.parametrize(
    "array", ["children.values", "inputs.values", "roots.shapes", "scale.values"]
)
def test_a_model_with_tampered_trees_is_refused(published, biopsy, tmp_path, array):
    published.save(tmp_path)
    path = tmp_path / f"model/parts.0.packed.arrays.{array}.npy"
    np.save(path, -2 - np.abs(np.load(path)))

    with pytest.raises(InputError, match="do not fit together"):
        genotell.predict(tmp_path / "model", biopsy)


def test_identical_labels_are_fitted_once_however_the_work_is_split(frames, monkeypatch):
    fits, learn = [], fitting.learn
    monkeypatch.setattr(fitting, "learn", lambda *arguments: fits.append(1) or learn(*arguments))
    arguments = frames | {"algorithm": "lda", "folds": 3, "selected_genes": 10, "min_altered": 30}
    whole = genotell.screen(**arguments)
    n_distinct = len(whole.labels.iloc[:, 2:].drop_duplicates())

    assert len(fits) == 4 * n_distinct < 4 * len(whole.events)
    monkeypatch.setattr(training, "_MOST_PER_UNIT", 7)
    pieces = genotell.screen(**arguments, threads=2)
    assert_frame_equal(pieces.events, whole.events, check_exact=True)
    assert_frame_equal(pieces.top_genes, whole.top_genes, check_exact=True)


def test_shuffled_patients_leave_nothing_for_another_algorithm(rng, frames):
    samples = frames["expression"].columns
    genes = frames["expression"].index[:150]
    noise = pd.DataFrame(1 * (rng.random((150, 150)) < 0.25), genes, samples)
    events = genotell.screen(
        shuffled(frames["expression"], 0), noise, algorithm="lda", folds=5
    ).events

    assert events["auroc"].mean() == pytest.approx(0.5, abs=0.02)
    assert (events["p_value"] < 0.05).mean() < 0.08
    assert not events["detectable"].any()


def test_bootstraps_show_a_little_less_than_cross_validation(frames):
    screen = genotell.screen(**frames, genes=["TP53", "MYC"], bootstraps=10, folds=5)
    events = screen.events
    plain = mannwhitneyu(
        events["auroc"], events["bootstrap_auroc"], use_continuity=False, method="asymptotic"
    )

    assert screen.summary["bootstrap_p_value"] == pytest.approx(plain.pvalue)
    assert (events["bootstrap_auroc"] - events["auroc"]).between(-0.1, 0.04).all()
    assert events["bootstrap_sd"].between(0.001, 0.15).all()


def test_a_comparison_uses_the_screens_folds_and_tests_over_events(frames, screen):
    comparison = genotell.compare_algorithms(
        **frames, algorithms="engine,glm", max_events=12, folds=10
    )
    aurocs = comparison.aurocs.pivot(index=EVENT, columns="algorithm", values="auroc")
    (pair,) = comparison.pairs.itertuples()

    np.testing.assert_allclose(
        aurocs["engine"], screen.events.set_index(EVENT).loc[aurocs.index, "auroc"], atol=1e-3
    )
    assert set(aurocs.index) <= set(screen.regions.set_index(EVENT).index)
    assert (pair.algorithm, pair.n_better + pair.n_worse) == ("engine", 12)
    assert pair.p_value == pytest.approx(wilcoxon(aurocs["engine"], aurocs["glm"]).pvalue)
    with pytest.raises(InputError, match="needs two algorithms"):
        genotell.compare_algorithms(**frames, algorithms="gbm,gbm")


def test_python_holds_a_library_that_is_loaded_during_a_run_to_one_thread(files):
    script = """
import sys, genotell, threadpoolctl
from genotell.methods.learners import smooth

def fitted(*given, fit=smooth._fitted):
    print(*(p["num_threads"] for p in threadpoolctl.threadpool_info() if p["user_api"] == "blas"))
    return fit(*given)

smooth._fitted = fitted
genotell.screen(*sys.argv[1:], genes="TP53", algorithm="lda", folds=3, audit=False, threads=1)
"""
    command = [sys.executable, "-c", script, files["expression"], files["mutations"]]
    printed = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "2"})

    assert set(printed.split()) == {b"1"}


def test_the_learners_libraries_are_loaded_before_threads_could_race_for_them(files):
    script = """
import sys, threading, genotell

def note(event, given):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        print(given[0].partition(".")[0])

sys.addaudithook(note)
genotell.compare_algorithms(*sys.argv[1:], algorithms="gbm,lda", max_events=2, folds=3, threads=2)
"""
    command = [sys.executable, "-c", script, files["expression"], files["mutations"]]

    assert not {b"sklearn", b"lightgbm"} & set(subprocess.check_output(command).split())
