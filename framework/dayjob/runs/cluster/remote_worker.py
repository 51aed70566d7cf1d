"""Hosts one run on one Dask worker. The public functions here are what the run calls there."""

import asyncio
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from distributed import get_worker, secede

from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import ATTEMPTS, BLOBS, DATABASE, StoredEpisode, attempts_in
from dayjob.runs.cluster.transfer import EpisodeFiles, Files, Lacking, read_files, write_files
from dayjob.runs.executor import run_on_pool
from dayjob.runs.pool import Pool
from dayjob.runs.remote_budget import BudgetCall, RemoteBudget
from dayjob.task.source import Manifest
from dayjob_services.core import FolderBlobs

_IDLE_SECONDS = 600
_WATCH_SECONDS = 1.0

_hosts: dict[str, "_RunHost"] = {}
_opening = threading.Lock()


class _RunHost(threading.Thread):
    """Episodes run in processes of our own, so that task code cannot stall the Dask worker."""

    def __init__(self, run: str, worker: Any) -> None:
        super().__init__(name="dayjob-run", target=self._run_loop, daemon=True)
        self.run_id, self.worker = run, worker
        self.folder = Path(tempfile.mkdtemp(prefix="dayjob-", dir=worker.local_directory))
        self.bundles: set[str] = set()
        self.loop = asyncio.new_event_loop()
        self.closing = asyncio.Event()
        self.jobs: dict[str, tuple[asyncio.Task[Any], RemoteBudget]] = {}
        self._pool = Pool(worker.state.nthreads)
        self._last_busy = time.monotonic()
        self.start()

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._serve_until_closed())
        shutil.rmtree(self.folder, ignore_errors=True)

    async def _serve_until_closed(self) -> None:
        async with self._pool:
            # A run that was killed never says goodbye.
            while not self.closing.is_set() and (self.jobs or self._idle_for() < _IDLE_SECONDS):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.closing.wait(), _IDLE_SECONDS / 10)
            _hosts.pop(_key(self.run_id, self.worker), None)
            for task, _ in self.jobs.values():
                task.cancel()

    def _idle_for(self) -> float:
        return time.monotonic() - self._last_busy

    async def play(self, job: str, spec: EpisodeSpec, dask_task: Any, *, limits: bool) -> None:
        def send(call: BudgetCall) -> None:
            event = {"job": job, "worker": self.worker.address, "call": msgspec.to_builtins(call)}
            self.worker.log_event(self.run_id, event)

        budget = RemoteBudget(send, limits=limits)
        task = asyncio.create_task(run_on_pool(self._pool, spec, budget))
        self.jobs[job] = task, budget
        try:
            while not task.done():
                await asyncio.wait([task], timeout=_WATCH_SECONDS)
                # Dask only marks the tasks of a client that has gone, and lets them run on.
                if dask_task.state == "cancelled" and not task.cancelling():
                    task.cancel()
        finally:
            self.jobs.pop(job, None)
            self._last_busy = time.monotonic()
        if not task.cancelled():
            task.result()

    def tell(self, job: str, answer: tuple[int, str | None] | None) -> None:
        if job in self.jobs:
            task, budget = self.jobs[job]
            if answer is None:
                task.cancel()
            else:
                budget.hear(*answer)


def _key(run: str, worker: Any) -> str:
    """Several workers may share a process."""
    return f"{run} {worker.address}"


def _host(run: str, worker: Any) -> _RunHost:
    with _opening:
        if (key := _key(run, worker)) not in _hosts:
            _hosts[key] = _RunHost(run, worker)
        return _hosts[key]


def perform(
    run: str, job: str, encoded: bytes, places: dict[str, str], limits: bool
) -> EpisodeFiles | Lacking:
    """`places` has `KEY/ENTRY` for each of `task`, `script`, `past` and `attempts` in use."""
    host = _host(run, get_worker())
    keys = [place.partition("/")[0] for place in places.values()]
    if lacking := [key for key in keys if key not in host.bundles]:
        return Lacking(host.worker.address, lacking)
    # An episode mostly waits for its model, so it gives the worker's thread back.
    secede()
    folder = Path(tempfile.mkdtemp(dir=host.folder))
    try:
        spec = _relocated(msgspec.json.decode(encoded, type=EpisodeSpec), host, folder, places)
        if spec.past:
            StoredEpisode(spec.past.folder).copy_contents_to(FolderBlobs(host.folder / BLOBS))
        if "attempts" in places:
            _restore_attempts(host.folder / places["attempts"], folder, host.folder / BLOBS)
        sent = attempts_in(folder)
        dask_task = host.worker.state.tasks[host.worker.get_current_task()]
        playing = host.play(job, spec, dask_task, limits=limits)
        asyncio.run_coroutine_threadsafe(playing, host.loop).result()
        for attempt in sent:
            shutil.rmtree(attempt)
        return _episode_files(folder, known=set(Manifest.of(Path(spec.task)).files.values()))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


async def deliver(run: str, key: str, files: Files, dask_worker: Any) -> None:
    host = _host(run, dask_worker)
    await asyncio.to_thread(write_files, host.folder / key, files)
    host.bundles.add(key)


def tell(run: str, job: str, answer: tuple[int, str | None] | None, dask_worker: Any) -> None:
    """Answer a job's request for a slot or, with no answer, cancel the job."""
    if host := _hosts.get(_key(run, dask_worker)):
        host.loop.call_soon_threadsafe(host.tell, job, answer)


async def leave(run: str, dask_worker: Any) -> None:
    if host := _hosts.get(_key(run, dask_worker)):
        host.loop.call_soon_threadsafe(host.closing.set)
        await asyncio.to_thread(host.join)


def _restore_attempts(delivered: Path, folder: Path, blobs: Path) -> None:
    shutil.copytree(delivered / ATTEMPTS, folder / ATTEMPTS)
    for content in delivered.glob(f"{BLOBS}/*/*"):
        FolderBlobs(blobs).put(content.read_bytes())


def _relocated(
    spec: EpisodeSpec, host: _RunHost, folder: Path, places: dict[str, str]
) -> EpisodeSpec:
    here = {part: str(host.folder / place) for part, place in places.items()}
    replace = msgspec.structs.replace
    return replace(
        spec,
        task=here["task"],
        agent=replace(spec.agent, name=here.get("script", spec.agent.name)),
        past=replace(spec.past, folder=here["past"]) if spec.past else None,
        folder=str(folder),
        blobs=str(host.folder / BLOBS),
        hidden=(str(host.folder),),
    )


def _episode_files(folder: Path, known: set[str]) -> EpisodeFiles:
    episodes = [StoredEpisode(path) for path in folder.rglob(DATABASE)]
    contents = {
        digest: episode.blobs.get(digest)
        for episode in episodes
        for digest in episode.digests() - known
    }
    return EpisodeFiles(read_files(folder, folder.rglob("*")), list(contents.values()))
