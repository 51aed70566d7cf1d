"""Workspace members. Records name a user by lower-case address."""

import uuid

from dayjob_services.core import (
    People,
    Person,
    Record,
    UnknownUserError,
    World,
    no_such,
)

OWNER = "Workspace owner"


def user_id(user: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"notion:{user}"))


class Users:
    def __init__(self, world: World, people: People) -> None:
        self._world = world
        self._people = people
        self.agent = people.agent.address

    @property
    def acting(self) -> str:
        return self.agent if self._world.actor == "agent" else OWNER

    @property
    def members(self) -> list[str]:
        return list(dict.fromkeys(person.address for person in self._people.by_key.values()))

    def find(self, name: str) -> Person | None:
        """By key, address, display name or Notion id."""
        wanted = name.strip().casefold()
        for person in self._people.by_key.values():
            identity = user_id(person.address)
            names = (person.key, person.address, person.name, identity, identity.replace("-", ""))
            if wanted in (each.casefold() for each in names if each):
                return person
        return None

    def address(self, name: str) -> str:
        if person := self.find(name):
            return person.address
        raise UnknownUserError(no_such("user", name, self.members))

    def render(self, user: str) -> Record:
        person = self._people.find(user)
        name = (person.name or person.key) if person else user
        details = {"email": person.email} if person else {}
        common = {"object": "user", "id": user_id(user), "name": name, "avatar_url": None}
        return {**common, "type": "person", "person": details}
