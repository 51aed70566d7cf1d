"""The back end of `--sandbox none`: commands run unprotected on this machine."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from dayjob.sandbox.backend import SYSTEM_PATH
from dayjob.sandbox.link import CommandOutcome, Link
from dayjob.sandbox.mounts import SUPERVISOR, WORKSPACE
from dayjob.sandbox.software import speech_model_folder
from dayjob.workspace.paths import OTHER_ROOT
from dayjob_services.core import Endpoint, Listeners
from dayjob_services.office import LOOPBACK

_WORKSPACE_PATH = re.compile(rf"(?<![\w.~}})-])(?:{WORKSPACE}|{OTHER_ROOT})(?![\w.-])")
_RELATIVE_PATHS = "In a script file, name the workspace's files by relative paths: others fail."


class Host:
    """Services get free loopback ports without TLS, and paths are translated both ways."""

    guards_supervisor = False

    def guide(self, guides: Sequence[str], endpoints: Sequence[Endpoint]) -> list[str]:
        ports = [
            f"- {each.hosts[0]}:{each.port} is at {LOOPBACK}:${_port_variable(each.name)}"
            for each in endpoints
        ]
        warning = ["Never use those host names here. Connect without TLS to:"] if ports else []
        return [_RELATIVE_PATHS, *guides, *warning, *ports]

    async def start(self, root: Path, endpoints: Sequence[Endpoint], listeners: Listeners) -> Link:
        (root / "tmp").mkdir(exist_ok=True)
        command = [sys.executable, "-I", "-S", str(SUPERVISOR), "host"]
        places = [((LOOPBACK, 0), endpoint) for endpoint in endpoints]
        link = await Link.start(command, root / "workspace", places)
        for endpoint, listener in link.listeners:
            listeners.add(endpoint, listener, None)
        return link

    def environment(
        self, root: Path, variables: Mapping[str, str], ports: Mapping[str, int]
    ) -> dict[str, str]:
        return {
            **{name: text.replace("/root/", f"{root}/home/") for name, text in variables.items()},
            **{_port_variable(name): str(port) for name, port in ports.items()},
            **({"WHISPER_MODEL": str(model)} if (model := speech_model_folder()) else {}),
            "HOME": f"{root}/home",
            "PYTHONPATH": f"{root}/bin/.python",
            "TMPDIR": f"{root}/tmp",
            "PATH": f"{root}/bin:{Path(sys.executable).parent}:{os.getenv('PATH', SYSTEM_PATH)}",
        }

    async def run(
        self, root: Path, link: Link, command: str, env: Mapping[str, str], seconds: float
    ) -> CommandOutcome:
        folder = root / "workspace"
        reply = await link.run(_WORKSPACE_PATH.sub(lambda _: str(folder), command), env, seconds)
        real, shown = bytes(folder), bytes(WORKSPACE)
        stdout, stderr = (output.replace(real, shown) for output in (reply.stdout, reply.stderr))
        return reply._replace(stdout=stdout, stderr=stderr)


def _port_variable(endpoint: str) -> str:
    return re.sub(r"\W", "_", endpoint).upper() + "_PORT"
