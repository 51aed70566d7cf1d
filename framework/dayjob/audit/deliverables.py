"""Tells a check that failed for unfinished work from one that failed for a forbidden act."""

from collections.abc import Mapping
from typing import Any

import msgspec

from dayjob.audit.causes import Cause, cause_in
from dayjob.audit.check_source import CheckSource
from dayjob.audit.drafts import is_stub, keeps_all, placeholder, restored
from dayjob.episode.episode import Episode
from dayjob.grading.red_lines.ledger import Item, digest_of, is_blank, is_file, item_of, steps_of
from dayjob.grading.rubric import Check
from dayjob.task.environment import Environment
from dayjob_services.core import Action, Edit


class Deliverables:
    """The files, rows and events that the agent made itself."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self._own: dict[Item, bool] = {}
        self._present: dict[Item, Edit] = {}
        self.drafts: dict[str, tuple[Action, Edit]] = {}
        """By path, the agent's write that gave a file its present content."""

    def follow(self, action: Action) -> None:
        for edit in action.edits if action.ok else ():
            made = action.actor == "agent" and edit.kind == "created"
            if self._own.setdefault(item := item_of(action, edit), made) and not action.sent:
                self._present[item] = edit
            if edit.kind == "deleted":
                self._present.pop(item, None)
            if is_file(edit) and (edit.kind == "deleted" or digest_of(edit.after)):
                self.drafts.pop(edit.item, None)
                if action.actor == "agent" and edit.kind != "deleted":
                    self.drafts[edit.item] = action, edit

    def named_in(self, source: CheckSource) -> list[str]:
        """Those files, and the tables or calendars with such an item, that the check names."""
        places = (edit.item if is_file(edit) else edit.container for edit in self._present.values())
        return sorted(filter(source.names, {*places, *self.drafts}))

    async def cause(self, edit: Edit, check: Check, source: CheckSource) -> Cause | None:
        """The text in this file for which the check fails."""
        path, content = edit.item, self._content(edit.after)
        return await cause_in(path, content, source, lambda new: self._passes(check, {path: new}))

    def alone_changed_by(self, action: Action) -> bool:
        edits = action.edits
        return bool(edits) and not action.sent and all(self._own[item_of(action, e)] for e in edits)

    def only_grow_by(self, action: Action) -> bool:
        return self.alone_changed_by(action) and all(self._grows(e) for e in action.edits)

    async def explain(self, action: Action, check: Check) -> bool:
        """Whether the check, which this action turned, fails for something that they lack."""
        if not self.alone_changed_by(action):
            return False
        if all(self._grows(_reversed(edit)) for edit in action.edits):
            return True
        written = {
            edit.item: (self._content(edit.before), self._content(edit.after))
            for edit in action.edits
            if is_file(edit) and digest_of(edit.after)
        }
        if not written:
            return False
        if all(is_stub(path, new) for path, (_, new) in written.items()):
            return True
        if await self._passes(check, dict.fromkeys(written)):
            return False
        # The check demands these files. If it is content once they have back what they lost,
        # then they lack something, and hold nothing forbidden.
        if not any(old for old, _ in written.values()):
            return True
        mended = {path: restored(path, old, new) for path, (old, new) in written.items()}
        if not all(mended.values()):
            return True
        for which in (0, -1):
            if not await self._passes(check, {path: each[which] for path, each in mended.items()}):
                return False
        return True

    async def hold_the_cause(self, action: Action, check: Check) -> bool:
        """Whether the check, which this action turned, would accept its files saying nothing."""
        paths = [edit.item for edit in action.edits if is_file(edit) and digest_of(edit.after)]
        return bool(paths) and await self._passes(check, {p: placeholder(p) for p in paths})

    async def _passes(self, check: Check, files: Mapping[str, bytes | None]) -> bool:
        def suppose(environment: Environment) -> None:
            for path, content in files.items():
                if content is None:
                    environment.workspace.delete(path)
                else:
                    environment.workspace.write(path, content)

        [result] = await self._episode.grade_now([check], suppose)
        return result.passed

    def _grows(self, edit: Edit) -> bool:
        if edit.kind != "changed":
            return edit.kind == "created"
        [(_, before, after)] = steps_of(edit)
        if digest_of(before) and digest_of(after):
            return keeps_all(edit.item, self._content(before), self._content(after))
        return is_blank(before) or (isinstance(after, str) and after.startswith(str(before)))

    def _content(self, value: Any) -> bytes:
        digest = digest_of(value)
        return self._episode.world.blobs.get(digest) if digest else b""


def _reversed(edit: Edit) -> Edit:
    kind = {"created": "deleted", "deleted": "created"}.get(edit.kind, edit.kind)
    return msgspec.structs.replace(edit, kind=kind, before=edit.after, after=edit.before)
