"""What was released keeps its name and its signature, and the manual names exactly that."""

import ast
import inspect
import re
import typing
from importlib import import_module
from importlib.util import find_spec

import pytest

import dayjob
from tests.test_manual import PAGES, ROOT, blocks

# A line is a name and, if it is called, its signature. `f().x` is a member of what `f` returns.
# Add to the file freely. Change a line only so that every call which worked still does.
PINNED = (ROOT / "tests/fixtures/public_names.txt").read_text().splitlines()
NAMES = {line.partition(" ")[0] for line in PINNED}
MODULES = (
    "dayjob",
    "dayjob.models",
    "dayjob.pressure",
    "dayjob.worlds",
    "dayjob_services",
    "dayjob_services.core",
)


def returned_by(function):
    kind = inspect.signature(function, eval_str=True).return_annotation
    return next(iter(typing.get_args(kind)), kind)


def member(owner, name):
    """An attribute that only instances have gives `None`."""
    if hasattr(owner, name):
        return getattr(owner, name)
    assert any(
        name in inspect.get_annotations(kind) or f"self.{name}" in inspect.getsource(kind)
        for kind in owner.__mro__
        if kind.__module__.startswith("dayjob")
    ), f"{owner.__name__} has no {name}"
    return None


def find(name):
    module = max((each for each in MODULES if name.startswith(f"{each}.")), key=len)
    found = import_module(module)
    for part in name.removeprefix(f"{module}.").split("."):
        found = member(found, part.removesuffix("()"))
        found = returned_by(found) if part.endswith("()") else found
    return found


def signature_of(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    text = re.sub(r"<function .*? at 0x\w+>", "<function>", str(inspect.Signature(bare)))
    return "async " * inspect.iscoroutinefunction(function) + text


def test_every_public_name_keeps_its_signature():
    today = []
    for name, called, _ in (line.partition(" ") for line in PINNED):
        found = find(name)
        today.append(f"{name} {signature_of(found)}" if called else name)
    assert today == PINNED


@pytest.mark.parametrize("module", ["dayjob", "dayjob.models"])
def test_the_manual_lists_exactly_what_is_exported(module):
    section = (ROOT / "docs/python.md").read_text().split(f"## `{module}`\n")[1].split("\n## ")[0]
    assert sorted(re.findall(r"`(\w+)`", section)) == import_module(module).__all__


@pytest.mark.parametrize(
    "module", ["dayjob", "dayjob.models", "dayjob.never", "dayjob.worlds", "dayjob_services"]
)
def test_every_exported_name_is_pinned(module):
    exported = (dayjob.never if module == "dayjob.never" else import_module(module)).__all__
    assert {f"{module}.{name}" for name in exported} <= NAMES


def test_the_manual_imports_only_pinned_names():
    code = "".join(block for page in PAGES for block in blocks(page, "python"))
    imports = re.findall(r"from (dayjob[\w.]*) import (\([^)]*\)|.*)", code)
    used = {f"{module}.{name}" for module, names in imports for name in re.findall(r"\w+", names)}
    used |= set(re.findall(r"\bdayjob\.\w+(?=\()", code))
    assert used
    assert used <= NAMES


def test_editors_see_the_names_that_are_imported_on_first_use():
    tree = ast.parse(inspect.getsource(dayjob))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    seen = {each.asname: node.module for node in imports for each in node.names if each.asname}
    assert sorted(seen) == dayjob.__all__
    for name, module in seen.items():
        assert getattr(dayjob, name) is getattr(import_module(module), name)
        # Importing a submodule of that name would replace it.
        assert find_spec(f"dayjob.{name}") is None
    assert set(seen) <= set(dir(dayjob))
