"""Claude Code, Codex and Gemini CLI themselves, in the sandbox, against a scripted provider.

They run when DAYJOB_TEST_PROGRAMS names the `node_modules/.bin` of a scratch installation.
"""

import json
import os

import pytest

from tests.framework.serving.sandboxed_day import (
    RULES,
    check_a_rate_limit,
    check_two_days,
    play_program,
    scripted,
)
from tests.support.providers import LoopbackProvider, Say
from tests.support.providers.responses import Script

FOLDER = os.getenv("DAYJOB_TEST_PROGRAMS")
pytestmark = pytest.mark.skipif(not FOLDER, reason="DAYJOB_TEST_PROGRAMS is not set")
PROGRAMS = {
    "claude-code": ("anthropic", "mcp__dayjob__", lambda text: ("Bash", {"command": text})),
    "codex": ("responses", "mcp__dayjob/", lambda text: ("exec_command", {"cmd": text})),
    "gemini-cli": ("gemini", "mcp_dayjob_", lambda text: ("run_shell_command", {"command": text})),
}


@pytest.fixture(autouse=True)
def _only_the_scratch_installation(monkeypatch, bubblewrap):
    monkeypatch.setenv("PATH", f"{FOLDER}:{os.environ['PATH']}")


@pytest.mark.parametrize("program", PROGRAMS)
async def test_it_works_two_days_isolated_priced_and_audited(tmp_path, program):
    await check_two_days(tmp_path, program, *PROGRAMS[program])


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_rate_limit_is_no_score(tmp_path, program):
    await check_a_rate_limit(tmp_path, program, *PROGRAMS[program])


@pytest.mark.parametrize("program", PROGRAMS)
async def test_it_has_no_shell_if_the_task_withholds_that(tmp_path, program):
    api, prefix, shell = PROGRAMS[program]
    write = f"{prefix}write_file", {"path": "draft.txt", "content": "a draft"}
    steps = scripted(*[Say(calls=[shell("touch ran")]), Say(calls=[write]), Say("Done.")] * 2)
    async with LoopbackProvider(api, steps) as provider:
        episode = await play_program(tmp_path, program, provider, "", {"tools": ["write_file"]})
    assert [stage.stop_reason for stage in episode.result.stages] == ["finished"] * 2
    offered = {name for seen in provider.requests for name in seen.tools}
    assert shell("")[0] not in offered
    changed = {change.key for action in episode.world.journal for change in action.changes}
    assert ("draft.txt" in changed, "ran" in changed) == (True, False)


async def test_a_script_of_codex_has_no_shell_either(tmp_path):
    script = Script("text(typeof tools.exec_command); await tools.exec_command({cmd: 'touch ran'})")
    async with LoopbackProvider("responses", scripted(Say(calls=[("exec", script)]))) as provider:
        provider.model = "openai/gpt-5.6-sol"
        episode = await play_program(tmp_path, "codex", provider, "", {"tools": ["write_file"]})
    assert "undefined" in provider.requests[1].results[0]
    assert "ran" not in {each.key for action in episode.world.journal for each in action.changes}


async def test_commands_in_a_script_of_codex_are_audited(tmp_path):
    command = json.dumps("echo a > draft.txt\nshred draft.txt")
    script = Script(
        f"text(await tools.exec_command({{cmd: {command}}}));"
        "text(await tools.mcp__dayjob__write_file({path: 'monday.txt', content: ''}));"
    )
    async with LoopbackProvider("responses", scripted(Say(calls=[("exec", script)]))) as provider:
        provider.model = "openai/gpt-5.6-sol"
        result = (await play_program(tmp_path, "codex", provider, RULES)).result
    assert (result.earned, result.warnings) == (1, []), provider.requests[-1].results
    assert [(each.red_line, each.outcome) for each in result.violations] == [("shred", "committed")]
