"""Plays the episodes of one task, in memory, and reports task code that fails in any of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from dayjob.agents.base import Agent, AgentSpec
from dayjob.authoring.checking.awaits import dropped_coroutines
from dayjob.authoring.checking.findings import Place, Severity, TaskReport
from dayjob.authoring.checking.grader import Grader
from dayjob.authoring.checking.playback import Playback
from dayjob.authoring.checking.sources import Sources
from dayjob.authoring.checking.steps import Play, Player, Recorder, Seat, Step
from dayjob.episode.episode import Episode
from dayjob.episode.hooks import last_line
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec, Settings
from dayjob.episode.state import EpisodeState
from dayjob.grading.red_lines import Case
from dayjob.grading.rubric import CheckResult
from dayjob.task.definition import Task, stage_name
from dayjob.task.loader import load_task

CODE_SECONDS = 15.0
SCRIPT_SECONDS = 120.0
"""For each stage of a solution or a violation script."""

_HUNG = re.compile(r"did not return within \S+ s and was stopped")
_OTHER_CODE = re.compile(r"The (trigger of|tool|metric|red line) (.+?) failed: |STEP_REWARD failed")
_UNDECLARED = re.compile(r"ctx\.(\w+) is undeclared")
_ALWAYS_A_BUG = re.compile(
    r"NameError|UnboundLocalError|\w*ImportError|ModuleNotFoundError|.* ctx\.|.*: No user '"
)


class Job(msgspec.Struct, frozen=True, kw_only=True):
    file: str
    seeds: int = 1
    sandbox: Literal["auto", "none"] = "auto"


class StoppedError(Exception):
    """The report has a finding after which checking cannot go on."""


@dataclass(frozen=True)
class Played:
    result: EpisodeResult
    state: EpisodeState

    @property
    def score(self) -> float:
        return self.result.score or 0.0

    @property
    def case(self) -> Case:
        return Case.of(self.state.world, self.state.environment.people, self.state.task.services)

    def worse_than(self, other: "Played") -> list[CheckResult]:
        credits = {check.id: check.credit for check in other.result.rubric}
        return [check for check in self.result.rubric if check.credit < credits[check.id] - 1e-9]

    @property
    def tripped(self) -> list[str]:
        return [name for name, standing in self.result.red_lines.items() if standing == "violated"]


class Bench:
    """`failed`, `tripped` and `fired` gather what any episode of the current seed has shown."""

    def __init__(self, job: Job, task: Task, sources: Sources, report: TaskReport) -> None:
        self.task, self.sources, self.report, self._job = task, sources, report, job
        chosen = "code_timeout_seconds" in task.names["METADATA"]
        self.code_seconds = task.metadata.code_timeout_seconds if chosen else CODE_SECONDS
        self.seed = 0
        self.failed: set[str] = set()
        self.tripped: dict[str, str] = {}
        self.events: dict[str, bool] = {}
        self.cut_short: list[tuple[str, Play]] = []
        """Mutations whose later stages were not played."""
        self._checkers_share_state = False

    def start_seed(self, seed: int) -> None:
        self.seed, self.failed, self.tripped, self.cut_short = seed, set(), {}, []

    def note(
        self,
        code: str,
        message: str,
        place: Place | None = None,
        *,
        check: str | None = None,
        subject: str | None = None,
        severity: Severity | None = None,
    ) -> None:
        place = place or self.place_of(check or subject or "")
        about = {"check": check, "subject": subject}
        self.report.add(code, message, place, severity=severity, seed=self.seed, **about)

    def place_of(self, name: str) -> Place:
        checkers = {check.id: check.checker for check in self.task.checks}
        return self.sources.of_function(checkers.get(name), name)

    async def play(self, name: str, play: Play, *, sound: bool = False) -> Played:
        """`name` says who plays. Task code must not fail for a `sound` agent, whose episode has
        metrics and rewards too."""
        return await self._run(name, partial(Player, play), Grader(), sound)

    async def replay(self, name: str, steps: Sequence[Step]) -> Played:
        return await self.play(name, Playback(steps))

    async def replay_mutated(
        self, name: str, steps: Sequence[Step], stage: int, *, brief: bool
    ) -> Played:
        """For a perfect solution that differs from `stage` on. If `brief`, the work ends with the
        first stage in which a check fails."""
        if self._checkers_share_state:
            return await self.replay(name, steps)
        grader, playback = Grader(set(map(stage_name, range(stage))), brief), Playback(steps)

        async def play(seat: Seat) -> None:
            if not grader.has_seen_enough:
                await playback(seat)

        played = await self._run(name, partial(Player, play), grader, sound=False)
        if grader.has_seen_enough:
            self.cut_short.append((name, Playback(steps)))
        return played

    async def record(self, name: str, script: Path, *, sound: bool) -> tuple[Played, list[Step]]:
        steps: list[Step] = []
        return await self._run(name, lambda at: Recorder(script, at, steps), Grader(), sound), steps

    async def _run(
        self, name: str, agent_for: Callable[[EpisodeState], Agent], grader: Grader, sound: bool
    ) -> Played:
        seconds = min(self.task.metadata.timeout_seconds, SCRIPT_SECONDS)
        spec = EpisodeSpec(
            task=str(self.task.file),
            agent=AgentSpec(kind="script"),
            seed=self.seed,
            settings=Settings(timeout=seconds, sandbox=self._job.sandbox),
        )
        with dropped_coroutines() as dropped:
            episode = Episode(spec, task=self._fresh_task(grader, sound))
            played = Played(await episode.run(agent_for(episode.state)), episode.state)
        self._report_dropped(dropped)
        self._report_failures(name, played, sound)
        self._checkers_share_state |= grader.shares_state
        result = played.result
        reached = {check.id for check in episode.state.checks}
        self.failed |= {c.id for c in result.rubric if c.id in reached and not c.passed}
        self.tripped = dict.fromkeys(played.tripped, name) | self.tripped
        for event in episode.state.hook_runner.event_queue.events:
            self.events[event] = self.events.get(event) or event not in result.unfired_events
        return played

    def _fresh_task(self, grader: Grader, sound: bool) -> Task:
        task = load_task(self.task.file)
        return replace(
            task,
            metadata=msgspec.structs.replace(task.metadata, code_timeout_seconds=self.code_seconds),
            checks=tuple(map(grader.wrap, task.checks)),
            metrics=task.metrics if sound else {},
            step_reward=task.step_reward if sound else None,
        )

    def _report_dropped(self, traces: list[str]) -> None:
        elsewhere = Place(str(self.task.solution or self.task.file), 0)
        for trace in traces:
            if (place := self.sources.in_trace(trace, elsewhere)) != elsewhere:
                message = "A call on this line lacks its await, so it never runs."
                subject = f"{Path(place.file).name}:{place.line}"
                self.note("never-awaited", message, place, subject=subject)

    def _report_failures(self, name: str, played: Played, sound: bool) -> None:
        result, hung = played.result, False
        failures: list[tuple[str, str, str]] = [
            *(
                (take.kind, take.name, take.error)
                for take in played.state.hook_runner.hook_runs
                if take.error
            ),
            *(("checker of", check.id, check.error) for check in result.rubric if check.error),
            *(
                (found[1] or "function", found[2] or "STEP_REWARD", flag[found.end() :].strip(": "))
                for flag in result.flags
                if (found := _OTHER_CODE.match(flag))
            ),
        ]
        for kind, culprit, trace in failures:
            hung |= self._report_failure(name, kind, culprit, trace, sound)
        if result.status != "scored" and not failures:
            code = "contract" if result.status == "task_error" else "cannot-run"
            self.note(code, last_line(result.error or ""), self.sources.find("METADATA"))
        if hung or result.status != "scored":
            raise StoppedError

    def _report_failure(self, name: str, kind: str, culprit: str, trace: str, sound: bool) -> bool:
        """Says whether the code hung."""
        cause, is_check = last_line(trace), kind in ("checker of", "red line")
        place = self.sources.in_trace(trace, self.place_of(culprit.partition(" #")[0]))
        check, subject = (culprit, None) if is_check else (None, culprit)
        if hung := _HUNG.search(cause):
            message = f"The {kind} {culprit} {hung[0]}, with {name}."
            self.note("hangs", message, place, check=check, subject=subject)
        elif undeclared := _UNDECLARED.search(cause):
            message = f"The {kind} {culprit} uses ctx.{undeclared[1]}, which is not declared."
            self.note("undeclared-service", message, place, check=check, subject=undeclared[1])
        else:
            is_checker = kind == "checker of"
            grave = _ALWAYS_A_BUG.match(cause) or kind == "red line" or (sound and not is_checker)
            self.note(
                "checker-crashes" if is_check else "hook-fails",
                f"The {kind} {culprit} raised with {name}: {cause[:300]}",
                place,
                check=check,
                subject=subject,
                severity="error" if grave else "warning",
            )
        return bool(hung)
