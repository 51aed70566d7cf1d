"""The agent's Notion tools. They take and return plain values."""

from typing import Any

from dayjob_services.core import InvalidError, Record, tool
from dayjob_services.notion.columns import expand_column
from dayjob_services.notion.page_text import subpages
from dayjob_services.notion.richtext import items_of, linked_text
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.tree import title_of


class NotionTools:
    def __init__(self, rules: NotionRules) -> None:
        self._rules = rules

    @tool(writes=False)
    def notion_search(self, query: str = "", limit: int | None = None) -> list[Record]:
        """Find databases, pages and rows that hold every word of the query. An empty query lists
        all databases and pages."""
        found = self._rules.search(query, in_content=True, limit=limit).results
        return [self._summary(node) for node in found]

    @tool(writes=False)
    def notion_describe_database(self, database: str) -> Record:
        """A database's columns, with their types and options. `database` is a title or an id."""
        return self._describe(self._rules.read_database(database))

    @tool(writes=False)
    def notion_query(
        self,
        database: str,
        filter: dict[str, Any] | None = None,
        sorts: list[dict[str, str]] | None = None,
        limit: int | None = None,
    ) -> list[Record]:
        """A database's rows. `filter` is like {"Status": "open", "Amount": {"greater_than": 5}},
        or a Notion API filter. `sorts` is like [{"property": "Due", "direction": "ascending"}]."""
        rows = self._rules.query(database, filter, sorts, plain=True, limit=limit).results
        return [self._rules.cells.row(row) for row in rows]

    @tool(writes=False)
    def notion_read_page(self, page_id: str) -> Record:
        """A page or row with its text, comments and subpages."""
        rules = self._rules
        page = rules.read_page(page_id)
        return {
            **self._summary(page),
            **(rules.cells.row(page) if rules.tree.database_of(page) else {}),
            "text": rules.text(page),
            "comments": rules.plain_comments(rules.comments_within(page)),
            "children": subpages(rules.tree, page),
        }

    @tool(writes=True, rehearse=True)
    def notion_create_row(self, database: str, values: dict[str, Any], text: str = "") -> Record:
        """Add a row. `values` maps columns to plain values; dates are ISO 8601. `text` is the
        row's page."""
        return self._rules.cells.row(self._rules.create_row(database, values, text, plain=True))

    @tool(writes=True, rehearse=True)
    def notion_update_row(self, row_id: str, values: dict[str, Any]) -> Record:
        """Set some columns of a row to plain values. null empties a column."""
        return self._rules.cells.row(self._rules.update_page(row_id, values, plain=True))

    @tool(writes=True, rehearse=True)
    def notion_write_rows(self, database: str, rows: list[dict[str, Any]]) -> list[Record]:
        """Add or update up to 500 rows of a database, all or none. Each is {"values": {...}}, with
        an "id" to update that row, and optionally a "text" that replaces the row's page."""
        return [self._rules.cells.row(row) for row in self._rules.write_rows(database, rows)]

    @tool(writes=True, rehearse=True)
    def notion_create_page(self, title: str, text: str = "", parent: str | None = None) -> Record:
        """Make a page from Markdown text, at the top level or under the page `parent`."""
        page = self._rules.create_page(parent or None, {"title": title}, text, plain=True)
        return self._summary(page)

    @tool(writes=True, rehearse=True)
    def notion_append(self, page_id: str, text: str) -> Record:
        """Add Markdown text to the end of a page or row."""
        return {"blocks_added": len(self._rules.append(page_id, text))}

    @tool(writes=True, rehearse=True)
    def notion_update_page(
        self, page_id: str, title: str | None = None, text: str | None = None
    ) -> Record:
        """Rename a page, or replace all of its text."""
        if title is None and text is None:
            raise InvalidError("notion_update_page needs a title or a text.")
        values = {} if title is None else {"title": title}
        return self._summary(self._rules.update_page(page_id, values, text, plain=True))

    @tool(writes=True, rehearse=True)
    def notion_comment(self, page_id: str, text: str) -> Record:
        """Comment on a page or row."""
        return {"id": self._rules.comment(page_id, text)["id"]}

    @tool(writes=True, rehearse=True)
    def notion_archive(self, page_id: str, restore: bool = False) -> Record:
        """Move a page, row or database to the trash with all that is in it, or restore it."""
        node = self._rules.archive(page_id, not restore)
        return {"id": node["id"], "archived": node["archived"]}

    @tool(writes=True)
    def notion_create_database(
        self, title: str, columns: dict[str, Any], parent: str | None = None
    ) -> Record:
        """Make a database. `columns` is like {"Name": "title", "Notes": "text", "Due": "date",
        "Amount": "number", "Status": ["open", "closed"]}."""
        schema = {name: expand_column(column) for name, column in columns.items()}
        details = {"title": items_of(title)}
        return self._describe(self._rules.create_database(parent or None, details, schema))

    @tool(writes=True, rehearse=True)
    def notion_update_database(
        self, database: str, title: str | None = None, columns: dict[str, Any] | None = None
    ) -> Record:
        """Rename a database, or add or redefine columns as in notion_create_database.
        {"Old": {"name": "New"}} renames a column, and null removes it with its values."""
        schema = columns and {name: expand_column(column) for name, column in columns.items()}
        details = {} if title is None else {"title": items_of(title)}
        return self._describe(self._rules.update_database(database, details, schema))

    def _summary(self, node: Record) -> Record:
        summary = {"id": node["id"], "type": node["kind"], "title": title_of(node)}
        if database := self._rules.tree.database_of(node):
            summary |= {"type": "row", "database": title_of(database)}
        return summary | ({"archived": True} if self._rules.tree.trashed(node) else {})

    def _describe(self, database: Record) -> Record:
        return {
            **self._summary(database),
            "description": linked_text(database["description"]),
            "columns": self._rules.columns.describe(database),
        }
