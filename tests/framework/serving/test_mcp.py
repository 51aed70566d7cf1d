"""`dayjob serve --mcp`, through the official client."""

import asyncio
import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner
from mcp import Client, MCPError, StdioServerParameters

import dayjob
from dayjob.cli import main
from dayjob.episode.toolbox import MAX_OUTPUT_CHARACTERS
from dayjob.runs.folder import Run
from tests.framework.serving.mcp_hands import McpHands, postmortem_solution, text_of
from tests.framework.serving.two_days import eventually, two_days

SERVE = [sys.executable, "-m", "dayjob", "serve"]


async def solve_postmortem(client):
    assert {"read_briefing", "end_day", "email_send"} <= {
        tool.name for tool in (await client.list_tools()).tools
    }
    for stage in postmortem_solution().values():
        assert "Triage the weekend's incident" in await text_of(client, "read_briefing")
        chart = await client.call_tool("read_file", {"path": "input/grafana_latency.png"})
        assert [block.mime_type for block in chart.content if block.type == "image"]
        await stage(McpHands(client))
        ending = await text_of(client, "end_day")
    assert ending == "The day has ended. The episode is over."


def assert_ordinary_full_marks(out):
    [result] = Run(out).results()
    assert (result.status, result.earned, result.weight, result.flags) == ("scored", 19, 19, [])
    assert result.usage.cost_usd is None
    assert any(warning.startswith("Not isolated") for warning in result.warnings)
    report, audit = (CliRunner().invoke(main, [name, str(out)]) for name in ("report", "audit"))
    assert (report.exit_code, audit.exit_code) == (0, 0), report.output + audit.output
    assert "100" in report.stdout
    assert "Not isolated: mcp." in report.stdout


async def test_the_official_client_solves_the_postmortem_over_stdio(tmp_path):
    arguments = [*SERVE[1:], "incident_postmortem", "--mcp", "--out", str(tmp_path)]
    async with Client(StdioServerParameters(command=SERVE[0], args=arguments)) as client:
        await solve_postmortem(client)
    await asyncio.to_thread(assert_ordinary_full_marks, tmp_path)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_solves_the_postmortem_over_http(tmp_path, mode):
    async with (
        dayjob.serve_mcp("incident_postmortem", out=tmp_path) as server,
        Client(server.url, mode=mode) as client,
    ):
        await solve_postmortem(client)
    await asyncio.to_thread(assert_ordinary_full_marks, tmp_path)


async def test_only_listing_the_tools_over_stdio_leaves_no_trial(tmp_path):
    arguments = [*SERVE[1:], str(two_days(tmp_path)), "--mcp", "--out", str(tmp_path / "run")]
    async with Client(StdioServerParameters(command=SERVE[0], args=arguments)) as client:
        assert "list_files" in {tool.name for tool in (await client.list_tools()).tools}
    assert not list(tmp_path.rglob("episode.db"))
    assert Run(tmp_path / "run").planned == 0


def test_stdio_carries_only_the_protocol_and_neither_stream_has_a_verdict(tmp_path):
    command = [*SERVE, two_days(tmp_path), "--mcp", "--out", tmp_path / "run"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as server:

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        client = {"name": "test", "version": "1"}
        said = [ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)]
        print("not JSON", file=server.stdin, flush=True)
        said += [ask(f"{kind}/list") for kind in ("tools", "resources", "prompts")]
        said += [ask("tools/call", name=name) for name in ["read_briefing", "end_day"] * 3]
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
        rest, log = server.communicate()
    assert rest == ""
    assert "Write tuesday.txt" in str(said)
    assert "So does a hook." in log
    assert "CANARY" not in str(said) + log
    assert "Score" not in str(said) + log
    assert [result.score for result in Run(tmp_path / "run").results()] == [0]


async def test_the_command_prints_its_address_and_each_score(tmp_path):
    command = [*SERVE, two_days(tmp_path), "--mcp", "--http", "--out", tmp_path / "run"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--name", "My agent"], text=True, **pipes) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            async with Client(url) as done, Client(f"{url}/second") as unfinished:
                for tool in ["read_briefing", "end_day"] * 2:
                    await text_of(done, tool)
                await text_of(unfinished, "read_briefing")
                await text_of(unfinished, "list_files")
        finally:
            server.send_signal(signal.SIGINT)
        _, log = server.communicate(timeout=60)
    assert server.returncode == 0
    assert "trial 1: Score 0" in log
    assert "trial 2: No score: interrupted" in log
    assert {result.agent for result in Run(tmp_path / "run").results()} == {"My_agent"}


async def test_each_address_is_its_own_episode_and_outlives_a_connection(tmp_path):
    async with dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run") as server:
        for day in ("monday", "tuesday"):
            for name, writes in (("a", "monday"), ("b", "tuesday")):
                async with Client(f"{server.url}/{name}") as client:
                    briefing = await text_of(client, "read_briefing")
                    assert "Keep the notes." in briefing
                    assert "is done, call end_day" in briefing
                    assert ("tuesday.txt" in briefing) == (day == "tuesday")
                    if day == writes:
                        await text_of(client, "write_file", path=f"{day}.txt", content="")
                    await text_of(client, "end_day")
        async with Client(f"{server.url}/a") as client:
            assert await text_of(client, "read_briefing") == "The episode is over."
    assert [result.score for result in Run(server.folder).results()] == [0.25, 0.75]


async def test_a_repeated_or_late_call_cannot_spill_into_the_next_day(tmp_path):
    async with (
        dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run") as server,
        Client(server.url) as client,
    ):
        await text_of(client, "read_briefing")
        endings = await asyncio.gather(*(client.call_tool("end_day") for _ in range(3)))
        assert sorted(ending.is_error for ending in endings) == [False, True, True]
        assert "read_briefing first" in await text_of(client, "list_files")
        assert "tuesday.txt" in await text_of(client, "read_briefing")
        assert "Did you mean 'list_files'" in await text_of(client, "list_file")


async def test_the_clock_runs_only_once_the_briefing_is_read(tmp_path):
    async with (
        dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run", timeout=0.3) as server,
        Client(server.url) as client,
    ):
        await client.list_tools()
        await asyncio.sleep(0.5)
        assert "monday.txt" in await text_of(client, "read_briefing")
        while "time_limit" not in await text_of(client, "list_files"):
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.5)
        assert "tuesday.txt" in await text_of(client, "read_briefing")


