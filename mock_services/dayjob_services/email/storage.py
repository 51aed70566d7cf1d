"""How mail lies in the store. A message is kept once; each folder entry is a copy that names it."""

from collections.abc import Iterable
from datetime import datetime

from dayjob_services.core import (
    InvalidError,
    NotFoundError,
    Record,
    Stamp,
    TooLargeError,
    World,
    encode_text,
    no_such,
)
from dayjob_services.core.addresses import Contact, one_line
from dayjob_services.email.letter import Letter

INBOX, SENT, DRAFTS, TRASH = "INBOX", "Sent", "Drafts", "Trash"
STANDARD_FOLDERS = (INBOX, SENT, DRAFTS, "Archive", "Junk", TRASH)
SEEN, ANSWERED, FLAGGED, DELETED, DRAFT = (
    "\\Seen",
    "\\Answered",
    "\\Flagged",
    "\\Deleted",
    "\\Draft",
)
MAX_FOLDERS = 200
MAX_FOLDER_NAME_CHARACTERS = 100
MESSAGES = "email.messages"

_STANDARD = {
    name.casefold(): {"name": name, "validity": 1, "next_uid": 1, "count": 0}
    for name in STANDARD_FOLDERS
}


def new_id(world: World) -> str:
    return world.new_id().hex[:12]


def text_at(world: World, digest: str) -> str:
    return world.blobs.get(digest).decode()


def keep_message(world: World, id: str, letter: Letter, stamp: Stamp) -> None:
    put = world.blobs.put
    body = put(encode_text(letter.body))
    message = {
        "id": id,
        "from": letter.authors,
        "to": letter.to,
        "cc": letter.cc,
        "reply_to": letter.reply_to,
        "subject": letter.subject,
        "message_id": letter.message_id,
        "references": letter.references,
        "stamp": stamp,
        "body": body,
        "body_type": letter.body_type,
        "text": body if letter.text == letter.body else put(encode_text(letter.text)),
        "attachments": [
            {"name": file.name, "digest": put(file.content), "size": len(file.content)}
            for file in letter.files
        ],
        "mime": None if letter.mime is None else put(letter.mime),
    }
    world.store.put(MESSAGES, id, message)


class MailStorage:
    """One person's folders. It journals nothing, so whatever writes runs inside an operation."""

    def __init__(self, world: World, owner: str) -> None:
        self._world, self._store = world, world.store
        self._folders, self._copies = f"email.folders/{owner}", f"email.copies/{owner}"

    def folders(self) -> list[Record]:
        return list((_STANDARD | dict(self._store.items(self._folders))).values())

    def find_folder(self, name: str) -> Record | None:
        key = name.strip().casefold()
        return self._store.get(self._folders, key) or _STANDARD.get(key)

    def folder(self, name: str) -> Record:
        if folder := self.find_folder(name):
            return folder
        known = [each["name"] for each in self.folders()]
        raise NotFoundError(no_such("folder", name, known), code="NONEXISTENT")

    def add_folder(self, name: str) -> Record:
        name = name.strip()
        if not 0 < len(name) <= MAX_FOLDER_NAME_CHARACTERS or name != one_line(name):
            raise InvalidError(
                f"A folder's name is one line of 1 to {MAX_FOLDER_NAME_CHARACTERS} characters."
            )
        if len(self.folders()) >= MAX_FOLDERS:
            raise TooLargeError(f"A mailbox has at most {MAX_FOLDERS} folders. Use one of them.")
        # A name that is used again must not look like the old folder to an IMAP client.
        folder = {"name": name, "validity": len(self._world.journal) + 2, "next_uid": 1, "count": 0}
        self._put_folder(folder)
        return folder

    def remove_folder(self, folder: Record) -> None:
        self._store.delete(self._folders, folder["name"].casefold())

    def copies(self, folder: str | None = None) -> list[Record]:
        """In order of arrival in the folder."""
        copies = self._store.scan(self._copies)
        if folder is None:
            return copies
        name = self.folder(folder)["name"]
        return sorted((c for c in copies if c["folder"] == name), key=lambda copy: copy["uid"])

    def find(self, id: str) -> Record | None:
        return self._store.get(self._copies, id.strip())

    def copy(self, id: str) -> Record:
        if copy := self.find(id):
            return copy
        raise NotFoundError(f"No message {id[:80]!r}. Take its id from a listing or a search.")

    def message(self, copy: Record) -> Record:
        message = self._store.get(MESSAGES, copy["message"])
        assert message is not None, "a message outlives its copies"
        return message

    def time(self, copy: Record) -> datetime:
        return self._world.when(self.message(copy)["stamp"])

    def add(
        self, message: str, folder: str, flags: Iterable[str] = (), bcc: Iterable[Contact] = ()
    ) -> Record:
        id = new_id(self._world) if self.find(message) else message
        copy = {"id": id, "message": message, "flags": sorted(flags), "bcc": list(bcc)}
        return self._place(copy, folder)

    def move(self, copy: Record, folder: str) -> Record:
        self._count_out(copy)
        return self._place(copy, folder)

    def set_flags(self, copy: Record, flags: Iterable[str]) -> Record:
        changed = {**copy, "flags": sorted(set(flags))}
        self._store.put(self._copies, copy["id"], changed)
        return changed

    def remove(self, copy: Record) -> None:
        self._count_out(copy)
        self._store.delete(self._copies, copy["id"])

    def _place(self, copy: Record, name: str) -> Record:
        folder = self.folder(name)
        uid = folder["next_uid"]
        self._put_folder({**folder, "next_uid": uid + 1, "count": folder["count"] + 1})
        placed = {**copy, "folder": folder["name"], "uid": uid}
        self._store.put(self._copies, copy["id"], placed)
        return placed

    def _count_out(self, copy: Record) -> None:
        folder = self.folder(copy["folder"])
        self._put_folder({**folder, "count": folder["count"] - 1})

    def _put_folder(self, folder: Record) -> None:
        self._store.put(self._folders, folder["name"].casefold(), folder)
