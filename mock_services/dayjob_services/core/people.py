"""The people of a world. Every service knows them from `env_config.email.users`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dayjob_services.core.errors import InvalidError, UnknownUserError, no_such

_DEFAULT_USERS = {"agent": {"email": "agent@office.example"}}


@dataclass(frozen=True)
class Person:
    key: str
    email: str
    name: str | None = None

    @property
    def address(self) -> str:
        """The address in the form that effects and comparisons use."""
        return self.email.lower()


class People:
    def __init__(self, config: Mapping[str, Any]) -> None:
        email = config.get("email") or {}
        self.by_key: dict[str, Person] = {}
        for key, user in (email.get("users") or _DEFAULT_USERS).items():
            if not isinstance(user, Mapping) or "@" not in str(user.get("email")):
                raise InvalidError(
                    f"email.users[{key!r}] needs an address: {{'email': '{key}@office.example'}}."
                )
            self.by_key[key] = Person(key, user["email"], user.get("name"))
        self._by_address = {each.address: each for each in reversed(self.by_key.values())}
        self.agent = self.get(email.get("agent") or next(iter(self.by_key)))

    def find(self, key_or_address: str) -> Person | None:
        """The person with this key, or this address in any letter case."""
        return self.by_key.get(key_or_address) or self._by_address.get(key_or_address.lower())

    def get(self, key_or_address: str) -> Person:
        """Like `find`, but raises `UnknownUserError`."""
        if person := self.find(key_or_address):
            return person
        raise UnknownUserError(no_such("user", key_or_address, self.by_key))
