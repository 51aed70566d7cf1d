"""Gemini's generateContent."""

import json
import re
from collections.abc import Iterator
from functools import partial

from dayjob.agents.gateway import wire
from dayjob.agents.gateway.wire import Json, Result
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import ToolCall, Usage

PROVIDER = "gemini"
PATH = re.compile(r"/v1(beta)?/models/(?P<model>[\w.-]+):(g|(?P<stream>streamG))enerateContent")
_DECLARATIONS = {"functionDeclarations", "function_declarations"}


def key_headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key}


def confine(body: Json) -> None:
    wire.refuse_fields(body, "cachedContent", "cached_content")
    for each in wire.objects_in(body):
        for holder in (each, *each.get("functionResponse", {}).get("parts", ())):
            wire.refuse_fields(holder, "fileData", "file_data")
    for tool in body.get("tools") or ():
        for name in tool.keys() - _DECLARATIONS:
            del tool[name]
    wire.keep_tools(body, bool)


def results(body: Json) -> Iterator[Result]:
    contents = body["contents"]
    for turn, content in enumerate(contents):
        is_new = all(each.get("role") != "model" for each in contents[turn:])
        for place, part in enumerate(content["parts"]):
            if result := part.get("functionResponse"):
                response = result["response"]
                text = response.get("output", response.get("error", response))
                yield Result(
                    result.get("id") or f"{result['name']}@{turn}.{place}",
                    text if isinstance(text, str) else json.dumps(text),
                    partial(response.__setitem__, "news"),
                    "error" in response,
                    result["name"] if is_new else "",
                )


def reply(events: list[Json]) -> Reply:
    candidates = [each for event in events for each in event.get("candidates", ())[:1]]
    blocked = events[-1].get("promptFeedback", {}).get("blockReason")
    if not (blocked or any(each.get("finishReason") for each in candidates)):
        raise ValueError("the stream has no end")
    parts = [part for each in candidates for part in each.get("content", {}).get("parts", ())]
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    usage: Json = next((e["usageMetadata"] for e in reversed(events) if "usageMetadata" in e), {})
    return Reply(
        content="".join(part.get("text", "") for part in parts if not part.get("thought")),
        reasoning="".join(part.get("text", "") for part in parts if part.get("thought")),
        tool_calls=[ToolCall(c.get("id", ""), c["name"], c.get("args", {})) for c in calls],
        usage=Usage(
            input_tokens=usage.get("promptTokenCount", 0),
            output_tokens=usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0),
            cache_read_tokens=usage.get("cachedContentTokenCount", 0),
            cost_usd=0.0 if blocked else None,
        ),
        model=events[-1].get("modelVersion", ""),
    )
