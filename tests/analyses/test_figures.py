import numpy as np
import polars as pl

from genotell.figures.points import event_scatter


def drawn_genes(x, y):
    events = pl.DataFrame({"gene": np.arange(len(x)).astype(str), "x": x, "y": y}).with_columns(
        alteration=pl.lit("deletion"), strong=pl.col("gene") != "1", marked=pl.col("gene") == "0"
    )
    plot = event_scatter(events, titles=("x", "y"), weak="Weak")
    return sorted({int(gene) for trace in plot.data for gene, _ in trace.customdata})


def test_a_crowd_loses_only_points_that_others_like_them_cover(rng):
    x, y = rng.normal(0.5, 1e-5, (2, 3000))
    x[2:5], y[2:5] = [0, 1, 0.51], [0, 1, 0.5]

    assert drawn_genes(x, y) == [0, 1, 2, 3, 4, 2999]
    assert drawn_genes(x[:2000], y[:2000]) == list(range(2000))
