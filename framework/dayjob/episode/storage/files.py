"""An episode's folder: writing it as the episode goes, and reading it back."""

import itertools
import math
import re
import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from dayjob.episode.result import FORMAT, EpisodeResult, Origin
from dayjob.episode.storage.checkpoints import Checkpoint
from dayjob.episode.storage.checksums import KEY, Checksums, with_checksums
from dayjob.episode.storage.database import Log, LogWriter, format_of_log, require_known_format
from dayjob.episode.storage.migration import with_types
from dayjob.errors import InfraError, UsageError
from dayjob.grading.judge import JudgeRecord
from dayjob.grading.rubric import earned_weight, whole_weight
from dayjob.llm.transcript import Message, tool_definitions
from dayjob.task.recorded_calls import HookRun
from dayjob_services.core import Action, Blobs, FolderBlobs, World

RESULT = "result.json"
MESSAGES = "messages.jsonl"
DATABASE = "episode.db"
ATTEMPTS = "attempts"
ATTEMPT_RESULT = "attempt.json"
"""An earlier attempt's result. It has another name so that each trial has one `result.json`."""
BLOBS = "_blobs"
"""The folder in a run that holds every content once."""

_DIGEST = re.compile(rb"[0-9a-f]{64}")
_TRANSCRIPT_EDITED = f"{MESSAGES} was edited after it was written"
_T = TypeVar("_T")


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """The first entry in `episode.db`. It is all there is of an episode that was killed.

    An attempt is continued only by one with the same `conditions`.
    """

    format: int = FORMAT
    task_id: str
    task_hash: str
    agent: str
    trial: int
    seed: int
    env_config: dict[str, Any]
    forked_from: Origin | None = None
    conditions: str = ""
    isolation: str = ""


