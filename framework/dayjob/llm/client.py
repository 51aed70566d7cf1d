"""The one way to ask a model: within the run's limits, with retries, priced and charged."""

import asyncio
import dataclasses
import math
import random
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import msgspec

from dayjob.errors import AgentSetupError, InfraError, UsageError
from dayjob.llm.budget import Budget, Role
from dayjob.llm.in_process import find_factory
from dayjob.llm.interface import Model, Reply, Request, RoleOrderError, TransientError
from dayjob.llm.prices import cost_of
from dayjob.llm.providers import IN_PROCESS, endpoint_of, provider_of, setting, split_name
from dayjob.llm.role_order import with_assistant_between
from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Message
from dayjob.timing import fair_time
from dayjob_services.core import Blobs, Tool

DEFAULT_TIMEOUT_SECONDS = 600.0
FIRST_BACKOFF_SECONDS = 1.0
MAX_BACKOFF_SECONDS = 60.0
MAX_RETRY_AFTER_SECONDS = 600.0
# A count further over the limit includes reasoning that the limit does not apply to.
_MAX_TOKENS_OVER_LIMIT = 64

_T = TypeVar("_T")
# It has no state, so neither a task's use of `random` nor a fork makes two waits alike.
_jitter = random.SystemRandom()


def request_timeout() -> float:
    text = setting("DAYJOB_REQUEST_TIMEOUT")
    try:
        seconds = float(text or DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise UsageError(f"DAYJOB_REQUEST_TIMEOUT is {text!r}. Give a number of seconds above 0.")
    return seconds


class ModelClient:
    """One model in one role.

    A model that cannot be reached from here, as on a worker without its key, raises
    `AgentSetupError`.
    """

    def __init__(self, spec: ModelSpec, role: Role, budget: Budget, max_retries: int) -> None:
        self.spec, self._role, self._budget, self._max_retries = spec, role, budget, max_retries
        self._strict_roles = False
        try:
            self._provider, self._timeout = provider_of(spec), request_timeout()
            self._model = _connect(spec)
        except UsageError as error:
            raise AgentSetupError(str(error)) from None

    async def ask(
        self, messages: Sequence[Message], tools: Sequence[Tool], blobs: Blobs
    ) -> tuple[Reply, float]:
        """The reply with its cost, and the seconds that the successful request took.

        Raises `BudgetSpentError`, `ContextOverflowError`, or `InfraError` when retries do not help.
        """
        request = Request(self.spec, messages, tools, blobs)
        async with self._budget.slot(self._provider, self._role):
            reply, seconds = await persist(
                lambda: self._reply(request), self.spec.name, self._max_retries, self._timeout
            )
            usage = msgspec.structs.replace(reply.usage, cost_usd=cost_of(self.spec, reply.usage))
            # Inside the slot, so that whoever gets it next is held to what is left.
            self._budget.charge(usage, self._role)
        return dataclasses.replace(reply, usage=usage), seconds

    async def _reply(self, request: Request) -> Reply:
        """One attempt, with what a server misreports put right."""
        if self._strict_roles:
            messages = with_assistant_between(request.messages)
            request = dataclasses.replace(request, messages=messages)
        try:
            reply = await self._model.reply(request)
        except RoleOrderError:
            if self._strict_roles:
                raise
            self._strict_roles = True
            return await self._reply(request)
        usage, limit = reply.usage, self.spec.max_output_tokens
        if reply.is_empty and not usage.input_tokens and self._counts_tokens(request):
            # A model can write nothing, but it cannot make the server read nothing.
            raise TransientError("the response is empty, and the server read no tokens")
        at_limit = limit and 0 <= usage.output_tokens - limit <= _MAX_TOKENS_OVER_LIMIT
        if at_limit and reply.tool_calls and reply.ending == "complete":
            return dataclasses.replace(reply, ending="cut_off")
        return reply

    def _counts_tokens(self, request: Request) -> bool:
        counted = (each.usage and each.usage.input_tokens for each in request.messages)
        return self._provider != IN_PROCESS and any(counted)


def _connect(spec: ModelSpec) -> Model:
    provider, name = split_name(spec)
    if provider == IN_PROCESS:
        return find_factory(name)()
    endpoint = endpoint_of(spec)
    if endpoint.chat:
        from dayjob.llm.chat import ChatModel

        return ChatModel(endpoint)
    from dayjob.llm.native import NativeModel

    return NativeModel(endpoint)


async def persist(
    attempt: Callable[[], Awaitable[_T]], model: str, retries: int, timeout: float
) -> tuple[_T, float]:
    """The first attempt that is no `TransientError`, and its seconds. Raises `InfraError`."""
    backoff, attempts = FIRST_BACKOFF_SECONDS, 0
    while True:
        attempts += 1
        started = fair_time()
        try:
            async with asyncio.timeout(timeout):
                return await attempt(), fair_time() - started
        except TimeoutError:
            cause, wait = f"no answer within {timeout:g} s (DAYJOB_REQUEST_TIMEOUT)", None
        except TransientError as error:
            cause, wait = str(error), error.retry_after
        if attempts > retries:
            times = "once" if attempts == 1 else f"{attempts} times"
            raise InfraError(f"{model} failed {times}: {cause}.")
        if wait is None:
            wait = backoff * _jitter.uniform(0.5, 1)
        elif wait > MAX_RETRY_AFTER_SECONDS:
            raise InfraError(f"{model} asks for a wait of {wait:.0f} s: {cause}.")
        else:
            # Episodes that were told the same time must not all come back at once.
            wait *= _jitter.uniform(1, 1.25)
        await asyncio.sleep(wait)
        backoff = min(backoff * 2, MAX_BACKOFF_SECONDS)
