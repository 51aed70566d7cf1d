"""The parts of Sheets v4 requests that are understood. Any other field is refused by name."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, to_builtins

from dayjob_services.core import InvalidError
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.references import Dimension

Index = Annotated[int, Meta(ge=0, lt=2**31)]


class Message(Struct, rename="camel", forbid_unknown_fields=True, kw_only=True):
    def settings(self, place: str) -> dict[str, Any]:
        """The fields that are set, but for the one that says where they apply."""
        fields = to_builtins(self).items()
        return {name: each for name, each in fields if name != place and each not in (None, [])}


class GridRange(Message):
    sheet_id: Index = 0
    start_row_index: Index = 0
    start_column_index: Index = 0
    end_row_index: Index | None = None
    end_column_index: Index | None = None

    @property
    def area(self) -> Area:
        top, left = self.start_row_index, self.start_column_index
        for start, end in ((top, self.end_row_index), (left, self.end_column_index)):
            if end is not None and end < start:
                raise InvalidError(f"The end index [{end}] cannot be before the start [{start}].")
        return Area(top, left, self.end_row_index, self.end_column_index)


class GridCoordinate(Message):
    sheet_id: Index = 0
    row_index: Index = 0
    column_index: Index = 0


class DimensionRange(Message):
    dimension: Dimension
    sheet_id: Index = 0
    start_index: Index = 0
    end_index: Index | None = None

    @property
    def area(self) -> Area:
        start, end = self.start_index, self.end_index
        if self.dimension == "ROWS":
            return GridRange(start_row_index=start, end_row_index=end).area
        return GridRange(start_column_index=start, end_column_index=end).area


class ExtendedValue(Message):
    string_value: str | None = None
    number_value: float | None = None
    bool_value: bool | None = None
    formula_value: str | None = None


class NumberFormat(Message):
    type: str = ""
    pattern: Annotated[str, Meta(max_length=255)] = ""


class CellData(Message):
    user_entered_value: ExtendedValue | None = None
    user_entered_format: dict[str, Any] | None = None
    data_validation: dict[str, Any] | None = None
    note: str = ""
    # Read only, so ignored when a client sends back what it read.
    effective_value: Any = None
    formatted_value: Any = None


class RowData(Message):
    values: tuple[CellData, ...] = ()


class GridProperties(Message):
    row_count: Index | None = None
    column_count: Index | None = None
    frozen_row_count: Index = 0
    frozen_column_count: Index = 0
    hide_gridlines: bool = False


class SheetProperties(Message):
    sheet_id: Index | None = None
    title: str | None = None
    index: Index | None = None
    sheet_type: Literal["GRID"] = "GRID"
    grid_properties: GridProperties = field(default_factory=GridProperties)
    hidden: bool = False
    tab_color: dict[str, float] | None = None
    tab_color_style: dict[str, dict[str, float] | str] | None = None


class SpreadsheetProperties(Message):
    title: str = ""
    locale: Literal["en_US", "en"] = "en_US"
    time_zone: str = ""
    # Formulas are computed whenever they are read, which meets each of these.
    auto_recalc: Literal["ON_CHANGE", "MINUTE", "HOUR"] = "ON_CHANGE"


class GridData(Message):
    start_row: Index = 0
    start_column: Index = 0
    row_data: tuple[RowData, ...] = ()


class Sheet(Message):
    properties: SheetProperties = field(default_factory=SheetProperties)
    data: tuple[GridData, ...] = ()


class NewSpreadsheet(Message):
    properties: SpreadsheetProperties = field(default_factory=SpreadsheetProperties)
    sheets: tuple[Sheet, ...] = ()


class BatchUpdate(Message):
    requests: list[dict[str, Any]] | dict[str, Any]
    include_spreadsheet_in_response: bool = False
    response_include_grid_data: bool = False
    response_ranges: tuple[str, ...] = ()


class CopyTo(Message):
    destination_spreadsheet_id: str


class AddSheet(Message):
    properties: SheetProperties = field(default_factory=SheetProperties)


class OnSheet(Message):
    sheet_id: Index = 0


class DuplicateSheet(Message):
    source_sheet_id: Index = 0
    insert_sheet_index: Index = 0
    new_sheet_id: Index | None = None
    new_sheet_name: str = ""


class UpdateSheetProperties(Message):
    properties: SheetProperties
    fields: str


class UpdateSpreadsheetProperties(Message):
    properties: SpreadsheetProperties
    fields: str


class SpliceDimension(Message):
    range: DimensionRange
    inherit_from_before: bool = False


class AppendDimension(Message):
    dimension: Dimension
    length: Index
    sheet_id: Index = 0


class SpliceRange(Message):
    range: GridRange
    shift_dimension: Dimension


class SortSpec(Message):
    dimension_index: Index = 0
    sort_order: Literal["ASCENDING", "DESCENDING"] = "ASCENDING"

    @property
    def key(self) -> tuple[int, bool]:
        return self.dimension_index, self.sort_order == "DESCENDING"


class SortRange(Message):
    range: GridRange
    sort_specs: Annotated[list[SortSpec], Meta(max_length=100)] = field(default_factory=list)


class UpdateCells(Message):
    fields: str
    rows: tuple[RowData, ...] = ()
    start: GridCoordinate | None = None
    range: GridRange | None = None


class RepeatCell(Message):
    range: GridRange
    fields: str
    cell: CellData = field(default_factory=CellData)


class AppendCells(Message):
    fields: str
    sheet_id: Index = 0
    rows: tuple[RowData, ...] = ()


class FindReplace(Message):
    find: Annotated[str, Meta(min_length=1, max_length=50_000)]
    replacement: str = ""
    match_case: bool = False
    match_entire_cell: bool = False
    search_by_regex: bool = False
    include_formulas: bool = False
    range: GridRange | None = None
    sheet_id: Index | None = None
    all_sheets: bool = False


class MergeCells(Message):
    range: GridRange
    merge_type: Literal["MERGE_ALL", "MERGE_COLUMNS", "MERGE_ROWS"] = "MERGE_ALL"


class UnmergeCells(Message):
    range: GridRange


class UpdateBorders(Message):
    range: GridRange
    top: dict[str, Any] | None = None
    bottom: dict[str, Any] | None = None
    left: dict[str, Any] | None = None
    right: dict[str, Any] | None = None
    inner_horizontal: dict[str, Any] | None = None
    inner_vertical: dict[str, Any] | None = None


class SetDataValidation(Message):
    range: GridRange
    rule: dict[str, Any] | None = None
    filtered_rows_included: bool = False


class DimensionProperties(Message):
    pixel_size: Index | None = None
    hidden_by_user: bool = False


class UpdateDimensionProperties(Message):
    range: DimensionRange
    fields: str
    properties: DimensionProperties = field(default_factory=DimensionProperties)


class AutoResizeDimensions(Message):
    dimensions: DimensionRange


class BasicFilter(Message):
    range: GridRange
    sort_specs: Annotated[list[SortSpec], Meta(max_length=100)] = field(default_factory=list)
    criteria: dict[str, Any] | None = None
    filter_specs: list[dict[str, Any]] | None = None


class SetBasicFilter(Message):
    filter: BasicFilter


class ConditionalFormatRule(Message):
    ranges: list[GridRange]
    boolean_rule: dict[str, Any] | None = None
    gradient_rule: dict[str, Any] | None = None


class AddConditionalFormatRule(Message):
    rule: ConditionalFormatRule
    index: Index = 0


class DeleteConditionalFormatRule(OnSheet):
    index: Index = 0


class BandedRange(Message):
    range: GridRange
    banded_range_id: Index | None = None
    row_properties: dict[str, Any] | None = None
    column_properties: dict[str, Any] | None = None


class AddBanding(Message):
    banded_range: BandedRange
