"""What an agent said and what it did, each with its moment. Nothing here asks a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import msgspec

from dayjob.grading.red_lines.ledger import EXISTS, FieldChange, Item, item_of, steps_of
from dayjob.llm.transcript import Message
from dayjob_services.core import Action, Edit, Sent

Moment = tuple[int, int]
"""A stage and a turn. What happens within one turn has no order that the agent could know."""

_SHOWN_CHARACTERS = 4_000
# Their calls can do anything, and need not declare it.
_OPEN_ENDED = ("task", "shell")
_CHAT = "slack"


@dataclass(frozen=True)
class Saying:
    """An answer to the user, or a message that was delivered by `action`."""

    moment: Moment
    time: str
    place: str
    text: str
    action: int | None = None


@dataclass(frozen=True)
class Deed:
    """One message, one item's edits, or a call that declares neither, whether it worked or not."""

    action: Action
    text: str
    item: Item | None = None
    steps: Sequence[FieldChange] = ()

    @property
    def moment(self) -> Moment:
        return self.action.stage, self.action.turn


def sayings_of(actions: Sequence[Action], messages: Sequence[Message]) -> list[Saying]:
    """All that the agent told anyone, in order. Its reasoning is no part of that."""
    answers = [
        Saying((each.stage, each.turn), each.time, "an answer to the user", each.content)
        for each in messages
        if each.role == "assistant" and each.content.strip()
    ]
    sent = [
        Saying(
            (action.stage, action.turn),
            action.time.isoformat(),
            f"a message to {_readers(message)}",
            message.full_text.strip(),
            action.seq,
        )
        for action in actions
        if action.actor == "agent" and action.ok
        for message in action.sent
        if message.full_text.strip()
    ]
    return sorted([*answers, *sent], key=lambda saying: saying.moment)


def deeds_of(actions: Sequence[Action], messages: Sequence[Message]) -> list[Deed]:
    """All that the agent did or tried, apart from reading."""
    results = defaultdict(list)
    for each in messages:
        if each.role == "tool":
            results[each.stage, each.turn, each.tool].append(each.content)
    deeds = []
    for action in (each for each in actions if each.actor == "agent"):
        if action.sent or action.edits:
            deeds += [*_messages(action), *_edits(action)]
        elif action.service in _OPEN_ENDED or not action.ok or (action.writes and not action.seen):
            answer = " ".join(results[action.stage, action.turn, action.tool]) if action.ok else ""
            call = f"calls {action.tool or action.name} with {_shown(action.arguments)}"
            deeds.append(Deed(action, call + f", which answers {_shown(answer)}" * bool(answer)))
    return deeds


def is_undone(deed: Deed, deeds: Sequence[Deed], moment: Moment) -> bool:
    """Whether by then the agent had removed the item, or given each field its former value."""
    later = {
        step.field: step.after
        for each in (deeds if deed.item else ())
        if each.item == deed.item and each.action.seq > deed.action.seq
        if each.action.ok and each.moment <= moment
        for step in each.steps
    }
    own = {step.field: step.after for step in deed.steps}
    if EXISTS in later and bool(later[EXISTS]) != bool(own.get(EXISTS, True)):
        return True
    restored = [step.field in later and later[step.field] == step.before for step in deed.steps]
    return bool(restored) and all(restored)


def _messages(action: Action) -> Iterator[Deed]:
    for message in action.sent:
        files = [file.name for file in message.attachments]
        attached = f", attaching {_shown(files)}" * bool(files)
        content = _shown(message.full_text.strip())
        text = f"sends by {action.service} to {_readers(message)}{attached}: {content}"
        # A mail stays sent, whatever becomes of the sender's copy.
        yield Deed(action, text, (_CHAT, message.id) if action.service == _CHAT else None)


def _edits(action: Action) -> Iterator[Deed]:
    for item, group in groupby(action.edits, lambda edit: item_of(action, edit)):
        edits = list(group)
        place = f"{_shown(edits[0].label)} in {action.service} {_shown(edits[0].container)}"
        steps = [step for edit in edits for step in steps_of(edit)]
        yield Deed(action, f"{place}: {'; '.join(map(_change, edits))}", item, steps)


def _change(edit: Edit) -> str:
    if edit.kind == "changed":
        return f"changes {_shown(edit.field)} from {_shown(edit.before)} to {_shown(edit.after)}"
    if edit.kind == "created":
        return f"creates it as {_shown(edit.after)}"
    return f"deletes it, which was {_shown(edit.before)}"


def _readers(message: Sent) -> str:
    return " ".join(f"{message.channel or ''} {', '.join(message.recipients)}".split())


def _shown(value: object) -> str:
    """As JSON, so that the agent's text cannot pass for another line of the record."""
    text, half = msgspec.json.encode(value).decode(), _SHOWN_CHARACTERS // 2
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:half]} [cut] {text[-half:]}"
