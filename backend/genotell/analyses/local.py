"""Running an analysis in this process, from files or data frames."""

import os
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genotell.analyses.declaration import Analysis, Input, OnProgress
from genotell.analyses.pipeline import Job, run_whole
from genotell.analyses.publishing import kind_of_run_in
from genotell.analyses.record import InputRecord
from genotell.analyses.result import Result
from genotell.data.datasets import Dataset
from genotell.data.kinds import Kind, ReadOptions
from genotell.errors import InputError
from genotell.formats import artifact
from genotell.formats.datasets import read_dataset
from genotell.formats.paths import source_for
from genotell.formats.source import MANIFEST, Source

_MAKERS: dict[int, str] = {}
"""The kind of run that made each output that is still in memory, by the output's `id`."""


def run_locally(
    analysis: Analysis, arguments: Mapping[str, Any], *, threads: int, progress: OnProgress
) -> Result:
    """Run with `arguments` that mix inputs, options for reading them, and parameters."""
    job = prepare_job(analysis, arguments, threads=threads, progress=progress)
    result = run_whole(analysis, job)
    for output in result.outputs.values():
        _MAKERS[id(output)] = analysis.kind
        weakref.finalize(output, _MAKERS.pop, id(output), None)
    return result


def prepare_job(
    analysis: Analysis, arguments: Mapping[str, Any], *, threads: int, progress: OnProgress
) -> Job[Any]:
    """Check the parameters and read the inputs."""
    slots, options, parameters = analysis.sort_arguments(arguments)
    datasets, records = {}, {}
    for slot, (spec, value) in slots.items():
        progress(0, f"Reading {spec.title.lower()}")
        datasets[slot], records[slot] = _read(slot, spec, value, spec.reading(options))
    return Job.of(analysis, datasets, records, parameters, threads, progress)


def _read(slot: str, spec: Input, value: Any, options: ReadOptions) -> tuple[Dataset, InputRecord]:
    if isinstance(value, Dataset):
        if value.kind not in spec.kinds:
            raise InputError(f"{spec.name} must be {spec.kind}, not {value.kind}.")
        with tempfile.TemporaryDirectory() as scratch:
            artifact.save(value, folder := Path(scratch, "saved"))
            dataset, name, sha256 = value, slot, Source.from_path(folder).sha256()
        path, made_by = None, _MAKERS.get(id(value))
    else:
        source, reading = source_of(
            value, spec.kind, options, name=slot, one_of_several=spec.repeated
        )
        dataset = read_dataset(source, spec.kind, reading)
        name, sha256, path, made_by = source.name, source.sha256(), None, None
        if source.path:
            path = _shortened(Path(value).expanduser().absolute())
            if (source.path / MANIFEST).is_file():
                made_by = kind_of_run_in(source.path.absolute().parent)
    return dataset, InputRecord(
        name=name,
        sha256=sha256,
        facts=dataset.facts(),
        given_as="file" if path else "value",
        path=path,
        options={} if made_by else options.model_dump(include=spec.options, exclude_none=True),
        made_by=made_by,
    )


def _shortened(path: Path) -> str:
    """From the working folder or from ``~``, so that a report does not name the user's account."""
    for base, start in ((Path.cwd(), ""), (os.environ.get("HOME", "~"), "~/")):
        if path.is_relative_to(base):
            return f"{start}{path.relative_to(base)}"
    return str(path)


def source_of(
    value: Any, kind: Kind | None, options: ReadOptions, *, name: str, one_of_several: bool = False
) -> tuple[Source, ReadOptions]:
    """A path or a data frame, and the options to read it with. `name` is for a frame."""
    if isinstance(value, str | os.PathLike):
        return source_for(Path(value).expanduser(), kind, one_of_several=one_of_several), options
    from genotell.formats.frames import frame_source

    return frame_source(value, name), options.model_copy(update={"decimal": "point"})
