"""The experiments of a run: their scores on one list of genes, and which of them are used."""

import re

import numpy as np
import polars as pl

from genotell.analyses.gsea import GseaParameters
from genotell.data.datasets import positions, varies
from genotell.data.gene_lists import RankedList, strongest_rows
from genotell.data.merging import IdMap, gene_pairs
from genotell.errors import InputError
from genotell.genome.names import identify

USED = "used"
_LINCS_NAME = re.compile(r"[^:]+_\d+H:([^:]+):[^:]+")
_PREFIX = re.compile(r"^(sh|si|sg)(?=[A-Z])")


def by_gene(ranked: RankedList, id_map: IdMap | None) -> RankedList:
    """With its probes collapsed, if it has probes and the mapping table knows them."""
    if ranked.names_genes or not (id_map and id_map.fits(ranked)):
        return ranked
    pairs = gene_pairs(ranked, id_map).filter(pl.len().over("probe") == 1)
    values = strongest_rows(
        pairs["symbol"],
        ranked.values[positions(pairs["probe"], ranked.genes["symbol"])],
        pairs["probe"].is_in(ranked.landmarks).to_numpy(),
    )
    ids = pairs.select(id="probe", gene="gene", symbol="symbol", match=pl.lit("id"))
    return RankedList(samples=ranked.samples, ids=ids, values=values, targets=ranked.targets)


def gather(files: dict[str, RankedList]) -> tuple[pl.DataFrame, pl.DataFrame, np.ndarray]:
    """All genes (gene, symbol), all experiments (experiment, stated), and experiments × genes."""
    genes = pl.concat(ranked.genes for ranked in files.values())
    genes = genes.unique("symbol", keep="first", maintain_order=True)
    experiments = pl.DataFrame(
        [
            (file, n, ranked.targets.get(n))
            for file, ranked in files.items()
            for n in ranked.samples
        ],
        dict.fromkeys(("file", "name", "stated"), pl.String),
        orient="row",
    )
    # A lone column is often just called score, and the file's name says more.
    is_vague = (pl.len().over("file") == 1) & (pl.col("file") != "signatures")
    adds_file = pl.col("name").is_duplicated() | is_vague
    name = pl.when(adds_file & (pl.col("file") != pl.col("name"))).then(
        pl.format("{}: {}", "file", "name")
    )
    scores = np.vstack(
        [ranked.take(genes["symbol"], ranked.samples).T for ranked in files.values()]
    )
    return genes, experiments.select("stated", experiment=name.otherwise("name")), scores


def target_named_in(name: str, driver: str | None) -> str | None:
    """The one gene in an experiment's name. Only the `driver` and LINCS's names may use aliases.

    >>> [target_named_in(n, None) for n in ("A549_shGPX2_1", "CGS001_PC3_96H:MLL3:1.5", "PC3 rep1")]
    ['GPX2', 'MLL3', None]
    """
    if lincs := _LINCS_NAME.search(name):
        return lincs[1]
    words = [_PREFIX.sub("", word) for word in re.split(r"[\W_]+", name)]
    words += [_PREFIX.sub("", word) for word in re.findall(r"[A-Za-z\d]+-[A-Za-z\d]+", name)]
    known = identify(words)
    if (ours := known.filter(symbol=driver or "")).height:
        return ours["gene"][0]
    is_plain = (pl.col("id") == pl.col("symbol")) & (pl.col("id").str.len_chars() > 2)
    genes = known.filter(is_plain, match="symbol")["gene"].unique()
    return genes.item() if len(genes) == 1 else None


def judge(
    experiments: pl.DataFrame, genes: pl.DataFrame, scores: np.ndarray, parameters: GseaParameters
) -> pl.DataFrame:
    """Columns experiment, target, symbol, target_score and status."""
    driver = identify([parameters.driver.strip()]).row(0, named=True) if parameters.driver else {}
    if driver.get("match") == "unmapped" and driver["symbol"] not in genes["symbol"]:
        raise InputError(f"{driver['id']} is not a known gene.", code="no_such_gene")
    named = identify(
        [
            stated or target_named_in(name, driver.get("symbol")) or driver.get("gene", "")
            for stated, name in experiments.select("stated", "experiment").rows()
        ]
    )
    # A compound or a control is no target, but shows that the driver was not it either.
    is_gene = (named["match"] != "unmapped") | named["symbol"].is_in(genes["symbol"].implode())
    rows = positions(named["symbol"], genes["symbol"])
    own = np.where(rows < 0, np.nan, scores[np.arange(len(rows)), rows])
    status = np.select(
        [
            (named["symbol"] != driver.get("symbol", "")).to_numpy() & bool(driver),
            (own >= 0) & parameters.require_knockdown,
            ~varies(scores, axis=1),
        ],
        ["another target", "target did not go down", "scores do not vary"],
        USED,
    )
    return named.select(
        experiment=experiments["experiment"],
        target=pl.when(is_gene).then("gene"),
        symbol=pl.when(is_gene).then("symbol"),
        target_score=pl.Series(own, nan_to_null=True),
        status=pl.Series(status),
    )
