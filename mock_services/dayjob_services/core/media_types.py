"""A file's media type by its name, the same on every host."""

from functools import cache
from mimetypes import MimeTypes

_OFFICE = "application/vnd.openxmlformats-officedocument"
XLSX = f"{_OFFICE}.spreadsheetml.sheet"
_MORE_TYPES = {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": XLSX,
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".ics": "text/calendar",
    ".md": "text/markdown",
}


def media_type_of(name: str) -> str:
    """By the name's suffix, or else `application/octet-stream`."""
    return _types().get("." + name.rpartition(".")[2].lower(), "application/octet-stream")


@cache
def _types() -> dict[str, str]:
    """Python's own table, not the host's. Mail may not carry a `message/` part as base64."""
    known = MimeTypes().types_map[True] | _MORE_TYPES
    return {suffix: kind for suffix, kind in known.items() if not kind.startswith("message/")}
