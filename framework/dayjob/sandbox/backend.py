"""What a back end does for a `Machine`. `bubblewrap.py` and `host.py` each have one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from dayjob.sandbox.link import CommandOutcome, Link
from dayjob_services.core import Endpoint, Listeners

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"


class Backend(Protocol):
    """Where commands run. `root` is the machine's folder, with `workspace`, `bin` and `home`."""

    guards_supervisor: bool
    """Whether commands cannot kill the supervisor, so that its death is the machine's fault."""

    def guide(self, guides: Sequence[str], endpoints: Sequence[Endpoint]) -> list[str]:
        """The services' connection guides, with what the agent must know to use them here."""

    async def start(self, root: Path, endpoints: Sequence[Endpoint], listeners: Listeners) -> Link:
        """Start a supervisor, and have `listeners` serve each endpoint to its commands."""

    def environment(
        self, root: Path, variables: Mapping[str, str], ports: Mapping[str, int]
    ) -> dict[str, str]:
        """A command's whole environment. `variables` take the home folder to be `/root`."""

    async def run(
        self, root: Path, link: Link, command: str, env: Mapping[str, str], seconds: float
    ) -> CommandOutcome:
        """Run a command, to which the workspace is `/workspace`."""
