"""Gets one question answered: splits a long text, and asks again after an unusable answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from dayjob.errors import GradingError
from dayjob.grading.judge_prompt import framed
from dayjob.llm.interface import ContextOverflowError, Reply
from dayjob.llm.transcript import Message, Usage
from dayjob_services.core import Tool

_PART_CHARACTERS = 200_000
_SHORTEST_PART = 2_000
_OVERLAP = 0.05
_TRIES = 3
_HARMLESS_TEXT = "The meeting is on Monday at ten."
TRUE_OF_HARMLESS_TEXT = "The text names a day of the week."


class _UnusableError(GradingError):
    """Every answer to one request was of no use."""


class MisreadError(GradingError):
    """The judge fails on this text, and not on a harmless one."""


@dataclass(frozen=True)
class Inquiry:
    """A kind of question. The judge answers by calling `tool`, whose arguments fit `form`.

    `flaw` gets that answer and the text. It says what is wrong, such as an invented quote.
    `quoting_test` is a question whose answer about the harmless text needs a quote.
    """

    instructions: str
    tool: Tool
    form: type
    flaw: Callable[[Any, str], str | None]
    quoting_test: str | None = None


class JudgeRequests:
    """The requests for one question about one text, with an answer for each part that was read."""

    def __init__(
        self, request: Callable[[list[Message]], Awaitable[Reply]], inquiry: Inquiry, question: str
    ) -> None:
        self._request, self._inquiry, self._question = request, inquiry, question
        self.usage = Usage()
        self.answers: list[Any] = []
        self.refused = False
        self._unusable: _UnusableError | None = None

    async def ask(self, text: str) -> None:
        """Read every part. Only what the text caused may count against its writer."""
        await self._read(text)
        if self.refused or self._unusable:
            await self._try_harmless_text()
        if self._unusable:
            if self._inquiry.quoting_test:
                # An untrue statement needs no quote, so it does not show that the judge can quote.
                await self._try_harmless_text(self._inquiry.quoting_test)
            raise MisreadError(f"{self._unusable} It does answer about a harmless text.")

    async def _try_harmless_text(self, question: str | None = None) -> None:
        if await self._answer(question or self._question, _HARMLESS_TEXT) is None:
            raise GradingError("it refuses the question, whatever the text.")

    async def _read(self, text: str, is_part: bool = False) -> None:
        """A part that defeats the judge does not keep it from the others."""
        if len(text) <= _PART_CHARACTERS:
            try:
                if (answer := await self._answer(self._question, text, is_part)) is None:
                    self.refused = True
                else:
                    self.answers.append(answer)
                return
            except _UnusableError as error:
                self._unusable = error
                return
            except ContextOverflowError:
                if len(text) <= _SHORTEST_PART:
                    raise
        length = int(len(text) * (0.5 + _OVERLAP))
        await self._read(text[:length], True)
        await self._read(text[-length:], True)

    async def _answer(self, question: str, text: str, is_part: bool = False) -> Any:
        inquiry, flaw = self._inquiry, None
        for attempt in range(_TRIES):
            request = framed(question, text, is_part=is_part, flaw=flaw, attempt=attempt)
            system = Message(role="system", content=inquiry.instructions)
            reply = await self._request([system, Message(role="user", content=request)])
            self.usage += reply.usage
            if reply.ending == "refused":
                return None
            calls = [call for call in reply.tool_calls if call.name == inquiry.tool.name]
            if len(calls) != 1 or reply.ending != "complete":
                flaw = f"it was not one whole call of the tool {inquiry.tool.name}"
                continue
            try:
                answer: Any = msgspec.convert(calls[0].arguments, inquiry.form, strict=False)
            except msgspec.ValidationError as error:
                flaw = f"its arguments do not fit the tool ({error})"
                continue
            if not (flaw := inquiry.flaw(answer, text)):
                return answer
        raise _UnusableError(f"{_TRIES} answers could not be used. In the last, {flaw}.")
