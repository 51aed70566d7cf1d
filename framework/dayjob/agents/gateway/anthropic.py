"""Anthropic's Messages API."""

import json
import re
from collections.abc import Iterator

from dayjob.agents.gateway import wire
from dayjob.agents.gateway.wire import Json, Result
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import Usage

PROVIDER = "anthropic"
PATH = re.compile("/v1/messages")
_CLIENT_TOOLS = ("custom", "bash_", "text_editor_", "computer_", "memory_")


def key_headers(key: str) -> dict[str, str]:
    return {"x-api-key": key}


def confine(body: Json) -> None:
    wire.refuse_fields(body, "mcp_servers", "container")
    for each in wire.objects_in(body):
        if isinstance(source := each.get("source"), dict):
            wire.refuse_fields(source, "url", "file_id")
    wire.keep_tools(body, lambda tool: (tool.get("type") or "custom").startswith(_CLIENT_TOOLS))


def results(body: Json) -> Iterator[Result]:
    for block in wire.objects_in(body["messages"]):
        if block.get("type") == "tool_result":
            yield wire.result_at(block, "content", block["tool_use_id"], "text")


def reply(events: list[Json]) -> Reply:
    message = events[0] if events[0]["type"] == "message" else _joined(events)
    blocks, usage = message["content"], message["usage"]
    read, written = (usage.get(f"cache_{each}_input_tokens") or 0 for each in ("read", "creation"))
    return Reply(
        content="".join(block.get("text", "") for block in blocks),
        reasoning="".join(block.get("thinking", "") for block in blocks),
        tool_calls=[
            wire.call_of(
                each["id"], each["name"], each.get("partial_json") or json.dumps(each["input"])
            )
            for each in blocks
            if each["type"] == "tool_use"
        ],
        usage=Usage(
            input_tokens=usage["input_tokens"] + read + written,
            output_tokens=usage["output_tokens"],
            cache_read_tokens=read,
            cache_write_tokens=written,
            cost_usd=None,
        ),
        model=message["model"],
    )


def _joined(events: list[Json]) -> Json:
    message: Json = {}
    for event in events:
        match event["type"]:
            case "message_start":
                message = event["message"]
            case "content_block_start":
                message["content"].append(event["content_block"])
            case "content_block_delta":
                block = message["content"][event["index"]]
                for name in event["delta"].keys() & {"text", "thinking", "partial_json"}:
                    block[name] = block.get(name, "") + event["delta"][name]
            case "message_delta":
                message["usage"] |= {name: count for name, count in event["usage"].items() if count}
            case "message_stop":
                return message
    raise ValueError("the stream has no end")
