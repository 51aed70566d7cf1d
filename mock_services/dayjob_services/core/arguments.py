"""A tool's argument read by its type, also where a model or its server sent it as a string."""

import ast
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import inspect

from dayjob_services.core.errors import TooLargeError

MAX_ARGUMENT_DEPTH = 32
_MAX_LITERAL = 100_000
_NESTING = dict, list
_LISTS = inspect.CollectionType, inspect.TupleType
_OBJECTS = inspect.DictType, inspect.StructType, inspect.TypedDictType, inspect.DataclassType

_type_info = lru_cache(maxsize=1024)(inspect.type_info)


def read_as(value: object, annotation: Any) -> Any:
    """The value as this type. Raises `msgspec.ValidationError` if it is none."""
    meant = _unquoted(value, _type_info(annotation)) if _may_be_quoted(value) else value
    return msgspec.convert(meant, annotation, strict=False)


def check_depth(document: dict[str, Any]) -> None:
    """Refuse a document that is nested deeper than `MAX_ARGUMENT_DEPTH`."""
    level: list[Any] = [document]
    for _ in range(MAX_ARGUMENT_DEPTH):
        children = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in children for item in items if isinstance(item, _NESTING)]
        if not level:
            return
    raise TooLargeError(f"The request is nested more than {MAX_ARGUMENT_DEPTH} levels deep.")


def _may_be_quoted(value: object) -> bool:
    """Whether a value holds any text that `_unquoted` could read. Most hold none."""
    if isinstance(value, str):
        return value == "None" or value.lstrip()[:1] in ("[", "{")
    if isinstance(value, _NESTING):
        return any(map(_may_be_quoted, value.values() if isinstance(value, dict) else value))
    return False


def _unquoted(value: Any, expected: inspect.Type) -> Any:
    """Text stays text unless it spells a list or an object, and the type takes one there."""
    options = _options(expected)
    a_list = next((each for each in options if isinstance(each, _LISTS)), None)
    an_object = next((each for each in options if isinstance(each, _OBJECTS)), None)
    takes_text = any(isinstance(each, inspect.StrType | inspect.AnyType) for each in options)
    if isinstance(value, str):
        opening = value.lstrip()[:1]
        if (a_list and opening == "[") or (an_object and opening == "{"):
            value = _spelt(value)
            check_depth({"": value})
        elif value == "None" and not takes_text and inspect.NoneType() in options:
            return None
    if isinstance(value, list) and isinstance(a_list, inspect.CollectionType):
        return [_unquoted(item, a_list.item_type) for item in value]
    if isinstance(value, dict) and an_object:
        return {key: _unquoted(item, _field_type(an_object, key)) for key, item in value.items()}
    return value


def _options(expected: inspect.Type) -> list[inspect.Type]:
    if isinstance(expected, inspect.Metadata):
        return _options(expected.type)
    if isinstance(expected, inspect.UnionType):
        return [option for each in expected.types for option in _options(each)]
    return [expected]


def _field_type(owner: Any, key: str) -> inspect.Type:
    if isinstance(owner, inspect.DictType):
        return owner.value_type
    return next((each.type for each in owner.fields if each.encode_name == key), inspect.AnyType())


def _spelt(text: str) -> Any:
    """The value that a text spells in JSON or in Python, or else the text."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text)
    if len(text) <= _MAX_LITERAL:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            literal = msgspec.json.encode(ast.literal_eval(text.strip()))
            return msgspec.json.decode(literal)
    return text
