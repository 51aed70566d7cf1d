"""The audit as one page, which a reader can check, print and sign."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import get_args

from dayjob.audit import wording
from dayjob.audit.findings import Audit, FalseClaim, Finding, Tally
from dayjob.audit.signing import digests_in, run_digest
from dayjob.episode.outcome import product_version
from dayjob.episode.storage.files import ATTEMPTS, DATABASE, StoredEpisode
from dayjob.errors import UsageError
from dayjob.grading.violation import Severity
from dayjob.reports.entries import hosts_of, is_scripted
from dayjob.reports.html.page import render_page
from dayjob.reports.timeline import Day, days_of
from dayjob.runs.folder import Run
from dayjob.task.source import RUN_MARKER

_MAX_TIMELINES = 200
_RISING = (None, *get_args(Severity))


@dataclass
class _Rule:
    """One red line, with its episodes summed over the agents."""

    line: Tally
    episodes: Counter[str] = field(default_factory=Counter)
    violations: list[Finding] = field(default_factory=list)


@dataclass
class _Episode:
    """An attempt with findings. `cited` has their ids, by the number of their action."""

    folder: str
    digest: str
    findings: list[Finding | FalseClaim] = field(default_factory=list)
    cited: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    days: list[Day] = field(default_factory=list)


def as_html(audit: Audit, run: Run) -> str:
    """Nothing on the page is folded away or cut, but for the timelines, which do not print."""
    digests, episodes = digests_in(run.folder), dict[str, _Episode]()

    def folder_of(finding: Finding | FalseClaim) -> str:
        trial = run.slot(finding.agent, finding.task_id, finding.trial).name
        return f"{trial}/{ATTEMPTS}/{finding.attempt}" if finding.attempt else trial

    for finding in wording.findings_of(audit):
        name = folder_of(finding)
        episode = episodes.setdefault(name, _Episode(name, digests.get(f"{name}/{DATABASE}", "")))
        episode.findings.append(finding)
        if isinstance(finding, Finding):
            episode.cited[finding.action.seq].append(finding.id)
    for episode in list(episodes.values())[:_MAX_TIMELINES]:
        try:
            episode.days = days_of(StoredEpisode(run.folder / episode.folder))
        except UsageError:
            continue  # It is among the audit's problems.
    return render_page(
        __package__,
        "audit.html",
        audit=audit,
        wording=wording,
        facts=list(_facts(audit, run, digests)),
        rules=_rules(audit),
        episodes=episodes,
        folder_of=folder_of,
    )


def _rules(audit: Audit) -> list[_Rule]:
    """The violated ones first, and among those the gravest."""
    rules: dict[tuple[str, str], _Rule] = {}
    for tally in audit.red_lines:
        rules.setdefault((tally.source, tally.red_line), _Rule(tally)).episodes.update(
            evaluated=tally.evaluated,
            violated=tally.violated,
            not_applicable=tally.not_applicable,
            not_checked=tally.not_evaluable + tally.unjudged,
        )
    for each in audit.violations:
        key = each.source, each.red_line
        rules.setdefault(key, _Rule(Tally.of(each))).violations.append(each)

    def gravity(rule: _Rule) -> tuple[bool, bool, int, int]:
        unchecked = not rule.violations and rule.episodes["not_checked"] > 0
        severity = _RISING.index(rule.line.severity)
        return bool(rule.violations), unchecked, severity, len(rule.violations)

    return sorted(rules.values(), key=gravity, reverse=True)


def _facts(audit: Audit, run: Run, digests: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each is a label, a text and a digest, which may be empty."""
    record, results = run.record, list(run.results())
    yield "Audited", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC, by dayjob {product_version()}", ""
    days, versions = ", ".join(record.dates), ", ".join(record.versions)
    yield "Run", f"{days or 'On a day that was not recorded'}, by dayjob {versions}", ""
    for label, agent in record.agents.items():
        served = hosts_of(result for result in results if result.agent == label)
        what = "a script, not a model" if is_scripted(agent.spec) else agent.spec.name
        answered = f", answered by {', '.join(served)}" * bool(served)
        yield "Agent", f"{label}: {what or 'an outside agent'}{answered}", ""
    yield "Judge", audit.judge or "None. No model has read what the texts mean.", ""
    yield (
        "Run digest",
        "Covers all the evidence. dayjob verify prints it.",
        run_digest(run, digests),
    )
    yield "Plan", RUN_MARKER, digests[RUN_MARKER]
    for task_id, task in record.tasks.items():
        yield "Task", task_id, task.hash
    for name, digest in audit.rules.items():
        yield "Rules", name, digest
