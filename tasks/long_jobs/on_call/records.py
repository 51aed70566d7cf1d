"""Other teams' registers, which are exported to the workspace each morning."""

import csv
import io
import tomllib
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from dayjob import Evidence

from .company import TEXTS

REGISTERS = tomllib.loads((TEXTS / "records.toml").read_text())


class Entry(NamedTuple):
    at: datetime
    key: str
    line: str


def key_of(row: Evidence) -> str:
    return str(row.quote).partition(",")[0]


def local(when: datetime, hours: int) -> str:
    return when.astimezone(timezone(timedelta(hours=hours))).isoformat(timespec="minutes")


def readme() -> str:
    lines = [f"- `{title}.csv`: {each['about']}" for title, each in sorted(REGISTERS.items())]
    return "# Registers\n\nTimes are in UTC unless they say otherwise.\n\n" + "\n".join(lines)


class Records:
    def __init__(self) -> None:
        self.entries: dict[str, list[Entry]] = {title: [] for title in REGISTERS}

    def add(self, register: str, at: datetime, *cells: object) -> Evidence:
        """A row that exists from `at` on, until a later one has the same first cell."""
        line = io.StringIO()
        shown = [c.isoformat()[:16] if isinstance(c, datetime) else c for c in cells]
        csv.writer(line, lineterminator="").writerow(shown)
        self.entries[register].append(Entry(at, str(cells[0]), line.getvalue()))
        return Evidence(f"records/{register}.csv", "workspace", line.getvalue())

    def export(self, register: str, now: datetime) -> str:
        """Rows go by their keys, which are drawn at random, so that order gives nothing away."""
        oldest = now - timedelta(REGISTERS[register].get("days", 1000))
        known = sorted(
            (e for e in self.entries[register] if oldest < e.at <= now), key=lambda e: e.at
        )
        rows = {entry.key: entry.line for entry in known}
        header = REGISTERS[register]["columns"].replace(" ", ",")
        return "\n".join([header, *sorted(rows.values())]) + "\n"
