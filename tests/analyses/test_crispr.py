import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from benchmarks.agreement.crispr import INTERFERON, LABELS, PAPALEXI, job_on
from benchmarks.simulated import planted_screen
from polars.testing import assert_frame_equal
from scipy.sparse import csr_array
from scipy.stats import wilcoxon

from genotell.analyses.crispr_screen import CRISPR_SCREEN
from genotell.analyses.crispr_screen.example import as_h5ad
from genotell.analyses.crispr_screen.features import feature_set
from genotell.analyses.crispr_screen.labels import label_cells
from genotell.analyses.crispr_screen.parameters import Labelling
from genotell.analyses.crispr_screen.preparation import prepare
from genotell.analyses.local import run_locally
from genotell.analyses.pipeline import run_whole
from genotell.data.cells import SparseRows
from genotell.data.clinical import ClinicalTables
from genotell.errors import InputError, NotFoundError
from genotell.genome.names import identify

HOSTILE = "=<img src=x onerror=alert(1)>"


def run(cells, *, threads=1, **more):
    given = {"cells": cells} | LABELS | more
    arguments = {n: v.to_pandas() if isinstance(v, pl.DataFrame) else v for n, v in given.items()}
    return run_locally(CRISPR_SCREEN, arguments, threads=threads, progress=lambda *_: None)


def table(result, name, **where):
    return result.table(name).filter(True, **where).collect()


def says(result, words):
    return any(words in notice for notice in result.record.notices)


def saved(screen, folder):
    (path := folder / "cells.h5ad").write_bytes(as_h5ad(screen))
    return path


@pytest.fixture(scope="module")
def planted():
    return planted_screen(1400, 6000, 3, 3)


@pytest.fixture(scope="module")
def whole(planted, tmp_path_factory):
    return job_on(saved(planted[0], tmp_path_factory.mktemp("whole"))).inputs["cells"]


@pytest.fixture(scope="module")
def found(planted, whole):
    return run(whole, network=planted[1], batch_column="batch")


@pytest.fixture(scope="module")
def small():
    return planted_screen(200, 250, 1, 1, umis_per_gene=3)


@pytest.fixture(scope="module")
def cells(small, tmp_path_factory):
    return job_on(saved(small[0], tmp_path_factory.mktemp("small"))).inputs["cells"]


def relabelled(cells, **columns):
    return replace(cells, metadata=cells.metadata.with_columns(**columns))


@pytest.mark.parametrize("features", ["expression", "viper"])
def test_planted_knockouts_are_found_in_a_whole_transcriptome(planted, found, features):
    targets = table(found, "targets", features=features)
    regulators = set(planted[1]["regulator"])

    assert set(targets.filter(pl.col("q_value_without_own") < 0.05)["target"]) == regulators
    assert targets.head(3)["auroc"].min() > 0.75
    assert targets.head(3)["n_guides_agreeing"].min() >= 3
    assert targets["replicated"].sum() == 5 and says(found, "Unreplicated targets: 1")


def test_the_loss_of_a_transcript_alone_is_told_from_a_signature(planted, found):
    inert = table(found, "targets", features="expression").row(3, named=True)
    leading = table(found, "signatures", target=inert["target"], features="expression")

    assert inert["significant"] and inert["auroc_without_own"] < 0.6
    assert leading["feature"][0] == inert["target"] and leading["shift"][0] < 0


def test_cells_that_escaped_are_named(planted, found):
    calls = table(found, "scores", features="expression").drop_nulls("call")
    calls = calls.filter(pl.col("target").is_in(planted[1]["regulator"].implode()))
    truth = calls.join(planted[0].cells, on="cell", maintain_order="left")["perturbed"]

    assert calls["target"].n_unique() >= 2  # the weakest is too close to the controls to call
    assert calls["p_perturbed"].mean() == pytest.approx(truth.mean(), abs=0.04)
    # The two kinds overlap, so the yardstick is calling every cell perturbed.
    assert ((calls["call"] == "perturbed") == truth).mean() > truth.mean() + 0.05


