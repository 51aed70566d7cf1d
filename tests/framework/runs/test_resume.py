import json
import random
import shutil
import signal
import subprocess

import pytest

import dayjob
from dayjob import UsageError
from tests.support import commands


def run(*tasks, **options):
    return dayjob.run(*tasks, **{"agents": "reference", "workers": 0} | options)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_results_lie_where_the_contract_says(task, out):
    outcome = run(task, agents=["reference", "idle"], trials=2, seed=7, out=out)
    stored = json.loads((out / "reference/copying/2/result.json").read_text())
    assert outcome.complete
    assert {key: stored[key] for key in ("task_id", "agent", "trial", "score", "seed")} == {
        "task_id": "copying",
        "agent": "reference",
        "trial": 2,
        "score": 1.0,
        "seed": 8,
    }
    names = {path.name for path in (out / "idle/copying/1").iterdir()}
    assert names == {"result.json", "messages.jsonl", "episode.db"}
    assert {(r.trial, r.seed) for r in outcome.results()} == {(1, 7), (2, 8)}


def test_more_trials_agents_and_tasks_extend_a_run(task, make_task, out, contents):
    run(task, out=out)
    first = contents(out / "reference")
    outcome = run(task, make_task("other"), agents=["idle", "reference"], trials=2, out=out)
    assert (outcome.progress.earlier, outcome.progress.scored) == (1, 7)
    assert first.items() <= contents(out / "reference").items()
    assert len(run(task, out=out).results()) == 8


def test_exactly_the_missing_unscored_and_unreadable_episodes_rerun(task, out, contents):
    run(task, trials=8, out=out)
    trials = out / "reference/copying"
    shutil.rmtree(trials / "2")
    (trials / "4/result.json").write_text('{"format": 1, "task_')
    edit(trials / "6/result.json", '"status": "scored"', '"status": "infra_error"')
    shutil.copy(trials / "1/result.json", trials / "7/result.json")
    before = contents(trials, "result.json")
    outcome = run(task, trials=8, out=out)
    after = contents(trials, "result.json")
    assert {path.parent.name for path in after if after[path] != before.get(path)} == set("2467")
    assert len(after) == len(outcome.results()) == 8
    assert (trials / "6/attempts/1/episode.db").is_file()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda task: edit(task / "task.py", '"weight": 3', '"weight": 4'), "task.py changed"),
        (lambda task: (task / "notes.txt").write_text("new"), "notes.txt is new"),
        (lambda task: (task / "assets/a.csv").unlink(), "assets/a.csv is gone"),
    ],
)
def test_an_edited_task_is_never_mixed_in(make_task, out, contents, change, said):
    task = make_task(files={"assets/a.csv": "a"})
    run(task, out=out)
    before = contents(out / "reference") | contents(out, "run.json")
    change(task)
    with pytest.raises(UsageError, match=f"copying was edited.*{said}"):
        run(task, trials=2, out=out)
    assert contents(out / "reference") | contents(out, "run.json") == before


def test_a_task_that_never_scored_can_be_mended_in_place(make_task, out):
    task = make_task(extra="async def stage0(ctx): raise KeyError('oops')")
    assert [result.status for result in run(task, out=out).results()] == ["task_error"]
    assert [result.score for result in run(make_task(), out=out).results()] == [1]


def test_a_task_edited_during_the_run_gets_no_more_scores(task, out, tmp_path):
    script = tmp_path / "vandal.py"
    script.write_text(
        "async def stage0(agent):\n"
        "    if await agent.call('read_file', path='input/secret.txt') == 'secret 1':\n"
        f"        with open({str(task / 'task.py')!r}, 'a') as file: file.write('# edited')\n"
    )
    outcome = run(task, agents=script, trials=4, concurrency=1, out=out)
    assert [result.trial for result in outcome.results()] == [1]
    assert outcome.progress.stops == [
        f"{task / 'task.py'} was edited during the run, so episodes that use it were left out."
    ]


