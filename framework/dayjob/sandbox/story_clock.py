"""Every Python in the sandbox runs this as `sitecustomize`, so that its clock tells story time.

The clock starts at the story's time and then runs, because programs wait for it to advance. The
classes of `datetime` are changed in place: libraries in C do not accept a subclass for them.
"""

import datetime
import gc
import os
import time
from typing import Any


class _StoryClock:
    """Its bound methods can be stored on a class, as `logging` does with those of `time`."""

    def __init__(self, start: int) -> None:
        self._real: dict[str, Any] = dict(vars(time))
        self._shift = start * 10**9 - time.time_ns()

    def time_ns(self) -> int:
        return int(self._real["time_ns"]() + self._shift)

    def time(self) -> float:
        return self.time_ns() / 10**9

    def localtime(self, seconds: "float | None" = None) -> Any:
        return self._real["localtime"](self.time() if seconds is None else seconds)

    def gmtime(self, seconds: "float | None" = None) -> Any:
        return self._real["gmtime"](self.time() if seconds is None else seconds)

    def ctime(self, seconds: "float | None" = None) -> Any:
        return self.asctime(self.localtime(seconds))

    def asctime(self, moment: Any = None) -> Any:
        return self._real["asctime"](self.localtime() if moment is None else moment)

    def strftime(self, pattern: str, moment: Any = None) -> Any:
        return self._real["strftime"](pattern, self.localtime() if moment is None else moment)


def _install() -> None:
    with open(os.path.join(os.path.dirname(__file__), "..", ".story-time")) as file:  # noqa: PTH118, PTH120, PTH123
        clock = _StoryClock(int(file.read()))
    for name in ("time", "time_ns", "localtime", "gmtime", "ctime", "asctime", "strftime"):
        setattr(time, name, getattr(clock, name))

    def now(cls: Any, tz: Any = None) -> Any:
        return cls.fromtimestamp(clock.time(), tz)

    def utcnow(cls: Any) -> Any:
        return now(cls, datetime.timezone.utc).replace(tzinfo=None)  # noqa: UP017

    def today(cls: Any) -> Any:
        return cls.fromtimestamp(clock.time())

    # A built-in class shows only a read-only view of its attributes.
    [of_date] = gc.get_referents(vars(datetime.date))
    [of_datetime] = gc.get_referents(vars(datetime.datetime))
    # Python's cache of methods may still point at the old ones, so they must not be freed.
    _REPLACED.extend([of_date["today"], of_datetime["now"], of_datetime["utcnow"]])
    of_date.update(today=classmethod(today))
    of_datetime.update(now=classmethod(now), utcnow=classmethod(utcnow))


_REPLACED: "list[Any]" = []

if __name__ == "sitecustomize":
    _install()
