import asyncio
import os
from functools import partial

import pytest

from dayjob.errors import AgentSetupError, MissingExtraError, UsageError
from dayjob.llm.budget import Budget
from dayjob.runs.pool import Pool, WorkerLostError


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
