"""How a cohort's datasets join: by sample, and by gene."""

import numpy as np
import polars as pl

from genotell.data.datasets import (
    CopyNumber,
    Expression,
    Facts,
    GeneData,
    Mutations,
    SampleSheet,
    Variants,
    varies,
)
from genotell.data.samples import SampleIndex, match_samples
from genotell.errors import InputError
from genotell.genome.coordinates import locate

DNA = ("mutations", "copy_number")
_GENES_TO_COMPARE = 2000


def match_cohort(
    expression: Expression,
    mutations: Mutations | None = None,
    copy_number: CopyNumber | None = None,
    sequenced: SampleSheet | None = None,
    patients: SampleSheet | None = None,
) -> pl.DataFrame:
    """`match_samples` on datasets, always with the columns mutations and copy_number."""
    dna = {}
    if mutations:
        dna["mutations"] = mutations.samples + without_variants(mutations, sequenced)
    if copy_number:
        dna["copy_number"] = copy_number.samples
    failed, twins = failed_and_twins(expression)
    table = match_samples(
        expression.samples, dna, patients.patients if patients else None, twins=twins, failed=failed
    )
    absent = {name: pl.lit(None, pl.String) for name in DNA if name not in dna}
    return table.with_columns(**absent).select("sample", "patient", *DNA, "status")


def failed_and_twins(expression: Expression) -> tuple[list[str], dict[str, str]]:
    """The samples with one value for all genes, and those with the very values of another.

    A copy of a sample under a second name would otherwise be tested on itself.
    """
    values, first_with = expression.values, dict[bytes, str]()
    is_flat = ~varies(values, axis=0)
    probe = np.ascontiguousarray(values[:: len(values) // _GENES_TO_COMPARE + 1].T)
    failed, twins = [], {}
    for name, column in sorted(zip(expression.samples, range(len(probe)), strict=True)):
        if is_flat[column]:
            failed.append(name)
        elif (first := first_with.setdefault(probe[column].tobytes(), name)) != name:
            twins[name] = first
    return failed, twins


def without_variants(mutations: Mutations, sequenced: SampleSheet | None) -> list[str]:
    """The sequenced samples that a MAF does not mention, which are wild type for every gene."""
    if not (sequenced and isinstance(mutations, Variants)):
        return []
    partners = SampleIndex(mutations.samples).find_all(sequenced.samples)
    if not any(partners):
        raise InputError(
            f"No sequenced sample (first: {sequenced.samples[:1]}) is in the MAF "
            f"(first: {mutations.samples[:1]}).",
            code="no_shared_samples",
            hint="The list must name samples as the MAF does.",
        )
    return [name for name, partner in zip(sequenced.samples, partners, strict=True) if not partner]


def match_genes(expression: Expression, other: Mutations | CopyNumber) -> Facts:
    """How many of the expression's genes the other dataset can speak for."""
    if isinstance(other, GeneData):
        shared = expression.genes.join(other.genes, on="symbol")
        renamed = shared["gene"].str.to_uppercase() != shared["gene_right"].str.to_uppercase()
        return {"n_shared": shared.height, "n_renamed": int(renamed.sum())}
    return {"n_shared": locate(expression.genes, other.build)["chrom"].count(), "n_renamed": 0}
