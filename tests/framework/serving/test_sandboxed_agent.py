"""Agent programs in the sandbox, played by a light stand-in."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

import pytest
from click.testing import CliRunner

import dayjob
from dayjob.agents.base import AgentSpec
from dayjob.cli import main
from dayjob.llm.connections import close_connections
from tests.framework.serving.sandboxed_day import (
    check_a_rate_limit,
    check_two_days,
    play_program,
    scripted,
)
from tests.framework.serving.two_days import two_days
from tests.support.episodes import play
from tests.support.providers import KEY, CutBody, Fail, LoopbackProvider, Say

STAND_IN = Path(__file__).with_name("stand_in.py")
CLAUDE = "claude-code", "anthropic", "mcp__dayjob__", lambda text: ("Bash", {"command": text})
WORK = Say(calls=[("Bash", {"command": "touch monday.txt"})])


@pytest.fixture(autouse=True)
def _stand_in_for_claude(tmp_path, monkeypatch, bubblewrap):
    (tmp_path / "bin").mkdir()
    shutil.copy(STAND_IN, tmp_path / "bin" / "claude")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")


async def play_command(tmp_path, command, **settings):
    try:
        agent = AgentSpec(kind="command", name=command)
        return await play(two_days(tmp_path), agent=agent, **settings)
    finally:
        await close_connections()


async def test_it_works_two_days_isolated_priced_and_audited(tmp_path):
    await check_two_days(tmp_path, *CLAUDE)


async def test_a_rate_limit_is_no_score(tmp_path):
    await check_a_rate_limit(tmp_path, *CLAUDE)


@pytest.mark.parametrize(
    ("failure", "status", "reason"),
    [
        (Fail(400, "Your credit balance is too low."), "infra_error", None),
        (Fail(400, "prompt is too long"), "scored", "crashed"),
    ],
)
async def test_a_providers_fault_is_told_from_a_crash(tmp_path, failure, status, reason):
    async with LoopbackProvider("anthropic", [WORK, failure]) as provider:
        result = (await play_program(tmp_path, "claude-code", provider)).result
    assert (result.status, next((s.stop_reason for s in result.stages), None)) == (status, reason)


async def test_its_own_calls_count_and_notes_memory_ends_its_conversation(tmp_path):
    read = Say(calls=[("Read", {"file_path": "/workspace/monday.txt"})])
    async with LoopbackProvider("anthropic", [WORK, read]) as provider:
        limits = {"memory": "notes", "max_steps": 2}
        episode = await play_program(tmp_path, "claude-code", provider, metadata=limits)
    assert [stage.stop_reason for stage in episode.result.stages] == ["step_limit", "finished"]
    assert provider.requests[-1].turn == 0
    [seen] = [seen for action in episode.world.journal for seen in action.seen]
    assert seen.labels == ("monday.txt",)


def test_the_command_line_runs_it_within_a_budget(tmp_path):
    with LoopbackProvider("anthropic", lambda _: WORK) as provider:
        flags = [f"--base-url={provider.url}", f"--api-key-env={provider.spec().api_key_env}"]
        flags += ["--budget=0.005", "--judge=none", "--workers=0", f"--out={tmp_path / 'run'}"]
        agent = "--agent=claude-code=claude-sonnet-4-6"
        outcome = CliRunner().invoke(main, ["run", str(two_days(tmp_path)), agent, *flags])
    assert provider.requests, outcome.output
    [file] = (tmp_path / "run").glob("claude-code+claude-sonnet-4-6/*/1/result.json")
    result = json.loads(file.read_text())
    assert (result["status"], len(provider.requests)) == ("interrupted", 2), outcome.output
    assert result["usage"]["cost_usd"] == pytest.approx(2 * (600 * 3 + 400 * 0.3 + 50 * 15) / 1e6)
    [trajectory] = dayjob.export(tmp_path / "run")
    assert trajectory["agent"]["model_name"] == "anthropic/claude-sonnet-4-6"


def test_a_dry_run_prices_a_program_by_its_model(tmp_path):
    named = {"models": "anthropic/claude-sonnet-4-6", "agents": "claude-code=claude-sonnet-4-6"}
    model, program = dayjob.preview(two_days(tmp_path), **named, out=tmp_path / "r").costs.values()
    assert program == model
    assert program.low > 0


async def test_any_command_gets_the_sandbox_and_the_gateway(tmp_path, monkeypatch):
    monkeypatch.chdir(STAND_IN.parent)
    async with LoopbackProvider("anthropic", scripted(CutBody(cleanly=True), WORK)) as provider:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        result = (await play_command(tmp_path, "./stand_in.py")).result
    assert (result.earned, result.isolation, result.usage.input_tokens) == (1, "bubblewrap", 3000)


@pytest.mark.parametrize(
    ("command", "reason", "detail"),
    [
        ("echo Oh no > /dev/stderr; exit 3", "crashed", "exited with status 3\nOh no"),
        ("kill -KILL -1 $$", "crashed", "was killed by signal 9 (Killed)"),
        ("sleep 600", "time_limit", "stopped after 0.5 s"),
    ],
)
async def test_however_a_command_ends_its_files_are_graded(tmp_path, command, reason, detail):
    command = f'[ "$DAYJOB_STAGE" = 0 ] || exit 0; touch monday.txt; {command}'
    timeout = 0.5 if reason == "time_limit" else 60
    result = (await play_command(tmp_path, command, timeout=timeout)).result
    first = result.stages[0]
    assert (result.earned, first.stop_reason, first.stop_detail) == (1, reason, detail)


@pytest.mark.parametrize("command", ["no-such-agent", "echo Not logged in; exit 1"])
async def test_a_command_that_cannot_begin_gets_no_score(tmp_path, command):
    result = (await play_command(tmp_path, command)).result
    assert (result.status, result.fatal) == ("infra_error", True)


async def test_an_outage_after_a_commands_first_call_is_no_score(tmp_path, monkeypatch):
    monkeypatch.chdir(STAND_IN.parent)
    async with LoopbackProvider("anthropic", lambda seen: Fail(503) if seen.turn else WORK) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        result = (await play_command(tmp_path, "./stand_in.py", max_retries=0)).result
    assert (result.status, result.score, result.usage.input_tokens) == ("infra_error", None, 1000)


def test_a_missing_program_gets_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    outcome = CliRunner().invoke(main, ["run", "incident_postmortem", "--agent=Codex=gpt-5.4"])
    assert (outcome.exit_code, "npm install -g" in outcome.stderr) == (2, True)


NEWS = """
from dayjob import reads

