"""What every dataset has, and the measurements of a cohort."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, repeat
from typing import ClassVar, Literal, Self

import numpy as np
import polars as pl

from genotell.data.kinds import LINEAR_UNITS, CopyNumberUnits, Genome, Kind, Orientation, Units
from genotell.errors import InputError, NotFoundError
from genotell.genome import ANNOTATION_VERSION, Build

Facts = dict[str, str | int | float]


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Anything that can be the input of a run."""

    kind: ClassVar[Kind]

    notices: list[str] = field(default_factory=list)
    annotation: str = ANNOTATION_VERSION

    def facts(self) -> Facts:
        """A few figures that describe it."""
        return {}

    def anonymous(self) -> Self:
        """What another project gets of it: nothing that names the samples that it came from."""
        return replace(self, notices=[])

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        """Its contents as they were understood. A matrix stops after `most_samples` columns."""
        raise NotFoundError(f"A dataset of kind {self.kind} is not a table.")

    @property
    def n_features(self) -> int:
        """How many genes, segments, edges or the like its file had."""
        return self.table(0).height


@dataclass(frozen=True, kw_only=True)
class SampleData(Dataset):
    """A dataset about samples, named as they were uploaded."""

    samples: list[str]

    def facts(self) -> Facts:
        return {"n_samples": len(self.samples)} | super().facts()

    def only(self, samples: list[str]) -> Self:
        """The same for some of its samples."""
        return replace(self, samples=samples)


@dataclass(frozen=True, kw_only=True)
class NamedGenes(Dataset):
    """A dataset whose file named genes."""

    ids: pl.DataFrame
    """Each id in the file, with the gene, symbol and match that `identify` gave it."""

    @cached_property
    def genes(self) -> pl.DataFrame:
        """Columns gene and symbol, one row per distinct symbol, in the file's order."""
        return self.ids.select("gene", "symbol").unique("symbol", keep="first", maintain_order=True)

    @property
    def n_features(self) -> int:
        return self.ids.height

    @property
    def names_genes(self) -> bool:
        """False if most ids are something else, such as probes, transcripts or miRNAs."""
        return 2 * (self.ids["match"] == "unmapped").sum() <= self.ids.height

    def require_genes(self, purpose: str) -> None:
        """Ask for a mapping table if the ids are not genes, which `purpose` needs them to be."""
        if not self.names_genes:
            raise InputError(
                f"{purpose} needs genes, but most ids of the {self.kind.replace('_', ' ')}, such "
                f"as {self.ids.filter(match='unmapped')['id'][0]}, are not known human genes.",
                code="id_map_needed",
                hint="Give a table that maps those ids to genes.",
                option="id_map",
            )

    def facts(self) -> Facts:
        matches = self.ids["match"]
        return super().facts() | {
            "n_genes": self.genes.height,
            "n_renamed": int((matches == "alias").sum()),
            "n_unmapped": int((matches == "unmapped").sum()),
            "n_merged": self.ids.height - self.genes.height,
        }


@dataclass(frozen=True, kw_only=True)
class GeneData(SampleData, NamedGenes):
    """A dataset about the genes of samples."""


@dataclass(frozen=True, kw_only=True)
class GeneMatrix(GeneData):
    """Values for `genes` × `samples`: float32, with NaN for unknown."""

    values: np.ndarray
    genes_in: Orientation = "rows"
    """Which way round the file had them."""

    def __post_init__(self) -> None:
        if self.values.shape != (self.ids["symbol"].n_unique(), len(self.samples)):
            raise ValueError("its values do not fit its genes and samples")

    def take(self, symbols: pl.Series, samples: list[str]) -> np.ndarray:
        """The values of `symbols` × `samples`, with NaN rows for genes that are absent."""
        rows = positions(symbols, self.genes["symbol"])
        columns = positions(pl.Series(samples, dtype=pl.String), pl.Series(self.samples))
        values = self.values[np.ix_(rows, columns)]
        values[rows < 0] = np.nan
        return values

    def only(self, samples: list[str]) -> Self:
        return replace(self, samples=samples, values=self.take(self.genes["symbol"], samples))

    def facts(self) -> Facts:
        return super().facts() | {"genes_in": self.genes_in}

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        values, samples = self.values[:, :most_samples], self.samples[:most_samples]
        return with_samples(self.genes.select("gene"), values, samples)


@dataclass(frozen=True, kw_only=True)
class Expression(GeneMatrix):
    """Gene expression, on the scale that it was uploaded in."""

    kind = "expression"
    units: Units
    units_detected: bool
    """False if the user gave them."""

    def facts(self) -> Facts:
        return super().facts() | {"units": self.units}

    def could_be(self, units: Units) -> bool:
        """Whether the values can be taken as `units`."""
        if {self.units, units} == {"log", "zscore"} and self.units_detected:
            # A few samples cannot show that each gene is centred; only that values lie around zero.
            return bool(len(self.samples) < 10 and (self.values < 0).mean() > 0.05)
        return self.units == units or {self.units, units} == set(LINEAR_UNITS)

    def is_on_scale(self, units: Units) -> bool:
        """Like `could_be`, but counts are not TPM: the two differ by each gene's length."""
        return self.units == units or (units not in LINEAR_UNITS and self.could_be(units))


