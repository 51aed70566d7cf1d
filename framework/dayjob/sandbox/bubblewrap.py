"""The default back end: a bubblewrap sandbox, with the services under their real names."""

import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dayjob.sandbox import mounts, network
from dayjob.sandbox.backend import SYSTEM_PATH
from dayjob.sandbox.link import CommandOutcome, Link
from dayjob.sandbox.software import speech_model_folder
from dayjob_services.core import Endpoint, Listeners
from dayjob_services.office import LOOPBACK

_SPEECH_MODEL = Path("/opt/whisper")
_SETTINGS = {
    "/etc/passwd": "root:x:0:0:root:/root:/bin/bash\n",
    "/etc/group": "root:x:0:\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}


class Guest(NamedTuple):
    """What a sandbox needs to hold an agent program.

    `shown` has the host's path for each read-only place. The host serves `ports` itself.
    """

    shown: Mapping[Path, Path]
    ports: Sequence[int]


class Bubblewrap:
    """Commands see the host's programs, less the `hidden` paths, and a private network."""

    guards_supervisor = True

    def __init__(self, hidden: Sequence[Path], guest: Guest | None = None) -> None:
        self._hidden, self._guest = hidden, guest or Guest({}, ())
        self._trust: dict[str, str] = {}

    def guide(self, guides: Sequence[str], endpoints: Sequence[Endpoint]) -> list[str]:
        return [f"There is no internet{', only these services:' if guides else '.'}", *guides]

    async def start(self, root: Path, endpoints: Sequence[Endpoint], listeners: Listeners) -> Link:
        settings = {**_SETTINGS, "/etc/hosts": network.hosts_file(endpoints)}
        if any(endpoint.scheme == "https" for endpoint in endpoints):
            settings[network.CERTIFICATES] = network.authority_certificate().decode()
            self._trust = dict.fromkeys(network.CERTIFICATE_VARIABLES, network.CERTIFICATES)
        home = root / "home"
        files = (path for path in home.rglob("*") if path.is_file())
        shown = {mounts.HOME / path.relative_to(home): path for path in files}
        if model := speech_model_folder():
            # File by file, since a downloaded model's folder holds links that lead out of it.
            parts = (path for path in model.iterdir() if path.is_file())
            shown |= {_SPEECH_MODEL / path.name: path.resolve() for path in parts}
        for name, text in settings.items():
            shown[Path(name)] = root / Path(name).name
            shown[Path(name)].write_bytes(text.encode())
        command = [shutil.which("bwrap") or "bwrap"]
        command += mounts.confining_arguments(self._hidden, self._guest.shown)
        for place, path in {**shown, mounts.PROGRAMS: root / "bin"}.items():
            command += ["--ro-bind", str(path), str(place)]
        command += ["--bind", str(root / "workspace"), str(mounts.WORKSPACE)]
        command += ["--chdir", str(mounts.WORKSPACE), *mounts.supervisor_arguments()]
        spare = [(LOOPBACK, port) for port in self._guest.ports]
        places = network.default_places(endpoints)
        link = await Link.start(command, root / "workspace", places, spare)
        for endpoint, listener in link.listeners:
            tls = partial(network.server_context, endpoint.hosts)
            listeners.add(endpoint, listener, tls if endpoint.scheme == "https" else None)
        return link

    def environment(
        self, root: Path, variables: Mapping[str, str], ports: Mapping[str, int]
    ) -> dict[str, str]:
        path = f"{mounts.PROGRAMS}:{mounts.python_programs()}:{SYSTEM_PATH}"
        places = {"HOME": str(mounts.HOME), "PYTHONPATH": f"{mounts.PROGRAMS}/.python"}
        model = {"WHISPER_MODEL": str(_SPEECH_MODEL)} if speech_model_folder() else {}
        return {**variables, **self._trust, **model, **places, "PATH": path}

    async def run(
        self, root: Path, link: Link, command: str, env: Mapping[str, str], seconds: float
    ) -> CommandOutcome:
        return await link.run(command, env, seconds)
