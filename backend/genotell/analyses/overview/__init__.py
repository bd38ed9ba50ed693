"""A first look at one or many cohorts: their quality, their structure and their alterations."""

from typing import Annotated, Literal

from pydantic import Field

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Column,
    Example,
    FigureSpec,
    Input,
    Listed,
    TableSpec,
    View,
)
from genotell.data.kinds import Text


class OverviewParameters(CohortParameters):
    """What the cohorts are, and how to compare them."""

    names: Listed[Text] = Field(
        [],
        title="Cohort names",
        description="A word for each expression file, in order. By default, the files' names.",
        json_schema_extra=MAIN,
    )
    cohort_by: Column | None = Field(
        None,
        title="Cohorts by",
        description="A clinical column that names each sample's cohort, in place of its file.",
    )
    scaling: Literal["auto", "together", "each"] = Field(
        "auto",
        title="Scaling",
        description="Standardise genes over all files together, which shows how they differ, or "
        "within each, which hides that. auto is together unless their units differ.",
    )
    features: Literal["transcription_factors", "variable"] = Field(
        "transcription_factors",
        title="Map by",
        description="What PCA and t-SNE read: transcription factors, or the 1,000 most variable "
        "genes or other features.",
    )
    perplexity: float = Field(
        30, ge=2, le=200, title="Perplexity", description="About how many neighbours t-SNE heeds."
    )
    genes: Listed[Text] = Field(
        [],
        max_length=100,
        title="Oncoprint genes",
        description="By default, each cohort's most altered, without likely passengers.",
    )
    log2_threshold: float = Field(
        0.5,
        gt=0,
        le=3,
        title="Copy-number threshold",
        description="A gene is amplified above this log2 ratio, and deleted below its negative.",
    )
    gistic_level: int = Field(
        2,
        ge=1,
        le=2,
        title="GISTIC level",
        description="For GISTIC calls: 2 counts only high-level changes, and 1 any gain or loss.",
    )


class OverviewView(View):
    """`colour` is a column of the clinical table, or cohort, tissue, flag or library_size."""

    colour: Annotated[str | None, Field(max_length=300)] = None
    contours: bool = True
    cohort: Annotated[str | None, Field(max_length=300)] = None


_SAMPLE = {"cohort": "The sample's cohort.", "sample": "The sample, as it was uploaded."}
_ALTERATION = {"cohort": "The cohort.", "alteration": "mutation, amplification or deletion."}

ANALYSIS = Analysis(
    kind="overview",
    title="Cohort overview",
    description="See the quality, structure and commonest alterations of one or many cohorts.",
    topic="Your cohort",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "expression",
            "expression",
            "Expression",
            "One for each cohort.",
            required=True,
            repeated=True,
        ),
        Input(
            "mutations",
            "mutations",
            "Mutations",
            "Each goes with the expression that has its samples.",
            repeated=True,
            main=True,
        ),
        Input(
            "copy_number",
            "copy_number",
            "Copy number",
            "Each goes with the expression that has its samples.",
            repeated=True,
            main=True,
        ),
        Input(
            "clinical",
            "clinical",
            "Clinical tables",
            "Any of their columns can colour the map.",
            repeated=True,
            main=True,
        ),
        Input(
            "sequenced",
            "samples",
            "Sequenced samples",
            "Those that are not in their cohort's MAF then count as wild type, not as unknown.",
            repeated=True,
        ),
    ),
    parameters=OverviewParameters,
    headlines={
        "n_cohorts": "Cohorts",
        "n_samples": "Samples",
        "n_normals": "Normals",
        "n_failed": "Failed samples",
        "n_outliers": "Outliers",
        "n_near_duplicates": "Near duplicates",
        "n_with_mutations": "With mutation data",
        "n_with_copy_number": "With copy number",
    },
    view=OverviewView,
    examples=(
        Example(
            "Two simulated cohorts",
            {
                "expression": ["simulated_counts.tsv", "simulated_second_counts.tsv"],
                "mutations": ["simulated_mutations.maf", "simulated_second_mutations.maf"],
                "copy_number": ["simulated_segments.seg", "simulated_second_segments.seg"],
                "clinical": "simulated_clinical.tsv",
            },
            {"names": ["First", "Second"]},
            view={"colour": "subtype"},
        ),
    ),
    tables=(
        TableSpec(
            "samples",
            "Every expression sample.",
            _SAMPLE
            | {
                "tissue": "tumour or normal, if its TCGA barcode says.",
                "flag": "failed (one value for all genes), near duplicate, outlier, or blank.",
                "library_size": "Its reads in all, if the units are counts.",
                "genes_detected": "Its genes above zero, if the units are counts or linear.",
                "missing": "The share of its file's genes that it has no value for.",
                "outlier_score": "How far it is from its neighbours, as a robust z-score.",
                "nearest": "The most similar sample of its file.",
                "closeness": "Their distance, as a share of that to a third neighbour.",
                "n_mutations": "Its genes with a protein-changing mutation; blank if unknown.",
                "n_amplifications": "Its amplified genes.",
                "n_deletions": "Its deleted genes.",
                "pc1": "Its first principal component.",
                "pc2": "Its second.",
                "tsne1": "Its place on the t-SNE map, across.",
                "tsne2": "And up.",
            },
        ),
        TableSpec(
            "duplicates",
            "Pairs of samples that are much more alike than others; closest first.",
            _SAMPLE
            | {
                "other": "The sample that it resembles.",
                "closeness": "Their distance, as a share of that to a third neighbour.",
                "same_patient": "Whether their barcodes or a clinical table say so.",
            },
        ),
        TableSpec(
            "burden",
            "How much of the genome is altered in each cohort, counting one tumour a patient.",
            _ALTERATION
            | {
                "n_patients": "The patients who have this kind of data.",
                "median_genes": "The median number of their altered genes.",
                "hypermodified": "Their share with over 0.5% of genes altered; blank for a panel.",
            },
        ),
        TableSpec(
            "genes",
            "How often each gene is altered in each cohort; most often first.",
            _ALTERATION
            | {
                "gene": "The gene.",
                "cytoband": "Its band.",
                "n_altered": "The patients in whom it is altered.",
                "n_known": "The patients in whom it is altered or known not to be.",
                "frequency": "The one over the other.",
                "likely_passenger": "A mutation in a long gene, or one known for passengers.",
                "leads": "False for a copy-number change that another gene of its arm stands for.",
            },
        ),
        TableSpec(
            "oncoprint",
            "The state of the oncoprint's genes in each patient's tumour.",
            _SAMPLE
            | {
                "gene": "The gene.",
                "mutation": "mutation, none or unknown.",
                "copy_number": "amplification, deletion, none or unknown.",
            },
        ),
        TableSpec(
            "clinical",
            "The clinical columns, for the rows of samples.",
            {"sample": _SAMPLE["sample"]},
            by_sample=True,
            exported=False,
        ),
    ),
    figures=(
        FigureSpec("tsne", "t-SNE"),
        FigureSpec("pca", "Principal components"),
        FigureSpec("quality", "Quality of the samples"),
        FigureSpec("mutations", "Most mutated genes"),
        FigureSpec("amplifications", "Most amplified genes"),
        FigureSpec("deletions", "Most deleted genes"),
        FigureSpec("burden", "Hypermodified tumours"),
        FigureSpec("oncoprint", "Oncoprint"),
    ),
)
