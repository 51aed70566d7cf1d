"""Give each served episode a trial in an ordinary run."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from dayjob.agents.base import AgentSpec
from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import Session
from dayjob.llm.transcript import Usage
from dayjob.runs.agents import NamedAgent
from dayjob.runs.folder import Run
from dayjob.runs.launch import settings_of, spec_maker, store
from dayjob.runs.options import Options
from dayjob.runs.ownership import fresh_folder, owning, writing_to
from dayjob.runs.plan import Job, extend
from dayjob.runs.record import RunAgent
from dayjob.task.definition import Task


class Recording:
    """Get one from `recording`. An episode that its client leaves stays in the run, unscored."""

    def __init__(self, run: Run, tasks: Sequence[Task], name: str, options: Options) -> None:
        entrant = NamedAgent(RunAgent(spec=AgentSpec(kind="external", name=name)))
        [self.label] = extend(run, tasks, [entrant], 0, settings_of(options)).agents
        store(run, tasks)
        self.folder = run.folder
        self._run = run
        self._spec_of = spec_maker(run, options, tasks, lambda _: None)
        self._unused = [
            Job(slot.agent, slot.task_id, slot.trial)
            for slot in run.slots()
            if slot.agent == self.label and is_unused(run.result(slot))
        ]

    @asynccontextmanager
    async def episode(self, task: Task, seed: int | None = None) -> AsyncIterator[Session]:
        """The next trial of `task`, with its first stage open. `seed` replaces the trial's own."""
        job = self._next_job(task.id)
        spec = self._spec_of(job)
        session = Session(spec if seed is None else msgspec.structs.replace(spec, seed=seed))
        session.episode.usage = Usage(cost_usd=None)
        try:
            async with session:
                yield session
        finally:
            if is_unused(session.result):
                self._unused.append(job)

    def _next_job(self, task_id: str) -> Job:
        if job := next((each for each in self._unused if each.task_id == task_id), None):
            self._unused.remove(job)
            return job
        planned = self._run.record.planned[self.label]
        planned[task_id] += 1
        with writing_to(self.folder):
            self._run.record.write(self.folder)
        return Job(self.label, task_id, planned[task_id])


@contextmanager
def recording(
    tasks: Sequence[Task], out: str | Path | None, name: str, **settings: Any
) -> Iterator[Recording]:
    """Own the run `out`, or a fresh one. `name` is the agent's name in its results.

    `settings` are `seed`, `timeout`, `max_turns` and `sandbox`, as for `dayjob.run`.
    """
    options = Options.of(settings)
    with owning(Path(out).expanduser() if out else fresh_folder()) as run:
        yield Recording(run, tasks, name, options)


def is_unused(result: EpisodeResult | None) -> bool:
    """Clients connect just to list the tools. That must not count as a trial they gave up."""
    if result is None:
        return False
    return result.status == "interrupted" and not result.usage.turns and not result.stages
