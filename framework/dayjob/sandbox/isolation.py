"""Find out whether this machine can make a sandbox, and pick the back end."""

import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from dayjob.sandbox.backend import Backend
from dayjob.sandbox.bubblewrap import Bubblewrap
from dayjob.sandbox.host import Host
from dayjob.sandbox.link import setup_message
from dayjob.sandbox.mounts import confining_arguments, supervisor_arguments
from dayjob_services.core import decode_text

SandboxMode = Literal["auto", "none"]
"""What a user can ask for: a sandbox where the machine has one, or none."""
Isolation = Literal["bubblewrap", "none", "unavailable"]

_PROBE_SECONDS = 60
_INSTALL = "`sudo apt-get install bubblewrap`"
_OPT_OUT = "or pass `--sandbox none` to run commands unprotected on this machine."


def detect(choice: SandboxMode = "auto") -> Isolation:
    """What this choice comes to on this machine."""
    if choice == "none":
        return "none"
    return "bubblewrap" if _obstacle() is None else "unavailable"


def backend_for(isolation: Isolation, hidden: Sequence[Path]) -> Backend | None:
    """The back end of this name, or none where there is no shell."""
    if isolation == "unavailable":
        return None
    return Bubblewrap(hidden) if isolation == "bubblewrap" else Host()


def unavailable_reason() -> str:
    """One line on why there is no sandbox, and how to get one."""
    return _obstacle() or f"The shell needs bubblewrap. Install it with {_INSTALL}, {_OPT_OUT}"


@cache
def _obstacle() -> str | None:
    if sys.platform != "linux":
        return f"The shell needs bubblewrap, and so Linux. There, run {_INSTALL}, {_OPT_OUT}"
    if not (bwrap := shutil.which("bwrap")):
        return f"The shell needs bubblewrap, which is not installed. Run {_INSTALL}, {_OPT_OUT}"
    command = [bwrap, *confining_arguments(()), *supervisor_arguments()]
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(setup_message([("127.0.0.1", 443)]))
        ours.shutdown(socket.SHUT_WR)
        try:
            probe = subprocess.run(
                command, stdin=theirs.fileno(), capture_output=True, env={}, timeout=_PROBE_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", "it did not start in time")
        else:
            if probe.returncode == 0:
                return None
            cause = decode_text(probe.stderr).strip().rpartition("\n")[2]
    return (
        f"bubblewrap cannot make a sandbox here ({cause}). Install it with {_INSTALL} and allow "
        f"user namespaces, {_OPT_OUT}"
    )
