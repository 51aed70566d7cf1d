"""Records as the objects of Notion's API."""

from dayjob_services.core import Record
from dayjob_services.notion.blocks import render_body
from dayjob_services.notion.columns import CHOICES, EDITORS, TEXTS, TIMES, render_option
from dayjob_services.notion.dates import api_time
from dayjob_services.notion.listing import paginate
from dayjob_services.notion.richtext import render_spans
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.tree import title_of, url_of
from dayjob_services.notion.users import user_id


def as_list(kind: str, results: list[Record], next_cursor: str | None = None) -> Record:
    more = {"next_cursor": next_cursor, "has_more": next_cursor is not None}
    return {"object": "list", "results": results, **more, "type": kind, kind: {}}


class Objects:
    """With `sources`, as from version 2025-09-03: rows are in a database's data sources."""

    def __init__(self, rules: NotionRules, *, sources: bool) -> None:
        self._rules = rules
        self.sources = sources

    def page(self, page: Record, only: list[str] | None = None) -> Record:
        properties = self._rules.cells.properties(page)
        if only:
            properties = {
                name: value
                for name, value in properties.items()
                if name in only or value["id"] in only
            }
        return {**self._linked("page", page), "properties": properties}

    def database(self, database: Record) -> Record:
        shown = {
            **self._linked("database", database),
            "title": render_spans(database["title"]),
            "description": render_spans(database["description"]),
            "is_inline": database["is_inline"],
        }
        if self.sources:
            sources = self._rules.tree.sources(database)
            named = [{"id": each["source"], "name": title_of(each)} for each in sources]
            return {**shown, "data_sources": named}
        return {**shown, "properties": self._schema(database)}

    def data_source(self, database: Record) -> Record:
        shown, holder = self.database(database), self._rules.tree.holder_of(database)
        del shown["data_sources"]
        return {
            **shown,
            "object": "data_source",
            "id": database["source"],
            "parent": {"type": "database_id", "database_id": holder["id"]},
            "database_parent": self._parent(holder),
            "properties": self._schema(database),
        }

    def found(self, node: Record) -> Record:
        if node["kind"] == "page":
            return self.page(node)
        return self.data_source(node) if self.sources else self.database(node)

    def block(self, node: Record) -> Record:
        if node["kind"] == "block":
            kind, body = node["type"], render_body(node["body"])
        else:
            kind, body = f"child_{node['kind']}", {"title": title_of(node)}
        has_children = node["kind"] != "database" and bool(self._rules.tree.children(node))
        return {
            **self._common("block", node),
            "has_children": has_children,
            "type": kind,
            kind: body,
        }

    def comment(self, comment: Record) -> Record:
        user = self._rules.users.render(comment["by"])
        return {
            "object": "comment",
            "id": comment["id"],
            "parent": self._parent(comment),
            "discussion_id": comment["discussion"],
            **{name: api_time(self._rules.world, comment[name]) for name in TIMES},
            "created_by": {"object": "user", "id": user["id"]},
            "display_name": {"type": "user", "resolved_name": user["name"]},
            "rich_text": render_spans(comment["text"]),
        }

    def property_item(self, page: Record, column: Record, cursor: str | None, limit: int) -> Record:
        kind, whole = column["type"], self._rules.cells.render(page, column)
        if kind not in (*TEXTS, "people", "relation"):
            return {"object": "property_item", **whole}
        named = {"id": column["id"], "type": kind}
        parts = [{"id": str(index), kind: part} for index, part in enumerate(whole[kind])]
        listing = paginate(parts, cursor, limit)
        items = [{"object": "property_item", **part, **named} for part in listing.results]
        shown = as_list("property_item", items, listing.next_cursor)
        return {**shown, "property_item": {**named, "next_url": None, kind: {}}}

    def view(self, view: Record) -> Record:
        source = self._rules.tree.node(view["database"])
        holder = self._rules.tree.holder_of(source)
        return {
            **self._stamped("view", view),
            **view["settings"],
            "parent": {"type": "database_id", "database_id": holder["id"]},
            "data_source_id": source["source"],
            "url": f"{url_of(holder)}?v={view['id'].replace('-', '')}",
        }

    def upload(self, upload: Record, origin: str) -> Record:
        facts = {
            key: upload[key] for key in ("status", "filename", "content_type", "content_length")
        }
        if upload["status"] == "pending":
            facts["upload_url"] = f"{origin}/v1/file_uploads/{upload['id']}/send"
        return {**self._stamped("file_upload", upload), **facts, "expiry_time": None}

    def _stamped(self, kind: str, record: Record) -> Record:
        editors = (name for name in EDITORS if name in record)
        return {
            "object": kind,
            "id": record["id"],
            **{name: api_time(self._rules.world, record[name]) for name in TIMES},
            **{name: {"object": "user", "id": user_id(record[name])} for name in editors},
        }

    def _common(self, kind: str, node: Record) -> Record:
        trashed = self._rules.tree.trashed(node)
        return {
            **self._stamped(kind, node),
            "parent": self._parent(node),
            "archived": trashed,
            "in_trash": trashed,
        }

    def _linked(self, kind: str, node: Record) -> Record:
        pictures = {"icon": node["icon"], "cover": node["cover"]}
        return {**self._common(kind, node), **pictures, "url": url_of(node), "public_url": None}

    def _parent(self, record: Record) -> Record:
        parent = self._rules.tree.get(record["parent"])
        if parent is None:
            return {"type": "workspace", "workspace": True}
        key = f"{parent['kind']}_id"
        if parent["kind"] == "database" and self.sources:
            source = {"type": "data_source_id", "data_source_id": parent["source"]}
            return {**source, key: self._rules.tree.holder_of(parent)["id"]}
        return {"type": key, key: parent["id"]}

    def _schema(self, database: Record) -> Record:
        return {
            column["name"]: {
                **{key: column[key] for key in ("id", "name", "type")},
                column["type"]: self._settings(column),
            }
            for column in database["columns"]
        }

    def _settings(self, column: Record) -> Record:
        if column["type"] in CHOICES:
            options = [render_option(option) for option in self._rules.columns.options(column)]
            return {"options": options} | ({"groups": []} if column["type"] == "status" else {})
        if column["type"] == "relation":
            target = self._rules.tree.node(column["target"])
            source = {"data_source_id": target["source"]} if self.sources else {}
            one_way = {"type": "single_property", "single_property": {}}
            return {"database_id": target["id"], **source, **one_way}
        return {"format": column["format"]} if column["type"] == "number" else {}
