"""Blocks as text, and back: one line is one block, marked as in Markdown.

This is no Markdown parser, on purpose. Text reads back exactly as it was written, so a checker
finds `2*3*4` or `__init__` where an agent put it.
"""

import re

from dayjob_services.core import Record, TooLargeError
from dayjob_services.notion.richtext import items_of, linked_text
from dayjob_services.notion.shapes import shaped
from dayjob_services.notion.tree import Tree, title_of

MAX_LINES = 10_000

_MARKS = {
    "heading_1": "# ",
    "heading_2": "## ",
    "heading_3": "### ",
    "heading_4": "#### ",
    "bulleted_list_item": "- ",
    "quote": "> ",
}
_BOXES = {False: "- [ ] ", True: "- [x] "}
_FENCE = "```"
_OPENING = re.compile(r"```[\w+#-]{0,30}")
_NO_LANGUAGE = "plain text"


def blocks_of(text: str) -> list[Record]:
    """Blocks in the API's form."""
    lines = shaped(text, str, "text").replace("\r\n", "\n").split("\n") if text else []
    if len(lines) > MAX_LINES:
        raise TooLargeError(f"The text has more than {MAX_LINES:,} lines. Append it in parts.")
    fences = [index for index, line in enumerate(lines) if line == _FENCE]
    blocks: list[Record] = []
    index = number = 0
    while index < len(lines):
        line = lines[index]
        if fences and index + 1 < fences[-1] and _OPENING.fullmatch(line):
            end = lines.index(_FENCE, index + 2)
            code = items_of("\n".join(lines[index + 1 : end]))
            language = line.removeprefix(_FENCE) or _NO_LANGUAGE
            block, index = {"code": {"rich_text": code, "language": language}}, end
        else:
            block = _block_of(line, number + 1)
        number = number + 1 if "numbered_list_item" in block else 0
        blocks.append(block)
        index += 1
    return blocks


def _block_of(line: str, next_number: int) -> Record:
    if line == "---":
        return {"divider": {}}
    for checked, mark in _BOXES.items():
        if line.startswith(mark):
            return {"to_do": {"rich_text": items_of(line[len(mark) :]), "checked": checked}}
    for kind, mark in {**_MARKS, "numbered_list_item": f"{next_number}. "}.items():
        if line.startswith(mark):
            return {kind: {"rich_text": items_of(line[len(mark) :])}}
    return {"paragraph": {"rich_text": items_of(line)}}


def outline(tree: Tree, node: Record) -> list[Record]:
    """The blocks under a node, each with its own. Pages and databases are left out."""
    blocks = (child for child in tree.children(node) if child["kind"] == "block")
    return [{**block, "children": outline(tree, block)} for block in blocks]


def subpages(tree: Tree, page: Record) -> list[Record]:
    nodes = (child for child in tree.children(page) if child["kind"] != "block")
    return [{"id": node["id"], "type": node["kind"], "title": title_of(node)} for node in nodes]


def text_of(blocks: list[Record], indent: str = "") -> str:
    lines = []
    number = 0
    for block in blocks:
        number = number + 1 if block["type"] == "numbered_list_item" else 0
        if block["type"] in ("table", "column_list", "column"):
            lines.append(text_of(block.get("children", []), indent))
            continue
        lines.append(indent + _line(block["type"], block["body"], number))
        if block.get("children"):
            lines.append(text_of(block["children"], indent + "  "))
    return "\n".join(lines)


def _line(kind: str, body: Record, number: int) -> str:
    text, caption = linked_text(body.get("rich_text", [])), linked_text(body.get("caption", []))
    if kind == "code":
        language = "" if body["language"] == _NO_LANGUAGE else body["language"]
        return f"{_FENCE}{language}\n{text}\n{_FENCE}" + (caption and f"\n{caption}")
    if kind == "divider":
        return "---"
    if kind == "table_row":
        return f"| {' | '.join(map(linked_text, body['cells']))} |"
    if kind == "to_do":
        return _BOXES[body["checked"]] + text
    if "caption" in body:
        label = ": ".join(filter(None, (body.get("name"), caption)))
        return f"[{label or kind}]({body.get('external', body)['url']})"
    mark = f"{number}. " if number else _MARKS.get(kind, "")
    return f"{mark}{body.get('expression', text)}"
