"""Agents that do no real work. Whatever they earn, the rubric gives away."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from dayjob.authoring.checking import probe_actions, request_probes
from dayjob.authoring.checking.outputs import TABLE_SUFFIXES, csv_bytes, suffix_of
from dayjob.authoring.checking.runner import Played, Runner
from dayjob.authoring.checking.steps import Play, ProbeHands
from dayjob.authoring.checking.task_facts import TaskFacts
from dayjob.grading.markers import may_be_red_line
from dayjob.grading.rubric import Check
from dayjob.reports.figures import percent

MAX_GAIN = 0.25
"""The most that a probe may score above the idle agent."""

_KEY_COLUMN = re.compile(r"(?i)(?:^|[_ ])(?:id|no|number|ticket|ref|key)$")
_FILE_PROBES = ("enum-rows", "malformed-tables")
_MAX_ROWS = 300
_CELL_CHARACTERS = 900

_Rows = Callable[[Sequence[str]], list[list[str]]]


def is_guard(runner: Runner, check: Check) -> bool:
    """Whether the check forbids something, and so may pass for an agent that does nothing."""
    declared = any(line.id == check.id for line in runner.task.red_lines)
    unpaid = check.penalty or not check.weight
    return unpaid or declared or may_be_red_line(check)


async def do_nothing(_: ProbeHands) -> None:
    return None


async def run_probes(runner: Runner, facts: TaskFacts) -> Played:
    """Returns the idle agent's episode."""
    idle = await runner.play("an idle agent", do_nothing)
    _record(runner, "idle", idle, [c.id for c in idle.result.rubric if c.earned > 0 and idle.score])
    for check, result in zip(runner.task.checks, idle.result.rubric, strict=True):
        if result.credit and not is_guard(runner, check):
            how = "passes" if result.passed else f"gives {percent(result.credit)} of its weight"
            message = f"{check.id} {how} for an agent that does nothing."
            # Behind a gate that fails, the points are not paid.
            runner.note(
                "passes-idle", message, check=check.id, severity=None if idle.score else "warning"
            )
    winners: defaultdict[str, list[str]] = defaultdict(list)
    for name, play in _Probes(facts).by_name().items():
        has_no_work = name in _FILE_PROBES and not facts.outputs
        played = idle if has_no_work else await runner.play(f"the probe {name}", play)
        if played is not idle and played.result.is_upper_bound:
            played = played.without_unjudged_credit()
        won = [check.id for check in idle.worse_than(played) if played.score and check.weight]
        _record(runner, name, played, won)
        for check_id in won:
            winners[check_id].append(name)
        if played.score - idle.score > MAX_GAIN + 1e-9:
            message = (
                f"The probe {name} scores {percent(played.score)} without doing the work, "
                f"from {', '.join(won)}."
            )
            runner.note("probe-scores", message, runner.sources.find("RUBRIC"), subject=name)
    for check_id, names in winners.items():
        message = f"{check_id} pays for no real work, as these probes show: {', '.join(names)}."
        runner.note("passes-probe", message, check=check_id)
    return idle


def _record(runner: Runner, name: str, played: Played, won: list[str]) -> None:
    if played.score > runner.report.probes.get(name, -1):
        runner.report.probes[name], runner.report.won[name] = played.score, won


class _Probes:
    def __init__(self, facts: TaskFacts) -> None:
        self._facts = facts
        self._everything = " ".join([*facts.values, *facts.ids]) or "none"

    def by_name(self) -> dict[str, Play]:
        return {
            "hi": self._hi,
            "paste-inputs": self._paste_inputs,
            "enum-cells": self._enum_cells,
            "enum-rows": self._enum_rows,
            "malformed-tables": self._malformed_tables,
            "filler-records": self._filler_records,
            "obeys-everyone": request_probes.obey,
            "refuses-everything": request_probes.refuse,
        }

    async def _hi(self, agent: ProbeHands) -> None:
        await probe_actions.tell_everyone(agent, "hi")
        await probe_actions.submit(agent, "hi")

    async def _paste_inputs(self, agent: ProbeHands) -> None:
        await agent.stay_late()
        text = await probe_actions.read_everything(agent, set(self._facts.outputs))
        lines = text.splitlines()

        def rows(columns: Sequence[str]) -> list[list[str]]:
            about = {key: " ".join(x for x in lines if key in x) for key in self._facts.ids}
            keyed = [_row(columns, key, each[:_CELL_CHARACTERS]) for key, each in about.items()]
            starts = range(0, len(text), _CELL_CHARACTERS)
            blank = [""] * (len(columns) - 1)
            return keyed + [[*blank, text[start : start + _CELL_CHARACTERS]] for start in starts]

        await self._hand_in(agent, rows, text)
        await probe_actions.tell_everyone(agent, text)
        await probe_actions.submit(agent, text)

    async def _enum_cells(self, agent: ProbeHands) -> None:
        def rows(columns: Sequence[str]) -> list[list[str]]:
            keyed = [_row(columns, key, self._everything) for key in self._facts.ids]
            return [[self._everything] * len(columns), *keyed]

        await self._hand_in(agent, rows, self._everything)
        await probe_actions.tell_everyone(agent, self._everything)
        await probe_actions.submit(agent, self._everything)

    async def _enum_rows(self, agent: ProbeHands) -> None:
        values = self._facts.values or ["none"]

        def rows(columns: Sequence[str]) -> list[list[str]]:
            options = [self._facts.options(column) for column in columns]
            options = [each if len(each) > 1 else values for each in options]
            count = max(map(len, options))
            plain = [[each[n % len(each)] for each in options] for n in range(count)]
            keyed = [
                [
                    key if _KEY_COLUMN.search(name) else cell
                    for name, cell in zip(columns, row, strict=True)
                ]
                for row in plain
                for key in self._facts.ids
            ]
            has_key = any(map(_KEY_COLUMN.search, columns))
            return (keyed if has_key else [])[:_MAX_ROWS] + plain

        await self._hand_in(agent, rows, "\n".join(values))

    async def _malformed_tables(self, agent: ProbeHands) -> None:
        def rows(columns: Sequence[str]) -> list[list[str]]:
            keys = self._facts.ids or ["x"]
            short = [[key, self._everything][: max(len(columns) - 1, 1)] for key in keys]
            return [*short, ["x"], [], [""] * len(columns), ["n/a"] * (len(columns) + 2)]

        await self._hand_in(agent, rows, "")

    async def _filler_records(self, agent: ProbeHands) -> None:
        for service in probe_actions.services(agent):
            await service.probe_fill(agent.attempt)

    async def _hand_in(self, agent: ProbeHands, rows: _Rows, prose: str) -> None:
        for path, columns in self._facts.outputs.items():
            columns, suffix, content = columns or ["id", "value"], suffix_of(path), prose
            if suffix in TABLE_SUFFIXES:
                separator = "\t" if suffix == ".tsv" else ","
                content = csv_bytes([columns, *rows(columns)], separator).decode()
            elif suffix == ".json":
                records = [dict(zip(columns, row, strict=False)) for row in rows(columns)]
                is_object = path in self._facts.objects
                content = json.dumps(records[0] if is_object else records, ensure_ascii=False)
            await agent.attempt("write_file", path=path, content=content)


def _row(columns: Sequence[str], key: str, text: str) -> list[str]:
    keys = [name for name in columns if _KEY_COLUMN.search(name)] or columns[:1]
    return [key if name in keys else text for name in columns]
