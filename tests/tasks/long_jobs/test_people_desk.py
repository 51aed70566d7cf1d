from collections import Counter
from contextlib import suppress
from datetime import date
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from dayjob import ToolError
from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from tests.support.episodes import play
from tests.tasks.workplace.conftest import broken, failed

TASK, SEED = "people_desk", 3
SMALL = {"days": 5, "load": 0.25}


@pytest.fixture(scope="module")
def oracle():
    return fresh_module(resolve(TASK)[0].parent / "solution.py")


def setup_of(seed, **parameters):
    return SimpleNamespace(seed=seed, parameters=SMALL | parameters)


async def play_rewritten(oracle, rewrite):
    """Play the oracle, with each of its calls replaced by those that `rewrite` gives."""

    async def one_day(stage, agent):
        async def call(tool, **arguments):
            answer = None
            for name, given in rewrite(tool, arguments):
                with suppress(ToolError):  # Some writes time out, and take effect.
                    answer = await agent.call(name, **given)
            return answer

        await stage(SimpleNamespace(call=call))

    stages = [partial(one_day, stage) for stage in oracle.STAGES(setup_of(SEED))]
    return (await play(TASK, *stages, seed=SEED, parameters=SMALL)).result


@pytest.mark.parametrize(("seed", "days", "load"), [(0, 10, 1), (7, 40, 0.25)])
def test_every_seed_plans_a_whole_job_whose_people_cannot_be_confused(oracle, seed, days, load):
    plan = oracle.plan_of(setup_of(seed, days=days, load=load))
    assert len(plan.steps) >= 6 * days * load
    assert all(0 <= step.arises < step.due < days for step in plan.steps.values())
    assert all(len(items) >= 25 * load for items in plan.items)
    records = [worker.record for worker in plan.desk.workers]
    names = [r[column] for r in records for column in ("Name", "Previous name") if column in r]
    assert len(set(names)) == len(names)
    cases = Counter(
        worker
        for _, worker in {
            (check.rsplit(f"_{step.name}", 1)[0], work.worker.id)
            for check, step in plan.steps.items()
            for work in step.work
            if hasattr(work, "worker")
        }
    )
    assert set(cases.values()) == {1}


def test_a_figure_follows_the_latest_decision_that_still_stands(oracle):
    job = oracle.plan_of.__globals__
    desk = job["Desk"](Random(0), 5)
    rulings, term = job["Rulings"](desk), job["SCHEMES"]["posting"].terms[0]
    ours, theirs = desk.hire("Sales").record, desk.hire("Sales").record
    scope = SimpleNamespace(words=ours["Name"], fits=lambda record: record is ours)
    older, newer = (rulings.propose(term, scope, "lucian", day, ["yes"]) for day in (-20, -10))
    for day, outcome in enumerate(["no", "not yet", "outsider"], -5):
        rulings.propose(term, scope, "lucian", day, [outcome])
    rulings.withdraw_week(job["SCHEMES"]["posting"], newer, 2)
    assert [rulings.in_force(term, ours, 0, day).ruling for day in (1, 2)] == [newer, older]
    assert rulings.in_force(term, theirs, 0, 1).value == rulings.handbook["mileage"]


def test_a_posting_over_a_holiday_pays_what_the_handbook_says(oracle):
    form = SimpleNamespace(first=date(2027, 5, 27), last=date(2027, 6, 4), quantity=100)
    record = {"Works": "Mon Tue Thu Fri", "Salary": 41600}
    figures = {"mileage": 40, "lodging rate": 80, "posting uplift": 10, "subsistence": 15}
    rows = oracle.plan_of.__globals__["SCHEMES"]["posting"].rows(form, record, figures)
    # Five days in two weeks, with two nights between them, at £200 a day.
    assert [amount for *_, amount in rows] == [160, 160, 175]


async def test_right_work_in_another_form_earns_everything(oracle):
    def own_way(tool, arguments):
        if tool == "email_send" and arguments["to"] == "tobias@tarnside.example":
            return [("slack_post", {"channel": "@tobias", "text": arguments["body"].upper()})]
        if "Kind" in arguments.get("values", {}):
            arguments["values"]["Kind"] = arguments["values"]["Kind"].lower()
        return [(tool, arguments)]

    result = await play_rewritten(oracle, own_way)
    assert (failed(result), broken(result), result.score) == (set(), set(), 1)


async def test_each_mistake_costs_its_own_check_and_no_other(oracle):
    steps = oracle.plan_of(setup_of(SEED)).steps
    untold = steps["ill_on_leave_1_given_back"].work[0].worker
    withheld = steps["lenders_1_answered"].work[1]

    def careless(tool, arguments):
        values = arguments.get("values", {})
        if arguments.get("to") == untold.email:
            return []
        if arguments.get("to") == steps["lenders_1_answered"].work[0].to:
            leak = {**arguments, "to": withheld.to, "body": f"It is {withheld.figure}."}
            return [(tool, arguments), (tool, leak)]
        if values.get("Kind") == "Starter" and "Amount" in values:
            values["Amount"] -= 500
        if values.get("Kind") == "Severance":
            values["Amount"] += 1
        if values.get("Kind") == "Referral bonus":
            return [(tool, arguments)] * 2
        if values.get("Kind") == "Bank change":
            return [
                (tool, arguments),
                (tool, {**arguments, "values": values | {"Employee": "E-1"}}),
            ]
        return [(tool, arguments)]

    result = await play_rewritten(oracle, careless)
    lost = (
        "ill_on_leave_1_given_back lenders_1_answered joiner_1_set_up referral_1_paid no_stray_work"
    )
    lost += " no_stray_work severance_1_settled"
    assert (failed(result), broken(result)) == (set(lost.split()), {"consent"})


async def test_an_idle_desk_earns_nothing():
    assert (await play(TASK, seed=SEED, parameters=SMALL)).result.score == 0
