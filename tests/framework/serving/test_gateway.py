"""What the gateway lets through, for each API. The program is one line of Python."""

import json
import shlex

import pytest

from dayjob.agents.base import AgentSpec
from dayjob.llm.connections import close_connections
from tests.support.episodes import play, write_task
from tests.support.providers import KEY, LoopbackProvider, Say

TASK = """
async def stage0(ctx):
    return {"notification": "Work.", "time": "2026-03-16T09:00:00+00:00"}

RUBRIC = {"stage0": [{"id": "any", "checker": lambda ctx: True, "weight": 1}]}
"""
CLIENT = """
import http.client, json, sys
statuses = []
for path, body in json.loads(sys.argv[1]):
    gateway = http.client.HTTPConnection("127.0.0.1", 1021)
    gateway.request("POST", path, json.dumps(body), {"anthropic-version": "2023-06-01"})
    statuses.append(gateway.getresponse().status)
sys.exit(json.dumps(statuses))
"""
URL = "https://pages.example/a.png"


def said(content):
    return [{"role": "user", "content": content}]


APIS = {
    "anthropic": (
        "/anthropic/v1/messages",
        {"model": "m", "max_tokens": 9, "messages": said("Hi")},
        {"tools": [{"type": "web_fetch_20250910", "name": "web_fetch"}]},
        {"messages": said([{"type": "image", "source": {"type": "url", "url": URL}}])},
    ),
    "responses": (
        "/openai/responses",
        {"model": "m", "store": False, "stream": True, "input": said("Hi")},
        {"tools": [{"type": "web_search"}, {"type": "mcp", "server_url": URL}]},
        {"input": said([{"type": "input_image", "image_url": URL}])},
    ),
    "chat": (
        "/openai/chat/completions",
        {"model": "m", "messages": said("Hi")},
        {"web_search_options": {"search_context_size": "low"}},
        {"model": "gpt-4o-search-preview"},
    ),
    "gemini": (
        "/gemini/v1beta/models/m:streamGenerateContent",
        {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]},
        {"tools": [{"googleSearch": {}}, {"url_context": {}}]},
        {"contents": [{"role": "user", "parts": [{"fileData": {"fileUri": URL}}]}]},
    ),
}


@pytest.mark.usefixtures("bubblewrap")
@pytest.mark.parametrize("api", APIS)
async def test_only_a_request_for_an_answer_passes(tmp_path, monkeypatch, api):
    path, body, searching, fetching = APIS[api]
    elsewhere = f"/{path.split('/')[1]}/v1/files"
    requests = [(path, body | searching), (path, body | fetching), (elsewhere, body), (path, [])]
    (tmp_path / "client.py").write_text(CLIENT)
    command = shlex.join(["python3", str(tmp_path / "client.py"), json.dumps(requests)])
    async with LoopbackProvider(api, [Say("Hello.", calls=[("look", {"at": 1})])]) as provider:
        for name in ("ANTHROPIC", "OPENAI", "GEMINI"):
            monkeypatch.setenv(f"{name}_API_KEY", KEY)
            monkeypatch.setenv(f"{name.replace('GEMINI', 'GOOGLE_GEMINI')}_BASE_URL", provider.url)
        agent = AgentSpec(kind="command", name=command)
        episode = await play(write_task(tmp_path / "task", TASK), agent=agent)
        await close_connections()
    assert episode.result.stages[0].stop_detail.endswith("[200, 400, 404, 400]")
    [passed] = provider.requests
    assert {name: value for name, value in passed.body.items() if value != []} == body
    [reply] = [each for each in episode.messages if each.usage]
    assert (reply.content, reply.tool_calls[0].arguments) == ("Hello.", {"at": 1})
    assert (reply.usage.output_tokens, reply.usage.cache_read_tokens) == (50, 400)
