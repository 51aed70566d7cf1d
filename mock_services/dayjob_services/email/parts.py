"""A MIME message as a tree of byte ranges. IMAP needs the exact bytes, which `email` forgets."""

import re
from dataclasses import dataclass, field
from email.message import Message
from email.parser import HeaderParser
from email.utils import collapse_rfc2231_value

from dayjob_services.core import InvalidError, TooLargeError, decode_text, encode_text

MAX_PARTS = 500
MAX_DEPTH = 20
MAX_HEADER_BYTES = 256 * 2**10
# The standard library takes quadratic time over the parameters of one header.
MAX_CONTENT_HEADER_CHARACTERS = 4_096

# The start of the first line that is neither a field nor the continuation of one.
_HEADER_END = re.compile(rb"(?:\A|\n(?![ \t]))(?![!-9;-~]++:)(?:\r\n)?")


@dataclass
class Part:
    """`header` includes its blank line. A multipart has `children`, an attached mail `message`."""

    header: bytes
    body: bytes
    fields: Message
    parameters: dict[str, str]
    disposition_parameters: dict[str, str]
    children: list["Part"] = field(default_factory=list)
    margins: bytes = b""
    message: "Part | None" = None

    @property
    def media_type(self) -> str:
        declared = self.fields.get_content_type()
        return "text/plain" if declared.startswith("multipart/") and not self.children else declared

    @property
    def encoding(self) -> str:
        return self.value("Content-Transfer-Encoding").lower() or "7bit"

    def value(self, name: str) -> str:
        """Every header of that name, unfolded and still encoded."""
        return ", ".join(unfolded(each) for each in self.fields.get_all(name, ()))

    def content(self) -> bytes:
        carrier = Message()
        carrier["Content-Transfer-Encoding"] = self.encoding
        carrier.set_payload(self.body.decode("ascii", "surrogateescape"))
        content = carrier.get_payload(decode=True)
        return content if isinstance(content, bytes) else self.body


def unfolded(value: str) -> str:
    return value.replace("\r", "").replace("\n", "").strip()


def with_crlf(mime: bytes) -> bytes:
    return mime.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n", b"\r\n")


def header_of(mime: bytes) -> bytes:
    match = _HEADER_END.search(mime)
    return mime[: match.end()] if match else mime


def parse(mime: bytes) -> Part:
    """Split a message whose lines end in CRLF."""
    return _Splitter().part(mime, depth=0)


class _Splitter:
    def __init__(self) -> None:
        self._parts = self._header_bytes = 0

    def part(self, mime: bytes, depth: int) -> Part:
        header = header_of(mime)
        self._parts += 1
        self._header_bytes += len(header)
        if self._parts > MAX_PARTS or depth > MAX_DEPTH or self._header_bytes > MAX_HEADER_BYTES:
            raise TooLargeError(
                f"A message has at most {MAX_PARTS} MIME parts, {MAX_DEPTH} levels and "
                f"{MAX_HEADER_BYTES >> 10} KB of headers. Simplify it."
            )
        fields = HeaderParser().parsestr(decode_text(header))
        parameters = [_parameters(fields, name) for name in ("Content-Type", "Content-Disposition")]
        part = Part(header, mime[len(header) :], fields, parameters[0], parameters[1])
        if fields.get_content_maintype() == "multipart" and part.parameters.get("boundary"):
            self._split(part, depth)
        elif part.media_type == "message/rfc822":
            part.message = self.part(with_crlf(part.content()), depth + 1)
        return part

    def _split(self, part: Part, depth: int) -> None:
        boundary = re.escape(part.parameters["boundary"].encode())
        body = b"\r\n" + part.body
        start, end = None, len(body)
        for line in re.finditer(rb"\r\n--%s(--)?[ \t]*+(?=\r\n|\Z)" % boundary, body):
            if start is None:
                part.margins = body[: line.start()]
            else:
                part.children.append(self.part(body[start : line.start()], depth + 1))
            start = line.end() + 2
            if line[1]:
                part.margins += body[line.end() :]
                return
        if start is not None:
            part.children.append(self.part(body[start:end], depth + 1))


def _parameters(fields: Message, header: str) -> dict[str, str]:
    if len(fields.get(header, "")) > MAX_CONTENT_HEADER_CHARACTERS:
        limit = f"{MAX_CONTENT_HEADER_CHARACTERS:,} characters"
        raise TooLargeError(f"A {header} header is longer than {limit}. Shorten it.")
    try:
        return {
            name.lower(): encode_text(unfolded(collapse_rfc2231_value(value))).decode()
            for name, value in fields.get_params([], header)[1:]
            if name
        }
    except (TypeError, ValueError):
        message = f"A {header} header has malformed parameters. Write them as in RFC 2231."
        raise InvalidError(message) from None
