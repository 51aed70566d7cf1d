"""SQLite connections that the journals on one event loop take turns with.

Each is a thread, which costs more to start than a write does. So a connection has no database of
its own, and attaches that of the journal which has it.
"""

import asyncio
import os
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path
from weakref import WeakValueDictionary

import aiosqlite

_MAX_KEPT = 64
_MAX_BORROWED = 16
# Without syncing, a killed process loses nothing. Only a power cut can, and the seal shows it.
_TUNING = """
PRAGMA episode.synchronous = OFF;
PRAGMA episode.journal_mode = PERSIST;
PRAGMA episode.cache_size = -256;
"""

_by_loop: WeakValueDictionary[asyncio.AbstractEventLoop, "_Pool"] = WeakValueDictionary()


class _Pool:
    def __init__(self) -> None:
        self.idle: list[aiosqlite.Connection] = []
        self.users: set[Database] = set()
        self.keepers: set[Database] = set()
        self.gate = asyncio.Semaphore(_MAX_BORROWED)


class Database:
    """One file, which statements call `episode`. `schema` is run first, until it has worked.

    An open one costs two files and a thread, so only the first few stay open between writes.
    """

    def __init__(self, path: Path, schema: str) -> None:
        self._path, self._schema = path, schema
        self._connection: aiosqlite.Connection | None = None
        self._pool: _Pool | None = None

    async def use(self, work: Callable[[aiosqlite.Connection], Awaitable[None]]) -> None:
        """Await `work` with a connection to the file. It may first have to wait for one."""
        if self._pool is None:
            self._pool = _by_loop.setdefault(asyncio.get_running_loop(), _Pool())
            self._pool.users.add(self)
        pool = self._pool
        if self._connection and self in pool.keepers:
            await work(self._connection)
            return
        async with pool.gate:
            await work(self._connection or await self._attach(pool))
            if len(pool.keepers) < _MAX_KEPT:
                pool.keepers.add(self)
            else:
                await self._detach(pool)

    async def close(self) -> None:
        """The last one on its event loop also ends the threads."""
        pool, self._pool = self._pool, None
        if pool is None:
            return
        pool.keepers.discard(self)
        try:
            await self._detach(pool)
        finally:
            pool.users.discard(self)
            if not pool.users:
                idle, pool.idle = pool.idle, []
                await asyncio.gather(*(connection.close() for connection in idle))

    async def _attach(self, pool: _Pool) -> aiosqlite.Connection:
        spare = pool.idle.pop() if pool.idle else None
        self._connection = spare or await aiosqlite.connect(":memory:", isolation_level=None)
        # A script takes no parameters, and in hexadecimal no name can be taken for SQL.
        attach = f"ATTACH CAST(x'{os.fsencode(self._path).hex()}' AS TEXT) AS episode;"
        try:
            await self._connection.executescript(attach + _TUNING + self._schema)
        except sqlite3.Error:
            await self._detach(pool)
            raise
        self._schema = ""
        return self._connection

    async def _detach(self, pool: _Pool) -> None:
        """A connection that a fault has left in another state is not used again."""
        connection, self._connection = self._connection, None
        if connection is None:
            return
        try:
            await connection.executescript("DETACH episode")
        except sqlite3.Error:
            await connection.close()
        except BaseException:
            await connection.close()
            raise
        else:
            pool.idle.append(connection)
