"""What a gene, a module or a signature goes with, in one cohort or across several."""

from functools import partial
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Column,
    Columns,
    Example,
    FigureSpec,
    GeneRows,
    Input,
    Listed,
    TableSpec,
    View,
    split,
)
from genotell.data.kinds import Text

SetNames = Annotated[list[Text], BeforeValidator(partial(split, ","))]


class AssociationParameters(CohortParameters):
    """The subjects, and what they are tested against."""

    genes: Listed[Text] = Field(
        [], max_length=200, title="Genes", description="Genes to explain.", json_schema_extra=MAIN
    )
    modules: Listed[int] = Field(
        [],
        max_length=500,
        title="Modules",
        description="Numbers of the model's modules to explain. With no other subject, all.",
        json_schema_extra=MAIN,
    )
    signatures: SetNames = Field(
        [],
        max_length=200,
        title="Signatures",
        description="Gene sets to explain, by their names in MSigDB or in your GMT.",
        json_schema_extra=MAIN,
    )
    with_genes: Listed[Text] = Field(
        [],
        max_length=500,
        title="Against genes",
        description="Genes to correlate them with.",
        json_schema_extra=MAIN,
    )
    with_signatures: SetNames = Field(
        [],
        max_length=500,
        title="Against signatures",
        description="Gene sets to correlate them with, such as HALLMARK_XENOBIOTIC_METABOLISM. "
        "If no signature is named at all, every set of your GMT.",
        json_schema_extra=MAIN,
    )
    all_genes: bool = Field(
        False, title="Against all genes", description="Correlate with every expressed gene too."
    )
    columns: Columns = Field(
        [],
        max_length=500,
        title="Against clinical columns",
        description="By default, all that can be tested.",
        json_schema_extra=MAIN,
    )
    order: Annotated[list[Text], BeforeValidator(partial(split, "\n"))] = Field(
        [],
        max_length=50,
        title="Order of levels",
        description="A column's values from lowest to highest, as in response=none|partial|full. "
        "Stages, grades and smoking histories need none.",
    )
    time: Columns = Field(
        [],
        max_length=5,
        title="Survival time",
        description="The column of follow-up times; of several, the first that a patient has. "
        "By default, overall survival as TCGA and cBioPortal name it.",
    )
    event: Column | None = Field(
        None,
        title="Survival event",
        description="The column that says 1 or dead for an event, and 0 or alive for none.",
        json_schema_extra={"x-clinical": "column"},
    )
    covariates: Columns = Field(
        [],
        max_length=20,
        title="Adjust for",
        description="Clinical columns, such as purity, whose effects on expression are removed "
        "first. Samples that lack one are left out.",
    )

    @model_validator(mode="after")
    def _survival_is_whole(self) -> Self:
        if bool(self.time) != bool(self.event):
            raise ValueError("Survival needs both a time and an event column")
        return self


class PairView(View):
    """Which test. By default, the surest that fits what is given."""

    subject: str | None = None
    target: str | None = None
    cohort: str | None = None


_PAIR = {
    "subject": "The gene, module or signature that is explained.",
    "target": "What it was tested against.",
    "kind": "gene, signature, fraction, clinical or survival.",
    "test": "pearson, spearman, wilcoxon, kendall, kruskal or cox.",
}
_EFFECT = {
    "effect": "r, rho or tau; 2 AUROC − 1 for two groups; the share of rank variance for more; "
    "or the log hazard ratio for one SD.",
    "ci_low": "The lower end of an approximate 95% interval.",
    "ci_high": "The upper end.",
    "p_value": "Two-sided.",
    "q_value": "The false discovery rate: the larger of that in the table and that in its kind.",
}

ASSOCIATE = Analysis(
    kind="associate",
    title="Associations",
    description="Test a gene, a module or a signature against other genes and signatures, cell "
    "fractions, clinical columns and survival, in one cohort or across several.",
    topic="Drivers and modules",
    package=__name__,
    queue="quick",
    inputs=(
        Input(
            "expression", "expression", "Expression", "Of a cohort.", required=True, repeated=True
        ),
        Input(
            "fractions",
            "clinical",
            "Cell fractions",
            "What deconvolve saved, or CIBERSORT's results. Poor fits are left out.",
            repeated=True,
            main=True,
            in_cohort=False,
        ),
        Input("model", "modules", "Modules", "The model that AMARETTO saved.", main=True),
        Input("gene_sets", "gene_sets", "Gene sets", "A GMT of your signatures.", repeated=True),
    ),
    parameters=AssociationParameters,
    headlines={
        "n_cohorts": "Cohorts",
        "n_patients": "Patients",
        "n_subjects": "Subjects",
        "n_tests": "Tests",
        "n_significant": "Significant at q < 0.05",
    },
    view=PairView,
    examples=(
        Example(
            "What goes with FOXM1 and STAT1",
            {
                "expression": ["simulated_counts.tsv", "simulated_second_counts.tsv"],
                "clinical": ["simulated_clinical.tsv"],
                "fractions": ["Cell types in the blood/cell_fractions"],
                "model": "Simulated modules/model",
            },
            {"genes": ["FOXM1", "STAT1"], "modules": [1], "with_genes": ["MYC", "IRF1"]},
        ),
    ),
    tables=(
        TableSpec(
            "associations",
            "Each test in each cohort, the surest first.",
            {"cohort": "The name of its expression."}
            | _PAIR
            | {"n": "The patients for whom both are known."}
            | _EFFECT
            | {
                "levels": "The groups, from lowest to highest, between bars.",
                "hazard_ratio": "For one SD of the subject.",
                "log_rank_p": "Of the patients above the subject's median against the rest.",
                "n_shared": "The genes that both scores hold, which make them correlate.",
                "symbol": "The subject's current symbol, if it is a gene.",
            },
        ),
        TableSpec(
            "pooled",
            "Each test that several cohorts had, as their random-effects mean.",
            _PAIR
            | {"n_cohorts": "Those cohorts.", "n": "Their patients."}
            | _EFFECT
            | {
                "n_significant": "The cohorts with q below 0.05 and an effect of the same sign.",
                "i2": "The share of the spread between cohorts that chance does not explain.",
            },
        ),
        TableSpec(
            "skipped",
            "What could not be tested in a cohort.",
            {"cohort": "The cohort.", "name": "A subject or a target.", "reason": "Why not."},
        ),
        TableSpec(
            "variables",
            "The values behind the tests. Of all genes, only the closest are kept.",
            {
                "cohort": "The cohort.",
                "name": "A subject or a target.",
                "value": "Of each patient that was used, in order; for a group, its number.",
                "level": "The group, or for survival, the columns of times.",
                "event": "For survival, 1 or 0.",
            },
            exported=False,
        ),
        TableSpec(
            "samples",
            "Each sample, and whether it was used.",
            {
                "cohort": "Its cohort.",
                "sample": "As the expression named it.",
                "patient": "Its patient.",
                "status": "used, normal, failed, same patient or lacks a covariate.",
            },
        ),
    ),
    gene_page=(
        GeneRows(
            "Patients",
            "What its expression goes with",
            "associations",
            ("cohort", "target", "test", "n", "effect", "q_value"),
            page="?subject={subject}&target={target}&cohort={cohort}",
        ),
    ),
    figures=(
        FigureSpec("overview", "The surest associations"),
        FigureSpec("forest", "One association in each cohort"),
        FigureSpec("scatter", "Against a gene, a signature or a quantity"),
        FigureSpec("box", "By group"),
        FigureSpec("kaplan_meier", "Survival"),
    ),
)
