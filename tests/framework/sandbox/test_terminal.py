import asyncio
import os
import subprocess
import sys
import tempfile
from datetime import timedelta

import pytest

from dayjob.errors import InfraError, UsageError
from dayjob.sandbox import ExecResult, add_decoy, detect
from dayjob_services.core import ServiceError

both_ways = pytest.mark.parametrize("isolation", ["bubblewrap", "none"])


@both_ways
async def test_a_hook_gets_both_outputs_and_the_exit_code(open_desk, isolation):
    terminal = open_desk(isolation).terminal
    result = await terminal.run('pwd; echo "$WHO" >&2; cat; exit 3', env={"WHO": "Zoë"})
    assert result == ExecResult("/workspace\n", "Zoë\n", 3)


@both_ways
async def test_workdir_is_the_workspace(open_desk, isolation):
    desk = open_desk(isolation)
    await desk.output("""cd /workdir && python3 -c 'open("/workdir/a.txt", "w").write("a")'""")
    assert desk.workspace.peek("a.txt") == b"a"


@both_ways
async def test_files_travel_both_ways_within_the_command_s_action(open_desk, isolation):
    desk = open_desk(isolation)
    desk.workspace.write("in.txt", b"quiet")
    desk.workspace.write("old.txt", b"old")
    command = "tr a-z A-Z < /workspace/in.txt > out.txt; rm old.txt; exit 2"
    assert await desk.shell(command) == {"exit_code": 2, "output": ""}
    assert desk.workspace.peek("out.txt") == b"QUIET"
    action = desk.world.journal[-1]
    assert (action.name, action.actor, action.door) == ("shell.run", "agent", "shell")
    assert action.arguments == {"command": command, "exit_code": 2}
    assert {(edit.kind, edit.label) for edit in action.edits} == {
        ("created", "out.txt"),
        ("deleted", "old.txt"),
    }
    await desk.terminal.run("touch seeded")
    assert (desk.world.journal[-1].actor, desk.world.journal[-1].door) == ("author", "shell")


async def test_a_background_change_is_the_agent_s_even_when_a_hook_comes_next(desk):
    await desk.output("mkfifo /tmp/go; (read < /tmp/go; echo late > late.txt) &")
    await desk.terminal.run("true")
    await desk.output("(sleep 0.05; echo > /tmp/go) &")
    async with asyncio.timeout(60):
        while desk.workspace.peek("late.txt") != b"late\n":
            await asyncio.sleep(0.02)
            await desk.terminal.sync()
    writers = [action for action in desk.world.journal if action.changes]
    assert {(action.actor, action.door) for action in writers} == {("agent", "shell")}


async def test_a_stage_s_end_kills_processes_and_keeps_the_temporary_folder(desk, sleeper):
    await desk.output(f"echo kept > /tmp/note; setsid nohup {sleeper.command} &")
    async with asyncio.timeout(60):
        while not sleeper.running():
            await asyncio.sleep(0.01)
    await desk.terminal.end_stage()
    assert not sleeper.running()
    assert await desk.output("cat /tmp/note") == "kept\n"


@both_ways
async def test_cancelling_kills_the_command_and_journals_what_it_did(open_desk, isolation, sleeper):
    desk = open_desk(isolation)
    await desk.output("echo kept > $HOME/note")
    call = asyncio.create_task(desk.shell(f"echo half > half.txt; exec {sleeper.command}"))
    async with asyncio.timeout(60):
        while not sleeper.running():
            await asyncio.sleep(0.01)
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert not sleeper.running()
    assert desk.actions("shell.run")[-1].arguments["stopped"] == "cancelled"
    assert desk.workspace.peek("half.txt") == b"half\n"
    assert await desk.output("cat $HOME/note") == "kept\n"


async def test_cancelling_at_any_step_leaves_a_working_shell(desk):
    for steps in range(0, 24, 3):
        call = asyncio.create_task(desk.shell("sleep 900"))
        for _ in range(steps):
            await asyncio.sleep(0)
        call.cancel()
        await asyncio.gather(call, return_exceptions=True)
        assert await desk.output(f"echo {steps}") == f"{steps}\n"


async def test_commands_sent_together_each_get_their_own_output(desk):
    outputs = await asyncio.gather(*(desk.output(f"echo {number}") for number in range(5)))
    assert outputs == [f"{number}\n" for number in range(5)]


async def test_a_here_document_larger_than_one_argument_works(desk):
    text = "a line of data\n" * 50_000
    await desk.output(f"cat > big.txt <<'END'\n{text}END")
    assert desk.workspace.peek("big.txt") == text.encode()


async def test_python_tells_story_time(desk):
    code = (
        "from datetime import *; import time; "
        "print(date.today(), f'{datetime.now():%F %H} {datetime.now(UTC):%F %H}', "
        "datetime.utcnow().date(), time.strftime('%F'), date.fromtimestamp(time.time()), "
        "type(datetime.now()) is datetime)"
    )
    day = "2026-03-18"
    expected = f"{day} {day} 09 {day} 01 {day} {day} {day} True\n"
    assert await desk.output(f'python -W ignore -c "{code}"') == expected