@dataclass(frozen=True, kw_only=True)
class MutationMatrix(GeneMatrix):
    """Mutations as 1 (mutated), 0 (wild type) or NaN."""

    kind = "mutations"


@dataclass(frozen=True, kw_only=True)
class Variants(GeneData):
    """Mutations from a MAF. Its `samples` count as sequenced."""

    kind = "mutations"
    calls: pl.DataFrame
    """Columns sample, symbol, classification, protein_change and changes_protein."""
    lists_sequenced: bool
    """Whether the file listed its sequenced samples, or only those that have a variant."""
    panel: list[str] | None = None
    """The symbols of the genes that were sequenced, if not all were."""

    def only(self, samples: list[str]) -> Self:
        calls = self.calls.filter(pl.col("sample").is_in(samples))
        return replace(self, samples=samples, calls=calls)

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return self.calls

    def facts(self) -> Facts:
        return super().facts() | {
            "n_variants": self.calls.height,
            "n_protein_changing": int(self.calls["changes_protein"].sum()),
        }


@dataclass(frozen=True, kw_only=True)
class GeneCopyNumber(GeneMatrix):
    """Copy number per gene."""

    kind = "copy_number"
    units: CopyNumberUnits

    def facts(self) -> Facts:
        return super().facts() | {"copy_number_units": self.units}


@dataclass(frozen=True, kw_only=True)
class Segments(SampleData):
    """Copy number along the genome."""

    kind = "copy_number"
    segments: pl.DataFrame
    """Columns sample, chrom, start, end and value, and n_markers if the file has that."""
    units: CopyNumberUnits
    genome: Genome
    gaps_are_neutral: bool

    @property
    def build(self) -> Build:
        """The genome, for work that needs the bundled positions of genes."""
        if self.genome == "other":
            raise InputError(
                "The segments are on neither hg19 nor hg38, so genes cannot be placed on them.",
                code="genome_needed",
                hint="Lift them over to one of those, or correct the genome.",
                option="genome",
            )
        return self.genome

    def only(self, samples: list[str]) -> Self:
        segments = self.segments.filter(pl.col("sample").is_in(samples))
        return replace(self, samples=samples, segments=segments)

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return self.segments

    def facts(self) -> Facts:
        return super().facts() | {
            "n_segments": self.segments.height,
            "genome": self.genome,
            "copy_number_units": self.units,
        }


@dataclass(frozen=True, kw_only=True)
class Methylation(GeneMatrix):
    """Methylation of genes or of probes. A probe is a row of its own, under its upper-cased id."""

    kind = "methylation"
    units: Literal["beta", "states"]
    """A state is a difference from normal tissue's beta value, and zero if there is none."""
    probes: pl.DataFrame | None = None
    """Columns probe (the row's symbol), gene and symbol, if the probes' genes are known."""

    def facts(self) -> Facts:
        return super().facts() | {"methylation_units": self.units}


@dataclass(frozen=True, kw_only=True)
class SampleSheet(SampleData):
    """A list of samples, with the patient of each if the file says."""

    kind: ClassVar[Kind] = "samples"
    patients: dict[str, str]

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        patients = pl.Series(list(map(self.patients.get, self.samples)), dtype=pl.String)
        return pl.DataFrame({"sample": self.samples, "patient": patients})

    @property
    def n_features(self) -> int:
        return 0


Mutations = Variants | MutationMatrix
CopyNumber = Segments | GeneCopyNumber


def gene_report(dataset: Dataset) -> pl.DataFrame:
    """Each gene id in a dataset's file, and what it was taken to be."""
    if not isinstance(dataset, NamedGenes):
        raise NotFoundError("This dataset has no gene ids.")
    return dataset.ids.with_columns(merged=pl.len().over("symbol") > 1)


def positions(wanted: pl.Series, among: pl.Series) -> np.ndarray:
    """The index in `among` of each wanted value, or -1.

    >>> positions(pl.Series(["b", "z"]), pl.Series(["a", "b"]))
    array([ 1, -1])
    """
    index = dict(zip(among.to_list(), count()))
    return np.fromiter(map(index.get, wanted.to_list(), repeat(-1)), np.int64, len(wanted))


def varies(values: np.ndarray, axis: int) -> np.ndarray:
    """Whether the known values along an axis differ.

    >>> varies(np.array([[1, 2], [1, np.nan], [np.nan, np.nan]]), axis=1)
    array([ True, False, False])
    """
    return np.fmax.reduce(values, axis=axis) > np.fmin.reduce(values, axis=axis)


def unlogged(log2_values: np.ndarray) -> np.ndarray:
    """Linear values. Logs that are never negative are taken to have had one added first."""
    return np.exp2(log2_values) - np.float32(np.nanmin(log2_values) >= 0)


def with_samples(rows: pl.DataFrame, values: np.ndarray, samples: list[str]) -> pl.DataFrame:
    """`rows`, followed by a column of `values` for each sample, with null for NaN."""
    if clash := set(rows.columns) & set(samples):
        raise InputError(f"A sample cannot be called {min(clash)!r}.", hint="Rename it.")
    return rows.hstack(pl.DataFrame(values, samples, orient="row", nan_to_null=True))
