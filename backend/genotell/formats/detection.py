"""Telling what a table holds."""

from collections.abc import Callable

import numpy as np

from genotell.data.kinds import Kind, ReadOptions
from genotell.formats.kinds import clinical, lists, loci
from genotell.formats.kinds.copy_number import is_seg
from genotell.formats.kinds.methylation import are_states
from genotell.formats.kinds.mutations import is_maf
from genotell.formats.kinds.network import is_network
from genotell.formats.kinds.ranked import is_ranked_list
from genotell.formats.matrices.matrix import Matrix, read_matrix
from genotell.formats.source import Source
from genotell.formats.text.table import Table
from genotell.genome.names import gene_likeness

_BY_HEADER: dict[Kind, Callable[[Table], bool]] = {
    "mutations": is_maf,
    "peaks": loci.is_peaks,
    "gistic_scores": loci.is_gistic_scores,
    "copy_number": is_seg,
    "network": is_network,
}
_BY_ENDING: dict[str, Kind] = {".gmt": "gene_sets", ".rnk": "ranked_list"}
_BY_OPTION: dict[str, Kind] = {
    "units": "expression",
    "copy_number_units": "copy_number",
    "methylation_units": "methylation",
}


def evident_kind(table: Table) -> Kind | None:
    """The kind that the header leaves no doubt about."""
    return next((kind for kind, fits in _BY_HEADER.items() if fits(table)), None)


def likely_kind(table: Table, options: ReadOptions) -> Kind:
    """What a table appears to hold."""
    name = table.source.name.lower().removesuffix(".gz")
    if kind := evident_kind(table) or _BY_ENDING.get(name[-4:]):
        return kind
    if lists.is_list(table):
        return "genes" if gene_likeness(lists.read_names(table, ())) > 0.6 else "samples"
    if is_ranked_list(table):
        return "ranked_list"
    if loci.is_positions(table):
        return "positions"
    if not table.gct_shape and table.find("Hybridization REF") is None:
        if lists.is_id_map(table):
            return "id_map"
        if clinical.is_clinical(table):
            return "samples" if clinical.names_only_patients(table) else "clinical"
    if table.find("Cytoband") is not None:  # GISTIC writes that
        return "copy_number"
    return matrix_kind(table.source, lambda: read_matrix(table, options, first_block=True), options)


def matrix_kind(source: Source, read: Callable[[], Matrix], options: ReadOptions) -> Kind:
    """What a matrix holds, by the units that the user gave or else by its ids and values."""
    for option, kind in _BY_OPTION.items():
        if getattr(options, option):
            return kind
    matrix = read()
    known = matrix.values[~np.isnan(matrix.values)]
    if 2 * sum(name.startswith("cg") for name in matrix.ids) > len(matrix.ids):
        return "methylation"
    if np.isin(known, (0, 1)).all():
        return "mutations"
    if np.isin(known, (-2, -1, 0, 1, 2)).all():
        return "copy_number"
    if (known.min() >= 0 and known.max() <= 1) or are_states(matrix.values):
        return "methylation"
    # Most of a genome is at its normal copy number: a log2 ratio near 0, or two to four copies.
    low, high = np.quantile(known, [0.2, 0.8])
    are_ratios = -0.45 < low <= 0 <= high < 0.45 and known.min() < 0
    are_copies = 1 <= low <= high <= 5 and high - low <= 3
    if (are_ratios or are_copies) and gene_likeness(matrix.ids[:2000]) > 0.1:
        raise source.error(
            "the values could be copy number or expression.",
            code="ambiguous_kind",
            hint="Say which kind of data it is.",
            option="kind",
            choices=["expression", "copy_number"],
        )
    return "expression"
