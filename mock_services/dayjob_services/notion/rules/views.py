"""Operations on views, which are saved queries of a database."""

from typing import Any, Literal

from msgspec import Struct, to_builtins

from dayjob_services.core import Record, reads, writes
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.rules.databases import DatabaseRules
from dayjob_services.notion.shapes import shaped

_VIEWS = "notion.views"
_QUERIES = "notion.view_queries"


class _Settings(Struct, forbid_unknown_fields=True):
    name: str
    type: Literal["table", "board", "list", "calendar", "timeline", "gallery", "chart", "map"]
    filter: dict[str, Any] | None = None
    sorts: list[Any] | None = None
    configuration: dict[str, Any] | None = None


class ViewRules(DatabaseRules):
    """A view's `settings` are its name, type, filter, sorts and layout, in the API's form."""

    @reads
    def list_views(self, databases: list[str], cursor: str | None, limit: int) -> Listing:
        views = self.store.scan(_VIEWS)
        return paginate(views, cursor, limit, lambda view: view["database"] in databases)

    @reads
    def read_view(self, view: str) -> Record:
        return self._record(_VIEWS, "view", view)

    @writes
    def create_view(self, database: str, settings: Record) -> Record:
        view = {"id": str(self.world.new_id()), "database": self.tree.database(database)["id"]}
        made = {"created_time": self.world.stamp(), "created_by": self.users.acting}
        return self._save_view({**view, **made, "settings": {}}, settings)

    @writes
    def update_view(self, view: str, settings: Record) -> Record:
        return self._save_view(self.read_view(view), settings)

    @writes
    def delete_view(self, view: str) -> Record:
        old = self.read_view(view)
        self._declare_view(old, {})
        self.store.delete(_VIEWS, old["id"])
        return old

    @writes
    def query_view(self, view: str) -> Record:
        """Note which rows the view shows now. That gives only ids, so it sees nothing."""
        found = self.read_view(view)
        rows = [row["id"] for row in self._rows_in(found)]
        query = {"id": str(self.world.new_id()), "view": found["id"], "rows": rows}
        self.store.put(_QUERIES, query["id"], query)
        return query

    @reads
    def read_view_query(self, query: str) -> Record:
        return self._record(_QUERIES, "view query", query)

    @writes
    def delete_view_query(self, query: str) -> Record:
        old = self.read_view_query(query)
        self.store.delete(_QUERIES, old["id"])
        return old

    def _save_view(self, old: Record, changes: Record) -> Record:
        given = old["settings"] | changes
        self._declare_view(old, given)
        settings = to_builtins(shaped(given, _Settings, "body"))
        edited = {"last_edited_time": self.world.stamp(), "last_edited_by": self.users.acting}
        view = {**old, **edited, "settings": settings}
        self._rows_in(view)  # Refuses a bad filter or sort now, and not when the view is read.
        self.store.put(_VIEWS, view["id"], view)
        return view

    def _declare_view(self, old: Record, settings: Record) -> None:
        database = self.tree.node(old["database"])
        before, after = (
            {"database views": {name: x for name, x in each.items() if x} or None}
            for each in (old["settings"], settings)
        )
        self.effects.compared(database, before, after)
        self.tree.require_live(database)

    def _rows_in(self, view: Record) -> list[Record]:
        settings, database = view["settings"], self.tree.node(view["database"])
        return self._select(database, settings["filter"], settings["sorts"]).results
