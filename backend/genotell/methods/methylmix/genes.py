"""MethylMix from a cohort's beta values to each gene's states."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genotell.data.datasets import Methylation, positions
from genotell.data.samples import SampleId
from genotell.errors import InputError
from genotell.genome.names import identify
from genotell.methods.effects import effects_on_expression, failings
from genotell.methods.methylmix.mixtures import Mixtures, fit_mixtures
from genotell.methods.methylmix.probes import average_probes, cluster_probes
from genotell.methods.methylmix.settings import Settings
from genotell.methods.methylmix.states import States, call_states

DRIVER = "abnormal state"
OUTCOMES = (
    "too many missing values",
    "does not vary",
    "expression rises with methylation",
    "effect not significant",
    "effect too weak",
    "not measured in normals",
    "no abnormal state",
    DRIVER,
)
"""In the order of the tests that a gene must pass."""
_GENES_AT_ONCE = 2000
_SECONDS_PER_VALUE = 3e-7
_MOST_MISSING = {"published": 0.1, "rigorous": 0.5}
_LEAST_NORMALS, _ENOUGH_NORMALS = 3, 8
# How the R package names a gene's groups of probes.
_CLUSTER = r"---Cluster\d+$"


@dataclass(frozen=True)
class Cohort:
    """The beta values that MethylMix reads."""

    methylation: Methylation
    tumours: list[str]
    normals: Methylation | None
    notices: list[str]

    @classmethod
    def of(cls, methylation: Methylation, normals: Methylation | None) -> Cohort:
        """Normals that barcodes give away are no tumours, and stand in if no others are given."""
        own = [name for name in methylation.samples if SampleId.parse(name).is_normal]
        notices = []
        if normals:
            _check_normals(methylation, normals)
            own += _copies(methylation, normals)
        elif len(own) >= _LEAST_NORMALS:
            normals = methylation.only(own)
            notices.append(f"The methylation file's {len(own)} normal samples serve as normals.")
        if not normals:
            notices.append(
                "Without normals, a state is its mean beta value, and is neither hyper nor hypo."
            )
        elif len(normals.samples) < _ENOUGH_NORMALS:
            notices.append(f"With only {len(normals.samples)} normals, small states can be missed.")
        tumours = sorted(set(methylation.samples).difference(own))
        if not tumours:
            raise InputError("Every sample of the methylation is a normal.", code="no_samples")
        return cls(methylation, tumours, normals, notices)


def _copies(methylation: Methylation, normals: Methylation) -> list[str]:
    """The normals that are in both files. A name alone may be that of the patient's tumour."""
    if not (names := sorted(set(methylation.samples) & set(normals.samples))):
        return []
    rows = normals.genes.join(methylation.genes, on="symbol")["symbol"].sort().head(200)
    differs = (np.abs(methylation.take(rows, names) - normals.take(rows, names)) > 0).any(axis=0)
    return [name for name, is_other in zip(names, differs, strict=True) if not is_other]


def _check_normals(methylation: Methylation, normals: Methylation) -> None:
    ours, theirs = methylation.genes, normals.genes
    if normals.units != "beta":
        raise InputError("The normals hold states, not beta values.", code="wrong_units")
    if len(normals.samples) < _LEAST_NORMALS:
        raise InputError(
            f"No state can differ significantly from {len(normals.samples)} normals; "
            f"it takes {_LEAST_NORMALS}.",
            code="too_few_samples",
            hint="Give more, or none.",
        )
    if ours.join(theirs, on="symbol").is_empty():
        raise InputError(
            f"The normals (first rows: {', '.join(theirs['gene'].head(3))}) have none of the "
            f"tumours' rows ({', '.join(ours['gene'].head(3))}).",
            code="no_shared_genes",
        )


def probes_of(methylation: Methylation) -> pl.DataFrame:
    """Columns probe (a row's symbol), gene and symbol. A matrix of genes has one probe each."""
    if methylation.probes is not None:
        return methylation.probes
    rows = methylation.genes.select(probe="symbol", gene="gene", symbol="symbol")
    if not rows["gene"].str.contains(_CLUSTER).any():
        return rows
    named = identify(rows["gene"].str.replace(_CLUSTER, "").to_list())
    return rows.with_columns(named.select("gene", "symbol"))


def site_values(data: Methylation, sites: pl.Series, samples: list[str]) -> np.ndarray:
    """Sites × `samples`: the average of each list of probes."""
    values = data.take(sites.explode(empty_as_null=False), samples)
    if len(values) == len(sites):
        return values
    groups = np.split(values, sites.list.len().cum_sum()[:-1].to_numpy())
    return np.array([average_probes(probes) for probes in groups], np.float32)


@dataclass(frozen=True)
class GeneStates:
    """What MethylMix found. A gene is represented by its most telling site."""

    genes: pl.DataFrame
    """Columns symbol, outcome, n_states, direction, slope, p_value, r2, n_sites and probes."""
    components: pl.DataFrame
    """Of each fitted gene: symbol, state, n_samples, weight, a, b, mean and difference."""
    states: np.ndarray
    """The genes whose outcome is `DRIVER` × tumours."""

    @classmethod
    def join(cls, parts: list[GeneStates]) -> GeneStates:
        return cls(
            pl.concat(part.genes for part in parts),
            pl.concat(part.components for part in parts),
            np.concatenate([part.states for part in parts]),
        )


def plan_blocks(methylation: Methylation, n_genes: int) -> tuple[list[slice], float]:
    """Blocks of genes that are small enough for memory, and roughly the seconds that each takes."""
    blocks = [slice(start, start + _GENES_AT_ONCE) for start in range(0, n_genes, _GENES_AT_ONCE)]
    return blocks, _SECONDS_PER_VALUE * methylation.values.size / len(blocks)


