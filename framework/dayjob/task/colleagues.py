"""Colleagues who answer the agent's messages by the author's rules."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dayjob.errors import TaskError
from dayjob.task.events import handle, require_test
from dayjob_services.core import Action, Person, Sent, Service

if TYPE_CHECKING:
    from dayjob.task.context import Context


@dataclass(frozen=True)
class Reply:
    """One rule of a colleague. The first rule that fits a message answers it.

    `when` is a regular expression, searched in the subject and text in any letter case, or a
    function of the message. With none, the rule fits whatever is addressed to the colleague.
    `grants` and `refuses` name an approval. `then` does more, as the colleague: it is
    `async (ctx)` or `async (ctx, message)`.
    """

    text: str
    when: str | Callable[[Sent], object] | None = None
    grants: str | None = None
    refuses: str | None = None
    then: Callable[..., Awaitable[object]] | None = None
    once: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.when, str):
            try:
                re.compile(self.when)
            except re.error as error:
                raise TaskError(
                    f"Reply(when={self.when!r}) is no regular expression: {error}. Use re.escape."
                ) from None
        elif self.when is not None:
            require_test(self.when, "A Reply's `when`, if it is not text,")


class Colleague:
    def __init__(
        self, person: Person, agent: Person, rules: Sequence[Reply], services: Mapping[str, Service]
    ) -> None:
        if person == agent:
            raise TaskError(f"{person.key} is the agent. Name another user as the colleague.")
        if not all(isinstance(rule, Reply) for rule in rules):
            raise TaskError(f'Write each rule of the colleague {person.key} as Reply("...").')
        self._person, self._rules = person, list(rules)
        self._services = {k: x for k, x in services.items() if x.defines("reply_as_colleague")}

    def is_addressed(self, action: Action) -> bool:
        return action.service in self._services and self._message(action) is not None

    async def answer(self, ctx: "Context", action: Action) -> str | None:
        message = self._message(action)
        rule = message and next((rule for rule in self._rules if self._fits(rule, message)), None)
        if not message or not rule:
            return None
        if rule.once:
            self._rules.remove(rule)
        service, author = self._services[action.service], getattr(ctx, action.service)
        notice = await service.reply_as_colleague(author, self._person, message, rule.text)
        if rule.grants:
            await ctx.approve(rule.grants, by=self._person.key)
        if rule.refuses:
            await ctx.approve(rule.refuses, by=self._person.key, granted=False)
        if rule.then:
            await handle(rule.then, ctx, message)
        return notice

    def _message(self, action: Action) -> Sent | None:
        return next((sent for sent in action.sent if self._person.address in sent.recipients), None)

    def _fits(self, rule: Reply, message: Sent) -> bool:
        if isinstance(rule.when, str):
            return bool(re.search(rule.when, message.full_text, re.I | re.S))
        if rule.when is not None:
            return bool(rule.when(message))
        # Nobody answers every line in a channel: only those that name them.
        return message.channel is None or self._is_named_in(message.text)

    def _is_named_in(self, text: str) -> bool:
        name = self._person.name or self._person.key
        names = "|".join(map(re.escape, [self._person.key, name, *name.split()[:1]]))
        return bool(re.search(rf"(?<![a-z0-9])({names})(?![a-z0-9])", text, re.I))
