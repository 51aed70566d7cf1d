"""Rich text. Records keep it as short spans: `text`, and only the styling that is set."""

from typing import Any

from msgspec import Struct, to_builtins

from dayjob_services.core import InvalidError, Record, current_caller
from dayjob_services.notion.shapes import MAX_CHARACTERS, MAX_ITEMS, at_most, shaped

Spans = list[Record]


class _Link(Struct):
    url: str


class _Text(Struct):
    content: str
    link: _Link | None = None


class _Equation(Struct):
    expression: str


class _Annotations(Struct, omit_defaults=True):
    bold: bool = False
    italic: bool = False
    strikethrough: bool = False
    underline: bool = False
    code: bool = False
    color: str = "default"


class _Item(Struct):
    text: _Text | None = None
    equation: _Equation | None = None
    mention: dict[str, Any] | None = None
    annotations: _Annotations | None = None
    plain_text: str | None = None


_UNSTYLED = {name: getattr(_Annotations(), name) for name in _Annotations.__struct_fields__}


def items_of(text: str) -> list[Record]:
    """Plain text in the API's form, cut into pieces that the API accepts."""
    starts = range(0, len(text), MAX_CHARACTERS)
    return [{"text": {"content": text[start : start + MAX_CHARACTERS]}} for start in starts]


def parse_spans(value: Any, where: str) -> Spans:
    items: list[_Item] = shaped(value, list[_Item], where)
    spans = [_span(item, f"{where}[{index}]") for index, item in enumerate(items)]
    # An author stands for people in Notion's app, where the limits of a request do not hold.
    if current_caller().actor == "agent":
        at_most(MAX_ITEMS, spans, where)
        for index, span in enumerate(spans):
            at_most(MAX_CHARACTERS, span["text"], f"{where}[{index}].text.content")
            at_most(MAX_CHARACTERS, span.get("link", ""), f"{where}[{index}].text.link.url")
    return spans


def _span(item: _Item, where: str) -> Record:
    span: Record
    if item.text:
        span = {"text": item.text.content}
        if item.text.link:
            span["link"] = item.text.link.url
    elif item.equation:
        span = {"text": item.equation.expression, "equation": True}
    elif item.mention:
        span = _mention(item.mention, item.plain_text, f"{where}.mention")
    else:
        raise InvalidError(f"{where} should have one of: text, mention, equation.")
    if style := to_builtins(item.annotations):
        span["annotations"] = style
    return span


def _mention(mention: Record, text: str | None, where: str) -> Record:
    for kind, key in (("user", "id"), ("page", "id"), ("database", "id"), ("date", "start")):
        if kind in mention:
            target = shaped(shaped(mention[kind], dict, where).get(key), str, f"{where}.{key}")
            return {"text": text or f"@{target}", "mention": {"type": kind, kind: {key: target}}}
    raise InvalidError(f"{where} should have one of: user, page, database, date.")


def plain_text(spans: Spans) -> str:
    # Most texts are one span, and every cell of a query comes through here.
    return spans[0]["text"] if len(spans) == 1 else "".join(span["text"] for span in spans)


def linked_text(spans: Spans) -> str:
    """The text with the targets of its links, which a reader can also get at."""
    return "".join(
        f"[{span['text']}]({span['link']})" if "link" in span else span["text"] for span in spans
    )


def text_within(value: Any) -> str:
    """What a request that may be malformed tried to write."""
    if isinstance(value, dict):
        return "".join(text_within(item) for key, item in value.items() if key != "type")
    if isinstance(value, list):
        return "".join(map(text_within, value))
    return "" if value is None else str(value)


def render_spans(spans: Spans) -> list[Record]:
    return [_render(span) for span in spans]


def _render(span: Record) -> Record:
    link = span.get("link")
    if "mention" in span:
        kind, body = "mention", span["mention"]
    elif "equation" in span:
        kind, body = "equation", {"expression": span["text"]}
    else:
        kind, body = "text", {"content": span["text"], "link": {"url": link} if link else None}
    style = {**_UNSTYLED, **span.get("annotations", {})}
    return {
        "type": kind,
        kind: body,
        "annotations": style,
        "plain_text": span["text"],
        "href": link,
    }
