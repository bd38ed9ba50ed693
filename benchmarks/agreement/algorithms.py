"""Every algorithm on the paper's bladder cohort, by the published protocol.

python -m benchmarks.agreement.algorithms
"""

import genotell
from benchmarks.cohorts import files

if __name__ == "__main__":
    print(genotell.compare_algorithms(**files("BLCA"), protocol="published").algorithms.to_string())
