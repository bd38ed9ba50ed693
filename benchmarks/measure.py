"""Timing a command, a function or a running service."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any

import psutil

from genotell.analyses.declaration import flag


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float | None = None
    peak_gb: float | None = None


def measure(*command: object) -> Cost:
    """Run a command to its end, start-up included. Its peak is never below this process's size."""
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(errors.decode())
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
    )


def measure_genotell(*words: object, **arguments: Any) -> Cost:
    """A command of ours, with an option for each argument, or for each item of a list."""
    options = [
        flag(name) if item is True else f"{flag(name)}={item}"
        for name, value in arguments.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    return measure(sys.executable, "-m", "genotell", *words, *options)


def watch(process: psutil.Process, job: Callable[[], object]) -> Cost:
    """The CPU time of `process` and its children during `job`, and the size of the largest."""

    def of_each(fact: Callable[[psutil.Process], float]) -> list[float]:
        facts = []
        for member in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                facts.append(fact(member))
        return facts

    def sample_memory() -> None:
        while not sizes or not ended.wait(0.1):
            sizes.append(max(of_each(lambda member: member.memory_info().rss)))

    def cpu() -> float:
        return sum(of_each(lambda member: sum(member.cpu_times()[:4])))  # ended children too

    sizes, ended = [], threading.Event()
    (sampler := threading.Thread(target=sample_memory)).start()
    cpu_before, began = cpu(), time.perf_counter()
    try:
        job()
        wall = time.perf_counter() - began
    finally:
        ended.set()
        sampler.join()
    return Cost(wall, cpu() - cpu_before, max(sizes) / 2**30)


def cpu_seconds[T](job: Callable[[], T], repeats: int = 2) -> tuple[T, float]:
    """What `job` returns, and the CPU time of its last call, by when its kernels are loaded."""
    for _ in range(repeats):
        began = time.process_time()
        result = job()
    return result, time.process_time() - began


def apart[T](function: Callable[..., T], *arguments: Any) -> T:
    """Call in a new process, so that this one stays small."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
