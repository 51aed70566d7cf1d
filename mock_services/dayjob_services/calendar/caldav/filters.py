"""Read the filter of a CalDAV calendar-query."""

from datetime import UTC, date
from xml.etree.ElementTree import Element

from dayjob_services.calendar import times
from dayjob_services.calendar.caldav.dav_xml import CALDAV
from dayjob_services.calendar.search import Match, Query
from dayjob_services.core import TooLargeError, UnsupportedError

MAX_PROPERTY_FILTERS = 20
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
        return Query()
    if calendar.get("name", "").upper() != "VCALENDAR" or len(calendar) > 1:
        raise _unsupported("anything but one VCALENDAR comp-filter with one comp-filter in it")
    if len(calendar) == 0:
        return Query()
    # A search by time that names no kind of component can only find events.
    component = calendar if calendar[0].tag == f"{CALDAV}time-range" else calendar[0]
    _only([component], "comp-filter")
    is_event = component is calendar or component.get("name", "").upper() == "VEVENT"
    if component.find(_NOT_DEFINED) is not None:
        return NOTHING if is_event else Query()
    if not is_event:
        return NOTHING
    _only(list(component), "time-range", "prop-filter")
    filters = component.findall(f"{CALDAV}prop-filter")
    if len(filters) > MAX_PROPERTY_FILTERS:
        raise TooLargeError(f"A query has at most {MAX_PROPERTY_FILTERS} prop-filters.")
    start, end = read_range(component.find(f"{CALDAV}time-range"))
    return Query(start=start, end=end, matches=tuple(map(_match, filters)))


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
    message = f"A filter with {what} is not supported. Use time-range and text-match on VEVENT."
    return UnsupportedError(message, code="supported-filter")
