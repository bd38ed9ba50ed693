"""The comparisons by name."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import apart
from benchmarks.peers import drivers, explain, networks, preprocessing, reading, screens
from benchmarks.peers.comparison import Comparison
from genotell.threads import thread_environment

_OF_MODULES = [
    (screens.glmnet, screens.caret, screens.lightgbm),
    (networks.aracne, networks.viper, networks.wgcna),
    (drivers.amaretto, drivers.methylmix, drivers.communities, drivers.enrichment),
    (preprocessing.preprocessing, preprocessing.maps),
    (explain.gsea, explain.deconvolve, explain.associate),
    (reading.reading,),
]
PEERS = {each.__name__: each for module in _OF_MODULES for each in module}


def compare(name: str, work: Path) -> list[Comparison]:
    """In a process of its own, where every library of either side has one thread."""
    with patch.dict(os.environ, thread_environment(1)), tempfile.TemporaryDirectory(dir=work) as at:
        return apart(_listed, name, Path(at))


def _listed(name: str, work: Path) -> list[Comparison]:
    return list(PEERS[name](work))
