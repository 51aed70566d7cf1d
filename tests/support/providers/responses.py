"""OpenAI's Responses API, with nothing stored on the server."""

import json
import re

from tests.support.providers.chat import as_text, error
from tests.support.providers.steps import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    image_bytes,
    need,
    signature,
)

__all__ = ["KEY_HEADER", "OVERFLOW", "PATH", "error", "read", "stream", "write"]

PATH = "/v1/responses"
KEY_HEADER = "Authorization"
OVERFLOW = "Your input exceeds the context window of this model. Please adjust your input."


class Script(str):
    """As a call's arguments, it makes the call one of a custom tool, whose input is free text."""


def read(seen):
    body, ids, waiting, previous = seen.body, [], [], None
    need(body.get("store") is False, "this server stores nothing")
    need("previous_response_id" not in body, "there is no such previous response")
    seen.tools = [tool.get("name", tool["type"]) for tool in body.get("tools", ())]
    for item in body["input"]:
        if "tools" in item:
            seen.tools += [tool.get("name", tool["type"]) for tool in item["tools"]]
            continue
        kind = item.get("role") or item["type"]
        from_model = kind in ("assistant", "reasoning", "function_call")
        need(from_model or previous != "reasoning", "reasoning needs its following item")
        seen.turn += from_model and previous not in ("assistant", "reasoning", "function_call")
        if kind in ("system", "developer"):
            seen.system = _text(item["content"], seen)
        elif kind == "user":
            seen.user.append(_text(item["content"], seen))
        elif kind == "reasoning":
            need(item.get("encrypted_content"), "items are not persisted when store is false")
            seen.signatures.append(item["encrypted_content"])
        elif kind == "function_call":
            need(re.fullmatch(r"[\w-]{1,64}", item["name"], re.ASCII), "bad function name")
            need(0 < len(item["call_id"]) <= 64, "bad call id")
            need(item.get("id", "fc").startswith("fc"), "an id must begin with fc")
            seen.calls.append((item["name"], json.loads(item["arguments"])))
            ids.append(item["call_id"])
            waiting.append(item["call_id"])
        elif kind == "function_call_output":
            need(item["call_id"] in waiting, "no tool call found for this output")
            waiting.remove(item["call_id"])
            seen.results.append(_text(item["output"], seen))
        elif kind == "custom_tool_call_output":
            seen.results.append(_text(item["output"], seen))
        previous = kind
    need(not waiting, "no tool output found for a function call")
    return ids


def _text(content, seen):
    if isinstance(content, str):
        return content
    seen.images += [image_bytes(p["image_url"]) for p in content if p["type"] == "input_image"]
    return "\n".join(part["text"] for part in content if part["type"] == "input_text")


def stream(response):
    """A response or an error, as server-sent events."""
    events = [{"type": "error", **response}]
    if "output" in response:
        events = [{"type": "response.created", "response": {"id": response["id"]}}]
        events += [{"type": "response.output_item.done", "item": i} for i in response["output"]]
        events.append({"type": f"response.{response['status']}", "response": response})
    return [f"event: {each['type']}\ndata: {json.dumps(each)}\n\n".encode() for each in events]


def write(say, ids, model):
    output = []
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        signed = {"encrypted_content": signature(ids[0])}
        output.append({"type": "reasoning", "id": f"rs_{ids[0]}", "summary": summary, **signed})
    if say.text or say.ending == "refused":
        part = {"type": "output_text", "text": say.text, "annotations": []}
        if say.ending == "refused":
            part = {"type": "refusal", "refusal": say.text or "No."}
        message = {"type": "message", "role": "assistant", "status": "completed"}
        output.append({**message, "id": f"msg_{ids[0]}", "content": [part]})
    for id, (name, given) in zip(ids, say.calls, strict=False):
        call = {"type": "function_call", "id": f"fc_{id}", "call_id": id}
        if isinstance(given, Script):
            output.append({"type": "custom_tool_call", "call_id": id, "name": name, "input": given})
            continue
        namespace, _, name = name.rpartition("/")
        call |= {"namespace": namespace} if namespace else {}
        output.append({**call, "name": name, "arguments": as_text(given)})
    cut = say.ending == "cut_off"
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": model,
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": output,
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }
