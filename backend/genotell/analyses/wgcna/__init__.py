"""Modules of genes that rise and fall together."""

from typing import Literal

from pydantic import Field

from genotell.analyses import explorer
from genotell.analyses.declaration import (
    MAIN,
    Analysis,
    CohortParameters,
    Example,
    FigureSpec,
    FileSpec,
    GeneRows,
    Input,
    TableSpec,
    View,
)

N_HUBS = 30
_MODULE = {"module": "The module, numbered from 1 by size."}


class WgcnaParameters(CohortParameters):
    protocol: Literal["rigorous", "published"] = Field(
        "rigorous",
        title="Protocol",
        description="rigorous chooses the power from the data, and aligns the genes' signs and "
        "scales before averaging. published takes R's defaults and averages values as they are.",
        json_schema_extra=MAIN,
    )
    power: int | None = Field(
        None,
        ge=1,
        le=30,
        title="Soft threshold",
        description="The power that correlations are raised to. By default the protocol's.",
    )
    signed: bool = Field(
        False, title="Signed network", description="Keep anticorrelated genes in separate modules."
    )
    min_size: int = Field(
        10, ge=3, le=5000, title="Smallest module", description="Its number of genes."
    )
    deep_split: int = Field(
        2, ge=0, le=4, title="Deep split", description="Higher values give more, smaller modules."
    )
    merge_height: float = Field(
        0.15,
        ge=0,
        le=1,
        title="Merging height",
        description="Modules are merged if their eigengenes correlate above one minus this.",
    )
    top_genes: int | None = Field(
        None,
        ge=10,
        title="Most variable genes",
        description="Use only so many. By default, all that are expressed.",
    )
    memory_gb: float = Field(
        6,
        ge=1,
        le=64,
        title="Memory limit (GB)",
        description="A run that would need more is refused. 6 GB holds about 25,000 genes.",
    )
    keep_normals: bool = explorer.KEEP_NORMALS


class ModuleView(View):
    module: int | None = None


WGCNA = Analysis(
    kind="wgcna",
    title="WGCNA modules",
    description="Group co-expressed genes into modules, and sum each up in every sample.",
    topic="Gene networks",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("expression", "expression", "Expression", "Best 20 samples or more.", required=True),
    ),
    parameters=WgcnaParameters,
    headlines={
        "n_samples": "Samples",
        "n_genes": "Genes",
        "n_modules": "Modules",
        "n_assigned": "Genes in a module",
        "power": "Soft-threshold power",
    },
    tables=(
        TableSpec(
            "modules",
            "Every gene of the expression.",
            {
                "gene": "The gene, as it was uploaded.",
                "module": "Its module, numbered from 1 by size; 0 is unassigned.",
                "kme": "Its correlation with the module's eigengene.",
            },
        ),
        TableSpec(
            "overview",
            "Each module.",
            _MODULE
            | {
                "n_genes": "Its genes.",
                "n_opposed": "Those that fall as the eigengene rises.",
                "variance_explained": "The eigengene's share of its genes' variance.",
                "hubs": "The five genes that follow the eigengene most closely.",
                "covariate": "The clinical column that explains most of it, if any is significant.",
                "covariate_r2": "The share that it explains.",
            },
        ),
        TableSpec(
            "eigengenes", "Each module's first principal component.", _MODULE, by_sample=True
        ),
        TableSpec(
            "aggregates", "Tukey's biweight of each module's genes.", _MODULE, by_sample=True
        ),
        TableSpec(
            "powers",
            "How the network looks at each soft threshold.",
            {
                "power": "The power.",
                "fit": "R² of the scale-free model, negative if its slope rises.",
                "slope": "That slope.",
                "mean_connectivity": "The mean of the genes' summed adjacencies.",
                "median_connectivity": "Their median.",
                "max_connectivity": "Their maximum.",
            },
        ),
        TableSpec(
            "traits",
            "How each eigengene goes with each clinical column.",
            _MODULE
            | {
                "covariate": "The column.",
                "n_samples": "The samples that have a value in it.",
                "r2": "The share of the eigengene's variance that it explains.",
                "p_value": "From an F-test.",
                "q_value": "The false discovery rate among all rows.",
            },
        ),
        TableSpec(
            "links",
            f"Each gene with the three of its module's {N_HUBS} hubs that it correlates with most.",
            _MODULE | {"gene": "The gene.", "hub": "The hub.", "correlation": "Pearson's."},
            exported=False,
        ),
        TableSpec(
            "tree",
            "The gene tree's leaves and merges.",
            {
                "x": "Its place from left to right.",
                "height": "Its height, if it is a merge.",
                "parent_x": "The place of the merge above.",
                "parent_height": "That merge's height.",
                "cut": "A leaf's cluster, before trimming and merging.",
                "module": "A leaf's module.",
            },
            exported=False,
        ),
    ),
    gene_page=(
        GeneRows(
            "Regulon",
            "Its co-expression module",
            "modules",
            ("module", "kme"),
            key="gene",
            page="/modules/{module}",
        ),
    ),
    figures=(
        FigureSpec("fit", "Scale-free fit"),
        FigureSpec("connectivity", "Mean connectivity"),
        FigureSpec("tree", "Gene tree and modules"),
        FigureSpec("eigengenes", "Eigengenes"),
        FigureSpec("hubs", "A module's hub genes", needs=("module",)),
    ),
    view=ModuleView,
    files=(
        FileSpec("modules.gmt", "Modules (GMT)"),
        FileSpec("modules.graphml", "Modules (GraphML)"),
    ),
    outputs={"saved_network": "network"},
    examples=(
        Example(
            "Simulated co-expression",
            {"expression": "simulated_counts.tsv", "clinical": "simulated_clinical.tsv"},
            view={"module": 1},
        ),
    ),
)
