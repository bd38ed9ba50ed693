import datetime

import pandas as pd
import pytest
from tests.support.reading import read, tarred, tsv, workbook, zipped

from genotell import InputError
from genotell.formats import archives
from genotell.formats.text import containers

ROWS = [["gene", "a", "b"], ["TP53", 50, 61], ["SEPTIN2", 7, 0]]
BODY = "TP53 50 61 / SEPTIN2 7 0"


def salmon(*rows):
    return tsv(
        "Name Length EffectiveLength TPM NumReads"
        + "".join(f" / {g} 9 8 {n + 0.5} {n}" for g, n in rows)
    )


SAME = {
    "xlsx": workbook(
        counts=[["My cohort"], [], *ROWS[:2], [datetime.date(2022, 9, 2), 7, 0]],
        notes=[["By the core facility"]],
    ),
    "parquet": pd.DataFrame({"a": [50, 7], "b": [61, 0]}, ["TP53", "SEPTIN2"]).to_parquet(),
    "zip": zipped(**{"x/counts.tsv": tsv(f"gene a b / {BODY}"), "__MACOSX/x/._counts.tsv": "junk"}),
    "tar": tarred(**{"x/counts.tsv": tsv(f"gene a b / {BODY}")}),
    "zipped xlsx": zipped(book=workbook(counts=ROWS)),
    "gct 1.2": tsv("#1.2 / 2 2 / Name Description a b / TP53 1 50 61 / SEPTIN2 2 7 0"),
    "gct 1.3": tsv(f"#1.3 / 2 2 0 2 / id a b / age 40 50 / sex f m / {BODY}"),
    "geo": tsv(
        f'!Series_title "x" / !series_matrix_table_begin / "ID_REF" "a" "b" / {BODY}'
        " / !series_matrix_table_end"
    ),
    "firehose": tsv(
        "Hybridization_REF a a b b / gene_id raw_count scaled_estimate raw_count scaled_estimate"
        " / TP53|7157 50 0.1 61 0.2 / ?|4735 7 0.3 0 0"
    ),
    "cbioportal": "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t50\t61\n\t4735\t7\t0\n",
    "salmon folders": zipped(
        **{
            "a/quant.sf": salmon(("TP53", 50), ("SEPTIN2", 7)),
            "a/cmd_info.json": "{}",
            "b/quant.sf": salmon(("SEPTIN2", 0), ("TP53", 61)),
        }
    ),
    "gdc download": zipped(
        **{
            "1/u.htseq.counts": tsv("TP53 50 / SEPTIN2 7 / __ambiguous 3"),
            "2/v.htseq.counts": tsv("TP53 61 / SEPTIN2 0 / __ambiguous 3"),
            "MANIFEST.txt": "id",
            "sheet.tsv": "File Name\tSample ID\nv.htseq.counts.gz\tb\nu.htseq.counts.gz\ta\n",
        }
    ),
}


@pytest.mark.parametrize("dialect", SAME)
def test_what_tools_write_reads_like_a_plain_matrix(dialect):
    expression = read(SAME[dialect])

    assert (expression.samples, expression.units) == (["a", "b"], "counts")
    assert expression.genes["symbol"].to_list() == ["TP53", "SEPTIN2"]
    assert expression.values.tolist() == [[50, 61], [7, 0]]


def test_another_measure_can_be_chosen():
    expression = read(salmon(("TP53", 50)), name="P1.quant.sf", measure="tpm")

    assert (expression.samples, expression.values.tolist()) == (["P1"], [[50.5]])


def test_a_workbook_with_several_sheets_asks_which():
    book = workbook(other=ROWS[:2], counts=ROWS)
    with pytest.raises(InputError) as raised:
        read(book)

    assert (raised.value.problem.option, raised.value.problem.choices) == (
        "sheet",
        ["other", "counts"],
    )
    assert read(book, sheet="counts").samples == ["a", "b"]


def test_numbered_probes_are_not_entrez_ids():
    expression = read("ID_REF,a\n" + "".join(f"{n},50\n" for n in range(1, 30)))

    assert set(expression.ids["match"]) == {"unmapped"}
    assert "not known human genes" in expression.notices[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tsv(f"#1.3 / 2 2 0 1 / id a b / {BODY}"), "declares 2 genes below 1 rows"),
        (tsv(f"#1.2 / 2 2 / id a b / {BODY}"), "declares 2 samples, but its header has 1"),
        (
            zipped(a=salmon(("TP53", 1)), b=salmon(("KRAS", 1))),
            "file.tsv/b: its genes are not those of",
        ),
        (
            zipped(a=tsv(f"g a b / {BODY}"), b=tsv(f"g c b / {BODY}")),
            "'b' is in file.tsv/a as well",
        ),
        (SAME["zip"][:-30], "archive is damaged"),
        (SAME["tar"][:-90], "damaged or cut short"),
        (SAME["parquet"][:-30], "Parquet file cannot be read"),
        (workbook(counts=[[], *ROWS, ["KRAS", 1, "?"]]), "line 5: '\\?' under 'b'"),
        (tsv("gene a / Trp53 50 / Kras 7"), "Trp53 are a mouse's"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,  # archives hold the time
)
def test_a_bad_file_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content, "expression")


@pytest.mark.parametrize(
    ("limit", "dialect"),
    [
        ("MAX_UNPACKED_BYTES", "zip"),
        ("MAX_UNPACKED_BYTES", "tar"),
        ("MAX_WORKBOOK_BYTES", "xlsx"),
        ("MAX_PARQUET_CELLS", "parquet"),
    ],
)
def test_limits_hold_before_anything_is_unpacked(monkeypatch, limit, dialect):
    monkeypatch.setattr(archives if dialect in ("zip", "tar") else containers, limit, 5)
    with pytest.raises(InputError, match="may hold"):
        read(SAME[dialect])
