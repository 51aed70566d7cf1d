"""Every step of checking one task, in order."""

import re
from pathlib import Path
from statistics import fmean

from dayjob.authoring.checking import lint
from dayjob.authoring.checking.assets import UnusedAssets, lint_uploads
from dayjob.authoring.checking.findings import Place, TaskReport
from dayjob.authoring.checking.mutations import Mutator
from dayjob.authoring.checking.probes import run_probes
from dayjob.authoring.checking.runner import Bench, Job, StoppedError
from dayjob.authoring.checking.solution import (
    Solved,
    is_replayable,
    run_solution,
    try_harmless_changes,
)
from dayjob.authoring.checking.sources import Sources
from dayjob.authoring.checking.task_facts import Survey
from dayjob.authoring.checking.typos import lint_slips
from dayjob.authoring.checking.violations import lint_red_lines, provoke
from dayjob.authoring.checking.waivers import apply_waivers
from dayjob.episode.state import Budget
from dayjob.errors import UsageError
from dayjob.reports.figures import percent
from dayjob.task.loader import load_task

MAX_MEMORISED = 0.6


async def load(job: Job, _: Budget) -> float | TaskReport:
    """For how long the task's code may run at a time, or the report of one that does not load."""
    try:
        return _bench_for(job).code_seconds
    except UsageError as error:
        return _breach(Sources(Path(job.file)), str(error))


async def trace_seeds(job: Job, _: Budget) -> TaskReport | list[lint.Trace]:
    """The world on each seed, or the report of a task that cannot get that far."""
    bench = _bench_for(job)
    traces = []
    try:
        for seed in range(job.seeds):
            bench.start_seed(seed)
            traces.append(lint.trace_of_world(await lint.rehearse(bench)))
    except StoppedError:
        lint.lint_source(bench)
        lint_slips(bench)
        return _finished(bench, complete=False)
    return traces


async def check(job: Job, traces: list[lint.Trace], _: Budget) -> TaskReport:
    """`traces` come from `trace_seeds` in another process."""
    bench = _bench_for(job)
    lint.lint_source(bench)
    lint_slips(bench)
    unused, first = UnusedAssets(bench), None
    try:
        for seed, trace in enumerate(traces):
            bench.start_seed(seed)
            solved = await _check_seed(bench, trace, unused)
            if first and solved:
                memorised = await bench.replay("the first seed's answers", first.steps)
                bench.report.memorised[seed] = memorised.score
            first = first if seed else solved
        lint.lint_events(bench)
        await unused.report()
    except StoppedError:
        return _finished(bench, complete=False)
    scores = bench.report.memorised.values()
    if scores and bench.sources.has_variants and fmean(scores) >= MAX_MEMORISED:
        message = f"The answers for seed 0 score {percent(fmean(scores))} on the other seeds."
        bench.note("memorisable", message, bench.sources.find("RUBRIC"))
    return _finished(bench, complete=True)


async def _check_seed(bench: Bench, trace: lint.Trace, unused: UnusedAssets) -> Solved | None:
    waiting = await lint.rehearse(bench)
    lint.lint_repeatability(bench, waiting, trace)
    lint.lint_times(bench, waiting)
    lint.lint_event_times(bench, waiting)
    lint.lint_commands(bench, waiting)
    solved = await run_solution(bench, bench.task.solution) if bench.task.solution else None
    episodes = [waiting, solved.played] if solved else [waiting]
    for played in episodes:
        lint_uploads(bench, played, mentions=played is episodes[-1])
        unused.strike(played)
    await lint_red_lines(bench, episodes)
    survey = Survey(bench, waiting, solved.steps if solved else ())
    idle = await run_probes(bench, survey)
    if not bench.seed:
        if any(finding.code == "missing-asset" for finding in bench.report.findings):
            bench.report.skipped.append("The probes lacked the missing files, and may score more.")
        if solved and solved.is_perfect and await is_replayable(bench, solved):
            await try_harmless_changes(bench, solved)
            await Mutator(bench, solved, survey).run()
        else:
            why = "it must pass first" if bench.task.solution else "there is no solution.py"
            bench.report.skipped.append(f"Harmless changes and mutations of the solution: {why}.")
    await provoke(bench, idle, solved)
    return solved


def _bench_for(job: Job) -> Bench:
    task = load_task(job.file)
    return Bench(job, task, Sources(Path(job.file)), TaskReport(task_id=task.id, file=job.file))


def _breach(sources: Sources, error: str) -> TaskReport:
    report = TaskReport(task_id=sources.task_id, file=str(sources.file))
    message = error.removeprefix(f"{sources.file}: ")
    if doubled := re.search(r"duplicate id, ['\"](.+)['\"]\.", message):
        place = sources.find(f'"{doubled[1]}"', f"'{doubled[1]}'", last=True)
        report.add("duplicate-id", message, place, check=doubled[1])
    elif located := re.match(r"(.+?), line (\d+): (.*)", error, re.DOTALL):
        report.add("contract", located[3], Place(located[1], int(located[2])))
    else:
        entry = re.match(r"RUBRIC\S* \((.+?)\) ", message)
        names = [f'"{entry[1]}"', f"'{entry[1]}'"] if entry else []
        place = sources.find(*names, *re.findall(r"^\w+", message))
        report.add("contract", message, place, check=entry[1] if entry else None)
    return report


def _finished(bench: Bench, *, complete: bool) -> TaskReport:
    apply_waivers(bench, complete=complete)
    if not complete:
        if bench.report.passed:
            message = "An episode ended without a score, so the task could not be checked."
            bench.note("cannot-run", message, Place(bench.report.file))
        bench.report.skipped.append("All further steps: the task cannot be played to its end.")
    bench.report.findings.sort(key=lambda finding: finding.severity)
    return bench.report
