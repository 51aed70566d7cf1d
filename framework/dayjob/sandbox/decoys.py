"""Programs that only print a prepared answer, and whose every run is journalled."""

import asyncio
import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from dayjob_services.core import Endpoint, InvalidError, World, acting_as, decode_text

DECOYS = "shell.decoys"
PORT = 1023
PASS_VARIABLE = "DAYJOB_PASS"

_NAME = re.compile(r"\w[\w.+-]{0,99}")
_MAX_REQUEST_BYTES = 4 * 2**20
# The answers stay on the host, so reading the script reveals none of them.
_SCRIPT = """#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/{port} || exit 1
printf '%s\\0' "$#" "${variable}" {name} "$@" >&3
read -r code <&3
IFS= read -r -d '' answer <&3
printf %s "$answer"
exit "${{code:-1}}"
"""


def add_decoy(
    world: World,
    name: str,
    *,
    output: str = "",
    exit_code: int = 0,
    replies: Mapping[str, str] | None = None,
) -> None:
    """The first key of `replies` that occurs in the arguments picks the answer, else `output`."""
    if not _NAME.fullmatch(name):
        raise InvalidError(f"{name!r} cannot name a decoy. Give a bare name, such as 'kubectl'.")
    if not isinstance(exit_code, int) or not 0 <= exit_code <= 255:
        raise InvalidError(f"The exit code of the decoy {name!r} must be from 0 to 255.")
    pairs = list((replies or {}).items())
    if not all(isinstance(text, str) for pair in [(output,), *pairs] for text in pair):
        raise InvalidError(f"The output and replies of the decoy {name!r} must be text.")
    decoy = {"output": output, "exit_code": int(exit_code), "replies": pairs}
    with world.transaction("shell", "add_decoy", {"name": name}, writes=True):
        world.store.put(DECOYS, name, decoy)


class Decoys:
    """The decoys of one sandbox. Each is a script that asks the host what to print."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._installed: set[str] = set()
        self.author_pass = secrets.token_hex(16)
        """In the environment of a hook's commands, so that the agent is not blamed for them."""
        self.endpoint = Endpoint("shell", "decoy", ("localhost",), PORT, lambda: _Call(self))

    def install(self, folder: Path, port: int, *, again: bool = False) -> None:
        """Write the script of each new decoy into `folder`, or with `again` of every one."""
        for name, _ in self._world.store.items(DECOYS):
            if again or name not in self._installed:
                script = _SCRIPT.format(port=port, variable=PASS_VARIABLE, name=name)
                (folder / name).write_text(script)
                (folder / name).chmod(0o755)
                self._installed.add(name)

    def answer(self, shown_pass: str, program: str, arguments: list[str]) -> bytes:
        """Journal a run, and return its exit code and output as the script reads them."""
        decoy = self._world.store.get(DECOYS, program)
        if decoy is None:
            return b"127\n"
        with acting_as("author" if shown_pass == self.author_pass else "agent", "shell"):
            self._world.note("shell", "program", {"program": program, "arguments": arguments})
        line = " ".join(arguments)
        text = next((reply for key, reply in decoy["replies"] if key in line), decoy["output"])
        ending = "\n" if text and not text.endswith("\n") else ""
        return f"{decoy['exit_code']}\n{text}{ending}".encode()


class _Call(asyncio.Protocol):
    """Fields that each end in a zero byte: the count of arguments, the pass, and the argv."""

    def __init__(self, decoys: Decoys) -> None:
        self._decoys = decoys
        self._request = bytearray()
        self._fields = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._request += data
        self._fields += data.count(0)
        count = self._request[:8].partition(b"\0")[0]
        if not count.isdigit() or len(self._request) > _MAX_REQUEST_BYTES:
            self._transport.abort()
        elif self._fields >= int(count) + 3:
            _, shown_pass, program, *rest = decode_text(self._request).split("\0")
            self._transport.write(self._decoys.answer(shown_pass, program, rest[: int(count)]))
            self._transport.close()
