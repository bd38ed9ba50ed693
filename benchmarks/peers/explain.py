"""GSEA, deconvolution and associations. No side counts start-up."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import genotell
from benchmarks.agreement.explain import ABIS
from benchmarks.cohorts import SHARED, files, tumours
from benchmarks.measure import cpu_seconds
from benchmarks.peers.comparison import Comparison
from genotell.methods import deconvolution

DATA = SHARED / "data"


def gsea(work: Path) -> Iterator[Comparison]:
    """From an RNK and a GMT to a data frame. Both get current symbols: GSEApy knows no aliases."""
    import gseapy

    ranks, sets = work / "scores.rnk", work / "sets.gmt"
    read = genotell.inspect(DATA / "knockdown/lincs_hepg2_STAT1_kd.rnk").dataset
    pd.Series(read.values[:, 0], read.genes["symbol"].to_list()).to_csv(
        ranks, sep="\t", header=False
    )
    listed = genotell.inspect(DATA / "gene_sets/c6.all.v7.5.1.symbols.gmt").dataset.table()
    lines = ("\t".join([name, "na", *genes.split(",")]) for name, _, genes in listed.rows())
    sets.write_text("\n".join(lines))
    ours, our_time = cpu_seconds(lambda: genotell.gsea(ranks, gene_sets=sets, threads=1))
    theirs, their_time = cpu_seconds(lambda: gseapy.prerank(str(ranks), str(sets), threads=1), 1)
    both = ours.enrichment.merge(theirs.res2d, left_on="set", right_on="Term")
    agreement = ", ".join(
        f"{other} within {(both[column] - both[other].astype(float)).abs().max():.1g}"
        for column, other in (("es", "ES"), ("nes", "NES"), ("q_value", "FDR q-val"))
    )
    yield Comparison(f"GSEA, {len(both)} sets", "GSEApy", our_time, their_time, agreement)


def _nu_svr_loop(signature: np.ndarray, mixtures: np.ndarray) -> np.ndarray:
    from sklearn.svm import NuSVR

    x, found = (signature - signature.mean()) / signature.std(ddof=1), []
    for mixture in mixtures.T:
        y = (mixture - mixture.mean()) / mixture.std(ddof=1)
        fits = (NuSVR(nu=nu, kernel="linear").fit(x, y) for nu in (0.25, 0.5, 0.75))
        weights = [np.maximum(fit.coef_[0], 0) for fit in fits]
        shares = [each / each.sum() for each in weights]
        found.append(min(shares, key=lambda share: np.square(x @ share - y).mean()))
    return np.array(found)


def deconvolve(_work: Path) -> Iterator[Comparison]:
    """Both get parsed arrays and do no permutations."""
    mixtures, signature = (pd.read_csv(path, sep="\t", index_col=0) for path in ABIS)
    arrays = signature.to_numpy(), mixtures.groupby(level=0).sum().loc[signature.index].to_numpy()
    ours, our_time = cpu_seconds(lambda: deconvolution.deconvolve(*arrays, "svr"))
    theirs, their_time = cpu_seconds(lambda: _nu_svr_loop(*arrays), 1)
    gaps = np.abs(ours.fractions - theirs).max(axis=1)
    agreement = f"a sample's fractions differ by {np.median(gaps):.1g}, at most {gaps.max():.1g}"
    yield Comparison(
        "Cell fractions of 12 samples", "scikit-learn", our_time, their_time, agreement
    )


def _scipy_loop(plan: list[tuple[str, np.ndarray, np.ndarray]]) -> None:
    from scipy import stats

    of_pairs = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
    of_groups = {"wilcoxon": stats.mannwhitneyu, "kruskal": stats.kruskal}
    for test, x, y in plan:
        if test in of_pairs:
            of_pairs[test](x, y)
        else:
            groups = [x[y == level] for level in range(y.max() + 1)]
            of_groups[test](*(groups[:2] if test == "wilcoxon" else groups))


def associate(_work: Path) -> Iterator[Comparison]:
    """LUAD. The peer is handed each test and its arrays and does no survival or FDR."""
    table = tumours("LUAD")
    levels = np.log2(table[~table.index.duplicated()] + 1)
    path = DATA / "LUAD/clinical.tsv"
    clinical = pd.read_csv(path, sep="\t", index_col=0).reindex(levels.columns.str[:12])
    given = genotell.inspect(files("LUAD")["expression"]).dataset
    sheet = genotell.inspect(path, "clinical").dataset
    rows = dict(zip(levels.index, levels.to_numpy(), strict=True))
    columns = {name: pd.factorize(column, sort=True)[0] for name, column in clinical.items()}
    genes = list(levels.var(axis=1).nlargest(100).index)
    for options in ({"genes": genes, "clinical": sheet}, {"genes": "OAS2", "all_genes": True}):
        tests, ours = cpu_seconds(partial(genotell.associate, given, **options, threads=1))
        plan = [
            (test, rows[subject], rows[target])
            if test == "pearson"
            else (test, rows[subject][(y := columns[target]) >= 0], y[y >= 0])
            for test, subject, target in tests.associations[["test", "subject", "target"]].values
            if target in rows or target in columns
        ]
        _scipy_loop(plan[:5])
        _, theirs = cpu_seconds(partial(_scipy_loop, plan), 1)
        yield Comparison(f"Associations, {len(plan):,} tests", "SciPy", ours, theirs)
