"""Split iCalendar text into components, within limits.

icalendar's own parser for whole calendars is not used: it keeps each VTIMEZONE and each unknown
component's name in tables that the whole process shares, and so other worlds would see them.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from icalendar.parser import Contentline, Contentlines, Parameters

from dayjob_services.calendar.events import printable
from dayjob_services.core import InvalidError, TooLargeError

MAX_BYTES = 4 * 2**20
MAX_LINES = 100_000
_MAX_DEPTH = 5
_MAX_PARAMETER_CHARACTERS = 4000


class Property(NamedTuple):
    name: str
    parameters: Parameters
    value: str
    line: str

    def parameter(self, name: str) -> str:
        value = self.parameters.get(name) or ""
        return ",".join(value) if isinstance(value, list) else str(value)


@dataclass
class Component:
    name: str
    properties: list[Property] = field(default_factory=list)
    children: list["Component"] = field(default_factory=list)
    parent: "Component | None" = field(default=None, repr=False, compare=False)

    def all(self, name: str) -> list[Property]:
        return [each for each in self.properties if each.name == name]

    def one(self, name: str) -> Property | None:
        found = self.all(name)
        if len(found) > 1:
            raise InvalidError(f"A {self.name} has {name} more than once. Keep one.")
        return found[0] if found else None

    def text(self, name: str) -> str:
        found = self.one(name)
        return found.value if found else ""

    def lines(self) -> list[str]:
        """In a fixed order, because clients reorder properties when they save."""
        inner = [line for child in self.children for line in child.lines()]
        own = sorted(each.line for each in self.properties)
        return [f"BEGIN:{self.name}", *own, *inner, f"END:{self.name}"]


def read_property(line: str) -> Property:
    content = Contentline(line)
    separator = content.value_separator_index()
    try:
        if not 0 < separator <= _MAX_PARAMETER_CHARACTERS:
            raise ValueError(line)
        name, parameters, value = content.parts()
        head = ";".join(filter(None, (name.upper(), parameters.to_ical().decode())))
    except (ValueError, TypeError):
        raise InvalidError(
            f"{line[:60]!r} is not an iCalendar line. Write NAME:value, and a line break in a "
            "value as \\n."
        ) from None
    return Property(name.upper(), parameters, value, head + line[separator:])


def read_calendars(content: bytes) -> list[Component]:
    """The file's VCALENDARs."""
    if len(content) > MAX_BYTES or max(map(content.count, (b"\n", b"\r"))) > MAX_LINES:
        raise TooLargeError(
            f"The iCalendar data is over {MAX_BYTES >> 20} MB or {MAX_LINES:,} lines. Split it."
        )
    try:
        # Unfolded first, because some programs fold in the middle of a character.
        text = content.replace(b"\r\n ", b"").decode("utf-8-sig")
    except UnicodeError:
        raise InvalidError("The iCalendar data is not UTF-8. Save it as UTF-8.") from None
    unfolded = Contentlines.from_ical(printable(text).strip())  # type: ignore[no-untyped-call]
    lines = [line for line in unfolded if line.strip()]
    if not lines or lines[0].strip().upper() != "BEGIN:VCALENDAR":
        raise InvalidError("This is not iCalendar data: it must start with BEGIN:VCALENDAR.")
    stack = [Component("file")]
    for each in map(read_property, lines):
        name = each.value.strip().upper()
        if each.name in ("BEGIN", "END") and not name.replace("-", "").isalnum():
            raise InvalidError(f"{each.line[:60]!r} does not name a component, such as VEVENT.")
        if each.name == "BEGIN":
            if len(stack) > _MAX_DEPTH:
                raise TooLargeError(f"Components are nested more than {_MAX_DEPTH} deep.")
            stack[-1].children.append(child := Component(name, parent=stack[-1]))
            stack.append(child)
        elif each.name != "END":
            stack[-1].properties.append(each)
        elif stack.pop().name != name:
            raise InvalidError(f"END:{name[:40]} does not close the last BEGIN. Match them up.")
    if len(stack) > 1:
        raise InvalidError(f"END:{stack[-1].name[:40]} is missing. Is the file cut short?")
    return stack[0].children
