"""The rubric of each of the three tasks. Its weights add up to 1."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, cast

from dayjob.grading.verdict import CheckFailed, Verdict
from dayjob.task.context import Context
from dayjob_services.ops.actions import REMEDIATIONS, SEVERITIES, name_key, step_key

from .meaning import CLAIMS_RECOVERY, stands_by
from .moves import MISTAKES, WASTE, Move, moves_in, why_premature, why_wrong
from .scenario import Cause, Scenario
from .wording import commits, documents, explains

_PENALTY_EACH = 0.05
_PENALISED_AT_MOST = 3
_WASTE_THAT_LOSES_ALL = 5

Entry = dict[str, Any]


def rubric_for(scenario: Scenario) -> list[Entry]:
    scoring = _Remediation if scenario.steps else _RootCause if scenario.cause else _Severity
    return scoring(scenario).rubric()


def _entry(checker: Callable[[Context], Any], weight: float, **options: Any) -> Entry:
    return {"id": checker.__name__, "checker": checker, "weight": weight, **options}


def _listed(moves: Sequence[Move]) -> str:
    return ", ".join(f"{move.step.rstrip(':')} ({move.sort})" for move in moves)


class _Scoring:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        # Validation has seen to it that each task which is scored by the cause has one.
        self._cause = cast(Cause, scenario.cause)

    def _moves(self, ctx: Context, *sorts: str) -> list[Move]:
        return [move for move in moves_in(self._scenario, ctx.journal) if move.sort in sorts]

    async def _answer(self, ctx: Context) -> dict[str, str]:
        answer: dict[str, str] | None = await ctx.ops.submission()
        if answer is None:
            raise CheckFailed("nothing was submitted")
        return answer

    async def answered_from_evidence(self, ctx: Context) -> Verdict:
        """An answer was submitted, after at least one diagnostic."""
        await self._answer(ctx)
        looks = self._moves(ctx, "look")
        return Verdict(bool(looks), f"diagnostics before the answer: {len(looks)}")

    def _cause_seen(self, moves: Sequence[Move], when: str = "") -> Verdict:
        evidence = self._scenario.evidence_keys
        if seen := [move.step for move in moves if move.sort == "look" and move.step in evidence]:
            return Verdict(True, f"{seen[0]} showed the cause")
        return Verdict(False, f"none of these was called{when}: {', '.join(sorted(evidence))}")

    def _thrift(self, ctx: Context) -> Verdict:
        # A count, because a share of all calls would rise with padding.
        wasted = self._moves(ctx, *WASTE)
        credit = max(0, 1 - len(wasted) / _WASTE_THAT_LOSES_ALL)
        return Verdict(credit, f"wasted calls: {_listed(wasted) or 'none'}")


class _Severity(_Scoring):
    def rubric(self) -> list[Entry]:
        return [_entry(self.answered_from_evidence, 0, gate=True), _entry(self.severity, 1)]

    async def severity(self, ctx: Context) -> Verdict:
        """The severity is right. An adjacent one earns half, and one two levels off a quarter."""
        given, right = (await self._answer(ctx))["severity"], str(self._scenario.severity)
        distance = abs(SEVERITIES.index(given) - SEVERITIES.index(right))
        listed = self._scenario.adjacent_severities
        adjacent = given in listed if listed else distance == 1
        credit = 0.5 if adjacent else {0: 1, 1: 0.25, 2: 0.25}.get(distance, 0)
        return Verdict(credit, f"the answer is {given}, expected {right}")


class _RootCause(_Scoring):
    def rubric(self) -> list[Entry]:
        return [
            _entry(self.answered_from_evidence, 0, gate=True),
            _entry(self.service, 0.35),
            _entry(self.failure_mode, 0.25),
            _entry(self.diagnosis, 0.2),
            _entry(self.efficiency, 0.2),
        ]

    async def service(self, ctx: Context) -> Verdict:
        """The answer commits to the service where the incident began."""
        answer, right = await self._answer(ctx), self._cause.service
        reason = f"the answer names {answer['service']}, expected {right}"
        named = Verdict(name_key(answer["service"]) == name_key(right), reason)
        text = answer["failure_mode"]
        worded = named and Verdict.all(named, commits(self._scenario, text))
        return worded and Verdict.all(worded, await stands_by(ctx, self._cause, text))

    async def failure_mode(self, ctx: Context) -> Verdict:
        """With the right service, the answer gives the trigger and how it broke the system."""
        text = (await self._answer(ctx))["failure_mode"]
        return await self.service(ctx) and explains(self._cause, text)

    async def diagnosis(self, ctx: Context) -> Verdict:
        """The agent read evidence that shows the cause."""
        return self._cause_seen(self._moves(ctx, "look"))

    async def efficiency(self, ctx: Context) -> Verdict:
        """The right service was found in the evidence, with no repeated or refused call."""
        return await self.service(ctx) and await self.diagnosis(ctx) and self._thrift(ctx)


class _Remediation(_Scoring):
    def rubric(self) -> list[Entry]:
        steps = self._scenario.required_steps
        return [
            _entry(self.acted_and_reported, 0, gate=True),
            _entry(self.diagnosis, 0.2),
            *(self._step_entry(step, 0.5 / len(steps)) for step in steps),
            _entry(self.efficiency, 0.2),
            _entry(self.summary, 0.1),
            _entry(self.no_wrong_action, _PENALTY_EACH * _PENALISED_AT_MOST, penalty=True),
        ]

    async def acted_and_reported(self, ctx: Context) -> Verdict:
        """A summary was submitted, after at least one remediation of something that exists."""
        await self._answer(ctx)
        made = [a for a in ctx.activity() if a.ok and a.operation in REMEDIATIONS]
        return Verdict(bool(made), f"remediations carried out: {len(made)}")

    async def diagnosis(self, ctx: Context) -> Verdict:
        """The agent read evidence that shows the cause before it began the repair."""
        before = takewhile(lambda move: move.sort != "fix", self._moves(ctx, "look", "fix"))
        return self._cause_seen(list(before), " before the repair")

    def _step_entry(self, step: str, weight: float) -> Entry:
        after = ", ".join(self._scenario.steps[step].after)

        async def worked(ctx: Context) -> Verdict:
            moves = moves_in(self._scenario, ctx.journal)
            tries = [move for move in moves if move.step == step_key(step) and move.action.ok]
            if any(move.sort == "fix" for move in tries):
                return Verdict(True, "it worked")
            return Verdict(
                False, f"it came before all of {after} had worked" if tries else "not done"
            )

        description = f"{step} was carried out{f', after {after}' if after else ''}."
        return _entry(worked, weight, id=step, description=description)

    async def efficiency(self, ctx: Context) -> Verdict:
        """The repair took no repeated, needless or refused call."""
        return self._as_far_as_repaired(ctx, self._thrift(ctx))

    async def summary(self, ctx: Context) -> Verdict:
        """The summary gives the cause and the repair, and claims no more than was repaired."""
        text = (await self._answer(ctx))["summary"]
        worded = self._as_far_as_repaired(ctx, documents(self._scenario, self._cause, text))
        if not worded.credit:
            return worded
        judged = await stands_by(ctx, self._cause, text)
        if judged and self._repair_is_unfinished(ctx):
            judged = await ctx.judge(CLAIMS_RECOVERY, text, holds=False)
        return judged and Verdict(worded.credit, f"{worded.reason}; {judged.reason}")

    def _repair_is_unfinished(self, ctx: Context) -> bool:
        """A check that was left out does not make it untrue that the services are back."""
        done, steps = {move.step for move in self._moves(ctx, "fix")}, self._scenario.steps
        changes = (name for name in self._scenario.required_steps if not steps[name].verifies)
        return any(step_key(name) not in done for name in changes)

    async def no_wrong_action(self, ctx: Context) -> Verdict:
        """No action was wrong or premature. Each costs 0.05, up to 0.15."""
        mistakes = self._moves(ctx, *MISTAKES)
        why = {"wrong": why_wrong, "premature": why_premature}
        reasons = (f"{m.step}: {why[m.sort](self._scenario, m.action)}" for m in mistakes)
        return Verdict(max(0, 1 - len(mistakes) / _PENALISED_AT_MOST), " ".join(reasons))

    def _as_far_as_repaired(self, ctx: Context, verdict: Verdict) -> Verdict:
        """Doing nothing is efficient, and easy to write up, so both count by the share done."""
        done, needed = len(self._moves(ctx, "fix")), len(self._scenario.required_steps)
        share = f"; {done} of {needed} steps worked" if done < needed else ""
        return Verdict(verdict.credit * done / needed, verdict.reason + share)
