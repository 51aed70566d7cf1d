"""Time zones by their IANA names, the same on every host."""

from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from dayjob_services.core.errors import InvalidError, no_such


@cache
def _zone_names() -> dict[str, str]:
    # The package's list, because the host's has names such as `localtime`.
    names = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return {name.casefold(): name for name in names}


def find_zone(name: str) -> ZoneInfo | None:
    """The zone with this IANA name, in any letter case."""
    known = _zone_names().get(name.strip().casefold())
    return ZoneInfo(known) if known else None


def named_zone(name: str) -> ZoneInfo:
    """Like `find_zone`, but raises `InvalidError`."""
    if zone := find_zone(name):
        return zone
    unknown = no_such("time zone", name, _zone_names().values())
    raise InvalidError(f"{unknown} Use an IANA name such as Europe/Berlin.")
