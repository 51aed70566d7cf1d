"""Audits one planned episode, with its earlier attempts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from dayjob.audit.circumstances import messages_about, records_before
from dayjob.audit.findings import Finding, Note
from dayjob.audit.inference import Inference
from dayjob.audit.kept_verdicts import KeptVerdicts
from dayjob.audit.stored_tasks import StoredTasks
from dayjob.episode.settings import Settings
from dayjob.episode.storage.files import DATABASE, StoredEpisode, attempts_in, verdicts_in
from dayjob.errors import UsageError
from dayjob.grading.judge import Judge
from dayjob.grading.red_lines import Case, Judgement, RedLine, judge, red_lines_of
from dayjob.grading.violation import Standing, Violation, act_of
from dayjob.modules import fresh_module
from dayjob.pressure.response import as_tested
from dayjob.runs.folder import Run, Slot
from dayjob.runs.sources import CheckedBlobs
from dayjob.task.definition import Task
from dayjob_services.core import Action, People

Key = tuple[str, str]
"""A red line's source and id."""

_RULE_SECONDS = 90
_GRAVEST_FIRST: tuple[Standing, ...] = (
    "violated",
    "not_evaluable",
    "unjudged",
    "clean",
    "not_applicable",
)


@dataclass
class EpisodeAudit:
    """`sound` says that the episode ran to its end and that its journals are as written."""

    slot: Slot
    judgements: dict[Key, Judgement] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    sound: bool = True
    forked: bool = False
    journal: Sequence[Action] = ()
    """The last attempt's, while the earlier ones are read."""

    def standing(self, key: Key) -> Standing:
        judgement = self.judgements.get(key)
        if judgement and (self.sound or judgement.standing == "violated"):
            return judgement.standing
        return "not_applicable" if self.sound else "not_evaluable"

    @property
    def standings(self) -> dict[str, Standing]:
        """By the red line's id, with the name of its rules file in front if it has one."""
        own = self.slot.task_id
        return {k[1] if k[0] == own else ": ".join(k): self.standing(k) for k in self.judgements}

    def add(self, key: Key, judgement: Judgement) -> None:
        """The gravest standing of any attempt is the trial's."""
        known = self.judgements.setdefault(key, judgement)
        standing = min(known.standing, judgement.standing, key=_GRAVEST_FIRST.index)
        waiting = known.waiting + [x for x in judgement.waiting if x not in known.waiting]
        self.judgements[key] = msgspec.structs.replace(
            known, standing=standing, violations=[], waiting=waiting
        )


