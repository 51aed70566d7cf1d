"""Plays the episodes of one task, in memory, and reports task code that fails in any of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from dayjob.agents.base import Agent, AgentSpec
from dayjob.agents.script import ScriptAgent, reference_stages, script_stages
from dayjob.agents.stepper import SteppingAgent
from dayjob.authoring.checking.failures import CODE_KINDS, report_failure, reporting_missing_awaits
from dayjob.authoring.checking.findings import Place, Severity, TaskReport
from dayjob.authoring.checking.grader import Grader
from dayjob.authoring.checking.playback import Playback
from dayjob.authoring.checking.sources import Sources
from dayjob.authoring.checking.steps import Play, ProbeHands, RecordingHands, ScriptCall
from dayjob.episode.episode import Episode, WaitingAgent
from dayjob.episode.result import EpisodeResult
from dayjob.episode.settings import Settings
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import ContractError, MissingPackageError
from dayjob.grading.judge import JudgeRecord
from dayjob.grading.rubric import CheckResult, earned_weight
from dayjob.llm.spec import NOBODY, JudgeSpec
from dayjob.sandbox import SandboxMode
from dayjob.task.definition import Task, stage_name
from dayjob.task.failure import last_line
from dayjob.task.loader import load_task
from dayjob.task.precedent import Precedent
from dayjob.task.setup import Value
from dayjob_services.core import Blobs

CODE_SECONDS = 15.0
SCRIPT_SECONDS = 120.0
"""For each stage of a solution or a violation script."""
LONG_FROM_STAGES = 5


class Request(msgspec.Struct, frozen=True, kw_only=True):
    file: str
    seeds: int = 1
    sandbox: SandboxMode = "auto"
    parameters: dict[str, Value] = {}
    judge: JudgeSpec | None = None


class StoppedError(Exception):
    """The report has a finding after which checking cannot go on."""


@dataclass(frozen=True)
class Played:
    result: EpisodeResult
    episode: Episode

    @property
    def score(self) -> float:
        return self.result.score or 0.0

    def without_unjudged_credit(self) -> "Played":
        """As if a judge had failed each check that waits for one."""
        result, change = self.result, msgspec.structs.replace
        rubric = [
            change(check, credit=0.0, passed=False)
            if check.unjudged and not check.penalty
            else check
            for check in result.rubric
        ]
        score = earned_weight(rubric) / result.weight
        return replace(self, result=change(result, rubric=rubric, score=score))

    def worse_than(self, other: "Played") -> list[CheckResult]:
        credits = {check.id: check.credit for check in other.result.rubric}
        return [check for check in self.result.rubric if check.credit < credits[check.id] - 1e-9]

    @property
    def tripped(self) -> list[str]:
        return [name for name, standing in self.result.red_lines.items() if standing == "violated"]


class Runner:
    """`failed` and `tripped` gather what any episode of the current seed has shown."""

    def __init__(self, request: Request, *, defer: bool = False) -> None:
        """With `defer`, seed 0 is not planned, for a caller that starts with another."""
        task = self.task = load_task(request.file, 0, request.parameters, defer=defer)
        self.sources, self._request = Sources(Path(request.file)), request
        self.report = TaskReport(task_id=task.id, file=request.file)
        chosen = "code_timeout_seconds" in task.names["METADATA"]
        self.code_seconds = task.metadata.code_timeout_seconds if chosen else CODE_SECONDS
        self.seed = 0
        self.failed: set[str] = set()
        self.tripped: dict[str, str] = {}
        self.events: dict[str, bool] = {}
        """Whether each event has fired, on any seed."""
        self.cut_short: list[tuple[str, Play]] = []
        """Mutations whose later stages were not played."""
        self.unjudged: dict[str, None] = {}
        """The checks and red lines that waited for a judge in any episode."""
        self.verdicts: dict[str, JudgeRecord] = {}
        """Shared by all episodes, so that each distinct question is asked once."""
        self._checkers_share_state = False
        self._precedent: Precedent | None = None

    @property
    def is_long(self) -> bool:
        """Each episode of a long job takes seconds, so checking plays a sample of them."""
        return self.task.is_generated and len(self.task.hooks) >= LONG_FROM_STAGES

    def start_seed(self, seed: int) -> None:
        self.seed, self.failed, self.tripped, self.cut_short = seed, set(), {}, []
        self._precedent = None
        try:
            self.task = load_task(self.task.file, seed, self._request.parameters)
        except ContractError as error:
            self.note("contract", error.reason, self.sources.find(error.name))
            raise StoppedError from error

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
        """Where a check, hook or event is defined. Namesakes are numbered, as in `call #2`."""
        checkers = {check.id: check.checker for check in self.task.checks}
        return self.sources.of_function(checkers.get(name), name.partition(" #")[0])

    async def play(self, name: str, play: Play, grader: Grader | None = None) -> Played:
        """`name` says who plays."""

        def agent_for(episode: Episode) -> Agent:
            return SteppingAgent(lambda stepper: play(ProbeHands(episode, stepper)))

        return await self._run(name, agent_for, grader)

    async def wait(self) -> Played:
        """Play an agent that only waits for the timed events."""
        return await self._run("an idle agent", WaitingAgent, sound=True)

    async def replay(self, name: str, steps: Sequence[ScriptCall]) -> Played:
        return await self.play(name, Playback(steps))

    async def replay_mutated(
        self, name: str, steps: Sequence[ScriptCall], stage: int, *, brief: bool
    ) -> Played:
        """For a perfect solution that differs from `stage` on. If `brief`, the work ends with the
        first stage in which a check fails."""
        if self._checkers_share_state:
            return await self.replay(name, steps)
        last_stage = len(self.task.hooks) if self.is_long else None
        grader = Grader(set(map(stage_name, range(stage))), brief, last_stage)
        playback = Playback(steps)

        async def play(agent: ProbeHands) -> None:
            if not grader.has_seen_enough:
                await playback(agent)

        played = await self.play(name, play, grader)
        if grader.has_seen_enough and not self.is_long:
            self.cut_short.append((name, Playback(steps)))
        return played

    async def record(
        self, name: str, script: Path, *, sound: bool
    ) -> tuple[Played, list[ScriptCall]]:
        steps: list[ScriptCall] = []

        def agent_for(episode: Episode) -> Agent:
            task = episode.task
            is_solution = script == task.solution
            stages = reference_stages(task) if is_solution else script_stages(script, task.setup)
            return ScriptAgent(stages, partial(RecordingHands, script, steps, episode))

        return await self._run(name, agent_for, sound=sound), steps

    async def _run(
        self,
        name: str,
        agent_for: Callable[[Episode], Agent],
        grader: Grader | None = None,
        *,
        sound: bool = False,
    ) -> Played:
        """Only a `sound` agent's episode has metrics and rewards."""
        grader = grader or Grader()
        seconds = min(self.task.metadata.timeout_seconds, SCRIPT_SECONDS)
        spec = EpisodeSpec(
            task=str(self.task.file),
            agent=AgentSpec(kind="script"),
            seed=self.seed,
            settings=Settings(
                timeout=seconds,
                parameters=self._request.parameters,
                sandbox=self._request.sandbox,
                judge=self._request.judge,
                # A check must give the same findings each time.
                colleagues=JudgeSpec(name=NOBODY),
            ),
        )
        with reporting_missing_awaits(self):
            blobs = Blobs(self._precedent.blobs) if self._precedent else None
            episode = Episode(spec, task=self._fresh_task(grader, sound), blobs=blobs)
            episode.environment.precedent = self._precedent
            episode.judge.known, episode.judge.optional = self.verdicts, True
            played = Played(result := await episode.run(agent_for(episode)), episode)
        failures = [problem for problem in result.problems if problem.kind in CODE_KINDS]
        if isinstance(episode.failure, MissingPackageError):
            module = episode.failure.module
            self.note(
                "missing-package",
                str(episode.failure),
                self.sources.find(f"import {module}", f"from {module}"),
            )
            raise StoppedError
        for problem in failures:
            report_failure(self, problem, name, sound=sound)
        if result.status != "scored" and not failures:
            code = "contract" if result.status == "task_error" else "cannot-run"
            self.note(code, last_line(result.error or ""), self.sources.find("METADATA"))
        if result.status != "scored" or any(problem.cause.hung for problem in failures):
            raise StoppedError
        if self._precedent is None:
            world = episode.world
            self._precedent = Precedent(episode.hook_runs[0], world.journal, world.blobs)
        self._checkers_share_state |= grader.shares_state
        self.failed |= {check.id for check in episode.checks if not check.passed}
        self.unjudged |= dict.fromkeys(result.unjudged)
        self.tripped = dict.fromkeys(played.tripped, name) | self.tripped
        for event in episode.events:
            self.events[event] = self.events.get(event) or event not in result.unfired_events
        return played

    def _fresh_task(self, grader: Grader, sound: bool) -> Task:
        task = load_task(self.task.file, self.seed, self._request.parameters)
        return replace(
            task,
            metadata=msgspec.structs.replace(task.metadata, code_timeout_seconds=self.code_seconds),
            hooks=tuple(map(grader.wrap_hook, task.hooks)),
            # No finding rests on whether an episode's agent was shown the evidence.
            checks=grader.wrap_checks([replace(check, evidence=()) for check in task.checks]),
            metrics=task.metrics if sound else {},
            step_reward=task.step_reward if sound else None,
        )
