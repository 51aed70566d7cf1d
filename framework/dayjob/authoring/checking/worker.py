"""A process that checks tasks. Task code runs only here, where it can be stopped."""

import asyncio
import gc
import os
from multiprocessing.connection import Connection

from dayjob import threads
from dayjob.authoring.checking import watchdog
from dayjob.authoring.checking.pipeline import examine, first_look


def main(link_descriptor: int, stack_descriptor: int) -> None:
    for descriptor in (link_descriptor, stack_descriptor):
        os.set_inheritable(descriptor, False)
    link = Connection(link_descriptor)
    watchdog.report_to(stack_descriptor)
    threads.run_timed_code_inline()
    gc.freeze()
    while True:
        try:
            job, traces = link.recv()
        except (EOFError, OSError):
            # A thread that task code left behind must not keep the process alive.
            os._exit(0)
        link.send(asyncio.run(first_look(job) if traces is None else examine(job, traces)))
