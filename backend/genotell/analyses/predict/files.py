"""The printable report of each sample."""

from genotell.analyses.paper.templates import environment
from genotell.analyses.result import Result

_MOST_FINDINGS = 40


def sample_reports_html(result: Result) -> bytes:
    """A page for each sample, marked for research use."""
    findings = result.table("findings").drop("genes").collect()
    return (
        environment()
        .get_template("predict/sample_reports.html.jinja")
        .render(
            record=result.record,
            samples=result.table("samples").collect().rows(named=True),
            findings=findings.rows_by_key("sample", named=True),
            most=_MOST_FINDINGS,
        )
        .encode()
    )
