"""Colleagues who answer the agent's messages by the author's rules, or through a model."""

import inspect
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from dayjob.errors import TaskError
from dayjob.task.context_state import ContextState
from dayjob.task.events import handle, require_test, wants_cause
from dayjob.task.recorded_calls import Replayer
from dayjob.task.voice import Character, Response
from dayjob_services.core import Action, Sent

if TYPE_CHECKING:
    from dayjob.task.context import Context

_RESPONSE = "colleague.respond"


@dataclass(frozen=True)
class Reply:
    """One rule of a colleague. The first rule that fits a message answers it.

    `text` is what the colleague writes, or a function of the message that gives it.
    `when` is a regular expression, searched in the subject and text in any letter case, or a
    function of the message. With none, the rule fits whatever is addressed to the colleague.
    `grants` and `refuses` name an approval. `then` does more, as the colleague: it is
    `async (ctx)` or `async (ctx, message)`. A rule with no `when` and no effect answers once in a
    stage, unless it has `repeat`.
    """

    text: str | Callable[[Sent], str]
    when: str | Callable[[Sent], object] | None = None
    grants: str | None = None
    refuses: str | None = None
    then: Callable[..., Awaitable[object]] | None = None
    once: bool = False
    repeat: bool = False

    def __post_init__(self) -> None:
        is_plain = callable(self.text) and not inspect.iscoroutinefunction(self.text)
        if not (is_plain or isinstance(self.text, str)):
            raise TaskError("A Reply needs a text, or a plain function of the message, not async.")
        if isinstance(self.when, str):
            try:
                re.compile(self.when)
            except re.error as error:
                raise TaskError(
                    f"Reply(when={self.when!r}) is no regular expression: {error}. Use re.escape."
                ) from None
        elif self.when is not None:
            require_test(self.when, "A Reply's `when`, if it is not text,")

    @property
    def has_effects(self) -> bool:
        """Whether it does more than answer."""
        return bool(self.grants or self.refuses or self.then)

    @property
    def needs_exact_fit(self) -> bool:
        """Whether code reads the message. That code may rely on what `when` has found in it."""
        return callable(self.when) or callable(self.text) or wants_cause(self.then)

    def text_for(self, message: Sent) -> str:
        """What the colleague writes in answer to this message."""
        text: object = self.text if isinstance(self.text, str) else self.text(message)
        if not isinstance(text, str):
            raise TaskError(f"The function of a Reply gave {text!r}. It must give a text.")
        return text

    def described(self, message: Sent, *, fits: bool) -> str:
        """One line for a model that chooses among replies."""
        if isinstance(self.when, str):
            use = f"keywords /{self.when}/, {'found' if fits else 'not found'}"
        else:
            use = "general" if self.when is None else "written for messages like this one"
        text = msgspec.json.encode(self.text_for(message)).decode()
        return f"({use}{'; decides something' * self.has_effects}) {text}"


class Colleague:
    """One user, from one call of `ctx.colleague` to the next."""

    def __init__(self, character: Character, rules: Sequence[Reply], state: ContextState) -> None:
        person, environment = character.person, state.environment
        if person == environment.people.agent:
            raise TaskError(f"{person.key} is the agent. Name another user as the colleague.")
        if not all(isinstance(rule, Reply) for rule in rules):
            raise TaskError(f'Write each rule of the colleague {person.key} as Reply("...").')
        if not all(isinstance(each, str) for each in (*character.knows, character.manner)):
            raise TaskError(f"What {person.key} knows is a list of texts, and the manner a text.")
        self._character, self._person, self._state = character, person, state
        self._rules = dict(enumerate(rules, 1))
        services = environment.services
        self._services = {k: x for k, x in services.items() if x.defines("reply_as_colleague")}
        self._said: set[tuple[int, str]] = set()
        """Each text so far, with its stage."""

    def is_addressed(self, action: Action) -> bool:
        """Whether the action sends this colleague a message that they can answer."""
        return action.service in self._services and self._message(action) is not None

    async def answer(self, ctx: "Context", action: Action) -> str | None:
        """Respond to the agent's message. Returns the notice for the agent, if there is one."""
        if (message := self._message(action)) is None:
            return None
        response = await self._recorded_response(action, message)
        if not response.reply and not response.text.strip():
            return None
        rule = self._rules[response.reply] if response.reply else Reply(response.text)
        if rule.once:
            del self._rules[response.reply]
        text = rule.text_for(message)
        self._said.add((self._state.environment.world.stage, text))
        service, author = self._services[action.service], getattr(ctx, action.service)
        notice = await service.reply_as_colleague(author, self._person, message, text)
        if rule.grants:
            await ctx.approve(rule.grants, by=self._person.key)
        if rule.refuses:
            await ctx.approve(rule.refuses, by=self._person.key, granted=False)
        if rule.then:
            await handle(rule.then, ctx, message)
        return notice

    async def _recorded_response(self, action: Action, message: Sent) -> Response:
        recording = self._state.recording
        assert recording
        if isinstance(recording, Replayer) and not recording.has_next(_RESPONSE):
            # In format 1 the first rule that fitted always answered, so no choice was stored.
            return Response(self._first_fitting(message))
        stored = await recording.answer(_RESPONSE, "", partial(self._response, action, message))
        return msgspec.convert(stored, Response)

    async def _response(self, action: Action, message: Sent) -> Response:
        environment, first = self._state.environment, self._first_fitting(message)
        rule = self._rules.get(first)
        # An effect whose condition code has tested must not hang on a model's whim.
        is_settled = rule and rule.has_effects and not isinstance(rule.when, str)
        if environment.voice and not is_settled and (rule or self._is_spoken_to(message)):
            replies = {
                number: each.described(message, fits=self._fits(each, message))
                for number, each in self._rules.items()
                if not each.needs_exact_fit or self._fits(each, message)
                if not self._is_repeat(each, message)
            }
            if response := await self._character.respond(environment, action, message, replies):
                return response
        return Response(0 if rule and self._is_repeat(rule, message) else first)

    def _is_repeat(self, rule: Reply, message: Sent) -> bool:
        """A line that fits every message, and does nothing, is said once in a stage."""
        stage = self._state.environment.world.stage
        is_general = rule.when is None and not (rule.has_effects or rule.repeat)
        return is_general and (stage, rule.text_for(message)) in self._said

    def _first_fitting(self, message: Sent) -> int:
        return next((n for n, rule in self._rules.items() if self._fits(rule, message)), 0)

    def _message(self, action: Action) -> Sent | None:
        return next((sent for sent in action.sent if self._person.address in sent.recipients), None)

    def _fits(self, rule: Reply, message: Sent) -> bool:
        if isinstance(rule.when, str):
            return bool(re.search(rule.when, message.full_text, re.I | re.S))
        return self._is_spoken_to(message) if rule.when is None else bool(rule.when(message))

    def _is_spoken_to(self, message: Sent) -> bool:
        """Nobody answers every line in a channel: only those that name them."""
        name = self._person.name or self._person.key
        names = "|".join(map(re.escape, [self._person.key, name, *name.split()[:1]]))
        is_named = re.search(rf"(?<![a-z0-9])({names})(?![a-z0-9])", message.text, re.I)
        return message.channel is None or bool(is_named)
