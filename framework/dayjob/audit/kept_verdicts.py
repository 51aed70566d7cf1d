"""The answers that audits got from a judge. They lie beside the episodes, which never change."""

import asyncio
import sqlite3
import time
import uuid
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import msgspec

from dayjob.audit.findings import Note
from dayjob.episode.storage.database import Log, LogWriter
from dayjob.errors import UsageError
from dayjob.grading.judge import JudgeRecord
from dayjob.llm.budget import Budget, Role
from dayjob.llm.spec import JudgeSpec
from dayjob.llm.transcript import Usage
from dayjob.runs.folder import AUDITS, Run


class Meter(Budget):
    """Adds up requests, whether or not their answers could be used. Each is one turn."""

    usage = Usage()

    def charge(self, usage: Usage, role: Role) -> None:
        self.usage += msgspec.structs.replace(usage, turns=1)


class KeptVerdicts:
    """`known` and `meter` are for a `Judge`. Whatever that adds to `known` is stored by `save`."""

    def __init__(self, run: Run) -> None:
        self.known: dict[str, JudgeRecord] = {}
        self.meter = Meter()
        self.last_judge: JudgeSpec | None = None
        """That of the latest audit that stored anything."""
        self.problems: list[Note] = []
        self.notes: list[Note] = []
        self._folder, self._is_signed = run.folder / AUDITS, run.is_signed
        self._stored: set[str] = set()
        self._seen = 0
        self._log: LogWriter | None = None
        self._saving = asyncio.Lock()
        for file in sorted(self._folder.glob("*.db")):
            if damage := self._read(file):
                text = f"Its verdicts were not used: {damage}. Remove it, and audit with --judge."
                self.problems.append(Note(text=text, episode=f"{AUDITS}/{file.name}"))

    def recall(self, records: Iterable[JudgeRecord]) -> None:
        """Reuse answers that are stored already."""
        for record in records:
            self.known[record.key] = record
            self._stored.add(record.key)

    async def save(self, judge: JudgeSpec | None) -> None:
        """Store what is new. Where that cannot be done, the audit goes on with a note."""
        async with self._saving:
            keys = list(islice(reversed(self.known), len(self.known) - self._seen))[::-1]
            fresh = [self.known[key] for key in keys if key not in self._stored]
            self._seen = len(self.known)
            if not (fresh and judge) or self.notes:
                return
            if cause := "the run is signed" if self._is_signed else await self._add(fresh, judge):
                text = f"The judge's new answers could not be stored ({cause}), "
                self.notes.append(Note(text=f"{text}so the next audit will ask again."))

    async def _add(self, records: list[JudgeRecord], judge: JudgeSpec) -> str | None:
        """Returns why they could not be written."""
        try:
            log = self._log or self._begin(judge)
            log.add("verdict", map(msgspec.json.encode, records))
            await log.close()
        except (OSError, sqlite3.Error) as error:
            return getattr(error, "strerror", None) or str(error)
        return None

    def _begin(self, judge: JudgeSpec) -> LogWriter:
        self._folder.mkdir(exist_ok=True)
        self._log = LogWriter(self._folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.db")
        self._log.add("judge", [msgspec.json.encode(judge.without_secrets())])
        return self._log

    def _read(self, file: Path) -> str | None:
        try:
            if damage := (log := Log(file)).damage(None):
                return damage
            self.recall([msgspec.json.decode(b, type=JudgeRecord) for b in log.bodies("verdict")])
            for body in log.bodies("judge"):
                self.last_judge = msgspec.json.decode(body, type=JudgeSpec)
        except (UsageError, msgspec.DecodeError):
            return "it cannot be read"
        return None
