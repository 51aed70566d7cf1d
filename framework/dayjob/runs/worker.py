"""A worker process. It runs the episodes that its run sends, and ends when the run does."""

import asyncio
import ctypes
import gc
import os
import resource
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress

from dayjob import threads
from dayjob.episode.episode import run_episode
from dayjob.episode.state import Budget
from dayjob.errors import BudgetSpentError, InfraError, UsageError
from dayjob.gc_tuning import collecting_seldom
from dayjob.llm.transcript import Usage
from dayjob.runs import protocol

_BEAT_SECONDS = 0.25
_PR_SET_PDEATHSIG = 1
_WANTED_OPEN_FILES = 65_536


class _RemoteBudget(Budget):
    """Without a budget, charges are only shown, so they wait for the next beat or the end."""

    def __init__(self, start: protocol.Start, writer: asyncio.StreamWriter) -> None:
        self._start, self._writer = start, writer
        self.answers: asyncio.Queue[str | None] = asyncio.Queue()
        self._unsent: list[Usage] = []

    async def before_turn(self) -> None:
        if self._start.asks:
            protocol.send(self._writer, protocol.Ask(self._start.job))
            if refusal := await self.answers.get():
                raise BudgetSpentError(refusal)

    def charge(self, usage: Usage) -> None:
        self._unsent.append(usage)
        if self._start.asks:
            self.send_charges()

    def send_charges(self) -> None:
        if self._unsent:
            protocol.send(self._writer, protocol.Charge(self._start.job, self._unsent))
            self._unsent = []


class _Worker:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._jobs: dict[int, tuple[asyncio.Task[protocol.Done], _RemoteBudget]] = {}

    def read(self, letter: protocol.Start | protocol.Cancel | protocol.Answer) -> None:
        if isinstance(letter, protocol.Start):
            meter = _RemoteBudget(letter, self._writer)
            task = asyncio.create_task(_perform(letter, meter))
            task.add_done_callback(lambda _: self._report(letter.job))
            self._jobs[letter.job] = task, meter
        elif letter.job in self._jobs:
            task, meter = self._jobs[letter.job]
            if isinstance(letter, protocol.Cancel):
                task.cancel()
            else:
                meter.answers.put_nowait(letter.refusal)

    async def beat(self) -> None:
        load = 0.0
        while True:
            protocol.send(self._writer, protocol.Beat(load))
            for _, meter in self._jobs.values():
                meter.send_charges()
            clock, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(_BEAT_SECONDS)
            load = (time.process_time() - cpu) / (time.monotonic() - clock)

    def _report(self, job: int) -> None:
        task, meter = self._jobs.pop(job)
        meter.send_charges()
        protocol.send(self._writer, protocol.Done(job) if task.cancelled() else task.result())


async def _perform(start: protocol.Start, meter: Budget) -> protocol.Done:
    try:
        return protocol.Done(start.job, await run_episode(start.spec, meter))
    except (UsageError, InfraError) as error:
        kind = UsageError if isinstance(error, UsageError) else InfraError
        return protocol.Done(start.job, error=(kind.__name__, str(error)))
    except Exception:
        return protocol.Done(start.job, error=("Exception", traceback.format_exc()))


async def _serve(link: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=link, limit=protocol.MAX_LINE_BYTES)
    worker = _Worker(writer)
    beating = asyncio.create_task(worker.beat())
    async for letter in protocol.receive(reader):
        worker.read(letter)
    beating.cancel()
    sys.stdout.flush()
    # Nothing may be written once the run is gone: another process may own its folder by now.
    os._exit(0)


def _prepare_process() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_OPEN_FILES)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    # Task code that spins in a thread then delays the others by 1 ms a step instead of 5.
    sys.setswitchinterval(0.001)
    gc.freeze()
    # It was off for the imports, which make no garbage.
    gc.enable()


def main(descriptor: int, *, alone: bool) -> None:
    _prepare_process()
    if alone:
        threads.run_timed_code_inline()
    link = socket.socket(fileno=descriptor)
    link.set_inheritable(False)
    with collecting_seldom():
        asyncio.run(_serve(link))
