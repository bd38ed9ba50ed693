"""Finding modules, within a limit of memory, and describing them."""

from bisect import bisect_right
from dataclasses import asdict, replace

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Findings, Job, Stage
from genotell.analyses.wgcna import WgcnaParameters, tables
from genotell.data.datasets import Expression, Facts, with_samples
from genotell.data.model import patient_token
from genotell.data.network import Network
from genotell.errors import InputError
from genotell.methods.coexpression import Cohort, prepare_cohort
from genotell.methods.rows import mean_and_sd
from genotell.methods.vst import apply_vst, fit_vst
from genotell.methods.wgcna.aggregates import Aggregates
from genotell.methods.wgcna.modules import PUBLISHED_POWER, Modules, find_modules, gigabytes_needed
from genotell.methods.wgcna.overlap import GOOD_FIT

WgcnaJob = Job[WgcnaParameters]

MIN_SAMPLES = 10
_GIANT = 0.3


def run(job: WgcnaJob) -> Findings:
    """All genes are one block, so threads share this but workers cannot."""
    options, expression = job.parameters, job.inputs["expression"]
    whole = prepare_cohort(expression, "WGCNA", MIN_SAMPLES, keep_normals=options.keep_normals)
    cohort = _to_cluster(whole, expression, options)
    is_published = options.protocol == "published"
    found = find_modules(
        cohort.values,
        power=options.power or (PUBLISHED_POWER if is_published else None),
        signed=options.signed,
        min_size=options.min_size,
        deep_split=options.deep_split,
        merge_height=options.merge_height,
        threads=job.threads,
        progress=job.progress,
    )
    values = cohort.values.astype(np.float64)
    aggregates = Aggregates.fit(values, found.regulons, align=not is_published).apply(values)

    members = cohort.genes.with_columns(module=found.labels, kme=pl.Series(found.kme).round(5))
    members = members.filter(pl.col("module") > 0).sort("module", -pl.col("kme").abs(), "symbol")
    traits = tables.traits(found.eigengenes, job.clinical.about(cohort.samples))
    overview = tables.overview(members, traits)
    numbers, curve = overview.select("module"), pl.DataFrame(asdict(found.curve))
    results = {
        "modules": expression.genes.join(
            members.drop("gene"), on="symbol", how="left", maintain_order="left"
        ).select("gene", pl.col("module").fill_null(0), "kme"),
        "overview": overview,
        "eigengenes": with_samples(numbers, found.eigengenes.round(8), cohort.samples),
        "aggregates": with_samples(numbers, aggregates.round(8), cohort.samples),
        "powers": curve.select(pl.int_range(1, pl.len() + 1).alias("power"), pl.all().round(4)),
        "traits": traits,
        "links": tables.links(found, cohort),
        "tree": tables.tree(found),
    }
    summary: Facts = {
        "n_samples": len(cohort.samples),
        "n_genes": cohort.genes.height,
        "n_modules": overview.height,
        "n_assigned": members.height,
        "power": found.power,
        "good_fit": GOOD_FIT,
        "protocol": options.protocol,
    }
    return Findings(
        results,
        summary,
        _doubts(job, found, overview) + cohort.notices,
        {"saved_network": _as_network(members, whole, expression)} if members.height else {},
    )


def _to_cluster(cohort: Cohort, expression: Expression, options: WgcnaParameters) -> Cohort:
    """The chosen genes on the protocol's scale, if they fit in memory."""
    n_genes, n_samples = cohort.values.shape
    n_chosen = min(options.top_genes or n_genes, n_genes)
    if (needed := gigabytes_needed(n_chosen, n_samples)) > options.memory_gb:
        most = bisect_right(
            range(1, n_chosen), options.memory_gb, key=lambda n: gigabytes_needed(n, n_samples)
        )
        raise InputError(
            f"{n_chosen:,} genes would need {needed:.1f} GB of memory, "
            f"and the limit is {options.memory_gb:g} GB.",
            code="too_large",
            hint=f"Use the {most:,} most variable genes or fewer, or raise the limit.",
            option="top_genes",
        )
    values = cohort.values
    if options.protocol == "published" and expression.units == "counts":
        counts = expression.take(cohort.genes["symbol"], cohort.samples)
        values = apply_vst(fit_vst(counts), counts)
    spread = np.nan_to_num(mean_and_sd(values)[1], posinf=0)
    rows = np.sort(np.argsort(-spread, kind="stable")[:n_chosen])
    return replace(cohort, genes=cohort.genes[rows], values=values[rows])


def _as_network(members: pl.DataFrame, cohort: Cohort, expression: Expression) -> Network:
    """Each module as a regulator of its genes, which is how later runs take it."""
    return Network(
        ids=expression.ids.join(members, on="symbol", how="semi"),
        edges=members.select(
            regulator=pl.format("module {}", "module"),
            target="symbol",
            mi=pl.lit(None, pl.Float64),
            mode=pl.col("kme").sign(),
            weight=pl.col("kme").abs(),
        ),
        reference=cohort.reference(),
        patients=sorted(map(patient_token, cohort.samples)),
        of_modules=True,
    )


def _doubts(job: WgcnaJob, found: Modules, overview: pl.DataFrame) -> list[str]:
    notices, options = [], job.parameters
    if overview.is_empty():
        notices.append(
            f"No module was found, so none was saved: no {options.min_size} genes form a branch "
            f"of their own at power {found.power}. A lower power would let weaker ones through."
        )
    is_chosen = options.protocol == "rigorous" and not options.power
    if is_chosen and found.curve.lowest_good_power(signed=options.signed) is None:
        notices.append(
            f"No usual power gives a scale-free fit of {GOOD_FIT}, so power {found.power} was "
            f"taken, as advised for {found.eigengenes.shape[1]:,} samples. A batch or another "
            "strong division of the samples can cause this."
        )
    for giant in overview.filter(pl.col("n_genes") > _GIANT * found.labels.size).to_dicts():
        cause = (
            f"{giant['covariate']} explains {giant['covariate_r2']:.0%} of its eigengene"
            if giant["covariate"]
            else "a clinical table with the batches or subtypes may show what it follows"
        )
        notices.append(
            f"Module {giant['module']} holds {giant['n_genes'] / found.labels.size:.0%} of the "
            f"genes, which suggests a batch or a mix of tissues: {cause}."
        )
    return notices


STAGES = (Stage("findings", "Correlating genes", run, share=1),)
