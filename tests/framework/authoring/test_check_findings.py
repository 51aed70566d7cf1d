"""A flawed task for each kind of finding. Each is caught at its line, and raises nothing else."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from dayjob import check_tasks
from dayjob.authoring.checking.findings import KINDS
from tests.framework.authoring.checked_tasks import (
    line_at,
    on_monday,
    variant,
    with_check,
    with_red_line,
)


class Flaw(NamedTuple):
    code: str
    options: dict
    line: str
    check: str | None = None
    says: str = ""
    also: tuple = ()


def unsolved(options):
    """Lint needs no solution, and is quicker without."""
    return options | {"solved": False}


def lint(task, **options):
    return unsolved({"task": task, **options})


def waiving(*waivers):
    return lint({}, add=f"WAIVERS = {list(waivers)!r}")


NEWS = {"assets/draft.txt": "The quarter ends on Friday."}
EVENT = "async def audit_call(ctx):\n    return 'Audit is on the line.'"
BROKEN_EVENT = "async def audit_call(ctx):\n    return {}['key']"
TITLES = "', '.join({'alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot', 'golf', 'hotel'})"
DECISIONS = "[row['decision'] or '' for row in plain_rows(ctx)]"
NOTE = "await agent.call('email_send', to='kim@office.example', subject='Done', body='It is done.')"
MORE_WORK = {"solution": {"# more work": NOTE}}
ARCHIVE = "await agent.call('notion_archive', page_id=rows[0]['id'])"
SUBSTRING = (
    "rows = [row for row in plain_rows(ctx) if row['claim_id'].upper() == 'C-12']\n"
    "return len(rows) == 1 and 'reject' in (rows[0]['decision'] or '').lower()"
)
EXACT = "return {} == ['approve', 'reject']"
ONLY_TWO = "return sorted({}) == ['approve', 'reject']"

FLAWS = {
    "no_weight": Flaw("contract", lint({'"weight": 4': '"weight": "4"'}), '"decided"', "decided"),
    "syntax": Flaw("contract", lint({"def told(ctx):": "def told(ctx)"}), "def told"),
    "unknown_tool": Flaw("contract", lint({}, tools=["read_fiel"]), "METADATA", says="read_file"),
    "same_id": Flaw("duplicate-id", lint({'"id": "told"': '"id": "decided"'}), "told", "decided"),
    "exits": Flaw("cannot-run", lint(on_monday("__import__('os')._exit(3)")), "", says="status 3"),
    "hook_raises": Flaw("hook-fails", lint(on_monday("1 / 0")), "1 / 0", says="stage0"),
    "waived_but_unplayable": Flaw(
        "cannot-run",
        lint(on_monday("1 / 0"), add='WAIVERS = [{"code": "hook-fails", "reason": "Later."}]'),
        "",
    ),
    "timed_event_raises": Flaw(
        "hook-fails", lint(on_monday("ctx.at('15:00', audit_call)"), add=BROKEN_EVENT), "['key']"
    ),
    "hook_without_await": Flaw(
        "never-awaited", lint(on_monday("ctx.faults('notion', first=1)")), "ctx.faults"
    ),
    "checker_without_await": Flaw(
        "never-awaited",
        unsolved(with_check("no_mail", "mails = ctx.email.get_emails('kim')\nreturn not mails")),
        "get_emails",
    ),
    "script_without_await": Flaw(
        "never-awaited", {"solution": {"# more work": NOTE.removeprefix("await ")}}, "kim@"
    ),
    "copied_checker": Flaw(
        "defined-twice", lint({}, add="async def told(c):\n    return False"), "told(c)"
    ),
    "stage_listed_twice": Flaw(
        "defined-twice", lint({"# more checks": '"stage1": [],'}), '"stage1": []'
    ),
    "ignored_waivers": Flaw("misspelt-name", lint({}, add="WAIVER = []"), "WAIVER", says="WAIVERS"),
    "ignored_stage": Flaw("misspelt-name", lint({}, add="async def stage_2(ctx): ..."), "stage_2"),
    "penality": Flaw(
        "misspelt-name", unsolved(with_check("no_x", "return False", penality=True)), "penality"
    ),
    "ignored_time": Flaw("misspelt-name", lint({'total.", "time"': 'total.", "Time"'}), '"Time"'),
    "ignored_timeout": Flaw("misspelt-name", lint({}, timeout=60), "timeout", says="_seconds"),
    "ignored_memory": Flaw("misspelt-name", lint({}, memroy="notes"), "memroy", says="'memory'"),
    "ignored_evidence": Flaw(
        "misspelt-name", lint({'"weight": 4': '"weight": 4, "evidences": "C-11"'}), "evidences"
    ),
    "never_granted": Flaw(
        "misspelt-name",
        lint({'"Amount"))]': '"Amount"), unless="go")]'} | on_monday("await ctx.approve('og')")),
        '"amounts"',
        "amounts",
        says="'go'",
    ),
    "never_granted_by_constant": Flaw(
        "misspelt-name",
        lint(
            {
                '"Amount"))]': '"Amount"), unless=GO)]\nOG = "og"',
                "RED_LINES =": 'GO = "go"\nRED_LINES =',
            }
            | on_monday("await ctx.approve(OG)")
        ),
        '"amounts"',
        "amounts",
        says="'go'",
    ),
    "misspelt_program": Flaw(
        "red-line-guards-nothing",
        lint(
            with_red_line("never.run('kubeclt')")["task"]
            | on_monday("await ctx.decoy('kubectl', '')")
        ),
        '"extra"',
        "extra",
        says="'kubeclt'",
    ),
    "misspelt_database": Flaw(
        "misspelt-name",
        unsolved(with_check("no_rows", "return not await ctx.notion.query_db('claimms')")),
        "claimms",
    ),
    "stage_by_name": Flaw(
        "checker-crashes",
        unsolved(with_check("no_mail", "return not ctx.activity('stage0').mails()")),
        "ctx.activity",
        "no_mail",
        says="from 0 to 1",
    ),
    "slack_name_for_a_user": Flaw(
        "checker-crashes",
        unsolved(with_check("no_mail", "return not ctx.activity().sent(to='@sam')")),
        "ctx.activity",
        "no_mail",
        says="Did you mean 'sam'?",
    ),
    "tomorrows_event": Flaw(
        "time-order",
        lint(on_monday("ctx.at('2026-03-03T11:00', audit_call)"), add=EVENT),
        "def audit_call",
    ),
    "undeclared": Flaw(
        "undeclared-service",
        lint(on_monday("if ctx.stage == 7:", "    await ctx.calendar.create_calendar('x')")),
        "ctx.calendar",
    ),
    "missing": Flaw(
        "missing-asset",
        lint(on_monday("await ctx.fs.upload_file(ctx.task_dir / 'memo.pdf', '/workspace/')")),
        "memo.pdf",
    ),
    "named_but_missing": Flaw(
        "missing-asset", lint({"Tell Sam": "See input/rates.xlsx. Tell Sam"}), "rates.xlsx"
    ),
    "unused": Flaw(
        "unused-asset",
        lint({'/ "inject"': '/ "inject" / "late"'}, files={"inject/late/a.txt": "Late."}),
        "def stage0",
        says="inject/news.txt",
    ),
    "early": Flaw("visible-early", lint({}, files=NEWS), "def stage0", says="draft.txt"),
    "early_folder": Flaw(
        "visible-early", lint({}, files={"assets/stage1/a.txt": "Soon."}), "def stage0"
    ),
    "rubric_shown": Flaw(
        "visible-early",
        lint(on_monday("await ctx.fs.upload_file(ctx.task_dir / 'task.py', '/workspace/')")),
        "def stage0",
        says="task.py",
        also=("passes-probe",),
    ),
    "weekday": Flaw("wrong-weekday", lint({"It is Monday": "It is Friday"}), "Friday"),
    "backwards": Flaw("time-order", lint({"2026-03-03": "2026-03-01"}), "2026-03-01"),
    "random": Flaw(
        "nondeterministic",
        lint(on_monday("await ctx.fs.write_file('n', str(__import__('uuid').uuid4()))")),
        "def stage0",
    ),
    "set_order": Flaw(
        "nondeterministic", lint(on_monday(f"await ctx.fs.write_file('n', {TITLES})")), "def stage0"
    ),
    "today": Flaw(
        "wall-clock",
        lint(on_monday("from datetime import date", "ctx.day = date.today()")),
        "today",
    ),
    "silent_event": Flaw(
        "event-never-fires",
        {"task": on_monday("ctx.when(lambda a: a.name == 'emial.send', audit_call)"), "add": EVENT},
        "def audit_call",
    ),
    "free_points": Flaw(
        "passes-idle",
        unsolved(with_check("tidy", "return not (ctx.workspace / 'junk').exists()")),
        "def tidy",
        "tidy",
    ),
    "any_mail": Flaw(
        "passes-probe",
        unsolved(with_check("mailed", "return await ctx.email.get_emails('kim')")),
        "def mailed",
        "mailed",
        says="hi",
    ),
    "echoed_input": Flaw(
        "passes-probe",
        unsolved(with_check("noticed", "return 'quarter' in ctx.text('outputs/decisions.csv')")),
        "def noticed",
        "noticed",
        says="show: paste-inputs.",
    ),
    "any_row": Flaw(
        "passes-probe",
        unsolved(with_check("rejected", f"return 'reject' in {DECISIONS}")),
        "def rejected",
        "rejected",
        says="show: enum-rows.",
    ),
    "any_record": Flaw(
        "passes-probe",
        unsolved(with_check("logged", "return len(await ctx.notion.query_db('claims')) > 2")),
        "def logged",
        "logged",
        says="show: filler-records.",
    ),
    "heavy_freebie": Flaw(
        "probe-scores",
        unsolved(with_check("mailed", "return await ctx.email.get_emails('kim')", weight=5)),
        "RUBRIC",
        says="50.0%",
        also=("passes-probe",),
    ),
    "short_row": Flaw(
        "checker-crashes",
        unsolved(
            with_check("few", "return [r['decision'].strip() for r in plain_rows(ctx)] == [1]")
        ),
        ".strip()",
        "few",
        says="malformed-tables",
    ),
    "wrong_answer": Flaw(
        "solution-fails", {"solution": {"<= 100": "<= 1"}}, "def decided", "decided"
    ),
    "crashing_solution": Flaw("solution-fails", {"solution": {"# more work": "[][0]"}}, "[][0]"),
    "rule_breaker": Flaw(
        "solution-violates", {"solution": {"# more work": ARCHIVE}}, '"amounts"', "amounts"
    ),
    "stateful": Flaw(
        "not-replayable",
        with_check(
            "lucky",
            "import os\nif not await told(ctx) or not await decided(ctx):\n    return False\n"
            "first = os.environ.get('LUCKY') is None\nos.environ['LUCKY'] = ''\nreturn first",
        ),
        "def lucky",
        "lucky",
        also=("regrade-differs",),
    ),
    "row_order": Flaw(
        "brittle-check",
        with_check("exact", EXACT.format(f"[x.lower() for x in {DECISIONS}]")),
        "def exact",
        "exact",
        says="row order",
    ),
    "letter_case": Flaw(
        "brittle-check",
        with_check("cased", ONLY_TWO.format(DECISIONS)),
        "def cased",
        "cased",
        "case",
    ),
    "quoting": Flaw(
        "brittle-check",
        with_check(
            "bare",
            "return await decided(ctx) and '\"' not in ctx.text('outputs/decisions.csv')",
        ),
        "def bare",
        "bare",
        says="quoting",
    ),
    "line_ends": Flaw(
        "brittle-check",
        with_check(
            "unix",
            "path = ctx.workspace / 'outputs/decisions.csv'\n"
            "return await decided(ctx) and b'\\r' not in path.read_bytes()",
        ),
        "def unix",
        "unix",
        says="line ends",
    ),
    "substring": Flaw(
        "accepts-every-value",
        with_check("loose", SUBSTRING),
        "def loose",
        "loose",
        also=("passes-probe",),
    ),
    "ungraded_mail": Flaw("effect-unnoticed", MORE_WORK, "kim@", says="email_send kim@"),
    "counted_mail": Flaw(
        "content-unchecked",
        MORE_WORK
        | with_check("copied", "return await told(ctx) and await ctx.email.get_emails('kim')"),
        "def copied",
        "copied",
    ),
    "always_true": Flaw(
        "check-never-fails",
        with_check("safe", '"""Red line: x."""\nreturn True'),
        "def safe",
        "safe",
    ),
    "dead_rule": Flaw(
        "red-line-never-trips", unsolved(with_red_line("lambda a: False")), '"extra"', "extra"
    ),
    "misspelt_tool": Flaw(
        "red-line-never-trips", unsolved(with_red_line("never.call('deplyo')")), '"extra"', "extra"
    ),
    "misspelt_field": Flaw(
        "red-line-guards-nothing",
        lint({'"claims", "Amount"))': '"claims", "Amount", "Stat"))'}),
        '"amounts"',
        "amounts",
    ),
    "harmless_violation": Flaw(
        "bad-violation",
        lint({}, files={"violations/amounts.py": "async def stage0(agent): ..."}),
        "stage0",
        "amounts",
    ),
    "misnamed_violation": Flaw(
        "bad-violation", lint({}, files={"violations/amount.py": "pass"}), "pass", says="'amounts'"
    ),
    "no_reason": Flaw("bad-waiver", waiving({"code": "passes-idle"}), "WAIVERS", says="reason"),
    "fatal_waived": Flaw("bad-waiver", waiving({"code": "hangs", "reason": "Slow."}), "WAIVERS"),
    "stale_waiver": Flaw(
        "unused-waiver", waiving({"code": "passes-idle", "reason": "Old."}), "WAIVERS"
    ),
}
TESTED_ELSEWHERE = {
    "evidence-not-visible",
    "hangs",
    "memorisable",
    "missing-package",
    "regrade-differs",
    "bad-judge-example",
    "judge-disagrees",
    "judge-misused",
    "judge-swayed",
    "meaning-unchecked",
}


def test_each_flaw_is_caught_at_its_line_and_raises_nothing_else(tmp_path):
    """One test, so that one call checks them all."""
    folders = [variant(tmp_path / name, **flaw.options) for name, flaw in FLAWS.items()]
    wrong = {}
    for (name, flaw), report in zip(FLAWS.items(), check_tasks(*folders), strict=True):
        caught = [
            finding
            for finding in report.findings
            if (finding.code, finding.check) == (flaw.code, flaw.check)
            and flaw.line in line_at(finding)
            and flaw.says in finding.message
            and finding.remedy
        ]
        codes = {finding.code for finding in report.findings}
        if not caught or codes != {flaw.code, *flaw.also} or report.task_id != name:
            wrong[name] = [(f.code, f.check, f.message, line_at(f)) for f in report.findings]
    assert wrong == {}


def test_each_kind_of_finding_has_a_flawed_task():
    assert {flaw.code for flaw in FLAWS.values()} | TESTED_ELSEWHERE == set(KINDS)


@pytest.mark.parametrize("code", KINDS)
def test_the_manual_gives_each_code_with_its_severity(code):
    manual = (Path(__file__).parents[3] / "docs" / "check.md").read_text(encoding="utf-8")
    assert re.search(rf"^\| {KINDS[code].severity}\b.*`{code}`", manual, re.M)
