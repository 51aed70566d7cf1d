"""Reads Markdown into the flat blocks that the PDF and Word writers lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from dayjob.errors import TaskError


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Text:
    """A paragraph. `heading` is its level, and `marker` the bullet or number of a list's item."""

    spans: list[Span]
    heading: int = 0
    indent: int = 0
    marker: str = ""


@dataclass(frozen=True)
class Grid:
    """A table, whose first row is its header."""

    rows: list[list[list[Span]]]
    right_aligned: list[bool]


class Rule:
    """A line across the page."""


Block = Text | Grid | Rule


def pages_of(markdown: str) -> list[list[Block]]:
    """The blocks of each part of the text. A form feed starts a new part, on a new page."""
    trees = (SyntaxTreeNode(_parser().parse(part)) for part in markdown.split("\f"))
    return [list(_blocks(tree, 0)) for tree in trees]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")


def _blocks(parent: SyntaxTreeNode, indent: int) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield Text(_spans(node, bold=True), heading=int(node.tag[1]))
            case "paragraph":
                is_first = parent.type == "list_item" and node is parent.children[0]
                marker = (
                    parent.info + parent.markup if parent.type != "root" and parent.info else "•"
                )
                yield Text(_spans(node), indent=indent, marker=marker if is_first else "")
            case "fence" | "code_block":
                yield Text([Span(node.content.rstrip())], indent=indent + 1)
            case "table":
                rows = [row.children for part in node.children for row in part.children]
                yield Grid(
                    [[_spans(cell, bold=cell.type == "th") for cell in row] for row in rows],
                    ["right" in str(cell.attrs.get("style")) for cell in rows[0]],
                )
            case "hr":
                yield Rule()
            case _:
                yield from _blocks(node, indent + (node.type in ("list_item", "blockquote")))


def _spans(node: SyntaxTreeNode, bold: bool = False, italic: bool = False) -> list[Span]:
    if node.type == "image":
        raise TaskError("A document cannot hold an image. Attach the image as a file of its own.")
    if node.type in ("softbreak", "hardbreak"):
        return [Span("\n")]
    if node.type in ("text", "code_inline"):
        return [Span(node.content, bold, italic)]
    bold, italic = bold or node.type == "strong", italic or node.type == "em"
    spans = [span for child in node.children for span in _spans(child, bold, italic)]
    if node.type == "link" and node.markup != "autolink":
        spans.append(Span(f" ({node.attrs['href']})"))
    return spans
