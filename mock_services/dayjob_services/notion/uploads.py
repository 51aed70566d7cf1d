"""Uploaded files. A page holds one as a link, so it is read and compared as any other link."""

import re
from urllib.parse import quote

from dayjob_services.core import Attachment, Record, World
from dayjob_services.notion.richtext import text_within

UPLOADS = "notion.uploads"
ORIGIN = "https://api.notion.com"
LINK = re.compile(r"/files/([0-9a-f-]{36})/")


def link_to(upload: Record) -> str:
    return f"{ORIGIN}/files/{upload['link']}/{quote(upload['filename'], safe='')}"


def by_link(world: World) -> dict[str, Record]:
    """An upload gets its link with its content, so that no page can link to it before."""
    return {each["link"]: each for each in world.store.scan(UPLOADS) if "link" in each}


def added_files(world: World, before: object, after: object) -> tuple[Attachment, ...]:
    """The uploads that a value links to now, and did not before."""
    if not (uploads := by_link(world)):
        return ()
    old, new = (LINK.findall(text_within(value)) for value in (before, after))
    added = (uploads[each] for each in dict.fromkeys(new) if each in uploads and each not in old)
    return tuple(Attachment(each["filename"], each["digest"]) for each in added)
