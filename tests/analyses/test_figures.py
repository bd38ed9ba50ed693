import numpy as np
import polars as pl

from genotell.figures.graphs import graph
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


def test_the_labels_of_a_graphs_hubs_take_a_side_each_and_the_smallest_gives_way():
    names = ["SMALL", "HUB1", "HUB2", "HUB3", "HUB4", "FAR"]
    places = [0.0] * 5 + [1.0]
    nodes = pl.DataFrame({"id": names, "x": places, "y": places, "size": [5, 23, 22, 21, 20, 5]})
    nodes = nodes.with_columns(label="id", hover="id", group=pl.lit("Gene"))
    edges = pl.DataFrame({"source": ["HUB1"], "target": ["FAR"], "group": ["Link"]})

    points = graph(nodes, edges, {"Link": "grey", "Gene": "blue"}).data[-1]

    assert points.text == ("", *names[1:])
    assert len(set(points.textposition[1:5])) == 4
    assert points.hovertext == tuple(names)
