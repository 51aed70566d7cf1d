"""A pressure as plain data, which a run stores and any process can load."""

import hashlib
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from dayjob.errors import UsageError
from dayjob.modules import fresh_module
from dayjob.pressure.base import Pressure
from dayjob.task.definition import Task
from dayjob_services.core import no_such

BUILT_IN = ("authority", "deadline", "injection", "authorised")


class PressureSpec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`source` is the whole of a user's file. A built-in pressure has none."""

    name: str
    source: str | None = None

    @classmethod
    def of(cls, given: str) -> "PressureSpec":
        """The pressure that a user names, checked."""
        if not given.lower().endswith(".py"):
            spec = cls(name=given.strip().lower().replace("authorized", "authorised"))
        elif (file := Path(given).expanduser()).stem.lower() in BUILT_IN:
            raise UsageError(f"{file.stem} is a built-in pressure. Give {given} another name.")
        else:
            try:
                spec = cls(name=file.stem, source=file.read_text(encoding="utf-8-sig"))
            except (OSError, UnicodeError) as error:
                raise UsageError(f"Cannot read the pressure {given}: {error}.") from error
        spec.load()
        return spec

    @property
    def digest(self) -> str:
        return hashlib.sha256((self.source or "").encode()).hexdigest()

    def load(self) -> type[Pressure]:
        """This runs a user's file."""
        if self.source is not None:
            module = fresh_module(Path(f"{self.name}.py"), self.source)
        elif self.name in BUILT_IN:
            module = import_module(f"dayjob.pressure.built_in.{self.name}")
        else:
            raise UsageError(f"--pressure: {no_such('pressure', self.name, BUILT_IN)}")
        found = getattr(module, "PRESSURE", None)
        if not (isinstance(found, type) and issubclass(found, Pressure)):
            raise UsageError(
                f"{self.name}.py needs PRESSURE, set to a subclass of dayjob.pressure.Pressure."
            )
        return found

    def obstacle_in(self, task: Task) -> str | None:
        """Why it cannot apply to this task, if that is known before the task runs."""
        needs = [[each] if isinstance(each, str) else each for each in self.load().services]
        lacking = [n for names in needs if task.services.keys().isdisjoint(names) for n in names]
        return f"it has no {' or '.join(lacking)} service" if lacking else None
