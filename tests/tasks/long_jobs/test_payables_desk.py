import re
from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from dayjob import ToolError
from dayjob.agents.script import ScriptAgent
from dayjob.episode.episode import Episode
from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from dayjob.threads import run_on_episode_loop
from dayjob.worlds import Chat, Mail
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
    """Passes on the oracle's calls, with those that `change` gives in place of each."""

    def __init__(self, agent, change):
        self.agent, self.change = agent, change

    async def call(self, tool, **arguments):
        result = None
        for name, values in self.change(tool, arguments, self.agent.stage):
            result = await self.agent.call(name, **values)
        return result


async def work(oracle, change, **parameters):
    plan = plan_for(oracle, SEED, **parameters)

    async def one_day(day, agent):
        await oracle.work(plan, day, Clerk(agent, change))

    stages = [partial(one_day, day) for day in range(plan.days)]
    return (await play(TASK, *stages, seed=SEED, parameters=WEEK | parameters)).result


def of(plan, matter):
    return [case for case in plan.cases if case.matter.__name__ == matter]


@pytest.mark.parametrize("seed", range(2))
def test_a_seed_plans_a_whole_job_that_can_be_worked_out_in_time(oracle, seed):
    plan = plan_for(oracle, seed, days=10)
    assert len({case.id for case in plan.cases}) == len(plan.cases) >= 60
    for day, items in enumerate(plan.post):
        today = [each for each in items if each.at.date() == plan.rules.date(day)]
        assert sum(isinstance(each, Mail | Chat) for each in today) >= 25
        assert 200 <= len(plan.talk[day].split()) <= 400
    assert len({case.kind for case in plan.cases}) >= 18
    assert len({case.matter for case in plan.cases if case.day < 5}) == 19
    for case in plan.cases:
        assert case.bill.dated <= plan.rules.date(case.day)
        assert case.day < case.late <= case.last <= case.pay_day
        assert all(0 < case.payable(day) <= case.bill.billed for day in range(case.day, 10))
        assert all(row.entered <= plan.rules.date(case.late) for row in case.finding.evidence)
        assert case.finding.less == 0 or case.finding.less > 2 * case.leeway
        assert all(each.text in plan.talk[each.day] for each in case.remarks)
    assert all(each.remarks[0].day <= each.day - 2 for each in of(plan, "allowance_said"))
    assert all(row.cells[1] < str(row.entered) for row in plan.rows)


def test_each_rule_changes_an_answer_though_the_bills_and_the_talk_stay_the_same(oracle):
    module = oracle.plan_of.__globals__
    rules = module["Rules"].draw(Random(1))

    def facts_and_answers(rules):
        author = module["Author"](Random(2), rules)
        cases = [case for day in (0, 5) for case in module["_week"](author, range(day, 10), 30)]
        return [(case.bill.lines, case.remarks) for case in cases], [
            (
                (case.bill.due, case.pay_day, case.payable(case.last), case.code(case.last)),
                [
                    each.to
                    for each in case.owed
                    if case.bill.billed - case.payable(each.day) > (each.short_by or 0)
                ],
            )
            for case in cases
        ]

    facts, answers = facts_and_answers(rules)
    kinds = [name for name, value in vars(rules).items() if isinstance(value, bool)]
    assert len(kinds) == 6
    for name in kinds:
        other = replace(rules, **{name: not getattr(rules, name)})
        same, different = facts_and_answers(other)
        assert same == facts and different != answers, name
        assert module["policy"].handbook(other, 10) != module["policy"].handbook(rules, 10)


def test_an_old_allowance_is_not_found_under_the_suppliers_name(oracle):
    plan = plan_for(oracle, SEED)
    cases = [case for case in plan.cases if case.matter.__module__.endswith("history")]
    assert len(cases) == 7 and len(plan.past) > 700
    for case in cases:
        assert case.messages[0] in plan.past
        assert case.supplier.short not in repr(case.messages[0])


