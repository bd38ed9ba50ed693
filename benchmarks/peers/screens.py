"""Screens of tumours and of cells, beside a model for each event or target."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import genotell
from benchmarks.agreement.crispr import LABELS, PAPALEXI, job_on
from benchmarks.cohorts import files
from benchmarks.measure import cpu_seconds, measure_genotell
from benchmarks.peers.comparison import Comparison, run_r
from genotell.analyses.crispr_screen import CRISPR_SCREEN
from genotell.analyses.crispr_screen.features import feature_set
from genotell.analyses.pipeline import run_whole

GBM_DRIVERS = "TP53,NF1,RB1,PTEN,EGFR,PIK3CA,PIK3R1,ATRX,IDH1,CDK4,MDM2,MDM4,PDGFRA,CDKN2A,MET,QKI"
_N_SAMPLED_EVENTS = 12
_N_SAMPLED_TARGETS = 2


def _screen(cohort: str, out: Path, **options: object) -> tuple[pd.DataFrame, float]:
    """Its events, and its CPU seconds from start-up to the written files."""
    cost = measure_genotell("run", "screen", **files(cohort) | options, out=out, threads=1)
    return pd.read_csv(out / "events.tsv", sep="\t"), cost.cpu_seconds


def _in_r(
    script: str, cohort: str, screen: Path, events: pd.DataFrame, *arguments: object
) -> tuple[np.ndarray, str]:
    """The peer's seconds for some of a screen's events, and how accurate both were.

    It gets the screen's patients, labels and folds, and log2 CPM of the 10,000 most variable genes.
    """
    labels = pd.read_csv(screen / "labels.tsv", sep="\t").loc[events.index].iloc[:, 2:].T
    folds = pd.read_csv(screen / "samples.tsv", sep="\t", index_col="sample")["fold"]
    counts = pd.read_csv(files(cohort)["expression"], sep="\t", index_col=0)[labels.index]
    log = np.log2(counts / counts.sum() * 1e6 + 1)
    x, y = screen.with_name("x.csv"), screen.with_name("y.csv")
    log.loc[log.var(axis=1).nlargest(10_000).index].T.to_csv(x, index=False)
    labels.assign(fold=folds).to_csv(y, index=False)
    seconds, theirs = np.loadtxt(run_r(script, x, y, *arguments).splitlines(), ndmin=2).T
    return seconds, f"AUROC {events['auroc'].mean():.3f} against {theirs.mean():.3f}"


def glmnet(work: Path) -> Iterator[Comparison]:
    """The peer's time for the whole screen is scaled up from a sample of the events."""
    events, ours = _screen("LUSC", out := work / "screen")
    chosen = events[events["alteration"] != "mutation"].sample(_N_SAMPLED_EVENTS, random_state=0)
    seconds, agreement = _in_r("glmnet_loop.R", "LUSC", out, chosen)
    job = f"Screen of LUSC, {len(events):,} events"
    yield Comparison(job, "glmnet", ours, seconds.mean() * len(events), agreement)

    events, ours = _screen("LUSC", out, genes="SOX2", mutations=None)
    seconds, agreement = _in_r("glmnet_loop.R", "LUSC", out, events)
    yield Comparison("One event, the whole command", "glmnet", ours, seconds.sum(), agreement)

    given = files("LUSC")
    expression = genotell.inspect(given["expression"]).dataset
    segments = genotell.inspect(given["copy_number"], genome=given["genome"]).dataset
    options = {"copy_number": segments, "genes": "SOX2", "folds": 5, "audit": False, "threads": 1}
    _, ours = cpu_seconds(lambda: genotell.screen(expression, **options))
    yield Comparison("One event, already read, five folds, no audit", "glmnet", ours, seconds.sum())


def caret(work: Path) -> Iterator[Comparison]:
    """The peer tunes the first event, which gives its time, and fits the others once."""
    events, ours = _screen("GBM", out := work / "screen", genes=GBM_DRIVERS, protocol="published")
    events = events.sort_values(["gene", "alteration"], ascending=False)
    seconds, agreement = _in_r("caret_gbm.R", "GBM", out, events, 1)
    job = f"Gradient boosting in GBM, {len(events)} events"
    yield Comparison(job, "caret with gbm", ours, seconds[0] * len(events), agreement)


def lightgbm(work: Path) -> Iterator[Comparison]:
    """The peer gets the screen's features and folds. Its time is scaled up from two targets."""
    from lightgbm import LGBMClassifier

    run_whole(CRISPR_SCREEN, job := job_on(PAPALEXI))  # which also compiles
    ours = measure_genotell("run", "crispr-screen", cells=PAPALEXI, threads=1, out=work, **LABELS)
    prepared, features = job.earlier["cells"], feature_set(job, "expression")

    def score(members: np.ndarray) -> np.ndarray:
        cells = np.r_[members, prepared.screen.controls]
        x, folds = features.of_cells(cells), prepared.folds[0, cells]
        y, scores = np.arange(len(cells)) < len(members), np.empty(len(cells))
        for held in (folds == fold for fold in np.unique(folds)):
            model = LGBMClassifier(n_jobs=1, verbosity=-1).fit(x[~held], y[~held])
            scores[held] = model.booster_.predict(x[held], raw_score=True, num_threads=1)
        return scores

    targets = prepared.screen.members
    _, seconds = cpu_seconds(lambda: list(map(score, targets[:_N_SAMPLED_TARGETS])), repeats=1)
    theirs = seconds * len(targets) / _N_SAMPLED_TARGETS
    yield Comparison(f"CRISPR screen, {len(targets)} targets", "LightGBM", ours.cpu_seconds, theirs)
