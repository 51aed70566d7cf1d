"""The sizes past which a request is refused. docs/services/sheets.md lists them."""

from dayjob_services.core import TooLargeError

MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_TABS = 200
MAX_TAB_CELLS = 2_000_000
MAX_CALL_CELLS = 500_000
MAX_CALL_PARTS = 5_000
MAX_CALL_ROW_VISITS = 500_000
MAX_CELL_CHARACTERS = 50_000
MAX_FORMULA_CHARACTERS = 8_192
MAX_TAB_FORMULAS = 20_000
MAX_TITLE_CHARACTERS = 255
MAX_TAB_TITLE_CHARACTERS = 100
MAX_STYLE_BYTES = 2_000
MAX_NOTE_CHARACTERS = 10_000
MAX_MARKS = 2_000
MAX_LAYOUT_BYTES = 500_000
MAX_SHARES = 600
MAX_QUERY_CHARACTERS = 2_000
MAX_XLSX_BYTES = 64 * 2**20
FORMULA_CPU_SECONDS = 5


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"Too many {what}: the limit is {limit:,}. Use fewer.")
