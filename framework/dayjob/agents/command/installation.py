"""Which of the host's files a program needs in the sandbox, and where they are there."""

import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_PLACE = Path("/opt/program")
_WORD = re.compile(r"""'[^']*'|"[^"]*"|[^\s;&|()<>'"]+""")


class Installation:
    """`shown` has the host's path for each place, and `links` the place of each name on PATH."""

    def __init__(self) -> None:
        self.shown: dict[Path, Path] = {}
        self.links: dict[str, Path] = {}

    def add_program(self, name: str) -> None:
        """Show a program on PATH, with its npm packages and Node if it has any."""
        found = shutil.which(name)
        if not found or Path(found).parent == Path(sys.executable).parent:
            return
        file = Path(found).resolve()
        packages = [each for each in file.parents if each.name == "node_modules"]
        if packages:
            self._show(packages[-1])
            self.add_program("node")
        elif file.is_relative_to("/usr") and Path(found).parent.match("/usr/*"):
            return
        else:
            self._show(file)
        self.links[name] = _place_of(file)

    def add_command(self, command: str) -> str:
        """Show a command's program, scripts and ./folders. Returns it with their new paths."""

        def moved(word: re.Match[str]) -> str:
            text = word[0].strip("'\"")
            with suppress(OSError, RuntimeError):
                path = Path(text).expanduser()
                is_first = not command[: word.start()].strip()
                if is_first and "/" not in text:
                    self.add_program(text)
                elif _is_the_programs(path, text, is_first=is_first):
                    self._show(path.resolve())
                    return shlex.quote(str(_place_of(path.resolve())))
            return word[0]

        return _WORD.sub(moved, command)

    def _show(self, path: Path) -> None:
        self.shown[_place_of(path)] = path


def _is_the_programs(path: Path, written: str, *, is_first: bool) -> bool:
    if path.is_dir():
        return written.startswith("./") and Path.cwd() in path.resolve().parents
    is_this_python = path.absolute().parent == Path(sys.executable).parent
    return path.is_file() and not is_this_python and (is_first or path.suffix in SCRIPT_SUFFIXES)


def _place_of(path: Path) -> Path:
    return _PLACE / path.relative_to("/")
