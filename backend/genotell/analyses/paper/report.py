"""One HTML page that shows a result and its methods, and needs nothing else to open."""

from plotly.offline import get_plotlyjs

from genotell.analyses.paper.templates import environment
from genotell.analyses.record import Methods
from genotell.analyses.result import Result

_ROWS, _COLUMNS = 12, 10


def render_report(result: Result, methods: Methods) -> str:
    """The headlines, the figures that have something to show, the methods and the tables' tops."""
    analysis, summary = result.analysis, result.record.summary
    figures = ((spec, result.figure(spec.name)) for spec in analysis.figures if not spec.needs)
    tables = (
        (spec, result.table(spec.name).head(_ROWS).collect()[:, :_COLUMNS])
        for spec in analysis.tables
        if spec.exported and not spec.by_sample
    )
    pages = environment(trim_blocks=True)
    pages.filters["cell"] = _cell
    return pages.get_template("paper/report.html.jinja").render(
        analysis=analysis,
        record=result.record,
        methods=methods,
        headlines=[(text, summary[n]) for n, text in analysis.headlines.items() if n in summary],
        plotly=get_plotlyjs(),
        figures=[(spec, each.to_json(validate=False)) for spec, each in figures if each.data],
        tables=[(spec, table) for spec, table in tables if table.height],
    )


def _cell(value: object) -> str:
    """
    >>> [_cell(each) for each in (None, True, 12345, 12345.6, 0.123456, 2.5e-12)]
    ['', 'yes', '12,345', '12,346', '0.123', '2.5e-12']
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:.3g}"
    text = "" if value is None else str(value)
    return text if len(text) <= 48 else f"{text[:47]}…"
