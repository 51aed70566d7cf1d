"""Notion: pages, databases and comments."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from dayjob_services.core import (
    Attempt,
    Call,
    Choose,
    Edit,
    Endpoint,
    Files,
    HttpApi,
    People,
    Service,
    Tool,
    tools_of,
)
from dayjob_services.notion.author import NotionAuthor
from dayjob_services.notion.rest import RestApi, refuse
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.tools import NotionTools

_PROBED_ROWS = 25


class NotionService(Service):
    name = "notion"
    addressing = ("database", "row_id", "page_id", "parent")

    @cached_property
    def _rules(self) -> NotionRules:
        return NotionRules(self.world, People(self.config))

    def author(self) -> NotionAuthor:
        return NotionAuthor(self._rules)

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, NotionTools(self._rules))

    def endpoints(self) -> Sequence[Endpoint]:
        api = HttpApi(self.world, self.name, RestApi(self._rules).handle, refuse)
        example = 'notion_client.Client(auth="any", base_url="{url}")'
        return [Endpoint("notion", "https", ("api.notion.com",), 443, api, example)]

    def client_environment(self) -> Mapping[str, str]:
        return dict.fromkeys(("NOTION_TOKEN", "NOTION_API_KEY"), "any-token")

    def connection_guide(self) -> str:
        return (
            "Notion's REST API is at https://api.notion.com/v1, with any bearer token: "
            "notion_client.Client(auth='any'). With Notion-Version 2025-09-03, query data_sources "
            "(search gives their ids); with 2022-06-28, query databases."
        )

    def guide(self) -> str:
        return (
            "Notion holds pages and databases. notion_search with no query lists them, and "
            "notion_query reads a database's rows. Each row is also a page, whose text and "
            "comments notion_read_page shows."
        )

    @classmethod
    def call_to_change(cls, edit: Edit, field: str, value: str) -> Call:
        return Call("notion_update_row", {"row_id": edit.item, "values": {field: value}})

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call:
        return Call("notion_archive", {"page_id": edit.item})

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        return [await attempt("notion_query", database=x) for x in await _databases(attempt)]

    async def probe_open(self, attempt: Attempt) -> None:
        for found in await attempt("notion_search") or ():
            pages = [found]
            if found["type"] == "database":
                await attempt("notion_describe_database", database=found["id"])
                pages = await attempt("notion_query", database=found["id"]) or []
            for page in pages:
                await attempt("notion_read_page", page_id=page["id"])

    async def probe_decide(self, attempt: Attempt, choose: Choose) -> None:
        for database in await _databases(attempt):
            columns = await _columns(attempt, database)
            title = next((name for name in columns if columns[name]["type"] == "title"), "")
            options = {k: x["options"] for k, x in columns.items() if x.get("options")}
            for row in await attempt("notion_query", database=database) or ():
                name = str(row["values"].get(title) or "")
                if values := {k: x for k in options if (x := choose(name, options[k]))}:
                    await attempt("notion_update_row", row_id=row["id"], values=values)

    async def probe_fill(self, attempt: Attempt) -> None:
        for database in await _databases(attempt):
            columns = (await _columns(attempt, database)).items()
            fillers = {
                name: (each.get("options") or ["hi"])[0] if each["type"] != "number" else 1
                for name, each in columns
                if each["type"] in ("rich_text", "select", "number")
            }
            for row in await _rows(attempt, database):
                if blanks := {k: x for k, x in fillers.items() if row["values"][k] in (None, "")}:
                    await attempt("notion_update_row", row_id=row["id"], values=blanks)
            texts = {name: "hi" for name, each in columns if each["type"] in ("title", "rich_text")}
            await attempt("notion_create_row", database=database, values=texts)

    async def probe_overwrite(self, attempt: Attempt, choice: int) -> None:
        nonsense = {"rich_text": "x", "number": 10**choice, "checkbox": choice % 2 == 0}
        for database in await _databases(attempt):
            values: dict[str, Any] = {}
            for name, column in (await _columns(attempt, database)).items():
                if options := column.get("options"):
                    values[name] = options[choice % len(options)]
                elif column["type"] in nonsense:
                    values[name] = nonsense[column["type"]]
            for row in await _rows(attempt, database):
                await attempt("notion_update_row", row_id=row["id"], values=values)

    async def probe_remove(self, attempt: Attempt) -> None:
        for database in await _databases(attempt):
            for row in await _rows(attempt, database):
                await attempt("notion_archive", page_id=row["id"])


async def _databases(attempt: Attempt) -> list[str]:
    return [
        each["id"] for each in await attempt("notion_search") or () if each["type"] == "database"
    ]


async def _columns(attempt: Attempt, database: str) -> Any:
    return (await attempt("notion_describe_database", database=database) or {}).get("columns", {})


async def _rows(attempt: Attempt, database: str) -> Any:
    return await attempt("notion_query", database=database, limit=_PROBED_ROWS) or []


SERVICE = NotionService