def test_the_planted_cycle_is_seen_and_then_removed(planted, whole, found):
    truth = table(found, "cells", status="used").join(planted[0].cells, on="cell")
    in_phases = truth["phase_right"].to_dummies().to_numpy()

    def strongest_link(**options):
        job = job_on(whole, **options)
        job.earlier["cells"] = prepare(job)
        z = feature_set(job, "expression").of_cells(np.arange(truth.height))
        return np.abs(
            (in_phases - in_phases.mean(0)).T @ z / in_phases.std(0)[:, None]
        ).max() / len(z)

    assert (truth["phase"] == truth["phase_right"]).mean() > 0.95
    assert strongest_link(regress_cycle=False) > 0.4 > 0.12 > strongest_link()
    assert (
        found.record.summary["cycle_share_before"] > 10 * found.record.summary["cycle_share_after"]
    )


def test_a_dense_table_with_separate_labels_gives_what_the_h5ad_does(small, cells):
    screen = small[0]
    counts = pl.DataFrame(screen.counts.toarray().T.astype(int), screen.cells["cell"].to_list())
    counts = screen.genes.to_frame("gene").hstack(counts)

    dense = run(counts, clinical=screen.cells.reverse(), control="NON-TARGETING")

    assert_frame_equal(table(dense, "scores"), table(run(cells), "scores"))


def test_threads_change_nothing(small, cells):
    one, four = (run(cells, network=small[1], threads=n) for n in (1, 4))

    for name in one.tables:
        assert_frame_equal(one.table(name), four.table(name), check_exact=True)


def test_a_mistyped_control_label_is_answered_with_the_labels(cells):
    with pytest.raises(InputError, match="there are non-targeting, ") as raised:
        run(cells, control="nontargeting")

    assert raised.value.problem.option == "control"


def test_a_batch_with_three_controls_is_left_out_and_named(cells):
    is_control = pl.col("target") == "non-targeting"
    is_thin = pl.when(is_control).then(is_control.cum_sum() <= 3).otherwise(pl.row_index() < 30)
    lanes = relabelled(cells, batch=is_thin.cast(pl.Float64))

    result = run(lanes, batch_column="batch")

    assert table(result, "batches", batch="1")["n_controls"].item() == 3
    assert table(result, "cells", batch="1", status="used").is_empty()
    assert says(result, "1 has 3")


def test_unassigned_and_multi_guide_cells_are_counted(cells):
    name = cells.metadata.filter(target="non-targeting")["guide"][0]
    odd = pl.Series([None, " ", "Doublet", "non-targeting|X", "non-targeting"])
    first = cells.metadata.filter(pl.col("target") != "unassigned").head(5)
    first = first.with_columns(target=odd, guide=first["guide"].scatter(4, f"{name};X-1"))
    rest = cells.metadata[5:]

    result = run(replace(cells, metadata=pl.concat([first, rest])))

    assert table(result, "cells")["status"][:5].to_list() == 3 * ["unassigned"] + 2 * [
        "several guides"
    ]
    assert result.record.summary["n_unassigned"] == 3 + (rest["target"] == "unassigned").sum()
    assert result.record.summary["n_multi_guide"] == 2


def test_guides_are_called_from_capture_counts(cells):
    captured = replace(
        cells.only(cells.samples[:5]),
        guide_counts=SparseRows.of(
            csr_array([[8, 2, 0], [0, 4, 0], [9, 9, 0], [0, 1, 30], [0, 5, 0]])
        ),
        guides=pl.DataFrame({"guide": ["TP53_1", "x", "NTg2"], "target": [None, "RB1", None]}),
    )

    labels = label_cells(captured, ClinicalTables(), Labelling(control="nt"))

    assert labels["target"].to_list() == ["TP53", None, None, "NT", "RB1"]
    assert labels["status"].to_list() == ["used", "unassigned", "several guides", "used", "used"]
    assert labels["control"].arg_true().to_list() == [3]


