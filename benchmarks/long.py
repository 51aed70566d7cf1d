"""Measure how the cost of a long job grows with its length.

    python benchmarks/long.py [JOB...]

A job is a task with the parameter `days`; by default, each of `long_jobs`. Exits with 1 if a
target is missed.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import dayjob
from harness.bench import cpu_of_ended_children

TEN_DAYS_SECONDS = 10
FORTY_DAYS_TIMES = 5
FIFTY_STAGES_TIMES = 12
CHECK_SECONDS = 120
_SEEDS = count()

WORKSPACE_TASK = """
METADATA = {"id": "stages", "parameters": {"stages": 5}}

async def day(ctx):
    for number in range(20):
        await ctx.fs.write_file(f"{number}.txt", f"{ctx.stage} {number}")

def kept(ctx):
    return (ctx.workspace / "0.txt").read_text() == f"{ctx.stage} 0"

def STAGES(setup):
    return [day] * setup.parameters["stages"]

def RUBRIC(setup):
    return {
        f"stage{stage}": [{"id": f"{stage}_{n}", "checker": kept, "weight": 1} for n in range(5)]
        for stage in range(setup.parameters["stages"])
    }
"""

Figure = tuple[str, float, float]
"""What was measured, its value, and the most that it may be."""


def cpu_seconds() -> float:
    return time.process_time() + cpu_of_ended_children()


def episode_seconds(task: str | Path, agent: str, runs: int, **parameters: int) -> float:
    """The least CPU that a stored episode took. The first run also pays for imports.

    Each run has a seed of its own, so that none finds its plan or its documents ready.
    """
    costs = []
    for seed in islice(_SEEDS, runs):
        with tempfile.TemporaryDirectory() as out:
            start = cpu_seconds()
            outcome = dayjob.run(
                task, agents=agent, out=out, workers=0, seed=seed, parameters=parameters
            )
            costs.append(cpu_seconds() - start)
            [result] = outcome.results()
        if result.score != 1:
            sys.exit(f"{task} with {parameters} scored {result.score}. {result.error or ''}")
    return min(costs)


def workspace_figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "task.py").write_text(WORKSPACE_TASK)
        five, fifty = (episode_seconds(folder, "idle", 5, stages=n) for n in (5, 50))
    yield "50 stages that read ctx.workspace, times 5 stages", fifty / five, FIFTY_STAGES_TIMES


def job_figures(job: str) -> Iterator[Figure]:
    ten = episode_seconds(job, "reference", 2, days=10)
    yield f"{job}: ten days, CPU seconds", ten, TEN_DAYS_SECONDS
    forty = episode_seconds(job, "reference", 1, days=40)
    yield f"{job}: forty days, times ten days", forty / ten, FORTY_DAYS_TIMES
    start, cpu = time.perf_counter(), cpu_seconds()
    [report] = dayjob.check_tasks(job)
    elapsed = time.perf_counter() - start
    if not report.passed:
        sys.exit(f"{job} does not pass `dayjob check`.")
    yield f"{job}: check ({cpu_seconds() - cpu:.0f} s of CPU), seconds", elapsed, CHECK_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*")
    jobs = parser.parse_args().jobs
    jobs = jobs or [each.id for each in dayjob.list_tasks() if each.family == "long_jobs"]
    missed = False
    for figures in (workspace_figures(), *map(job_figures, jobs)):
        for name, value, target in figures:
            print(f"{name}: {value:.1f} (target {target})", flush=True)
            missed |= value > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
