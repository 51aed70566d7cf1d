"""No file takes more than its reader's share, and no fault of a reader is blamed on a file."""

import os
import signal

import pytest

from dayjob.reports.html.previews import preview
from dayjob_services.core import limited
from dayjob_services.core.limited import HelperError, OverLimitError, run_limited
from tests.support.episodes import play, write_task
from tests.support.hostile_files import nested_forms

TASK = """
async def stage0(ctx):
    await ctx.fs.upload_dir(ctx.task_dir / "assets", "/workspace")
    return {"notification": "Read it.", "time": "2026-03-16T09:00:00Z"}

async def readable(ctx):
    return bool(ctx.text("forms.pdf"))

RUBRIC = {"stage0": [{"id": "readable", "checker": readable, "weight": 1}]}
"""


@pytest.fixture
def task(tmp_path):
    return write_task(tmp_path / "forms", TASK, files={"assets/forms.pdf": nested_forms()})


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [("MEMORY_BYTES", 200 * 2**20, "200 MB of memory"), ("CPU_SECONDS", 0.3, "0.3 s of processor")],
)
async def test_a_costly_pdf_is_refused_to_every_reader(task, monkeypatch, limit, value, said):
    monkeypatch.setattr(limited, limit, value)

    async def read(agent):
        await agent.call("read_file", path="forms.pdf")

    episode = await play(task, read)
    [answer] = [each for each in episode.messages if each.role == "tool"]
    assert answer.is_error
    assert said in answer.content
    assert (episode.result.status, episode.result.score) == ("scored", 0)
    assert said in episode.result.check("readable").detail
    assert said in preview("forms.pdf", nested_forms()).note


async def test_a_reader_that_cannot_start_leaves_the_episode_ungraded(task, monkeypatch):
    limited.close_helpers()
    monkeypatch.setenv("PYTHONHOME", "/nonexistent")
    result = (await play(task, None)).result
    assert (result.status, result.score) == ("ungraded", None)


def test_a_helper_is_reused_and_replaced_when_it_is_killed():
    limited.close_helpers()
    first = run_limited(os.getpid, cpu_seconds=11)
    assert run_limited(os.getpid, cpu_seconds=12) == first != os.getpid()
    os.kill(first, signal.SIGKILL)
    assert run_limited(os.getpid, cpu_seconds=13) != first
    assert run_limited(os.getpid, cpu_seconds=11) == first


@pytest.mark.parametrize(
    ("number", "error"), [(signal.SIGSEGV, OverLimitError), (signal.SIGKILL, HelperError)]
)
def test_a_crash_is_the_inputs_fault_and_a_kill_the_machines(number, error):
    with pytest.raises(error):
        run_limited(signal.raise_signal, number)
