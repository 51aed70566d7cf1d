"""JQL: a query's text becomes a choice of issues, and their order."""

import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from dateutil.relativedelta import relativedelta

from dayjob_services.core import InvalidError, Record, TooLargeError, UnsupportedError, no_such
from dayjob_services.jira.documents import text_of
from dayjob_services.jira.fields import plain
from dayjob_services.jira.site import PRIORITIES, Site

MAX_CHARACTERS = 10_000
MAX_DEPTH = 50
_GRAMMAR = r"""
start: [either] ("order"i "by"i sort ("," sort)*)?
sort: text [ASC | DESC]
?either: both (("or"i | "||") both)*
?both: term (("and"i | "&&") term)*
?term: "not"i term -> negated | "(" either ")" | clause
clause: text operator (value | "(" value ("," value)* ")")
!operator: "=" | "!=" | "~" | "!~" | "<" | "<=" | ">" | ">=" | "not"i? "in"i | "is"i "not"i?
?value: text | WORD "(" [text] ")" -> function
?text: WORD | QUOTED
ASC: "asc"i
DESC: "desc"i
WORD: /[^\s"'(),=!~<>&|]+/
QUOTED: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/
%ignore /\s+/
"""
_ALIASES = {"type": "issuetype", "due": "duedate", "issuekey": "key", "issue": "key", "id": "key"}
_ALIASES |= {"createddate": "created", "updateddate": "updated", "component": "components"}
_DERIVED = ("key", "text", "statuscategory")
_TIMES = ("created", "updated", "duedate", "resolutiondate")
_IDENTIFIERS = ("id", "key", "name", "value", "accountId", "emailAddress", "displayName")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks", "M": "months", "y": "years"}
_URGENCY = {name.casefold(): -rank for rank, name in enumerate(PRIORITIES)}
_Test = Callable[[Record], bool]


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _parse(jql: str) -> Any:
    from lark import UnexpectedInput

    if len(jql) > MAX_CHARACTERS:
        raise TooLargeError(f"The query has more than {MAX_CHARACTERS} characters.")
    try:
        return _parser().parse(jql)
    except UnexpectedInput as error:
        rest = jql[error.pos_in_stream or 0 :][:40]
        raise InvalidError(
            f"Error in the JQL query at {rest!r}. Write it like: project = OPS AND status != "
            '"In Progress" AND text ~ "invoice" ORDER BY created. WAS and CHANGED are unsupported.'
        ) from None


def _unquoted(token: Any) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.type == "QUOTED" else str(token)


