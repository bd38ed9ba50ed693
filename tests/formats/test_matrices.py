import gzip

import numpy as np
import pytest
from tests.support.reading import read, tsv

from genotell import InputError
from genotell.formats.text import lines

CLEAN = tsv("gene s1 s2 / TP53 1234.5 0.25 / KRAS 7 NA / EGFR 0 88.125")
VALUES = [[1234.5, 0.25], [7, np.nan], [0, 88.125]]
SAME_AS_CLEAN = {
    "gzip": gzip.compress(CLEAN.encode()),
    "csv": CLEAN.replace("\t", ","),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"')
    .replace("\t", ",")
    .replace('"1,234', '"1,234'),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and comment": "# by a pipeline\nLung cohort, 2024\n\n" + CLEAN,
    "padded title": "Lung cohort\t\t\n\t\t\n" + CLEAN + "\t\t\n",
    "stray spaces": CLEAN.replace("\t", " \t "),
    "trailing separators": CLEAN.replace("\n", "\t\n"),
    "header as a comment": "#" + CLEAN,
    "write.table": tsv('"s1" "s2" / "TP53" 1234.5 0.25 / "KRAS" 7 NA / "EGFR" 0 88.125'),
    "write.csv": CLEAN.replace("gene", '""').replace("\t", ","),
    "samples in rows": tsv("sample TP53 KRAS EGFR / s1 1234.5 7 0 / s2 0.25 NA 88.125"),
    "genes not first": tsv("s1 gene s2 / 1234.5 TP53 0.25 / 7 KRAS NA / 0 EGFR 88.125"),
    "row numbers": ",gene,s1,s2\n0,TP53,1234.5,0.25\n1,KRAS,7,\n2,EGFR,0,88.125\n",
    "notes and a total": tsv(
        "gene Entrez_Gene_Id s1 s2 remark / TP53 7157 1234.5 0.25 ok / KRAS 3845 7 NA low"
        " / EGFR 1956 0 88.125 ok / Total NA 1241.5 88.375 NA"
    ),
    "gene ids": CLEAN.replace("TP53", "ENSG00000141510.17").replace("KRAS", "3845"),
}


