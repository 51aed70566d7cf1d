"""The agent's tools."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import Meta

from dayjob_services.core import Files, InvalidError, tool
from dayjob_services.core.waiting import Slow, without_blocking
from dayjob_services.sheets.a1 import column_index
from dayjob_services.sheets.cells import Value
from dayjob_services.sheets.rules import SheetsRules, Written
from dayjob_services.sheets.spreadsheet import Spreadsheet

_Name = Annotated[str, Meta(description="Title or id")]
_Rows = list[list[Value | None]]


class SheetsTools:
    def __init__(self, rules: SheetsRules, files: Files) -> None:
        self._rules, self._files = rules, files

    @tool(writes=False)
    def sheets_list(self) -> list[dict[str, Any]]:
        """List the spreadsheets, with their tabs and how many rows each holds."""
        return [_summary(spreadsheet) for spreadsheet in self._rules.list_spreadsheets()]

    @tool(writes=False)
    async def sheets_read(
        self, spreadsheet: _Name, range: str = "", formulas: bool = False
    ) -> dict[str, Any]:
        """Read a tab or an A1 range (Sheet1!A1:D20) as rows of text; by default the first tab.

        `formulas` shows formulas instead of their results.
        """
        [values] = await without_blocking(lambda: self._rules.read(spreadsheet, [range], formulas))
        return {"range": values.range, "values": values.texts}

    @tool(writes=True, rehearse=True)
    def sheets_update(
        self, spreadsheet: _Name, range: str, values: _Rows, user_entered: bool = False
    ) -> dict[str, Any]:
        """Write rows of values from the first cell of an A1 range. null skips a cell.

        Text stays text, unless `user_entered` reads it as typed: =formulas, numbers, dates.
        """
        return _receipt(self._rules.update(spreadsheet, [(range, values)], user_entered)[0])

    @tool(writes=True, rehearse=True)
    def sheets_append(
        self, spreadsheet: _Name, values: _Rows, range: str = "", user_entered: bool = False
    ) -> dict[str, Any]:
        """Add rows below the last filled row of the tab that `range` names, or the first tab."""
        return _receipt(self._rules.append(spreadsheet, range, values, user_entered))

    @tool(writes=True, rehearse=True)
    def sheets_clear(self, spreadsheet: _Name, range: str) -> dict[str, Any]:
        """Empty the cells of an A1 range."""
        if not range.strip():
            raise InvalidError("The range is empty. To clear a whole tab, give its title.")
        return {"cleared": self._rules.clear(spreadsheet, [range])[0]}

    @tool(writes=True)
    def sheets_insert(self, spreadsheet: _Name, range: str) -> dict[str, Any]:
        """Insert empty rows (Sheet1!3:5) or columns (Sheet1!B:B) there."""
        self._rules.insert_dimension(spreadsheet, range)
        return {"inserted": range}

    @tool(writes=True, rehearse=True)
    def sheets_delete(self, spreadsheet: _Name, range: str) -> dict[str, Any]:
        """Delete whole rows (Sheet1!3:5) or columns (Sheet1!B:B)."""
        self._rules.delete_dimension(spreadsheet, range)
        return {"deleted": range}

    @tool(writes=True)
    async def sheets_sort(
        self, spreadsheet: _Name, range: str, column: str, descending: bool = False
    ) -> dict[str, Any]:
        """Sort a range by a column letter. Leave the header out of the range: Sheet1!A2:Z."""
        if not re.fullmatch("[A-Za-z]{1,3}", column):
            raise InvalidError(f"{column[:80]!r} is not a column. Give its letter, such as B.")
        keys = [(column_index(column), descending)]
        await without_blocking(lambda: self._rules.sort(spreadsheet, range, keys))
        return {"sorted": range}

    @tool(writes=True)
    def sheets_create(self, title: str, tabs: list[str] | None = None) -> dict[str, Any]:
        """Create a spreadsheet, by default with the one tab Sheet1."""
        return _summary(self._rules.create_spreadsheet(title, tabs or ["Sheet1"]))

    @tool(writes=True)
    def sheets_add_tab(self, spreadsheet: _Name, title: str) -> dict[str, Any]:
        """Add an empty tab."""
        return {"tab": self._rules.add_tab(spreadsheet, title).info.title}

    @tool(writes=True)
    def sheets_rename_tab(self, spreadsheet: _Name, tab: str, title: str) -> dict[str, Any]:
        """Give a tab a new title."""
        self._rules.rename_tab(spreadsheet, tab, title)
        return {"tab": title}

    @tool(writes=True, rehearse=True)
    def sheets_delete_tab(self, spreadsheet: _Name, tab: str) -> dict[str, Any]:
        """Delete a tab and all it holds."""
        self._rules.delete_tab(spreadsheet, tab)
        return {"deleted": tab}

    @tool(writes=True)
    def sheets_import_xlsx(self, path: str, title: str | None = None) -> Slow:
        """Create a spreadsheet from an xlsx file in the workspace."""
        content = self._files.read(path)
        name = title or PurePosixPath(path).stem
        return Slow(lambda: _summary(self._rules.import_xlsx(name, content)))

    @tool(writes=True)
    def sheets_export_xlsx(self, spreadsheet: _Name, path: str) -> dict[str, Any]:
        """Save a spreadsheet to the workspace as an xlsx file."""
        content = self._rules.export_xlsx(spreadsheet)
        self._files.write(path, content)
        return {"path": path, "bytes": len(content)}


def _summary(spreadsheet: Spreadsheet) -> dict[str, Any]:
    tabs = [{"title": tab.info.title, "rows": tab.info.height} for tab in spreadsheet.tabs]
    return {"id": spreadsheet.id, "title": spreadsheet.title, "tabs": tabs}


def _receipt(written: Written) -> dict[str, Any]:
    return {"range": written.range, "cells": written.cells}
