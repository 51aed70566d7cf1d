"""Names, keys and settings."""

import os
import subprocess
import sys
import textwrap

import pytest

from dayjob.agents.base import AgentSpec
from dayjob.errors import UsageError
from dayjob.llm.prices import has_price
from dayjob.llm.providers import default_model, provider_of
from dayjob.llm.validation import validate
from tests.support.episodes import play
from tests.support.providers import KEY, LoopbackProvider

LOCAL = "http://127.0.0.1:8000/v1"


def model(name, **settings):
    return AgentSpec(kind="model", name=name, **settings)


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        (model("gpt-5"), "it is not PROVIDER/NAME"),
        (model("openai/"), "it is not PROVIDER/NAME"),
        (model("nobody/large"), "there is no provider 'nobody'"),
        (model("openai-codex/x"), "there is no provider 'openai-codex'"),
        (model("anthropic/x"), "Set ANTHROPIC_API_KEY"),
        (model("Google/x"), "Set GEMINI_API_KEY"),
        (model("openai/x", base_url=LOCAL, api_key_env="UNSET_API_KEY"), "Set UNSET_API_KEY"),
        (model("openai/x", api_key_env="sk-secret"), "must be the name of a variable"),
        (model("openai/x", base_url="localhost:8000"), "not an HTTP address"),
        (model("openai/x", base_url="http://localhost:port"), "not an HTTP address"),
        (model("openai/x", base_url="http://me:secret@localhost"), "cannot hold a password"),
        (model("anthropic/x", base_url=LOCAL, reasoning_effort="lots"), "Use one of none"),
        (model("openai/x", base_url=LOCAL, temperature=float("nan")), "from 0 up"),
        (model("openai/x", base_url=LOCAL, usd_per_million_input=1), "only one price"),
        (model("openai/x", context_tokens=9, max_output_tokens=9), "no room for input"),
        (model("python/absent:make"), "No module named 'absent'"),
        (model("python/absent.py:make"), "No such file"),
        (model("python/math:pi"), "not a function or a class"),
    ],
)
def test_a_bad_setting_is_named_before_the_run(spec, said):
    with pytest.raises(UsageError) as raised:
        validate(spec)
    assert said in str(raised.value)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DAYJOB_REQUEST_TIMEOUT", "soon"),
        ("DAYJOB_REQUEST_TIMEOUT", "0"),
        ("OPENAI_API_KEY", "a b"),
    ],
)
def test_a_bad_variable_is_named(variable, value, monkeypatch):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UsageError, match=variable):
        validate(model("openai/x"))


async def test_the_openai_key_goes_to_another_server_only_when_named(task, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-real-key")
    async with LoopbackProvider() as provider:
        await play(task, agent=provider.spec())
        await play(task, agent=provider.spec(api_key_env="OPENAI_API_KEY"))
    sent = [seen.headers.get("Authorization") for seen in provider.requests]
    assert sent == [None, None, "Bearer the-real-key", "Bearer the-real-key"]


@pytest.mark.parametrize(
    "line",
    [
        f"OPENROUTER_API_KEY={KEY}",
        f"\ufeffOPENROUTER_API_KEY={KEY}\r\n",
        f'# keys\n\nexport OPENROUTER_API_KEY = "{KEY}"  # mine\n',
    ],
)
async def test_a_key_in_dotenv_is_used_and_not_exported(line, task, tmp_path):
    (tmp_path / ".env").write_bytes(line.encode())
    async with LoopbackProvider("openrouter") as provider:
        spec = provider.spec(api_key_env=None)
        result = (await play(task, agent=spec, out=tmp_path / "run")).result
        assert "OPENROUTER_API_KEY" not in os.environ
    assert result.status == "scored"
    stored = [path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert {KEY.encode() in content for content in stored} == {False}


def test_a_dotenv_in_another_encoding_is_named(tmp_path):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=abc", encoding="utf-16")
    with pytest.raises(UsageError, match="not saved as UTF-8"):
        validate(model("openai/x"))


async def test_a_worker_without_the_key_stops_the_model(task):
    result = (await play(task, agent=model("openai/x", base_url=LOCAL, api_key_env="NONE"))).result
    assert (result.status, result.fatal) == ("infra_error", True)


@pytest.mark.parametrize("suffix", ["/", "/chat/completions"])
async def test_a_base_url_is_understood_as_people_paste_it(suffix, task):
    async with LoopbackProvider() as provider:
        result = (await play(task, agent=provider.spec(base_url=provider.url + suffix))).result
    assert result.status == "scored"


@pytest.mark.parametrize("name", ["anthropic", "openai", "gemini", "google", "openrouter"])
def test_the_default_model_follows_the_key_and_has_a_price(name, monkeypatch):
    assert default_model() is None
    monkeypatch.setenv(f"{name.upper()}_API_KEY", "abc")
    spec = model(default_model())
    validate(spec)
    assert provider_of(spec) == name.replace("google", "gemini")
    assert has_price(spec)


def test_a_compatible_server_has_its_own_limits_and_prices():
    local = model("openai/gpt-oss-20b", base_url=LOCAL)
    assert (provider_of(local), has_price(local)) == ("127.0.0.1:8000", False)
    assert has_price(model("openai/deepseek-chat", base_url="https://api.deepseek.com/v1"))
    assert not has_price(model("openai/deepseek-chat", base_url="https://models.example/v1"))
    assert has_price(model("openai/gpt-4o", base_url=LOCAL))
    assert has_price(model("python/a:b", usd_per_million_input=0, usd_per_million_output=0))


POLICY = """
from dayjob.models import Reply, ToolCall

class Policy:
    def __init__(self):
        self.names = ["b.txt", "a.txt"]

    async def reply(self, request):
        if request.messages[-1].role == "tool":
            return Reply("Done.")
        call = ToolCall("", "write_file", {"path": self.names.pop(), "content": ""})
        return Reply(tool_calls=[call])

class Broken:
    async def reply(self, request):
        return 1 / 0
"""


@pytest.mark.parametrize("source", ["a_policy.py", "a_policy"])
async def test_each_episode_gets_its_own_python_model(source, task, tmp_path, monkeypatch):
    (tmp_path / "a_policy.py").write_text(POLICY)
    monkeypatch.syspath_prepend(tmp_path)
    for _ in range(2):
        assert (await play(task, agent=model(f"python/{source}:Policy"))).result.score == 1
    broken = (await play(task, agent=model(f"python/{source}:Broken"))).result
    assert broken.score is None
    assert "ZeroDivisionError" in broken.error


def test_importing_the_package_loads_no_client_library():
    code = """
        import sys, dayjob.agents.model.agent
        print([name for name in ("aiohttp", "pydantic_ai", "genai_prices") if name in sys.modules])
    """
    printed = subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)], text=True)
    assert printed.strip() == "[]"
