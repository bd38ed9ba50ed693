"""Scoring regulators, and saying how far the scores can be trusted."""

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Findings, Job, Stage
from genotell.analyses.viper import ViperParameters
from genotell.analyses.viper.contributions import contributions_of
from genotell.analyses.viper.reference import complete_network
from genotell.data.datasets import Expression, Facts, varies, with_samples
from genotell.data.network import Network
from genotell.errors import InputError
from genotell.genome.names import is_gene
from genotell.methods.coexpression import on_scale_of
from genotell.methods.regulons import Regulons
from genotell.methods.viper import Viper

MAX_CONTRIBUTIONS = 20_000_000
_SAMPLES_AT_ONCE = 256
_LEAST_MEASURED = 0.5
_FAR = 2.5
_NORMAL_MEDIAN_SIZE = 0.6745


def score(job: Job[ViperParameters]) -> Findings:
    """Rank the reference's genes that the samples have, and score every regulon among them."""
    expression: Expression = job.inputs["expression"]
    network, notices = complete_network(job)
    assert network.reference
    genes = network.reference.genes.join(expression.genes, on="symbol", maintain_order="left")
    regulons = Regulons.of(network, genes["symbol"], min_targets=job.parameters.min_targets)
    coverage = network.coverage(genes["symbol"], regulons.ids)
    if not regulons.ids.size:
        raise _nothing_to_score(job, coverage)

    viper = Viper.against(genes["mean"].to_numpy(), genes["sd"].to_numpy(), regulons)
    activity, signature, samples = _in_batches(viper, expression, genes["symbol"])

    names = coverage["regulator"].gather(regulons.ids)
    targets = pl.DataFrame(
        {
            "regulator": names.gather(np.repeat(np.arange(names.len()), regulons.sizes)),
            "target": genes["gene"].gather(regulons.targets),
            "mode": regulons.mode,
            "weight": regulons.weight,
            "row": regulons.targets,
        }
    )
    z = with_samples(genes.select("gene"), signature, expression.samples)
    spread = pl.Series(np.sqrt(np.square(np.nan_to_num(activity)).mean(axis=1))).round(3)
    tables = {
        "activity": with_samples(names.to_frame(), activity.round(4), expression.samples),
        "regulons": coverage.drop("symbol")
        .join(pl.DataFrame({"regulator": names, "spread": spread}), on="regulator", how="left")
        .sort(-pl.col("spread"), "regulator", nulls_last=True),
        "samples": samples,
        "contributions": _explained(job, coverage, targets, z.drop("gene")),
        "targets": targets,
        "signature": z,
    }
    is_new = network is not job.inputs["network"]
    summary: Facts = {
        "n_samples": samples.height,
        "n_genes": genes.height,
        "n_regulators": coverage.height,
        "n_scored": names.len(),
        "coverage": round(_share_measured(coverage), 4),
        "reference": "cohort" if is_new else "network",
    }
    notices += _doubts(job, network, coverage, samples)
    return Findings(tables, summary, notices, {"saved_network": network} if is_new else {})


def _in_batches(
    viper: Viper, expression: Expression, symbols: pl.Series
) -> tuple[np.ndarray, np.ndarray, pl.DataFrame]:
    """The activities, the signature and the samples table, with no further copy of the matrix."""
    n_samples, samples = len(expression.samples), []
    activity = np.empty((viper.regulons.ids.size, n_samples), dtype=np.float32, order="F")
    signature = np.empty((symbols.len(), n_samples), dtype=np.float32, order="F")
    for start in range(0, n_samples, _SAMPLES_AT_ONCE):
        batch = slice(start, start + _SAMPLES_AT_ONCE)
        values = expression.take(symbols, expression.samples[batch])
        values = on_scale_of(viper.mean, values, expression.units)
        activity[:, batch], signature[:, batch] = viper.apply(values), viper.signature(values)
        samples.append(_samples(expression.samples[batch], values, signature[:, batch]))
    table = pl.concat(samples)
    # A failed sample has no ranks of its own: it would score the reference's means and SDs.
    activity[:, table["distance"].is_null().to_numpy()] = np.nan
    return activity, signature, table


