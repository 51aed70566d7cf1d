import itertools
import os
import signal
import subprocess
import sys
import tempfile

import pytest

import dayjob
from dayjob import UsageError
from dayjob.runs import pool
from dayjob.workspace.scratch import ScratchFolder
from tests.support import commands
from tests.support.hostile_files import nested_forms
from tests.support.providers import CutBody, Fail, Hang, LoopbackProvider, Say

DOLLAR_A_REQUEST = {"usd_per_million_input": 1000, "usd_per_million_output": 0}


def model(provider, **settings):
    return {"name": "openai/test", "base_url": provider.url} | settings


def by_seed(first):
    """A task whose Tuesday checker runs `first` in trial 1 only."""
    return (
        "\nasync def odd(ctx):\n"
        f"    if ctx.seed == 0:\n        {first}\n"
        "    return True\n"
        "RUBRIC['stage1'][0]['checker'] = odd\n"
    )


def test_each_provider_has_its_own_limit(task, out):
    peaks = []
    slow = lambda seen: Say("Done.", delay=0.02)  # noqa: E731
    with LoopbackProvider(steps=slow) as one, LoopbackProvider(steps=slow) as two:
        limits = {one.url.split("/")[2]: 1, two.url.split("/")[2]: 3}
        outcome = dayjob.run(
            task,
            models=[model(one, alias="one"), model(two, alias="two")],
            trials=6,
            concurrency=limits,
            out=out,
            on_progress=lambda progress: peaks.append(progress.running),
            workers=0,
        )
    assert outcome.complete
    assert max(peaks) == 4
    assert len({seen.client_port for seen in one.requests}) == 1


@pytest.mark.parametrize("workers", [0, 1])
def test_the_budget_stops_models_and_the_next_command_goes_on(task, out, workers):
    with LoopbackProvider() as provider:
        options = {"models": [model(provider, **DOLLAR_A_REQUEST)], "agents": "idle", "out": out}
        options |= {"trials": 4, "concurrency": 1, "workers": workers}
        stopped = dayjob.run(task, budget=2.5, **options)
        statuses = [(r.agent, r.status) for r in stopped.results()]
        assert statuses[:2] == [("openai_test", "scored"), ("openai_test", "interrupted")]
        assert statuses[2:] == [("idle", "scored")] * 4
        assert (len(provider.requests), stopped.progress.cost_usd) == (3, 3)
        assert stopped.progress.stops == ["The budget of $2.5 is spent. Raise --budget to go on."]
        assert dayjob.run(task, budget=100, **options).complete
        assert len(provider.requests) == 4 * 2


def test_a_budget_needs_a_price(task, out):
    with pytest.raises(UsageError, match="no known price"):
        dayjob.run(task, models="openai/mine", base_url="http://127.0.0.1:9/v1", budget=1, out=out)
    assert not out.exists()


def test_a_wrong_key_stops_that_model_with_one_message(task, out):
    with LoopbackProvider(steps=lambda seen: Fail(401, "Incorrect API key.")) as provider:
        flags = "--model", "openai/test", "--base-url", provider.url, "--agent", "idle"
        ended = commands.dayjob("run", task, *flags, "--trials", 40, "--out", out)
    assert ended.returncode == 1
    assert (ended.stdout + ended.stderr).count("Incorrect API key") == 1
    assert len(provider.requests) <= 8
    assert f"{40 - len(provider.requests)} left out" in ended.stderr
    assert len(list(out.glob("idle/*/*/result.json"))) == 40


def test_a_stopped_model_is_named_while_others_work_and_ctrl_c_tells_the_cost(task, out, tmp_path):
    def answer(seen):
        if seen.body["model"] == "typo":
            return Fail(404, "No such model.", "model_not_found")
        return Hang() if seen.turn else Say(calls=[("list_files", {})])

    prices = "".join(f"{key} = {value}\n" for key, value in DOLLAR_A_REQUEST.items())
    config = tmp_path / "run.toml"
    config.write_text("".join(f'[[models]]\nname = "openai/{n}"\n{prices}' for n in ("typo", "ok")))
    with LoopbackProvider(steps=answer) as provider:
        flags = "--base-url", provider.url, "--trials", 3, "--concurrency", 1, "--budget", 9
        process = commands.start("run", task, "--config", config, *flags, "--out", out)
        commands.wait_until(lambda: len(provider.requests) == 3)
        process.send_signal(signal.SIGINT)
        said = commands.finish(process).stderr
    assert said.count("openai_typo was stopped") == 1
    assert "2/6 done, 0 running, 2 unscored, $1.00\n" in said.partition("was stopped")[2]


def test_no_provider_fault_becomes_a_score(task, out, monkeypatch):
    monkeypatch.setenv("DAYJOB_REQUEST_TIMEOUT", "0.2")
    faults = itertools.cycle([Fail(429), Fail(500), CutBody(), CutBody(cleanly=True), Hang()])
    healthy = False
    with LoopbackProvider(steps=lambda seen: Say("Done.") if healthy else next(faults)) as provider:
        options = {"models": [model(provider)], "trials": 5, "max_retries": 0, "out": out}
        failed = dayjob.run(task, **options)
        assert [(r.status, r.score) for r in failed.results()] == [("infra_error", None)] * 5
        assert failed.progress.errors.total() == 5
        healthy = True
        monkeypatch.delenv("DAYJOB_REQUEST_TIMEOUT")
        assert dayjob.run(task, **options).complete


