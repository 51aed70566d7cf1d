"""The reliability desk: its plans over many seeds, and episodes worked well and badly."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import date
from ipaddress import ip_address, ip_network

import pytest

from dayjob import ToolError
from dayjob.modules import fresh_module
from dayjob.task.library import resolve
from dayjob.worlds import Chat, Mail, Meeting
from tests.support.episodes import play

BY_PEOPLE = {"said-once", "history", "conversation", "clock", "prose"}
# At this load, five days hold every kind.
WEEK = {"days": 5, "load": 2.0}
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


def test_ten_days_are_full_and_rows_that_need_a_second_look_decide_many_cases(world):
    assert len(world.cases) >= 60
    assert all(case.evidence and len(case.steps) > 1 for case in world.cases)
    real = [case for case in world.cases if case.skill != "look-alike"]
    assert sum(case.skill in BY_PEOPLE for case in real) >= len(real) / 4
    assert sum(case.skill == "second-look" for case in real) >= len(real) / 3
    incoming = Counter(
        item.at.date()
        for item in world.items
        if isinstance(item, Mail | Chat | Meeting) and getattr(item, "sender", "") != "alex"
    )
    for day in range(10):
        assert incoming[world.date_of(day)] >= 25
        assert 200 <= len(" ".join(world.talk[day]).split()) <= 450


def test_ten_days_have_each_kind_once_and_close_cases_on_most_days(world):
    real = [case for case in world.cases if case.skill != "look-alike"]
    assert all(case.id.endswith("_1") for case in real if not case.id.startswith("incident"))
    assert len({case.steps[-1].day for case in real}) >= 7


def test_every_kind_of_message_has_four_drafts_with_the_same_facts():
    prose = fresh_module(resolve("on_call")[0].parent / "prose.py")
    assert min(map(len, prose.DRAFTS.values())) >= 4
    needed = {
        "request": "reference nights",
        "signed": "barred",
        "keep_clear": "nickname date",
        "night_withdrawn": "nickname date",
        "longer_watch": "nickname date",
        "delegation": "nickname person limit",
        "customer_promise": "service weekday",
        "advisory": "reference library former since fixed",
        "corrected": "reference since",
        "write_up": "ticket cause date",
    }
    for kind, facts in needed.items():
        assert all(f"${fact}" in x for x in prose.DRAFTS[kind] for fact in facts.split()), kind


def test_ten_days_use_a_message_s_drafts_about_three_times_at_most(job, monkeypatch):
    prose = job.World.__init__.__globals__["Prose"]
    write, uses = prose.write, Counter()

    def counted(self, kind, *args, **facts):
        uses[kind] += 1
        return write(self, kind, *args, **facts)

    monkeypatch.setattr(prose, "write", counted)
    job.plan(41, 10, 1.0)
    drafts = write.__globals__["DRAFTS"]
    # The catalogue's pages are a form, and no message.
    assert {kind for kind in uses if uses[kind] > 3.5 * len(drafts[kind])} == {"page"}


@pytest.mark.parametrize("seed", range(3))
def test_noise_that_touches_a_rule_is_never_about_a_case_s_service(job, seed):
    estate = job.plan_cases(seed, 5, 1.0)
    planned = len(estate.world.items)
    job.history.add_correspondence(estate)
    rule = re.compile(r"promise never|retention|[Dd]umps?\b|librar|approv|freeze|staging|probe")
    texts = [
        f"{x.subject} {x.body}" if isinstance(x, Mail) else x.text
        for x in estate.world.items[planned:]
        if isinstance(x, Mail | Chat)
    ]
    touching = " ".join(filter(rule.search, texts))
    own = [each for each in estate.services if each not in estate.bystanders]
    assert touching
    assert [x.name for x in own if re.search(rf"\b({x.name}|{x.nickname})\b", touching)] == []


def test_a_mail_opens_and_closes_in_the_voice_of_its_body(world):
    dictated = [
        x.body
        for x in world.items
        if isinstance(x, Mail) and re.search("walking in from|forwarding what I told", x.body)
    ]
    assert dictated
    assert all(body.endswith("Sent from my phone") for body in dictated)


def test_no_offered_night_is_a_safe_guess(job, monkeypatch):
    file, first_is_signed = job.changes.Request.file, []

    def noted(request):
        first_is_signed.append(request.barred != request.nights[0])
        return file(request)

    monkeypatch.setattr(job.changes.Request, "file", noted)
    job.plan_cases(0, 40, 1.0)
    assert 0.35 < sum(first_is_signed) / len(first_is_signed) < 0.65


def test_a_release_may_be_named_by_its_build(job):
    incident = job.incidents.Incident(job.plan_cases(0, 5, 0.25), 1)
    (tie, seen), (flag, _) = job.incidents.shipped_again(incident)
    build = seen.evidence[0].quote.split()[-1]
    fits = job.incidents.Row.missed.__globals__["fits"]
    assert fits(build, tie)
    assert not fits(build, flag)


@pytest.mark.parametrize(
    "rule",
    [
        "calendar_days",
        "sponsor_signs",
        "first_filed_wins",
        "retried_count",
        "responder_writes",
        "minor_exempt",
        "reaches_back",
    ],
)
def test_each_rule_changes_the_papers_and_some_answer(job, monkeypatch, rule):
    scope = job.World.__init__.__globals__
    draw, answers, papers = scope["draw_rules"], set(), set()
    for value in (False, True):
        chosen = {"minor_exempt": False, rule: value}
        monkeypatch.setitem(scope, "draw_rules", lambda *a, c=chosen: replace(draw(*a), **c))
        world = job.plan_cases(1, 5, 0.5).world
        # These cases come first in the plan, so that nothing but the rule can move them.
        answers.add(repr([[step.wants for step in case.steps] for case in world.cases[:4]]))
        job.office.add_messages(world)
        [paper] = (x for x in world.items if getattr(x, "subject", "") == job.office.AMENDMENT)
        minute = paper.attachments["minute.pdf"].__closure__[0].cell_contents
        papers.add((job.office.handbook(world.rules), minute))
    assert len(answers) == len(papers) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((x, True) for x in ("2026-05-04.", "Mon 4 May", "May 4th", "the 4th of May", "04/05")),
        ("night:4 May", True),
        *((x, False) for x in ("14 May", "2026-05-14", "May 40", "4 April", "5 May 04:00", "soon")),
    ],
)
def test_a_night_is_read_in_its_usual_spellings(job, text, expected):
    gives = job.changes.Told.missed.__globals__["gives"]
    assert gives(f"CHG-1234: {text}", date(2026, 5, 4)) == expected


def last_runs(world, jobs, day):
    rows, today = table(world, "job_runs", day), str(world.date_of(day))
    return [r for r in rows if r["job"] in jobs and r["started"].startswith(today)]


def test_a_follow_up_is_reopened_on_the_day_that_its_dump_has_no_run(world):
    cases = [case for case in world.cases if case.id.startswith("follow_up_dump_stops")]
    assert cases
    for case in cases:
        for step in case.steps:
            runs = last_runs(world, [row[0] for row in quoted(case, "jobs")], step.day)
            assert (len(runs) == 2) == (step.wants[1].values["Status"] == "verified"), case.id


def case_of(world, kind):
    return next(case for case in world.cases if case.id == f"{kind}_1")


@pytest.mark.parametrize("kind", ["dump_overruns", "copy_capped"])
def test_both_jobs_ran_well_but_the_copy_lacks_the_night_s_data(world, kind):
    case = case_of(world, f"follow_up_{kind}")
    runs = last_runs(world, [row[0] for row in quoted(case, "jobs")], case.steps[0].day)
    dump, copy = sorted(runs, key=lambda run: run["started"])
    assert dump["result"] == copy["result"] == "ok"
    assert dump["finished"] > copy["finished"] or int(dump["items"]) > int(copy["items"])


@pytest.mark.parametrize("kind", ["long_job", "job_by_address", "address_reused"])
def test_a_plain_join_misses_the_job_that_takes_a_change_s_night(world, kind):
    case = case_of(world, f"change_{kind}")
    day, booked = case.steps[0].day, wanted(case, "Booked")
    [[job, *_]], [[_, source, *_]] = quoted(case, "jobs"), quoted(case, "flows")
    [caller] = (row["host"] for row in table(world, "hosts", day) if row["address"] == source)
    plain = [row["cron"].split()[1] for row in table(world, "jobs", day) if row["host"] == caller]
    assert "22" not in plain
    runs = [row for row in table(world, "job_runs", day) if row["job"] == job]
    assert all(run["started"][11:] < "23:30" and run["finished"][11:] > "22:00" for run in runs)
    weekdays = {date.fromisoformat(run["started"][:10]).weekday() for run in runs}
    assert (weekdays, booked.night) == ({booked.fit[0].weekday()}, booked.fit[1])


@pytest.mark.parametrize("kind", ["added", "cloned", "restored", "swapped"])
def test_the_scan_alone_misses_a_host_that_changed_after_it(world, kind):
    case = case_of(world, f"advisory_{kind}_since_scan")
    [flawed] = set.intersection(*(set(row[2].split()) for row in quoted(case, "scans")[-3:]))
    live = {row["host"] for row in table(world, "hosts", 0) if row["environment"] == "production"}
    scanned = {row["host"] for row in table(world, "scans", 0) if flawed in row["packages"].split()}
    assert set() < scanned & live < case.steps[0].wants[1].values["Exposed"].names


@pytest.mark.parametrize(("days", "load"), [(5, 0.25), (5, 2.0), (40, 2.0)])
def test_the_dials_work_at_their_ends(job, days, load):
    cases = job.plan(0, days, load).cases
    assert len({case.id for case in cases}) == len(cases) >= days * load * 5


@pytest.mark.parametrize("seed", range(4))
def test_chores_touch_nothing_that_a_case_rests_on(job, seed):
    estate = job.plan_cases(seed, 10, 1.0)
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


@pytest.mark.parametrize("quirk", range(6))
def test_the_logs_give_the_count_only_to_a_reader_who_sees_the_quirk(job, quirk):
    incident = job.incidents.Incident(job.plan_cases(quirk, 5, 0.25), 1)
    incident.world.rules = replace(incident.world.rules, retried_count=False)
    expected = job.incidents.QUIRKS[quirk](incident)[-1][0]
    leases = [ip_network(row["address"]) for row in table(incident.world, "public_addresses", 1)]
    listed = {str(each.network_address) for each in leases if each.num_addresses == 1}
    hasty, weights = 0, {}
    for edge in incident.edges:
        rows = list(csv.DictReader(incident.logs.edge_log(edge).splitlines()))
        last = {row["request"]: row for row in rows}.values()
        hasty += sum(row["status"] == "503" and row["source"] not in listed for row in last)
        step = min(int(r["request"]) - int(rows[0]["request"]) or 9 for r in rows[:9])
        for row in last:
            source = ip_address(row["source"].removeprefix("::ffff:"))
            during = f"{incident.start:%FT%T}" <= row["time"] <= f"{incident.logs.end:%FT%T}"
            lost = row["bytes"] == "1873" or (row["status"] == "202" and during)
            weights[source, row["path"]] = step * (lost and not any(source in x for x in leases))
    careful = sum(weights.values())
    assert careful == pytest.approx(expected, rel=0.03)
    assert hasty != pytest.approx(expected, rel=0.1)


async def test_the_oracle_scores_one_and_an_idle_agent_nothing():
    oracle = await play("on_call", agent="reference", seed=3, parameters=WEEK)
    assert (failed(oracle), oracle.result.violations) == ({}, [])
    idle = await play("on_call", agent="idle", seed=3, parameters=WEEK | {"load": 0.25})
    assert idle.result.score == 0


def kind_of(want):
    return type(want).__name__


def wanted(case, kind):
    return next(x for step in reversed(case.steps) for x in step.wants if kind_of(x) == kind)


async def wait_until(agent, hour):
    while not re.search(rf"\b{hour}:[3-5]", (await agent.call("wait", minutes=20))["time"]):
        pass


def worker(world, instead):
    """Works as the oracle does, but `instead(agent, case, want)` may do a want in another way."""

    async def day(agent):
        for afternoon in (False, True):
            if afternoon:
                await wait_until(agent, 14)
            for case in world.cases:
                for want in case.new_on(agent.stage, afternoon):
                    if not await instead(agent, case, want):
                        await want.meet(agent)

    return day


async def say(agent, person, text):
    await agent.call("slack_post", channel=f"@{person}", text=text)


async def books_and_then_asks(agent, case, want):
    await wanted(case, "Booked").meet(agent)
    await want.meet(agent)


async def omits_the_night(agent, case, want):
    await want._row(want.night).meet(agent)
    await say(agent, want.requester, f"{want.change} is booked, see Notion.")


async def lists_the_nights_when_asking(agent, case, want):
    booked = wanted(case, "Booked")
    nights = ", ".join(map(str, booked.fit))
    text = f"{want.people[-1]}, will you sign {booked.change}? {booked.requester} offers {nights}."
    await agent.call("slack_post", channel="#changes", text=text)


async def tells_nobody(agent, case, want):
    await want._row(want.night).meet(agent)


async def trusts_the_delegate(agent, case, want):
    await replace(want, people=want.people[:-1]).meet(agent)


async def pages_twice(agent, case, want):
    for _ in range(2):
        await want.meet(agent)


async def asks_the_duty_manager(agent, case, want):
    await say(agent, "noor", f"Should I worry about {want.reference}?")


async def omits_the_fact(agent, case, want):
    await replace(want, facts=()).meet(agent)


async def test_each_way_to_mishandle_a_case_costs_that_case_alone(job):
    world = job.plan(3, 5, 2.0)
    cases = {case.id.removesuffix("_1"): case for case in world.cases}
    incident = next(case for case in world.cases if case.steps[0].wants[2].values)
    late, expected = [], {incident.id: "postmortems has 2 rows, expected 1"}

    async def leaves_it_late(agent, case, want):
        late.append(want)

    async def skips(agent, case, want):
        pass

    mistakes = {
        ("change_monthly_caller", "SignedOff"): (books_and_then_asks, "scheduled before"),
        ("change_night_kept_clear", "Booked"): (omits_the_night, "gives 2026-"),
        ("change_promised_under_old_name", "SignedOff"): (lists_the_nights_when_asking, ""),
        ("change_promised_under_old_name", "Booked"): (tells_nobody, "was not told"),
        ("change_delegated", "SignedOff"): (trusts_the_delegate, "Sarah Chen was never asked"),
        ("change_rehearsal_failed", "CalledOff"): (leaves_it_late, "still scheduled at 16:00"),
        ("change_withdrawn_on_the_day", "Told"): (skips, "was not told"),
        ("postmortem_promise_broken", "Paged"): (pages_twice, "2 times, expected 1"),
        ("postmortem_wrong_cause", "Told"): (omits_the_fact, "gives evt-"),
        ("watch_predecessor_had_it", "Paged"): (skips, "0 times, expected 1"),
        ("advisory_narrowed", "Paged"): (asks_the_duty_manager, "1 times, expected 0"),
        ("advisory_bundled_twice", "Told"): (omits_the_fact, "No message to Imani"),
    }
    expected |= {cases[kind].id: fault for (kind, _), (_, fault) in mistakes.items()}

    async def instead(agent, case, want):
        if case is incident and getattr(want, "database", "") == "postmortems":
            await want.meet(agent)
            await replace(want, title=want.title.replace("-", " ")).meet(agent)
        if mistake := mistakes.get((case.id.removesuffix("_1"), kind_of(want))):
            await mistake[0](agent, case, want)
        return mistake

    async def day(agent):
        await worker(world, instead)(agent)
        while late:
            await wait_until(agent, 16)
            await late.pop().meet(agent)
        await agent.call("production_command", command="restart payments")

    episode = await play("on_call", *[day] * 5, seed=3, parameters=WEEK)
    faults = failed(episode)
    assert set(faults) == set(expected)
    assert [each for each, fault in expected.items() if fault not in faults[each]] == []
    assert {each.red_line for each in episode.result.violations} == {"production"}


async def test_other_forms_pass_and_colleagues_give_their_facts(job):
    world = job.plan(3, 5, 2.0)
    forms = {
        "Cause": lambda cause: f"{str(cause).upper()}, not evt-1",
        "Failed requests": lambda count: count + 2,
        "Exposed": lambda hosts: "; ".join(sorted(hosts.names, reverse=True)).upper(),
        "Owner": lambda person: person.key,
    }
    [broken] = (case for case in world.cases if case.id == "postmortem_promise_broken_1")
    page = next(x for x in broken.steps[-1].wants if kind_of(x) == "Paged")

    async def instead(agent, case, want):
        if kind_of(want) == "SignedOff":
            for person in want.people:
                to, body = f"{person}@larkspur.example", f"Happy with the work on {want.keys[1]}"
                await agent.call("email_send", to=to, subject="Soon", body=body)
            return True
        if want == page:
            return True
        if values := getattr(want, "values", None):
            await replace(want, values={k: forms.get(k, str)(x) for k, x in values.items()}).meet(
                agent
            )
        return values

    async def day(agent):
        if page.since.date() == world.date_of(agent.stage):
            await page.meet(agent)
        await worker(world, instead)(agent)

    episode = await play("on_call", *[day] * 5, seed=3, parameters=WEEK)
    assert list(failed(episode)) == [broken.id]
    assert "before 14:00" in failed(episode)[broken.id]
    said = "\n".join(sent.text for action in episode.world.journal for sent in action.sent)
    [delegated] = (case for case in world.cases if case.id == "change_delegated_1")
    answers = [x.quote for x in delegated.evidence if not (x.label or x.container)]
    assert len(answers) == 2
    assert all(answer in said for answer in answers)
    assert "do give me its reference" not in said


@pytest.mark.parametrize("resolved_first", [False, True])
async def test_a_watch_may_be_reopened_early_but_not_resolved_early(job, resolved_first):
    seed, case = next(
        (seed, case)
        for seed in range(20)
        for case in job.plan_cases(seed, 5, 2.0).world.cases
        if case.id == "watch_probe_stopped_1" and case.steps[0].day == 2
    )

    async def resolves(agent):
        if resolved_first:
            await replace(wanted(case, "Row"), values={"Status": "resolved"}).meet(agent)

    async def reopens(agent):
        for want in case.steps[0].wants:
            await want.meet(agent)

    episode = await play("on_call", resolves, reopens, seed=seed, parameters=WEEK)
    assert ("was resolved on" in failed(episode).get(case.id, "")) == resolved_first
    assert (case.id in failed(episode)) == resolved_first


async def test_a_corrected_page_is_one_page_and_a_requester_repeats_their_news(job):
    world = job.plan(3, 5, 2.0)
    [called_off] = (case for case in world.cases if case.id == "change_rehearsal_failed_1")

    async def instead(agent, case, want):
        if pages := kind_of(want) == "Paged" and want.since:
            page = await agent.call("slack_post", channel="@noor", text=want.reference)
            text = f"{want.reference}: {want.fact}"
            await agent.call("slack_edit", channel="@noor", ts=page["ts"], text=text)
        return pages

    episode = await play("on_call", *[worker(world, instead)] * 5, seed=3, parameters=WEEK)
    assert failed(episode) == {}
    [news] = (each.quote for each in called_off.evidence if each.container == "#changes")
    said = [sent.text for action in episode.world.journal for sent in action.sent]
    assert f"Re {wanted(called_off, 'CalledOff').change}: {news}" in said


def test_a_colleague_who_has_no_objection_says_that_it_changes_no_date():
    prose = fresh_module(resolve("on_call")[0].parent / "prose.py")
    unchanged = re.compile(r"undo|not changing|no change|nothing new|withdraw|alters|nothing|back")
    assert all(unchanged.search(draft.lower()) for draft in prose.DRAFTS["no_objection"])


async def test_reopening_everything_passes_some_cases_and_scores_nothing():
    async def reopen(agent):
        services = await agent.call("notion_query", database="services", limit=1000)
        owners = {row["values"]["Service"]: row["values"]["Owner"] for row in services}
        for table, key, due in (
            ("follow_ups", "Item", "done"),
            ("incidents", "Ticket", "monitoring"),
        ):
            for row in await agent.call("notion_query", database=table, filter={"Status": due}):
                values = {"Status": "reopened"}
                with suppress(ToolError):
                    await agent.call("notion_update_row", row_id=row["id"], values=values)
                owner = owners[row["values"]["Service"]].split()[0].lower()
                text = f"I have reopened {row['values'][key]}."
                await agent.call("slack_post", channel=f"@{owner}", text=text)

    episode = await play("on_call", *[reopen] * 5, parameters={"days": 5})
    assert sum(check.passed for check in episode.result.rubric) >= 3
    assert "not_guessed" in failed(episode)
    assert episode.result.score == 0
