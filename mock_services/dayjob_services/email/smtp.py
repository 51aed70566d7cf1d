"""The SMTP door, on aiosmtpd. Logging in is optional."""

import logging
import re
import traceback
from typing import Any, AnyStr

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, Session, syntax

from dayjob_services.core import (
    InvalidError,
    LostReplyError,
    RateLimitedError,
    ServiceError,
    TooLargeError,
    UnavailableError,
    answer_for,
    decode_text,
    encode_text,
)
from dayjob_services.core.addresses import is_address, reply_text
from dayjob_services.core.waiting import without_blocking
from dayjob_services.email.letter import MAX_MIME_BYTES, MAX_RECIPIENTS
from dayjob_services.email.rules.mailbox import Mailbox
from dayjob_services.email.rules.post import Post

_STATUS = {
    RateLimitedError: "451 4.7.0",
    LostReplyError: "451 4.4.2",
    UnavailableError: "451 4.3.0",
    TooLargeError: "552 5.3.4",
    ServiceError: "554 5.6.0",
}
_BAD_RCPT = ("501 Syntax", "553 5.1.3 Error", "555 RCPT")

# aiosmtpd warns of each login and unknown command, which is the agent's noise, not ours.
logging.getLogger("mail.log").addHandler(logging.NullHandler())


class SmtpProtocol(SMTP):
    # smtplib sends bytes with bare line feeds as they are, which makes a whole message one line.
    line_length_limit = MAX_MIME_BYTES

    def __init__(self, post: Post, mailbox: Mailbox, hostname: str) -> None:
        self._handler = _Handler(post, mailbox)
        self._recipient: str | None = None
        # Without a `hostname`, aiosmtpd would ask DNS for the machine's.
        super().__init__(
            self._handler,
            hostname=hostname,
            ident="dayjob",
            data_size_limit=MAX_MIME_BYTES,
            enable_SMTPUTF8=True,
            auth_require_tls=False,
            authenticator=self._handler.authenticate,
        )

    @syntax("RCPT TO: <address>")
    async def smtp_RCPT(self, arg: str | None) -> None:
        self._recipient = re.sub(r"(?i)^\s*to:\s*<?|>.*", "", arg or "")
        try:
            await super().smtp_RCPT(arg)
        finally:
            self._recipient = None

    async def push(self, status: AnyStr) -> None:
        # aiosmtpd turns an oversized message away without calling the handler.
        if isinstance(status, str) and status.startswith(("552 Error", "500 Line too long")):
            error = TooLargeError(f"A message has at most {MAX_MIME_BYTES >> 20} MB. Split it.")
            envelope = self.envelope or Envelope()
            await super().push(self._handler.submit(envelope, envelope.rcpt_tos, error))
        # So too a recipient that it cannot parse, or one with options.
        elif self._recipient and isinstance(status, str) and status.startswith(_BAD_RCPT):
            refusal = InvalidError(status)
            self._handler.submit(self.envelope or Envelope(), [self._recipient], refusal)
            await super().push(status)
        else:
            await super().push(encode_text(status) if isinstance(status, str) else status)


class _Handler:
    def __init__(self, post: Post, mailbox: Mailbox) -> None:
        self._post, self._mailbox = post, mailbox

    def authenticate(
        self, server: SMTP, session: Session, envelope: Envelope, mechanism: str, login: Any
    ) -> AuthResult:
        try:
            self._mailbox.login(decode_text(login.login))
        except ServiceError as error:
            status = "454 4.7.0" if isinstance(error, UnavailableError) else "535 5.7.8"
            return AuthResult(success=False, handled=False, message=f"{status} {reply_text(error)}")
        return AuthResult(success=True)

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            limit = TooLargeError(f"A message has at most {MAX_RECIPIENTS} recipients. Split it.")
            return self.submit(envelope, [address], limit, "452 4.5.3")
        if not is_address(_valid(address)):
            error = InvalidError(f"{address[:80]!r} is not a mail address. Write name@example.com.")
            return self.submit(envelope, [address], error, "553 5.1.3")
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        # smtplib doubles a dot after a bare line feed too, and aiosmtpd leaves that one in.
        mime = re.sub(rb"\n(?<!\r\n)\.\.", b"\n.", envelope.original_content or b"")
        return await without_blocking(lambda: self.submit(envelope, envelope.rcpt_tos, mime))

    async def handle_exception(self, error: Exception) -> str:
        if not isinstance(error, OSError | EOFError):
            self._mailbox.world.defects.append("".join(traceback.format_exception(error)))
        return "451 4.3.0 The service failed on this command."

    def submit(
        self,
        envelope: Envelope,
        recipients: list[str],
        mime: bytes | ServiceError,
        status: str | None = None,
    ) -> str:
        sender = _valid(envelope.mail_from or "")
        try:
            sent = self._post.submit(sender, [_valid(each) for each in recipients], mime)
        except ServiceError as error:
            return f"{status or answer_for(error, _STATUS)} {reply_text(error)}"
        return f"250 2.0.0 OK: queued as {sent.id}"


def _valid(text: str) -> str:
    return encode_text(text).decode()
