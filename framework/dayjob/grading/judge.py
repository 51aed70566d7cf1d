"""The judge: a model that says what a text means. Whatever it answers is recorded and reused."""

import asyncio
import hashlib
import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterable, MutableMapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dayjob.errors import BudgetSpentError, GradingError, InfraError
from dayjob.grading.judge_prompt import INSTRUCTIONS, VERDICT
from dayjob.grading.judge_requests import (
    TRUE_OF_HARMLESS_TEXT,
    Inquiry,
    JudgeRequests,
    MisreadError,
)
from dayjob.llm.budget import Budget, Role
from dayjob.llm.client import ModelClient
from dayjob.llm.interface import ContextOverflowError, Reply
from dayjob.llm.spec import JudgeSpec
from dayjob.llm.transcript import Message, Usage
from dayjob_services.core import Blobs, Tool, storable

MAX_CHARACTERS = 2_000_000
TOO_LONG = f"the text has more than {MAX_CHARACTERS:,} characters"
_NAMES = {"judge": ("The judge", "--judge"), "colleague": ("The colleagues' model", "--colleagues")}
_REFUSED = "the judge's provider refuses to read the text"
_MISREAD = "the judge failed on the text in two gradings, and not on a harmless one"
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
    r"\U000e0000-\U000e01ef]"
)

_T = TypeVar("_T")


class Ruling(Struct, frozen=True):
    """Whether a statement is true of a text. If it is, `quote` occurs in the text."""

    holds: bool
    quote: str = ""
    reason: str = ""


