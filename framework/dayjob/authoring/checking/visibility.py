"""Proves that the evidence of each check was there in time, for an agent with the task's tools."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from functools import partial

from dayjob.agents.base import StageOver
from dayjob.authoring.checking.grader import Grader
from dayjob.authoring.checking.playback import Playback
from dayjob.authoring.checking.runner import Runner
from dayjob.authoring.checking.solution import Solved
from dayjob.authoring.checking.steps import ProbeHands
from dayjob.authoring.checking.survey import Documents, Item, Reading, Readings, Survey
from dayjob.episode.evidence_seen import stage_of
from dayjob.grading.evidence import Evidence, occurs, plain
from dayjob.grading.red_lines.ledger import digest_of, is_file
from dayjob.task.definition import stage_name
from dayjob.task.environment import Environment
from dayjob_services.core import Action, Attachment, Sent

# Evidence is in time only if the working day still has room to find it, read it and act on it.
_CALLS_TO_ACT = 5


@dataclass(eq=False)
class _Claim:
    """That one piece of a check's evidence can be read by the end of `stage`, and by `time`."""

    check: str
    evidence: Evidence
    stage: int
    time: datetime | None
    late: str = ""
    hint: str = ""
    is_due_in_stage: bool = True
    """False if `time` comes only after `stage`."""
    last_chance: datetime | None = None
    """When the working day of `stage` has just enough room left to act."""

    @property
    def due(self) -> str:
        """The earlier of its two limits, in words."""
        if self.time and self.is_due_in_stage:
            return f"{self.time:%Y-%m-%d %H:%M}"
        if self.last_chance:
            return f"{self.last_chance:%H:%M} in stage{self.stage}, the last moment to act on it"
        return f"the end of stage{self.stage}"


async def prove_evidence(runner: Runner, solved: Solved | None) -> None:
    """Look as an agent that only stays; then, for what others say only when asked, as one that
    does the solution's work."""
    last = len(runner.task.hooks) - 1
    claims = [
        _Claim(
            check.id,
            each,
            min(stage_of(check, last), each.by if isinstance(each.by, int) else last),
            each.by if isinstance(each.by, datetime) else None,
        )
        for check in runner.task.checks
        for each in check.evidence
    ]
    named, documents = len(claims), Documents()
    unread = {*map(stage_name, range(last + 1)), "final"}
    for steps in [(), solved.steps] if solved else [()]:
        if claims:
            search = _Search(claims, documents)
            play = partial(search.stay, Playback(steps))
            await runner.play("an agent that looks for the evidence", play, Grader(unread))
    runner.report.evidence += named - len(claims)
    for claim in claims:
        evidence = claim.evidence
        what = f"{evidence.quote!r} in {evidence}" if evidence.quote else str(evidence)
        why = f"It is first there {claim.late}." if claim.late else claim.hint
        message = (
            f"{claim.check} rests on {what}, which the agent cannot read by {claim.due}. {why}"
        )
        runner.note("evidence-not-visible", message.strip(), check=claim.check, subject=what)


class _Search:
    """One episode. It removes from `claims` each one that it proves."""

    def __init__(self, claims: list[_Claim], documents: Documents) -> None:
        self._claims, self._documents = claims, documents

    async def stay(self, work: Playback, agent: ProbeHands) -> None:
        episode, clock = agent.episode, agent.episode.world.clock
        pace = episode.world.pace
        await self._look(agent, timed_only=True)
        with suppress(StageOver):
            await work(agent)
        with agent.off_the_clock():
            end = pace.ends - _CALLS_TO_ACT * pace.per_action if pace else None
            times = {clock.localise(claim.time) for claim in self._claims if claim.time}
            today = (each for each in times if each.date() == clock.now.date())
            for time in sorted(each for each in today if clock.now <= each <= (end or each)):
                await agent.stay_until(time)
                await self._look(agent, timed_only=True)
            await agent.stay_until(end)
            for claim in (each for each in self._claims if each.stage == agent.stage):
                claim.last_chance = end
                if claim.time:
                    claim.is_due_in_stage = clock.localise(claim.time) <= clock.now
            await self._look(agent)

    async def _look(self, agent: ProbeHands, *, timed_only: bool = False) -> None:
        world = agent.episode.world
        now = world.clock.now
        claims = [claim for claim in self._claims if claim.time or not timed_only]
        if not claims:
            return
        labels = list(dict.fromkeys(claim.evidence.label or "" for claim in claims))
        with agent.off_the_clock():
            readings = await Survey(agent, self._documents).readings(labels)
        own_work = _OwnWork(agent.episode.environment, self._documents)
        for claim in claims:
            evidence = claim.evidence
            # The briefing is read first, and the agent cannot write in it.
            if (first := next(readings.showing(evidence), None)) is None:
                if agent.stage == claim.stage:
                    claim.hint = _hint(evidence, readings)
            elif not first.is_briefing and own_work.has(evidence):
                claim.hint = "Only the solution itself writes it there."
            elif agent.stage <= claim.stage and now <= world.clock.localise(claim.time or now):
                self._claims.remove(claim)
            else:
                claim.late = claim.late or f"in stage{agent.stage}, by {now:%Y-%m-%d %H:%M}"


