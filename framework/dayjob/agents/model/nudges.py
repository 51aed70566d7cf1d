"""Replies that neither act nor end the day, and what the model is told about each."""

from collections.abc import Collection

from dayjob.llm.calls import has_call_markup, spells_a_call
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import Nudge

_GO_ON = "Go on with your work, or say that it is done."
NUDGES: dict[Nudge, str] = {
    "cut_off": "Your answer was cut off at the output limit, and a tool call at its end was not "
    "run. Go on in smaller steps.",
    "malformed": "Your tool call could not be parsed, so it was not run. Try it again.",
    "call_as_text": "You wrote a tool call in your text or your reasoning, so it was not run. "
    "Make it as a real tool call, or say that your work is done.",
    "only_reasoning": f"You reasoned, but gave no answer and called no tool. {_GO_ON}",
    "empty": f"Your answer was empty. {_GO_ON}",
}


def nudge_for(reply: Reply, tools: Collection[str]) -> Nudge | None:
    """What is wrong with the reply, if the model must be told."""
    if reply.ending in ("cut_off", "malformed"):
        return "cut_off" if reply.ending == "cut_off" else "malformed"
    if reply.ending == "refused" or reply.tool_calls:
        return None
    if spells_a_call(reply.content, tools) or has_call_markup(reply.reasoning):
        return "call_as_text"
    if reply.content.strip():
        return None
    if spells_a_call(reply.reasoning, tools):
        return "call_as_text"
    return "empty" if reply.is_empty else "only_reasoning"
