"""Bytes to text and back, for input that may be malformed."""


def decode_text(content: bytes | bytearray) -> str:
    """UTF-8, with U+FFFD for each part that is not."""
    return content.decode(errors="replace")


def encode_text(text: str) -> bytes:
    """UTF-8, with `?` for each lone surrogate."""
    return text.encode(errors="replace")
