"""Give each served episode a trial in an ordinary run."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from dayjob.agents.base import AgentSpec
from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import Session
from dayjob.episode.settings import Settings
from dayjob.llm.transcript import Usage
from dayjob.runs.agents import NamedAgent
from dayjob.runs.folder import Run, Slot
from dayjob.runs.launch import episode_spec, store
from dayjob.runs.options import Options
from dayjob.runs.ownership import owning, writing_to
from dayjob.runs.plan import extend
from dayjob.runs.record import RunAgent
from dayjob.task.definition import Task


class Recording:
    """Get one from `recording`. An episode that its client leaves stays in the run, unscored."""

    def __init__(self, run: Run, tasks: Sequence[Task], name: str, settings: Settings) -> None:
        agent = NamedAgent(RunAgent(spec=AgentSpec(kind="external", name=name)))
        [self.label] = extend(run, tasks, [agent], 0, settings).agents
        store(run, tasks)
        self.folder, self._run = run.folder, run
        slots = (slot for slot in run.slots() if slot.agent == self.label)
        self._unused = [slot for slot in slots if is_unused(run.result(slot))]

    @asynccontextmanager
    async def episode(self, task: Task, seed: int | None = None) -> AsyncIterator[Session]:
        """The next trial of `task`, with its first stage open. `seed` replaces the trial's own."""
        slot = self._next_slot(task.id)
        session = Session(episode_spec(self._run, slot, task, self._run.record.settings, seed))
        session.episode.usage = Usage(cost_usd=None)
        try:
            async with session:
                yield session
        finally:
            if is_unused(session.result):
                self._unused.append(slot)

    def _next_slot(self, task_id: str) -> Slot:
        if slot := next((each for each in self._unused if each.task_id == task_id), None):
            self._unused.remove(slot)
            return slot
        planned = self._run.record.planned[self.label]
        planned[task_id] += 1
        with writing_to(self.folder):
            self._run.record.write(self.folder)
        return self._run.slot(self.label, task_id, planned[task_id])


@contextmanager
def recording(
    tasks: Sequence[Task], out: str | Path | None, name: str, **settings: Any
) -> Iterator[Recording]:
    """Own the run `out`, or a fresh one. `name` is the agent's name in its results.

    `settings` are those of `Settings`, as for `dayjob.run`.
    """
    options = Options.of(settings | {"out": out})
    with owning(options.folder()) as run:
        yield Recording(run, tasks, name, options.settings)


def is_unused(result: EpisodeResult | None) -> bool:
    """Clients connect just to list the tools. That must not count as a trial they gave up."""
    if result is None:
        return False
    return result.status == "interrupted" and not result.usage.turns and not result.stages
