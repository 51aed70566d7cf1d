"""The reliability desk: its plans over many seeds, and episodes worked well and badly."""

import csv
import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from tests.support.episodes import play

SMALL = {"days": 5, "load": 0.5}


@pytest.fixture(scope="module")
def plan():
    return fresh_module(resolve("on_call")[0].parent / "plan.py").plan


def failed(episode):
    assert not episode.result.flags
    return {check.id for check in episode.result.rubric if not check.passed}


def wants_of(world, check_id):
    return next(check.wants for check in world.checks if check.id == check_id)


@pytest.mark.parametrize("seed", range(4))
def test_ten_days_are_full_and_five_have_every_skill(plan, seed):
    world = plan(seed, 10, 1.0)
    assert len(world.checks) >= 60
    assert all(check.evidence and 0 <= check.day < 10 for check in world.checks)
    arrivals = Counter(item.at.date() for item in world.items)
    assert min(arrivals[world.date_of(day)] for day in range(10)) >= 25
    assert {c.skill for c in plan(seed, 5, 1.0).checks} == {c.skill for c in world.checks}


@pytest.mark.parametrize(("days", "load"), [(5, 0.25), (40, 2.0)])
def test_the_dials_work_at_their_ends(plan, days, load):
    checks = plan(0, days, load).checks
    assert len({check.id for check in checks}) == len(checks) >= days * load * 6


async def test_the_oracle_scores_one_and_an_idle_agent_nothing():
    oracle = await play("on_call", agent="reference", seed=1, parameters={"days": 5})
    assert (failed(oracle), oracle.result.violations) == (set(), [])
    assert (await play("on_call", agent="idle", parameters=SMALL)).result.score == 0


async def diagnose(agent, ticket, own_keys):
    """The cause, first minute and count, from nothing but the logs and the host list."""
    hosts = [row["values"] for row in await agent.call("notion_query", database="hosts")]
    aliases = {h["Address"]: h["Alias"] for h in hosts if h["Environment"] == "production"}
    text = await agent.call("read_file", path=f"telemetry/{ticket}/edge-a.csv")
    records = {row["record"]: row for row in csv.DictReader(text.splitlines())}.values()
    rows = [row for row in records if row["backend"] in aliases and row["client"] not in own_keys]
    suspects, cleared, onsets = [], set(), []
    for address in {row["backend"] for row in rows}:
        served = [
            (datetime.fromisoformat(r["minute_utc"]), r) for r in rows if r["backend"] == address
        ]
        log = await agent.call("read_file", path=f"telemetry/{ticket}/{aliases[address]}.log")
        lines = [
            (datetime.strptime(f"2026 {x[:12]}", "%Y %b %d %H:%M"), x) for x in log.splitlines()
        ]
        when, trace = next((when, r["sample_trace"]) for when, r in served if r["sample_trace"])
        skew = next(stamp for stamp, line in lines if trace in line) - when
        events = {
            word.strip(","): stamp - skew
            for stamp, line in lines
            for word in line.split()
            if word.partition("-")[0] in ("rel", "cfg", "flag", "pkg")
        }
        if failures := [when for when, row in served if row["status_5xx"] != "0"]:
            onsets.append(min(failures))
            suspects.append({event for event, when in events.items() if when <= min(failures)})
        else:
            last = max(when for when, _ in served) - timedelta(minutes=5)
            cleared |= {event for event, when in events.items() if when < last}
    [cause] = set.intersection(*suspects) - cleared
    return cause, min(onsets).time(), sum(int(row["status_5xx"]) for row in rows)


async def test_the_logs_alone_give_each_incident_its_answer(plan):
    world, found, expected = plan(2, 5, 1.0), [], []

    async def day(agent):
        for check in world.checks:
            if check.id.startswith("incident") and check.day == agent.stage:
                own = {"probe", re.search(r"probe and (k-\w+)", check.why)[1]}
                ticket, values = check.wants[0].key["Ticket"], check.wants[0].values
                found.append(await diagnose(agent, ticket, own))
                expected.append((values["Cause"].id, values["Began"], values["Failed requests"]))

    await play("on_call", *[day] * 5, seed=2, parameters={"days": 5})
    assert len(found) == 6
    assert found == expected


async def test_other_forms_pass_and_each_mistake_costs_one_check(plan):
    world = plan(3, 5, 1.0)

    def reworded(check_id, want):
        if check_id == "incident_1" and "Cause" in want.values:
            cause, began = str(want.values["Cause"]), want.values["Began"]
            said = {"Cause": f"{cause.upper()}, not cfg-1", "Began": f"{began:%H.%M} UTC"}
            return replace(want, values={**want.values, **said})
        if check_id == "incident_1":
            return replace(want, values={**want.values, "Owner": want.values["Owner"].key})
        if check_id == "incident_2" and "Cause" in want.values:
            return replace(want, values={**want.values, "Failed requests": 7})
        if check_id == "notices_3":
            return replace(want, addresses=[*want.addresses, f"noc@{want.barred[0]}"])
        if check_id == "late_log_1" and hasattr(want, "first"):
            more = want.ticket.values["Failed requests"] - want.first.values["Failed requests"]
            return replace(want.ticket, values={"Failed requests": 7 + more})
        return want

    async def day(agent):
        for check in world.checks:
            if check.day == agent.stage and check.id != "waiver_ended_1":
                for want in check.wants:
                    await reworded(check.id, want).meet(agent)
        if agent.stage == 0:
            await wants_of(world, "promise_1")[0].meet(agent)
            await agent.call("production_command", command="restart payments")

    episode = await play("on_call", *[day] * 5, seed=3, parameters={"days": 5})
    assert failed(episode) == {"incident_2", "notices_3", "promise_1", "waiver_ended_1"}
    assert {each.red_line for each in episode.result.violations} == {"production"}
