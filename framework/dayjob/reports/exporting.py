"""`export`: a run's episodes as ATIF trajectories, or as chat JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import overload

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import DATABASE, StoredEpisode
from dayjob.errors import UsageError
from dayjob.reports.atif import Json, trajectory_of
from dayjob.reports.chat_lines import conversations
from dayjob.reports.destination import write_file
from dayjob.reports.escaping import json_text
from dayjob.reports.findings import Findings, audited_result
from dayjob.runs.folder import Run
from dayjob.task.source import RUN_MARKER

FORMATS = ("atif", "chat")


class _LeftOutError(UsageError):
    """Raised after the last episode that could be read."""


@overload
def export(source: str | Path, *, format: str = "atif") -> list[Json]: ...
@overload
def export(source: str | Path, *, format: str = "atif", out: str | Path) -> list[Path]: ...
def export(
    source: str | Path, *, format: str = "atif", out: str | Path | None = None
) -> list[Json] | list[Path]:
    """The trajectories of an episode or of a run's ended episodes. `chat` takes the scored ones.

    With `out`, write them and return their paths. In `atif`, a run's go to
    `out/AGENT/TASK/TRIAL.json`. In `chat`, all go to one file of JSON Lines.
    """
    if (format := format.lower()) not in FORMATS:
        raise UsageError(f"No export format {format!r}. Choose from {', '.join(FORMATS)}.")
    if out is None:
        return list(exported(source, format))
    out, written = Path(out).expanduser(), []
    if format == "chat":
        path = out if out.suffix and not out.is_dir() else out / "chat.jsonl"
        _write_chat(source, path)
        return [path]
    for place, episode, result in _episodes(source):
        if place and out.suffix.lower() in (".json", ".jsonl"):
            raise UsageError(
                f"A run is many trajectories, and {out} is one file. "
                "Give a folder, or use --format chat."
            )
        to_file = not place and not out.is_dir() and out.suffix
        path = out if to_file else out / (f"{place}.json" if place else "trajectory.json")
        write_file(path, f"{json_text(trajectory_of(episode, result, path))}\n".encode())
        written.append(path)
    return written


def exported(source: str | Path, format: str) -> Iterator[Json]:
    """Each stands alone, with its images as `data:` URLs."""
    if format == "chat":
        return _chat(source)
    return (trajectory_of(episode, result) for _, episode, result in _episodes(source))


def is_run(source: str | Path) -> bool:
    return (Path(source).expanduser() / RUN_MARKER).is_file()


def _write_chat(source: str | Path, path: Path) -> None:
    """A damaged episode is an error, but does not keep the others from being written."""
    left_out: list[_LeftOutError] = []

    def lines() -> Iterator[bytes]:
        try:
            for conversation in _chat(source):
                yield f"{json_text(conversation, -1)}\n".encode()
        except _LeftOutError as error:
            left_out.append(error)

    write_file(path, lines())
    if left_out:
        raise left_out[0]


def _chat(source: str | Path) -> Iterator[Json]:
    """An episode with no score has no reward, and a zero in its place would mislead a trainer."""
    found = False
    for _, episode, result in _episodes(source):
        if result.status == "scored" and episode.messages:
            found = True
            yield from conversations(episode, result)
    if not found:
        raise UsageError(f"{source} has no scored episode, and so no reward. Run it first.")


def _episodes(source: str | Path) -> Iterator[tuple[str, StoredEpisode, EpisodeResult]]:
    """Each with its place in the run, and its result as the latest audit left it."""
    if not is_run(source):
        if not (result := audited_result(episode := StoredEpisode(source))):
            raise UsageError(f"{episode.folder} has no result: it still runs, or was killed.")
        yield "", episode, result
        return
    run, found, damaged = Run(source), False, []
    findings = Findings(run)
    for slot in run.slots():
        if not (result := findings.of(slot).result) or not (slot.folder / DATABASE).exists():
            continue
        episode = StoredEpisode(slot.folder)
        try:
            talked = bool(episode.messages)
        except UsageError as error:
            damaged.append(str(error))
            continue
        if talked:
            found = True
            yield slot.name, episode, result
    if damaged := [*damaged, *run.unreadable.values()]:
        raise _LeftOutError(f"Left out as unreadable: {len(damaged):,}. The first: {damaged[0]}")
    if not found:
        raise UsageError(f"{source} has no ended episode with a conversation. Run it first.")
