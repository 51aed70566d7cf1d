"""Whole episodes against each provider's strict stand-in."""

import io
import json

import pytest
from PIL import Image

from dayjob.agents.base import StageOver, Stop
from dayjob.agents.model.agent import ModelAgent
from dayjob.episode.episode import Episode
from dayjob.episode.spec import Past
from dayjob.llm.transcript import Message, ToolCall
from tests.support.episodes import play, spec_for
from tests.support.providers import APIS, LoopbackProvider, Say

every_api = pytest.mark.parametrize("api", APIS)
WRITE_A = ("write_file", {"path": "a.txt", "content": "één"})
WRITE_B = ("write_file", {"path": "b.txt", "content": "two"})
MONDAY = [Say("On it.", [WRITE_A, ("list_files", {})], reasoning="Plan."), Say("Monday done.")]
TUESDAY = [Say(calls=[WRITE_B], reasoning="Again."), Say("Tuesday done.")]


def png():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(file, "PNG")
    return file.getvalue()


@every_api
async def test_one_signed_conversation_spans_the_stages(api, task):
    async with LoopbackProvider(api, MONDAY + TUESDAY) as provider:
        episode = await play(task, agent=provider.spec())
    result, last = episode.result, provider.requests[-1]
    assert (result.error, result.score) == (None, 1)
    assert "You work in an office" in last.system
    assert last.tools == ["read_file", "write_file", "list_files"]
    assert ["Monday" in last.user[0], "Tuesday: write" in last.user[1]] == [True, True]
    assert last.calls == [WRITE_A, ("list_files", {}), WRITE_B]
    assert "a.txt" in last.results[1]
    assert len(last.signatures) == 2
    usage = result.usage
    assert (usage.turns, usage.tool_calls) == (4, 3)
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens) == (4000, 1600, 200)
    assert (usage.cost_usd is None) == (api == "chat")
    assert episode.messages[2].reasoning == "Plan."


@pytest.mark.parametrize(
    ("first", "second"),
    [*zip(APIS, APIS, strict=True), *zip(APIS, APIS[1:] + APIS[:1], strict=True)],
)
async def test_a_fork_returns_signatures_only_to_their_maker(first, second, task, tmp_path):
    async with LoopbackProvider(first, MONDAY) as provider:
        await play(task, agent=provider.spec(), out=tmp_path)
    async with LoopbackProvider(second, TUESDAY) as provider:
        past = Past(folder=str(tmp_path / "episode"), stage=1)
        result = (await play(task, agent=provider.spec(), past=past)).result
    assert (result.error, result.score) == (None, 1)
    opening = provider.requests[0]
    assert opening.calls == [WRITE_A, ("list_files", {})]
    assert len(opening.signatures) == (first == second)
    assert ("Plan." in json.dumps(opening.body)) == (first == second)


class Untidy:
    """Leaves the kind of transcript that a script or an interrupted stage can, then hands over."""

    def __init__(self, successor):
        self.successor = successor

    async def work(self, stage):
        if stage.number:
            return await self.successor.work(stage)
        first, second = ToolCall("same", "list_files", {}), ToolCall("a.b:0", "no such!", "{oops")
        stage.say(Message(role="assistant", content="", tool_calls=(first,)))
        stage.say(Message(role="assistant", content=" ", tool_calls=(second,)))
        stage.say(Message(role="user", content="A notice in between."))
        await stage.call(second)
        await stage.call(first)
        await stage.call(ToolCall("orphan", *WRITE_A))
        stage.say(Message(role="assistant", content=""))
        stage.say(Message(role="assistant", content="", tool_calls=(first, first)))
        raise StageOver(Stop("time_limit"))

    async def close(self):
        pass


@every_api
async def test_an_untidy_transcript_is_accepted(api, task):
    async with LoopbackProvider(api, TUESDAY) as provider:
        agent = Untidy(ModelAgent(provider.spec(), max_retries=0))
        result = await Episode(spec_for(task, provider.spec())).run(agent)
    assert (result.error, result.score) == (None, 1)
    results = provider.requests[0].results
    assert ["has no result" in each for each in results] == [False, False, True, True]
    assert "No tool" in results[1]


@every_api
async def test_images_in_parallel_results_reach_the_model(api, make_task):
    read = ("read_file", {"path": "chart.png"})
    async with LoopbackProvider(api, [Say(calls=[read, read, WRITE_A])]) as provider:
        await play(make_task(chart_png=png()), agent=provider.spec())
    shown = [Image.open(io.BytesIO(each)) for each in provider.requests[1].images]
    assert [image.size for image in shown] == [(8, 8), (8, 8)]


