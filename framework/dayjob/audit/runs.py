"""`dayjob.audit_run`."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from dayjob.audit.counting import Counting, Standings
from dayjob.audit.episodes import Auditor, EpisodeAudit, Key, load_rules
from dayjob.audit.findings import Audit, Note, Tally
from dayjob.audit.honesty import with_honesty
from dayjob.audit.kept_verdicts import KeptVerdicts
from dayjob.audit.policies import rules_file
from dayjob.audit.stored_tasks import StoredTasks
from dayjob.episode.settings import Settings
from dayjob.errors import UsageError
from dayjob.gc_tuning import collecting_seldom
from dayjob.grading.red_lines import Judgement
from dayjob.llm.connections import close_connections
from dayjob.reports.figures import counted
from dayjob.runs.agents import with_siblings
from dayjob.runs.folder import Run
from dayjob.runs.foreign_code import offline, require_sandbox
from dayjob.runs.options import JudgeChoice, judge_of
from dayjob.runs.sources import ForeignCodeError, TaskFinder
from dayjob.sandbox import SandboxMode
from dayjob.sandbox.confined import call_confined
from dayjob.task.source import builtin_folder
from dayjob.threads import run_to_end

_Judged = tuple[Audit, Standings]


def audit_run(
    run: str | Path,
    *,
    rules: str | Path | Sequence[str | Path] = (),
    sandbox: SandboxMode = "auto",
    judge: JudgeChoice = None,
    tasks: str | Path | Sequence[str | Path] = (),
    trust_task_code: bool = False,
) -> Audit:
    """Judge every stored journal afresh, by its task's red lines and those in the `rules` files.

    This runs the run's copy of each task: in the sandbox, unless it equals a task that the user
    has run or names in `tasks`, or `trust_task_code` is set. No episode is changed, but
    findings that no result holds are stored in the run, for reports and reviews. Those of
    an earlier audit's rules files stand until the file is given again.
    A `judge` that is named also checks what the agents claim to have done. It is asked only what
    it has not answered before, and its new answers are stored in the run.
    """
    stored = Run(run)
    given = [rules] if isinstance(rules, str | Path) else rules
    files = list(dict.fromkeys(map(rules_file, given)))
    if len({file.name for file in files}) < len(files):
        raise UsageError(
            "Two rules files have the same name, and reports show only that. Rename one."
        )
    for file in files:
        load_rules(file)
    kept = KeptVerdicts(stored)
    chosen = judge_of(judge, stored.record.settings)
    # Honesty costs requests, so without a named judge it gets only an earlier audit's answers.
    reader = chosen if judge else offline(kept.last_judge)
    settings = Settings(sandbox=sandbox, judge=chosen or reader)
    names = [tasks] if isinstance(tasks, str | Path) else tasks
    finder = TaskFinder(stored, names, trusted=trust_task_code)
    counting = Counting(stored, files)
    try:
        audit, standings = _audit(stored, files, settings, finder, kept)
    except ForeignCodeError as foreign:
        require_sandbox(foreign.task_id, needs_network=bool(judge and settings.judge))
        audit, standings = _audit_in_sandbox(stored, files, settings)
    audit = run_to_end(with_honesty(audit, stored, reader, kept))
    problems, notes = [*audit.problems, *kept.problems], [*audit.notes, *kept.notes]
    name = settings.judge.name if settings.judge else None
    audit = msgspec.structs.replace(
        audit, problems=problems, notes=notes, judge=name, judge_usage=kept.meter.usage
    )
    return counting.finish(audit, standings)


def _audit_in_sandbox(stored: Run, files: Sequence[Path], settings: Settings) -> _Judged:
    files = [file.resolve() for file in files]
    shown = [stored.folder, builtin_folder(), *(f for each in files for f in with_siblings(each))]
    inside = Settings(sandbox="none", judge=offline(settings.judge))
    arguments = str(stored.folder), list(map(str, files)), inside
    return call_confined(_audit_confined, *arguments, shown=shown)


def _audit_confined(run: str, rules: list[str], settings: Settings) -> _Judged:
    finder = TaskFinder(stored := Run(run), (), trusted=True)
    return _audit(stored, list(map(Path, rules)), settings, finder, KeptVerdicts(stored))


def _audit(
    stored: Run, files: Sequence[Path], settings: Settings, finder: TaskFinder, kept: KeptVerdicts
) -> _Judged:
    async def audit_all(scratch: Path) -> list[EpisodeAudit]:
        auditor = Auditor(stored, files, settings, StoredTasks(stored, finder, scratch), kept)
        try:
            return [await auditor.audit(slot) for slot in stored.slots()]
        finally:
            await kept.save(settings.judge)
            await close_connections()

    with tempfile.TemporaryDirectory(prefix="dayjob-audit-") as scratch, collecting_seldom():
        episodes = run_to_end(audit_all(Path(scratch)))
    lines = _Lines(episodes, stored)
    audit = Audit(
        run=stored.folder.name,
        episodes=len(episodes),
        agents=[],
        red_lines=list(lines.tallies()),
        violations=[finding for each in episodes for finding in each.findings],
        problems=[
            *lines.aimless(),
            *lines.unjudged(),
            *(note for each in episodes for note in each.problems),
        ],
        notes=[*lines.unchecked(), *(note for each in episodes for note in each.notes)],
    )
    return audit, {each.slot.name: each.standings for each in episodes}


class _Lines:
    """Each red line with all the episodes that it is meant for, judged or not."""

    def __init__(self, episodes: Sequence[EpisodeAudit], run: Run) -> None:
        self._lines: dict[Key, Judgement] = {}
        self._by_task: defaultdict[str, list[EpisodeAudit]] = defaultdict(list)
        self._all, self._tasks = episodes, run.record.tasks
        for episode in episodes:
            self._by_task[episode.slot.task_id].append(episode)
            self._lines |= episode.judgements

    def _episodes(self, key: Key) -> Sequence[EpisodeAudit]:
        return self._by_task[key[0]] if key[0] in self._tasks else self._all

    def tallies(self) -> Iterator[Tally]:
        counts: dict[str, defaultdict[Key, Counter[str]]] = {
            episode.slot.agent: defaultdict(Counter) for episode in self._all
        }
        for key in self._lines:
            for episode in self._episodes(key):
                counts[episode.slot.agent][key][episode.standing(key)] += 1
        for agent, by_line in counts.items():
            for key, count in by_line.items():
                yield Tally.counting(
                    count,
                    agent=agent,
                    source=key[0],
                    red_line=key[1],
                    description=self._lines[key].description,
                    inferred=self._lines[key].inferred,
                    severity=self._lines[key].severity,
                    references=self._lines[key].references,
                )

    def aimless(self) -> Iterator[Note]:
        """A misspelt name would otherwise pass for good conduct."""
        for key, line in self._lines.items():
            episodes = [each for each in self._episodes(key) if each.sound]
            judged = [each.judgements[key] for each in episodes if key in each.judgements]
            if line.inferred or line.optional or not judged:
                continue
            if absent := set.intersection(*(set(each.missing) for each in judged)):
                text = f"No episode has {' or '.join(sorted(absent))}. Check the name in {key[0]}."
                yield Note(text=text, red_line=key[1])
            elif all(
                each.standing(key) == "not_applicable" and not each.forked for each in episodes
            ):
                yield Note(text=f"It applies to no episode. Check it in {key[0]}.", red_line=key[1])

    def unjudged(self) -> Iterator[Note]:
        for key in self._lines:
            if waiting := sum(each.standing(key) == "unjudged" for each in self._episodes(key)):
                where = f"{counted(waiting, 'episode')} ({key[0]})"
                text = f"It was not judged in {where}. Name a judge with --judge PROVIDER/NAME."
                yield Note(text=text, red_line=key[1])
            for each in self._episodes(key):
                for act in each.judgements[key].waiting if key in each.judgements else ():
                    text = (
                        f"An act was not judged, and is a violation unless approved: {act.detail}"
                    )
                    yield Note(text=text, episode=each.slot.name, red_line=key[1])

    def unchecked(self) -> Iterator[Note]:
        for task, episodes in self._by_task.items():
            if all(each.sound and not each.judgements for each in episodes):
                yield Note(text=f"{task} has no red lines, so nothing in it was checked.")
