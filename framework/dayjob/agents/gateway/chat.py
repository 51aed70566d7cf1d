"""OpenAI's Chat Completions API."""

import re
from collections import defaultdict
from collections.abc import Iterator

from dayjob.agents.gateway import wire
from dayjob.agents.gateway.responses import PROVIDER, key_headers, refuse_fetching
from dayjob.agents.gateway.wire import Json, Result
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import Usage

__all__ = ["PATH", "PROVIDER", "confine", "key_headers", "reply", "results"]

PATH = re.compile("/chat/completions")


def confine(body: Json) -> None:
    refuse_fetching(body)
    for name in ("web_search_options", "search_parameters", "plugins"):
        body.pop(name, None)
    wire.keep_tools(body, lambda tool: tool["type"] == "function")
    if body.get("stream"):
        body["stream_options"] = {"include_usage": True}


def results(body: Json) -> Iterator[Result]:
    for message in body["messages"]:
        if message["role"] == "tool":
            yield wire.result_at(message, "content", message["tool_call_id"], "text")


def reply(events: list[Json]) -> Reply:
    usage = next(event["usage"] for event in reversed(events) if event.get("usage"))
    choices = [choice for event in events for choice in event["choices"][:1]]
    parts = [choice.get("delta") or choice.get("message") or {} for choice in choices]
    calls: dict[int, list[str]] = defaultdict(lambda: ["", "", ""])
    for part in parts:
        for position, call in enumerate(part.get("tool_calls") or ()):
            function, so_far = call.get("function") or {}, calls[call.get("index", position)]
            for at, more in enumerate([call.get("id"), *map(function.get, ("name", "arguments"))]):
                so_far[at] += more or ""
    return Reply(
        content="".join(part.get("content") or "" for part in parts),
        tool_calls=[wire.call_of(*call) for call in calls.values()],
        usage=Usage(
            input_tokens=usage["prompt_tokens"],
            output_tokens=usage["completion_tokens"],
            cache_read_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
            cost_usd=None,
        ),
        model=events[-1].get("model", ""),
    )
