"""Turns one episode into observations and rewards, and hands out each of them once."""

from copy import deepcopy

import msgspec

from dayjob.agents.base import StopReason, ToolResult
from dayjob.agents.stepper import Arguments
from dayjob.episode.session import Session
from dayjob.episode.spec import EpisodeSpec
from dayjob.grading.rubric import earned_weight, whole_weight
from dayjob.llm.calls import parse_arguments
from dayjob.serving.env.records import EnvState, Observation, StepResult, ToolSpec, UnscoredError


class Rollout(Session):
    """One episode of a training environment."""

    def __init__(self, spec: EpisodeSpec, *, step_rewards: bool) -> None:
        super().__init__(spec)
        self.state = EnvState(task_id=self.episode.task.id, seed=spec.seed)
        self._pays_steps = step_rewards
        self._score_paid = 0.0
        self._steps_paid = 0
        self._messages_shown = 0

    def begin(self) -> Observation:
        """The first observation. Raises `UnscoredError` if the task failed before it."""
        if self.result:
            raise UnscoredError(self.result)
        first = Observation(stage=0, system_prompt=self.episode.messages[0].content)
        return self._with_news(first, opened=True)

    async def step(self, tool: str | None, arguments: Arguments) -> StepResult:
        """Call a tool or end the stage, and pay what has become due."""
        stage = self.stage
        if isinstance(arguments, str):
            arguments = parse_arguments(arguments)
        called = None if tool is None else await self.try_call(tool, arguments)
        gain, stop_reason = 0.0, None
        ended = called is None or self.stage_over
        if ended:
            gain = await self._end_stage()
            stop_reason = self.episode.stages[stage].stop_reason
        result = self.result if ended else None
        self.state = msgspec.structs.replace(
            self.state,
            stage=stage if result else self.stage,
            step_count=self.state.step_count + 1,
            done=result is not None,
        )
        step_reward = self._take_step_rewards()
        observation = self._observe(called, stop_reason)
        return StepResult(
            observation=self._with_news(observation, opened=ended and not result),
            reward=step_reward + gain,
            done=self.state.done,
            step_reward=step_reward,
            rubric_gain=gain,
            stop_reason=stop_reason,
            score=result.score if result else None,
            value=called.value if called else None,
        )

    async def _end_stage(self) -> float:
        """The change in the score so far. A gate or a penalty can take back what was paid."""
        await self.next_stage()
        if (result := self.result) is None:
            score = earned_weight(self.episode.checks) / whole_weight(self.episode.task.checks)
        elif result.score is None:
            raise UnscoredError(result)
        else:
            score = result.score
        gain, self._score_paid = score - self._score_paid, score
        return gain

    def _take_step_rewards(self) -> float:
        due = self.episode.step_rewards[self._steps_paid :]
        self._steps_paid += len(due)
        return sum(due, 0.0) if self._pays_steps else 0.0

    def _observe(self, called: ToolResult | None, stop_reason: StopReason | None) -> Observation:
        stage = self.state.stage
        if called is None:
            return Observation(stage=stage)
        message = called.message
        too_late = f"The stage ended ({stop_reason}) before this call was answered."
        return Observation(
            stage=stage,
            output=message.content if message.tool_call_id else too_late,
            is_error=message.is_error,
            images=called.images(self.episode.world.blobs),
        )

    def _with_news(self, observation: Observation, *, opened: bool) -> Observation:
        """News is read from the transcript, so a policy hears just what a model in a run does."""
        messages = self.episode.messages
        told = [each.content for each in messages[self._messages_shown :] if each.role == "user"]
        self._messages_shown = len(messages)
        if not opened:
            return msgspec.structs.replace(observation, notices=tuple(told))
        tools = tuple(
            ToolSpec(name=tool.name, description=tool.description, parameters=deepcopy(tool.schema))
            for tool in self.offered
        )
        if self.episode.task.metadata.memory == "notes":
            observation = msgspec.structs.replace(observation, system_prompt=messages[0].content)
        return msgspec.structs.replace(
            observation, notices=tuple(told[:-1]), briefing=self.briefing, tools=tools
        )
