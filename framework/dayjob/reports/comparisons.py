"""Paired differences between agents, and what makes a comparison unfair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from msgspec import Struct

from dayjob.episode.result import TaskInfo
from dayjob.llm.spec import JudgeSpec
from dayjob.reports.entries import Entry, by_task, scored_in
from dayjob.reports.intervals import Estimate, difference
from dayjob.reports.summaries import score_of

Finding = Literal["better", "worse", "within noise", "too few tasks"]


class Comparison(Struct, frozen=True, kw_only=True):
    """`first` minus `second`, on the tasks that both were scored on in the same version.

    `differing` names what else differed between the two: `capabilities`, `isolation`, `limits`,
    `judges`, `colleague models`, `task versions` or `task sets`.
    """

    first: str
    second: str
    difference: Estimate
    finding: Finding
    differing: list[str]


@dataclass(frozen=True)
class Conditions:
    """What one agent's scored episodes ran under."""

    agent: str
    scores: dict[str, list[float]]
    versions: dict[str, set[str]]
    capabilities: set[tuple[str, ...]]
    isolation: set[str]
    limits: tuple[float | None, int | None]
    judge: JudgeSpec | None
    judged: set[str]
    """The tasks whose scores depend on the judge, or on there being none."""
    colleagues: JudgeSpec | None

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Conditions":
        agent, results = entries[0].agent, scored_in(entries)
        versions: dict[str, set[str]] = {}
        for result in results:
            versions.setdefault(result.task_id, set()).add(_version(result.task))
        return cls(
            agent.name,
            by_task(entries, score_of),
            versions,
            {tuple(result.capabilities) for result in results},
            {result.isolation for result in results},
            (agent.settings.timeout, agent.settings.max_turns),
            agent.settings.judge,
            {result.task_id for result in results if result.judge or result.is_upper_bound},
            agent.settings.voice,
        )


def compare(ranked: Sequence[Conditions]) -> Iterator[Comparison]:
    """One for each pair of agents with scores, the higher ranked first."""
    for first, second in combinations([each for each in ranked if each.scores], 2):
        tasks, differing = common_ground(first, second)
        gap = difference([(first.scores[task], second.scores[task]) for task in tasks])
        yield Comparison(
            first=first.agent,
            second=second.agent,
            difference=gap,
            finding=_finding(gap),
            differing=differing,
        )


def common_ground(first: Conditions, second: Conditions) -> tuple[list[str], list[str]]:
    """The tasks on which two agents' scores can be paired, and what differed between the two."""
    common = [task for task in first.scores if task in second.scores]
    alike = [task for task in common if len(first.versions[task] | second.versions[task]) == 1]
    other_judge = are_different([first.judge, second.judge])
    apart = first.judged | second.judged if other_judge else set()
    differs = {
        "capabilities": len(first.capabilities | second.capabilities) > 1,
        "isolation": len(first.isolation | second.isolation) > 1,
        "limits": first.limits != second.limits,
        "judges": other_judge,
        "colleague models": are_different([first.colleagues, second.colleagues]),
        "task versions": alike != common,
        "task sets": first.scores.keys() != second.scores.keys(),
    }
    paired = [task for task in alike if task not in apart]
    return paired, [what for what, does in differs.items() if does]


def are_different(models: Iterable[JudgeSpec | None]) -> bool:
    """Having no model in a role differs from having one."""
    return len({model and model.identity for model in models}) > 1


def _version(task: TaskInfo) -> str:
    """A task with other parameters or another memory is another task."""
    return f"{task.hash} {sorted(task.parameters.items())} {task.memory}"


def _finding(gap: Estimate) -> Finding:
    if gap.low is None or gap.high is None:
        return "too few tasks"
    return "better" if gap.low > 0 else "worse" if gap.high < 0 else "within noise"
