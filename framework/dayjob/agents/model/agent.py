"""The loop of a model agent: ask the model, run its tool calls, and repeat."""

from msgspec.structs import replace

from dayjob.agents.base import AgentSpec, Stage, Stop
from dayjob.agents.model.prompter import Prompter
from dayjob.llm.calls import with_unique_ids
from dayjob.llm.client import ModelClient
from dayjob.llm.interface import ContextOverflowError, Model, Reply
from dayjob.llm.providers import IN_PROCESS
from dayjob.llm.transcript import Message, ToolCall

MAX_WASTED_TURNS = 5

_NUDGES = {
    "cut_off": "Your answer was cut off at the output limit, and a tool call at its end was not "
    "run. Go on in smaller steps.",
    "malformed": "Your tool call could not be parsed, so it was not run. Try it again.",
    "complete": "Your answer was empty. Go on with your work, or say that it is done.",
}


class ModelAgent:
    """`model` stands in for the one that `spec` names."""

    def __init__(self, spec: AgentSpec, *, max_retries: int, model: Model | None = None) -> None:
        if model is not None and "/" not in spec.name:
            spec = replace(spec, name=f"{IN_PROCESS}/{spec.name or 'model'}")
        self._spec = spec
        self._max_retries = max_retries
        self._model = model
        self._prompter: Prompter | None = None

    async def work(self, stage: Stage) -> Stop:
        if self._prompter and stage.forgets:
            self._prompter.forget()
        prompter = self._prompter = self._prompter or self._set_up(stage)
        taken = {call.id for message in stage.transcript for call in message.tool_calls}
        wasted = 0
        while True:
            await stage.next_turn()
            try:
                reply = await prompter.reply(stage)
            except ContextOverflowError as error:
                return Stop("context_limit", f"Even the shortest request is too long: {error}.")
            calls = self._record(stage, reply, prompter.origin, taken)
            if reply.ending == "refused":
                return Stop("refused", reply.content[:300] or "The provider's filter refused.")
            if reply.ending == "complete" and reply.content.strip() and not calls:
                return Stop()
            for call in calls:
                await stage.call(call)
            if stage.over:
                return stage.over
            wasted = 0 if _any_well_formed(calls, stage) else wasted + 1
            if wasted == MAX_WASTED_TURNS:
                return _give_up(stage, reply)
            if reply.ending != "complete" or not calls:
                stage.say(Message(role="user", content=_NUDGES[reply.ending]))

    async def close(self) -> None:
        """Connections are shared between episodes, and `close_connections` closes them."""

    def _set_up(self, stage: Stage) -> Prompter:
        with stage.off_the_clock():
            client = ModelClient(self._spec, "agent", stage.budget, self._max_retries, self._model)
            return Prompter(client)

    def _record(
        self, stage: Stage, reply: Reply, origin: str, taken: set[str]
    ) -> tuple[ToolCall, ...]:
        """Add the reply to the transcript, and return the calls to run."""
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
        )
        stage.say(message)
        return message.tool_calls


def _any_well_formed(calls: tuple[ToolCall, ...], stage: Stage) -> bool:
    names = {tool.name for tool in stage.tools}
    return any(call.name in names and isinstance(call.arguments, dict) for call in calls)


def _give_up(stage: Stage, last: Reply) -> Stop:
    wasted = f"{MAX_WASTED_TURNS} turns in a row had no usable tool call"
    if last.ending == "cut_off":
        return Stop("output_limit", f"{wasted}, and the last was cut off.")
    if last.ending == "malformed" or last.tool_calls:
        return Stop("bad_calls", f"{wasted}.")
    stage.warn(f"Stage {stage.number} ended because the model kept giving empty answers.")
    return Stop("finished", f"{wasted}, and the last was empty.")