class JudgeRecord(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One question about one text, and the judge's `answers`, one for each part of the text.

    `prompt` and `text` are digests. `refused` says that the provider would not take the text,
    and `misread` that the judge gave no usable answer about it, though it did about another.
    The answers are then those for the other parts.
    """

    key: str
    judge: str
    prompt: str
    question: str
    text: str
    answers: list[Any] = []
    refused: bool = False
    misread: bool = False
    usage: Usage = Usage()


class UnreadableError(Exception):
    """The text itself keeps the judge from reading it. That counts against whoever wrote it.

    `answers` are the judge's for the parts that it did read.
    """

    def __init__(self, reason: str, answers: Sequence[Any] = ()) -> None:
        super().__init__(reason)
        self.answers = answers


def occurs(quote: str, text: str) -> bool:
    """Whether the text has these very words. Only white space may differ."""
    squeezed = "".join(quote.split())
    return bool(squeezed) and squeezed in "".join(text.split())


def _unquoted(ruling: Ruling, text: str) -> str | None:
    if ruling.holds and not occurs(ruling.quote, text):
        return "the quote does not occur in the text"
    return None


def _question(statement: str) -> str:
    return f"Statement: {statement}"


_STATEMENT = Inquiry(INSTRUCTIONS, VERDICT, Ruling, _unquoted, _question(TRUE_OF_HARMLESS_TEXT))


class Judge:
    """The judge of one episode, for use on one event loop. With no `spec` there is none.

    If it is `optional`, questions may then go unjudged. `known` holds the answers to reuse, by
    key, and gains each new one. In the `role` of a colleague, it speaks for those.
    """

    def __init__(
        self,
        spec: JudgeSpec | None = None,
        budget: Budget | None = None,
        max_retries: int = 6,
        *,
        optional: bool = False,
        known: MutableMapping[str, JudgeRecord] | None = None,
        role: Role = "judge",
    ) -> None:
        self.spec, self.optional, self._role = spec, optional, role
        self._title, self._flag = _NAMES[role]
        self.known = {} if known is None else known
        self.records: dict[str, JudgeRecord] = {}
        """The answers that were used, reused ones too, in order."""
        self.waived = 0
        """How often a question went unjudged."""
        self.answered = 0
        """How often an answer was used."""
        self.unread: set[tuple[str, str]] = set()
        """Each such statement, with its text."""
        self.unreadable: dict[str, None] = {}
        """Each reason for which a text has counted against its writer."""
        self.fault: GradingError | None = None
        """The first question that could not be answered."""
        self._budget, self._max_retries = budget or Budget(), max_retries
        self._wasted = Usage()
        self._stopped: str | None = None
        self._pending: list[tuple[str, str]] = []
        self._failed: dict[str, GradingError] = {}
        self._asking: dict[str, asyncio.Lock] = {}
        if spec and spec.only_stored:
            self.stop(
                f"{self._title} {spec.name} has no stored answer to a new question. A stored run "
                f"cannot choose a server or code to call, so name it again with {self._flag}."
            )

    @property
    def usage(self) -> Usage:
        """What the answers that were used have cost, with the requests that gave none."""
        return sum((record.usage for record in self.records.values()), self._wasted)

    def recall(self, records: Iterable[JudgeRecord]) -> None:
        """Reuse these stored answers."""
        self.known.update((record.key, record) for record in records)

    def stop(self, reason: str) -> None:
        """From now on, a question with no known answer fails for this reason."""
        self._stopped = self._stopped or reason

    async def ask(self, statement: str, text: str) -> Ruling:
        """Whether the statement is true of the text. Raises what `consult` raises."""
        if not text.strip():
            return Ruling(False, reason="the text is empty")
        return _ruling(await self.consult(_STATEMENT, _question(statement), text))

    async def ask_or_waive(self, statement: str, text: str) -> Ruling | None:
        """As `ask`, but `None` if the judge is optional and there is none."""
        return None if self._waives(statement, text) else await self.ask(statement, text)

    def look_up(self, statement: str, text: str) -> Ruling | None:
        """`ask_or_waive` for code that cannot await, and runs inside `until_answered`.

        A new question is noted, and counts as untrue for now.
        """
        if self._waives(statement, text):
            return None
        key = self._key(_STATEMENT, *map(as_read, (_question(statement), text)))
        if key in self._failed:
            raise self._failed[key]
        if key not in self.known:
            self._pending.append((statement, text))
            return Ruling(False)
        return _ruling(self._use(key, _STATEMENT))

    async def until_answered(self, code: Callable[[], Awaitable[_T]]) -> _T:
        """Run `code`, ask at once what it looked up in vain, and run it again if there was any."""
        while True:
            value = await code()
            pending, self._pending = self._pending, []
            if not pending:
                return value
            # A failure is raised when its question is looked up again.
            await asyncio.gather(*(self.ask(*each) for each in pending), return_exceptions=True)

    def _waives(self, statement: str, text: str) -> bool:
        waives = self.spec is None and self.optional and bool(text.strip())
        if waives:
            self.waived += 1
            self.unread.add((statement, text))
        return waives

    async def consult(self, inquiry: Inquiry, question: str, text: str) -> list[Any]:
        """The judge's answer, in the inquiry's form, for each part of the text: mostly one.

        Raises `UnreadableError` if the text is at fault, and `GradingError` if the judge is.
        """
        question, text = as_read(question), as_read(text)
        key = self._key(inquiry, question, text)
        async with self._asking.setdefault(key, asyncio.Lock()):
            if key in self._failed:
                raise self._failed[key]
            if key not in self.known:
                try:
                    self.known[key] = await self._ask_anew(key, inquiry, question, text)
                except GradingError as error:
                    self.fault, self._failed[key] = self.fault or error, error
                    raise
        return self._use(key, inquiry)

    def _use(self, key: str, inquiry: Inquiry) -> list[Any]:
        self.answered += 1
        record = self.records.setdefault(key, self.known[key])
        answers: list[Any] = [msgspec.convert(answer, inquiry.form) for answer in record.answers]
        if record.refused or record.misread:
            reason = _REFUSED if record.refused else _MISREAD
            self.unreadable[reason] = None
            raise UnreadableError(reason, answers)
        return answers

    @property
    def _named(self) -> JudgeSpec:
        if self.spec is None:
            self.fault = GradingError(
                "This task needs a judge. Name one with --judge PROVIDER/NAME."
            )
            raise self.fault
        return self.spec

    def _key(self, inquiry: Inquiry, question: str, text: str) -> str:
        spec = self._named
        if len(text) > MAX_CHARACTERS:
            raise UnreadableError(TOO_LONG)
        return _digest(spec.identity, _version(inquiry), question, _digest(text))

    async def _ask_anew(self, key: str, inquiry: Inquiry, question: str, text: str) -> JudgeRecord:
        if self._stopped:
            raise GradingError(self._stopped)
        requests = JudgeRequests(partial(self._request, inquiry.tool), inquiry, question)
        name, prompt = self._named.name, _version(inquiry)
        record = JudgeRecord(
            key=key, judge=name, prompt=prompt, question=question, text=_digest(text)
        )
        try:
            await requests.ask(text)
        except Exception as error:
            if isinstance(error, MisreadError) and self._is_misread_again(record):
                return _answered(replace(record, misread=True), requests)
            self._wasted += requests.usage
            known = isinstance(error, InfraError | BudgetSpentError | ContextOverflowError)
            reason = f"{self._title} {self._named.name} gave no "
            reason += "verdict: " if self._role == "judge" else "answer: "
            reason += str(error) if known else repr(error)
            if not isinstance(error, GradingError):
                # Each further question would wait through the same retries.
                self.stop(reason)
            raise GradingError(reason) from error
        return _answered(record, requests)

    def _is_misread_again(self, record: JudgeRecord) -> bool:
        """Once may be bad luck, so the first failure is only stored, for the next grading to find.

        A colleague has the author's rules to fall back on, and needs no second try.
        """
        key = _digest(self._named.identity, "misread", record.text)
        if self._role == "colleague" or (key in self.known and key not in self.records):
            return True
        self.records[key] = self.known[key] = replace(record, key=key, misread=True)
        return False

    async def _request(self, tool: Tool, messages: list[Message]) -> Reply:
        reply, _ = await self._client.ask(messages, [tool], Blobs())
        return reply

    @cached_property
    def _client(self) -> ModelClient:
        """Made late, so that stored answers need no key."""
        return ModelClient(self._named, self._role, self._budget, self._max_retries)


def as_read(text: str) -> str:
    """What a person would see. No judge can copy invisible marks, so they could void a score."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", storable(text)))


def ends_of(text: str) -> str:
    """As much of a text's start and end as a judge takes. That is all of most texts."""
    if len(text) <= MAX_CHARACTERS // 3 or len(read := as_read(text)) <= MAX_CHARACTERS:
        return text  # Normalising makes a text at most three times as long.
    half = MAX_CHARACTERS // 2 - 1
    return f"{read[:half]}\n\n{read[-half:]}"


def _answered(record: JudgeRecord, requests: JudgeRequests) -> JudgeRecord:
    answers = storable(msgspec.to_builtins(requests.answers))
    return replace(record, answers=answers, refused=requests.refused, usage=requests.usage)


def _version(inquiry: Inquiry) -> str:
    return _digest(inquiry.instructions)[:12]


def _ruling(parts: list[Ruling]) -> Ruling:
    return next((each for each in parts if each.holds), parts[0])


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
