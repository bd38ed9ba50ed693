"""Runs: submitting and steering them, and reading their results."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from genotell.analyses.export import export
from genotell.analyses.inputs import short_name
from genotell.analyses.record import InputRecord
from genotell.analyses.registry import find_analysis
from genotell.analyses.result import Result
from genotell.errors import ConflictError, NotFoundError, validated
from genotell.formats.archives import zipped
from genotell.formats.source import Source
from genotell.jobs import lifecycle
from genotell.jobs.provenance import input_record
from genotell.services.caller import Caller
from genotell.services.datasets import refuse_if_in_use
from genotell.services.quotas import check_room
from genotell.services.sharing import usable_dataset
from genotell.store.files import run_key
from genotell.store.models import IMPORT, Dataset, LogLine, Project, Run


def list_runs(caller: Caller, project_id: str) -> Sequence[Run]:
    """A project's analyses, newest first."""
    runs = (
        select(Run)
        .filter_by(project_id=caller.get(Project, project_id).id)
        .where(Run.kind != IMPORT)
    )
    return caller.session.scalars(
        runs.options(selectinload(Run.outputs)).order_by(Run.created_at.desc())
    ).all()


def submit(
    caller: Caller,
    project_id: str,
    kind: str,
    inputs: Mapping[str, str | list[str]],
    parameters: Mapping[str, Any],
    name: str | None = None,
    idempotency_key: str | None = None,
) -> Run:
    """Queue a run, which waits for any input that is still being imported or made.

    The same request with the same `idempotency_key` gives the run that it made the first time.
    """
    project, analysis = caller.locked_project(project_id, "editor"), find_analysis(kind)
    settings = validated(analysis.parameters, parameters).model_dump(mode="json")
    keyed = select(Run).filter_by(user_id=caller.user.id, idempotency_key=idempotency_key)
    if idempotency_key and (run := caller.session.scalar(keyed)):
        if (run.project_id, run.kind, run.inputs, run.parameters) != (
            project.id,
            kind,
            inputs,
            settings,
        ):
            raise ConflictError("That idempotency key was used for another request.")
        return run
    check_room(caller)
    datasets = {
        slot: usable_dataset(caller, id_) for slot, (_, id_) in analysis.slots(inputs).items()
    }
    subject = analysis.input_of("expression" if "expression" in datasets else next(iter(datasets)))
    names = [each.name for slot, each in datasets.items() if analysis.input_of(slot) == subject]
    run = Run(
        project_id=project.id,
        user_id=caller.user.id,
        kind=kind,
        name=name or default_name(analysis.title, names),
        queue=analysis.queue,
        inputs=dict(inputs),
        parameters=settings,
        idempotency_key=idempotency_key,
    )
    run.outputs = [
        Dataset(project_id=project.id, name=run.name, output=name, kind=made, sha256="", size=0)
        for name, made in analysis.outputs.items()
    ]
    caller.session.add(run)
    caller.session.flush()
    lifecycle.start_if_ready(caller.session, run, caller.store.settings.memory_bytes)
    caller.commit(f"started {kind}", run.name, project.id)
    return run


def default_name(title: str, datasets: Sequence[str]) -> str:
    """A run is named after the files that its data began in, and not after the runs between.

    >>> default_name("Pan-cancer view", ["Alteration screen of GBM", "LUAD.tsv.gz"])
    'Pan-cancer view of GBM and LUAD'
    >>> default_name("Cohort overview", ["GBM.tsv", "LUAD.tsv", "LUSC.tsv"])
    'Cohort overview of GBM and 2 more'
    """
    first, *rest = (short_name(name)[:70] for name in datasets)
    others = [f"{len(rest)} more"] if rest[1:] else rest
    return f"{title} of {' and '.join([first, *others])}"


def get_run(caller: Caller, run_id: str) -> Run:
    """An analysis. Imports are reached through their datasets."""
    if (run := caller.get(Run, run_id)).kind == IMPORT:
        raise NotFoundError("There is no such run.")
    return run


