"""A runner's settings reach the wire, and none that may hold a key is stored."""

import json
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from dayjob import run
from dayjob.agents.base import AgentSpec
from dayjob.cli.run import command
from dayjob.errors import UsageError
from dayjob.llm.validation import validate
from tests.support.episodes import play
from tests.support.providers import APIS, Fail, LoopbackProvider, Raw

SECRET = "a-secret-0123456789"


@pytest.mark.parametrize("api", APIS)
async def test_top_p_and_extras_reach_the_wire(api, task, monkeypatch):
    monkeypatch.setenv("TEAM", "blue")
    settings = {"extra_body": {"top_k": 7}, "reasoning_effort": "none"}
    settings = {"name": "gemini/gemini-3-test"} if api == "gemini" else settings
    async with LoopbackProvider(api) as provider:
        spec = provider.spec(top_p=0.75, extra_headers={"X-Team": "team ${TEAM}"}, **settings)
        assert (await play(task, agent=spec)).result.error is None
    seen = provider.requests[0]
    assert (seen.headers.getall("X-Team"), "0.75" in json.dumps(seen.body)) == (["team blue"], True)
    assert seen.body.get("top_k") == (None if api == "gemini" else 7)


@pytest.mark.filterwarnings("ignore::UserWarning")
async def test_an_extra_body_that_would_be_lost_stops_the_model(task):
    async with LoopbackProvider("gemini") as provider:
        result = (await play(task, agent=provider.spec(extra_body={"x": 1}))).result
    assert (result.fatal, "x from extra_body" in result.error) == (True, True)


async def test_responses_at_a_base_url(task):
    async with LoopbackProvider("responses") as provider:
        spec = provider.spec(name="openai/local", base_url=provider.url, api="responses")
        assert (await play(task, agent=spec)).result.error is None
    assert len(provider.requests) == 2


async def test_cached_input_has_its_own_price(task):
    usage = {"prompt_tokens": 10**6, "prompt_tokens_details": {"cached_tokens": 990_000}}
    step = Raw({"choices": [{"message": {"content": "Done."}}], "usage": usage})
    prices = {"input": 1, "output": 5, "cached_input": 0.1}
    async with LoopbackProvider("chat", [step]) as provider:
        spec = provider.spec(**{f"usd_per_million_{name}": usd for name, usd in prices.items()})
        episode = await play(task, agent=spec)
    assert episode.messages[2].usage.cost_usd == pytest.approx(0.109)


def test_flags_win_over_the_file_and_the_run_has_its_date(task, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", SECRET)
    (tmp_path / "a.toml").write_text('[[models]]\nname = "openai/test"\ntemperature = 1')
    flags = "--api chat --api-key-env MY_KEY --temperature 0 --top-p 0.5 --reasoning-effort low"
    flags += " --config a.toml --out run --workers 0 --base-url"
    began = datetime.now(UTC).date().isoformat()
    with LoopbackProvider() as provider:
        done = CliRunner().invoke(command, [str(task), *flags.split(), provider.url])
    assert done.exit_code == 0
    seen = provider.requests[0]
    assert [seen.body[key] for key in ("temperature", "top_p", "reasoning_effort")] == [
        0,
        0.5,
        "low",
    ]
    assert seen.headers["Authorization"] == f"Bearer {SECRET}"
    (day,) = json.loads((tmp_path / "run/run.json").read_text())["dates"]
    assert began <= day <= datetime.now(UTC).date().isoformat()


def test_one_key_is_not_sent_to_two_servers(task):
    models = [{"name": "openai/a", "base_url": f"http://127.0.0.1:{port}"} for port in (8, 9)]
    with pytest.raises(UsageError, match="one key to"):
        run(task, models=models, api_key_env="NOT_SET_HERE")


def test_a_header_is_sent_again_on_resume_and_never_stored(task, tmp_path):
    with LoopbackProvider("chat", [Fail(400, f"Bad header {SECRET}.")]) as provider:
        place = {"base_url": provider.url, "extra_headers": {"X-Key": SECRET}}
        model = {"name": "openai/test", "extra_body": {"top_k": 7}, **place}
        for _ in range(2):
            run(task, models=[model], judge={"name": "openai/j", **place}, out="run", workers=0)
            stored = [each for each in (tmp_path / "run").rglob("*") if each.is_file()]
            assert [each for each in stored if SECRET.encode() in each.read_bytes()] == []
    assert [seen.headers["X-Key"] for seen in provider.requests] == [SECRET] * 3
    (agent,) = json.loads((tmp_path / "run/run.json").read_text())["agents"].values()
    assert agent["spec"]["extra_headers"] == {"X-Key": "[not stored]"}


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"top_p": 95}, "from 0 to 1"),
        ({"usd_per_million_cached_input": 1}, "only for cached"),
        ({"extra_body": {"stream": True}}, "cannot set stream"),
        ({"extra_body": {"api_key": SECRET}}, "api_key_env"),
        ({"extra_body": {"temperature": 1}, "temperature": 0}, "would override"),
        ({"extra_headers": {"X": f"{SECRET}\r\nY: 1"}}, "no header has"),
        ({"extra_headers": {"X": "${NOT_SET_HERE}"}}, "needs NOT_SET_HERE"),
        ({"name": "anthropic/x", "api": "chat"}, "only for openai"),
    ],
)
def test_a_bad_setting_is_named(settings, said):
    usual = {"kind": "model", "name": "openai/x", "base_url": "http://127.0.0.1:9/v1"}
    with pytest.raises(UsageError, match=said) as raised:
        validate(AgentSpec(**usual | settings))
    assert SECRET not in str(raised.value)