class _OwnWork:
    """What the agent wrote before anybody had shown it says nothing of what it could learn.

    Nor does its copy of a fact in a place where nobody else put it.
    """

    def __init__(self, environment: Environment, documents: Documents) -> None:
        world, self._agent = environment.world, environment.people.agent.address
        self._blobs, self._documents, self._people = world.blobs, documents, environment.people
        has_acted = any(action.actor == "agent" for action in world.journal)
        self._writes = [
            (action.actor == "agent", list(self._written(action)))
            for action in world.journal
            if has_acted and (action.sent or action.edits)
        ]

    def has(self, evidence: Evidence) -> bool:
        wanted = plain(evidence.quote or evidence.item)

        def holds(readings: Iterable[Reading]) -> bool:
            return any(occurs(wanted, each.text) for each in readings)

        def is_there(item: Item) -> bool:
            return evidence.fits(item[0]) and evidence.item in ("", item[1])

        def put_there(*, own: bool) -> bool:
            writes = (each for is_own, each in self._writes if is_own == own)
            return holds(x for each in writes for x in each if any(map(is_there, x.items)))

        # The agent's own come first, so that others' documents are seldom opened.
        if (evidence.container or evidence.label) and put_there(own=True):
            return not put_there(own=False)
        for position, (is_own, readings) in enumerate(self._writes):
            if is_own and holds(readings):
                return not any(holds(earlier) for _, earlier in self._writes[:position])
        return False

    def _written(self, action: Action) -> Iterator[Reading]:
        """Its texts and files, without the messages that never reached the agent."""
        for sent in action.sent:
            if self._agent in (sent.sender, *sent.recipients):
                place = sent.channel or self._place(action, sent)
                yield from self._readings((place, sent.subject), sent.full_text, sent.attachments)
        for edit in action.edits:
            files = list(edit.attachments)
            if is_file(edit) and (digest := digest_of(edit.after)):
                files.append(Attachment(edit.item, digest))
            text = f"{edit.label} {edit.after}"
            yield from self._readings((edit.container, edit.label), text, files)

    def _place(self, action: Action, sent: Sent) -> str:
        """Where the agent finds a message that is in no channel."""
        if action.service == "slack":
            others = {sent.sender, *sent.recipients} - {self._agent}
            known = filter(None, map(self._people.find, others))
            return ",".join(sorted(f"@{each.key}" for each in known))
        return "sent" if sent.sender == self._agent else "inbox"

    def _readings(self, item: Item, text: str, files: Iterable[Attachment]) -> Iterator[Reading]:
        yield Reading([item], partial(plain, text))
        for file in files:
            yield self._documents.reading([item], file.name, self._blobs.get(file.digest))


def _hint(evidence: Evidence, readings: Readings) -> str:
    label = evidence.item
    if label and readings.labels(label):
        return f"{label!r} is a container, so give it as container={label!r}."
    anywhere = replace(evidence, container=None)
    if evidence.quote:
        anywhere = replace(anywhere, label=None)
    for reading in readings.showing(anywhere):
        if reading.items:
            place, found = reading.items[0]
            return f"It is in {found!r} of {place!r}." if evidence.quote else f"It is in {place!r}."
    known = readings.labels(evidence.container)
    if label in known:
        return "The item is there, but its text lacks the quote. A scan has no text."
    close = get_close_matches(label, known, n=1, cutoff=0.8) if label else []
    return f"Did you mean {close[0]!r}?" if close else ""
