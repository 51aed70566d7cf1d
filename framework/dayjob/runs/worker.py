"""A worker process. It runs the jobs that its pool sends, and ends when the pool does."""

import asyncio
import ctypes
import faulthandler
import gc
import os
import resource
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress
from functools import partial

from dayjob import errors, threads
from dayjob.crashes import CRASH_LOG
from dayjob.errors import InfraError, UsageError
from dayjob.gc_tuning import collecting_seldom
from dayjob.llm.budget import Budget
from dayjob.runs import protocol
from dayjob.runs.remote_budget import BudgetCall, RemoteBudget

_HEARTBEAT_SECONDS = 0.25
_PR_SET_PDEATHSIG = 1
_WANTED_OPEN_FILES = 65_536


class _Worker:
    def __init__(self, writer: asyncio.StreamWriter, alone: bool) -> None:
        self._writer, self._alone = writer, alone
        self._own_tasks = {asyncio.current_task(), asyncio.create_task(self._send_heartbeats())}
        self._jobs: dict[int, tuple[asyncio.Task[protocol.Message], RemoteBudget]] = {}

    def read(self, message: protocol.Start | protocol.Cancel | protocol.Permission) -> None:
        if isinstance(message, protocol.Start):
            budget = RemoteBudget(partial(self._tell_budget, message.job), limits=message.limits)
            task = asyncio.create_task(_perform(message, budget))
            task.add_done_callback(lambda _: self._report(message.job))
            self._jobs[message.job] = task, budget
        elif message.job in self._jobs:
            task, budget = self._jobs[message.job]
            if isinstance(message, protocol.Cancel):
                task.cancel()
            else:
                budget.hear(message.request, message.refusal)

    def _tell_budget(self, job: int, call: BudgetCall) -> None:
        protocol.send(self._writer, protocol.ToBudget(job, call))

    async def _send_heartbeats(self) -> None:
        load = 0.0
        while True:
            protocol.send(self._writer, protocol.Heartbeat(load))
            clock, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            load = (time.process_time() - cpu) / (time.monotonic() - clock)

    def _report(self, job: int) -> None:
        task, _ = self._jobs.pop(job)
        if self._alone:
            # What task code left running must not disturb the next job.
            for leftover in asyncio.all_tasks() - self._own_tasks:
                leftover.cancel()
        cancelled = protocol.Failed(job, None, "it was cancelled")
        protocol.send(self._writer, cancelled if task.cancelled() else task.result())


async def _perform(start: protocol.Start, budget: Budget) -> protocol.Message:
    try:
        return protocol.Done(start.job, await start.work(budget))
    except (UsageError, InfraError) as error:
        # One with an `__init__` of its own could not be made again from its message.
        kinds = (each for each in type(error).__mro__ if "__init__" not in vars(each))
        kind = next(each for each in kinds if each.__module__ == errors.__name__)
        return protocol.Failed(start.job, kind, str(error))
    except Exception:
        return protocol.Failed(start.job, None, traceback.format_exc())


async def _serve(link: socket.socket, alone: bool) -> None:
    reader, writer = await asyncio.open_connection(sock=link)
    worker = _Worker(writer, alone)
    async for message in protocol.receive(reader):
        worker.read(message)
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


def main(descriptor: int, stack_descriptor: int, log_descriptor: int, alone: int) -> None:
    os.set_inheritable(log_descriptor, False)
    CRASH_LOG.descriptor = log_descriptor
    os.set_inheritable(stack_descriptor, False)
    faulthandler.enable(stack_descriptor)
    faulthandler.register(signal.SIGUSR1, stack_descriptor, chain=True)
    _prepare_process()
    if alone:
        threads.run_timed_code_inline()
    link = socket.socket(fileno=descriptor)
    link.set_inheritable(False)
    with collecting_seldom():
        asyncio.run(_serve(link, bool(alone)))
