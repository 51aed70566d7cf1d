"""A conversation that outgrows the context window."""

import itertools
import json
import random

import pytest

from dayjob.agents.base import AgentSpec
from dayjob.llm.transcript import ToolCall, Usage
from dayjob.models import ContextOverflowError, Reply
from tests.support.episodes import play, python_model
from tests.support.providers import APIS, Fail, LoopbackProvider, Raw, Say

LOG = "a line of the log\n" * 200
READ = Say(calls=[("read_file", {"path": "log.txt"})], reasoning="Read on.")
WRITE = Say(calls=[("write_file", {"path": "a.txt", "content": "x" * 1500})])


@pytest.mark.parametrize("api", APIS)
async def test_old_output_is_shed_and_the_transcript_keeps_it(api, make_task):
    async with LoopbackProvider(api, [READ] * 5 + [WRITE], window=16_000) as provider:
        episode = await play(make_task(log_txt=LOG), agent=provider.spec(), max_retries=0)
    assert (episode.result.error, episode.result.score) == (None, 0.5)
    after_reading = provider.requests[5]
    assert len(after_reading.calls) == 5
    assert "removed to fit" in after_reading.results[0]
    assert after_reading.results[-1].count("a line of the log") == 200
    assert ["outgrew" in warning for warning in episode.result.warnings] == [True]
    assert not any("removed" in each.content for each in episode.messages)


async def test_old_turns_go_next_and_briefings_stay(task):
    async with LoopbackProvider("chat", [WRITE] * 30, window=20_000) as provider:
        result = (await play(task, agent=provider.spec())).result
    last = provider.requests[-1]
    assert [stage.stop_reason for stage in result.stages] == ["finished", "finished"]
    assert 5 < len(last.calls) < 12
    assert "Keep the ledger." in last.user[0]
    assert "Earlier turns were removed" in last.user[0]
    assert provider.overflows < 8


async def test_one_huge_output_is_cut_and_the_history_is_kept(make_task):
    async with LoopbackProvider("chat", [WRITE, READ], window=9000) as provider:
        await play(make_task(log_txt=LOG * 4), agent=provider.spec())
    seen = provider.requests[2]
    assert len(seen.calls) == 2
    assert "a line of the log" in seen.results[1]
    assert "The rest was removed" in seen.results[1]


@pytest.mark.parametrize("api", APIS)
async def test_a_window_too_small_for_the_first_request_gives_no_score(api, task):
    async with LoopbackProvider(api, window=100) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.status, result.score) == ("infra_error", None)
    assert "does not hold the first request" in result.error


async def test_once_the_model_has_answered_a_full_window_is_scored(task):
    full = Fail(400, "Too long.", code="context_length_exceeded")
    async with LoopbackProvider("chat", [WRITE, *[full] * 30]) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert [stage.stop_reason for stage in result.stages] == ["context_limit"] * 2
    assert result.score == 0.5


class Counting:
    """Reads a log six times, and counts at most `window` tokens of a request."""

    def __init__(self, window):
        self.window, self.turns = window, itertools.count()

    async def reply(self, request):
        tokens = 400 + sum(len(each.content) for each in request.messages) // 2
        calls = [ToolCall("", *READ.calls[0])] * (next(self.turns) < 6)
        return Reply("Done.", calls, usage=Usage(input_tokens=min(tokens, self.window)))


@pytest.mark.parametrize(
    ("log", "window", "context_tokens", "status", "shed"),
    [
        ("varied", 4096, None, "infra_error", False),
        ("varied", 4096, 6000, "scored", True),
        ("varied", 10**6, None, "scored", False),
        ("one letter", 400, None, "scored", False),
    ],
)
async def test_a_server_that_silently_cuts_the_conversation_lowers_no_score(
    make_task, log, window, context_tokens, status, shed, monkeypatch
):
    text = random.Random(0).randbytes(1000).hex() if log == "varied" else "x" * 2000
    spec = AgentSpec(kind="model", name="ollama/small", context_tokens=context_tokens)
    monkeypatch.setattr("dayjob.llm.client._connect", lambda spec: Counting(window))
    result = (await play(make_task(log_txt=text), agent=spec, max_retries=0)).result
    assert (result.status, any("outgrew" in each for each in result.warnings)) == (status, shed)
    assert status == "scored" or "cuts the conversation" in result.error


@pytest.mark.parametrize(
    "step",
    [
        Fail(400, "Invalid prompt: flagged as potentially violating our usage policy."),
        Fail(400, "Output data may contain inappropriate content.", code="data_inspection_failed"),
        Fail(400, "Content Exists Risk"),
    ],
)
async def test_each_providers_policy_stop_is_scored(step, task):
    async with LoopbackProvider("chat", [WRITE, step]) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.score, result.stages[0].stop_reason) == (0.5, "refused")


async def test_context_tokens_holds_for_a_server_that_never_complains(make_task):
    async with LoopbackProvider("chat", [READ] * 10) as provider:
        await play(make_task(log_txt=LOG), agent=provider.spec(context_tokens=4000))
    assert len(provider.requests) == 12
    assert 10_000 < max(len(json.dumps(seen.body)) for seen in provider.requests) < 4000 * 4.5


@pytest.mark.parametrize(
    "step",
    [
        Fail(400, "the request exceeds the available context size, try increasing it"),
        Fail(400, "The input (9000 tokens) is longer than the model's context length (8192)."),
        Fail(400, "Too long.", code="context_length_exceeded"),
        Fail(400, "At most 4 image(s) may be provided in one request."),
        Fail(413),
        Say("I will now", ending="cut_off"),
    ],
)
async def test_other_signs_of_a_full_window_shed_too(step, make_task):
    async with LoopbackProvider("chat", [READ, READ, READ, step]) as provider:
        await play(make_task(log_txt=LOG), agent=provider.spec(), max_retries=0)
    assert "removed to fit" in provider.requests[4].results[0]


async def test_a_call_that_the_server_announces_and_drops_does_not_end_the_day(task):
    message = {"role": "assistant", "content": "Let me write it."}
    body = {"choices": [{"message": message, "finish_reason": "tool_calls"}]}
    async with LoopbackProvider("chat", [Raw(body), WRITE]) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.score, result.nudges) == (0.5, {"malformed": 1})


class Rambler:
    """Makes random calls, and takes only requests of up to `window` characters."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.window = self.random.randrange(1500, 15_000)
        self.turns = itertools.count(1)

    async def reply(self, request):
        messages = request.messages
        asked = [call.id for message in messages for call in message.tool_calls]
        assert asked == [each.tool_call_id for each in messages if each.role == "tool"]
        assert len(set(asked)) == len(asked)
        assert (messages[0].role, messages[1].role) == ("system", "user")
        assert messages[-1].role != "assistant"
        if sum(len(each.content + str(each.tool_calls)) for each in messages) > self.window:
            raise ContextOverflowError("too long")
        if next(self.turns) % 8 == 0:
            return Reply("Done.")
        write = ("write_file", {"path": "a.txt", "content": "x" * self.random.randrange(4000)})
        calls = self.random.choices([write, *READ.calls], k=self.random.randint(1, 4))
        return Reply(tool_calls=[ToolCall("call_0", *call) for call in calls])


@pytest.mark.parametrize("seed", range(12))
async def test_any_conversation_goes_on_while_the_briefing_fits(seed, make_task, monkeypatch):
    agent = python_model(Rambler(seed), monkeypatch)
    result = (await play(make_task(log_txt=LOG), agent=agent, max_retries=0)).result
    assert result.error is None
    assert [(stage.stop_reason, stage.turns) for stage in result.stages] == [("finished", 8)] * 2
