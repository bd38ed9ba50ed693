"""The paper's robustness experiment on GBM, and screens on other features and on thinned counts.

python -m benchmarks.agreement.robustness NETWORK [experiment] [features] [shallow]

NETWORK is what ``genotell run aracne`` made of GBM's counts.
"""

import sys
from pathlib import Path

import numpy as np

import genotell
from benchmarks.cohorts import files, three_to_one, tumours

EVENTS = [("TP53", "mutation"), ("EGFR", "amplification")]
GENES = "TP53,EGFR"


def experiment(network: Path) -> None:
    """Every default: 100 repeats, three perturbations, five kinds of features, both regimes."""
    found = genotell.robustness(**files("GBM"), genes=GENES, network=network)
    curves, depths = found.curves, found.depths
    table = curves.pivot_table(
        "auroc", ["gene", "alteration", "perturbation", "level"], ["regime", "features"], sort=False
    )
    for event in EVENTS:
        print(event, table.sort_index().loc[event].round(2).to_string(), sep="\n")
    print(depths.drop(columns="advice").to_string())


def features(network: Path) -> None:
    """Ten-fold screens, in which every step is inside the fold."""
    given = {"features": "viper", "network": network}
    for options in ({"features": "genes"}, given, *({"features": f} for f in ("pca", "wgcna"))):
        screen = genotell.screen(**files("GBM"), genes=GENES, audit=False, threads=1, **options)
        aurocs = screen.events.set_index(["gene", "alteration"])["auroc"][EVENTS].round(2)
        print(options["features"], aurocs.tolist())


def shallow(_network: Path) -> None:
    """Held-out tumours thinned to 100,000 reads, met by a deep model and by one made for them."""
    training, new = three_to_one(tumours("GBM"))
    new[:] = np.random.default_rng(0).binomial(new, 100_000 / new.sum().to_numpy())
    for reads in (None, 100_000):
        cohort = files("GBM") | {"expression": training}
        screen = genotell.screen(**cohort, genes=GENES, audit=False, thin_to=reads, threads=1)
        refused = genotell.predict(model=screen.model, expression=new).samples["reason"].count()
        print(f"thin_to {reads}: no calls for {refused} of {new.shape[1]} samples")


if __name__ == "__main__":
    for part in sys.argv[2:] or ("experiment", "features", "shallow"):
        globals()[part](Path(sys.argv[1]))
