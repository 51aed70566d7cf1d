"""Descriptions and comments: plain text to and from Atlassian's document format."""

from typing import Any

from dayjob_services.core import Record

_LINES = ("paragraph", "heading", "codeBlock")


def document(text: Any) -> Record:
    """A document stays as it is, and anything else becomes one paragraph."""
    if isinstance(text, dict) and text.get("type") == "doc":
        return text
    paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text_of(text)}]}
    return {"type": "doc", "version": 1, "content": [paragraph]}


def text_of(body: Any) -> str:
    """All that a reader of the body learns, with the addresses of its links."""
    return body if isinstance(body, str) else _text(body).removesuffix("\n")


def _text(node: Any) -> str:
    if isinstance(node, list):
        return "".join(map(_text, node))
    if not isinstance(node, dict):
        return "" if node is None else str(node)
    kind, attributes = node.get("type"), node.get("attrs")
    named = attributes if isinstance(attributes, dict) else {}
    own = node.get("text") or named.get("text") or named.get("url")
    link = f" <{named['href']}>" if "href" in named else ""
    end = "\n" if kind == "hardBreak" or kind in _LINES else ""
    return _text([own, link, node.get("marks"), node.get("content"), end])
