"""The overview on real cohorts: its flags, and mixed units.

python -m benchmarks.agreement.overview
"""

import numpy as np
import pandas as pd

import genotell
from benchmarks.cohorts import EXPRESSION, SHARED, files, tumours
from genotell.methods.neighbours import nearest_samples


def flags() -> None:
    """What the cohorts have as they are, and whether planted faults are found."""
    for cohort in EXPRESSION:
        found = genotell.overview(files(cohort)["expression"]).summary
        print(
            cohort, {name: found[name] for name in ("n_samples", "n_outliers", "n_near_duplicates")}
        )
    rng, table = np.random.default_rng(0), tumours("LUSC")
    originals = table.iloc[:, :20]
    # A second library: a fifth of the depth, and each gene off by 15% or so.
    again = rng.poisson(originals / 5 * rng.lognormal(0, 0.15, originals.shape))
    planted = pd.DataFrame(again, table.index).add_prefix("again")
    planted = planted.join(tumours("GBM").iloc[:, 20:23])
    flagged = genotell.overview(table.join(planted)).samples.set_index("sample")["flag"]
    print(
        "Of 20 repeats and 3 GBMs put among LUSC:",
        flagged[planted.columns].value_counts(dropna=False).to_dict(),
    )


def units() -> None:
    """How often a sample's neighbours on the map are from its own file; 0.5 is well mixed."""
    counts = tumours("GBM")
    rsem = pd.read_csv(SHARED / "data/GBM/rsem.tsv.gz", sep="\t", index_col=0)
    one, two = (
        counts.iloc[:, ::2],
        rsem.loc[:, rsem.columns.str[:12].isin(counts.columns[1::2].str[:12])],
    )
    for scaling in ("auto", "together"):
        samples = genotell.overview([one, two], scaling=scaling).samples
        near = nearest_samples(samples[["tsne1", "tsne2"]].to_numpy(), 10).index
        cohorts = samples["cohort"].to_numpy(str)
        own = np.mean(cohorts[near] == cohorts[:, None])
        print(f"GBM as counts and as RSEM, {scaling}: {own:.2f}")


if __name__ == "__main__":
    flags()
    units()
