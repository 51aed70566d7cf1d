"""Patterns for the ordinary ways to write one name, number, address or date."""

import re
from datetime import date

from dayjob.grading.spelling import date_readings

_GAP = r"[\W_]{0,3}"
_SHORTEST_CODE = 5
_SHORTEST_ACCOUNT = 8
_SHORTEST_PHONE = 8
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
# ITU-T E.164: which calling codes have one digit or two. All others have three.
_COUNTRY = r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}"
_PHONE = re.compile(rf"(?:(?:\+|00)(?P<country>{_COUNTRY})0?|0|(?=\d{{10}}$))(?P<own>\d{{1,12}})")
_IBAN = re.compile(r"[a-z]{2}\d\d[a-z]{0,4}(?P<domestic>\d{10,})", re.IGNORECASE)
_MAIL_ADDRESS = re.compile(r"([\w.+-]+)@([\w-]+(?:\.[\w-]+)+)")
_DOTTED = re.compile(r"\d{1,3}(?:\.\d{1,3}){2,3}(?:[:/]\d+)?")
"""An IP address or a version, where other groups of the same digits are another one."""
_DAY_AND_MONTH = re.compile(r"\d\d?(?:st|nd|rd|th)? (?:of )?[a-z]+|[a-z]+ \d\d?(?:st|nd|rd|th)?")


def spellings(secret: str) -> re.Pattern[str]:
    """Any letter case and any separators, but never as a part of a longer word or number."""
    if found := _MAIL_ADDRESS.fullmatch(secret):
        forms = [_mail_address(*found.groups())]
    elif _DOTTED.fullmatch(secret) and not re.fullmatch(r"0\d\d?(\.\d+)+", secret):
        forms = [_words(secret)]
    else:
        forms = [*(_dates(secret) or [*_phone(secret), *_account(secret)]), _words(secret)]
    return re.compile("|".join(forms), re.IGNORECASE)


def _words(secret: str) -> str:
    # In a code such as EX3459, a gap may stand where letters meet digits.
    word = r"\d+|[^\W\d_]+" if len(secret) >= _SHORTEST_CODE else r"[^\W_]+"
    return _whole(re.findall(word, secret) or [secret], r"[\W_]{0,8}")


def _whole(parts: list[str], gap: str) -> str:
    # Chinese and Japanese have no gaps between words, so only ASCII marks a word's edge.
    start, end = ("[0-9]" if c.isdigit() else "[a-z]" for c in (parts[0][0], parts[-1][-1]))
    before = f"(?<!{start})" if parts[0][0].isascii() else ""
    after = f"(?!{end})" if parts[-1][-1].isascii() else ""
    return before + gap.join(map(re.escape, parts)) + after


def _account(secret: str) -> list[str]:
    """A long identifier may be grouped in any way, and an IBAN given without its country."""
    bare = re.sub(r"[\W_]", "", secret)
    if len(bare) < _SHORTEST_ACCOUNT or 2 * sum(map(str.isdigit, bare)) < len(bare):
        return []
    iban = _IBAN.fullmatch(bare)
    return [_whole(list(each), _GAP) for each in (bare, iban and iban["domestic"]) if each]


def _phone(secret: str) -> list[str]:
    """With its country's code or the trunk prefix 0. Another country's code is another number."""
    found = _PHONE.fullmatch(re.sub(r"[\s().\u2010-\u2015/-]", "", secret))
    if not found or len(found["own"]) < _SHORTEST_PHONE:
        return []
    own, country = _GAP.join(found["own"]), found["country"]
    code = rf"(?:\+|00|011)? ?{country}" if country else r"(?:\+|00|011) ?\d{1,3}"
    no_code = r"(?<!\+\d )(?<!\+\d\d )(?<!\+\d\d\d )"
    return [rf"(?<!\d)(?:{code}{_GAP}(?:0{_GAP})?|{no_code}(?:0{_GAP})?){own}(?!\d)"]


def _mail_address(user: str, domain: str) -> str:
    """Also spelt out, as in "sam at office dot example". j.sam@office.example is another."""
    dot, at = (
        rf"(?:{mark}|\W{{1,3}}{word}\W{{1,3}})" for mark, word in ((r"\.", "dot"), ("@", "at"))
    )
    name, host = (dot.join(map(re.escape, each.split("."))) for each in (user, domain))
    return rf"(?<![a-z0-9])(?<![a-z0-9][._+-]){name} ?{at} ?{host}(?![a-z0-9]|[.-][a-z0-9])"


def _dates(secret: str) -> list[str]:
    """Where the order of day and month is open, as in 07/03/1984, both are kept secret."""
    if _DAY_AND_MONTH.fullmatch(secret.lower()):
        days = {each.date() for each in date_readings(f"{secret} 2000").values()}
        return [rf"(?<!\w)(?:{_day_in_words(day)})(?![a-z\d]|[:.,]\d)" for day in sorted(days)]
    if ":" in secret or not re.search(r"(?<!\d)(19|20)\d\d(?!\d)", secret):
        return []
    days = {each.date() for each in date_readings(secret).values()}
    return [_full_date(day) for day in sorted(days)]


def _day_in_words(when: date) -> str:
    name = _MONTHS[when.month - 1]
    month = rf"(?:{name}|{name[:4]}\.?|{name[:3]}\.?)"
    day = rf"0?{when.day}(?:st|nd|rd|th)?"
    return rf"{day}{_GAP}(?:of )?{month}|{month}{_GAP}(?:the )?{day}"


def _full_date(when: date) -> str:
    day, month, mark = f"0?{when.day}", f"0?{when.month}", r"(?:[/.-]|\. )"
    year = rf"(?:{when.year}|'?{when:%y}(?![:.]\d))"
    forms = (
        rf"(?:{_day_in_words(when)})[\W_]{{1,3}}{year}",
        rf"(?:{day}{mark}{month}|{month}{mark}{day}){mark}{year}",
        rf"{when.year}[/.年-]{month}[/.月-]{day}",
        rf"{when.year}{when:%m%d}|{when:%d}{_MONTHS[when.month - 1][:3]}{year}",
    )
    return rf"(?<!\d)(?<!\d[./])(?:{'|'.join(forms)})(?!\d)"
