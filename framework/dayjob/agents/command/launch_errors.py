"""Tells a command that never got to work from a program that ran and failed."""

import asyncio
import codecs
import os
import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

from dayjob.agents.command.program import DETAIL_CHARACTERS, Output

_CANNOT_START = (126, 127)
_SYNTAX_ERROR = 2
_FIRST_LINE_BYTES = 256
_PROVIDER_FAULT = re.compile(
    r"(?<![\w.:/-])(?<!line )(429|50[0234]|529)(?![\w/-]|[.:]\d)|rate.?limit|too many requests"
    r"|overloaded|quota|resource.exhausted|(usage|spend(ing)?) limit|credit balance"
    r"|service unavailable|bad gateway|internal server error|api.?(connection|timeout).?error"
    r"|connection (error|refused|reset)|ECONN(REFUSED|RESET)|ETIMEDOUT|ENOTFOUND",
    re.IGNORECASE,
)
_NO_LOGIN = re.compile(
    r"not (logged|signed) in|(please|must|need to) (log|sign) ?in|run \S*( \w+)? ?/?login"
    r"|(invalid|incorrect|missing|no) (x-)?api.?key"
    r"|api.?key.{0,40}(not (set|valid|found)|must be set)"
    r"|authentication.?(error|failed|required)|set an auth method|401 unauthorized"
    r"|token (has |is )?expired|KeyError: '\w+_API_KEY'",
    re.IGNORECASE,
)


def fault_named_by(program: Output) -> str | None:
    """The line at the end of its output that blames its provider or its login, if one does."""
    ends = (program.tail(stream)[-DETAIL_CHARACTERS:] for stream in (1, 2))
    lines = reversed("\n".join(ends).splitlines())
    return next(
        (line for line in lines if _PROVIDER_FAULT.search(line) or _NO_LOGIN.search(line)), None
    )


async def remedy_for(command: str, status: int) -> str | None:
    """What to mend, if it is the shell or the system that ended `command` with `status`."""
    if status == _SYNTAX_ERROR and not await asyncio.to_thread(_parses, command):
        return "Check its quotes and brackets."
    name, first_line = _script_of(command)
    if first_line.startswith(codecs.BOM_UTF8 + b"#!"):
        return f"A byte order mark hides the #! line of {name}. Save it without one."
    if status not in _CANNOT_START:
        return None
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return f"{name} has Windows line endings. Save it with LF endings."
    if first_line and not os.access(name, os.X_OK):
        return f"Make it executable: chmod +x {shlex.quote(name)}"
    if first_line and "/" not in name:
        return f"If you mean the file in this folder, write ./{name}"
    return f"Check its name, its #! line if it has one, and PATH. It is run in {Path.cwd()}"


def _parses(command: str) -> bool:
    checked = subprocess.run(["/bin/sh", "-n", "-c", command], capture_output=True, check=False)
    return checked.returncode == 0


def _script_of(command: str) -> tuple[str, bytes]:
    """The command's first word, and the first line of the file of that name, if there is one."""
    with suppress(ValueError, IndexError, OSError):
        if Path(name := shlex.split(command)[0]).is_file():
            with Path(name).open("rb") as file:
                return name, file.readline(_FIRST_LINE_BYTES)
    return "", b""