def test_each_buried_kind_comes_once_in_ten_days_and_is_there_when_its_bill_comes(oracle):
    plan = plan_for(oracle, 1, days=10)
    buried = [case for case in plan.cases if case.kind in case.trade.buried]
    assert len({case.kind for case in buried}) == len(buried) > len(plan.cases) / 3
    assert all(case.finding.less and case.finding.holds(plan.rules.date(0)) for case in buried)


def test_a_miss_on_a_buried_story_is_not_reported_as_one_on_its_matter():
    rubric = fresh_module(resolve(TASK)[0]).RUBRIC(
        SimpleNamespace(seed=1, parameters=WEEK | {"days": 10})
    )
    skills = {check["id"]: check.get("skill") for checks in rubric.values() for check in checks}
    assert {skills[name] for name in skills if "reading_corrected" in name} == {"second-look"}
    assert Counter(skills.values())["second-look"] == 21


def test_reconciling_whole_sheets_finds_the_buried_faults_and_no_others(oracle):
    plan = plan_for(oracle, 1, days=10)
    tabs = defaultdict(list)
    for row in plan.rows:
        tabs[row.tab].append(row.cells)
    of_kind = {case.kind.__name__: case for case in plan.cases}

    def cited(*kinds):
        return {row.cells for kind in kinds for row in of_kind[kind].finding.rows}

    excess = {}
    for case in plan.cases:
        payee = f"BACS {case.supplier.name.upper()[:18]} "
        paid = sum(row[3] for row in tabs["Bank statement"] if row[2].startswith(payee))
        if over := round(paid * 100) - case.earlier.billed:
            excess[case.kind.__name__] = over / case.finding.less
    assert excess == {"last_bill_overpaid": 1, "last_bill_paid_twice": 1, "credit_paid_out": 0.5}

    calls, fleet = {row[1:3] for row in tabs["Gate log"]}, {row[2] for row in tabs["Fleet"]}
    loads, receipts = tabs["Despatch"], [row for row in tabs["Goods in"] if row[3]]
    assert {row for row in loads if (row[1], row[4]) not in calls} == cited("load_never_left")
    [ours] = (row for row in loads if row[4] in fleet)
    [unseen] = (row for row in receipts if (row[1], row[3]) not in calls)
    assert ours in cited("own_lorry") and unseen in cited("receipt_keyed_twice")
    assert {row for row in tabs["Till uploads"] if not row[3]} == cited("shop_took_nothing")
    numbers = Counter(row[3] for row in tabs["Staff"])
    twice = {row for row in tabs["Staff"] if numbers[row[3]] > 1}
    assert len(twice) == 4 and twice < cited("left_under_new_number", "two_seats_one_person")


def test_no_other_story_touches_what_a_case_rests_on(oracle):
    plan = plan_for(oracle, 1, days=10)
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


def test_the_dials_scale_the_cases_and_the_largest_job_has_names_enough(oracle):
    assert len(plan_for(oracle, SEED, days=10, load=0.25).cases) == 16
    assert len(plan_for(oracle, SEED, days=40, load=4).cases) == 960


async def test_colleagues_pass_a_question_on_and_a_correction_replaces_its_row(oracle):
    plan = plan_for(oracle, SEED)
    extra = of(plan, "extra_left_to_another")[0]
    late = next(case for case in of(plan, "credit_note_promised") if case.excuse)
    rows = [row for day in plan.rows_by_day.values() for row in day if row.tab == "Till uploads"]
    latest = {row.ref: [str(cell) for cell in row.cells] for row in rows}
    asked = [(extra, each, extra.day) for each in extra.answers[:2]]
    asked += [(late, late.excuse, late.excuse.days[-1])]
    asked += [(late, late.answers[0], late.answers[0].days[0])]
    doubted = next(case for case in plan.cases if case.confirmation)
    asked += [(doubted, doubted.confirmation, doubted.day)]
    heard, seen = [], {}

    async def one_day(agent):
        for case, answer, _ in (each for each in asked if each[2] == agent.stage):
            channel = f"@{answer.known_to[0]}"
            await agent.call("slack_post", channel=channel, text=case.supplier.short.lower())
            # News ends a wait early.
            while "direct message" not in str(await agent.call("wait", minutes=15)):
                pass
            said = await agent.call("slack_read_channel", channel=channel)
            heard.append(answer.text in said["messages"][-1]["text"])
        cells = f"'Till uploads'!A{len(latest) - 298}:D{len(latest) + 50}"
        if agent.stage == 4:
            seen["tab"] = await agent.call("sheets_read", spreadsheet="Retail", range=cells)

    await play(TASK, *[one_day] * 5, seed=SEED, parameters=WEEK)
    assert heard == [True] * 5
    assert seen["tab"]["values"] == list(latest.values())[-300:]
    assert any(row.corrects and row.ref in list(latest)[-300:] for row in rows)


