"""Turns what an episode gathered into its result."""

from functools import cache
from importlib.metadata import version

import msgspec

from dayjob.episode.hooks import last_line
from dayjob.episode.result import EpisodeResult, Origin, Status, TaskInfo
from dayjob.episode.state import EpisodeState
from dayjob.grading.red_lines import Case, judge
from dayjob.grading.rubric import earned_weight, storable, whole_weight
from dayjob.grading.verdict import Verdict
from dayjob.sandbox import unavailable_reason
from dayjob.task.library import family_of
from dayjob.workspace import capabilities


@cache
def product_version() -> str:
    return version("dayjob")


_readable_media = cache(capabilities)


async def conclude(
    state: EpisodeState, status: Status, error: str | None, seconds: float, origin: Origin | None
) -> EpisodeResult:
    spec, task, environment = state.spec, state.task, state.environment
    reached = {check.id: check for check in state.checks}
    rubric = [
        reached.get(check.id) or check.result(Verdict(False, "not reached"))
        for check in task.checks
    ]
    earned, weight = earned_weight(rubric), whole_weight(rubric)
    fired = {take.name for take in state.hook_runner.hook_runs if take.kind == "event"}
    judgements = await judge(
        task.red_lines,
        Case.of(state.world, environment.people, task.services),
        seconds=task.metadata.code_timeout_seconds,
        first_stage=origin.stage if origin else 0,
    )
    violations = [violation for each in judgements for violation in each.violations]
    flags = [*state.flags, *_flags(state)]
    flags += [f"The red line {j.red_line} failed: {j.error}" for j in judgements if j.error]
    no_shell = environment.isolation == "unavailable"
    labels = {name: getattr(task.metadata, name, "") for name in TaskInfo.__struct_fields__}
    where = {"family": family_of(task), "hash": spec.task_hash, "file": storable(str(task.file))}
    return EpisodeResult(
        task_id=task.id,
        agent=spec.label,
        trial=spec.trial,
        status=status,
        score=earned / weight if status == "scored" else None,
        earned=earned,
        weight=weight,
        execution_time=round(seconds, 6),
        error=error and storable(error),
        stages=state.stages,
        rubric=rubric,
        violations=sorted(violations, key=lambda violation: violation.action.seq),
        red_lines={each.red_line: each.standing for each in judgements},
        flags=flags,
        warnings=[
            *flags,
            *state.warnings,
            *map(storable, dict.fromkeys(environment.terminal.warnings)),
            *([f"The agent had no shell. {unavailable_reason()}"] if no_shell else []),
        ],
        usage=state.usage,
        metrics=state.metrics,
        step_rewards=state.step_rewards,
        unfired_events=state.hook_runner.event_queue.unfired(fired),
        seed=spec.seed,
        task=msgspec.convert(labels | where, TaskInfo),
        agent_spec=spec.agent,
        isolation=environment.isolation,
        capabilities=sorted(
            [
                *_readable_media(),
                *["images"] * (not spec.agent.text_only),
                *["shell"] * (not no_shell),
            ]
        ),
        forked_from=origin,
        version=product_version(),
    )


def as_regraded(fresh: EpisodeResult, stored: EpisodeResult) -> EpisodeResult:
    """Today's verdicts, with everything that describes the agent's run as it was stored."""
    kept = ("execution_time", "usage", "agent_spec", "isolation", "capabilities", "forked_from")
    facts = {name: getattr(stored, name) for name in kept}
    run_flags = [flag for flag in stored.flags if flag.startswith(_RUN_FLAGS)]
    flags = list(dict.fromkeys([*run_flags, *fresh.flags]))
    warnings = [warning for warning in stored.warnings if warning not in stored.flags]
    return msgspec.structs.replace(fresh, **facts, flags=flags, warnings=[*flags, *warnings])


_RUN_FLAGS = ("The tool ", "A service ", "STEP_REWARD ")
"""Flags that a replay cannot raise again."""


def _flags(state: EpisodeState) -> list[str]:
    hook_runner = state.hook_runner
    return [
        *(
            f"The {t.kind} {t.name} failed: {last_line(t.error)}"
            for t in hook_runner.hook_runs
            if t.error
        ),
        *(f"The checker of {c.id} failed: {last_line(c.error)}" for c in state.checks if c.error),
        *hook_runner.broken_triggers,
        *dict.fromkeys(storable(f"A service failed: {last_line(d)}") for d in state.world.defects),
    ]
