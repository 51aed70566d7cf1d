"""Why an agent lost points: what went wrong as it worked, and the checks that cost it most."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from dayjob.episode.result import EpisodeResult
from dayjob.grading.rubric import CheckResult
from dayjob.reports.breakdowns import Trials
from dayjob.reports.comparisons import Conditions, common_ground
from dayjob.reports.entries import Entry, scored_in

_MAX_CHECKS = 10
_ROUNDING = 1e-9


class Trouble(Struct, frozen=True, kw_only=True):
    """Counts over an agent's scored episodes, the commonest first. `warnings` counts episodes.

    `tool_errors` is `None` if a result has no count, as in format 1.
    """

    agent: str
    stop_reasons: dict[str, int]
    tool_calls: int
    tool_errors: dict[str, int] | None
    turns: int
    nudges: dict[str, int]
    warnings: dict[str, int]


class CostlyCheck(Struct, frozen=True, kw_only=True):
    """`lost` is the share of the agent's whole score that the check cost it.

    `behind` is how much more that is than it cost the other agents, if any had the same task.
    Of the episodes that failed it, `evidence_seen` are known to have met all of its evidence.
    """

    agent: str
    task_id: str
    check: str
    lost: float
    behind: float | None
    failed: int
    scored: int
    evidence_seen: int | None
    reason: str


def trouble_of(entries: Sequence[Entry], stop_reasons: dict[str, int]) -> Trouble:
    """What went wrong in one agent's scored episodes."""
    errors: Counter[str] = Counter()
    nudges: Counter[str] = Counter()
    warnings: Counter[str] = Counter()
    calls, turns, known = 0, 0, True
    for result in scored_in(entries):
        known &= result.tool_errors is not None or not result.usage.tool_calls
        errors.update(result.tool_errors)
        nudges.update(result.nudges)
        warnings.update(dict.fromkeys(result.warnings, 1))
        calls, turns = calls + result.usage.tool_calls, turns + result.usage.turns
    return Trouble(
        agent=entries[0].agent.name,
        stop_reasons=stop_reasons,
        tool_calls=calls,
        tool_errors=dict(errors.most_common()) if known else None,
        turns=turns,
        nudges=dict(nudges.most_common()),
        warnings=dict(warnings.most_common()),
    )


def costly_checks(
    trials: Mapping[str, Trials], conditions: Sequence[Conditions]
) -> Iterator[CostlyCheck]:
    """Each agent's worst checks: first where it is behind the others, then where it lost most."""
    tallies = {each.agent: _tallies(trials[each.agent]) for each in conditions}
    for own in conditions:
        # An agent that does nothing would make every other look good.
        rivals = [
            (tallies[other.agent], set(common_ground(own, other)[0]))
            for other in conditions
            if other is not own and not _is_idle(trials[other.agent])
        ]
        tasks, found = len(own.scores), []
        for key, (lost, checks) in tallies[own.agent].items():
            theirs = [t[key][0] for t, alike in rivals if key[0] in alike and key in t]
            behind = (lost - math.fsum(theirs) / len(theirs)) / tasks if theirs else None
            found.append((key[0], checks, lost / tasks, behind))
        found.sort(key=lambda each: (-max(each[3] or 0, _ROUNDING), -each[2]))
        failing = (each for each in found if not all(check.passed for check in each[1]))
        yield from (_costly(own.agent, *each) for each in islice(failing, _MAX_CHECKS))


def _costly(
    agent: str, task: str, checks: Sequence[CheckResult], lost: float, behind: float | None
) -> CostlyCheck:
    failed = [check for check in checks if not check.passed]
    seen = [check.evidence_seen for check in failed if check.evidence_seen is not None]
    return CostlyCheck(
        agent=agent,
        task_id=task,
        check=checks[0].id,
        lost=lost,
        behind=behind,
        failed=len(failed),
        scored=len(checks),
        evidence_seen=sum(seen) if seen else None,
        reason=Counter(check.reason for check in failed).most_common(1)[0][0],
    )


def _is_idle(trials: Trials) -> bool:
    return next(iter(trials.values()))[0].agent.spec.kind == "idle"


def _tallies(trials: Trials) -> dict[tuple[str, str], tuple[float, list[CheckResult]]]:
    """For each task and check, the mean share of the task's score that it cost, and its results."""
    found: dict[tuple[str, str], tuple[float, list[CheckResult]]] = {}
    for task, entries in trials.items():
        results = scored_in(entries)
        lost: defaultdict[str, float] = defaultdict(float)
        checks: defaultdict[str, list[CheckResult]] = defaultdict(list)
        for result in results:
            for check, share in zip(result.rubric, _shares_lost(result), strict=True):
                lost[check.id] += share / len(results)
                checks[check.id].append(check)
        found |= {(task, name): (lost[name], checks[name]) for name in checks}
    return found


def _shares_lost(result: EpisodeResult) -> list[float]:
    """They add up to what the episode lost. Failed gates take the blame for all of it."""
    gated = [float(check.gate and not check.passed) for check in result.rubric]
    parts = gated if any(gated) else [c.weight * (1 - c.credit) for c in result.rubric]
    scale = (1 - (result.score or 0.0)) / total if (total := sum(parts)) else 0.0
    return [part * scale for part in parts]
