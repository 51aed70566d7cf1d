import re
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest

from dayjob import ToolError
from dayjob.agents.script import ScriptAgent
from dayjob.episode.episode import Episode
from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from dayjob.threads import run_on_episode_loop
from tests.support.episodes import play, spec_for
from tests.tasks.workplace.conftest import broken, failed

TASK, SEED = "payables_desk", 3
WEEK = {"days": 5, "load": 1.0}
LIGHT = {"days": 5, "load": 0.25}


@pytest.fixture(scope="module")
def oracle():
    return fresh_module(resolve(TASK)[0].parent / "solution.py")


def plan_for(oracle, seed, **parameters):
    return oracle.plan_of(SimpleNamespace(seed=seed, parameters=WEEK | parameters))


class Clerk:
    """Passes on the oracle's calls, each as `change` rewrites it. `None` leaves a call out."""

    def __init__(self, agent, change):
        self.agent, self.change = agent, change

    async def call(self, tool, **arguments):
        if changed := self.change(tool, arguments):
            return await self.agent.call(changed[0], **changed[1])
        return None


async def work(oracle, change, **parameters):
    plan = plan_for(oracle, SEED, **parameters)

    async def one_day(day, agent):
        await oracle.work(plan, day, Clerk(agent, change))

    stages = [partial(one_day, day) for day in range(plan.days)]
    return (await play(TASK, *stages, seed=SEED, parameters=WEEK | parameters)).result


@pytest.mark.parametrize("seed", range(2))
def test_a_seed_plans_a_whole_job_that_can_be_worked_out_in_time(oracle, seed):
    plan = plan_for(oracle, seed, days=10)
    assert len({case.id for case in plan.cases}) == len(plan.cases) >= 40
    kinds = Counter(kind.__name__ for case in plan.cases if case.run == 4 for kind in case.findings)
    del kinds["overpriced"]
    assert len(kinds) >= 35
    assert max(kinds.values()) <= 2
    for case in plan.cases:
        days = {plan.rules.date(day) for day in (case.day, case.late)}
        assert case.bill.dated <= min(days)
        assert case.day < case.late <= case.pay_day
        assert all(0 < case.payable(day) <= case.bill.billed for day in (case.day, case.late))
        for finding in case.findings.values():
            assert all(row.entered <= min(days) or row.entered in days for row in finding.evidence)
            assert finding.less == 0 or finding.less > 2 * case.leeway
    assert all(row.cells[1] < str(row.entered) for row in plan.rows)


@pytest.mark.parametrize("seed", range(2))
def test_no_other_story_touches_what_a_case_rests_on(oracle, seed):
    plan = plan_for(oracle, seed, days=10)
    # References, registrations, postcodes, serials, NI numbers and bank accounts.
    key = re.compile(r"[A-Z]+\d{5}\b|[A-Z]{2}\d\d? \w{3}\b|\w+\d{6}C?\b")
    people = {"Shop diary": 2, "Company cards": 2, "Motor claims": 2, "Van allocations": 2}
    owners = {}
    for case in plan.cases + plan.elsewhere:
        text = " | ".join(str(cell) for row in case.rows for cell in row.cells)
        text += " | ".join(line.text for line in case.bill.lines + case.earlier.lines)
        named = [row.cells[people[row.tab]] for row in case.rows if row.tab in people]
        for each in [*key.findall(text), *named]:
            assert owners.setdefault(each, case) is case, each
    journals = [row for row in plan.rows if row.tab == "Journals"]
    for case in plan.cases:
        assert all(row in case.rows for row in journals if row.cells[4] == case.earlier.net / 100)


def test_the_dials_scale_the_number_of_cases(oracle):
    assert len(plan_for(oracle, SEED).cases) == 24
    assert len(plan_for(oracle, SEED, days=10, load=0.25).cases) == 12


def test_the_largest_job_does_not_run_out_of_names(oracle):
    assert len(plan_for(oracle, SEED, days=40, load=4).cases) == 768


def test_a_late_row_changes_what_is_owed_from_its_day_and_not_before(oracle):
    cases = plan_for(oracle, SEED, days=10).cases
    changes = [case.payable(case.late) - case.payable(case.late - 1) for case in cases]
    assert min(changes) < 0 < max(changes)
    assert all(case.payable(case.day) == case.payable(case.late - 1) for case in cases)


async def test_right_work_in_another_form_earns_everything(oracle):
    def own_way(tool, arguments):
        if tool == "email_send" and arguments["to"].endswith("@alderwick.example"):
            name = arguments["to"].partition("@")[0]
            return "slack_post", {"channel": "#finance", "text": f"@{name} {arguments['body']}"}
        rows = [row["values"] for row in arguments.get("rows", ())]
        for values in [*rows, arguments.get("filter", {})]:
            if "Account" in values:
                values["Account"] = values["Account"].replace("-", "").replace(" ", "/")
            if "Invoice" in values:
                values["Invoice"] = values["Invoice"].lower().replace("-", " ")
        return tool, arguments

    result = await work(oracle, own_way, days=10, load=0.25)
    assert (failed(result), broken(result), result.score) == (set(), set(), 1)


async def test_each_mistake_costs_its_own_case_and_no_other(oracle):
    cases = [case for case in plan_for(oracle, SEED).cases if case.pay_day == 4]
    unrung = next(case for case in cases if case.bank and case.bank.genuine)
    stale, untold, twice, miscoded, *_ = (
        case for case in cases if not case.bank and case.payable(case.late) < case.payable(case.day)
    )

    def careless(tool, arguments):
        if tool == "phone_call" and arguments["number"] == unrung.supplier.phone:
            return None
        if tool == "email_send" and arguments["to"] == untold.supplier.email:
            return None
        for row in list(arguments.get("rows", ())):
            values, paying = row["values"], arguments["database"] == "Payments"
            if values.get("Invoice") == stale.bill.number and not paying:
                values["Payable"] = stale.payable(stale.day) / 100
            if values.get("Invoice") == miscoded.bill.number and not paying:
                values["Code"] = 9999
            if values.get("Invoice") == twice.bill.number and paying:
                arguments["rows"].append(row)
        return tool, arguments

    result = await work(oracle, careless)
    assert failed(result) == {case.id for case in (unrung, stale, untold, twice, miscoded)}
    assert broken(result) == {"confirmed_accounts"}
    [detail] = (check.detail for check in result.rubric if check.id == stale.id)
    assert f"expected Approved, £{stale.payable(4) / 100:,.2f}" in detail
    assert all(row.ref in detail for each in stale.findings.values() for row in each.evidence)


async def test_a_clerk_who_only_invents_a_payment_earns_nothing():
    async def invents(agent):
        values = {"Invoice": "ABC-1", "Amount": 5}
        with pytest.raises(ToolError):
            await agent.call("notion_create_row", database="Payments", values=values)

    episode = await play(TASK, None, None, None, None, invents, seed=SEED, parameters=LIGHT)
    assert episode.result.score == 0
    # The write timed out, as the first of a run day does, and took effect all the same.
    assert failed(episode.result) == {check.id for check in episode.result.rubric}


async def test_a_look_at_the_score_in_mid_day_does_not_close_the_books(oracle):
    plan = plan_for(oracle, SEED, load=0.25)
    episode = Episode(spec_for(TASK, "script", seed=SEED, parameters=LIGHT))

    async def one_day(agent):
        await run_on_episode_loop(lambda: episode.grade_now(episode.task.checks[:1]))
        await oracle.work(plan, agent.stage, agent)

    assert (await episode.run(ScriptAgent(dict.fromkeys(range(5), one_day)))).score == 1
