"""Check blocks in the API's form. A checked one is `{"type", "body", "children"}`."""

from typing import Any

from dayjob_services.core import InvalidError, Record, TooLargeError, UnsupportedError
from dayjob_services.notion.richtext import parse_spans, render_spans
from dayjob_services.notion.shapes import MAX_ITEMS, at_most, shaped, type_key

MAX_BLOCKS = 1000
MAX_NESTING = 2

_TEXT: Record = {"rich_text": [], "color": "default"}
_MEDIA: Record = {"caption": [], "type": "external", "external": {}}
_BODIES: dict[str, Record] = {
    **dict.fromkeys(("paragraph", "bulleted_list_item", "numbered_list_item"), _TEXT),
    **dict.fromkeys(("quote", "toggle"), _TEXT),
    **{f"heading_{level}": {**_TEXT, "is_toggleable": False} for level in (1, 2, 3, 4)},
    "to_do": {**_TEXT, "checked": False},
    "callout": {**_TEXT, "icon": {}},
    "code": {"rich_text": [], "caption": [], "language": "plain text"},
    "equation": {"expression": ""},
    "table": {"table_width": 0, "has_column_header": False, "has_row_header": False},
    "table_row": {"cells": []},
    "table_of_contents": {"color": "default"},
    **{kind: {"caption": [], "url": ""} for kind in ("bookmark", "embed")},
    **dict.fromkeys(("image", "video", "audio", "pdf"), _MEDIA),
    "file": {**_MEDIA, "name": ""},
    **{kind: {} for kind in ("divider", "breadcrumb", "column_list", "column")},
}
_REQUIRED = ("rich_text", "expression", "table_width", "cells", "url", "external")
_UNSUPPORTED = ("synced_block", "template", "link_to_page", "tab", "child_page", "child_database")
_HOLDERS = ("table", "column_list", "column")


def holds_children(block: Record) -> bool:
    kind, body = block["type"], block["body"]
    nests = "rich_text" in body and kind != "code" and body.get("is_toggleable", True)
    return kind in _HOLDERS or bool(nests)


def parse_blocks(value: Any, where: str = "children") -> list[Record]:
    blocks = shaped(value, list[dict[str, Any]], where)
    return [_parse_block(block, f"{where}[{index}]") for index, block in enumerate(blocks)]


def _parse_block(block: Record, where: str) -> Record:
    if unsupported := [kind for kind in _UNSUPPORTED if kind in block]:
        raise UnsupportedError(f"{where}: {unsupported[0]} blocks cannot be added.")
    kind = type_key(block, _BODIES, where)
    where = f"{where}.{kind}"
    given = dict(shaped(block[kind], dict[str, Any], where))
    children = parse_blocks(given.pop("children", block.get("children", [])), f"{where}.children")
    for name in _REQUIRED:
        if name in _BODIES[kind] and name not in given:
            raise InvalidError(f"{where}.{name} should be defined, instead was `undefined`.")
    body = {**_BODIES[kind], **parse_body(kind, given, where)}
    return {"type": kind, "body": body, "children": children}


def parse_body(kind: str, given: Any, where: str) -> Record:
    body: Record = {}
    for name, value in shaped(given, dict[str, Any], where).items():
        place = f"{where}.{name[:80]}"
        if name not in _BODIES[kind]:
            if value is None:
                continue
            raise InvalidError(f"{place} should be not present.")
        if name in ("rich_text", "caption"):
            body[name] = parse_spans(value, place)
        elif name == "cells":
            body[name] = [parse_spans(cell, place) for cell in shaped(value, list, place)]
        elif name == "external":
            body[name] = {"url": shaped(shaped(value, dict, place).get("url"), str, f"{place}.url")}
        elif name == "icon":
            body[name] = parse_picture(value, place)
        else:
            body[name] = shaped(value, type(_BODIES[kind][name]), place)
    return body


def parse_picture(value: Any, where: str) -> Record | None:
    """An icon or a cover."""
    if value is None:
        return None
    kind = type_key(shaped(value, dict[str, Any], where), ("emoji", "external"), where)
    if kind == "emoji":
        return {"type": kind, kind: shaped(value[kind], str, f"{where}.emoji")}
    url = shaped(shaped(value[kind], dict, where).get("url"), str, f"{where}.external.url")
    return {"type": kind, kind: {"url": url}}


def check_limits(blocks: list[Record], depth: int = 0) -> int:
    """Hold one request to the API's limits. Returns how many blocks it has."""
    at_most(MAX_ITEMS, blocks, "children")
    if blocks and depth > MAX_NESTING:
        raise TooLargeError(f"One request nests children at most {MAX_NESTING} levels deep.")
    count = sum(1 + check_limits(block["children"], depth + 1) for block in blocks)
    if count > MAX_BLOCKS:
        raise TooLargeError(f"One request adds at most {MAX_BLOCKS} blocks.")
    return count


def check_place(block: Record, parent: Record) -> None:
    in_block = parent["kind"] == "block"
    if parent["kind"] == "database" or (in_block and not holds_children(parent)):
        raise InvalidError(f"A {parent.get('type', 'database')} does not support children blocks.")
    in_table = in_block and parent["type"] == "table"
    if in_table != (block["type"] == "table_row"):
        raise InvalidError("A table holds only table_row blocks, and they go nowhere else.")
    if in_table and len(block["body"]["cells"]) != parent["body"]["table_width"]:
        raise InvalidError("The number of cells in a table row must match the table's width.")


def render_body(body: Record) -> Record:
    rendered = dict(body)
    for name in ("rich_text", "caption"):
        if name in body:
            rendered[name] = render_spans(body[name])
    if "cells" in body:
        rendered["cells"] = [render_spans(cell) for cell in body["cells"]]
    if "icon" in body:
        rendered["icon"] = body["icon"] or None
    return rendered
