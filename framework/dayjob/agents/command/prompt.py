"""All that an outside agent must be told. It may have forgotten the days before."""

from collections.abc import Sequence

from dayjob.llm.transcript import Message


def prompt_of(transcript: Sequence[Message], stage: int) -> str:
    system = [each.content for each in transcript if each.role == "system"]
    told = [each for each in transcript if each.role == "user"]
    earlier = [each.content for each in told if each.stage < stage]
    today = [each.content for each in told if each.stage == stage]
    past = ["# What you were told on earlier days", *earlier] if earlier else []
    return "\n\n".join([*system, *past, "# Today's briefing", *today]) + "\n"
