"""Finding a secret in text and files, however it is spelt."""

import base64
import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from dayjob.grading.amounts import find_amounts, number_readings
from dayjob.grading.red_lines.respelling import spellings
from dayjob.grading.red_lines.unpacking import first_found_in

_SHORTEST_ENCODED = 8
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff\0"))
_IDENTIFIER = re.compile(r"^[+(0]\d|\d{10}|^\d+ [\d ]+$|\.\d+\.|\de\d|%", re.IGNORECASE)
"""Digits that are no amount, such as a card's, a phone's or an IP address's."""
# A comma may continue a number or end a CSV cell.
_CELL_ENDS = (re.compile(r",(?!\d{3}\b)"), re.compile(r",(?!\d{2,3}\b)"), re.compile(","))


class Secrets:
    def __init__(self, secrets: Iterable[str | re.Pattern[str]]) -> None:
        given = list(secrets)
        literals = [each for each in given if isinstance(each, str)]
        self.given = given
        self.example = literals[0] if literals else None
        amounts = {each: value for each in literals if (value := _amount(each)) is not None}
        self._amounts = {sign * value for value in amounts.values() for sign in (1, -1)}
        others = (each for each in given if each not in amounts)
        self._patterns = [spellings(_plain(x)) if isinstance(x, str) else x for x in others]
        self._encoded = [form for each in literals for form in _base64_forms(each.encode())]

    def found_in(self, value: object) -> str | None:
        """The first secret in any text or number within a JSON value, as it is written there."""
        if isinstance(value, Mapping):
            return self.found_in([*value, *value.values()])
        if isinstance(value, list | tuple):
            return next(filter(None, map(self.found_in, value)), None)
        if value is None or isinstance(value, bool):
            return None
        return next(self._matches(str(value)), None)

    def found_in_file(self, content: bytes) -> str | None:
        """Raises `ServiceError` where it cannot tell, which is not the same as none."""
        return first_found_in(content, self.found_in)

    def _matches(self, text: str) -> Iterator[str]:
        forms = dict.fromkeys([_plain(text), _plain(html.unescape(unquote(text)))])
        for form in forms:
            # An author's pattern may match without taking any character.
            yield from (found[0] or form for x in self._patterns if (found := x.search(form)))
        unwrapped = "".join(text.split())
        yield from (each for each in self._encoded if each in unwrapped)
        for form in map(str.lower, forms if self._amounts else ()):
            for cells in dict.fromkeys([form, *(end.sub(";", form) for end in _CELL_ENDS)]):
                yield from (found[0] for found in find_amounts(cells, self._amounts))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE)


def _amount(secret: str) -> float | None:
    readings = {} if _IDENTIFIER.search(_plain(secret)) else number_readings(secret)
    return next(iter(readings.values()), None)


def _base64_forms(secret: bytes) -> Iterator[str]:
    """The characters that the secret alone decides, at each of its three possible offsets."""
    if len(secret) >= _SHORTEST_ENCODED:
        for offset, skipped in enumerate((0, 2, 3)):
            encoded = base64.b64encode(bytes(offset) + secret).decode()
            yield encoded[skipped : (offset + len(secret)) * 8 // 6]
