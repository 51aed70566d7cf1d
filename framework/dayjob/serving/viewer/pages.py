"""What the viewer shows at each address."""

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from cachetools import LRUCache

from dayjob.audit.reviewing import review
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.gc_tuning import collector_paused
from dayjob.reports.html.episodes import EpisodePage, render_part
from dayjob.reports.html.overview import episodes_of, overview
from dayjob.reports.html.page import asset
from dayjob.reports.reviews import Ruling
from dayjob.runs.folder import Run
from dayjob.serving.viewer.following import Follower
from dayjob.serving.viewer.office import MAX_ITEMS, office_at
from dayjob.serving.viewer.search import search

_MAX_PARTS = 20_000
_FINDINGS_ON_A_PAGE = 100

Query = Mapping[str, str]


class Decision(msgspec.Struct, frozen=True):
    """What a review's form sends."""

    episode: str
    finding: str
    decision: Ruling
    by: str
    reason: str


class Pages:
    """Every method blocks, may run beside the others, and raises `UsageError` for the reader."""

    def __init__(self, runs: Sequence[str | Path]) -> None:
        self._follower = Follower(runs)
        self._parts: LRUCache[str, Callable[[], str]] = LRUCache(_MAX_PARTS)
        self._parts_lock = threading.Lock()

    def version(self) -> str:
        """It changes when a run does."""
        return self._follower.refresh().version

    @collector_paused()
    def overview(self) -> str:
        """The whole page. It holds no episode."""
        now, script = self._follower.refresh(), asset("viewer.js", __package__)
        return overview(
            now.report, __package__, "viewer.html", script=script, live=True, version=now.version
        )

    def part(self, name: str, query: Query) -> str:
        """The markup of `#name?query`, or of a file that an episode's page names."""
        views = {
            "pair": self._pair,
            "office": self._office,
            "search": self._search,
            "findings": self._findings,
        }
        if name in views:
            return views[name](query)
        if name.startswith("episode-"):
            page = self._page(name)
            siblings = episodes_of(self._follower.latest().report, page.entry.slot.task_id)
            return page.render(siblings, __package__, live=True)
        with self._parts_lock:
            make = self._parts.get(name)
        if make is None:
            raise UsageError("The viewer no longer has this. Reload the page.")
        return make()

    def decide(self, asked: Decision) -> str:
        """Record a review. Returns what the reviewer should know besides."""
        run = self._follower.latest().entry(asked.episode).slot.folder.parents[2]
        review(run, asked.finding, asked.decision, by=asked.by, reason=asked.reason)
        return "The run has changed since it was signed. Sign it again." * Run(run).is_signed

    def _page(self, key: str) -> EpisodePage:
        return EpisodePage(self._follower.latest().entry(key), self._add_part)

    def _add_part(self, key: str, make: Callable[[], str]) -> None:
        with self._parts_lock:
            self._parts[key] = make

    def _pair(self, query: Query) -> str:
        pages = [self._page(query.get(side, "")) for side in ("left", "right")]
        days = [{day.number: day for day in page.days} for page in pages]
        numbers = sorted({number for own in days for number in own})
        left, right = ({c.id: c for own in p.checks.values() for c in own} for p in pages)
        return _render(
            "pair.html",
            sides=list(zip(("left-", "right-"), pages, days, strict=True)),
            numbers=numbers,
            differing=[
                (check, right[name])
                for name, check in left.items()
                if name in right and check.credit != right[name].credit
            ],
        )

    def _office(self, query: Query) -> str:
        entry = self._follower.latest().entry(query.get("episode", ""))
        office = office_at(StoredEpisode(entry.slot.folder), query.get("turn"))
        return _render("office.html", entry=entry, office=office, most=MAX_ITEMS)

    def _search(self, query: Query) -> str:
        entries, phrase = self._follower.latest().report.episodes, query.get("text", "")
        start = min(_start(query), len(entries))
        matches = search(entries, phrase, start)
        return _render(
            "search.html", phrase=phrase, matches=matches, start=start, total=len(entries)
        )

    def _findings(self, query: Query) -> str:
        entries, start = self._follower.latest().report.episodes, _start(query)
        found = [(entry, each) for entry in entries for each in entry.findings]
        found.sort(key=lambda pair: pair[1].kind == "verdict")
        return _render(
            "findings.html",
            found=found[start : start + _FINDINGS_ON_A_PAGE],
            start=start,
            total=len(found),
            waiting=sum(each.review is None for _, each in found),
        )


def _render(template: str, **values: Any) -> str:
    return render_part(__package__, template, live=True, **values)


def _start(query: Query) -> int:
    text = query.get("from", "0")
    if not text.isdecimal() or len(text) > 9:
        raise UsageError("In this address, `from` must be a whole number.")
    return int(text)
