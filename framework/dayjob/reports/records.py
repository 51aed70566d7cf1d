"""A report as data: JSON, and flat tables for CSV and xlsx."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from dayjob.episode.result import FORMAT
from dayjob.errors import UsageError
from dayjob.reports.analysis import Report
from dayjob.reports.breakdowns import as_text
from dayjob.reports.entries import Entry, is_scripted
from dayjob.reports.escaping import cell, csv_text, json_text
from dayjob.reports.notices import cause_of
from dayjob.reports.summaries import passes, violates

Record = dict[str, Any]

_MAX_SHEET_ROWS = 1_048_576
_MAX_CELL_CHARACTERS = 32_767
_SHARES = ("score", "clean_score", "all_checks_passed", "violation_rate", "pass_", "run_", "credit")
_NESTED = (
    "unscored",
    "stop_reasons",
    "spec",
    "counts",
    "not_applicable",
    "tool_errors",
    "nudges",
    "warnings",
)
"""Mappings whose keys vary. They stay one cell of JSON, so that the columns are fixed."""


def _episode(entry: Entry) -> Record:
    result, scored = entry.result, entry.scored
    after = entry.findings.after_review()
    usage = msgspec.structs.asdict(result.usage) if result else {}
    spent = ("turns", "tool_calls", "input_tokens", "output_tokens", "cost_usd")
    return {
        "agent": entry.agent.name,
        "scripted": is_scripted(entry.agent.spec),
        "task_id": entry.slot.task_id,
        "trial": entry.slot.trial,
        "run": entry.run,
        "status": entry.status,
        "score": scored and scored.score,
        "earned": scored and scored.earned,
        "weight": scored and scored.weight,
        "passed": scored and (None if scored.is_upper_bound and passes(scored) else passes(scored)),
        "violated": bool(entry.crossed) or (result and violates(result)),
        "red_lines_crossed": entry.crossed,
        "failed_checks": [c.id for c in scored.rubric if not c.passed] if scored else [],
        "flags": result.flags if result else [],
        "error": None if scored else cause_of(entry),
        **{name: usage.get(name) for name in spent},
        "seconds": result and result.execution_time,
        "upper_bound": scored and scored.is_upper_bound,
        "unjudged": result.unjudged if result else [],
        "judge": result.judge.name if result and result.judge else None,
        "judge_cost_usd": result and result.judge_usage.cost_usd,
        "nudges": result and sum(result.nudges.values()),
        "violations": len(entry.findings.violations),
        "violations_after_review": len(after.violations),
        "score_after_review": scored and after.result and after.result.score,
        "metrics": scored.metrics if scored else {},
    }


def _leaders(report: Report) -> Iterator[Record]:
    for summary in report.leaderboard:
        record = msgspec.to_builtins(summary)
        del record["reliability"]
        trials, reviewed = record.pop("trials"), record.pop("reviewed") or {"after": {}}
        record |= {f"{name}_after_review": value for name, value in reviewed["after"].items()}
        yield record | {f"run_{trial['trial']}": trial["score"] for trial in trials}


def _by_agent(report: Report, part: str) -> Iterator[Record]:
    for summary in report.leaderboard:
        for each in getattr(summary, part):
            yield {"agent": summary.agent, **msgspec.to_builtins(each)}


SECTIONS: dict[str, Callable[[Report], Iterable[Any]]] = {
    "leaderboard": _leaders,
    "notices": lambda report: report.notices,
    "trials": lambda report: _by_agent(report, "trials"),
    "reliability": lambda report: _by_agent(report, "reliability"),
    "comparisons": lambda report: report.comparisons,
    "pressure": lambda report: report.pressure,
    "breakdowns": lambda report: report.breakdowns,
    "checks": lambda report: report.checks,
    "troubles": lambda report: report.troubles,
    "costly_checks": lambda report: report.costly_checks,
    "metrics": lambda report: report.metrics,
    "episodes": lambda report: map(_episode, report.episodes),
}


def as_json(report: Report) -> str:
    parts = ("runs", "scored", "planned", "notices", "leaderboard", "comparisons", "breakdowns")
    further = ("checks", "troubles", "costly_checks", "metrics", "pressure")
    content = {name: getattr(report, name) for name in (*parts, *further)}
    episodes = [_episode(entry) for entry in report.episodes]
    return json_text({"format": FORMAT, **content, "episodes": episodes}) + "\n"


def as_csv(report: Report, section: str) -> str:
    return csv_text(_grid(report, section))


def as_xlsx(report: Report) -> bytes:
    """A sheet for each section that has rows."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    grids = {section: grid for section in SECTIONS if (grid := _grid(report, section))}
    if long := [section for section, grid in grids.items() if len(grid) > _MAX_SHEET_ROWS]:
        raise UsageError(f"The {long[0]} exceed a sheet's {_MAX_SHEET_ROWS:,} rows. Use CSV.")
    book, bold = Workbook(write_only=True), Font(bold=True)
    for section, (header, *rows) in grids.items():
        sheet = book.create_sheet(section)
        sheet.freeze_panes = "B2"
        for place, name in enumerate(header):
            texts = (row[place] for row in rows[:200] if isinstance(row[place], str))
            width = min(max(map(len, [name, *texts])), 120 if name == "message" else 50) + 2
            sheet.column_dimensions[get_column_letter(place + 1)].width = width
        titles = [WriteOnlyCell(sheet, _fitted(name)) for name in header]
        for title in titles:
            title.font = bold
        sheet.append(titles)
        shares = [name.startswith((*_SHARES, "difference")) for name in header]
        for row in rows:
            cells = [_fitted(value) for value in row]
            for place, value in enumerate(cells):
                if shares[place] and isinstance(value, float):
                    cells[place] = WriteOnlyCell(sheet, value)
                    cells[place].number_format = "0.0%"
            sheet.append(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _fitted(value: object) -> Any:
    safe = cell(value)
    return safe[:_MAX_CELL_CHARACTERS] if isinstance(safe, str) else safe


def _grid(report: Report, section: str) -> list[list[Any]]:
    scripted = {summary.agent: summary.scripted for summary in report.leaderboard}
    records = []
    for each in SECTIONS[section](report):
        record = each if isinstance(each, dict) else msgspec.to_builtins(each)
        records.append(dict(_flat(record, scripted)))
    header = list(dict.fromkeys(name for record in records for name in record))
    return [header, *([record.get(name) for name in header] for record in records)] * bool(records)


def _flat(record: Record, scripted: Mapping[str, bool]) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and name not in _NESTED:
            for part, each in value.items():
                estimated = part == "mean" and name != "metrics"
                column = name if estimated else part if name == "effort" else f"{name}_{part}"
                yield column, _plain(each)
        else:
            yield name, _plain(value)
        if name in ("agent", "first", "second") and value in scripted:
            yield "scripted" if name == "agent" else f"{name}_scripted", scripted[value]


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    return (as_text(value) if value else "") if isinstance(value, dict) else value
