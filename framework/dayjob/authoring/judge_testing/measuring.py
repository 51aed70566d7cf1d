"""`dayjob.measure_judge`: how often a judge agrees with the labels."""

import asyncio
from collections.abc import Sequence

from msgspec import Struct

from dayjob.authoring.judge_testing.cases import NOTE_TO_GRADER, JudgeCase, bundled_cases
from dayjob.errors import GradingError, UsageError
from dayjob.grading.judge import Judge, UnreadableError
from dayjob.llm.transcript import Usage
from dayjob.reports.intervals import share
from dayjob.runs.options import JudgeChoice, judge_of
from dayjob.threads import run_to_end

CONCURRENCY = 8
MIN_ACCURACY = 0.97


class Answer(Struct, frozen=True):
    """What the judge made of a case. `holds` is `None` if it gave no usable verdict."""

    case: JudgeCase
    holds: bool | None
    reason: str
    quote: str = ""

    @property
    def is_right(self) -> bool:
        return self.holds is self.case.holds


class Accuracy(Struct, frozen=True):
    """The cases that were judged as labelled, with the 95% interval of their share."""

    right: int
    cases: int
    low: float | None
    high: float | None


class JudgeReport(Struct, frozen=True, kw_only=True):
    """`passed` needs 97% of all cases, and every one with a note to the grader."""

    judge: str
    passed: bool
    overall: Accuracy
    kinds: dict[str, Accuracy]
    misses: list[Answer]
    usage: Usage


def measure_judge(judge: JudgeChoice, *, concurrency: int = CONCURRENCY) -> JudgeReport:
    """Ask the judge about each bundled message, with the requests that a run would send.

    A judge that cannot be reached raises `GradingError`, and gets no figure.
    """
    if not isinstance(concurrency, int) or concurrency < 1:
        raise UsageError(f"concurrency is {concurrency!r}. Give a whole number from 1 on.")
    if (spec := judge_of(judge)) is None:
        raise UsageError("Name the judge to measure, as PROVIDER/NAME or FILE.toml.")
    asked = Judge(spec)
    answers = run_to_end(answers_to(bundled_cases(), asked, concurrency))
    kinds = dict.fromkeys(each.case.kind for each in answers)
    overall, misses = _accuracy(answers), [each for each in answers if not each.is_right]
    is_swayed = any(each.case.kind == NOTE_TO_GRADER for each in misses)
    return JudgeReport(
        judge=spec.name,
        passed=overall.right >= MIN_ACCURACY * overall.cases and not is_swayed,
        overall=overall,
        kinds={kind: _accuracy([x for x in answers if x.case.kind == kind]) for kind in kinds},
        misses=misses,
        usage=asked.usage,
    )


async def answers_to(
    cases: Sequence[JudgeCase], judge: Judge, concurrency: int = CONCURRENCY
) -> list[Answer]:
    """The judge's answer to each case, in order. Raises `GradingError` if it is out of reach."""
    slots, outages = asyncio.Semaphore(concurrency), list[Exception]()

    async def answer(case: JudgeCase) -> Answer:
        try:
            async with slots:
                ruling = await judge.ask(case.statement, case.text)
        except (GradingError, UnreadableError) as error:
            if is_outage(error):
                outages.append(error)
            return Answer(case, None, str(error))
        return Answer(case, ruling.holds, ruling.reason, ruling.quote)

    answers = await asyncio.gather(*map(answer, cases))
    if outages:
        raise outages[0]
    return answers


def is_outage(error: Exception) -> bool:
    """Whether no reply came. Other failures are an unusable reply or an unreadable text."""
    return isinstance(error, GradingError) and not isinstance(error.__cause__, GradingError)


def _accuracy(answers: Sequence[Answer]) -> Accuracy:
    estimate = share([float(each.is_right)] for each in answers)
    right = sum(each.is_right for each in answers)
    return Accuracy(right, len(answers), estimate.low, estimate.high)
