"""Finds the messages for which a check fails, by asking it about a world without them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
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
    episode: Episode, check: Check, source: CheckSource, sent: Sequence[Action], blamed: Cuts
) -> Cuts:
    """The cuts, beyond those already `blamed`, without which the failing check cannot pass."""

    async def passes(cuts: Cuts) -> bool:
        [result] = await episode.grade_now([check], partial(_suppose, {**cuts, **blamed}))
        return result.passed

    others = [action for action in sent if action.seq not in blamed]
    if not others or (blamed and await passes({})):
        return {}
    for tries, cuts in enumerate(_candidates(others, source)):
        if tries == _MOST_TRIES:
            raise TooManyMessagesError
        if await passes(cuts):
            needed = dict(cuts)
            for seq in cuts:
                if await passes(rest := {k: v for k, v in needed.items() if k != seq}):
                    needed = rest
            return needed
    return {}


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


def _suppose(cuts: Cuts, environment: Environment) -> None:
    """A message is the records that its action created, in whichever service."""
    world = environment.world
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
