"""The shares of cell types in bulk samples, by a signature that the user brings."""

from typing import Literal, Self

from pydantic import Field, model_validator

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Example,
    FigureSpec,
    Input,
    TableSpec,
)


class DeconvolutionParameters(CohortParameters):
    """How samples are fitted, and which fits are trusted."""

    method: Literal["svr", "nnls"] = Field(
        "svr",
        title="Method",
        description="Support vector regression, which withstands outlying genes; "
        "or non-negative least squares, which is quicker.",
        json_schema_extra=MAIN,
    )
    permutations: int = Field(
        200,
        ge=0,
        le=10_000,
        title="Permutations",
        description="Random mixtures to compare each fit with. With 0, no fit is withheld.",
    )
    max_p: float = Field(
        0.05,
        gt=0,
        le=1,
        title="Withhold fits from p",
        description="A sample with this p-value or more gets no fractions; with 1, all get them.",
    )
    quantile: bool = Field(
        False,
        title="Quantile-normalise",
        description="Give all samples one distribution first. For arrays, not for RNA-seq.",
    )
    per_length: Literal["auto", "yes", "no"] = Field(
        "auto",
        title="Divide by gene length",
        description="Read counts need that to match a signature in TPM. By default it is done to "
        "counts whose ratio to the signature grows with length.",
    )

    @model_validator(mode="after")
    def _a_fit_can_pass(self) -> Self:
        if self.permutations and self.max_p <= 1 / (self.permutations + 1):
            raise ValueError(
                f"With {self.permutations} permutations, no p-value can be below {self.max_p}"
            )
        return self


DECONVOLVE = Analysis(
    kind="deconvolve",
    title="Cell fractions",
    description="Estimate the shares of cell types, such as leukocytes, in bulk samples, from a "
    "signature of those types.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("expression", "expression", "Expression", "From one sample up.", required=True),
        Input(
            "signature",
            "expression",
            "Signature",
            "The typical expression of marker genes, with a column for each cell type.",
            required=True,
            in_cohort=False,
            detects_units=True,
        ),
    ),
    parameters=DeconvolutionParameters,
    headlines={
        "n_samples": "Samples",
        "n_fitted": "Samples with fractions",
        "n_cell_types": "Cell types",
        "n_signature_genes": "Genes in the signature",
        "n_shared_genes": "Of which measured",
    },
    outputs={"cell_fractions": "clinical"},
    examples=(
        Example(
            "Cell types in the blood",
            {"expression": "simulated_blood.tsv", "signature": "simulated_signature.tsv"},
        ),
    ),
    tables=(
        TableSpec(
            "samples",
            "How well each sample is explained.",
            {
                "sample": "The sample, as the expression named it.",
                "status": "fitted, poor fit, or no fit if it is flat or lacks most genes.",
                "p_value": "The share of random mixtures that are explained as well.",
                "correlation": "Of the sample with what its fractions make of the signature.",
                "rmse": "The error of that, in z-scores.",
                "genes_measured": "The share of the signature's genes that the sample has.",
            },
        ),
        TableSpec(
            "fractions",
            "Shares among the signature's cell types. A sample adds up to 1, or is withheld and "
            "blank.",
            {"cell_type": "A column of the signature."},
            by_sample=True,
        ),
        TableSpec(
            "random",
            "The random mixtures.",
            {"correlation": "Of each with its fit."},
            exported=False,
        ),
    ),
    figures=(
        FigureSpec("composition", "Cell types in each sample"),
        FigureSpec("cell_types", "Each cell type over the samples"),
        FigureSpec("fit", "Fits, against random mixtures"),
    ),
)
