"""Operations on comments, and on the list of members."""

from typing import Any

from dayjob_services.core import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    Record,
    Refusals,
    reads,
    writes,
)
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.richtext import (
    Spans,
    items_of,
    linked_text,
    parse_spans,
    plain_text,
    text_within,
)
from dayjob_services.notion.rules.base import BaseRules
from dayjob_services.notion.tree import as_id
from dayjob_services.notion.users import OWNER, user_id

_PARENTS = "notion.comment_parents"
"""The page or block of each comment and of each discussion."""


class CommentRules(BaseRules):
    """A comment's `text` is plain text, or rich text in the API's form."""

    @writes
    def comment(
        self, parent: str | None, text: Any, by: str | None = None, discussion: str | None = None
    ) -> Record:
        """Comment on a page or block or, with no `parent`, reply in a `discussion`."""
        node = self._parent_of(discussion or "") if parent is None else self.tree.node(parent)
        if node["kind"] == "database":
            raise InvalidError("A database takes no comments. Comment on a page or a row.")
        spans = self._write(node, "", text)
        person = self.users.find(by) if by else None
        comment = {
            "id": str(self.world.new_id()),
            "parent": node["id"],
            "discussion": as_id(discussion or "") or str(self.world.new_id()),
            "by": person.address if person else by or self.users.acting,
            "text": spans,
            "created_time": self.world.stamp(),
            "last_edited_time": self.world.stamp(),
        }
        self.store.put(_comments_on(node), comment["id"], comment)
        for key in ("id", "discussion"):
            self.store.put(_PARENTS, comment[key], {"id": node["id"]})
        return comment

    @reads
    def list_comments(
        self, parent: str, cursor: str | None = None, limit: int | None = None
    ) -> Listing:
        return paginate(self.store.scan(_comments_on(self.tree.node(parent))), cursor, limit)

    @reads
    def all_comments(self, parent: str) -> list[Record]:
        return self.comments_within(self.tree.node(parent))

    @reads
    def read_comment(self, comment: str) -> Record:
        return self._find(comment)[1]

    @writes
    def update_comment(self, comment: str, text: Any) -> Record:
        node, old = self._find(comment)
        spans = self._write(node, linked_text(old["text"]), text)
        self._require_own(old)
        new = {**old, "text": spans, "last_edited_time": self.world.stamp()}
        self.store.put(_comments_on(node), old["id"], new)
        return new

    @writes
    def delete_comment(self, comment: str) -> Record:
        node, old = self._find(comment)
        self.effects.changed(self.tree.page_of(node), "comment", linked_text(old["text"]), "")
        self._require_own(old)
        self.store.delete(_comments_on(node), old["id"])
        return old

    @reads
    def list_users(self, cursor: str | None = None, limit: int | None = None) -> Listing:
        return paginate([self.users.render(user) for user in self.users.members], cursor, limit)

    @reads
    def read_user(self, user: str) -> Record:
        if user == "me":
            return self.users.render(self.users.agent)
        known = [*self.users.members, OWNER]
        found = next((each for each in known if user_id(each) == as_id(user)), None)
        if found is None:
            raise NotFoundError(f"Could not find user with ID: {user[:80]}.")
        return self.users.render(found)

    def comments_within(self, node: Record) -> list[Record]:
        """Those on a node and its blocks, oldest first. They outlive a deleted block."""
        found, pending = [], [node]
        while pending:
            found += self.store.scan(_comments_on(each := pending.pop()))
            children = self.tree.children(each, archived_too=True)
            pending += (child for child in children if child["kind"] == "block")
        if len({comment["parent"] for comment in found}) > 1:
            # Story times tie, so the store's order decides.
            order = {key: at for at, (key, _) in enumerate(self.store.items(_PARENTS))}
            found.sort(key=lambda comment: order.get(comment["id"], -1))
        return found

    def plain_comments(self, comments: list[Record]) -> list[Record]:
        """Each as `id`, `by`, `text` and `time`."""
        return [
            {
                "id": comment["id"],
                "by": comment["by"],
                "text": linked_text(comment["text"]),
                "time": self.world.when(comment["created_time"]).isoformat(timespec="seconds"),
            }
            for comment in comments
        ]

    def _write(self, node: Record, before: str, text: Any) -> Spans:
        refusals, after = Refusals(), text_within(text)
        with refusals:
            spans = parse_spans(items_of(text) if isinstance(text, str) else text, "rich_text")
            after = linked_text(spans)
        self.effects.changed(self.tree.page_of(node), "comment", before, after)
        refusals.raise_first()
        self.tree.require_live(node)
        if not plain_text(spans).strip():
            raise InvalidError("A comment needs some text.")
        return spans

    def _parent_of(self, key: str) -> Record:
        if place := self.store.get(_PARENTS, as_id(key) or ""):
            return self.tree.node(place["id"])
        raise NotFoundError(f"Could not find a comment or discussion with ID: {key[:80]}.")

    def _find(self, comment: str) -> tuple[Record, Record]:
        node = self._parent_of(comment)
        if found := self.store.get(_comments_on(node), as_id(comment) or ""):
            return node, found
        raise NotFoundError(f"Could not find comment with ID: {comment[:80]}.")

    def _require_own(self, comment: Record) -> None:
        if comment["by"] != self.users.acting:
            raise ForbiddenError("Only the writer of a comment may change or delete it.")


def _comments_on(node: Record) -> str:
    return f"notion.comments/{node['id']}"
