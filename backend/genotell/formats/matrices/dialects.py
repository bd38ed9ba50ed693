"""Matrix files whose layout is fixed by the tool that wrote them."""

from collections.abc import Sequence

from genotell.formats.matrices.layout import Layout, keys, plain_layout
from genotell.formats.paths import sample_named_after
from genotell.formats.text.numbers import looks_numeric
from genotell.formats.text.table import Table, column_key

# What STAR, salmon, RSEM, kallisto and Firehose call a sample's columns, the preferred ones first.
_MEASURES = (
    "unstranded NumReads expected_count est_counts raw_count read_count normalized_count "
    "stranded_first stranded_second TPM FPKM tpm_unstranded fpkm_unstranded fpkm_uq_unstranded "
    "scaled_estimate reads_per_million_miRNA_mapped Beta_Value"
)
_RANKS = {column_key(name): rank for rank, name in enumerate(_MEASURES.split())}
_LENGTHS = keys("length effective_length eff_length")


def find_layout(table: Table, measure: str | None) -> Layout:
    """The layout of any matrix file. `measure` chooses among a sample's several columns."""
    if table.gct_shape:
        return _gct(table)
    second_row = [cell for row in table.head[:1] for cell in row.cells[1:2]]
    if table.find("Hybridization REF") == 0 and not all(map(looks_numeric, second_row)):
        return _firehose(table, measure)
    names = list(map(column_key, table.header))
    n_measures = sum(name in _RANKS for name in names)
    if n_measures and (n_measures > 1 or len(names) == 2 or _LENGTHS & set(names)):
        return _one_sample(table, measure)
    return plain_layout(table)


def _gct(table: Table) -> Layout:
    """GCT 1.2 has one column of descriptions; 1.3 says how many columns and rows of them it has."""
    n_genes, n_samples, note_columns, note_rows = [*table.gct_shape, 1, 0, 0][:4]
    header = list(filter(None, table.header))
    if (found := len(header) - 1 - note_columns) != n_samples:
        raise table.source.error(
            f"it declares {n_samples} samples, but its header has {found}.",
            line=table.first_row.line,
            code="wrong_shape",
            hint="Correct the sizes on its second line.",
        )
    values = list(range(1 + note_columns, len(header)))
    return Layout(table.header, 0, values, 1 + note_rows, n_rows=n_genes, has_genes_in_rows=True)


def _firehose(table: Table, measure: str | None) -> Layout:
    """Samples in the first row, each repeated over the measures that the second row names."""
    names = table.head[0].cells
    chosen, notices = _choose(table, list(dict.fromkeys(filter(None, names[1:]))), measure)
    values = [position for position, name in enumerate(names) if name == chosen]
    return Layout(table.header, 0, values, header_rows=2, has_genes_in_rows=True, notices=notices)


def _one_sample(table: Table, measure: str | None) -> Layout:
    names = [name for name in table.header if column_key(name) in _RANKS]
    chosen, notices = _choose(table, names, measure)
    header = [sample_named_after(table.source.name) if n == chosen else n for n in table.header]
    ids, values = plain_layout(table).ids, [table.header.index(chosen)]
    return Layout(header, ids, values, has_genes_in_rows=True, notices=notices)


def _choose(table: Table, names: Sequence[str], measure: str | None) -> tuple[str, list[str]]:
    """The measure to read, and a notice if there was a choice."""
    if len(names) == 1:
        return names[0], []
    ranks = {column_key(measure): 0} if measure else _RANKS
    if not (known := [name for name in names if column_key(name) in ranks]):
        raise table.source.error(
            f"each sample has the columns {', '.join(names)}.",
            code="measure_needed",
            hint="Say which to read.",
            option="measure",
            choices=list(names),
        )
    chosen = min(known, key=lambda name: ranks[column_key(name)])
    return chosen, [f"Of the measures {', '.join(names)}, {chosen} was read."]
