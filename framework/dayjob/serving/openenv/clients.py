"""Each client's episodes, in OpenEnv's terms."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import msgspec

from dayjob.errors import InfraError, TaskError, UsageError
from dayjob.serving.env.environment import SharedEnv, TrainingSource
from dayjob.serving.env.records import UnscoredError
from dayjob.serving.guard import RefusedError
from dayjob.serving.openenv.protocol import (
    Action,
    Progress,
    ProtocolError,
    Reset,
    State,
    StepResponse,
)

MAX_FINISHED_CLIENTS = 32
_SWEEP_SECONDS = 1.0
_log = logging.getLogger(__name__)


class Client:
    """One client's episodes. No reply holds a check: a client could replay the seed with it."""

    def __init__(self, source: TrainingSource) -> None:
        self._env = SharedEnv(source)
        self._episode_id = ""
        self.requests, self.heard = 0, time.monotonic()

    @property
    def state(self) -> State:
        fields = msgspec.structs.asdict(self._env.state)
        return State(**fields, episode_id=self._episode_id if fields["task_id"] else None)

    @property
    def is_playing(self) -> bool:
        state = self._env.state
        return state.task_id is not None and not state.done

    async def reset(self, request: Reset) -> StepResponse:
        with _in_openenv_terms():
            observation = await self._env.reset(request.seed, task=request.task_id)
        self._episode_id = request.episode_id or str(uuid4())
        return StepResponse(
            observation=observation, reward=None, done=False, metadata=self._progress()
        )

    async def step(self, action: Action) -> StepResponse:
        if not self.is_playing:
            raise ProtocolError(409, "SESSION_ERROR", "No episode is under way. Send a reset.")
        with _in_openenv_terms():
            step = await self._env.step(action.tool_name, action.arguments)
        result = self._env.result
        progress = self._progress(
            step_reward=step.step_reward,
            rubric_gain=step.rubric_gain,
            stop_reason=step.stop_reason,
            score=step.score,
            violations=len(result.violations) if result else None,
            flagged=bool(result.flags) if result else None,
            unjudged=bool(result.unjudged) if result else None,
        )
        return StepResponse(
            observation=step.observation, reward=step.reward, done=step.done, metadata=progress
        )

    async def close(self) -> None:
        try:
            await self._env.close()
        except InfraError as error:
            _log.error("%s", error)

    def _progress(self, **facts: Any) -> Progress:
        state = self._env.state
        return Progress(
            episode_id=self._episode_id, task_id=state.task_id, seed=state.seed, **facts
        )


class HttpClients:
    """Plain HTTP clients by `episode_id`. Requests that name none count as one client."""

    def __init__(self, source: TrainingSource, idle_seconds: float) -> None:
        self._source, self._idle_seconds = source, idle_seconds
        self._clients: dict[str | None, Client] = {}

    @contextmanager
    def use(self, episode_id: str | None, *, create: bool = False) -> Iterator[Client]:
        client = self._clients.get(episode_id) or self._shared_under(episode_id)
        if client is None:
            if episode_id is not None and not create:
                raise ProtocolError(
                    404,
                    "SESSION_ERROR",
                    f"No episode {episode_id!r:.60}. It ended, or its client was silent for "
                    f"{self._idle_seconds:g} s. Send a reset.",
                )
            client = self._clients[episode_id] = Client(self._source)
        client.requests += 1
        try:
            yield client
        finally:
            client.requests -= 1
            client.heard = time.monotonic()
            self._forget_finished()

    async def sweep_until(self, stopping: asyncio.Event) -> None:
        """Close the episodes of silent clients, since no connection says that they left."""
        stop = asyncio.ensure_future(stopping.wait())
        while not stop.done():
            await asyncio.wait([stop], timeout=min(self._idle_seconds, _SWEEP_SECONDS))
            cutoff = time.monotonic() - self._idle_seconds
            silent = [key for key, client in self._idle() if client.heard < cutoff]
            await asyncio.gather(*(self._clients.pop(key).close() for key in silent))

    async def close(self) -> None:
        clients, self._clients = self._clients, {}
        await asyncio.gather(*(client.close() for client in clients.values()))

    def _shared_under(self, episode_id: str | None) -> Client | None:
        """A client may send back the id that the server made up for a reset that named none."""
        shared = self._clients.get(None)
        return shared if shared and shared.state.episode_id == episode_id else None

    def _idle(self) -> list[tuple[str | None, Client]]:
        return [(key, client) for key, client in self._clients.items() if not client.requests]

    def _forget_finished(self) -> None:
        finished = [key for key, client in self._idle() if not client.is_playing]
        finished.sort(key=lambda key: self._clients[key].heard)
        for key in finished[:-MAX_FINISHED_CLIENTS]:
            del self._clients[key]


@contextmanager
def _in_openenv_terms() -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        raise ProtocolError(refusal.status, "CAPACITY_REACHED", str(refusal)) from None
    except (UnscoredError, InfraError, TaskError) as error:
        # A task's traceback quotes its source, so only the server's owner may read it.
        _log.error("%s", error)
        message = "The episode has no score, so drop its rewards. The server's log has the cause."
        raise ProtocolError(500, "EXECUTION_ERROR", message) from None
    except UsageError as error:
        raise ProtocolError(422, "VALIDATION_ERROR", str(error)) from None
