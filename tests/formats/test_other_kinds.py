import numpy as np
import polars as pl
import pytest
from tests.support.reading import read, tsv, zipped
from tests.support.studies import study_files

from genotell import InputError
from genotell.formats import artifact
from genotell.formats.saved import load_dataset
from genotell.genome import names

BETA = tsv(
    "gene a b c d / TP53 0.1 0.5 0.9 0.2 / KRAS 0.3 0.5 0.25 0.7 / EGFR 0.8 0.5 0.15 0.6"
    " / MYC 0.45 0.5 0.35 0.1 / RB1 0.05 0.5 0.65 0.95"
)
PEAKS = (
    "cytoband\t7p11.2\t12q15\t\nq value\t1e-50\t0.01\t\nresidual q value\t1e-50\t0.02\t\n"
    "wide peak boundaries\tchr7:100-200\tchr12:300-400\t\ngenes in wide peak\t[EGFR]\tMDM2\t\n"
    "\t\tMLL3\t\n"
)


def test_a_value_that_is_no_beta_value_is_named():
    with pytest.raises(InputError, match=r"KRAS in c is 7\.1, but a beta value") as raised:
        read(BETA.replace("0.25", "7.1"), methylation_units="beta")

    assert raised.value.problem.option == "methylation_units"
    assert read(BETA).notices == [
        "These samples have one value for all rows, as if they failed: b."
    ]


def test_m_values_are_converted_only_when_confirmed():
    text = tsv("probe a b / cg00000001 -2 0 / cg00000002 2 3.5")
    with pytest.raises(InputError, match="cg00000001 in a is -2"):
        read(text)

    np.testing.assert_allclose(read(text, methylation_units="m_value").values[:, 0], [0.2, 0.8])


def test_states_are_told_from_beta_values(rng):
    states = np.array([[0.3], [-0.25], [0.4]]) * (rng.random((3, 20)) < 0.4)
    table = pl.DataFrame({"gene": ["TP53", "KRAS", "EGFR"]}).hstack(
        pl.DataFrame(states, orient="row")
    )

    assert (read(table.write_csv()).units, read(BETA).units) == ("states", "beta")


def test_probes_stay_apart_and_keep_the_genes_beside_them():
    found = read(tsv("id NAME a / cg00000001 TP53;WRAP53 0.25 / cg00000002 TP53 0.5"))

    assert found.values.tolist() == [[0.25], [0.5]]
    assert found.probes.select("probe", "symbol").rows() == [
        ("CG00000001", "TP53"),
        ("CG00000001", "WRAP53"),
        ("CG00000002", "TP53"),
    ]


def test_dates_are_repaired_and_those_that_could_be_two_genes_are_asked_about():
    text = tsv("gene a / 2-Sep 50 / 1-Mar 6 / 1-Mar 7")
    with pytest.raises(InputError, match="1-Mar, which could be either") as raised:
        read(text)

    assert raised.value.problem.option == "dates"
    assert read(text, dates="marc").genes["symbol"].to_list() == ["SEPTIN2", "MTARC1", "MARCHF1"]
    assert read(text, dates="march").genes["symbol"].to_list() == ["SEPTIN2", "MARCHF1", "MTARC1"]
    assert read(text, dates="omit").genes["symbol"].to_list() == ["SEPTIN2"]


def test_one_ambiguous_date_is_kept_but_is_no_gene():
    expression = read(tsv("gene a / TP53 50 / 2-Mar 6"))

    assert expression.ids["match"].to_list() == ["symbol", "unmapped"]
    assert "2-Mar" in expression.notices[0]


def test_a_stored_dataset_keeps_its_genes_when_the_annotation_changes(monkeypatch, tmp_path):
    text, bundled = tsv("gene a / MLL3 50 / TP53 6"), names.bundled
    artifact.save(before := read(text), tmp_path / "stored")
    renamed = bundled("names").with_columns(pl.col("symbol").replace("KMT2C", "LATER"))
    monkeypatch.setattr(
        names, "bundled", lambda name: renamed if name == "names" else bundled(name)
    )
    stored = load_dataset(tmp_path / "stored")

    assert read(text).genes["symbol"][0] == "LATER"
    assert stored.ids.row(0) == ("MLL3", "MLL3", "KMT2C", "alias")
    assert stored.annotation == before.annotation


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nMLL3\nKRAS\n",
        "Gene\r\ntp53\r\n\r\nMLL3 \r\nKRAS\r\nTP53",
        "TP53, MLL3, KRAS",
        "TP53 MLL3 KRAS",
        "stable_id: PANEL3\ndescription: Three genes\ngene_list: TP53\tMLL3\tKRAS\n",
        tsv("role Symbol / tsg TP53 / tsg MLL3 / oncogene KRAS"),
        tsv("id TP53 MLL3 KRAS / a 1 2 3"),
    ],
)
def test_genes_as_people_list_them(text):
    assert read(text, "genes").genes["symbol"].to_list() == ["TP53", "KMT2C", "KRAS"]


