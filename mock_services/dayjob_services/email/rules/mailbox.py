"""The rules of one mailbox: finding, reading, marking, filing and deleting mail."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Literal

from dayjob_services.core import (
    ConflictError,
    Edit,
    ForbiddenError,
    NotFoundError,
    Person,
    Record,
    Rules,
    TooLargeError,
    World,
    no_such,
    reads,
    writes,
)
from dayjob_services.core.addresses import Contact, shown
from dayjob_services.email.letter import Letter
from dayjob_services.email.storage import (
    SEEN,
    STANDARD_FOLDERS,
    TRASH,
    MailStorage,
    keep_message,
    new_id,
)

MAX_COPIES = 50_000
MAX_FLAGS = 32


class Mailbox(Rules):
    """Operations return copies, the records of `MailStorage`. Read state is never an `Edit`."""

    service = "email"

    def __init__(self, world: World, owner: Person) -> None:
        super().__init__(world)
        self.owner = owner
        self.storage = MailStorage(world, owner.address)

    @reads
    def login(self, user: str) -> None:
        """Refuse any name but the owner's. There is no password."""
        own = (self.owner.address, self.owner.address.partition("@")[0], self.owner.key.lower())
        if user.strip().lower() not in own:
            raise ForbiddenError(
                f"The mailbox {user[:80]!r} is not yours. Log in as {self.owner.email}.",
                code="AUTHENTICATIONFAILED",
            )

    @reads
    def folders(self) -> list[Record]:
        return self.storage.folders()

    def search(
        self, folder: str | None, fits: Callable[[Record], bool] | None = None, **query: object
    ) -> list[Record]:
        """Copies in a folder, or in all. `query` is the door's own wording, for the journal."""
        arguments = {"mailbox": self.owner.address, "folder": folder, **query}
        with self.world.transaction(self.service, "search", arguments, writes=False):
            return list(filter(fits, self.storage.copies(folder)))

    @reads
    def read_headers(self, ids: Sequence[str]) -> list[Record]:
        """The copies, which do not count as seen."""
        return self._copies(ids)

    @writes
    def read(self, ids: Sequence[str], *, mark_read: bool = True) -> list[Record]:
        """The copies, which count as seen."""
        copies = self._copies(ids)
        self.world.declare_seen(
            (copy["folder"], self.storage.message(copy)["subject"]) for copy in copies
        )
        if not mark_read:
            return copies
        return [self.storage.set_flags(copy, [*copy["flags"], SEEN]) for copy in copies]

    @reads
    def read_attachment(self, id: str, name: str) -> Record:
        """An attachment's `name`, `digest` and `size`, by its name in any letter case."""
        files: list[Record] = self.storage.message(self.storage.copy(id))["attachments"]
        exact = [file for file in files if file["name"] == name]
        if found := exact or [f for f in files if f["name"].casefold() == name.casefold()]:
            return found[0]
        raise NotFoundError(no_such("attachment", name, [file["name"] for file in files]))

    @writes
    def mark(
        self,
        ids: Sequence[str],
        *,
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        replace: bool = False,
    ) -> list[Record]:
        """Add and remove flags or, with `replace`, set them to `add`."""
        marked = []
        for copy in self._copies(ids):
            old = set(copy["flags"])
            new = set(add) if replace else old.difference(remove).union(add)
            if old - {SEEN} != new - {SEEN}:
                self._changed(copy, "flags", sorted(old - {SEEN}), sorted(new - {SEEN}))
            _check_flags(new)
            marked.append(self.storage.set_flags(copy, new))
        return marked

    def move(self, ids: Sequence[str], folder: str, *, create: bool = False) -> list[Record]:
        """Move copies to a folder, which `create` makes if it is missing."""
        arguments = {"ids": ids, "folder": folder}
        with self.world.transaction(self.service, move_operation(folder), arguments, writes=True):
            copies = self._copies(ids)
            found = self.storage.find_folder(folder)
            name = found["name"] if found else folder.strip()
            for copy in copies:
                self._moved(copy, name)
            if create and not found:
                self.storage.add_folder(name)
            self.storage.folder(name)
            return [self.storage.move(copy, name) for copy in copies]

    @writes
    def delete(self, ids: Sequence[str], *, for_good: bool = False) -> None:
        """Move to Trash. What is already there goes for good."""
        for copy in self._copies(ids):
            self._whole("deleted", copy)
            if for_good or copy["folder"] == TRASH:
                self.storage.remove(copy)
            else:
                self.storage.move(copy, TRASH)

    @writes
    def copy(self, ids: Sequence[str], folder: str) -> list[Record]:
        """Put a second copy of each in a folder."""
        self._check_room(folder, len(ids))
        made = [self.storage.add(c["message"], folder, c["flags"]) for c in self._copies(ids)]
        for copy in made:
            self._whole("created", copy)
        return made

    @writes
    def append(self, folder: str, mime: bytes, flags: list[str], at: datetime | None) -> Record:
        """File a message without sending it."""
        from dayjob_services.email.incoming import letter_from

        return self.file(letter_from(mime), folder, set(flags), at)

    def file(
        self,
        letter: Letter,
        folder: str,
        flags: set[str],
        at: datetime | None = None,
        bcc: Iterable[Contact] = (),
    ) -> Record:
        """Put a new message in a folder, as part of the caller's operation."""
        self._check_room(folder, 1)
        _check_flags(flags)
        id = new_id(self.world)
        letter.check_size()
        keep_message(self.world, id, letter, self.world.stamp(at))
        copy = self.storage.add(id, folder, flags, bcc)
        self._whole("created", copy)
        return copy

    @writes
    def clear(self, mailbox: str, folder: str | None) -> None:
        """Empty a folder, or all of them. `mailbox` tells the journal whose."""
        if folder is None or self.storage.find_folder(folder):
            self.delete([copy["id"] for copy in self.storage.copies(folder)], for_good=True)

    @writes
    def create_folder(self, name: str) -> None:
        if self.storage.find_folder(name):
            raise ConflictError(f"The folder {name!r} exists already.", code="ALREADYEXISTS")
        self.storage.add_folder(name)

    @writes
    def rename_folder(self, name: str, new_name: str) -> None:
        """The folders below it go along."""
        top = self.storage.folder(name)["name"]
        for old in [folder["name"] for folder in self.storage.folders()]:
            if f"{old}/".startswith(f"{top}/"):
                new = new_name.strip() + old.removeprefix(top)
                self.create_folder(new)
                self.move([copy["id"] for copy in self.storage.copies(old)], new)
                self._remove_folder(old)

    @writes
    def delete_folder(self, name: str) -> None:
        """Remove a folder, and delete its mail for good."""
        self.delete([copy["id"] for copy in self.storage.copies(name)], for_good=True)
        self._remove_folder(name)

    def _remove_folder(self, name: str) -> None:
        folder = self.storage.folder(name)
        if folder["name"] in STANDARD_FOLDERS:
            message = f"{folder['name']} is a standard folder. It keeps its place and its name."
            raise ForbiddenError(message, code="CANNOT")
        self.storage.remove_folder(folder)

    def _copies(self, ids: Iterable[str]) -> list[Record]:
        return [self.storage.copy(id) for id in dict.fromkeys(ids)]

    def _check_room(self, folder: str, wanted: int) -> None:
        self.storage.folder(folder)
        if sum(each["count"] for each in self.storage.folders()) + wanted > MAX_COPIES:
            message = f"The mailbox would hold more than {MAX_COPIES:,} messages. Delete some."
            raise TooLargeError(message, code="OVERQUOTA")

    def _moved(self, copy: Record, folder: str) -> None:
        if folder == copy["folder"]:
            return
        if folder == TRASH:
            self._whole("deleted", copy)
        elif copy["folder"] == TRASH:
            self._whole("created", {**copy, "folder": folder})
        else:
            self._changed(copy, "folder", copy["folder"], folder)

    def _changed(self, copy: Record, field: str, before: object, after: object) -> None:
        self.world.effect(
            Edit(
                kind="changed",
                container=copy["folder"],
                item=copy["id"],
                label=self.storage.message(copy)["subject"],
                field=field,
                before=before,
                after=after,
            )
        )

    def _whole(self, kind: Literal["created", "deleted"], copy: Record) -> None:
        message = self.storage.message(copy)
        fields = {
            "folder": copy["folder"],
            "from": shown(message["from"]),
            "to": shown(message["to"]),
            "subject": message["subject"],
        }
        self.world.effect(
            Edit(
                kind=kind,
                container=copy["folder"],
                item=copy["id"],
                label=message["subject"],
                before=fields if kind == "deleted" else None,
                after=fields if kind == "created" else None,
            )
        )


def move_operation(folder: str) -> str:
    """A move to Trash is the operation `delete`, as it is to the person who does it."""
    return "delete" if folder.strip().casefold() == TRASH.casefold() else "move"


def _check_flags(flags: set[str]) -> None:
    if len(flags) > MAX_FLAGS:
        raise TooLargeError(f"A message has at most {MAX_FLAGS} flags. Remove some.")
