"""Anthropic's Messages API, streamed or not."""

import base64
import json
import re

from tests.support.providers.chat import as_text
from tests.support.providers.steps import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    need,
    signature,
)

PATH = "/v1/messages"
KEY_HEADER = "x-api-key"
OVERFLOW = "prompt is too long: 210000 tokens > 200000 maximum"
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def read(seen):
    body, ids, waiting = seen.body, [], []
    need("anthropic-version" in seen.headers, "the anthropic-version header is required")
    if seen.headers["anthropic-version"] != "2023-06-01":
        need(not body.keys() & {"temperature", "top_p", "top_k"}, "sampling settings are gone")
    need(body["max_tokens"] > 0, "max_tokens is required")
    need(json.dumps(body).count('"cache_control"') <= 4, "at most 4 cache breakpoints")
    seen.system = _text(body.get("system", ""), seen)
    seen.tools = [tool["name"] for tool in body.get("tools", ()) if tool["input_schema"]]
    need(body["messages"][0]["role"] == body["messages"][-1]["role"] == "user", "user first, last")
    for message in body["messages"]:
        blocks = message["content"]
        need(blocks, "a message must have content")
        blocks = [{"type": "text", "text": blocks}] if isinstance(blocks, str) else blocks
        results, rest = blocks[: len(waiting)], blocks[len(waiting) :]
        answered = [block.get("tool_use_id") for block in results]
        need(answered == waiting, "tool_use needs tool_result blocks right after it")
        need(all(block["type"] != "tool_result" for block in rest), "unexpected tool_use_id")
        seen.results += [_text(block["content"], seen) for block in results]
        text = _text(rest, seen)
        waiting = _assistant(blocks, seen) if message["role"] == "assistant" else []
        ids += waiting
        if message["role"] == "user" and text:
            seen.user.append(text)
    return ids


def _assistant(blocks, seen):
    seen.turn += 1
    need(blocks[-1]["type"] != "thinking", "the final block cannot be thinking")
    seen.signatures += [block["signature"] for block in blocks if block["type"] == "thinking"]
    calls = [block for block in blocks if block["type"] == "tool_use"]
    for call in calls:
        need(re.fullmatch(r"[\w-]+", call["id"], re.ASCII), "bad tool_use id")
        need(0 < len(call["name"]) <= 200 and isinstance(call["input"], dict), "bad tool_use")
        seen.calls.append((call["name"], call["input"]))
    return [call["id"] for call in calls]


def _text(blocks, seen):
    if isinstance(blocks, str):
        return blocks
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    need(all(text.strip() for text in texts), "text blocks must hold more than whitespace")
    seen.images += [base64.b64decode(b["source"]["data"]) for b in blocks if b["type"] == "image"]
    return "\n".join(texts)


def write(say, ids, model):
    content = []
    if say.reasoning:
        signed = {"signature": signature(ids[0])}
        content.append({"type": "thinking", "thinking": say.reasoning, **signed})
    if say.text:
        content.append({"type": "text", "text": say.text})
    for id, (name, given) in zip(ids, say.calls, strict=False):
        content.append({"type": "tool_use", "id": id, "name": name, "input": given})
    usual = "tool_use" if say.calls else "end_turn"
    reasons = {"complete": usual, "cut_off": "max_tokens", "refused": "refusal"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": reasons.get(say.ending, say.ending),
        "stop_sequence": None,
        "usage": {
            "input_tokens": INPUT_TOKENS - CACHED_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "cache_creation_input_tokens": 0,
            "output_tokens": OUTPUT_TOKENS,
        },
    }


def stream(message):
    """A message or an error, as server-sent events."""
    events = [message] if message["type"] == "error" else _events(message)
    return [f"event: {each['type']}\ndata: {json.dumps(each)}\n\n".encode() for each in events]


def _events(message):
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": as_text(block["input"])}]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in empty]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}


def error(status, message, code):
    kind = code or _ERROR_TYPES.get(status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": message}}
