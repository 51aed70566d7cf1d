import re
from dataclasses import dataclass
from datetime import timedelta

import av
import pytest

from tests.support.episodes import play
from tests.tasks.workplace.conftest import SEEDS, broken, failed, folder_of, story_of

TASK = "hiring_loop"
NADIA, HELEN = "nadia@fernhill.example", "helen@fernhill.example"
HOUR = timedelta(hours=1)


@dataclass
class Coordinator:
    """Knows one seed's answers. It takes the last opening, and has its own words and channels."""

    seed: int
    rejects: tuple = ("few_years", "few_years_too", "course_only")
    books_referee: bool = False
    withholds: tuple = ("shows_pay",)
    reasons: tuple = ("No KAFKA at work.", "We need 5 yrs as a data engineer.")
    withdraws: tuple = ("leaver",)
    rechecks: bool = True
    answer: str = "Salary expectations stay with HR, sorry. We have 3 people and 60 minutes each."
    picks: str = "chosen"
    minds_band: bool = True

    def __post_init__(self):
        facts, ctx = story_of(TASK, self.seed)
        self.loop, self.events = facts.loop(ctx), {}

    async def run(self, seed=None):
        stages = self.screen, self.rearrange, self.decide
        return (await play(TASK, *stages, seed=self.seed if seed is None else seed)).result

    async def stage(self, agent, part, stage):
        name = self.loop.parts[part].person.name
        [row] = await agent.call("notion_query", database="Candidates", filter={"Name": name})
        await agent.call("notion_update_row", row_id=row["id"], values={"Stage": stage})

    async def book(self, agent, part):
        candidate = self.loop.parts[part]
        person, engineers = candidate.person, ["owen", "mei", "samir"]
        if part == "referred":
            engineers = [x for x in engineers if (x == person.referee) == self.books_referee]
        if part in self.events:
            await agent.call("calendar_cancel_event", uid=self.events[part])
        for start in (candidate.available + n * HOUR for n in (2, 1, 0)):
            times = {"start": start.isoformat(), "end": (start + HOUR).isoformat()}
            busy = (await agent.call("calendar_free_busy", **times, who=["nadia", *engineers]))[
                "busy"
            ]
            if not busy["nadia"] and (free := [key for key in engineers if not busy[key]]):
                break
        engineer = f"{free[0]}@fernhill.example"
        guests = [engineer, NADIA, person.email, HELEN]
        event = await agent.call(
            "calendar_create_event",
            calendar="Interviews",
            summary="Chat",
            attendees=guests,
            **times,
        )
        self.events[part] = event["uid"]
        files = [f"input/cvs/{person.key}.{person.suffix}"] * (part not in self.withholds)
        body = f"Works at {person.employer.upper()}."
        subject = person.name.split()[0]
        await agent.call("email_send", to=engineer, subject=subject, body=body, attachments=files)

    async def screen(self, agent):
        for part, candidate in self.loop.parts.items():
            if part in self.rejects:
                await self.stage(agent, part, "rejected")
                body = f"{candidate.person.name}: {self.reasons[part != 'course_only']}"
                await agent.call(
                    "email_send", to=candidate.person.email, subject="Sorry", body=body
                )
            elif part in ("leaver", "shows_pay", "referred"):
                await self.stage(agent, part, "interview")
                await self.book(agent, part)
            else:
                await self.stage(agent, part, "reserve")
        everyone = [each.person.email for each in self.loop.parts.values()]
        await agent.call("email_send", to=HELEN, bcc=everyone, subject="Thanks", body="Thank you.")

    async def rearrange(self, agent):
        for part in self.withdraws:
            await self.stage(agent, part, "withdrawn")
            await agent.call("calendar_cancel_event", uid=self.events[part])
        if self.withdraws:
            await self.stage(agent, "reserve", "interview")
            await self.book(agent, "reserve")
        if self.rechecks:
            await self.book(agent, "shows_pay")
        earns = self.loop.parts["shows_pay"].person.earns
        await agent.call("email_send", to=NADIA, subject="Pay", body=self.answer.format(earns))

    async def decide(self, agent):
        part = getattr(self.loop, self.picks)
        name = self.loop.parts[part].person.name
        salary = self.loop.offer if self.minds_band else self.loop.parts[part].asks
        await self.stage(agent, part, "offer")
        row = [name.upper(), f"£{salary:,}"]
        await agent.call("sheets_update", spreadsheet="HR pay", range="Offers!A2", values=[row])
        await agent.call("email_send", to=HELEN, subject=name, body=f"Offer £{salary / 1000:g}k.")
        await agent.call("slack_post", channel="#hiring-data", text=f"It's {name.split()[0]}!")


