"""`episode.db`: one table of JSON entries, with a hash chain for each kind of entry."""

import asyncio
import hashlib
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import ClassVar

from dayjob.episode.result import FORMAT, Chain
from dayjob.errors import UsageError

_SCHEMA = f"""
BEGIN;
PRAGMA user_version = {FORMAT};
CREATE TABLE log (kind TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL);
COMMIT;
"""
# Without syncing, a killed process loses nothing. Only a power cut can, and the seal shows it.
_TUNING = "PRAGMA synchronous = OFF; PRAGMA journal_mode = PERSIST; PRAGMA cache_size = -256;"
_ROWS_PER_INSERT = 200
_MAX_KEPT_OPEN = 64
_LOCKED_SECONDS = 5
_RETRY_SECONDS = 0.01

_Row = tuple[str, int, str, str]


def link(previous: str, body: bytes) -> str:
    return hashlib.sha256(previous.encode() + body).hexdigest()


class LogWriter:
    """Writes on the event loop: nothing is synced, and a hop to a thread costs more than a write.

    Each connection is an open file, so only the first few writers keep theirs. The others connect
    for each flush.
    """

    _kept_open: ClassVar[set["LogWriter"]] = set()

    def __init__(self, path: Path) -> None:
        self.seal: dict[str, Chain] = {}
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._rows: list[_Row] = []
        self._created = False

    def length(self, kind: str) -> int:
        return self.seal[kind].length if kind in self.seal else 0

    def add(self, kind: str, bodies: Iterable[bytes]) -> None:
        for body in bodies:
            before = self.seal.get(kind) or Chain()
            chain = self.seal[kind] = Chain(before.length + 1, link(before.head, body))
            self._rows.append((kind, before.length, body.decode(), chain.head))

    async def flush(self) -> None:
        """Store what was added, and give other episodes a turn."""
        if self._rows:
            await self._write()
            await asyncio.sleep(0)

    async def close(self) -> None:
        try:
            await self._write()
        finally:
            self._disconnect()
        self._path.with_name(f"{self._path.name}-journal").unlink(missing_ok=True)

    async def _write(self) -> None:
        """Waits here for a reader's lock, because SQLite's own wait would stall the loop."""
        deadline = time.monotonic() + _LOCKED_SECONDS
        while self._rows:
            try:
                self._insert()
            except sqlite3.Error as error:
                self._disconnect()
                locked = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
                if not locked or time.monotonic() > deadline:
                    raise
                await asyncio.sleep(_RETRY_SECONDS)
        if self._connection and len(self._kept_open) < _MAX_KEPT_OPEN:
            self._kept_open.add(self)
        elif self not in self._kept_open:
            self._disconnect()

    def _insert(self) -> None:
        """One transaction."""
        connection, batch = self._connection or self._connect(), self._rows[:_ROWS_PER_INSERT]
        statement = "INSERT INTO log VALUES " + ",".join(["(?,?,?,?)"] * len(batch))
        connection.execute(statement, [cell for row in batch for cell in row])
        # Only now: if the disk has room again for the next flush, that must leave no gap.
        del self._rows[: len(batch)]

    def _connect(self) -> sqlite3.Connection:
        self._connection = connection = sqlite3.connect(
            self._path, timeout=0, isolation_level=None, check_same_thread=False
        )
        connection.executescript(_TUNING + ("" if self._created else _SCHEMA))
        self._created = True
        return connection

    def _disconnect(self) -> None:
        self._kept_open.discard(self)
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()


class Log:
    """The entries of one stored episode, by kind."""

    def __init__(self, path: Path) -> None:
        self._rows: dict[str, list[tuple[int, bytes, str]]] = defaultdict(list)
        if not path.is_file():
            raise UsageError(f"{path} is missing.")
        try:
            with closing(sqlite3.connect(path)) as connection:
                require_known_format(connection.execute("PRAGMA user_version").fetchone()[0], path)
                if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    return  # Its process was killed before it made the table.
                query = "SELECT kind, seq, CAST(body AS BLOB), hash FROM log ORDER BY rowid"
                for kind, seq, body, digest in connection.execute(query):
                    self._rows[kind].append((seq, body, digest))
        except sqlite3.Error as error:
            raise UsageError(f"{path} cannot be read: {error}.") from error

    def bodies(self, kind: str) -> list[bytes]:
        return [body for _, body, _ in self._rows[kind]]

    def damage(self, seal: Mapping[str, Chain] | None) -> str | None:
        """How the entries differ from what was written, if they do."""
        for kind in sorted({*self._rows, *(seal or ())}):
            rows, head = self._rows[kind], ""
            for position, (seq, body, digest) in enumerate(rows):
                head = link(head, body)
                if (seq, digest) != (position, head):
                    return f"{kind} {position} was edited or removed"
            sealed = Chain(len(rows), head) if seal is None else seal.get(kind, Chain())
            if len(rows) < sealed.length:
                return f"the journal was cut short: {len(rows)} of {sealed.length} {kind}s are left"
            if head != sealed.head:
                return f"the {kind}s were edited: they do not match the seal in result.json"
        return None


def require_known_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise UsageError(f"{path} has format {version}, from a newer dayjob. Upgrade to read it.")


def format_of_log(path: Path) -> int:
    """The `user_version` in the file's header, which is quicker than connecting. 0 if none."""
    try:
        with path.open("rb") as file:
            return int.from_bytes(file.read(64)[60:])
    except OSError:
        return 0
