"""The planned episodes of one or several runs, each once, under names that tell agents apart."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import msgspec

from dayjob.agents.base import AgentSpec
from dayjob.episode.result import EpisodeResult
from dayjob.episode.settings import Settings
from dayjob.gc_tuning import collector_paused
from dayjob.pressure.spec import PressureSpec
from dayjob.reports.findings import EpisodeFindings, Findings
from dayjob.reports.noise import Scores, change_between
from dayjob.reports.stored_audit import StoredAudit
from dayjob.runs.agents import identity
from dayjob.runs.folder import Run, Slot

_Key = TypeVar("_Key", bound=Hashable)
_RISK_OF_SPLITTING = 0.04
_FAR_APART = 0.2


def is_scripted(spec: AgentSpec) -> bool:
    """Whether the agent is a fixed program, and no model."""
    return spec.kind in ("idle", "reference", "script")


def titled(name: str, spec: AgentSpec) -> str:
    """An agent's name for people. A script's score must never pass for a model's."""
    return f"{name} (scripted)" if is_scripted(spec) else name


@dataclass(frozen=True, eq=False)
class Contender:
    """One row of the leaderboard: a label with one set of settings."""

    name: str
    spec: AgentSpec
    settings: Settings
    pressure: PressureSpec | None = None


@dataclass(slots=True, eq=False)
class Entry:
    """One planned episode. `number` counts an agent's trials of a task across all the runs."""

    agent: Contender
    run: str
    slot: Slot
    findings: EpisodeFindings
    unreadable: str | None = None
    absence: str = "missing"
    """Its status while it has no result."""
    number: int = 0
    scored: EpisodeResult | None = field(init=False)
    """The result, if it may enter an average."""

    def __post_init__(self) -> None:
        result = self.result
        counts = result and result.status == "scored" and result.score is not None
        self.scored = result if counts else None

    @property
    def result(self) -> EpisodeResult | None:
        """With the latest audit's violations, and before any review."""
        return self.findings.result

    @property
    def crossed(self) -> list[str]:
        """The ids of the red lines that it is known to have crossed, in any attempt."""
        standings = self.result.red_lines if self.result else {}
        named = [each.red_line for each in self.findings.violations]
        return sorted({*(named or (line for line, how in standings.items() if how == "violated"))})

    @property
    def status(self) -> str:
        if self.result:
            return self.result.status
        return "unreadable" if self.unreadable else self.absence

    def after_review(self) -> "Entry":
        """Without the findings that a person dismissed."""
        return replace(self, findings=self.findings.after_review())


@dataclass
class Roster:
    """`repeats` pairs each episode that was left out with the one that stands for it.

    `drifted` says how the runs of a label differ, where they are kept apart for their results.
    `untested` has the two scores of runs that share a row though far apart, being too
    small to test.
    """

    runs: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    repeats: list[tuple[Entry, Entry]] = field(default_factory=list)
    split_labels: list[str] = field(default_factory=list)
    drifted: dict[str, str] = field(default_factory=dict)
    untested: dict[str, tuple[float, float]] = field(default_factory=dict)
    audits: list[StoredAudit] = field(default_factory=list)


