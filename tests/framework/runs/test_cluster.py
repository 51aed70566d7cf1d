import os
import signal

import pytest
from distributed import Client, LocalCluster

import dayjob
from dayjob import StoredEpisode, UsageError
from tests.support import commands
from tests.support.chat import chat_task
from tests.support.providers import LoopbackProvider, Say


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path_factory.mktemp("dask")),
            silence_logs=50,
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def on(cluster):
    cluster.wait_for_workers(2)
    return {"scheduler": cluster.scheduler.address}


def test_a_cluster_gives_the_verdicts_of_a_local_run(cluster, out, tmp_path):
    options = {"agents": ["reference", "idle"], "trials": 2}
    there = dayjob.run("incident_postmortem", out=out, **options, **on(cluster))
    here = dayjob.run("incident_postmortem", out=tmp_path / "here", workers=0, **options)
    facts = [
        [(r.agent, r.score, r.rubric, r.task, r.seal["action"]) for r in each.results()]
        for each in (there, here)
    ]
    assert facts[0] == facts[1]
    assert dayjob.regrade(out, tmp_path / "again", workers=0).changes == []
    episode, forks = out / "reference/incident_postmortem/1", tmp_path / "forks"
    forked = dayjob.fork(episode, 1, agents="reference", out=forks, **on(cluster))
    assert [result.score for result in forked.results()] == [1]


def test_files_travel_once_to_each_worker_and_are_removed_after(cluster, make_task, out):
    where = "async def where(ctx):\n    return f'{__file__} {ctx.task_dir.stat().st_mtime_ns}'\n"
    task = make_task(extra=where + "METRICS = {'where': where}\n")
    outcome = dayjob.run(task, agents=task / "solution.py", trials=12, out=out, **on(cluster))
    copies = {result.metrics["where"] for result in outcome.results()}
    assert {result.score for result in outcome.results()} == {1}
    assert len(copies) == 2
    assert not any(str(task) in copy or os.path.exists(copy.split()[0]) for copy in copies)  # noqa: PTH110


def test_the_budget_and_the_limit_hold_across_workers(cluster, task, out):
    with LoopbackProvider() as provider:
        prices = {"usd_per_million_input": 1000, "usd_per_million_output": 0}
        model = {"name": "openai/test", "base_url": provider.url} | prices
        options = {"models": [model], "trials": 20, "concurrency": 2, "budget": 7, "out": out}
        outcome = dayjob.run(task, **options, **on(cluster))
    assert outcome.progress.cost_usd == len(provider.requests) in (7, 8)
    assert outcome.progress.stops == ["The budget of $7 is spent. Raise --budget to go on."]


def test_an_episode_goes_on_from_its_last_turn_on_any_worker(cluster, task, out):
    write = Say(calls=[("write_file", {"path": "tuesday.txt", "content": "kept"})])
    with LoopbackProvider(steps=[write]) as provider:
        prices = {"usd_per_million_input": 1000, "usd_per_million_output": 0}
        options = {"models": [{"name": "openai/test", "base_url": provider.url} | prices]}
        for budget in (1, 2, 9):
            [result] = dayjob.run(task, budget=budget, out=out, **options, **on(cluster)).results()
    assert (result.score, result.usage.cost_usd, len(provider.requests)) == (0.25, 3, 3)
    assert len(StoredEpisode(out / "openai_test/copying/1").attempts) == 2


def test_a_key_that_the_workers_lack_stops_the_model_once(cluster, task, out):
    model = {"name": "openai/x", "base_url": "http://127.0.0.1:9/v1", "api_key_env": "ABSENT_KEY"}
    outcome = dayjob.run(task, models=[model], trials=30, out=out, **on(cluster))
    (stop,) = outcome.progress.stops
    assert "Set ABSENT_KEY" in stop
    assert outcome.progress.skipped >= 22


