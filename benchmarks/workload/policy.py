"""The scripted model's one decision. Both frameworks and the loopback server call it."""

import json
from typing import Any

CALLS = 20
TOOL = "notion_update_row"
ROW = "Counter"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 10


def next_arguments(last_result: str | None, calls: int = CALLS) -> dict[str, Any] | None:
    """The next call, or `None` at the end. It counts on from what the tool last returned."""
    count = json.loads(last_result)["values"]["Count"] if last_result else 0
    return {"row_id": ROW, "values": {"Count": count + 1}} if count < calls else None
