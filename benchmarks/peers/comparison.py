"""What a comparison holds, and the ways to learn a peer's time."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.agreement.networks import lusc

_STORED_GLMNET_SECONDS = 3.8


@dataclass(frozen=True)
class Comparison:
    job: str
    peer: str
    our_seconds: float
    peer_seconds: float
    agreement: str = ""


def run_r(script: str, *arguments: object) -> str:
    """What one of the R scripts here prints."""
    command = ["Rscript", Path(__file__).with_name(script), *map(str, arguments)]
    return subprocess.check_output(command, text=True)


def stored(seconds: float) -> float:
    """The time of a peer that is not in Debian or not open, as it would be on this machine."""
    return seconds * _slowness()


@cache
def _slowness() -> float:
    """At most 1: the stored times include glmnet's on an event of LUSC, which is run again here."""
    levels = lusc().T
    with TemporaryDirectory() as folder:
        x, y = Path(folder, "x.csv"), Path(folder, "y.csv")
        levels.to_csv(x, index=False)
        labels = (levels[["SOX2"]] > levels["SOX2"].median()).astype(int)
        labels.assign(fold=np.arange(len(levels))).to_csv(y, index=False)
        return min(1, float(run_r("glmnet_loop.R", x, y).split()[0]) / _STORED_GLMNET_SECONDS)
