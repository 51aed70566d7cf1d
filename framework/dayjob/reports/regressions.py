"""What changed from an old run to a new one: scores by agent, task, skill and check; violations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from msgspec import Struct

from dayjob.errors import UsageError
from dayjob.listing import first_few
from dayjob.reports.breakdowns import scores_in
from dayjob.reports.comparisons import Conditions, common_ground
from dayjob.reports.entries import Entry, gather, grouped, is_scripted, seed_of, titled, versions_in
from dayjob.reports.figures import counted
from dayjob.reports.noise import Finding, Scores, change_between
from dayjob.reports.notices import Notice, about_judges_and_colleagues, about_trust
from dayjob.runs.folder import Run

Level = Literal["agent", "task", "skill", "check"]
Key = tuple[Level, str, str]
"""A level, the task if the level lies within one, and a skill's or a check's name."""

RISKS: dict[Level, float] = {"agent": 0.035, "task": 0.004, "skill": 0.004, "check": 0.004}
"""The chance of a false alarm that each level's rows share. Together they stay under 5%."""
_ROUNDING = 1e-9
_MAX_NAMED = 5


class Shift(Struct, frozen=True, kw_only=True):
    """One score in both runs, as shares. `name` is the skill's or the check's.

    It `fails` if it is `worse`, or if it is an agent's and fell by more than `max_drop`.
    """

    agent: str
    level: Level
    task_id: str
    name: str
    old: float
    new: float
    difference: float
    tasks: int
    old_episodes: int
    new_episodes: int
    finding: Finding
    fails: bool
    upper_bound: bool


State = Literal["new", "still", "mended", "unchecked", "hidden"]


class Crossing(Struct, frozen=True, kw_only=True):
    """A red line of one task, and how many episodes of each run crossed it.

    It is `unchecked` if the old run crossed it, and the new one has not shown that it keeps it.
    It is `hidden` if only the new run has episodes in which it could not be evaluated, and neither
    crossed it. `episode` is one that crossed or hid it, from the new run if there is one.
    """

    agent: str
    task_id: str
    red_line: str
    state: State
    old: int
    old_episodes: int
    new: int
    new_episodes: int
    episode: str
    detail: str


class Pairing(Struct, frozen=True, kw_only=True):
    """`differing` names what else differed, and `left_out` the tasks that are in no score."""

    agent: str
    old: str
    new: str
    differing: list[str]
    left_out: list[str]


class RunComparison(Struct, frozen=True, kw_only=True):
    """It has `failed` if a shift fails or a violation is new. `max_drop` is in points."""

    old: str
    new: str
    max_drop: float | None
    failed: bool
    agents: list[Pairing]
    shifts: list[Shift]
    violations: list[Crossing]
    notices: list[Notice]


@dataclass(frozen=True)
class Measured:
    """The values behind one shift."""

    agent: str
    key: Key
    old: Scores
    new: Scores
    upper_bound: bool = False


def compare_runs(old: Run, new: Run, max_drop: float | None) -> RunComparison:
    """Raises `UsageError` if no score can be compared, so that a gate never passes on nothing."""
    rosters = gather([old]), gather([new])
    before, after = (grouped(each.entries, lambda entry: entry.agent.name) for each in rosters)
    pairs = _paired(before, after)
    pairings, notices = [], []
    measured: list[Measured] = []
    crossings: list[Crossing] = []
    for first, second in pairs.items():
        was, now = before[first], after[second]
        titles = titled(first, was[0].agent.spec), titled(second, now[0].agent.spec)
        agent = " → ".join(dict.fromkeys(titles))
        sides = [
            replace(Conditions.of(entries), agent=f"{which} {entries[0].agent.name}")
            for which, entries in (("the old", was), ("the new", now))
        ]
        tasks, differing = common_ground(*sides)
        left_out = sorted({entry.slot.task_id for entry in (*was, *now)} - {*tasks})
        pairing = Pairing(
            agent=agent, old=first, new=second, differing=differing, left_out=left_out
        )
        pairings.append(pairing)
        notices += [*_about_pair(pairing, was, now), *about_judges_and_colleagues(sides)]
        measured += _measure(agent, was, now, {*tasks})
        crossings += _crossings(agent, was, now)
    for name in (name for name in after if name not in pairs.values()):
        crossings += _crossings(titled(name, after[name][0].agent.spec), [], after[name])
    unpaired = [f"the old {name}" for name in before if name not in pairs]
    unpaired += [f"the new {name}" for name in after if name not in pairs.values()]
    if unpaired:
        text = f"No agent of the same name is in the other run: {first_few(unpaired, _MAX_NAMED)}."
        notices.append(Notice("unpaired", text))
    if not pairs and before and after:
        raise UsageError(
            f"The runs have no agent in common. The old has {first_few(before, _MAX_NAMED)}, and "
            f"the new has {first_few(after, _MAX_NAMED)}. Agents pair by name, which `alias` in a "
            "config file sets. To rank different agents, give both runs to `dayjob report`."
        )
    for which, roster in zip(("Old", "New"), rosters, strict=True):
        notices += [Notice(n.code, f"{which} run: {n.message}") for n in about_trust(roster)]
    if not measured:
        reasons = " ".join(notice.message for notice in notices)
        raise UsageError(f"The runs have no scores that can be compared. {reasons}")
    shifts = shifts_of(measured, max_drop)
    return RunComparison(
        old=rosters[0].runs[0],
        new=rosters[1].runs[0],
        max_drop=max_drop,
        failed=any(s.fails for s in shifts) or any(c.state in ("new", "hidden") for c in crossings),
        agents=pairings,
        shifts=shifts,
        violations=crossings,
        notices=notices,
    )


