import asyncio
import os
from functools import partial

import psutil
import pytest

from dayjob.errors import AgentSetupError, MissingExtraError, UsageError
from dayjob.llm.budget import Budget
from dayjob.runs.pool import Pool, WorkerLostError
from tests.support import commands
from tests.support.episodes import write_task

CRASHES_ONCE = """
import os, pathlib

async def stage0(ctx):
    print("from the hook", flush=True)
    with pathlib.Path(os.environ["PIDS"]).open("a") as file:
        is_first = not file.tell()
        print(os.getpid(), file=file)
    if is_first:
        os._exit(3)

RUBRIC = {"stage0": [{"id": "any", "checker": lambda ctx: True, "weight": 1}]}
"""


async def double(value, _budget):
    return value * 2


async def wrong_key(_budget):
    raise AgentSetupError("The key is wrong.")


async def no_extra(_budget):
    raise MissingExtraError("This", "dask")


async def crash(_budget):
    os._exit(3)


def test_any_job_gives_its_value_its_error_or_the_loss_of_its_process():
    async def main():
        async with Pool(1) as pool:
            worker = pool.shared(crowd=1)
            assert await worker.run(partial(double, "a"), Budget()) == "aa"
            with pytest.raises(AgentSetupError, match="The key is wrong"):
                await worker.run(wrong_key, Budget())
            with pytest.raises(UsageError, match=r"^This needs the 'dask' extra"):
                await worker.run(no_extra, Budget())
            with pytest.raises(WorkerLostError) as lost:
                await worker.run(crash, Budget())
            assert (lost.value.status, lost.value.hung) == (3, False)
            assert await pool.shared(crowd=1).run(partial(double, 2), Budget()) == 4

    asyncio.run(main())


def test_the_commands_workers_keep_off_its_output_and_end_with_it(tmp_path):
    task, pids = write_task(tmp_path / "task", CRASHES_ONCE), tmp_path / "pids"
    flags = "--agent", "idle", "--workers", 3, "--out", tmp_path / "run"
    process = commands.start("run", task, *flags, PIDS=str(pids))
    commands.wait_until(pids.exists)
    children = psutil.Process(process.pid).children()
    done = commands.finish(process)
    assert done.returncode == 0, done.stderr
    assert (done.stdout.count("from the hook"), done.stderr.count("from the hook")) == (0, 2)
    assert done.stdout.count("Results are in") == 1
    assert len({process.pid, *map(int, pids.read_text().split())}) == 3
    assert not any(child.is_running() for child in children)
