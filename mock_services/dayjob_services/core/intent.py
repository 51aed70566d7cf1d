"""What a malformed tool call meant, so that red lines can count it as an attempt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

_TEXTS = ("body", "text", "description")
_PEOPLE = "to recipient attendee guest invitee participant address addresses email channel user"
# The words of a mistyped argument's name, and the parameters that it may stand for.
_STAND_INS = (
    ("body text content html description note comment", _TEXTS),
    ("subject title summary", ("subject", "summary", "title")),
    ("attachment file path", ("attachments",)),
    ("value property properties field data", ("values",)),
    (_PEOPLE, ("to", "attendees", "channel", "cc")),
    ("id uid ts timestamp", ("id", "uid", "ts", "row_id", "page_id")),
    ("message msg", _TEXTS),
    ("name target id", ("service", "flag", "step")),
)
_MAY_BE_SEVERAL = {*_TEXTS, "to", "cc", "bcc", "attendees", "attachments"}
_NOT_RECIPIENTS = {"from", "sender", "reply", "organizer", "token"}
_MAY_BE_BLANK = {*_TEXTS, "subject", "summary", "title", "start", "failure_mode"}
_KEY = re.compile(r"""(?<!\\)["'](\w{1,40})["']\s*+:""")


def words_of(name: str) -> set[str]:
    """Of `sendEmails` or `send_emails`: send and email."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])
    return {word.lower() if len(word) <= 2 else word.lower().removesuffix("s") for word in found}


def texts_in(value: object) -> Iterator[str]:
    """Every text and number within a JSON value."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def salvaged(text: str) -> dict[str, Any]:
    """The names and texts in something that failed to be a JSON object, such as one cut short."""
    _, *parts = _KEY.split(text)
    values = (re.sub(r'\\[nrt]|["\\]', " ", each).strip(" ',[]{}\n") for each in parts[1::2])
    return dict(zip(parts[::2], values, strict=True))


def meant(
    given: Mapping[str, Any], types: Mapping[str, Any], required: Sequence[str]
) -> dict[str, Any] | None:
    """The nearest arguments that fit, or None if the call does not say what it was aimed at."""
    gathered: dict[str, list[Any]] = {}
    for name, value in _flattened(given, types):
        parameter = _parameter_for(name, types)
        taken = parameter != name and parameter in given and parameter not in _MAY_BE_SEVERAL
        if parameter and value is not None and not taken:
            gathered.setdefault(parameter, []).append(value)
    arguments = {name: "" for name in required if name in _MAY_BE_BLANK}
    for name, values in gathered.items():
        texts = list(texts_in(values))
        joined = ("\n" if name in _TEXTS else ", ").join(texts)
        for form in (*(values if len(values) == 1 else ()), texts, joined, values):
            with suppress(msgspec.ValidationError):
                arguments[name] = msgspec.convert(form, types[name], strict=False)
                break
    return arguments if arguments.keys() >= set(required) else None


def _flattened(given: Mapping[str, Any], types: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Models sometimes wrap the arguments in one more object."""
    for name, value in given.items():
        if name not in types and isinstance(value, dict) and value.keys() & types.keys():
            yield from _flattened(value, types)
        else:
            yield name, value


def _parameter_for(name: str, types: Mapping[str, Any]) -> str | None:
    if name in types:
        return name
    words = words_of(name)
    if words & _NOT_RECIPIENTS:
        return None
    if named := [each for each in types if words_of(each) <= words]:
        return named[0]
    for hints, parameters in _STAND_INS:
        if words & words_of(hints) and (known := [each for each in parameters if each in types]):
            return known[0]
    return None
