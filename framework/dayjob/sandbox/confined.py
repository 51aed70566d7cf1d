"""Call one of our own functions in a sandbox, when it must import code that nobody vouches for.

Only JSON crosses the boundary. Inside there is no network, no home and no environment.
"""

import os
import pkgutil
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

import dayjob_services
from dayjob.errors import InfraError, UsageError
from dayjob.sandbox import mounts
from dayjob.sandbox.backend import SYSTEM_PATH
from dayjob_services.core import decode_text

_T = TypeVar("_T")
_PACKAGES = (Path(__file__).parents[1], Path(dayjob_services.__file__).parent)


class _Reply(msgspec.Struct):
    value: Any = None
    refusal: str | None = None


def call_confined(
    function: Callable[..., _T], *arguments: object, shown: Iterable[Path], out: Path | None = None
) -> _T:
    """`function(*arguments)`, which can read `shown` and write to `out`. Its types must be JSON."""
    command = [shutil.which("bwrap") or "bwrap", *mounts.confining_arguments(())]
    for path in sorted({*_PACKAGES, *shown}):
        command += ["--ro-bind", str(path), str(path)]
    if out:
        command += ["--bind", str(out), str(out)]
    variables = {
        "HOME": str(mounts.HOME),
        "PATH": f"{mounts.python_programs()}:{SYSTEM_PATH}",
        "PYTHONPATH": os.pathsep.join(str(package.parent) for package in _PACKAGES),
    }
    command += [word for pair in variables.items() for word in ("--setenv", *pair)]
    # With a capability left, the code could make what it is shown writable.
    command += ["--cap-drop", "ALL", "--remount-ro", "/proc", "--chdir", "/tmp"]
    python = mounts.python_programs() / Path(sys.executable).name
    command += [str(python), "-m", __name__, f"{function.__module__}:{function.__name__}"]
    try:
        request = msgspec.json.encode(arguments)
        ended = subprocess.run(command, input=request, capture_output=True, env={}, check=False)
    finally:
        if out:
            _keep_plain_files(out)
    try:
        reply = msgspec.json.decode(ended.stdout, type=_Reply)
        if reply.refusal is not None:
            raise UsageError(_printable(reply.refusal))
        value: _T = msgspec.convert(reply.value, get_type_hints(function)["return"])
    except msgspec.DecodeError:
        cause = _printable(decode_text(ended.stderr).strip().rpartition("\n")[2][:300])
        raise InfraError(f"The run's task code ended its sandbox with no answer: {cause}") from None
    return value


def _printable(text: str) -> str:
    return "".join(each for each in text if each.isprintable() or each == "\n")


def _keep_plain_files(folder: Path) -> None:
    """A link would lead a later command to the host's files."""
    folder.chmod(folder.stat().st_mode & 0o777 | 0o700)
    for path in folder.iterdir():
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            path.unlink()
        elif path.is_dir():
            _keep_plain_files(path)
        else:
            path.chmod(path.stat().st_mode & 0o666)


def _answer(function: Callable[..., Any]) -> None:
    types = [hint for name, hint in get_type_hints(function).items() if name != "return"]
    arguments = list(map(msgspec.convert, msgspec.json.decode(sys.stdin.buffer.read()), types))
    with os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # What a task prints must not mix with the reply.
        try:
            reply = _Reply(function(*arguments))
        except UsageError as error:
            reply = _Reply(refusal=str(error))
        channel.write(msgspec.json.encode(reply))


if __name__ == "__main__":
    _answer(pkgutil.resolve_name(sys.argv[1]))
