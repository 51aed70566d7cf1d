"""All service state: JSON records in named collections, in creation order."""

from collections.abc import Iterable

import msgspec

from dayjob_services.core.errors import InvalidError
from dayjob_services.core.journal import Change, Record


class Store:
    """Records are shared with the journal, so never mutate one: `put` a new one.

    Collections are named `<service>.<kind>`, with `/<id>` appended to keep scans short.
    """

    def __init__(self) -> None:
        # A deleted record stays as None until commit, so a rollback keeps its position.
        self._collections: dict[str, dict[str, Record | None]] = {}
        self._originals: dict[tuple[str, str], Record | None] | None = None

    def get(self, collection: str, key: str) -> Record | None:
        records = self._collections.get(collection)
        return records.get(key) if records else None

    def items(self, collection: str) -> list[tuple[str, Record]]:
        records = self._collections.get(collection, {})
        return [(key, record) for key, record in records.items() if record is not None]

    def scan(self, collection: str) -> list[Record]:
        """A collection's records, oldest first."""
        records = self._collections.get(collection, {})
        return [record for record in records.values() if record is not None]

    def put(self, collection: str, key: str, record: Record) -> None:
        """Keep a JSON copy of `record`, so the live world equals its replay."""
        try:
            key.encode()
            stored = msgspec.json.decode(msgspec.json.encode(record))
        except (UnicodeError, msgspec.DecodeError, RecursionError) as error:
            raise InvalidError(f"The value cannot be stored as JSON: {error}.") from None
        self._write(collection, key, stored)

    def delete(self, collection: str, key: str) -> None:
        self._write(collection, key, None)

    def _write(self, collection: str, key: str, record: Record | None) -> None:
        if self._originals is None:
            raise RuntimeError(f"{collection} was written outside an operation that writes.")
        records = self._collections.setdefault(collection, {})
        self._originals.setdefault((collection, key), records.get(key))
        records[key] = record

    def begin(self) -> None:
        """Allow writes, until `commit` or `rollback`."""
        self._originals = {}

    def commit(self) -> tuple[Change, ...]:
        """Keep the writes since `begin`, and return those that changed a record."""
        originals, self._originals = self._originals or {}, None
        changes = []
        for (collection, key), before in originals.items():
            records = self._collections[collection]
            after = records[key]
            # Compared as JSON, because Python takes 1, 1.0 and True for equal.
            if after != before or msgspec.json.encode(after) != msgspec.json.encode(before):
                changes.append(Change(collection, key, before, after))
            if after is None:
                del records[key]
        return tuple(changes)

    def rollback(self) -> None:
        """Undo the writes since `begin`."""
        originals, self._originals = self._originals or {}, None
        self.apply(Change(*place, None, before) for place, before in originals.items())

    def apply(self, changes: Iterable[Change]) -> None:
        """Make recorded changes, as a replay does."""
        for change in changes:
            records = self._collections.setdefault(change.collection, {})
            if change.after is None:
                records.pop(change.key, None)
            else:
                records[change.key] = change.after

    def copy(self) -> "Store":
        twin = Store()
        twin._collections = {name: dict(records) for name, records in self._collections.items()}
        return twin

    def dump(self) -> dict[str, list[tuple[str, Record]]]:
        """Every record in order, for comparing two worlds."""
        return {name: items for name in sorted(self._collections) if (items := self.items(name))}