def write_pieces(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Content that comes in pieces is never in memory as a whole."""
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        write_pieces(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class EditedError(UsageError):
    """A file of an episode is not as it was written. `how` says so without the folder."""

    def __init__(self, folder: Path, how: str) -> None:
        super().__init__(f"{folder} is left out: {how}.")
        self.how = how


def write_result(folder: Path, result: EpisodeResult) -> None:
    """Write `result.json`, with the checksums of itself and of the files beside it."""
    fields = with_checksums(result, (folder / MESSAGES, folder / DATABASE))
    write_atomically(folder / RESULT, msgspec.json.format(msgspec.json.encode(fields)) + b"\n")


def read_result(path: Path) -> EpisodeResult:
    """Raises `EditedError` if the result, its transcript or its journal was edited."""
    result, checksums = _read_sealed(path)
    if how := _edit_beside(path.parent, result, checksums, quickly=True):
        raise EditedError(path.parent, how)
    return result


class _Envelope(msgspec.Struct):
    format: int
    checksums: Any = None


def _read_sealed(path: Path) -> tuple[EpisodeResult, Checksums | None]:
    try:
        with path.open("rb", buffering=0) as file:
            envelope = msgspec.json.decode(content := file.read(), type=_Envelope)
        require_known_format(envelope.format, path)
        result = msgspec.json.decode(content, type=EpisodeResult)
        checksums = msgspec.convert(envelope.checksums, Checksums | None)
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is not a readable result: {error}.") from error
    if checksums:
        if not checksums.cover(content):
            raise EditedError(path.parent, f"{path.name} was edited after it was written")
    elif result.format > 1 or format_of_log(path.with_name(DATABASE)) > 1:
        raise EditedError(path.parent, f"{path.name} was edited, and has lost its {KEY}")
    elif not _adds_up(result):
        raise EditedError(path.parent, f"{path.name} was edited, as its rubric gives another score")
    return with_types(result), checksums


def _adds_up(result: EpisodeResult) -> bool:
    """All that can be checked of a result in format 1, which had no checksums."""
    if result.status != "scored" or result.score is None:
        return result.status != "scored" and result.score is None
    earned, weight = earned_weight(result.rubric), whole_weight(result.rubric)
    pairs = (result.earned, earned), (result.weight, weight), (result.score * weight, earned)
    sound = all(0 <= c.credit <= 1 and c.passed == (c.credit == 1) for c in result.rubric)
    return sound and weight > 0 and all(math.isclose(*pair, abs_tol=1e-9) for pair in pairs)


def _edit_beside(
    folder: Path, result: EpisodeResult, checksums: Checksums | None, *, quickly: bool
) -> str | None:
    files = checksums.files if checksums else {}
    try:
        if MESSAGES in files and not files[MESSAGES].fits(f"{folder}/{MESSAGES}", quickly=quickly):
            return _TRANSCRIPT_EDITED
        if DATABASE in files and not files[DATABASE].fits(f"{folder}/{DATABASE}", quickly=quickly):
            # SQLite may write the same entries as other bytes, so the chains decide.
            return Log(folder / DATABASE).damage(result.seal)
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error}.") from error
    return None


def set_aside(folder: Path) -> None:
    """Move an earlier attempt's files to `attempts/N`, so that a retry loses no evidence."""
    names = {RESULT: ATTEMPT_RESULT} | {n: n for n in (MESSAGES, f"{DATABASE}-journal", DATABASE)}
    if not (folder / DATABASE).exists():
        # Such a result only says that a worker was lost. It must not pass for a later journal's.
        (folder / RESULT).unlink(missing_ok=True)
    if present := [name for name in names if (folder / name).exists()]:
        places = (folder / ATTEMPTS / str(number) for number in itertools.count(1))
        place = next(place for place in places if not (place / DATABASE).exists())
        place.mkdir(parents=True, exist_ok=True)
        for name in present:
            (folder / name).replace(place / names[name])


def attempts_in(folder: Path) -> list[Path]:
    found = [path.parent for path in folder.glob(f"{ATTEMPTS}/*/{DATABASE}")]
    return sorted(found, key=lambda place: place.name.zfill(9))


def verdicts_in(trial: Path) -> Iterator[JudgeRecord]:
    """The judge's answers in every attempt at a trial whose log is as it was written."""
    for folder in (*attempts_in(trial), trial):
        with suppress(UsageError):
            if (stored := StoredEpisode(folder)).verdicts and not stored.journal_damage():
                yield from stored.verdicts


class EpisodeWriter:
    def __init__(self, folder: Path, header: Header) -> None:
        self._folder = folder
        self._log = LogWriter(folder / DATABASE)
        self._checkpoint = Checkpoint()
        self._log.add("header", [msgspec.json.encode(header)])
        with self._on_disk():
            folder.mkdir(parents=True, exist_ok=True)
            set_aside(folder)

    def add_verdicts(self, records: Collection[JudgeRecord]) -> None:
        """Of all the judge's answers so far, the new ones go out with the next `save`."""
        if len(records) > (stored := self._log.length("verdict")):
            fresh = itertools.islice(records, stored, None)
            self._log.add("verdict", map(msgspec.json.encode, fresh))

    async def save(
        self,
        world: World,
        messages: Sequence[Message],
        hook_runs: Sequence[HookRun],
        checkpoint: Checkpoint | None = None,
        *,
        soon: bool = False,
    ) -> None:
        """Store what is new: before this returns, or else `soon`."""
        log = self._log
        fresh: dict[str, Sequence[object]] = {
            "action": world.journal[log.length("action") : world.settled],
            "message": messages[log.length("message") :],
            "take": hook_runs[log.length("take") :],
        }
        for kind, entries in fresh.items():
            if entries:
                log.add(kind, map(msgspec.json.encode, entries))
        if checkpoint:
            # Last, so that whatever it counts is stored before it.
            log.add("checkpoint", [msgspec.json.encode(checkpoint.since(self._checkpoint))])
            self._checkpoint = checkpoint
        if soon:
            log.flush_soon()
            return
        with self._on_disk():
            await log.flush()

    async def close(self) -> None:
        with self._on_disk():
            await self._log.close()

    def finish(self, result: EpisodeResult, messages: Sequence[Message]) -> EpisodeResult:
        """The result is written last: where there is one, the other files are whole."""
        result = msgspec.structs.replace(result, seal=self._log.seal)
        with self._on_disk():
            (self._folder / MESSAGES).write_bytes(msgspec.json.Encoder().encode_lines(messages))
            write_result(self._folder, result)
        return result

    @contextmanager
    def _on_disk(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise InfraError(f"Cannot write to {self._folder}: {error}.") from error


class StoredEpisode:
    """A trial's folder, or one of its earlier attempts. Each part is read when first asked for."""

    def __init__(self, folder: str | Path) -> None:
        path = Path(folder).expanduser().absolute()
        self.folder = path.parent if path.is_file() else path
        if not any((self.folder / name).is_file() for name in (DATABASE, RESULT)):
            raise UsageError(f"{folder} is no episode. Give a folder such as RUN/AGENT/TASK/1.")

    @cached_property
    def result(self) -> EpisodeResult | None:
        """`None` if the episode was killed, or still runs. One that was edited is refused."""
        return self._sealed[0]

    @cached_property
    def _sealed(self) -> tuple[EpisodeResult | None, Checksums | None]:
        paths = (self.folder / name for name in (RESULT, ATTEMPT_RESULT))
        return next((_read_sealed(path) for path in paths if path.is_file()), (None, None))

    @cached_property
    def header(self) -> Header:
        if not (headers := self._entries("header", Header)):
            raise UsageError(f"{self.folder / DATABASE} is empty.")
        return headers[0]

    @cached_property
    def actions(self) -> list[Action]:
        return self._entries("action", Action)

    @cached_property
    def messages(self) -> list[Message]:
        return self._entries("message", Message)

    @cached_property
    def hook_runs(self) -> list[HookRun]:
        return self._entries("take", HookRun)

    @cached_property
    def verdicts(self) -> list[JudgeRecord]:
        """What the judge answered."""
        return self._entries("verdict", JudgeRecord)

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """As they are stored: each holds only what the one before it lacks."""
        return self._entries("checkpoint", Checkpoint)

    @property
    def is_blank(self) -> bool:
        """Whether it was killed before it stored anything."""
        return not any(map(self._log.bodies, ("header", "action"))) and self.result is None

    @cached_property
    def blobs(self) -> Blobs:
        """The run's contents. What is put here stays in memory."""
        places = (parent / BLOBS for parent in self.folder.parents)
        found = next((place for place in places if place.is_dir()), None)
        return Blobs(FolderBlobs(found) if found else None)

    @property
    def attempts(self) -> list["StoredEpisode"]:
        """Earlier attempts at this trial, oldest first."""
        return [StoredEpisode(place) for place in attempts_in(self.folder)]

    def tool_definitions(self, messages: Iterable[Message]) -> list[dict[str, Any]]:
        """The tools that the agent had during these messages, in the form of Chat Completions.

        There are none in format 1, or for an episode that was taken out of its run.
        """
        return tool_definitions(messages, self.blobs)

    def is_start_of(self, journal: Sequence[Action]) -> bool:
        """Whether a later attempt with this journal holds all that this one did."""
        encode = msgspec.json.encode
        return encode(self.actions) == encode(journal[: len(self.actions)])

    def digests(self) -> set[str]:
        """The run's contents that this episode mentions."""
        bodies = (body for kind in ("action", "message", "take") for body in self._log.bodies(kind))
        mentioned = {found.decode() for body in bodies for found in _DIGEST.findall(body)}
        return {digest for digest in mentioned if digest in self.blobs}

    def copy_contents_to(self, blobs: Blobs) -> None:
        """For a fork, whose run must stand alone."""
        for digest in self.digests():
            if digest not in blobs:
                blobs.put(self.blobs.get(digest))

    def damage(self) -> str | None:
        """How the journal, the transcript or the result was edited or cut short, if one was."""
        try:
            result, checksums = self._sealed
        except EditedError as error:
            return error.how
        if (damage := self.journal_damage()) or result is None:
            return damage
        if checksums is None and (transcript := self.folder / MESSAGES).is_file():
            lines = transcript.read_bytes().splitlines()
            return None if lines == self._log.bodies("message") else _TRANSCRIPT_EDITED
        return _edit_beside(self.folder, result, checksums, quickly=False)

    def journal_damage(self) -> str | None:
        """How `episode.db` was edited or cut short. The other files can be made anew from it."""
        seal = None
        with suppress(UsageError):
            seal = self.result.seal if self.result else None
        return self._log.damage(seal)

    def world(self, until: int | None = None) -> World:
        """The world after the first `until` actions, or after all."""
        world = World(self.header.seed, Blobs(self.blobs))
        world.replay(self.actions[:until])
        return world

    @cached_property
    def _log(self) -> Log:
        return Log(self.folder / DATABASE)

    def _entries(self, kind: str, form: type[_T]) -> list[_T]:
        decode = msgspec.json.Decoder(form).decode
        try:
            return [decode(body) for body in self._log.bodies(kind)]
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UsageError(f"{self.folder / DATABASE} has a damaged {kind}: {error}.") from error
