"""Operations on the content of pages."""

from typing import Any

from dayjob_services.core import InvalidError, Record, Refusals, reads, writes
from dayjob_services.notion.blocks import check_limits, check_place, parse_blocks, parse_body
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.page_text import blocks_of, outline, text_of
from dayjob_services.notion.richtext import text_within
from dayjob_services.notion.rules.base import BaseRules
from dayjob_services.notion.tree import START, as_id

Content = str | list[Any]
"""Text, or blocks in the API's form."""


class BlockRules(BaseRules):
    @reads
    def read_block(self, block: str) -> Record:
        node = self.tree.node(block)
        if node["kind"] == "block":
            self.effects.seen([self.tree.page_of(node)])
        return node

    @reads
    def list_blocks(self, parent: str, cursor: str | None, limit: int) -> Listing:
        node = self.tree.node(parent)
        if node["kind"] == "database":
            return Listing([], None)
        self.effects.seen([self.tree.page_of(node)])
        children = self.tree.children(node, archived_too=True)
        return paginate(children, cursor, limit, lambda child: not child["archived"])

    @writes
    def append(self, parent: str, content: Content, after: str | None = None) -> list[Record]:
        """Add content to a page or block: at the end, at `START`, or `after` a child."""
        node = self.tree.node(parent)
        if node["kind"] == "database":
            raise InvalidError("A database holds rows, not text. Append to a page or a row.")
        page, refusals = self.tree.page_of(node), Refusals()
        blocks, text = self._read_content(content, refusals)
        if blocks or text:
            self.effects.changed(page, "content", "", text)
        refusals.raise_first()
        self.tree.require_live(node)
        if after not in (None, START):
            sibling = self.tree.get(as_id(after or ""))
            if sibling is None or sibling["parent"] != node["id"]:
                raise InvalidError(f"`after` should be the id of a child of {node['id']}.")
            after = sibling["id"]
        self.tree.update(page)
        return self._add_blocks(node, blocks, after)

    @writes
    def update_block(self, block: str, changes: Record, archived: bool | None = None) -> Record:
        """Change a block's body. Its type stays."""
        node = self._restore_first(self.tree.node(block), archived)
        if node["kind"] != "block":
            raise InvalidError(f"Change a {node['kind']} through its own endpoint, not as a block.")
        page, kind, refusals = self.tree.page_of(node), node["type"], Refusals()
        changed, text = node, text_within(changes)
        with refusals:
            if changes.keys() != {kind}:
                raise InvalidError(f"The block is a {kind}, and its type cannot change.")
            changed = {**node, "body": {**node["body"], **parse_body(kind, changes[kind], kind)}}
            text = text_of([changed])
            check_place(changed, self.tree.node(node["parent"]))
            if changed["body"].get("table_width") != node["body"].get("table_width"):
                raise InvalidError("The width of a table cannot change.")
            self.tree.require_live(node)
        if text != text_of([node]):
            self.effects.changed(page, "content", text_of([node]), text)
        self.tree.update(page)
        changed = self._archive_last(self.tree.update(changed), archived)
        refusals.raise_first()
        return changed

    def text(self, page: Record) -> str:
        """A page's content as text, without its subpages."""
        return text_of(outline(self.tree, page))

    def _read_content(self, content: Content, refusals: Refusals) -> tuple[list[Record], str]:
        """Checked blocks and their text. For bad content, no blocks and the text it holds."""
        with refusals:
            blocks = parse_blocks(blocks_of(content) if isinstance(content, str) else content)
            with refusals:
                if not isinstance(content, str) and self.world.actor == "agent":
                    check_limits(blocks)
            return blocks, content if isinstance(content, str) else text_of(blocks)
        return [], text_within(content)

    def _add_blocks(
        self, parent: Record, blocks: list[Record], after: str | None = None
    ) -> list[Record]:
        added = []
        for block in blocks:
            check_place(block, parent)
            node = self.tree.add(
                "block", parent, {key: block[key] for key in ("type", "body")}, after
            )
            self._add_blocks(node, block["children"])
            added.append(node)
            after = after and node["id"]
        return added
