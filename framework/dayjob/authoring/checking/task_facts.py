"""What a lazy agent can learn of a task without thinking: files to hand in, columns, values."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from dayjob.authoring.checking.outputs import grid_in, json_in, text_in
from dayjob.authoring.checking.runner import Played, Runner
from dayjob.authoring.checking.steps import ScriptCall
from dayjob.episode.conversation import PERSONA_FILES

MAX_OUTPUTS = 12
MAX_COLUMNS = 24
MAX_VALUES = 150
MAX_IDS = 20

_WORD = r"[^\W\d][\w-]{0,47}"
_FILE = re.compile(r"(?<![\w/.*{}-])[\w./-]*\w\.(?:csv|tsv|json|md|txt)\b", re.ASCII)
_QUOTED = re.compile(rf"[`\"]({_WORD})[`\"]")
_SNAKE = re.compile(r"(?<![\w/.])[a-zA-Z][a-zA-Z\d]*(?:_[a-zA-Z\d]+)+(?![\w/]|\.\w)")
_LISTED = re.compile(
    rf"[{{(\[:]`? *({_WORD}(?:(?:,| or|, or) {_WORD})+)(?= *(?:[}})\].;`]|$))"
    rf"|\b({_WORD}(?: ?/ ?{_WORD}| \\?\| {_WORD}|\|{_WORD})+)\b(?![./]\w)",
    re.MULTILINE,
)
_HEADER = re.compile(r"(?<![\w,])[A-Za-z_]\w*(?:, ?[A-Za-z_]\w*)+(?![\w,])")
_DEFINED = re.compile(rf"^(?:[-*|] *)[`*]*({_WORD})[`*]* *[:|(—–-]", re.MULTILINE)
_ID = re.compile(r"\b[A-Z]{1,6}(?:-?\d{2,8}|-\d)(?:-\d+)*\b")
_FOLDERS = ("outputs", "output", "workspace")


class TaskFacts:
    """Values come only from what the agent is told. Names of files and columns are no secret, so
    they also come from the solution and the checkers."""

    def __init__(self, runner: Runner, idle: Played, solution: Sequence[ScriptCall]) -> None:
        episode, self._runner = idle.episode, runner
        workspace, journal = episode.environment.workspace, episode.world.journal
        told = [
            *(text_in(workspace.peek(name)) or "" for name in PERSONA_FILES),
            *(message.content for message in episode.messages if message.role == "user"),
            *(sent.text for action in journal for sent in action.sent),
        ]
        self._told = "\n\n".join(told)
        records = (str(edit.after) for a in journal if a.service != "files" for edit in a.edits)
        tables = (
            grid_in(path, workspace.peek(path)) for path in workspace.entries() if ".csv" in path
        )
        keys = (row[0] for grid in tables if grid for row in grid.rows[:MAX_IDS])
        self.ids = _unique(_ID.findall(" ".join([*records, *keys, self._told])))[:MAX_IDS]
        self.values = _unique(_values_in(self._told))[:MAX_VALUES]
        written = {path: each for step in solution for path, each in step.files.items() if each}
        given = set(workspace.entries())
        self.objects: set[str] = set()
        """The JSON outputs that are one object, and no list."""
        self.outputs = self._solved(written, given) if solution else self._guessed(given)
        """The columns of each file to hand in."""

    def options(self, column: str) -> list[str]:
        """The values that the instructions list beside a column's name, or under it."""
        name = re.escape(column)
        entries = re.findall(
            rf"(?m)^.*?(?<![\w,]){name}(?![\w,])(.*(?:\n[ \t]+[-*].*)*)", self._told
        )
        columns = {each for names in self.outputs.values() for each in names}
        cells = (cell for entry in entries for cell in entry.split(" | "))
        values = (value for cell in cells for value in _values_in(f": {cell.strip(' |')}"))
        return [value for value in _unique(values) if value not in columns]

    def _solved(self, written: dict[str, bytes], given: set[str]) -> dict[str, list[str]]:
        outputs = {}
        for path, content in written.items():
            if path not in given and text_in(content):
                grid, data = grid_in(path, content), json_in(path, content)
                self.objects |= {path} if isinstance(data, dict) else set()
                record = data[0] if isinstance(data, list) and data else data
                outputs[path] = (
                    grid.header if grid else [*record] if isinstance(record, dict) else []
                )
        return dict(list(outputs.items())[:MAX_OUTPUTS])

    def _guessed(self, given: set[str]) -> dict[str, list[str]]:
        literals = self._runner.sources.literals
        exact = [text for text in literals if _FILE.fullmatch(text)]
        named = _unique([*exact, *_FILE.findall(self._told)])
        paths = [PurePosixPath(name.removeprefix("/workspace/").lstrip("./")) for name in named]
        taken = {PurePosixPath(path).name for path in (*given, *PERSONA_FILES)}
        taken |= {path.name for path in paths if {"input", "assets", "inject"} & set(path.parts)}
        folders = [name for name in _FOLDERS if name in literals or f"{name}/" in self._told]
        outputs = {}
        for name in _unique(path.name for path in paths if path.name not in taken)[:MAX_OUTPUTS]:
            places = [str(path) for path in paths if path.name == name]
            for place in (*places, *(f"{folder}/{name}" for folder in folders)):
                outputs[place] = self._columns(name)
                opening = re.search(r"[\[{]\s*[{\"]", self._told.partition(name)[2])
                self.objects |= {place} if opening and opening[0][0] == "{" else set()
        return outputs

    def _columns(self, name: str) -> list[str]:
        for section in self._told.split(name)[1:]:
            section = re.split(r"\n#{1,3} [^\n]*\.\w{2,4}\b", section)[0][:3000]
            headers = [re.split(", ?", found) for found in _HEADER.findall(section)]
            exact = [each for each in headers if ",".join(each) in section or "_" in "".join(each)]
            keys = re.findall(rf'"({_WORD})" *:', section) if name.endswith(".json") else []
            defined = [each for each in _DEFINED.findall(section) if not each.istitle()]
            if columns := keys or (exact[0] if exact else defined):
                return _unique(columns)[:MAX_COLUMNS]
        return _unique(self._keys_read())[:MAX_COLUMNS]

    def _keys_read(self) -> Iterator[str]:
        for _, node in self._runner.sources.nodes(ast.expr):
            is_get = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "get"
            key = node.args[0] if isinstance(node, ast.Call) and is_get and node.args else None
            key = node.slice if isinstance(node, ast.Subscript) else key
            if isinstance(key, ast.Constant) and re.fullmatch(r"[a-z]\w+", str(key.value)):
                yield str(key.value)


def _values_in(text: str) -> Iterator[str]:
    yield from _QUOTED.findall(text)
    for listed in _LISTED.findall(text):
        yield from (word for word in re.findall(_WORD, "".join(listed)) if word != "or")
    yield from _SNAKE.findall(text)


def _unique(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))
