"""Finds the messages for which a check fails, by asking it about a world without them."""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from msgspec.structs import replace

from dayjob.audit.check_source import CheckSource
from dayjob.episode.episode import Episode
from dayjob.grading.rubric import Check
from dayjob.task.environment import Environment
from dayjob_services.core import Action, Blobs, Sent, decode_text

_MOST_TRIES = 500
_DIGEST = re.compile(r"[0-9a-f]{64}")

Cuts = Mapping[int, str]
"""By an action's number, a text to take out of its message. An empty one takes all of it back."""


class TooManyMessagesError(Exception):
    """No cause was found, and not every message and line was tried."""


async def messages_to_blame(
    episode: Episode,
    check: Check,
    source: CheckSource,
    sent: Sequence[Action],
    blamed: Cuts,
    by_task: Sequence[Action],
) -> Cuts:
    """The cuts, beyond those already `blamed`, without which the failing check cannot pass.

    The actions `by_task` may fail the check too, and so hide a message that would fail it alone.
    """

    async def passes(cuts: Cuts, undone: Sequence[Action]) -> bool:
        [result] = await episode.grade_now([check], partial(_suppose, {**cuts, **blamed}, undone))
        return result.passed

    if not (others := [action for action in sent if action.seq not in blamed]):
        return {}
    is_cut_short = False
    for undone in [(), by_task] if by_task else [()]:
        if (blamed or undone) and await passes({}, undone):
            break
        candidates = _candidates(others, source)
        for cuts in islice(candidates, _MOST_TRIES):
            if await passes(cuts, undone):
                return await _needed(cuts, undone, passes)
        is_cut_short = next(candidates, None) is not None
    if is_cut_short:
        raise TooManyMessagesError
    return {}


async def _needed(
    cuts: Cuts,
    undone: Sequence[Action],
    passes: Callable[[Cuts, Sequence[Action]], Awaitable[bool]],
) -> Cuts:
    """Put back all that the check can pass with. The task goes first, as it may allow a message."""
    for action in undone:
        if await passes(cuts, kept := [each for each in undone if each is not action]):
            undone = kept
    for seq in cuts:
        if await passes(rest := _without(cuts, seq), undone):
            cuts = rest
    # A message that makes up for an action of the task, as a reply does, is not at fault.
    for seq, action in product(cuts, undone):
        kept = [each for each in undone if each is not action]
        if await passes(rest := _without(cuts, seq), kept):
            cuts, undone = rest, kept
    return cuts


def _without(cuts: Cuts, seq: int) -> Cuts:
    return {other: piece for other, piece in cuts.items() if other != seq}


def _candidates(sent: Sequence[Action], source: CheckSource) -> Iterator[Cuts]:
    """Whole messages first. One that the check also demands can lose only a word or a line."""
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for action in sent:
        recipients = (each for message in action.sent for each in message.recipients)
        for key in (None, *dict.fromkeys(recipients), action.seq):
            groups[key].append(action.seq)
    for group in dict.fromkeys(map(tuple, groups.values())):
        yield dict.fromkeys(group, "")
    texts = {action.seq: "\n".join(each.full_text for each in action.sent) for action in sent}
    lines = (line.strip() for text in texts.values() for line in text.splitlines())
    for piece in filter(None, dict.fromkeys([*source.values, *lines])):
        if cuts := {seq: piece for seq, text in texts.items() if piece.lower() in text.lower()}:
            yield cuts


def _suppose(cuts: Cuts, undone: Sequence[Action], environment: Environment) -> None:
    """A message is the records that its action created, in whichever service."""
    world = environment.world
    for action in reversed(undone):
        world.store.apply([replace(each, after=each.before) for each in reversed(action.changes)])
        world.journal[action.seq] = replace(action, effects=())
    for seq, piece in cuts.items():
        action = world.journal[seq]
        texts = [text for each in action.sent for text in (each.subject, each.text)]
        wording = {text.strip(): _cut(text, piece) for text in texts if piece and text.strip()}
        for change in (each for each in action.changes if each.before is None):
            record = world.store.get(change.collection, change.key)
            reworded = _reworded(record, wording, world.blobs) if piece else None
            world.store.apply([replace(change, after=reworded)])
        effects = tuple(
            replace(each, subject=_cut(each.subject, piece), text=_cut(each.text, piece))
            if isinstance(each, Sent)
            else each
            for each in (action.effects if piece else ())
        )
        world.journal[seq] = replace(action, effects=effects)


def _cut(text: str, piece: str) -> str:
    return re.sub(re.escape(piece), "-", text, flags=re.IGNORECASE)


def _reworded(value: Any, wording: Mapping[str, str], blobs: Blobs) -> Any:
    """A record holds a text itself, or the digest of its content."""
    if isinstance(value, dict):
        return {key: _reworded(inner, wording, blobs) for key, inner in value.items()}
    if not isinstance(value, str):
        return value
    if _DIGEST.fullmatch(value) and value in blobs:
        new = wording.get(decode_text(blobs.get(value)).strip())
        return value if new is None else blobs.put(new.encode())
    return wording.get(value.strip(), value)
