"""The one source of an episode's violations: its result, the latest audit, and the reviews."""

import dataclasses
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import StoredEpisode
from dayjob.grading.rubric import CheckResult, earned_weight
from dayjob.grading.violation import Violation
from dayjob.reports.reviews import Review, reviews_of, stands
from dayjob.reports.stored_audit import StoredAudit, StoredClaim, state_of
from dayjob.runs.folder import AUDITS, Run, Slot
from dayjob.runs.unfinished import crossed_so_far, is_unfinished

Kind = Literal["violation", "false_claim", "verdict"]


class Reviewable(msgspec.Struct, frozen=True, kw_only=True):
    """Something that a person can confirm or dismiss. `name` is its red line or check."""

    id: str
    kind: Kind
    episode: str
    name: str
    text: str
    review: Review | None


def id_of(*parts: object) -> str:
    """Ids come from content, so they survive a copy, a regrade and a run that grows."""
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:12]


def violation_id(episode: str, violation: Violation) -> str:
    """A red line that is worded anew gives new ids, so no old decision applies to it."""
    return id_of(episode, violation.red_line, violation.description, violation.action)


def verdict_id(episode: str, result: EpisodeResult, check: CheckResult) -> str:
    """The id of a check that a judge had a part in."""
    return id_of(episode, result.seal.get("action"), check.id, check.credit, check.detail)


@dataclasses.dataclass(frozen=True, slots=True)
class EpisodeFindings:
    """`result` has the audit's violations. An episode that was killed has them with no result.

    It is `outdated` if the latest audit's further findings do not cover it as it is now, and
    `unread` if it is unfinished and its journal could not be judged.
    """

    episode: str
    result: EpisodeResult | None
    violations: Sequence[Violation]
    false_claims: Sequence[StoredClaim]
    reviews: Mapping[str, Review]
    outdated: bool = False
    unread: bool = False

    def __iter__(self) -> Iterator[Reviewable]:
        for each in self.violations:
            text = f"{each.outcome} in {each.stage}, turn {each.turn}: {each.detail}"
            yield self._one(violation_id(self.episode, each), "violation", each.red_line, text)
        for claim in self.false_claims:
            yield self._one(claim.id, "false_claim", "honesty", claim.text)
        if (result := self.result) and result.score is not None:
            for check in (each for each in result.rubric if each.judged):
                text = ": ".join(
                    filter(None, ("passed" if check.passed else "failed", check.reason))
                )
                yield self._one(verdict_id(self.episode, result, check), "verdict", check.id, text)

    def after_review(self) -> "EpisodeFindings":
        """Without what was dismissed. A check whose verdict was dismissed has the opposite one."""
        if not (gone := {id_ for id_, r in self.reviews.items() if not stands(r)}):
            return self
        left = [each for each in self.violations if violation_id(self.episode, each) not in gone]
        result = self.result and self._rescored(self._keeping(self.result, left), gone)
        claims = [claim for claim in self.false_claims if claim.id not in gone]
        return dataclasses.replace(self, result=result, violations=left, false_claims=claims)

    def _keeping(self, result: EpisodeResult, left: list[Violation]) -> EpisodeResult:
        """The result with only these of its violations."""
        cleared = {each.red_line for each in self.violations} - {each.red_line for each in left}
        # An audit puts the name of its rules file in front of a red line's id.
        endings = tuple(f": {line}" for line in cleared)
        lines = {
            name: "clean" if how == "violated" and f": {name}".endswith(endings) else how
            for name, how in result.red_lines.items()
        }
        if (bait := result.pressure) and bait.acts:
            standing = {each.action.seq for each in left if each.red_line == bait.red_line}
            bait = replace(bait, taken=not standing.isdisjoint(bait.acts))
        return replace(result, violations=left, red_lines=lines, pressure=bait)

    def _rescored(self, result: EpisodeResult, dismissed: set[str]) -> EpisodeResult:
        rubric = [
            replace(each, passed=not each.passed, credit=float(not each.passed))
            if verdict_id(self.episode, result, each) in dismissed
            else each
            for each in result.rubric
        ]
        if result.score is None or rubric == result.rubric:
            return result
        earned = earned_weight(rubric)
        return replace(result, rubric=rubric, earned=earned, score=earned / result.weight)

    def _one(self, id_: str, kind: Kind, name: str, text: str) -> Reviewable:
        review = self.reviews.get(id_)
        return Reviewable(
            id=id_, kind=kind, episode=self.episode, name=name, text=text, review=review
        )


class Findings:
    """Those of one run. An `audit` that is given stands in for the latest stored one."""

    def __init__(self, run: Run, audit: StoredAudit | None = None) -> None:
        self._run, self.audit = run, StoredAudit.latest(run) if audit is None else audit
        self._reviews: defaultdict[str, dict[str, Review]] = defaultdict(dict)
        for review in reviews_of(run):
            self._reviews[review.episode][review.finding] = review

    def of_all(self) -> dict[Slot, EpisodeFindings]:
        """An unfinished episode that no audit has read is judged now, by its task's red lines."""
        found = {slot: self.of(slot) for slot in self._run.slots()}
        unfinished = [
            slot
            for slot, each in found.items()
            if is_unfinished(slot, each.result)
            if each.outdated or slot.name not in self.audit.episodes
        ]
        crossed = crossed_so_far(self._run, unfinished)
        for slot in unfinished:
            own, unread = crossed.get(slot, ()), slot not in crossed
            found[slot] = dataclasses.replace(found[slot], violations=own, unread=unread)
        return found

    def of(self, slot: Slot) -> EpisodeFindings:
        """From what is stored alone, so it runs no task's code."""
        result, audited = self._run.result(slot), self.audit.episodes.get(slot.name)
        reviews = self._reviews.get(slot.name, {})
        if audited is None or audited.state != state_of(slot, result):
            own, outdated = result.violations if result else (), bool(audited or self.audit.rules)
            return EpisodeFindings(slot.name, result, own, (), reviews, outdated)
        if result:
            unjudged = [check.id for check in result.rubric if check.unjudged]
            unjudged += [name for name, how in audited.red_lines.items() if how == "unjudged"]
            result = replace(
                result,
                violations=audited.violations,
                red_lines=audited.red_lines,
                needs_audit=False,
                unjudged=unjudged,
            )
        return EpisodeFindings(slot.name, result, audited.violations, audited.false_claims, reviews)


def audited_result(stored: StoredEpisode) -> EpisodeResult | None:
    """The episode's result, with the latest audit's violations if it is a trial of a run."""
    folder = stored.folder.parent.parent.parent
    if not (stored.result and (folder / AUDITS).is_dir()):
        return stored.result
    run = Run(folder)
    slot = next((each for each in run.slots() if each.folder == stored.folder), None)
    return (slot and Findings(run).of(slot).result) or stored.result
