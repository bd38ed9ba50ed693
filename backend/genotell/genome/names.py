"""From the gene ids in a user's file to current symbols."""

from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from genotell.errors import InputError
from genotell.genome.bundle import bundled

# What a spreadsheet makes of SEPT2 or MARCH5. 1-Mar and 2-Mar could also be MARC1 and MARC2.
_DATES = {
    **{f"{day:{pad}}-SEP": f"SEPT{day}" for day in range(1, 15) for pad in ("", "02")},
    **{f"{day:{pad}}-MAR": f"MARCH{day}" for day in range(3, 12) for pad in ("", "02")},
    "15-SEP": "SEP15",
    **dict.fromkeys(("1-DEC", "01-DEC"), "DELEC1"),
}
_MONTHS = {"-03-": "-Mar", "-09-": "-Sep", "-12-": "-Dec"}

# Long or late-replicating genes that collect passenger mutations (Lawrence et al., 2013).
_PASSENGERS = r"^(OR\d+[A-Z]\d+|MUC\d+\w*|CSMD\d|DNAH\d+|RYR\d|TTN|OBSCN|PCLO|LRP1B|CNTNAP\d)$"
_LONGEST_USUAL = 12_000
"""Bases of transcript. Longer genes are taken as passengers, unless known to be drivers."""
_AMPLIFIED = [
    "CCND2",
    "CCND3",
    "CCNE1",
    "CDK6",
    "FGFR1",
    "MCL1",
    "MDM2",
    "MDM4",
    "MYCL",
    "MYCN",
    "NKX2-1",
    "SOX2",
    "TERT",
]
"""Oncogenes that act by amplification alone, and so are missing from a list of mutated ones."""


def as_short_date(name: pl.Expr) -> pl.Expr:
    """A workbook's 2022-09-02 as the 2-Sep that it shows; any other name as it is."""
    date = pl.when(name.str.contains(r"^\d{4}-\d\d-\d\d$")).then(name)
    month = date.str.slice(4, 4).replace_strict(_MONTHS, default=None)
    return pl.coalesce(date.str.slice(8).str.strip_prefix("0") + month, name)


def identify(ids: Sequence[str]) -> pl.DataFrame:
    """Look up symbols, old symbols, Entrez and Ensembl ids, and ``SYMBOL|entrez`` pairs.

    Returns a row per id, in order:

    - ``gene``, the name to show: the file's own symbol, or the current one for an id;
    - ``symbol``, the key that joins files: the current symbol, or the upper-cased id if unknown;
    - ``match``: "symbol", "alias", "id" or "unmapped". An alias of two genes is unmapped.

    >>> identify(["mll3", "7157", "nonesuch"]).rows()  # doctest: +NORMALIZE_WHITESPACE
    [('mll3', 'mll3', 'KMT2C', 'alias'), ('7157', 'TP53', 'TP53', 'id'),
     ('nonesuch', 'nonesuch', 'NONESUCH', 'unmapped')]
    """
    upper = as_short_date(pl.col("id")).str.to_uppercase()
    own = pl.col("id").str.extract(r"^([^|?]+)\|\d+$")
    names = bundled("names")
    table = pl.DataFrame({"id": ids}, schema={"id": pl.String}).with_columns(
        own=own,
        first=upper.replace(_DATES)
        .str.replace(r"^(ENSG\d+)(\.\d+)?(_PAR_Y)?$", "${1}")
        .str.replace(r"^.*\|(\d+)$", "${1}"),
        second=own.str.to_uppercase(),
    )
    for column in ("first", "second"):
        # The names are sorted. A join would hash them all, which for a few ids takes far longer.
        wanted = table[column].fill_null("")
        nearest = names[names["name"].search_sorted(wanted).clip(upper_bound=names.height - 1)]
        found = pl.when(pl.col("name") == wanted).then(pl.col("symbol", "kind"))
        table = table.hstack(nearest.select(found.name.prefix(f"{column}_")))
    symbol = pl.coalesce("first_symbol", "second_symbol")
    match = pl.coalesce("first_kind", "second_kind", pl.lit("unmapped"))
    is_code = (match == "id") | upper.is_in(list(_DATES))
    return table.select(
        "id",
        gene=pl.coalesce("own", pl.when(is_code).then(symbol), "id"),
        symbol=pl.coalesce(symbol, "second", upper),
        match=match,
    )


def identify_typed(names: Sequence[str], in_files: pl.Series) -> pl.DataFrame:
    """Columns gene and symbol for each name that a user typed, given the symbols of their files."""
    # A name that a file kept apart from the gene it is an alias of means that file's row.
    upper, known = pl.col("id").str.to_uppercase(), in_files.implode()
    named = identify(names).with_columns(
        symbol=pl.when(upper.is_in(known)).then(upper).otherwise("symbol")
    )
    if (unknown := named.filter(~pl.col("symbol").is_in(known), match="unmapped")).height:
        raise InputError(
            f"No gene is called {', '.join(unknown['id'].head(10))}.",
            code="unknown_gene",
            hint="Check the spelling.",
        )
    return named.select("gene", "symbol")


def gene_likeness(ids: Sequence[str]) -> float:
    """From 0 to 1, how much `ids` look like a list of human genes.

    Aliases and bare numbers count for less, as sample names such as S1 or 1001 pass for those.

    >>> gene_likeness(["TP53", "HER2"]), gene_likeness(["1001", "tumour"])
    (0.7, 0.2)
    """
    is_weak = (pl.col("match") == "alias") | pl.col("id").str.contains(r"^\d+$")
    weight = pl.when(pl.col("match") == "unmapped").then(0).when(is_weak).then(0.4).otherwise(1)
    return identify(ids).select(weight.mean().fill_null(0)).item()


def is_likely_passenger(symbol: pl.Expr) -> pl.Expr:
    """Whether a gene is known for collecting mutations that drive nothing."""
    is_long = (pl.col("max_length") > _LONGEST_USUAL) & pl.col("role").is_null()
    long_genes = bundled("genes").filter(is_long, coding=True)["symbol"]
    return symbol.str.contains(_PASSENGERS) | symbol.is_in(long_genes.implode())


def is_known_driver(symbol: pl.Expr, alteration: pl.Expr) -> pl.Expr:
    """Whether an event is a known oncogene's amplification or a tumour suppressor's deletion."""
    oncogenes, suppressors = (
        symbol.is_in(bundled("genes").filter(role=role)["symbol"].implode())
        for role in ("oncogene", "tumour suppressor")
    )
    return ((oncogenes | symbol.is_in(_AMPLIFIED)) & (alteration == "amplification")) | (
        suppressors & (alteration == "deletion")
    )


def is_gene(name: str, column: str = "gene") -> pl.Expr:
    """Whether a row's `column` or ``symbol`` is the gene that a user means by `name`."""
    name = name.strip()
    is_named = pl.col(column).str.to_uppercase() == name.upper()
    return (pl.col("symbol") == _symbol_of(name)) | is_named


@lru_cache(maxsize=1024)
def _symbol_of(name: str) -> str:
    return identify([name])["symbol"].item()


def is_transcription_factor(symbol: pl.Expr) -> pl.Expr:
    """Whether the Gene Ontology calls a gene a DNA-binding transcription factor of the nucleus."""
    return symbol.is_in(bundled("genes").filter(is_tf=True)["symbol"].implode())