def cancel(caller: Caller, run_id: str) -> Run:
    """Stop a run, within a second even in native code."""
    run = caller.run_to_change(get_run(caller, run_id).id)
    lifecycle.cancel(caller.session, run)
    caller.commit("cancelled", run.name, run.project_id)
    return run


def cancel_as_admin(caller: Caller, run_id: str) -> None:
    """Stop a run of any project, without seeing anything of it."""
    caller.require_admin()
    if not (run := run_id.isalnum() and lifecycle.locked(caller.session, run_id)):
        raise NotFoundError("There is no such run.")
    lifecycle.cancel(caller.session, run)
    caller.commit("cancelled, as an administrator,", run.name, run.project_id)


def retry(caller: Caller, run_id: str) -> Run:
    """Queue a failed or cancelled run again."""
    run = caller.run_to_change(get_run(caller, run_id).id)
    check_room(caller)
    lifecycle.retry(caller.session, caller.store.files, run)
    caller.commit("retried", run.name, run.project_id)
    return run


def delete_run(caller: Caller, run_id: str) -> None:
    """Delete a run, with its results and the datasets that it made."""
    run = caller.run_to_change(get_run(caller, run_id).id)
    refuse_if_in_use(caller, run.outputs)
    caller.session.delete(run)
    caller.commit("deleted", run.name, run.project_id)
    caller.store.files.remove(run_key(run.project_id, run.id))


def read_log(caller: Caller, run_id: str) -> Sequence[LogLine]:
    """What a run has reported, oldest first."""
    lines = select(LogLine).filter_by(run_id=get_run(caller, run_id).id).order_by(LogLine.id)
    return caller.session.scalars(lines).all()


def open_result(caller: Caller, run_id: str) -> Result:
    """The result of a run that has succeeded."""
    kind, folder = _result_of(caller, run_id)
    return Result.open(find_analysis(kind), folder)


def result_to_report(caller: Caller, run_id: str) -> Result:
    """`open_result`, with what an earlier release did not record of inputs that are unchanged."""
    result, sources = open_result(caller, run_id), get_run(caller, run_id).sources or {}
    slots = result.analysis.slots(get_run(caller, run_id).inputs)

    def completed(slot: str, record: InputRecord) -> InputRecord:
        dataset = caller.session.get(Dataset, slots[slot][1]) if record.options is None else None
        is_same = dataset and sources[slot]["path"] == f"{dataset.run.folder}/{dataset.output}"
        return input_record(dataset) if dataset and is_same else record

    inputs = {slot: completed(slot, record) for slot, record in result.record.inputs.items()}
    return replace(result, record=result.record.model_copy(update={"inputs": inputs}))


def _result_of(caller: Caller, run_id: str) -> tuple[str, Path]:
    run = get_run(caller, run_id)
    if run.folder is None:
        raise ConflictError(f"The run has no results: its state is {run.state}.")
    return run.kind, caller.store.files.fetch(run.folder)


def figure_json(caller: Caller, run_id: str, name: str, view: dict[str, str]) -> str:
    """A figure, for Plotly. A result never changes, so the latest figures are remembered."""
    return _drawn(*_result_of(caller, run_id), name, tuple(sorted(view.items())))


@lru_cache(maxsize=256)
def _drawn(kind: str, folder: Path, name: str, view: tuple[tuple[str, str], ...]) -> str:
    figure = Result.open(find_analysis(kind), folder).figure(name, **dict(view))
    return figure.to_json(validate=False)


def archive(caller: Caller, run_id: str) -> IO[bytes]:
    """The files that ``genotell run`` would write, zipped into a file that goes when closed."""
    result, files = result_to_report(caller, run_id), caller.store.files
    run = get_run(caller, run_id)
    caller.commit("downloaded", run.name, run.project_id)
    with tempfile.TemporaryDirectory(dir=files.scratch) as folder:
        export(result, Path(folder))
        return zipped(Source.from_path(Path(folder)), files.scratch)
