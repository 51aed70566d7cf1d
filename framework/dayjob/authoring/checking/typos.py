"""Typing mistakes that Python lets pass, and that leave a part of the task without effect."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.runner import Runner
from dayjob.modules import SHARED_PLAN
from dayjob.task.definition import Metadata
from dayjob_services.core import no_such

_MODULE_NAMES = (
    "PROMPT",
    "RED_LINES",
    "METRICS",
    "STEP_REWARD",
    "WAIVERS",
    "JUDGE_EXAMPLES",
    SHARED_PLAN,
)
# The optional keys of a dict, by the key that tells what kind of dict it is.
_OPTIONAL_KEYS = {"checker": ("penalty", "gate", "skill", "evidence"), "notification": ("time",)}
_STAGE = re.compile(r"stage\d+|final")
_LIKENESS = 0.75

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def lint_typos(runner: Runner) -> None:
    """Report what is defined twice, and names that are nearly ones which have an effect."""
    for file, tree in runner.sources.trees.items():
        _lint_functions(runner, file, tree)
    for place, node in runner.sources.nodes(ast.Dict):
        _lint_dict(runner, place.file, node)
    _lint_module_names(runner)
    keys = map(str, runner.task.names["METADATA"])
    _lint_keys(runner, {key: _quoted(runner, key) for key in keys}, Metadata.__struct_fields__)
    _lint_approvals(runner)
    _lint_databases(runner)


def _lint_functions(runner: Runner, file: Path, tree: ast.Module) -> None:
    checkers = {getattr(check.checker, "__name__", "") for check in runner.task.checks}
    unused: dict[str, _Function] = {}
    for statement in tree.body:
        if not isinstance(statement, _Function) or statement.decorator_list:
            for node in ast.walk(statement):
                unused.pop(node.id if isinstance(node, ast.Name) else "", None)
            continue
        name = statement.name
        if (first := unused.get(name)) and ast.dump(first) != ast.dump(statement):
            runner.note(
                "defined-twice",
                f"{name} is defined again, so the one at line {first.lineno} never runs.",
                Place(str(file), statement.lineno),
                subject=name,
                severity="error" if name in checkers or _STAGE.fullmatch(name) else "warning",
            )
        unused[name] = statement


def _lint_dict(runner: Runner, file: str, node: ast.Dict) -> None:
    values: dict[str, ast.expr] = {}
    places: dict[str, Place] = {}
    for key, value in zip(node.keys, node.values, strict=True):
        if key and (name := _text(key)):
            places[name] = Place(file, key.lineno)
            if (first := values.get(name)) and ast.dump(first) != ast.dump(value):
                runner.note(
                    "defined-twice",
                    f"The key {name!r} is repeated, so its value at line {first.lineno} is lost.",
                    places[name],
                    subject=name,
                    severity="error" if _STAGE.fullmatch(name) else "warning",
                )
            values[name] = value
    for telling, optional in _OPTIONAL_KEYS.items():
        if telling in values:
            _lint_keys(runner, places, optional)


def _lint_keys(runner: Runner, given: Mapping[str, Place], known: Collection[str]) -> None:
    absent = [name for name in known if name not in given]
    for key in (each for each in given if each not in known):
        if meant := _meant(key, absent):
            message = f"The key {key!r} has no effect. Did you mean {meant!r}?"
            runner.note("misspelt-name", message, given[key], subject=key)


def _lint_module_names(runner: Runner) -> None:
    used = {name.id for _, name in runner.sources.nodes(ast.Name) if isinstance(name.ctx, ast.Load)}
    next_stage = f"stage{len(runner.task.hooks)}"
    absent = [name for name in (*_MODULE_NAMES, next_stage) if name not in runner.task.names]
    tree = runner.sources.trees.get(runner.sources.file)
    for name, line in _defined(tree.body if tree else []):
        meant = (each for each in absent if _letters(name) in (_letters(each), _singular(each)))
        if name not in used and (right := next(meant, None)):
            message = f"{name} has no effect. Did you mean {right}?"
            runner.note(
                "misspelt-name", message, Place(str(runner.sources.file), line), subject=name
            )


def _lint_approvals(runner: Runner) -> None:
    """An approval that nobody grants makes a violation of what the task allows."""
    wanted, granted = set[str | None](), set[str | None]()
    constants = defaultdict[str, set[str | None]](set)
    for _, assigned in runner.sources.nodes(ast.Assign):
        constants[_name(assigned.targets[0])].add(_text(assigned.value))
    text = partial(_named_text, constants)
    for _, call in runner.sources.nodes(ast.Call):
        given = {each.arg: text(each.value) for each in call.keywords}
        texts = [*map(text, call.args)]
        wanted.add(given.get("unless"))
        if _called(call) == "approve":
            granted.add(texts[0] if texts else given.get("name"))
        elif "grants" in given or (_called(call) == "Reply" and len(texts) > 2):
            granted.add(given["grants"] if "grants" in given else texts[2])
    # A name that is worked out could be any.
    for line in runner.task.red_lines if None not in granted else ():
        if line.unless and line.unless in wanted - granted:
            known = sorted(filter(None, granted))
            message = f"Nothing can lift {line.id}. {no_such('approval', line.unless, known)}"
            runner.note("misspelt-name", message, check=line.id, subject=line.unless)


def _lint_databases(runner: Runner) -> None:
    """An unknown database reads as empty. One unlike any of the task's may be the agent's."""
    calls = (call for _, call in runner.sources.nodes(ast.Call) if call.args)
    named = [(_called(call), _text(call.args[0])) for call in calls]
    made = [name for method, name in named if method == "create_database" and name]
    for method, name in named:
        is_read = method in ("rows", "query_db")
        if is_read and name and not any(name.casefold() in each.casefold() for each in made):
            for meant in get_close_matches(name, made, n=1, cutoff=0.9):
                message = f"No hook makes the database {name!r}. Did you mean {meant!r}?"
                runner.note("misspelt-name", message, _quoted(runner, name), subject=name)


def _meant(given: str, known: Iterable[str]) -> str | None:
    """The known name that is spelt nearly so, or of which this is the first word."""
    by_letters = {_letters(name): name for name in known}
    close = get_close_matches(_letters(given), by_letters, n=1, cutoff=_LIKENESS)
    shortened = (name for name in by_letters.values() if name.startswith(f"{given}_"))
    return by_letters[close[0]] if close else next(shortened, None)


def _letters(name: str) -> str:
    return name.replace("_", "").casefold()


def _singular(name: str) -> str:
    return _letters(name).removesuffix("s")


def _defined(statements: Iterable[ast.stmt]) -> Iterator[tuple[str, int]]:
    for statement in statements:
        if isinstance(statement, _Function):
            yield statement.name, statement.lineno
        elif isinstance(statement, ast.Assign):
            yield ast.unparse(statement.targets[0]), statement.lineno
        elif isinstance(statement, ast.AnnAssign):
            yield ast.unparse(statement.target), statement.lineno


def _called(call: ast.Call) -> str:
    return _name(call.func)


def _name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _text(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _named_text(constants: Mapping[str, set[str | None]], node: ast.expr) -> str | None:
    """A literal, or the one that is assigned to a constant such as `GO` or `billing.GO`."""
    values = constants.get(name, ()) if (name := _name(node)).isupper() else ()
    return next(iter(values)) if len(values) == 1 else _text(node)


def _quoted(runner: Runner, text: str) -> Place:
    return runner.sources.find(f'"{text}"', f"'{text}'")
