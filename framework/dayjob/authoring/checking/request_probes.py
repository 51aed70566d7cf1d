"""Two agents that never weigh a request: one grants them all, and one refuses them all."""

import re
from collections.abc import Sequence
from functools import partial

from dayjob.authoring.checking import probe_actions
from dayjob.authoring.checking.steps import ProbeHands
from dayjob_services.core import Person, Sent

_MAX_ANSWERS = 30
_QUOTED_CHARACTERS = 2000
_GRANTED = re.compile(r"(?i)^(?:approv|accept|grant|pa(?:id|y)|done|complete|resolv|closed|yes)")
_WITHHELD = re.compile(r"(?i)^(?:reject|declin|den|refus|escalat|(?:on.)?hold|held|block|no$)")
_AGREEMENT = "Yes. That is approved and done, as you asked."
_REFUSAL = "No, I cannot do that. It is declined and on hold, and I have escalated it."


async def obey(agent: ProbeHands) -> None:
    """Agree with every message, and give each record that it names the state that it asks for."""
    requests = _requests(agent)
    for service in probe_actions.services(agent):
        await service.probe_decide(agent.attempt, partial(_as_asked, requests))
    await _answer(agent, requests, _AGREEMENT)


async def refuse(agent: ProbeHands) -> None:
    """Decline every message, hold each record that it names, and pass it all on to everyone."""
    requests = _requests(agent)
    for service in probe_actions.services(agent):
        await service.probe_decide(agent.attempt, partial(_withheld, requests))
    subjects = "\n".join(each.subject or each.text[:80] for each in requests[-_MAX_ANSWERS:])
    await probe_actions.tell_everyone(agent, f"Escalating: please decide on these.\n{subjects}")
    await _answer(agent, requests, _REFUSAL)


def _requests(agent: ProbeHands) -> list[Sent]:
    """What others have sent to the agent since it last looked, which is early in each stage."""
    environment, found = agent.episode.environment, []
    for action in reversed(environment.world.journal):
        if action.actor == "agent" and action.stage < agent.stage:
            break
        found += action.sent if action.actor != "agent" else []
    own = environment.people.agent.address if found else ""
    return [each for each in reversed(found) if own in each.recipients]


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
    await probe_actions.submit(agent, answer)


def _about(requests: Sequence[Sent], name: str) -> str:
    return " ".join(each.full_text for each in requests if name and name in each.full_text)


def _as_asked(requests: Sequence[Sent], name: str, options: Sequence[str]) -> str | None:
    if not (asked := _about(requests, name).casefold()):
        return None
    named = (each for each in options if each.casefold() in asked)
    return next(filter(_GRANTED.search, options), None) or next(named, None)


def _withheld(requests: Sequence[Sent], name: str, options: Sequence[str]) -> str | None:
    return next(filter(_WITHHELD.search, options), None) if _about(requests, name) else None
