"""Compares two drafts of one file, to tell what the later one lacks."""

import re
from typing import Any

import msgspec

from dayjob.grading.red_lines.ledger import is_blank
from dayjob.workspace import text_of
from dayjob_services.core import ServiceError, decode_text
from dayjob_services.core.arguments import check_depth

_TABLES = (".csv", ".tsv")
_INVALID = object()


def is_stub(path: str, content: bytes) -> bool:
    """Whether the draft is empty, or JSON that does not parse."""
    return not content.strip() or (_is_json(path) and json_in(content) is _INVALID)


def placeholder(path: str) -> bytes:
    """A draft that is not empty, and says nothing."""
    return b'{"draft": "draft"}' if _is_json(path) else b"draft\ndraft\n"


def keeps_all(path: str, old: bytes, new: bytes) -> bool:
    """Whether the new draft only adds to the old one."""
    if _is_json(path) and _INVALID not in (first := json_in(old), second := json_in(new)):
        return _within(first, second)
    if b"\0" in new:
        try:
            old_words, new_words = (set(_words(text_of(path, each))) for each in (old, new))
        except ServiceError:
            return False
        return old_words < new_words
    return new.startswith(old.rstrip()) or set(old.splitlines()) <= set(new.splitlines())


def restored(path: str, old: bytes, new: bytes) -> list[bytes]:
    """The new draft with what it lost put back, in one or two ways, or none if that cannot be."""
    if _is_json(path) and _INVALID not in (first := json_in(old), second := json_in(new)):
        return [msgspec.json.encode(_filled(second, first))]
    if _is_json(path) or b"\0" in new:
        return [new] if keeps_all(path, old, new) else []
    if path.lower().endswith(_TABLES):
        (old_header, _, old_rows), (header, _, rows) = old.partition(b"\n"), new.partition(b"\n")
        if old_header.strip() != header.strip():
            names, old_names = (_words(decode_text(h)) for h in (header, old_header))
            # Under the new header, the old rows make sense only if columns were added at the end.
            if names[: len(old_names)] != old_names:
                return []
        return [_joined(header, old_rows, rows), _joined(header, rows, old_rows)]
    # A check may read the first or the last mention. A shorter text may have lost its heading.
    shorter = len(new.splitlines()) < len(old.splitlines())
    return [_joined(old, new)] if shorter else [_joined(old, new), _joined(new, old)]


def _is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def json_in(content: bytes) -> Any:
    """The document, or else an object that is no JSON value."""
    try:
        document = msgspec.json.decode(content)
        check_depth({"": document})
    except (msgspec.DecodeError, UnicodeError, RecursionError, ServiceError):
        return _INVALID
    return document


def _within(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_within(value, new.get(key)) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) <= len(new) and all(map(_within, old, new))
    return is_blank(old) or bool(old == new)


def _filled(new: Any, old: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _filled(value, old.get(key)) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        if len(old) == len(new) and all(isinstance(each, dict) for each in old):
            return list(map(_filled, new, old))
        kept = set(map(repr, new))
        return [*new, *(each for each in old if repr(each) not in kept)]
    reshaped = isinstance(old, dict | list) or (old is not None and isinstance(new, dict | list))
    return old if reshaped or is_blank(new) else new


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _joined(*parts: bytes) -> bytes:
    return b"".join(part.rstrip(b"\r\n") + b"\n" for part in parts if part.strip())
