"""Where genes lie. Positions start at 1 and include both ends."""

import polars as pl

from genotell.genome import Build
from genotell.genome.bundle import bundled

CHROMOSOMES = [*map(str, range(1, 23)), "X", "Y"]
Chromosome = pl.Enum(CHROMOSOMES)
_SPELLINGS = {
    style.format(name): chromosome
    for number, chromosome in enumerate(CHROMOSOMES, 1)
    for name in (number, chromosome)
    for style in ("{}", "CHR{}", "{}.0")
}


def parse_chromosome(name: pl.Expr) -> pl.Expr:
    """Read ``chr7``, ``7``, ``chrX`` or ``23``. Other contigs become null."""
    return name.str.to_uppercase().replace_strict(_SPELLINGS, default=None, return_dtype=Chromosome)


def cytobands(build: Build) -> pl.DataFrame:
    """Columns chrom, end and band, in genome order."""
    bands = bundled("cytobands").filter(build=build)
    return bands.select(pl.col("chrom").cast(Chromosome), "end", "band").sort("chrom", "end")


def chromosomes(build: Build) -> pl.DataFrame:
    """Columns chrom, length and offset: the bases before it, with chromosomes laid end to end."""
    lengths = cytobands(build).group_by("chrom").agg(length=pl.col("end").max()).sort("chrom")
    return lengths.with_columns(offset=pl.col("length").cum_sum() - pl.col("length"))


def locate(genes: pl.DataFrame, build: Build) -> pl.DataFrame:
    """Add chrom, start, end and cytoband by the ``symbol`` column; null where unknown."""
    places = bundled("genes").select(
        "symbol",
        chrom=pl.col(f"{build}_chrom").cast(Chromosome),
        start=pl.col(f"{build}_start").cast(pl.Int64),
        end=pl.col(f"{build}_end").cast(pl.Int64),
    )
    places = places.join(genes, on="symbol", how="semi").drop_nulls().sort("start")
    banded = places.join_asof(
        cytobands(build).rename({"end": "start"}),
        on="start",
        by="chrom",
        strategy="forward",
        check_sortedness=False,
    )
    banded = banded.with_columns(cytoband=pl.col("chrom").cast(pl.String) + pl.col("band"))
    return genes.join(banded.drop("band"), on="symbol", how="left", maintain_order="left")
