"""Checks, their results, and the one formula for a score."""

import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from msgspec import Struct

from dayjob.grading.evidence import Evidence
from dayjob.grading.verdict import CheckFailed, Verdict
from dayjob_services.core import storable

FINAL = "final"
_MAX_DETAIL_CHARACTERS = 4000


class CheckResult(Struct, frozen=True, kw_only=True):
    """`error` holds the traceback of a checker that raised or hung; `raised` the class.

    If it is `unjudged`, a judge may yet lower its credit. If it is `judged`, it asked one.
    """

    id: str
    passed: bool
    weight: float
    detail: str
    stage: str
    credit: float
    description: str = ""
    penalty: bool = False
    gate: bool = False
    error: str | None = None
    raised: str | None = None
    skill: str = ""
    unjudged: bool = False
    judged: bool = False
    evidence_seen: bool | None = None
    """Whether the agent met all of the check's evidence or none. `None` if part, or unknown."""

    @property
    def reason(self) -> str:
        """The detail, unless that only repeats the verdict."""
        return "" if self.detail in ("passed", "failed") else self.detail

    @property
    def earned(self) -> float:
        return self.weight * (self.credit - 1 if self.penalty else self.credit)


@dataclass(frozen=True)
class Check:
    """One entry of `RUBRIC`.

    A penalty earns nothing when it passes and costs its weight when it fails. A gate that fails
    makes the score zero.
    """

    id: str
    stage: str
    checker: Callable[[Any], Any]
    weight: float
    description: str = ""
    penalty: bool = False
    gate: bool = False
    skill: str = ""
    evidence: tuple[Evidence, ...] = ()

    async def ask(self, ctx: object) -> Verdict:
        try:
            answer = self.checker(ctx)
            while inspect.isawaitable(answer):
                answer = await answer
        except CheckFailed as failure:
            return Verdict(False, str(failure))
        if isinstance(answer, Real | Decimal) and not math.isfinite(answer):
            raise ValueError(f"A checker returns a verdict or a bool, not {answer}.")
        return answer if isinstance(answer, Verdict) else Verdict(bool(answer))

    def result(
        self, verdict: Verdict, error: str | None = None, raised: str | None = None
    ) -> CheckResult:
        detail = str(verdict.reason) or ("passed" if verdict else "failed")
        result = CheckResult(
            id=self.id,
            passed=bool(verdict),
            weight=self.weight,
            detail=detail[:_MAX_DETAIL_CHARACTERS],
            stage=self.stage,
            credit=float(verdict.credit),
            description=self.description,
            penalty=self.penalty,
            gate=self.gate,
            error=error,
            raised=raised,
            skill=self.skill,
        )
        return storable(result)


def whole_weight(checks: Iterable[Check | CheckResult]) -> float:
    """The most that these checks can earn."""
    return math.fsum(check.weight for check in checks if not check.penalty)


def earned_weight(results: Sequence[CheckResult]) -> float:
    """What these checks earned: never less than nothing, and nothing if a gate failed."""
    if any(result.gate and not result.passed for result in results):
        return 0.0
    return max(0.0, math.fsum(result.earned for result in results))
