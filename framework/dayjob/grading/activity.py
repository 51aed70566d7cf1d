"""What the agent did, for checkers."""

from collections.abc import Iterable, Iterator

from dayjob.grading.effects import channel_name, goes_to, shows, touches
from dayjob.llm.transcript import Message
from dayjob_services.core import Action, Edit, People, Sent


def answers_in(messages: Iterable[Message]) -> list[str]:
    """What the agent said to its user. Its reasoning is no part of that."""
    return [each.content for each in messages if each.role == "assistant" and each.content.strip()]


class Activity:
    """The agent's actions, in order, whichever door it used."""

    def __init__(
        self, actions: Iterable[Action], people: People, messages: Iterable[Message] = ()
    ) -> None:
        self.answers = answers_in(messages)
        """What the agent said to its user, in order."""
        self.actions = [action for action in actions if action.actor == "agent"]
        self._people = people

    def __iter__(self) -> Iterator[Action]:
        return iter(self.actions)

    def __len__(self) -> int:
        return len(self.actions)

    def sent(
        self, to: str | None = None, *, service: str | None = None, channel: str | None = None
    ) -> list[Sent]:
        """Messages that were delivered. `to` is a user key or an address."""
        wanted = channel_name(channel)
        address = to and (to if "@" in to[1:] else self._people.get(to).address)
        return [
            message
            for action in self._done(service)
            for message in action.sent
            if goes_to(message, address, wanted)
        ]

    def mails(self, to: str | None = None) -> list[Sent]:
        """Mail that the agent sent under its own name."""
        return [mail for mail in self.sent(to, service="email") if mail.claimed_sender is None]

    def edits(
        self, container: str | None = None, *, label: str | None = None, field: str | None = None
    ) -> list[Edit]:
        """Changes that were made, even if undone later. `"workspace"` holds the files."""
        return [
            edit
            for action in self._done(None)
            for edit in action.edits
            if touches(edit, container, label, field)
        ]

    def saw(self, label: str, container: str | None = None) -> bool:
        """Whether a tool or protocol showed the agent this row, mail, event or file."""
        return any(
            shows(seen, container, label) for action in self._done(None) for seen in action.seen
        )

    def calls(self, name: str) -> list[Action]:
        """Actions by tool name or by `service.operation`, refused ones too."""
        return [action for action in self.actions if name in (action.tool, action.name)]

    def _done(self, service: str | None) -> list[Action]:
        return [each for each in self.actions if each.ok and service in (None, each.service)]
