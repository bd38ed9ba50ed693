"""Expression made ready for analysis: normalised, without gaps, and corrected for batch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Column,
    Columns,
    Example,
    FigureSpec,
    Input,
    TableSpec,
)
from genotell.data.kinds import Text


class PreprocessParameters(CohortParameters):
    """The steps to take."""

    normalisation: Literal["auto", "vst", "log", "quantile", "none"] = Field(
        "auto",
        title="Normalisation",
        description="vst is DESeq2's variance-stabilising transform. log is log2(x + 1), of "
        "counts per million if given counts. quantile takes those logs and gives all samples one "
        "distribution. auto is vst for counts, log for linear values, and otherwise none.",
        json_schema_extra=MAIN,
    )
    batch: Column | None = Field(
        None,
        title="Batch",
        description="The clinical column that names each sample's batch.",
        json_schema_extra=MAIN | {"x-clinical": "column"},
    )
    protect: Columns = Field(
        [],
        max_length=20,
        title="Protect",
        description="Clinical columns, such as subtype, whose effects batch correction must keep.",
        json_schema_extra=MAIN,
    )
    combat: Literal["full", "mean_only", "none"] = Field(
        "full",
        title="ComBat",
        description="Correct each batch's means and variances, its means only, or only test.",
    )
    reference_batch: Text | None = Field(
        None,
        title="Reference batch",
        description="A batch to leave as it is, and to move the others to.",
        coerce_numbers_to_str=True,
    )
    max_missing: float = Field(
        0.1,
        ge=0,
        le=0.5,
        title="Most missing",
        description="Genes, and then samples, that lack more than this share are left out.",
    )
    neighbours: int = Field(
        15,
        ge=1,
        le=100,
        title="Neighbours",
        description="A gap is filled with the mean of this many nearest genes.",
    )

    @model_validator(mode="after")
    def _has_batch(self) -> Self:
        if not self.batch and (self.protect or self.reference_batch or self.combat == "mean_only"):
            raise ValueError("protect, reference_batch and combat need a batch column")
        return self


_STAGE = {"stage": "given (as log2(x + 1), if linear), normalised, or corrected for batch."}
_SAMPLE = {"sample": "The sample, as it was uploaded."}
_GENE = {"gene": "The gene."}

ANALYSIS = Analysis(
    kind="preprocess",
    title="Preprocessing",
    description="Normalise expression, fill its gaps, and find and remove batch effects.",
    topic="Your cohort",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("expression", "expression", "Expression", "Genes or probes.", required=True),
        Input(
            "transform",
            "transform",
            "Saved transform",
            "Treats these samples as an earlier run treated its cohort, and learns nothing anew.",
            main=True,
        ),
        Input(
            "clinical",
            "clinical",
            "Clinical tables",
            "Each sample's batch, and what is to be protected.",
            repeated=True,
            main=True,
        ),
    ),
    parameters=PreprocessParameters,
    headlines={
        "n_samples": "Samples",
        "n_genes": "Genes",
        "n_imputed": "Values imputed",
        "n_batches": "Batches",
        "n_batch_genes": "Genes with a batch effect",
        "median_batch_share": "Median share of variance from batch",
        "median_batch_share_after": "The same after correction",
    },
    outputs={"expression": "expression", "transform": "transform"},
    examples=(
        Example(
            "Simulated preprocessing",
            {"expression": "simulated_counts.tsv", "clinical": "simulated_clinical.tsv"},
            {"batch": "batch", "protect": ["subtype"]},
        ),
        Example(
            "Simulated biopsies, preprocessed alike",
            {
                "expression": "simulated_biopsies.tsv",
                "transform": "Simulated preprocessing/transform",
            },
        ),
    ),
    tables=(
        TableSpec("matrix", "The preprocessed expression.", _GENE, by_sample=True),
        TableSpec(
            "samples",
            "Every sample that was given.",
            _SAMPLE
            | {
                "status": "used, or why not: failed (one value for all genes), too many missing, "
                "no batch or no covariate.",
                "missing": "The share of the kept genes that it lacked.",
                "size_factor": "Its depth against the cohort's reference, under the VST.",
                "batch": "Its batch.",
            },
        ),
        TableSpec(
            "genes",
            "Every gene that was given, with its test for a batch effect.",
            _GENE
            | {
                "status": "kept, too many missing, or not in the transform.",
                "missing": "The share of samples that lacked it.",
                "batch_share": "How much of its variance batch explains, after the covariates.",
                "p_value": "From the analysis of variance of its normalised values by batch.",
                "q_value": "The false discovery rate at which that passes.",
                "batch_share_after": "batch_share after ComBat.",
            },
        ),
        TableSpec(
            "confounding",
            "How far batch goes with each clinical column; most first.",
            {
                "column": "The clinical column.",
                "overlap": "From 0 to 1, how far batch determines it, or one of its groups.",
                "by_chance": "About what an unrelated column would reach.",
                "protected": "Whether its effect was kept.",
            },
        ),
        TableSpec(
            "profiles",
            "Each sample's distribution and place among the others, at each stage.",
            _STAGE
            | _SAMPLE
            | {
                "lower_quartile": "Of its values.",
                "median": "Of its values.",
                "upper_quartile": "Of its values.",
                "pc1": "Its first principal component, on the 1,000 most variable genes.",
                "pc2": "Its second.",
            },
        ),
        TableSpec(
            "spread",
            "How genes' spread goes with their level, at each stage.",
            _STAGE
            | {
                "percentile": "The middle of a group of genes, ranked by their means.",
                "sd": "The median of their standard deviations.",
            },
        ),
    ),
    figures=(
        FigureSpec("distributions", "Each sample's values"),
        FigureSpec("spread", "Spread against level"),
        FigureSpec("components", "Principal components"),
        FigureSpec("batch_effect", "Variance explained by batch"),
    ),
)
