"""Running an analysis's stages, in one process or as shards in many."""

import math
import platform
import zlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Self, get_type_hints

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from genotell import __version__
from genotell.analyses.declaration import Analysis, OnProgress, Parameters
from genotell.analyses.inputs import arrange
from genotell.analyses.record import InputRecord, RunRecord
from genotell.analyses.result import Result
from genotell.data.clinical import ClinicalTables
from genotell.data.datasets import Dataset, Facts
from genotell.formats import artifact
from genotell.genome import ANNOTATION_VERSION

_LIBRARIES = "NumPy SciPy Numba Polars scikit-learn LightGBM fastcluster graspologic-native"


@dataclass
class Job[P: Parameters]:
    """What a stage works from."""

    inputs: Mapping[str, Any]
    """The datasets that were given, by input name; for a repeated input, a dictionary of them."""
    clinical: ClinicalTables
    records: dict[str, InputRecord]
    """By slot; see `Analysis.slots`."""
    notices: list[str]
    """What was noticed in reading and preparing the inputs."""
    parameters: P
    threads: int
    progress: OnProgress
    earlier: dict[str, Any] = field(default_factory=dict)
    """The value of each finished stage; a list of them if it had units."""

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        datasets: Mapping[str, Dataset],
        records: dict[str, InputRecord],
        parameters: P,
        threads: int,
        progress: OnProgress,
    ) -> Self:
        """A job on `datasets` by slot, as they were read."""
        given = arrange(analysis, datasets, records, parameters)
        return cls(
            given.by_name, given.clinical, records, given.notices, parameters, threads, progress
        )

    def rng(self, purpose: str) -> np.random.Generator:
        """A generator that depends only on the seed and `purpose`, not on how work was split."""
        return np.random.default_rng([self.parameters.seed, zlib.crc32(purpose.encode())])


@dataclass(frozen=True)
class Plan:
    """How much independent work a stage has."""

    n_units: int
    seconds_each: float


@dataclass(frozen=True)
class Stage:
    """One step: ``run(job)``, or with a `plan`, ``run(job, unit)`` for each unit.

    `run` returns a dataclass that `artifact.save` can store. The last stage returns `Findings`.
    """

    name: str
    title: str
    run: Callable[..., Any]
    share: float
    """Roughly its part of the running time. An analysis's shares add up to 1."""
    plan: Callable[[Job[Any]], Plan] | None = None


@dataclass(frozen=True)
class Findings:
    """What an analysis found."""

    tables: dict[str, pl.DataFrame]
    summary: Facts
    notices: list[str]
    outputs: dict[str, Dataset] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """A shard's work: all from `stage` on, or if `n_parts` > 1, its share of that stage's units."""

    stage: int = 0
    index: int = 0
    n_parts: int = 1


def stages_of(analysis: Analysis) -> Sequence[Stage]:
    """Import an analysis's numerics."""
    stages: Sequence[Stage] = import_module(f"{analysis.package}.stages").STAGES
    return stages


def run_whole(analysis: Analysis, job: Job[Any]) -> Result:
    """Run every stage here."""
    for position in range(len(stages_of(analysis))):
        _run_stage(analysis, job, Part(position))
    return _result(analysis, job)


def run_part(
    analysis: Analysis,
    job: Job[Any],
    part: Part,
    *,
    finished: Sequence[Path],
    out: Path,
    shard_seconds: float,
) -> Result | Part | None:
    """Do one shard's work, given the folders that `finished` shards wrote.

    A shard goes on through the stages until one is long enough to be worth sharing, so a short run
    is a single process. Returns the result if it got to the end. Otherwise it writes what it has
    to `out`, and returns how to split the next stage, or None if it was itself one of those parts.
    """
    stages = stages_of(analysis)
    for stage in stages[: part.stage]:
        job.earlier[stage.name] = _load(stage, finished)
    if part.n_parts > 1:
        _run_stage(analysis, job, part)
        _save(stages[part.stage], job, part, out)
        return None
    for position, stage in enumerate(stages[part.stage :], part.stage):
        plan = stage.plan(job) if stage.plan else Plan(1, 0)
        rounds = math.ceil(plan.n_units / job.threads)
        if (n_parts := min(rounds, int(rounds * plan.seconds_each / shard_seconds))) > 1:
            for done in stages[part.stage : position]:
                _save(done, job, part, out)
            return Part(position, n_parts=n_parts)
        _run_stage(analysis, job, Part(position))
    return _result(analysis, job)


def _run_stage(analysis: Analysis, job: Job[Any], part: Part) -> None:
    stages = stages_of(analysis)
    stage, before = stages[part.stage], sum(done.share for done in stages[: part.stage])
    if stage.plan is None or stage.plan(job).n_units:
        job.progress(before, stage.title)
    # Threads go to units and not to BLAS, whose sums would then depend on the thread count.
    with threadpool_limits(1):
        if stage.plan is None:
            job.earlier[stage.name] = stage.run(job)
            return
        n_units = stage.plan(job).n_units
        units = _units(n_units, part)
        job.earlier[stage.name] = values = []
        with ThreadPoolExecutor(job.threads) as pool:
            for unit, value in zip(
                units, pool.map(lambda u: stage.run(job, u), units), strict=True
            ):
                values.append(value)
                share = before + stage.share * (unit + 1) / n_units
                job.progress(share, f"{stage.title}: {unit + 1} of {n_units} done")


def _units(n_units: int, part: Part) -> range:
    return range(n_units * part.index // part.n_parts, n_units * (part.index + 1) // part.n_parts)


def _save(stage: Stage, job: Job[Any], part: Part, out: Path) -> None:
    value = job.earlier[stage.name]
    if stage.plan is None:
        artifact.save(value, out / stage.name / "0")
        return
    for unit, each in zip(_units(stage.plan(job).n_units, part), value, strict=True):
        artifact.save(each, out / stage.name / str(unit))


def _load(stage: Stage, finished: Sequence[Path]) -> Any:
    folders = [unit for shard in finished for unit in shard.glob(f"{stage.name}/*")]
    kind = get_type_hints(stage.run)["return"]
    values = [
        artifact.load(unit, kind) for unit in sorted(folders, key=lambda unit: int(unit.name))
    ]
    return values if stage.plan else values[0]


def _result(analysis: Analysis, job: Job[Any]) -> Result:
    findings: Findings = job.earlier[stages_of(analysis)[-1].name]
    record = RunRecord(
        kind=analysis.kind,
        inputs=job.records,
        parameters=job.parameters.model_dump(mode="json", exclude={"seed"}),
        seed=job.parameters.seed,
        version=__version__,
        annotation=ANNOTATION_VERSION,
        libraries=_library_versions(),
        summary=findings.summary,
        notices=findings.notices + job.notices,
    )
    tables = {name: table.lazy() for name, table in findings.tables.items()}
    return Result(analysis, record, tables, findings.outputs)


@cache
def _library_versions() -> dict[str, str]:
    versions = {name: metadata.version(name) for name in _LIBRARIES.split()}
    return {"Python": platform.python_version(), **versions}
