"""Saved modules in another cohort: each sample's scores, and whether the programs still hold."""

from typing import Literal, Self

from pydantic import Field, model_validator

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Columns,
    Example,
    FigureSpec,
    Input,
    TableSpec,
)


class ScoringParameters(CohortParameters):
    """How the samples' expression becomes z-scores."""

    standardise: Literal["saved", "cohort"] = Field(
        "saved",
        title="Take z-scores from",
        description="The saved means and SDs, so that a sample scores the same alone; or this "
        "cohort's own, which suits another platform.",
        json_schema_extra=MAIN,
    )
    covariates: Columns = Field(
        [],
        max_length=20,
        title="Adjust for",
        description="Clinical columns whose effects in this cohort are removed first. "
        "Samples that lack one are left out.",
    )

    @model_validator(mode="after")
    def _adjusts_within_the_cohort(self) -> Self:
        if self.covariates and self.standardise == "saved":
            raise ValueError("To adjust for covariates, set standardise to cohort")
        return self


_MODULE = {"module": "The saved module's number."}

SCORE_MODULES = Analysis(
    kind="score-modules",
    title="Module scores",
    description="Score other samples with the modules that AMARETTO saved, and see whether their "
    "programs hold there.",
    topic="Drivers and modules",
    package=__name__,
    queue="quick",
    inputs=(
        Input("model", "modules", "Modules", "The model that AMARETTO saved.", required=True),
        Input("expression", "expression", "Expression", "From one sample up.", required=True),
    ),
    parameters=ScoringParameters,
    headlines={
        "n_samples": "Samples",
        "n_modules": "Modules",
        "mean_r2": "Mean R² of the programs",
    },
    examples=(
        Example(
            "Modules in the second cohort",
            {"model": "Simulated modules/model", "expression": "simulated_second_counts.tsv"},
        ),
    ),
    tables=(
        TableSpec(
            "fit",
            "How well each program predicts its module, given five tumours or more.",
            _MODULE
            | {
                "r2": "The share of the variance of the module's score that its program explains.",
                "mse": "The mean squared error, in z-scores.",
                "correlation": "Of score and prediction, whatever the shift between cohorts.",
                "r2_original": "The held-out R² in the modules' own cohort.",
                "genes_measured": "The share of the module's genes that the expression has.",
                "drivers_measured": "The same for its drivers, by the size of their weights.",
            },
        ),
        TableSpec(
            "scores",
            "The mean z-score of each module's measured genes; blank if there is none.",
            _MODULE,
            by_sample=True,
        ),
        TableSpec("predictions", "What each module's program predicts.", _MODULE, by_sample=True),
    ),
    figures=(
        FigureSpec("fit", "How well the programs hold"),
        FigureSpec("scores", "Module scores"),
    ),
)
