"""Communities and their enrichment in four real cohorts, from raw files, under several seeds.

python -m benchmarks.agreement.communities [SEED ...]
"""

import sys

import genotell
from benchmarks.cohorts import SHARED, without_mutations

COHORTS = ["LUAD", "LUSC", "GBM", "BRCA"]


def modules_of(cohort: str, seed: int) -> object:
    states = SHARED / "data" / cohort / "methylation_states.tsv.gz"
    given = without_mutations(cohort) | {"methylation": states}
    return genotell.amaretto(**given, compare=False, seed=seed).model


if __name__ == "__main__":
    for seed in map(int, sys.argv[1:] or range(3)):
        found = genotell.communities([modules_of(c, seed) for c in COHORTS], names=COHORTS)
        columns = ["name", "n_modules", "n_cohorts", "drivers", "outcome"]
        print(
            seed,
            found.summary,
            found.clusters.query("n_modules > 5")[columns].to_string(),
            sep="\n",
        )
        print(genotell.enrichment([found.network]).control.to_string(), flush=True)
