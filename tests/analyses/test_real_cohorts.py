"""The accuracy that docs/accuracy.md reports, on real tumours."""

import pytest
from benchmarks import cohorts
from benchmarks.agreement.accuracy import left_out_row, mean_aurocs
from benchmarks.agreement.transfer import metabric

import genotell

pytestmark = pytest.mark.usefixtures("shared")


@pytest.mark.parametrize(("cohort", "drivers"), [("GBM", None), ("LUAD", 0.895), ("BRCA", 0.86)])
def test_accuracy(cohort, drivers):
    found = mean_aurocs(cohort, genotell.screen(**cohorts.files(cohort), audit=False).events)

    assert found[0] >= 0.95
    assert drivers is None or found[1] >= drivers


def test_left_out_patients_do_as_well_as_cross_validation_said():
    row = left_out_row("GBM")

    assert row["copy_number_new"] == pytest.approx(row["copy_number_cv"], abs=0.02)
    assert row["calibration_error"] < 0.05


def test_lusc_is_accurate_lists_a_swap_first_and_refuses_another_tissue():
    expression = cohorts.tumours("LUSC")
    first, second = expression.columns[:2]
    swapped = expression.rename(columns={first: second, second: first})
    screen = genotell.screen(**cohorts.files("LUSC") | {"expression": swapped})
    brain = cohorts.tumours("GBM")

    assert mean_aurocs("LUSC", screen.events)[0] >= 0.95
    assert set(screen.discordance["sample"].head(2)) == {first, second}
    for align in ("sample", "cohort"):
        samples = genotell.predict(screen.model, brain, align=align).samples
        assert samples["reason"].notna().mean() >= 0.9


def test_a_model_crosses_from_sequencing_to_arrays():
    assert next(metabric())["auroc"] >= 0.82


def test_shuffled_patients_leave_nothing():
    expression = cohorts.shuffled(cohorts.tumours("LUSC"), seed=0)
    arguments = cohorts.files("LUSC") | {"expression": expression}
    events = genotell.screen(**arguments, audit=False).events

    assert 0.47 < events["auroc"].mean() < 0.53
    assert 0.01 < (events["p_value"] < 0.05).mean() < 0.1
    assert events["detectable"].sum() == 0
