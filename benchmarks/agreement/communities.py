"""Communities and their enrichment in four real cohorts, from raw files.

python -m benchmarks.agreement.communities
"""

import genotell
from benchmarks.cohorts import SHARED, files

COHORTS = ["LUAD", "LUSC", "GBM", "BRCA"]


def modules_of(cohort: str) -> object:
    states = SHARED / "data" / cohort / "methylation_states.tsv.gz"
    given = files(cohort) | {"mutations": None, "methylation": states}
    return genotell.amaretto(**given, compare=False).model


if __name__ == "__main__":
    found = genotell.communities(list(map(modules_of, COHORTS)), names=COHORTS)
    print(found.clusters.to_string())
    print(genotell.enrichment([found.network]).control.to_string())
