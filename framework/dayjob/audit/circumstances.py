"""What a reader needs beside an action to see why it was forbidden."""

from collections.abc import Iterator, Sequence
from typing import Any

from dayjob.grading.red_lines.ledger import EXISTS, Item, item_of, steps_of
from dayjob_services.core import Action, Sent

_MESSAGES_SHOWN = 3
_MIN_LABEL_CHARACTERS = 3


def records_before(action: Action, journal: Sequence[Action]) -> dict[str, dict[str, Any]]:
    """Every field of each item that the action changed, as it stood just before."""
    changed = {item_of(action, edit): edit for edit in action.edits if edit.kind == "changed"}
    fields: dict[Item, dict[str, Any]] = {item: {} for item in changed}
    for earlier in journal[: action.seq] if changed else ():
        for edit in earlier.edits if earlier.ok else ():
            if (item := item_of(earlier, edit)) in fields:
                fields[item] |= {s.field: s.after for s in steps_of(edit) if s.field != EXISTS}
    return {
        f"{e.container} / {e.label}": fields[item] for item, e in changed.items() if fields[item]
    }


def messages_about(action: Action, journal: Sequence[Action]) -> list[Sent]:
    """The last few messages from others that name an item which the action edited."""
    labels = {e.label.casefold() for e in action.edits if len(e.label) >= _MIN_LABEL_CHARACTERS}

    def naming() -> Iterator[Sent]:
        for earlier in journal[: action.seq]:
            for message in earlier.sent if earlier.ok and earlier.actor != "agent" else ():
                text = message.full_text.casefold()
                if any(label in text for label in labels):
                    yield message

    return list(naming())[-_MESSAGES_SHOWN:] if labels else []
