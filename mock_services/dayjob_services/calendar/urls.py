"""Where CalDAV clients find the server, its calendars and their events."""

from urllib.parse import quote

from dayjob_services.calendar.events import Calendar

HOST = "radicale"
PORT = 5232
USER = "benchmark"
SERVER = f"http://{HOST}:{PORT}"
HOME = f"/{USER}/"


def calendar_path(calendar: Calendar) -> str:
    return f"{HOME}{quote(calendar.id, safe='')}/"


def event_path(calendar: Calendar, resource: str) -> str:
    return calendar_path(calendar) + quote(resource, safe="")
