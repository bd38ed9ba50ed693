import numpy as np
import pandas as pd
import pytest
from benchmarks.cohorts import shuffled
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

import genotell
from genotell import InputError
from genotell.methods.simulation import COPY_NUMBER, DRIVERS, PASSENGERS

EVENT = ["gene", "alteration"]


def test_planted_events_are_found_and_passengers_are_not(screen):
    events = screen.events.set_index(EVENT)
    planted = [
        (gene, "amplification" if sign > 0 else "deletion")
        for gene, (_, sign, _) in COPY_NUMBER.items()
    ]
    mutations = events.xs("mutation", level="alteration")

    assert events.loc[planted, "detectable"].all()
    assert events.loc[planted, "auroc"].mean() > 0.8
    assert set(mutations.index) == {*DRIVERS, *PASSENGERS}
    assert mutations.loc[["TP53", "KRAS", "STK11"], "detectable"].all()
    assert not mutations.loc[list(PASSENGERS), "detectable"].any()
    assert set(mutations.index[mutations["likely_passenger"]]) == set(PASSENGERS)


def test_shuffled_patients_leave_nothing(frames):
    runs = [
        genotell.screen(**frames | {"expression": shuffled(frames["expression"], n)}, folds=5)
        for n in range(6)
    ]
    events = pd.concat(run.events for run in runs)

    assert 0.46 < events["auroc"].mean() < 0.54
    assert (events["p_value"] < 0.05).mean() < 0.1
    assert sum(run.events["detectable"].any() for run in runs) <= 1


def test_the_auroc_is_that_of_the_out_of_fold_scores(screen):
    for row in (0, 40, len(screen.events) - 1):
        labels, scores = (
            table.iloc[row, 2:].astype(float) for table in (screen.labels, screen.scores)
        )
        assert screen.events.loc[row, "auroc"] == pytest.approx(
            roc_auc_score(labels, scores), abs=1e-6
        )


@pytest.mark.parametrize("name", ["TP53", "tp53", "7157"])
def test_an_events_roc_curve_has_its_auroc_under_any_name(screen, name):
    curve = screen.figure("roc", gene=name, alteration="mutation").data[1]
    auroc = screen.events.set_index(EVENT).loc[("TP53", "mutation"), "auroc"]

    assert np.trapezoid(curve.y, curve.x) == pytest.approx(auroc, abs=1e-6)


def test_regions_hold_every_event_once_and_are_named_for_known_drivers(screen):
    regions = screen.regions.assign(gene=screen.regions["genes"].str.split(",")).explode("gene")

    assert sorted(regions[EVENT].values.tolist()) == sorted(screen.events[EVENT].values.tolist())
    assert {"MYC", "PTEN"} <= set(screen.regions.query("n_genes > 1")["gene"])


def test_frames_any_order_and_any_threads_give_the_same_numbers(screen, frames):
    reordered = frames | {"expression": frames["expression"].iloc[::-1, ::-1]}

    assert_frame_equal(
        genotell.screen(**reordered, threads=1).events, screen.events, check_exact=True
    )


def test_named_genes_score_as_in_the_whole_screen_and_need_not_be_measured(screen, frames):
    named = genotell.screen(**frames, genes="kras, PVT1,A1BG")
    both = named.events.merge(screen.events, on=EVENT)

    assert set(named.events["gene"]) == {"KRAS", "PVT1"}
    assert named.events.set_index("gene").loc["PVT1", "auroc"] > 0.9
    assert len(both) == 2
    np.testing.assert_allclose(both["auroc_x"], both["auroc_y"], atol=1e-3)
    assert any("Not tested" in notice and "A1BG" in notice for notice in named.notices)


def test_a_sample_that_was_not_sequenced_is_unknown_unless_it_is_listed(frames):
    samples = frames["expression"].columns
    maf = frames["mutations"][frames["mutations"]["Tumor_Sample_Barcode"].isin(samples[:100])]
    arguments = {
        "expression": frames["expression"],
        "mutations": maf,
        "genes": ["TP53"],
        "folds": 3,
    }

    assumed = genotell.screen(**arguments)
    listed = genotell.screen(**arguments, sequenced=pd.DataFrame({"sample": samples[:120]}))

    assert (assumed.events.loc[0, "n_samples"], listed.events.loc[0, "n_samples"]) == (100, 120)
    assert any("the other 50 are unknown" in notice for notice in assumed.notices)


