from dataclasses import replace

import pandas as pd
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import genotell
from genotell import InputError

EVENT = ["gene", "alteration"]


@pytest.fixture(scope="module")
def models(screen):
    """The screen's model, and one of a cohort whose mutations are all at chance."""
    auroc = pl.when(alteration="mutation").then(0.5).otherwise("auroc")
    events = screen.model.events.with_columns(auroc=auroc)
    return [screen.model, replace(screen.model, name="=Other", events=events)]


def test_cohorts_stand_side_by_side_in_the_tables_and_the_workbook(screen, models, tmp_path):
    view = genotell.pan_cancer(models)
    view.save(tmp_path)
    book = CalamineWorkbook.from_path(tmp_path / "aurocs.xlsx")
    mutations, deletions = (
        book.get_sheet_by_name(n, load_merged_cells=False).to_python()
        for n in ("mutation", "deletion")
    )
    tp53 = screen.events.set_index(EVENT).loc["TP53", "mutation"]["auroc"]

    assert view.cohorts.groupby("cohort")["n_events"].sum().tolist() == [len(screen.events)] * 2
    assert mutations[0] == ["gene", "counts", "=Other"]
    assert ["TP53", tp53, 0.5] in mutations
    assert len(deletions[1:]) == screen.summary["n_deletions"]


def test_a_list_of_the_planted_drivers_beats_the_rest(screen):
    drivers = pd.DataFrame({"gene": ["TP53", "KRAS", "LKB1"]})
    tests = genotell.pan_cancer([screen.model], gene_list=drivers).gene_classes
    row = tests.set_index(["gene_class", "alteration"]).loc["gene_list", "mutation"]

    assert (row["n_regions"], row["n_other_regions"]) == (3, 7)
    assert row["median_auroc"] > row["other_median_auroc"]
    assert row["p_value"] < 0.05
    assert {"oncogenes", "tumour suppressors", "likely passengers"} < set(tests["gene_class"])


def test_cohorts_get_names_of_their_own(models):
    assert genotell.pan_cancer(models[:1] * 2).summary["n_cohorts"] == 2
    assert genotell.pan_cancer(models, cohorts="A b, C").aurocs.columns[2:].tolist() == ["A b", "C"]
    with pytest.raises(InputError, match="The 2 models need as many different names"):
        genotell.pan_cancer(models, cohorts="A,A")
