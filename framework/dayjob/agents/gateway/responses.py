"""OpenAI's Responses API."""

import re
from collections.abc import Iterator

from dayjob.agents.gateway import wire
from dayjob.agents.gateway.wire import Json, NotAllowedError, Result
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import ToolCall, Usage

PROVIDER = "openai"
PATH = re.compile("/responses")
_CLIENT_TOOLS = ("function", "custom", "namespace", "apply_patch")
_ENDINGS = ("response.completed", "response.incomplete")


def key_headers(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


def refuse_fetching(body: Json) -> None:
    """Raise `NotAllowedError` for a model that searches, or an input that OpenAI would fetch."""
    if "search" in body["model"].rpartition("/")[2]:
        raise NotAllowedError(f"{body['model']} searches the web")
    for each in wire.objects_in(body):
        wire.refuse_fields(each, "file_url", "file_id")
        image = each.get("image_url") or "data:"
        if not (image["url"] if isinstance(image, dict) else image).startswith("data:"):
            raise NotAllowedError("an image must be a data URL")


def confine(body: Json) -> None:
    wire.refuse_fields(body, "previous_response_id", "conversation", "prompt", "background")
    refuse_fetching(body)
    # Items of the input can bring tools too.
    for holder in wire.objects_in(body):
        wire.keep_tools(holder, _is_client_tool)


def _is_client_tool(tool: Json) -> bool:
    wire.keep_tools(tool, _is_client_tool)
    kind = tool["type"]
    return kind in _CLIENT_TOOLS or (kind, tool.get("execution")) == ("tool_search", "client")


def results(body: Json) -> Iterator[Result]:
    for item in wire.objects_in(body["input"]):
        if item.get("type") in ("function_call_output", "custom_tool_call_output"):
            yield wire.result_at(item, "output", item["call_id"], "input_text")


def reply(events: list[Json]) -> Reply:
    whole = events[0].get("object") == "response"
    response = events[0] if whole else next(e for e in events if e["type"] in _ENDINGS)["response"]
    items, usage = response["output"], response["usage"]

    def text(kind: str, key: str) -> str:
        parts = (part for item in items if item["type"] == kind for part in item.get(key) or ())
        return "\n".join(part.get("text") or part.get("refusal", "") for part in parts)

    return Reply(
        content=text("message", "content"),
        reasoning=text("reasoning", "summary"),
        tool_calls=[_call(i) for i in items if i["type"] in ("function_call", "custom_tool_call")],
        usage=Usage(
            input_tokens=usage["input_tokens"],
            output_tokens=usage["output_tokens"],
            cache_read_tokens=(usage.get("input_tokens_details") or {}).get("cached_tokens") or 0,
            cost_usd=None,
        ),
        model=response["model"],
    )


def _call(item: Json) -> ToolCall:
    name = "__".join(filter(None, [(item.get("namespace") or "").rstrip("_"), item["name"]]))
    if "input" in item:
        return ToolCall(item["call_id"], name, {"input": item["input"]})
    return wire.call_of(item["call_id"], name, item["arguments"])
