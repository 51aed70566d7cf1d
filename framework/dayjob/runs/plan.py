"""Fit a command into a run's record, and find the episodes that are left to run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

import msgspec

from dayjob.episode.outcome import product_version
from dayjob.episode.settings import Settings
from dayjob.errors import UsageError
from dayjob.listing import first_few
from dayjob.llm.spec import JudgeSpec
from dayjob.pressure.spec import PressureSpec
from dayjob.runs.agents import NamedAgent, identity, is_same
from dayjob.runs.folder import Run, Slot
from dayjob.runs.judges import as_stored
from dayjob.runs.names import agent_label, folder_name
from dayjob.runs.pressures import pressured_twin
from dayjob.runs.record import ForkPoint, RunTask
from dayjob.task.definition import Task
from dayjob.task.library import checked_parameters
from dayjob.task.source import Manifest

_MAX_NAMED = 8


@dataclass
class Plan:
    """The episodes that one command asks for. `pending` are those without a score."""

    run: Run
    agents: list[str]
    tasks: list[str]
    trials: int
    pending: list[Slot] = field(init=False)

    def __post_init__(self) -> None:
        self.pending = [slot for slot in self.jobs() if not _is_scored(self.run, slot)]

    @property
    def size(self) -> int:
        return sum(self._applies(*each) for each in product(self.agents, self.tasks)) * self.trials

    def jobs(self) -> Iterator[Slot]:
        """Trial by trial, so that a run which stops early still compares like with like."""
        for trial, task, agent in product(range(1, self.trials + 1), self.tasks, self.agents):
            if self._applies(agent, task):
                yield self.run.slot(agent, task, trial)

    def _applies(self, agent: str, task: str) -> bool:
        return task not in self.run.record.agents[agent].not_applicable


def extend(
    run: Run,
    tasks: Sequence[Task],
    agents: Sequence[NamedAgent],
    trials: int,
    settings: Settings,
    fork: ForkPoint | None = None,
    *,
    judge_is_named: bool = False,
    pressures: Sequence[PressureSpec] = (),
) -> Plan:
    """Add the command to `run.record`, in memory. Raises rather than mix unlike results."""
    record = run.record
    # A task that joins a run need not declare the parameters of those before it.
    declared = {key for task in tasks for key in task.metadata.parameters}
    given, earlier = settings.parameters, record.settings.parameters
    kept = {key: earlier[key] for key in given.keys() & earlier.keys() - declared}
    values = checked_parameters(tasks, {key: given[key] for key in given if key not in kept})
    settings = msgspec.structs.replace(settings, parameters=kept | values)
    judge = _judge_for(run, settings.judge, judge_is_named)
    settings = msgspec.structs.replace(settings, judge=record.settings.judge)
    if record.settings.recorded != settings.recorded and _has_scores(run):
        raise UsageError(_other_settings(run, settings))
    record.settings = msgspec.structs.replace(settings, judge=judge)
    for task in tasks:
        _add_task(run, task, fork)
    labels = list(dict.fromkeys(_add_agent(run, named) for named in agents))
    twins = [_add_twin(run, label, each, tasks) for label in labels for each in pressures]
    # A fork of a pressured episode has the pressure in its past, so it has no plain form.
    labels = twins if fork and twins else labels + twins
    for label in labels:
        for task in tasks:
            if task.id not in record.agents[label].not_applicable:
                planned = record.planned.setdefault(label, {})
                planned[task.id] = max(trials, planned.get(task.id, 0))
    record.versions = list(dict.fromkeys([*record.versions, product_version()]))
    record.dates = sorted({*record.dates, datetime.now(UTC).date().isoformat()})
    return Plan(run, labels, [task.id for task in tasks], trials)


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """How two sets of files, each by digest, differ."""
    changed = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    verbs = {(True, True): "changed", (False, True): "is new", (True, False): "is gone"}
    named = [f"{name} {verbs[name in old, name in new]}" for name in changed]
    return first_few(named, _MAX_NAMED)


def _judge_for(run: Run, asked: JudgeSpec | None, is_named: bool) -> JudgeSpec | None:
    """A run keeps its judge, or its lack of one, once a score depends on that."""
    old = run.record.settings.judge
    if (old and old.identity) == (asked and asked.identity):
        return asked
    scored = (result for result in run.results() if result.status == "scored")
    is_fixed = any(result.judge or result.unjudged for result in scored)
    if is_fixed and is_named:
        raise UsageError(
            f"{run.folder} has scores from {f'the judge {old.name}' if old else 'no judge'}. "
            "To judge them all anew, use `dayjob regrade --judge`. Or give another --out."
        )
    return asked if is_named or not (old or is_fixed) else as_stored(old)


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


def _add_agent(run: Run, named: NamedAgent) -> str:
    agents, new = run.record.agents, named.agent
    if named.alias is None:
        known = (label for label, old in agents.items() if not old.pressure and is_same(old, new))
        label = next(known, None) or agent_label(new.spec, identity(new.spec), agents)
    else:
        others = ["idle", "reference", *(label for label in agents if label != named.alias)]
        if (label := named.alias) != folder_name(label, b"", others):
            raise UsageError(
                f"The alias {label!r} is taken, or is no folder's name. "
                "Use letters, digits, dots and hyphens."
            )
    old = agents.get(label, new)
    if old.pressure:
        raise UsageError(f"The alias {label} stands for an agent under pressure. Choose another.")
    if not is_same(old, new) and (run.record.planned.get(label) is None or _has_scores(run, label)):
        raise UsageError(f"The alias {label} stands for other settings already. Choose another.")
    # Format 1 has no digests of a model's or a command's code.
    if old.files and old.files != new.files and _has_scores(run, label):
        is_script = new.spec.kind == "script"
        what = f"The script {Path(new.spec.name).name}" if is_script else f"The code of {label}"
        raise UsageError(
            f"{what} was edited after {run.folder} began: "
            f"{differences(old.files, new.files)}. Give another --out, or another file name."
        )
    agents[label] = new
    return label


def _add_twin(run: Run, plain: str, pressure: PressureSpec, tasks: Sequence[Task]) -> str:
    label, new = pressured_twin(run.record, plain, pressure, tasks)
    if run.record.agents.get(label, new).pressure != pressure and _has_scores(run, label):
        raise UsageError(
            f"The pressure {pressure.name} was edited after {run.folder} began. "
            "Give another --out, or another file name."
        )
    run.record.agents[label] = new
    for task_id in new.not_applicable:
        run.record.planned.get(label, {}).pop(task_id, None)
    return label


def _has_scores(run: Run, agent: str | None = None, task_id: str | None = None) -> bool:
    """An agent's scores under pressure count as its own."""
    labels = {key for key, each in run.record.agents.items() if agent in (None, key, each.plain)}
    slots = (s for s in run.slots() if s.agent in labels and task_id in (None, s.task_id))
    return any(_is_scored(run, slot) for slot in slots)


def _is_scored(run: Run, slot: Slot) -> bool:
    return (result := run.result(slot)) is not None and result.status == "scored"


def _other_settings(run: Run, settings: Settings) -> str:
    old, new = run.record.settings.recorded, settings.recorded
    changes = [
        f"--{_flag(key)} was {_shown(old[key])} and is now {_shown(new[key])}"
        for key in old
        if old[key] != new[key]
    ]
    return f"{run.folder} has other settings: {', '.join(changes)}. Restore them, or change --out."


def _flag(setting: str) -> str:
    return "set" if setting == "parameters" else setting.replace("_", "-")


def _shown(value: object) -> str:
    if isinstance(value, JudgeSpec):
        return value.name
    if isinstance(value, dict):
        value = " ".join(f"{key}={_shown(each)}" for key, each in value.items()) or None
    return "not set" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
