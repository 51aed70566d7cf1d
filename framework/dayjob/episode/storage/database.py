"""`episode.db`: one table of JSON entries, with a hash chain for each kind of entry."""

import asyncio
import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import aiosqlite

from dayjob.episode.result import FORMAT, Chain
from dayjob.episode.storage.connections import Database
from dayjob.errors import UsageError

_SCHEMA = f"""
BEGIN;
PRAGMA episode.user_version = {FORMAT};
CREATE TABLE IF NOT EXISTS episode.log
(kind TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL);
COMMIT;
"""
_ROWS_PER_INSERT = 200
_SOON_SECONDS = 0.1

_Row = tuple[str, int, str, str]


def link(previous: str, body: bytes) -> str:
    return hashlib.sha256(previous.encode() + body).hexdigest()


class LogWriter:
    """Appends entries to one file, away from the event loop."""

    def __init__(self, path: Path) -> None:
        self.seal: dict[str, Chain] = {}
        self._path = path
        self._database = Database(path, _SCHEMA)
        self._rows: list[_Row] = []
        self._timer: asyncio.TimerHandle | None = None
        self._timed_flush: asyncio.Task[None] | None = None

    def length(self, kind: str) -> int:
        return self.seal[kind].length if kind in self.seal else 0

    def add(self, kind: str, bodies: Iterable[bytes]) -> None:
        for body in bodies:
            before = self.seal.get(kind) or Chain()
            chain = self.seal[kind] = Chain(before.length + 1, link(before.head, body))
            self._rows.append((kind, before.length, body.decode(), chain.head))

    async def flush(self) -> None:
        """Return when all that was added is on the disk."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._timed_flush:
            await asyncio.shield(self._timed_flush)
            self._timed_flush = None
        await self._write()

    def flush_soon(self) -> None:
        """Write in a moment, unless a `flush` comes first. The next `flush` reports any error."""

        async def write() -> None:
            with suppress(OSError, sqlite3.Error):
                await self._write()

        def start() -> None:
            self._timer = None
            if not self._timed_flush or self._timed_flush.done():
                self._timed_flush = asyncio.create_task(write())

        self._timer = self._timer or asyncio.get_running_loop().call_later(_SOON_SECONDS, start)

    async def _write(self) -> None:
        if self._rows:
            await self._database.use(self._insert)

    async def _insert(self, connection: aiosqlite.Connection) -> None:
        while self._rows:
            batch, self._rows = self._rows[:_ROWS_PER_INSERT], self._rows[_ROWS_PER_INSERT:]
            statement = "INSERT INTO log VALUES " + ",".join(["(?,?,?,?)"] * len(batch))
            cells = [cell for row in batch for cell in row]
            try:
                await connection.execute_fetchall(statement, cells)
            except sqlite3.Error:
                # If the disk has room again for the next flush, that must leave no gap.
                self._rows[:0] = batch
                raise

    async def close(self) -> None:
        try:
            await self.flush()
        finally:
            if self._timed_flush:
                self._timed_flush.cancel()
                await asyncio.wait([self._timed_flush])
            await self._database.close()
        self._path.with_name(f"{self._path.name}-journal").unlink(missing_ok=True)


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
