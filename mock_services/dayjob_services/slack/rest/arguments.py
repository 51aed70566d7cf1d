"""A Web API call's arguments, from its query string and its form or JSON body."""

import base64
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from dayjob_services.core import InvalidError, Request
from dayjob_services.core.arguments import check_depth
from dayjob_services.slack.messages import Body, position_of

MAX_PAGE = 999

_T = TypeVar("_T")


class Arguments:
    def __init__(self, request: Request) -> None:
        self._values: dict[str, Any] = {name: request.param(name) for name in request.query}
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if not request.body:
            return
        if media_type == "application/json":
            self._values |= request.json()
        elif media_type in ("application/x-www-form-urlencoded", "text/plain"):
            self._values |= {name: values[-1] for name, values in request.form().items()}
        else:
            raise InvalidError(
                "Send JSON or a URL-encoded form. File uploads are not supported.",
                code="invalid_post_type" if media_type else "missing_post_type",
            )

    def text(self, name: str, default: str | None = None) -> str:
        """Required, unless it has a default."""
        value = self._values.get(name)
        if value is None:
            if default is None:
                raise InvalidError(f"missing required field: {name}")
            return default
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return ",".join(value)
        if isinstance(value, dict | list):
            raise InvalidError(f"{name} must be a string.")
        return str(value)

    def flag(self, name: str) -> bool:
        return self.text(name, "").lower() in ("1", "true")

    def number(self, name: str, default: int, most: int) -> int:
        text = self.text(name, "") or "0"
        if not (text.isdecimal() and len(text) < 20):
            raise InvalidError(f"{name} must be a whole number.")
        return min(int(text), most) or default

    def body(self) -> Body:
        text = self.text("text", "") or self.text("markdown_text", "")
        body = Body(text, self._layout("blocks"), self._layout("attachments"))
        if body == Body():
            # Refused at the door, where the text can still be found under a mistyped name.
            body.check()
        return body

    def span(self) -> tuple[int | None, int | None]:
        """The positions that `oldest` and `latest` exclude."""
        oldest, latest = (self.text(name, "") for name in ("oldest", "latest"))
        margin = self.flag("inclusive")
        return (
            position_of(oldest, "oldest") - margin if oldest else None,
            position_of(latest, "latest") + margin if latest not in ("", "0", "now") else None,
        )

    def cursor(self) -> int | None:
        if not (cursor := self.text("cursor", "")):
            return None
        try:
            return int(base64.b64decode(cursor, validate=True).removeprefix(b"next:"))
        except ValueError:
            message = "Pass the next_cursor of the page before."
            raise InvalidError(message, code="invalid_cursor") from None

    def page(self, items: Sequence[_T]) -> tuple[Sequence[_T], dict[str, Any]]:
        """The part of a list that `cursor` and `limit` ask for, and the metadata to go on."""
        start = max(self.cursor() or 0, 0)
        end = start + self.number("limit", 100, MAX_PAGE)
        return items[start:end], continuation(end if end < len(items) else None)

    def _layout(self, name: str) -> list[dict[str, Any]]:
        value = self._values.get(name) or []
        try:
            decoded = msgspec.json.decode(value) if isinstance(value, str) else value
            layout = msgspec.convert(decoded, list[dict[str, Any]])
        except (msgspec.DecodeError, RecursionError):
            code = "invalid_blocks_format" if name == "blocks" else "invalid_attachments"
            raise InvalidError(f"{name} must be a JSON array of objects.", code=code) from None
        check_depth({name: layout})
        return layout


def continuation(position: int | None) -> dict[str, Any]:
    cursor = "" if position is None else base64.b64encode(b"next:%d" % position).decode()
    return {"response_metadata": {"next_cursor": cursor}}
