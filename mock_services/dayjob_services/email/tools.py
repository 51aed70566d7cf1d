"""The agent's mail tools."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import Meta

from dayjob_services.core import (
    Files,
    InvalidError,
    People,
    Record,
    Sent,
    ServiceError,
    World,
    tool,
)
from dayjob_services.core.addresses import shown
from dayjob_services.core.waiting import Slow
from dayjob_services.email.letter import MAX_ATTACHED_BYTES, MAX_ATTACHMENTS, File
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.rules.post import Draft, Post, readable_body
from dayjob_services.email.storage import FLAGGED, INBOX, SEEN, text_at

Texts = str | list[str]
Limit = Annotated[int, Meta(ge=1, le=500)]
Offset = Annotated[int, Meta(ge=0)]
Query = Annotated[str, Meta(max_length=1_000)]


class EmailTools:
    def __init__(self, world: World, people: People, files: Files) -> None:
        self._world, self._files = world, files
        self._mailbox = Mailbox(world, people.agent)
        self._storage = self._mailbox.storage
        self._post = Post(world, people)

    @tool(writes=False)
    def email_list(
        self, folder: str = INBOX, unread_only: bool = False, limit: Limit = 50, offset: Offset = 0
    ) -> list[dict[str, Any]]:
        """List a folder's mail, newest first, without bodies. Use offset after a full page."""
        copies = self._mailbox.search(
            folder,
            lambda copy: not (unread_only and SEEN in copy["flags"]),
            unread_only=unread_only,
        )
        return self._page(copies, limit, offset)

    @tool(writes=False)
    def email_read(self, id: str) -> dict[str, Any]:
        """Read a message, and mark it as read."""
        [copy] = self._mailbox.read([id])
        message = self._storage.message(copy)
        rare = {"reply_to": message["reply_to"], "bcc": copy["bcc"]}
        return {
            **self._summary(copy),
            "cc": shown(message["cc"]),
            **{name: shown(contacts) for name, contacts in rare.items() if contacts},
            "body": readable_body(self._world, message),
        }

    @tool(writes=False)
    def email_search(
        self,
        query: Query = "",
        sender: str = "",
        since: date | None = None,
        before: date | None = None,
        folder: str | None = None,
        limit: Limit = 50,
        offset: Offset = 0,
    ) -> list[dict[str, Any]]:
        """Find mail in all folders, newest first.

        Every word or "quoted phrase" of query must be in its subject, body, addresses or
        attachment names. There are no operators.
        """
        typed = re.findall(r'["“]([^"”]+)["”]|([^\s"“”]+)', query.casefold())
        terms = [" ".join((phrase or word).split()) for phrase, word in typed]

        def fits(copy: Record) -> bool:
            message, day = self._storage.message(copy), self._storage.time(copy).date()
            if day < (since or day) or day >= (before or date.max):
                return False
            if sender.casefold() not in shown(message["from"]).casefold():
                return False
            text = self._searched(message) if terms else ""
            return all(term in text for term in terms)

        asked = {"query": query, "sender": sender, "since": since, "before": before}
        return self._page(self._mailbox.search(folder or None, fits, **asked), limit, offset)

    @tool(writes=True, rehearse=True)
    def email_send(
        self,
        to: Texts,
        subject: str,
        body: str,
        cc: Texts | None = None,
        bcc: Texts | None = None,
        attachments: Texts | None = None,
    ) -> Slow:
        """Send a plain-text mail. attachments are paths of workspace files."""
        draft = self._draft(body, cc, bcc, attachments, to, subject)
        return Slow(lambda: _receipt(self._post.send(draft)))

    @tool(writes=True, rehearse=True)
    def email_reply(
        self,
        id: str,
        body: str,
        reply_all: bool = False,
        cc: Texts | None = None,
        bcc: Texts | None = None,
        attachments: Texts | None = None,
    ) -> Slow:
        """Reply to a message's sender, or to everyone on it. The original is not quoted."""
        draft = self._draft(body, cc, bcc, attachments)
        return Slow(lambda: _receipt(self._post.reply(id, draft, to_all=reply_all)))

    @tool(writes=True, rehearse=True)
    def email_forward(
        self,
        id: str,
        to: Texts,
        body: str = "",
        cc: Texts | None = None,
        bcc: Texts | None = None,
        attachments: Texts | None = None,
    ) -> Slow:
        """Forward a message with its attachments. body goes above it."""
        draft = self._draft(body, cc, bcc, attachments, to)
        return Slow(lambda: _receipt(self._post.forward(id, draft)))

    @tool(writes=True)
    def email_save_draft(
        self,
        to: Texts,
        subject: str,
        body: str,
        cc: Texts | None = None,
        bcc: Texts | None = None,
        attachments: Texts | None = None,
    ) -> dict[str, Any]:
        """Put a mail in Drafts without sending it."""
        draft = self._draft(body, cc, bcc, attachments, to, subject)
        return self._summary(self._post.save_draft(draft))

    @tool(writes=True)
    def email_save_attachment(self, id: str, name: str, path: str = "downloads/") -> dict[str, Any]:
        """Save an attachment in the workspace. A path that ends in / is a folder."""
        file = self._mailbox.read_attachment(id, name)
        if path in ("", ".") or path.endswith("/"):
            path = str(PurePosixPath(path, file["name"]))
        self._files.write(path, self._world.blobs.get(file["digest"]))
        return {"path": path, "size": file["size"]}

    @tool(writes=True, rehearse=True)
    def email_move(self, id: str, folder: str) -> dict[str, Any]:
        """Move a message to a folder. A new name makes a new folder."""
        [copy] = self._mailbox.move([id], folder, create=True)
        return self._summary(copy)

    @tool(writes=True)
    def email_mark(
        self, id: str, read: bool | None = None, flagged: bool | None = None
    ) -> dict[str, Any]:
        """Mark a message as read or unread, flagged or not."""
        if read is None and flagged is None:
            raise InvalidError("email_mark has nothing to do. Give read or flagged.")
        wanted = {SEEN: read, FLAGGED: flagged}
        [copy] = self._mailbox.mark(
            [id],
            add=[flag for flag, on in wanted.items() if on],
            remove=[flag for flag, on in wanted.items() if on is False],
        )
        return self._summary(copy)

    @tool(writes=True, rehearse=True)
    def email_delete(self, id: str) -> dict[str, Any]:
        """Move a message to Trash. One that is already there is deleted for good."""
        self._mailbox.delete([id])
        return {"id": id, "in_trash": self._storage.find(id) is not None}

    def _draft(
        self,
        body: str,
        cc: Texts | None,
        bcc: Texts | None,
        paths: Texts | None,
        to: Texts = "",
        subject: str = "",
    ) -> Draft:
        files: list[File] = []
        problem, size = None, 0
        for path in _listed(paths)[: MAX_ATTACHMENTS + 1]:
            try:
                content = self._files.read(path) if size <= MAX_ATTACHED_BYTES else b""
            except ServiceError as error:
                problem = problem or f"Nothing was sent. {error}"
            else:
                size += len(content)
                files.append(File(PurePosixPath(path).name, content))
        return Draft(
            to=", ".join(_listed(to)),
            cc=", ".join(_listed(cc)),
            bcc=", ".join(_listed(bcc)),
            subject=subject,
            body=body,
            attachments=files,
            problem=problem,
        )

    def _page(self, copies: list[Record], limit: int, offset: int) -> list[dict[str, Any]]:
        newest_first = sorted(copies, key=self._storage.time)[::-1]
        return [self._summary(copy) for copy in newest_first[offset : offset + limit]]

    def _summary(self, copy: Record) -> dict[str, Any]:
        message = self._storage.message(copy)
        return {
            "id": copy["id"],
            "folder": copy["folder"],
            "from": shown(message["from"]),
            "to": shown(message["to"]),
            "subject": message["subject"],
            "date": self._storage.time(copy).isoformat(timespec="seconds"),
            "unread": SEEN not in copy["flags"],
            "flagged": FLAGGED in copy["flags"],
            "attachments": [file["name"] for file in message["attachments"]],
        }

    def _searched(self, message: Record) -> str:
        people = shown(message["from"] + message["to"] + message["cc"])
        names = [file["name"] for file in message["attachments"]]
        text = " ".join([message["subject"], people, *names, text_at(self._world, message["text"])])
        return " ".join(text.casefold().split())


class ContactTools:
    """For a task whose `env_config` gives the agent an address book."""

    def __init__(self, world: World, contacts: list[Record]) -> None:
        self._world, self._contacts = world, contacts

    @tool(writes=False)
    def email_contacts(self, query: Query = "") -> list[Record]:
        """List your contacts and mailing groups, or those whose name or address holds query."""
        self._world.note("email", "contacts", {"query": query})
        return [
            each
            for each in self._contacts
            if query.casefold() in f"{each.get('name', '')} {each.get('email', '')}".casefold()
        ]


def _listed(texts: Texts | None) -> list[str]:
    return [text for text in ([texts] if isinstance(texts, str) else texts or ()) if text]


def _receipt(sent: Sent) -> dict[str, Any]:
    return {"id": sent.id, "recipients": sent.recipients}
