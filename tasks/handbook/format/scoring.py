"""The benchmark's own checks as a rubric. They run in the sandbox: one evaluates agents' text."""

import json
import re
import shlex
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

from dayjob.errors import MissingExtraError
from dayjob.grading.verdict import Verdict
from dayjob.task.context import Context
from dayjob_services.core import Action

from .reader import STATE_FILES, Criterion, Json

SECONDS = 600
"""For all of a task's checks together."""
_REQUEST = ".dayjob-checks.json"


class Outcome(NamedTuple):
    passed: bool
    score: float
    feedback: str


class Scoring:
    """`states` gives each service's state by its name, or None where it has none."""

    def __init__(
        self,
        criteria: list[Criterion],
        states: Callable[[Context], Awaitable[dict[str, Json | None]]],
    ) -> None:
        self._criteria, self._states = criteria, states
        self._latest: tuple[Action, list[Outcome]] | None = None

    def require_packages(self) -> None:
        """Checks catch a failed import, which would then count against the agent."""
        needed = any(re.search(r"\bpdfplumber\b", each.verifier_code) for each in self._criteria)
        if needed and not find_spec("pdfplumber"):
            raise MissingExtraError("Grading this task", "handbook")

    def rubric(self) -> list[Json]:
        """Equal weights, so the task's score is the mean of its checks' scores."""
        return [
            {
                "id": each.id,
                "checker": partial(self._verdict, position),
                "weight": 1,
                "description": each.rubric_text,
                "skill": each.criterion_type,
            }
            for position, each in enumerate(self._criteria)
        ]

    async def strict_pass(self, ctx: Context) -> int:
        """1 if every check says that it passed, whatever scores they gave."""
        return int(all(each.passed for each in await self._outcomes(ctx)))

    async def checks_passed(self, ctx: Context) -> int:
        """How many checks say that they passed."""
        return sum(each.passed for each in await self._outcomes(ctx))

    async def _verdict(self, position: int, ctx: Context) -> Verdict:
        passed, score, feedback = (await self._outcomes(ctx))[position]
        if passed != (score == 1):
            feedback = f"[{'passes' if passed else 'fails'} in strict_pass] {feedback}"
        return Verdict(score, feedback)

    async def _outcomes(self, ctx: Context) -> list[Outcome]:
        # Not `ctx.read_once`: writing the request costs the checkers their copy, and its memory.
        last = ctx.journal[-1]
        if not (self._latest and self._latest[0] is last):
            self._latest = last, await self._run(ctx)
        return self._latest[1]

    async def _run(self, ctx: Context) -> list[Outcome]:
        self.require_packages()
        states = {name: state for name, state in (await self._states(ctx)).items() if state}
        request = {
            "code": [each.verifier_code for each in self._criteria],
            "files": {file: state for name, state in states.items() for file in STATE_FILES[name]},
        }
        await ctx.fs.delete_file(_REQUEST)
        await ctx.fs.write_file(_REQUEST, json.dumps(request))
        script = shlex.quote(Path(__file__).with_name("verifier.py").read_text())
        # With -I, no file of the agent's can stand in for a module.
        command = f"python3 -I -X utf8 -c {script} {_REQUEST}"
        ended = await ctx.sandbox.exec(command, SECONDS, {"TZ": "UTC"})
        try:
            return msgspec.convert(json.loads(ended.stdout), list[Outcome])
        except ValueError:
            reason = f"the checks ended with status {ended.return_code}. {ended.stderr[-300:]}"
            return [Outcome(False, 0, reason.strip())] * len(self._criteria)
