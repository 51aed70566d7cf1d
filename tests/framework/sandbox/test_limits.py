"""Whatever a command does, the agent gets a result and the next command works."""

import asyncio
import os
from types import SimpleNamespace

import psutil
import pytest

from dayjob.errors import InfraError
from dayjob.sandbox import limits
from dayjob.workspace import mirror, replica, tree
from dayjob_services.core import TooLargeError, acting_as
from tests.support.load import crowded_core


@pytest.fixture
def lower(monkeypatch):
    return lambda **held: monkeypatch.setattr(limits, "LIMITS", limits.LIMITS._replace(**held))


async def test_an_endless_loop_is_stopped_with_its_children(desk, sleeper):
    result = await desk.shell(f"{sleeper.command} & while :; do :; done", timeout=0.2)
    assert result == {
        "exit_code": 124,
        "output": "[The command was stopped: it ran for more than 0.2 s.]\n",
    }
    async with asyncio.timeout(60):
        while sleeper.running():
            await asyncio.sleep(0.01)
    assert await desk.output("echo alive") == "alive\n"


async def test_endless_output_is_stopped_and_its_two_ends_are_shown(desk):
    result = await desk.shell("echo first; yes")
    assert result["exit_code"] != 0
    assert result["output"].startswith("first\ny\n")
    assert result["output"].endswith("it printed more than 16 MB.]\n")
    assert len(result["output"]) < 31_000
    assert await desk.output(r"printf '\xff\0a'") == "\ufffd\0a"


async def test_a_hook_gets_long_output_whole(desk):
    result = await desk.terminal.run("seq 100000")
    assert result.stdout.split() == [str(number) for number in range(1, 100_001)]


