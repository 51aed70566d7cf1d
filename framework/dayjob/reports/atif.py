"""An episode as a trajectory in the Agent Trajectory Interchange Format."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.llm.transcript import Message, Picture, ToolCall, Usage
from dayjob.reports.destination import write_file
from dayjob.reports.entries import is_scripted

Json = dict[str, Any]
_Source = Callable[[Picture], str]
"""Gives the path or URL at which a trajectory's reader finds an image."""

_VERSION = "ATIF-v1.8"
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_SOURCES = {"system": "system", "user": "user", "assistant": "agent"}
_GRADED = (
    *("task_id", "trial", "status", "score", "unjudged", "flags", "rubric", "red_lines"),
    *("metrics", "violations", "forked_from"),
)


def _image(episode: StoredEpisode, picture: Picture) -> bytes:
    try:
        return episode.blobs.get(picture.digest)
    except (KeyError, OSError):
        raise UsageError(
            f"An image of {episode.folder} is missing. Keep the episode in its whole run."
        ) from None


def _inline(episode: StoredEpisode) -> _Source:
    return lambda p: f"data:{p.media_type};base64,{base64.b64encode(_image(episode, p)).decode()}"


def _beside(path: Path, episode: StoredEpisode) -> _Source:
    def source(picture: Picture) -> str:
        content = _image(episode, picture)
        name = f"images/{picture.digest}.{picture.media_type.removeprefix('image/')}"
        write_file(path.parent / name, content)
        return name

    return source


def trajectory_of(episode: StoredEpisode, result: EpisodeResult, path: Path | None = None) -> Json:
    """Its images are written beside `path`, or else held as `data:` URLs."""
    source = _beside(path, episode) if path else _inline(episode)
    header = episode.header
    if not episode.messages:
        raise UsageError(f"{episode.folder} has no conversation: it ended before its first stage.")
    spec, scripted = result.agent_spec, is_scripted(result.agent_spec)
    copied_before = header.forked_from.stage if header.forked_from else 0
    steps: list[Json] = []
    for message in episode.messages:
        if message.role == "tool":
            _observe(steps, message, source)
            continue
        step = {"step_id": len(steps) + 1, **_step(message, source, scripted)}
        steps.append(
            step | ({"is_copied_context": True} if 0 <= message.stage < copied_before else {})
        )
    for step in steps:
        if step["source"] == "agent" and (scripted or spec.kind == "model"):
            step["llm_call_count"] = 0 if scripted else 1
    extra = {name: getattr(result, name) for name in _GRADED}
    tools = episode.tool_definitions(episode.messages)
    trajectory: Json = msgspec.json.decode(
        msgspec.json.encode(
            {
                "schema_version": _VERSION,
                "trajectory_id": f"{result.agent}/{result.task_id}/{result.trial}",
                "agent": {
                    "name": result.agent,
                    "version": result.version,
                    **({"model_name": spec.name} if spec.names_a_model else {}),
                    **({"tool_definitions": tools} if tools else {}),
                    "extra": {"harness": "dayjob", "scripted": scripted, "spec": spec},
                },
                "steps": steps,
                "notes": "Timestamps are the story's time, not the clock's.",
                "final_metrics": {f"total_{name}": n for name, n in _metrics(result.usage).items()}
                | {"total_steps": len(steps)},
                "extra": extra,
            }
        )
    )
    return trajectory


def _step(message: Message, source: _Source, scripted: bool) -> Json:
    step: Json = {
        "source": _SOURCES[message.role],
        "message": _content(message, source),
        "extra": {"stage": message.stage, "turn": message.turn},
    }
    optional = {"timestamp": message.time, "tool_calls": [_call(c) for c in message.tool_calls]}
    if not scripted:
        optional["reasoning_content"] = message.reasoning
        step |= {"metrics": _metrics(message.usage)} if message.usage else {}
    return step | {name: value for name, value in optional.items() if value}


def _call(call: ToolCall) -> Json:
    named = {"tool_call_id": call.id, "function_name": call.name}
    if isinstance(call.arguments, str):
        return named | {"arguments": {}, "extra": {"raw_arguments": call.arguments}}
    return named | {"arguments": call.arguments}


def _observe(steps: list[Json], message: Message, source: _Source) -> None:
    step = next((step for step in reversed(steps) if step["source"] == "agent"), steps[-1])
    asked = any(call["tool_call_id"] == message.tool_call_id for call in step.get("tool_calls", ()))
    step.setdefault("observation", {"results": []})["results"].append(
        {
            **({"source_call_id": message.tool_call_id} if asked else {}),
            "content": _content(message, source),
            "extra": {"is_error": message.is_error, "truncated": message.full is not None},
        }
    )


def _content(message: Message, source: _Source) -> str | list[Json]:
    images = [
        {"type": "image", "source": {"media_type": picture.media_type, "path": source(picture)}}
        for picture in message.images
        if picture.media_type in _IMAGE_TYPES
    ]
    return [{"type": "text", "text": message.content}, *images] if images else message.content


def _metrics(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "cached_tokens": usage.cache_read_tokens,
        **({} if usage.cost_usd is None else {"cost_usd": usage.cost_usd}),
    }
