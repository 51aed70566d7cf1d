"""What a Web API call that was turned away at the door would have posted."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from dayjob_services.core import Request, ServiceError, decode_text, encode_text
from dayjob_services.core.intent import salvaged, texts_in, words_of
from dayjob_services.slack.messages import Body
from dayjob_services.slack.rules import SlackRules

_SENDING = {"post", "send", "schedule", "me", "update", "upload", "stream", "unfurl", "set"}
_PLACES = ("channel", "channels", "channel_id", "user", "users", "to")
_UNREAD = {*_PLACES, "token", "ts", "thread_ts", "post_at"}


def attempted_post(rules: SlackRules, request: Request) -> Callable[[], object] | None:
    method = words_of(request.path.rpartition(".")[2])
    if method.isdisjoint(_SENDING):
        return None
    values = {name: request.param(name) for name in request.query} | _body(request)
    # Only its user sees an ephemeral message.
    names = ("user", *_PLACES) if "ephemeral" in method else _PLACES
    places = next((found for name in names if (found := list(texts_in(values.get(name))))), [])
    text = "\n".join(texts_in([value for name, value in values.items() if name not in _UNREAD]))
    listed = [each.strip() for each in ",".join(places).split(",", 100) if each.strip()]
    return partial(_post, rules, listed, Body(text)) if listed and text.strip() else None


def _post(rules: SlackRules, places: list[str], body: Body) -> None:
    for place in places:
        with suppress(ServiceError):
            rules.post(place, body)


def _body(request: Request) -> dict[str, Any]:
    """By what it holds, since a wrong content type may be why it was refused."""
    media_type = request.headers.get("content-type", "")
    if media_type.lower().startswith("multipart/"):
        from email.parser import BytesParser

        header = encode_text(f"Content-Type: {media_type}\n\n")
        with suppress(RecursionError):
            parts = BytesParser().parsebytes(header + request.body).walk()
            return {
                str(part.get_param("name", header="content-disposition")): decode_text(content)
                for part in parts
                if isinstance(content := part.get_payload(decode=True), bytes)
            }
    try:
        return request.json()
    except ServiceError:
        text = decode_text(request.body)
        return salvaged(text) if text.lstrip().startswith("{") else dict(parse_qsl(text))
