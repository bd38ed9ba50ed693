"""What the rows and columns of a matrix file are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from genotell.formats.paths import sample_named_after
from genotell.formats.text.numbers import is_number, looks_numeric
from genotell.formats.text.table import Table, column_key
from genotell.genome.names import gene_likeness, identify


def keys(names: str) -> frozenset[str]:
    """The `column_key` of each word."""
    return frozenset(map(column_key, names.split()))


GENE_COLUMNS = (
    "gene", "genes", "gene_symbol", "symbol", "Hugo_Symbol", "hgnc_symbol", "gene_name", "gene_id",
    "ensembl", "ensembl_id", "ensembl_gene_id", "entrez", "entrez_id", "Entrez_Gene_Id", "Locus_ID",
)  # fmt: skip
_GENE_COLUMNS = keys(" ".join(GENE_COLUMNS))
_ID_COLUMNS = _GENE_COLUMNS | keys("name id ID_REF")
_NOTE_COLUMNS = _ID_COLUMNS | keys(
    "description cytoband chr chrom chromosome start end strand length gene_type biotype "
    "alteration baseMean log2FoldChange lfcSE logFC p_value padj chromStart chromEnd MAPINFO "
    "pr_gene_id pr_gene_symbol pr_gene_title"
)
_OTHER_FEATURE = re.compile(
    r"cg\d{8}|ch\.\w+\.\d|ENS[A-Z]*[GT]\d|[NX][MR]_\d|MIMAT\d|hsa-|ILMN_\d|A_\d+_P|\S+_at$|uc\d{3}[a-z]{3}"
)
_HEADING = re.compile(
    r"(?i)^.?$|gene|id|name|symbol|probe|feature|transcript|sample|patient|ensembl|entrez|index"
)
_ROWS_TO_SAMPLE = 50
_NAMES_TO_SAMPLE = 2000
_GENE_LIKE = 0.3


@dataclass(frozen=True)
class Layout:
    """The part that each column plays, by position."""

    header: list[str]
    ids: int
    values: list[int]
    header_rows: int = 1
    spare_ids: int | None = None
    """A second column of ids, for rows whose first is blank."""
    n_rows: int | None = None
    """How many rows the file says that it has."""
    has_genes_in_rows: bool = False
    """Whether the format leaves no doubt about that."""
    notices: list[str] = field(default_factory=list)

    def has_genes_in_header(self, row_names: Sequence[str]) -> bool:
        """Whether the matrix has its samples in rows."""
        if self.has_genes_in_rows:
            return False
        column_names = [self.header[position] for position in self.values]
        across, down = (
            0 if is_row_numbers(names) else feature_likeness(names)
            for names in (column_names, row_names)
        )
        # Only symbols can outweigh the rule that genes outnumber samples.
        is_wide = len(column_names) > len(row_names)
        return across > down and across > (_GENE_LIKE if is_wide else 2 * _GENE_LIKE)


def feature_likeness(names: Sequence[str]) -> float:
    """Like `gene_likeness`, but probes, transcripts and miRNAs count as well."""
    names = [name for name in names[:_NAMES_TO_SAMPLE] if name]
    others = sum(bool(_OTHER_FEATURE.match(name)) for name in names) / max(len(names), 1)
    return max(others, gene_likeness(names))


def plain_layout(table: Table, *, strict: bool = True) -> Layout:
    """Find the column of ids, and set aside the columns that describe rather than measure."""
    header, has_header = _header(table)
    rows = [row.cells for row in table.head[:_ROWS_TO_SAMPLE]]
    cells = [[row[n] for row in rows if n < len(row) and row[n]] for n in range(len(header))]
    names = [column_key(name) for name in header]
    is_text = [not any(map(is_number, c)) and not all(map(looks_numeric, c)) for c in cells]
    others = {n for n, key in enumerate(names) if key in _NOTE_COLUMNS or is_text[n]}
    candidates = {n for n in others if is_text[n] or names[n] in _ID_COLUMNS}
    if not names[0] or not candidates or (len(rows) > 2 and is_row_numbers(cells[0])):
        others.add(0)
        candidates.add(0)
    named = sorted(n for n in candidates if not is_row_numbers(cells[n])) or sorted(candidates)
    genes = [n for n in named if gene_likeness(cells[n]) > _GENE_LIKE]
    are_probes = all(cell.startswith(("cg", "ch.", "rs")) for cell in cells[named[0]])
    ids, *spare = named[:1] if are_probes or not genes else genes  # MethylMix clusters probes
    if not (values := [n for n in range(len(header)) if n not in others]) and strict:
        raise table.source.error("no column holds numbers.", code="not_a_matrix")
    skipped = ", ".join(header[n] for n in sorted(others - {ids}) if header[n])
    return Layout(
        header,
        ids,
        values,
        header_rows=int(has_header),
        spare_ids=spare[0] if spare else None,
        has_genes_in_rows=names[ids] in _GENE_COLUMNS,
        notices=[f"Columns that are not samples were left out: {skipped}."] if skipped else [],
    )


def _header(table: Table) -> tuple[list[str], bool]:
    """The names of the columns, and whether the file gave them."""
    source, header = table.source, table.header
    if len(header) < 2 or not table.head:
        raise source.error(
            "expected a column of genes and a column for each sample.",
            code="not_a_matrix",
            hint="Separate cells with tabs, commas or semicolons.",
        )
    is_data = _is_surely_a_feature(header[0]) or bool(re.fullmatch(r"-?\d+[.,]\d{3,}", header[1]))
    # HTSeq's files start with whichever gene sorts first, and that may be one that is not known.
    is_data |= len(header) == 2 and is_number(header[1]) and not _HEADING.search(header[0])
    if not (is_data and all(map(looks_numeric, header[1:]))):
        return header, True
    if len(header) > 2:
        raise source.error("there is no header of sample names.", code="no_header")
    return ["gene", sample_named_after(source.name)], False


def _is_surely_a_feature(cell: str) -> bool:
    return bool(_OTHER_FEATURE.match(cell)) or identify([cell])["match"].item() in ("symbol", "id")


def is_row_numbers(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))
