"""One episode's page, for the HTML report and the viewer."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from markupsafe import Markup

from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.reports.breakdowns import as_text, by_stage
from dayjob.reports.changes import changes_in
from dayjob.reports.entries import Entry, titled
from dayjob.reports.episode_text import tracebacks
from dayjob.reports.findings import violation_id
from dayjob.reports.html.page import templates
from dayjob.reports.html.parts import AddPart
from dayjob.reports.html.previews import Preview, difference, preview
from dayjob.reports.notices import cause_of
from dayjob.reports.terminal import check_mark, check_points, score_line, stage_points
from dayjob.reports.timeline import Day, days_of
from dayjob_services.core import Blobs

_SHARED_FROM_CHARACTERS = 3000
_MAX_SIBLINGS = 30


def key_of(entry: Entry) -> str:
    """An episode's address. It comes from its names, so it holds as the run grows."""
    return f"episode-{_key(f'{entry.run}/{entry.slot.name}')[:16]}"


def has_page(entry: Entry) -> bool:
    """Whether the episode has begun."""
    return entry.status != entry.absence or entry.slot.folder.is_dir()


def label_of(entry: Entry) -> str:
    return f"{titled(entry.agent.name, entry.agent.spec)}, trial {entry.number}"


class EpisodePage:
    """What the templates show of an episode. Files and long texts become parts of their own."""

    def __init__(self, entry: Entry, add_part: AddPart) -> None:
        result = entry.result
        self.entry, self.key, self._add_part = entry, key_of(entry), add_part
        self.stages = {stage.id: stage for stage in result.stages} if result else {}
        self.checks = by_stage(entry.scored.rubric) if entry.scored else {}
        self.cause = (result and result.error) or cause_of(entry)
        self.traces = list(tracebacks(result) if result else ())
        self.days: list[Day] = []
        self.trouble, self._blobs = "", Blobs()
        try:
            stored = StoredEpisode(entry.slot.folder)
            self.days, self._blobs = days_of(stored, entry.findings.violations), stored.blobs
            if damage := stored.damage():
                self.trouble = f"The journal is damaged: {damage}."
            broken = (take for take in stored.hook_runs if take.kind == "event")
            self.traces += [(f"The event {t.name} raised", t.error) for t in broken if t.error]
        except UsageError as error:
            self.trouble = f"No timeline: {error}"

    def render(
        self, siblings: Sequence[Entry], package: str = __package__, *, live: bool = False
    ) -> str:
        """`siblings` are the task's episodes that have a page, this one among them."""
        start = siblings.index(self.entry) // _MAX_SIBLINGS * _MAX_SIBLINGS
        near = siblings[start : start + _MAX_SIBLINGS]
        return render_part(
            package, "episode.html", page=self, siblings=siblings, near=near, live=live
        )

    def file_part(self, path: str, digest: str) -> str:
        name = PurePosixPath(path).name
        return self._preview_part(name, [digest], lambda content: preview(name, content))

    def diff_part(self, digests: Sequence[str]) -> str:
        return self._preview_part("", digests, difference)

    def shared(self, markup: Markup) -> Markup:
        """Long text that episodes have in common, such as a log that all read, is stored once."""
        if len(markup) < _SHARED_FROM_CHARACTERS:
            return markup
        self._add_part(name := _key(markup), lambda: markup)
        return Markup('<div data-part="{}"></div>').format(name)

    def _preview_part(self, kind: str, digests: Sequence[str], make: Callable[..., Preview]) -> str:
        """Episodes share one part for the same content, such as a chart that all of them read."""
        blobs = self._blobs

        def markup() -> str:
            try:
                shown = make(*map(blobs.get, digests))
            except (KeyError, OSError):
                shown = Preview(note="Its content is missing from the run's folder.")
            return templates().get_template("preview.html").render(preview=shown)

        self._add_part(name := _key(repr((kind, digests))), markup)
        return name


def render_part(package: str, template: str, **values: Any) -> str:
    """Fill a template of `package` that shows episodes, with all that `days.html` calls."""
    page = templates(package).get_template(template)
    return page.render(
        values,
        key_of=key_of,
        label_of=label_of,
        title=lambda entry: titled(entry.agent.name, entry.agent.spec),
        violation_id=violation_id,
        changes_in=lambda moment: list(changes_in(moment)),
        points=stage_points,
        check_mark=check_mark,
        check_points=check_points,
        score_line=score_line,
        as_text=as_text,
    )


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
