"""Tables about samples: their patients, clinical sheets, and GSEA's class labels."""

import re

import polars as pl

from genotell.data.clinical import Clinical
from genotell.data.datasets import SampleSheet
from genotell.data.kinds import ReadOptions
from genotell.formats.kinds.lists import is_list, read_names
from genotell.formats.matrices.layout import feature_likeness
from genotell.formats.source import Source
from genotell.formats.text.lines import lines
from genotell.formats.text.numbers import MISSING, NUMBER, TOTAL, is_missing, looks_numeric
from genotell.formats.text.records import with_numbers
from genotell.formats.text.table import Table

_SAMPLE = (
    "sample", "samples", "sample_id", "sample_name", "sample_identifier", "Tumor_Sample_Barcode",
    "bcr_sample_barcode", "barcode", "cell", "cell_barcode", "cell_id", "array", "array_name",
)  # fmt: skip
_PATIENT = (
    "patient", "patient_id", "patient_identifier", "bcr_patient_barcode", "case_submitter_id",
    "case", "case_id", "subject", "subject_id", "donor",
)  # fmt: skip
# Unlike in a matrix, "-" and "none" are answers here.
_UNKNOWN = (
    r"(?i)^(|#?n/?a|nan|null|'?--|\[(not \w+|unknown|discrepancy)\]"
    r"|#(div/0|value|num|ref|null)!|#name\?)$"
)
_QUANTITY = re.compile(rf"(?!0\d|.*(\.\d\d?\.|,\d\d?,)){NUMBER}")
_MOST_NUMERIC_COLUMNS = 40


def is_clinical(table: Table) -> bool:
    """Whether the rows are samples or patients, and the columns are not genes."""
    rows = [row.cells for row in table.head[:50]]
    if not rows or feature_likeness(table.header[1:]) > 0.5:
        return False
    key = table.find(*_SAMPLE, *_PATIENT)
    columns = [[row[n] for row in rows if n < len(row)] for n in range(len(table.header))]
    if any(
        feature_likeness(columns[n]) > 0.5
        for n in (range(len(columns)) if key is None else {0, key})
    ):
        return False
    n_text = sum(not all(map(looks_numeric, column)) for column in columns[1:])
    if key is None:
        return 2 * n_text >= len(columns) - 1
    is_narrow = len(columns) <= _MOST_NUMERIC_COLUMNS
    return bool(n_text) or (is_narrow and not table.header[-1].upper().startswith("TCGA"))


def names_only_patients(table: Table) -> bool:
    """Whether the table gives each sample's patient, and nothing else."""
    n_named = sum(map(bool, table.header))
    return n_named == 2 and None not in (table.find(*_SAMPLE), table.find(*_PATIENT))


def read_sample_sheet(table: Table, options: ReadOptions) -> SampleSheet:
    """Read one name a line, or a table with a column of samples and perhaps one of patients."""
    if len(table.header) == 1 or is_list(table):
        return SampleSheet(samples=read_names(table, _SAMPLE + _PATIENT), patients={})
    rows = _named_rows(table)
    return SampleSheet(
        samples=rows["sample"].unique(maintain_order=True).to_list(),
        patients=_patients(table, rows),
    )


def read_clinical(table: Table, options: ReadOptions) -> Clinical:
    """Read a row for each sample or patient. A column of nothing but numbers becomes numeric."""
    key, notices = _key(table), []
    names = {f"column {n}": name for n, name in enumerate(table.header) if name and n != key}
    rows = _named_rows(table, **{alias: int(alias.split()[1]) for alias in names})
    patients = _patients(table, rows)
    rows = rows.unique(["sample", *names], keep="first", maintain_order=True)
    if (repeats := rows.filter(~pl.col("sample").is_first_distinct())).height:
        raise table.source.error(
            f"{repeats['sample'][0]!r} has an earlier row with other values.",
            line=repeats["line"][0],
            code="duplicate_sample",
            hint="Give each sample one row.",
        )
    if twice := [name for name in set(names.values()) if list(names.values()).count(name) > 1]:
        raise table.source.error(
            f"two columns are called {min(twice)!r}.",
            line=table.first_row.line,
            code="duplicate_column",
        )
    cells = pl.col(list(names))
    rows = rows.with_columns(pl.when(~cells.str.contains(_UNKNOWN)).then(cells).name.keep())
    numeric = [name for name in names if _holds_numbers(rows[name])]
    rows = with_numbers(table, rows, numeric, options.decimal)
    if mostly := [names[name] for name in names if _mostly_numbers(rows[name])]:
        notices.append(f"These columns are text, as not all is a number: {', '.join(mostly[:10])}.")
    # A column of that name is the key wherever a clinical table is shown.
    shown = [f"{name} (2)" if name == "sample" else name for name in names.values()]
    return Clinical(
        samples=rows["sample"].to_list(),
        patients=patients,
        columns=pl.DataFrame(dict(zip(shown, rows.select(list(names)), strict=True))),
        notices=notices,
    )