def _share_measured(coverage: pl.DataFrame) -> float:
    return float(coverage["n_measured"].sum()) / float(coverage["n_targets"].sum())


def _nothing_to_score(job: Job[ViperParameters], coverage: pl.DataFrame) -> InputError:
    if most := coverage["n_measured"].sort()[-1]:
        return InputError(
            f"No regulator has {job.parameters.min_targets} measured targets of any weight; "
            f"the most that are measured is {most}.",
            code="too_few_targets",
            option="min_targets",
        )
    ours, theirs = job.inputs["expression"].genes["gene"], job.inputs["network"].edges["target"]
    return InputError(
        f"The expression (first genes: {', '.join(ours.head(3))}) has none of the network's "
        f"targets ({', '.join(theirs.head(3))}, ...).",
        code="no_shared_genes",
    )


def _samples(names: list[str], values: np.ndarray, signature: np.ndarray) -> pl.DataFrame:
    """The distance is null for a sample that is mostly missing, or the same in all genes."""
    measured = np.isfinite(values).mean(axis=0)
    sizes = np.abs(signature.T, order="C")
    sizes.sort()
    # Missing genes have a z-score of zero, so they come first.
    middle = ((1 - measured / 2) * (len(values) - 1)).astype(int)
    distance = sizes[np.arange(len(names)), middle] / _NORMAL_MEDIAN_SIZE
    is_flat = ~varies(values, axis=0)
    distance[is_flat | (measured < _LEAST_MEASURED)] = np.nan
    columns = {"sample": names, "genes_measured": measured.round(4), "distance": distance.round(3)}
    return pl.DataFrame(columns, nan_to_null=True)


def _explained(
    job: Job[ViperParameters], coverage: pl.DataFrame, targets: pl.DataFrame, z: pl.DataFrame
) -> pl.DataFrame:
    scored, names = coverage.filter("scored").rename({"regulator": "gene"}), []
    for name in job.parameters.explain:
        if (found := scored.filter(is_gene(name))).is_empty():
            raise InputError(
                f"{name} is not among the regulators that were scored.",
                code="no_such_regulator",
                option="explain",
            )
        names.append(found["gene"][0])
    chosen = targets.filter(pl.col("regulator").is_in(names))
    if chosen.height * z.width > MAX_CONTRIBUTIONS:
        raise InputError(
            f"Those regulators make {chosen.height * z.width:,} contributions; "
            f"one run can list {MAX_CONTRIBUTIONS:,}.",
            code="too_large",
            option="explain",
        )
    parts = [contributions_of(own, z) for own in chosen.partition_by("regulator")]
    return pl.concat(parts or [contributions_of(targets.head(1), z[:, :1]).clear()])


def _doubts(
    job: Job[ViperParameters], network: Network, coverage: pl.DataFrame, samples: pl.DataFrame
) -> list[str]:
    notices = []
    if network.reference and network.reference.only_targets:
        notices.append(
            "Samples were ranked among the network's targets, as a table of edges has the "
            "reference of no other genes. The folder that it came in has all."
        )
    if (share := _share_measured(coverage)) < _LEAST_MEASURED:
        notices.append(
            f"Only {share:.0%} of the network's edges have a measured target. If the matrix was "
            "filtered, activities are relative to the genes that were kept: give all genes."
        )
    if n_small := (~coverage["scored"]).sum():
        notices.append(
            f"{n_small:,} of {coverage.height:,} regulators have under "
            f"{job.parameters.min_targets} measured targets, and were not scored."
        )
    doubtful = {
        "have no activities, as they lack half the genes or have one value for all": (
            pl.col("distance").is_null()
        ),
        "are far from the reference cohort, so their activities mostly show a difference in "
        "tissue or platform; the reference can be set to cohort": pl.col("distance") > _FAR,
    }
    for why, holds in doubtful.items():
        if (names := samples.filter(holds)["sample"]).len():
            notices.append(f"{names.len():,} samples (first: {names[0]}) {why}.")
    return notices


STAGES = (Stage("findings", "Scoring regulators", score, share=1),)
