"""An episode that a fault cut short goes on as if nothing had happened."""

import asyncio
import errno
import random
import shutil
import sqlite3
from pathlib import Path

import aiosqlite
import pytest

import dayjob
from dayjob.errors import InfraError
from dayjob.models import ContextOverflowError
from dayjob.sandbox.machine import Machine
from tests.framework.runs import clerk
from tests.framework.runs.clerk import REQUESTS, clerk_task

pytestmark = pytest.mark.usefixtures("bubblewrap")
TRIAL = "clerk/office/1"


def run(task, out, **options):
    usual = {"models": [clerk.MODEL], "workers": 0, "max_turns": clerk.MAX_TURNS}
    return dayjob.run(task, out=out, **usual | options)


def work_in(out):
    stored = dayjob.StoredEpisode(out / TRIAL)
    result = stored.result
    said = [each for each in stored.messages if "machine was restarted" not in each.content]
    return result.score, result.violations, result.stages, result.usage, stored.actions, said


@pytest.fixture(autouse=True)
def fresh_clerk():
    clerk.asked.clear()
    clerk.disturbances.clear()


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return clerk_task(tmp_path_factory.mktemp("tasks") / "office")


@pytest.fixture(scope="module")
def undisturbed(task, tmp_path_factory):
    clerk.asked.clear()
    out = tmp_path_factory.mktemp("undisturbed")
    [result] = run(task, out).results()
    assert (result.score, len(result.violations), result.usage.cost_usd) == (0.75, 1, REQUESTS)
    assert [(each.stop_reason, each.turns) for each in result.stages] == [
        ("finished", 6),
        ("finished", 6),
        ("turn_limit", 7),
    ]
    return work_in(out)


def outage():
    raise InfraError("The provider is down.")


def provider_error(task, out, chance, patch):
    clerk.disturbances[chance.randint(1, REQUESTS)] = outage
    assert [each.status for each in run(task, out).results()] == ["infra_error"]


def spent_budget(task, out, chance, patch):
    outcome = run(task, out, budget=chance.randrange(1, REQUESTS))
    assert [each.status for each in outcome.results()] == ["interrupted"]


def kill(task, out, chance, patch):
    """Keeps the files as they were before one write to the journal, as `kill -9` would."""
    left, write, doomed = chance.randrange(1, REQUESTS), EXECUTE, out.with_name("doomed")
    asked = []

    async def watched(*arguments):
        nonlocal left
        if (left := left - 1) == 0:
            shutil.copytree(doomed, out)
            asked.extend(clerk.asked)
        return await write(*arguments)

    patch.setattr(aiosqlite.Connection, "execute_fetchall", watched)
    run(task, doomed)
    clerk.asked[:] = asked


