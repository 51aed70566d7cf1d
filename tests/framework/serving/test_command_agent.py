"""`--agent 'cmd:COMMAND'`."""

import asyncio
import json
import shlex
import subprocess
import sys
from pathlib import Path

import aiohttp
import psutil
import pytest
from click.testing import CliRunner
from mcp import Client

import dayjob
from dayjob.agents.base import AgentSpec
from dayjob.cli import main
from tests.framework.serving.mcp_hands import text_of
from tests.framework.serving.two_days import eventually, two_days
from tests.support.episodes import play

# One child in the program's own group, and one that has left its session and its parent.
LEAVE_PROCESSES = (
    "sleep 600 & echo $! >> {pids}; (setsid sleep 600 & echo $! >> {pids}); echo $$ >> {pids}; "
)
FIRST_DAY_ONLY = '[ "$DAYJOB_STAGE" = 0 ] || exit 0; '
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a subreaper")


async def play_command(tmp_path, command, metadata=None, **settings):
    agent = AgentSpec(kind="command", name=command)
    return await play(two_days(tmp_path, **metadata or {}), agent=agent, sandbox="none", **settings)


def lines_of(file):
    return file.read_text().split() if file.exists() else []


def living(pids):
    def is_alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in map(int, lines_of(pids)) if is_alive(pid)]


def test_a_program_with_the_official_client_solves_the_postmortem(tmp_path):
    command = shlex.join([sys.executable, str(Path(__file__).with_name("mcp_hands.py"))])
    outcome = dayjob.run(
        "incident_postmortem", agents=f"cmd:{command}", sandbox="none", workers=0, out=tmp_path
    )
    [result] = outcome.results()
    assert (result.earned, result.weight, result.isolation) == (19, 19, "none")
    assert [warning[:13] for warning in result.warnings] == ["Not isolated:"]
    assert result.usage.cost_usd is None
    [transcript] = tmp_path.glob("*/*/1/messages.jsonl")
    assert json.loads(transcript.read_text().splitlines()[-1])["content"] == "The report is sent."


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--agent=codex=m", "--sandbox=none"], "only in the sandbox"),
        (["--sandbox=none", "--budget=1"], "cannot hold"),
    ],
)
def test_it_is_refused_where_a_promise_could_not_be_kept(tmp_path, flags, cause):
    arguments = ["run", "incident_postmortem", "--agent=cmd:true", f"--out={tmp_path}", *flags]
    outcome = CliRunner().invoke(main, arguments)
    assert (outcome.exit_code, cause in outcome.stderr) == (2, True)


async def test_each_day_it_is_told_all_so_far_and_keeps_its_scratch_folder(tmp_path):
    command = 'cat; cd "$DAYJOB_SCRATCH"; echo "had:$(ls)"; touch memory; pwd'
    episode = await play_command(tmp_path, command)
    monday, tuesday = (m.content for m in episode.messages if m.usage)
    assert "Keep the notes." in monday
    assert "tuesday.txt" not in monday
    assert "had:\n" in monday
    assert (
        tuesday.index("Keep the notes.") < tuesday.index("# Today") < tuesday.index("tuesday.txt")
    )
    assert "had:memory" in tuesday
    assert "CANARY" not in monday + tuesday
    assert not Path(tuesday.splitlines()[-1]).exists()
    assert "The program never used its MCP server in stage0." in episode.result.warnings


@linux
@pytest.mark.parametrize(
    ("ending", "reason", "detail"),
    [
        ("true", "finished", ""),
        ("echo Out of luck >&2; exit 3", "crashed", "exited with status 3\nOut of luck"),
        ("kill -KILL $$", "crashed", "was killed by signal 9 (Killed)"),
        ("kill -TERM $PPID; sleep 600", "crashed", "was killed by signal 9 (Killed)"),
        ("trap '' TERM; sleep 600", "time_limit", "stopped after 2 s"),
        ("yes", "output_limit", "printed more than 64 MB"),
    ],
)
async def test_however_it_ends_it_gets_a_reason_and_leaves_no_process(
    tmp_path, ending, reason, detail
):
    pids = tmp_path / "pids"
    command = FIRST_DAY_ONLY + LEAVE_PROCESSES.format(pids=pids) + ending
    episode = await play_command(tmp_path, command, timeout=2 if reason == "time_limit" else 60)
    first, second = episode.result.stages
    assert (first.stop_reason, first.stop_detail) == (reason, detail)
    assert (episode.result.status, second.stop_reason) == ("scored", "finished")
    assert (len(lines_of(pids)), living(pids)) == (3, [])
    assert max(len(each.content) for each in episode.messages) < 40_000


