"""Classes of genes, and the regions that hold them."""

import polars as pl

from genotell.genome.bundle import bundled


def bundled_classes() -> dict[str, pl.Expr]:
    """Whether an event is in each class that needs no list. Passengers are only mutations."""
    genes = bundled("genes")
    return {
        f"{role}s": pl.col("symbol").is_in(genes.filter(role=role)["symbol"].implode())
        for role in ("oncogene", "tumour suppressor")
    } | {"likely passengers": pl.col("likely_passenger")}


def by_region(events: pl.DataFrame, gene_class: str) -> pl.DataFrame:
    """A row for each mutation or region, as the genes of one amplicon are not separate evidence.

    Its auroc is the mean over its genes of the class if it has any (is_member), or else over all.
    """
    is_member = pl.col("gene_classes").str.split(",").list.contains(pl.lit(gene_class))
    keys = ["cohort", "alteration", "region"]
    return (
        events.filter(pl.col("alteration") != "custom")
        .with_columns(is_member=is_member)
        .filter(pl.col("is_member") == pl.col("is_member").any().over(keys))
        .group_by(*keys, "is_member", maintain_order=True)
        .agg(pl.col("auroc").mean().round(6))
    )
