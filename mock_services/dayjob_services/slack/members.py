"""Who is in the Slack workspace: the world's people, and any bot that has posted."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from dayjob_services.core import (
    InvalidError,
    People,
    UnknownUserError,
    World,
    no_such,
)

_BOTS = "slack.bots"
_MAX_BOT_NAME = 80

Profiles = Mapping[str, Mapping[str, str]]
"""What Slack shows of a person besides name and address, by user key. An `id` is their id."""


@dataclass(frozen=True)
class Member:
    key: str
    name: str
    address: str
    is_bot: bool = False
    profile: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def id(self) -> str:
        return self.profile.get("id") or slack_id("U", self.key)


def slack_id(letter: str, source: str) -> str:
    return letter + hashlib.sha256(source.encode()).hexdigest()[:10].upper()


class Members:
    def __init__(self, world: World, people: People, profiles: Profiles) -> None:
        self._store = world.store
        self._people = {
            key: Member(key, person.name or key, person.address, profile=profiles.get(key, {}))
            for key, person in people.by_key.items()
        }
        self.agent = self._people[people.agent.key]

    def people(self) -> list[Member]:
        return list(self._people.values())

    def all(self) -> list[Member]:
        return [*self.people(), *(_bot(name) for name, _ in self._store.items(_BOTS))]

    def by_key(self, key: str) -> Member:
        return self._people.get(key) or _bot(key)

    def find(self, reference: str) -> Member | None:
        """By key, id, address or, if no one shares it, name."""
        reference = reference.strip().removeprefix("@")
        if reference in self._people:
            return self._people[reference]
        wanted, everyone = reference.casefold(), self.all()
        for part in ("key", "id", "address", "name"):
            found = [each for each in everyone if getattr(each, part).casefold() == wanted]
            if len(found) == 1:
                return found[0]
        return None

    def get(self, reference: str) -> Member:
        if member := self.find(reference):
            return member
        keys = [each.key for each in self.all()]
        raise UnknownUserError(no_such("user", reference.lstrip("@"), keys), code="user_not_found")

    def speaker(self, name: str) -> Member:
        """The member of that name, or else a new bot."""
        if member := self.find(name):
            return member
        if not 0 < len(name.strip()) <= _MAX_BOT_NAME:
            raise InvalidError(f"A bot's name needs 1 to {_MAX_BOT_NAME} characters.")
        self._store.put(_BOTS, name, {})
        return _bot(name)


def _bot(name: str) -> Member:
    local_part = re.sub(r"\W+", "-", name.lower())
    return Member(name, name, f"{local_part}@bots.invalid", is_bot=True)
