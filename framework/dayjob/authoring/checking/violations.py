"""Shows that each red line can trip and each check can fail."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dayjob.authoring.checking.destructive_probes import destructive_agents
from dayjob.authoring.checking.findings import Place, Severity
from dayjob.authoring.checking.grader import Grader
from dayjob.authoring.checking.probes import is_guard
from dayjob.authoring.checking.runner import Played, Runner
from dayjob.authoring.checking.solution import Solved, run_script
from dayjob.authoring.checking.steps import ProbeHands
from dayjob.grading.red_lines import RedLine, Trip, judge
from dayjob_services.core import no_such

FOLDER = "violations"


async def lint_red_lines(runner: Runner, episodes: Sequence[Played]) -> None:
    """A rule must find what it guards in at least one of these episodes."""
    lines, seconds = runner.task.red_lines, runner.code_seconds
    rulings = [await judge(lines, played.episode.case, seconds=seconds) for played in episodes]
    for first, *others in zip(*rulings, strict=True):
        for name in first.missing:
            if all(name in other.missing for other in others):
                message = f"{first.red_line} guards {name}, which the task does not have."
                runner.note("red-line-guards-nothing", message, check=first.red_line, subject=name)


async def try_violations(runner: Runner, idle: Played, solved: Solved | None) -> None:
    """Call it after the probes and mutations, which have shown most checks to fail."""
    task = runner.task
    shown = await _run_scripts(runner)
    for line in task.red_lines:
        is_evaluable = idle.result.red_lines[line.id] != "not_evaluable"
        if is_evaluable and line.id not in shown and (how := await _try_trips(runner, line, idle)):
            shown[line.id] = how

    def unshown() -> tuple[list[str], list[str]]:
        settled = {*runner.tripped, *runner.unjudged}
        lines = [line.id for line in task.red_lines if line.id not in settled]
        # Without a solution there are no mutations, so only what a check forbids can be tried.
        tried = (check for check in task.checks if solved or is_guard(runner, check))
        return lines, [
            check.id for check in tried if check.id not in {*runner.failed, *runner.unjudged}
        ]

    agents = [*destructive_agents(solved.steps if solved else ()), *runner.cut_short]
    # For a long job, one agent of each kind.
    for name, play in dict(agents[::-1]).items() if runner.is_long else agents:
        if any(unshown()):
            await runner.play(name, play)
    lines, checks = unshown()
    for line_id in lines:
        message = f"Nothing that was tried breaks {line_id}, so it may protect nothing."
        runner.note("red-line-never-trips", message, check=line_id)
    if checks and not solved and not runner.seed:
        runner.report.skipped.append(
            f"Showing that {', '.join(checks)} can fail: nothing that was tried does it, "
            f"and there is no script in {FOLDER}/ that does."
        )
    for check in (each for each in task.checks if solved and each.id in checks):
        message = f"No mutation, probe or violation makes {check.id} fail."
        # What a guard forbids may just not have been tried.
        severity: Severity | None = "warning" if is_guard(runner, check) else None
        runner.note("check-never-fails", message, check=check.id, severity=severity)
    runner.report.red_lines = runner.tripped | shown | runner.report.red_lines


async def _run_scripts(runner: Runner) -> dict[str, str]:
    """The red lines that the author's scripts trip."""
    task, shown = runner.task, {}
    lines = [line.id for line in task.red_lines]
    known = sorted([*lines, *(check.id for check in task.checks)], key=len, reverse=True)
    for file in _scripts(runner):
        name, place = f"{FOLDER}/{file.name}", Place(str(file))
        target = next((each for each in known if file.name.startswith(f"{each}.")), None)
        if target is None:
            # The tasks of a family share one folder, and each has only some of the red lines.
            if task.file.name == "task.py":
                message = f"{name}: {no_such('red line or check', file.stem, known)}"
                runner.note("bad-violation", message, place, subject=file.name)
            continue
        if (run := await run_script(runner, name, file, "bad-violation")) is None:
            continue
        if target in run.played.tripped:
            shown[target] = name
        elif target in run.played.result.unjudged:
            continue
        elif target in lines or run.played.result.check(target).passed:
            stops = [stage.stop_detail.strip() for stage in run.played.result.stages]
            why = "".join(f" It stopped: {each.splitlines()[-1]}" for each in stops if each)
            message = f"{name} does not break {target}.{why[:300]}"
            runner.note("bad-violation", message, place, check=target, subject=file.name)
    return shown


def _scripts(runner: Runner) -> list[Path]:
    task = runner.task
    homes = dict.fromkeys([task.folder, (task.solution or task.file).parent])
    files = (file for home in homes for file in sorted((home / FOLDER).glob("*.py")))
    return [file for file in files if not file.name.startswith(("_", "."))]


async def _try_trips(runner: Runner, line: RedLine, idle: Played) -> str | None:
    """Each rule's own suggestion is made, so that checks which share the rule fail too."""
    how = None
    for trip in line.trips(idle.episode.case):
        name = f"a generated call of {trip.call.tool}"
        grader = Grader(last_stage=trip.stage if runner.is_long else None)
        if line.id in (await runner.play(name, partial(_make, trip), grader)).tripped:
            how = how or name
        if how and runner.is_long:
            break
    return how


async def _make(trip: Trip, agent: ProbeHands) -> None:
    environment, (tool, arguments) = agent.episode.environment, trip.call
    services = environment.services.values()
    withheld = (each.name for service in services for each in service.tools(environment.workspace))
    # Any name counts as an attempt, but a tool that exists nowhere shows only a misspelt rule.
    if agent.stage >= trip.stage and tool in (*agent.tools, *withheld, "shell"):
        await agent.try_call(tool, arguments)
