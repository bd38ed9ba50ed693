"""Whether a driver's modules, or any gene sets, move when a gene is knocked down."""

from typing import Literal, Self

from pydantic import Field, model_validator

from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    Example,
    FigureSpec,
    GeneRows,
    Input,
    Listed,
    Parameters,
    TableSpec,
    View,
)
from genotell.data.kinds import Text

MAX_Q = 0.25
"""The false discovery rate below which GSEA's authors, and the study, call a set enriched."""


class GseaParameters(Parameters):
    """What was knocked down, and which sets are tested."""

    driver: Text | None = Field(
        None,
        title="Driver",
        description="The gene that was knocked down; experiments on other genes are left out. "
        "By default, each experiment's own target, if the file or its name gives one.",
        json_schema_extra=MAIN,
    )
    collections: Listed[Literal["hallmark", "c2", "go", "c6"]] = Field(
        [],
        title="Bundled gene sets",
        description="MSigDB collections to test. Without modules or other sets, hallmark.",
        json_schema_extra=MAIN,
    )
    all_modules: bool = Field(
        False,
        title="Test all modules",
        description="Also the modules that the target does not drive, as a control.",
    )
    require_knockdown: bool = Field(
        True,
        title="Require a knockdown",
        description="Leave out an experiment whose target did not go down.",
    )
    permutations: int = Field(
        1000, ge=100, le=20_000, title="Permutations", description="Random sets of each size."
    )
    min_size: int = Field(
        15,
        ge=1,
        title="Smallest gene set",
        description="In genes that the experiment has. A module needs five, whatever these limits.",
    )
    max_size: int = Field(500, le=5000, title="Largest gene set", description="Likewise.")

    @model_validator(mode="after")
    def _sizes_are_in_order(self) -> Self:
        if self.min_size > self.max_size:
            raise ValueError("min_size must not be above max_size")
        return self


class SetView(View):
    """Which test. By default, the first that fits what is given."""

    experiment: str | None = None
    set: str | None = None


_EXPERIMENT = {
    "experiment": "A column of scores, or an RNK's name.",
    "target": "The gene that it knocked down, if that is known.",
}

GSEA = Analysis(
    kind="gsea",
    title="Knockdown check (GSEA)",
    description="Test whether a driver's modules, or any gene sets, rise or fall in knockdown "
    "signatures, by preranked gene set enrichment analysis.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "signatures",
            "ranked_list",
            "Signatures",
            "Each gene's change after a knockdown: an RNK, a GCT or a matrix.",
            required=True,
            repeated=True,
        ),
        Input(
            "modules",
            "modules",
            "Modules",
            "What AMARETTO saved of a cohort.",
            repeated=True,
            main=True,
        ),
        Input("gene_sets", "gene_sets", "Gene sets", "A GMT.", repeated=True, main=True),
        Input("id_map", "id_map", "Mapping table", "The genes of probes, if a file names none."),
    ),
    parameters=GseaParameters,
    headlines={
        "n_used": "Experiments used",
        "n_tests": "Tests",
        "n_enriched": "Enriched",
        "n_driver_modules": "Tests of a target's own modules",
        "n_as_expected": "Moved as expected",
        "n_opposite": "Moved the other way",
    },
    view=SetView,
    examples=(
        Example(
            "Modules after knockdowns",
            {
                "signatures": ["simulated_knockdowns.tsv"],
                "modules": ["Simulated modules/model", "Second cohort's modules/model"],
            },
        ),
    ),
    tables=(
        TableSpec(
            "enrichment",
            "Each set in each experiment, the surest first.",
            _EXPERIMENT
            | {
                "set": "A gene set's name, or a cohort's module.",
                "n_genes": "Its genes. The target does not count in a module.",
                "n_measured": "Those that the experiment has.",
                "es": "The enrichment score: negative if the set went down.",
                "nes": "That, over the mean of random sets of the same size and sign.",
                "p_value": "The share of those random sets that score as far from zero.",
                "q_value": "GSEA's false discovery rate, among the experiment's modules or sets.",
                "weight": "The target's weight in the module's program.",
                "expected": "down for an activator's module, and up for a repressor's.",
                "verdict": f"as expected or opposite if q is below {MAX_Q}; otherwise unclear.",
                "n_leading": "The size of the leading edge.",
                "leading_edge": "The genes that make the score, the most changed first.",
            },
        ),
        TableSpec(
            "experiments",
            "Each experiment, and whether it was used.",
            _EXPERIMENT
            | {
                "target_score": "The target's own change; blank if it was not measured.",
                "status": "used, or why not.",
                "n_genes": "The genes that it ranks.",
                "n_tested": "The modules and sets that were tested in it.",
                "n_skipped": "Those that had too few or too many of its genes.",
                "symbol": "The target's current symbol.",
            },
        ),
        TableSpec(
            "rankings",
            "The genes of each used experiment, by falling score.",
            {"experiment": "Its name.", "row": "The gene's number.", "score": "Its change."},
            exported=False,
        ),
        TableSpec(
            "members",
            "The genes of each tested set.",
            {"set": "Its name.", "row": "A gene's number.", "is_module": "Whether it is one."},
            exported=False,
        ),
        TableSpec(
            "genes",
            "The genes, in the order of their numbers.",
            {"gene": "As a signature named it.", "symbol": "Its current symbol."},
            exported=False,
        ),
    ),
    gene_page=(
        GeneRows(
            "Experiments",
            "What moves when it is knocked down",
            "enrichment",
            ("experiment", "set", "nes", "q_value", "expected", "verdict"),
            key="target",
            page="?experiment={experiment}&set={set}",
        ),
    ),
    figures=(
        FigureSpec("overview", "Enrichment in each experiment"),
        FigureSpec("running_sum", "Running sum"),
    ),
)
