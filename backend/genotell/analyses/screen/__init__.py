"""Which of a cohort's mutations, amplifications and deletions show in gene expression."""

from typing import Literal, Self

from pydantic import Field, model_validator

from genotell.analyses import modelling
from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    Columns,
    Example,
    FigureSpec,
    GeneRows,
    Input,
    TableSpec,
    View,
)
from genotell.analyses.modelling import EVENT, REGION, LearnerParameters, Reads
from genotell.data.kinds import Text


class ScreenParameters(LearnerParameters):
    """How to fit and judge the events."""

    features: Literal["genes", "viper", "wgcna", "pca", "modules"] = Field(
        "genes",
        title="Features",
        description="What the algorithm sees: genes, VIPER activities, WGCNA modules, principal "
        "components or AMARETTO modules. Without a network, viper and wgcna infer one per fold.",
        json_schema_extra=MAIN,
    )
    thin_to: Reads | None = Field(
        None,
        title="Thin to",
        description="Train and test on copies of the raw counts thinned to this many reads per "
        "sample, which makes a model for samples that are sequenced so shallowly.",
    )
    fdr: float = Field(
        0.05,
        gt=0,
        le=0.5,
        title="False discovery rate",
        description="The highest q-value at which an event can be detectable.",
    )
    audit: bool = Field(
        True,
        title="Audit",
        description="Check each event against mutation burden, aneuploidy and the covariates.",
    )
    covariates: Columns = Field(
        [],
        max_length=10,
        title="Covariates",
        description="Clinical columns, such as subtype, that the audit also checks against.",
    )
    bootstraps: int = Field(
        0,
        ge=0,
        le=1000,
        title="Bootstraps",
        description="Train again on this many resamples of the patients, to see how stable each "
        "AUROC is. The paper took 100.",
    )
    model_name: Text | None = Field(
        None,
        title="Model name",
        description="Names the model and its cohort; by default, after the expression's file. "
        "In a project, models of one name are versions of each other.",
    )

    @model_validator(mode="after")
    def _compatible(self) -> Self:
        if self.covariates and not self.audit:
            raise ValueError("covariates are for the audit, which is turned off")
        return self


class ScreenView(View):
    """Adds the probability from which a patient counts as altered."""

    threshold: float = Field(0.5, ge=0, le=1)


_ACCURACY = {
    **modelling.COUNTS,
    "auroc": "Area under the ROC curve of the out-of-fold scores; 0.5 is chance.",
    **modelling.INTERVAL,
    "aupr": "Average precision; chance is the prevalence.",
    "p_value": "The chance of so high an AUROC with patients shuffled.",
    "q_value": "The false discovery rate at which the event passes.",
    "baseline_auroc": "The AUROC of the covariates alone, on the same folds.",
    **modelling.VERDICT,
    "prevalence": "The share of those patients with the alteration.",
    "detectable": "Whether the verdict is detectable, so that new samples get calls.",
    **modelling.PASSENGER,
}
_ABOUT_EVENT = ("gene", "alteration")

