"""Datasets: taking uploads in, reading them again, and seeing how they match."""

import hashlib
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import polars as pl
from sqlalchemy import String, cast, delete, false, or_, select

from genotell.analyses.screen import SCREEN
from genotell.data import datasets as values
from genotell.data.cells import Cells
from genotell.data.clinical import Clinical
from genotell.data.grouping import as_labels
from genotell.data.kinds import Kind, ReadOptions
from genotell.data.matching import DNA, match_cohort, match_genes
from genotell.errors import ConflictError, InputError
from genotell.formats.archives import zipped
from genotell.formats.saved import load_dataset
from genotell.formats.source import Source
from genotell.formats.tcga import find_cohort
from genotell.jobs.imports import import_parameters, new_upload, queue_import
from genotell.jobs.messages import UPLOAD
from genotell.services.caller import Caller
from genotell.services.quotas import check_room, over_quota
from genotell.states import ACTIVE
from genotell.store.files import project_key, run_key, upload_key
from genotell.store.models import IMPORT, Dataset, Project, Run, Shard, new_id

_MOST_LEVELS = 40


def list_datasets(caller: Caller, project_id: str) -> Sequence[Dataset]:
    """A project's uploads and the outputs of its finished runs, newest first."""
    in_project = select(Dataset).filter_by(project_id=caller.get(Project, project_id).id)
    in_project = in_project.join(Run).where((Run.kind == IMPORT) | (Run.state == "succeeded"))
    return caller.session.scalars(in_project.order_by(Dataset.created_at.desc())).all()


def upload(
    caller: Caller,
    project_id: str,
    name: str,
    chunks: Iterable[bytes],
    kind: Kind | None,
    options: ReadOptions,
) -> Dataset:
    """Keep a file and queue its import. The same upload again gives the same dataset."""
    project, room = caller.get(Project, project_id, "editor"), check_room(caller)
    caller.session.commit()  # no transaction stays open while the bytes arrive
    files, run_id, digest = caller.store.files, new_id(), hashlib.sha256()
    try:
        with tempfile.TemporaryDirectory(dir=files.scratch) as scratch:
            with (received := Path(scratch, "upload")).open("wb") as file:
                for chunk in chunks:
                    if file.tell() + len(chunk) > room:
                        raise over_quota(caller)
                    file.write(chunk)
                    digest.update(chunk)
                size = file.tell()
            files.keep(upload_key(project.id, run_id), received)
        return _register(
            caller,
            project.id,
            run_id,
            name,
            digest.hexdigest(),
            size,
            import_parameters(kind, options),
        )
    finally:
        caller.session.rollback()
        if not caller.session.scalar(select(Run.id).filter_by(id=run_id)):
            is_project_gone = not caller.session.scalar(select(Project.id).filter_by(id=project_id))
            files.remove(
                project_key(project_id) if is_project_gone else run_key(project_id, run_id)
            )


def fetch_tcga(caller: Caller, project_id: str, cohort: str) -> Dataset:
    """Queue the download of a TCGA study, whose parts then become datasets."""
    project, cohort = caller.get(Project, project_id, "editor"), find_cohort(cohort)
    check_room(caller)
    parameters = import_parameters("study", ReadOptions(), tcga=cohort)
    return _register(caller, project.id, new_id(), f"TCGA {cohort}", "", 0, parameters)


def _register(
    caller: Caller,
    project_id: str,
    run_id: str,
    name: str,
    sha256: str,
    size: int,
    parameters: dict[str, Any],
) -> Dataset:
    """Queue an import, unless the project has the same one. It replaces one that failed."""
    caller.locked_project(project_id, "editor")
    identity = {"project_id": project_id, "name": name, "sha256": sha256}
    imports = select(Dataset).filter_by(**identity, output=UPLOAD)
    failed = []
    for same in caller.session.scalars(imports).all():
        if same.run.state in ("failed", "cancelled"):
            failed.append(run_key(project_id, same.run_id))
            caller.session.delete(same.run)
        elif same.run.parameters == parameters:
            return same
    dataset = new_upload(caller.session, run_id, **identity, user_id=caller.user.id, size=size)
    queue_import(caller.session, dataset, parameters)
    caller.commit("imported", name, project_id)
    for key in failed:
        caller.store.files.remove(key)
    return dataset


