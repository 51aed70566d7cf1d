"""`_audits/reviews.jsonl`: what people decided about a run's findings. It only grows."""

import os
from typing import Literal

import msgspec

from dayjob.errors import UsageError
from dayjob.runs.folder import AUDITS, Run

Ruling = Literal["confirmed", "dismissed"]
_FILE = "reviews.jsonl"


class Review(msgspec.Struct, frozen=True, kw_only=True):
    """One decision on the `finding` with this id. `time` is real, and in UTC."""

    finding: str
    episode: str
    decision: Ruling
    by: str
    reason: str
    time: str

    def __str__(self) -> str:
        return f"{self.decision} by {self.by} at {self.time}: {self.reason}"


def stands(review: Review | None) -> bool:
    """Whether a finding with this review still counts."""
    return review is None or review.decision == "confirmed"


def reviews_of(run: Run) -> list[Review]:
    """Every decision, oldest first. A later one on the same finding replaces an earlier one."""
    path, reviews = run.folder / AUDITS / _FILE, []
    try:
        lines = path.read_bytes().splitlines() if path.exists() else []
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    for number, line in enumerate(lines, 1):
        try:
            reviews += [msgspec.json.decode(line, type=Review)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UsageError(f"Line {number} of {path} is no review: {error}.") from error
    return reviews


def append_review(run: Run, review: Review) -> None:
    """In one write, so that two people can review at once."""
    path = run.folder / AUDITS / _FILE
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("ab+", buffering=0) as file:
            size = file.tell()
            is_open_ended = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(b"\n" * bool(is_open_ended) + msgspec.json.encode(review) + b"\n")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
