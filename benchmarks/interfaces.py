"""The three ways to run an analysis or an import, each timed as its user would wait for it."""

import contextlib
import math
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from tests.support.servers import TOKEN, Service, wait_for

import genotell
from benchmarks.measure import Cost, apart, measure_genotell, watch
from genotell.analyses.registry import REGISTRY
from genotell.data.kinds import OPTIONS_OF
from genotell.states import ACTIVE


class CommandLine:
    """From start-up to the written files."""

    def __init__(self, threads: int, work: Path) -> None:
        self.threads, self.work = threads, work

    def run(self, kind: str, arguments: dict[str, Any]) -> Cost:
        return measure_genotell(
            "run", kind, **arguments, threads=self.threads, out=self.work / kind
        )

    def read(self, path: Path, kind: str, genome: str) -> Cost:
        return measure_genotell("inspect", path, kind=kind, **_reading(kind, genome))


class Python:
    """A first call in a new process, from files to the result in memory."""

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def run(self, kind: str, arguments: dict[str, Any]) -> Cost:
        return apart(_call, kind.replace("-", "_"), arguments | {"threads": self.threads})

    def read(self, path: Path, kind: str, genome: str) -> Cost:
        return apart(_call, "inspect", {"data": path, "kind": kind} | _reading(kind, genome))


def _call(name: str, arguments: dict[str, Any]) -> Cost:
    function = getattr(genotell, name)
    began, cpu_before = time.perf_counter(), time.process_time()
    function(**arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return Cost(time.perf_counter() - began, time.process_time() - cpu_before, peak)


class Rest:
    """From the request or the upload to its success. A run's inputs are already in place."""

    def __init__(self, service: Service) -> None:
        self.service, self.client = service, genotell.connect(service.url, TOKEN)
        self.project, self.uploads = service.project("Benchmarks"), {}

    @classmethod
    @contextlib.contextmanager
    def serving(cls, threads: int, work: Path) -> Iterator[Rest]:
        with (
            tempfile.TemporaryDirectory(dir=work) as home,
            Service(Path(home), threads=threads, lease_seconds=60) as service,
        ):
            rest = cls(service)
            (first := Path(home, "first.tsv")).write_text("gene\ta\nTP53\t50\n")
            rest._succeed(f"/datasets/{service.upload(service.project(), first)}")  # workers are up
            yield rest

    def run(self, kind: str, arguments: dict[str, Any]) -> Cost:
        slots, options, parameters = REGISTRY[kind].sort_arguments(arguments)
        inputs = {}
        for spec, path in slots.values():
            if path not in self.uploads:
                self._upload(path, spec.kind, options.genome)
            sent = self.uploads[path]
            inputs[spec.name] = [*inputs.get(spec.name, []), sent] if spec.repeated else sent

        def submit() -> None:
            run = self.client.submit(self.project, kind, inputs, **parameters.model_dump())
            self._succeed(f"/runs/{run.id}")

        return self._watch(submit)

    def read(self, path: Path, kind: str, genome: str) -> Cost:
        return self._watch(partial(self._upload, path, kind, genome))

    def _upload(self, path: Path, kind: str, genome: str | None) -> None:
        self.uploads[path] = self.client.upload(self.project, path, kind, genome=genome)
        self._succeed(f"/datasets/{self.uploads[path].id}")

    def _succeed(self, address: str) -> None:
        wait_for(lambda: self.service.get(address)["state"] not in ACTIVE, math.inf, slowest=0.5)
        if (ended := self.service.get(address))["state"] != "succeeded":
            raise RuntimeError(ended["problem"])

    def _watch(self, job: Callable[[], None]) -> Cost:
        server = psutil.Process(self.service.process.pid)
        while watch(server, partial(time.sleep, 0.3)).cpu_seconds > 0.1:
            pass  # its workers are still starting
        return watch(server, job)


def _reading(kind: str, genome: str) -> dict[str, str]:
    return {"genome": genome} if "genome" in OPTIONS_OF[kind] else {}
