"""Runs one episode's checkers, and spares those whose verdict is not needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dayjob.grading.rubric import Check
from dayjob.grading.verdict import Verdict
from dayjob.task.definition import Hook


@dataclass
class Grader:
    """The checks of the `settled` stages pass without being run. If it is `brief`, so do all after
    the first stage in which one fails.

    With a `last_stage`, no hook or check runs after it, nor after a brief one has seen enough.
    `shares_state` tells afterwards whether a checker left something on `ctx` for another.
    """

    settled: set[str] = field(default_factory=set)
    brief: bool = False
    last_stage: int | None = None
    shares_state: bool = False
    _failed_in: str | None = None
    _before: dict[str, object] | None = None
    _stuck: bool = False
    _has_ended: bool = False

    @property
    def has_seen_enough(self) -> bool:
        return self.brief and self._failed_in is not None

    def wrap_hook(self, hook: Hook) -> Hook:
        last = self.last_stage

        async def unless_ended(ctx: Any) -> Any:
            self._has_ended |= last is not None and (self.has_seen_enough or ctx.stage > last)
            return None if self._has_ended else await hook(ctx)

        return hook if last is None else unless_ended

    def wrap_checks(self, checks: Sequence[Check]) -> tuple[Check, ...]:
        last_of_stage = {check.stage: check for check in checks}
        return tuple(self._wrap(check, check is last_of_stage[check.stage]) for check in checks)

    def _wrap(self, check: Check, ends_stage: bool) -> Check:
        async def checker(ctx: Any) -> Verdict:
            # Checkers share helpers, and waiting for one that hangs is enough.
            if self._stuck:
                return Verdict(False, "not run")
            is_later = self.has_seen_enough and check.stage != self._failed_in
            if is_later or self._has_ended or check.stage in self.settled:
                return Verdict(True, "not run")
            self._before = self._before or _own_values(ctx)
            verdict, self._stuck = Verdict(False), True
            try:
                verdict = await check.ask(ctx)
                self._stuck = False
            except (Exception, SystemExit):
                self._stuck = False
                raise
            finally:
                self._failed_in = self._failed_in or (None if verdict else check.stage)
                if ends_stage:
                    self.shares_state |= _own_values(ctx) != self._before
                    self._before = None
            return verdict

        return replace(check, checker=checker)


def _own_values(ctx: object) -> dict[str, object]:
    return {
        name: repr(value) if isinstance(value, list | dict | set) else id(value)
        for name, value in vars(ctx).items()
    }