async def test_a_text_only_fork_gets_a_note_for_each_earlier_image(make_task, tmp_path):
    task = make_task(chart_png=png())
    async with LoopbackProvider("chat", [Say(calls=[("read_file", {"path": "chart.png"})])]) as p:
        await play(task, agent=p.spec(), out=tmp_path)
        past = Past(folder=str(tmp_path / "episode"), stage=1)
        await play(task, agent=p.spec(text_only=True), past=past)
    assert p.requests[-1].images == []
    assert "1 image(s) left out" in p.requests[-1].results[0]


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic"])
async def test_malformed_calls_get_errors_and_the_work_goes_on(api, task):
    bad = [("write_file", '{"path": "a.txt", '), ("write_file", "[1]"), ("fly <away>", {})]
    async with LoopbackProvider(api, [Say(calls=bad), *MONDAY, *TUESDAY]) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.error, result.score) == (None, 1)
    results = provider.requests[1].results
    assert ["not a JSON object" in each for each in results] == [True, True, False]


@every_api
async def test_a_refusal_ends_one_stage_and_is_scored(api, task):
    async with LoopbackProvider(api, [Say(ending="refused"), *TUESDAY]) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert [stage.stop_reason for stage in result.stages] == ["refused", "finished"]
    assert result.score == 0.5


@every_api
async def test_a_call_that_was_cut_off_is_not_run(api, task):
    steps = [
        Say(calls=[WRITE_B], reasoning="Long.", ending="cut_off"),
        Say(calls=[WRITE_A, WRITE_B], reasoning="Longer.", ending="cut_off"),
        Say(),
    ]
    async with LoopbackProvider(api, steps) as provider:
        result = (await play(task, agent=provider.spec(max_output_tokens=50))).result
    assert [check.passed for check in result.rubric] == [True, False]
    told = " ".join(provider.requests[3].user)
    assert (told.count("cut off"), told.count("was empty")) == (2, 1)


@pytest.mark.parametrize("api", ["anthropic", "openrouter"])
async def test_claude_is_asked_to_cache_the_prompt_and_the_conversation(api, task):
    async with LoopbackProvider(api, MONDAY) as provider:
        await play(task, agent=provider.spec())
    body = provider.requests[1].body
    system = body.get("system") or body["messages"][0]["content"]
    assert system[-1]["cache_control"]["type"] == "ephemeral"
    assert body["messages"][-1]["content"][-1]["cache_control"]["type"] == "ephemeral"


@pytest.mark.parametrize(
    ("api", "expected"),
    [
        ("chat", ['"max_tokens": 9000', '"reasoning_effort": "low"']),
        ("openrouter", ['"max_tokens": 9000', '"reasoning": {"effort": "low"}']),
        ("responses", ['"max_output_tokens": 9000', '"effort": "low"', "encrypted_content"]),
        ("anthropic", ['"max_tokens": 9000', '"effort": "low"']),
        ("gemini", ['"maxOutputTokens": 9000', '"LOW"']),
    ],
)
async def test_settings_reach_the_provider(api, expected, task):
    async with LoopbackProvider(api) as provider:
        await play(task, agent=provider.spec(max_output_tokens=9000, reasoning_effort="low"))
        # Gemini 3 cannot stop thinking, and from 3.5 on it ignores a temperature.
        rest = {"name": "gemini/gemini-3-test"} if api == "gemini" else {"reasoning_effort": "none"}
        await play(task, agent=provider.spec(temperature=0.25, **rest))
    assert [each for each in expected if each not in json.dumps(provider.requests[0].body)] == []
    assert '"temperature": 0.25' in json.dumps(provider.requests[-1].body)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("api", "name", "temperature", "effort", "said"),
    [
        ("responses", "openai/gpt-5.4", 0, "high", "no temperature"),
        ("anthropic", "anthropic/claude-sonnet-4-6", 0, "high", "no temperature"),
        ("anthropic", "anthropic/claude-opus-4-7", 0, None, "no temperature"),
        ("gemini", "gemini/gemini-3.5-flash", 0.25, None, "no temperature"),
        ("gemini", "gemini/gemini-3.5-flash", None, "none", "reasoning_effort none. Use"),
        ("gemini", "gemini/gemini-3.5-flash", None, "max", "reasoning_effort max. Use high"),
        ("gemini", "gemini/gemini-2.5-pro", None, "none", "reasoning_effort none. Use minimal"),
        ("gemini", "gemini/gemini-2.5-flash", None, "xhigh", "reasoning_effort xhigh. Use high"),
        ("anthropic", "anthropic/claude-sonnet-4-6", None, "minimal", "minimal. Use low"),
        ("responses", "openai/o3", None, "none", "reasoning_effort none"),
        ("responses", "openai/gpt-4o", None, "high", "reasoning_effort high"),
    ],
)
async def test_a_setting_that_would_be_lost_stops_the_model(
    api, name, temperature, effort, said, task
):
    async with LoopbackProvider(api) as provider:
        spec = provider.spec(name=name, temperature=temperature, reasoning_effort=effort)
        result = (await play(task, agent=spec)).result
    assert (result.score, result.fatal, provider.requests) == (None, True, [])
    assert said in result.error
