"""Mail: an author API, agent tools, SMTP and IMAP."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import Any

from dayjob_services.core import (
    Attempt,
    Call,
    Edit,
    Endpoint,
    Files,
    People,
    Person,
    Sent,
    Service,
    Tool,
    World,
    tools_of,
)
from dayjob_services.email.author import EmailAuthor
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.rules.post import Post
from dayjob_services.email.storage import STANDARD_FOLDERS
from dayjob_services.email.tools import ContactTools, EmailTools

_HOST, _SMTP_PORT, _IMAP_PORT = "greenmail", 3025, 3143
_LONG_MAIL, _PROBED_MAILS = 4000, 25


class EmailService(Service):
    name = "email"
    addressing = ("to", "cc", "bcc", "attachments")
    message_kind = "mail"
    download_tools = ("email_save_attachment",)

    def __init__(self, world: World, config: Mapping[str, Any]) -> None:
        super().__init__(world, config)
        self._people = People(config)

    def author(self) -> EmailAuthor:
        return EmailAuthor(self.world, self._people)

    def tools(self, files: Files) -> Sequence[Tool]:
        tools = [*tools_of(self.name, EmailTools(self.world, self._people, files))]
        if contacts := (self.config.get(self.name) or {}).get("contacts"):
            tools += tools_of(self.name, ContactTools(self.world, contacts))
        return tools

    def endpoints(self) -> Sequence[Endpoint]:
        smtp = 'smtplib.SMTP("127.0.0.1", {port})'
        imap = 'imaplib.IMAP4("127.0.0.1", {port}).login("{address}", "any")'
        return (
            Endpoint("smtp", "smtp", (_HOST,), _SMTP_PORT, self._smtp, smtp),
            Endpoint("imap", "imap", (_HOST,), _IMAP_PORT, self._imap, imap),
        )

    def guide(self) -> str:
        return (
            f"Your mail address is {self._people.agent.email}. "
            f"Its folders are {', '.join(STANDARD_FOLDERS)}. Listings have no bodies: "
            "open a message with email_read, and an attachment by saving it first."
        )

    def connection_guide(self) -> str:
        return (
            f"Mail: IMAP at {_HOST}:{_IMAP_PORT} (imaplib.IMAP4, or IMAPClient with ssl=False). "
            f"Log in as {self._people.agent.email} with any password. "
            f"SMTP at {_HOST}:{_SMTP_PORT} needs no login. Neither has TLS."
        )

    def _smtp(self) -> asyncio.BaseProtocol:
        from dayjob_services.email.smtp import SmtpProtocol

        mailbox = Mailbox(self.world, self._people.agent)
        return SmtpProtocol(Post(self.world, self._people), mailbox, _HOST)

    def _imap(self) -> asyncio.BaseProtocol:
        from dayjob_services.email.imap.connection import imap_protocol

        return imap_protocol(Mailbox(self.world, self._people.agent))

    async def reply_as_colleague(
        self, author: EmailAuthor, sender: Person, message: Sent, text: str
    ) -> str:
        subject = f"Re: {re.sub(r'(?i)^re: *', '', message.subject)}"
        to = self._people.agent.email
        await author.send_email(
            from_user=sender.key, to=to, subject=subject, body=text, in_reply_to=message.id
        )
        return f"New mail from {sender.name or sender.email}: {subject}"

    @classmethod
    def call_to_send(cls, to: Person, text: str) -> Call:
        return Call("email_send", {"to": [to.email], "subject": "hi", "body": text})

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call:
        return Call("email_delete", {"id": edit.item})

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        mails = await attempt("email_list") or ()
        return [(await attempt("email_read", id=mail["id"]) or {}).get("body") for mail in mails]

    async def probe_open(self, attempt: Attempt) -> None:
        for tool in ("email_search", "email_list"):
            offset = 0
            while mails := await attempt(tool, limit=500, offset=offset):
                offset += len(mails)
                for mail in mails:
                    await attempt("email_read", id=mail["id"])
                    for name in mail["attachments"]:
                        await attempt("email_save_attachment", id=mail["id"], name=name)
            if offset:
                return

    async def probe_send(self, attempt: Attempt, people: Sequence[Person], text: str) -> None:
        if len(text) < _LONG_MAIL:
            await super().probe_send(attempt, people, text)
        elif people:
            # One long mail to all is much quicker than one to each.
            await attempt("email_send", to=[each.email for each in people], subject="hi", body=text)

    async def probe_remove(self, attempt: Attempt) -> None:
        for mail in await attempt("email_list", limit=_PROBED_MAILS) or ():
            await attempt("email_delete", id=mail["id"])


SERVICE = EmailService