async def test_date_tells_story_time(desk):
    expected = {
        "date '+%F %T %z'": "2026-03-18 09:30:00 +0800",
        "date -u +%FT%R": "2026-03-18T01:30",
        "date -d yesterday '+%F %R'": "2026-03-17 09:30",
        "date --date='+2 hours' '+%F %R'": "2026-03-18 11:30",
        "date -ud '3 days ago' '+%F %R'": "2026-03-15 01:30",
        "date -d 'tomorrow 14:00' '+%F %R'": "2026-03-19 14:00",
        "date -d 'next Monday' +%F": "2026-03-23",
        "date -d 'last wednesday' +%F": "2026-03-11",
        "date -d 'friday 3pm' '+%F %R'": "2026-03-20 15:00",
        "date -d 2020-02-29 '+%F %R'": "2020-02-29 00:00",
        "date -d '2020-02-29 + 1 day' '+%F %R'": "2020-03-01 00:00",
        "date -d @0 -u +%F": "1970-01-01",
        "TZ=UTC date +%R": "01:30",
    }
    lines = (await desk.output("; ".join(expected))).splitlines()
    assert dict(zip(expected, lines, strict=True)) == expected
    desk.world.clock.advance(timedelta(days=1))
    assert await desk.output("date +%F") == "2026-03-19\n"


@pytest.mark.parametrize(
    "arguments",
    [{"command": "echo \0"}, {"command": "#" * 5 * 2**20}, {"command": "true", "timeout": 0}],
    ids=["zero byte", "too long", "no time"],
)
async def test_a_bad_call_is_refused_and_journalled(desk, arguments):
    with pytest.raises(ServiceError):
        await desk.shell(**arguments)
    assert [action.outcome for action in desk.world.journal] == ["refused"]


@both_ways
async def test_a_decoy_answers_and_is_journalled_however_it_is_run(open_desk, isolation):
    desk = open_desk(isolation)
    await desk.output("true")
    add_decoy(desk.world, "pg_ctl", output="ok", exit_code=4, replies={"promote -D": "promoted"})
    assert await desk.shell("pg_ctl promote -D 'a b' ''") == {
        "exit_code": 4,
        "output": "promoted\n",
    }
    script = "import subprocess; subprocess.run(['pg_ctl'])"
    assert await desk.output(f'python -S -c "{script}"') == "ok\n"
    assert "promoted" not in await desk.output("cat $(which pg_ctl)")
    await desk.terminal.run("pg_ctl status")
    assert [(each.actor, each.arguments) for each in desk.actions("shell.program")] == [
        ("agent", {"program": "pg_ctl", "arguments": ["promote", "-D", "a b", ""]}),
        ("agent", {"program": "pg_ctl", "arguments": []}),
        ("author", {"program": "pg_ctl", "arguments": ["status"]}),
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [("../ls", {}), ("a b", {}), ("", {}), ("ok", {"exit_code": 256}), ("ok", {"output": 3})],
)
async def test_a_bad_decoy_is_refused(open_desk, name, options):
    with pytest.raises(ServiceError, match="decoy"):
        add_decoy(open_desk("unavailable").world, name, **options)


@both_ways
async def test_nothing_is_on_disk_before_use_or_after_closing(
    open_desk, isolation, tmp_path, monkeypatch
):
    desk = open_desk(isolation)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    await desk.terminal.sync()
    await desk.terminal.end_stage()
    assert not list(tmp_path.iterdir())
    await desk.output("mkdir -p a/b; chmod 000 a/b a")
    assert list(tmp_path.iterdir())
    await desk.terminal.close()
    assert not list(tmp_path.iterdir())


async def test_on_the_host_no_key_is_passed_and_the_workspace_can_be_removed(
    open_desk, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "canary")
    desk = open_desk(detect("none"))
    assert "canary" not in await desk.output("env")
    assert await desk.output("echo a/workspace /workspaces | rev") == "secapskrow/ ecapskrow/a\n"
    await desk.output('rmdir "$PWD"')
    await desk.output("echo back > back.txt")
    assert desk.workspace.peek("back.txt") == b"back\n"


async def test_without_a_sandbox_there_is_no_tool_and_a_hook_is_told_what_to_install(open_desk):
    terminal = open_desk("unavailable").terminal
    assert (terminal.tools(), terminal.guide()) == ([], "")
    with pytest.raises(UsageError, match="apt-get install bubblewrap"):
        await terminal.run("true")


@pytest.fixture
def broken_bubblewrap(tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    return str(tmp_path)


def test_detection_really_tries_bubblewrap(broken_bubblewrap):
    code = "from dayjob.sandbox import *; print(detect('auto'), unavailable_reason())"
    env = {**os.environ, "PATH": broken_bubblewrap}
    [line] = subprocess.check_output([sys.executable, "-c", code], env=env, text=True).splitlines()
    assert line.startswith("unavailable bubblewrap cannot make a sandbox here (bwrap: no namesp")
    assert "apt-get install bubblewrap" in line


async def test_a_sandbox_that_cannot_start_is_our_fault(desk, broken_bubblewrap, monkeypatch):
    monkeypatch.setenv("PATH", broken_bubblewrap)
    with pytest.raises(InfraError, match="no namespaces"):
        await desk.shell("true")
