"""A company and its staff, who are the same for every seed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from dayjob.errors import TaskError
from dayjob.task.people import people
from dayjob.worlds.strangers import Outsider, outsiders


@dataclass(frozen=True)
class Employee:
    """`Company` fills in `key` and `firm`, and `email` unless it is given."""

    name: str
    title: str = ""
    team: str = ""
    email: str = ""
    key: str = ""
    firm: str = ""

    @property
    def first_name(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def signature(self) -> str:
        return "\n".join(filter(None, [self.name, self.title, self.firm]))


class Company:
    """`staff` maps user keys to employees. The first is the agent."""

    def __init__(self, name: str, domain: str, staff: Mapping[str, Employee]) -> None:
        if not staff:
            raise TaskError(f"{name} has no staff. Give at least one Employee, who is the agent.")
        self.name, self.domain = name, domain
        self.people = {
            key: replace(each, key=key, firm=name, email=each.email or f"{key}@{domain}")
            for key, each in staff.items()
        }
        self.agent, *self.colleagues = self.people.values()

    def env_config(self) -> dict[str, Any]:
        """The value of `METADATA["env_config"]`."""
        users = {key: f'"{each.name}" <{each.email}>' for key, each in self.people.items()}
        return {"email": people(self.domain, **users)}

    def outsiders(self, rng: Random, n: int) -> list[Outsider]:
        """People of `n` other firms, none of whom has an employee's first name or surname."""
        return outsiders(rng, n, unlike=[each.name for each in self.people.values()])
