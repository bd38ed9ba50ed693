"""Which learning algorithm predicts a cohort's alterations best."""

from typing import get_args

from pydantic import Field, field_validator

from genotell.analyses import modelling
from genotell.analyses.declaration import MAIN, Analysis, Example, FigureSpec, Listed, TableSpec
from genotell.analyses.modelling import AlgorithmName, EventParameters


class CompareParameters(EventParameters):
    """Which algorithms meet on which events."""

    algorithms: Listed[AlgorithmName] = Field(
        list(get_args(AlgorithmName)),
        title="Algorithms",
        description="Two or more algorithms to compare.",
        json_schema_extra=MAIN,
    )
    max_events: int = Field(
        25,
        ge=1,
        title="Most events",
        description="Compare on this many events: one for each region, with custom events first, "
        "then known drivers, then the most often altered.",
        json_schema_extra=MAIN,
    )
    folds: int = Field(
        5, ge=3, le=20, title="Folds", description="Folds of the rigorous cross-validation."
    )

    @field_validator("algorithms")
    @classmethod
    def _several(cls, algorithms: list[AlgorithmName]) -> list[AlgorithmName]:
        if len(distinct := list(dict.fromkeys(algorithms))) < 2:
            raise ValueError("a comparison needs two algorithms")
        return distinct


_ALGORITHM = {"algorithm": "The algorithm."}

COMPARE_ALGORITHMS = Analysis(
    kind="compare-algorithms",
    title="Algorithm comparison",
    description="Train each algorithm on the same events and folds, and test their differences.",
    topic="Predict alterations",
    package=__name__,
    queue="heavy",
    inputs=(modelling.EXPRESSION, *modelling.DNA_INPUTS, modelling.RESTRICT_TO),
    one_of=("mutations", "copy_number"),
    parameters=CompareParameters,
    headlines={
        "n_patients": "Patients",
        "n_events": "Events",
        "n_algorithms": "Algorithms",
        "best_algorithm": "Best algorithm",
        "best_mean_auroc": "Its mean AUROC",
    },
    tables=(
        TableSpec(
            "algorithms",
            "Each algorithm over all events, best first.",
            {
                **_ALGORITHM,
                "mean_auroc": "Its mean AUROC.",
                "median_auroc": "Its median AUROC.",
                "mean_rank": "Its mean rank among the algorithms; 1 is best.",
                "q_value": "That of its difference from the first.",
            },
        ),
        TableSpec(
            "pairs",
            "Every two algorithms, compared event by event.",
            {
                "algorithm": "The one with the higher mean AUROC.",
                "other": "The other.",
                "difference": "The mean difference in AUROC.",
                "n_better": "Events where the first is better.",
                "n_worse": "Events where it is worse.",
                "p_value": "Of the two-sided Wilcoxon signed-rank test over events.",
                "q_value": "The false discovery rate among all pairs.",
            },
        ),
        TableSpec(
            "aurocs",
            "Each algorithm on each event.",
            {
                **modelling.EVENT,
                **_ALGORITHM,
                **modelling.COUNTS,
                "auroc": "Area under the ROC curve of the out-of-fold scores.",
            },
        ),
    ),
    figures=(
        FigureSpec("violins", "AUROC by algorithm"),
        FigureSpec("differences", "Differences in AUROC"),
    ),
    examples=(
        Example(
            "Simulated comparison of algorithms",
            modelling.SIMULATED_COHORT,
            {
                "algorithms": ["engine", "gbm", "lda", "knn"],
                "max_events": 6,
                "folds": 3,
            },
        ),
    ),
)
