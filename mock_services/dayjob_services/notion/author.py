"""`ctx.notion`: what a task's hooks and checkers call."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, TypeVar

import msgspec

from dayjob_services.core import InvalidError, Record, UnsupportedError
from dayjob_services.notion.columns import expand_column
from dayjob_services.notion.richtext import items_of
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.shapes import shaped
from dayjob_services.notion.tree import url_of

_T = TypeVar("_T")


class NoPageError(InvalidError, RuntimeError):
    """A call needs the current page, and there is none."""


class NotionAuthor:
    """A database is named by its title or id, and a page or row by its id or its title."""

    def __init__(self, rules: NotionRules) -> None:
        self._rules = rules

    async def create_page(self, title: str, text: str = "") -> dict[str, str]:
        """Make a top-level page, which becomes the current one."""
        page = self._rules.create_page(None, {"title": title}, text, plain=True)
        return {"page_id": page["id"], "page_url": url_of(page)}

    async def create_database(self, title: str, schema: Mapping[str, Any]) -> str:
        """Make a database under the current page.

        A column is in the API's form, or short: `"title"`, `"number"`, `["open", "closed"]`.
        """
        given = shaped(schema, dict[str, Any], "schema")
        columns = {name: expand_column(column) for name, column in given.items()}
        details = {"title": items_of(shaped(title, str, "title"))}
        return str(self._rules.create_database(self._rules.current_page, details, columns)["id"])

    async def add_row(self, database: str, values: Mapping[str, Any], text: str = "") -> str:
        """Add a row of plain values, with `text` as its page. Returns its id."""
        return str(self._rules.create_row(database, values, text, plain=True)["id"])

    async def update_row(self, row_id: str, values: Mapping[str, Any]) -> None:
        """Set these columns to plain values. `None` empties one."""
        self._rules.update_page(row_id, values, plain=True)

    async def rows(self, database: str) -> list[Record]:
        """`{"id", "values"}` for each unarchived row, oldest first."""
        return [self._rules.cells.row(row) for row in self._rules.query(database).results]

    async def archive(self, target: str) -> None:
        """Move a page, row or database to the trash."""
        self._rules.archive(target)

    async def add_comment(self, page_id: str, text: str, by: str | None = None) -> str:
        """`by` is a user's key or address, or the name of a guest. Returns the comment's id."""
        return str(self._rules.comment(page_id, text, by)["id"])

    async def comments(self, page_id: str) -> list[Record]:
        """`{"id", "by", "text", "time"}` for each comment on it or its blocks, oldest first."""
        return self._rules.plain_comments(self._rules.all_comments(page_id))

    async def read_page(self, page_id: str | None = None) -> str:
        """The text of a page or row, by default the current page."""
        return self._rules.text(self._rules.read_page(page_id or self._current()))

    async def append_blocks(
        self, blocks: Sequence[Mapping[str, Any]] | str, page_id: str | None = None
    ) -> None:
        """Add text, or blocks in the API's form, by default to the current page."""
        content = blocks if isinstance(blocks, str) else list(blocks)
        self._rules.append(page_id or self._current(), content)

    async def update_property(self, properties: Mapping[str, Any]) -> None:
        """Set properties of the current page, in the API's form."""
        self._rules.update_page(self._current(), properties)

    async def add_database_row(self, db_title: str, properties: Mapping[str, Any]) -> str:
        """Add a row of values in the API's form. Returns its id."""
        return str(self._rules.create_row(db_title, properties)["id"])

    async def update_db_row(self, row_id: str, properties: Mapping[str, Any]) -> None:
        """Set these columns to values in the API's form."""
        self._rules.update_page(row_id, properties)

    async def query_db(self, db_title: str) -> list[Record]:
        """`{"id", "properties"}` in the API's form for each unarchived row, oldest first."""
        cells, rows = self._rules.cells, self._rules.query(db_title).results
        return _copied([{"id": row["id"], "properties": cells.properties(row)} for row in rows])

    async def copy_page(self, *_: object, **__: object) -> NoReturn:
        """Always refused: it needs a live Notion account."""
        raise UnsupportedError(
            "notion.copy_page copies from a live Notion account, and there is none. "
            "Build the page with create_page and create_database."
        )

    def _current(self) -> str:
        if page := self._rules.current_page:
            return page
        raise NoPageError("There is no current Notion page. Call create_page first.")


def _copied(value: _T) -> _T:
    """So that task code holds no part of a stored record."""
    copy: _T = msgspec.json.decode(msgspec.json.encode(value))
    return copy
