"""The pathways and signatures that modules and communities stand for."""

from typing import Literal

from pydantic import Field

from genotell.analyses import pathways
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
from genotell.analyses.pathways import COMMUNITY_COLUMN, MODULE_COLUMNS, NAME_COLUMNS, TEST_COLUMNS
from genotell.data.kinds import Text

Collection = Literal["hallmark", "c2", "go", "c6"]


class EnrichmentParameters(pathways.RunsParameters):
    """Which sets are tested, and what counts as enriched."""

    collections: Listed[Collection] = Field(
        [],
        title="Bundled collections",
        description="Of MSigDB 7.5.1: hallmark, c2, go or c6. By default all, or none if you give "
        "gene sets.",
        json_schema_extra=MAIN,
    )
    driver_sets: Listed[Text] = Field(
        [],
        max_length=1000,
        title="Sets to look for among drivers",
        description="Names of bundled sets, or of yours, to test against each community's drivers.",
    )
    fdr: float = Field(
        0.05,
        gt=0,
        le=0.5,
        title="False discovery rate",
        description="Over all the tests of a cohort's modules, or of all communities.",
    )
    min_overlap: int = Field(
        6, ge=1, le=1000, title="Least overlap", description="The genes shared with a set."
    )
    max_set_size: int = Field(
        499, ge=1, le=100_000, title="Largest set", description="Sets of more genes are left out."
    )
    permutations: int = Field(
        100,
        ge=0,
        le=1000,
        title="Permutations",
        description="How often each cohort's genes are dealt out to its modules at random, as a "
        "negative control.",
    )


class SetView(View):
    set: str | None = None


ENRICHMENT = Analysis(
    kind="enrichment",
    title="Gene-set enrichment",
    description="Test modules and communities against MSigDB's sets or your own, with shuffled "
    "modules as a control, and find the drivers of each hallmark.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "runs",
            "modules",
            "Modules or communities",
            "AMARETTO results or GMT files, one for each cohort; or one result of communities.",
            required=True,
            repeated=True,
        ),
        Input(
            "gene_sets",
            "gene_sets",
            "Gene sets",
            "GMT files of your own, such as C7 or GeneSetDB.",
            repeated=True,
            main=True,
        ),
        Input(
            "gene_lists",
            "genes",
            "Gene lists",
            "To test against each community's drivers, such as interferon-regulated genes.",
            repeated=True,
        ),
        Input(
            "background",
            "genes",
            "Background",
            "The genes that were analysed, if a GMT file's modules do not hold them all.",
        ),
    ),
    parameters=EnrichmentParameters,
    headlines={
        "n_cohorts": "Cohorts",
        "n_modules": "Modules",
        "n_enriched_modules": "Modules with an enriched set",
        "n_sets": "Gene sets",
        "n_enrichments": "Enrichments",
    },
    view=SetView,
    examples=(
        Example(
            "Simulated enrichment",
            {"runs": ["Simulated communities/network"], "gene_sets": ["simulated_pathways.gmt"]},
            {
                "collections": ["hallmark"],
                "driver_sets": ["HALLMARK_MYC_TARGETS_V1", "METHYLATED_REGULATORS"],
                "permutations": 20,
            },
            view={"set": "MYC_PATHWAY"},
        ),
    ),
    tables=(
        TableSpec(
            "enrichment",
            "Every gene set that a module is enriched in, each module's best first.",
            MODULE_COLUMNS | TEST_COLUMNS,
        ),
        TableSpec(
            "modules",
            "Every module, and its name.",
            MODULE_COLUMNS | COMMUNITY_COLUMN | NAME_COLUMNS | {"n_genes": "Its genes."},
        ),
        pathways.community_enrichment("all, each one's best first"),
        TableSpec("communities", "Every community, and its name.", COMMUNITY_COLUMN | NAME_COLUMNS),
        TableSpec(
            "set_drivers",
            "For each hallmark and each set of yours, the drivers of the modules enriched in it, "
            "those of most modules first.",
            {"set": TEST_COLUMNS["set"]} | pathways.SPREAD_COLUMNS,
        ),
        TableSpec(
            "driver_overlap",
            "Each community's drivers against the chosen lists, among the drivers of all modules. "
            "Pairs that share no gene have no row.",
            COMMUNITY_COLUMN | TEST_COLUMNS,
        ),
        TableSpec(
            "control",
            "Enriched sets per module, in each cohort and after shuffling it.",
            {
                "cohort": MODULE_COLUMNS["cohort"],
                "observed": "The mean over its modules.",
                "shuffled_mean": "The same, averaged over the permutations.",
                "shuffled_max": "The most in any permutation.",
                "p_value": "The share of permutations with as many, counting the real modules.",
            },
        ),
    ),
    figures=(
        FigureSpec("control", "Real against shuffled modules"),
        FigureSpec("hallmarks", "Modules enriched in each hallmark"),
        FigureSpec("set_drivers", "The top drivers of a set", needs=("set",)),
    ),
)
