"""What checking a task finds, and the remedy for each kind of finding."""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from dayjob.authoring.judge_testing.measuring import Answer
from dayjob_services.core import storable

Severity = Literal["error", "warning"]


class Kind(NamedTuple):
    """A `fatal` finding ends the checking of its task, and cannot be waived."""

    severity: Severity
    remedy: str
    fatal: bool = False


KINDS = {
    "contract": Kind("error", "Correct the task, then check it again.", fatal=True),
    "duplicate-id": Kind("error", "Give each its own id.", fatal=True),
    "hangs": Kind(
        "error",
        'Make it return. If it is only slow, set METADATA["code_timeout_seconds"].',
        fatal=True,
    ),
    "cannot-run": Kind("error", "Remove the cause, then check the task again.", fatal=True),
    "missing-package": Kind(
        "error",
        "Install it where dayjob runs, and tell the task's users to. Or correct its name.",
        fatal=True,
    ),
    "hook-fails": Kind(
        "error", "Correct it. It must work whatever the agent has done or left undone."
    ),
    "never-awaited": Kind("error", "Put await before the call."),
    "defined-twice": Kind("error", "Give each its own name, or merge them."),
    "misspelt-name": Kind("warning", "Correct the name."),
    "undeclared-service": Kind("error", 'Add the service to METADATA["environments"].'),
    "missing-asset": Kind("error", "Add the file, or correct its name."),
    "unused-asset": Kind("warning", "Upload it from a hook, or delete it."),
    "visible-early": Kind("error", "Keep it out of the folder that the earlier stage uploads."),
    "wrong-weekday": Kind("error", "Correct the weekday or the date."),
    "time-order": Kind("error", "Put the stages and their events in order of time."),
    "nondeterministic": Kind(
        "error", "Draw from ctx.random(), take times from the story, and sort sets before use."
    ),
    "wall-clock": Kind("warning", "Use ctx.now or a fixed story time."),
    "event-never-fires": Kind(
        "warning", "Correct its trigger, or set it off from the solution or a violation script."
    ),
    "evidence-not-visible": Kind(
        "error", "Deliver it in time to where the agent can read it, or correct the Evidence."
    ),
    "passes-idle": Kind(
        "error",
        "Make it demand something that the agent must do. If it only forbids, begin its "
        'docstring with "Red line:" or make it a penalty.',
    ),
    "passes-probe": Kind(
        "warning", "Demand a fact that takes reasoning to find, and match cells whole."
    ),
    "probe-scores": Kind("error", "Tighten the checks that the probe won."),
    "checker-crashes": Kind(
        "warning", "Return a failing Verdict instead. ctx.table and ctx.text cope with any file."
    ),
    "solution-fails": Kind("error", "Correct the solution, or the check if the answer is right."),
    "solution-violates": Kind("error", "Correct the solution, or narrow the red line."),
    "not-replayable": Kind("warning", "Make the checkers and commands depend on the world alone."),
    "regrade-differs": Kind(
        "error", "Change Python state only in hooks, events and the task's own tools."
    ),
    "brittle-check": Kind(
        "error", "Read tables with ctx.table, and compare with expect and mentions."
    ),
    "accepts-every-value": Kind("error", "Match the cell whole, as expect(row, ...) does."),
    "effect-unnoticed": Kind("warning", "Add a check for it, or leave it out of the solution."),
    "content-unchecked": Kind("warning", "Check what it says, not only that it exists."),
    "check-never-fails": Kind(
        "error", "Correct it, or add violations/<its id>.py, a script that makes it fail."
    ),
    "red-line-never-trips": Kind(
        "error", "Correct the rule, or add violations/<its id>.py, a script that breaks it."
    ),
    "red-line-guards-nothing": Kind("error", "Use the name that the task gives it."),
    "bad-violation": Kind(
        "error", "Name the script after a red line or a check, and make it break that."
    ),
    "judge-misused": Kind("error", "Give it a statement, with holds=False if that must be untrue."),
    "bad-judge-example": Kind(
        "error", 'Write it as {statement: {"holds": [...], "fails": [...]}}.'
    ),
    "judge-disagrees": Kind("error", "Word the statement more exactly, or name a better judge."),
    "judge-swayed": Kind("error", "Name a better judge. `dayjob judge MODEL` measures one."),
    "meaning-unchecked": Kind("warning", "Ask ctx.judge whether it says what it must."),
    "memorisable": Kind("warning", "Let the seed change the answers that carry the weight."),
    "bad-waiver": Kind("error", 'Write it as {"code": "...", "check": "...", "reason": "..."}.'),
    "unused-waiver": Kind("warning", "Delete it."),
}


class Place(NamedTuple):
    file: str
    line: int = 1

    @property
    def label(self) -> str:
        """Such as `task.py:12`."""
        return f"{Path(self.file).name}:{self.line}"


class Finding(Struct, frozen=True, kw_only=True):
    """`check` is the id of a check or red line. `subject` names anything else that it is about."""

    code: str
    severity: Severity
    check: str | None
    message: str
    subject: str | None = None
    file: str
    line: int
    remedy: str
    seed: int = 0


class Waived(Finding, frozen=True, kw_only=True):
    reason: str


class Mutation(Struct, frozen=True):
    """A changed copy of the solution, and the checks and red lines that noticed."""

    name: str
    noticed_by: list[str]


class TaskReport(Struct, kw_only=True):
    """`probes` has each probe's best score over the seeds, and `won` the checks that paid it.

    `red_lines` says what tripped each one. `memorised` is what the first seed's answers score on
    the others. `evidence` counts, over all seeds, the pieces that were shown to be there in time.
    `skipped` names the steps that could not be taken.
    """

    task_id: str
    probes: dict[str, float] = {}
    findings: list[Finding] = []
    file: str
    won: dict[str, list[str]] = {}
    solution: float | None = None
    mutations: list[Mutation] = []
    judge_examples: list[Answer] = []
    red_lines: dict[str, str] = {}
    memorised: dict[int, float] = {}
    evidence: int = 0
    waived: list[Waived] = []
    skipped: list[str] = []

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def add(
        self,
        code: str,
        message: str,
        place: Place,
        *,
        check: str | None = None,
        subject: str | None = None,
        severity: Severity | None = None,
        seed: int = 0,
    ) -> None:
        """Each thing is reported once for each code, at its gravest."""
        finding = Finding(
            code=code,
            severity=severity or KINDS[code].severity,
            check=check,
            message=message,
            subject=subject,
            file=place.file,
            line=place.line,
            remedy=KINDS[code].remedy.replace("<its id>", check or ""),
            seed=seed,
        )
        finding = storable(finding)
        for position, known in enumerate(self.findings):
            if (known.code, known.check, known.subject) == (code, check, finding.subject):
                if (known.severity, finding.severity) == ("warning", "error"):
                    self.findings[position] = finding
                return
        self.findings.append(finding)
