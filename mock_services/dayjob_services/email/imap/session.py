"""One client's conversation: its state, and the reply to each whole command."""

import re
import traceback
from base64 import b64decode
from collections.abc import Iterator

from dayjob_services.core import (
    NotFoundError,
    RateLimitedError,
    ServiceError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
    answer_for,
    decode_text,
)
from dayjob_services.core.addresses import reply_text
from dayjob_services.email.imap.folders import FolderCommands
from dayjob_services.email.imap.messages import MessageCommands, Replies
from dayjob_services.email.imap.selection import Selection
from dayjob_services.email.imap.syntax import SYSTEM_FLAGS, BadCommandError, Words, words_of
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.storage import SEEN

CAPABILITY = b"CAPABILITY IMAP4rev1 AUTH=PLAIN SASL-IR LITERAL+ UIDPLUS MOVE UNSELECT NAMESPACE ID"

_TAG = re.compile(rb'[^\x00-\x20\x7f-\xff(){%*"\\+]{1,64}(?=[ \r\n])')
_FIXED_REPLIES = {
    "CAPABILITY": [b"* " + CAPABILITY],
    "NOOP": [],
    "CHECK": [],
    "ID": [b'* ID ("name" "dayjob")'],
    "NAMESPACE": [b'* NAMESPACE (("" "/")) NIL NIL'],
}
_ON_FOLDERS = ("LIST", "LSUB", "SUBSCRIBE", "STATUS", "APPEND", "CREATE", "RENAME", "DELETE")
_ON_MESSAGES = ("SEARCH", "FETCH", "STORE", "COPY", "MOVE", "EXPUNGE")
_ON_SELECTION = ("SELECT", "EXAMINE", "CLOSE", "UNSELECT")
# While these run, the client's sequence numbers must not shift.
_KEEP_NUMBERS = ("SEARCH", "FETCH", "STORE")
_CODES = {
    RateLimitedError: "LIMIT",
    UnavailableError: "UNAVAILABLE",
    TooLargeError: "LIMIT",
    ServiceError: None,
}
_JOURNALLED_BYTES = 1_000


class Session:
    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox, self._world = mailbox, mailbox.world
        self._logged_in = False
        self._selection: Selection | None = None
        self.ended = False

    def replies(self, command: bytes) -> Iterator[bytes]:
        """Lines without their ends. They are made one at a time, because mail can be large."""
        tag, start = _TAG.match(command), len(self._world.journal)
        try:
            if not tag:
                raise BadCommandError("A command starts with a tag, as in: a1 NOOP.")
            words = words_of(command[tag.end() :])
            name, code = words.text("name").upper(), ""
            for reply in self._run(name, words, command[tag.end() :]):
                if isinstance(reply, str):
                    code = f"[{reply}] "
                else:
                    yield reply
            if self._selection and self._selection.exists and name not in _KEEP_NUMBERS:
                yield from self._selection.news()
            yield tag[0] + f" OK {code}{name} completed".encode()
        except ServiceError as error:
            yield self.refusal(command, error, journalled=self._world.refused_since(start))
        except Exception:
            self._world.defects.append(traceback.format_exc())
            yield (tag[0] if tag else b"*") + b" NO [SERVERBUG] The service failed on this command."

    def refusal(self, command: bytes, error: ServiceError, *, journalled: bool = False) -> bytes:
        tag = _TAG.match(command)
        untagged = command[tag.end() :] if tag else command
        if not journalled:
            self._world.note("email", "request", {"command": _excerpt(untagged)}, str(error))
        status = "BAD" if isinstance(error, BadCommandError) else "NO"
        code = error.code or answer_for(error, _CODES)
        if code == "NONEXISTENT" and re.match(rb"(?i) +(UID +)?(APPEND|COPY|MOVE) ", untagged):
            code = "TRYCREATE"
        text = f" {status} [{code}] " if code else f" {status} "
        return (tag[0] if tag else b"*") + (text + reply_text(error)).encode()

    def _run(self, name: str, words: Words, command: bytes) -> Replies:
        if name in _FIXED_REPLIES:
            return iter(_FIXED_REPLIES[name])
        if name == "LOGOUT":
            self.ended, self._selection = True, None
            return iter([b"* BYE Logging out"])
        if name in ("LOGIN", "AUTHENTICATE"):
            return self._login(name, words)
        if by_uid := name == "UID":
            name = words.text("name").upper()
        if name not in _ON_MESSAGES + (() if by_uid else _ON_FOLDERS + _ON_SELECTION):
            raise BadCommandError(f"This server does not support {name[:40]!r}.")
        if not self._logged_in:
            raise BadCommandError(f"{name} needs a LOGIN first.")
        if name in ("SELECT", "EXAMINE"):
            return self._select(words, read_only=name == "EXAMINE")
        commands: object = FolderCommands(self._mailbox)
        if name not in _ON_FOLDERS:
            if self._selection is None:
                raise BadCommandError(f"{name} needs a folder. SELECT one first.")
            if name in _ON_SELECTION:
                return self._leave(self._selection, expunge=name == "CLOSE")
            if not self._selection.exists:
                raise NotFoundError(f"{self._selection.name} is gone. SELECT another folder.")
            excerpt = _excerpt(command)
            commands = MessageCommands(self._mailbox, self._selection, excerpt, by_uid=by_uid)
        replies: Replies = getattr(commands, name.lower())(words)
        return replies

    def _login(self, name: str, words: Words) -> Replies:
        user = words.text("user") if name == "LOGIN" else _plain_user(words)
        if name == "LOGIN":
            words.text("password")
        self._mailbox.login(user)
        self._logged_in = True
        yield CAPABILITY.decode()

    def _select(self, words: Words, *, read_only: bool) -> Replies:
        self._selection = None
        name = words.folder()
        words.end()
        copies, folder = self._mailbox.search(name), self._mailbox.storage.folder(name)
        self._selection = Selection(self._mailbox.storage, folder, copies, read_only=read_only)
        flags = " ".join(SYSTEM_FLAGS).encode()
        yield b"* FLAGS (%s)" % flags
        yield b"* %d EXISTS" % len(copies)
        yield b"* 0 RECENT"
        if unread := [n for n, copy in enumerate(copies, 1) if SEEN not in copy["flags"]]:
            yield b"* OK [UNSEEN %d] First unread" % unread[0]
        yield b"* OK [PERMANENTFLAGS (%s)] Kept" % (b"" if read_only else flags + b" \\*")
        yield b"* OK [UIDVALIDITY %d] UIDs valid" % folder["validity"]
        yield b"* OK [UIDNEXT %d] Next UID" % folder["next_uid"]
        yield "READ-ONLY" if read_only else "READ-WRITE"

    def _leave(self, selection: Selection, *, expunge: bool) -> Replies:
        if expunge and not selection.read_only:
            MessageCommands(self._mailbox, selection, "CLOSE").expunge(Words(()))
        self._selection = None
        return iter(())


def _excerpt(command: bytes) -> str:
    return decode_text(command[:_JOURNALLED_BYTES]).strip()


def _plain_user(words: Words) -> str:
    if words.text("mechanism").upper() != "PLAIN":
        raise UnsupportedError("Use LOGIN or AUTHENTICATE PLAIN.", code="CANNOT")
    try:
        acting_for, user, _ = b64decode(words.text("credentials")).decode().split("\0")
    except ValueError:
        raise BadCommandError("The credentials are not SASL PLAIN in base64.") from None
    return acting_for or user
