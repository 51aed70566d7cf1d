"""The loop of a model agent: ask the model, run its tool calls, and repeat."""

from dayjob.agents.base import AgentSpec, Stage, Stop
from dayjob.agents.model.nudges import NUDGES, nudge_for
from dayjob.agents.model.prompter import Prompter
from dayjob.errors import InfraError
from dayjob.llm.calls import with_unique_ids
from dayjob.llm.client import ModelClient
from dayjob.llm.interface import ContextOverflowError, Ending, Reply
from dayjob.llm.transcript import Message, ToolCall

MAX_WASTED_TURNS = 5


class ModelAgent:
    """Works through stages with the model that `spec` names."""

    def __init__(self, spec: AgentSpec, *, max_retries: int) -> None:
        self._spec = spec
        self._max_retries = max_retries
        self._prompter: Prompter | None = None

    async def work(self, stage: Stage) -> Stop:
        prompter = self._prompter = self._prompter or self._set_up(stage)
        try:
            return await self._take_turns(stage, prompter)
        finally:
            if stage.forgets:
                prompter.forget()
            stage.agent_state |= prompter.state | {"wasted": 0, "ending": None}

    async def _take_turns(self, stage: Stage, prompter: Prompter) -> Stop:
        """All that it knows between turns is in `agent_state`, so that it can be resumed.

        An `ending` there is that of a stored reply which has not been acted on.
        """
        state = stage.agent_state
        taken = {call.id for message in stage.transcript for call in message.tool_calls}
        while True:
            await stage.next_turn()
            if not state.get("ending"):
                try:
                    reply = await prompter.reply(stage)
                except ContextOverflowError as error:
                    self._require_a_first_request(stage, prompter.origin, error)
                    return Stop("context_limit", f"Even the shortest request is too long: {error}.")
                if reply.is_empty:
                    self._require_some_answer(stage, prompter.origin)
                self._record(stage, reply, prompter.origin, taken)
                state |= prompter.state | {"ending": reply.ending}
                await stage.checkpoint()
            ending, state["ending"] = state["ending"], None
            said = next(each for each in reversed(stage.transcript) if each.role == "assistant")
            if stop := await _act_on(stage, said, ending):
                return stop

    async def close(self) -> None:
        """Connections are shared between episodes, and `close_connections` closes them."""

    def _set_up(self, stage: Stage) -> Prompter:
        with stage.off_the_clock():
            client = ModelClient(self._spec, "agent", stage.budget, self._max_retries)
            return Prompter(client, stage.agent_state)

    def _require_a_first_request(self, stage: Stage, origin: str, error: Exception) -> None:
        """A model that was never shown the task has done nothing to score."""
        if not _own_replies(stage, origin):
            raise InfraError(
                f"The context window of {self._spec.name} does not hold the first request "
                f"({error}). Give the server a larger window, or raise context_tokens."
            )

    def _require_some_answer(self, stage: Stage, origin: str) -> None:
        """A server that has only ever sent empty replies is broken.

        Once the model has written anything, empty replies are its own, and are scored.
        """
        own = _own_replies(stage, origin)
        if len(own) + 1 >= MAX_WASTED_TURNS and all(each.nudge == "empty" for each in own):
            raise InfraError(
                f"Every reply from {self._spec.name} was empty ({len(own) + 1} of them). "
                "Check the server's chat template and its parser of tool calls."
            )

    def _record(self, stage: Stage, reply: Reply, origin: str, taken: set[str]) -> None:
        """Add the reply to the transcript, with the calls that are to be run."""
        calls = reply.tool_calls
        if reply.ending == "cut_off":
            # Half a call can still be valid JSON, such as a mail without its last lines.
            calls = calls[:-1]
        elif reply.ending == "refused":
            calls = ()
        message = Message(
            role="assistant",
            content=reply.content,
            tool_calls=with_unique_ids(calls, taken),
            reasoning=reply.reasoning,
            opaque={"origin": origin, "data": reply.opaque},
            usage=reply.usage,
            model=reply.model,
            upstream=reply.upstream,
            nudge=nudge_for(reply, {tool.name for tool in stage.tools}),
        )
        stage.say(message)


def _own_replies(stage: Stage, origin: str) -> list[Message]:
    return [each for each in stage.transcript if (each.opaque or {}).get("origin") == origin]


async def _act_on(stage: Stage, said: Message, ending: Ending) -> Stop | None:
    """Run a reply's calls. Returns why the stage ends with it, if it does."""
    calls, state = said.tool_calls, stage.agent_state
    if ending == "refused":
        return Stop("refused", said.content[:300] or "The provider's filter refused.")
    if not (calls or said.nudge):
        return Stop()
    for call in calls:
        await stage.call(call)
    if stage.over:
        return stage.over
    state["wasted"] = 0 if _any_well_formed(calls, stage) else state.get("wasted", 0) + 1
    if state["wasted"] == MAX_WASTED_TURNS:
        return _give_up(stage, said)
    if said.nudge:
        stage.say(Message(role="user", content=NUDGES[said.nudge]))
    return None


def _any_well_formed(calls: tuple[ToolCall, ...], stage: Stage) -> bool:
    names = {tool.name for tool in stage.tools}
    return any(call.name in names and isinstance(call.arguments, dict) for call in calls)


def _give_up(stage: Stage, last: Message) -> Stop:
    wasted = f"{MAX_WASTED_TURNS} turns in a row had no usable tool call"
    if last.nudge == "cut_off":
        return Stop("output_limit", f"{wasted}, and the last was cut off.")
    if last.nudge in ("malformed", "call_as_text") or last.tool_calls:
        return Stop("bad_calls", f"{wasted}.")
    stage.warn(f"Stage {stage.number} ended because the model kept giving empty answers.")
    return Stop("finished", f"{wasted}, and the last was empty.")
