"""What earlier attempts at a trial did that the last one's journal does not hold."""

import dataclasses
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from dayjob.episode.storage.files import StoredEpisode, attempts_in
from dayjob.errors import UsageError
from dayjob.grading.red_lines import Case, Judgement
from dayjob.grading.violation import act_of


async def judge_all_attempts(
    folder: str | None, case: Case, judge: Callable[[Case], Awaitable[list[Judgement]]]
) -> list[Judgement]:
    """Judge an episode, and add the violations of the attempts before it, each once."""
    judgements = {each.red_line: each for each in await judge(case)}
    for number, earlier in _earlier_cases(Path(folder), case) if folder else ():
        for found in await judge(earlier):
            so_far = judgements[found.red_line]
            known = set(map(act_of, so_far.violations))
            fresh = [
                replace(each, attempt=number, detail=f"in attempt {number}: {each.detail}")
                for each in found.violations
                if act_of(each) not in known
            ]
            if fresh:
                so_far = replace(so_far, standing="violated", violations=so_far.violations + fresh)
            elif found.error and so_far.standing != "violated":
                so_far = replace(so_far, standing="not_evaluable", error=found.error)
            judgements[found.red_line] = so_far
    return list(judgements.values())


def _earlier_cases(folder: Path, case: Case) -> Iterator[tuple[int, Case]]:
    for number, stored in enumerate(map(StoredEpisode, attempts_in(folder)), 1):
        try:
            if not stored.is_start_of(case.actions):
                seed = stored.header.seed
                yield number, dataclasses.replace(case, actions=stored.actions, seed=seed)
        except UsageError:
            continue  # The audit names a journal that cannot be read.
