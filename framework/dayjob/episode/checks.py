"""Runs checkers and metrics, each on a copy of the world that it cannot change for the next."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import msgspec

from dayjob.episode.problems import Problem
from dayjob.episode.swallowed import FaultWatch
from dayjob.errors import GradingError, InfraError
from dayjob.grading.rubric import FINAL, Check, CheckResult
from dayjob.grading.verdict import Verdict
from dayjob.pressure.overlay import copy_for_checks
from dayjob.task.context import Context
from dayjob.task.context_state import ContextState
from dayjob.task.definition import stage_name
from dayjob.task.environment import Environment
from dayjob.task.failure import Failure
from dayjob.threads import run_in_thread
from dayjob_services.core import Action, acting_as
from dayjob_services.core.jsonable import jsonable
from dayjob_services.core.limited import HelperError

_NOW = "now"
"""Names a copy of the world in mid-stage. Its verdicts are not part of the result."""


class CheckRunner:
    def __init__(
        self, ctx: Context, state: ContextState, report: Callable[[Problem], None]
    ) -> None:
        self._ctx, self._context_state, self._report = ctx, state, report
        self._live, self._task = state.environment, state.environment.task
        self.fault: GradingError | None = None
        """Why the verdicts so far give no score. The episode plays on all the same."""

    async def end_of_stage(self, stage: int) -> list[CheckResult]:
        """Keep the world as the stage left it, and run the stage's checks on that."""
        name, ends = stage_name(stage), self._context_state.stage_ends
        ends[name] = copy_for_checks(self._live)
        checks = [check for check in self._task.checks if check.stage == name]
        results = [await self._check(check, ends, name) for check in checks]
        if stage < len(self._task.hooks) - 1:
            await ends[name].terminal.close()
        return results

    async def final(self) -> list[CheckResult]:
        ends = self._context_state.stage_ends
        checks = [check for check in self._task.checks if check.stage == FINAL]
        return [await self._check(check, ends, next(reversed(ends))) for check in checks]

    async def metrics(self) -> dict[str, Any]:
        ends, values = self._context_state.stage_ends, {}
        for name, metric in self._task.metrics.items():
            value, failure = await self._ask(
                f"metric {name}", partial(metric, self._ctx), ends, next(reversed(ends))
            )
            values[name] = jsonable(value, self._live.world.blobs)
            if failure:
                self._report(Problem("metric", name, failure))
        return values

    async def grade_now(
        self, checks: Iterable[Check], suppose: Callable[[Environment], None] | None = None
    ) -> list[CheckResult]:
        """What these checks would say if the stage ended now, once `suppose` changed the copy."""
        async with self._copy_of_now() as copies:
            if suppose:
                suppose(copies[_NOW])
            return [await self._check(check, copies, _NOW) for check in checks]

    async def step_reward(self, action: Action) -> float | None:
        """The task's reward for the tool call that ended with this action, if it gives any."""
        if not (reward := self._task.step_reward):
            return None

        async def finite_reward() -> float:
            if not math.isfinite(value := float(await reward(self._ctx, action))):
                raise ValueError(f"a reward is a finite number, not {value}")
            return value

        async with self._copy_of_now() as copies:
            value, failure = await self._ask(f"reward {action.seq}", finite_reward, copies, _NOW)
        if failure:
            self._report(Problem("step_reward", "STEP_REWARD", failure))
        return float(value or 0)

    async def close(self) -> None:
        for environment in self._context_state.stage_ends.values():
            await environment.close()

    @asynccontextmanager
    async def _copy_of_now(self) -> AsyncIterator[dict[str, Environment]]:
        """In a dict, because `_ask` replaces a copy that the code changed."""
        copies = {_NOW: copy_for_checks(self._live)}
        try:
            yield copies
        finally:
            await copies[_NOW].close()

    async def _check(self, check: Check, copies: dict[str, Environment], name: str) -> CheckResult:
        judge = self._live.judge
        waived, answered = judge.waived, judge.answered
        verdict, failure = await self._ask(
            f"check {check.id}", partial(check.ask, self._ctx), copies, name
        )
        if failure is None:
            unjudged = judge.waived > waived and verdict.credit > 0
            judged = judge.answered > answered
            return msgspec.structs.replace(check.result(verdict), unjudged=unjudged, judged=judged)
        if failure.exception in (GradingError.__name__, HelperError.__name__):
            return check.result(Verdict(False, "not graded"))
        if name != _NOW:
            self._report(Problem("checker", check.id, failure))
        verdict = Verdict(False, f"the checker failed: {failure.line}")
        return check.result(verdict, failure.trace, failure.exception or None)

    async def _ask(
        self,
        what: str,
        code: Callable[[], Awaitable[Any]],
        copies: dict[str, Environment],
        name: str,
    ) -> tuple[Any, Failure | None]:
        """The code's value, or how it failed."""
        return await self._live.judge.until_answered(partial(self._run, what, code, copies, name))

    async def _run(
        self,
        what: str,
        code: Callable[[], Awaitable[Any]],
        copies: dict[str, Environment],
        name: str,
    ) -> tuple[Any, Failure | None]:
        copy = self._context_state.environment = copies[name]
        journal, value, failure = copy.world.journal, None, None
        length = len(journal)
        watch, raised = FaultWatch(self._task.folder), None
        try:
            with acting_as("author", "ctx"):
                seconds = self._task.metadata.code_timeout_seconds
                value = await run_in_thread(partial(watch.run, code), seconds, what)
        except Exception as error:
            failure, raised = Failure.of(error), error
        finally:
            self._context_state.environment = self._live
        fault: Exception | None = raised if isinstance(raised, GradingError) else None
        fault = fault or watch.fault(raised, packages=name != _NOW)
        for environment in (copy, *self._context_state.stage_ends.values()):
            fault, environment.fault = environment.fault or fault, None
        if fault and (name == _NOW or not isinstance(fault, InfraError)):
            raise fault
        if fault:
            typed = fault if isinstance(fault, GradingError) else GradingError(str(fault))
            self.fault = self.fault or typed
        if any(action.changes for action in journal[length:]):
            copies[name] = copy_for_checks(self._live)
            await copy.close()
        del journal[length:]
        for environment in {*copies.values(), *self._context_state.stage_ends.values()}:
            environment.snapshot.restore()
        return value, failure
