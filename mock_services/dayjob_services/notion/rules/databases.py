"""Operations on databases: their schemas and queries."""

from typing import Any

from dayjob_services.core import InvalidError, Record, Refusals, reads, writes
from dayjob_services.notion.columns import CHOICES, MAX_COLUMNS, column_named, find_column
from dayjob_services.notion.filters import Query, expand_filter
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.richtext import parse_spans, plain_text, text_within
from dayjob_services.notion.rules.base import BaseRules
from dayjob_services.notion.rules.pages import read_pictures
from dayjob_services.notion.shapes import at_most, shaped

_BLANK: Record = {"title": [], "description": [], "icon": None, "cover": None, "is_inline": False}


class DatabaseRules(BaseRules):
    """`details` are the title, description, icon, cover and `is_inline`, in the API's form."""

    @reads
    def read_database(self, database: str) -> Record:
        return self.tree.database(database)

    @reads
    def query(
        self,
        database: str,
        filter: Any = None,
        sorts: Any = None,
        *,
        plain: bool = False,
        cursor: str | None = None,
        limit: int | None = None,
        archived: bool = False,
    ) -> Listing:
        """To an author, a database that does not exist is an empty one."""
        if self.world.actor != "agent" and self.tree.find_database(database) is None:
            return Listing([], None)
        node = self.tree.database(database)
        if self.tree.trashed(node):
            raise InvalidError(f"The database {node['id']} is archived. Restore it first.")
        if plain and filter:
            filter = expand_filter(node["columns"], filter)
        listing = self._select(node, filter, sorts, cursor, limit, archived)
        self.effects.seen(listing.results)
        return listing

    @writes
    def create_database(self, parent: str | None, details: Record, schema: Any) -> Record:
        """Make a database under a page, or at the top level."""
        return self._add_database(
            None if parent is None else self.tree.page(parent), details, schema
        )

    @writes
    def create_data_source(self, database: str, details: Record, schema: Any) -> Record:
        """Add a further table of rows to a database."""
        holder = self.tree.holder_of(self.tree.database(database))
        return self._add_database(holder, details, schema)

    def _add_database(self, parent: Record | None, details: Record, schema: Any) -> Record:
        refusals = Refusals()
        fields = _BLANK | self._read_details(details, refusals)
        columns = []
        for name, definition in _definitions(schema).items():
            with refusals:
                definition = shaped(definition, dict[str, Any], f"properties.{name}")
                columns.append(self.columns.define(name, definition)[0])
        names = {"label": plain_text(fields["title"]), "source": str(self.world.new_id())}
        database = self.tree.add("database", parent, {**fields, **names, "columns": columns})
        self.effects.database_created(database, self.effects.database_fields(database))
        refusals.raise_first()
        _check_columns(columns)
        if parent:
            self.tree.require_live(parent)
        return database

    @writes
    def update_database(
        self, database: str, details: Record, schema: Any = None, archived: bool | None = None
    ) -> Record:
        """In `schema`, a column's new definition may have a `name`, and `None` removes it."""
        old, refusals = self._restore_first(self.tree.database(database), archived), Refusals()
        before = self.effects.database_fields(old)
        new = old | self._read_details(details, refusals)
        if old["label"] == "":
            new["label"] = plain_text(new["title"])
        with refusals:
            self.tree.require_live(old)
        if schema is not None:
            with refusals:
                new["columns"] = self._alter(old, _definitions(schema), refusals)
                _check_columns(new["columns"])
        self.effects.compared(old, before, self.effects.database_fields(new))
        new = self._archive_last(self.tree.update(new), archived)
        refusals.raise_first()
        return new

    def _select(
        self,
        database: Record,
        filter: Any,
        sorts: Any,
        cursor: str | None = None,
        limit: int | None = None,
        archived: bool = False,
    ) -> Listing:
        query = Query(self.world, self.users, self.columns, self.cells, database)
        test = query.test({"and": []} if filter in (None, {}) else filter)
        rows = query.sort(self.tree.rows(database), sorts or [])
        return paginate(rows, cursor, limit, lambda r: r["archived"] == archived and test(r))

    def _read_details(self, details: Record, refusals: Refusals) -> Record:
        fields = read_pictures(details, refusals, beside=_BLANK)
        for name in ("title", "description"):
            if name in details:
                fields[name] = [{"text": text_within(details[name])}]
                with refusals:
                    fields[name] = parse_spans(details[name], name)
        if "is_inline" in details:
            with refusals:
                fields["is_inline"] = shaped(details["is_inline"], bool, "is_inline")
        return fields

    def _alter(self, database: Record, schema: Record, refusals: Refusals) -> list[Record]:
        old = database["columns"]
        rows = self.tree.rows(database)
        changed = rows
        columns = {column["id"]: column for column in old}
        retyped, touched = [], set()
        for name, definition in schema.items():
            with refusals:
                was = column_named(old, name) if definition is None else find_column(old, name)
                if was and was["id"] in touched:
                    raise InvalidError(f"{was['name']} is given twice. Keep one definition.")
                touched.add(was and was["id"])
                if was and definition is None:
                    del columns[was["id"]]
                    changed = [_with_value(row, was, None) for row in changed]
                    continue
                definition = shaped(definition, dict[str, Any], f"properties.{name}")
                column, kept = self.columns.define(was["name"] if was else name, definition, was)
                columns[column["id"]] = column
                if was:
                    changed = [self._migrate(row, was, column, kept) for row in changed]
                    retyped += [was["name"]] if was["type"] != column["type"] else []
        new = list(columns.values())
        for row, after in zip(rows, changed, strict=True):
            if after["values"] != row["values"]:
                self.tree.update(after)
            if not row["archived"]:
                fields = self.effects.fields(row, old), self.effects.fields(after, new)
                self.effects.compared(row, *fields, retyped)
        return new

    def _migrate(
        self, row: Record, old: Record, new: Record, kept: dict[str, str] | None
    ) -> Record:
        value = row["values"].get(old["id"])
        if value is None:
            return row
        if (old["type"], old.get("target")) != (new["type"], new.get("target")):
            return _with_value(row, new, self.cells.convert(row, old, new))
        if kept is None or new["type"] not in CHOICES:
            return row
        if isinstance(value, list):
            return _with_value(row, new, list({kept[name]: 0 for name in value if name in kept}))
        return _with_value(row, new, kept.get(value))


def _with_value(row: Record, column: Record, value: Any) -> Record:
    others = {key: each for key, each in row["values"].items() if key != column["id"]}
    return {**row, "values": others if value is None else {**others, column["id"]: value}}


def _definitions(schema: Any) -> Record:
    definitions: Record = shaped(schema, dict[str, Any], "properties")
    at_most(MAX_COLUMNS, definitions, "properties")
    return definitions


def _check_columns(columns: list[Record]) -> None:
    at_most(MAX_COLUMNS, columns, "properties")
    if sum(column["type"] == "title" for column in columns) != 1:
        raise InvalidError("A database needs exactly one property of the type title.")
    if len({column["name"] for column in columns}) < len(columns):
        raise InvalidError("Two properties would have the same name. Choose another.")
