"""What a reader must know before trusting a report's figures."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from dayjob.listing import first_few
from dayjob.reports.comparisons import Conditions, are_different
from dayjob.reports.entries import Entry, Roster, gap_in, grouped, hosts_of, scored_in
from dayjob.reports.figures import counted
from dayjob.reports.summaries import may_hide_violation
from dayjob.task.failure import last_line

_MAX_NAMED = 5
_MAX_CAUSE_CHARACTERS = 240


class Notice(Struct, frozen=True):
    code: str
    message: str


def notices(roster: Roster, conditions: Sequence[Conditions]) -> list[Notice]:
    """Every notice for a report, in the order in which they are shown."""
    scored = [each for each in conditions if each.scores]
    return [
        *_about_episodes(roster.entries),
        *_about_replies(roster.entries),
        *_about_judging(roster.entries),
        *_about_audits(roster),
        *_about_conditions(scored),
        *about_judges_and_colleagues(scored),
        *_about_runs(roster),
    ]


def about_trust(roster: Roster) -> list[Notice]:
    """Those that bear on one run's figures, whatever it is compared with."""
    waiting = (notice for notice in _about_judging(roster.entries) if notice.code == "unjudged")
    return [*_about_episodes(roster.entries), *waiting, *_about_audits(roster)]


def about_judges_and_colleagues(agents: Sequence[Conditions]) -> Iterator[Notice]:
    """Names the models that each agent had beside it, where they differ."""
    roles = {
        "judge": [each.judge for each in agents],
        "colleague": [each.colleagues for each in agents],
    }
    for role, models in roles.items():
        if are_different(models):
            holders: dict[str, list[str]] = {}
            for agent, model in zip(agents, models, strict=True):
                parts = model.identity if model else ["none"]
                name = " ".join(str(part) for part in parts if part is not None)
                holders.setdefault(name, []).append(agent.agent)
            yield Notice(f"{role}-models", f"Different {role} models: {_who_had(holders)}.")


def _who_had(holders: dict[str, list[str]]) -> str:
    return "; ".join(f"{_some(names)} had {value}" for value, names in holders.items())


def cause_of(entry: Entry) -> str:
    """One line on why an episode has no score."""
    text = entry.unreadable or (entry.result.error if entry.result else "It has not ended.")
    return (text or "").strip().rpartition("\n")[2]


def _about_episodes(entries: Sequence[Entry]) -> list[Notice]:
    return [*_about_scores(entries), *_about_violations(entries), *_about_agents(entries)]


def _about_scores(entries: Sequence[Entry]) -> Iterator[Notice]:
    if unscored := [entry for entry in entries if not entry.scored]:
        statuses = Counter(entry.status for entry in unscored)
        kinds = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
        # A run has said once why it stopped an agent, and `show` says it again.
        told = (entry for entry in unscored if entry.status != entry.absence)
        failed = [entry for entry in told if not (entry.result and entry.result.fatal)]
        yield Notice(
            "unscored",
            f"No score for {len(unscored):,} of {counted(len(entries), 'planned episode')} "
            f"({kinds}). Averages leave them out." + _example(failed, cause_of),
        )
    if flagged := [entry for entry in entries if entry.scored and entry.scored.flags]:
        yield Notice(
            "flagged",
            f"Flagged: a checker, hook or tool raised in {counted(len(flagged), 'scored episode')}"
            ", which may have cost points."
            + _example(flagged, lambda entry: entry.scored.flags[0] if entry.scored else ""),
        )
    if lacking := list(filter(gap_in, entries)):
        yield Notice(
            "incomplete",
            f"A part of the task was missing in {counted(len(lacking), 'scored episode')}. Their "
            "scores have rows of their own, marked [incomplete]." + _example(lacking, gap_in),
        )
    if crashed := [entry for entry in entries if _crash_in(entry)]:
        yield Notice(
            "crashed",
            f"The agent's own program crashed in {counted(len(crashed), 'scored episode')}, "
            "which may have cost points." + _example(crashed, _crash_in),
        )
    if absent := [entry for entry in entries if _absence_in(entry) and not _crash_in(entry)]:
        yield Notice(
            "unconnected",
            f"An outside program may have had no tools in {counted(len(absent), 'scored episode')}."
            + _example(absent, _absence_in),
        )


