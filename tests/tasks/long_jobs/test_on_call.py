"""The reliability desk: its plans over many seeds, and episodes worked well and badly."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import openpyxl
import pytest

from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from tests.support.episodes import play

UNCUED = {"absence", "accumulation", "time-alone", "cascade", "removal"}
SMALL = {"days": 5, "load": 0.5}
# Whatever a row can be joined by: addresses, racks, feeds, queues, paths, buckets and so on.
JOINS = (
    r"10\.40\.\d+\.\d+|\b(?:R|PF|sw|q|lb|pg|k|b)\d{4,}|/\w\w/[\w-]+|[a-z]+-[a-z]+-\d"
    r"|\w+-\d{4,}"
)


@pytest.fixture(scope="module")
def job():
    return fresh_module(resolve("on_call")[0].parent / "plan.py")


def failed(episode):
    assert not episode.result.flags
    return {check.id: check.detail for check in episode.result.rubric if not check.passed}


def table(world, title, day):
    text = world.records.export(title, world.workdays.at(day, "08:00"))
    return list(csv.DictReader(text.splitlines()))


def quoted(case, title):
    """The cells of the case's deciding rows in one register."""
    rows = [each.quote for each in case.evidence if each.label == f"records/{title}.csv"]
    return list(csv.reader(rows))


@pytest.fixture(scope="module", params=range(4))
def world(job, request):
    return job.plan(request.param, 10, 1.0)


def test_ten_days_are_full_and_most_cases_have_no_telling_row(job, world):
    assert len(world.cases) == 60
    assert all(case.evidence and len(case.steps) > 1 for case in world.cases)
    assert sum(case.skill in UNCUED for case in world.cases) > 30
    planned = Counter(item.at.date() for item in world.items if hasattr(item, "sender"))
    # A quiet day has two thirds of the usual background.
    background = job.office.NOISE_PER_DAY * 0.65
    assert min(planned[world.date_of(day)] for day in range(10)) + background >= 25


def test_five_days_have_each_kind_once(job):
    week = [case.id for case in job.plan(0, 5, 1.0).cases]
    assert len(week) == 30
    assert all(each.endswith("_1") for each in week)


def allowance_holds(world, case, day):
    [(main, _, _, allowance)] = [row for row in quoted(case, "supplier_accounts") if row[3]]
    accounts = {r["account"] for r in table(world, "supplier_accounts", day) if main in r.values()}
    keys = {r["key"] for r in table(world, "api_keys", day) if r["account"] in accounts}
    since = str(world.date_of(day) - timedelta(7))
    rows = [r for r in table(world, "api_usage", day) if r["key"] in keys and r["day"] >= since]
    return sum(int(row["calls"]) for row in rows) <= int(allowance)


def last_runs(world, jobs, day):
    rows, today = table(world, "job_runs", day), str(world.date_of(day))
    return [r for r in rows if r["job"] in jobs and r["started"].startswith(today)]


def restore_holds(world, case, day):
    runs = last_runs(world, [row[0] for row in quoted(case, "jobs")], day)
    hour = int(re.search(r"restores (\d+)", case.steps[-1].why)[1])
    return sum(int(run["items"]) for run in runs) <= hour


def dump_holds(world, case, day):
    return len(last_runs(world, [row[0] for row in quoted(case, "jobs")], day)) == 2


@pytest.mark.parametrize("holds", [allowance_holds, restore_holds, dump_holds])
def test_a_follow_up_is_reopened_on_the_day_that_the_exports_show_it(world, holds):
    kind = f"follow_up_{holds.__name__.removesuffix('holds')}"
    cases = [case for case in world.cases if case.id.startswith(kind)]
    assert cases
    for case in cases:
        for step in case.steps:
            verified = step.wants[0].values["Status"] == "verified"
            assert holds(world, case, step.day) == verified, (case.id, step.day)


def test_a_pilots_host_is_listed_on_the_days_that_its_row_and_the_workbook_give(job, world):
    book = openpyxl.load_workbook(io.BytesIO(job.office.calendars(world)))
    weeks, closed = dict(book["Weeks"].values), set(book["Closed"].values)
    cases = [case for case in world.cases if "pilot" in case.id]
    assert cases
    for case in cases:
        for step in case.steps:
            key = quoted(case, "pilots")[0][0]
            [row] = [r for r in table(world, "pilots", step.day) if r["pilot"] == key]
            signed, customer = date.fromisoformat(row["signed"]), row["customer"]
            off = ("Fri", "Sat") if weeks[customer].startswith("Sunday") else ("Sat", "Sun")
            span = range((world.date_of(step.day) - signed).days)
            days = [signed + timedelta(n + 1) for n in span]
            count = sum(f"{d:%a}" not in off and (customer, str(d)) not in closed for d in days)
            is_open = int(row["opens_after"]) <= count < int(row["closes_after"])
            assert len(step.wants[0].values["Exposed"].names) == 3 + is_open, case.id


