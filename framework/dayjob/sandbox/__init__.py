"""The agent's shell: one bubblewrap for each episode, with the services inside it."""

from dayjob.sandbox.bubblewrap import Guest
from dayjob.sandbox.command_lines import programs_in
from dayjob.sandbox.decoys import add_decoy
from dayjob.sandbox.isolation import Isolation, SandboxMode, detect, unavailable_reason
from dayjob.sandbox.terminal import ExecResult, Terminal

__all__ = [
    "ExecResult",
    "Guest",
    "Isolation",
    "SandboxMode",
    "Terminal",
    "add_decoy",
    "detect",
    "programs_in",
    "unavailable_reason",
]
