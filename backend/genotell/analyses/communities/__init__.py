"""The modules that cohorts have in common, and the drivers that they share."""

from typing import Literal

from pydantic import Field

from genotell.analyses import pathways
from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    Example,
    FigureSpec,
    FileSpec,
    GeneRows,
    Input,
    TableSpec,
    View,
)
from genotell.analyses.pathways import COMMUNITY_COLUMN, MODULE_COLUMNS, NAME_COLUMNS, TEST_COLUMNS


class CommunitiesParameters(pathways.RunsParameters):
    """What links two modules, and what makes a community of them."""

    method: Literal["girvan-newman", "leiden"] = Field(
        "girvan-newman",
        title="Clustering",
        description="The paper's, or Leiden, which is quicker and finds a higher modularity.",
        json_schema_extra=MAIN,
    )
    fdr: float = Field(
        0.05,
        gt=0,
        le=0.5,
        title="False discovery rate",
        description="Of edges, over all pairs of modules from different cohorts.",
    )
    min_overlap: int = Field(
        6, ge=1, le=1000, title="Least overlap", description="The genes that an edge needs."
    )
    weighted: bool = Field(
        True, title="Weigh edges", description="By -log10 q in clustering; otherwise all alike."
    )
    filters: bool = Field(
        True,
        title="Filter clusters",
        description="A community has over 1% of the linked modules, min_cohorts, more than one "
        "cohort for ten modules, and over half as many edges inside as out.",
    )
    min_cohorts: int = Field(
        3,
        ge=1,
        le=100,
        title="Least cohorts",
        description="In a community; or all, if fewer were given.",
    )
    resolution: float = Field(
        1, gt=0, le=100, title="Resolution", description="For Leiden: higher gives more clusters."
    )


class CommunityView(View):
    community: int | None = None


_GENE = {"gene": "The gene, as the cohort named it."}
_SYMBOL = {"symbol": "The gene's current symbol."}
_DRIVERS = {"drivers": "Its five main drivers, as a comma list."}
_CLUSTER = {"cluster": "A community's number, or a higher one if the filters refused it."}

COMMUNITIES = Analysis(
    kind="communities",
    title="Pan-cancer communities",
    description="Link the modules of several cohorts by the genes that they share, and find the "
    "communities and drivers that span cancers.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "runs",
            "modules",
            "Modules of each cohort",
            "Two or more AMARETTO results or GMT files. Each is named after its folder or file.",
            required=True,
            repeated=True,
        ),
    ),
    parameters=CommunitiesParameters,
    headlines={
        "n_cohorts": "Cohorts",
        "n_modules": "Modules",
        "n_linked_modules": "Linked modules",
        "n_edges": "Edges",
        "n_communities": "Communities",
        "n_drivers": "Drivers",
    },
    view=CommunityView,
    outputs={"network": "gene_sets"},
    examples=(
        Example(
            "Simulated communities",
            {"runs": ["Simulated modules/model", "Second cohort's modules/model"]},
            {"names": ["First", "Second"]},
        ),
    ),
    tables=(
        TableSpec(
            "clusters",
            "Every cluster of linked modules, and whether it passed the filters.",
            _CLUSTER
            | {"outcome": "community, or the first filter that it failed."}
            | NAME_COLUMNS
            | {
                "n_modules": "Its modules.",
                "n_cohorts": "Their cohorts.",
                "cohorts": "Those, as a comma list.",
                "edges_inside": "Edges between its modules.",
                "edges_outside": "Edges to other modules.",
            }
            | _DRIVERS,
        ),
        TableSpec(
            "communities", "The modules of each community.", COMMUNITY_COLUMN | MODULE_COLUMNS
        ),
        TableSpec(
            "drivers",
            "The drivers of each community's modules, those of most modules first.",
            COMMUNITY_COLUMN | pathways.SPREAD_COLUMNS,
        ),
        TableSpec(
            "edges",
            "The pairs of modules that overlap, strongest first.",
            {
                "cohort_a": "The cohort that was given first.",
                "module_a": "Its module.",
                "cohort_b": "The other cohort.",
                "module_b": "Its module.",
                "overlap": TEST_COLUMNS["overlap"],
                "size_a": "The first module's genes among the n_genes.",
                "size_b": "The other's.",
                "n_genes": "The genes that both cohorts modelled.",
                "p_value": TEST_COLUMNS["p_value"],
                "q_value": TEST_COLUMNS["q_value"],
                "weight": "-log10 q.",
            },
        ),
        TableSpec(
            "modules",
            "Every module, linked or not.",
            MODULE_COLUMNS
            | COMMUNITY_COLUMN
            | _CLUSTER
            | NAME_COLUMNS
            | {"n_genes": "Its genes.", "n_edges": "Its edges."}
            | _DRIVERS
            | {"x": "Its place in the picture, if it has an edge.", "y": "The same, upwards."},
        ),
        pathways.community_enrichment(pathways.SOME_SETS),
        TableSpec(
            "enrichment",
            f"The gene sets that modules are enriched in: {pathways.SOME_SETS}.",
            MODULE_COLUMNS | TEST_COLUMNS,
        ),
        TableSpec(
            "recurring",
            "The genes that a community has in two cohorts or more.",
            COMMUNITY_COLUMN | _GENE | {"n_cohorts": "Those cohorts."} | _SYMBOL,
        ),
        TableSpec(
            "programs",
            "The drivers of each module.",
            MODULE_COLUMNS
            | COMMUNITY_COLUMN
            | {"driver": _GENE["gene"], "weight": "Negative for a repressor."}
            | {"direction": "How the cohort alters it: a comma list of gain, loss, hyper, hypo."}
            | _SYMBOL,
        ),
        TableSpec(
            "members",
            "The genes of each module.",
            MODULE_COLUMNS | COMMUNITY_COLUMN | _GENE | _SYMBOL,
        ),
        TableSpec(
            "driver_matrix",
            "How many modules each driver drives in each cohort. Those of most cohorts come first, "
            "and then those with the largest sum of squared weight × module size.",
            pathways.SPREAD_COLUMNS | {"n_modules": "All the modules that it drives."},
            by_sample=True,
        ),
    ),
    gene_page=(
        GeneRows(
            "Modules",
            "Communities that it drives",
            "drivers",
            ("community", "n_modules", "n_cohorts"),
            key="driver",
            page="/communities/{community}",
            named_in=("clusters", "cluster"),
        ),
    ),
    figures=(
        FigureSpec("network", "The network of modules"),
        FigureSpec("composition", "Communities by cohort"),
        FigureSpec("drivers", "Drivers by cohort"),
    ),
    files=(
        FileSpec("network.graphml", "Network for Cytoscape (GraphML)"),
        FileSpec("communities.gmt", "Communities' recurring genes (GMT)"),
    ),
)
