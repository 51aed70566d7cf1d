"""Where served episodes come from, and the run that keeps them."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from dayjob.agents.base import AgentSpec
from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import Session
from dayjob.episode.spec import EpisodeSpec
from dayjob.llm.transcript import Usage
from dayjob.llm.validation import validate
from dayjob.runs.agents import NamedAgent
from dayjob.runs.folder import Run, Slot
from dayjob.runs.judges import judge_notices
from dayjob.runs.launch import episode_spec, store
from dayjob.runs.options import Options
from dayjob.runs.ownership import owning, writing_to
from dayjob.runs.plan import extend
from dayjob.runs.record import RunAgent
from dayjob.task.definition import Task
from dayjob.task.library import checked_parameters

Place = Callable[[], AbstractContextManager[None]]
_Session = TypeVar("_Session", bound=Session)
_log = logging.getLogger(__name__)


class EpisodeSource:
    """Opens any number of episodes at once. Each holds a `place` while it is open.

    With `out`, each is a trial of the agent `name` in that run, which is ours until `close`. One
    that its client leaves stays there, unscored. `settings` are as for `dayjob.run`.
    """

    def __init__(
        self,
        tasks: Sequence[Task],
        name: str,
        out: str | Path | None,
        place: Place = nullcontext,
        /,
        **settings: Any,
    ) -> None:
        options = Options.of(settings | {"out": out})
        for model in options.settings.other_models:
            validate(model)
        self.tasks, self.settings = {task.id: task for task in tasks}, options.settings
        checked_parameters(tasks, options.parameters)
        self.folder = options.folder().absolute()
        self._agent, self._label, self._place = AgentSpec(kind="external", name=name), name, place
        self._run: Run | None = None
        self._unused: list[Slot] = []
        with ExitStack() as held:
            if out:
                self._run = run = held.enter_context(owning(options.folder()))
                agent = NamedAgent(RunAgent(spec=self._agent))
                named = options.judge is not None
                [self._label] = extend(
                    run, tasks, [agent], 0, self.settings, judge_is_named=named
                ).agents
                self.settings = replace(self.settings, judge=run.record.settings.judge)
                store(run, tasks)
                slots = (slot for slot in run.slots() if slot.agent == self._label)
                self._unused = [slot for slot in slots if is_unused(run.result(slot))]
            for notice in judge_notices(self.settings.judge, tasks):
                _log.warning("%s", notice)
            self.close = held.pop_all().close

    @asynccontextmanager
    async def open(
        self, kind: Callable[[EpisodeSpec], _Session], task: Task, seed: int | None = None
    ) -> AsyncIterator[_Session]:
        """The next trial of `task`, with its first stage open. `seed` replaces the trial's own."""
        with self._place():
            if run := self._run:
                slot = self._next_slot(run, task.id)
                spec = episode_spec(run, slot, task, self.settings, seed)
            else:
                spec = self.unstored(task, seed)
            session = kind(spec)
            session.episode.usage = Usage(cost_usd=None)
            try:
                async with session:
                    yield session
            finally:
                if run and is_unused(session.result):
                    self._unused.append(slot)

    def unstored(self, task: Task, seed: int | None = None) -> EpisodeSpec:
        """An episode that is no trial of the run."""
        return EpisodeSpec(
            task=str(task.file),
            agent=self._agent,
            label=self._label,
            seed=self.settings.seed if seed is None else seed,
            settings=self.settings,
        )

    def _next_slot(self, run: Run, task_id: str) -> Slot:
        if slot := next((each for each in self._unused if each.task_id == task_id), None):
            self._unused.remove(slot)
            return slot
        planned = run.record.planned[self._label]
        planned[task_id] += 1
        with writing_to(run.folder):
            run.record.write(run.folder)
        return run.slot(self._label, task_id, planned[task_id])


def is_unused(result: EpisodeResult | None) -> bool:
    """Clients connect just to list the tools. That must not count as a trial they gave up."""
    if result is None:
        return False
    return result.status == "interrupted" and not result.usage.turns and not result.stages
