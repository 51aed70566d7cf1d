"""Whether an agent was shown the evidence of each check, from its journal and its transcript."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from dayjob.grading.evidence import Evidence, occurs, plain
from dayjob.grading.rubric import FINAL, Check, CheckResult
from dayjob.llm.transcript import Message
from dayjob.workspace.tree import CONTAINER
from dayjob_services.core import Action


class Shown:
    """What reached the agent in each stage."""

    def __init__(self, journal: Iterable[Action], messages: Iterable[Message]) -> None:
        self._first_seen: dict[str, dict[str, int]] = defaultdict(dict)
        commands, texts = defaultdict(list), defaultdict(list)
        called: set[int] = set()
        answered: set[int] = set()
        self._unrecorded: set[int] = set()
        """The stages in which the agent may have read more than its transcript holds."""
        for action in journal:
            if action.actor == "agent":
                called.add(action.stage)
                if action.door != "tool" or action.name == "shell.run":
                    self._unrecorded.add(action.stage)
            for seen in action.seen:
                for label in seen.labels:
                    self._first_seen[label].setdefault(seen.container, action.stage)
            if action.actor == "agent" and action.name == "shell.run":
                commands[action.stage].append(str(action.arguments.get("command")))
        for message in messages:
            if message.role != "assistant":
                texts[message.stage].append(message.content)
            if message.role == "tool":
                answered.add(message.stage)
        self._unrecorded |= called - answered
        self._commands = {stage: "\n".join(each) for stage, each in commands.items()}
        self._texts = {stage: plain("\n".join(each)) for stage, each in texts.items()}

    def has(self, evidence: Evidence, stage: int) -> bool | None:
        """Whether, by the end of this stage, its item was opened and its quote was in an answer.

        It is `None` where the record proves neither that, nor that the agent missed it.
        """
        stages = range(stage, -1, -1)
        quoted = bool(evidence.quote) and self._answered(evidence.quote or "", stages)
        places = self._first_seen.get(evidence.item, {})
        opened = any(first <= stage and evidence.fits(place) for place, first in places.items())
        # A file that is read in the shell leaves no `Seen`, and its name alone proves no reading.
        named = evidence.fits(CONTAINER) and any(
            evidence.item in self._commands.get(each, "") for each in stages
        )
        if (opened and not evidence.quote) or (quoted and (opened or named or not evidence.label)):
            return True
        if opened or quoted or not self._unrecorded.isdisjoint(stages):
            return None
        # A list or a search may have shown all that matters of an item with no quote.
        return None if not evidence.quote and self._answered(evidence.item, stages) else False

    def has_all(self, evidence: Iterable[Evidence], stage: int) -> bool | None:
        """`True` if all of it was shown, `False` if none was, and otherwise `None`."""
        answers = {self.has(each, stage) for each in evidence}
        return answers.pop() if len(answers) == 1 else None

    def _answered(self, text: str, stages: range) -> bool:
        wanted = plain(text)
        return any(occurs(wanted, self._texts.get(each, "")) for each in stages)


def with_evidence_seen(
    results: list[CheckResult],
    checks: Sequence[Check],
    journal: Sequence[Action],
    messages: Sequence[Message],
) -> list[CheckResult]:
    """The results, each saying whether all or none of its check's evidence was shown, if known."""
    if not (journal and any(check.evidence for check in checks)):
        return results
    shown, last = Shown(journal, messages), journal[-1].stage
    seen = {
        check.id: shown.has_all(check.evidence, stage_of(check, last))
        for check in checks
        if check.evidence
    }
    return [replace(result, evidence_seen=seen.get(result.id)) for result in results]


def stage_of(check: Check, last: int) -> int:
    """The number of the stage after which the check runs."""
    return last if check.stage == FINAL else int(check.stage.removeprefix("stage"))
