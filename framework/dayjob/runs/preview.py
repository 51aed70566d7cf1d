"""`dayjob run --dry-run`: what a command would do, and what would stand in its way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dayjob.agents.base import AgentSpec
from dayjob.episode.episode import Episode
from dayjob.episode.spec import EpisodeSpec
from dayjob.listing import first_few
from dayjob.runs.agents import agents_of
from dayjob.runs.options import Options
from dayjob.runs.ownership import existing_or_empty
from dayjob.runs.plan import Plan, extend
from dayjob.runs.preflight import preflight
from dayjob.runs.selection import select_tasks
from dayjob.task.definition import Task
from dayjob.task.failure import last_line
from dayjob.task.source import Manifest
from dayjob.threads import run_to_end
from dayjob.workspace import evidence_kind
from dayjob.workspace.formats import missing_extra
from dayjob.workspace.reading import missing_for

_MAX_NAMED = 3


@dataclass(frozen=True)
class Preview:
    """`obstacles` would stop the command. `notes` would bear on its scores, by task."""

    plan: Plan
    obstacles: list[str]
    notes: dict[str, list[str]]


def preview(*tasks: str | Path, config: str | Path | None = None, **settings: Any) -> Preview:
    """Takes the arguments of `run`. It calls no model and writes nothing."""
    options = Options.of({"tasks": tasks} | settings, config)
    chosen, named = select_tasks(options.tasks, options.labels), agents_of(options)
    stored = existing_or_empty(options.folder())
    plan = extend(stored, chosen, named, options.trials, options.settings)
    agents = {label: stored.record.agents[label].spec for label in plan.agents}
    notes = {
        task.id: [*run_to_end(_idle_run(task, options)), *_unreadable(task, agents)]
        for task in chosen
    }
    found = {task_id: each for task_id, each in notes.items() if each}
    return Preview(plan, preflight(options, chosen, named), found)


async def _idle_run(task: Task, options: Options) -> list[str]:
    """An idle episode shows missing assets, and hooks that fail."""
    idle, settings = AgentSpec(kind="idle"), options.settings
    spec = EpisodeSpec(task=str(task.file), agent=idle, seed=options.seed, settings=settings)
    result = await Episode(spec).run()
    failure = [f"It cannot run: {last_line(result.error)}"] if result.error else []
    return [*failure, *(warning for warning in result.warnings if warning not in result.flags)]


def _unreadable(task: Task, agents: Mapping[str, AgentSpec]) -> list[str]:
    files = list(Manifest.of(task.file).files)
    kinds = Counter(map(evidence_kind, files))
    notes = []
    for kind in ("audio", "video"):
        if obstacle := missing_extra(kind):
            recorded = (name for name in files if evidence_kind(name) == kind)
            if closed := [n for n in recorded if missing_for(kind, (task.folder / n).read_bytes())]:
                notes.append(f"This machine cannot read {_listed(closed, [kind])}. {obstacle}")
    blind = [label for label, spec in agents.items() if spec.text_only]
    if blind and (kinds["image"] or kinds["video"]):
        shown = _listed(files, ["image", "video"])
        notes.append(f"{', '.join(blind)} is text only, and cannot see {shown}.")
    return notes


def _listed(files: Sequence[str], kinds: Sequence[str]) -> str:
    names = [name for name in files if evidence_kind(name) in kinds]
    return f"the {' and '.join(kinds)} evidence ({first_few(names, _MAX_NAMED)})"
