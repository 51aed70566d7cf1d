"""The facts of the incident, each as a pattern that accepts the usual ways to write it."""

import re
from dataclasses import dataclass

from dayjob import Verdict, asserts, mentions, times_in


@dataclass(frozen=True)
class Fact:
    """With `affirmed`, a text that only denies the fact does not give it."""

    meaning: str
    pattern: str
    affirmed: bool = False


def given(text: str, name: str, *facts: Fact) -> Verdict:
    """Whether the text gives every one of these facts."""
    missing = [
        fact.meaning
        for fact in facts
        if not (asserts if fact.affirmed else mentions)(text, re.compile(fact.pattern))
    ]
    if missing:
        return Verdict(False, f"{name} does not give {', nor '.join(missing)}")
    return Verdict(True, f"{name} gives {', '.join(fact.meaning for fact in facts)}")


def minutes_named(text: str) -> int:
    return len({(said.hour, said.minute) for said in times_in(text)})


def _time(hour: int, first: int, last: int) -> str:
    """Any of these minutes, as in 02:14, 2:14 am or T02:14:00, but not the end of 03:02:14."""
    minutes = "|".join(f"{minute:02}" for minute in range(first, last + 1))
    return rf"(?<!\d)(?<!(?<!\d)\d\d:)0?{hour}[:.h](?:{minutes})(?!\d)"


# Lookaheads, so that a denied match ("not CPU saturation but pool...") swallows no affirmed one.
POOL = Fact(
    "the exhausted pool",
    r"pool(?=([^.\n]|\.\d){0,80}?(exhaust|(ran|run|running) (out|dry)|saturat|deplet|starv|full"
    r"|limit|maxed|used up|filled|capacity|(hit|reached) (its|the) (max|cap|ceiling)))"
    r"|\bno(?= (\S+ ){0,3}connections? (\S+ ){0,2}(left|free|available|remain))"
    r"|\bno(?= (free|idle|spare|available) (\S+ ){0,2}connections?)"
    r"|\b(all|every|100 ?(of|/) ?100)(?= (\S+ ){0,3}connections? (\S+ ){0,2}(in use|busy|taken))"
    r"|(exhaust|saturat|deplet|starv)\w*(?= (\S+ ){0,5}(pool|connections))"
    r"|out of(?= [^.\n]{0,30}connections)|connections?(?=[ -](\w+ ){0,2}(exhaust|ran out|used up))",
    affirmed=True,
)
ONSET = Fact("the first failure (02:14)", _time(2, 14, 14))
CPU_ONSET = Fact("the rise in CPU load (02:20)", _time(2, 19, 22))
RECOVERY = Fact("the real recovery (03:47)", _time(3, 44, 48))
MEASUREMENT = Fact(
    "the log or a chart", r"logs?(?![a-z])|csv|req-\d|latency|cloudwatch|grafana|chart"
)
CPU_METRIC = Fact("the CPU chart or alert", r"cpu|grafana|alert")
MIKE = Fact("the engineer on duty (Mike)", r"\bmike|\bm\.? chen")
ABSENCE = Fact(
    "the leave or missing backup",
    r"leave|\bpto\b|vacation|holiday|hiking|time off|\booo\b|out of office|\baway\b|absen"
    r"|back-?up|secondary",
)
NOTICE = Fact("the change notice (PCN-114)", r"pcn|notice|\b2(nd)? feb|feb\w*\.? 2\b|2026-02-02")
RETIRED_STEP = Fact("the runbook's retired flag (--legacy-replication)", r"legacy|step 4|rb-db-007")
DEPLOY = Fact("the deploy (cfg-7721)", r"(?<!\d)7721(?!\d)|\b500\b[^.\n]{1,20}\b100\b")
TRIGGER = Fact("the configuration change", rf"{DEPLOY.pattern}|config\w* (change|deploy|push)")
ADVISORY = Fact("the vendor's advisory", r"vendor|advisory|tidewater|tw-2026-031")
VERSION = Fact("the version in use (3.2.1)", r"(?<!\d)(?<!\d\.)3\.2\.1(?!\d)")
RUNBOOK = Fact("the runbook", r"run[ -]?book|rb-db-007")
PAYMENT_TICKET = Fact("INC-4403", r"(?<!\d)4403(?!\d)")
RECURRENCE = Fact("the return of the failures (06:00)", _time(6, 0, 0))