def _key(table: Table) -> int:
    found = table.find(*_SAMPLE, *_PATIENT, "id", "x")  # the last is R's
    return 0 if found is None else found


def _named_rows(table: Table, **more: int) -> pl.DataFrame:
    if (patient := table.find(*_PATIENT)) not in (None, key := _key(table)):
        more["patient"] = patient or 0
    is_named = ~is_missing(pl.col("sample")) & ~pl.col("sample").str.contains(TOTAL)
    if not (rows := table.columns(sample=key, **more).filter(is_named)).height:
        raise table.source.error("no row names a sample.", code="empty_file")
    return rows


def _patients(table: Table, rows: pl.DataFrame) -> dict[str, str]:
    patients: dict[str, str] = {}
    if "patient" not in rows.columns:
        return patients
    named = rows.filter(~is_missing(pl.col("patient")), ~pl.col("patient").str.contains(_UNKNOWN))
    for line, sample, name in named.select("line", "sample", "patient").iter_rows():
        if patients.setdefault(sample, name) != name:
            raise table.source.error(
                f"sample {sample!r} belongs to both {patients[sample]!r} and {name!r}.",
                line=line,
                code="duplicate_sample",
            )
    return patients


def _holds_numbers(cells: pl.Series) -> bool:
    """Codes such as 007, and dates such as 1.2.2020, do not count."""
    known = [cell for cell in cells.drop_nulls().unique() if cell.upper() not in MISSING]
    return bool(known) and all(map(_QUANTITY.fullmatch, known))


def _mostly_numbers(cells: pl.Series) -> bool:
    if cells.dtype != pl.String or cells.n_unique() < 20:
        return False
    is_number = cells.drop_nulls().str.contains(f"^{NUMBER}$")
    return 0.9 * len(is_number) < is_number.sum() < len(is_number)


def is_class_labels(table: Table) -> bool:
    """Whether the file starts as a CLS does."""
    first = next(lines(table.source.start)).text.strip(" \t,;")
    return bool(re.fullmatch(r"(?i)#numeric|\d+\s+\d+\s+1", first))


def read_class_labels(source: Source) -> Clinical:
    """Read a CLS file: a class for each sample, or named rows of numbers."""
    head, *body = [text.replace("#", "# ", 1).split() for _, text in lines(source)]
    columns: dict[str, pl.Series] = {}
    try:
        if head[0] == "#":
            for name, values in zip(body[::2], body[1::2], strict=True):
                columns[" ".join(name[1:])] = pl.Series(values).cast(pl.Float64)
        else:
            classes, labels = body[0][1:], [label for row in body[1:] for label in row]
            columns["class"] = pl.Series(_class_names(classes, labels))
            if len(labels) != int(head[0]):
                raise ValueError(f"it declares {head[0]} samples, but labels {len(labels)}")
        table = pl.DataFrame(columns)
    except (IndexError, ValueError, pl.exceptions.PolarsError) as error:
        raise source.error(f"it is not a sound CLS file: {error}.", code="damaged") from error
    return Clinical(
        samples=[str(number + 1) for number in range(table.height)],
        patients={},
        columns=table,
        by_position=True,
        notices=["The labels pair with the samples of a matrix by position."],
    )


def _class_names(classes: list[str], labels: list[str]) -> list[str]:
    """Labels are the names themselves, or codes for them."""
    codes = list(dict.fromkeys(labels))
    if set(codes) <= set(classes):
        return labels
    # GenePattern numbers the classes, but GSEA takes them in order of appearance.
    if len(codes) != len(classes) or (
        all(map(str.isdigit, codes)) and codes != sorted(codes, key=int)
    ):
        raise ValueError(
            f"the labels {', '.join(codes)} do not follow the classes {', '.join(classes)}; "
            "write each sample's class by name"
        )
    return [classes[codes.index(label)] for label in labels]
