"""Files that are missing, never used, or in the workspace before their time."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from dayjob.authoring.checking.runner import Played, Runner
from dayjob.task.definition import stage_name
from dayjob_services.core import Action
from dayjob_services.core.blobs import digest_of_file
from dayjob_services.core.journal import STAGE_START

_FOLDERS = ("assets", "inject")
_NAMED_INPUT = re.compile(r"(?<![\w/])(?:/workspace/)?(input/[\w/-]+\.[a-z]\w{1,4})\b", re.ASCII)
_STAGE_FOLDER = re.compile(r"(?:^|/)stage_?(\d+)/")
_SEEDS_SEARCHED = 12
_OPENING_BYTES = 200


def lint_uploads(runner: Runner, played: Played, *, mentions: bool) -> None:
    """With `mentions`, every input that a briefing names must be in this episode."""
    missing = [note.name for note in played.result.notes if note.kind == "missing_asset"]
    for name in missing:
        place = runner.sources.find_name(Path(name).name)
        runner.note(
            "missing-asset", f"A hook uploads {name}, which does not exist.", place, subject=name
        )
    _lint_early_files(runner, played)
    briefings = (each for each in played.episode.world.journal if each.name == STAGE_START)
    ever = {path for action in played.episode.world.journal for path, _ in _files_put(action)}
    # A folder that is missing would be reported again for each of its files.
    for action in briefings if mentions and all(Path(name).suffix for name in missing) else ():
        for path in _NAMED_INPUT.findall(action.arguments["notification"]):
            if path not in ever and all(Path(name).name != Path(path).name for name in missing):
                message = f"{stage_name(action.stage)} speaks of {path}, which no hook provides."
                place = runner.sources.find(path)
                runner.note("missing-asset", message, place, subject=path, severity="warning")


def _lint_early_files(runner: Runner, played: Played) -> None:
    task = runner.task
    secrets = {digest_of_file(file): file.name for file in (task.file, task.solution) if file}
    first: dict[str, tuple[int, str]] = {}
    uploads: set[str] = set()
    for action in played.episode.world.journal:
        # Uploading the same folder again restores it, and brings no news.
        if action.actor == "agent" or repr(action.arguments) in uploads:
            continue
        uploads.add(repr(action.arguments))
        now = stage_name(action.stage)
        for path, digest in _files_put(action):
            stage, where = first.setdefault(digest, (action.stage, path))
            folder = _STAGE_FOLDER.search(path)
            if digest in secrets:
                message = f"{now} shows the agent {secrets[digest]}, as {path}."
            elif stage < action.stage and action.operation == "upload":
                message = (
                    f"{now} brings {path}, but {stage_name(stage)} already shows it as {where}."
                )
            elif folder and action.stage < int(folder[1]) < len(task.hooks):
                message = f"{now} already shows {path}, which is named for a later stage."
            else:
                continue
            runner.note("visible-early", message, runner.place_of(stage_name(stage)), subject=path)


def _files_put(action: Action) -> Iterator[tuple[str, str]]:
    """Paths and digests, even where the file was there already."""
    for change in action.changes if action.service == "files" else ():
        if change.after and change.after.get("size") and change.after.get("digest"):
            yield change.key, change.after["digest"]


class UnusedAssets:
    """Starts with every asset, and removes those that an episode has."""

    def __init__(self, runner: Runner) -> None:
        self._runner, folder = runner, runner.task.folder
        named = {Path(text).name for text in runner.sources.literals if len(text.split()) == 1}
        files = (file for name in _FOLDERS for file in sorted((folder / name).rglob("*")))
        self._left = {
            file: digest_of_file(file)
            for file in (files if runner.task.file.name == "task.py" else ())
            if file.is_file() and file.name not in named and not file.name.startswith(".")
            if "__pycache__" not in file.parts
        }

    def mark_used(self, played: Played) -> None:
        world = played.episode.world
        self._left = {file: each for file, each in self._left.items() if each not in world.blobs}
        journal = msgspec.json.encode(world.journal) if self._left else b""
        for file in list(self._left):
            with file.open("rb") as opened:
                opening = opened.read(_OPENING_BYTES).decode(errors="ignore").strip()
            # A hook may read a text itself, and send it as a mail.
            if msgspec.json.encode(opening)[1:-1] in journal:
                del self._left[file]

    async def report(self) -> None:
        runner = self._runner
        for seed in range(runner.seed + 1, _SEEDS_SEARCHED if runner.sources.has_variants else 0):
            if self._left:
                runner.start_seed(seed)
                self.mark_used(await runner.wait())
        runner.start_seed(0)
        for file in self._left:
            name = file.relative_to(runner.task.folder).as_posix()
            message = f"{name} never reaches the agent."
            runner.note("unused-asset", message, runner.place_of(stage_name(0)), subject=name)
