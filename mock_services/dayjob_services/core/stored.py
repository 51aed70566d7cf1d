"""How much an agent has made its episode store, so that it cannot fill the run's disk."""

from msgspec import Struct

MAX_RECORD_BYTES = 256 * 2**20
"""Its actions with the records that they changed, and its messages. Memory holds these too."""
MAX_CONTENT_BYTES = 2**30
"""Files, mail, attachments, pictures and long tool output."""


class Stored(Struct, frozen=True, omit_defaults=True):
    """Sizes in bytes."""

    records: int = 0
    contents: int = 0

    def plus(self, *, records: int = 0, contents: int = 0) -> "Stored":
        return Stored(self.records + records, self.contents + contents)

    @property
    def refusal(self) -> str | None:
        """What the agent is told once it is past a limit."""
        if self.records > MAX_RECORD_BYTES:
            passed = f"{MAX_RECORD_BYTES >> 20} MB of requests, answers and changed records"
        elif self.contents > MAX_CONTENT_BYTES:
            passed = f"{MAX_CONTENT_BYTES >> 20} MB of files, mail and tool output"
        else:
            return None
        return f"Your work has stored over {passed}, which is the limit. No more can be done."
