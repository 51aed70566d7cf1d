"""One episode's page within the HTML report."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from markupsafe import Markup

from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.reports.breakdowns import as_text, by_stage
from dayjob.reports.changes import changes_in
from dayjob.reports.entries import Entry, titled
from dayjob.reports.episode_text import tracebacks
from dayjob.reports.html.page import templates
from dayjob.reports.html.parts import Parts
from dayjob.reports.html.previews import Preview, difference, preview
from dayjob.reports.notices import cause_of
from dayjob.reports.terminal import check_mark, check_points, score_line, stage_points
from dayjob.reports.timeline import Day, days_of
from dayjob_services.core import Blobs

_SHARED_FROM_CHARACTERS = 3000


def add_episode(
    parts: Parts, entry: Entry, siblings: Sequence[tuple[str, Entry]], key: str
) -> None:
    """`siblings` are other episodes of the same task to link to, with their keys."""
    days: list[Day] = []
    blobs, trouble, traces = Blobs(), "", list(tracebacks(entry.result) if entry.result else ())
    try:
        stored = StoredEpisode(entry.slot.folder)
        days, blobs = days_of(stored, entry.result), stored.blobs
        trouble = f"The journal is damaged: {damage}." if (damage := stored.damage()) else ""
        broken = (take for take in stored.hook_runs if take.kind == "event")
        traces += [(f"The event {t.name} raised", t.error) for t in broken if t.error]
    except UsageError as error:
        trouble = f"No timeline: {error}"

    def part(kind: str, digests: Sequence[str], make: Callable[..., Preview]) -> str:
        """Episodes share one part for the same content, such as a chart that all of them read."""
        name = _key(repr((kind, digests)))
        if name not in parts:
            try:
                shown = make(*map(blobs.get, digests))
            except (KeyError, OSError):
                shown = Preview(note="Its content is missing from the run's folder.")
            parts.add(name, templates().get_template("preview.html").render(preview=shown))
        return name

    def file_part(path: str, digest: str) -> str:
        name = PurePosixPath(path).name
        return part(name, [digest], lambda content: preview(name, content))

    def shared(markup: Markup) -> Markup:
        """Long text that episodes have in common, such as a log that all read, is stored once."""
        if len(markup) < _SHARED_FROM_CHARACTERS:
            return markup
        if (name := _key(markup)) not in parts:
            parts.add(name, markup)
        return Markup('<div data-part="{}"></div>').format(name)

    result = entry.result
    page = templates().get_template("episode.html")
    markup = page.render(
        entry=entry,
        result=result,
        title=lambda each: titled(each.agent.name, each.agent.spec),
        siblings=siblings,
        cause=(result and result.error) or cause_of(entry),
        trouble=trouble,
        traces=traces,
        days=days,
        stages={stage.id: stage for stage in result.stages} if result else {},
        checks=by_stage(entry.scored.rubric) if entry.scored else {},
        file_part=file_part,
        shared=shared,
        diff_part=lambda digests: part("", digests, difference),
        changes_in=lambda moment: list(changes_in(moment)),
        points=stage_points,
        check_mark=check_mark,
        check_points=check_points,
        score_line=score_line,
        as_text=as_text,
    )
    parts.add(key, markup)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
