"""Mutations, from a MAF or from a matrix of ones and zeros."""

import re

import numpy as np
import polars as pl

from genotell.data.datasets import MutationMatrix, Mutations, Variants
from genotell.data.kinds import ReadOptions
from genotell.formats.matrices.matrix import read_matrix
from genotell.formats.text.numbers import is_missing
from genotell.formats.text.table import Table, column_key
from genotell.genome.names import identify

_PROTEIN_CHANGING = """
    Missense_Mutation Nonsense_Mutation Nonstop_Mutation Frame_Shift_Del Frame_Shift_Ins
    In_Frame_Del In_Frame_Ins Splice_Site Translation_Start_Site Start_Codon_Del Start_Codon_Ins
    Start_Codon_SNP Stop_Codon_Del Stop_Codon_Ins De_novo_Start_InFrame De_novo_Start_OutOfFrame
    Missense Nonsense Frameshift Indel Splice_Site_SNP Splice_Site_Del Splice_Site_Ins Fusion
    missense_variant stop_gained stop_lost start_lost frameshift_variant inframe_insertion
    inframe_deletion splice_acceptor_variant splice_donor_variant protein_altering_variant
    Nonstop Splice splicing nonsynonymous_SNV stopgain stoploss startloss frameshift_deletion
    frameshift_insertion frameshift_substitution nonframeshift_deletion nonframeshift_insertion
    nonframeshift_substitution
"""
_HARMLESS = """
    Silent Synonymous Intron IGR RNA lincRNA 3'UTR 5'UTR 3'Flank 5'Flank Splice_Region
    Targeted_Region synonymous_variant intron_variant intergenic_variant splice_region_variant
    3_prime_UTR_variant 5_prime_UTR_variant upstream_gene_variant downstream_gene_variant
    non_coding_transcript_exon_variant stop_retained_variant synonymous_SNV intronic
    FIVE_PRIME_UTR THREE_PRIME_UTR FIVE_PRIME_FLANK THREE_PRIME_FLANK UTR3 UTR5 intergenic
"""
_CHANGES_PROTEIN = {
    **dict.fromkeys(map(column_key, _PROTEIN_CHANGING.split()), True),
    **dict.fromkeys(map(column_key, _HARMLESS.split()), False),
}
_REQUIRED = {
    "id": ("Hugo_Symbol", "gene", "gene_symbol", "symbol"),
    "sample": ("Tumor_Sample_Barcode", "sample", "sample_id"),
    "classification": ("Variant_Classification",),
}


def is_maf(table: Table) -> bool:
    """Whether the header has columns that only a MAF would have."""
    return table.find("Variant_Classification") is not None or None not in (
        table.find("Tumor_Sample_Barcode"),
        table.find("Hugo_Symbol"),
    )


def read_mutations(table: Table, options: ReadOptions) -> Mutations:
    """Read a MAF or a 0/1 matrix, whichever the file is."""
    return _read_maf(table) if is_maf(table) else _read_status_matrix(table, options)


def _read_maf(table: Table) -> Variants:
    wanted = table.require(_REQUIRED)
    if (change := table.find("HGVSp_Short", "Protein_Change", "Amino_Acid_Change")) is not None:
        wanted["protein_change"] = change
    rows = table.columns(**wanted)
    if (unnamed := rows.filter(is_missing(pl.col("sample")))).height:
        raise table.source.error("the sample is blank.", line=unnamed["line"][0], code="no_sample")
    listed = [
        sample
        for comment in table.comments
        if (found := re.match(r"#\s*sequenced_samples:(.*)", comment, re.IGNORECASE))
        for sample in re.findall(r"[^\s,;]+", found[1])
    ]
    samples = list(dict.fromkeys([*listed, *rows["sample"].unique(maintain_order=True)]))

    rows = rows.filter(~is_missing(pl.col("id")), pl.col("id").str.to_lowercase() != "unknown")
    if not rows.height:
        raise table.source.error("no variant names a gene.", code="empty_file")
    classes = rows["classification"].unique(maintain_order=True)
    verdicts = {name: _changes_protein(name) for name in classes}
    for name, verdict in verdicts.items():
        if verdict is None:
            raise table.source.error(
                f"cannot tell whether a variant of class {name!r} changes the protein.",
                line=rows.filter(classification=name)["line"][0],
                code="unknown_variant_class",
                hint="Use the MAF classes, such as Missense_Mutation or Silent.",
            )
    ids = identify(rows["id"].unique(maintain_order=True).to_list())
    calls = rows.join(ids, on="id", maintain_order="left").select(
        "sample",
        "symbol",
        "classification",
        protein_change="protein_change" if change is not None else pl.lit(""),
        changes_protein=pl.col("classification").replace_strict(verdicts, return_dtype=pl.Boolean),
    )
    notices = []
    if n_without := len(samples) - calls["sample"].n_unique():
        notices.append(f"{n_without:,} more samples were sequenced, and have no variant in a gene.")
    return Variants(
        samples=samples, ids=ids, calls=calls, lists_sequenced=bool(listed), notices=notices
    )


def _changes_protein(classification: str) -> bool | None:
    """None if that is unknown. Of a variant's several consequences, the worst counts."""
    parts = re.split("[&,;+|]", classification)
    verdicts = [_CHANGES_PROTEIN.get(column_key(part)) for part in parts]
    return any(verdicts) or (None if None in verdicts else False)


def _read_status_matrix(table: Table, options: ReadOptions) -> MutationMatrix:
    matrix = read_matrix(table, options)
    if (other := ~np.isin(matrix.values, (0, 1)) & ~np.isnan(matrix.values)).any():
        raise table.source.error(
            f"{matrix.cell(other)}, but a mutation matrix holds only 0, 1 and NA.",
            code="not_mutations",
            hint="Give a MAF, or a matrix with 1 for mutated and 0 for wild type.",
        )
    ids, values = matrix.by_gene("max")
    return MutationMatrix(
        samples=matrix.samples,
        ids=ids,
        values=values,
        genes_in=matrix.genes_in,
        notices=matrix.notices,
    )
