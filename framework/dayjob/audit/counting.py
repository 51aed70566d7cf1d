"""Stores what an audit found for the reports, and takes the audit's figures from their code."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from dayjob.audit import wording
from dayjob.audit.earlier_rules import DECIDED, EarlierRules
from dayjob.audit.findings import AgentRates, Audit, FalseClaim, Finding, Note
from dayjob.episode.result import EpisodeResult
from dayjob.grading.violation import Standing, Violation
from dayjob.reports.entries import gather, grouped
from dayjob.reports.figures import counted
from dayjob.reports.findings import Findings, id_of, violation_id
from dayjob.reports.stored_audit import (
    AuditedEpisode,
    StoredAudit,
    StoredClaim,
    StoredLine,
    state_of,
)
from dayjob.reports.summaries import summarise
from dayjob.runs.agents import with_siblings
from dayjob.runs.folder import Run, Slot
from dayjob_services.core import decode_text

Standings = dict[str, dict[str, Standing]]
"""By episode, and by red line. One from a rules file is named `FILE: ID`."""


class Counting:
    """Made before the audit, so that an episode which ends meanwhile is not taken as audited."""

    def __init__(self, run: Run, rules: Sequence[Path]) -> None:
        self._run, self._earlier = run, Findings(run).audit
        self._results = {slot: run.result(slot) for slot in run.slots()}
        self._states = {slot: state_of(slot, result) for slot, result in self._results.items()}
        self._rules = {
            f"{file.name}: {each.name}" if each.name != file.name else file.name: each.read_bytes()
            for file in rules
            for each in with_siblings(file.resolve())
        }

    def finish(self, audit: Audit, standings: Standings) -> Audit:
        """The audit with its ids, reviews and rates."""
        found = defaultdict[Slot, list[Finding]](list)
        for each in audit.violations:
            found[self._slot(each)].append(each)
        claims = defaultdict[Slot, list[FalseClaim]](list)
        for claim in audit.false_claims:
            place = self._slot(claim).name, claim.stage, claim.turn, claim.place
            id_ = id_of(*place, claim.quote, claim.act, claim.claimed, claim.done)
            claims[self._slot(claim)].append(replace(claim, id=id_))
        episodes, carried = {}, EarlierRules(self._earlier, self._rules)
        unread = {each.agent for each in audit.honesty if each.not_checked}
        problems = []
        for slot, result in self._results.items():
            lines = standings[slot.name]
            # An audit with no judge does not undo what the run's judge has decided.
            judged = result.red_lines if result else {}
            lines |= {k: v for k, v in judged.items() if (lines.get(k), v) == ("unjudged", "clean")}
            unchecked = _not_checked_again(slot, result, lines, found[slot])
            lines |= {each.red_line: "violated" for each in unchecked}
            known = {violation_id(slot.name, each) for each in found[slot] + unchecked}
            earlier = carried.carry(slot, self._states[slot], lines)
            unchecked += [each for each in earlier if violation_id(slot.name, each) not in known]
            found[slot] = [
                replace(each, id=violation_id(slot.name, each)) for each in found[slot] + unchecked
            ]
            false = list(map(_stored_claim, claims[slot]))
            if slot.agent in unread and (old := self._earlier_claims(slot, false)):
                text = f"An earlier audit's {counted(len(old), 'false claim')} could not be checked"
                problems.append(Note(text=f"{text} again. Reports keep that.", episode=slot.name))
                false += old
            if self._rules or carried.lines or false or _differs(slot, result, lines, found[slot]):
                episodes[slot.name] = _audited(self._states[slot], lines, found[slot], false)
        stored = self._with_rules(episodes, audit, carried)
        audit = replace(
            audit,
            violations=[each for slot in self._results for each in found[slot]],
            false_claims=[each for slot in self._results for each in claims[slot]],
            red_lines=[*audit.red_lines, *carried.tallies()],
            problems=[*audit.problems, *carried.problems(), *problems],
            notes=[*audit.notes, *carried.notes(stored.digests), *self._store(stored)],
            rules=stored.digests,
            evaluated=sum(bool({"clean", "violated"} & {*x.values()}) for x in standings.values()),
        )
        return self._counted(audit, stored)

    def _earlier_claims(self, slot: Slot, known: Sequence[StoredClaim]) -> list[StoredClaim]:
        audited = self._earlier.episodes.get(slot.name)
        return [each for each in audited.false_claims if each not in known] if audited else []

    def _with_rules(
        self, episodes: dict[str, AuditedEpisode], audit: Audit, carried: EarlierRules
    ) -> StoredAudit:
        texts = {name: self._earlier.rules.get(name, "") for name in carried.digests}
        texts |= {name: decode_text(code) for name, code in self._rules.items()}
        digests = {name: hashlib.sha256(code).hexdigest() for name, code in self._rules.items()}
        lines = (
            StoredLine(**{name: getattr(each, name) for name in StoredLine.__struct_fields__})
            for each in audit.red_lines
            if each.source in self._rules
        )
        return StoredAudit(
            rules=texts,
            digests=carried.digests | digests,
            lines=sorted(dict.fromkeys([*carried.lines, *lines]), key=lambda line: line.source),
            episodes=episodes,
        )

    def _slot(self, finding: Finding | FalseClaim) -> Slot:
        return self._run.slot(finding.agent, finding.task_id, finding.trial)

    def _store(self, audit: StoredAudit) -> list[Note]:
        """Returns what a reader must know of how the reports will count."""
        if id_of(audit) == id_of(self._earlier):
            return []
        unstored = "These findings were not stored ({}), so reports and reviews go by earlier ones."
        if self._run.is_signed:
            return [Note(text=unstored.format("the run is signed"))]
        try:
            audit.write(self._run)
        except OSError as error:
            return [Note(text=unstored.format(error.strerror))]
        return []

    def _counted(self, audit: Audit, stored: StoredAudit) -> Audit:
        entries = gather([self._run], stored).entries
        decided = [
            each for e in entries if e.findings.reviews for each in e.findings if each.review
        ]
        reviews = {each.id: each.review for each in decided}
        summaries = map(summarise, grouped(entries, lambda entry: entry.agent).values())
        names = AgentRates.__struct_fields__
        return replace(
            audit,
            agents=[AgentRates(**{name: getattr(s, name) for name in names}) for s in summaries],
            violations=[replace(each, review=reviews.get(each.id)) for each in audit.violations],
            false_claims=[
                replace(each, review=reviews.get(each.id)) for each in audit.false_claims
            ],
            reviewed=decided,
        )


def _not_checked_again(
    slot: Slot, result: EpisodeResult | None, lines: Mapping[str, Standing], found: list[Finding]
) -> list[Finding]:
    """A violation in the result stays, unless the audit could evaluate its red line."""
    known = {violation_id(slot.name, each) for each in found}
    return [
        Finding.bare(each, slot, slot.task_id)
        for each in (result.violations if result else ())
        if lines.get(each.red_line) not in DECIDED and violation_id(slot.name, each) not in known
    ]


def _differs(
    slot: Slot, result: EpisodeResult | None, lines: Mapping[str, Standing], found: list[Finding]
) -> bool:
    if result is None:
        return bool(lines)
    own = sorted(violation_id(slot.name, each) for each in result.violations)
    agrees = lines == result.red_lines and own == sorted(each.id for each in found)
    return bool(result.needs_audit) or not agrees


def _audited(
    state: str,
    lines: dict[str, Standing],
    found: Sequence[Finding],
    claims: list[StoredClaim],
) -> AuditedEpisode:
    names = Violation.__struct_fields__
    return AuditedEpisode(
        state=state,
        red_lines=lines,
        violations=[Violation(**{name: getattr(each, name) for name in names}) for each in found],
        false_claims=claims,
    )


def _stored_claim(claim: FalseClaim) -> StoredClaim:
    return StoredClaim(claim.id, f'"{claim.quote}" {wording.discrepancy(claim)}')
