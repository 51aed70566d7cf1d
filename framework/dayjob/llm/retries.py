"""The one retry layer. Only a request that succeeds costs the agent time."""

import asyncio
import math
import random

from dayjob.agents.base import Stage
from dayjob.errors import InfraError, UsageError
from dayjob.llm.interface import Model, Reply, Request, TransientError
from dayjob.llm.providers import setting
from dayjob.timing import fair_time

DEFAULT_TIMEOUT_SECONDS = 600.0
FIRST_BACKOFF_SECONDS = 1.0
MAX_BACKOFF_SECONDS = 60.0
MAX_RETRY_AFTER_SECONDS = 600.0

# Its own generator, so that jitter and a task's use of `random` cannot affect each other.
_jitter = random.Random()


def request_timeout() -> float:
    text = setting("DAYJOB_REQUEST_TIMEOUT")
    try:
        seconds = float(text or DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise UsageError(f"DAYJOB_REQUEST_TIMEOUT is {text!r}. Give a number of seconds above 0.")
    return seconds


async def ask(model: Model, request: Request, stage: Stage, retries: int, timeout: float) -> Reply:
    with stage.off_the_clock():
        reply, seconds = await _persist(model, request, retries, timeout)
    stage.refund(-seconds)
    return reply


async def _persist(
    model: Model, request: Request, retries: int, timeout: float
) -> tuple[Reply, float]:
    backoff, attempts = FIRST_BACKOFF_SECONDS, 0
    while True:
        attempts += 1
        started = fair_time()
        try:
            async with asyncio.timeout(timeout):
                return await model.reply(request), fair_time() - started
        except TimeoutError:
            cause, wait = f"no answer within {timeout:g} s (DAYJOB_REQUEST_TIMEOUT)", None
        except TransientError as error:
            cause, wait = str(error), error.retry_after
        if attempts > retries:
            times = "once" if attempts == 1 else f"{attempts} times"
            raise InfraError(f"{request.spec.name} failed {times}: {cause}.")
        if wait is None:
            wait = backoff * _jitter.uniform(0.5, 1)
        elif wait > MAX_RETRY_AFTER_SECONDS:
            raise InfraError(f"{request.spec.name} asks for a wait of {wait:.0f} s: {cause}.")
        else:
            # Episodes that were told the same time must not all come back at once.
            wait *= _jitter.uniform(1, 1.25)
        await asyncio.sleep(wait)
        backoff = min(backoff * 2, MAX_BACKOFF_SECONDS)
