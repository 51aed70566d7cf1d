"""Fit a command into a run's record, and find the episodes that are left to run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from dayjob.episode.outcome import product_version
from dayjob.errors import UsageError
from dayjob.runs.agents import NamedAgent, identity, is_same
from dayjob.runs.folder import Run
from dayjob.runs.names import agent_label, folder_name
from dayjob.runs.record import ForkPoint, RunSettings, RunTask
from dayjob.task.definition import Task
from dayjob.task.source import Manifest

_MAX_NAMED = 8


@dataclass(frozen=True, slots=True)
class Job:
    agent: str
    task_id: str
    trial: int


@dataclass
class Plan:
    """The episodes that one command asks for. `pending` are those without a score."""

    agents: list[str]
    tasks: list[str]
    trials: int
    pending: list[Job] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.agents) * len(self.tasks) * self.trials

    def jobs(self) -> Iterator[Job]:
        """Trial by trial, so that a run which stops early still compares like with like."""
        for trial in range(1, self.trials + 1):
            yield from (Job(agent, task, trial) for task in self.tasks for agent in self.agents)


def extend(
    run: Run,
    tasks: Sequence[Task],
    entrants: Sequence[NamedAgent],
    trials: int,
    settings: RunSettings,
    fork: ForkPoint | None = None,
) -> Plan:
    """Add the command to `run.record`, in memory. Raises rather than mix unlike results."""
    record = run.record
    if record.settings != settings and _has_scores(run):
        raise UsageError(_other_settings(run, settings))
    record.settings = settings
    for task in tasks:
        _add_task(run, task, fork)
    labels = list(dict.fromkeys(_add_agent(run, entrant) for entrant in entrants))
    for label in labels:
        planned = record.planned.setdefault(label, {})
        planned |= {task.id: max(trials, planned.get(task.id, 0)) for task in tasks}
    record.versions = list(dict.fromkeys([*record.versions, product_version()]))
    plan = Plan(labels, [task.id for task in tasks], trials)
    for job in plan.jobs():
        result = run.result(run.slot(job.agent, job.task_id, job.trial))
        if result is None or result.status != "scored":
            plan.pending.append(job)
    return plan


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """How two sets of files, each by digest, differ."""
    changed = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    verbs = {(True, True): "changed", (False, True): "is new", (True, False): "is gone"}
    named = [f"{name} {verbs[name in old, name in new]}" for name in changed[:_MAX_NAMED]]
    more = [f"and {len(changed) - _MAX_NAMED} more"] if len(changed) > _MAX_NAMED else []
    return ", ".join([*named, *more])


def _add_task(run: Run, task: Task, fork: ForkPoint | None) -> None:
    tasks, manifest = run.record.tasks, Manifest.of(task.file)
    old = tasks.get(task.id)
    if old and (old.hash, old.fork) != (manifest.hash, fork) and _has_scores(run, task_id=task.id):
        if old.fork != fork:
            raise UsageError(
                f"{run.folder} has episodes of {task.id} that began at another point. "
                "Give another --out."
            )
        changes = differences(Manifest.stored(old.hash, run.blobs).files, manifest.files)
        raise UsageError(
            f"The task {task.id} was edited after {run.folder} began: {changes}. Give another "
            "--out. If only its rubric changed, `dayjob regrade` carries the episodes over."
        )
    taken = (each.folder for each in tasks.values())
    folder = old.folder if old else folder_name(task.id, task.id.encode(), taken)
    tasks[task.id] = RunTask(folder=folder, hash=manifest.hash, file=str(task.file), fork=fork)


def _add_agent(run: Run, entrant: NamedAgent) -> str:
    agents, new = run.record.agents, entrant.agent
    if entrant.alias is None:
        known = (label for label, old in agents.items() if is_same(old, new))
        label = next(known, None) or agent_label(new.spec, identity(new.spec), agents)
    else:
        others = ["idle", "reference", *(label for label in agents if label != entrant.alias)]
        if (label := entrant.alias) != folder_name(label, b"", others):
            raise UsageError(
                f"The alias {label!r} is taken, or is no folder's name. "
                "Use letters, digits, dots and hyphens."
            )
    old = agents.get(label, new)
    if not is_same(old, new) and (run.record.planned.get(label) is None or _has_scores(run, label)):
        raise UsageError(f"The alias {label} stands for other settings already. Choose another.")
    if old.files != new.files and _has_scores(run, label):
        raise UsageError(
            f"The script {Path(new.spec.name).name} was edited after {run.folder} began: "
            f"{differences(old.files, new.files)}. Give another --out, or another file name."
        )
    agents[label] = new
    return label


def _has_scores(run: Run, agent: str | None = None, task_id: str | None = None) -> bool:
    slots = (s for s in run.slots() if agent in (None, s.agent) and task_id in (None, s.task_id))
    return any(result and result.status == "scored" for result in map(run.result, slots))


def _other_settings(run: Run, settings: RunSettings) -> str:
    old, new = msgspec.structs.asdict(run.record.settings), msgspec.structs.asdict(settings)
    changes = [
        f"--{key.replace('_', '-')} was {_shown(old[key])} and is now {_shown(new[key])}"
        for key in old
        if old[key] != new[key]
    ]
    return f"{run.folder} has other settings: {', '.join(changes)}. Restore them, or change --out."


def _shown(value: object) -> str:
    return "not set" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