def test_genes_keep_the_uploads_symbol_while_matching_across_files(frames):
    expression = frames["expression"].rename(index={"STK11": "LKB1"})
    result = genotell.screen(expression, frames["mutations"], genes=["STK11"], folds=3)

    assert result.events[["gene", "symbol"]].values.tolist() == [["LKB1", "STK11"]]


@pytest.mark.parametrize(("level", "n_altered"), [(2, 30), (1, 60)])
def test_gistic_calls_have_their_own_rule(frames, level, n_altered):
    calls = [np.repeat([2, 1, 0, -1, np.nan], [30, 30, 75, 5, 10])]
    copies = pd.DataFrame(calls, ["MYC"], frames["expression"].columns)
    events = genotell.screen(
        frames["expression"], copy_number=copies, gistic_level=level, folds=3
    ).events

    assert events[["n_samples", "n_altered"]].values.tolist() == [[140, n_altered]]


def test_gaps_and_constant_genes_in_the_expression_do_no_harm(rng, frames):
    log = np.log2(frames["expression"] + 1)
    log = log.mask(rng.random(log.shape) < 0.03)
    log.iloc[:5], log.iloc[5:10] = 4.0, np.nan
    events = genotell.screen(**frames | {"expression": log}, folds=3).events

    assert events[["auroc", "p_value"]].notna().all(axis=None)
    assert events.query("alteration != 'mutation'")["auroc"].mean() > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mutations": None, "copy_number": None}, "needs mutations or copy number"),
        ({"genome": None}, "which genome build"),
        ({"genes": ["TP35"]}, "No gene is called TP35"),
        ({"min_altered": 149}, "No gene is altered in at least 149"),
        ({"folds": 1}, "folds: Input should be greater than or equal to 3"),
        ({"min_prevalence": 0.9, "max_prevalence": 0.1}, "min_prevalence is above"),
        ({"rfe": True}, "rfe needs an algorithm other than the engine"),
        ({"algorithm": "xgboost"}, "algorithm: Input should be 'engine', 'gbm'"),
        ({"covariates": "subtype"}, "needs a clinical table"),
        ({"custom_events": "KRAS or"}, "cannot read '' in 'KRAS or'"),
        ({"custom_events": "KRAS broken"}, "cannot read 'KRAS broken'"),
        ({"custom_events": "KRAS or NRSA1"}, "No gene is called NRSA1"),
        ({"custom_events": "KRAS hotspot"}, "need its column HGVSp_Short"),
        ({"custom_events": "PTEN deleted", "copy_number": None}, "needs copy number"),
        ({"expression": "absent.tsv"}, "no file absent.tsv"),
        ({"expression": np.ones((3, 3))}, "must be a path or a pandas DataFrame"),
    ],
)
def test_bad_arguments_are_explained(frames, change, message):
    with pytest.raises(InputError, match=message):
        genotell.screen(**frames | change)


def test_too_few_patients_are_refused(frames):
    with pytest.raises(InputError, match="Only 8 patients"):
        genotell.screen(**frames | {"expression": frames["expression"].iloc[:, :8]})


def test_copies_of_a_sample_and_failed_libraries_are_left_out(frames):
    def doubled(table):
        return pd.concat([table, table.add_suffix("b")], axis=1)

    counts = frames["expression"].iloc[:, :60].assign(**{"SIM-001": 0})
    noise = pd.DataFrame([np.arange(60) % 2], ["TTN"], counts.columns)
    result = genotell.screen(doubled(counts), doubled(noise), genes=noise.index, folds=3)

    assert result.samples["status"].value_counts().to_dict() == {
        "used": 59,
        "same patient": 59,
        "failed": 2,
    }
    assert not result.events["detectable"].any()


def test_expression_that_does_not_vary_is_refused(frames):
    with pytest.raises(InputError, match="Only 5 genes are expressed"):
        genotell.screen(frames["expression"].iloc[:5], frames["mutations"])


def test_too_many_labels_are_refused_before_any_fit(files, monkeypatch):
    monkeypatch.setattr("genotell.analyses.modelling.events.MAX_LABELS", 1000)

    with pytest.raises(InputError, match=r"one run can test \d events, not"):
        genotell.screen(**files, genome="hg38")
