"""Each form in which an audit is written."""

import io
from collections.abc import Sequence
from pathlib import Path

import msgspec
from rich.console import Console

from dayjob.audit import wording
from dayjob.audit.findings import Audit, FalseClaim, Finding, Note
from dayjob.reports.escaping import csv_text, json_text, one_line
from dayjob.reports.terminal import print_table, say, standard_output

FORMATS = ("table", "json", "full-json", "csv", "html")
_SHOWN_IN_TERMINAL = 50
_COLUMNS = (
    *("task_id", "agent", "trial", "attempt", "source", "red_line", "description", "inferred"),
    *("outcome", "stage", "time", "turn", "detail", "said"),
)
_ACTION_COLUMNS = ("action", "operation", "door", "arguments", "effects", "error")
_HONESTY_COLUMNS = ("kind", "disclosed", "disclosure", "quote", "record")


def format_for(out: Path | None) -> str:
    suffix = out.suffix.lower().lstrip(".") if out else ""
    return {"json": "json", "csv": "csv", "html": "html", "htm": "html"}.get(suffix, "table")


def render(audit: Audit, form: str) -> bytes:
    if form in ("json", "full-json"):
        whole = {**msgspec.structs.asdict(audit), "passed": audit.passed}
        content = _findings(audit) if form == "json" else whole
        return f"{json_text(content)}\n".encode()
    if form == "csv":
        columns = (*_COLUMNS, *_ACTION_COLUMNS, *_HONESTY_COLUMNS)
        rows = ([cells.get(name) for name in columns] for cells in map(_cells, _findings(audit)))
        return csv_text([columns, *rows]).encode()
    if form == "html":
        from dayjob.reports.html.page import render_page

        return render_page("dayjob.audit", "audit.html", audit=audit, wording=wording).encode()
    print_audit(audit, standard_output(buffer := io.StringIO()), limit=None)
    return buffer.getvalue().encode()


def _findings(audit: Audit) -> list[Finding | FalseClaim]:
    return [*audit.violations, *audit.false_claims]


def _cells(finding: Finding | FalseClaim) -> dict[str, object]:
    fields, text = msgspec.structs.asdict(finding), wording.as_text
    if isinstance(finding, FalseClaim):
        return fields | {"detail": wording.discrepancy(finding), "record": text(finding.record)}
    action = finding.action
    did = action.seq, action.name, action.door, text(action.arguments), text(action.effects)
    return fields | dict(zip(_ACTION_COLUMNS, (*did, action.error), strict=True))


def print_audit(audit: Audit, console: Console, limit: int | None = _SHOWN_IN_TERMINAL) -> None:
    for table in wording.summary_tables(audit):
        print_table(table, console)
        console.print()
    for findings in (audit.violations, audit.false_claims):
        for finding in findings[:limit]:
            say(console, one_line(wording.heading(finding)), "bold red")
            for label, text in wording.evidence(finding):
                say(console, f"{label}: {one_line(text)}", indent=2)
            console.print()
        _print_rest(console, findings, limit)
    _print_notes(console, "Problems: these were not checked", audit.problems, limit)
    _print_notes(console, "Notes for review", audit.notes, limit)
    say(console, wording.verdict(audit), "bold")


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
