"""A task's own tools. They may change Python state, so each call is kept and a replay makes it."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from typing import Any

import msgspec

from dayjob.episode.hooks import HookRunner
from dayjob.errors import InfraError
from dayjob.llm.transcript import Message
from dayjob.task.context_state import TOOL_CALL, ToolCallState
from dayjob.task.failure import Failure
from dayjob.task.recorded_calls import HookRun, Recorder, Replayer
from dayjob.threads import run_in_thread
from dayjob_services.core import Action, Tool, World


def recorded(offered: Tool, hooks: HookRunner) -> Tool:
    """The tool as the agent gets it. A call's `returned` is true if the function came to an end."""
    function = _in_thread(offered, hooks).function

    @wraps(offered.function)
    async def record(**arguments: Any) -> Any:
        run = hooks.new_run("tool", offered.name)
        run.arguments = msgspec.json.decode(msgspec.json.encode(arguments))
        try:
            with _answered_by(ToolCallState(Recorder(run, hooks.environment.world))):
                value = await function(**arguments)
            run.returned = True
            return value
        finally:
            hooks.keep(run)

    return replace(offered, function=record)


async def call_again(
    run: HookRun, offered: Tool, hooks: HookRunner, advance: Callable[[int], None]
) -> str | None:
    """Make a stored call against its stored answers. Returns how it differed, if it did."""
    rerun, replayer = hooks.new_run("tool", run.name), Replayer(run, advance)
    rerun.returned, rerun.failure = await _call(run, offered, hooks, ToolCallState(replayer))
    hooks.keep(run)
    return replayer.divergence(rerun) if run.returned else None


async def call_on_copy(run: HookRun, offered: Tool, hooks: HookRunner) -> None:
    """Make a call that has no stored answers. A copy of the world gives them."""
    copy = hooks.environment.fork()
    try:
        run.returned, _ = await _call(
            run, offered, hooks, ToolCallState(Recorder(run, copy.world), copy)
        )
    finally:
        await copy.close()
    for answer in run.answers:
        answer.until = run.start
    hooks.keep(run)


def calls_of_format_1(actions: Sequence[Action], messages: Sequence[Message]) -> Iterator[HookRun]:
    """Every call that may have been to a task's tool, in a format that kept none.

    A call that used `ctx` left only those actions, so its arguments come from the transcript.
    """
    asked: defaultdict[tuple[int, str], list[Any]] = defaultdict(list)
    for message in messages:
        for call in message.tool_calls:
            asked[message.turn, call.name].append(call.arguments)
    for action in actions:
        if action.actor != "agent" or not action.tool:
            continue
        waiting = asked[action.turn, action.tool]
        noted = action.arguments if action.name == f"task.{action.tool}" else None
        if isinstance(arguments := waiting.pop(0) if waiting else noted, dict):
            yield HookRun(
                kind="tool",
                name=action.tool,
                stage=action.stage,
                start=action.seq,
                time=action.time.isoformat(),
                arguments=arguments,
            )


async def _call(
    run: HookRun, offered: Tool, hooks: HookRunner, state: ToolCallState
) -> tuple[bool | None, Failure | None]:
    try:
        with _answered_by(state):
            # The stored journal has the call already, so this note goes to a world of no account.
            await _in_thread(offered, hooks).call(World(), run.arguments)
    except InfraError:
        raise
    except Exception as error:
        return None, Failure.of(error)
    return True, None


@contextmanager
def _answered_by(state: ToolCallState) -> Iterator[None]:
    token = TOOL_CALL.set(state)
    try:
        yield
    finally:
        TOOL_CALL.reset(token)


def _in_thread(offered: Tool, hooks: HookRunner) -> Tool:
    """A task's own tool is task code, which may block or hang."""
    seconds = hooks.environment.task.metadata.code_timeout_seconds

    @wraps(offered.function)
    async def guarded(**arguments: Any) -> Any:
        async def call() -> Any:
            value = offered.function(**arguments)
            return await value if inspect.isawaitable(value) else value

        return await run_in_thread(call, seconds, f"tool {offered.name} {arguments}")

    return replace(offered, function=guarded)
