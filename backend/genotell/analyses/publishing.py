"""Putting a run's files into the user's folder, without harming what is there."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genotell.analyses.declaration import Analysis
from genotell.errors import InputError

RECORD_FILE = "run.json"
REPORT_FILE = "report.html"
METHODS_FILE = "methods.txt"
BIBTEX_FILE = "methods.bib"


@contextmanager
def publishing(analysis: Analysis, out: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `out` once all is well.

    They may replace an earlier run of the same kind, but nothing else. That is checked on entry,
    so that a long run is not wasted.
    """
    names = [*(f"{table.name}.tsv" for table in analysis.tables), *analysis.outputs]
    names += [file.name for file in analysis.files]
    names += [METHODS_FILE, BIBTEX_FILE, REPORT_FILE, RECORD_FILE]
    taken = [name for name in names if (out / name).exists()]
    if taken and kind_of_run_in(out) != analysis.kind:
        raise InputError(
            f"{out / taken[0]} exists and is not from an earlier {analysis.kind} run.",
            code="would_overwrite",
            hint="Choose another folder.",
        )
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as scratch:
            yield Path(scratch)
            for name in names:
                if (out / name).is_dir():
                    shutil.rmtree(out / name)
                if Path(scratch, name).exists():
                    Path(scratch, name).replace(out / name)
                else:
                    (out / name).unlink(missing_ok=True)
    finally:
        if is_new and not any(out.iterdir()):
            out.rmdir()


def kind_of_run_in(folder: Path) -> str | None:
    """The kind of run that wrote a folder, if any did."""
    try:
        return str(json.loads((folder / RECORD_FILE).read_bytes())["kind"])
    except OSError, ValueError, LookupError, TypeError:
        return None