async def revised(ctx):
    await ctx.sandbox.exec("echo 120 EUR > quote.txt")
    return "The quote was revised."

async def stage0(ctx):
    await ctx.fs.write_file("quote.txt", "100 EUR")
    ctx.when(reads("quote.txt"), revised)
    return {"notification": "Read the quote.", "time": "2026-03-16T09:00:00+00:00"}
"""


async def test_its_own_tools_set_off_events_and_it_hears_of_them(tmp_path):
    read = Say(calls=[("Read", {"file_path": "quote.txt"})])
    shell = Say(calls=[("mcp__dayjob__shell", {"command": "cat quote.txt"})])
    async with LoopbackProvider("anthropic", [read, shell]) as provider:
        await play_program(tmp_path, "claude-code", provider, NEWS)
    first, second = provider.requests[-1].results
    assert first == "100 EUR\n\nThe quote was revised."
    assert "120 EUR" in second


async def test_a_file_that_it_reads_is_seen_under_any_of_its_names(tmp_path):
    names = "/workdir/quote.txt", "/workspace/link", "/etc/hosts"
    calls = [("Bash", {"command": "ln -s quote.txt link"})]
    calls += [("Read", {"file_path": name}) for name in names]
    async with LoopbackProvider("anthropic", [Say(calls=calls)]) as provider:
        episode = await play_program(tmp_path, "claude-code", provider, NEWS)
    seen = [each.labels for action in episode.world.journal for each in action.seen]
    assert seen == [("quote.txt",)] * 2


async def test_news_stays_out_of_a_new_conversation_with_the_same_ids(tmp_path, monkeypatch):
    one_id = SimpleNamespace(uuid4=lambda: UUID(int=1))
    monkeypatch.setattr("tests.support.providers.server.uuid", one_id)
    read = Say(calls=[("Read", {"file_path": "quote.txt"})])
    async with LoopbackProvider("anthropic", scripted(read, Say("Done."), read)) as provider:
        await play_program(tmp_path, "claude-code", provider, NEWS, {"memory": "notes"})
    monday, tuesday = (seen.results for seen in provider.requests if seen.results)
    assert (*monday, *tuesday) == ("100 EUR\n\nThe quote was revised.", "120 EUR\n")
