"""Between the transcript's messages and pydantic-ai's."""

from typing import Any

from pydantic_ai import messages as ai

from dayjob.llm.calls import parse_arguments
from dayjob.llm.interface import Ending, Reply, Request, TransientError
from dayjob.llm.transcript import Message, ToolCall, Usage
from dayjob_services.core import Blobs

_ENDINGS: dict[str | None, Ending] = {"length": "cut_off", "content_filter": "refused"}
_MALFORMED = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")
_KEPT_FIELDS = ("content", "id", "signature", "provider_name", "provider_details")
# Tells pydantic-ai that Claude has refused this conversation's earlier thinking once already.
_KEPT_DETAILS = ("input_transformations",)


def write_messages(request: Request) -> list[ai.ModelMessage]:
    written: list[ai.ModelMessage] = []
    parts: list[ai.ModelRequestPart] = []
    for message in request.messages:
        if message.role == "assistant":
            written += [ai.ModelRequest(parts), _response(message)]
            parts = []
        else:
            parts.append(_request_part(message, request.blobs))
    return [*written, ai.ModelRequest(parts)]


def _request_part(message: Message, blobs: Blobs) -> ai.ModelRequestPart:
    if message.role == "system":
        return ai.SystemPromptPart(message.content)
    images = [
        ai.BinaryContent(blobs.get(image.digest), media_type=image.media_type)
        for image in message.images
    ]
    content: str | list[ai.UserContent] = [message.content, *images] if images else message.content
    if message.role == "user":
        return ai.UserPromptPart(content)
    return ai.ToolReturnPart(
        message.tool or "",
        content,
        message.tool_call_id or "",
        outcome="failed" if message.is_error else "success",
    )


def _response(message: Message) -> ai.ModelResponse:
    """The parts in the order the provider wrote them, each with its signature."""
    opaque = message.opaque or {}
    plain: list[dict[str, Any]] = [{"kind": "text", "content": message.content}]
    plain += [{"kind": "tool-call"} for _ in message.tool_calls]
    calls = iter(message.tool_calls)
    parts: list[ai.ModelResponsePart] = []
    for stored in opaque.get("parts", plain):
        fields = {name: stored[name] for name in _KEPT_FIELDS if name in stored}
        if stored["kind"] == "thinking":
            parts.append(ai.ThinkingPart(**fields))
        elif stored["kind"] == "tool-call":
            if call := next(calls, None):
                parts.append(ai.ToolCallPart(call.name, call.arguments, call.id, **fields))
        elif fields["content"].strip() or "provider_details" in fields:
            parts.append(ai.TextPart(**fields))
    # Reasoning that leads nowhere, as before a call that was cut off, is rejected.
    while parts and isinstance(parts[-1], ai.ThinkingPart):
        parts.pop()
    return ai.ModelResponse(
        parts,
        provider_name=opaque.get("provider"),
        model_name=opaque.get("model"),
        provider_details=opaque.get("details"),
    )


def read_reply(response: ai.ModelResponse) -> Reply:
    details = response.provider_details or {}
    reason = details.get("finish_reason")
    ending = "malformed" if reason in _MALFORMED else _ENDINGS.get(response.finish_reason)
    if ending is None and response.finish_reason not in ("stop", "tool_call"):
        # As when a stream breaks off between two events.
        raise TransientError(f"the response is unfinished (finish reason: {reason or 'none'})")
    kept = ai.TextPart | ai.ThinkingPart | ai.ToolCallPart
    usage = response.usage
    return Reply(
        content=response.text or details.get("refusal") or "",
        tool_calls=[
            ToolCall(call.tool_call_id, call.tool_name or "", parse_arguments(call.args))
            for call in response.tool_calls
        ],
        reasoning=response.thinking or "",
        opaque={
            "provider": response.provider_name,
            "model": response.model_name,
            "details": {name: details[name] for name in _KEPT_DETAILS if name in details} or None,
            "parts": [_stored(part) for part in response.parts if isinstance(part, kept)],
        }
        if response.parts
        else None,
        ending=ending or "complete",
        usage=Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.cache_read_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            cost_usd=None,
        ),
        model=response.model_name or "",
        upstream=str(details.get("downstream_provider") or ""),
    )


def _stored(part: ai.ModelResponsePart) -> dict[str, Any]:
    fields = {name: getattr(part, name, None) for name in _KEPT_FIELDS}
    return {"kind": part.part_kind} | {n: v for n, v in fields.items() if v is not None}
