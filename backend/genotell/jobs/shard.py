"""The process that does shards' work, one at a time. It knows nothing of the database.

It is started ahead of need, and waits with its imports done for assignments on standard input.
When that pipe closes, its supervisor is gone, and it stops.
"""

import os
import resource
import signal
import sys
import tempfile
import threading
import traceback
import uuid
from pathlib import Path
from queue import SimpleQueue

from genotell.analyses.declaration import OnProgress
from genotell.analyses.pipeline import Job, Part, run_part, stages_of
from genotell.analyses.registry import REGISTRY
from genotell.analyses.result import Result
from genotell.data.datasets import Dataset
from genotell.data.kinds import ReadOptions
from genotell.errors import GenotellError, InputError, Problem
from genotell.formats import artifact, tcga
from genotell.formats.datasets import open_dataset
from genotell.formats.paths import sample_named_after
from genotell.formats.saved import load_dataset
from genotell.formats.source import Source
from genotell.formats.study import Member
from genotell.garbage import collect_seldom
from genotell.genome.names import identify
from genotell.jobs.messages import (
    UPLOAD,
    Assignment,
    InputSource,
    Outcome,
    Output,
    Progress,
    Report,
    Split,
    StudyFile,
)
from genotell.store.files import Files, open_files, size_of, upload_key

# A process that has grown past this is replaced, so that its memory goes back to the machine.
_LARGEST_KEPT = 600 * 2**20


def import_upload(work: Assignment, files: Files, say: OnProgress) -> Outcome:
    """Read an uploaded or a fetched file, and store it as a typed dataset."""
    upload, out = work.sources[UPLOAD], files.place(work.out)
    name = upload.record.name
    if cohort := work.parameters.get("tcga"):
        say(0, f"Fetching {name}")
        path, limit = work.scratch / "download", work.max_upload_bytes
        tcga.download(work.tcga_source, cohort, path, most_bytes=limit, progress=say)
    else:
        path = files.fetch(upload.path)
    say(0.8 if cohort else 0.1, f"Reading {name}")
    options = ReadOptions.model_validate(work.parameters["options"])
    opened = open_dataset(Source.from_path(path, name), work.parameters["kind"], options)
    try:
        dataset = opened.read()
    except InputError as error:
        return Outcome(problem=error.problem, kind=opened.kind)
    artifact.save(dataset, out / UPLOAD)
    parts = [_take_out(work, files, member, name) for member in opened.members]
    return Outcome(
        outputs={UPLOAD: _describe(dataset, out / UPLOAD, upload.record.sha256)}, study_files=parts
    )


def _take_out(work: Assignment, files: Files, member: Member, study: str) -> StudyFile:
    member.write(path := work.scratch / "member")
    part = StudyFile(
        run_id=uuid.uuid4().hex,
        name=f"{sample_named_after(study)} {member.source.file_name}"[:255],
        sha256=Source.from_path(path).sha256(),
        size=size_of(path),
        kind=member.kind,
        options=member.options,
    )
    files.keep(upload_key(work.project_id, part.run_id), path)
    return part


def analyse(work: Assignment, files: Files, say: OnProgress) -> Outcome:
    """Run this shard's part of an analysis."""
    analysis, out = REGISTRY[work.kind], files.place(work.out)
    job = Job.of(
        analysis,
        {slot: _load(files, source) for slot, source in work.sources.items()},
        {slot: source.record for slot, source in work.sources.items()},
        analysis.parameters.model_validate(work.parameters),
        work.threads,
        say,
    )
    part, finished = Part(work.stage, work.part, work.n_parts), [*map(files.fetch, work.finished)]
    ending = run_part(
        analysis, job, part, finished=finished, out=out, shard_seconds=work.shard_seconds
    )
    if not isinstance(ending, Result):
        return Outcome(split=ending and Split(stage=ending.stage, n_parts=ending.n_parts))
    ending.store(out)
    outputs = {name: _describe(value, out / name) for name, value in ending.outputs.items()}
    return Outcome(outputs=outputs, record=ending.record)


def _load(files: Files, source: InputSource) -> Dataset:
    dataset = load_dataset(files.fetch(source.path), source.record.name)
    return dataset.anonymous() if source.is_borrowed else dataset


def _describe(dataset: Dataset, folder: Path, sha256: str | None = None) -> Output:
    return Output(
        kind=dataset.kind,
        facts=dataset.facts(),
        notices=dataset.notices,
        sha256=sha256 or Source.from_path(folder).sha256(),
        size=size_of(folder),
    )


def attempt(work: Assignment, say: OnProgress) -> Outcome:
    """Do the work. An exception would only recur, so it ends the run with a reason."""
    try:
        work.scratch.mkdir(parents=True)
        tempfile.tempdir = str(work.scratch)
        files = open_files(work.home, work.storage_url, work.scratch)
        outcome = (import_upload if UPLOAD in work.sources else analyse)(work, files, say)
        if (out := files.place(work.out)).exists():
            outcome.size = size_of(out)
            files.keep(work.out, out)
        return outcome
    except GenotellError as error:
        problem = error.problem
    except MemoryError:
        problem = Problem(code="out_of_memory", message="The machine ran out of memory.")
    except OSError as error:
        message = f"The server could not use its disk: {error.strerror or error}."
        problem = Problem(code="storage_error", message=message, hint="Retry once that is fixed.")
    except Exception as error:
        traceback.print_exc()
        message = f"Genotell failed unexpectedly, with {type(error).__name__}: {str(error)[:300]}"
        problem = Problem(code="internal_error", message=message, hint="The server's log has more.")
    return Outcome(problem=problem)


def _listen(assignments: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        assignments.put(line)
    os._exit(1)


def main() -> None:
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the supervisor to handle
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # keeps stray prints out of the reports
    assignments: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[assignments], daemon=True).start()
    for analysis in REGISTRY.values():
        if analysis.queue == "quick":
            stages_of(analysis)
    identify(["TP53"])

    def send(report: Report) -> None:
        print(report.model_dump_json(), file=reports, flush=True)

    def say(share: float, message: str) -> None:
        send(Report(progress=Progress(share=share, message=message)))

    while True:
        outcome = attempt(Assignment.model_validate_json(assignments.get()), say)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak_bytes = peak if sys.platform == "darwin" else peak * 1024
        send(Report(outcome=outcome, can_go_on=peak_bytes < _LARGEST_KEPT))


if __name__ == "__main__":
    main()
