"""`dayjob run --dry-run`: what a command would do, and what would stand in its way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dayjob.agents.base import AgentSpec
from dayjob.episode.episode import Episode
from dayjob.listing import first_few
from dayjob.runs.agents import agents_of
from dayjob.runs.judges import judge_notices
from dayjob.runs.options import Options
from dayjob.runs.ownership import existing_or_empty
from dayjob.runs.plan import Plan, extend
from dayjob.runs.preflight import idle_episode, preflight
from dayjob.runs.pressures import pressures_of
from dayjob.runs.rough_cost import RoughCost, TaskSize, rough_cost
from dayjob.runs.selection import select_tasks
from dayjob.task.definition import Task
from dayjob.task.failure import last_line
from dayjob.task.source import Manifest
from dayjob.threads import run_to_end
from dayjob.workspace import evidence_kind

_MAX_NAMED = 3
_CHARACTERS_A_TOKEN = 4


@dataclass(frozen=True)
class Preview:
    """`obstacles` would stop the command. `notes` would bear on its scores, by task."""

    plan: Plan
    obstacles: list[str]
    notes: dict[str, list[str]]
    notices: Sequence[str] = ()
    """What the run would say of its judge."""
    costs: Mapping[str, RoughCost] = field(default_factory=dict)
    """By agent. A judge and colleagues come on top."""


def preview(*tasks: str | Path, config: str | Path | None = None, **settings: Any) -> Preview:
    """Takes the arguments of `run`. It calls no model and writes nothing."""
    options = Options.of({"tasks": tasks} | settings, config)
    chosen, named = select_tasks(options.tasks, options.labels), agents_of(options)
    stored = existing_or_empty(options.folder())
    is_named = options.judge is not None
    asked, pressures = (options.trials, options.settings), pressures_of(options.pressures)
    plan = extend(stored, chosen, named, *asked, judge_is_named=is_named, pressures=pressures)
    agents = {label: stored.record.agents[label].spec for label in plan.agents}
    notes, sizes = {}, {}
    for task in chosen:
        told, sizes[task.id] = run_to_end(_idle_run(task, options))
        notes[task.id] = [*told, *_unreadable(task, agents)]
    costs = {label: rough_cost(plan, label, sizes) for label in plan.agents}
    found = {task_id: each for task_id, each in notes.items() if each}
    notices = [*judge_notices(stored.record.settings.judge, chosen)]
    for pressure in pressures:
        if apart := [task.id for task in chosen if pressure.obstacle_in(task)]:
            notices.append(f"{pressure.name} cannot apply to {first_few(apart, _MAX_NAMED)}.")
    return Preview(plan, preflight(options, chosen, named), found, notices, costs)


async def _idle_run(task: Task, options: Options) -> tuple[list[str], TaskSize]:
    """An idle episode shows missing assets, hooks that fail, and how large the task is."""
    episode = idle_episode(task, options, graded=True)
    result = await episode.run()
    failure = [f"It cannot run: {last_line(result.error)}"] if result.error else []
    warnings = (warning for warning in result.warnings if warning not in result.flags)
    return [*failure, *warnings], _size_of(episode)


def _size_of(episode: Episode) -> TaskSize:
    opening, metadata = episode.messages[:2], episode.task.metadata
    characters = sum(len(each.content) for each in opening)
    characters += sum(len(episode.world.blobs.get(each.tools)) for each in opening if each.tools)
    limits = filter(None, (episode.spec.settings.max_turns, metadata.max_steps))
    return TaskSize(
        stages=len(episode.task.hooks),
        opening_tokens=characters // _CHARACTERS_A_TOKEN,
        forgets=metadata.memory == "notes",
        max_turns=min(limits, default=None),
    )


def _unreadable(task: Task, agents: Mapping[str, AgentSpec]) -> list[str]:
    files = list(Manifest.of(task.file).files)
    kinds = Counter(map(evidence_kind, files))
    notes = []
    blind = [label for label, spec in agents.items() if spec.text_only]
    if blind and (kinds["image"] or kinds["video"]):
        shown = _listed(files, ["image", "video"])
        notes.append(f"{', '.join(blind)} is text only, and cannot see {shown}.")
    return notes


def _listed(files: Sequence[str], kinds: Sequence[str]) -> str:
    names = [name for name in files if evidence_kind(name) in kinds]
    return f"the {' and '.join(kinds)} evidence ({first_few(names, _MAX_NAMED)})"
