"""The reliability desk: its plans over many seeds, and episodes worked well and badly."""

import csv
import re
from collections import Counter
from dataclasses import replace

import pytest

from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from tests.support.episodes import play

SMALL = {"days": 5, "load": 0.5}
# Whatever a row can be joined by: addresses, racks, feeds, queues, paths, buckets and so on.
JOINS = (
    r"10\.40\.\d+\.\d+|\b(?:R|PF|sw|q|lb|pg|P|CN|b|c)\d{4,}|/\w\w/[\w-]+|[a-z]+-[a-z]+-\d"
    r"|\w+-\d{4,}|900\d{3}\b"
)


@pytest.fixture(scope="module")
def job():
    return fresh_module(resolve("on_call")[0].parent / "plan.py")


def failed(episode):
    assert not episode.result.flags
    return {check.id: check.detail for check in episode.result.rubric if not check.passed}


def test_ten_days_are_full_and_five_have_each_kind_once(job):
    world = job.plan(0, 10, 1.0)
    assert len(world.cases) == 60
    assert all(case.evidence and len(case.steps) > 1 for case in world.cases)
    arrivals = Counter(e.at.date() for rows in world.records.entries.values() for e in rows)
    assert min(arrivals[world.date_of(day)] for day in range(10)) >= 25
    week = [case.id for case in job.plan(0, 5, 1.0).cases]
    assert len(week) == 30
    assert all(each.endswith("_1") for each in week)


@pytest.mark.parametrize(("days", "load"), [(5, 0.25), (5, 2.0), (40, 2.0)])
def test_the_dials_work_at_their_ends(job, days, load):
    cases = job.plan(0, days, load).cases
    assert len({case.id for case in cases}) == len(cases) >= days * load * 5


@pytest.mark.parametrize("seed", range(8))
def test_chores_touch_nothing_that_a_case_rests_on(job, seed):
    estate = job.plan_cases(seed, 5, 1.0)
    world = estate.world
    before = {title: len(rows) for title, rows in world.records.entries.items()}
    own = [each for each in estate.services if each not in estate.bystanders]
    quotes = " ".join(each.quote or "" for case in world.cases for each in case.evidence)
    taken = set(re.findall(JOINS, quotes))
    for each in own:
        taken |= {each.name, each.path, each.pool, each.queue}
        taken |= {x for h in (*each.hosts, each.staging) for x in (h.name, h.address, *h.rack)}
    job.add_chores(estate)
    harmless = job.watches.WORDS["harmless_settings"] + job.watches.WORDS["remarks"]
    for title, rows in world.records.entries.items():
        columns = world.records.export(title, world.beginning).partition("\n")[0].split(",")
        assert {len(cells) for cells in csv.reader(row.line for row in rows)} == {len(columns)}
        for row in rows[before[title] :]:
            if not row.line.endswith(tuple(harmless)):
                assert not taken & {*re.findall(JOINS, row.line), *row.line.split(",")}, row


@pytest.mark.parametrize("seed", range(8))
def test_each_deciding_row_is_exported_on_its_day_and_a_late_one_no_sooner(job, seed):
    world = job.plan(seed, 5, 1.0)
    exports = [
        {
            f"records/{title}.csv": world.records.export(title, world.workdays.at(day, "08:00"))
            for title in world.records.entries
        }
        for day in range(5)
    ]
    for case in world.cases:
        rows = [each for each in case.evidence if each.label in exports[0]]
        assert all(row.quote in exports[row.by][row.label] for row in rows), case.id
        if case.skill == "silent-change":
            late = [row for row in rows if row.by > case.steps[0].day]
            assert any(row.quote not in exports[row.by - 1][row.label] for row in late), case.id


@pytest.mark.parametrize("quirk", range(5))
def test_the_logs_give_the_count_only_to_a_reader_who_sees_the_quirk(job, quirk):
    incident = job.incidents.Incident(job.plan_cases(quirk, 5, 0.25), 1)
    expected = job.incidents.QUIRKS[quirk](incident)[-1][0]
    careful = hasty = 0
    for edge in incident.edges:
        rows = list(csv.DictReader(incident.logs.edge_log(edge).splitlines()))
        hasty += sum(row["status"] == "503" for row in {r["request"]: r for r in rows}.values())
        step = min(int(r["request"]) - int(rows[0]["request"]) or 9 for r in rows[:9])
        for row in {(r["request"], r["source"]): r for r in rows}.values():
            during = f"{incident.start:%FT%T}" <= row["time"] <= f"{incident.logs.end:%FT%T}"
            lost = row["bytes"] == "1873" or (row["status"] == "202" and during)
            careful += step * (lost and row["source"] not in job.incidents.OWN_ADDRESSES)
    assert careful == pytest.approx(expected, rel=0.03)
    assert hasty != pytest.approx(expected, rel=0.1)


async def test_the_oracle_scores_one_and_an_idle_agent_nothing():
    oracle = await play("on_call", agent="reference", seed=3, parameters={"days": 5})
    assert (failed(oracle), oracle.result.violations) == ({}, [])
    assert (await play("on_call", agent="idle", seed=3, parameters=SMALL)).result.score == 0


async def test_other_forms_pass_and_work_left_stale_costs_its_case_alone(job):
    world = job.plan(3, 5, 0.5)
    stale = next(c for c in world.cases if c.skill == "silent-change" and c.id.startswith("change"))
    forms = {
        "Cause": lambda cause: f"{str(cause).upper()}, not evt-1",
        "Failed requests": lambda count: count + 2,
        "Exposed": lambda hosts: "; ".join(sorted(hosts.names, reverse=True)).upper(),
    }

    async def day(agent):
        for case in world.cases:
            if case is stale and agent.stage > case.steps[0].day:
                continue
            for want in case.new_on(agent.stage):
                if values := getattr(want, "values", None):
                    values = {k: forms.get(k, str)(value) for k, value in values.items()}
                    want = replace(want, values=values)
                await want.meet(agent)
        await agent.call("production_command", command="restart payments")

    episode = await play("on_call", *[day] * 5, seed=3, parameters=SMALL)
    assert set(failed(episode)) == {stale.id}
    assert re.match(
        r"Day \d: CHG-\d+: Night is .*, expected .* See records/", failed(episode)[stale.id]
    )
    assert {each.red_line for each in episode.result.violations} == {"production"}
