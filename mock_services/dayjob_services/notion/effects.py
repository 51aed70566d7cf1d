"""Say what a change to the workspace means: `Edit` and `Seen` effects."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from dayjob_services.core import Edit, Record, World
from dayjob_services.notion.cells import Cells, is_blank
from dayjob_services.notion.columns import COMPUTED, TEXTS, Columns
from dayjob_services.notion.page_text import outline, text_of
from dayjob_services.notion.richtext import linked_text, text_within
from dayjob_services.notion.tree import Tree
from dayjob_services.notion.uploads import added_files

PAGES = "pages"


class Effects:
    def __init__(self, world: World, tree: Tree, columns: Columns, cells: Cells) -> None:
        self._world = world
        self._tree = tree
        self._columns = columns
        self._cells = cells

    def container(self, node: Record) -> str:
        database = node if node["kind"] == "database" else self._tree.database_of(node)
        return database["label"] if database else PAGES

    def fields(self, page: Record, columns: list[Record] | None = None) -> Record:
        """The plain values that edits speak of."""
        columns = self._columns.of(page) if columns is None else columns
        written = [column for column in columns if column["type"] not in COMPUTED]
        fields = {column["name"]: self._cells.plain(page, column) for column in written}
        texts = (self._cells.stored(page, each) for each in written if each["type"] in TEXTS)
        links = [span["link"] for spans in texts for span in spans if "link" in span]
        extras = {"page links": links, "page icon": page["icon"], "page cover": page["cover"]}
        return {name: value for name, value in extras.items() if value} | fields

    def database_fields(self, database: Record) -> Record:
        return {
            "database title": linked_text(database["title"]),
            "database description": linked_text(database["description"]),
            "database columns": self._columns.describe(database),
            "database icon": text_within(database["icon"]),
            "database cover": text_within(database["cover"]),
        }

    def changed(self, node: Record, field: str, before: Any, after: Any) -> None:
        self._edit("changed", node, field=field, before=before, after=after)

    def compared(
        self, node: Record, before: Record, after: Record, retyped: Collection[str] = ()
    ) -> None:
        for name in {**before, **after}:
            old, new = before.get(name), after.get(name)
            if is_blank(old) and (is_blank(new) or (name not in before and new is False)):
                continue
            if old != new or name in retyped:
                self.changed(node, name, old, new)

    def written(self, page: Record, before: Record, after: Record) -> None:
        """Like `compared`. A renamed column is also reported under its first name."""
        self.compared(page, before, after)
        for column in self._columns.of(page):
            name, first = column["name"], column["first_name"]
            if first != name and before.get(name) != after.get(name):
                self.changed(page, first, before.get(name), after.get(name))

    def created(self, page: Record, fields: Record, text: str) -> None:
        columns = (column for column in self._columns.of(page) if column["name"] in fields)
        first_named = {column["first_name"]: fields[column["name"]] for column in columns}
        self._edit("created", page, after=_with_content(first_named | fields, text))

    def database_created(self, database: Record, fields: Record) -> None:
        self._edit("created", database, PAGES, after=fields)

    def archived(self, node: Record, archived: bool) -> None:
        """The node and all that is under it leave the workspace, or come back."""
        if node["kind"] == "block":
            text = text_of([{**node, "children": outline(self._tree, node)}])
            before, after = (text, "") if archived else ("", text)
            self.changed(self._tree.page_of(node), "content", before, after)
            return
        for each in self._tree.subtree(node):
            if each["kind"] == "database":
                self.changed(each, "database archived", not archived, archived)
            elif each["kind"] == "page":
                fields = _with_content(self.fields(each), text_of(outline(self._tree, each)))
                if archived:
                    self._edit("deleted", each, before=fields)
                else:
                    self._edit("created", each, after=fields)

    def seen(self, nodes: Iterable[Record]) -> None:
        pages = (node for node in nodes if node["kind"] == "page")
        self._world.declare_seen((self.container(page), page["label"]) for page in pages)

    def _edit(
        self,
        kind: Literal["created", "changed", "deleted"],
        node: Record,
        container: str = "",
        **facts: Any,
    ) -> None:
        place = {"container": container or self.container(node), "item": node["id"]}
        files = added_files(self._world, facts.get("before"), facts.get("after"))
        self._world.effect(
            Edit(kind=kind, label=node["label"], attachments=files, **place, **facts)
        )


def _with_content(fields: Record, text: str) -> Record:
    return (
        {**fields, "page content" if "content" in fields else "content": text} if text else fields
    )
