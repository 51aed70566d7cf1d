"""Run a command and measure its whole process tree, under the same conditions for both sides."""

import json
import os
import resource
import shlex
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

WORKLOAD = Path(__file__).absolute().parents[1] / "workload"
_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak of the resident memory summed over the processes."""

    seconds: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    """A line of the table. `met` is `None` where there is no target."""

    measure: str
    figure: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.measure} | {self.figure} | {self.target} | {verdict} |"


class _Watcher(Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._root = psutil.Process(pid)
        self.seen = {self._root}
        self.peak = 0
        self.ended = Event()

    def run(self) -> None:
        while not self.ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                tree = [self._root, *self._root.children(recursive=True)]
                self.seen.update(tree)
                self.peak = max(self.peak, sum(each.memory_info().rss for each in tree))


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._folders = 0
        kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
        self.environment = kept | {
            "HOME": str(scratch),
            # Either side may have been installed without bytecode, and would compile at each start.
            "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        }

    def fresh_folder(self) -> Path:
        self._folders += 1
        (folder := self.scratch / str(self._folders)).mkdir()
        return folder

    def measure(self, command: Sequence[object], open_files: int | None = None) -> Cost:
        """Ends the benchmark if the command fails. `open_files` is a soft and a hard limit."""
        words, log = [str(word) for word in command], self.scratch / "output.txt"
        if open_files:
            words = ["/bin/sh", "-c", f'ulimit -n {open_files} && exec "$@"', "sh", *words]
        start, cpu = time.perf_counter(), cpu_of_ended_children()
        with log.open("w") as output:
            child = subprocess.Popen(
                words,
                cwd=self.scratch,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        watcher = _Watcher(child.pid)
        watcher.start()
        status = child.wait()
        seconds = time.perf_counter() - start
        watcher.ended.set()
        watcher.join()
        if status:
            sys.exit(f"{shlex.join(words)} ended with {status}:\n{log.read_text()[-3000:]}")
        if any(process.is_running() for process in watcher.seen):
            sys.exit(f"{shlex.join(words)} left a process behind, whose CPU time is not counted.")
        return Cost(seconds, cpu_of_ended_children() - cpu, watcher.peak / 1e6)

    @contextmanager
    def model_server(self) -> Iterator["ModelServer"]:
        """It outlives the measured commands, so its CPU time counts for neither side."""
        command = [sys.executable, str(WORKLOAD / "server.py")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self.environment) as server:
            try:
                assert server.stdout
                yield ModelServer(f"http://127.0.0.1:{int(server.stdout.readline())}")
            finally:
                server.kill()


@dataclass(frozen=True)
class ModelServer:
    address: str

    @property
    def url(self) -> str:
        return f"{self.address}/v1"

    def tally(self) -> dict[str, int]:
        """`requests` and `most_waiting`, since this was last asked."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.address}/tally") as response:
            return dict(json.load(response))


def cpu_of_ended_children() -> float:
    """User and system time, with that of every descendant which they waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
