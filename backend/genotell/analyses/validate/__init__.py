"""How a saved model does on new patients once their DNA has arrived."""

from typing import Literal

from pydantic import Field

from genotell.analyses import modelling
from genotell.analyses.declaration import (
    Analysis,
    Columns,
    Example,
    FigureSpec,
    GeneRows,
    TableSpec,
)


class ValidateParameters(modelling.ScoringParameters):
    """Which patients count."""

    overlap: Literal["leave out", "keep"] = Field(
        "leave out",
        title="Patients of the training cohort",
        description="Patients named like one that the model was trained on would flatter it. "
        "Keep them only if the names are the same by accident.",
    )
    covariates: Columns = Field(
        [],
        max_length=10,
        title="Clinical columns",
        description="Columns, such as subtype, to show beside each discordant sample.",
    )


VALIDATE = Analysis(
    kind="validate",
    title="External validation",
    description="Check a saved model against the DNA of new patients, and list the samples whose "
    "RNA and DNA disagree.",
    topic="Predict alterations",
    package=__name__,
    queue="heavy",
    inputs=(modelling.MODEL, modelling.EXPRESSION, *modelling.DNA_INPUTS),
    one_of=("mutations", "copy_number"),
    parameters=ValidateParameters,
    headlines={
        "n_patients": "Patients",
        "n_events": "Events tested",
        "n_detectable": "Detectable in the screen",
        "mean_auroc": "Their mean AUROC here",
        "mean_screen_auroc": "Their mean AUROC in the screen",
        "calibration_error": "Calibration error",
        "n_likely_swaps": "Likely sample swaps",
    },
    tables=(
        TableSpec(
            "events",
            "The model's events that three new patients have and three lack; best first.",
            {
                **modelling.EVENT,
                **modelling.COUNTS,
                "auroc": "Area under the ROC curve on the new patients.",
                **modelling.INTERVAL,
                "screen_auroc": "What the screen's cross-validation said.",
                "sensitivity": "The share of altered patients with a probability of 0.5 or more.",
                "specificity": "The share of wild-type patients under 0.5.",
                "brier": "The mean squared error of the probabilities.",
                "verdict": "The screen's verdict. Only detectable events get calls.",
                **modelling.REGION,
            },
        ),
        modelling.DISCORDANCE,
        TableSpec(
            "reliability",
            "The detectable events' probabilities, by tenths, against what the DNA showed.",
            {
                "probability": "The mean probability.",
                "share_altered": "The share that were altered.",
                "n_predictions": "How many there were.",
            },
        ),
        TableSpec(
            "samples",
            "How the samples matched the DNA, and whether they suit the model.",
            {
                **modelling.MATCHES,
                "status": "used, training patient, normal, failed, no DNA, or same patient.",
                **modelling.SUITABILITY,
            },
        ),
    ),
    gene_page=(
        GeneRows(
            "Predictability",
            "Those predictions in other cohorts",
            "events",
            ("alteration", "n_altered", "n_samples", "auroc", "screen_auroc", "verdict"),
            key="gene",
        ),
    ),
    figures=(
        FigureSpec("aurocs", "New patients against cross-validation"),
        FigureSpec("reliability", "Reliability"),
    ),
    examples=(
        Example(
            "The first model on the second cohort",
            {
                "model": "Simulated screen/model",
                "expression": "simulated_second_counts.tsv",
                "mutations": "simulated_second_mutations.maf",
                "copy_number": "simulated_second_segments.seg",
            },
        ),
    ),
)
