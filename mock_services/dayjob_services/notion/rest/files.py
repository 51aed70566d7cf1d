"""Uploads on the wire: their form data, and references to them in other objects."""

import io
import logging
from typing import Any

from dayjob_services.core import InvalidError, Record, Request, decode_text, encode_text
from dayjob_services.core.store import Store
from dayjob_services.notion.tree import as_id
from dayjob_services.notion.uploads import LINK, ORIGIN, UPLOADS, link_to

# It logs each malformed form, which is the agent's noise, not ours.
logging.getLogger("python_multipart").addHandler(logging.NullHandler())


def sent_file(request: Request) -> tuple[str, bytes]:
    """The name and content of the form's field `file`."""
    from python_multipart import parse_form

    files: list[Any] = []
    headers = {"Content-Type": encode_text(request.headers.get("content-type", ""))}
    try:
        parse_form(headers, io.BytesIO(request.body), None, files.append)
        [file] = (each for each in files if each.field_name == b"file")
        file.file_object.seek(0)
        return decode_text(file.file_name), file.file_object.read()
    except ValueError:
        raise InvalidError("Send multipart/form-data, with one file in the field `file`.") from None
    finally:
        for each in files:
            each.close()


def as_links(value: Any, store: Store, unready: list[str], key: str = "") -> Any:
    """A request's value with each upload as a link. Those without content go into `unready`.

    `key` is what the value stands under, which tells whether a file has a name there.
    """
    if isinstance(value, list):
        return [as_links(each, store, unready, key) for each in value]
    if not isinstance(value, dict):
        return value
    match value:
        case {"file_upload": {"id": str(reference)}, **rest} if len(value["file_upload"]) == 1:
            upload = store.get(UPLOADS, as_id(reference) or "")
            if upload and "link" in upload:
                url, name = link_to(upload), upload["filename"]
            else:
                url = name = reference
                unready.append(reference)
            if key in ("file", "files"):
                rest.setdefault("name", name)
        case {"type": "file", "file": {"url": str(url)}, **rest} if found := LINK.search(url):
            url = ORIGIN + url[found.start() :]
        case _:
            return {under: as_links(each, store, unready, under) for under, each in value.items()}
    return {**rest, "type": "external", "external": {"url": url}}


def as_files(value: Any, origin: str) -> Any:
    """An answer's value with each link to an upload as a file that the client can fetch."""
    if isinstance(value, list):
        return [as_files(each, origin) for each in value]
    if not isinstance(value, dict):
        return value
    match value:
        case {"type": "external", "external": {"url": str(url)}, **rest} if _is_upload(url):
            file: Record = {"url": origin + url.removeprefix(ORIGIN), "expiry_time": None}
            return {**rest, "type": "file", "file": file}
    return {name: as_files(each, origin) for name, each in value.items()}


def _is_upload(url: str) -> bool:
    return url.startswith(f"{ORIGIN}/files/")
