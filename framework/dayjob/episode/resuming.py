"""Takes an episode's checkpoints, and finds the one that its next attempt goes on from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from dayjob.episode.blame import repeated_after
from dayjob.episode.result import StageResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.checkpoints import Checkpoint, OpenTurn, joined
from dayjob.episode.storage.files import DATABASE, StoredEpisode, attempts_in, set_aside
from dayjob.errors import InfraError, UsageError
from dayjob_services.core import storable

if TYPE_CHECKING:
    from dayjob.episode.episode import Episode


@dataclass(frozen=True)
class Resumption:
    """With no `checkpoint`, the agent's work is whole and only grading is left."""

    stored: StoredEpisode
    checkpoint: Checkpoint | None


def checkpoint_of(
    episode: "Episode", turn: OpenTurn | None, ended: Sequence[StageResult], seconds: float
) -> Checkpoint:
    """Raises a fault that some code swallowed, since what was done under it must be redone."""
    if fault := episode.world.blobs.failure or episode.environment.fault:
        raise fault
    for warning in episode.environment.terminal.warnings:
        episode.warn(warning)
    checkpoint = Checkpoint(
        actions=len(episode.world.journal),
        messages=len(episode.messages),
        hook_runs=len(episode.hook_runs),
        open_turn=turn,
        usage=episode.usage,
        seconds=seconds,
        stored=episode.world.stored,
        oracle=episode.oracle,
        stages=[*episode.stages, *ended],
        step_rewards=list(episode.step_rewards),
        warnings=[note or text for text, note in episode.warnings.items()],
        problems=[problem for problem in episode.problems if problem.only_live],
        agent=dict(episode.agent_state),
    )
    return storable(checkpoint)


def restore(episode: "Episode", checkpoint: Checkpoint) -> None:
    """Bring back what a replay does not."""
    episode.usage, episode.oracle = checkpoint.usage, checkpoint.oracle
    episode.world.stored = checkpoint.stored
    episode.step_rewards += checkpoint.step_rewards
    episode.agent_state |= checkpoint.agent
    for warning in checkpoint.warnings:
        episode.warn(warning)
    for problem in checkpoint.problems:
        episode.report(problem)


def find_resumption(spec: EpisodeSpec) -> Resumption | None:
    """Set the trial's last attempt aside, and find the latest point to go on from."""
    if not (spec.folder and spec.conditions) or (spec.past and spec.past.stage is None):
        return None
    folder = Path(spec.folder)
    try:
        is_last = (folder / DATABASE).exists()
        set_aside(folder)
    except OSError as error:
        raise InfraError(f"Cannot write to {folder}: {error}.") from error
    sound_runs: int | None = None
    for place in reversed(attempts_in(folder)):
        stored, was_last, is_last = StoredEpisode(place), is_last, False
        if not _is_usable(stored, spec):
            continue
        repeated = repeated_after(stored.result.status) if stored.result else "last_turn"
        if repeated == "nothing" and not was_last:
            # A score is set aside when its task or script was edited while it ran.
            return None
        if repeated == "grading" and not stored.damage():
            return Resumption(stored, None)
        if stored.header.task_hash != spec.task_hash:
            continue
        if repeated == "failed_code":
            sound_runs = _runs_before_failure(stored)
        limit = len(stored.hook_runs) if sound_runs is None else sound_runs
        if usable := [each for each in stored.checkpoints if each.hook_runs <= limit]:
            return Resumption(stored, joined(usable))
    return None


def _is_usable(stored: StoredEpisode, spec: EpisodeSpec) -> bool:
    try:
        _ = stored.result
    except UsageError:
        # The journal is still good, and grading it again gives the result back.
        stored.result = None
    with suppress(UsageError):
        return stored.header.conditions == spec.conditions and not stored.journal_damage()
    return False


def _runs_before_failure(stored: StoredEpisode) -> int:
    """How many hook runs came before the first that failed by itself in the last stage."""
    runs = stored.hook_runs
    failed = (
        number
        for number, run in enumerate(runs)
        if run.error and run.trigger is None and run.stage == runs[-1].stage
    )
    return next(failed, len(runs))
