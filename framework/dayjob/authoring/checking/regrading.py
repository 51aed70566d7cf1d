"""A regrade of the solution's episode must give the verdicts that the episode gave."""

from pathlib import Path

import msgspec

from dayjob.authoring.checking.runner import Played, Runner
from dayjob.episode.episode import Episode
from dayjob.episode.outcome import hold_to_red_lines
from dayjob.episode.storage.files import Header, StoredEpisode
from dayjob.errors import DivergedError
from dayjob.task.recorded_calls import HookRun
from dayjob_services.core import Action, Blobs


class _InMemory(StoredEpisode):
    """An episode that has no folder, as its files would give it back."""

    def __init__(self, played: Played) -> None:
        episode, encode, decode = played.episode, msgspec.json.encode, msgspec.json.decode
        self.folder, self.result = Path(), played.result
        self.header = Header(task_id="", task_hash="", agent="", trial=1, seed=0, env_config={})
        self.actions = decode(encode(episode.world.journal), type=list[Action])
        self.hook_runs = decode(encode(episode.hook_runs), type=list[HookRun])
        self.messages = list(episode.messages)
        self.verdicts = list(episode.judge.records.values())


async def compare_regrade(runner: Runner, played: Played) -> None:
    """Report each check and red line that a replay decides otherwise."""
    spec, blobs = played.episode.spec, Blobs(played.episode.world.blobs)
    again = Episode(spec, task=spec.load_task(), blobs=blobs)
    again.judge.optional = True
    try:
        await again.watch(_InMemory(played), None)
    except DivergedError as error:
        runner.note("regrade-differs", f"The solution's episode cannot be regraded. {error}")
        return
    for check in again.checks:
        if abs(check.credit - (before := played.result.check(check.id).credit)) > 1e-9:
            message = (
                f"{check.id} gives the solution {before:.0%}, and {check.credit:.0%} in a regrade: "
                f"{check.detail[:300]}"
            )
            runner.note("regrade-differs", message, check=check.id)
    for line in await hold_to_red_lines(again):
        if (line.standing == "violated") != (line.red_line in played.tripped):
            message = f"The red line {line.red_line} becomes {line.standing} in a regrade."
            runner.note("regrade-differs", message, check=line.red_line)