class Search:
    def __init__(self, site: Site, now: datetime) -> None:
        self._site = site
        self._now = now

    def run(self, jql: str, issues: list[Record]) -> list[Record]:
        """The issues that match. With no ORDER BY they keep their order."""
        condition, *sorts = _parse(jql).children
        found = list(filter(self._test(condition, 0), issues) if condition else issues)
        for sort in reversed(sorts):
            name, direction = sort.children
            field = self._field(name)
            ranks = {x["key"]: [self._rank(field, v) for v in _values(x, field)] for x in found}
            descending = direction is not None and direction.type == "DESC"
            found.sort(key=lambda x: (not ranks[x["key"]], ranks[x["key"]]), reverse=descending)
        return found

    def _test(self, node: Any, depth: int) -> _Test:
        if depth > MAX_DEPTH:
            raise TooLargeError(f"The query is nested more than {MAX_DEPTH} deep.")
        if node.data == "clause":
            return self._clause(*node.children)
        tests = [self._test(child, depth + 1) for child in node.children]
        if node.data == "negated":
            return lambda issue: not tests[0](issue)
        combine = any if node.data == "either" else all
        return lambda issue: combine(test(issue) for test in tests)

    def _field(self, token: Any) -> str:
        name = re.sub(r"^cf\[(\d+)]$", r"customfield_\1", _unquoted(token).casefold())
        field = self._site.field_id(name) or _ALIASES.get(name, name)
        if field not in (names := self._site.field_names()) and field not in _DERIVED:
            raise InvalidError(no_such("field", name, [*names.values(), *_DERIVED]))
        return field

    def _clause(self, name: Any, signs: Any, *operands: Any) -> _Test:
        field, sign = self._field(name), " ".join(signs.children).lower()
        wanted = [self._operand(field, each) for each in operands]
        if sign.startswith("is") and wanted != [None]:
            raise InvalidError("IS and IS NOT take only EMPTY.")
        if len(wanted) > 1 and not sign.endswith("in"):
            raise InvalidError(f"{sign} takes one value. Use IN for a list.")
        negative = sign in ("!=", "!~", "not in", "is not")

        def test(issue: Record) -> bool:
            if not (values := _values(issue, field)):
                # As in Jira, `assignee != sam` leaves out the unassigned issues.
                return None in wanted and not negative
            given = (each for each in wanted if each is not None)
            return negative != any(self._holds(field, sign, values, each) for each in given)

        return test

    def _holds(self, field: str, sign: str, values: list[Any], wanted: str) -> bool:
        if sign.endswith("~"):
            return _contains(" ".join(str(plain(each)) for each in values), wanted)
        if sign in _ORDERS or field in _TIMES:
            compare, limit = _ORDERS.get(sign, operator.eq), self._rank(field, wanted)
            ranks = (self._rank(field, each) for each in values)
            return any(rank[0] == limit[0] and compare(rank, limit) for rank in ranks)
        return any(_is(each, wanted) for each in values)

    def _operand(self, field: str, node: Any) -> str | None:
        if not isinstance(node, str):
            name, argument = node.children
            return self._function(name.lower(), _unquoted(argument) if argument else "")
        text = _unquoted(node)
        if text == node and text.lower() in ("empty", "null"):
            return None
        if field == "resolution" and text.lower() == "unresolved":
            return None
        if field == "project":
            return str(self._site.project(text)["key"])
        if _shift(text) is not None and not text.lstrip("+-").isdigit() and field in _TIMES:
            return (self._now + (_shift(text) or timedelta())).isoformat()
        if field in _TIMES and not self._time(text):
            raise InvalidError(f"{text[:40]!r} is no time. Write 2026-03-19 or -7d.")
        return text

    def _function(self, name: str, argument: str) -> str:
        if name == "currentuser":
            return str(self._site.agent["accountId"])
        if name == "now":
            return self._now.isoformat()
        if not (found := re.fullmatch(r"(start|end)of(day|week|month|year)", name)):
            raise UnsupportedError(f"The JQL function {name[:40]}() is not supported.")
        day = self._now.replace(hour=0, minute=0, second=0, microsecond=0)
        start, unit = {
            "day": (day, "d"),
            "week": (day - timedelta(days=day.isoweekday() % 7), "w"),
            "month": (day.replace(day=1), "M"),
            "year": (day.replace(month=1, day=1), "y"),
        }[found[2]]
        if (shift := _shift(argument or "0", unit)) is None:
            raise InvalidError(f'{name}() takes a shift such as -1 or "-3d".')
        if found[1] == "end":
            shift += relativedelta(seconds=-1) + (_shift("1", unit) or timedelta())
        return (start + shift).isoformat()

    def _time(self, text: str) -> datetime | None:
        try:
            time = datetime.fromisoformat(text.replace("/", "-"))
        except ValueError:
            return None
        return time if time.tzinfo else time.replace(tzinfo=self._now.tzinfo)

    def _rank(self, field: str, value: Any) -> tuple[str, Any]:
        """A kind, and what orders values of that kind."""
        text = str(plain(value)).casefold()
        if field == "priority" and text in _URGENCY:
            return "number", _URGENCY[text]
        if (number := _number(text)) is not None:
            return "number", number
        if time := self._time(text.upper()):
            return "time", time
        if field == "key" and (key := re.fullmatch(r"(.+)-([0-9]{1,18})", text)):
            return f"key {key[1]}", int(key[2])
        return "text", text


def _shift(text: str, unit: str = "m") -> relativedelta | None:
    found = re.fullmatch(r"([+-]?[0-9]{1,4})([mhdwMy]?)", text)
    if not found or ((found[2] or unit) == "y" and abs(int(found[1])) > 1000):
        return None
    amount: dict[str, Any] = {_UNITS[found[2] or unit]: int(found[1])}
    return relativedelta(**amount)


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else None


def _values(issue: Record, field: str) -> list[Any]:
    fields = issue["fields"]
    category = fields["status"].get("statusCategory") or {}
    value = fields.get(field)
    if field == "key":
        value = {"key": issue["key"], "id": issue["id"]}
    elif field == "statuscategory":
        value = {key: category[key] for key in ("name", "id") if key in category}
        value |= {"value": category.get("key")}
    elif field == "resolution" and not value and category.get("key") == "done":
        value = "Done"
    elif field == "comment":
        value = [text_of(comment["body"]) for comment in fields["comment"]["comments"]]
    elif field == "text":
        texts = [x for key, x in fields.items() if isinstance(x, str) and key not in _TIMES]
        value = [*texts, fields.get("description"), *_values(issue, "comment")]
    return [x for x in (value if isinstance(value, list) else [value]) if x not in (None, "")]


def _is(value: Any, wanted: str) -> bool:
    if isinstance(value, dict):
        return any(_is(value[key], wanted) for key in _IDENTIFIERS if key in value)
    if isinstance(value, int | float) and value == _number(wanted):
        return True
    return str(value).casefold() == wanted.casefold()


def _contains(text: str, wanted: str) -> bool:
    """Every word, or phrase in double quotes, occurs."""
    terms = re.findall(r'"([^"]+)"|([^\s"*]+)', wanted.casefold())
    return all((phrase or word) in text.casefold() for phrase, word in terms)
