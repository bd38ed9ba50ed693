"""The folder that a user takes away: TSV tables, ``run.json``, a report, methods and outputs."""

from pathlib import Path

from genotell.analyses.paper.methods import methods_of
from genotell.analyses.paper.report import render_report
from genotell.analyses.publishing import BIBTEX_FILE, METHODS_FILE, REPORT_FILE
from genotell.analyses.result import Result
from genotell.formats.tsv import write_tsv


def export(result: Result, folder: Path) -> None:
    """Write a result's files into an empty folder."""
    for name in (table.name for table in result.analysis.tables if table.exported):
        write_tsv(result.table(name).collect(), folder / f"{name}.tsv")
    for spec in result.analysis.files:
        (folder / spec.name).write_bytes(result.file(spec.name))
    methods = methods_of(result)
    texts = {
        METHODS_FILE: str(methods),
        BIBTEX_FILE: methods.bibtex,
        REPORT_FILE: render_report(result, methods),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    result.write_record_and_outputs(folder)
