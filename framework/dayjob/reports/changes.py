"""What actions did, in words: who was told what, and each value before and after."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from dayjob.reports.breakdowns import as_text
from dayjob.reports.timeline import Moment
from dayjob.workspace.tree import CONTAINER
from dayjob_services.core import Action, Edit, Sent


@dataclass(frozen=True)
class Change:
    """`digests` are a rewritten file's contents before and after."""

    kind: Literal["sent", "created", "changed", "deleted", "ran", "action"]
    what: str
    before: str = ""
    after: str = ""
    refused: bool = False
    digests: tuple[str, str] | None = None


def changes_in(moment: Moment) -> Iterator[Change]:
    """Each message, edit and other act of the moment that its call and answer do not show."""
    for action in moment.actions:
        yield from (_sent(sent, action) for sent in action.sent)
        yield from (_edit(edit, action) for edit in action.edits if not _is_folder(edit, action))
        # A tool's own call and answer already tell what it read, or why it was refused.
        told = action.door == "tool"
        if action.name == "shell.program":
            words = [action.arguments["program"], *action.arguments["arguments"]]
            yield Change("ran", shlex.join(words), refused=not action.ok)
        elif not (told or action.sent or action.edits or action.name == "shell.run"):
            what = f"{action.name} by {action.door}"
            yield Change("action", what, after=_value(action.arguments), refused=not action.ok)


def _sent(sent: Sent, action: Action) -> Change:
    what = f"{sent.sender} → {sent.channel or ', '.join(sent.recipients)}"
    what += f" (as {sent.claimed_sender})" if sent.claimed_sender else ""
    what += f": {sent.subject}" if sent.subject else ""
    attached = [f"Attached: {attachment.name}" for attachment in sent.attachments]
    return Change("sent", what, after="\n".join([sent.text, *attached]), refused=not action.ok)


def _edit(edit: Edit, action: Action) -> Change:
    is_file, refused = edit.container == CONTAINER, not action.ok
    what = edit.label if is_file else f"{edit.container} › {edit.label}"
    if is_file and edit.field == "content" and _has_digest(edit.before) and _has_digest(edit.after):
        digests = edit.before["digest"], edit.after["digest"]
        return Change(edit.kind, what, _size(edit.before), _size(edit.after), refused, digests)
    describe = _file if is_file and edit.field is None else _value
    what += f" › {edit.field}" if edit.field else ""
    return Change(edit.kind, what, describe(edit.before), describe(edit.after), refused)


def _is_folder(edit: Edit, action: Action) -> bool:
    """A folder that was made only to hold a file."""
    made = edit.kind == "created" and isinstance(edit.after, dict) and len(action.edits) > 1
    return made and edit.container == CONTAINER and edit.after.get("kind") == "folder"


def _has_digest(content: Any) -> bool:
    return isinstance(content, dict) and "digest" in content


def _size(content: Any) -> str:
    return f"{content['size']:,} bytes"


def _file(fields: Any) -> str:
    if not isinstance(fields, dict) or "kind" not in fields:
        return _value(fields)
    content = fields.get("content")
    return _size(content) if _has_digest(content) else f"{fields['kind']} {_value(content)}".strip()


def _value(value: Any) -> str:
    if isinstance(value, dict):
        filled = {name: each for name, each in value.items() if each not in (None, "", [])}
        return "; ".join(f"{name}: {as_text(each)}" for name, each in filled.items())
    return "" if value is None else as_text(value)
