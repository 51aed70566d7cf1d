"""`dayjob.check_tasks`: checks tasks side by side, in processes that can be killed."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from dayjob.authoring.checking import pipeline
from dayjob.authoring.checking.findings import Place, TaskReport
from dayjob.authoring.checking.runner import CODE_SECONDS, Request
from dayjob.authoring.checking.sources import Sources
from dayjob.errors import InfraError, UsageError
from dayjob.llm.budget import Budget
from dayjob.runs.options import JudgeChoice, judge_of
from dayjob.runs.pool import Pool, WorkerLostError, core_count
from dayjob.sandbox import SandboxMode
from dayjob.task.library import checked_parameters, find_tasks, resolve
from dayjob.task.setup import Value
from dayjob.threads import run_to_end

MAX_SEEDS = 100
_MAX_AT_ONCE = 8
_GRACE_SECONDS = 5.0


def check_tasks(
    *tasks: str | Path,
    seeds: int = 1,
    sandbox: SandboxMode = "auto",
    on_report: Callable[[TaskReport], None] | None = None,
    parameters: Mapping[str, Value] | None = None,
    judge: JudgeChoice = None,
) -> list[TaskReport]:
    """Check these ids, families and folders on the seeds from 0 to `seeds` - 1.

    `on_report` is given each report, in order, as soon as it is ready.
    """
    if not tasks:
        raise UsageError(
            "Name a task, a family or a folder. `dayjob list` shows the built-in ones."
        )
    if not isinstance(seeds, int) or not 1 <= seeds <= MAX_SEEDS:
        raise UsageError(f"seeds is {seeds!r}. Give a whole number from 1 to {MAX_SEEDS}.")
    if sandbox not in get_args(SandboxMode):
        raise UsageError(f"sandbox is {sandbox!r}. Give 'auto' or 'none'.")
    files = dict.fromkeys(file for name in tasks for file in resolve(name))
    values = checked_parameters(find_tasks(files), parameters) if parameters else {}
    chosen = judge_of(judge)
    requests = [
        Request(file=str(file), seeds=seeds, sandbox=sandbox, parameters=values, judge=chosen)
        for file in files
    ]
    return run_to_end(_check_all(requests, on_report))


async def _check_all(
    requests: Sequence[Request], on_report: Callable[[TaskReport], None] | None
) -> list[TaskReport]:
    reports: list[TaskReport] = []
    slots = asyncio.Semaphore(min(core_count(), _MAX_AT_ONCE))
    async with Pool(None) as pool:
        checks = [asyncio.create_task(_check(request, pool, slots)) for request in requests]
        try:
            for check in checks:
                _note_namesake(report := await check, reports)
                reports.append(report)
                if on_report:
                    on_report(report)
        finally:
            for check in checks:
                check.cancel()
            await asyncio.gather(*checks, return_exceptions=True)
    return reports


async def _check(request: Request, pool: Pool, slots: asyncio.Semaphore) -> TaskReport:
    """The two workers' sets have different orders, so that a hook which relies on one shows."""
    budget, load = Budget(), partial(pipeline.load, request)
    try:
        async with slots, pool.alone(hash_seed=1) as first, pool.alone(hash_seed=2) as second:
            first.patience = second.patience = CODE_SECONDS + _GRACE_SECONDS
            seconds, _ = await asyncio.gather(first.run(load, budget), second.run(load, budget))
            if isinstance(seconds, TaskReport):
                return seconds
            first.patience = second.patience = seconds + _GRACE_SECONDS
            traces = await first.run(partial(pipeline.trace_seeds, request), budget)
            if isinstance(traces, TaskReport):
                return traces
            return await second.run(partial(pipeline.check, request, traces), budget)
    except (WorkerLostError, UsageError, InfraError) as error:
        return _report_of_failure(request, error)


def _report_of_failure(request: Request, error: Exception) -> TaskReport:
    sources = Sources(Path(request.file))
    report = TaskReport(task_id=sources.task_id, file=request.file)
    report.skipped.append("All other steps: the task's process was lost.")
    if not isinstance(error, WorkerLostError) or error.status is None:
        report.add("cannot-run", str(error), Place(request.file))
        return report
    own = [each for each in error.frames if Path(each.filename).is_relative_to(sources.file.parent)]
    place = Place(own[0].filename, own[0].lineno or 1) if own else Place(request.file)
    name = own[-1].name.replace("<module>", "The task's top level") if own else "The task's code"
    if error.hung:
        report.add("hangs", f"{name} did not return, and was killed.", place, subject=name)
    else:
        report.add("cannot-run", f"{name} ended its process, with status {error.status}.", place)
    return report


def _note_namesake(report: TaskReport, earlier: Sequence[TaskReport]) -> None:
    if other := next((each for each in earlier if each.task_id == report.task_id), None):
        place = Sources(Path(report.file)).find_name(report.task_id)
        message = f"{other.file} has the id {report.task_id!r} too."
        report.add("duplicate-id", message, place, subject=report.task_id)
