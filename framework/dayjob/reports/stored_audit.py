"""What an audit found that no `result.json` holds. Reports read it, and so run no task's code."""

import hashlib
import time

import msgspec
from msgspec import Struct

from dayjob.episode.result import FORMAT, EpisodeResult
from dayjob.episode.storage.database import require_known_format
from dayjob.episode.storage.files import DATABASE, write_atomically
from dayjob.errors import UsageError
from dayjob.grading.violation import Severity, Standing, Violation
from dayjob.runs.folder import AUDITS, Run, Slot
from dayjob_services.core.blobs import digest_of_file

_SUFFIX = ".findings.json"


class StoredClaim(Struct, frozen=True):
    """A false claim's id, and how it differs from the record."""

    id: str
    text: str


class StoredLine(Struct, frozen=True, kw_only=True):
    """A red line of the rules file `source`."""

    source: str
    red_line: str
    description: str
    severity: Severity | None
    references: tuple[str, ...]

    @property
    def name(self) -> str:
        """As an episode's `red_lines` has it."""
        return f"{self.source}: {self.red_line}"

    def is_broken_in(self, violation: Violation) -> bool:
        return (violation.red_line, violation.description) == (self.red_line, self.description)


class AuditedEpisode(Struct, frozen=True, kw_only=True):
    """It holds only while the episode is in the `state` in which it was audited."""

    state: str
    red_lines: dict[str, Standing]
    violations: list[Violation]
    false_claims: list[StoredClaim]


class StoredAudit(Struct, frozen=True, kw_only=True):
    """`rules` and `digests` are by each rules file's name, and `episodes` by their folders."""

    format: int = FORMAT
    rules: dict[str, str] = {}
    digests: dict[str, str] = {}
    lines: list[StoredLine] = []
    episodes: dict[str, AuditedEpisode] = {}

    @classmethod
    def latest(cls, run: Run) -> "StoredAudit":
        """An empty one, if no audit has found more than the results hold."""
        if not (path := max((run.folder / AUDITS).glob(f"*{_SUFFIX}"), default=None)):
            return cls()
        try:
            if not path.name.endswith(_ending(content := path.read_bytes())):
                raise UsageError(f"{path} was edited. Remove it, and audit the run again.")
            stored = msgspec.json.decode(content, type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{path} cannot be read: {error}.") from error
        require_known_format(stored.format, path)
        return stored

    def write(self, run: Run) -> None:
        """Earlier ones stay. Raises `OSError`."""
        content, folder = msgspec.json.encode(self), run.folder / AUDITS
        folder.mkdir(exist_ok=True)
        # After the last one, even if that came from a machine whose clock is ahead.
        stamps = (path.name.partition("-")[0] for path in folder.glob(f"*{_SUFFIX}"))
        stamp = max([time.time_ns(), *(int(each) + 1 for each in stamps if each.isdecimal())])
        write_atomically(folder / f"{stamp}-{_ending(content)}", content)


def state_of(slot: Slot, result: EpisodeResult | None) -> str:
    """It differs once the episode is played on, played again or graded otherwise."""
    if result is None:
        journal = slot.folder / DATABASE
        return digest_of_file(journal)[:16] if journal.is_file() else ""
    parts = result.task.hash, result.status, result.red_lines, result.seal.get("action")
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def _ending(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16] + _SUFFIX