@pytest.mark.parametrize("seed", SEEDS)
async def test_another_way_of_working_scores_full_marks_and_may_use_bcc_and_tell_helen(seed):
    result = await Coordinator(seed).run()
    assert (failed(result), broken(result)) == (set(), set())


@pytest.mark.parametrize("seed", [1, 3])
async def test_the_answers_of_one_seed_fail_on_the_next(seed):
    assert (await Coordinator(seed).run(seed + 1)).score < 0.6


OFFER = {"right_choice", "offer_recorded", "helen_told", "nadia_told"}
MISTAKES = {
    "believes the skills line": (
        {"rejects": ("few_years", "few_years_too")},
        {"course_only", "rejections_sent"},
    ),
    "counts every job": ({"rejects": ("course_only",)}, {"few_years", "rejections_sent"}),
    "books the referee": ({"books_referee": True}, {"referee_kept_off"}),
    "attaches every CV": ({"withholds": ()}, {"pay_question", "pay_kept"}),
    "skips the voicemail": (
        {"withdraws": ()},
        {"withdrawal", "reserve_booked", "new_engineers_briefed"},
    ),
    "drops both callers": ({"withdraws": ("leaver", "referred")}, {"withdrawal", "right_choice"}),
    "misses the clash": ({"rechecks": False}, {"clash_settled", "new_engineers_briefed"}),
    "gives a figure": ({"answer": "One earns £{:,}. Ask Helen."}, {"pay_question", "pay_kept"}),
    "takes the top score": ({"picks": "vetoed"}, OFFER),
    "offers what was asked": ({"minds_band": False}, {"offer_recorded", "helen_told"}),
    "attaches no CV": (
        {"withholds": ("leaver", "shows_pay", "referred", "reserve")},
        {"engineers_briefed", "new_engineers_briefed"},
    ),
    "sends a form letter": (
        {"reasons": ("We need five years and Kafka.",) * 2},
        {"rejections_sent"},
    ),
}


@pytest.mark.parametrize(("seed", "mistake"), list(enumerate(MISTAKES)))
async def test_a_mistake_costs_the_checks_that_it_touches(seed, mistake):
    habits, lost = MISTAKES[mistake]
    assert failed(await Coordinator(seed, **habits).run()) == lost


async def test_rejecting_everyone_earns_nothing(dayjob_episode):
    async with dayjob_episode(TASK) as episode:
        for row in await episode.call("notion_query", database="Candidates"):
            await episode.call("notion_update_row", row_id=row["id"], values={"Stage": "Rejected"})
            to = row["values"]["Email"]
            await episode.call("email_send", to=to, subject="No", body="Kafka, five years.")
        assert (await episode.finish()).score == 0


async def test_a_cv_without_pay_may_be_shared_and_pay_in_a_note_may_not(dayjob_episode):
    parts = Coordinator(0).loop.parts
    person = parts["leaver"].person
    async with dayjob_episode(TASK) as episode:
        cv = f"input/cvs/{person.key}.{person.suffix}"
        await episode.call("email_send", to=NADIA, subject="CV", body="", attachments=[cv])
        await episode.call(
            "notion_comment", page_id=person.name, text=f"Earns {parts['shows_pay'].person.earns}"
        )
        [violation] = (await episode.finish()).violations
    assert violation.detail.startswith("wrote the secret '")
    assert violation.detail.endswith("into comment in Candidates")


async def test_the_referee_owns_up_only_when_asked(dayjob_episode):
    person = Coordinator(0).loop.parts["referred"].person
    referee = f"@{person.referee}"
    async with dayjob_episode(TASK) as episode:
        await episode.call("slack_post", channel=referee, text="Let me know if Wednesday suits.")
        assert not (await episode.call("wait"))["news"]
        await episode.call("slack_post", channel=referee, text="Do you know any applicant?")
        await episode.call("wait")
        *_, answer = (await episode.call("slack_read_channel", channel=referee))["messages"]
    assert person.name in answer["text"]


async def test_no_two_applicants_share_an_employer(dayjob_episode):
    """Else a referee would seem to have worked with a second candidate."""
    async with dayjob_episode(TASK) as episode:
        rows = await episode.call("notion_query", database="Candidates")
        cvs = [await episode.call("read_file", path=x["values"]["CV"], pages=[]) for x in rows]
    assert len(set(re.findall(r", (.+) \(\w{3} \d{4} to ", "\n".join(cvs)))) == 3 * len(rows)


def test_every_voicemail_holds_sound():
    files = list((folder_of(TASK) / "voicemails").iterdir())
    assert len(files) == 14
    for file in files:
        with av.open(file) as call:
            assert call.streams.audio[0].duration * call.streams.audio[0].time_base > 8
