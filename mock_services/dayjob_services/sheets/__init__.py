"""Google Sheets."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from dayjob_services.core import (
    Attempt,
    Call,
    Change,
    Edit,
    Endpoint,
    Files,
    HttpApi,
    People,
    Service,
    Tool,
    tools_of,
)
from dayjob_services.sheets.author import SheetsAuthor
from dayjob_services.sheets.credentials import credentials_file
from dayjob_services.sheets.rules import SheetsRules
from dayjob_services.sheets.spreadsheet import SPREADSHEETS, reader_of
from dayjob_services.sheets.tools import SheetsTools

_HOSTS = ("sheets.googleapis.com", "www.googleapis.com", "oauth2.googleapis.com")
_CREDENTIALS_FILE = ".google/credentials.json"
_GSPREAD_FILES = (".config/gspread/authorized_user.json", ".config/gspread/service_account.json")


class SheetsService(Service):
    name = SheetsRules.service
    addressing = ("spreadsheet", "range", "tab", "user_entered")

    def author(self) -> SheetsAuthor:
        return SheetsAuthor(SheetsRules(self.world))

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, SheetsTools(SheetsRules(self.world), files))

    def endpoints(self) -> Sequence[Endpoint]:
        example = 'googleapiclient, with client_options={{"api_endpoint": "{url}"}}'
        return [Endpoint(self.name, "https", _HOSTS, 443, self._rest, example)]

    def _rest(self) -> asyncio.BaseProtocol:
        from dayjob_services.sheets.rest import RestApi, refuse

        api = RestApi(SheetsRules(self.world), People(self.config).agent)
        return HttpApi(self.world, self.name, api.handle, refuse)()

    def client_files(self) -> Mapping[str, bytes]:
        content = credentials_file(People(self.config).agent.address)
        return dict.fromkeys((_CREDENTIALS_FILE, *_GSPREAD_FILES), content)

    def client_environment(self) -> Mapping[str, str]:
        return {"GOOGLE_APPLICATION_CREDENTIALS": f"/root/{_CREDENTIALS_FILE}"}

    def connection_guide(self) -> str:
        return (
            "Google's Sheets v4 and Drive v3 APIs are at their usual URLs, with any token. Use "
            "gspread.service_account() or gspread.oauth(), or googleapiclient. The file in "
            "$GOOGLE_APPLICATION_CREDENTIALS loads as a service account's or a user's credentials."
        )

    def guide(self) -> str:
        return (
            "Google Sheets: the sheets_* tools take a spreadsheet's title or id, and ranges in A1 "
            "notation. sheets_list shows what there is."
        )

    @classmethod
    def shared_by(cls, change: Change) -> tuple[str, list[str]] | None:
        if change.collection != SPREADSHEETS or not (record := change.after or change.before):
            return None
        permissions = record["permissions"] if change.after else []
        return record["first_title"], [reader_of(each) for each in permissions]

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call:
        return Call("sheets_clear", {"spreadsheet": edit.container, "range": "A:ZZ"})

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        return await _on_each(attempt, "sheets_read")

    async def probe_open(self, attempt: Attempt) -> None:
        for sheet in await attempt("sheets_list") or ():
            for tab in sheet["tabs"]:
                name = tab["title"].replace("'", "''")
                await attempt("sheets_read", spreadsheet=sheet["id"], range=f"'{name}'")

    async def probe_fill(self, attempt: Attempt) -> None:
        await _on_each(attempt, "sheets_append", values=[["hi"] * 8])

    async def probe_overwrite(self, attempt: Attempt, choice: int) -> None:
        await _on_each(attempt, "sheets_update", range="B2", values=[["x"] * 8] * 25)

    async def probe_remove(self, attempt: Attempt) -> None:
        await _on_each(attempt, "sheets_clear", range="A:ZZ")


async def _on_each(attempt: Attempt, tool: str, **arguments: Any) -> list[Any]:
    sheets = await attempt("sheets_list") or ()
    return [await attempt(tool, spreadsheet=sheet["id"], **arguments) for sheet in sheets]


SERVICE = SheetsService
