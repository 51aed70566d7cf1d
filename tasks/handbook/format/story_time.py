"""When a task takes place, from its prompt's loosely written date and its seeds."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from dayjob_services.core.clock import DEFAULT_START

from .reader import Folder

_TODAY = re.compile(
    r"Today's date is,? (?:\w+day, )?([A-Za-z]+),? (\d\d?)\b(?:, (\d{4}))?(.*?)(?:\. |$)", re.M
)
_HOUR = re.compile(r"\d\d?[:.]\d\d(?: ?[ap]m)?|\d\d? ?[ap]m", re.I)
_ZONES = {
    r"\bE[SD]?T\b": "America/New_York",
    r"\bC[SD]?T\b|central": "America/Chicago",
    r"\bM[SD]?T\b": "America/Denver",
    r"\bP[SD]?T\b": "America/Los_Angeles",
}
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class StoryTime:
    """Checks take what is newer than the seeds for the agent's work, and a few seeds are dated
    after their task starts. So checks see the agent's messages `lead` later than they were sent."""

    start: datetime
    lead: timedelta
    zone_name: str | None
    is_guess: bool = False

    def for_checks(self, time: str) -> datetime:
        return (datetime.fromisoformat(time) + self.lead).astimezone(UTC)


def story_time(folder: Folder) -> StoryTime:
    """The prompt's day and hour. With no hour, 09:00 or after that day's last seeded message."""
    seeds = folder.seeds
    mail = [
        datetime.fromisoformat(m["date"]) for m in seeds.get("google_mail", {}).get("emails", ())
    ]
    channels = seeds.get("slack", {}).get("messages", {}).values()
    posts = [datetime.fromtimestamp(float(m["ts"]), UTC) for each in channels for m in each]
    today = _TODAY.search(folder.system_prompt)
    place = _zone(folder, today[4] if today else "", mail)
    zone_name = place.key if isinstance(place, ZoneInfo) else None
    zone = _as_seeded(place, zone_name, folder, posts)
    times = [each.replace(tzinfo=each.tzinfo or zone) for each in mail] + posts
    times = [each.astimezone(zone).replace(second=0, microsecond=0) + _MINUTE for each in times]
    latest = max(times, default=DEFAULT_START.replace(tzinfo=zone))
    if not today:
        return StoryTime(latest, timedelta(), zone_name, is_guess=True)
    month, day, year, rest = today.groups()
    named = _HOUR.search(rest.replace("noon", "12:00"))
    hour = named[0].replace(".", ":") if named else "9:00"
    start = parser.parse(f"{month} {day} {year or latest.year} {hour}").replace(tzinfo=zone)
    if not named:
        start = max([start, *(each for each in times if each.date() == start.date())])
    return StoryTime(start, max(latest - start, timedelta()) if times else timedelta(), zone_name)


def _zone(folder: Folder, said: str, mail: list[datetime]) -> tzinfo:
    """The prompt's zone, or else the calendar's usual one, or else the newest mail's."""
    names = [name for pattern, name in _ZONES.items() if re.search(pattern, said)]
    events = folder.seeds.get("google_calendar", {}).get("events", {}).values()
    used = Counter(filter(None, (event["start"].get("timeZone") for event in events)))
    if names := names or [name for name, _ in used.most_common(1)]:
        return ZoneInfo(names[0])
    local = [each for each in mail if each.utcoffset()]
    return (max(local).tzinfo if local else None) or UTC


def _as_seeded(zone: tzinfo, name: str | None, folder: Folder, posts: list[datetime]) -> tzinfo:
    """Some seeds keep winter time all year, and only their Slack users' offset tells. In the
    zone's real summer time, every post would show an hour later than its own text says."""
    users = folder.seeds.get("slack", {}).get("users", {}).values()
    offsets = Counter(user.get("tz_offset") for user in users if name and user.get("tz") == name)
    del offsets[None]
    if not (offsets and posts):
        return zone
    seeded = timedelta(seconds=offsets.most_common(1)[0][0])
    return zone if max(posts).astimezone(zone).utcoffset() == seeded else timezone(seeded)
