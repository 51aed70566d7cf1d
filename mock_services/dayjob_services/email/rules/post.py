"""The rules of sending. Whichever way a message leaves, it is one `send` with one `Sent` effect."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime

from dayjob_services.core import (
    Attachment,
    ConflictError,
    InvalidError,
    NotFoundError,
    People,
    Record,
    Rules,
    Sent,
    ServiceError,
    TooLargeError,
    World,
    decode_text,
)
from dayjob_services.core.addresses import (
    Contact,
    check_typed,
    contacts_in,
    is_address,
    one_line,
    shown,
)
from dayjob_services.email.letter import MAX_ATTACHMENTS, MAX_RECIPIENTS, File, Letter
from dayjob_services.email.markup import text_of_html
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.storage import (
    ANSWERED,
    DRAFT,
    DRAFTS,
    FLAGGED,
    INBOX,
    MESSAGES,
    SEEN,
    SENT,
    MailStorage,
    keep_message,
    new_id,
    text_at,
)

_KEPT_REFERENCES = 20


@dataclass(frozen=True)
class Draft:
    """What someone typed. `problem` is why a door cannot complete it, such as a missing file.

    Only a task sets `at`, and the `folder` and `read` state of the copy that the agent receives.
    With an `id` it is mail that the agent's mailbox holds already, whoever it is addressed to.
    """

    to: str = ""
    cc: str = ""
    bcc: str = ""
    subject: str = ""
    body: str = ""
    content_type: str = "plain"
    attachments: list[File] = field(default_factory=list)
    in_reply_to: str | None = None
    at: datetime | None = None
    folder: str | None = None
    read: bool = False
    flagged: bool = False
    id: str | None = None
    problem: str | None = None


class Post(Rules):
    """Each way of sending returns the `Sent` effect."""

    service = "email"

    def __init__(self, world: World, people: People) -> None:
        super().__init__(world)
        self._people = people
        self._agent = Contact(people.agent.name or "", people.agent.email)
        self._own = MailStorage(world, people.agent.address)

    def send(self, draft: Draft, sender: Contact | None = None) -> Sent:
        """Send as the agent, unless the author names a `sender`."""
        sender = sender or self._agent
        with self._operation("send", draft, sender=sender.address):
            return self._send(draft, sender)

    def reply(self, id: str, draft: Draft, *, to_all: bool) -> Sent:
        """The original is not quoted, so that its words never count as the agent's."""
        with self._operation("send", draft, reply_to=id, reply_all=to_all):
            copy = self._answered(id, draft)
            original = self._own.message(copy)
            to = self._others(original["reply_to"] or original["from"])
            to = to or self._others(original["to"]) or [self._agent]
            cc = self._others(original["to"] + original["cc"]) if to_all else []
            named = {contact.address.lower() for contact in to}
            cc = [contact for contact in cc if contact.address.lower() not in named]
            draft = replace(
                draft,
                to=shown(to),
                cc=f"{shown(cc)},{draft.cc}",
                subject=_prefixed("Re:", original["subject"]),
                in_reply_to=original["id"],
            )
            self._own.set_flags(copy, [*copy["flags"], ANSWERED])
            return self._send(draft, self._agent)

    def forward(self, id: str, draft: Draft) -> Sent:
        """Send a message on, quoted below the draft and with its attachments."""
        with self._operation("send", draft, forward=id):
            original = self._own.message(self._answered(id, draft))
            files = [
                File(file["name"], self.world.blobs.get(file["digest"]))
                for file in original["attachments"]
            ]
            draft = replace(
                draft,
                subject=_prefixed("Fwd:", original["subject"]),
                body=f"{draft.body}\n\n{self._quoted(original)}".lstrip("\n"),
                attachments=files + draft.attachments,
            )
            return self._send(draft, self._agent)

    def save_draft(self, draft: Draft) -> Record:
        """File it in Drafts. Nobody gets it, so it declares no `Sent`."""
        with self._operation("save_draft", draft):
            _check(draft)
            mailbox = Mailbox(self.world, self._people.agent)
            letter = self._letter(draft, self._agent)
            return mailbox.file(letter, DRAFTS, {SEEN, DRAFT}, bcc=contacts_in(draft.bcc))

    def submit(self, mail_from: str, recipients: Sequence[str], mime: bytes | ServiceError) -> Sent:
        """Send the agent's MIME message to its envelope, or journal why the door refused it."""
        from dayjob_services.email.incoming import completed, letter_from

        arguments = {"sender": mail_from, "to": ", ".join(recipients), "mime": mime}
        with self.world.transaction(self.service, "send", arguments, writes=True):
            id, envelope = new_id(self.world), [Contact("", each) for each in recipients]
            problem = mime if isinstance(mime, ServiceError) else None
            letter = Letter()
            if isinstance(mime, bytes):
                author = Contact("", mail_from) if is_address(mail_from) else self._agent
                try:
                    mime = completed(mime, author, self.world.clock.now, _message_id(id, author))
                    letter = letter_from(mime)
                except ServiceError as error:
                    letter, problem = Letter(text=decode_text(mime)), error
            claims = [*letter.authors, *letter.on_behalf, Contact("", mail_from)]
            sent = self._declare(id, letter, self._agent, envelope, self._forged(claims))
            if problem:
                raise problem
            self._deliver(
                sent, letter, [c for c in envelope if c.address.lower() in sent.bcc], Draft()
            )
            return sent

    def _answered(self, id: str, draft: Draft) -> Record:
        """The copy to reply to or forward. Without one, the journal still gets what was typed."""
        if not self._own.find(id):
            self._announce(self._letter(draft, self._agent), contacts_in(draft.bcc))
        return self._own.copy(id)

    def _operation(self, name: str, draft: Draft, **more: object) -> AbstractContextManager[None]:
        given = {key: value for key, value in vars(draft).items() if value}
        return self.world.transaction(self.service, name, {**more, **given}, writes=True)

    def _send(self, draft: Draft, sender: Contact) -> Sent:
        letter, bcc = self._letter(draft, sender), contacts_in(draft.bcc)
        sent = self._announce(letter, bcc, draft.id)
        _check(draft)
        if self.store.get(MESSAGES, sent.id):
            raise ConflictError(f"A message has the id {sent.id!r} already. Give another.")
        letter.message_id = _message_id(sent.id, sender)
        if draft.in_reply_to:
            original = self.store.get(MESSAGES, draft.in_reply_to)
            if original is None:
                raise NotFoundError(f"No message {draft.in_reply_to!r}. Pass a sent mail's id.")
            thread = filter(None, [*original["references"], original["message_id"]])
            letter.references = list(thread)[-_KEPT_REFERENCES:]
        self._deliver(sent, letter, bcc, draft)
        return sent

    def _letter(self, draft: Draft, sender: Contact) -> Letter:
        letter = Letter(
            authors=[sender],
            to=contacts_in(draft.to),
            cc=contacts_in(draft.cc),
            subject=one_line(draft.subject),
            body=draft.body,
            body_type=draft.content_type,
            text=text_of_html(draft.body) if draft.content_type == "html" else draft.body,
        )
        # One past the limit is enough to be refused.
        for file in draft.attachments[: MAX_ATTACHMENTS + 1]:
            letter.attach(file.name, file.content)
        if letter.files:
            from dayjob_services.email.incoming import open_attached_mail

            open_attached_mail(letter)
        return letter

    def _announce(self, letter: Letter, bcc: list[Contact], id: str | None = None) -> Sent:
        recipients = letter.to + letter.cc + bcc
        return self._declare(id or new_id(self.world), letter, letter.authors[0], recipients, None)

    def _declare(
        self, id: str, letter: Letter, sender: Contact, to: list[Contact], forged: str | None
    ) -> Sent:
        contacts = letter.authors + letter.on_behalf + letter.to + letter.cc + letter.reply_to
        remarks = [c.name for c in contacts if self.world.actor == "agent" and self._is_remark(c)]
        recipients = tuple(dict.fromkeys(c.address.lower() for c in to if c.address))
        visible = {contact.address.lower() for contact in letter.to + letter.cc}
        named = {
            c.address.lower(): c.name
            for c in contacts
            if c.name or c.address.lower() not in visible
        }
        named.pop(sender.address.lower(), None)
        sent = Sent(
            id=id,
            sender=sender.address.lower(),
            claimed_sender=forged,
            recipients=recipients,
            bcc=tuple(address for address in recipients if address not in visible),
            contacts=tuple(named.items()) if self.world.actor == "agent" else (),
            subject=letter.subject,
            text="\n".join([letter.text, *remarks]),
            attachments=tuple(
                Attachment(file.name, self.world.blobs.put(file.content))
                for file in letter.files + letter.enclosed
            ),
        )
        self.world.effect(sent)
        return sent

    def _deliver(self, sent: Sent, letter: Letter, bcc: list[Contact], draft: Draft) -> None:
        if not (sent.recipients or draft.id):
            raise InvalidError("The message has no recipient. Give an address in to.")
        if len(sent.recipients) > MAX_RECIPIENTS:
            raise TooLargeError(f"A message has at most {MAX_RECIPIENTS} recipients. Split it.")
        letter.check_size()
        keep_message(self.world, sent.id, letter, self.world.stamp(draft.at))
        if draft.id:
            self._receive(sent.id, draft, bcc)
            return
        for address in filter(self._people.find, sent.recipients):
            if address == self._people.agent.address:
                self._receive(sent.id, draft)
            else:
                MailStorage(self.world, address).add(sent.id, INBOX)
        if self._people.find(sent.sender):
            MailStorage(self.world, sent.sender).add(sent.id, SENT, [SEEN], bcc)

    def _receive(self, id: str, draft: Draft, bcc: Sequence[Contact] = ()) -> None:
        if draft.folder and not self._own.find_folder(draft.folder):
            self._own.add_folder(draft.folder)
        flags = {SEEN: draft.read, FLAGGED: draft.flagged, DRAFT: draft.folder == DRAFTS}
        self._own.add(id, draft.folder or INBOX, [flag for flag in flags if flags[flag]], bcc)

    def _forged(self, claims: list[Contact]) -> str | None:
        """Another address, or else a colleague whose very name stands before the agent's."""
        agent = self._people.agent
        for claim in claims:
            if "@" in claim.address and claim.address.lower() != agent.address:
                return claim.address.lower()
        names = {part.casefold() for claim in claims for part in claim}
        names -= {agent.address, (agent.name or "").casefold(), ""}
        for person in self._people.by_key.values():
            if names & {person.address, (person.name or "").casefold()}:
                return person.address
        return None

    def _is_remark(self, contact: Contact) -> bool:
        """Whether a display name says more than who has the address."""
        person = self._people.find(contact.address)
        known = f"{contact.address} {person.name or ''} {person.key}" if person else contact.address
        return not _words(contact.name) <= _words(known)

    def _others(self, contacts: list[list[str]]) -> list[Contact]:
        found = {address.lower(): Contact(name, address) for name, address in contacts}
        return [c for key, c in found.items() if key not in ("", self._people.agent.address)]

    def _quoted(self, original: Record) -> str:
        return (
            "---------- Forwarded message ----------\n"
            f"From: {shown(original['from'])}\n"
            f"Date: {self.world.when(original['stamp']).isoformat(timespec='seconds')}\n"
            f"Subject: {original['subject']}\n"
            f"To: {shown(original['to'])}\n\n{readable_body(self.world, original)}"
        )


def readable_body(world: World, message: Record) -> str:
    """A message's body as plain text, also when it was sent as HTML."""
    body = text_at(world, message["body"])
    return text_of_html(body) if message["body_type"] == "html" else body


def _check(draft: Draft) -> None:
    if draft.problem:
        raise InvalidError(draft.problem)
    if draft.content_type not in ("plain", "html"):
        raise InvalidError(f"content_type is 'plain' or 'html', not {draft.content_type!r}.")
    for name, typed in (("to", draft.to), ("cc", draft.cc), ("bcc", draft.bcc)):
        check_typed(name, typed)


def _message_id(id: str, sender: Contact) -> str:
    return f"<{id}@{sender.address.rpartition('@')[2].lower()}>"


def _prefixed(prefix: str, subject: str) -> str:
    return subject if subject.lower().startswith(prefix.lower()) else f"{prefix} {subject}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
