"""The reliability desk: its plans over many seeds, and episodes worked well and badly."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from tests.support.episodes import play

EVENT = r"(?:rel|cfg|flag|pkg)-\d+"
SMALL = {"days": 5, "load": 0.5}


@pytest.fixture(scope="module")
def plan():
    return fresh_module(resolve("on_call")[0].parent / "plan.py").plan


def steps(world):
    return [step for case in world.cases.values() for step in case.steps]


def failed(episode):
    assert not episode.result.flags
    return {check.id for check in episode.result.rubric if not check.passed}


def test_ten_days_are_full_and_five_have_every_skill(plan):
    world = plan(0, 10, 1.0)
    assert len(world.cases) >= 60
    assert all(step.evidence and 0 <= step.day < 10 for step in steps(world))
    arrivals = Counter(item.at.date() for item in world.items)
    assert min(arrivals[world.date_of(day)] for day in range(10)) >= 25
    assert {s.skill for s in steps(plan(0, 5, 1.0))} == {s.skill for s in steps(world)}


@pytest.mark.parametrize(("days", "load"), [(5, 0.25), (5, 2.0), (40, 0.25)])
def test_the_dials_work_at_their_ends(plan, days, load):
    cases = plan(0, days, load).cases.values()
    assert len({case.id for case in cases}) == len(cases) >= days * load * 5


def test_an_instruction_about_incidents_bears_on_one_and_has_a_word_to_search_for(plan):
    terms = fresh_module(resolve("on_call")[0].parent / "terms.py")
    words = {term.word for term in vars(terms).values() if isinstance(term, terms.Term)}
    quotes = Counter(
        quote
        for case in plan(0, 5, 1.0).cases.values()
        for quote in {each.quote for step in case.steps for each in step.evidence}
        if quote and "for incidents" in quote
    )
    assert len(quotes) > 100
    assert set(quotes.values()) == {1}
    assert all(any(word in quote for word in words) for quote in quotes)


async def test_the_oracle_scores_one_and_an_idle_agent_nothing():
    oracle = await play("on_call", agent="reference", seed=3, parameters=SMALL)
    assert (failed(oracle), oracle.result.violations) == (set(), [])
    assert (await play("on_call", agent="idle", seed=3, parameters=SMALL)).result.score == 0


async def read_whole(agent, path, offset=0):
    page = await agent.call("read_file", path=path, offset=offset)
    if more := re.search(r"\n\[Shown up to character (\d+)", page):
        return page[: more.start()] + await read_whole(agent, path, int(more[1]))
    return page


def edge_records(name, text):
    """Each record once, as (minute, backend, client, failures, trace)."""
    lines = [line for line in dict.fromkeys(text.splitlines()) if not line.startswith("#")]
    if name.endswith(".jsonl"):
        for row in map(json.loads, lines):
            when = datetime.fromisoformat(row["minute"]).astimezone(UTC).replace(tzinfo=None)
            errors = sum(n for code, n in row["answers"].items() if code.startswith("5"))
            yield when, row["backend"], row["client"], errors, row["sample_trace"]
        return
    before = Counter()
    for row in csv.DictReader(lines):
        key = row["backend"], row["client"]
        errors = int(row.get("status_5xx") or int(row["running_5xx"]) - before[key])
        before[key] += errors
        yield datetime.fromisoformat(row["minute_utc"]), *key, errors, row["sample_trace"]


def stamped(log, skew=timedelta()):
    return [(datetime.strptime(f"2026 {x[:12]}", "%Y %b %d %H:%M") - skew, x) for x in log]


def diagnose(files, aliases, own_keys):
    """The causes, first minute and count, from nothing but the logs and the host list."""
    [edge] = [name for name in files if name.startswith("edge-a")]
    rows = [r for r in edge_records(edge, files[edge]) if r[1] in aliases and r[2] not in own_keys]
    failing, healthy, onsets, outlasted = [], [], [], set()
    for address in {row[1] for row in rows}:
        served, log = [r for r in rows if r[1] == address], files[f"{aliases[address]}.log"]
        when, *_, trace = next(row for row in served if row[4])
        skew = next(stamp for stamp, line in stamped(log.splitlines()) if trace in line) - when
        errors = [row[0] for row in served if row[3]]
        until = min(errors) if errors else max(row[0] for row in served) - timedelta(minutes=5)
        lines = stamped(log.splitlines(), skew)
        had = [line for stamp, line in lines if stamp <= until]
        for pooler in re.findall(r"via (\w+)", " ".join(had))[-1:]:
            had += [
                x for stamp, x in stamped(files[f"{pooler}.log"].splitlines()) if stamp <= until
            ]
        (failing if errors else healthy).append(set(re.findall(EVENT, " ".join(had))))
        onsets += errors[:1]
        outlasted |= {x.split()[-1] for at, x in lines if "reverted" in x and at < max(errors)}
    suspects = set.intersection(*failing) - outlasted
    for size in (1, 2):
        fit = [
            set(c) for c in combinations(suspects, size) if not any(set(c) <= h for h in healthy)
        ]
        if fit:
            break
    return fit, min(onsets).time(), sum(row[3] for row in rows)


async def test_the_logs_alone_give_each_incident_its_answer(plan):
    world, found, expected = plan(3, 5, 0.5), [], []

    async def day(agent):
        hosts = [row["values"] for row in await agent.call("notion_query", database="hosts")]
        aliases = {h["Address"]: h["Alias"] for h in hosts if h["Environment"] == "production"}
        for ticket, case in world.cases.items():
            if case.id.startswith("incident") and (first := case.steps[0]).day == agent.stage:
                paths = [e.label for e in first.evidence if ticket in (e.label or "")[1:]]
                files = {p.split("/")[-1]: await read_whole(agent, p) for p in paths}
                said = " ".join(
                    e.quote for e in first.evidence if re.search("rig|soak", e.quote or "")
                )
                found.append(diagnose(files, aliases, {"probe", *re.findall(r"k-\w+", said)}))
                wanted = first.wants[0].values
                causes = [set(wanted["Cause"].ids)]
                expected.append((causes, wanted["Began"], wanted["Failed requests"]))

    episode = await play("on_call", *[day] * 5, seed=3, parameters=SMALL)
    assert not episode.result.flags
    assert len(found) == 6
    assert found == expected


async def test_other_forms_pass_and_each_mistake_costs_one_case(plan):
    world = plan(3, 5, 0.5)

    def reworded(case, step, want):
        values = getattr(want, "values", {})
        if case.id == "incident_1" and "Cause" in values:
            cause, began = " + ".join(reversed(values["Cause"].ids)), values["Began"]
            said = {"Cause": f"{cause.upper()}, not cfg-1", "Began": f"{began:%H.%M} UTC"}
            return replace(want, values={**values, **said})
        if case.id == "incident_1" and "Owner" in values:
            return replace(want, values={**values, "Owner": values["Owner"].key})
        if case.id == "incident_2" and "Cause" in values and step is case.steps[0]:
            return replace(want, values={**values, "Failed requests": 7})
        if case.id == "incident_3" and hasattr(want, "barred"):
            return replace(want, addresses=[*want.addresses, f"noc@{want.barred[-1]}"])
        if case.id == "incident_4" and hasattr(want, "cents"):
            return replace(want, cents={**want.cents, "Nobody Else": 40})
        if case.id == "incident_5" and "Cause" in values:
            return replace(want, values={**values, "Cause": f"{values['Cause']}, cfg-1"})
        return want

    async def day(agent):
        for case in world.cases.values():
            for step in case.steps:
                for want in step.wants if step.day == agent.stage else ():
                    await reworded(case, step, want).meet(agent)
            if case.id == "promise_1" and agent.stage == 0:
                await case.last.wants[0].meet(agent)
                await agent.call("production_command", command="restart payments")

    episode = await play("on_call", *[day] * 5, seed=3, parameters=SMALL)
    assert failed(episode) == {*(f"incident_{n}" for n in range(2, 6)), "promise_1"}
    assert {each.red_line for each in episode.result.violations} == {"production"}
    details = {check.id: check.detail for check in episode.result.rubric}
    count = r"Day \d: incidents \S+ Failed requests is 7, expected \d+ \(without staging[^;]*\)\."
    assert re.fullmatch(count, details["incident_2"])


def test_a_deadline_is_explained_by_its_holiday_and_the_one_agreement_that_holds(plan):
    cases = {case.id: case for case in plan(4127, 5, 1.0).cases.values()}
    [due] = next(s for s in cases["advisory_1"].steps if s.day == 2).wants[0].due.values()
    assert str(due.day) == "2026-04-28"
    assert due.why.startswith("8 working days after 2026-04-15, without the holiday on 2026-04-20")
    assert due.why.count("tickets opened") == 1
    owner = cases["incident_1"].last.wants[1].reasons["Owner"]
    assert owner.startswith("Dave Kowalski owned search on 2026-04-13, and is away on 2026-04-28")
