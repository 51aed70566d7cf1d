"""Runs episodes in worker processes, so that a run can use every core and kill what hangs.

Task code that blocks only blocks its own thread. But code that holds the interpreter, such as a
runaway regular expression, or that crashes it, takes its worker down. Each episode of that
worker then runs again in a process of its own, where an alarm can stop the guilty code.
"""

import asyncio
import itertools
import os
import resource
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

from dayjob.episode.result import EpisodeResult, TaskInfo
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.state import Budget
from dayjob.episode.storage.files import set_aside, write_result
from dayjob.errors import BudgetSpentError, InfraError, UsageError
from dayjob.runs import protocol
from dayjob.runs.ownership import writing_to
from dayjob.task.loader import load_task
from dayjob.timing import fair_time

STALL_SECONDS = 30.0
_CANCEL_SECONDS = 3.0
_BUSY_LOAD = 0.6
# Episodes that start together come before any load can be measured. Scripts never wait.
_SCRIPTS_PER_WORKER = 4
_MODELS_PER_WORKER = 256
_SPARE_FILES = 384
_BOOT = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[3:]; "
    "from dayjob.runs.worker import main; main(int(sys.argv[1]), alone=sys.argv[2] == 'alone')"
)


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _most_episodes_per_worker() -> int:
    """Each holds a connection to its model. The journals and threads need files too."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if hard == resource.RLIM_INFINITY else max(hard - _SPARE_FILES, hard // 8)


class _WorkerLostError(Exception):
    pass


class _Process:
    """One worker. With `alone`, it may be silent for that many seconds more."""

    def __init__(self, alone: float | None = None) -> None:
        ours, theirs = socket.socketpair()
        mode = "alone" if alone else "shared"
        with theirs:
            # In a session of its own, Ctrl-C reaches it only through the run.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno()), mode, *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.load: float | None = None
        self.lost: str | None = None
        self.jobs: dict[int, tuple[asyncio.Future[protocol.Done], Budget]] = {}
        self._numbers = itertools.count()
        self._patience, self._heard = STALL_SECONDS + (alone or 0), fair_time()
        self._link = asyncio.create_task(
            asyncio.open_connection(sock=ours, limit=protocol.MAX_LINE_BYTES)
        )
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._watch())]

    async def run(self, spec: EpisodeSpec, meter: Budget) -> EpisodeResult:
        job, ending = next(self._numbers), asyncio.get_running_loop().create_future()
        self.jobs[job] = ending, meter
        try:
            _, writer = await asyncio.shield(self._link)
            protocol.send(writer, protocol.Start(job, spec, meter.limits))
            try:
                done: protocol.Done = await asyncio.shield(ending)
            except asyncio.CancelledError:
                protocol.send(writer, protocol.Cancel(job))
                await asyncio.wait([ending], timeout=_CANCEL_SECONDS)
                raise
        finally:
            del self.jobs[job]
        if done.result:
            return done.result
        name, message = done.error or ("", "it was cancelled")
        known = {kind.__name__: kind for kind in (UsageError, InfraError)}
        raise known.get(name, _WorkerLostError)(message)

    async def close(self) -> None:
        _, writer = await self._link
        writer.close()
        with suppress(subprocess.TimeoutExpired):
            if self.load is not None:
                await asyncio.to_thread(self._child.wait, 1)
        self._lose("it was stopped")

    async def _listen(self) -> None:
        reader, writer = await asyncio.shield(self._link)
        async for letter in protocol.receive(reader):
            self._heard = fair_time()
            if isinstance(letter, protocol.Beat):
                self.load = letter.load
            elif letter.job in self.jobs:
                ending, meter = self.jobs[letter.job]
                if isinstance(letter, protocol.Done):
                    ending.set_result(letter)
                elif isinstance(letter, protocol.Charge):
                    for usage in letter.usages:
                        meter.charge(usage)
                else:
                    protocol.send(writer, protocol.Answer(letter.job, await refusal_of(meter)))
        self._lose("its process ended")

    async def _watch(self) -> None:
        while fair_time() - self._heard < self._patience:
            await asyncio.sleep(min(1.0, self._patience / 4))
        self._lose(f"its process did not respond for {self._patience:g} s")

    def _lose(self, cause: str) -> None:
        self.lost = self.lost or cause
        self._child.kill()
        status = self._child.wait()
        for job, (ending, _) in self.jobs.items():
            if not ending.done():
                ending.set_result(protocol.Done(job, error=("", f"{self.lost} (status {status})")))
        for task in self._tasks:
            task.cancel()


async def refusal_of(meter: Budget) -> str | None:
    try:
        await meter.before_turn()
    except BudgetSpentError as error:
        return str(error)
    return None


class Pool:
    """Starts with one worker, and adds one whenever all are busy, up to `most`.

    By default that is one a core, or as many as the limit on open files calls for.
    """

    def __init__(self, most: int | None) -> None:
        self._most = most or core_count()
        self._capacity = sys.maxsize if most else _most_episodes_per_worker()
        self._shared: list[_Process] = []
        self._alone = asyncio.Semaphore(4 * core_count())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(worker.close() for worker in self._shared))

    async def __call__(self, spec: EpisodeSpec, meter: Budget) -> EpisodeResult:
        with suppress(_WorkerLostError):
            return await self._least_busy(spec).run(spec, meter)
        task = load_task(spec.task)
        async with self._alone:
            worker = _Process(alone=task.metadata.code_timeout_seconds)
            try:
                return await worker.run(spec, meter)
            except _WorkerLostError as error:
                return give_up(spec, task.id, f"The episode failed twice: {error}.")
            finally:
                await worker.close()

    def _least_busy(self, spec: EpisodeSpec) -> _Process:
        waits = spec.agent.kind in ("model", "command")
        crowd = _MODELS_PER_WORKER if waits else _SCRIPTS_PER_WORKER
        alive = [worker for worker in self._shared if not worker.lost]
        roomy = [worker for worker in alive if len(worker.jobs) < self._capacity]
        busy = all((each.load or 0) > _BUSY_LOAD or len(each.jobs) >= crowd for each in roomy)
        if not roomy or (busy and len(alive) < self._most):
            roomy.append(_Process())
            self._shared.append(roomy[-1])
        return min(
            roomy, key=lambda each: (len(each.jobs) >= crowd, each.load is None, len(each.jobs))
        )


def give_up(spec: EpisodeSpec, task_id: str, cause: str) -> EpisodeResult:
    """Record that an episode's process was lost before it could write a result."""
    result = EpisodeResult(
        task_id=task_id,
        agent=spec.label,
        trial=spec.trial,
        status="infra_error",
        score=None,
        error=cause,
        seed=spec.seed,
        task=TaskInfo(hash=spec.task_hash, file=spec.task),
        agent_spec=spec.agent,
    )
    if spec.folder:
        with writing_to(folder := Path(spec.folder)):
            folder.mkdir(parents=True, exist_ok=True)
            set_aside(folder)
            write_result(folder, result)
    return result
