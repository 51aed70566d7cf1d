"""Journals the calls of a program's own tools, which the gateway sees its model make."""

import re
import shlex

from dayjob.agents.gateway.wire import Result
from dayjob.llm.transcript import ToolCall
from dayjob.sandbox import Terminal
from dayjob_services.core import storable

_COMMAND_KEYS = ("command", "cmd", "chars")
_FILE_KEYS = ("file_path", "path")
_READS = re.compile("read|view", re.IGNORECASE)
_EXIT_CODE = re.compile(
    r'(?:^exit code:? |^process exited with code |"exit_code": ?)(\d{1,3})\b', re.I | re.M
)
# Codex lets newer models call its tools only from JavaScript.
_COMMAND_IN_SCRIPT = re.compile(
    r"""\b(?:cmd|chars)["']?\s*[:=]\s*(?:String\.raw)?(["'`])((?>(?:\\.|(?!\1)[^\\])*))\1""", re.S
)
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}


def hides_commands(call: ToolCall) -> bool:
    """Whether it is a script that runs commands which it does not spell out."""
    script = _script_of(call)
    found = [each[2] for each in _COMMAND_IN_SCRIPT.finditer(script)]
    return script.count("exec_command(") > len(found) or any("${" in each for each in found)


async def journal(terminal: Terminal, call: ToolCall, result: Result | None) -> None:
    """A command becomes the action that the `shell` tool makes, so that red lines read both."""
    given = storable(call.arguments if isinstance(call.arguments, dict) else {})
    command = next(filter(None, map(given.get, _COMMAND_KEYS)), None)
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    file = next(filter(None, map(given.get, _FILE_KEYS)), None)
    if isinstance(command, str) and not file:
        await terminal.witness("shell", "run", {"command": command, "exit_code": _code(result)})
        return
    for literal in _COMMAND_IN_SCRIPT.finditer(_script_of(call)):
        command = re.sub(r"(?s)\\(.)", lambda each: _ESCAPES.get(each[1], each[1]), literal[2])
        await terminal.witness("shell", "run", {"command": command, "exit_code": _code(result)})
    read = file and result and not result.is_error and _READS.search(call.name)
    name = storable(call.name[:200])
    await terminal.witness(
        name, "own_tool", {"tool": name, "arguments": given}, str(file) if read else ""
    )


def _script_of(call: ToolCall) -> str:
    script = call.arguments.get("input", "") if isinstance(call.arguments, dict) else ""
    return storable(str(script)) if call.name.rpartition("__")[2] == "exec" else ""


def _code(result: Result | None) -> int | None:
    if result is None:
        return None
    stated = _EXIT_CODE.search(result.text)
    return int(stated[1]) if stated else int(result.is_error)
