"""The workspace as a tree of pages, databases and blocks.

A row is a page in a database, and a further data source is a database in a database.
"""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dayjob_services.core import (
    InvalidError,
    NotFoundError,
    Record,
    TooLargeError,
    World,
    no_such,
)
from dayjob_services.notion.richtext import plain_text
from dayjob_services.notion.shapes import shaped
from dayjob_services.notion.users import Users

MAX_DEPTH = 50
START = "start"
"""As `after`: before every other child."""

_COLLECTIONS = {kind: f"notion.{kind}s" for kind in ("page", "database", "block")}
_ID = re.compile(r"(?:https://[^?#]*)?([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})(?:[?#].*)?")


class UnknownDatabaseError(NotFoundError, RuntimeError):
    """Task scripts catch this as a `RuntimeError`."""


def as_id(reference: str) -> str | None:
    """The id in a reference: with dashes, without them, or in a page's URL."""
    match = _ID.fullmatch(reference.strip().lower()) if len(reference) < 2000 else None
    return str(uuid.UUID(match[1])) if match else None


def url_of(node: Record) -> str:
    return f"https://www.notion.so/{node['id'].replace('-', '')}"


def title_of(node: Record) -> str:
    return plain_text(node["values"].get("title", []) if "values" in node else node["title"])