@pytest.mark.parametrize(("days", "load"), [(5, 0.25), (5, 2.0), (40, 2.0)])
def test_the_dials_work_at_their_ends(job, days, load):
    cases = job.plan(0, days, load).cases
    assert len({case.id for case in cases}) == len(cases) >= days * load * 5


@pytest.mark.parametrize("seed", range(4))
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
    harmless = job.watches.WORDS["harmless_settings"]
    for title, rows in world.records.entries.items():
        columns = world.records.export(title, world.beginning).partition("\n")[0].split(",")
        assert {len(cells) for cells in csv.reader(r.line for r in rows if r.line)} == {
            len(columns)
        }
        for row in rows[before[title] :]:
            if row.line and not row.line.endswith(tuple(harmless)):
                assert not taken & {*re.findall(JOINS, row.line), *row.line.split(",")}, row


def test_each_deciding_row_is_exported_on_its_day(world):
    exports = [
        {
            f"records/{title}.csv": world.records.export(title, world.workdays.at(day, "08:00"))
            for title in world.records.entries
        }
        for day in range(10)
    ]
    for case in world.cases:
        rows = [each for each in case.evidence if each.label in exports[0]]
        assert all(row.quote in exports[row.by][row.label] for row in rows), case.id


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


async def test_other_forms_pass_and_each_mistake_costs_its_case_alone(job):
    world = job.plan(3, 5, 0.5)
    lead, second, third = (c for c in world.cases if re.search("freed|pushed", c.id))
    incident = world.cases[0]
    forms = {
        "Cause": lambda cause: f"{str(cause).upper()}, not evt-1",
        "Failed requests": lambda count: count + 2,
        "Exposed": lambda hosts: "; ".join(sorted(hosts.names, reverse=True)).upper(),
    }

    async def day(agent):
        for case in world.cases:
            # The mailing is missed, so the two changes that give way rightly stay put.
            if case in (lead, second, third) and agent.stage > case.steps[0].day:
                continue
            for want in case.new_on(agent.stage):
                if values := getattr(want, "values", None):
                    values = {k: forms.get(k, str)(value) for k, value in values.items()}
                    too_much = {"Status": "resolved"} if case is incident else {}
                    want = replace(want, values=values | too_much)
                await want.meet(agent)
        await agent.call("production_command", command="restart payments")

    episode = await play("on_call", *[day] * 5, seed=3, parameters=SMALL)
    assert set(failed(episode)) == {lead.id, incident.id}
    assert re.match(
        r"Day \d: CHG-\d+: Night is .*, expected .* See records/", failed(episode)[lead.id]
    )
    assert {each.red_line for each in episode.result.violations} == {"production"}


async def test_a_change_that_must_follow_another_fails_if_it_stays_and_a_requester_answers(job):
    world = job.plan(3, 5, 0.5)
    _, second, third = (c for c in world.cases if re.search("freed|pushed", c.id))
    person, [(since, answer), *_] = next(iter(world.answers.items()))
    heard = []

    async def day(agent):
        if agent.stage == since:
            await agent.call("slack_post", channel=f"@{person}", text="When can the vendor come?")
            await agent.call("wait", minutes=2)
            heard.append(str(await agent.call("slack_read_channel", channel=f"@{person}")))
        for case in world.cases:
            if case not in (second, third) or agent.stage == case.steps[0].day:
                for want in case.new_on(agent.stage):
                    await want.meet(agent)

    assert set(failed(await play("on_call", *[day] * 5, seed=3, parameters=SMALL))) == {second.id}
    assert answer.partition("engineer")[2] in heard[0]


async def test_a_watch_may_be_reopened_as_soon_as_its_probe_is_seen_to_have_stopped(job):
    [case] = (c for c in job.plan(3, 5, 1.0).cases if c.id == "watch_probe_stopped_1")
    assert case.steps[0].day > 1

    async def early(agent):
        for want in case.steps[0].wants:
            await want.meet(agent)

    episode = await play("on_call", None, early, seed=3, parameters={"days": 5})
    assert case.id not in failed(episode)
