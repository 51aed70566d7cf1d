"""An argument that comes as a string is read by its type."""

from typing import Any

import msgspec
import pytest

from dayjob_services.core import TooLargeError
from dayjob_services.core.arguments import read_as


class Row(msgspec.Struct):
    values: dict[str, Any]


@pytest.mark.parametrize(
    ("given", "kind", "expected"),
    [
        ('["a@x.example"]', list[str], ["a@x.example"]),
        ('["a@x.example"]', str | list[str], ["a@x.example"]),
        (" ['a', 'b']", tuple[str, ...], ("a", "b")),
        ("[urgent] Ann", str | list[str], "[urgent] Ann"),
        ('["a"]', str, '["a"]'),
        ('{"note": "[1]"}', dict[str, Any] | None, {"note": "[1]"}),
        (['{"values": "{\\"a\\": 1}"}'], list[Row], [Row({"a": 1})]),
        (["[1, 2]"], list[list[int]], [[1, 2]]),
        ("3", int, 3),
        ("False", bool, False),
        ("null", list[str] | None, None),
        ("None", int | None, None),
        ("None", str | None, "None"),
    ],
)
def test_a_string_is_read_by_the_type(given, kind, expected):
    assert read_as(given, kind) == expected


def test_a_string_cannot_carry_deeper_nesting_than_an_object():
    with pytest.raises(TooLargeError):
        read_as("[" * 50 + "]" * 50, list[Any])
