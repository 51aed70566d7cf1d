"""`dayjob.list_findings` and `dayjob.review`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from dayjob.errors import UsageError
from dayjob.reports.findings import Findings, Reviewable
from dayjob.reports.reviews import Review, Ruling, append_review
from dayjob.runs.folder import Run
from dayjob_services.core import storable

_MAX_CHARACTERS = 10_000


def list_findings(run: str | Path) -> list[Reviewable]:
    """The run's violations, false claims and judged verdicts, each with its latest review."""
    return [each for episode in Findings(Run(run)).of_all().values() for each in episode]


def review(run: str | Path, finding: str, decision: Ruling, *, by: str, reason: str) -> Reviewable:
    """Record that the finding with this id is `"confirmed"` or `"dismissed"`, and return it.

    The decision is appended beside the episodes, which stay as they are.
    """
    if decision not in get_args(Ruling):
        raise UsageError(f"A decision is 'confirmed' or 'dismissed', not {decision!r}.")
    for what, text in {"a name (--by)": by, "a reason (--reason)": reason}.items():
        if not (isinstance(text, str) and text.strip()):
            raise UsageError(f"A review needs {what}.")
        if len(text.strip()) > _MAX_CHARACTERS:
            raise UsageError(f"A review needs {what}, of at most {_MAX_CHARACTERS:,} characters.")
    sought = finding.strip().lower()
    if not (found := next((each for each in list_findings(run) if each.id == sought), None)):
        raise UsageError(
            f"The run has no finding {finding!r}. `dayjob review RUN` lists them, with those that "
            "the latest `dayjob audit` has stored."
        )
    made = Review(
        finding=found.id,
        episode=found.episode,
        decision=decision,
        by=storable(by.strip()),
        reason=storable(reason.strip()),
        time=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    append_review(Run(run), made)
    return replace(found, review=made)
