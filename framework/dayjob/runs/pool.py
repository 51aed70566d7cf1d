"""Runs jobs in worker processes, so that they can use every core and what hangs can be killed.

Task code that blocks only blocks its own thread. But code that holds the interpreter, such as a
runaway regular expression, or that crashes it, takes a shared worker down with all its jobs.
In a worker that has one job alone, an alarm can stop such code, and what no alarm stops is known
by name.
"""

import asyncio
import itertools
import os
import re
import resource
import signal
import sys
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from traceback import FrameSummary
from typing import Any, Self, TypeVar

import psutil

from dayjob.crashes import last_running
from dayjob.llm.budget import Budget
from dayjob.runs import protocol
from dayjob.runs.processes import start_process
from dayjob.runs.remote_budget import BudgetServer
from dayjob.timing import fair_time, seconds_queued
from dayjob_services.core.limited import SENT_FROM_OUTSIDE

STALL_SECONDS = 30.0
CODE_MEMORY_BYTES = min(4 * 2**30, psutil.virtual_memory().total // 2)
"""How much a worker may grow while one piece of task code runs."""
_WATCH_SECONDS = 0.1
_CANCEL_SECONDS = 3.0
_EXIT_SECONDS = 1.0
_BUSY_LOAD = 0.6
_SPARE_FILES = 384
_FAULTHANDLER_FRAME = re.compile(r'File "(.+)", line (\d+) in (\S+)')

_T = TypeVar("_T")


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _most_jobs_per_worker() -> int:
    """Each holds a connection to its model. The journals and threads need files too."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if hard == resource.RLIM_INFINITY else max(hard - _SPARE_FILES, hard // 8)


class WorkerLostError(Exception):
    """A job got no answer. `status` is set if its process ended, and `hung` if it was killed.

    `frames` shows where the process was, innermost first. `culprit` names the task code that
    was running, unless the process was killed from outside.
    """

    hung = False
    culprit: str | None = None
    status: int | None = None
    frames: tuple[FrameSummary, ...] = ()


class Worker:
    """One process. With a `hash_seed`, its sets have a fixed order and its prints are dropped."""

    def __init__(self, *, alone: bool = False, hash_seed: int | None = None) -> None:
        self._process = start_process(alone=alone, hash_seed=hash_seed)
        self._child = self._process.child
        self.load: float | None = None
        self.lost: WorkerLostError | None = None
        self.jobs: dict[int, tuple[asyncio.Future[Any], BudgetServer]] = {}
        self.patience = STALL_SECONDS
        """For how many seconds it may be silent before it is killed."""
        self._numbers = itertools.count()
        self._heard = fair_time()
        self._link = asyncio.create_task(asyncio.open_connection(sock=self._process.link))
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._watch())]

    async def run(self, work: protocol.Job[_T], budget: Budget) -> _T:
        """Await `work(budget)` there. Raises its usage or infra error, or `WorkerLostError`."""
        if self.lost:
            raise self.lost
        job, ending = next(self._numbers), asyncio.get_running_loop().create_future()

        def permit(request: int, refusal: str | None) -> None:
            protocol.send(writer, protocol.Permission(job, request, refusal))

        self.jobs[job] = ending, (server := BudgetServer(budget, permit))
        try:
            _, writer = await asyncio.shield(self._link)
            protocol.send(writer, protocol.Start(job, work, budget.limits))
            try:
                outcome: protocol.Done | protocol.Failed | WorkerLostError
                outcome = await asyncio.shield(ending)
            except asyncio.CancelledError:
                protocol.send(writer, protocol.Cancel(job))
                await asyncio.wait([ending], timeout=_CANCEL_SECONDS)
                raise
        finally:
            del self.jobs[job]
            server.close()
        if isinstance(outcome, WorkerLostError):
            raise outcome
        if isinstance(outcome, protocol.Failed):
            raise (outcome.kind or WorkerLostError)(outcome.message)
        value: _T = outcome.value
        return value

    async def close(self) -> None:
        _, writer = await self._link
        writer.close()
        if self.load is not None:
            await self._wait_briefly()
        self._lose("it was stopped")

    async def _wait_briefly(self) -> None:
        deadline = fair_time() + _EXIT_SECONDS
        while self._child.poll() is None and fair_time() < deadline:
            await asyncio.sleep(_EXIT_SECONDS / 200)

    async def _listen(self) -> None:
        reader, _ = await asyncio.shield(self._link)
        async for message in protocol.receive(reader):
            self._heard = fair_time()
            if isinstance(message, protocol.Heartbeat):
                self.load = message.load
            elif message.job in self.jobs:
                ending, server = self.jobs[message.job]
                if isinstance(message, protocol.ToBudget):
                    server.handle(message.call)
                else:
                    ending.set_result(message)
        self._lose("its process ended", ended=True)

    async def _watch(self) -> None:
        queued, watched, size_before = 0.0, None, 0
        while fair_time() - self._heard < self.patience:
            await asyncio.sleep(_WATCH_SECONDS)
            # Waiting for a core is not silence.
            before, queued = queued, seconds_queued(self._child.pid)
            self._heard = min(fair_time(), self._heard + max(queued - before, 0))
            if (running := last_running(self._process.crash_log.fileno())) is None:
                continue
            with suppress(psutil.Error):
                size = psutil.Process(self._child.pid).memory_info().rss
                if running != watched:
                    watched, size_before = running, size
                elif size - size_before > CODE_MEMORY_BYTES:
                    self._lose(f"it took more than {CODE_MEMORY_BYTES >> 20} MB of memory")
                    return
        self._tasks[0].cancel()
        # The worker writes its stack, and ends.
        self._child.send_signal(signal.SIGUSR1)
        await self._wait_briefly()
        self._lose(f"its process did not respond for {self.patience:g} s", hung=True)

    def _lose(self, cause: str, *, hung: bool = False, ended: bool = False) -> None:
        if self.lost:
            return
        status = self._process.kill()
        self.lost = WorkerLostError(f"{cause} (status {status})" if ended else cause)
        with self._process.crash_log as crash_log:
            running = last_running(crash_log.fileno())
        if running and not (ended and -status in SENT_FROM_OUTSIDE):
            self.lost.culprit = running.name
        with self._process.stack as stack:
            stack.seek(0)
            frames = _FAULTHANDLER_FRAME.findall(stack.read())
        self.lost.hung, self.lost.status = hung, status
        self.lost.frames = tuple(FrameSummary(file, int(line), name) for file, line, name in frames)
        for ending, _ in self.jobs.values():
            if not ending.done():
                ending.set_result(self.lost)
        for task in self._tasks:
            task.cancel()


class Pool:
    """Starts with one worker, and adds one whenever all are busy, up to `most`.

    By default that is one a core, or as many as the limit on open files calls for.
    """

    def __init__(self, most: int | None) -> None:
        self._most = most or core_count()
        self._capacity = sys.maxsize if most else _most_jobs_per_worker()
        self._shared: list[Worker] = []
        self._alone = asyncio.Semaphore(4 * core_count())
        self._idle: defaultdict[int | None, list[Worker]] = defaultdict(list)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        workers = itertools.chain(self._shared, *self._idle.values())
        await asyncio.gather(*(worker.close() for worker in workers))

    @asynccontextmanager
    async def alone(self, hash_seed: int | None = None) -> AsyncIterator[Worker]:
        """A worker that nobody else uses meanwhile. It is kept, unless the block raises."""
        async with self._alone:
            idle = self._idle[hash_seed]
            worker = next((each for each in idle if not each.lost), None)
            if worker:
                idle.remove(worker)
            worker = worker or Worker(alone=True, hash_seed=hash_seed)
            try:
                yield worker
            except BaseException:
                await worker.close()
                raise
            worker.patience = STALL_SECONDS
            idle.append(worker)

    def shared(self, crowd: int) -> Worker:
        """The least busy worker. One with `crowd` jobs counts as busy, whatever its load."""
        alive = [worker for worker in self._shared if not worker.lost]
        roomy = [worker for worker in alive if len(worker.jobs) < self._capacity]
        busy = all((each.load or 0) > _BUSY_LOAD or len(each.jobs) >= crowd for each in roomy)
        if not roomy or (busy and len(alive) < self._most):
            roomy.append(Worker())
            self._shared.append(roomy[-1])
        return min(
            roomy, key=lambda each: (len(each.jobs) >= crowd, each.load is None, len(each.jobs))
        )