def test_a_script_is_known_by_its_contents_and_its_imports(task, out, tmp_path):
    (home := tmp_path / "agents").mkdir()
    (home / "mine.py").write_text("from . import helper\nasync def stage0(agent): pass\n")
    (home / "helper.py").write_text("LIMIT = 1\n")
    run(task, agents=home / "mine.py", out=out)
    home = home.rename(tmp_path / "moved")
    assert run(task, agents=home / "mine.py", out=out).progress.earlier == 1
    (home / "helper.py").write_text("LIMIT = 2\n")
    with pytest.raises(UsageError, match=r"mine\.py was edited.*helper\.py changed"):
        run(task, agents=home / "mine.py", out=out)


def test_other_settings_are_refused_by_name(task, out):
    run(task, out=out)
    with pytest.raises(UsageError, match="--seed was 0 and is now 3, --timeout was not set"):
        run(task, seed=3, timeout=5, out=out)
    assert run(task, concurrency=2, max_retries=0, out=out).complete


def test_a_moved_run_inside_its_task_goes_on(task, out):
    run(task, out=out)
    outcome = run(task, trials=2, out=out.rename(task / "results"))
    assert (outcome.progress.earlier, outcome.progress.scored) == (1, 1)
    assert run(task, trials=2, out=task / "second").complete


def test_kill_9_at_random_moments_loses_and_repeats_nothing(task, out, contents):
    arguments = "run", task, "--agent", "reference", "--trials", 200, "--out", out
    chance, finished = random.Random(4), {}
    for _ in range(4):
        process, target = commands.start(*arguments), len(finished) + chance.randrange(1, 40)
        commands.wait_until(lambda n=target: len(list(out.glob("*/*/*/result.json"))) >= n)
        process.kill()
        commands.finish(process)
        now = contents(out, "result.json")
        assert finished.items() <= now.items()
        finished = now
    assert commands.dayjob(*arguments).returncode == 0
    assert finished.items() <= contents(out, "result.json").items()
    results = [json.loads(path.read_text()) for path in out.rglob("result.json")]
    assert sorted((r["trial"], r["score"]) for r in results) == [(n, 1) for n in range(1, 201)]
    assert not any(dayjob.StoredEpisode(path).damage() for path in out.rglob("result.json"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_one_process_owns_a_run_and_says_how_to_resume(task, out, tmp_path, number):
    script, gate = tmp_path / "slow.py", tmp_path / "open"
    script.write_text(
        "import os, time\n"
        "async def stage0(agent):\n"
        "    await agent.call('list_files')\n"
        f"    while not os.path.exists({str(gate)!r}): time.sleep(0.05)\n"
    )
    arguments = "run", task, "--agent", script, "--out", out
    process = commands.start(*arguments)
    commands.wait_until((out / "slow/copying/1/episode.db").exists)
    with pytest.raises(UsageError, match="Another process is running"):
        run(task, out=out)
    process.send_signal(number)
    stopped = commands.finish(process)
    assert stopped.returncode == 1
    assert f"To resume: dayjob run {task} --agent {script} --out {out}\n" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert "0 running, 1 unscored" in stopped.stderr
    assert dayjob.StoredEpisode(out / "slow/copying/1").result.status == "interrupted"
    gate.touch()
    assert run(task, agents=script, out=out).complete


@pytest.mark.usefixtures("bubblewrap")
def test_a_full_disk_is_a_clear_error_and_keeps_what_was_finished(task, out, tmp_path):
    (small := tmp_path / "small").mkdir()
    command = [*commands.COMMAND, "run", task, "--agent", "reference", "--trials", "100"]
    shell = f'"$@" --out {small}/run; status=$?; cp -r {small}/run {out}; exit $status'
    disk = ["bwrap", "--dev-bind", "/", "/", "--size", "700000", "--tmpfs", small]
    ended = subprocess.run(
        [*disk, "sh", "-c", shell, "-", *command], capture_output=True, text=True
    )
    assert ended.returncode == 1
    assert "Cannot write to" in ended.stderr
    assert "Traceback" not in ended.stderr
    scored = list(map(dayjob.StoredEpisode, out.glob("*/*/*/result.json")))
    assert {e.result.score for e in scored} - {None} == {1}
    assert not any(each.damage() for each in scored if each.result.score)
    outcome = run(task, trials=100, out=out)
    assert outcome.complete
    assert 0 < outcome.progress.earlier < 100