SCREEN = Analysis(
    kind="screen",
    title="Alteration screen",
    description="Test how well expression predicts every frequent mutation, amplification and "
    "deletion in a cohort, audit each result, and save a model for new samples.",
    topic="Predict alterations",
    package=__name__,
    queue="heavy",
    inputs=(
        modelling.EXPRESSION,
        *modelling.DNA_INPUTS,
        modelling.RESTRICT_TO,
        Input(
            "network",
            "network",
            "Network",
            "For viper features, a regulatory network; for wgcna, the one that WGCNA saved.",
        ),
        modelling.MODULES,
    ),
    one_of=("mutations", "copy_number"),
    parameters=ScreenParameters,
    headlines={
        "n_patients": "Patients",
        "n_events": "Events tested",
        "n_detectable": "Detectable",
        "n_explained_by_covariates": "No evidence beyond a covariate",
        "mean_auroc_mutations": "Mean AUROC of mutations",
        "mean_auroc_amplifications": "Mean AUROC of amplifications",
        "mean_auroc_deletions": "Mean AUROC of deletions",
        "n_likely_swaps": "Likely sample swaps",
    },
    outputs={"model": "model"},
    bytes_per_value=40,
    tables=(
        TableSpec(
            "events",
            "Every event tested, best first.",
            {
                **EVENT,
                **_ACCURACY,
                "gain": "The AUROC less the baseline's.",
                "gain_low": "Lower end of the gain's 95% interval.",
                "gain_high": "Upper end of that interval.",
                "adjusted_q_value": "The false discovery rate at which the score says something "
                "that the covariates do not.",
                "main_covariate": "The covariate that explains most of the score's success.",
                "stratified_auroc": "The AUROC over pairs of patients in one stratum of it.",
                "auroc_without_gene": "The AUROC without the expression of the gene itself.",
                "auroc_without_arm": "The AUROC without that of its chromosome arm.",
                "brier": "The mean squared error of the probabilities.",
                "bootstrap_auroc": "With bootstraps, the mean AUROC on patients not drawn.",
                "bootstrap_sd": "Its standard deviation.",
                "symbol": "The gene's current symbol; for a custom event, its first gene's.",
                "definition": "A custom event, spelt out.",
                **REGION,
                "cytoband": "The gene's band.",
                "chrom": "Its chromosome.",
                "start": "Its first base, in the build of the segments (otherwise hg38).",
                "end": "Its last base.",
            },
        ),
        TableSpec(
            "regions",
            "Neighbouring events, under a known driver or else the most often altered gene.",
            {
                **REGION,
                **EVENT,
                "n_genes": "Events in the region.",
                **_ACCURACY,
                "genes": "All the region's genes, in genome order.",
            },
        ),
        TableSpec(
            "strata",
            "Each event within each stratum of each covariate that has both kinds of patient.",
            {
                **EVENT,
                "covariate": "mutation burden, aneuploidy or a clinical column.",
                "stratum": "One of its values or, for numbers, a third of the patients.",
                **modelling.COUNTS,
                "auroc": "The AUROC among them.",
            },
        ),
        modelling.DISCORDANCE,
        TableSpec(
            "top_genes",
            "The genes with the largest weights in each event's signature or neighbourhood.",
            {
                **EVENT,
                "rank": "1 for the largest weight.",
                "predictor": "The gene whose expression is read, or another feature.",
                "weight": "Log odds per standard deviation of its expression.",
            },
        ),
        TableSpec(
            "samples",
            "How the expression samples matched the DNA.",
            {
                **modelling.MATCHES,
                "status": "used, normal, failed (all one value), no DNA, or same patient.",
                "fold": "The fold in which it was held out; 0 if it only trained.",
            },
        ),
        TableSpec(
            "scores", "Out-of-fold scores; higher means more likely altered.", EVENT, by_sample=True
        ),
        TableSpec(
            "labels", "1 for altered, 0 for wild type, blank for unknown.", EVENT, by_sample=True
        ),
    ),
    gene_page=(
        GeneRows(
            "Predictability",
            "Its alterations, predicted from expression",
            "events",
            (
                "alteration",
                "n_altered",
                "n_samples",
                "auroc",
                "baseline_auroc",
                "q_value",
                "verdict",
            ),
            page="/events/{alteration}/{gene}",
        ),
    ),
    figures=(
        FigureSpec("auroc", "AUROC by alteration type"),
        FigureSpec("genome", "AUROC along the genome"),
        FigureSpec("audit", "Expression against the covariates"),
        FigureSpec("stability", "AUROC over bootstraps"),
        FigureSpec("roc", "ROC curve", needs=_ABOUT_EVENT),
        FigureSpec("precision_recall", "Precision and recall", needs=_ABOUT_EVENT),
        FigureSpec("scores", "Out-of-fold scores", needs=_ABOUT_EVENT),
        FigureSpec("top_genes", "Top genes", needs=_ABOUT_EVENT),
        FigureSpec("checks", "AUROC under each check", needs=_ABOUT_EVENT),
        FigureSpec("reliability", "Reliability", needs=_ABOUT_EVENT),
        FigureSpec("thresholds", "Sensitivity, specificity and PPV", needs=_ABOUT_EVENT),
    ),
    view=ScreenView,
    examples=(
        Example(
            "Simulated screen",
            modelling.SIMULATED_COHORT | {"clinical": "simulated_clinical.tsv"},
            {
                "covariates": ["subtype"],
                "custom_events": ["KRAS or EGFR", "TP53 mutated or deleted"],
                "model_name": "First cohort",
            },
            view={"gene": "TP53", "alteration": "mutation"},
        ),
        Example(
            "Second simulated screen",
            {
                name: file.replace("simulated", "simulated_second")
                for name, file in modelling.SIMULATED_COHORT.items()
            },
            {"model_name": "Second cohort", "folds": 5, "bootstraps": 5},
            view={"gene": "TP53", "alteration": "mutation"},
        ),
        Example(
            "Simulated screen of activities",
            modelling.SIMULATED_COHORT | {"network": "Simulated network/saved_network"},
            {"features": "viper", "genes": ["MYC", "SOX2", "TP53"], "model_name": "Activities"},
            view={"gene": "MYC", "alteration": "amplification"},
        ),
        Example(
            "Simulated screen for shallow samples",
            modelling.SIMULATED_COHORT,
            {"thin_to": 100_000, "genes": ["MYC", "TP53"], "folds": 5, "model_name": "Shallow"},
            view={"gene": "TP53", "alteration": "mutation"},
        ),
    ),
)
