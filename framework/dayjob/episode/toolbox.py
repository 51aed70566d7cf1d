"""The tools of one stage: the services', the workspace's, the task's own, and the framework's."""

from datetime import datetime, time, timedelta
from typing import Any

from dayjob.episode.conversation import Conversation, spoken_time
from dayjob.episode.hooks import HookRunner
from dayjob.episode.offered_tools import recorded
from dayjob.errors import TaskError
from dayjob.workspace import file_tools
from dayjob_services.core import InvalidError, NotFoundError, Tool, no_such, tool, tools_of

MAX_OUTPUT_CHARACTERS = 64_000
OUTPUT_ID_LENGTH = 12
_PAGE_CHARACTERS = 60_000
_SHORTEST_DAY = timedelta(hours=4)


def stage_tools(
    hooks: HookRunner, conversation: Conversation, day_ends: datetime | None, *, images: bool
) -> dict[str, Tool]:
    environment = hooks.environment
    offered = [recorded(each, hooks) for each in hooks.context_state.offered.values()]
    available = [
        *file_tools(environment.workspace, images=images),
        *(
            each
            for service in environment.services.values()
            for each in service.tools(environment.workspace)
        ),
        *environment.terminal.tools(),
        *tools_of("episode", _OwnTools(hooks, conversation, day_ends)),
    ]
    by_name = {each.name: each for each in available}
    if (allowed := environment.task.metadata.tools) is not None:
        known = {*by_name, *hooks.context_state.offered, "shell"}
        if unknown := [name for name in allowed if name not in known]:
            raise TaskError(f"METADATA tools: {no_such('tool', unknown[0], sorted(known))}")
        by_name = {name: by_name[name] for name in allowed if name in by_name}
    return by_name | {each.name: each for each in offered}


class _OwnTools:
    def __init__(
        self, hooks: HookRunner, conversation: Conversation, day_ends: datetime | None
    ) -> None:
        self._hooks, self._conversation = hooks, conversation
        self._world = hooks.environment.world
        start = self._world.clock.now
        midnight = datetime.combine(start.date() + timedelta(days=1), time(), start.tzinfo)
        self._closing = day_ends
        self._day_ends = max(midnight, start + _SHORTEST_DAY)

    @tool(writes=False)
    async def wait(self, minutes: float = 30) -> dict[str, Any]:
        """Let office time pass, for example until someone answers. News ends the wait early."""
        if not minutes > 0:
            raise InvalidError("wait needs a number of minutes above 0.")
        clock = self._world.clock
        last_event = self._hooks.event_queue.last_timed or self._day_ends
        latest = self._closing or max(self._day_ends, last_event)
        if clock.now >= latest:
            raise InvalidError("The day is over, so there is nothing left to wait for.")
        self._world.note("episode", "wait", {"minutes": minutes})
        left = latest - clock.now
        span = timedelta(minutes=minutes) if minutes < left / timedelta(minutes=1) else left
        news = await self._hooks.fire_due(clock.now + span)
        return {"time": spoken_time(clock.now), "news": news}

    @tool(writes=False)
    def read_output(self, output_id: str, offset: int = 0) -> str:
        """Read on in a tool output that was cut. The note at the cut gives the id and offset."""
        digests = (each.full for each in self._conversation.messages if each.full)
        digest = next((each for each in digests if each[:OUTPUT_ID_LENGTH] == output_id), None)
        if digest is None:
            raise NotFoundError(no_such("cut output", output_id, ()))
        return cut(self._world.blobs.get(digest).decode(), digest, max(offset, 0))


def cut(text: str, digest: str, offset: int = 0) -> str:
    end = offset + _PAGE_CHARACTERS
    if end >= len(text):
        return text[offset:]
    how = f'read_output(output_id="{digest[:OUTPUT_ID_LENGTH]}", offset={end})'
    return f"{text[offset:end]}\n[Cut at character {end} of {len(text)}. Read on with {how}.]"
