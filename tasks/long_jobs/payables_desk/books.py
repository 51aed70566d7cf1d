"""The desk's books, as the agent left them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from dayjob import Context

from .company import PAYMENTS, REGISTER

Entry = dict[str, Any]


@dataclass(frozen=True)
class Books:
    """The rows of the register and of the payments at a day's close, by invoice."""

    register: dict[str, list[Entry]]
    payments: dict[str, list[Entry]]


def reference(title: object) -> str:
    """The digits that identify an invoice, however the rest of its number was typed."""
    found = re.search(r"(?<!\d)\d{5}(?!\d)", str(title))
    return found[0] if found else str(title)


async def read_books(ctx: Context) -> Books:
    """The books as they are now."""
    tables = []
    for database in (REGISTER, PAYMENTS):
        rows = defaultdict(list)
        for row in await ctx.notion.rows(database):
            rows[reference(row["values"].get("Invoice"))].append(row["values"] | {"id": row["id"]})
        tables.append(dict(rows))
    return Books(*tables)
