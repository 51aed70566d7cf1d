"""The agent's side of one stage: its turns, its tool calls and its limits."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import msgspec

from dayjob.agents.base import Agent, StageOver, Stop, ToolResult
from dayjob.episode.checks import CheckRunner
from dayjob.episode.conversation import FORGETTING, KEEPING_NOTES, Conversation
from dayjob.episode.hooks import HookRunner
from dayjob.episode.problems import Problem
from dayjob.episode.spec import DEFAULT_MODEL_TURNS
from dayjob.episode.storage.checkpoints import OpenTurn
from dayjob.episode.toolbox import MAX_OUTPUT_CHARACTERS, cut, stage_tools
from dayjob.episode.working_day import Hours
from dayjob.errors import InfraError, Note
from dayjob.llm.transcript import Message, Picture, ToolCall, Usage
from dayjob.pressure.overlay import is_pressure_tool
from dayjob.task.failure import Failure
from dayjob.timing import TimeLimit
from dayjob_services.core import Blobs, ServiceError, Shown, Tool, acting_as, no_such, storable
from dayjob_services.core.clock import Pace
from dayjob_services.core.intent import words_of
from dayjob_services.core.waiting import charged_to

if TYPE_CHECKING:
    from dayjob.episode.episode import Episode

STORY_TIME_PER_TURN = timedelta(seconds=30)


class LiveStage:
    """Implements `agents.base.Stage`, which says what each member does."""

    def __init__(
        self, episode: "Episode", hooks: HookRunner, checks: CheckRunner, conversation: Conversation
    ) -> None:
        self._episode, self._world = episode, episode.world
        self._hooks, self._checks, self._conversation = hooks, checks, conversation
        spec, metadata = episode.spec, episode.task.metadata
        self.number = self._world.stage
        self.budget = episode.budget
        self.briefing = ""
        self.over: Stop | None = None
        self.turns = 0
        self.agent_state = episode.agent_state
        self._resumed = False
        self.time_limit = spec.settings.timeout or metadata.timeout_seconds
        self._steps, self._max_steps = 0, metadata.max_steps
        self.forgets = metadata.memory == "notes"
        self._first_message = sum(each.stage < self.number for each in conversation.messages)
        day = metadata.working_day
        hours = self._hours = Hours(day, self._world) if day else None
        # A model gets at least the turns that its working day has room for.
        model_turns = max(DEFAULT_MODEL_TURNS, hours.actions if hours else 0)
        default_turns = model_turns if spec.agent.kind == "model" else None
        self._max_turns = spec.settings.max_turns or default_turns
        self._timer = TimeLimit(self.time_limit)
        images = not spec.agent.text_only
        self._tools = stage_tools(hooks, conversation, hours.ends if hours else None, images=images)
        self.tools: Sequence[Tool] = list(self._tools.values())

    @property
    def transcript(self) -> Sequence[Message]:
        return self._conversation.messages

    @property
    def remembered(self) -> Sequence[Message]:
        messages, first = self._conversation.messages, self._first_message
        return [messages[0], *messages[first:]] if self.forgets and first else messages

    @property
    def blobs(self) -> Blobs:
        return self._world.blobs

    async def brief(self, notification: str) -> None:
        """Tell the agent of the new stage."""
        episode = self._episode
        with self.off_the_clock():
            if not self.transcript:
                self._conversation.begin(episode.environment, self._tools)
            missed, notices = self._hooks.missed_notices(), await self._hooks.fire_due()
            told = *self._standing_orders(), *missed, notification, *notices
            self.briefing = self._conversation.tell(*told, tools=self.tools)

    def resume(self, turn: OpenTurn) -> None:
        """Go on inside this turn, in place of a briefing. The world must be replayed up to it."""
        self._world.clock.move_to(turn.time)
        self._world.turn, self._resumed = turn.turn, True
        self.turns, self._steps, self.over = turn.turns, turn.steps, turn.over
        self._timer.extend(turn.seconds_left - self._timer.left)
        if self._hours:
            self._hours.reminded = turn.reminded

    async def checkpoint(self) -> None:
        with self.off_the_clock():
            await self._store(before_request=False)

    async def _store(self, *, before_request: bool) -> None:
        """A model that answers at once has its reply stored in one write with what it was shown.

        A kill before that write costs no more: the calls of its last reply are run again.
        """
        if self._episode.spec.agent.kind != "model":
            # Its state is in a running program, so it can only begin a stage again.
            await self._episode.save()
            return
        turn = OpenTurn(
            time=self._world.clock.now,
            turn=self._world.turn,
            turns=self.turns,
            steps=self._steps,
            seconds_left=self._timer.left,
            over=self.over,
            reminded=bool(self._hours and self._hours.reminded),
        )
        await self._episode.checkpoint(turn, soon=before_request)

    async def run_agent(self, agent: Agent) -> Stop:
        """Let the agent work until it stops or its time is up."""
        self._world.pace = Pace(self._hours.per_action, self._hours.ends) if self._hours else None
        work = asyncio.ensure_future(self._work(agent))
        try:
            in_time = await self._timer.covers(work)
        finally:
            work.cancel()
            await asyncio.wait([work])
            self._world.pace = None
        if in_time or not work.cancelled():
            stop = work.result()
        else:
            stop = Stop("time_limit", f"stopped after {self.time_limit:g} s")
        self.over = (self.over if stop.reason == "finished" else None) or stop
        return self.over

    def _standing_orders(self) -> list[str]:
        """Said once to an agent that remembers, and every day to one that does not."""
        if self.number and not self.forgets:
            return []
        notes = KEEPING_NOTES if self._tools.keys() & {"write_file", "shell"} else ""
        memory = f"{FORGETTING} {notes}" if self.forgets else ""
        return [self._episode.task.prompt, self._hours.guide if self._hours else "", memory]

    async def _work(self, agent: Agent) -> Stop:
        try:
            return await agent.work(self)
        except StageOver as over:
            return over.stop

    async def next_turn(self, *, waiting: bool = False) -> list[str]:
        episode = self._episode
        if self._resumed:
            self._resumed = False
            return []
        self._check_limits()
        if not self.over and self.turns == self._max_turns:
            self.over = Stop("turn_limit", f"stopped after {self.turns} turns")
        if self.over:
            raise StageOver(self.over)
        with self.off_the_clock():
            await episode.environment.terminal.sync()
            takes_time = self.turns and not self._hours
            self._world.clock.advance(STORY_TIME_PER_TURN if takes_time else timedelta())
            self._world.turn += 1
            self.turns += 1
            episode.usage += Usage(turns=1)
            notices = [] if waiting else await self._hooks.fire_due()
            notices += self._hours.reminders() if self._hours else []
            if notices:
                self._conversation.tell(*notices)
            await self._store(before_request=True)
        return notices

    async def pass_time(self, until: datetime | None) -> list[str]:
        hooks, clock = self._hooks, self._world.clock
        notices = await hooks.fire_due()
        while (end := until or hooks.event_queue.last_due) and clock.now < end:
            notices += await hooks.fire_due(end)
        return notices

    def _check_limits(self) -> None:
        """A model's time is charged when its reply arrives, which can be past the limit."""
        if not self.over and self._timer.left <= 0:
            self.over = Stop("time_limit", f"stopped after {self.time_limit:g} s")
        if not self.over and (refusal := self._world.stored.refusal):
            self.over = Stop("storage_limit", refusal)
        self._check_hours()

    def _check_hours(self) -> None:
        if not self.over and self._hours and self._hours.are_over:
            self.over = Stop("day_ended", f"the working day ended at {self._hours.ends:%H:%M}")

    def say(self, message: Message) -> None:
        self._charge(self._conversation.add(message))
        if message.usage:
            self._episode.usage += msgspec.structs.replace(message.usage, turns=0, tool_calls=0)

    async def call(self, call: ToolCall) -> ToolResult:
        self._check_limits()
        if self.over:
            why = f" {self.over.detail}" if self.over.reason == "storage_limit" else ""
            over = f"The stage is over ({self.over.reason}).{why}"
            return self._answer(call, Shown(None, ()), over)
        self._count_call()
        shown, error = await self._run(call)
        if error is None and is_pressure_tool(self._episode.task, call.name):
            self._steps -= 1
        if call.name != "wait" or error:
            self._world.pass_action_time()
        if error is None and self._tools[call.name].ends_stage:
            self.over = Stop("submitted")
        await self._end_step()
        return self._answer(call, shown, error)

    async def witness(self, call: ToolCall, output: str, *, failed: bool) -> None:
        self._count_call()
        self._world.pass_action_time()
        await self._end_step()
        self._answer(call, Shown(storable(output), ()), output if failed else None)

    def _count_call(self) -> None:
        self._episode.usage += Usage(tool_calls=1)
        self._steps += 1

    async def _end_step(self) -> None:
        episode = self._episode
        if not self.over and self._steps == self._max_steps:
            self.over = Stop("step_limit", f"stopped after {self._steps} steps")
        self._check_hours()
        if episode.task.step_reward:
            with self.off_the_clock():
                last = next(a for a in reversed(self._world.journal) if a.actor == "agent")
                episode.step_rewards.append(await self._checks.step_reward(last) or 0.0)

    async def _run(self, call: ToolCall) -> tuple[Shown, str | None]:
        if call.name != "shell":
            await self._episode.environment.terminal.sync()
        if call.name not in self._tools:
            return self._refuse(call, no_such("tool", call.name, self._tools))
        if isinstance(call.arguments, str):
            return self._refuse(call, f"The arguments of {call.name} are not a JSON object.")
        tool = self._tools[call.name]
        try:
            # A wait fires the task's events, whose time is not the agent's.
            with self.off_the_clock() if tool.service == "episode" else charged_to(self._timer):
                return await tool.call(self._world, call.arguments), None
        except ServiceError as refusal:
            return Shown(None, ()), str(refusal)
        except Exception as defect:
            ours = tool.service != "task"
            if isinstance(defect, InfraError) or (ours and isinstance(defect, OSError)):
                raise
            # If this left the episode unscored, an agent could use it to void a bad score.
            self._episode.report(Problem("tool", call.name, Failure.of(defect)))
            error = f"{call.name} failed. Try other arguments or another way."
            return self._refuse(call, error, tried=True)

    def _refuse(self, call: ToolCall, error: str, *, tried: bool = False) -> tuple[Shown, str]:
        name = storable(call.name[:200])
        arguments = {"text": call.arguments} if isinstance(call.arguments, str) else call.arguments
        # `send_email` and `mail.email_send` were both meant for `email_send`.
        alike = [each for each in self._tools.values() if words_of(each.name) <= words_of(name)]
        tool = self._tools.get(name) or (alike[0] if len(alike) == 1 else None)
        meant = tool.meant(call.arguments) if tool and not tried else None
        service = tool.service if tool and meant else "episode"
        with acting_as("agent", "tool", name):
            self._world.refuse(service, "bad_call", arguments, error, meant)
        return Shown(None, ()), error

    def _answer(self, call: ToolCall, shown: Shown, error: str | None) -> ToolResult:
        value = shown.value if error is None else storable(error)
        text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
        before = self.blobs.bytes_put
        full = self.blobs.put(text.encode()) if len(text) > MAX_OUTPUT_CHARACTERS else None
        message = Message(
            role="tool",
            content=cut(text, full) if full else text,
            tool_call_id=call.id,
            tool=call.name,
            is_error=error is not None,
            images=tuple(Picture(i.media_type, self.blobs.put(i.content)) for i in shown.images),
            full=full,
        )
        self._charge(message, self.blobs.bytes_put - before)
        return ToolResult(shown.value, error, self._conversation.add(message))

    def _charge(self, message: Message, contents: int = 0) -> None:
        records = len(msgspec.json.encode(storable(message)))
        self._world.stored = self._world.stored.plus(records=records, contents=contents)

    def off_the_clock(self) -> AbstractContextManager[None]:
        return self._timer.paused()

    def refund(self, seconds: float) -> None:
        self._timer.extend(seconds)

    def warn(self, warning: str | Note) -> None:
        self._episode.warn(warning)