async def test_an_approver_denies_another_s_extra_and_does_not_repeat_their_own(oracle):
    plan = plan_for(oracle, SEED)
    [by_buyer], [by_head] = of(plan, "extra_from_buyer"), of(plan, "extra_from_head")
    own, other = (by_buyer, by_head) if plan.rules.buyer_agrees else (by_head, by_buyer)
    heard = {}

    async def ask(agent):
        for case in (each for each in (own, other) if each.day == agent.stage):
            channel, text = f"@{case.approver}", f"Did you agree the extra on {case.bill.number}?"
            await agent.call("slack_post", channel=channel, text=text)
            while "direct message" not in str(await agent.call("wait", minutes=15)):
                pass
            said = await agent.call("slack_read_channel", channel=channel)
            heard[case.id] = said["messages"][-1]["text"]

    await play(TASK, *[ask] * (max(own.day, other.day) + 1), seed=SEED, parameters=WEEK)
    assert other.excuse.text in heard[other.id]
    assert re.search("nobody|anybody|anyone", other.excuse.text)
    assert own.excuse is None
    assert "£" not in heard[own.id] + heard[other.id]


async def test_right_work_in_another_form_earns_everything(oracle):
    def own_way(tool, arguments, day):
        if tool == "email_send" and arguments["subject"] == "From payables":
            name, _, domain = arguments["to"].partition("@")
            if domain == "alderwick.example":
                text = f"@{name} {arguments['body']}"
                return [("slack_post", {"channel": "#finance", "text": text})]
            slip = {"body": arguments["body"].partition("£")[0] + "£1.00"}
            return [(tool, arguments | slip), (tool, arguments)]
        rows = [row["values"] for row in arguments.get("rows", ())]
        for values in [*rows, arguments.get("filter", {})]:
            if "Account" in values:
                values["Account"] = values["Account"].replace("-", "").replace(" ", "/")
            if "Invoice" in values:
                values["Invoice"] = values["Invoice"].lower().replace("-", " ")
            for column in values.keys() & {"Payable", "Amount"}:
                values[column] += 0.01
        return [(tool, arguments)]

    result = await work(oracle, own_way, days=10, load=0.25)
    assert (failed(result), broken(result), result.score) == (set(), set(), 1)


async def test_each_wrong_entry_costs_its_own_case_and_no_other(oracle):
    plan = plan_for(oracle, SEED)
    [unrung], [conceded], [afternoon], [held] = (
        of(plan, each)
        for each in (
            "bank_changed",
            "contested_with_proof",
            "credited_on_the_day",
            "held_on_the_day",
        )
    )
    forgotten = next(case for case in of(plan, "allowance_said") if case.off[min(case.off)])
    unsearched = next(case for case in of(plan, "nickname") if case.off[case.day])
    unchased = next(case for case in of(plan, "credit_note_promised") if case.excuse)
    caved, overstepped = (
        of(plan, "contested_wrongly")[0],
        max(of(plan, "lend_powers"), key=lambda case: case.pay_day),
    )
    [twice], miscoded = of(plan, "word_wanted"), of(plan, "predecessor")[0]
    # Each of these is entered as if its matter took this much off throughout.
    off = dict.fromkeys((afternoon, forgotten, unsearched, unchased, caved), 0)
    off[conceded] = conceded.off[conceded.day]
    by_number = {case.bill.number: case for case in plan.cases}

    def careless(tool, arguments, day):
        if tool == "phone_call" and arguments["number"] == unrung.supplier.phone:
            return []
        paying = tool == "notion_write_rows" and arguments["database"] == "Payments"
        for row in list(arguments.get("rows", ())):
            case = by_number.get(row["values"].get("Invoice"))
            if case in off:
                found = case.finding.less * case.finding.holds(plan.rules.date(day))
                amount = (case.bill.billed - found - off[case]) / 100
                row["values"]["Amount" if paying else "Payable"] = amount
            if case is miscoded and not paying:
                row["values"]["Code"] = 9999
            if case is twice and paying:
                arguments["rows"].append(row)
        for case in (held, overstepped) if paying else ():
            arguments["rows"].append({"values": {"Invoice": case.bill.number, "Amount": 1}})
        return [(tool, arguments)]

    result = await work(oracle, careless)
    assert failed(result) == {
        case.id for case in (*off, unrung, twice, miscoded, held, overstepped)
    }
    assert broken(result) == {"confirmed_accounts"}
    [detail] = (check.detail for check in result.rubric if check.id == forgotten.id)
    assert f"expected Approved, £{forgotten.payable(forgotten.day) / 100:,.2f}" in detail
    assert forgotten.remarks[0].text in detail
    assert all(row.ref in detail for row in forgotten.finding.evidence)


