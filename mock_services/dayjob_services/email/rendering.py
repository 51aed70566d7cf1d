"""The MIME bytes of a stored message.

One that was typed is rendered only when IMAP asks. That keeps sending cheap, and lets its Date
follow a stamp that was still open when a hook sent it.
"""

import re
from base64 import encodebytes
from collections.abc import Iterable
from email.header import Header
from email.utils import encode_rfc2231, format_datetime

from dayjob_services.core import Record, World
from dayjob_services.core.addresses import Contact
from dayjob_services.core.media_types import media_type_of
from dayjob_services.email.parts import with_crlf

_NEEDS_ENCODING = re.compile(rb"[^\t\n -~]|^[^\n]{999}", re.MULTILINE)


def mime_of(world: World, message: Record) -> bytes:
    if message["mime"]:
        return world.blobs.get(message["mime"])
    headers = {
        "From": address_header(message["from"]),
        "To": address_header(message["to"]),
        "Cc": address_header(message["cc"]),
        "Subject": _encoded(message["subject"]),
        "Date": format_datetime(world.when(message["stamp"])),
        "Message-ID": message["message_id"],
        "In-Reply-To": "".join(message["references"][-1:]),
        "References": "\n ".join(message["references"]),
        "MIME-Version": "1.0",
    }
    head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value).encode()
    body = _text_part(world.blobs.get(message["body"]), message["body_type"])
    if files := message["attachments"]:
        # The body cannot hold its own digest, and base64 has no underscore.
        boundary = f"=_{message['body'][:32]}".encode()
        parts = [body, *(_file_part(f["name"], world.blobs.get(f["digest"])) for f in files)]
        head += b'Content-Type: multipart/mixed; boundary="%s"\n\n' % boundary
        body = b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts)
        body += b"--%s--\n" % boundary
    return with_crlf(head + body)


def address_header(contacts: Iterable[Iterable[str]]) -> str:
    entries = [
        str(Contact(name, address)) if _is_literal(name) else f"{_encoded(name)} <{address}>"
        for name, address in contacts
    ]
    return (", " if sum(map(len, entries)) < 500 else ",\n ").join(entries)


def _is_literal(text: str) -> bool:
    return text.isascii() and "=?" not in text and len(text) < 900


def _encoded(text: str) -> str:
    return text if _is_literal(text) else Header(text, "utf-8", header_name="Subject").encode()


def _text_part(text: bytes, subtype: str) -> bytes:
    encoding = "base64" if _NEEDS_ENCODING.search(text) else "7bit"
    head = f'Content-Type: text/{subtype}; charset="utf-8"\nContent-Transfer-Encoding: {encoding}'
    return head.encode() + b"\n\n" + (encodebytes(text) if encoding == "base64" else text)


def _file_part(name: str, content: bytes) -> bytes:
    simple = _is_literal(name) and '"' not in name
    filename = f'filename="{name}"' if simple else f"filename*={encode_rfc2231(name, 'utf-8')}"
    head = (
        f"Content-Type: {media_type_of(name)}\n"
        f"Content-Disposition: attachment; {filename}\nContent-Transfer-Encoding: base64\n\n"
    )
    return head.encode() + encodebytes(content)
