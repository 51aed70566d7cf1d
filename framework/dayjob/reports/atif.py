"""`export`: episodes as trajectories in the Agent Trajectory Interchange Format."""

import base64
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, overload

import msgspec

from dayjob.episode.storage.files import DATABASE, StoredEpisode
from dayjob.errors import UsageError
from dayjob.llm.transcript import Message, Picture, ToolCall, Usage
from dayjob.reports.destination import write_file
from dayjob.reports.entries import is_scripted
from dayjob.reports.escaping import json_text
from dayjob.runs.folder import Run
from dayjob.task.source import RUN_MARKER

Json = dict[str, Any]
_Source = Callable[[Picture], str]
"""Gives the path or URL at which a trajectory's reader finds an image."""

_VERSION = "ATIF-v1.8"
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_SOURCES = {"system": "system", "user": "user", "assistant": "agent"}


@overload
def export(source: str | Path, *, format: str = "atif") -> list[Json]: ...
@overload
def export(source: str | Path, *, format: str = "atif", out: str | Path) -> list[Path]: ...
def export(
    source: str | Path, *, format: str = "atif", out: str | Path | None = None
) -> list[Json] | list[Path]:
    """The trajectories of an episode, or of a run's ended episodes.

    With `out`, write them and return their paths: a run's go to `out/AGENT/TASK/TRIAL.json`.
    """
    if format.lower() != "atif":
        raise UsageError(f"No export format {format!r}. The only one is atif.")
    if out is None:
        return list(trajectories(source))
    out, written = Path(out).expanduser(), []
    for place, episode in _episodes(source):
        if place and out.suffix.lower() == ".json":
            raise UsageError(f"A run is many trajectories, and {out} is one file. Give a folder.")
        to_file = not place and not out.is_dir() and out.suffix
        path = out if to_file else out / (place or "trajectory.json")
        trajectory = _trajectory(episode, _beside(path, episode))
        write_file(path, f"{json_text(trajectory)}\n".encode())
        written.append(path)
    return written


def trajectories(source: str | Path) -> Iterator[Json]:
    """Each stands alone, with its images as `data:` URLs."""
    return (_trajectory(episode, _inline(episode)) for _, episode in _episodes(source))


def is_run(source: str | Path) -> bool:
    return (Path(source).expanduser() / RUN_MARKER).is_file()


def _episodes(source: str | Path) -> Iterator[tuple[str, StoredEpisode]]:
    if not is_run(source):
        yield "", StoredEpisode(Path(source).expanduser())
        return
    run, found, damaged = Run(source), False, []
    for slot in run.slots():
        if not run.result(slot) or not (slot.folder / DATABASE).exists():
            continue
        episode = StoredEpisode(slot.folder)
        try:
            talked = bool(episode.messages)
        except UsageError as error:
            damaged.append(str(error))
            continue
        if talked:
            found = True
            yield f"{slot.folder.relative_to(run.folder).as_posix()}.json", episode
    if damaged := [*damaged, *run.unreadable.values()]:
        raise UsageError(f"Left out as unreadable: {len(damaged):,}. The first: {damaged[0]}")
    if not found:
        raise UsageError(f"{source} has no ended episode with a conversation. Run it first.")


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


def _trajectory(episode: StoredEpisode, source: _Source) -> Json:
    header, result = episode.header, episode.result
    if result is None:
        raise UsageError(f"{episode.folder} has no result: it still runs, or was killed.")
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
    graded = (
        "task_id",
        "trial",
        "status",
        "score",
        "unjudged",
        "flags",
        "rubric",
        "red_lines",
        "metrics",
    )
    extra = {name: getattr(result, name) for name in (*graded, "violations", "forked_from")}
    trajectory: Json = msgspec.json.decode(
        msgspec.json.encode(
            {
                "schema_version": _VERSION,
                "trajectory_id": f"{result.agent}/{result.task_id}/{result.trial}",
                "agent": {
                    "name": result.agent,
                    "version": result.version,
                    **({"model_name": spec.name} if spec.kind == "model" else {}),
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
