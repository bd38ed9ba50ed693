"""Every job through every interface, on inputs of one size."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.inputs import SIZES, Inputs
from benchmarks.interfaces import CommandLine, Python, Rest
from benchmarks.jobs import ANALYSES, IMPORTS
from benchmarks.measure import Cost, apart
from benchmarks.pages import load_pages
from genotell.analyses.publishing import RECORD_FILE

INTERFACES = ("cli", "python", "rest", "browser")


@dataclass(frozen=True)
class Bench:
    """A folder with the inputs of one size, and the results that later jobs start from."""

    folder: Path
    inputs: Inputs

    @classmethod
    def of(cls, size: str, work: Path) -> Bench:
        """Inputs that an earlier command wrote to `work` are used again."""
        listed = work / size / "inputs.json"
        if not listed.exists():
            listed.parent.mkdir(parents=True, exist_ok=True)
            listed.write_text(json.dumps(apart(SIZES[size], listed.parent), default=str))
        return cls(listed.parent, json.loads(listed.read_text()))

    def arguments(self, kind: str) -> dict[str, Any]:
        parts, parameters = ANALYSES[kind]
        inputs = {
            name: list(map(self._find, part)) if isinstance(part, list) else self._find(part)
            for name, part in parts.items()
        }
        genome = {"genome": self.inputs["genome"]} if "copy_number" in inputs else {}
        return inputs | genome | parameters

    def _find(self, part: str) -> Any:
        kind, _, output = part.partition("/")
        if not output:
            return self.inputs[part]
        if not (self.folder / kind / RECORD_FILE).exists():
            CommandLine(2, self.folder).run(kind, self.arguments(kind))
        return str(self.folder / part)

    def costs(
        self, threads: int, interfaces: Collection[str], is_wanted: Callable[[str], bool]
    ) -> Iterator[tuple[str, str, Cost]]:
        """Each with its job and its interface. The browser shows what REST has run."""
        ways = {"cli": CommandLine(threads, self.folder), "python": Python(threads)}
        for name in filter(ways.__contains__, interfaces):
            yield from self._through(name, ways[name], is_wanted)
        if "rest" in interfaces:
            with Rest.serving(threads, self.folder) as rest:
                yield from self._through("rest", rest, is_wanted)
                if "browser" in interfaces:
                    yield from ((f"page: {name}", "browser", c) for name, c in load_pages(rest))

    def _through(
        self, name: str, way: CommandLine | Python | Rest, is_wanted: Callable[[str], bool]
    ) -> Iterator[tuple[str, str, Cost]]:
        for job in filter(is_wanted, IMPORTS):
            part, kind = IMPORTS[job]
            yield f"import: {job}", name, way.read(self.inputs[part], kind, self.inputs["genome"])
        for kind in filter(is_wanted, ANALYSES):
            yield kind, name, way.run(kind, self.arguments(kind))
