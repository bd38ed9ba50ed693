"""The comparisons by name."""

import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.peers import drivers, explain, networks, preprocessing, reading, screens
from benchmarks.peers.comparison import Comparison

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
    with tempfile.TemporaryDirectory(dir=work) as folder, threadpool_limits(1):
        return list(PEERS[name](Path(folder)))