def test_a_retry_pays_only_for_what_is_left(task, out):
    with LoopbackProvider(steps=[Say("Monday is done."), Fail(500)]) as provider:
        options = {"models": [model(provider, **DOLLAR_A_REQUEST)], "max_retries": 0, "workers": 0}
        spent = [dayjob.run(task, out=out, **options).progress.cost_usd for _ in range(2)]
    effort = dayjob.report(out).leaderboard[0].effort
    assert (spent, effort.cost_usd, effort.total_cost_usd) == ([1, 1], 2, 2)


@pytest.mark.parametrize(
    "blocker",
    ["import time; time.sleep(60)", "while True: pass", "import asyncio; await asyncio.sleep(1e6)"],
)
def test_a_checker_that_never_returns_fails_alone(make_task, out, blocker):
    task = make_task(extra=by_seed(blocker), code_timeout_seconds=1.5)
    results = dayjob.run(task, agents="reference", trials=4, out=out).results()
    assert [result.score for result in results] == [0.75, 1, 1, 1]
    assert "did not return within 1.5 s" in results[0].check("tuesday").detail


def test_a_checker_that_holds_the_interpreter_fails_alone(make_task, out, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "STALL_SECONDS", 2)
    runaway = "import re; re.match('(a+)+$', await ctx.fs.read_file('tuesday.txt'))"
    task = make_task(extra=by_seed(runaway), code_timeout_seconds=0.5)
    script, played = tmp_path / "agent.py", tmp_path / "played"
    script.write_text(
        f"async def stage1(agent):\n    open({str(played)!r}, 'a').write('x')\n"
        "    await agent.call('write_file', path='tuesday.txt', content='a' * 80 + 'b')\n"
    )
    options = {"agents": str(script), "trials": 2, "concurrency": 1, "out": out}
    results = dayjob.run(task, **options).results()
    assert ([result.score for result in results], played.read_text()) == ([0, 0.25], "xx")
    assert "re.match" in results[0].check("tuesday").error
    assert "did not return" in results[0].flags[0]


@pytest.mark.parametrize(
    ("blow_up", "cause"),
    [
        ("import os; os._exit(9)", "status 9"),
        (f"import pypdfium2; pypdfium2.PdfDocument({nested_forms()!r})[0]", "100 MB of memory"),
    ],
    ids=["crash", "memory"],
)
def test_a_checker_that_takes_its_process_down_fails_alone(
    make_task, out, monkeypatch, blow_up, cause
):
    monkeypatch.setattr(pool, "CODE_MEMORY_BYTES", 100 * 2**20)
    task = make_task(extra=by_seed(blow_up))
    results = dayjob.run(task, agents="reference", trials=3, out=out).results()
    assert [result.score for result in results] == [0.75, 1, 1]
    assert cause in results[0].flags[0]


def test_a_worker_killed_from_outside_under_a_checker_gives_no_score(make_task, out):
    task = make_task(extra=by_seed("import os; os.kill(os.getpid(), 9)"))
    [result] = dayjob.run(task, agents="reference", out=out).results()
    assert (result.status, result.score) == ("infra_error", None)


def test_a_checker_is_not_charged_for_its_neighbours(make_task, out):
    work = (
        "\nimport time\nasync def busy(ctx):\n    end = time.thread_time() + 0.25\n"
        "    while time.thread_time() < end: sum(range(999))\n    return True\n"
        "RUBRIC['stage1'][0]['checker'] = busy\n"
    )
    task = make_task(extra=work, code_timeout_seconds=0.75)
    options = {"trials": 8, "concurrency": 8, "workers": 0, "out": out}
    results = dayjob.run(task, agents="reference", **options).results()
    assert [result.score for result in results] == [1] * 8


def test_a_run_removes_the_folders_that_a_killed_one_left(task, out, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed = (
        "import os; from dayjob.workspace.scratch import ScratchFolder; "
        "kept = ScratchFolder('sandbox'); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", killed], env={"TMPDIR": str(tmp_path)})
    in_use = ScratchFolder("sandbox")
    assert len(list(tmp_path.glob("dayjob-sandbox-*"))) == 2
    dayjob.run(task, agents="idle", out=out, workers=0)
    assert list(tmp_path.glob("dayjob-sandbox-*")) == [in_use.path]
    in_use.remove()


def test_what_task_code_prints_stays_off_stdout(make_task, out):
    task = make_task(extra=by_seed("print('chatter')") + "print('at import')\n")
    ended = commands.dayjob("run", task, "--agent", "idle", "--out", out)
    assert "chatter" in ended.stderr
    assert "chatter" not in ended.stdout
    assert "at import" not in ended.stdout


async def test_run_works_where_an_event_loop_is_running(task, out):
    assert dayjob.run(task, agents="reference", out=out).complete


def test_workers_are_gone_when_the_run_returns(make_task, out, tmp_path):
    note = tmp_path / "pid"
    task = make_task(extra=by_seed(f"import os; open({str(note)!r}, 'w').write(str(os.getpid()))"))
    dayjob.run(task, agents="idle", out=out)
    with pytest.raises(ProcessLookupError):
        os.kill(int(note.read_text()), 0)


@pytest.mark.parametrize("code", ["content_filter", "tool_use_failed"])
def test_a_rejected_request_costs_nothing_and_does_not_stop_a_budget(task, out, code):
    with LoopbackProvider(steps=[Fail(400, code=code)]) as provider:
        models = [model(provider, **DOLLAR_A_REQUEST)]
        [result] = dayjob.run(task, models=models, budget=9, out=out, workers=0).results()
    assert (result.status, result.usage.cost_usd) == ("scored", len(provider.requests) - 1)