def test_gene_sets_and_a_ranked_list():
    sets = read(tsv("A na TP53 MLL3 tp53 / B na KRAS"), name="sets.gmt")
    ranked = read(tsv("HER2 2.5024 / KRAS -1"), name="knockdown.rnk")

    assert sets.members.rows() == [("A", "TP53"), ("A", "KMT2C"), ("B", "KRAS")]
    assert (ranked.kind, ranked.genes["symbol"].to_list()) == ("ranked_list", ["ERBB2", "KRAS"])


def test_a_network_whose_weights_are_signed():
    network = read(tsv("source target weight / MYC MLL3 -0.5 / MYC MYC 1 / 7157 KRAS 1"))

    assert network.edges.select("regulator", "target", "mode", "weight").rows() == [
        ("MYC", "KMT2C", -1, 0.5),
        ("TP53", "KRAS", 1, 1),
    ]


def test_peaks_are_amplifications_or_deletions_by_name_or_by_answer():
    with pytest.raises(InputError, match="amplifications or deletions") as raised:
        read(PEAKS, name="sample_genes.txt")

    assert raised.value.problem.option == "peaks_of"
    assert read(PEAKS, name="amp_genes.conf_99.txt").peaks.rows() == [
        ("amplification", "7p11.2", "7", 100, 200, 1e-50, "EGFR"),
        ("amplification", "12q15", "12", 300, 400, 0.01, "MDM2,KMT2C"),
    ]
    assert set(read(PEAKS, peaks_of="deletion").members["alteration"]) == {"deletion"}


@pytest.mark.parametrize("labels", ["ill ill well", "0 0 1", "x x y"])
def test_class_labels(labels):
    assert read(f"3 2 1\n# ill well\n{labels}\n").columns["class"].to_list() == [
        "ill",
        "ill",
        "well",
    ]


@pytest.mark.parametrize("with_meta_files", [True, False])
def test_a_zipped_study_serves_as_each_of_its_kinds(frames, with_meta_files):
    files = {k: v for k, v in study_files(frames).items() if with_meta_files or "meta_" not in k}
    study = zipped(**files)

    assert read(study).kind == "study"
    assert read(study, "expression").values.shape == frames["expression"].shape
    assert read(study, "mutations").samples == list(frames["expression"])
    with pytest.raises(InputError, match="not network"):
        read(study, "network")


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (tsv("sample sex / a f / a m"), "x", "line 3: 'a' has an earlier row"),
        (tsv("sample sex sex / a f m"), "x", "two columns are called 'sex'"),
        ("sample,sex,stage\na,f,I\nb,m\n", "x", "line 3: 2 cells"),
        ("4 2 1\n# ill well\nill ill well\n", "x.cls", "declares 4 samples, but labels 3"),
        ("3 2 1\n# ill well\n1 1 0\n", "x.cls", "write each sample's class by name"),
        (tsv("A na TP53 / A na KRAS"), "x.gmt", "line 2: an earlier set is called 'A'"),
        (tsv("regulator target mode / MYC TP53 3"), "x", "line 2: an edge needs"),
        (PEAKS.replace("chr7:100-200", "unknown"), "amp_genes.txt", "line 4: a position needs"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name=name)


def test_the_total_of_a_clinical_sheet_is_no_sample():
    sheet = read(tsv("sample age stage / a 50 I / b 60 II / Total 110 2"), "clinical")

    assert sheet.table().rows() == [("a", 50, "I"), ("b", 60, "II")]


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#NAME?"])
def test_a_failed_formula_leaves_its_clinical_column_numeric(error):
    sheet = read(tsv(f"sample bmi / a 21.5 / b {error} / c 30"), "clinical")

    assert sheet.table()["bmi"].to_list() == [21.5, None, 30]
