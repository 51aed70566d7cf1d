"""`ctx.google_sheets`: what a task's hooks and checkers call."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dayjob_services.core import NotFoundError, UnsupportedError
from dayjob_services.core.waiting import without_blocking
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.cells import Value
from dayjob_services.sheets.rows import by_field, header_position
from dayjob_services.sheets.rules import SheetsRules
from dayjob_services.sheets.spreadsheet import Spreadsheet

Rows = Sequence[Sequence[Value | None]]


class SheetsAuthor:
    """Wherever a method takes a spreadsheet's id, its title works too."""

    def __init__(self, rules: SheetsRules) -> None:
        self._rules = rules

    async def create_spreadsheet(self, title: str) -> dict[str, str]:
        """Create one with the tab `Sheet1`. Returns `sheet_id` and `sheet_url`."""
        return _handle(self._rules.create_spreadsheet(title))

    async def get_spreadsheet_id(self, title: str) -> str | None:
        """The id of the oldest spreadsheet with exactly this title."""
        return next((s.id for s in self._rules.list_spreadsheets() if s.title == title), None)

    async def update_values(
        self, sheet_id: str, range: str, rows: Rows, *, user_entered: bool = False
    ) -> None:
        """Overwrite the given cells. With `user_entered`, text is read as if it were typed."""
        self._rules.update(_named(sheet_id), [(range, rows)], user_entered)

    async def append_rows(
        self, sheet_id: str, range: str, rows: Rows, *, user_entered: bool = False
    ) -> None:
        """Add rows below the last filled one."""
        self._rules.append(_named(sheet_id), range, rows, user_entered)

    async def read_values(self, sheet_id: str, range: str) -> list[list[str]]:
        """The text of each cell, without trailing empty cells and rows."""
        [values] = await without_blocking(lambda: self._rules.read(_named(sheet_id), [range]))
        return values.texts

    async def find_row(
        self, sheet_id: str, sheet_name: str, col_index: int, value: str
    ) -> dict[str, str] | None:
        """The first row below the header with exactly this text in a column, counted from 0."""
        header, *rows = await self.read_values(sheet_id, sheet_name) or [[]]
        found = (row for row in rows if col_index < len(row) and row[col_index] == value)
        return next((dict(zip(header, row, strict=False)) for row in found), None)

    async def add_tab(
        self, sheet_id: str, title: str, rows: Rows = (), *, user_entered: bool = False
    ) -> None:
        """Add a tab after the others, with `rows` from its first cell."""
        self._rules.add_tab(_named(sheet_id), title, rows, user_entered)

    async def import_xlsx(self, path: str | Path, title: str | None = None) -> dict[str, str]:
        """Create a spreadsheet from a file of the task, by default under the file's name."""
        path = Path(path)
        if not path.is_file():
            raise NotFoundError(f"No file {str(path)!r}. Give a path under ctx.task_dir.")
        return _handle(self._rules.import_xlsx(title or path.stem, path.read_bytes()))

    async def rows(self, spreadsheet: str, tab: str | None = None) -> list[dict[str, str]]:
        """The filled rows below the header, as `{header: text}`.

        Without `tab` it reads the oldest tab that holds anything, wherever that was moved.
        """
        return await without_blocking(lambda: self._rows(spreadsheet, tab))

    def _rows(self, spreadsheet: str, tab: str | None) -> list[dict[str, str]]:
        rules, arguments = self._rules, {"spreadsheet": spreadsheet, "tab": tab}
        with rules.world.transaction(rules.service, "read", arguments, writes=False):
            book = rules.get_spreadsheet(_named(spreadsheet))
            used = next((each.info.id for each in book.tabs_by_age if each.info.height), None)
            chosen = book.tab(used if tab is None else tab)
            shown, names = book.shown(chosen, Area()), chosen.info.names
        table = [row if any(cell.text.strip() for cell in row) else () for row in shown]
        start = header_position(table)
        texts = [tuple(cell.text.strip() for cell in row) for row in table]
        # Short rows that the agent adds must not turn the title into the header.
        if names and texts and sum(map(bool, texts[start])) == 1 and names in texts:
            start = texts.index(names)
        return [by_field(texts[start], row) for row in table[start + 1 :] if row]

    async def copy_template(self, *args: Any, **kwargs: Any) -> None:
        """Always refused: it needs a live Google account."""
        raise UnsupportedError(
            "copy_template copies from a live Google account, and dayjob uses none. "
            "Save the template as an xlsx file in the task and call import_xlsx."
        )


def _named(spreadsheet: str | None) -> str:
    if spreadsheet is None:
        raise NotFoundError("No spreadsheet: the id is None. It may have been renamed or deleted.")
    return spreadsheet


def _handle(spreadsheet: Spreadsheet) -> dict[str, str]:
    return {"sheet_id": spreadsheet.id, "sheet_url": spreadsheet.url}
