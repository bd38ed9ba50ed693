"""What is said about modules beyond who their members are."""

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import leaves_list

from genotell.analyses.wgcna import N_HUBS
from genotell.methods.coexpression import Cohort
from genotell.methods.rows import unit_rows
from genotell.methods.significance import benjamini_hochberg
from genotell.methods.wgcna.modules import Modules

_LINKS_PER_GENE = 3
_MIN_KNOWN = 10
_SAMPLES_PER_LEVEL = 3
_FDR = 0.05


def overview(members: pl.DataFrame, traits: pl.DataFrame) -> pl.DataFrame:
    """A row for each module, from its `members` with the hubs first."""
    best = traits.filter(pl.col("q_value") <= _FDR).unique("module", keep="first")
    return (
        members.group_by("module", maintain_order=True)
        .agg(
            n_genes=pl.len(),
            n_opposed=(pl.col("kme") < 0).sum(),
            variance_explained=(pl.col("kme") ** 2).mean().round(4),
            hubs=pl.col("gene").head(5).str.join(", "),
        )
        .join(
            best.select("module", "covariate", covariate_r2="r2"),
            on="module",
            how="left",
            maintain_order="left",
        )
    )


def traits(eigengenes: np.ndarray, clinical: pl.DataFrame) -> pl.DataFrame:
    """Regress each eigengene on each column that divides the samples; the strongest first."""
    schema = {"module": pl.Int64, "covariate": pl.String, "n_samples": pl.Int64}
    parts = [pl.DataFrame(schema=schema | {"r2": pl.Float64, "p_value": pl.Float64})]
    for column in clinical:
        known = column.drop_nulls()
        most_levels = known.len() // (1 if known.dtype.is_numeric() else _SAMPLES_PER_LEVEL)
        if known.len() < _MIN_KNOWN or not 1 < known.n_unique() <= most_levels:
            continue
        r2, p_values = _regress(eigengenes[:, column.is_not_null().to_numpy()], known)
        rows = [(m + 1, column.name, known.len(), r2[m], p_values[m]) for m in range(r2.size)]
        parts.append(pl.DataFrame(rows, parts[0].schema, orient="row"))
    table = pl.concat(parts).with_columns(pl.col("r2").round(4))
    table = table.with_columns(q_value=benjamini_hochberg(table["p_value"].to_numpy()))
    return table.sort("p_value", "module", "covariate")


def _regress(eigengenes: np.ndarray, column: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    # Imported late, so that a run without clinical tables does not wait for SciPy.
    from scipy.special import betainc

    design = column.to_frame() if column.dtype.is_numeric() else column.to_dummies(drop_first=True)
    basis = np.linalg.qr(unit_rows(design.to_numpy().T.astype(np.float64)).T)[0]
    r2 = np.minimum(np.square(unit_rows(eigengenes) @ basis).sum(axis=1), 1)
    return r2, betainc((column.len() - design.width - 1) / 2, design.width / 2, 1 - r2)


def links(found: Modules, cohort: Cohort) -> pl.DataFrame:
    """Enough of each module's correlations to draw it, the hubs' own first."""
    schema = {"module": pl.Int64, "gene": pl.String, "hub": pl.String, "correlation": pl.Float32}
    parts, names = [pl.DataFrame(schema=schema)], cohort.genes["gene"]
    for module in range(1, len(found.eigengenes) + 1):
        rows = np.flatnonzero(found.labels == module)
        rows = rows[np.argsort(-np.abs(found.kme[rows]), kind="stable")]
        unit = unit_rows(cohort.values[rows])
        r = unit @ unit[:N_HUBS].T
        np.fill_diagonal(r, 0)
        hub = np.argsort(-np.abs(r), kind="stable")[:, : min(_LINKS_PER_GENE, rows.size - 1)]
        pairs = np.c_[np.repeat(np.arange(rows.size), hub.shape[1]), hub.ravel()]
        hub, gene = np.unique(np.sort(pairs), axis=0).T
        columns = np.full(gene.size, module), names[rows[gene]], names[rows[hub]], r[gene, hub]
        parts.append(pl.DataFrame(dict(zip(schema, columns, strict=True)), schema))
    return pl.concat(parts)


def tree(found: Modules) -> pl.DataFrame:
    """Every leaf and merge with its place in a drawing, and that of the merge above it."""
    n, children = found.labels.size, found.tree[:, :2].astype(int)
    x, parent = np.empty(2 * n - 1), np.full(2 * n - 1, 2 * n - 2)
    x[leaves_list(found.tree)] = np.arange(n)
    for node, (left, right) in enumerate(children.tolist(), n):
        x[node], parent[left], parent[right] = (x[left] + x[right]) / 2, node, node
    height = np.r_[np.full(n, np.nan), found.tree[:, 2]]
    places = {"x": x, "height": height, "parent_x": x[parent], "parent_height": height[parent]}
    labels = pl.DataFrame({"cut": found.cut, "module": found.labels})
    return pl.DataFrame(places, nan_to_null=True).hstack(labels.vstack(labels.clear(n - 1)))
