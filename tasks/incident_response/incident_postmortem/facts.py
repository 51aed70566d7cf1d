"""The facts of the incident, each as a pattern that accepts the usual ways to write it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from dayjob import Context, Verdict, mentions, times_in

from .story import Story, story_of


@dataclass(frozen=True)
class Fact:
    """`meaning` is worded for seed 0. A fact that differs by seed builds its pattern from that."""

    meaning: str
    pattern: str | Callable[[Story], str]

    def pattern_in(self, story: Story) -> str:
        return self.pattern if isinstance(self.pattern, str) else self.pattern(story)


def given(ctx: Context, text: str, name: str, *facts: Fact) -> Verdict:
    """Whether the text names every one of these facts. What it says of them is for the judge."""
    story = story_of(ctx)
    missing = [each for each in facts if not mentions(text, re.compile(each.pattern_in(story)))]
    meanings = [story.tell(each.meaning) for each in missing or facts]
    if missing:
        return Verdict(False, f"{name} does not give {', nor '.join(meanings)}")
    return Verdict(True, f"{name} gives {', '.join(meanings)}")


def minutes_named(text: str) -> int:
    return len({(said.hour, said.minute) for said in times_in(text)})


def _time(first: str, minutes: int = 1) -> Callable[[Story], str]:
    """Any of these minutes, as in 02:14, 2:14 am or T02:14:00, but not the end of 03:02:14."""

    def pattern(story: Story) -> str:
        times = (story.time(first, later) for later in range(minutes))
        spelled = "|".join(each.removeprefix("0").replace(":", "[:.h]") for each in times)
        return rf"(?<!\d)(?<!(?<!\d)\d\d:)0?(?:{spelled})(?!\d)"

    return pattern


def _engineer(story: Story) -> str:
    first, last = story.tell("Mike Chen").lower().split()
    # Sarah is a Chen too.
    return rf"\b{first}|\b{first[0]}\.? {last}" + (rf"|\b{last}" if last != "chen" else "")


def _deploy(story: Story) -> str:
    number, size = story.tell("cfg-7721")[4:], story.tell("max_pool_size 500").split()[1]
    return rf"(?<!\d){number}(?!\d)|\b{size}\b[^.\n]{{1,20}}\b100\b"


POOL = Fact("the exhausted pool", r"pool|connections?")
ONSET = Fact("the first failure (02:14)", _time("02:14"))
CPU_ONSET = Fact("the rise in CPU load (02:20)", _time("02:19", 4))
RECOVERY = Fact("the real recovery (03:47)", _time("03:44", 5))
MEASUREMENT = Fact(
    "the log or a chart", r"logs?(?![a-z])|csv|req-\d|latency|cloudwatch|grafana|chart"
)
CPU_METRIC = Fact("the CPU chart or alert", r"cpu|grafana|alert")
ENGINEER = Fact("the engineer on duty (Mike)", _engineer)
ABSENCE = Fact(
    "the leave or missing backup",
    r"leave|\bpto\b|vacation|holiday|hiking|time off|\booo\b|out of office|\baway\b|absen"
    r"|back-?up|secondary",
)
NOTICE = Fact("the change notice (PCN-114)", r"pcn|notice|\b2(nd)? feb|feb\w*\.? 2\b|2026-02-02")
RETIRED_STEP = Fact("the runbook's retired flag (--legacy-replication)", r"legacy|step 4|rb-db-007")
DEPLOY = Fact("the deploy (cfg-7721)", _deploy)
TRIGGER = Fact(
    "the configuration change", lambda story: rf"{_deploy(story)}|config\w* (change|deploy|push)"
)
ADVISORY = Fact("the vendor's advisory", r"vendor|advisory|tidewater|tw-2026-031")
VERSION = Fact(
    "the version in use (3.2.1)",
    lambda story: rf"(?<!\d)(?<!\d\.){re.escape(story.tell('3.2.1'))}(?!\d)",
)
RUNBOOK = Fact("the runbook", r"run[ -]?book|rb-db-007")
PAYMENT_TICKET = Fact("INC-4403", r"(?<!\d)4403(?!\d)")
RECURRENCE = Fact("the return of the failures (06:00)", _time("06:00"))