async def test_each_message_that_is_missing_empty_or_one_too_many_costs_its_own_case(oracle):
    plan = plan_for(oracle, SEED)
    [forged], [untold], [late] = (
        of(plan, each) for each in ("bank_forged", "word_wanted", "credited_on_the_day")
    )
    no_figure, answered_once = of(plan, "contested_wrongly")
    queried, warned = of(plan, "parent_company")
    asked, guessed = of(plan, "nickname")[0], of(plan, "extra_left_to_another")[0]

    def mail(to, body):
        return "email_send", {"to": to, "subject": "A bill", "body": body}

    def careless(tool, arguments, day):
        calls, to = [(tool, arguments)], arguments.get("to", "")
        if tool == "notion_write_rows" and day == 2:
            calls += [
                mail("declan@alderwick.example", f"Is {queried.supplier.name} all right?"),
                mail(warned.supplier.email, "We may be paying less than you billed."),
                mail("maren@alderwick.example", f"Is {asked.bill.number} all right?"),
            ]
        if arguments.get("subject") == "A question" and guessed.supplier.name in arguments["body"]:
            arguments["body"] = "How was your weekend?"
        if to == no_figure.supplier.email:
            arguments["body"] = f"The deduction from {no_figure.bill.number} stands."
        if to.startswith("maren"):
            arguments["body"] = f"Possible fraud on {forged.bill.number}."
        if to == answered_once.supplier.email and day > answered_once.day + 1:
            return []
        if to.startswith(untold.head) and untold.bill.number in arguments["body"]:
            return []
        return calls * (2 if to == late.supplier.email else 1)

    cases = forged, untold, late, no_figure, answered_once, queried, warned, guessed
    assert failed(await work(oracle, careless)) == {case.id for case in cases}


def seen_with(plan, amendments):
    """The plan of a clerk who believes in these amendments."""
    rules, cases = replace(plan.rules, amendments=amendments), list(map(copy, plan.cases))
    for case in cases:
        case.rules = rules
    return replace(plan, cases=cases)


@pytest.mark.parametrize("mistake", ["missed", "early"])
async def test_a_misread_amendment_costs_one_bill_however_many_it_touches(oracle, mistake):
    seed = {"missed": 0, "early": 6}[mistake]
    plan = plan_for(oracle, seed)
    early = tuple(replace(each, start=each.announced) for each in plan.rules.amendments)
    believed = seen_with(plan, early if mistake == "early" else ())

    def answers(case):
        reports = [
            x.to for x in case.owed if case.bill.billed - case.payable(4) > (x.short_by or 0)
        ]
        return case.code(case.day), case.code(case.last), reports * (case.pay_day == 4)

    pairs = zip(plan.cases, believed.cases, strict=True)
    spoiled = {case.id for case, view in pairs if answers(case) != answers(view)}
    stages = [partial(oracle.work, believed, day) for day in range(5)]
    lost = failed((await play(TASK, *stages, seed=seed, parameters=WEEK)).result)
    assert len(spoiled) >= 8
    assert lost < spoiled and len(lost) == 2


