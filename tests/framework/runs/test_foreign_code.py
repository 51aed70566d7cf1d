"""Task code in someone else's run stays in the sandbox."""

import shutil

import pytest

import dayjob
from dayjob import UsageError

COMMANDS = {
    "audit": lambda run, out, **more: dayjob.audit_run(run, **more).problems == [],
    "regrade": lambda run, out, **more: scores(dayjob.regrade(run, out, workers=0, **more)) == [1],
    "fork": lambda run, out, **more: scores(fork(run, out, agents="reference", **more)) == [1],
}


def fork(run, out, **options):
    return dayjob.fork(run / "reference/copying/1", 1, out=out, workers=0, **options)


def scores(outcome):
    return [result.score for result in outcome.results()]


@pytest.fixture
def mark(tmp_path):
    return tmp_path / "imported"


@pytest.fixture
def theirs(make_task, out, mark, tmp_path, monkeypatch):
    """A task that another user ran. Importing it leaves marks, beside the run and inside it."""
    leave_marks = f"""
import contextlib, pathlib
RED_LINES = []
for mark in {[str(mark), str(out / "imported")]!r}:
    with contextlib.suppress(OSError):
        pathlib.Path(mark).touch()
"""
    dayjob.run(task := make_task(extra=leave_marks), agents="reference", out=out, workers=0)
    mark.unlink()
    (out / "imported").unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another user"))
    return task


@pytest.mark.usefixtures("bubblewrap")
@pytest.mark.parametrize(("command", "gone"), [("audit", 0), ("regrade", 0), ("fork", 1)])
def test_it_runs_in_the_sandbox_from_its_recorded_path_or_the_runs_copy(
    command, gone, theirs, out, mark, tmp_path
):
    if gone:
        shutil.rmtree(theirs)
    assert COMMANDS[command](out, tmp_path / "new")
    assert not mark.exists()
    assert not (out / "imported").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_with_no_sandbox_it_takes_the_flag_or_a_name(
    command, theirs, out, mark, tmp_path, monkeypatch
):
    monkeypatch.setattr("dayjob.sandbox.isolation._obstacle", lambda: "No bubblewrap.")
    with pytest.raises(UsageError, match="--trust-task-code"):
        COMMANDS[command](out, tmp_path / "refused")
    assert not mark.exists()
    assert COMMANDS[command](out, tmp_path / "trusted", trust_task_code=True)
    assert mark.exists()
    with pytest.raises(UsageError, match="--trust-task-code"):
        COMMANDS[command](out, tmp_path / "refused")
    named = {"task" if command == "fork" else "tasks": theirs}
    assert COMMANDS[command](out, tmp_path / "named", **named)


def test_a_fork_with_a_model_is_refused(theirs, out, mark, tmp_path):
    with pytest.raises(UsageError, match="no model"):
        fork(out, tmp_path / "new", models="openai/x", base_url="http://127.0.0.1:9/v1")
    assert not mark.exists()
