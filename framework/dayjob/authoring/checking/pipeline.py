"""Every step of checking one task, in order."""

from pathlib import Path
from statistics import fmean

from dayjob.authoring.checking.assets import UnusedAssets, lint_uploads
from dayjob.authoring.checking.findings import Place, TaskReport
from dayjob.authoring.checking.judge_examples import try_examples
from dayjob.authoring.checking.mutations import Mutator
from dayjob.authoring.checking.probes import run_probes
from dayjob.authoring.checking.regrading import compare_regrade
from dayjob.authoring.checking.reversals import try_reversals
from dayjob.authoring.checking.runner import Request, Runner, StoppedError
from dayjob.authoring.checking.solution import (
    Solved,
    is_replayable,
    run_solution,
    try_harmless_changes,
)
from dayjob.authoring.checking.source_lint import lint_source
from dayjob.authoring.checking.sources import Sources
from dayjob.authoring.checking.task_facts import TaskFacts
from dayjob.authoring.checking.violations import lint_red_lines, try_violations
from dayjob.authoring.checking.visibility import prove_evidence
from dayjob.authoring.checking.waivers import apply_waivers
from dayjob.authoring.checking.world_lint import Trace, lint_events, lint_world, trace_of_world
from dayjob.episode.missing_packages import is_own_module
from dayjob.errors import ContractError, GradingError, UsageError
from dayjob.grading.judge import Judge
from dayjob.listing import first_few
from dayjob.llm.budget import Budget
from dayjob.reports.figures import percent

MAX_MEMORISED = 0.6
_MAX_NAMED = 8


async def load(request: Request, _: Budget) -> float | TaskReport:
    """For how long the task's code may run at a time, or the report of one that does not load."""
    try:
        return Runner(request).code_seconds
    except UsageError as error:
        return _report_of_refusal(Sources(Path(request.file)), error)


async def trace_seeds(request: Request, _: Budget) -> TaskReport | list[Trace]:
    """The world on each seed, or the report of a task that cannot get that far."""
    runner = Runner(request)
    traces = []
    try:
        for seed in range(request.seeds):
            runner.start_seed(seed)
            traces.append(trace_of_world(await runner.wait()))
    except StoppedError:
        lint_source(runner)
        return _finished(runner, complete=False)
    return traces


async def check(request: Request, traces: list[Trace], _: Budget) -> TaskReport:
    """`traces` come from `trace_seeds` in another process."""
    runner = Runner(request)
    lint_source(runner)
    unused, first = UnusedAssets(runner), None
    judge = Judge(request.judge, known=runner.verdicts) if request.judge else None
    try:
        await try_examples(runner, judge)
        for seed, trace in enumerate(traces):
            runner.start_seed(seed)
            solved = await _check_seed(runner, trace, unused, judge)
            if first and solved:
                memorised = await runner.replay("the first seed's answers", first.steps)
                runner.report.memorised[seed] = memorised.score
            first = first if seed else solved
        lint_events(runner)
        await unused.report()
    except GradingError as error:
        runner.note("cannot-run", str(error), Place(runner.report.file))
        return _finished(runner, complete=False)
    except StoppedError:
        return _finished(runner, complete=False)
    scores = runner.report.memorised.values()
    varies = runner.task.is_generated or runner.sources.has_variants
    if scores and varies and fmean(scores) >= MAX_MEMORISED:
        message = f"The answers for seed 0 score {percent(fmean(scores))} on the other seeds."
        runner.note("memorisable", message, runner.sources.find("RUBRIC"))
    return _finished(runner, complete=True)


async def _check_seed(
    runner: Runner, trace: Trace, unused: UnusedAssets, judge: Judge | None
) -> Solved | None:
    waiting = await runner.wait()
    lint_world(runner, waiting, trace)
    solved = await run_solution(runner, runner.task.solution) if runner.task.solution else None
    episodes = [waiting, solved.played] if solved else [waiting]
    for played in episodes:
        lint_uploads(runner, played, mentions=played is episodes[-1])
        unused.mark_used(played)
    if solved and not runner.seed:
        await compare_regrade(runner, solved.played)
    await lint_red_lines(runner, episodes)
    await prove_evidence(runner, solved)
    facts = TaskFacts(runner, waiting, solved.steps if solved else ())
    idle = await run_probes(runner, facts)
    if not runner.seed:
        if any(finding.code == "missing-asset" for finding in runner.report.findings):
            runner.report.skipped.append("The probes lacked the missing files, and may score more.")
        if solved and solved.is_perfect and await is_replayable(runner, solved):
            await try_harmless_changes(runner, solved)
            await Mutator(runner, solved, facts).run()
            if judge:
                await try_reversals(runner, solved, judge)
        else:
            why = "it must pass first" if runner.task.solution else "there is no solution.py"
            runner.report.skipped.append(f"Harmless changes and mutations of the solution: {why}.")
    await try_violations(runner, idle, solved)
    return solved


def _report_of_refusal(sources: Sources, error: UsageError) -> TaskReport:
    report = TaskReport(task_id=sources.task_id, file=str(sources.file))
    if not isinstance(error, ContractError):
        report.add("contract", str(error), Place(report.file))
    elif error.line:
        cause = error.__cause__ or error.__context__
        module = cause.name if isinstance(cause, ModuleNotFoundError) else None
        lacks = module and not is_own_module(module, sources.file.parent)
        code = "missing-package" if lacks else "contract"
        report.add(code, error.reason, Place(error.file, error.line))
    else:
        quoted = [f'"{error.entry}"', f"'{error.entry}'"] if error.entry else []
        place = sources.find(*quoted, error.name, last=error.duplicate)
        code = "duplicate-id" if error.duplicate else "contract"
        report.add(code, error.reason, place, check=error.entry)
    return report


def _finished(runner: Runner, *, complete: bool) -> TaskReport:
    apply_waivers(runner, complete=complete)
    if runner.unjudged:
        runner.report.skipped.append(
            f"What the judge decides in {first_few(runner.unjudged, _MAX_NAMED)}: there is none. "
            "Name one with --judge PROVIDER/NAME."
        )
    if not complete:
        if runner.report.passed:
            message = "An episode ended without a score, so the task could not be checked."
            runner.note("cannot-run", message, Place(runner.report.file))
        runner.report.skipped.append("All further steps: the task cannot be played to its end.")
    runner.report.findings.sort(key=lambda finding: finding.severity)
    return runner.report