async def test_a_day_that_ends_by_itself_is_graded_without_end_day(tmp_path):
    async with (
        dayjob.serve_mcp(two_days(tmp_path, max_steps=1), out=tmp_path / "run") as server,
        Client(server.url) as client,
    ):
        for day in ("monday", "tuesday"):
            await text_of(client, "read_briefing")
            answer = await text_of(client, "write_file", path=f"{day}.txt", content="")
            assert "The day has ended (step_limit)." in answer
    assert [result.score for result in Run(server.folder).results()] == [1]


NEW_TOOLS = """
async def stage1(ctx):
    def stamp() -> str:
        return "Stamped."

    def end_day() -> None: ...

    ctx.offer_tool(stamp)
    ctx.offer_tool(end_day)
    return "Stamp it."
"""


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_new_days_tools_are_announced_and_a_clash_is_flagged(tmp_path, mode):
    async with (
        dayjob.serve_mcp(two_days(tmp_path, NEW_TOOLS), out=tmp_path / "run") as server,
        Client(server.url, mode=mode) as client,
    ):
        assert "stamp" not in {tool.name for tool in (await client.list_tools()).tools}
        await text_of(client, "read_briefing")
        assert "list them again" in await text_of(client, "end_day")
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert (names.count("stamp"), names.count("end_day")) == (1, 1)
        await text_of(client, "read_briefing")
        assert await text_of(client, "stamp") == "Stamped."
        await text_of(client, "end_day")
    [result] = Run(server.folder).results()
    assert result.flags == ["The tool end_day of the task is hidden by MCP's own. Rename it."]


async def test_a_broken_task_is_the_owners_news_and_not_the_clients(tmp_path):
    task = two_days(tmp_path, "\nasync def stage1(ctx):\n    raise ValueError('CANARY')\n")
    async with dayjob.serve_mcp(task, out=tmp_path / "run") as server, Client(server.url) as client:
        await text_of(client, "read_briefing")
        assert await text_of(client, "end_day") == "The day has ended. The episode is over."
    [result] = Run(server.folder).results()
    assert (result.status, "CANARY" in result.error) == ("task_error", True)


async def test_live_episodes_are_limited(tmp_path):
    async with (
        dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run", max_episodes=1) as server,
        Client(server.url) as first,
        Client(f"{server.url}/second") as second,
    ):
        await text_of(first, "read_briefing")
        with pytest.raises(MCPError, match="limit of 1 live episodes"):
            await second.call_tool("read_briefing", {})
        for tool in ["read_briefing", "end_day"] * 2:
            await text_of(first, tool)
        assert "monday.txt" in await text_of(second, "read_briefing")


async def test_an_episode_is_freed_when_its_client_vanishes(tmp_path):
    ended = []
    options = {"max_episodes": 1, "idle_timeout": 1.5, "on_result": ended.append}
    async with dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run", **options) as server:
        async with Client(server.url) as client:
            await text_of(client, "read_briefing")
            await text_of(client, "write_file", path="monday.txt", content="")
        await eventually(lambda: ended)
        async with Client(server.url) as late, Client(f"{server.url}/next") as other:
            assert "closed after 1.5 s without a call" in await text_of(late, "list_files")
            assert "monday.txt" in await text_of(other, "read_briefing")
    assert [(result.status, result.score) for result in ended] == [("interrupted", None)]
    assert ended[0].error == "The episode was closed before its last stage ended."


async def test_listing_at_one_address_and_playing_at_another_is_one_episode(tmp_path):
    async with (
        dayjob.serve_mcp(two_days(tmp_path), out=tmp_path / "run") as server,
        Client(server.url) as looker,
        Client(f"{server.url}/player") as player,
    ):
        tools = (await looker.list_tools()).tools
        for tool in ["read_briefing", "end_day"] * 2:
            await text_of(player, tool)
    run = Run(server.folder)
    assert (run.planned, [(each.status, each.seed) for each in run.results()]) == (
        1,
        [("scored", 0)],
    )
    sizes = {tool.name: tool.meta["anthropic/maxResultSizeChars"] for tool in tools}
    assert sizes["read_file"] > MAX_OUTPUT_CHARACTERS


async def test_only_listing_the_tools_uses_up_no_trial(tmp_path):
    task = two_days(tmp_path)
    for tools in ([], ["read_briefing", "end_day"] * 2):
        async with (
            dayjob.serve_mcp(task, out=tmp_path / "run") as server,
            Client(server.url) as client,
        ):
            await client.list_tools()
            for tool in tools:
                await text_of(client, tool)
    run = Run(server.folder)
    assert (run.planned, [result.status for result in run.results()]) == (1, ["scored"])
