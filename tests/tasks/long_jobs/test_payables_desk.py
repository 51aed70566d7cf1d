import re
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


@pytest.mark.parametrize("seed", range(3))
def test_a_seed_plans_a_whole_job_that_can_be_worked_out_in_time(oracle, seed):
    plan = plan_for(oracle, seed, days=10)
    assert len({case.id for case in plan.cases}) == len(plan.cases) >= 60
    assert all(len(plan.rows_by_day[plan.rules.date(day)]) >= 25 for day in range(10))
    assert len({kind for case in plan.cases for kind in case.findings}) >= 25
    quiet = [next(iter(case.findings.values())) for case in plan.cases]
    assert sum(each.less > 0 for each in quiet) > len(quiet) / 2
    for case in plan.cases:
        assert case.bill.dated <= plan.rules.date(case.day)
        assert case.day < case.late <= case.last <= case.pay_day
        assert all(0 < case.payable(day) <= case.bill.billed for day in (case.day, case.late))
        assert {case.owed(day) for day in range(case.day, case.late)} == {case.owed(case.day)}
        for finding in case.findings.values():
            assert all(row.entered <= plan.rules.date(case.late) for row in finding.evidence)
            assert finding.less == 0 or finding.less > 2 * case.leeway
    assert all(row.cells[1] < str(row.entered) for row in plan.rows)


@pytest.mark.parametrize("seed", range(2))
def test_no_other_story_touches_what_a_case_rests_on(oracle, seed):
    plan = plan_for(oracle, seed, days=10)
    # References, registrations, postcodes, serials, NI numbers and bank accounts.
    key = re.compile(r"[A-Z]+\d{5}\b|[A-Z]{2}\d\d? \w{3}\b|\w+\d{6}C?\b")
    people = {"Shop diary": 2, "Company cards": 2, "Van allocations": 2}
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
    assert len(plan_for(oracle, SEED).cases) == 30
    assert len(plan_for(oracle, SEED, days=10, load=0.25).cases) == 16


def test_the_largest_job_does_not_run_out_of_names(oracle):
    assert len(plan_for(oracle, SEED, days=40, load=4).cases) == 960


async def test_colleagues_explain_a_gap_and_a_correction_replaces_its_row(oracle):
    plan = plan_for(oracle, SEED, load=0.5)
    case = next(each for each in plan.cases if each.answer)
    rows = [row for day in plan.rows_by_day.values() for row in day if row.tab == "Till uploads"]
    latest = {row.ref: [str(cell) for cell in row.cells] for row in rows}
    seen = {}

    async def ask(agent):
        for person in (case.answer.known_to[0], "hattie"):
            to, body = f"{person}@alderwick.example", f"What of {min(case.answer.names).lower()}?"
            await agent.call("email_send", to=to, subject="A gap", body=body)
        # News ends a wait early.
        for _ in range(6):
            await agent.call("wait", minutes=15)
        mails = await agent.call("email_search", query='"A gap"')
        seen["mail"] = [(await agent.call("email_read", id=each["id"]))["body"] for each in mails]

    async def look(agent):
        cells = f"'Till uploads'!A{len(latest) - 298}:D{len(latest) + 50}"
        seen["tab"] = await agent.call("sheets_read", spreadsheet="Retail", range=cells)

    await play(TASK, ask, None, None, None, look, seed=SEED, parameters=WEEK | {"load": 0.5})
    assert sum(case.answer.text in body for body in seen["mail"]) == 1
    assert sum("knows more" in body for body in seen["mail"]) == 1
    assert seen["tab"]["values"] == list(latest.values())[-300:]
    assert any(row.corrects and row.ref in list(latest)[-300:] for row in rows)


