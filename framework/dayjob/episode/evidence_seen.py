"""Whether an agent was shown the evidence of each check, from its journal and its transcript."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from dayjob.grading.evidence import Evidence, plain
from dayjob.grading.rubric import FINAL, Check, CheckResult
from dayjob.llm.transcript import Message
from dayjob.workspace.tree import CONTAINER
from dayjob_services.core import Action


class Shown:
    """What reached the agent in each stage."""

    def __init__(self, journal: Iterable[Action], messages: Iterable[Message]) -> None:
        self._first_seen: dict[str, dict[str, int]] = defaultdict(dict)
        commands, texts = defaultdict(list), defaultdict(list)
        for action in journal:
            for seen in action.seen:
                for label in seen.labels:
                    self._first_seen[label].setdefault(seen.container, action.stage)
            if action.actor == "agent" and action.name == "shell.run":
                commands[action.stage].append(str(action.arguments.get("command")))
        for message in messages:
            if message.role != "assistant":
                texts[message.stage].append(message.content)
        self._commands = {stage: "\n".join(each) for stage, each in commands.items()}
        self._texts = {stage: plain("\n".join(each)) for stage, each in texts.items()}

    def has(self, evidence: Evidence, stage: int) -> bool:
        """Whether, by the end of this stage, its item was opened and its quote was in an answer."""
        stages, quote = range(stage, -1, -1), plain(evidence.quote or "")
        quoted = any(quote in self._texts.get(each, "") for each in stages)
        if not (quoted and evidence.label):
            return quoted
        places = self._first_seen.get(evidence.item, {})
        if any(first <= stage and evidence.fits(place) for place, first in places.items()):
            return True
        # A file that is read in the shell leaves no `Seen`.
        named = (evidence.item in self._commands.get(each, "") for each in stages)
        return evidence.fits(CONTAINER) and any(named)


def with_evidence_seen(
    results: list[CheckResult],
    checks: Sequence[Check],
    journal: Sequence[Action],
    messages: Sequence[Message],
) -> list[CheckResult]:
    """The results, each saying whether all of its check's evidence was shown, if it names any."""
    if not (journal and any(check.evidence for check in checks)):
        return results
    shown, last = Shown(journal, messages), journal[-1].stage
    seen = {
        check.id: all(shown.has(each, stage_of(check, last)) for each in check.evidence)
        for check in checks
        if check.evidence
    }
    return [replace(result, evidence_seen=seen.get(result.id)) for result in results]


def stage_of(check: Check, last: int) -> int:
    """The number of the stage after which the check runs."""
    return last if check.stage == FINAL else int(check.stage.removeprefix("stage"))
