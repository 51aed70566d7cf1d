"""The body of a Chat Completions request."""

import base64
from collections.abc import Sequence
from typing import Any

import msgspec

from dayjob.llm.interface import Request
from dayjob.llm.providers import Endpoint
from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Message
from dayjob_services.core import Blobs, Tool

_Json = dict[str, Any]


class RequestBodies:
    """Writes the requests of one conversation. What the last one held is not encoded again."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        is_anthropic = endpoint.model.lstrip("~").startswith("anthropic/")
        self._marks_for_cache = endpoint.provider == "openrouter" and is_anthropic
        self._earlier: list[Message] = []
        self._encoded = bytearray()
        """The earlier messages, with commas between them."""

    def of(self, request: Request) -> bytes:
        """The body of this request."""
        body: _Json = {"model": self._endpoint.model, "messages": self._messages(request)}
        if request.tools:
            body["tools"] = chat_tools(request.tools)
        return msgspec.json.encode(body | _settings(self._endpoint, request.spec))

    def _messages(self, request: Request) -> list[_Json | msgspec.Raw]:
        messages, known = request.messages, len(self._earlier)
        # Only a reply ends what the user says, so all before the last one has its final form.
        replies = (i for i in reversed(range(len(messages))) if messages[i].role == "assistant")
        final = next(replies, 0)
        goes_on = known < len(messages) and messages[known].role == "assistant"
        if not (goes_on and messages[:known] == self._earlier):
            self._earlier, self._encoded, known = [], bytearray(), 0
        added = chat_messages(messages[known:final], request.blobs)
        latest = chat_messages(messages[final:], request.blobs)
        if self._marks_for_cache:
            if not known:
                _mark_for_cache((added or latest)[0])
            _mark_for_cache(latest[-1])
        if added:
            self._encoded += (b"," if self._encoded else b"") + msgspec.json.encode(added)[1:-1]
        self._earlier += messages[known:final]
        return [msgspec.Raw(self._encoded), *latest] if self._encoded else [*latest]


def _settings(endpoint: Endpoint, spec: ModelSpec) -> _Json:
    body: _Json = {}
    if spec.temperature is not None:
        body["temperature"] = spec.temperature
    if spec.top_p is not None:
        body["top_p"] = spec.top_p
    if spec.max_output_tokens is not None:
        name = "max_completion_tokens" if endpoint.is_openai else "max_tokens"
        body[name] = spec.max_output_tokens
    if endpoint.provider == "openrouter":
        # Otherwise it silently drops the middle of a long conversation for some models.
        body["transforms"] = []
        if spec.reasoning_effort:
            body["reasoning"] = {"effort": spec.reasoning_effort}
    elif spec.reasoning_effort:
        body["reasoning_effort"] = spec.reasoning_effort
    return body | (spec.extra_body or {})


def chat_tools(tools: Sequence[Tool]) -> list[_Json]:
    """A request's `tools`."""
    return [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.schema},
        }
        for t in tools
    ]


def chat_messages(messages: Sequence[Message], blobs: Blobs) -> list[_Json]:
    """A request's `messages`. Every tool call must be followed by its result."""
    written: list[_Json] = []
    # Tool messages hold only text and must follow their calls, so images come after the last.
    from_user: list[_Json] = []
    for message in messages:
        if message.role == "tool":
            written.append(
                {"role": "tool", "tool_call_id": message.tool_call_id, "content": message.content}
            )
            if message.images:
                caption = f"Images from the {message.tool} call {message.tool_call_id}:"
                from_user += [_text(caption), *_images(message, blobs)]
        elif message.role == "user":
            from_user += [_text(message.content), *_images(message, blobs)]
        elif message.role == "system":
            written.append({"role": "system", "content": message.content})
        else:
            written += [*_user(from_user), _assistant(message)]
            from_user = []
    return written + _user(from_user)


def _user(parts: list[_Json]) -> list[_Json]:
    """One message for all the parts, since many chat templates want the roles to alternate."""
    if not parts:
        return []
    if all(part["type"] == "text" for part in parts):
        return [{"role": "user", "content": "\n\n".join(part["text"] for part in parts)}]
    return [{"role": "user", "content": parts}]


def _assistant(message: Message) -> _Json:
    opaque = message.opaque or {}
    written: _Json = {"role": "assistant", "content": message.content or None}
    written.update(opaque.get("fields", {}))
    if name := opaque.get("reasoning_field"):
        written[name] = message.reasoning
    if message.tool_calls:
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": msgspec.json.encode(call.arguments).decode(),
                },
            }
            for call in message.tool_calls
        ]
        for call, extra in zip(written["tool_calls"], opaque.get("calls", ()), strict=False):
            if extra:
                call["extra_content"] = extra
    return written


def _text(text: str) -> _Json:
    return {"type": "text", "text": text}


def _images(message: Message, blobs: Blobs) -> list[_Json]:
    urls = (
        f"data:{image.media_type};base64,{base64.b64encode(blobs.get(image.digest)).decode()}"
        for image in message.images
    )
    return [{"type": "image_url", "image_url": {"url": url}} for url in urls]


def _mark_for_cache(message: _Json) -> None:
    if isinstance(message["content"], str):
        message["content"] = [_text(message["content"])]
    texts = [part for part in message["content"] if part["type"] == "text"]
    texts[-1]["cache_control"] = {"type": "ephemeral"}
