"""What each route does: read the request, call one operation, and show its result."""

from typing import Any, Literal

from msgspec import Struct

from dayjob_services.core import InvalidError, NotFoundError, Record, UnsupportedError
from dayjob_services.notion.columns import find_column
from dayjob_services.notion.listing import paginate
from dayjob_services.notion.rest.files import sent_file
from dayjob_services.notion.rest.objects import as_list
from dayjob_services.notion.rest.reading import RequestReader
from dayjob_services.notion.shapes import shaped
from dayjob_services.notion.tree import START


class _SearchFilter(Struct):
    property: Literal["object"]
    value: str


class _SearchSort(Struct):
    timestamp: Literal["last_edited_time"]
    direction: Literal["ascending", "descending"]


class Call(RequestReader):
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

    def create_data_source(self) -> Record:
        database, schema = self._parent("database")[1], self._body.pop("properties", None)
        return self._show.data_source(
            self._rules.create_data_source(database or "", self._body, schema)
        )

    def list_templates(self, source: str) -> Record:
        """Only Notion's app makes templates, so there are none."""
        self._rules.read_database(self._id(source, "data_source"))
        return {"templates": [], "has_more": False, "next_cursor": None}

    def list_emojis(self) -> Record:
        """Only Notion's app adds custom emojis, so there are none."""
        return as_list("custom_emoji", [])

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

    def list_views(self) -> Record:
        if source := self._request.param("data_source_id"):
            sources = [self._id(source, "data_source")]
        else:
            database = self._rules.tree.node(
                self._id(self._request.param("database_id"), "database")
            )
            sources = [each["id"] for each in self._rules.tree.sources(database)]
        views, cursor = self._rules.list_views(sources, **self._paging())
        return as_list("view", list(map(self._show.view, views)), cursor)

    def create_view(self) -> Record:
        source = self._id(self._take("data_source_id", str), "data_source")
        holder = self._rules.tree.holder_of(self._rules.tree.node(source))
        if self._id(self._take("database_id", str) or holder["id"], "database") != holder["id"]:
            raise UnsupportedError("A view of another database's data source is not supported.")
        return self._show.view(self._rules.create_view(source, self._body))

    def read_view(self, view: str) -> Record:
        return self._show.view(self._rules.read_view(view))

    def update_view(self, view: str) -> Record:
        return self._show.view(self._rules.update_view(view, self._body))

    def delete_view(self, view: str) -> Record:
        return self._show.view(self._rules.delete_view(view))

    def query_view(self, view: str) -> Record:
        paging, query = self._paging(), self._rules.query_view(view)
        about = {"id": query["id"], "view_id": query["view"], "total_count": len(query["rows"])}
        return {**_page_of_rows(query, paging), "object": "view_query", **about}

    def read_view_query(self, _view: str, query: str) -> Record:
        return _page_of_rows(self._rules.read_view_query(query), self._paging())

    def delete_view_query(self, _view: str, query: str) -> Record:
        gone = self._rules.delete_view_query(query)
        return {"object": "view_query", "id": gone["id"], "deleted": True}

    def create_upload(self) -> Record:
        if self._take("mode", str) not in (None, "single_part"):
            raise UnsupportedError("Only the mode single_part is supported. Send the file whole.")
        name, kind = self._take("filename", str), self._take("content_type", str)
        self._refuse_the_rest()
        return self._upload(self._rules.create_upload(name, kind))

    def send_upload(self, upload: str) -> Record:
        return self._upload(self._rules.send_upload(upload, *sent_file(self._request)))

    def read_upload(self, upload: str) -> Record:
        return self._upload(self._rules.read_upload(upload))

    def list_uploads(self) -> Record:
        uploads, cursor = self._rules.list_uploads(self._request.param("status"), **self._paging())
        return as_list("file_upload", list(map(self._upload, uploads)), cursor)

    def _upload(self, upload: Record) -> Record:
        return self._show.upload(upload, self._request.origin)

    def _markdown(self, node: Record) -> Record:
        whole = {"markdown": self._rules.text(node), "truncated": False, "unknown_block_ids": []}
        return {"object": "page_markdown", "id": node["id"], **whole}

    def _update_table(self, database: str, kind: str) -> Record:
        archived = self._archived()
        if archived is not None and not self._body:
            return self._rules.archive(database, archived)
        schema = self._body.pop("properties", None) if kind == self._table else None
        return self._rules.update_database(database, self._body, schema, archived)

    def _comment_text(self) -> Any:
        return self._take("markdown", str) or self._take("rich_text", list)

    def _only(self) -> list[str] | None:
        query = self._request.query
        return query.get("filter_properties") or query.get("filter_properties[]")


def _page_of_rows(query: Record, paging: Record) -> Record:
    pages = [{"object": "page", "id": row} for row in query["rows"]]
    return as_list("page", *paginate(pages, **paging))