def test_killing_a_worker_loses_no_episode_and_stores_none_twice(cluster, task, out):
    victims = [min(cluster.run(os.getpid).values())]

    def kill_one(progress):
        if progress.scored == 10 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    options = {"agents": "reference", "trials": 40, "out": out, "on_progress": kill_one}
    outcome = dayjob.run(task, **options, **on(cluster))
    assert not victims
    assert [(r.trial, r.score) for r in outcome.results()] == [(n, 1) for n in range(1, 41)]
    assert len(list(out.rglob("episode.db"))) == outcome.progress.scored == 40
    assert not any(StoredEpisode(path).damage() for path in out.rglob("episode.db"))


def test_ctrl_c_brings_back_what_was_running(cluster, task, out, tmp_path):
    script, began = tmp_path / "slow.py", tmp_path / "began"
    script.write_text(
        f"import asyncio\nasync def stage0(agent):\n    open({str(began)!r}, 'w').close()\n"
        "    await asyncio.sleep(600)\n"
    )
    flags = "--agent", script, "--scheduler", on(cluster)["scheduler"], "--out", out
    process = commands.start("run", task, *flags)
    commands.wait_until(began.exists)
    process.send_signal(signal.SIGINT)
    assert "To resume" in commands.finish(process).stderr
    assert StoredEpisode(out / "slow/copying/1").result.status == "interrupted"


def test_killing_the_run_stops_its_episodes_on_the_workers(cluster, task, out, tmp_path):
    script, began, ended = tmp_path / "slow.py", tmp_path / "began", tmp_path / "ended"
    script.write_text(
        f"import asyncio\nasync def stage0(agent):\n    open({str(began)!r}, 'w').close()\n"
        "    try:\n        await asyncio.sleep(600)\n"
        f"    finally:\n        open({str(ended)!r}, 'w').close()\n"
    )
    flags = "--agent", script, "--scheduler", on(cluster)["scheduler"], "--out", out
    process = commands.start("run", task, *flags)
    commands.wait_until(began.exists)
    process.kill()
    commands.finish(process)
    commands.wait_until(ended.exists)


def test_a_task_brings_its_own_service(cluster, out, tmp_path):
    outcome = dayjob.run(chat_task(tmp_path / "door"), agents="reference", out=out, **on(cluster))
    assert [result.score for result in outcome.results()] == [1]


def test_a_missing_worker_and_a_lost_scheduler_each_get_one_line(task, out):
    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as empty:
        flags = "--agent", "idle", "--scheduler", empty.scheduler_address, "--out", out
        process = commands.start("run", task, *flags)
        commands.wait_until(lambda: empty.scheduler.tasks)
        empty.loop.add_callback(empty.scheduler.stop)
        for stream in list(empty.scheduler.client_comms.values()):
            empty.loop.add_callback(stream.abort)
        done = commands.finish(process)
        # On leaving, LocalCluster dials its stopped scheduler, by default for 30 s.
        empty.scheduler_comm.timeout = 0.1
    assert done.returncode == 1
    assert "has no workers. Waiting for one." in done.stderr
    assert "its scheduler no longer answers. Finished episodes are kept." in done.stderr
    assert "Traceback" not in done.stderr


def test_a_scheduler_that_does_not_answer_is_named(task, out, monkeypatch):
    monkeypatch.setattr("dayjob.runs.cluster.client._CONNECT_SECONDS", 0.2)
    with pytest.raises(UsageError, match=r"No Dask scheduler answers at tcp://127\.0\.0\.1:9"):
        dayjob.run(task, agents="idle", scheduler="tcp://127.0.0.1:9", out=out)


def test_a_dashboards_address_gets_one_line(task, out):
    flags = "--agent", "idle", "--scheduler", "http://127.0.0.1:9/status", "--out", out
    [line] = commands.dayjob("run", task, *flags).stderr.splitlines()
    assert line.endswith("Give tcp://HOST:PORT.")
