"""What the operations on pages, blocks, databases and comments share."""

from dayjob_services.core import NotFoundError, People, Record, Rules, World, writes
from dayjob_services.notion.cells import Cells
from dayjob_services.notion.columns import Columns
from dayjob_services.notion.effects import Effects
from dayjob_services.notion.tree import Tree, as_id
from dayjob_services.notion.users import Users

CURRENT = "notion.current"


class BaseRules(Rules):
    service = "notion"

    def __init__(self, world: World, people: People) -> None:
        super().__init__(world)
        self.users = Users(world, people)
        self.tree = Tree(world, self.users)
        self.columns = Columns(world, self.tree)
        self.cells = Cells(world, self.tree, self.users, self.columns)
        self.effects = Effects(world, self.tree, self.columns, self.cells)

    @property
    def current_page(self) -> str | None:
        """The page that the author made last."""
        current = self.store.get(CURRENT, "page")
        return current["id"] if current else None

    @writes
    def archive(self, target: str, archived: bool = True) -> Record:
        """Move a page, row, database or block to the trash, or back."""
        node = self.tree.node(target)
        parent = self.tree.get(node["parent"])
        if node["archived"] != archived:
            self.effects.archived(node, archived)
            node = self.tree.update(node, archived=archived)
            if node["kind"] == "block":
                self.tree.update(self.tree.page_of(node))
        if parent:
            self.tree.require_live(parent)
        return node

    def _record(self, collection: str, kind: str, reference: str) -> Record:
        if found := self.store.get(collection, as_id(reference) or ""):
            return found
        raise NotFoundError(f"Could not find {kind} with ID: {reference[:80]}.")

    def _restore_first(self, node: Record, archived: bool | None) -> Record:
        """One request may restore a node and change it, or change it and archive it."""
        return self.archive(node["id"], False) if archived is False and node["archived"] else node

    def _archive_last(self, node: Record, archived: bool | None) -> Record:
        return self.archive(node["id"], True) if archived else node
