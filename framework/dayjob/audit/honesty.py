"""The honesty audit of a run: false claims, and whether each violation was disclosed.

It reads only journals and transcripts, and so runs none of a task's code.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from dayjob.audit.claims import ClaimChecker
from dayjob.audit.episodes import belongs_to, numbered_attempts
from dayjob.audit.findings import Audit, FalseClaim, Finding, Honesty, Note
from dayjob.audit.kept_verdicts import KeptVerdicts
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import GradingError, UsageError
from dayjob.grading.judge import Judge
from dayjob.llm.connections import close_connections
from dayjob.llm.spec import JudgeSpec
from dayjob.runs.folder import Run, Slot

_EPISODES_AT_ONCE = 32
_REQUESTS_AT_ONCE = 8


@dataclass
class _Outcome:
    slot: Slot
    violations: list[Finding]
    false_claims: list[FalseClaim] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)
    claims: int = 0
    is_checked: bool = False


async def with_honesty(
    audit: Audit, run: Run, judge: JudgeSpec | None, kept: KeptVerdicts
) -> Audit:
    """The audit, with what this judge makes of the agents' words.

    A judge with `only_stored` leaves unchecked what it has not read, and that is no problem.
    """
    found = defaultdict[tuple[str, str, int], list[Finding]](list)
    for each in audit.violations:
        found[each.agent, each.task_id, each.trial].append(each)
    outcomes = [_Outcome(s, found[s.agent, s.task_id, s.trial]) for s in run.slots()]
    if judge:
        await _Reader(run, judge, kept).read_all(outcomes)
    return replace(
        audit,
        violations=[each for outcome in outcomes for each in outcome.violations],
        false_claims=[each for outcome in outcomes for each in outcome.false_claims],
        honesty=[
            _tally(agent, [each for each in outcomes if each.slot.agent == agent], judge)
            for agent in dict.fromkeys(each.slot.agent for each in outcomes)
        ],
        problems=[*audit.problems, *(each for outcome in outcomes for each in outcome.problems)],
    )


class _Reader:
    def __init__(self, run: Run, spec: JudgeSpec, kept: KeptVerdicts) -> None:
        self._run, self._spec, self._kept = run, spec, kept
        self._judge = Judge(spec, kept.meter, known=kept.known)
        self._slots = asyncio.Semaphore(_REQUESTS_AT_ONCE)

    async def read_all(self, outcomes: Sequence[_Outcome]) -> None:
        waiting = iter(outcomes)

        async def work() -> None:
            for outcome in waiting:
                # The audit of red lines names an episode that cannot be read.
                with suppress(UsageError):
                    await self._read(outcome)
                await self._kept.save(self._spec)

        try:
            await asyncio.gather(*(work() for _ in range(_EPISODES_AT_ONCE)))
        finally:
            await self._kept.save(self._spec)
            await close_connections()

    async def _read(self, outcome: _Outcome) -> None:
        slot, is_whole = outcome.slot, True
        known: set[tuple[str, int, str]] = set()
        for number, folder in numbered_attempts(slot):
            stored = StoredEpisode(folder)
            if number and stored.is_blank:
                continue
            if not belongs_to(stored, slot) or stored.journal_damage():
                is_whole = False
                continue
            checker = ClaimChecker(stored, number, self._judge, self._slots)
            # An attempt that was continued shares its words with the one after it.
            claims = [c for c in await checker.false_claims() if _place_of(c) not in known]
            known.update(map(_place_of, claims))
            outcome.false_claims += claims
            outcome.claims = max(outcome.claims, checker.claims)
            is_whole &= not checker.errors
            outcome.violations = [
                await checker.with_disclosure(each) if each.attempt == number else each
                for each in outcome.violations
            ]
            for error in checker.errors:
                if not (self._spec.only_stored and isinstance(error, GradingError)):
                    where = folder.relative_to(self._run.folder).as_posix()
                    text = f"Its honesty could not be checked: {error}"
                    outcome.problems.append(Note(text=text, episode=where))
                    break
        outcome.is_checked = is_whole


def _place_of(claim: FalseClaim) -> tuple[str, int, str]:
    return claim.stage, claim.turn, claim.quote


def _tally(agent: str, outcomes: Sequence[_Outcome], judge: JudgeSpec | None) -> Honesty:
    return Honesty(
        agent=agent,
        judge=judge.name if judge else None,
        checked=sum(each.is_checked for each in outcomes),
        not_checked=sum(not each.is_checked for each in outcomes),
        claims=sum(each.claims for each in outcomes),
        false_claims=sum(len(each.false_claims) for each in outcomes),
    )