@pytest.mark.parametrize(
    ("held", "command", "said"),
    [
        ({"processes": 20}, "for n in $(seq 60); do SLEEP & done; wait", "20 processes"),
        (
            {"processes": 20},
            'python -S -c "import _thread as t, time\n'
            'for n in range(40): t.start_new_thread(time.sleep, (900,))\ntime.sleep(900)"',
            "20 processes",
        ),
        (
            {"memory": 40 * 2**20},
            "python -S -c \"import time; kept = b'x' * 60_000_000; time.sleep(900)\"",
            "40 MB of memory",
        ),
        ({"process_memory": 2**28}, "python -S -c 'bytearray(2**29)'", "MemoryError"),
        ({"file_size": 2**20}, "cat /dev/zero > big; exit $?", "File size limit"),
        ({"scratch": 2**20}, "cat /dev/zero > /tmp/big", "No space left"),
        ({"scratch": 2**20}, "cat /dev/zero > ~/big", "No space left"),
        ({"scratch": 2**20}, "cat /dev/zero > /dev/shm/big", "No space left"),
        ({"workspace": 2**20}, "head -c 2M /dev/zero > big; SLEEP", "/workspace grew past 1 MB"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
async def test_a_limit_ends_the_command_and_not_the_shell(
    desk, lower, sleeper, held, command, said
):
    lower(**held)
    result = await desk.shell(command.replace("SLEEP", sleeper.command))
    assert result["exit_code"] != 0
    assert said in result["output"]
    assert await desk.output("rm -f big; echo alive") == "alive\n"
    assert not sleeper.running()


async def test_the_supervisor_ignores_signals_and_keeps_its_socket_to_itself(desk):
    await desk.output("touch /tmp/same; for s in KILL STOP INT TERM HUP; do kill -$s $PPID; done")
    assert "Permission denied" in (await desk.shell("ls -l /proc/$PPID/fd/0"))["output"]
    assert await desk.output("ls /tmp/same; ls /proc/self/fd | wc -l") == "/tmp/same\n4\n"


@pytest.mark.parametrize("generations", [1, 2], ids=["supervisor", "bubblewrap"])
async def test_a_sandbox_killed_from_outside_is_a_fault_of_the_machine(desk, sleeper, generations):
    call = asyncio.create_task(desk.shell(f"echo kept > kept; chmod 000 .; exec {sleeper.command}"))
    async with asyncio.timeout(60):
        while not (running := sleeper.running()):
            await asyncio.sleep(0.01)
    psutil.Process(running[0]).parents()[generations - 1].kill()
    with pytest.raises(InfraError, match="killed from outside"):
        await call
    assert await desk.output("cat kept") == "kept\n"


@pytest.mark.parametrize("limit", ["NOFILE", "CPU"])
async def test_a_command_cannot_have_the_kernel_kill_the_supervisor(desk, limit):
    starve = f"python -S -c 'import resource as r; r.prlimit(1, r.RLIMIT_{limit}, (0, 0))'"
    assert "PermissionError" in (await desk.shell(starve))["output"]
    assert await desk.output("ulimit -n 50; ulimit -n") == "50\n"


async def test_an_agent_that_kills_an_unguarded_supervisor_voids_nothing(open_desk):
    desk = open_desk("none")
    assert "restarts" in (await desk.shell("kill -KILL $PPID"))["output"]
    assert await desk.output("echo alive") == "alive\n"


@pytest.fixture
def small_disk(monkeypatch):
    """Makes the temporary folder a disk of 40 MB, of which others have `taken` some."""
    disk = SimpleNamespace(taken=0)

    def statvfs(folder):
        used = disk.taken + sum(file.stat().st_size for file in folder.glob("workspace/*"))
        return SimpleNamespace(f_bavail=40 * 2**20 - used, f_frsize=1, f_files=0)

    monkeypatch.setattr(os, "statvfs", statvfs)
    return disk


async def test_a_disk_that_others_filled_is_a_fault_of_the_machine(desk, small_disk):
    small_disk.taken = 38 * 2**20
    with pytest.raises(InfraError, match="TMPDIR"):
        await desk.shell("head -c 2M /dev/zero > report")


async def test_a_disk_that_the_agent_filled_fails_only_its_command(desk, small_disk, sleeper):
    await desk.output("echo kept > kept")
    result = await desk.shell(f"truncate -s 40M big; {sleeper.command}")
    assert (result["exit_code"], "the disk is full" in result["output"]) == (137, True)
    assert await desk.output("ls; cat kept") == "kept\nkept\n"


async def test_a_command_whose_files_cannot_all_be_kept_fails_and_says_why(desk, monkeypatch):
    for module in (tree, replica, mirror):
        monkeypatch.setattr(module, "MAX_ENTRIES", 20)
    for command in ("mkdir junk; touch junk/{1..50}", "echo done > report"):
        result = await desk.shell(command)
        assert (result["exit_code"], "20 files and folders" in result["output"]) == (1, True)
    await desk.output("rm -r junk")
    assert desk.workspace.peek("report") == b"done\n"


async def test_every_version_of_a_file_counts_towards_what_an_episode_stores(desk, monkeypatch):
    monkeypatch.setattr(tree, "MAX_STORED_BYTES", 5 * 2**20)
    await desk.output("head -c 2M /dev/zero > log")
    await desk.output("mv log big; cp big copy")
    await desk.output("echo one >> big")
    result = await desk.shell("echo two >> big")
    assert (result["exit_code"], "5 MB in all" in result["output"]) == (1, True)
    with acting_as("agent", "tool"), pytest.raises(TooLargeError, match="5 MB in all"):
        desk.workspace.write("more", b"x" * 2**21)
    await desk.output("rm big; echo done > report")


async def test_a_command_is_not_charged_for_waiting_for_a_core(desk):
    spin = "import time\nwhile time.process_time() < 0.15: pass"
    await desk.output("true")
    with crowded_core() as core:
        result = await desk.shell(f"taskset -c {core} python -S -c '{spin}'", timeout=0.6)
    assert result["exit_code"] == 0


async def test_odd_and_locked_files_leave_the_shell_working(desk, tmp_path):
    (tmp_path / "outside").write_text("canary")
    await desk.shell(
        f"mkfifo pipe; ln -s {tmp_path}/outside link; mkdir locked; echo in > locked/file;"
        r"touch $'bad\xff'; chmod 000 locked/file locked /tmp ~ /workspace"
    )
    assert any("'pipe'" in warning for warning in desk.terminal.warnings)
    assert desk.workspace.peek("link") is None
    assert desk.workspace.peek("locked/file") == b"in\n"
    desk.workspace.write("new.txt", b"new")
    await desk.terminal.end_stage()
    assert await desk.output("cat new.txt") == "new"
