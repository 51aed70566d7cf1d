"""A task's recordings that this machine cannot read."""

from functools import lru_cache
from pathlib import Path

from dayjob.errors import Note
from dayjob.listing import first_few
from dayjob.task.source import Manifest, require_format
from dayjob.workspace import evidence_kind
from dayjob.workspace.formats import missing_extra
from dayjob.workspace.reading import missing_for

_MAX_NAMED = 3
_KINDS = "audio", "video"


def unreadable_recordings(file: Path, task_hash: str = "") -> tuple[Note, ...]:
    """A note for each kind of recording, in the task of this file, that needs a missing extra."""
    kinds = _recorded_kinds(file, task_hash) if task_hash else _KINDS
    lacking = {kind: str(why) for kind in kinds if (why := missing_extra(kind))}
    return _notes(file, task_hash, tuple(lacking.items())) if lacking else ()


@lru_cache(maxsize=1024)
def _recorded_kinds(file: Path, _version: str) -> tuple[str, ...]:
    """Most tasks have none, which spares each episode the search for an extra."""
    present = set(map(evidence_kind, Manifest.of(file).files))
    return tuple(kind for kind in _KINDS if kind in present)


@lru_cache(maxsize=1024)
def _notes(file: Path, _version: str, lacking: tuple[tuple[str, str], ...]) -> tuple[Note, ...]:
    root, files, notes = require_format(file).source(file).root, Manifest.of(file).files, []
    for kind, remedy in lacking:
        recorded = (name for name in files if evidence_kind(name) == kind)
        if closed := [name for name in recorded if missing_for(kind, (root / name).read_bytes())]:
            listed = first_few(closed, _MAX_NAMED)
            text = f"This machine cannot read the {kind} evidence ({listed}). {remedy}"
            if kind == "audio" and missing_extra("video"):
                text += " (audio with captions needs only the smaller 'media' extra)"
            notes.append(Note("unreadable_recording", text, closed[0]))
    return tuple(notes)
