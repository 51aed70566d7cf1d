"""One spreadsheet in the store, for the length of one operation."""

import base64
from collections.abc import Callable
from datetime import datetime
from functools import cached_property, partial
from typing import Any, Literal, Self

import msgspec
from msgspec.structs import replace

from dayjob_services.core import (
    ConflictError,
    Edit,
    InvalidError,
    NotFoundError,
    Record,
    Seen,
    World,
    no_such,
)
from dayjob_services.core.zones import named_zone
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area, parse_area, parse_range, range_text
from dayjob_services.sheets.cells import BLANK, Cell, any_filled, cell_at
from dayjob_services.sheets.formulas import Results, compute
from dayjob_services.sheets.layout import Mark
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import Dimension, after_rename, after_splice
from dayjob_services.sheets.rows import label_of
from dayjob_services.sheets.tab import Tab, TabInfo, tabs_collection

SPREADSHEETS = "google_sheets.spreadsheets"
_SPREADSHEET_TITLE, _TAB_TITLE = "(spreadsheet title)", "(tab title)"


class Spreadsheet:
    def __init__(self, world: World, record: Record) -> None:
        self.world, self.record = world, record
        self.id: str = record["id"]
        self.container: str = record["first_title"]
        infos = msgspec.convert(world.store.scan(tabs_collection(self.id)), list[TabInfo])
        self.tabs_by_age = [Tab(world, self.id, self.container, info) for info in infos]

    @classmethod
    def create(cls, world: World, title: str) -> Self:
        key = "1" + base64.b32encode(world.new_id().bytes).decode().rstrip("=")
        record = {"id": key, "title": title, "first_title": title, "created": world.stamp()}
        spreadsheet = cls(world, {**record, "permissions": []})
        spreadsheet._declare(key, _SPREADSHEET_TITLE, None, title)
        _check_title(title, limits.MAX_TITLE_CHARACTERS)
        spreadsheet.save()
        return spreadsheet

    @classmethod
    def find(cls, world: World, name: str) -> Self:
        """By id or title. For a task, a title means the oldest spreadsheet that has had it."""
        if record := world.store.get(SPREADSHEETS, name):
            return cls(world, record)
        records = world.store.scan(SPREADSHEETS)
        keys = ("title",) if world.actor == "agent" else ("title", "first_title")
        found = [r for r in records if any(r[key] == name for key in keys)] or [
            r for r in records if any(_folded(r[key]) == _folded(name) for key in keys)
        ]
        if not found:
            raise NotFoundError(no_such("spreadsheet", name, (r["title"] for r in records)))
        if len(found) > 1 and world.actor == "agent":
            ids = ", ".join(record["id"] for record in found[:10])
            raise ConflictError(f"Several spreadsheets are called {name!r}. Use an id: {ids}.")
        return cls(world, found[0])

    @property
    def title(self) -> str:
        return str(self.record["title"])

    @property
    def url(self) -> str:
        return f"https://docs.google.com/spreadsheets/d/{self.id}/edit"

    @property
    def tabs(self) -> list[Tab]:
        return sorted(self.tabs_by_age, key=lambda tab: tab.info.index)

    @cached_property
    def names(self) -> dict[str, tuple[Tab, Mark]]:
        """The named ranges, by their names in lower case."""
        marks = ((tab, mark) for tab in self.tabs for mark in tab.layout.marks("namedRanges"))
        return {mark.settings["name"].lower(): (tab, mark) for tab, mark in marks}

    @property
    def now(self) -> datetime:
        """Story time in the spreadsheet's own zone, which is the office's unless one was set."""
        now, zone = self.world.clock.now, self.record.get("zone")
        return now.astimezone(named_zone(zone)) if zone else now

    def set_zone(self, name: str) -> None:
        """Take an IANA name. No name, or the office's offset as reported, restores its zone."""
        own = name in ("", f"GMT{self.world.clock.now.isoformat()[-6:]}")
        self.save(zone="" if own else named_zone(name).key)

    def save(self, **changes: Any) -> None:
        self.record = self.record | changes
        self.world.store.put(SPREADSHEETS, self.id, self.record)

    def tab(self, name: str | int | None) -> Tab:
        """By title or id. `None` is the first."""
        if tab := (self.tabs[0] if name is None else self._tab(name)):
            return tab
        if isinstance(name, int):
            raise InvalidError(f"No grid with id: {name}")
        raise InvalidError(no_such("tab", name or "", (tab.info.title for tab in self.tabs)))

    def locate(self, text: str) -> tuple[Tab, Area]:
        # A tab may be called Q1, or have a "!" in its title.
        if tab := self._tab(text):
            return tab, Area()
        # gspread puts a tab's title before a range's name.
        name = text.rpartition("!")[2].strip("' ").lower()
        if not parse_area(name) and name in self.names:
            tab, mark = self.names[name]
            return tab, mark.areas[0]
        title, area = parse_range(text)
        try:
            return self.tab(title), area
        except InvalidError as error:
            raise InvalidError(f"Unable to parse range: {text[:120]}. {error}") from None

    def shown(
        self, tab: Tab, area: Area, *, formulas: bool = False, seen: bool = True
    ) -> list[list[Cell]]:
        """The area's cells without trailing blanks; results stand in for formulas unless asked."""
        results = (
            self._results.get(tab.info.title, {}) if tab.info.formulas and not formulas else {}
        )
        height = max([tab.info.height, *(at + 1 for at in results)])
        rows, labels = [], []
        for at in area.within(height, 0)[0]:
            stored = tab.cells(at)
            cells = list(stored)
            for column, result in results.get(at, {}).items():
                cells += [BLANK] * (column + 1 - len(cells))
                pattern = cell_at(stored, column).pattern or result.pattern
                cells[column] = Cell(result.value, pattern=pattern)
            cells = cells[area.left : area.right]
            while cells and not cells[-1].filled:
                cells.pop()
            rows.append(cells)
            if any_filled(cells):
                labels.append(label_of(stored))
        while rows and not rows[-1]:
            rows.pop()
        if labels and seen:
            self.world.effect(Seen(container=self.container, labels=tuple(labels)))
        return rows

    def rename(self, title: str) -> None:
        self._declare(self.id, _SPREADSHEET_TITLE, self.title, title)
        _check_title(title, limits.MAX_TITLE_CHARACTERS)
        self.save(title=title)

    def delete(self) -> None:
        for tab in self.tabs:
            tab.delete()
        self._declare(self.id, _SPREADSHEET_TITLE, self.title, None)
        self.world.store.delete(SPREADSHEETS, self.id)

    def add_tab(self, title: str | None, tab_id: int | None = None) -> Tab:
        if tab_id is None:
            tab_id = self.world.new_id().int % 2**31 if self.tabs else 0
        if title is None:
            titles = (f"Sheet{n}" for n in range(len(self.tabs) + 1, 2 * len(self.tabs) + 2))
            title = next(title for title in titles if not self._tab(title))
        if self.tabs or title != "Sheet1":
            self._declare(f"{self.id}/{tab_id}", _TAB_TITLE, None, title)
        self._check_tab_title(title, None)
        check_limit(len(self.tabs) + 1, limits.MAX_TABS, "tabs")
        if self._tab(tab_id):
            raise InvalidError(f"Sheet with id {tab_id} already exists. Leave the id out.")
        info = TabInfo(tab_id, title, len(self.tabs), self.world.stamp())
        tab = Tab(self.world, self.id, self.container, info)
        self.tabs_by_age.append(tab)
        tab.save()
        return tab

    def copy_tab(self, source: Tab, title: str | None = None, tab_id: int | None = None) -> Tab:
        """Add a copy of a tab of any spreadsheet."""
        if not title:
            stem = f"Copy of {source.info.title}"[: limits.MAX_TAB_TITLE_CHARACTERS - 4]
            titles = [stem, *(f"{stem} {n}" for n in range(2, len(self.tabs) + 2))]
            title = next(title for title in titles if not self._tab(title))
        tab = self.add_tab(title, tab_id)
        own = {"id": tab.info.id, "index": tab.info.index, "modified": tab.info.modified}
        tab.info = replace(source.info, title=title, formulas=0, names=(), **own)
        tab.write_rows({at: row.cells for at, row in source.rows().items()})
        tab.layout.set([each for each in source.layout.marks() if each.kind != "namedRanges"])
        return tab

    def rename_tab(self, tab: Tab, title: str) -> None:
        old = tab.info.title
        self._declare(f"{self.id}/{tab.info.id}", _TAB_TITLE, old, title)
        self._check_tab_title(title, tab)
        tab.info.title = title
        tab.save()
        self._rewrite_formulas(lambda formula, home: after_rename(formula, old, title))

    def move_tab(self, tab: Tab, index: int) -> None:
        """`index` counts the tabs as they stand before the move."""
        order: list[Tab | None] = [None if each is tab else each for each in self.tabs]
        order.insert(index, tab)
        self._number_tabs([each for each in order if each])

    def delete_tab(self, tab: Tab) -> None:
        tab.delete()
        self._declare(f"{self.id}/{tab.info.id}", _TAB_TITLE, tab.info.title, None)
        if len(self.tabs) == 1:
            raise InvalidError("You can't remove all the sheets in a document. Add another first.")
        self.tabs_by_age.remove(tab)
        self._number_tabs(self.tabs)
        self._rewrite_formulas(lambda formula, home: after_rename(formula, tab.info.title, None))

    def splice(self, tab: Tab, dimension: Dimension, start: int, count: int) -> None:
        """Insert `count` rows or columns before `start`, or delete as many if it is negative."""
        size = tab.size(dimension)
        if start > size or (count < 0 and start == size):
            raise InvalidError(
                f"{tab.info.title!r} has only {size} {dimension.lower()}. Start within them."
            )
        count = max(count, start - size)
        (tab.splice_rows if dimension == "ROWS" else tab.splice_columns)(start, count)
        if size + count == 0:
            raise InvalidError(
                f"You can't delete all the {dimension.lower()} on the sheet. Clear it instead."
            )
        if start < size:
            tab.layout.splice(dimension, start, count)
            title = tab.info.title
            self._rewrite_formulas(
                lambda formula, home: after_splice(formula, home, title, dimension, start, count)
            )

    @cached_property
    def _results(self) -> Results:
        names = {}
        for name, (tab, mark) in self.names.items():
            rows, columns = mark.areas[0].within(tab.info.row_count, tab.info.column_count)
            size = len(rows), len(columns)
            names[name] = range_text(tab.info.title, rows.start, columns.start, *size)
        return compute(self.world, self.tabs, self.now, names)

    def _tab(self, name: str | int) -> Tab | None:
        if isinstance(name, int):
            return next((tab for tab in self.tabs if tab.info.id == name), None)
        return next((tab for tab in self.tabs if _folded(tab.info.title) == _folded(name)), None)

    def _check_tab_title(self, title: str, owner: Tab | None) -> None:
        _check_title(title, limits.MAX_TAB_TITLE_CHARACTERS)
        if self._tab(title) not in (None, owner):
            raise InvalidError(
                f'A sheet with the name "{title}" already exists. Please enter another name.'
            )

    def _number_tabs(self, order: list[Tab]) -> None:
        for index, tab in enumerate(order):
            tab.info.index = index
            tab.save()

    def _rewrite_formulas(self, rewrite: Callable[..., str]) -> None:
        for tab in self.tabs:
            tab.rewrite_formulas(partial(rewrite, home=tab.info.title))

    def _declare(self, item: str, field: str, before: str | None, after: str | None) -> None:
        kind: Literal["created", "deleted"] = "created" if before is None else "deleted"
        edit = partial(Edit, container=self.container, item=item, label=before or after or "")
        if before is None or after is None:
            self.world.effect(
                edit(kind=kind, before=before and {field: before}, after=after and {field: after})
            )
        elif before != after:
            self.world.effect(edit(kind="changed", field=field, before=before, after=after))


def reader_of(permission: Record) -> str:
    """An address that stands for whoever has this permission."""
    domain = permission.get("domain", "public.invalid")
    return str(permission.get("emailAddress", f"anyone@{domain}"))


def _folded(title: str) -> str:
    return title.strip().casefold()


def _check_title(title: str, limit: int) -> None:
    if not title.strip():
        raise InvalidError("The title is empty. Give one.")
    check_limit(len(title), limit, "characters in a title")
