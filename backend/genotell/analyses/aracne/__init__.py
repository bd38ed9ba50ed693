"""A network of regulators and their direct targets, from mutual information."""

from pydantic import Field

from genotell.analyses import explorer
from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Example,
    FigureSpec,
    Input,
    TableSpec,
)


class AracneParameters(CohortParameters):
    bootstraps: int = Field(
        100,
        ge=1,
        le=1000,
        title="Resamples",
        description="How many networks to combine, each from a random 63% of the samples.",
        json_schema_extra=MAIN,
    )
    p_value: float = Field(
        1e-8,
        ge=1e-30,
        le=0.05,
        title="Edge p-value",
        description="How often independent genes may pass the threshold in one resample.",
    )
    keep_normals: bool = explorer.KEEP_NORMALS


ARACNE = Analysis(
    kind="aracne",
    title="ARACNe network",
    description="Find the direct targets of transcription factors, by mutual information.",
    topic="Gene networks",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("expression", "expression", "Expression", "Best 100 samples or more.", required=True),
        Input(
            "regulators",
            "genes",
            "Regulators",
            "The genes that may have targets. By default, the bundled transcription factors.",
            main=True,
        ),
    ),
    parameters=AracneParameters,
    headlines={
        "n_samples": "Samples",
        "n_genes": "Genes",
        "n_regulators": "Regulators",
        "n_targets": "Targets",
        "n_edges": "Edges",
    },
    tables=(
        TableSpec(
            "network",
            "Every edge, with what VIPER needs to score a sample alone.",
            explorer.EDGE_COLUMNS
            | {
                "correlation": "Spearman's correlation in all samples.",
                "support": "The share of resamples that found the edge.",
                "target_mean": "The target's mean in the cohort, on the log scale.",
                "target_sd": "Its standard deviation.",
                "units": "The units of the cohort's expression.",
            },
        ),
        explorer.REGULONS,
        TableSpec(
            "steps",
            "How many edges survive each step.",
            {
                "step": "tested, significant, direct or consensus.",
                "n_edges": "The edges left; before the consensus, the mean of the resamples.",
                "rule": "What an edge must do to be left.",
            },
        ),
    ),
    gene_page=explorer.GENE_PAGE,
    figures=(FigureSpec("steps", "Edges left after each step"), *explorer.FIGURES),
    view=explorer.RegulatorView,
    files=explorer.FILES,
    outputs={"saved_network": "network"},
    examples=(
        Example(
            "Simulated network",
            {"expression": "simulated_counts.tsv"},
            {"bootstraps": 10, "p_value": 1e-5},
            view={"regulator": "GATA4"},
        ),
    ),
)
