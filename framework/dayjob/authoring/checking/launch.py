"""`dayjob.check_tasks`: checks tasks side by side, in processes that can be killed."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from dayjob.authoring.checking.findings import Place, TaskReport
from dayjob.authoring.checking.runner import Job
from dayjob.authoring.checking.sources import Sources
from dayjob.errors import UsageError
from dayjob.runs.pool import core_count
from dayjob.task.library import resolve

MAX_SEEDS = 100
_MAX_LANES = 8
_BOOT = (
    "import sys; sys.path[:] = sys.argv[3:]; from dayjob.authoring.checking.worker import main; "
    "main(int(sys.argv[1]), int(sys.argv[2]))"
)


def check_tasks(
    *tasks: str | Path,
    seeds: int = 1,
    sandbox: Literal["auto", "none"] = "auto",
    on_report: Callable[[TaskReport], None] | None = None,
) -> list[TaskReport]:
    """Check these ids, families and folders on the seeds from 0 to `seeds` - 1.

    `on_report` is given each report, in order, as soon as it is ready.
    """
    if not tasks:
        raise UsageError(
            "Name a task, a family or a folder. `dayjob list` shows the built-in ones."
        )
    if not isinstance(seeds, int) or not 1 <= seeds <= MAX_SEEDS:
        raise UsageError(f"seeds is {seeds!r}. Give a whole number from 1 to {MAX_SEEDS}.")
    if sandbox not in ("auto", "none"):
        raise UsageError(f"sandbox is {sandbox!r}. Give 'auto' or 'none'.")
    files = dict.fromkeys(file for name in tasks for file in resolve(name))
    jobs = [Job(file=str(file), seeds=seeds, sandbox=sandbox) for file in files]
    lanes = [_Lane() for _ in range(max(min(len(jobs), core_count(), _MAX_LANES), 1))]
    free: SimpleQueue[_Lane] = SimpleQueue()
    for lane in lanes:
        free.put(lane)

    def check(job: Job) -> TaskReport:
        lane = free.get()
        try:
            return lane.check(job)
        finally:
            free.put(lane)

    reports: list[TaskReport] = []
    threads = ThreadPoolExecutor(len(lanes))
    try:
        for report in threads.map(check, jobs):
            _note_namesake(report, reports)
            reports.append(report)
            if on_report:
                on_report(report)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for lane in lanes:
            lane.kill()
        threads.shutdown()
        for lane in lanes:
            lane.close()
    return reports


def _note_namesake(report: TaskReport, earlier: Sequence[TaskReport]) -> None:
    if other := next((each for each in earlier if each.task_id == report.task_id), None):
        place = Sources(Path(report.file)).find_name(report.task_id)
        message = f"{other.file} has the id {report.task_id!r} too."
        report.add("duplicate-id", message, place, subject=report.task_id)


class _Lane:
    """Two workers whose sets have different orders, so that a hook which relies on one shows."""

    def __init__(self) -> None:
        self._workers = [_Worker(hash_seed=1), _Worker(hash_seed=2)]
        self._killed = False

    def check(self, job: Job) -> TaskReport:
        answer = self._ask(0, job, None)
        report: TaskReport = answer if isinstance(answer, TaskReport) else self._ask(1, job, answer)
        return report

    def _ask(self, number: int, job: Job, traces: object) -> Any:
        worker = self._workers[number]
        try:
            worker.link.send((job, traces))
            return worker.link.recv()
        except (EOFError, OSError):
            report = worker.post_mortem(job)
        if not self._killed:
            worker.close()
            self._workers[number] = _Worker(hash_seed=number + 1)
        return report

    def kill(self) -> None:
        self._killed = True
        for worker in self._workers:
            worker.process.kill()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, hash_seed: int) -> None:
        self.link, theirs = Pipe()
        self._stack = tempfile.TemporaryFile()  # noqa: SIM115
        descriptors = theirs.fileno(), self._stack.fileno()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, *map(str, descriptors), *sys.path],
                stdin=subprocess.DEVNULL,
                # What a task prints would appear once for each of its many episodes.
                stdout=subprocess.DEVNULL,
                env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
                pass_fds=descriptors,
                start_new_session=True,
            )

    def post_mortem(self, job: Job) -> TaskReport:
        status, sources = self.process.wait(), Sources(Path(job.file))
        self._stack.seek(0)
        stack = self._stack.read().decode(errors="replace")
        frames = re.findall(r'File "(.+)", line (\d+) in (\S+)', stack)
        own = [frame for frame in frames if Path(frame[0]).is_relative_to(sources.file.parent)]
        place = Place(own[0][0], int(own[0][1])) if own else Place(job.file)
        name = own[-1][2].replace("<module>", "The task's top level") if own else "The task's code"
        report = TaskReport(task_id=sources.task_id, file=job.file)
        if stack.startswith("Timeout"):
            report.add("hangs", f"{name} did not return, and was killed.", place, subject=name)
        else:
            report.add("cannot-run", f"{name} ended its process, with status {status}.", place)
        report.skipped.append("All other steps: the task's process was lost.")
        return report

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.link.close()
        self._stack.close()
