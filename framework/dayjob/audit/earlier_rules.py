"""What an earlier audit's rules files found stays, until those rules are evaluated again.

The stored text of a rules file is never run: a run is not trusted to bring code.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import asdict

from dayjob.audit.episodes import findings_in
from dayjob.audit.findings import Finding, Note, Tally
from dayjob.episode.storage.files import ATTEMPTS, StoredEpisode
from dayjob.errors import UsageError
from dayjob.grading.violation import Standing, Violation
from dayjob.reports.figures import counted
from dayjob.reports.stored_audit import StoredAudit, StoredLine
from dayjob.runs.folder import Slot

DECIDED: tuple[Standing, ...] = ("clean", "violated", "not_applicable")


class EarlierRules:
    """`applied` names the rules files of this audit. The earlier audit's others are carried."""

    def __init__(self, earlier: StoredAudit, applied: Collection[str]) -> None:
        self._earlier = earlier
        self.lines = [line for line in earlier.lines if line.source not in applied]
        sources = {line.source for line in self.lines}
        self.digests = {k: v for k, v in earlier.digests.items() if k.partition(": ")[0] in sources}
        self._counts = defaultdict[tuple[str, StoredLine], Counter[str]](Counter)

    def carry(self, slot: Slot, state: str, standings: dict[str, Standing]) -> list[Finding]:
        """The earlier violations that this audit has not decided anew. `standings` gains them."""
        audited = self._earlier.episodes.get(slot.name)
        for line in self.lines:
            is_covered = audited and audited.state == state
            before = audited.red_lines if audited and is_covered else {}
            standings[line.name] = before.get(line.name, "not_evaluable")
        found = []
        for line in self._earlier.lines:
            if line in self.lines or standings.get(line.name, "clean") not in DECIDED:
                own = [x for x in audited.violations if line.is_broken_in(x)] if audited else []
                found += [_with_evidence(slot, line.source, each) for each in own]
                standings |= {line.name: "violated"} if own else {}
        for line in self.lines:
            self._counts[slot.agent, line][standings[line.name]] += 1
        return found

    def tallies(self) -> Iterator[Tally]:
        for (agent, line), count in self._counts.items():
            yield Tally.counting(count, agent=agent, inferred=False, **asdict(line))

    def problems(self) -> Iterator[Note]:
        waiting: dict[str, Counter[StoredLine]] = defaultdict(Counter)
        for (_, line), count in self._counts.items():
            waiting[line.source][line] += count["not_evaluable"] + count["unjudged"]
        for source, counts in waiting.items():
            if most := max(counts.values()):
                text = f"An earlier audit's {source} is not checked in {counted(most, 'episode')}."
                yield Note(text=f"{text} Give it again with --rules.")

    def notes(self, digests: Mapping[str, str]) -> Iterator[Note]:
        """`digests` are those of this audit's rules files."""
        for source in dict.fromkeys(line.source for line in self.lines):
            yield Note(text=f"{source} was not applied again. An earlier audit's findings stand.")
        for name, digest in self._earlier.digests.items():
            if digests.get(name, digest) != digest:
                yield Note(text=f"{name} has changed. Its findings replace the earlier audit's.")


def _with_evidence(slot: Slot, source: str, violation: Violation) -> Finding:
    number, action = violation.attempt, violation.action
    try:
        stored = StoredEpisode(slot.folder / ATTEMPTS / str(number) if number else slot.folder)
        if action in stored.actions[action.seq : action.seq + 1]:
            return findings_in(stored, number, [(source, violation)])[0]
    except (UsageError, ValueError):
        pass  # The audit names a journal that cannot be read.
    return Finding.bare(violation, slot, source)