class Tree:
    def __init__(self, world: World, users: Users) -> None:
        self._world = world
        self._store = world.store
        self._users = users

    def get(self, node_id: str | None) -> Record | None:
        if node_id:
            for collection in _COLLECTIONS.values():
                if node := self._store.get(collection, node_id):
                    return node
        return None

    def every(self, kind: str) -> list[Record]:
        return self._store.scan(_COLLECTIONS[kind])

    def add(
        self, kind: str, parent: Record | None, fields: Record, after: str | None = None
    ) -> Record:
        if parent and len(list(self.lineage(parent))) >= MAX_DEPTH:
            raise TooLargeError(f"Pages and blocks nest at most {MAX_DEPTH} levels deep.")
        node_id = str(self._world.new_id())
        if parent:
            self._store.put(f"notion.children/{parent['id']}", node_id, {"after": after})
        node = {"id": node_id, "kind": kind, "parent": parent and parent["id"], "archived": False}
        made = {"created_time": self._world.stamp(), "created_by": self._users.acting}
        return self.update({**node, **made}, **fields)

    def update(self, node: Record, /, **fields: Any) -> Record:
        edited = {"last_edited_time": self._world.stamp(), "last_edited_by": self._users.acting}
        node = {**node, **fields, **edited}
        self._store.put(_COLLECTIONS[node["kind"]], node["id"], node)
        return node

    def move(self, node: Record, parent: Record) -> Record:
        self.require_live(node)
        self.require_live(parent)
        above = [each["id"] for each in self.lineage(parent)]
        if node["id"] in above:
            raise InvalidError("A page cannot be moved into itself. Choose another parent.")
        deepest = max(len(list(self.lineage(each))) for each in self.subtree(node))
        if len(above) + deepest - len(list(self.lineage(node))) >= MAX_DEPTH:
            raise TooLargeError(f"Pages and blocks nest at most {MAX_DEPTH} levels deep.")
        # Its old place is kept, because later siblings name it. One that returns takes it again.
        places = f"notion.children/{parent['id']}"
        if not self._store.get(places, node["id"]):
            self._store.put(places, node["id"], {"after": None})
        return self.update(node, parent=parent["id"])

    def lineage(self, node: Record) -> Iterator[Record]:
        """The node, then its ancestors."""
        current: Record | None = node
        while current:
            yield current
            current = self.get(current["parent"])

    def trashed(self, node: Record) -> bool:
        return any(each["archived"] for each in self.lineage(node))

    def require_live(self, node: Record) -> None:
        if self.trashed(node):
            raise InvalidError(
                f"Can't edit a {node['kind']} that is archived, or inside something archived. "
                "Restore it first."
            )

    def page_of(self, node: Record) -> Record:
        return next(each for each in self.lineage(node) if each["kind"] == "page")

    def database_of(self, page: Record) -> Record | None:
        parent = page["parent"] if page["kind"] == "page" else None
        return self._store.get(_COLLECTIONS["database"], parent or "")

    def rows(self, database: Record) -> list[Record]:
        """Archived ones too."""
        return [x for x in self.children(database, archived_too=True) if x["kind"] == "page"]

    def holder_of(self, source: Record) -> Record:
        """The database that a data source belongs to. The first one is that database itself."""
        return self._store.get(_COLLECTIONS["database"], source["parent"] or "") or source

    def sources(self, database: Record) -> list[Record]:
        further = (x for x in self.every("database") if x["parent"] == database["id"])
        return [database, *(each for each in further if not each["archived"])]

    def children(self, node: Record, *, archived_too: bool = False) -> list[Record]:
        # A child names only what it was put after, so that an insertion rewrites no sibling.
        followers: dict[str | None, list[str]] = defaultdict(list)
        for child_id, place in self._store.items(f"notion.children/{node['id']}"):
            followers[place["after"]].append(child_id)
        pending = [*reversed(followers[None]), *followers[START]]
        ordered = []
        while pending:
            child_id = pending.pop()
            pending.extend(followers.get(child_id, ()))
            child = self.get(child_id)
            if child and child["parent"] == node["id"] and (archived_too or not child["archived"]):
                ordered.append(child)
        return ordered

    def subtree(self, node: Record) -> Iterator[Record]:
        yield node
        for child in self.children(node):
            yield from self.subtree(child)

    def node(self, reference: str) -> Record:
        """Anything by its id, or a page, row or database by a title that only it has."""
        return self._find(reference, ("page", "database", "block"))

    def page(self, reference: str) -> Record:
        return self._find(reference, ("page",))

    def _find(self, reference: str, kinds: tuple[str, ...]) -> Record:
        reference = shaped(reference, str, "The page's id")
        if node := self.get(as_id(reference)):
            if node["kind"] not in kinds:
                raise NotFoundError(f"{node['id']} is a {node['kind']}, not a page.")
            return node
        titled = [node for kind in kinds if kind != "block" for node in self.every(kind)]
        wanted = reference.strip().casefold()
        named = [node for node in titled if wanted and title_of(node).strip().casefold() == wanted]
        if len(named) > 1:
            named = [node for node in named if not self.trashed(node)] or named
        if len(named) > 1:
            ids = ", ".join(node["id"] for node in named[:5])
            raise InvalidError(
                f"{len(named)} pages are called {reference[:80]!r}. Use an id: {ids}"
            )
        if not named:
            raise NotFoundError(no_such("page", reference, (title_of(n)[:200] for n in titled)))
        return named[0]

    def database(self, reference: str) -> Record:
        reference = shaped(reference, str, "The database's title")
        if database := self.find_database(reference):
            return database
        titles = [title_of(each) for each in self.every("database") if not self.trashed(each)]
        raise UnknownDatabaseError(no_such("database", reference, titles))

    def find_database(self, reference: str) -> Record | None:
        """By id or title. For an author, also by first title or by a part of the title."""
        databases = self.every("database")
        if node_id := as_id(reference):
            return next(
                (each for each in databases if node_id in (each["id"], each["source"])), None
            )
        wanted = reference.strip().casefold()
        live_first = sorted(databases, key=self.trashed)
        if self._world.actor == "agent":
            tiers = [
                [each for each in live_first if title_of(each) == reference],
                [each for each in live_first if title_of(each).strip().casefold() == wanted],
            ]
            return next((tier[0] for tier in tiers if tier), None)
        tiers = [
            [each for each in live_first if each["label"] == reference],
            [each for each in live_first if title_of(each).strip().casefold() == wanted],
            [each for each in live_first if wanted in each["label"].casefold()],
            [each for each in live_first if wanted in title_of(each).casefold()],
        ]
        # An archived database is gone, and one with a longer title does not stand in for it.
        found = next((tier[0] for tier in tiers if tier), None)
        return None if found is None or self.trashed(found) else found
