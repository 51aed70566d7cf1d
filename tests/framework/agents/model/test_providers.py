"""The providers that pydantic-ai names, each at a loopback address and with a made-up key."""

import json
import os
import sys
from importlib.util import find_spec

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

import dayjob
from dayjob.agents.base import AgentSpec
from dayjob.errors import MissingExtraError, MissingKeyError
from dayjob.llm.prices import has_price
from dayjob.llm.providers import SDK_EXTRAS
from dayjob.llm.validation import validate
from tests.support.episodes import play
from tests.support.providers import KEY, Say, anthropic, bedrock, chat, cohere, gemini, responses

PRICED = [
    ("azure/gpt-4o", "AZURE_OPENAI_API_KEY", chat),
    ("azure-responses/gpt-4o", "AZURE_OPENAI_API_KEY", responses),
    ("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", "AWS_ACCESS_KEY_ID", bedrock),
    ("bedrock/amazon.nova-pro-v1:0", "AWS_ACCESS_KEY_ID", bedrock),
    ("vertex/gemini-3.5-flash", "GOOGLE_API_KEY", gemini),
    ("mistral/mistral-large-latest", "MISTRAL_API_KEY", chat),
    ("deepseek/deepseek-chat", "DEEPSEEK_API_KEY", chat),
    ("xai/grok-4", "XAI_API_KEY", chat),
    ("groq/llama-3.3-70b-versatile", "GROQ_API_KEY", chat),
    ("cohere/command-r-plus", "CO_API_KEY", cohere),
    ("gateway/anthropic/claude-sonnet-4-6", "PYDANTIC_AI_GATEWAY_API_KEY", anthropic),
]
OTHERS = [
    ("bedrock-mantle/openai.gpt-oss-120b", "AWS_BEARER_TOKEN_BEDROCK", responses),
    ("meta/test", "META_API_KEY", responses),
    ("openai-chat/gpt-4o", "OPENAI_API_KEY", chat),
    ("openai-responses/gpt-4o", "OPENAI_API_KEY", responses),
    ("github/maker/test", "GITHUB_API_KEY", chat),
    ("litellm/test", "LITELLM_API_KEY", chat),
    ("cloudflare/@cf/meta/llama-4-scout-17b-16e-instruct", "CLOUDFLARE_API_TOKEN", chat),
    ("github-copilot/test", "GITHUB_COPILOT_API_KEY", chat),
    ("heroku/test", "HEROKU_INFERENCE_KEY", chat),
    ("huggingface/maker/test", "HF_TOKEN", chat),
    ("snowflake/claude-sonnet-4-5", "SNOWFLAKE_TOKEN", chat),
    ("vercel/maker/test", "VERCEL_AI_GATEWAY_API_KEY", chat),
    *(
        (f"{name}/maker/test", f"{name.upper()}_API_KEY", chat)
        for name in (
            *("alibaba", "cerebras", "crusoe", "fireworks", "moonshotai", "nebius", "ollama"),
            *("otari", "ovhcloud", "sambanova", "stav", "together", "vllm", "zai"),
        )
    ),
]
WRITE = Say(calls=[("write_file", {"path": "a.txt", "content": ""})])


def each_of(rows):
    return pytest.mark.parametrize(("name", "variable", "api"), rows, ids=[row[0] for row in rows])


@pytest.fixture(autouse=True)
def no_cloud_credentials(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "CLOUDSDK_")) or "_TOKEN" in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")


@pytest.fixture
def run(name, variable, api, task, tmp_path):
    """Plays the task with settings from .env. Gives the result, and the requests that arrived."""
    if any(extra in name and not find_spec(module) for extra, module in SDK_EXTRAS.items()):
        pytest.skip("its SDK is not installed")
    (tmp_path / ".env").write_text(
        f"{variable}={KEY}\nAWS_SECRET_ACCESS_KEY=made-up\nAWS_REGION=us-east-1\n"
        "OPENAI_API_VERSION=2024-10-21\n"
    )

    async def run(status=200, **settings):
        requests = []

        async def answer(request):
            requests.append((str(list(request.headers.values())), await request.json()))
            if status != 200:
                return web.json_response(chat.error(status, f"No: {KEY}", None), status=status)
            body = api.write(WRITE if len(requests) == 1 else Say("Done."), ["call00001"], "test")
            if requests[-1][1].get("stream"):
                return web.Response(
                    body=b"".join(api.stream(body)), content_type="text/event-stream"
                )
            return web.json_response(body)

        app = web.Application()
        app.router.add_post("/{path:.*}", answer)
        async with TestServer(app, host="127.0.0.1") as server:
            url = f"http://127.0.0.1:{server.port}"
            spec = AgentSpec(kind="model", name=name, base_url=url, **settings)
            validate(spec)
            return (await play(task, agent=spec, max_retries=1)).result, requests

    return run


@each_of(PRICED + OTHERS)
async def test_a_provider_works_by_its_name(name, variable, api, run):
    result, requests = await run(temperature=0.25, max_output_tokens=900)
    assert (result.error, result.score, result.usage.input_tokens) == (None, 0.5, 3000)
    assert [KEY in headers for headers, _ in requests] == [True] * 3
    assert all(each in json.dumps(requests[1][1]) for each in ("0.25", "900", "call00001"))
    assert variable not in os.environ
    if (name, variable, api) in PRICED:
        assert has_price(result.agent_spec)
        assert result.usage.cost_usd > 0


@each_of(PRICED)
async def test_only_dayjob_retries_and_a_refused_key_stops_the_model(run):
    result, requests = await run(503)
    assert (result.status, result.fatal, len(requests)) == ("infra_error", False, 2)
    result, requests = await run(401)
    assert (result.fatal, len(requests), KEY in result.error) == (True, 1, False)


@each_of(PRICED)
async def test_an_effort_is_sent_or_stops_the_model(run):
    result, requests = await run(reasoning_effort="high")
    if requests:
        sent = {key: each for key, each in requests[0][1].items() if key != "messages"}
        assert any(word in json.dumps(sent).lower() for word in ('"high"', "budget"))
    else:
        assert (result.fatal, "reasoning_effort high" in result.error) == (True, True)


@pytest.mark.parametrize(
    ("name", "variable"), [("deepseek/x", "DEEPSEEK_API_KEY"), ("azure/x", "AZURE_OPENAI_API_KEY")]
)
def test_a_missing_key_is_named_and_doctor_shows_one_that_is_set(name, variable, monkeypatch):
    with pytest.raises(MissingKeyError, match=variable):
        validate(AgentSpec(kind="model", name=name))
    monkeypatch.setenv(variable, KEY)
    shown = {each.name: each.detail for each in dayjob.doctor()}
    assert shown[name.removesuffix("/x")] == f"{variable} is set (not tried)"
    assert "together" not in shown


def test_a_missing_sdk_is_named_with_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.providers.mistral", None)
    with pytest.raises(MissingExtraError, match=r"pip install '\.\[mistral\]'"):
        validate(AgentSpec(kind="model", name="mistral/large"))
