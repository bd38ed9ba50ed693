"""The activity of each regulator in each sample, from the expression of its targets."""

from typing import Literal

from pydantic import Field

from genotell.analyses import explorer
from genotell.analyses.declaration import (
    Analysis,
    CohortParameters,
    Example,
    FigureSpec,
    Input,
    Listed,
    TableSpec,
)
from genotell.data.kinds import Text

_REGULATOR = {"regulator": "The regulator, as the network names it."}
_EDGE = {name: explorer.EDGE_COLUMNS[name] for name in ("target", "mode", "weight")}


class ViperParameters(CohortParameters):
    reference: Literal["network", "cohort"] | None = Field(
        None,
        title="Compare samples to",
        description="The cohort that the network came from, so that a sample scores the same in "
        "any company, or these samples. By default the network's, if it carries one.",
    )
    min_targets: int = Field(
        10,
        ge=1,
        le=10_000,
        title="Fewest targets",
        description="A regulator with fewer measured targets is not scored.",
    )
    explain: Listed[Text] = Field(
        [],
        max_length=50,
        title="Regulators to explain",
        description="Lists their targets' contributions in every sample. The pages can draw "
        "those of any regulator without this.",
    )


VIPER = Analysis(
    kind="viper",
    title="VIPER activity",
    description="Score each regulator in each sample, by how high or low its targets rank.",
    topic="Gene networks",
    package=__name__,
    queue="quick",
    inputs=(
        Input("expression", "expression", "Expression", "The samples, from one up.", required=True),
        explorer.NETWORK,
    ),
    parameters=ViperParameters,
    headlines={
        "n_samples": "Samples",
        "n_genes": "Genes",
        "n_regulators": "Regulators in the network",
        "n_scored": "Regulators scored",
        "coverage": "Share of edges measured",
    },
    tables=(
        TableSpec(
            "activity",
            "Activities, which are standard normal if targets behave like other genes.",
            _REGULATOR,
            by_sample=True,
        ),
        TableSpec(
            "regulons",
            "How much of each regulon was measured; the most variable first.",
            _REGULATOR
            | {
                "n_targets": "Its targets in the network.",
                "n_measured": "Those among the ranked genes.",
                "coverage": "Their share.",
                "scored": "Whether they were enough.",
                "spread": "The root mean square of its activities; about 1 by chance.",
            },
        ),
        TableSpec(
            "samples",
            "How well each sample suits the reference.",
            {
                "sample": "The sample, as it was uploaded.",
                "genes_measured": "The share of the ranked genes that it has a value for.",
                "distance": "Its median z-score's size, over that of a standard normal.",
            },
        ),
        TableSpec(
            "contributions",
            "For the regulators to explain, each target's part in each activity.",
            _REGULATOR
            | {"sample": "The sample."}
            | _EDGE
            | {
                "z": "The target's z-score against the reference.",
                "contribution": "Its part. A regulator's parts add up to its activity.",
            },
        ),
        TableSpec(
            "targets",
            "The edges that were used.",
            _REGULATOR | _EDGE | {"row": "The target's row in the signature."},
            exported=False,
        ),
        TableSpec(
            "signature",
            "The z-scores that were ranked.",
            {"gene": "The gene."},
            by_sample=True,
            exported=False,
        ),
    ),
    figures=(
        FigureSpec("activities", "The most variable activities"),
        FigureSpec("ranking", "A regulator in every sample", needs=("regulator",)),
        FigureSpec("contributions", "Each target's contribution", needs=("regulator", "sample")),
    ),
    view=explorer.RegulatorView,
    outputs={"saved_network": "network"},
    examples=(
        Example(
            "Simulated activities",
            {"expression": "simulated_counts.tsv", "network": "Simulated network/saved_network"},
            {"explain": ["MYC"]},
            view={"regulator": "MYC", "sample": "SIM-001"},
        ),
    ),
)