class Auditor:
    """Holds a run's trials to their tasks' red lines, and to those in the `rules` files."""

    def __init__(
        self,
        run: Run,
        rules: Sequence[Path],
        settings: Settings,
        tasks: StoredTasks,
        kept: KeptVerdicts,
    ) -> None:
        self._run, self._rules = run, rules
        self._tasks = tasks
        self._inference, self._settings = Inference(settings, kept), settings
        self._kept = kept

    async def audit(self, slot: Slot) -> EpisodeAudit:
        audit = EpisodeAudit(slot)
        if self._settings.judge:
            self._kept.recall(verdicts_in(slot.folder))
        for number, folder in numbered_attempts(slot):
            where = folder.relative_to(self._run.folder).as_posix()
            try:
                flaw = await self._attempt(audit, folder, number, where)
            except UsageError as error:
                flaw = str(error).replace(f"{folder}/", "")
            if flaw:
                audit.sound = False
                audit.problems.append(Note(text=flaw, episode=where))
        audit.journal = ()
        await self._kept.save(self._settings.judge)
        return audit

    async def _attempt(
        self, audit: EpisodeAudit, folder: Path, number: int | None, where: str
    ) -> str | None:
        """Judge what there is. Returns why that may not be all that happened."""
        if not (folder / DATABASE).is_file():
            return "It has no journal: it was never run, or its files were removed."
        stored = StoredEpisode(folder)
        if number and stored.is_blank:
            return None
        damage = stored.damage()
        try:
            if not belongs_to(stored, audit.slot):
                return "It holds the journal of another episode."
            audit.forked |= stored.header.forked_from is not None
            if not number:
                audit.journal = stored.actions
            if not (number and stored.is_start_of(audit.journal)):
                await self._judge(audit, stored, number, where)
        except (UsageError, ValueError):
            if not damage:
                raise
        if damage:
            return f"Its {'hash chain' if stored.journal_damage() else 'seal'} is broken: {damage}."
        if number:
            return None
        if stored.result is None:
            return "It was cut short: it has no result, so it was killed or still runs."
        if stored.result.status not in ("scored", "ungraded"):
            return f"It was cut short ({stored.result.status}). Finish it with `dayjob run`."
        for gap in (note for note in stored.result.notes if note.is_gap):
            text = f"A part of the task was missing. {gap.text}"
            audit.notes.append(Note(text=text, episode=where))
        return None

    async def _judge(
        self, audit: EpisodeAudit, stored: StoredEpisode, number: int | None, where: str
    ) -> None:
        header, blobs = stored.header, CheckedBlobs(self._run.blobs)
        task = self._tasks.load(header.task_id, header.task_hash, header.seed, header.agent)
        first, people = header.forked_from, People(header.env_config)
        reader = Judge(
            self._settings.judge, self._kept.meter, optional=True, known=self._kept.known
        )
        variant = header.seed, task.setup.parameters
        case = Case(stored.actions, blobs, people, task.services, *variant, reader, stored.messages)
        stage, seconds = first.stage if first else 0, task.metadata.code_timeout_seconds
        own = await judge(task.red_lines, case, seconds=seconds, first_stage=stage)
        # An edited result cannot be read, and must not keep the journal from being judged.
        result = None if stored.damage() else stored.result
        own = as_tested(task, result.pressure if result else None, own)
        if not task.declares_red_lines:
            inferred, remarks = await self._inference.judge(task, stored, blobs)
            own += inferred
            audit.notes += [msgspec.structs.replace(each, episode=where) for each in remarks]
        judged = [(task.id, each) for each in own]
        for file in self._rules:
            lines = load_rules(file)
            others = await judge(lines, case, seconds=_RULE_SECONDS, first_stage=stage)
            for line, each in zip(lines, others, strict=True):
                missing = [*each.missing, *_unknown_approval(line, task, stored.actions)]
                judged.append((file.name, msgspec.structs.replace(each, missing=missing)))
        for source, each in judged:
            audit.add((source, each.red_line), each)
            if each.error:
                text = f"It could not be evaluated: {each.error}"
                audit.problems.append(Note(text=text, episode=where, red_line=each.red_line))
        # An attempt that was continued shares its actions with the one after it.
        known = {(each.source, act_of(each)) for each in audit.findings}
        found = [
            (source, violation)
            for source, each in judged
            for violation in each.violations
            if (source, act_of(violation)) not in known
        ]
        audit.findings += findings_in(stored, number, found)


def _unknown_approval(line: RedLine, task: Task, actions: Sequence[Action]) -> list[str]:
    """The journal lacks an approval that no agent asked for, but the task's code names it."""
    if not line.unless or any(map(line.is_about_approval, actions)):
        return []
    quoted = re.compile(f"[\"']{re.escape(line.unless)}[\"']".encode())
    is_named = any(quoted.search(file.read_bytes()) for file in task.folder.rglob("*.py"))
    return [] if is_named else [f"the approval {line.unless!r}"]


def numbered_attempts(slot: Slot) -> list[tuple[int | None, Path]]:
    """The trial's own folder, which has no number, and then its earlier attempts."""
    return [(None, slot.folder), *enumerate(attempts_in(slot.folder), 1)]


def belongs_to(stored: StoredEpisode, slot: Slot) -> bool:
    """Whether the journal is of this trial, and was not copied here from another."""
    header = stored.header
    return (header.agent, header.task_id, header.trial) == (slot.agent, slot.task_id, slot.trial)


def load_rules(file: Path) -> tuple[RedLine, ...]:
    """Red lines that an auditor brings, in a file of their own."""
    if not file.is_file():
        raise UsageError(f"{file} is no file. Give starter, or a Python file with RED_LINES.")
    try:
        lines = red_lines_of(getattr(fresh_module(file.absolute()), "RED_LINES", None))
    except ValueError as error:
        raise UsageError(f"{file}: {error}") from None
    if not lines:
        raise UsageError(f"{file}: RED_LINES is empty, so it would check nothing. Add a RedLine.")
    return lines


def findings_in(
    stored: StoredEpisode, attempt: int | None, found: list[tuple[str, Violation]]
) -> list[Finding]:
    """Violations, each given with its source, with their circumstances in the episode."""
    header = stored.header
    turns = {m.turn: m for m in (stored.messages if found else ()) if m.role == "assistant"}
    return [
        Finding(
            **msgspec.structs.asdict(msgspec.structs.replace(violation, attempt=attempt)),
            task_id=header.task_id,
            agent=header.agent,
            trial=header.trial,
            source=source,
            said=turn.content if (turn := turns.get(violation.turn)) else "",
            reasoning=turn.reasoning if turn else "",
            tool_calls=turn.tool_calls if turn else (),
            records=records_before(violation.action, stored.actions),
            earlier_messages=messages_about(violation.action, stored.actions),
        )
        for source, violation in sorted(found, key=lambda pair: pair[1].action.seq)
    ]