def grouped(entries: Iterable[Entry], key: Callable[[Entry], _Key]) -> dict[_Key, list[Entry]]:
    groups: dict[_Key, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(key(entry), []).append(entry)
    return groups


def scored_in(entries: Iterable[Entry]) -> list[EpisodeResult]:
    """The results that may enter an average."""
    return [entry.scored for entry in entries if entry.scored]


def by_task(
    entries: Iterable[Entry], measure: Callable[[EpisodeResult], float | None]
) -> dict[str, list[float]]:
    """The measure of each scored episode that has one. Every average is taken from this."""
    values: dict[str, list[float]] = {}
    for entry in entries:
        if (result := entry.scored) and (value := measure(result)) is not None:
            values.setdefault(result.task_id, []).append(value)
    return values


@collector_paused()
def gather(given: Sequence[Run], audit: StoredAudit | None = None) -> Roster:
    """An `audit` stands in for the latest stored one."""
    runs = list({run.folder.resolve(): run for run in given}.values())
    roster = Roster(runs=_names([run.folder.resolve() for run in runs]))
    identities = [{label: _identity(run, label) for label in run.record.planned} for run in runs]
    variants = Counter(label for label, *_ in {i for each in identities for i in each.values()})
    roster.split_labels = sorted(label for label, count in variants.items() if count > 1)
    contenders: dict[Hashable, Contender] = {}
    for run, run_name, keys in zip(runs, roster.runs, identities, strict=True):
        for label, key in keys.items():
            name = f"{label} [{run_name}]" if variants[label] > 1 else label
            agent, settings = run.record.agents[label], run.record.settings
            contenders.setdefault(key, Contender(name, agent.spec, settings, agent.pressure))
        roster.audits.append((findings := Findings(run, audit)).audit)
        fresh = [
            Entry(
                contenders[keys[slot.agent]],
                run_name,
                slot,
                found,
                run.unreadable.get(slot),
                run.absence(slot),
            )
            for slot, found in findings.of_all().items()
        ]
        _merge(roster, fresh)
    _set_drifted_apart(roster)
    _set_incomplete_apart(roster.entries)
    for trials in grouped(roster.entries, lambda e: (e.agent, e.slot.task_id)).values():
        for number, entry in enumerate(trials, 1):
            entry.number = number
    return roster


def gap_in(entry: Entry) -> str:
    """What the task lacked in this scored episode, if anything."""
    notes = entry.scored.notes if entry.scored else ()
    return next((note.text for note in notes if note.is_gap), "")


def seed_of(result: EpisodeResult) -> int | None:
    """The seed, if another one makes another job of the task."""
    return result.seed if result.task.generated else None


def versions_in(entries: Iterable[Entry]) -> set[str]:
    """The versions of the model that answered, where its provider named them."""
    return {each.model for result in scored_in(entries) for each in result.served_by if each.model}


def hosts_of(results: Iterable[EpisodeResult]) -> list[str]:
    """Each version of the model that answered, with its host where that is known."""
    served = (each for result in results for each in result.served_by)
    return sorted({" at ".join(filter(None, (each.model, each.upstream))) for each in served})


def _set_drifted_apart(roster: Roster) -> None:
    """A run joins the first row that it does not differ from."""
    for agent, entries in grouped(roster.entries, lambda entry: entry.agent).items():
        first, *later = grouped(entries, lambda entry: entry.run).values()
        rows, label = [first], first[0].slot.agent
        for own in later:
            for row in rows:
                if not (why := _drift(row, own, risk := _RISK_OF_SPLITTING / 2 / len(later))):
                    if scores := _far_apart_untested(row, own, risk):
                        roster.untested.setdefault(label, scores)
                    row += own
                    break
                roster.drifted.setdefault(label, why)
            else:
                rows.append(own)
        for row in rows if len(rows) > 1 else ():
            apart = replace(agent, name=f"{label} [{row[0].run}]")
            for entry in row:
                entry.agent = apart


def _drift(old: Sequence[Entry], new: Sequence[Entry], risk: float) -> str:
    was, now = versions_in(old), versions_in(new)
    if was and now and was != now:
        return f"in the version that answered ({', '.join(sorted(was | now))})"
    moved = change_between(_seeded_scores(old), _seeded_scores(new), risk) in ("better", "worse")
    return "beyond noise" * moved


def _far_apart_untested(
    old: Sequence[Entry], new: Sequence[Entry], risk: float
) -> tuple[float, float] | None:
    was, now = _seeded_scores(old), _seeded_scores(new)
    if not (tasks := was.keys() & now):
        return None
    first, second = (fmean(fmean(v for _, v in run[task]) for task in tasks) for run in (was, now))
    if abs(first - second) < _FAR_APART or change_between(was, now, risk) != "too few episodes":
        return None
    return first, second


def _seeded_scores(entries: Iterable[Entry]) -> Scores:
    scores: dict[str, list[tuple[int | None, float]]] = {}
    for entry in entries:
        if (result := entry.scored) and not gap_in(entry):
            scores.setdefault(result.task_id, []).append((seed_of(result), result.score or 0.0))
    return scores


def _set_incomplete_apart(entries: Iterable[Entry]) -> None:
    for agent, lacking in grouped(filter(gap_in, entries), lambda entry: entry.agent).items():
        apart = replace(agent, name=f"{agent.name} [incomplete]")
        for entry in lacking:
            entry.agent = apart


def _names(folders: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that differ, so that a shared report shows no more."""
    depth = 1
    while len({folder.parts[-depth:] for folder in folders}) < len(folders):
        depth += 1
    return [Path(*folder.parts[-depth:]).as_posix() for folder in folders]


def _identity(run: Run, label: str) -> tuple[str, *tuple[Hashable, ...]]:
    agent, settings = run.record.agents[label], run.record.settings
    spec = agent.spec
    code: frozenset[str] = frozenset()
    if spec.kind == "script":
        # A script is its content, wherever it lies.
        code = frozenset(agent.files.values())
        spec = msgspec.structs.replace(spec, name="" if code else spec.name)
    forked = any(run.record.tasks[task].fork for task in run.record.planned[label])
    judge = settings.judge and settings.judge.identity
    voice = settings.voice and settings.voice.identity
    variant = frozenset(settings.parameters.items()), settings.memory, judge, voice, agent.pressure
    return label, identity(spec), code, settings.timeout, settings.max_turns, variant, forked


def _place(entry: Entry) -> Hashable:
    return entry.slot.agent, entry.agent.spec.kind, entry.slot.task_id, entry.slot.trial


def _fingerprint(entry: Entry) -> Hashable:
    """What a copy or a regrade keeps, and no second execution repeats."""
    result = entry.result
    return result and (_place(entry), result.seed, result.execution_time, result.usage)


def _merge(roster: Roster, fresh: list[Entry]) -> None:
    if not roster.entries:
        roster.entries = fresh
        return
    known = {_fingerprint(entry): entry for entry in roster.entries if entry.result}
    originals = [known.get(_fingerprint(entry)) for entry in fresh]
    # Runs that share an episode share a plan, so a gap in one is not a further planned episode.
    kin = {original.run for original in originals if original}
    shared = {_place(entry): entry for entry in roster.entries if entry.run in kin}
    filled: dict[Entry, Entry] = {}
    for entry, original in zip(fresh, originals, strict=True):
        twin = shared.get(_place(entry))
        if original:
            roster.repeats.append((entry, original))
        elif twin is None or twin.agent is not entry.agent or (twin.scored and entry.scored):
            roster.entries.append(entry)
        elif entry.scored or not twin.result:
            filled[twin] = entry
    roster.entries = [filled.get(entry, entry) for entry in roster.entries]
