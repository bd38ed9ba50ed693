"""``python -m benchmarks``: time everything, and print the tables of docs/performance.md."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from benchmarks.inputs import SIZES, simulated_cohort
from benchmarks.measure import apart, measure_genotell
from benchmarks.suite import INTERFACES, Bench
from benchmarks.tables import print_tables

Row = dict[str, Any]
SCREEN_SIZES = (100, 1000, 10_000)
SCREEN_GENES = 20_000


@dataclass(frozen=True)
class Choice:
    work: Path
    sizes: tuple[str, ...]
    interfaces: tuple[str, ...]
    threads: tuple[int, ...]
    only: tuple[str, ...]
    warm_up: bool

    def wants(self, name: str) -> bool:
        return name in self.only or not self.only


def start_up(_choice: Choice) -> Iterator[Row]:
    for words in (["--help"], ["run", "--help"], ["run", "screen", "--help"]):
        costs = sorted((measure_genotell(*words) for _ in range(5)), key=lambda c: c.wall_seconds)
        yield {"command": " ".join(["genotell", *words]), "wall_seconds": costs[2].wall_seconds}


def jobs(choice: Choice) -> Iterator[Row]:
    if choice.warm_up:
        list(Bench.of("small", choice.work).costs(1, ["cli"], choice.wants))
    for size in choice.sizes:
        bench = Bench.of(size, choice.work)
        for threads in choice.threads:
            for job, interface, cost in bench.costs(threads, choice.interfaces, choice.wants):
                row = {"job": job, "size": size, "interface": interface, "threads": threads}
                yield row | asdict(cost)


def scale(choice: Choice) -> Iterator[Row]:
    for n_patients in SCREEN_SIZES:
        with tempfile.TemporaryDirectory(dir=choice.work) as name:
            files = apart(simulated_cohort, folder := Path(name), n_patients, SCREEN_GENES)
            for threads in choice.threads:
                cost = measure_genotell(
                    "run", "screen", **files, threads=threads, out=folder / "out"
                )
                yield {"patients": n_patients, "threads": threads} | asdict(cost)


def peers(choice: Choice) -> Iterator[Row]:
    from benchmarks.peers.every import PEERS, compare

    for name in filter(choice.wants, PEERS):
        yield from map(asdict, compare(name, choice.work))


def load(choice: Choice) -> Iterator[Row]:
    from benchmarks.load import under_load

    with tempfile.TemporaryDirectory(dir=choice.work) as folder:
        yield from under_load(Path(folder))


PARTS: dict[str, Callable[[Choice], Iterator[Row]]] = {
    part.__name__.replace("_", "-"): part for part in (start_up, jobs, scale, peers, load)
}


def _some_of(name: str, plural: str, choices: list[Any]) -> Callable[..., Any]:
    kind = click.Choice(choices)
    return click.option(
        name, plural, type=kind, multiple=True, default=choices, help="By default all."
    )


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "tables"]))
@_some_of("--size", "sizes", list(SIZES))
@_some_of("--interface", "interfaces", list(INTERFACES))
@_some_of("--threads", "threads", [1, 2])
@click.option("--only", multiple=True, help="An analysis, an import or a peer.")
@click.option("--warm-up/--no-warm-up", default=True, help="Compile the kernels before the jobs.")
@click.option(
    "--work",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="build/benchmarks",
    show_default=True,
    help="For the inputs, and for results.jsonl, where the newest figure of each job counts.",
)
def main(parts: tuple[str, ...], **options: Any) -> None:
    """Run some parts, by default all. `tables` only prints what has been measured."""
    choice = Choice(**options)
    choice.work.mkdir(parents=True, exist_ok=True)
    with (results := choice.work / "results.jsonl").open("a", buffering=1) as file:
        for part in filter(PARTS.__contains__, parts or PARTS):
            for row in PARTS[part](choice):
                for stream in (file, sys.stderr):
                    print(json.dumps({"part": part} | row), file=stream)
    print_tables(results)


if __name__ == "__main__":
    main()