def read_again(caller: Caller, dataset_id: str, kind: Kind | None, options: ReadOptions) -> Dataset:
    """Import an upload afresh, with other options. Finished runs keep their results."""
    dataset, files = _idle_upload(caller, dataset_id), caller.store.files
    if not files.exists(upload_key(dataset.project_id, dataset.run_id)):
        raise ConflictError(f"The file of {dataset.name} was not kept.", hint="Upload it again.")
    caller.session.execute(delete(Shard).filter_by(run_id=dataset.run_id))
    run, superseded = dataset.run, dataset.run.folder
    run.state, run.progress, run.problem, run.folder = "queued", 0, None, None
    dataset.published = False
    queue_import(caller.session, dataset, run.parameters | import_parameters(kind, options))
    caller.commit("read again", dataset.name, dataset.project_id)
    if superseded:
        files.remove(superseded)
    return dataset


def delete_dataset(caller: Caller, dataset_id: str) -> None:
    """Delete an upload and its files. Finished runs keep their results."""
    run = _idle_upload(caller, dataset_id).run
    caller.session.delete(run)
    caller.commit("deleted", run.name, run.project_id)
    caller.store.files.remove(run_key(run.project_id, run.id))


def dependents(caller: Caller, datasets: Sequence[Dataset]) -> list[Run]:
    """The runs that were given any of `datasets`, in any project."""
    names_one = or_(false(), *(cast(Run.inputs, String).contains(each.id) for each in datasets))
    return list(caller.session.scalars(select(Run).where(names_one).order_by(Run.created_at)))


def refuse_if_in_use(caller: Caller, datasets: Sequence[Dataset]) -> None:
    """Raise if an unfinished run reads any of `datasets`."""
    for run in dependents(caller, datasets):
        if run.state in ACTIVE:
            user = f"the run {run.name}" if caller.role_in(run.project_id) else "someone else's run"
            raise ConflictError(f"It is in use by {user}.", hint="Wait for that, or cancel it.")


def _idle_upload(caller: Caller, dataset_id: str) -> Dataset:
    dataset = caller.get(Dataset, dataset_id, "editor")
    if caller.run_to_change(dataset.run_id).kind != IMPORT:
        raise ConflictError(f"{dataset.name} belongs to the run that made it, and goes with that.")
    if dataset.run.state != "failed":  # runs that wait for a failed import are about to fail too
        refuse_if_in_use(caller, [dataset])
    return dataset


def _folder(caller: Caller, dataset_id: str) -> Path:
    dataset = caller.get(Dataset, dataset_id)
    if dataset.run.folder is None:
        raise ConflictError(f"{dataset.name} has not been read.")
    return caller.store.files.fetch(f"{dataset.run.folder}/{dataset.output}")


def contents_of(caller: Caller, dataset_id: str) -> values.Dataset:
    """A dataset that has been read."""
    return load_dataset(_folder(caller, dataset_id))


def archive(caller: Caller, dataset_id: str) -> IO[bytes]:
    """A dataset as it is stored, in one file that can be uploaded again."""
    folder, dataset = _folder(caller, dataset_id), caller.get(Dataset, dataset_id)
    caller.commit("downloaded", dataset.name, dataset.project_id)
    return zipped(Source.from_path(folder), caller.store.files.scratch)


def clinical_columns(caller: Caller, dataset_id: str) -> dict[str, list[str]]:
    """Each clinical column with its values, or with none if it has too many to choose from."""
    match contents_of(caller, dataset_id):
        case Clinical(columns=columns) | Cells(metadata=pl.DataFrame() as columns):
            levels = {column.name: column.drop_nulls().unique().sort() for column in columns}
        case _:
            levels = {}
    return {
        name: as_labels(found).to_list() if len(found) <= _MOST_LEVELS else []
        for name, found in levels.items()
    }


def match(
    caller: Caller, inputs: Mapping[str, str]
) -> tuple[pl.DataFrame, dict[str, values.Facts]]:
    """How a screen would pair up the samples of these datasets, and the genes that they share."""
    specs = {name: spec for name, (spec, _) in SCREEN.slots(inputs).items()}
    contents: dict[str, Any] = {name: contents_of(caller, inputs[name]) for name in specs}
    for name, spec in specs.items():
        if contents[name].kind not in spec.kinds:
            raise InputError(f"The {name} input must be {spec.kind}.", code="bad_inputs")
    if isinstance(contents["expression"], Cells):
        contents["expression"] = contents["expression"].as_expression()
    genes = {n: match_genes(contents["expression"], contents[n]) for n in DNA if n in contents}
    return match_cohort(**contents), genes
