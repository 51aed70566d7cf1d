"""A report as GitHub-flavoured Markdown."""

from collections.abc import Iterable, Iterator

from dayjob.reports import tables
from dayjob.reports.analysis import Report
from dayjob.reports.escaping import markdown
from dayjob.reports.tables import TextTable

_FAILING_CHECKS = 20


def as_markdown(report: Report) -> str:
    blocks = [f"# {markdown(', '.join(report.runs))}", f"{tables.headline(report)}."]
    blocks += [f"> {markdown(notice.message)}" for notice in report.notices]
    for table in tables.all_tables(report, failing_checks=_FAILING_CHECKS):
        blocks += [f"## {table.title}", "\n".join(_lines(table)), markdown(table.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _lines(table: TextTable) -> Iterator[str]:
    yield _row(map(markdown, table.columns))
    yield _row("---" if place in table.prose else "---:" for place in range(len(table.columns)))
    yield from (_row(map(markdown, row)) for row in table.rows)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
