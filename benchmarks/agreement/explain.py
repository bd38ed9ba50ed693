"""Cell fractions of the ABIS blood samples beside their flow cytometry.

python -m benchmarks.agreement.explain
"""

import numpy as np
import pandas as pd

import genotell
from benchmarks.cohorts import SHARED

ABIS = [SHARED / "data/deconvolution" / n for n in ("ABIS_pbmc_tpm.tsv.gz", "ABIS_signature.tsv")]


def flow_correlation(fractions: pd.DataFrame) -> float:
    """Pooled over the ABIS samples and cell types."""
    flow = pd.read_csv(ABIS[0].with_name("ABIS_pbmc_flow_percent.tsv"), sep="\t", index_col=0)
    truth = flow.loc[fractions.columns, fractions.index].T
    return np.corrcoef(fractions.to_numpy().ravel(), truth.to_numpy().ravel())[0, 1]


if __name__ == "__main__":
    for method in ("svr", "nnls"):
        fractions = genotell.deconvolve(*ABIS, method=method).fractions.set_index("cell_type")
        print(f"{method}: pooled r = {flow_correlation(fractions):.3f}")
