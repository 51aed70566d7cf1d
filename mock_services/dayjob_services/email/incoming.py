"""Read a MIME message that a client wrote, once, into the fields that records keep."""

import codecs
import re
from contextlib import suppress
from datetime import datetime
from email.policy import default
from email.utils import format_datetime

from dayjob_services.core import ServiceError, decode_text, encode_text
from dayjob_services.core.addresses import Contact, contacts_in, one_line, shown
from dayjob_services.email.letter import Letter
from dayjob_services.email.markup import text_of_html
from dayjob_services.email.parts import Part, header_of, parse, unfolded, with_crlf
from dayjob_services.email.rendering import address_header

_PACKING_HEADER = re.compile(r"mime-version|content-(type|transfer-encoding|disposition|id)", re.I)
_LETTER_HEADER = re.compile(
    r"from|sender|to|cc|reply-to|subject|date|message-id|in-reply-to|references", re.I
)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_PREAMBLE = "This is a multi-part message in MIME format."
# Mail that says ASCII is often UTF-8. The other two are not charsets, and take quadratic time.
_READ_AS_UTF8 = ("ascii", "idna", "punycode")


def completed(mime: bytes, sender: Contact, now: datetime, message_id: str) -> bytes:
    """Add the headers that a submission server adds where they are missing."""
    mime = with_crlf(mime)
    header = header_of(mime)
    added = {"From": address_header([sender]), "Date": format_datetime(now)}
    lines = "".join(
        f"{name}: {value}\r\n"
        for name, value in {**added, "Message-ID": message_id}.items()
        if not re.search(rb"(?im)^%s:" % name.encode(), header)
    )
    head = lines.encode() + header
    blank_line = b"" if head.endswith(b"\r\n\r\n") else b"\r\n"
    return head + blank_line + mime[len(header) :]


def letter_from(mime: bytes) -> Letter:
    mime = with_crlf(mime)
    letter = _letter(parse(mime))
    letter.mime = mime
    return letter


def open_attached_mail(letter: Letter) -> None:
    """Count what a typed letter's `.eml` files hold, as if they had come as MIME parts."""
    for file in letter.files:
        if file.name.lower().endswith(".eml"):
            with suppress(ServiceError):
                letter.text += "\n" + _enclose(letter, letter_from(file.content))


def decoded(value: str) -> str:
    """A header's text with its encoded words read."""
    if "=?" in value:
        with suppress(ValueError, LookupError):
            value = str(default.header_factory("Subject", value))
    return one_line(value)


def _letter(root: Part) -> Letter:
    letter = Letter(
        authors=_contacts(root, "From"),
        on_behalf=_contacts(root, "Sender", "Resent-From", "Resent-Sender"),
        to=_contacts(root, "To"),
        cc=_contacts(root, "Cc"),
        reply_to=_contacts(root, "Reply-To"),
        subject=decoded(root.value("Subject")),
        message_id="".join(_MESSAGE_ID.findall(root.value("Message-ID"))[:1]),
        references=_MESSAGE_ID.findall(root.value("References") or root.value("In-Reply-To")),
    )
    texts: list[str] = []
    remarks: list[str] = []
    bodies: dict[str, list[str]] = {"plain": [], "html": []}
    for part in _walk(root):
        remarks += _unusual_headers(part, is_root=part is root)
        name = part.disposition_parameters.get("filename") or part.parameters.get("name")
        attached = name or part.fields.get_content_disposition() == "attachment"
        if part.children:
            remarks.append(decode_text(part.margins).replace(_PREAMBLE, "").strip())
        elif part.message:
            remarks.append(_enclose(letter, _letter(part.message)))
            letter.attach(decoded(name or "message.eml"), part.content())
        elif attached or not part.media_type.startswith("text/"):
            letter.attach(decoded(name or ""), part.content())
        else:
            kind, text = "html" if part.media_type == "text/html" else "plain", _text(part)
            bodies[kind].append(text)
            texts.append(text_of_html(text) if kind == "html" else text)
    if bodies["html"] and not "".join(bodies["plain"]).strip():
        letter.body_type = "html"
    letter.body = "\n".join(bodies[letter.body_type])
    letter.text = "\n".join(filter(None, texts + remarks))
    return letter


def _enclose(letter: Letter, inner: Letter) -> str:
    """Note an attached mail's files, and return its text."""
    letter.enclosed += inner.files + inner.enclosed
    people = shown(inner.authors + inner.on_behalf + inner.to + inner.cc + inner.reply_to)
    return "\n".join(filter(None, [people, inner.subject, inner.text]))


def _walk(part: Part) -> list[Part]:
    return [part, *(each for child in part.children for each in _walk(child))]


def _contacts(part: Part, *headers: str) -> list[Contact]:
    found = [contact for header in headers for contact in contacts_in(part.value(header))]
    return [Contact(decoded(name), address) for name, address in found]


def _unusual_headers(part: Part, *, is_root: bool) -> list[str]:
    return [
        f"{name}: {decoded(unfolded(value))}"
        for name, value in part.fields.items()
        if not (_PACKING_HEADER.fullmatch(name) or (is_root and _LETTER_HEADER.fullmatch(name)))
    ]


def _text(part: Part) -> str:
    content = part.content()
    try:
        charset = codecs.lookup(part.parameters.get("charset", "ascii")).name
        text = content.decode("utf-8" if charset in _READ_AS_UTF8 else charset, "replace")
    except (LookupError, ValueError):
        text = decode_text(content)
    return encode_text(text.replace("\r\n", "\n")).decode()
