"""The figures and files that `explorer` declares, for the analyses that share them."""

import plotly.graph_objects as go

from genotell.analyses.explorer import RegulatorView
from genotell.analyses.result import Result
from genotell.figures.networks import regulon_graph, regulon_sizes
from genotell.formats.kinds.network import edges_as_graphml, regulons_as_gmt


def sizes(result: Result, view: RegulatorView) -> go.Figure:
    return regulon_sizes(result.table("regulons").collect())


def regulon(result: Result, view: RegulatorView) -> go.Figure:
    return regulon_graph(result.table("network"), view.regulator or "")


def regulons_gmt(result: Result) -> bytes:
    return regulons_as_gmt(result.table("network").collect())


def network_graphml(result: Result) -> bytes:
    return edges_as_graphml(result.table("network").collect())
