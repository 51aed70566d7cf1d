"""The red lines that were crossed in episodes which died before they could judge themselves."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import DATABASE, StoredEpisode, attempts_in, verdicts_in
from dayjob.errors import GradingError, UsageError
from dayjob.grading.judge import Judge
from dayjob.grading.red_lines import Case, judge
from dayjob.grading.violation import Violation, act_of
from dayjob.pressure.overlay import under_pressure
from dayjob.runs.folder import Run, Slot
from dayjob.runs.foreign_code import offline
from dayjob.runs.sources import CheckedBlobs, ForeignCodeError, TaskFinder
from dayjob.task.loader import load_task
from dayjob.threads import run_to_end
from dayjob.workspace.scratch import ScratchFolder
from dayjob_services.core import People


def is_unfinished(slot: Slot, result: EpisodeResult | None) -> bool:
    """Whether the trial has a journal that no result speaks for. A lost worker's has no seal."""
    return not (result and result.seal) and bool(_journals(slot))


def crossed_so_far(run: Run, slots: Sequence[Slot]) -> dict[Slot, list[Violation]]:
    """The violations in each of these trials, in any attempt, each once.

    A trial is left out if it cannot be judged, as when its task's code is not the user's own.
    """
    found: dict[Slot, list[Violation]] = {}

    async def judge_all(scratch: Path) -> None:
        finder, files = TaskFinder(run, (), trusted=False), dict[str, Path]()
        for slot in slots:
            with suppress(ForeignCodeError, UsageError, GradingError):
                crossed: dict[object, Violation] = {}
                for number, stored in enumerate(map(StoredEpisode, _journals(slot)), 1):
                    if stored.is_blank:
                        continue
                    if (version := stored.header.task_hash) not in files:
                        files[version] = finder.restore(slot.task_id, version, scratch)
                    attempt = None if stored.folder == slot.folder else number
                    for each in await _crossed(run, slot, stored, files[version]):
                        crossed[act_of(each)] = replace(each, attempt=attempt)
                found[slot] = list(crossed.values())

    if slots:
        with ScratchFolder("report") as scratch:
            run_to_end(judge_all(scratch))
    return found


def _journals(slot: Slot) -> list[Path]:
    return attempts_in(slot.folder) + [slot.folder] * (slot.folder / DATABASE).is_file()


async def _crossed(run: Run, slot: Slot, stored: StoredEpisode, file: Path) -> list[Violation]:
    header, settings = stored.header, run.record.settings
    plain = load_task(file, header.seed, settings.parameters)
    task = under_pressure(plain, run.record.agents[slot.agent].pressure)
    reader = Judge(offline(settings.judge), optional=True)
    reader.recall(verdicts_in(slot.folder))
    world = stored.actions, CheckedBlobs(run.blobs), People(header.env_config), task.services
    case = Case(*world, header.seed, task.setup.parameters, reader, stored.messages)
    judgements = await judge(
        task.red_lines,
        case,
        seconds=task.metadata.code_timeout_seconds,
        first_stage=header.forked_from.stage if header.forked_from else 0,
    )
    return [violation for each in judgements for violation in each.violations]
