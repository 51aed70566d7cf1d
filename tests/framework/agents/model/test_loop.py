"""The agent's turns, its time and its cost."""

import asyncio

import pytest

from dayjob.llm import client
from dayjob.llm.transcript import ToolCall
from dayjob.models import Reply, TransientError
from tests.support.episodes import play, python_model
from tests.support.providers import LoopbackProvider, Raw, Say

WRITE_A = ("write_file", {"path": "a.txt", "content": "one"})


def completion(usage=None, **message):
    return Raw({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage})


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (Say(calls=[("write_file", "{")]), "bad_calls"),
        (Say(calls=[("teleport", {})]), "bad_calls"),
        (Say(calls=[("list_files", '{"a":' * 300 + "1" + "}" * 300)]), "bad_calls"),
        (Say("And so", ending="cut_off"), "output_limit"),
        (Say("<tool_call>"), "bad_calls"),
        (Say(" \n", reasoning="Hmm."), "finished"),
    ],
)
async def test_five_wasted_turns_end_the_stage(step, reason, task):
    async with LoopbackProvider("chat", lambda seen: step) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert [(stage.stop_reason, stage.turns) for stage in result.stages] == [(reason, 5)] * 2


async def test_one_good_call_forgives_the_wasted_turns_before_it(task):
    steps = [*[Say()] * 4, Say(calls=[WRITE_A]), *[Say()] * 4]
    async with LoopbackProvider("chat", steps) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.stages[0].turns, result.stages[0].stop_detail) == (10, "")


async def test_the_liberties_of_compatible_servers_are_understood(task):
    signed = {"google": {"thought_signature": "abc"}}
    calls = [
        {"function": {"name": "write_file", "arguments": WRITE_A[1]}, "extra_content": signed},
        {"id": "0", "function": {"name": "list_files", "arguments": ""}},
        {"id": "0", "function": {"name": "list_files", "arguments": None}},
    ]
    steps = [
        completion(tool_calls=calls, reasoning_content="Hmm."),
        completion(content=[{"type": "text", "text": "Done."}]),
    ]
    async with LoopbackProvider("chat", steps) as provider:
        result = (await play(task, agent=provider.spec())).result
    assert (result.score, result.stages[0].turns) == (0.5, 2)
    assert ["a.txt" in each for each in provider.requests[1].results] == [True] * 3
    returned = provider.requests[1].body["messages"][2]
    assert returned["reasoning_content"] == "Hmm."
    assert returned["tool_calls"][0]["extra_content"] == signed


class Slow:
    def __init__(self, seconds, *, failures):
        self.seconds, self.failures = seconds, failures

    async def reply(self, request):
        await asyncio.sleep(self.seconds)
        if self.failures:
            self.failures -= 1
            raise TransientError("busy", retry_after=self.seconds)
        return Reply(tool_calls=[ToolCall("", *WRITE_A)])


async def run_slow(task, model, monkeypatch):
    """Each request seems to take 100 s, against a limit of 250 s."""
    readings = iter(range(0, 10**6, 100))
    monkeypatch.setattr(client, "fair_time", lambda: next(readings))
    agent = python_model(model, monkeypatch)
    return (await play(task, agent=agent, timeout=250, max_retries=9)).result


@pytest.mark.parametrize("failures", [0, 9])
async def test_only_successful_requests_use_up_the_time_limit(failures, task, monkeypatch):
    result = await run_slow(task, Slow(0, failures=failures), monkeypatch)
    assert [(stage.stop_reason, stage.turns) for stage in result.stages] == [("time_limit", 3)] * 2
    # The third reply of each stage comes too late for its call to run.
    assert result.usage.tool_calls == 4


@pytest.mark.parametrize(
    ("api", "settings", "step", "cost"),
    [
        # 600 fresh, 400 cached and 50 output tokens, at $3, $0.30 and $15 a million.
        ("anthropic", {}, Say("Done."), 0.00267),
        ("anthropic", {"name": "anthropic/unheard-of"}, Say("Done."), None),
        ("chat", {"name": "openai/llama3"}, Say("Done."), None),
        ("chat", {"usd_per_million_input": 2, "usd_per_million_output": 10}, Say("Done."), 0.0025),
        (
            "chat",
            {"usd_per_million_input": 2, "usd_per_million_output": 10},
            completion(content="No usage."),
            None,
        ),
        ("openrouter", {}, completion({"prompt_tokens": 9, "cost": 0.5}, content="Done."), 0.5),
    ],
)
async def test_each_reply_carries_its_cost(api, settings, step, cost, task):
    async with LoopbackProvider(api, [step]) as provider:
        episode = await play(task, agent=provider.spec(**settings))
    assert episode.messages[2].usage.cost_usd == pytest.approx(cost)


async def test_episodes_at_once_share_connections_and_nothing_else(task):
    def script(seen):
        mine = ("write_file", {"path": "a.txt", "content": seen.body["model"]})
        assert seen.calls in ([], [mine])
        return Say("Done.") if seen.turn else Say(calls=[mine])

    async with LoopbackProvider("chat", script) as provider:
        specs = [provider.spec(name=f"openai/m{number}") for number in range(10)]
        episodes = await asyncio.gather(*(play(task, agent=spec) for spec in specs))
    assert [each.result.score for each in episodes] == [0.5] * 10
    assert len({seen.client_port for seen in provider.requests}) <= 10
