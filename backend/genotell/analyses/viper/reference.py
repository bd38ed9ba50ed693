"""Choosing what samples are compared to, and completing a network that was made elsewhere."""

from dataclasses import replace

import numpy as np
import polars as pl

from genotell.analyses.pipeline import Job
from genotell.analyses.viper import ViperParameters
from genotell.data.datasets import Expression, positions
from genotell.data.network import Network
from genotell.errors import InputError
from genotell.methods.aracne.inference import with_modes
from genotell.methods.aracne.information import sample_order
from genotell.methods.coexpression import Cohort, prepare_cohort

MIN_SAMPLES = 4
MIN_SAMPLES_FOR_MODES = 20
_MIN_BACKGROUND = 100
_BACKGROUND_PER_TARGET = 3


def complete_network(job: Job[ViperParameters]) -> tuple[Network, list[str]]:
    """The network with a reference that suits the samples: itself, if it already has one."""
    network: Network = job.inputs["network"]
    expression: Expression = job.inputs["expression"]
    wanted, lack = job.parameters.reference, _lack_of_reference(network)
    if wanted == "cohort" or (lack and wanted is None):
        purpose = f"{lack} Comparing samples to each other" if lack else "Comparing samples"
        cohort = prepare_cohort(expression, purpose, MIN_SAMPLES)
        edges, notices = _signed(network, cohort, job.rng("ties"))
        notices.append(
            f"{lack or ''} Activities are relative to these {len(cohort.samples):,} samples. To "
            "score others on the same scale, use the network that this run saved.".strip()
        )
        completed = replace(network, edges=edges, reference=cohort.reference(), notices=[])
        return completed, cohort.notices + notices

    def refusal(cause: str, code: str) -> InputError:
        hint = "Set the reference to cohort, to compare these samples to each other."
        return InputError(cause, code=code, hint=hint, option="reference")

    if lack or not network.reference:
        raise refusal(str(lack), "no_reference")
    units = network.reference.units
    if not expression.is_on_scale(units):
        raise refusal(
            f"The network's cohort had {units} values, but these are {expression.units} values.",
            "wrong_units",
        )
    return network, []


def _lack_of_reference(network: Network) -> str | None:
    if not network.reference:
        return "The network carries no reference cohort."
    largest = network.regulons()["n_targets"][0]
    needed = max(_MIN_BACKGROUND, _BACKGROUND_PER_TARGET * largest)
    if network.reference.only_targets and network.reference.genes.height < needed:
        return (
            "The table of edges has too few genes to rank targets among; the folder that it "
            "came in has the whole reference."
        )
    return None


def _signed(
    network: Network, cohort: Cohort, rng: np.random.Generator
) -> tuple[pl.DataFrame, list[str]]:
    """The edges, with the modes that they lack learnt as ARACNe's are."""
    edges = network.edges
    if not edges["mode"].has_nulls():
        return edges, []
    if len(cohort.samples) < MIN_SAMPLES_FOR_MODES:
        raise InputError(
            f"{edges['mode'].null_count():,} edges have no mode, and learning modes needs "
            f"{MIN_SAMPLES_FOR_MODES} samples, not {len(cohort.samples)}.",
            code="too_few_samples",
            hint="Give the network a column mode, with 1 for activation and -1 for repression.",
        )
    rows = pl.DataFrame(
        {end: positions(edges[end], cohort.genes["symbol"]) for end in ("regulator", "target")}
    )
    learnt = with_modes(rows, sample_order(cohort.values, rng))
    learnt = learnt.select(pl.when(pl.min_horizontal(rows.columns) >= 0).then("mode"))
    modes = edges["mode"].fill_null(learnt["mode"])
    notice = (
        f"{modes.count() - edges['mode'].count():,} edges had no mode, and took one from their "
        f"correlation here; {modes.null_count():,} more lack a gene, and count without direction."
    )
    return edges.with_columns(modes.fill_null(0)), [notice]
