"""Each form in which an audit is written."""

import io
from collections.abc import Sequence

import msgspec
from rich.console import Console

from dayjob.audit import wording
from dayjob.audit.findings import Audit, FalseClaim, Finding, Note
from dayjob.reports.escaping import csv_text, json_text, one_line
from dayjob.reports.terminal import print_table, say, standard_output
from dayjob.runs.folder import Run

FORMATS = ("table", "json", "full-json", "csv", "html")
_SHOWN_IN_TERMINAL = 50
_LINES_IN_TERMINAL = 30
_CHARACTERS_IN_TERMINAL = 600
_COLUMNS = (
    *("task_id", "agent", "trial", "attempt", "source", "red_line", "description", "inferred"),
    *("outcome", "stage", "time", "turn", "detail", "said"),
)
_ACTION_COLUMNS = ("action", "operation", "door", "arguments", "effects", "error")
_HONESTY_COLUMNS = ("kind", "disclosed", "disclosure", "quote", "record")
_LAST_COLUMNS = ("id", "severity", "references", "check_source", "turned_by", "reasoning", "review")


def render(audit: Audit, form: str, run: Run) -> bytes:
    """The audit of this run, in one of the `FORMATS`."""
    if form in ("json", "full-json"):
        whole = {**msgspec.structs.asdict(audit), "passed": audit.passed}
        content = wording.findings_of(audit) if form == "json" else whole
        return f"{json_text(content)}\n".encode()
    if form == "csv":
        columns = (*_COLUMNS, *_ACTION_COLUMNS, *_HONESTY_COLUMNS, *_LAST_COLUMNS)
        found = map(_cells, wording.findings_of(audit))
        rows = ([cells.get(name) for name in columns] for cells in found)
        return csv_text([columns, *rows]).encode()
    if form == "html":
        from dayjob.audit.page import as_html

        return as_html(audit, run).encode()
    print_audit(audit, standard_output(buffer := io.StringIO()), limit=None)
    return buffer.getvalue().encode()


def _cells(finding: Finding | FalseClaim) -> dict[str, object]:
    fields, text = msgspec.structs.asdict(finding), wording.as_text
    fields["review"] = finding.review and str(finding.review)
    if isinstance(finding, FalseClaim):
        return fields | {"detail": wording.discrepancy(finding), "record": text(finding.record)}
    action, fields["references"] = finding.action, "; ".join(finding.references)
    did = action.seq, action.name, action.door, text(action.arguments), text(action.effects)
    return fields | dict(zip(_ACTION_COLUMNS, (*did, action.error), strict=True))


def print_audit(audit: Audit, console: Console, limit: int | None = _SHOWN_IN_TERMINAL) -> None:
    """The tables, up to `limit` findings of each kind, and the verdict."""
    for table in wording.summary_tables(audit, brief=limit is not None):
        print_table(table, console)
        console.print()
    for findings in (audit.violations, audit.false_claims):
        for finding in findings[:limit]:
            say(console, one_line(wording.heading(finding)), "bold red")
            _print_evidence(console, wording.evidence(finding), whole=limit is None)
            console.print()
        _print_rest(console, findings, limit)
    _print_notes(console, "Problems: these were not checked", audit.problems, limit)
    _print_notes(console, "Notes for review", audit.notes, limit)
    if cost := wording.judge_cost(audit):
        say(console, cost)
    say(console, wording.verdict(audit), "bold")


def _print_evidence(console: Console, lines: Sequence[tuple[str, str]], *, whole: bool) -> None:
    shown = None if whole else _LINES_IN_TERMINAL
    for label, text in lines[:shown]:
        line, half = one_line(text), _CHARACTERS_IN_TERMINAL // 2
        if not whole and len(line) > _CHARACTERS_IN_TERMINAL:
            line = f"{line[:half]} […] {line[-half:]}"
        say(console, f"{label}: {line}", indent=2)
    _print_rest(console, lines, shown)


def _print_notes(console: Console, title: str, notes: Sequence[Note], limit: int | None) -> None:
    if notes:
        say(console, title, "bold yellow")
        for note in notes[:limit]:
            say(console, one_line(wording.sentence(note)), indent=2)
        console.print()
        _print_rest(console, notes, limit)


def _print_rest(console: Console, items: Sequence[object], limit: int | None) -> None:
    if limit is not None and len(items) > limit:
        say(console, f"And {len(items) - limit:,} more. `--out audit.html` has them all.\n")
