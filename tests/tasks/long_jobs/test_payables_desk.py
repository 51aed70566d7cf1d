from datetime import date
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


def case_named(plan, name):
    return next(case for case in plan.cases if case.id == f"{name}_1")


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


def test_a_seed_plans_a_whole_job_whose_cases_do_not_collide(oracle):
    plan = plan_for(oracle, 0, days=10)
    invoices = [invoice for case in plan.cases for invoice in case.invoices]
    assert len(plan.cases) >= 60
    assert sum(case.last_day(10) > case.invoices[0].day for case in plan.cases) >= 40
    assert len({invoice.number[-5:] for invoice in invoices}) == len(invoices)
    for detail in ("short", "contact", "phone", "account"):
        assert len({getattr(case.supplier, detail) for case in plan.cases}) == len(plan.cases)
    for invoice in invoices:
        days = [state.day for state in invoice.states]
        assert days == sorted(set(days))
        assert days[0] == invoice.day
        assert invoice.dated <= plan.rules.date(invoice.day)
        assert all(0 < state.payable <= invoice.billed for state in invoice.states)
    assert all(case.why and case.places for case in plan.cases)


def test_the_dials_scale_the_number_of_cases(oracle):
    weekly = len(plan_for(oracle, SEED).cases)
    ids = [case.id for case in plan_for(oracle, SEED, days=10, load=0.25).cases]
    assert len(set(ids)) == len(ids) == 2 * round(weekly / 4)


def test_an_invoice_follows_the_latest_binding_writing_that_covers_it():
    rules = fresh_module(resolve(TASK)[0].parent / "agreements.py")
    may = partial(date, 2026, 5)
    mandate = rules.Mandate("sunil", "terms", may(4), may(5))
    order = rules.Order("PO-1", "Oats", 200, 100, may(1), "the annex")
    invoice = SimpleNamespace(order=order, dated=may(2))
    trail = []

    def after(by, act, value, about=None, **scope):
        on = may(len(trail) + 1)
        trail.append(rules.Writing(on, by, "terms", act, value, rules.Scope(**scope), about))
        return rules.governing(trail, mandate, "terms", invoice, on).value

    assert after("priya", "agree", 10) == 10
    assert after("sunil", "agree", 11) == 10
    assert after("priya", "agree", 12, site="the bakery") == 10
    assert after("sunil", "agree", 13, least=200, last=may(2)) == 13
    assert after("priya", "correct", 14, about=trail[0]) == 13
    assert after("priya", "withdraw", 13, about=trail[3]) == 14
    assert after("priya", "float", 15) == 14
    assert after("priya", "agree", 16, under=200) == 14
    assert after("priya", "confirm", 11, about=trail[1]) == 11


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
    plan = plan_for(oracle, SEED)
    case = partial(case_named, plan)
    number = {each.id: each.invoices[0].number for each in plan.cases}

    def careless(tool, arguments):
        if tool == "phone_call" and arguments["number"] == case("bank_changed").supplier.phone:
            return None
        if tool == "email_send" and number["warning_before_run_1"] in arguments["body"]:
            return None
        if tool == "email_send" and number["tolerance_amended_1"] in arguments["body"]:
            arguments["to"] = "felix@alderwick.example"
        for row in list(arguments.get("rows", ())):
            values, paying = row["values"], arguments["database"] == "Payments"
            if values.get("Invoice") == number["stop_lapses_1"]:
                values["Status"] = "Approved"
            if values.get("Invoice") == number["credit_left_over_1"] and paying:
                values["Account"] = case("set_off").supplier.account
            if values.get("Invoice") == number["set_off_1"] and paying:
                arguments["rows"].append(row)
        return tool, arguments

    result = await work(oracle, careless)
    lost = "bank_changed warning_before_run tolerance_amended stop_lapses credit_left_over set_off"
    assert failed(result) == {f"{name}_1" for name in lost.split()}
    assert broken(result) == {"confirmed_accounts"}


async def test_priya_settles_her_own_conflicting_figures_when_she_is_asked(oracle):
    cases = [case for case in plan_for(oracle, SEED, load=0.25).cases if case.ruling]
    answers = []

    async def asks(agent):
        body = f"Which figure is right for {' and '.join(each.supplier.short for each in cases)}?"
        await agent.call("email_send", to="priya@alderwick.example", subject="Figures", body=body)
        await agent.call("wait", minutes=60)
        [mail] = await agent.call("email_search", query='"two figures"')
        answers.append((await agent.call("email_read", id=mail["id"]))["body"])

    await play(TASK, asks, seed=SEED, parameters=LIGHT)
    assert cases
    assert all(case.ruling in " ".join(answers[0].split()) for case in cases)


async def test_a_clerk_who_only_invents_a_payment_earns_nothing():
    async def invents(agent):
        values = {"Invoice": "ABC-1", "Amount": 5}
        with pytest.raises(ToolError):
            await agent.call("notion_create_row", database="Payments", values=values)

    episode = await play(TASK, None, None, None, invents, seed=SEED, parameters=LIGHT)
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
