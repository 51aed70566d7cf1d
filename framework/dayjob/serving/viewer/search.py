"""Finding a phrase in transcripts."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.reports.breakdowns import as_text
from dayjob.reports.changes import changes_in
from dayjob.reports.entries import Entry
from dayjob.reports.timeline import Day, Moment, days_of

MAX_CHARACTERS = 200
_MAX_EPISODES = 50
_MAX_SECONDS = 3.0
_HITS_IN_AN_EPISODE = 5
_CONTEXT = 80


@dataclass(frozen=True)
class Hit:
    """`step` counts the day's moments from 1. `where` says whose text it is."""

    day: int
    step: int
    where: str
    before: str
    found: str
    after: str


@dataclass
class Matches:
    """The search stopped before the episode numbered `end`, and can go on from there."""

    end: int
    hits: dict[Entry, list[Hit]] = field(default_factory=dict)
    unreadable: int = 0


def search(entries: Sequence[Entry], phrase: str, start: int) -> Matches:
    """Letter case and the kind of white space do not count."""
    if not 0 < len(phrase.strip()) <= MAX_CHARACTERS:
        raise UsageError(f"Search for 1 to {MAX_CHARACTERS} characters.")
    pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)
    matches, deadline = Matches(start), time.monotonic() + _MAX_SECONDS
    for entry in entries[start:]:
        if len(matches.hits) >= _MAX_EPISODES or time.monotonic() > deadline:
            break
        matches.end += 1
        try:
            days = days_of(StoredEpisode(entry.slot.folder), entry.findings.violations)
        except UsageError:
            matches.unreadable += entry.status != entry.absence
            continue
        if hits := list(islice(_hits(days, pattern), _HITS_IN_AN_EPISODE)):
            matches.hits[entry] = hits
    return matches


def _hits(days: Sequence[Day], pattern: re.Pattern[str]) -> Iterator[Hit]:
    for day in days:
        for step, moment in enumerate(day.moments, 1):
            for where, text in _texts(moment):
                if match := pattern.search(text):
                    start, end = match.span()
                    around = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
                    yield Hit(day.number, step, where, around[0], match[0], around[1])
                    break


def _texts(moment: Moment) -> Iterator[tuple[str, str]]:
    yield "the agent" if moment.kind == "said" else "to the agent", moment.text
    yield "reasoning", moment.reasoning
    if moment.call:
        given = moment.call.arguments
        values = given.values() if isinstance(given, dict) else [given]
        yield moment.name, " ".join([moment.name, *map(as_text, values)])
    if moment.answer:
        yield f"answer of {moment.name}", moment.answer.content
    if moment.kind in ("call", "did"):
        for change in changes_in(moment):
            yield change.kind, f"{change.what} {change.after}"
