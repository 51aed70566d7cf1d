"""Operations on pages and rows."""

from collections.abc import Collection
from typing import Any

from dayjob_services.core import (
    InvalidError,
    Record,
    Refusals,
    ServiceError,
    TooLargeError,
    UnsupportedError,
    no_such,
    reads,
    writes,
)
from dayjob_services.notion.blocks import parse_picture
from dayjob_services.notion.columns import MAX_COLUMNS, PAGE_COLUMNS, column_named, find_column
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.plain_values import api_form
from dayjob_services.notion.richtext import plain_text, text_within
from dayjob_services.notion.rules.base import CURRENT
from dayjob_services.notion.rules.blocks import BlockRules, Content
from dayjob_services.notion.shapes import shaped
from dayjob_services.notion.tree import title_of

_PICTURES = ("icon", "cover")

MAX_ROWS_AT_ONCE = 500
_ROW_KEYS = ("id", "values", "text")


class PageRules(BlockRules):
    """`values` are in the API's form, unless `plain` is set. `extras` hold icon and cover."""

    @reads
    def search(
        self,
        query: str = "",
        *,
        kind: str | None = None,
        in_content: bool = False,
        oldest_first: bool = False,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> Listing:
        """Find every word in the title, as the API does.

        With `in_content`, find them anywhere in a page or row; no words then lists no rows.
        """
        words = set(query.casefold().split())

        def matches(node: Record) -> bool:
            text = title_of(node)
            if in_content and not words and self.tree.database_of(node):
                return False
            if in_content and words and node["kind"] == "page":
                values = self.cells.row(node)["values"].values()
                text = " ".join([*map(text_within, values), self.text(node)])
            text = text.casefold()
            return all(word in text for word in words) and not self.tree.trashed(node)

        kinds = [kind] if kind else ["database", "page"]
        nodes = [node for each in kinds for node in self.tree.every(each)]
        if not in_content:
            nodes.sort(
                key=lambda n: self.world.when(n["last_edited_time"]), reverse=not oldest_first
            )
        listing = paginate(nodes, cursor, limit, matches)
        if not in_content:
            # The API's results hold each row's values. The tool's hold only titles.
            self.effects.seen(node for node in listing.results if self.tree.database_of(node))
        return listing

    @reads
    def read_page(self, page: str) -> Record:
        node = self.tree.page(page)
        self.effects.seen([node])
        return node

    @writes
    def create_page(
        self,
        parent: str | None,
        values: Any,
        content: Content = "",
        *,
        plain: bool = False,
        extras: Record | None = None,
    ) -> Record:
        """Make a page. One that an author makes becomes the current page."""
        node = None if parent is None else self.tree.page(parent)
        page = self._create(node, values, content, plain, extras or {})
        if self.world.actor != "agent":
            self.store.put(CURRENT, "page", {"id": page["id"]})
        return page

    @writes
    def create_row(
        self,
        database: str,
        values: Any,
        content: Content = "",
        *,
        plain: bool = False,
        extras: Record | None = None,
    ) -> Record:
        return self._create(self.tree.database(database), values, content, plain, extras or {})

    @writes
    def write_rows(self, database: str, rows: list[Record]) -> list[Record]:
        """Create or update rows from plain values. A row with an `id` is updated."""
        if len(rows) > MAX_ROWS_AT_ONCE:
            raise TooLargeError(f"Write at most {MAX_ROWS_AT_ONCE} rows at once, not {len(rows)}.")
        table, written, errors = self.tree.database(database), [], []
        # On past a bad row, so that the action shows all that it tried to do.
        for number, row in enumerate(rows, start=1):
            try:
                written.append(self._write_row(table, row))
            except ServiceError as error:
                errors.append(f"Row {number}: {error}")
        if errors:
            raise InvalidError(f"Nothing was written. {' '.join(errors[:5])}")
        return written

    def _write_row(self, table: Record, row: Record) -> Record:
        row_id, values, text = (row.get(key) for key in _ROW_KEYS)
        if unknown := [key for key in row if key not in _ROW_KEYS]:
            raise InvalidError(f"Columns go in values. {no_such('key', unknown[0], _ROW_KEYS)}")
        if not isinstance(values, dict | None) or {type(row_id), type(text)} - {str, type(None)}:
            raise InvalidError("id and text are text, and values maps columns to values.")
        if not row_id:
            return self.create_row(table["id"], values or {}, text or "", plain=True)
        home = self.tree.database_of(self.tree.page(row_id))
        updated = self.update_page(row_id, values or {}, text, plain=True)
        if not home or home["id"] != table["id"]:
            raise InvalidError(f"{row_id} is not a row of {title_of(table)}.")
        return updated

    @writes
    def update_page(
        self,
        page: str,
        values: Any,
        content: Content | None = None,
        *,
        plain: bool = False,
        extras: Record | None = None,
        archived: bool | None = None,
    ) -> Record:
        """Change only the values given. `content` replaces the text; subpages stay."""
        old, refusals = self._restore_first(self.tree.page(page), archived), Refusals()
        stored, tried = self._read_values(self.columns.of(old), values, plain, refusals)
        new = {**old, **read_pictures(extras or {}, refusals), "values": old["values"] | stored}
        self.effects.written(old, self.effects.fields(old), self.effects.fields(new) | tried)
        # A rule may name a row by its title, so the agent cannot take an author's label off it.
        if "title" in stored and (
            self.world.actor != "agent" or old["created_by"] == self.users.agent
        ):
            new["label"] = title_of(new)
        with refusals:
            self.tree.require_live(old)
        if content is not None:
            self._replace_content(old, content, refusals)
        new = self._archive_last(self.tree.update(new), archived)
        refusals.raise_first()
        return new

    @writes
    def move_page(self, page: str, parent: str) -> Record:
        """Put a page, with all that is in it, at the end of another."""
        node, target = self.tree.page(page), self.tree.page(parent)
        old = next(
            (e for e in self.tree.lineage(node) if e is not node and e["kind"] != "block"), None
        )
        self.effects.changed(node, "parent", title_of(old) if old else "", title_of(target))
        if self.tree.database_of(node):
            raise UnsupportedError("A row cannot leave its database. Create a page instead.")
        return self.tree.move(node, target)

    def _create(
        self, parent: Record | None, values: Any, content: Content, plain: bool, extras: Record
    ) -> Record:
        refusals = Refusals()
        columns = (parent or {}).get("columns", PAGE_COLUMNS)
        stored, tried = self._read_values(columns, values, plain, refusals)
        blocks, text = self._read_content(content, refusals)
        fields = {"values": stored, "label": plain_text(stored.get("title", []))}
        shown = dict.fromkeys(_PICTURES) | read_pictures(extras, refusals)
        page = self.tree.add("page", parent, fields | shown)
        self.effects.created(page, self.effects.fields(page) | tried, text)
        refusals.raise_first()
        if parent:
            self.tree.require_live(parent)
        self._add_blocks(page, blocks)
        return page

    def _read_values(
        self, columns: list[Record], values: Any, plain: bool, refusals: Refusals
    ) -> tuple[Record, Record]:
        """The good values by column id, and what the refused ones tried by column name."""
        stored: Record = {}
        tried: Record = {}
        given = shaped(values, dict[str, Any], "properties")
        if len(given) > MAX_COLUMNS:
            raise InvalidError(f"{len(given)} values were given for {len(columns)} properties.")
        for name, value in given.items():
            label = (find_column(columns, name) or {"name": name})["name"]
            tried[label] = text_within(value) if isinstance(value, dict) else value
            with refusals:
                column = column_named(columns, name)
                if column["id"] in stored:
                    raise InvalidError(f"{label} is given twice. Keep one value.")
                stored[column["id"]] = self.cells.parse(
                    column, api_form(column, value) if plain else value
                )
                del tried[label]
        return stored, tried

    def _replace_content(self, page: Record, content: Content, refusals: Refusals) -> None:
        blocks, text = self._read_content(content, refusals)
        if (before := self.text(page)) != text:
            self.effects.changed(page, "content", before, text)
        for child in self.tree.children(page):
            if child["kind"] == "block":
                self.tree.update(child, archived=True)
        with refusals:
            self._add_blocks(page, blocks)


def read_pictures(extras: Record, refusals: Refusals, beside: Collection[str] = ()) -> Record:
    """The icon and the cover. Any other key that is not expected `beside` them is refused."""
    with refusals:
        for name, value in extras.items():
            if name not in _PICTURES and name not in beside and value not in (None, False):
                raise UnsupportedError(f"body.{name[:80]} is not supported here. Leave it out.")
    with refusals:
        return {name: parse_picture(extras[name], name) for name in _PICTURES if name in extras}
    return {}
