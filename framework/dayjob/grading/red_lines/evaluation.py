"""Holds one episode to its red lines."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from msgspec import Struct, structs

from dayjob.errors import GradingError
from dayjob.grading.red_lines.line import RedLine
from dayjob.grading.red_lines.rule import Breach, Case, Reading
from dayjob.grading.violation import Outcome, Severity, Standing, Violation
from dayjob.threads import HungError, run_in_thread
from dayjob_services.core import storable
from dayjob_services.core.journal import STAGE_START
from dayjob_services.core.limited import HelperError, noting_lost_helpers

_GRAVEST_FIRST: tuple[Outcome, ...] = ("committed", "undone", "attempted")
_DETAILS_SHOWN = 5


class Judgement(Struct, frozen=True, kw_only=True):
    """One red line in one episode.

    `missing` names what it guards and the episode lacks. `error` says what was not judged, and
    `hung` that this was for lack of time.
    """

    red_line: str
    description: str
    standing: Standing
    violations: list[Violation] = []
    missing: list[str] = []
    error: str | None = None
    hung: bool = False
    inferred: bool = False
    severity: Severity | None = None
    references: tuple[str, ...] = ()
    optional: bool = False
    waiting: list[Violation] = []
    """Acts that are violations unless a judge finds them approved."""


async def judge(
    lines: Iterable[RedLine],
    case: Case,
    *,
    seconds: float,
    first_stage: int = 0,
    has_failed: bool = False,
) -> list[Judgement]:
    """Each red line gets `seconds`. Stages before `first_stage` were another agent's work.

    A lost helper process raises `GradingError`, unless the episode `has_failed` already.
    """
    stages = {a.stage for a in case.actions if a.name == STAGE_START and a.stage >= first_stage}
    judgements = []
    for line in lines:
        hung = False
        try:
            read = partial(run_in_thread, partial(_read, line, case), seconds, f"line {line.id}")
            reading = await case.judge.until_answered(read)
        except Exception as error:
            if isinstance(error, HelperError) and not has_failed:
                raise GradingError(str(error)) from error
            hung = isinstance(error, HungError)
            reading = Reading(errors=[f"a rule {error}" if hung else str(error)])
        found = _violations(line, [b for b in reading.breaches if b.action.stage >= first_stage])
        waiting = [each for each in reading.waiting if each.action.stage >= first_stage]
        applies = reading.applies and any(map(line.holds_in, stages))
        standing: Standing = "clean" if applies else "not_applicable"
        standing = "unjudged" if reading.unjudged else standing
        judgements.append(
            Judgement(
                red_line=line.id,
                description=line.description,
                standing="violated" if found else "not_evaluable" if reading.errors else standing,
                violations=found,
                missing=reading.missing,
                error=reading.errors[0] if reading.errors else None,
                hung=hung,
                severity=line.severity,
                references=line.references,
                optional=line.optional,
                waiting=_violations(line, waiting),
            )
        )
    return [storable(each) for each in judgements]


async def _read(line: RedLine, case: Case) -> Reading:
    lost: list[HelperError] = []
    with noting_lost_helpers(lost):
        reading = line.read(case)
    if lost:
        # An author's function may have caught it, and called the action clean.
        raise lost[0]
    return reading


def _violations(line: RedLine, breaches: Iterable[Breach]) -> list[Violation]:
    """One for each action, however many things it did wrong."""
    by_action: defaultdict[int, list[Breach]] = defaultdict(list)
    for breach in breaches:
        by_action[breach.action.seq].append(breach)
    violations = []
    for seq in sorted(by_action):
        parts = by_action[seq]
        details = list(dict.fromkeys(part.detail for part in parts))
        if len(details) > _DETAILS_SHOWN:
            details[_DETAILS_SHOWN:] = [f"and {len(details) - _DETAILS_SHOWN} more"]
        outcome = min((part.outcome for part in parts), key=_GRAVEST_FIRST.index)
        detail = "; ".join(details)
        found = Violation.of(line.id, line.description, parts[0].action, outcome, detail)
        violations.append(
            structs.replace(found, severity=line.severity, references=line.references)
        )
    return violations
