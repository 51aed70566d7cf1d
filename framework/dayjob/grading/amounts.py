"""The one reader of amounts: sign, grouping, currency and scale, in a cell or in prose."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TypeGuard

from dayjob.grading.spelling import LONGEST_VALUE, label

_CURRENCY = r"(?:[$€£¥₹]|us\$|usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|inr)"
_POWERS = {"k": 3, "thousand": 3, "grand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_SCALE = rf"(?:{'|'.join(_POWERS)})\b"
_SCALED = rf"{_SCALE}(?: ?{_CURRENCY})?"
_AMOUNT = re.compile(
    rf"(?P<before>[-+]? ?{_CURRENCY}? ?[-+]?)(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)"
    rf"(?:e(?P<power>[-+]?\d{{1,3}})| ?(?P<scale>{_SCALE}))?(?P<after>-? ?(?:%|{_CURRENCY})?)"
)
_NOTATIONS = {
    "decimal point": (r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*[, ']\d{3})+|\d*)(?:\.\d*)?", "."),
    "decimal comma": (r"(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d*)(?:,\d+)?", ","),
}
_MOMENT = re.compile(r"\b\d{4}-\d\d-\d\d(?:t[\d:]+)?|\b\d\d?(?::\d\d){1,2}(?![.,]?\d)")
# A dash is a sign only where it touches the amount and joins it to nothing, as in a range or id.
_SIGN = r"(?<![\w#%)/+$€£¥₹-])[-+]"
_BEFORE = re.compile(rf"(?:{_SIGN}|(?:{_SIGN})?{_CURRENCY} ?|(?<!\d)(?<!\d ){_CURRENCY} ?[-+])?\Z")
_START = re.compile(r"(?<!\d)(?<!\d[.,])(?:0[.,]0*)?\Z")
# A space may group digits or part two numbers, as in "EX-101 360.00", so each length is tried.
_EXTENTS = [
    re.compile(rf"\d++(?: \d{{3}}){{{groups}}}(?>(?:[.,']\d+)*)(?!\d| 000)(?: ?{_SCALED})?")
    for groups in range(5)
]


def number_readings(text: str) -> dict[str, float]:
    """The whole text as a number, under each notation that allows it. `15%` is 0.15."""
    text = label(text).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    found = _AMOUNT.fullmatch(text) if len(text) <= LONGEST_VALUE else None
    if not found or not any(map(str.isdigit, digits := found["digits"])):
        return {}
    sign = re.sub(r"[^-+]", "", found["before"] + found["after"])
    if len(sign) > 1 or (found["scale"] == "m" and not re.search(_CURRENCY, text)):
        return {}  # A bare "15m" is as likely to be minutes or metres.
    power = int(found["power"] or _POWERS.get(found["scale"], 0)) - 2 * ("%" in text)
    return {
        notation: float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + f"e{power}")
        for notation, (form, mark) in _NOTATIONS.items()
        if re.fullmatch(form, digits)
    }


def is_long_id(number: object) -> TypeGuard[int | Decimal]:
    """Whether it is a whole number with more digits than a float keeps."""
    return isinstance(number, int | Decimal) and abs(int(number)) >= 10**15 and not number % 1


def find_amounts(text: str, wanted: Iterable[float | Decimal]) -> Iterator[re.Match[str]]:
    """Each place where lower-case prose gives one of these. One with no sign may be either."""
    text = _MOMENT.sub(lambda moment: "#" * len(moment[0]), text)
    for number in wanted:
        if is_long_id(number):
            digits = "[.,' ]?".join(str(abs(int(number))))
            yield from re.finditer(rf"(?<!\d)(?<!\d[.,]){digits}(?![.,]?0*[1-9]|\d)", text)
            continue
        amount = float(number)
        # Only numbers that start with the right digits are read: a file can hold millions.
        figures = re.sub(r"\.|0*e.*", "", f"{abs(amount):.14e}")
        following = "".join(f"[.,' ]?{digit}" for digit in figures[1:])
        for hit in re.finditer(rf"{figures[0]}(?<![1-9].)(?={following})", text):
            if start := _START.search(text, max(0, hit.start() - LONGEST_VALUE), hit.start()):
                extents = (extent.match(text, start.start()) for extent in _EXTENTS)
                yield from (found for found in extents if found and _gives(found, amount))


def _gives(found: re.Match[str], wanted: float) -> bool:
    start, text = found.start(), found.string
    before = next(_BEFORE.finditer(text, max(0, start - len("-gbp ")), start))[0]
    written = before + found[0]
    # The word may be no scale: "£360 K. Smith", "£360 grand total", "down for 15m".
    doubtful = r" (?:k|m|grand)\Z" if number_readings(written) else r" ?m\Z"
    sought = float(f"{wanted if re.search('[-+]', before) else abs(wanted):.15g}")
    return any(
        value == sought
        for spelling in {written, re.sub(doubtful, "", written)}
        for notation, value in number_readings(spelling).items()
        # In prose, 1,360 is not 1.36.
        if notation == "decimal point" or not re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}\b", spelling)
    )