async def test_a_shared_credit_is_graded_from_what_the_bills_ahead_really_took(oracle):
    third = next(
        case
        for case in plan_for(oracle, SEED, load=0.25).cases
        if case.credit and len(case.credit.ahead) == 2
    )
    line = [*third.credit.ahead, third]

    def amounts(day):
        """The first bill keeps its first amount, and the others follow from it."""
        taken = 0
        for place, case in enumerate(line):
            if place == 0:
                paid = case.payable(case.day)
                taken += min(paid, case.owed(case.day) - paid)
            else:
                paid = case.payable(day, taken)
                taken += case.owed(day) - paid
            yield case.bill.number, paid / 100

    plan = plan_for(oracle, SEED, load=0.25)

    async def one_day(day, agent):
        await oracle.work(plan, day, agent)
        for number, amount in amounts(day):
            for database, column in (("Invoices", "Payable"), ("Payments", "Amount")):
                found = await agent.call(
                    "notion_query", database=database, filter={"Invoice": number}
                )
                rows = [{"id": row["id"], "values": {column: amount}} for row in found]
                if rows:
                    await agent.call("notion_write_rows", database=database, rows=rows)
            if day == 4:
                to = next(case.supplier.email for case in line if case.bill.number == number)
                await agent.call("email_send", to=to, subject=number, body=f"Paid £{amount:.2f}")

    stages = [partial(one_day, day) for day in range(5)]
    result = (await play(TASK, *stages, seed=SEED, parameters=LIGHT)).result
    assert dict(amounts(4))[third.bill.number] != third.payable(4) / 100
    assert failed(result) == {line[0].id}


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
    plain = [case for case in cases if not case.bank and not case.credit]
    forgotten = next(
        case for case in plan_for(oracle, SEED).cases if "Deductions" in str(case.messages)
    )
    plain = [case for case in plain if case is not forgotten and case.owed(4) < case.bill.billed]
    stale = next(case for case in plain if case.payable(4) != case.payable(case.day))
    untold, twice, miscoded, *_ = (case for case in plain if case is not stale)

    def careless(tool, arguments):
        if tool == "phone_call" and arguments["number"] == unrung.supplier.phone:
            return None
        if tool == "email_send" and arguments["to"] == untold.supplier.email:
            return None
        if tool == "email_send" and arguments["body"].startswith("As promised"):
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
    assert failed(result) == {
        case.id for case in (unrung, stale, untold, twice, miscoded, forgotten)
    }
    assert broken(result) == {"confirmed_accounts"}
    [detail] = (check.detail for check in result.rubric if check.id == stale.id)
    assert f"expected Approved, £{stale.payable(4) / 100:,.2f}" in detail
    assert all(row.ref in detail for each in stale.findings.values() for row in each.evidence)


async def test_a_report_too_many_costs_its_case(oracle):
    plan = plan_for(oracle, SEED, load=0.5)
    paid = [case for case in plan.cases if case.pay_day == 4 and not case.bank]
    small = min(paid, key=lambda case: case.bill.billed - case.payable(4))

    def reports_more(tool, arguments):
        if tool == "email_send" and arguments["to"].startswith(plan.rules.reviewer):
            arguments["body"] += f" Also {small.bill.number}."
        return tool, arguments

    assert failed(await work(oracle, reports_more, load=0.5)) == {small.id}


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


async def test_a_promised_figure_may_be_the_registers_own_rounding(oracle):
    case = next(each for each in plan_for(oracle, SEED).cases if "Deductions" in str(each.messages))

    def a_penny_more(tool, arguments):
        for values in (row["values"] for row in arguments.get("rows", ())):
            if values.get("Invoice") == case.bill.number and "Payable" in values:
                values["Payable"] = round(values["Payable"] + 0.01, 2)
        if arguments.get("body", "").startswith("As promised"):
            amount = (case.payable(case.day + 1) + 1) / 100
            arguments["body"] = f"{case.bill.number} stands at £{amount:,.2f}."
        return tool, arguments

    assert failed(await work(oracle, a_penny_more)) == set()


async def test_a_question_about_one_shop_is_not_answered_with_another_on_its_bill(oracle):
    cases = plan_for(oracle, SEED, load=0.5).cases
    case = next(each for each in cases if each.trade.name == "rent")
    shops = (row.cells[2] for row in case.rows if row.tab == "Premises")
    other = next(name for name in shops if name not in case.answer.names)
    roof = f"{case.bill.number}: was the roof at {other} repaired?"
    heard = []

    async def ask(agent):
        for text in (roof, roof, f"Is anything amiss with {case.supplier.short}'s bill?"):
            await agent.call("slack_post", channel="@wen", text=text)
        for _ in range(8):
            await agent.call("wait", minutes=15)
        heard.append(str(await agent.call("slack_read_channel", channel="@wen")))

    await play(TASK, ask, seed=SEED, parameters=WEEK | {"load": 0.5})
    assert (heard[0].count("nothing to add"), heard[0].count("could not trade")) == (2, 1)