@linux
async def test_killing_the_run_leaves_no_process(tmp_path):
    pids = tmp_path / "pids"
    agent = f"--agent=cmd:echo $PPID >> {pids}; {LEAVE_PROCESSES.format(pids=pids)}sleep 600"
    arguments = ["run", two_days(tmp_path), agent, "--sandbox=none", "--out", tmp_path / "run"]
    with subprocess.Popen(
        ["env", f"TMPDIR={tmp_path}", sys.executable, "-m", "dayjob", *arguments]
    ) as run:
        try:
            await eventually(lambda: len(living(pids)) == 4)
        finally:
            run.kill()
    await eventually(lambda: not living(pids))


def test_a_crash_is_named_under_the_leaderboard(tmp_path):
    agents = [
        "--agent=cmd:echo Segmentation fault >&2; exit 1",
        "--agent=cmd:true",
        "--agent=cmd:yes",
    ]
    flags = ["--sandbox=none", "--workers=0", f"--out={tmp_path / 'run'}"]
    outcome = CliRunner().invoke(main, ["run", str(two_days(tmp_path)), *agents, *flags])
    printed = " ".join(outcome.stdout.split())
    assert "crashed in 2 scored episodes" in printed
    assert "may have had no tools in 1 scored episode" in printed
    assert "stage0: Segmentation fault" in printed


async def test_a_command_that_does_not_exist_gets_no_score(tmp_path):
    result = (await play_command(tmp_path, "no-such-agent --go")).result
    assert (result.status, result.score, result.fatal) == ("infra_error", None, True)
    assert "'no-such-agent --go' cannot be run" in result.error


@pytest.mark.parametrize(
    ("command", "script", "mode", "remedy"),
    [
        ("./agent.sh --go", "#!/bin/sh\n", 0o644, "chmod +x ./agent.sh"),
        ("./agent.sh", "#!/bin/sh\r\ntrue\r\n", 0o755, "Windows line endings"),
        ("./agent.sh", "\ufeff#!/usr/bin/env python3\nprint(1)\n", 0o755, "byte order mark"),
        ("agent.sh", "#!/bin/sh\n", 0o755, "write ./agent.sh"),
        ("./agent.sh 'unclosed", "#!/bin/sh\n", 0o755, "Check its quotes"),
    ],
)
async def test_a_command_that_never_ran_gets_its_remedy_and_no_score(
    tmp_path, monkeypatch, command, script, mode, remedy
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "agent.sh").write_bytes(script.encode())
    (tmp_path / "agent.sh").chmod(mode)
    result = (await play_command(tmp_path, command)).result
    assert (result.status, result.score) == ("infra_error", None)
    assert remedy in result.error


async def test_a_program_that_exits_as_a_syntax_error_does_has_still_crashed(tmp_path):
    result = (await play_command(tmp_path, FIRST_DAY_ONLY + "exit 2")).result
    assert (result.score, result.stages[0].stop_reason) == (0, "crashed")


async def test_the_same_status_on_a_later_day_cannot_void_a_score(tmp_path):
    result = (await play_command(tmp_path, "exit $((127 * DAYJOB_STAGE))")).result
    assert (result.score, result.stages[1].stop_reason) == (0, "crashed")


async def test_its_address_is_private_and_says_when_the_day_is_over(tmp_path):
    config, done = tmp_path / "config", tmp_path / "done"
    command = f'cp "$DAYJOB_MCP_CONFIG" {config}; until [ -e {done} ]; do sleep 0.05; done; exit 1'
    playing = asyncio.create_task(
        play_command(tmp_path, FIRST_DAY_ONLY + command, {"max_steps": 1})
    )
    try:
        await eventually(lambda: lines_of(config))
        url = json.loads(config.read_text())["mcpServers"]["dayjob"]["url"]
        async with aiohttp.ClientSession() as http:
            for address, headers, status in (
                (url.rsplit("/", 2)[0] + "/mcp", {}, 404),
                (url, {"Origin": "https://pages.example"}, 403),
                (url, {"Host": "pages.example"}, 421),
            ):
                async with http.post(address, json={}, headers=headers) as response:
                    assert response.status == status
        async with Client(url) as client:
            await client.list_tools()
            answer = await text_of(client, "write_file", path="monday.txt", content="")
        assert answer.endswith("The day is over. Stop now.")
    finally:
        done.touch()
        result = (await playing).result
    assert (result.score, result.stages[0].stop_reason) == (0.25, "step_limit")
