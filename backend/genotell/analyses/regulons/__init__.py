"""The regulons of a network that was made elsewhere."""

from genotell.analyses import explorer
from genotell.analyses.declaration import Analysis, Example, Parameters, TableSpec

REGULONS = Analysis(
    kind="regulons",
    title="Network explorer",
    description="List and draw the regulons of any network, and export it as GMT or GraphML.",
    topic="Gene networks",
    package=__name__,
    queue="quick",
    inputs=(explorer.NETWORK,),
    parameters=Parameters,
    headlines={"n_regulators": "Regulators", "n_targets": "Targets", "n_edges": "Edges"},
    tables=(TableSpec("network", "Every edge.", explorer.EDGE_COLUMNS), explorer.REGULONS),
    gene_page=explorer.GENE_PAGE,
    figures=explorer.FIGURES,
    view=explorer.RegulatorView,
    files=explorer.FILES,
    examples=(
        Example(
            "Simulated regulons",
            {"network": "Simulated network/saved_network"},
            view={"regulator": "GATA4"},
        ),
    ),
)
