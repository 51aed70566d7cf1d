"""The run's side: send episodes out, and store each as it comes back."""

import asyncio
import logging
import time
import uuid
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec
from distributed import Client, KilledWorker
from distributed.client import FutureCancelledError
from distributed.comm.addressing import resolve_address

from dayjob.episode.outcome import product_version
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import RESULT, attempts_in, set_aside, write_result
from dayjob.errors import InfraError, UsageError
from dayjob.llm.budget import Budget
from dayjob.runs.cluster import remote_worker
from dayjob.runs.cluster.transfer import (
    EpisodeFiles,
    Lacking,
    TaskFiles,
    files_of_attempts,
    files_of_past,
    files_of_script,
    files_of_task,
    write_files,
)
from dayjob.runs.executor import give_up
from dayjob.runs.ownership import writing_to
from dayjob.runs.remote_budget import BudgetCall, BudgetServer
from dayjob.task.library import family_of
from dayjob.task.loader import load_task
from dayjob_services.core import FolderBlobs

_CONNECT_SECONDS = 10
_GOODBYE_SECONDS = 5
_WORKER_LIST_SECONDS = 1.0
_LOST = "its scheduler no longer answers"

_log = logging.getLogger(__name__)


class Cluster:
    """An `Executor` on the Dask scheduler at `address`."""

    def __init__(self, address: str) -> None:
        self._address, self._run = address, f"dayjob-{uuid.uuid4().hex}"
        self._budgets: dict[str, Budget] = {}
        self._servers: dict[str, tuple[str, BudgetServer]] = {}
        self._tasks: dict[str, tuple[TaskFiles, str, str]] = {}
        self._deliveries: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._answers: set[asyncio.Task[None]] = set()
        self._load: Counter[str | None] = Counter()
        self._worker_list: tuple[float, asyncio.Future[Any]] | None = None

    async def __aenter__(self) -> Self:
        try:
            # A client that fails on its address cannot be closed, and warns when it is collected.
            await asyncio.to_thread(resolve_address, self._address)
            self._client: Any = await Client(
                self._address, asynchronous=True, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise UsageError(
                f"No Dask scheduler answers at {self._address}: {error}. Give tcp://HOST:PORT."
            ) from error
        versions = await self._client.run(product_version, on_error="return")
        if others := [worker for worker, its in versions.items() if its != product_version()]:
            await self._client.close()
            raise UsageError(f"Install dayjob {product_version()} on the Dask worker {others[0]}.")
        if not versions:
            _log.warning("The Dask cluster at %s has no workers. Waiting for one.", self._address)
        self._client.subscribe_topic(self._run, self._hear)
        return self

    async def __aexit__(self, *_: object) -> None:
        # Closing a client that is trying to reconnect makes Dask log a traceback.
        logging.getLogger("distributed.client").addFilter(_is_no_cancellation)
        with suppress(OSError, TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self._call(remote_worker.leave, workers=None)
        await self._client.close()

    async def __call__(self, spec: EpisodeSpec, budget: Budget) -> EpisodeResult:
        if spec.task_hash not in self._tasks:
            task = load_task(spec.task)
            self._tasks[spec.task_hash] = files_of_task(spec), task.id, family_of(task)
        bundle, task_id, family = self._tasks[spec.task_hash]
        bundles = {"task": bundle}
        if spec.agent.kind == "script":
            bundles["script"] = files_of_script(Path(spec.agent.name))
        if spec.past:
            bundles["past"] = files_of_past(Path(spec.past.folder))
        job = uuid.uuid4().hex
        with writing_to(folder := Path(spec.folder or "")):
            set_aside(folder)
        if attempts_in(folder):
            bundles["attempts"] = files_of_attempts(folder, job)
        self._budgets[job] = budget
        sending = asyncio.create_task(self._send(job, spec, bundles))
        try:
            await asyncio.shield(sending)
        except asyncio.CancelledError:
            with suppress(Exception):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await self._call(remote_worker.tell, job, None, workers=None)
                    _store(spec, await sending, family)
            sending.cancel()
            raise
        except KilledWorker as error:
            return give_up(spec, task_id, f"Dask workers kept dying under this episode: {error}")
        except (OSError, FutureCancelledError) as error:
            cause = error if self._client.status == "running" else _LOST
            raise InfraError(f"The Dask cluster at {self._address} failed: {cause}.") from error
        finally:
            del self._budgets[job]
            self._free_slots(job)
        return _store(spec, sending.result(), family)

    async def _send(
        self, job: str, spec: EpisodeSpec, bundles: dict[str, TaskFiles]
    ) -> EpisodeFiles:
        places = {part: f"{bundle.key}/{bundle.entry}" for part, bundle in bundles.items()}
        arguments = self._run, job, msgspec.json.encode(spec), places, self._budgets[job].limits
        while True:
            # Dask sees a waiting episode as no load, and would pile them on one worker.
            worker = min(await self._workers(), key=self._load.__getitem__, default=None)
            self._load[worker] += 1
            where = {"workers": [worker], "allow_other_workers": True} if worker else {}
            try:
                answer = await self._client.submit(
                    remote_worker.perform, *arguments, pure=False, **where
                )
            finally:
                self._load[worker] -= 1
            if not isinstance(answer, Lacking):
                ended: EpisodeFiles = answer
                return ended
            for bundle in (each for each in bundles.values() if each.key in answer.keys):
                await self._deliver_once(answer.worker, bundle)

    async def _workers(self) -> list[str]:
        if (
            self._worker_list is None
            or time.monotonic() > self._worker_list[0] + _WORKER_LIST_SECONDS
        ):
            self._worker_list = time.monotonic(), asyncio.ensure_future(self._client.nthreads())
        return list(await asyncio.shield(self._worker_list[1]))

    async def _deliver_once(self, worker: str, bundle: TaskFiles) -> None:
        async def deliver() -> None:
            files = await asyncio.to_thread(bundle.pack)
            try:
                await self._client.run(
                    remote_worker.deliver, self._run, bundle.key, files, workers=[worker]
                )
            except (OSError, KeyError):
                await asyncio.sleep(2 * _WORKER_LIST_SECONDS)
                if worker in await self._workers():
                    raise
            # Refusals that were on their way still find this delivery; much later ones repeat it.
            asyncio.get_running_loop().call_later(60, self._deliveries.pop, (worker, bundle.key))

        if (worker, bundle.key) not in self._deliveries:
            self._deliveries[worker, bundle.key] = asyncio.create_task(deliver())
        await asyncio.shield(self._deliveries[worker, bundle.key])

    def _hear(self, event: tuple[float, dict[str, Any]]) -> None:
        _, message = event
        job, worker = message["job"], message["worker"]
        if job not in self._budgets:
            return
        if job not in self._servers or self._servers[job][0] != worker:
            # Dask starts a job again elsewhere when its worker dies.
            self._free_slots(job)
            server = BudgetServer(self._budgets[job], partial(self._answer, job, worker))
            self._servers[job] = worker, server
        self._servers[job][1].handle(msgspec.convert(message["call"], BudgetCall))

    def _free_slots(self, job: str) -> None:
        if job in self._servers:
            self._servers.pop(job)[1].close()

    def _answer(self, job: str, worker: str, request: int, refusal: str | None) -> None:
        async def send() -> None:
            with suppress(OSError, KeyError):
                await self._call(remote_worker.tell, job, (request, refusal), workers=[worker])

        self._answers.add(task := asyncio.create_task(send()))
        task.add_done_callback(self._answers.discard)

    async def _call(self, function: object, *arguments: object, workers: list[str] | None) -> None:
        if self._client.status != "running":
            # Dask would keep dialling the lost scheduler until the caller's time ran out.
            raise ConnectionError(_LOST)
        await self._client.run(function, self._run, *arguments, workers=workers, on_error="ignore")


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _store(spec: EpisodeSpec, ended: EpisodeFiles, family: str) -> EpisodeResult:
    """The result gets this machine's paths back, and is written last."""
    folder, files = Path(spec.folder or ""), dict(ended.files)
    remote = msgspec.json.decode(files.pop(RESULT)[0], type=EpisodeResult)
    task = msgspec.structs.replace(remote.task, file=spec.task, family=family)
    result = msgspec.structs.replace(remote, task=task, agent_spec=spec.agent)
    with writing_to(folder):
        for content in ended.contents:
            FolderBlobs(Path(spec.blobs or "")).put(content)
        for place in sorted({Path(name).parent for name in files} | {Path()}, reverse=True):
            # Earlier attempts come first, and each is set aside by the one after it.
            folder.mkdir(parents=True, exist_ok=True)
            set_aside(folder)
            own = (name for name in files if Path(name).parent == place)
            write_files(folder, {Path(name).name: files[name] for name in own})
        write_result(folder, result)
    return result
