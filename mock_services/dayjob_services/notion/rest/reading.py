"""Reading one request: its body, its paging and the ids in it."""

from typing import Any

from dayjob_services.core import InvalidError, NotFoundError, Record, Request, UnsupportedError
from dayjob_services.notion.rest.objects import Objects
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.shapes import MAX_ITEMS, shaped, type_key
from dayjob_services.notion.tree import as_id

_PARENTS = ("data_source_id", "database_id", "page_id", "block_id", "workspace")


class RequestReader:
    """A route takes what it knows out of the body, and the rules refuse the rest."""

    def __init__(
        self, rules: NotionRules, request: Request, body: Record, *, sources: bool
    ) -> None:
        self._rules = rules
        self._request = request
        self._body = body
        self._show = Objects(rules, sources=sources)
        self._table = "data_source" if sources else "database"

    def _take(self, name: str, shape: Any) -> Any:
        value = self._body.pop(name, None)
        return None if value is None else shaped(value, shape, f"body.{name}")

    def _refuse_the_rest(self) -> None:
        for name in self._body:
            raise UnsupportedError(f"body.{name[:80]} is not supported here. Leave it out.")

    def _archived(self) -> bool | None:
        given = {self._take("in_trash", bool), self._take("archived", bool)} - {None}
        if len(given) > 1:
            raise InvalidError("body.archived and body.in_trash should agree.")
        return next(iter(given), None)

    def _paging(self) -> Record:
        cursor = self._take("start_cursor", str) or self._request.param("start_cursor") or None
        size = self._take("page_size", int)
        if size is None and (text := self._request.param("page_size")):
            size = int(text) if text.isdecimal() and len(text) < 10 else 0
        if size is not None and not 1 <= size <= MAX_ITEMS:
            raise InvalidError(f"page_size should be a number from 1 to {MAX_ITEMS}.")
        return {"cursor": cursor, "limit": size or MAX_ITEMS}

    def _parent(self, *kinds: str) -> tuple[str, str | None]:
        parent = shaped(self._body.pop("parent", None), dict[str, Any], "body.parent")
        if "data_source_id" in parent:
            parent.pop("database_id", None)
        key = type_key(parent, _PARENTS, "body.parent")
        kind = key.removesuffix("_id")
        if kind not in kinds:
            raise InvalidError(f"body.parent should be one of: {', '.join(kinds)}.")
        return kind, None if kind == "workspace" else self._id(parent[key], kind)

    def _id(self, value: Any, kind: str) -> str:
        """The id of the node meant. Unlike the tools, the API takes no titles."""
        node_id = as_id(value) if isinstance(value, str) else None
        if node_id is None:
            raise InvalidError(
                f"{kind}_id should be a valid uuid, instead was {str(value)[:80]!r}."
            )
        missing = f"Could not find {kind} with ID: {node_id}."
        tree = self._rules.tree
        if kind == "data_source":
            database = tree.find_database(node_id)
            if database and database["source"] == node_id:
                return str(database["id"])
            hint = (
                f" That is a database. Its data source is {database['source']}." if database else ""
            )
            raise NotFoundError(missing + hint)
        node = tree.get(node_id)
        if node is None or kind not in ("block", node["kind"]):
            raise NotFoundError(missing)
        return node_id
