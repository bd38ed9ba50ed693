"""How accuracy falls with noise and with fewer reads, and whether aggregating genes helps."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from genotell.analyses import modelling
from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    Example,
    FigureSpec,
    Input,
    Listed,
    TableSpec,
    View,
)
from genotell.analyses.modelling import EVENT, LearnerParameters, Reads
from genotell.data.kinds import Text

Perturbation = Literal["gaussian", "beta", "thinning"]
FeaturesName = Literal["genes", "viper", "wgcna", "modules", "pca", "random"]
Regime = Literal["retrain", "train-clean"]

MAX_EVENTS = 50
DEPTHS = [30_000_000, 10_000_000, 3_000_000, 1_000_000, 300_000, 100_000, 30_000]


def in_short(reads: float) -> str:
    """A depth as people write it.

    >>> in_short(2_500_000), in_short(30_000), in_short(800)
    ('2.5M', '30k', '800')
    """
    unit, size = ("M", 1e6) if reads >= 1e6 else ("k", 1e3) if reads >= 1e3 else ("", 1)
    return f"{reads / size:g}{unit}"


class RobustnessParameters(LearnerParameters):
    """What to do to the expression, and what to compare."""

    genes: Listed[Text] = Field(
        [],
        max_length=MAX_EVENTS,
        title="Genes",
        description="Test the mutations, amplifications and deletions of these genes.",
        json_schema_extra=MAIN,
    )
    perturbations: Listed[Perturbation] = Field(
        [],
        title="Perturbations",
        description="Gaussian noise, the paper's beta down-sampling, or binomial thinning. By "
        "default all three for raw counts, and otherwise noise alone.",
        json_schema_extra=MAIN,
    )
    features: Listed[FeaturesName] = Field(
        [],
        title="Features",
        description="What to compare; pca and random (regulons of random genes) are controls. By "
        "default all, with modules only if they are given.",
    )
    repeats: int = Field(
        100,
        ge=1,
        le=1000,
        title="Repeats",
        description="Splits into training and test patients. All features get the same splits and "
        "the same noise.",
        json_schema_extra=MAIN,
    )
    noise: Listed[Annotated[float, Field(ge=0, le=1000)]] = Field(
        [0, 0.5, 1, 2, 4, 8, 16],
        max_length=20,
        title="Noise",
        description="Standard deviations of the Gaussian noise, on the log2 scale. 0 is always "
        "included.",
    )
    depths: Listed[Reads] = Field(
        DEPTHS,
        max_length=20,
        title="Depths",
        description="Reads per sample after down-sampling, such as 300000, 300k or 3M. Full depth "
        "is always included.",
    )
    regimes: Listed[Regime] = Field(
        list(get_args(Regime)),
        min_length=1,
        title="Regimes",
        description="Retrain learns from perturbed samples; train-clean learns from the samples as "
        "they are. Both test on perturbed ones.",
    )
    tolerance: float = Field(
        0.02,
        gt=0,
        le=0.5,
        title="Tolerated loss",
        description="The depth planner finds the fewest reads that lose no more AUROC than this.",
    )
    folds: int = Field(
        4, ge=3, le=10, title="Folds", description="A repeat tests on one patient in this many."
    )

    @model_validator(mode="after")
    def _has_events(self) -> Self:
        if not self.genes and not self.custom_events:
            raise ValueError("name the genes to test in genes, such as TP53,EGFR")
        return self


class RobustnessView(View):
    """Which curves to draw. What is left out is the run's first."""

    perturbation: Perturbation | None = None
    regime: Regime | None = None
    features: FeaturesName | None = None
    level: float | None = None


_LEVEL = {
    "perturbation": "gaussian, beta or thinning.",
    "level": "The noise's standard deviation, or reads per sample. Full depth is given as the "
    "reads of the deepest sample.",
}
_FEATURES = {"features": "genes, viper, wgcna, modules, pca or random."}
_REGIME = {"regime": "retrain (on perturbed samples) or train-clean."}

ROBUSTNESS = Analysis(
    kind="robustness",
    title="Robustness and depth",
    description="Measure how well alterations are predicted from noisy or shallow expression, "
    "with genes and with aggregates of them, and plan how deeply to sequence.",
    topic="Gene networks",
    package=__name__,
    queue="heavy",
    inputs=(
        modelling.EXPRESSION,
        *modelling.DNA_INPUTS,
        Input(
            "network",
            "network",
            "Networks",
            "A regulatory network, the network that WGCNA saved, or one of each. What is missing "
            "is inferred from the cohort.",
            repeated=True,
            main=True,
        ),
        modelling.MODULES,
    ),
    one_of=("mutations", "copy_number"),
    parameters=RobustnessParameters,
    headlines={
        "n_patients": "Patients",
        "n_events": "Events",
        "n_repeats": "Repeats",
        "algorithm": "Algorithm",
        "median_reads": "Median reads per sample",
    },
    tables=(
        TableSpec(
            "curves",
            "The test AUROC under each perturbation, over the repeats.",
            {
                **EVENT,
                **_LEVEL,
                **_FEATURES,
                "auroc": "The mean; 0.5 is chance.",
                "auroc_sd": "The standard deviation between repeats.",
                **_REGIME,
                "loss": "How far the mean is below that of the same features on clean data.",
                "share_above_genes": "The share of repeats in which it beat genes on the same "
                "split and noise. Ties count as half.",
            },
        ),
        TableSpec(
            "depths",
            "The depth planner, from thinning alone.",
            {
                **EVENT,
                **_FEATURES,
                **_REGIME,
                "full_auroc": "The mean AUROC at full depth.",
                "reads": "The fewest reads tried at which the loss is tolerable, as it is at all "
                "greater depths. Blank if there are none, or if even full depth is near chance.",
                "auroc": "The mean AUROC with those reads.",
                "advice": "The same in words.",
            },
        ),
        TableSpec(
            "events",
            "The events that were tested.",
            {
                **EVENT,
                **modelling.COUNTS,
                "n_repeats": "Repeats whose test patients had both altered and wild type.",
            },
        ),
        TableSpec(
            "roc",
            "ROC curves, averaged over the repeats.",
            {
                **EVENT,
                **_LEVEL,
                **_FEATURES,
                **_REGIME,
                "false_positive_rate": "From 0 to 1.",
                "sensitivity": "The mean at that rate.",
            },
            exported=False,
        ),
        TableSpec(
            "counts",
            "Some genes of the sample of median depth, down-sampled once.",
            {
                **_LEVEL,
                "gene": "The gene.",
                "before": "Its count.",
                "after": "Its count at that level.",
            },
            exported=False,
        ),
    ),
    figures=(
        FigureSpec("noise", "AUROC with Gaussian noise"),
        FigureSpec("thinning", "AUROC with fewer reads"),
        FigureSpec("beta", "AUROC with beta down-sampling"),
        FigureSpec("roc_by_level", "ROC curves by level"),
        FigureSpec("roc_by_features", "ROC curves by features"),
        FigureSpec("counts", "Counts before and after down-sampling"),
        FigureSpec("beta_density", "The beta distribution"),
    ),
    view=RobustnessView,
    examples=(
        Example(
            "Simulated robustness",
            modelling.SIMULATED_COHORT | {"network": "Simulated network/saved_network"},
            {
                "genes": ["TP53", "MYC"],
                "repeats": 8,
                "noise": [0, 2, 4],
                "depths": [3_000_000, 1_000_000, 300_000, 100_000, 30_000],
            },
        ),
    ),
)