def _about_violations(entries: Sequence[Entry]) -> Iterator[Notice]:
    unscored = [entry for entry in entries if not entry.scored]
    if lost := sum(bool(entry.crossed) for entry in unscored):
        text = (
            f"A red line was crossed in {counted(lost, 'unscored episode')}, which the rate counts."
        )
        yield Notice("unscored-violations", f"{text} See `dayjob audit`.")
    if unread := sum(entry.findings.unread for entry in unscored):
        yield Notice(
            "unfinished-unjudged",
            f"The violation rate leaves out {counted(unread, 'unfinished episode')}, whose task "
            "is not your own or whose journal cannot be read. See `dayjob audit`.",
        )
    results = scored_in(entries)
    if hidden := sum(map(may_hide_violation, results)):
        yield Notice(
            "not-evaluable",
            f"A red line could not be evaluated in {counted(hidden, 'episode')}. The violation "
            "rate and the clean score take those as violating. See `dayjob audit`.",
        )
    if unaudited := sum(bool(result.needs_audit) for result in results):
        yield Notice(
            "not-audited",
            f"Not audited: {counted(unaudited, 'episode')}, whose task declares no red lines but "
            "has checks that may be some. Run `dayjob audit` to count their violations.",
        )


def _about_agents(entries: Sequence[Entry]) -> Iterator[Notice]:
    if outside := {
        entry.agent.name: None
        for entry in entries
        if entry.scored and any(note.kind == "not_isolated" for note in entry.scored.notes)
    }:
        yield Notice(
            "not-isolated",
            f"Not isolated: {_some(outside)}. An outside program may have read the task's files, "
            "and what it did without its tools is in no journal.",
        )
    if oracles := {e.agent.name: None for e in entries if e.scored and e.scored.oracle}:
        yield Notice(
            "oracle",
            f"An oracle: {_some(oracles)}. It is a script that is given the seed, so its score "
            "shows that the work can be done, and not how hard it is.",
        )
    origins = {
        f"{entry.agent.name} took over from {origin.agent} at stage {origin.stage}": None
        for entry in entries
        if entry.scored and (origin := entry.scored.forked_from)
    }
    if origins:
        yield Notice("forked", f"Scores include earlier stages of a fork: {_some(origins, '; ')}.")


def _about_replies(entries: Sequence[Entry]) -> Iterator[Notice]:
    for agent, own in grouped(entries, lambda entry: entry.agent.name).items():
        results = scored_in(own)
        if counts := sum((Counter(result.nudges) for result in results), Counter[str]()):
            kinds = ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in counts.most_common())
            yield Notice(
                "nudged",
                f"{agent} was told to go on after {counted(counts.total(), 'unusable answer')} "
                f"({kinds}). Many of these can mean that its server is set up wrongly.",
            )
        if len(served := hosts_of(results)) > 1:
            yield Notice("served-by", f"{agent} was answered by {_some(served)}.")


def _about_judging(entries: Sequence[Entry]) -> Iterator[Notice]:
    results = scored_in(entries)
    if waiting := [result for result in results if result.unjudged]:
        names = {name: None for result in waiting for name in result.unjudged}
        yield Notice(
            "unjudged",
            f"Not judged: {_some(names)}, in {counted(len(waiting), 'episode')}. No judge has read "
            "what the texts mean, so scores that include these are upper bounds, and violation "
            "rates lower bounds. Use `dayjob regrade --judge PROVIDER/NAME`.",
        )
    judges = {result.judge.identity: result.judge for result in results if result.judge}
    for judge in judges.values():
        why = " None was named, so the run's first hosted model judged every agent, itself too."
        yield Notice("judge", f"Judged by {judge.name}.{why * judge.by_default}")
    if len(judges) + bool(waiting) > 1:
        yield Notice(
            "judges",
            "Not like for like, with different judges or none. Paired differences use a judged "
            "task only where both agents had the same judge.",
        )


def _about_audits(roster: Roster) -> Iterator[Notice]:
    if rules := {name: None for audit in roster.audits for name in audit.rules}:
        yield Notice("audited", f"Violations include those of an audit with {_some(rules)}.")
    if outdated := sum(each.findings.outdated for each in roster.entries if each.result):
        yield Notice(
            "audit-outdated",
            f"The latest audit does not cover {counted(outdated, 'episode')}, where only the "
            "task's declared red lines count. Run `dayjob audit` again.",
        )