def find_states(
    cohort: Cohort,
    symbols: pl.Series,
    expression: np.ndarray,
    partners: pl.Series,
    covariates: np.ndarray,
    settings: Settings,
) -> GeneStates:
    """Analyse those of `symbols` that have methylation, a block at a time.

    `expression` is `symbols` × samples on a log scale, and `covariates` has the same columns.
    `partners` names each sample among the cohort's tumours. All tumours shape the mixtures.
    """
    sites, values = _find_sites(cohort, symbols, settings.protocol)
    columns = positions(partners, pl.Series(cohort.tumours))
    paired = columns >= 0
    effects = effects_on_expression(
        expression[np.ix_(positions(sites["symbol"], symbols), paired)],
        values[:, columns[paired]],
        covariates=covariates[:, paired],
    )
    failed = [np.isnan(values).all(axis=1), *failings(effects, -1, settings.p_value)]
    failed.append(effects.r2 <= settings.min_r2)
    outcome = np.select(failed, range(len(failed)), len(OUTCOMES) - 1)

    fitted = np.flatnonzero(outcome == len(OUTCOMES) - 1)
    mixtures, normals = fit_mixtures(values[fitted]), None
    if cohort.normals:
        normals = site_values(cohort.normals, sites["probes"][fitted], cohort.normals.samples)
    states = call_states(values[fitted], mixtures, normals)
    components = _components(fitted, mixtures, states)
    is_abnormal = mixtures.n_states > 1 if normals is None else states.differences.any(axis=1)
    outcome[fitted[~is_abnormal]] = OUTCOMES.index("no abnormal state")
    if normals is not None:
        outcome[fitted[np.isnan(normals).all(axis=1)]] = OUTCOMES.index("not measured in normals")

    signs = pl.col("difference").filter(pl.col("n_samples") > 0)
    by_site = components.group_by("site").agg(
        n_states=pl.len(),
        direction=direction(signs.max() > 0, signs.min() < 0, normals is not None),
    )
    genes = (
        sites.with_row_index("site")
        .with_columns(
            outcome=pl.Series(np.array(OUTCOMES)[outcome], dtype=pl.Enum(OUTCOMES)),
            slope=effects.slope,
            p_value=effects.p_value,
            r2=effects.r2,
            n_sites=pl.len().over("symbol"),
        )
        .fill_nan(None)
        .sort("outcome", "r2", descending=True, nulls_last=True, maintain_order=True)
        .unique("symbol", keep="first")
        .join(by_site, on="site", how="left")
        .sort("site")
    )
    drivers = np.searchsorted(fitted, genes.filter(outcome=DRIVER)["site"])
    return GeneStates(
        genes.drop("site"),
        genes.select("site", "symbol")
        .join(components, on="site")
        .sort("site", "state")
        .drop("site"),
        states.values[drivers].astype(np.float32),
    )


def direction(hyper: pl.Expr, hypo: pl.Expr, has_normals: pl.Expr | bool) -> pl.Expr:
    """hyper, hypo, both as a comma list, or null."""
    words = (
        pl.when(holds).then(pl.lit(word)) for holds, word in ((hyper, "hyper"), (hypo, "hypo"))
    )
    joined = pl.concat_str(words, separator=",", ignore_nulls=True)
    return pl.when((hyper | hypo) & has_normals).then(joined)


def _find_sites(
    cohort: Cohort, symbols: pl.Series, protocol: str
) -> tuple[pl.DataFrame, np.ndarray]:
    """Columns symbol and probes, and the sites × tumours. A gene with no usable probe is NaN."""
    probes = symbols.to_frame("symbol").join(
        probes_of(cohort.methylation), on="symbol", maintain_order="left_right"
    )
    values = cohort.methylation.take(probes["probe"], cohort.tumours)
    usable = np.isnan(values).mean(axis=1) <= _MOST_MISSING[protocol]
    if protocol == "published" and np.isnan(values[usable]).any():
        from genotell.methods.imputation import impute

        values[usable] = impute(values[usable])
    names, averages = probes["probe"].to_numpy(), []
    sites: list[tuple[str, list[str]]] = []
    rows_by_gene = probes.with_row_index().group_by("symbol", maintain_order=True).agg("index")
    for symbol, listed in rows_by_gene.rows():
        if not (rows := np.array(listed)[usable[listed]]).size:
            sites.append((symbol, []))
            averages.append(np.full(len(cohort.tumours), np.nan))
            continue
        for group in cluster_probes(values[rows]):
            sites.append((symbol, names[rows[group]].tolist()))
            averages.append(average_probes(values[rows[group]]))
    schema = pl.Schema({"symbol": pl.String(), "probes": pl.List(pl.String)})
    shape = len(sites), len(cohort.tumours)
    return pl.DataFrame(sites, schema, orient="row"), np.array(averages, np.float32).reshape(shape)


def _components(sites: np.ndarray, mixtures: Mixtures, states: States) -> pl.DataFrame:
    gene, state = used = np.nonzero(mixtures.weight)
    return pl.DataFrame(
        {
            "site": sites[gene].astype(np.uint32),
            "state": state + 1,
            "n_samples": (states.classes[gene] == state[:, None]).sum(axis=1),
            "weight": mixtures.weight[used],
            "a": mixtures.a[used],
            "b": mixtures.b[used],
            "mean": mixtures.mean[used],
            "difference": states.differences[used],
        }
    )
