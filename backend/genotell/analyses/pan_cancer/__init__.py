"""Many cohorts' screens, side by side."""

from pydantic import Field

from genotell.analyses import modelling
from genotell.analyses.declaration import (
    Analysis,
    Example,
    FigureSpec,
    FileSpec,
    Input,
    Parameters,
    TableSpec,
)


class PanCancerParameters(Parameters):
    """What to call the cohorts."""

    cohorts: modelling.Names = Field(
        [],
        title="Cohort names",
        description="A name for each model, in order and separated by commas. By default, the "
        "models' own.",
    )


_COHORT = {"cohort": "The cohort."}
_TYPE = {"alteration": modelling.EVENT["alteration"]}

PAN_CANCER = Analysis(
    kind="pan-cancer",
    title="Pan-cancer view",
    description="Put the screens of several cohorts side by side, and test whether known cancer "
    "genes are predicted better than the rest.",
    topic="Predict alterations",
    package=__name__,
    queue="quick",
    inputs=(
        Input(
            "model", "model", "Models", "The model of each screen.", required=True, repeated=True
        ),
        Input(
            "gene_list",
            "genes",
            "Gene lists",
            "Further genes to test against the rest, such as the Cancer Gene Census.",
            repeated=True,
            main=True,
        ),
    ),
    parameters=PanCancerParameters,
    headlines={"n_cohorts": "Cohorts", "n_events": "Events tested", "n_detectable": "Detectable"},
    tables=(
        TableSpec(
            "cohorts",
            "Each type of alteration in each cohort.",
            {
                **_COHORT,
                **_TYPE,
                "algorithm": "What its screen used.",
                "n_patients": "Its patients.",
                "n_events": "Events tested.",
                "n_detectable": "Those that are detectable.",
                "median_auroc": "Their median AUROC.",
                "frequency_correlation": "Spearman's, of AUROC and prevalence, over regions.",
            },
        ),
        TableSpec(
            "gene_classes",
            "Oncogenes, tumour suppressors and each gene list against the other genes.",
            {
                "gene_class": "The class or list.",
                **_TYPE,
                "n_regions": "Mutations or regions, over all cohorts, with a gene of the class.",
                "n_other_regions": "Those without.",
                "median_auroc": "The median over the former of their class genes' mean AUROC.",
                "other_median_auroc": "The median over the latter of their mean AUROC.",
                "p_value": "Of a two-sided rank-sum test within cohorts (van Elteren's).",
                "q_value": "The false discovery rate among these tests.",
            },
        ),
        TableSpec(
            "events",
            "Every event of every cohort.",
            {
                **_COHORT,
                "gene": "The gene's current symbol, or a custom event.",
                **_TYPE,
                **modelling.COUNTS,
                "prevalence": "The share of patients with the alteration.",
                "auroc": "Area under the ROC curve in that cohort's screen.",
                **modelling.INTERVAL,
                "baseline_auroc": "That of the covariates alone.",
                **modelling.VERDICT,
                **modelling.REGION,
                **modelling.PASSENGER,
                "gene_classes": "The classes and lists that the gene is in.",
            },
        ),
        TableSpec(
            "aurocs",
            "Each event's AUROC, with a column for each cohort.",
            {"gene": "The gene's current symbol, or a custom event.", **_TYPE},
            by_sample=True,
        ),
    ),
    figures=(
        FigureSpec("violins", "AUROC by cohort and alteration type"),
        FigureSpec("heatmap", "Events across cohorts"),
        FigureSpec("frequency", "AUROC against frequency"),
        FigureSpec("gene_classes", "Cancer genes against the rest"),
    ),
    files=(FileSpec("aurocs.xlsx", "AUROC workbook (Excel)"),),
    examples=(
        Example(
            "Both simulated cohorts",
            {"model": ["Simulated screen/model", "Second simulated screen/model"]},
        ),
    ),
)
