"""Whether an agent was shown the evidence of each check, from its journal and its transcript."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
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
        commands = defaultdict(list)
        texts: dict[int, list[str]] = defaultdict(list)
        typed: dict[int, list[str]] = defaultdict(list)
        self._messages: dict[int, list[tuple[Message, str, list[str]]]] = defaultdict(list)
        """Each message, with what it showed the agent and the arguments of its calls."""
        self._writing_tools = {"shell"}
        own: set[str] = set()
        given: set[str] = set()
        called: set[int] = set()
        answered: set[int] = set()
        self._unrecorded: set[int] = set()
        """The stages in which the agent may have read more than its transcript holds."""
        for action in journal:
            if action.actor == "agent":
                called.add(action.stage)
                if action.door != "tool" or action.name == "shell.run":
                    self._unrecorded.add(action.stage)
                if action.writes and action.tool:
                    self._writing_tools.add(action.tool)
                own.update(edit.label for edit in action.edits if edit.kind == "created")
                own.update(sent.subject for sent in action.sent)
            else:
                given.update(edit.label for edit in action.edits)
                given.update(sent.subject for sent in action.sent)
            for seen in action.seen:
                for label in seen.labels:
                    if label in given or label not in own:
                        self._first_seen[label].setdefault(seen.container, action.stage)
            if action.actor == "agent" and action.name == "shell.run":
                commands[action.stage].append(str(action.arguments.get("command")))
        for message in messages:
            text = "" if message.role == "assistant" else plain(message.content)
            calls = [plain(msgspec.json.encode(c.arguments).decode()) for c in message.tool_calls]
            self._messages[message.stage].append((message, text, calls))
            texts[message.stage] += [text] if text else []
            typed[message.stage] += calls
            if message.role == "tool":
                answered.add(message.stage)
        self._unrecorded |= called - answered
        self._commands = {stage: "\n".join(each) for stage, each in commands.items()}
        self._texts = {stage: " ".join(each) for stage, each in texts.items()}
        self._typed = {stage: " ".join(each) for stage, each in typed.items()}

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
        told = quoted and self._told(plain(evidence.quote or ""), stage)
        if (opened and not evidence.quote) or (told and (opened or named or not evidence.label)):
            return True
        if opened or quoted or not self._unrecorded.isdisjoint(stages):
            return None
        # A list or a search may have shown all that matters of an item with no quote.
        return None if not evidence.quote and self._answered(evidence.item, stages) else False

    def has_all(self, evidence: Iterable[Evidence], stage: int) -> bool | None:
        """`True` if all of it was shown, `False` if none was, and otherwise `None`."""
        answers = {self.has(each, stage) for each in evidence}
        return answers.pop() if len(answers) == 1 else None

    def _told(self, quote: str, last: int) -> bool:
        """Whether it was in an answer that cannot be an echo of the agent's own words."""
        for stage in range(last + 1):
            if not occurs(quote, self._typed.get(stage, "")):
                if occurs(quote, self._texts.get(stage, "")):
                    return True
                continue
            asked: set[str] = set()
            for message, text, calls in self._messages[stage]:
                if message.tool_call_id not in asked and occurs(quote, text):
                    return True
                for call, arguments in zip(message.tool_calls, calls, strict=True):
                    if occurs(quote, arguments):
                        # What was written can come back in any later answer.
                        if call.name in self._writing_tools:
                            return False
                        asked.add(call.id)
        return False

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
