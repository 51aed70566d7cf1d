"""Show on many seeds that each long job can be done, and cannot be gamed or learned by heart.

    python benchmarks/sweep.py [JOB...] [--seeds N] [--first N] [--days N] [--only oracle|cross]
                               [--workers N] [--log FILE]

On each seed the oracle must score 1 with no violation, no probe of `dayjob check` may earn over
0.1, and the oracle's calls for another seed must earn under 0.2. Seeds go in pairs for that: 0 with
1, 2 with 3, and so on. Episodes are played in memory. Exits with 1 if a target is missed.

With `--log`, a sweep that was stopped goes on where it was. A job whose files have changed is
played again; after a change to dayjob itself, delete the log.
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

import dayjob
from dayjob.authoring.checking.probes import run_probes
from dayjob.authoring.checking.runner import Request, Runner, StoppedError
from dayjob.authoring.checking.solution import Solved, run_solution
from dayjob.authoring.checking.task_facts import TaskFacts
from dayjob.gc_tuning import collecting_seldom
from dayjob.runs.pool import core_count
from dayjob.task.library import one_task
from dayjob.task.source import Manifest

MAX_PROBE = 0.1
MAX_CROSS = 0.2


@dataclass(frozen=True)
class Job:
    """All that a seed's figures depend on."""

    id: str
    file: str
    hash: str
    days: int
    only: str | None


@dataclass
class Outcome:
    """One line of the log."""

    job: Job
    seed: int
    oracle: float | None = None
    violations: int = 0
    cross: float | None = None
    probes: dict[str, float] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    cpu_seconds: float = 0

    @property
    def met(self) -> bool:
        is_fair = self.oracle == 1 and not self.violations and not self.errors
        is_gamed = any(score > MAX_PROBE for score in self.probes.values())
        return is_fair and not is_gamed and (self.cross or 0) < MAX_CROSS

    def __str__(self) -> str:
        figures = []
        if self.oracle is not None:
            figures.append(f"oracle {self.oracle:.3f} with {self.violations} violations")
        if self.cross is not None:
            figures.append(f"the answers for seed {self.seed ^ 1} {self.cross:.3f}")
        if self.probes:
            name = max(self.probes, key=self.probes.__getitem__)
            figures.append(f"best probe {self.probes[name]:.3f} ({name})")
        figures += [f"{self.cpu_seconds:.1f} s of CPU", "met" if self.met else "MISSED"]
        return "\n".join([f"{self.job.id} seed {self.seed}: {', '.join(figures)}", *self.errors])


class Seed:
    """The episodes of one job on one seed. They share its plan and its first world."""

    def __init__(self, job: Job, seed: int) -> None:
        self.outcome = Outcome(job, seed)
        self.solved: Solved | None = None
        self._runner = Runner(Request(file=job.file, parameters={"days": job.days}), defer=True)

    async def solve(self) -> None:
        runner = self._runner
        runner.start_seed(self.outcome.seed)
        self.solved = runner.task.solution and await run_solution(runner, runner.task.solution)
        if self.solved:
            self.outcome.oracle = self.solved.played.score
            self.outcome.violations = len(self.solved.played.result.violations)

    async def cross(self, other: "Seed") -> None:
        if other.solved is None:
            self.outcome.errors.append(f"Seed {other.outcome.seed} has no answers to try.")
        else:
            played = await self._runner.replay("another seed's answers", other.solved.steps)
            self.outcome.cross = played.score

    async def probe(self) -> None:
        runner, steps = self._runner, self.solved.steps if self.solved else ()
        await run_probes(runner, TaskFacts(runner, await runner.wait(), steps))
        self.outcome.probes = runner.report.probes

    def play(self, step: Coroutine[Any, Any, None]) -> None:
        """Run one of the steps above, and note its cost and its errors."""
        outcome, findings, start = self.outcome, self._runner.report.findings, time.process_time()
        try:
            asyncio.run(step)
        except StoppedError:
            outcome.errors.append("An episode could not be played to its end.")
        outcome.errors += [each.message for each in findings if each.severity == "error"]
        findings.clear()
        outcome.cpu_seconds += time.process_time() - start
        # A pair's figures can take minutes to come, and silence looks like a hang.
        done = f"{outcome.job.id} seed {outcome.seed}: {step.__name__} done"
        print(done, file=sys.stderr, flush=True)


def play_pair(job: Job, wanted: list[int]) -> list[Outcome]:
    """`wanted` is one seed or both of a pair."""
    numbers = wanted if job.only == "oracle" else [wanted[0], wanted[0] ^ 1]
    with collecting_seldom():
        seeds = {number: Seed(job, number) for number in numbers}
        for seed in seeds.values():
            seed.play(seed.solve())
        for number in (each for each in wanted if seeds[each].solved):
            if job.only != "oracle":
                seeds[number].play(seeds[number].cross(seeds[number ^ 1]))
            if not job.only:
                seeds[number].play(seeds[number].probe())
    return [seeds[number].outcome for number in wanted]


def sweep(jobs: list[Job], seeds: range, workers: int, log: Path | None) -> Iterator[Outcome]:
    """What the log has already, and then the rest as it ends."""
    lines = log.read_bytes() if log and log.exists() else b""
    logged = {(x.job, x.seed): x for x in msgspec.json.Decoder(Outcome).decode_lines(lines)}
    yield from (each for each in logged.values() if each.job in jobs and each.seed in seeds)
    pairs = [list(pair) for _, pair in groupby(seeds, key=lambda seed: seed // 2)]
    left = [(job, [x for x in pair if (job, x) not in logged]) for pair in pairs for job in jobs]
    pool = ProcessPoolExecutor(workers)
    try:
        for done in as_completed([pool.submit(play_pair, *each) for each in left if each[1]]):
            if log:
                with log.open("ab") as file:
                    file.write(msgspec.json.Encoder().encode_lines(done.result()))
            yield from done.result()
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", help="By default, each of long_jobs.")
    parser.add_argument("--seeds", type=int, default=20, help="How many seeds.")
    parser.add_argument("--first", type=int, default=0, help="The first seed.")
    parser.add_argument("--days", type=int, default=10)
    parser.add_argument(
        "--only", choices=["oracle", "cross"], help="The oracle alone, or with no probes."
    )
    parser.add_argument("--workers", type=int, default=core_count(), help="How many processes.")
    parser.add_argument("--log", type=Path, help="Keep each seed's figures here, to go on from.")
    given = parser.parse_args()
    tasks = map(one_task, given.jobs or [each.id for each in dayjob.list_tasks("long_jobs")])
    jobs = [Job(x.id, str(x.file), Manifest.of(x.file).hash, given.days, given.only) for x in tasks]
    met = []
    seeds = range(given.first, given.first + given.seeds)
    for outcome in sweep(jobs, seeds, given.workers, given.log):
        print(outcome, flush=True)
        met.append(outcome.met)
    print(f"{sum(met)} of {len(met)} met the targets, with days={given.days}.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
