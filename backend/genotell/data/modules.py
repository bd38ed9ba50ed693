"""Saved AMARETTO modules: their genes, their programs, and the scale that both assume."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from genotell.data.datasets import Dataset, Facts
from genotell.data.kinds import Units

_COLUMNS = {
    "members": ["gene", "symbol", "module", "averaged"],
    "programs": ["module", "driver", "symbol", "weight"],
    "fit": ["module", "r2_train", "r2_test"],
}


@dataclass(frozen=True)
class Standard:
    """How a sample's expression becomes z-scores. Arrays have an entry per symbol."""

    symbols: list[str]
    """Members, drivers, and the genes that show a sample's sequencing depth."""
    units: Units
    reference: np.ndarray
    """The log2 profile that linear values are aligned to; NaN for genes with no part in that."""
    mean: np.ndarray
    sd: np.ndarray

    def __post_init__(self) -> None:
        if not self.reference.shape == self.mean.shape == self.sd.shape == (len(self.symbols),):
            raise ValueError("its scale does not fit its genes")


@dataclass(frozen=True, kw_only=True)
class Modules(Dataset):
    """Modules are numbered from 1. `methods.amaretto.scoring` applies them to samples."""

    kind = "modules"
    members: pl.DataFrame
    """Every modelled gene: gene, symbol, module, and whether it is averaged into the score."""
    programs: pl.DataFrame
    """Columns module, driver, symbol and weight, which applies to the driver's z-score."""
    fit: pl.DataFrame
    """A row for each module, in order: module, r2_train and r2_test."""
    standard: Standard
    covariates: list[str]
    """The clinical columns that the cohort's expression was adjusted for."""
    n_patients: int
    patients: list[str] = field(default_factory=list)
    """The `patient_token` of each patient that it was learnt from, if they are known."""
    directions: pl.DataFrame | None = None
    """If known, each driver's symbol and direction: a comma list of gain, loss, hyper, hypo."""

    def __post_init__(self) -> None:
        if any(getattr(self, name).columns != columns for name, columns in _COLUMNS.items()):
            raise ValueError("its tables lack columns")
        named = pl.concat(t.select("module", "symbol") for t in (self.members, self.programs))
        is_known = pl.col("module").is_between(1, self.fit.height) & pl.col("symbol").is_in(
            self.standard.symbols
        )
        if named.filter(is_known).height < named.height:
            raise ValueError("its tables do not fit together")

    def anonymous(self) -> Self:
        return replace(self, patients=[], notices=[])

    def facts(self) -> Facts:
        return {
            "n_samples": self.n_patients,
            "n_genes": self.members.height,
            "n_modules": self.fit.height,
            "n_drivers": self.programs["symbol"].n_unique(),
            "units": self.standard.units,
        }

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return self.members.select("gene", "module")
