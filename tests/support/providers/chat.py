"""Chat Completions, with OpenRouter's reasoning details."""

import json
import re

from tests.support.providers.steps import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    image_bytes,
    need,
    signature,
)

PATH = "/v1/chat/completions"
KEY_HEADER = "Authorization"
OVERFLOW = "This model's maximum context length is 8192 tokens. Reduce the length of the messages."
_FIELDS = {"model", "messages", "tools", "temperature", "max_tokens", "reasoning_effort"}
_FIELDS |= {"top_p", "top_k"}
_OPENROUTER_FIELDS = {"reasoning", "transforms"}


def read(seen):
    body, ids, waiting, previous = seen.body, [], [], None
    need(set(body) <= _FIELDS | _OPENROUTER_FIELDS, f"unknown field among {sorted(body)}")
    need(body.get("tools") != [], "tools must not be empty")
    for tool in body.get("tools", ()):
        need(tool["function"]["parameters"]["type"] == "object", "parameters must be an object")
        seen.tools.append(tool["function"]["name"])
    for message in body["messages"]:
        role = message["role"]
        need(role == "tool" or not waiting, "every tool call needs a result right after it")
        need(role != previous or role != "user", "roles must alternate")
        if role == "system":
            need(previous is None, "the system message must come first")
            seen.system = _text(message, seen)
        elif role == "user":
            seen.user.append(_text(message, seen))
        elif role == "tool":
            need(message["tool_call_id"] in waiting, "a tool message must answer a call")
            waiting.remove(message["tool_call_id"])
            seen.results.append(_text(message, seen))
        else:
            need(role == "assistant", f"unknown role {role}")
            waiting = _assistant(message, seen)
            ids += waiting
        previous = role
    need(not waiting and previous in ("user", "tool"), "the user or a tool must speak last")
    return ids


def _assistant(message, seen):
    seen.turn += 1
    calls = message.get("tool_calls", ())
    need(message["content"] or calls, "an assistant message needs content or tool calls")
    seen.signatures += [each["signature"] for each in message.get("reasoning_details", ())]
    for call in calls:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        need(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII), "bad function name")
        need(0 < len(call["id"]) <= 40, "bad tool call id")
        need(isinstance(arguments, dict), "arguments must be a JSON object")
        seen.calls.append((name, arguments))
    return [call["id"] for call in calls]


def _text(message, seen):
    if isinstance(message["content"], str):
        return message["content"]
    for part in message["content"]:
        if part["type"] != "text":
            need(message["role"] == "user", "only user messages may hold images")
            seen.images.append(image_bytes(part["image_url"]["url"]))
    return "\n".join(part["text"] for part in message["content"] if part["type"] == "text")


def write(say, ids, model):
    message = {"role": "assistant", "content": say.text or None}
    if say.calls:
        message["tool_calls"] = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": as_text(given)}}
            for id, (name, given) in zip(ids, say.calls, strict=False)
        ]
    if say.reasoning:
        message["reasoning"] = say.reasoning
        message["reasoning_details"] = [
            {"type": "reasoning.text", "text": say.reasoning, "signature": signature(ids[0])}
        ]
    if say.ending == "refused":
        message.update(content=None, refusal=say.text or "No.")
    reason = "length" if say.ending == "cut_off" else "tool_calls" if say.calls else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        },
    }


def error(status, message, code):
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
