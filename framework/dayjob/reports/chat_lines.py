"""An episode as Chat Completions conversations with tools and a reward, for trainers."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from dayjob.agents.model.conversation import Exchanges
from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.llm.chat_request import chat_messages
from dayjob.llm.transcript import Message
from dayjob.reports.entries import is_scripted

_ORIGIN = "export"


def conversations(episode: StoredEpisode, result: EpisodeResult) -> Iterator[dict[str, Any]]:
    """One for the episode, or with `notes` memory one for each stage, as the agent had them."""
    parts: dict[int | None, list[Message]] = {None: episode.messages}
    if result.task.memory == "notes":
        system, *rest = episode.messages
        parts = {}
        for message in rest:
            parts.setdefault(message.stage, [system]).append(message)
    copied_before = result.forked_from.stage if result.forked_from else 0
    for stage, messages in parts.items():
        yield {
            "messages": _written(episode, messages, copied_before),
            "tools": episode.tool_definitions(messages),
            "reward": result.score,
            "metadata": {
                "agent": result.agent,
                "scripted": is_scripted(result.agent_spec),
                "task_id": result.task_id,
                "trial": result.trial,
                "seed": result.seed,
                "stage": stage,
                "upper_bound": result.is_upper_bound,
                "step_rewards": result.step_rewards,
                "checks": [{"id": check.id, "credit": check.credit} for check in result.rubric],
                "red_lines_crossed": sorted({each.red_line for each in result.violations}),
                "forked_from": msgspec.to_builtins(result.forked_from),
            },
        }


def _written(
    episode: StoredEpisode, messages: Sequence[Message], copied_before: int
) -> list[dict[str, Any]]:
    exchanges = Exchanges(_ORIGIN, text_only=False)
    exchanges.read([_portable(each) for each in messages])
    ordered = exchanges.messages
    try:
        written = chat_messages(ordered, episode.blobs)
    except (KeyError, OSError):
        raise UsageError(
            f"An image of {episode.folder} is missing. Keep the episode in its whole run."
        ) from None
    stages = (each.stage for each in ordered if each.role == "assistant")
    replies = (each for each in written if each["role"] == "assistant")
    for stage, reply in zip(stages, replies, strict=True):
        if stage < copied_before:
            reply["weight"] = 0
    return written


def _portable(message: Message) -> Message:
    """Reasoning is kept as text, without the signatures that only its provider can read."""
    data = {"reasoning_field": "reasoning_content"} if message.reasoning else {}
    return replace(message, opaque={"origin": _ORIGIN, "data": data})
