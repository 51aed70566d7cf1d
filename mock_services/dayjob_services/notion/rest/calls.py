"""What each route does: read the request, call one operation, and show its result."""

from typing import Any, Literal

from msgspec import Struct

from dayjob_services.core import InvalidError, NotFoundError, Record, Request, UnsupportedError
from dayjob_services.notion.columns import find_column
from dayjob_services.notion.rest.objects import Objects, as_list
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.shapes import MAX_ITEMS, shaped, type_key
from dayjob_services.notion.tree import START, as_id

_PARENTS = ("data_source_id", "database_id", "page_id", "block_id", "workspace")


class _SearchFilter(Struct):
    property: Literal["object"]
    value: str


class _SearchSort(Struct):
    timestamp: Literal["last_edited_time"]
    direction: Literal["ascending", "descending"]


class Call:
    """One request. A route takes what it knows out of the body, and the rules refuse the rest."""

    def __init__(self, rules: NotionRules, request: Request, *, sources: bool) -> None:
        self._rules = rules
        self._request = request
        self._body = request.json()
        self._show = Objects(rules, sources=sources)
        self._table = "data_source" if sources else "database"

    def search(self) -> Record:
        wanted: _SearchFilter | None = self._take("filter", _SearchFilter)
        order: _SearchSort | None = self._take("sort", _SearchSort)
        kinds = {"page": "page", self._table: "database"}
        if wanted and wanted.value not in kinds:
            raise InvalidError(f'body.filter.value should be `"page"` or `"{self._table}"`.')
        query, paging = self._take("query", str) or "", self._paging()
        self._refuse_the_rest()
        results, cursor = self._rules.search(
            query,
            kind=kinds[wanted.value] if wanted else None,
            oldest_first=order is not None and order.direction == "ascending",
            **paging,
        )
        return as_list(f"page_or_{self._table}", list(map(self._show.found, results)), cursor)

    def read_page(self, page: str) -> Record:
        return self._show.page(self._rules.read_page(self._id(page, "page")), self._only())

    def read_markdown(self, page: str) -> Record:
        return self._markdown(self._rules.read_page(self._id(page, "page")))

    def update_markdown(self, page: str) -> Record:
        page = self._id(page, "page")
        self._take("type", str)
        self._take("allow_async", bool)
        inserted, whole = self._take("insert_content", dict), self._take("replace_content", dict)
        self._refuse_the_rest()
        if inserted and not whole and inserted.keys() == {"content"}:
            self._rules.append(page, shaped(inserted["content"], str, "insert_content.content"))
        elif whole and not inserted:
            text = shaped(whole.get("new_str"), str, "replace_content.new_str")
            self._rules.update_page(page, {}, text)
        else:
            raise UnsupportedError("Send replace_content, or insert_content with only content.")
        return self._markdown(self._rules.tree.page(page))

    def move_page(self, page: str) -> Record:
        _, parent = self._parent("page")
        self._refuse_the_rest()
        return self._show.page(self._rules.move_page(self._id(page, "page"), parent or ""))

    def read_property(self, page: str, name: str) -> Record:
        node = self._rules.read_page(self._id(page, "page"))
        if (column := find_column(self._rules.columns.of(node), name)) is None:
            raise NotFoundError(f"Could not find property with ID: {name[:80]}.")
        return self._show.property_item(node, column, **self._paging())

    def create_page(self) -> Record:
        kind, parent = self._parent("data_source", "database", "page", "workspace")
        values = self._body.pop("properties", {})
        content = self._take("children", list) or self._take("markdown", str) or ""
        if parent is None or kind == "page":
            page = self._rules.create_page(parent, values, content, extras=self._body)
        else:
            page = self._rules.create_row(parent, values, content, extras=self._body)
        return self._show.page(page)

    def update_page(self, page: str) -> Record:
        page, archived = self._id(page, "page"), self._archived()
        if archived is not None and not self._body:
            return self._show.page(self._rules.archive(page, archived))
        values = self._body.pop("properties", {})
        content = "" if self._take("erase_content", bool) else None
        node = self._rules.update_page(page, values, content, extras=self._body, archived=archived)
        return self._show.page(node)

    def read_block(self, block: str) -> Record:
        return self._show.block(self._rules.read_block(self._id(block, "block")))

    def list_blocks(self, block: str) -> Record:
        results, cursor = self._rules.list_blocks(self._id(block, "block"), **self._paging())
        return as_list("block", list(map(self._show.block, results)), cursor)

    def append(self, block: str) -> Record:
        children = shaped(self._body.pop("children", None), list, "body.children")
        after = self._take("after", str)
        position = self._take("position", dict) or {"type": "end"}
        if "after_block" in position:
            sibling = shaped(position["after_block"], dict, "body.position.after_block")
            after = shaped(sibling.get("id"), str, "body.position.after_block.id")
        elif shaped(position.get("type"), Literal["start", "end"], "body.position.type") == "start":
            after = START
        self._refuse_the_rest()
        added = self._rules.append(self._id(block, "block"), children, after)
        return as_list("block", list(map(self._show.block, added)))

    def update_block(self, block: str) -> Record:
        block, archived = self._id(block, "block"), self._archived()
        self._take("type", str)
        if archived is not None and not self._body:
            return self._show.block(self._rules.archive(block, archived))
        return self._show.block(self._rules.update_block(block, self._body, archived))

    def delete_block(self, block: str) -> Record:
        return self._show.block(self._rules.archive(self._id(block, "block"), True))

    def read_database(self, database: str) -> Record:
        return self._show.database(self._rules.read_database(self._id(database, "database")))

    def read_data_source(self, source: str) -> Record:
        return self._show.data_source(self._rules.read_database(self._id(source, "data_source")))

    def create_database(self) -> Record:
        _, parent = self._parent("page", "workspace")
        if self._show.sources:
            first = self._take("initial_data_source", dict) or {}
            schema = first.get("properties", {"Name": {"title": {}}})
        else:
            schema = self._body.pop("properties", None)
        return self._show.database(self._rules.create_database(parent, self._body, schema))

    def update_database(self, database: str) -> Record:
        return self._show.database(self._update_table(self._id(database, "database"), "database"))

    def update_data_source(self, source: str) -> Record:
        database = self._id(source, "data_source")
        return self._show.data_source(self._update_table(database, "data_source"))

    def query(self, table: str) -> Record:
        database, archived = self._id(table, self._table), bool(self._archived())
        wanted, sorts, paging = (
            self._take("filter", dict),
            self._take("sorts", list),
            self._paging(),
        )
        self._take("result_type", Literal["page"])
        self._refuse_the_rest()
        rows, cursor = self._rules.query(database, wanted, sorts, archived=archived, **paging)
        only = self._only()
        return as_list(f"page_or_{self._table}", [self._show.page(r, only) for r in rows], cursor)

    def comment(self) -> Record:
        discussion, text = self._take("discussion_id", str), self._comment_text()
        parent = None if discussion else self._parent("page", "block")[1]
        self._refuse_the_rest()
        return self._show.comment(self._rules.comment(parent, text, discussion=discussion))

    def list_comments(self) -> Record:
        parent = self._id(self._request.param("block_id"), "block")
        results, cursor = self._rules.list_comments(parent, **self._paging())
        return as_list("comment", list(map(self._show.comment, results)), cursor)

    def read_comment(self, comment: str) -> Record:
        return self._show.comment(self._rules.read_comment(comment))

    def update_comment(self, comment: str) -> Record:
        return self._show.comment(self._rules.update_comment(comment, self._comment_text()))

    def delete_comment(self, comment: str) -> Record:
        return self._show.comment(self._rules.delete_comment(comment))

    def list_users(self) -> Record:
        return as_list("user", *self._rules.list_users(**self._paging()))

    def read_user(self, user: str) -> Record:
        return self._rules.read_user(user)

    def _markdown(self, node: Record) -> Record:
        whole = {"markdown": self._rules.text(node), "truncated": False, "unknown_block_ids": []}
        return {"object": "page_markdown", "id": node["id"], **whole}

    def _update_table(self, database: str, kind: str) -> Record:
        archived = self._archived()
        if archived is not None and not self._body:
            return self._rules.archive(database, archived)
        schema = self._body.pop("properties", None) if kind == self._table else None
        return self._rules.update_database(database, self._body, schema, archived)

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

    def _comment_text(self) -> Any:
        return self._take("markdown", str) or self._take("rich_text", list)

    def _only(self) -> list[str] | None:
        query = self._request.query
        return query.get("filter_properties") or query.get("filter_properties[]")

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
