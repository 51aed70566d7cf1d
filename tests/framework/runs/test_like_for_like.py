"""No average mixes scores that were earned under different conditions."""

import sys

import pytest

import dayjob
from dayjob import UsageError
from tests.support.episodes import write_task
from tests.support.providers import LoopbackProvider, Say

LACKING = """
first = stage0
async def stage0(ctx):
    await %s
    return await first(ctx)
"""
GAPS = {
    "has no .*scans": {"extra": LACKING % "ctx.fs.upload_dir(ctx.task_dir / 'scans', 'input')"},
    "Install pdfmangle": {"extra": LACKING % "ctx.sandbox.exec('pdfmangle; true')"},
    "audio evidence .call.mp3": {"files": {"call.mp3": "sound"}},
}


def run(*tasks, **options):
    return dayjob.run(*tasks, workers=0, **options)


@pytest.mark.parametrize("gap", GAPS)
def test_an_incomplete_task_is_not_paid_for_unasked(gap, make_task, out, monkeypatch, capsys):
    monkeypatch.setattr("dayjob.workspace.formats.capabilities", frozenset)
    whole, lacking = make_task("whole"), make_task(**GAPS[gap])
    with LoopbackProvider(steps=[Say("Done.")] * 2) as provider:
        model = {"models": "openai/x", "base_url": provider.url, "out": out, "sandbox": "none"}
        with pytest.raises(UsageError, match=gap):
            run(lacking, **model)
        assert (provider.requests, out.exists()) == ([], False)
        assert run(lacking, allow_incomplete=True, **model).complete
    assert run(whole, lacking, agents="reference", out=out, sandbox="none").complete
    dayjob.report(out, format="md")
    rows = capsys.readouterr().out.replace("\\", "")
    assert "reference [incomplete] (scripted)" in rows
    assert "reference (scripted)" in rows


@pytest.mark.usefixtures("bubblewrap")
def test_a_run_does_not_go_on_without_its_shell(task, out, monkeypatch):
    run(task, agents="idle", out=out)
    monkeypatch.setattr("dayjob.sandbox.isolation._obstacle", lambda: "No bubblewrap.")
    with pytest.raises(UsageError, match=r"began with a shell.*No bubblewrap"):
        run(task, agents="idle", trials=2, out=out)


@pytest.mark.parametrize("kind", ["model", "command"])
def test_a_run_does_not_go_on_with_an_agents_edited_code(kind, task, out, tmp_path):
    code = tmp_path / "agent.py"
    with LoopbackProvider(steps=[Say("Done.")] * 2) as provider:
        code.write_text(
            "from dayjob.llm.client import _connect\nfrom dayjob.llm.spec import ModelSpec\n"
            f"def make(): return _connect(ModelSpec(name='openai/x', base_url={provider.url!r}))\n"
            if kind == "model"
            else "print('Done.')\n"
        )
        model, command = f"python/{code}:make", f"cmd:{sys.executable} {code}"
        options = {"models": model} if kind == "model" else {"agents": command}
        assert run(task, out=out, sandbox="none", **options).complete
    code.write_text(f"{code.read_text()}# edited\n")
    with pytest.raises(UsageError, match=r"agent\.py changed"):
        run(task, out=out, sandbox="none", trials=2, **options)


REWARDED = """
async def stage0(ctx):
    ctx.steps = []
    return {"notification": "Write a note.", "time": "2026-03-16T09:00:00Z"}

async def STEP_REWARD(ctx, action):
    ctx.steps.append(action.name)
    return 0

async def stepped(ctx):
    return bool(ctx.steps)

RUBRIC = {"final": [{"id": "stepped", "checker": stepped, "weight": 1}]}
"""


def test_check_names_a_verdict_that_a_regrade_would_change(tmp_path):
    solution = "async def stage0(agent): await agent.call('write_file', path='a.txt', content='a')"
    task = write_task(tmp_path / "rewarded", REWARDED, files={"solution.py": solution})
    [report] = dayjob.check_tasks(task)
    assert [each.check for each in report.findings if each.code == "regrade-differs"] == ["stepped"]
