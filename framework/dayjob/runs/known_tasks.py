"""The tasks that this user has named to a command. Only their code runs outside the sandbox.

The list is kept in the user's own folder, because a run can claim anything about itself.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from dayjob.pressure.spec import PressureSpec

_RELEASED = {
    # incident_postmortem of 0.1.0, which told one story for every seed.
    "30ea6d023ad87fa32ffff157793fd780b44b2a6b85da8529dcb4dc9344e657d8",
}
"""The hashes of built-in tasks whose stored episodes only their released code can replay.

When a built-in task's hooks change, add its released hash, so that a run's copy is trusted.
"""


def remember(file: Path, task_hash: str) -> None:
    """Note a task's place and version. Where that fails, its stored runs use the sandbox."""
    _set_mark("place", file.resolve())
    _set_mark("version", task_hash)


def remember_pressure(pressure: PressureSpec) -> None:
    """Note a pressure's code, which stored runs hold as they do a task's."""
    if pressure.source is not None:
        _set_mark("pressure", pressure.digest)


def is_known_pressure(pressure: PressureSpec) -> bool:
    """Whether it is built in, or the user has run exactly this code."""
    return pressure.source is None or _is_marked("pressure", pressure.digest)


def is_known_place(file: Path) -> bool:
    """Whether the user has run the task in this file, whatever it held then."""
    return _is_marked("place", file.resolve())


def is_known_version(task_hash: str) -> bool:
    """Whether the user has run a task with exactly these files, or a release had it built in."""
    return task_hash in _RELEASED or _is_marked("version", task_hash)


def _set_mark(kind: str, name: object) -> None:
    with suppress(OSError, RuntimeError):
        mark = _mark(kind, name)
        mark.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        mark.touch()


def _is_marked(kind: str, name: object) -> bool:
    with suppress(OSError, RuntimeError):
        return _mark(kind, name).exists()
    return False


def _mark(kind: str, name: object) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    digest = hashlib.sha256(os.fsencode(str(name))).hexdigest()
    return state / "dayjob/known-tasks" / f"{kind}-{digest}"
