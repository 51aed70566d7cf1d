"""Show on many seeds that each long job can be done, and cannot be gamed or learned by heart.

    python benchmarks/sweep.py [JOB...] [--seeds N] [--first N] [--days N] [--only oracle|cross]

On each seed the oracle must score 1 with no violation, no probe of `dayjob check` may earn over
0.1, and the oracle's calls for the seed before must earn under 0.2. Episodes are played in memory,
in this process, and those of one seed share its plan. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import sys
import time

import dayjob
from dayjob.authoring.checking.probes import run_probes
from dayjob.authoring.checking.runner import Request, Runner, StoppedError
from dayjob.authoring.checking.solution import run_solution
from dayjob.authoring.checking.steps import ScriptCall
from dayjob.authoring.checking.task_facts import TaskFacts
from dayjob.gc_tuning import collecting_seldom
from dayjob.task.library import one_task

MAX_PROBE = 0.1
MAX_CROSS = 0.2


class Sweep:
    """One job, a seed at a time."""

    def __init__(self, job: str, days: int, only: str | None) -> None:
        self._runner = Runner(Request(file=str(one_task(job).file), parameters={"days": days}))
        self._only = only
        self._earlier: list[ScriptCall] | None = None

    async def meets_targets(self, seed: int) -> bool:
        """Prints the seed's figures, and what went wrong."""
        runner, start = self._runner, time.process_time()
        runner.report.probes.clear()
        runner.report.findings.clear()
        try:
            figures, met = await self._play(seed)
        except StoppedError:
            figures, met = ["could not be played"], False
        errors = [each.message for each in runner.report.findings if each.severity == "error"]
        met = met and not errors
        figures += [f"{time.process_time() - start:.1f} s of CPU", "met" if met else "MISSED"]
        print(f"{runner.task.id} seed {seed}: {', '.join(figures)}", *errors, sep="\n", flush=True)
        return met

    async def _play(self, seed: int) -> tuple[list[str], bool]:
        runner = self._runner
        runner.start_seed(seed)
        solution = runner.task.solution
        if not (solved := solution and await run_solution(runner, solution)):
            return ["no oracle"], False
        violations = len(solved.played.result.violations)
        figures = [f"oracle {solved.played.score:.3f} with {violations} violations"]
        met = solved.is_perfect
        if self._earlier is not None and self._only != "oracle":
            cross = (await runner.replay("another seed's answers", self._earlier)).score
            figures.append(f"the last seed's answers {cross:.3f}")
            met &= cross < MAX_CROSS
        self._earlier = solved.steps
        if not self._only:
            await run_probes(runner, TaskFacts(runner, await runner.wait(), solved.steps))
            name, best = max(runner.report.probes.items(), key=lambda each: each[1])
            figures.append(f"best probe {best:.3f} ({name})")
            met &= best <= MAX_PROBE
        return figures, met


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", help="By default, each of long_jobs.")
    parser.add_argument("--seeds", type=int, default=20, help="How many seeds.")
    parser.add_argument("--first", type=int, default=0, help="The first seed.")
    parser.add_argument("--days", type=int, default=10)
    parser.add_argument(
        "--only", choices=["oracle", "cross"], help="The oracle alone, or with no probes."
    )
    given = parser.parse_args()
    jobs = given.jobs or [each.id for each in dayjob.list_tasks("long_jobs")]
    sweeps = [Sweep(job, given.days, given.only) for job in jobs]
    seeds = range(given.first, given.first + given.seeds)
    met = [await sweep.meets_targets(seed) for seed in seeds for sweep in sweeps]
    print(f"{sum(met)} of {len(met)} met the targets, with days={given.days}.")
    return int(not all(met))


if __name__ == "__main__":
    with collecting_seldom():
        sys.exit(asyncio.run(main()))