def test_without_guides_every_target_is_unreplicated(cells):
    result = run(cells, guide_column=None)

    assert not table(result, "targets")["replicated"].any()
    assert says(result, "random control cells alone")


def test_poor_cells_are_left_out(whole):
    counts = whole.counts.matrix.tolil()
    rows = np.flatnonzero(whole.metadata["target"] != "unassigned")[:3]
    counts[rows[:2]] = 0
    counts[rows[1], 5], counts[rows[2], 0] = 20, 5000
    ids = pl.concat([identify(["MT-CO1"]), whole.ids[1:]])

    statuses = prepare(job_on(replace(whole, ids=ids, counts=SparseRows.of(counts.tocsr()))))

    assert statuses.cells["status"][rows].to_list() == ["few counts", "few counts", "mitochondrial"]


def test_log_values_are_not_normalised_again(cells):
    counts = cells.counts.matrix
    logs = SparseRows.of(csr_array(counts * (1e4 / counts.sum(axis=1)[:, None])).log1p())

    results = (
        run(each, regress_umi=False) for each in (cells, replace(cells, counts=logs, units="log"))
    )

    assert_frame_equal(*(table(result, "guides") for result in results), abs_tol=0.002)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target_column": None, "guide_column": None}, "Nothing says which guide"),
        ({"target_column": "gene"}, "no clinical column 'gene'"),
        ({"min_cells": 500}, r"No target has 500 cells \(target too small"),
        ({"min_counts": 10**6}, r"0 control cells are left, and 20 are needed \(few counts"),
        ({"network": pl.DataFrame({"regulator": ["MYC"], "target": ["TP53"]})}, "No regulator"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_its_cause(cells, options, message):
    with pytest.raises(InputError, match=message):
        run(cells, **options)


def test_labels_stay_text_in_figures(small, cells):
    name = small[1]["regulator"][0]
    result = run(
        relabelled(cells, **{c: pl.col(c).str.replace(name, HOSTILE) for c in ("target", "guide")})
    )

    for spec in CRISPR_SCREEN.figures:
        drawn = json.loads(result.figure(spec.name, target=HOSTILE, colour="target").to_json())
        assert "<img" not in json.dumps([trace | {"customdata": 0} for trace in drawn["data"]])
        assert "<img" not in json.dumps(drawn["layout"])
    with pytest.raises(NotFoundError):
        result.figure("scores", target=HOSTILE, features="viper")


def test_the_published_protocol_pairs_gbm_over_splits_and_says_that_this_overstates(small, cells):
    result = run(cells, network=small[1], protocol="published", splits=8, max_genes=100)

    splits, best = table(result, "splits"), table(result, "targets").row(0, named=True)
    own = splits.filter(target=best["target"], features=best["features"])["auroc"]
    pairs = (splits.filter(features=kind)["auroc"] for kind in ("expression", "viper"))
    assert best["target"] == small[1]["regulator"][0] and best["auroc"] > 0.75 and len(own) == 8
    assert (best["auroc"], best["auroc_sd"]) == pytest.approx((own.mean(), own.std()), abs=1e-3)
    assert result.record.summary["wilcoxon_p"] == pytest.approx(wilcoxon(*pairs).pvalue, abs=0.05)
    assert says(result, "overstates significance")


def test_the_interferon_pathway_is_found_in_thp1_and_nothing_in_shuffled_guides(shared):
    result = run_whole(CRISPR_SCREEN, job := job_on(PAPALEXI))
    cells = job.inputs["cells"]
    shuffled = run(replace(cells, metadata=cells.metadata.sample(fraction=1, shuffle=True, seed=0)))

    targets = table(result, "targets")
    four = targets.filter(pl.col("target").is_in(INTERFERON))
    assert four["auroc"].mean() >= 0.89 and four["significant"].sum() == 4
    assert targets["auroc"].mean() >= 0.61
    assert says(result, "cell cycle was neither scored nor regressed")
    assert not table(shuffled, "targets")["significant"].any()
