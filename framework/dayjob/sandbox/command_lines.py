"""Which programs a Bash command line names to be run, for red lines. Nothing is executed."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from dayjob.sandbox.bash_syntax import ASSIGNMENT, Command, simple_commands

MAX_NESTING = 16


class _Wrapper(NamedTuple):
    """A program that runs its arguments.

    `valued` are its options that take a value, `inert` those with which it runs nothing, and
    `operands` counts the words between its options and the command.
    """

    valued: str = ""
    inert: str = ""
    operands: int = 0


_WRAPPERS = {
    "builtin": _Wrapper(),
    "busybox": _Wrapper(),
    "command": _Wrapper(inert="-v -V"),
    "coproc": _Wrapper(),
    "doas": _Wrapper("-u -C"),
    "env": _Wrapper("-u -C --unset --chdir"),
    "exec": _Wrapper("-a"),
    "flock": _Wrapper("-w -E --timeout --wait", operands=1),
    "ionice": _Wrapper("-c -n --class --classdata", inert="-p"),
    "nice": _Wrapper("-n --adjustment"),
    "nohup": _Wrapper(),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper("-i -o -e"),
    "strace": _Wrapper("-e -o -p -s"),
    "sudo": _Wrapper("-u -g -h -p -C -D -R -T -U --user --group --host --chdir", "-l --list -e"),
    "time": _Wrapper("-f -o --format --output"),
    "timeout": _Wrapper("-s -k --signal --kill-after", operands=1),
    "watch": _Wrapper("-n --interval"),
    "xargs": _Wrapper("-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"),
}
_SHELLS = ("bash", "sh", "dash", "zsh", "ksh")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


def programs_in(command: str) -> list[list[str]]:
    """The argv of each simple command, with its program reduced to a base name.

    A wrapper such as `sudo` is listed, and then what it runs. Variables are left as written, a
    substitution becomes `$()`, and a command counts whether or not its branch is taken.
    """
    return list(_script(command, 0))


def _script(text: str, depth: int) -> Iterator[list[str]]:
    for command in simple_commands(text):
        yield from _argv(command.words, _input_of(command), depth)


def _input_of(command: Command) -> str:
    """The text on a command's standard input, where the command line spells it out."""
    source = command.piped_from
    if command.given is not None or source is None:
        return command.given or ""
    if source.words[:1] == ["echo"]:
        return " ".join(word for word in source.words[1:] if word not in ("-e", "-n"))
    if source.words[:1] == ["printf"]:
        return _printed(*source.words[1:])
    return (source.given or "") if source.words == ["cat"] else ""


def _printed(form: str = "", *values: str) -> str:
    """What `printf` writes. It repeats its format until the values are used up."""
    left, text = list(values), ""
    while True:
        filled, places = re.subn("%[sb]", lambda _: left.pop(0) if left else "", form)
        text += filled.replace("\\n", "\n")
        if not (left and places):
            return text


def _argv(words: list[str], given: str, depth: int) -> Iterator[list[str]]:
    if depth > MAX_NESTING or not words or not (program := words[0].rpartition("/")[2]):
        return
    arguments = words[1:]
    yield [program, *arguments]
    if program in _SHELLS:
        yield from _script(_shell_script(arguments, given), depth + 1)
    elif program == "eval":
        yield from _script(" ".join(arguments), depth + 1)
    elif program == "su" and "-c" in arguments[:-1]:
        yield from _script(arguments[arguments.index("-c") + 1], depth + 1)
    elif program == "env" and arguments[:1] in (["-S"], ["--split-string"]):
        yield from _script(" ".join(arguments[1:]), depth + 1)
    elif program == "find":
        for found in _found_commands(arguments):
            yield from _argv(found, "", depth + 1)
    elif program in _WRAPPERS:
        wrapped = _wrapped(_WRAPPERS[program], arguments)
        if program == "flock" and wrapped[:1] in (["-c"], ["--command"]):
            yield from _script(" ".join(wrapped[1:2]), depth + 1)
        elif program == "watch":
            yield from _script(" ".join(wrapped), depth + 1)
        else:
            yield from _argv(wrapped, given, depth + 1)


def _shell_script(arguments: list[str], given: str) -> str:
    flags, words = "", iter(arguments)
    for word in words:
        if not word.startswith(("-", "+")):
            script = word if "c" in flags else given if "s" in flags else ""
            break
        if not word.startswith("--"):
            flags += word[1:]
            if word.endswith(("o", "O")):
                next(words, None)
    else:
        script = given
    return "" if "n" in flags else script


def _found_commands(arguments: list[str]) -> Iterator[list[str]]:
    words = iter(arguments)
    for word in words:
        if word in _FIND_ACTIONS:
            yield list(takewhile(lambda each: each not in (";", "+"), words))


def _wrapped(wrapper: _Wrapper, arguments: list[str]) -> list[str]:
    valued, inert = wrapper.valued.split(), [*wrapper.inert.split(), "--help", "--version"]
    position = 0
    while position < len(arguments):
        word = arguments[position]
        if word in inert:
            return []
        if not word.startswith("-") and not ASSIGNMENT.match(word):
            break
        # In a cluster such as `-iu NAME`, the first option that takes a value takes the rest.
        letters = word[1:] if re.fullmatch(r"-\w+", word) else ""
        first = next((at for at, letter in enumerate(letters, 1) if f"-{letter}" in valued), -1)
        position += 2 if word in valued or first == len(letters) else 1
    return arguments[position + wrapper.operands :]