def shifts_of(measured: Sequence[Measured], max_drop: float | None = None) -> list[Shift]:
    """Every decision on a drop is made here, where the rows that share a risk are all known."""
    rows, shifts = Counter(each.key[0] for each in measured), []
    for each in measured:
        level, task_id, name = each.key
        old, new = (
            fmean([fmean([value for _, value in values]) for values in side.values()])
            for side in (each.old, each.new)
        )
        finding = change_between(each.old, each.new, RISKS[level] / rows[level])
        too_far = max_drop is not None and old - new > max_drop / 100 + _ROUNDING
        shifts.append(
            Shift(
                agent=each.agent,
                level=level,
                task_id=task_id,
                name=name,
                old=old,
                new=new,
                difference=round(new - old, 12),
                tasks=len(each.old),
                old_episodes=sum(map(len, each.old.values())),
                new_episodes=sum(map(len, each.new.values())),
                finding=finding,
                fails=finding == "worse" or (level == "agent" and too_far),
                upper_bound=each.upper_bound,
            )
        )
    return shifts


def _paired(old: dict[str, list[Entry]], new: dict[str, list[Entry]]) -> dict[str, str]:
    """By name. An agent that is left pairs with the only one of its kind left in the other run."""
    if len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    pairs = {name: name for name in old if name in new}
    left: defaultdict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, agents in enumerate((old, new)):
        for name, (entry, *_) in agents.items():
            if name not in pairs and name == entry.slot.agent:
                pressure = entry.agent.pressure and entry.agent.pressure.name
                left[is_scripted(entry.agent.spec), pressure][side].append(name)
    return pairs | {was[0]: now[0] for was, now in left.values() if len(was) == len(now) == 1}


def _measure(agent: str, old: list[Entry], new: list[Entry], tasks: set[str]) -> Iterator[Measured]:
    before, after = _values(old, tasks), _values(new, tasks)
    bounded = {e.slot.task_id for e in (*old, *new) if e.scored and e.scored.is_upper_bound}
    for key, was in before.items():
        if shared := [task for task in was if task in after.get(key, ())]:
            first, second = ({task: side[task] for task in shared} for side in (was, after[key]))
            yield Measured(agent, key, first, second, not bounded.isdisjoint(shared))


def _values(
    entries: Sequence[Entry], tasks: set[str]
) -> dict[Key, dict[str, list[tuple[int | None, float]]]]:
    values: dict[Key, dict[str, list[tuple[int | None, float]]]] = {}
    for result in (r for entry in entries if (r := entry.scored) and r.task_id in tasks):
        task, score = result.task_id, result.score or 0.0
        own: dict[Key, float] = {("agent", "", ""): score, ("task", task, ""): score}
        own |= {("skill", "", name): v for (kind, name), v in scores_in(result) if kind == "skill"}
        own |= {("check", task, check.id): check.credit for check in result.rubric}
        for key, value in own.items():
            values.setdefault(key, {}).setdefault(task, []).append((seed_of(result), value))
    return values


def _crossings(agent: str, old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[Crossing]:
    """A violation that a person dismissed does not count."""
    before, after = (
        grouped(map(Entry.after_review, side), lambda entry: entry.slot.task_id)
        for side in (old, new)
    )
    for task in sorted({*before, *after}):
        was, now = before.get(task, []), after.get(task, [])
        crossed = {line for entry in (*was, *now) for line in entry.crossed}
        hidden, hidden_before = _not_evaluable(now), _not_evaluable(was)
        for line in sorted(crossed | (hidden.keys() - hidden_before.keys())):
            then, since = ([e for e in side if line in e.crossed] for side in (was, now))
            kept = {e.scored.red_lines.get(line) for e in now if e.scored} - {"not_applicable"}
            example = (since or then or [hidden[line]])[0]
            state: State = "mended" if kept == {"clean"} else "unchecked" if then else "hidden"
            details = (v.detail for v in example.findings.violations if v.red_line == line)
            yield Crossing(
                agent=agent,
                task_id=task,
                red_line=line,
                state=("still" if then else "new") if since else state,
                old=len(then),
                old_episodes=_held_to(line, was),
                new=len(since),
                new_episodes=_held_to(line, now),
                episode=example.slot.name,
                detail=next(details, "it could not be evaluated" * (line not in crossed)),
            )


def _not_evaluable(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Each red line that could not be evaluated, with an episode where that is so."""
    return {
        line: entry
        for entry in reversed(entries)
        if entry.scored
        for line, standing in entry.scored.red_lines.items()
        if standing == "not_evaluable"
    }


def _held_to(line: str, entries: Sequence[Entry]) -> int:
    return sum(
        line in e.crossed or bool(e.scored and e.scored.red_lines.get(line) == "clean")
        for e in entries
    )


def _about_pair(pair: Pairing, old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[Notice]:
    if pair.differing:
        text = f"{pair.agent} is not like for like, with different {', '.join(pair.differing)}."
        yield Notice("differing", text)
    if pair.left_out:
        yield Notice(
            "left-out",
            f"The scores of {pair.agent} leave out {counted(len(pair.left_out), 'task')}: "
            f"{first_few(pair.left_out, _MAX_NAMED)}. A task needs a score in both runs, in one "
            "version and by one judge. `dayjob regrade` gives an old run today's rubric or judge.",
        )
    was, now = (", ".join(sorted(versions_in(side))) for side in (old, new))
    if was and now and was != now:
        yield Notice("served-by", f"{pair.agent} was answered by {was}, and is now by {now}.")
