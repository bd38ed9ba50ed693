"""The wheel, installed outside the checkout, and the demo that it serves."""

import contextlib
import os
import subprocess
import sys
import venv
from pathlib import Path

import numba
from numba.core.caching import UserProvidedCacheLocator
from scripts.generate import ROOT
from tests.support.servers import Service, wait_for

from genotell.analyses.example import example_runs
from genotell.methods import kernels


def install_wheel(folder):
    """The path of its ``genotell`` command."""
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    venv.create(folder / "env")
    python, packages = folder / "env/bin/python", next(folder.glob("env/lib/*/site-packages"))
    install = ["--python", python, "install", "--no-deps", next(folder.glob("*.whl"))]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # The dependencies are borrowed. The .pth file that points at the checkout is not read.
    (packages / "borrowed.pth").write_text(str(Path(numba.__file__).parents[1]))
    found = subprocess.check_output(
        [python, "-c", "import genotell; print(genotell.__file__)"], cwd=folder
    )
    assert Path(os.fsdecode(found)).is_relative_to(folder)
    share_kernels(packages / "genotell/methods", folder / "kernels")
    return python.with_name("genotell")


def share_kernels(methods, cache):
    """Numba names a kernel's cache after its folder, and would compile a copy's all over again."""
    ours, name = Path(kernels.__file__).parent, UserProvidedCacheLocator.get_suitable_cache_subpath
    compiled = Path(numba.config.CACHE_DIR)
    (cache / compiled.name).mkdir(parents=True)
    for package in ours.rglob("__init__.py"):
        (target := compiled / name(package)).mkdir(parents=True, exist_ok=True)
        (cache / compiled.name / name(methods / package.relative_to(ours))).symlink_to(target)


@contextlib.contextmanager
def wheel_demo(folder):
    """``genotell serve --demo``, once all its runs have ended."""
    settings = {"command": [install_wheel(folder)], "NUMBA_CACHE_DIR": folder / "kernels"}
    with Service(folder / "home", "--demo", **settings) as service:
        (project,) = wait_for(lambda: service.get("/projects"))
        runs = f"/projects/{project['id']}/runs"
        wait_for(lambda: len(service.get(runs)) == len(example_runs()), seconds=600, slowest=0.5)
        for run in service.get(runs):
            service.settled(f"/runs/{run['id']}")
        yield service
