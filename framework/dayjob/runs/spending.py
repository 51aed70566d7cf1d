"""What one trial has cost in all its attempts, whatever became of them."""

from contextlib import suppress
from pathlib import Path

import msgspec

from dayjob.episode.storage.files import DATABASE, RESULT, StoredEpisode, attempts_in
from dayjob.errors import UsageError
from dayjob.llm.budget import Role
from dayjob.llm.transcript import Usage

SPENT = "spent.jsonl"
"""Running totals, one line for each answer that changes them. The run writes them, and not a
worker, so they outlast an attempt whose files are lost."""


class Spent(msgspec.Struct):
    """Dollars by role, as far as prices are known. `unpriced` are the roles where one was not."""

    usd: dict[Role, float] = {}
    unpriced: set[Role] = set()

    def add(self, usage: Usage, role: Role) -> None:
        self.usd[role] = self.usd.get(role, 0.0) + (usage.cost_usd or 0.0)
        if usage.cost_usd is None:
            self.unpriced.add(role)

    def by(self, role: Role) -> float | None:
        """`None` if a price is unknown."""
        return None if role in self.unpriced else self.usd.get(role, 0.0)

    def write(self, folder: Path) -> bool:
        """Whether it was stored. A disk error is left for the episode to meet, which reports it."""
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / SPENT).open("ab") as file:
                file.write(msgspec.json.encode(self) + b"\n")
            return True
        return False


def spent_on(folder: Path) -> Spent:
    """The cost of the trial in this folder."""
    with suppress(OSError):
        for line in reversed((folder / SPENT).read_bytes().splitlines()):
            # A full disk can cut a line short.
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(line, type=Spent)
    # Format 1 has no totals, and each of its attempts began anew.
    spent = Spent()
    own = [folder] if any((folder / name).exists() for name in (RESULT, DATABASE)) else []
    for stored in map(StoredEpisode, [*attempts_in(folder), *own]):
        with suppress(UsageError):
            usages = [stored.result.usage] if stored.result else [m.usage for m in stored.messages]
            for usage in (each for each in usages if each and each.cost_usd != 0):
                spent.add(usage, "agent")
    return spent
