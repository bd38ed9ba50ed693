"""Genes whose methylation is abnormal in some tumours, and lowers their expression."""

from pydantic import Field

from genotell.analyses.declaration import (
    Analysis,
    CohortParameters,
    Columns,
    Example,
    FigureSpec,
    GeneRows,
    Input,
    TableSpec,
)
from genotell.methods.methylmix.settings import Settings


class MethylMixParameters(CohortParameters, Settings):
    """Which genes go on to have their states fitted."""

    covariates: Columns = Field(
        [],
        max_length=20,
        title="Adjust for",
        description="Clinical columns, such as purity, to remove before expression is regressed "
        "on methylation. Samples that lack one take no part in the regression.",
    )


_GENE = {"gene": "The gene, as the expression named it."}
_FINDING = {
    "n_states": "The components of its beta mixture: 1, 2 or 3.",
    "direction": "hyper, hypo, or both as a comma list; blank without normals.",
    "r2": "The share of its variance in expression that methylation explains.",
    "slope": "The change in log2 expression from a beta value of 0 to 1.",
    "p_value": "Of that slope, two-sided.",
    "n_sites": "Its groups of correlated probes. The row is about the most telling one.",
    "probes": "The probes of that group, as a comma list.",
    "symbol": "The gene's current symbol.",
}

METHYLMIX = Analysis(
    kind="methylmix",
    title="Methylation states (MethylMix)",
    description="Find the genes that are hyper- or hypomethylated in some tumours, and whose "
    "expression follows.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "methylation",
            "methylation",
            "Methylation",
            "Beta values of the tumours, by gene or by probe.",
            required=True,
        ),
        Input("expression", "expression", "Expression", "Of the same tumours.", required=True),
        Input(
            "normals",
            "methylation",
            "Normal tissue",
            "Beta values of normal samples, which tell hyper from hypo.",
            main=True,
            in_cohort=False,
        ),
    ),
    parameters=MethylMixParameters,
    headlines={
        "n_tumours": "Tumours",
        "n_normals": "Normals",
        "n_genes": "Genes tested",
        "n_drivers": "Methylation-driven genes",
        "n_hyper": "Hypermethylated",
        "n_hypo": "Hypomethylated",
    },
    outputs={"methylation": "methylation"},
    examples=(
        Example(
            "Simulated methylation states",
            {
                "methylation": "simulated_methylation.tsv",
                "expression": "simulated_counts.tsv",
                "normals": "simulated_normals.tsv",
            },
            view={"gene": "HOXA9"},
        ),
    ),
    tables=(
        TableSpec(
            "genes",
            "The methylation-driven genes, best explained first.",
            _GENE
            | _FINDING
            | {"abnormal": "The share of tumours whose state is not the normal one."},
        ),
        TableSpec(
            "states",
            "Each tumour's state: its mean beta value minus that of the normals, or 0 if they do "
            "not differ. Without normals, the mean itself.",
            _GENE,
            by_sample=True,
        ),
        TableSpec(
            "tested",
            "Every gene with both methylation and expression, and why it stayed or went.",
            _GENE | {"outcome": "The first test that it failed, or: abnormal state."} | _FINDING,
        ),
        TableSpec(
            "components",
            "The beta mixture of each gene that passed the expression filter.",
            _GENE
            | {
                "state": "Numbered by rising mean.",
                "n_samples": "The tumours in it.",
                "weight": "Its share of the mixture.",
                "a": "Its first shape parameter.",
                "b": "Its second.",
                "mean": "a / (a + b).",
                "difference": "Its value in the states table.",
            },
        ),
        TableSpec(
            "values",
            "What the mixtures were fitted to: the beta values of tumours and of normals, and the "
            "tumours' log2 expression.",
            _GENE | {"measure": "methylation, normals or expression."},
            by_sample=True,
            exported=False,
        ),
    ),
    gene_page=(
        GeneRows(
            "Methylation",
            "Its methylation states",
            "tested",
            ("outcome", "n_states", "direction", "r2", "p_value"),
            page="/genes/{gene}",
        ),
    ),
    figures=(
        FigureSpec("funnel", "Why genes stayed or went"),
        FigureSpec("overview", "Methylation-driven genes"),
        FigureSpec("mixture", "Beta values and the fitted mixture", needs=("gene",)),
        FigureSpec("expression", "Expression against methylation", needs=("gene",)),
    ),
)
