"""A report as GitHub-flavoured Markdown."""

from collections.abc import Iterable, Iterator

from dayjob.reports import tables
from dayjob.reports.analysis import Report
from dayjob.reports.escaping import markdown
from dayjob.reports.notices import Notice
from dayjob.reports.tables import TextTable

_FAILING_CHECKS = 20


def as_markdown(report: Report) -> str:
    shown = tables.all_tables(report, failing_checks=_FAILING_CHECKS)
    return markdown_page(
        ", ".join(report.runs), f"{tables.headline(report)}.", report.notices, shown
    )


def markdown_page(
    title: str, lead: str, notices: Iterable[Notice], shown: Iterable[TextTable]
) -> str:
    blocks = [f"# {markdown(title)}", markdown(lead)]
    blocks += [f"> {markdown(notice.message)}" for notice in notices]
    for table in shown:
        blocks += [f"## {table.title}", "\n".join(_lines(table)), markdown(table.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _lines(table: TextTable) -> Iterator[str]:
    yield _row(map(markdown, table.columns))
    yield _row("---" if place in table.prose else "---:" for place in range(len(table.columns)))
    yield from (_row(map(markdown, row)) for row in table.rows)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