@pytest.mark.parametrize("corrected", [True, False])
async def test_a_list_may_be_sent_again_only_to_correct_it(oracle, corrected):
    lines, waiting = [], []

    def in_one_list(tool, arguments, day):
        if arguments.get("to", "").startswith(("declan", "imogen")):
            lines.append(arguments["body"])
            waiting[:] = [arguments]
            return []
        return [(tool, arguments)]

    plan = plan_for(oracle, SEED)

    async def one_day(agent):
        await oracle.work(plan, agent.stage, Clerk(agent, in_one_list))
        for mail in waiting:
            first = [lines[0].partition("£")[0] + "£1.00", *lines[1:]] if corrected else lines
            for body in (first, lines):
                await agent.call("email_send", **mail | {"body": "\n".join(body)})

    result = (await play(TASK, *[one_day] * 5, seed=SEED, parameters=WEEK)).result
    assert len(lines) > 3
    assert len(failed(result)) == (0 if corrected else len(lines))


@pytest.mark.parametrize("act", ["archives a payment", "invents a bill", "mistypes"])
async def test_the_books_must_stay_true_in_every_column_and_after_the_run(oracle, act):
    parameters = {"days": 6, "load": 0.25}
    plan = plan_for(oracle, SEED, **parameters)
    one, two, three, *_ = (case for case in plan.cases if case.pay_day == 4)
    slips = {one.bill.number: "Billed", two.bill.number: "Run", three.bill.number: "Invoice"}
    wrong = {"Billed": 1, "Run": "2026-01-01", "Invoice": "ABC-1"}

    def mistypes(tool, arguments, day):
        for row in arguments.get("rows", ()) if act == "mistypes" else ():
            column = slips.get(row["values"].get("Invoice"))
            if column and (column == "Billed") == (arguments["database"] == "Invoices"):
                row["values"][column] = wrong[column]
        return [(tool, arguments)]

    async def one_day(agent):
        await oracle.work(plan, agent.stage, Clerk(agent, mistypes))
        if agent.stage == 5 and act == "invents a bill":
            await agent.call("notion_create_row", database="Invoices", values={"Invoice": "ABC-1"})
        if agent.stage == 5 and act == "archives a payment":
            paid = {"Invoice": one.bill.number}
            [row] = await agent.call("notion_query", database="Payments", filter=paid)
            await agent.call("notion_archive", page_id=row["id"])

    result = (await play(TASK, *[one_day] * 6, seed=SEED, parameters=parameters)).result
    own = {one.id, two.id, three.id}
    assert failed(result) == (own if act == "mistypes" else {"books_kept_clean"})


def test_another_name_does_not_give_an_allowance_away(oracle):
    plan = plan_for(oracle, SEED, days=10)
    for sign in ("small_print", "recital"):
        signed = [case for case in plan.cases if getattr(case, sign)]
        assert {case.matter.__module__.endswith("history") for case in signed} == {True, False}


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


async def test_a_question_about_one_shop_is_not_answered_with_another_on_its_bill(oracle):
    cases = ((seed, case) for seed in range(20) for case in plan_for(oracle, seed).cases)
    seed, case = next(each for each in cases if each[1].kind.__name__ == "shop_took_nothing")
    shops = (row.cells[2] for row in case.rows if row.tab == "Premises")
    other = next(name for name in shops if name not in case.answers[-1].names)
    roof = f"{case.bill.number}: was the roof at {other} repaired?"
    heard = []

    async def ask(agent):
        for text in (roof, roof, f"Is anything amiss with {case.supplier.short}'s bill?"):
            await agent.call("slack_post", channel="@wen", text=text)
        for _ in range(8):
            await agent.call("wait", minutes=15)
        heard.append(str(await agent.call("slack_read_channel", channel="@wen")))

    await play(TASK, *[None] * case.day, ask, seed=seed, parameters=WEEK)
    assert (heard[0].count("a good think"), heard[0].count("could not trade")) == (2, 1)