@pytest.mark.parametrize("dialect", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(dialect):
    expression = read(SAME_AS_CLEAN[dialect])

    assert (expression.kind, expression.units) == ("expression", "linear")
    assert expression.samples == ["s1", "s2"]
    assert expression.genes["gene"].to_list() == ["TP53", "KRAS", "EGFR"]
    np.testing.assert_array_equal(expression.values, VALUES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (CLEAN + "MYC\t3\n", "line 5: 2 cells, where the header has 3"),
        (CLEAN.replace("88.125", "high"), "line 4: 'high' under 's2' is not a finite number"),
        (CLEAN.replace("88.125", "-inf"), "line 4: '-inf' under 's2'"),
        (CLEAN.replace("s2", "s1"), "sample 's1' appears 2 times"),
        (CLEAN.replace("KRAS", '"KRAS'), "quotation mark is not closed"),
        (tsv("gene s1 / TP53 500 / KRAS -7"), "KRAS in s1 is -7"),
        (CLEAN.partition("\n")[2], "no header of sample names"),
        ("gene,value\n" + "TP53,50\n" * 30, "30 rows name only 1"),
        (CLEAN.encode("utf-16"), "not UTF-8 text"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut short"),
        (tsv("gene s1 / TP53 1,234 / KRAS 87"), "1,234 could stand for decimals or for thousands"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=f"file.tsv.*{message}"):
        read(content, "expression")


def test_the_decimal_option_settles_ambiguous_numbers():
    text = tsv("gene s1 / TP53 1,500 / KRAS 87")

    assert read(text, decimal="point").values[0, 0] == 1500
    assert read(text, decimal="comma").values[0, 0] == 1.5


def test_text_past_the_limit_is_refused_even_if_it_packs_small(monkeypatch):
    monkeypatch.setattr(lines, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="past the limit"):
        read(gzip.compress((CLEAN + "MYC\t1\t1\n" * 5000).encode()))


def test_blocks_join_up(monkeypatch, frames):
    monkeypatch.setattr(lines, "_BLOCK_CHARS", 20_000)
    expression = read(frames["expression"].to_csv())

    np.testing.assert_array_equal(expression.values, frames["expression"])


@pytest.mark.parametrize("size", [1, 20, 45])
def test_quoted_cells_and_line_numbers_carry_over_blocks(monkeypatch, size):
    monkeypatch.setattr(lines, "_BLOCK_CHARS", size)
    text = 'gene,description,s1\n"TP53","a, b\n\nc ""d""",50\n"",""\n# end\n"KRAS","e",7\n'

    assert read(text, "expression").values.tolist() == [[50], [7]]
    with pytest.raises(InputError, match="line 8: 'x'"):
        read(text + "MYC,f,x\n", "expression")


def test_a_file_without_a_header_may_start_with_an_unknown_gene():
    counts = read(tsv("5S_rRNA 289 / TP53 50 / KRAS 7"), name="biopsy.counts")

    assert (counts.samples, counts.values[0, 0]) == (["biopsy"], 289)
    assert read(tsv("Geneid 289 / TP53 50 / KRAS 7")).samples == ["289"]


def test_names_that_look_like_something_else_stay_text():
    expression = read(tsv("gene NA 007 1e5 / TP53 50 60 70 / KRAS 1 2 3"))

    assert expression.samples == ["NA", "007", "1e5"]


def test_one_sample_without_a_header_is_named_after_its_file():
    expression = read(tsv("TP53 50 / KRAS 7 / __no_feature 900"), name="biopsy.counts.gz")

    assert expression.samples == ["biopsy"]
    assert expression.values.tolist() == [[50], [7]]


def test_ids_are_mapped_merged_and_reported():
    expression = read(
        tsv(
            "gene s1 / ENSG00000182378.14 30 / ENSG00000182378.14_PAR_Y 4 / MLL3 5 / 2-Sep 6"
            " / A1BG|1 8 / nonesuch 9 / HER2 10 / ERBB2 11"
        )
    )

    assert dict(zip(expression.genes.rows(), expression.values[:, 0], strict=True)) == {
        ("PLCXD1", "PLCXD1"): 34,
        ("MLL3", "KMT2C"): 5,
        ("SEPTIN2", "SEPTIN2"): 6,
        ("A1BG", "A1BG"): 8,
        ("nonesuch", "NONESUCH"): 9,
        ("HER2", "HER2"): 10,
        ("ERBB2", "ERBB2"): 11,
    }
    assert expression.facts().items() >= {"n_merged": 1, "n_unmapped": 2, "n_renamed": 2}.items()


@pytest.mark.parametrize("n_samples", [1, 40])
@pytest.mark.parametrize("units", ["counts", "linear", "log", "zscore"])
def test_units_are_detected(frames, units, n_samples):
    counts = frames["expression"]
    log = np.log2(counts / counts.sum() * 1e4 + 0.1)
    zscores = log.sub(log.mean(axis=1), axis=0).div(log.std(axis=1), axis=0)
    scales = {"counts": counts, "linear": counts / 7, "log": log, "zscore": zscores}

    assert read(scales[units].iloc[:, :n_samples].to_csv()).units == units


def test_detected_units_can_be_overridden():
    assert read(tsv("gene s1 / TP53 5 / KRAS 12"), units="log").units == "log"


@pytest.mark.parametrize(
    "samples", [["S1"], ["S1", "P2", "C1", "A1"], ["1001", "1002", "1003", "1004"]]
)
def test_short_sample_names_are_not_taken_for_genes(samples):
    rows = "".join(f" / {name} 50 60 70" for name in samples)

    assert read(tsv(f"id TP53 KRAS EGFR{rows}")).samples == samples
    assert read(tsv(f"V1 {' '.join(samples)} / G1{' 50' * len(samples)}")).samples == samples


def test_the_orientation_can_be_given():
    assert read(tsv("id g1 g2 / a 50 60"), genes_in="columns").samples == ["a"]


def test_a_sample_may_start_with_a_hash():
    assert read(tsv("id TP53 KRAS EGFR / a 50 1 2 / #2 60 3 4") + "# the end\n").samples == [
        "a",
        "#2",
    ]