def full_disk(task, out, chance, patch):
    async def no_row(*_):
        raise sqlite3.OperationalError("database or disk is full")

    def no_file(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill():
        patch.setattr(aiosqlite.Connection, "execute_fetchall", no_row)
        patch.setattr(Path, "write_bytes", no_file)

    clerk.disturbances[chance.randint(1, REQUESTS)] = fill
    with pytest.raises(InfraError, match="Cannot write to"):
        run(task, out)


def dead_sandbox(task, out, chance, patch):
    left, command = chance.randint(1, 2), Machine.run

    async def dying(*arguments, **options):
        nonlocal left
        reply = await command(*arguments, **options)
        if (left := left - 1) == 0:
            raise InfraError("The sandbox died.")
        return reply

    patch.setattr(Machine, "run", dying)
    assert [each.status for each in run(task, out).results()] == ["infra_error"]


EXECUTE = aiosqlite.Connection.execute_fetchall


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fault", [provider_error, spent_budget, kill, full_disk, dead_sandbox])
def test_one_fault_at_a_random_turn_changes_nothing(task, undisturbed, out, fault, seed):
    with pytest.MonkeyPatch.context() as patch:
        fault(task, out, random.Random(f"{fault.__name__} {seed}"), patch)
    assert run(task, out).complete
    assert work_in(out) == undisturbed
    assert len(set(clerk.asked)) == REQUESTS
    assert len(clerk.asked) <= REQUESTS + 1
    audit = dayjob.audit_run(out)
    assert (audit.problems, len(audit.violations)) == ([], 1)


def test_a_turn_is_on_disk_while_the_model_still_thinks(task, out, monkeypatch):
    answer, stored = clerk.Clerk.reply, []

    def sent_mail():
        return [each for each in dayjob.StoredEpisode(out / TRIAL).actions if each.sent]

    async def slow(self, request):
        if len(clerk.asked) == 1:
            async with asyncio.timeout(20):
                while not sent_mail():
                    await asyncio.sleep(0.02)
            stored.append(dayjob.StoredEpisode(out / TRIAL).checkpoints[-1].open_turn.turn)
        return await answer(self, request)

    monkeypatch.setattr(clerk.Clerk, "reply", slow)
    run(task, out, budget=2)
    assert stored == [2]


def test_a_lost_worker_repeats_one_request(task, undisturbed, out, tmp_path, monkeypatch):
    monkeypatch.setenv("CLERK_REQUESTS", str(requests := tmp_path / "requests"))
    assert run(task, out, workers=1).complete
    assert work_in(out) == undisturbed
    assert len(requests.read_text().splitlines()) == REQUESTS + 1


def test_the_budget_is_the_runs_and_raising_it_goes_on(task, undisturbed, out, tmp_path):
    for budget, spent in [(9, 9), (9, 9), (14, 14), (50, REQUESTS)]:
        run(task, out, budget=budget)
        assert len(clerk.asked) == dayjob.report(out).leaderboard[0].effort.total_cost_usd == spent
    assert work_in(out) == undisturbed
    regraded = dayjob.regrade(out, tmp_path / "regraded", workers=0)
    assert (regraded.changes, work_in(regraded.folder)) == ([], undisturbed)
    assert dayjob.report(regraded.folder).leaderboard[0].effort.total_cost_usd == REQUESTS


def test_a_killed_attempt_counts_against_the_budget(task, out):
    run(task, out, budget=3)
    (out / TRIAL / "result.json").unlink()
    assert dayjob.report(out).leaderboard[0].effort.total_cost_usd == 3
    assert run(task, out, budget=3).progress.skipped == 1
    assert len(clerk.asked) == 3


def test_a_fork_of_a_resumed_episode_resumes_too(task, undisturbed, out, tmp_path):
    run(task, out, budget=8)
    run(task, out)
    options = {"models": [clerk.MODEL], "workers": 0, "out": tmp_path / "fork"}
    assert not dayjob.fork(out / TRIAL, 2, budget=3, **options).complete
    [result] = dayjob.fork(out / TRIAL, 2, **options).results()
    assert (result.usage.turns, len(clerk.asked)) == (7, REQUESTS + 7)
    assert work_in(tmp_path / "fork")[4] == undisturbed[4]


def test_the_time_used_carries_on(task, out, monkeypatch):
    monkeypatch.setattr(clerk, "delays", {1: 0.3})
    run(task, out, timeout=500, budget=1)
    before = dayjob.StoredEpisode(out / TRIAL).checkpoints[-1].open_turn.seconds_left
    run(task, out, timeout=500, budget=2)
    assert dayjob.StoredEpisode(out / TRIAL).checkpoints[0].open_turn.seconds_left <= before < 500


def test_what_was_shed_from_the_window_stays_shed(task, tmp_path, monkeypatch):
    answer, overflows = clerk.Clerk.reply, []

    async def narrow(self, request):
        said = request.messages
        if said[-1].stage == 2 and not any(" removed " in each.content for each in said):
            overflows.append(len(clerk.asked))
            raise ContextOverflowError("too long")
        return await answer(self, request)

    monkeypatch.setattr(clerk.Clerk, "reply", narrow)
    run(task, tmp_path / "run", budget=14)
    assert run(task, tmp_path / "run").complete
    assert set(overflows) == {12}


def test_work_under_other_settings_is_not_continued(task, out):
    run(task, out, budget=2)
    run(task, out, budget=3, seed=1)
    assert clerk.asked == [(0, 0), (0, 1), (0, 0)]
