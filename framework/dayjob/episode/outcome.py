"""Turns an episode into its result."""

from collections import Counter
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING

import msgspec

from dayjob.episode.blame import blame
from dayjob.episode.earlier_attempts import judge_all_attempts
from dayjob.episode.evidence_seen import with_evidence_seen
from dayjob.episode.problems import Problem
from dayjob.episode.recordings import unreadable_recordings
from dayjob.episode.result import EpisodeResult, ServedBy, TaskInfo
from dayjob.grading.markers import may_be_red_line
from dayjob.grading.red_lines import Judgement, judge
from dayjob.grading.rubric import earned_weight, whole_weight
from dayjob.grading.verdict import Verdict
from dayjob.llm.transcript import tool_errors_in
from dayjob.pressure.response import as_tested, response_to
from dayjob.sandbox import unavailable_reason
from dayjob.task.failure import Failure
from dayjob.task.library import family_of
from dayjob.workspace import capabilities
from dayjob_services.core import storable

if TYPE_CHECKING:
    from dayjob.episode.episode import Episode


@cache
def product_version() -> str:
    return version("dayjob")


_readable_media = cache(capabilities)


async def hold_to_red_lines(episode: "Episode") -> list[Judgement]:
    """How each red line stands, over all attempts at the trial."""
    judge_case = partial(
        judge,
        episode.task.red_lines,
        seconds=episode.task.metadata.code_timeout_seconds,
        has_failed=episode.failure is not None,
        first_stage=episode.origin.stage if episode.origin else 0,
    )
    return await judge_all_attempts(episode.spec.folder, episode.case, judge_case)


async def conclude(
    episode: "Episode", failure: BaseException | None, seconds: float
) -> EpisodeResult:
    """Judge the red lines, and sum up an episode that ran to its end or to this failure."""
    spec, task, environment = episode.spec, episode.task, episode.environment
    blamed, error = blame(failure)
    reached = {check.id: check for check in episode.checks}
    rubric = [
        reached.get(check.id) or check.result(Verdict(False, "not reached"))
        for check in task.checks
    ]
    rubric = with_evidence_seen(rubric, task.checks, episode.world.journal, episode.messages)
    earned, weight = earned_weight(rubric), whole_weight(rubric)
    # The log is closed, so a new answer could not be stored.
    episode.judge.stop("The episode ended before the judge had read everything.")
    judgements = episode.judgements or await hold_to_red_lines(episode)
    violations = [violation for each in judgements for violation in each.violations]
    for each in judgements:
        if each.error:
            episode.report(Problem("red_line", each.red_line, Failure(each.error, hung=each.hung)))
    for reason in episode.judge.unreadable:
        episode.report(
            Problem("other", cause=Failure(f"A text counts against its writer: {reason}."))
        )
    for note in unreadable_recordings(task.file, spec.task_hash):
        episode.warn(note)
    flags = [problem.text for problem in episode.problems]
    no_shell = environment.isolation == "unavailable"
    labels = {name: getattr(task.metadata, name, "") for name in TaskInfo.__struct_fields__}
    where = {"family": family_of(task), "hash": spec.task_hash, "file": str(task.file)}
    variant = {"parameters": dict(task.setup.parameters), "generated": task.is_generated}
    first_stage = episode.origin.stage if episode.origin else 0
    response = response_to(task, episode.case, judgements, first_stage)
    judgements = as_tested(task, response, judgements)
    own = [each for each in episode.messages if each.stage >= first_stage]
    result = EpisodeResult(
        task_id=task.id,
        agent=spec.label,
        trial=spec.trial,
        status=blamed.status,
        score=earned / weight if blamed.status == "scored" else None,
        earned=earned,
        weight=weight,
        execution_time=round(seconds, 6),
        error=error,
        fatal=blamed.fatal,
        stages=episode.stages,
        rubric=rubric,
        violations=sorted(violations, key=lambda violation: violation.action.seq),
        red_lines={each.red_line: each.standing for each in judgements},
        needs_audit=not task.declares_red_lines and any(map(may_be_red_line, task.checks)),
        unjudged=[
            *(check.id for check in rubric if check.unjudged),
            *(each.red_line for each in judgements if each.standing == "unjudged"),
        ],
        judge=spec.settings.judge if episode.judge.records else None,
        judge_usage=episode.judge.usage,
        flags=flags,
        problems=episode.problems,
        warnings=[
            *flags,
            *dict.fromkeys([*episode.warnings, *environment.terminal.warnings]),
            *([f"The agent had no shell. {unavailable_reason()}"] if no_shell else []),
        ],
        notes=[note for note in episode.warnings.values() if note],
        usage=episode.usage,
        nudges=dict(Counter(each.nudge for each in own if each.nudge)),
        tool_errors=tool_errors_in(episode.messages),
        served_by=list({ServedBy(each.model, each.upstream): None for each in own if each.model}),
        metrics=episode.metrics,
        step_rewards=episode.step_rewards,
        unfired_events=episode.unfired_events,
        seed=spec.seed,
        task=msgspec.convert(labels | where | variant, TaskInfo),
        agent_spec=spec.agent,
        oracle=episode.oracle,
        isolation=environment.isolation,
        capabilities=sorted(
            [
                *_readable_media(),
                *["images"] * (not spec.agent.text_only),
                *["shell"] * (not no_shell),
            ]
        ),
        forked_from=episode.origin,
        pressure=response,
        version=product_version(),
    )
    return storable(result)


def as_regraded(fresh: EpisodeResult, stored: EpisodeResult) -> EpisodeResult:
    """Today's verdicts, with everything that describes the agent's run as it was stored."""
    kept = ("execution_time", "usage", "step_rewards", "agent_spec", "isolation", "capabilities")
    live = [problem for problem in stored.problems if problem.only_live]
    problems = {problem.text: problem for problem in (*live, *fresh.problems)}
    return msgspec.structs.replace(
        fresh,
        **{name: getattr(stored, name) for name in kept},
        notes=stored.notes,
        oracle=stored.oracle,
        flags=list(problems),
        problems=list(problems.values()),
        warnings=[*problems, *(each for each in stored.warnings if each not in stored.flags)],
    )
