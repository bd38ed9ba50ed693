"""The real cohorts, found through ``GENOTELL_SHARED``."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

SHARED = Path(os.environ.get("GENOTELL_SHARED", Path(__file__).parents[2] / "shared"))
EXPRESSION = {
    "GBM": "counts",
    "LUSC": "counts",
    "LUAD": "fpkm",
    "BRCA": "log2_rsem",
    "LGG": "log2_rsem",
    "BLCA": "zscores",
    "METABRIC": "zscores",
}
DRIVERS = {
    "LUAD": ["TP53", "KRAS", "STK11", "KEAP1", "EGFR"],
    "BRCA": ["TP53", "PIK3CA", "CDH1", "GATA3", "MAP3K1"],
}


def files(cohort: str) -> dict[str, Any]:
    """The arguments of `genotell.screen` for a cohort."""
    folder = SHARED / "data" / cohort
    arguments: dict[str, Any] = {
        "expression": folder / f"{EXPRESSION[cohort]}.tsv.gz",
        "mutations": folder / "mutations.maf.gz",
    }
    if (segments := folder / "segments.seg.gz").exists():
        arguments |= {"copy_number": segments, "genome": "hg19"}
    return arguments


def without_mutations(cohort: str) -> dict[str, Any]:
    """The arguments of `genotell.amaretto`, but for methylation."""
    return {name: value for name, value in files(cohort).items() if name != "mutations"}


def read(path: Path) -> pd.DataFrame:
    """A matrix of genes × samples."""
    return pd.read_csv(path, sep="\t", index_col=0, keep_default_na=False, na_values=["", "NA"])


def tumours(cohort: str) -> pd.DataFrame:
    """A cohort's expression without its normals, one sample a patient."""
    table = read(files(cohort)["expression"])
    table = table.loc[:, table.columns.str[13:14] != "1"]
    return table.loc[:, ~table.columns.str[:12].duplicated()]


def shuffled(expression: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The same expression under the wrong patients' names."""
    return expression.set_axis(np.random.default_rng(seed).permutation(expression.columns), axis=1)


def three_to_one(expression: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Three patients in four, and the rest."""
    is_new = np.random.default_rng(0).permutation(expression.shape[1]) % 4 == 0
    return expression.loc[:, ~is_new], expression.loc[:, is_new]
