"""A model in another role than the agent's is under the run's limits, wherever episodes run."""

import asyncio
import itertools
import time

import pytest
from distributed import LocalCluster

import dayjob
from dayjob.errors import BudgetSpentError
from dayjob.runs.progress import Progress, RunBudget
from dayjob.runs.remote_budget import BudgetServer, RemoteBudget
from tests.support.providers import LoopbackProvider, Say

DELAY = 0.05
# A script stands in for the code that asks a judge. Each answer costs $1.
ASKER = """
import asyncio
from dayjob.llm.client import ModelClient
from dayjob.llm.spec import ModelSpec
from dayjob.models import Message
from dayjob.threads import run_on_episode_loop

async def stage0(agent):
    stage = agent._stepper.stage
    spec = ModelSpec(
        name="openai/judge", base_url=URL, usd_per_million_input=1000, usd_per_million_output=0
    )
    judge = ModelClient(spec, "judge", stage.budget, 0)
    question = [Message(role="user", content="Is it so?")]

    async def ask_twice():
        asks = (judge.ask(question, [], stage.blobs) for _ in range(2))
        await asyncio.gather(*asks, return_exceptions=True)

    await run_on_episode_loop(ask_twice)
"""


@pytest.fixture(scope="module", params=["in-process", "workers", "dask"])
def where(request, tmp_path_factory):
    if request.param != "dask":
        yield {"workers": 0 if request.param == "in-process" else 1}
        return
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path_factory.mktemp("dask")),
        silence_logs=50,
    ) as cluster:
        yield {"scheduler": cluster.scheduler_address}


@pytest.fixture
def run(task, out, where, tmp_path):
    """Gives the last progress, and the time at which each request arrived."""

    def run(*, with_model, **options):
        arrivals, seen = [], []

        def answer(_):
            arrivals.append(time.monotonic())
            return Say("Done.", delay=DELAY)

        with LoopbackProvider("chat", answer) as provider:
            (tmp_path / "asker.py").write_text(f"URL = {provider.url!r}\n{ASKER}")
            prices = {"usd_per_million_input": 1000, "usd_per_million_output": 0}
            options["judge"] = {"name": "openai/judge", "base_url": provider.url, **prices}
            if with_model:
                options |= {"models": "openai/test", "base_url": provider.url}
            options |= {"concurrency": 1, "trials": 3, "on_progress": seen.append}
            dayjob.run(task, agents=str(tmp_path / "asker.py"), out=out, **options, **where)
        return seen[-1], arrivals

    return run


def test_a_judge_and_an_agent_share_one_providers_concurrency(run):
    progress, arrivals = run(with_model=True)
    assert (progress.scored, len(arrivals)) == (6, 12)
    # No request arrived before the one before it was answered.
    assert all(b - a > DELAY * 0.9 for a, b in itertools.pairwise(arrivals))
    assert progress.cost_by_role == {"agent": 0, "judge": 6}


def test_a_judge_beside_scripts_stops_at_the_budget(run):
    progress, arrivals = run(with_model=False, budget=3)
    assert (progress.scored, progress.cost_usd, len(arrivals)) == (3, 3, 3)


def connect(budget):
    """A job's two ends, and the calls that went between them."""
    calls = []
    server = BudgetServer(budget, lambda *answer: remote.hear(*answer))
    remote = RemoteBudget(lambda call: (calls.append(call), server.handle(call)), limits=False)
    return remote, server, calls


async def test_an_agent_with_no_limit_asks_nothing_but_a_judge_does():
    remote, _, calls = connect(RunBudget(Progress(1), 0, lambda _: 1))
    async with remote.slot("p", "agent"):
        assert calls == []
    with pytest.raises(BudgetSpentError):
        await remote.slot("p", "judge").__aenter__()


async def test_a_lost_job_and_a_cancelled_request_free_their_slots():
    budget = RunBudget(Progress(1), None, lambda _: 1)
    (lost, its_server, _), (other, _, _) = connect(budget), connect(budget)
    await (held := lost.slot("p", "judge")).__aenter__()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(other.slot("p", "colleague").__aenter__(), 0.01)
    its_server.close()
    async with asyncio.timeout(10), other.slot("p", "colleague"):
        await held.__aexit__(None, None, None)
