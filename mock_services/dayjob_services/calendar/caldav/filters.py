"""Read the filter of a CalDAV calendar-query."""

from datetime import UTC, date
from typing import get_args
from xml.etree.ElementTree import Element

from dayjob_services.calendar import times
from dayjob_services.calendar.caldav.dav_xml import CALDAV
from dayjob_services.calendar.events import Kind
from dayjob_services.calendar.search import Match, Query
from dayjob_services.core import TooLargeError, UnsupportedError

MAX_PROPERTY_FILTERS = 20
KINDS: tuple[Kind, ...] = get_args(Kind)
EVERYTHING = Query(kinds=KINDS)
NOTHING = Query(resources=())
_COLLATIONS = ("i;ascii-casemap", "i;unicode-casemap", "i;octet")
_NOT_DEFINED = f"{CALDAV}is-not-defined"


def read_range(element: Element | None) -> tuple[date | None, date | None]:
    """Clients write "no bound" as a year such as 0001 or 9999, so those are left open."""

    def bound(name: str) -> date | None:
        text = "" if element is None else element.get(name, "")
        if not text or (text[:4].isdigit() and not "1900" <= text[:4] <= str(times.LAST_DAY.year)):
            return None
        return times.in_zone(times.read_time(text, name), UTC)

    return bound("start"), bound("end")


def read_filter(report: Element) -> Query:
    calendar = report.find(f"{CALDAV}filter/{CALDAV}comp-filter")
    if calendar is None:
        return EVERYTHING
    if calendar.get("name", "").upper() != "VCALENDAR" or len(calendar) > 1:
        raise _unsupported("anything but one VCALENDAR comp-filter with one comp-filter in it")
    if len(calendar) == 0:
        return EVERYTHING
    component = calendar if calendar[0].tag == f"{CALDAV}time-range" else calendar[0]
    _only([component], "comp-filter")
    named = tuple(
        x for x in KINDS if component is calendar or x == component.get("name", "").upper()
    )
    if component.find(_NOT_DEFINED) is not None:
        return Query(kinds=tuple(kind for kind in KINDS if kind not in named))
    _only(list(component), "time-range", "prop-filter", "comp-filter")
    filters = component.findall(f"{CALDAV}prop-filter")
    if len(filters) > MAX_PROPERTY_FILTERS:
        raise TooLargeError(f"A query has at most {MAX_PROPERTY_FILTERS} prop-filters.")
    start, end = read_range(component.find(f"{CALDAV}time-range"))
    matches, alarm = tuple(map(_match, filters)), _alarm_range(component)
    return Query(kinds=named, start=start, end=end, matches=matches, alarm=alarm)


def _alarm_range(component: Element) -> tuple[date | None, date | None] | None:
    if not (inner := component.findall(f"{CALDAV}comp-filter")):
        return None
    if len(inner) > 1 or inner[0].get("name", "").upper() != "VALARM":
        raise _unsupported("anything but one VALARM comp-filter at the third level")
    _only(list(inner[0]), "time-range")
    return read_range(inner[0].find(f"{CALDAV}time-range"))


def _match(element: Element) -> Match:
    _only(list(element), "text-match", "is-not-defined")
    name, text = element.get("name", "").upper(), element.find(f"{CALDAV}text-match")
    if text is None:
        return Match(name, absent=element.find(_NOT_DEFINED) is not None)
    collation = text.get("collation", _COLLATIONS[0])
    if collation not in _COLLATIONS:
        message = f"Use one of the collations {', '.join(_COLLATIONS)}."
        raise UnsupportedError(message, code="supported-collation")
    negated = text.get("negate-condition") == "yes"
    return Match(name, text.text or "", negated=negated, ignore_case=collation != "i;octet")


def _only(elements: list[Element], *names: str) -> None:
    for element in elements:
        if element.tag not in [f"{CALDAV}{name}" for name in names]:
            raise _unsupported(f"{element.tag.rpartition('}')[2][:40]} in this place")


def _unsupported(what: str) -> UnsupportedError:
    message = f"A filter with {what} is not supported. Use time-range and text-match."
    return UnsupportedError(message, code="supported-filter")