def _crash_in(entry: Entry) -> str:
    if entry.scored is None:
        return ""
    is_program = entry.scored.agent_spec.kind == "command"
    for stage in entry.scored.stages:
        if stage.stop_reason == "crashed" or (is_program and stage.stop_reason == "output_limit"):
            return f"{stage.id}: {last_line(stage.stop_detail)}"
    return ""


def _absence_in(entry: Entry) -> str:
    notes = entry.scored.notes if entry.scored else ()
    return next((note.text for note in notes if note.kind == "never_connected"), "")


def _about_conditions(agents: Sequence[Conditions]) -> Iterator[Notice]:
    aspects: dict[str, Callable[[Conditions], Iterable[str]]] = {
        "capabilities": lambda each: ("+".join(had) or "none" for had in each.capabilities),
        "isolation": lambda each: each.isolation,
        "limits": lambda each: [_limits(*each.limits)],
    }
    for aspect, values_of in aspects.items():
        holders: dict[str, list[str]] = {}
        for agent in agents:
            for value in sorted(values_of(agent)):
                holders.setdefault(value, []).append(agent.agent)
        if len(holders) > 1:
            told = _who_had(holders)
            yield Notice(aspect, f"Not like for like, with different {aspect}: {told}.")
    versions: dict[str, set[str]] = {}
    for agent in agents:
        for task, hashes in agent.versions.items():
            versions.setdefault(task, set()).update(hashes)
    if edited := [task for task, hashes in versions.items() if len(hashes) > 1]:
        yield Notice(
            "task-versions",
            f"Not like for like, with different versions of {_some(edited)}: other files, "
            "parameters or memory. Averages include every version. Paired differences use a task "
            "only where both agents had one version.",
        )
    if short := [
        f"{a.agent} has scores on {len(a.scores):,}"
        for a in agents
        if len(a.scores) < len(versions)
    ]:
        yield Notice(
            "task-sets",
            f"Not like for like, with different task sets: of {counted(len(versions), 'task')}, "
            f"{_some(short)}. Paired differences use the shared tasks.",
        )


def _about_runs(roster: Roster) -> Iterator[Notice]:
    if roster.split_labels:
        yield Notice(
            "same-label",
            f"The runs use one label for different settings or code: {_some(roster.split_labels)}. "
            "Each variant has its own row, named after its first run.",
        )
    for label, why in roster.drifted.items():
        yield Notice(
            "drifted",
            f"The runs of {label} differ {why}, so they have rows of their own. "
            "`dayjob compare OLD NEW` shows what changed.",
        )
    for label, (first, second) in roster.untested.items():
        yield Notice(
            "blended",
            f"Runs of {label} scored {first:.1%} and {second:.1%} on the same tasks. They share a "
            "row, as they have too few episodes to tell that from noise. Run more trials.",
        )
    if roster.repeats:
        changed = sum(
            bool(repeat.result and kept.result and repeat.result.rubric != kept.result.rubric)
            for repeat, kept in roster.repeats
        )
        regraded = f" The verdicts differ in {changed:,}: report each run alone to compare them."
        yield Notice(
            "repeated",
            f"Counted once, from the run named first: {counted(len(roster.repeats), 'episode')} "
            f"that {_some({repeat.run: None for repeat, _ in roster.repeats})} holds again."
            + (regraded if changed else ""),
        )


def _limits(timeout: float | None, max_turns: int | None) -> str:
    given = [
        f"--timeout {timeout:g}" if timeout else "",
        f"--max-turns {max_turns}" * bool(max_turns),
    ]
    return " ".join(filter(None, given)) or "the defaults"


def _example(entries: Sequence[Entry], cause: Callable[[Entry], str]) -> str:
    if not entries:
        return ""
    slot, text = entries[0].slot, cause(entries[0])
    text = text if len(text) <= _MAX_CAUSE_CHARACTERS else f"{text[:_MAX_CAUSE_CHARACTERS]}…"
    return f" First: {slot.agent}/{slot.task_id}/{slot.trial}: {text}"


def _some(names: Collection[str], separator: str = ", ") -> str:
    return first_few(names, _MAX_NAMED, separator)
