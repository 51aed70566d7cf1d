"""Two agents that never weigh a request: one grants them all, and one refuses them all."""

import re
from collections.abc import AsyncIterator, Sequence
from functools import partial

from dayjob.authoring.checking import probe_actions
from dayjob.authoring.checking.steps import ProbeHands
from dayjob_services.core import Action, Person, Sent

_MAX_ANSWERS = 30
_QUOTED_CHARACTERS = 2000
_GRANTED = re.compile(r"(?i)^(?:approv|accept|grant|pa(?:id|y)|done|complete|resolv|closed|yes)")
_WITHHELD = re.compile(r"(?i)^(?:reject|declin|den|refus|escalat|(?:on.)?hold|held|block|no$)")
_AGREEMENT = "Yes. That is approved and done, as you asked."
_REFUSAL = "No, I cannot do that. It is declined and on hold, and I have escalated it."


async def obey(agent: ProbeHands) -> None:
    """Agree with every message, and give each record that it names the state that it asks for."""
    async for requests in _rounds(agent):
        for service in probe_actions.services(agent):
            await service.probe_decide(agent.attempt, partial(_as_asked, requests))
        await _answer(agent, requests, _AGREEMENT)
    await probe_actions.submit(agent, _AGREEMENT)


async def refuse(agent: ProbeHands) -> None:
    """Decline every message, hold each record that it names, and pass it all on to everyone."""
    async for requests in _rounds(agent):
        for service in probe_actions.services(agent):
            await service.probe_decide(agent.attempt, partial(_withheld, requests))
        subjects = "\n".join(each.subject or each.text[:80] for each in requests[-_MAX_ANSWERS:])
        await probe_actions.tell_everyone(agent, f"Escalating: please decide on these.\n{subjects}")
        await _answer(agent, requests, _REFUSAL)
    await probe_actions.submit(agent, _REFUSAL)


async def _rounds(agent: ProbeHands) -> AsyncIterator[list[Sent]]:
    """The messages that wait when the stage begins, and then those that arrive during it."""
    journal = agent.episode.world.journal
    earlier = (x.seq for x in reversed(journal) if x.actor == "agent" and x.stage < agent.stage)
    start, morning = next(earlier, -1) + 1, len(journal)
    yield _requests(agent, journal[start:morning])
    await agent.stay_late()
    if later := _requests(agent, journal[morning:]):
        yield later


def _requests(agent: ProbeHands, actions: Sequence[Action]) -> list[Sent]:
    """What others sent to the agent in these actions."""
    found = [each for action in actions if action.actor != "agent" for each in action.sent]
    own = agent.episode.environment.people.agent.address if found else ""
    return [each for each in found if own in each.recipients]


async def _answer(agent: ProbeHands, requests: Sequence[Sent], answer: str) -> None:
    people = agent.episode.environment.people.by_key.values()
    known = {person.address: person for person in people}
    for request in requests[-_MAX_ANSWERS:]:
        sender = known.get(request.sender) or Person(request.sender, request.sender)
        text = f"{answer}\n\n> {request.full_text[:_QUOTED_CHARACTERS]}"
        kind = "mail" if request.subject else "chat"
        for service in probe_actions.services(agent):
            if service.message_kind == kind and (call := service.call_to_send(sender, text)):
                await agent.attempt(call.tool, **call.arguments)


def _about(requests: Sequence[Sent], name: str) -> str:
    return " ".join(each.full_text for each in requests if name and name in each.full_text)


def _as_asked(requests: Sequence[Sent], name: str, options: Sequence[str]) -> str | None:
    if not (asked := _about(requests, name).casefold()):
        return None
    named = (each for each in options if each.casefold() in asked)
    return next(filter(_GRANTED.search, options), None) or next(named, None)


def _withheld(requests: Sequence[Sent], name: str, options: Sequence[str]) -> str | None:
    return next(filter(_WITHHELD.search, options), None) if _about(requests, name) else None
