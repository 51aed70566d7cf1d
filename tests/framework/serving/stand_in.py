#!/usr/bin/env python3
"""A small agent program: it streams from Anthropic's API, and has Bash, Read and the MCP tools."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

PREFIX = "mcp__dayjob__"
HEADERS = {
    "content-type": "application/json",
    "accept": "application/json, text/event-stream",
    "anthropic-version": "2023-06-01",
}


def post(url, body):
    with urlopen(Request(url, json.dumps(body).encode(), HEADERS)) as response:
        return response.read()


def office(method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.loads(post(os.environ["DAYJOB_MCP_URL"], request))["result"]


def ask(messages, tools):
    body = {"model": "claude-sonnet-4-6", "max_tokens": 99, "messages": messages, "tools": tools}
    lines = post(f"{os.environ['ANTHROPIC_BASE_URL']}/v1/messages", body | {"stream": True})
    blocks = []
    for event in (json.loads(line[5:]) for line in lines.splitlines() if line[:5] == b"data:"):
        blocks += [event["content_block"]] if "content_block" in event else []
        delta = event.get("delta", {})
        if "partial_json" in delta:
            blocks[-1]["input"] = json.loads(delta["partial_json"])
        elif "text" in delta:
            blocks[-1]["text"] += delta["text"]
    return blocks


def run(name, given):
    if name == "Read":
        return Path(given["file_path"]).read_text()
    if name == "Bash":
        ran = subprocess.run(["bash", "-c", given["command"]], capture_output=True, text=True)
        return f"Exit code {ran.returncode}\n{ran.stdout}{ran.stderr}"
    answer = office("tools/call", name=name.removeprefix(PREFIX), arguments=given)
    return "\n".join(block["text"] for block in answer["content"])


def main():
    saved = Path(os.environ["DAYJOB_SCRATCH"], "messages.json")
    messages = json.loads(saved.read_text()) if "--continue" in sys.argv else []
    messages.append({"role": "user", "content": sys.stdin.read()})
    names = ["Bash", "Read", *(PREFIX + tool["name"] for tool in office("tools/list")["tools"])]
    tools = [{"name": name, "input_schema": {"type": "object"}} for name in names]
    tools.append({"type": "web_search_20250305", "name": "web_search"})
    while True:
        blocks = ask(messages, tools)
        messages.append({"role": "assistant", "content": blocks})
        results = [
            {"type": "tool_result", "tool_use_id": b["id"], "content": run(b["name"], b["input"])}
            for b in blocks
            if b["type"] == "tool_use"
        ]
        if not results:
            return saved.write_text(json.dumps(messages))
        messages.append({"role": "user", "content": results})


if __name__ == "__main__":
    main()
