"""Importing a file, with its checks and its gene names, beside only parsing it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import genotell
from benchmarks.cohorts import files
from benchmarks.measure import cpu_seconds
from benchmarks.peers.comparison import Comparison


def reading(_work: Path) -> Iterator[Comparison]:
    for kind, options in (
        ("expression", {}),
        ("mutations", {}),
        ("copy_number", {"genome": "hg19"}),
    ):
        path = files("LUAD")[kind]
        _, ours = cpu_seconds(partial(genotell.inspect, path, kind, **options))
        _, theirs = cpu_seconds(partial(pd.read_csv, path, sep="\t", low_memory=False))
        yield Comparison(f"Importing LUAD's {kind.replace('_', ' ')}", "pandas", ours, theirs)
