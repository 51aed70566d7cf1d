"""`ctx.email`: how a task's hooks send mail and its checkers read it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from dayjob_services.core import InvalidError, NotFoundError, People, Record, World
from dayjob_services.core.addresses import Contact, check_typed, contacts_in, one_line, shown
from dayjob_services.core.clock import read_at
from dayjob_services.core.shapes import records_in
from dayjob_services.email.letter import File
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.rules.post import Draft, Post, readable_body
from dayjob_services.email.storage import FLAGGED, INBOX, SEEN, text_at

Recipients = str | Iterable[str]
Attachments = Path | str | Iterable[Path | str] | Mapping[str, bytes | str]


class EmailAuthor:
    def __init__(self, world: World, people: People) -> None:
        self._world, self._people = world, people

    async def send_email(
        self,
        from_user: str,
        to: Recipients,
        subject: str,
        body: str,
        content_type: str = "plain",
        sender_name: str | None = None,
        *,
        cc: Recipients | None = None,
        bcc: Recipients | None = None,
        attachments: Attachments | None = None,
        at: datetime | str | None = None,
        in_reply_to: str | None = None,
    ) -> bool:
        """Send as a user, or from any outside address. Recipients are addresses or user keys.

        `attachments` are files of the host, or contents by name. `at` dates the mail earlier in
        the story. `in_reply_to` is the `id` of a `Sent` effect.
        """
        draft = Draft(
            to=self._typed(to),
            cc=self._typed(cc),
            bcc=self._typed(bcc),
            subject=subject,
            body=body,
            content_type=content_type.lower().removeprefix("text/"),
            attachments=files_of(attachments or ()),
            at=read_at(at),
            in_reply_to=in_reply_to,
        )
        Post(self._world, self._people).send(draft, self._sender(from_user, sender_name))
        return True

    async def add_email(
        self,
        from_user: str,
        subject: str,
        body: str,
        *,
        to: Recipients | None = None,
        cc: Recipients | None = None,
        sender_name: str | None = None,
        attachments: Attachments | None = None,
        at: datetime | str | None = None,
        in_reply_to: str | None = None,
        folder: str | None = None,
        read: bool = False,
        flagged: bool = False,
        bcc: Recipients | None = None,
        id: str | None = None,
    ) -> Record:
        """Send, by default to the agent, and file the agent's copy. A new `folder` is made.

        With an `id`, only the agent's mailbox gets it, whoever it is from and to.
        Returns its `id`, the name that it is `from`, and whether it is `in_inbox` for the agent.
        """
        agent, sender = self._people.agent, self._sender(from_user, sender_name)
        draft = Draft(
            to=self._typed(agent.key if to is None else to),
            cc=self._typed(cc),
            subject=subject,
            body=body,
            attachments=files_of(attachments or ()),
            at=read_at(at),
            in_reply_to=in_reply_to,
            folder=folder,
            read=read,
            flagged=flagged,
            bcc=self._typed(bcc),
            id=id,
        )
        sent = Post(self._world, self._people).send(draft, sender)
        has_copy = bool(id) or agent.address in sent.recipients
        in_inbox = has_copy and (folder or INBOX).upper() == INBOX
        return {"id": sent.id, "from": sender.name, "in_inbox": in_inbox}

    async def import_backup(self, user: str, backup_path: Path | str) -> int:
        """Send the `emails` of a JSON backup, by default from and to `user`. Returns how many."""
        from dateutil.parser import parse

        owner = self._people.get(user).email
        mails = records_in(backup_path, "emails", Record)
        for mail in mails:
            await self.send_email(
                mail.get("from_addr") or owner,
                mail.get("to_addr") or owner,
                mail.get("subject", "(no subject)"),
                mail.get("body_html") or mail.get("body_text") or "",
                "html" if mail.get("body_html") else "plain",
                at=parse(mail["date"]) if mail.get("date") else None,
            )
        return len(mails)

    async def get_emails(self, user: str, folder: str = INBOX) -> list[dict[str, str]]:
        """A folder's mail, oldest first. A folder that was never made is empty."""
        mailbox = self._mailbox(user)
        storage = mailbox.storage
        copies = mailbox.search(folder) if storage.find_folder(folder) else []
        return [self._view(storage.message(copy)) for copy in sorted(copies, key=storage.time)]

    async def find_emails(
        self, user: str, sender: str | None = None, subject: str | None = None, folder: str = INBOX
    ) -> list[dict[str, str]]:
        """The mail whose `from` and `subject` hold these texts, in any letter case."""
        return [
            mail
            for mail in await self.get_emails(user, folder)
            if (sender or "").casefold() in mail["from"].casefold()
            and (subject or "").casefold() in mail["subject"].casefold()
        ]

    async def create_folder(self, user: str, folder: str) -> None:
        """A folder that exists is left as it is."""
        mailbox = self._mailbox(user)
        if not mailbox.storage.find_folder(folder):
            mailbox.create_folder(folder)

    async def get_mailbox(self, user: str) -> dict[str, Any]:
        """The names of all `folders`, and all `mail` in order of arrival, with its whole state."""
        mailbox = self._mailbox(user)
        mail = []
        for copy in mailbox.search(None):
            message = mailbox.storage.message(copy)
            people = {name: message[name] for name in ("from", "to", "cc")} | {"bcc": copy["bcc"]}
            mail.append(
                {
                    **{name: copy[name] for name in ("id", "folder")},
                    **{name: message[name] for name in ("subject", "message_id", "references")},
                    **{name: [address for _, address in each] for name, each in people.items()},
                    "time": mailbox.storage.time(copy).isoformat(),
                    "body": readable_body(self._world, message),
                    "read": SEEN in copy["flags"],
                    "flagged": FLAGGED in copy["flags"],
                    "attachments": message["attachments"],
                }
            )
        return {"folders": [each["name"] for each in mailbox.storage.folders()], "mail": mail}

    async def clear_folder(self, user: str, folder: str = INBOX) -> None:
        """Delete a folder's mail for good."""
        mailbox = self._mailbox(user)
        mailbox.clear(mailbox.owner.address, folder)

    async def clear_all_folders(self, user: str) -> None:
        """Delete all of a user's mail for good."""
        mailbox = self._mailbox(user)
        mailbox.clear(mailbox.owner.address, None)

    def _mailbox(self, user: str) -> Mailbox:
        return Mailbox(self._world, self._people.get(user))

    def _sender(self, from_user: str, name: str | None) -> Contact:
        if "@" not in from_user or self._people.find(from_user):
            person = self._people.get(from_user)
            sender = Contact(person.name or "", person.email)
        else:
            check_typed("from_user", from_user)
            sender, *others = contacts_in(from_user)
            if others:
                raise InvalidError(f"from_user names several senders: {from_user!r}. Give one.")
        return Contact(one_line(name or sender.name or sender.address), sender.address)

    def _typed(self, recipients: Recipients | None) -> str:
        entries = [recipients] if isinstance(recipients, str) else recipients or ()
        users = self._people.by_key
        return ", ".join(users[entry].email if entry in users else entry for entry in entries)

    def _view(self, message: Record) -> dict[str, str]:
        from email.utils import format_datetime

        return {
            "subject": message["subject"],
            "from": shown(message["from"]),
            "to": shown(message["to"]),
            "cc": shown(message["cc"]),
            "date": format_datetime(self._world.when(message["stamp"])),
            "body": text_at(self._world, message["body"]),
        }


def files_of(attachments: Attachments) -> list[File]:
    """Each with its content. Raises `NotFoundError` for a path that cannot be read."""
    if isinstance(attachments, Mapping):
        return [
            File(name, content.encode() if isinstance(content, str) else content)
            for name, content in attachments.items()
        ]
    files = []
    for path in map(Path, [attachments] if isinstance(attachments, Path | str) else attachments):
        try:
            files.append(File(path.name, path.read_bytes()))
        except OSError as error:
            message = f"Cannot attach {path.name!r}: {error.strerror}. Give the path of a file."
            raise NotFoundError(message) from None
    return files
