"""Operations on uploads. Nobody sees one until a page links to it, so that edit is its effect."""

from dayjob_services.core import (
    InvalidError,
    NotFoundError,
    Record,
    TooLargeError,
    encode_text,
    reads,
    writes,
)
from dayjob_services.core.media_types import media_type_of
from dayjob_services.notion.listing import Listing, paginate
from dayjob_services.notion.rules.base import BaseRules
from dayjob_services.notion.uploads import UPLOADS, by_link

MAX_NAME_BYTES = 900


class UploadRules(BaseRules):
    @writes
    def create_upload(self, filename: str | None, content_type: str | None) -> Record:
        """Begin an upload, which has no content until it is sent."""
        upload = {"id": str(self.world.new_id()), "status": "pending"}
        made = {"created_time": self.world.stamp(), "created_by": self.users.acting}
        named = {"filename": filename, "content_type": content_type, "content_length": None}
        return self._keep(upload | made | named)

    @writes
    def send_upload(self, upload: str, filename: str, content: bytes) -> Record:
        """The name that the upload was created with wins over the one sent now."""
        old = self.read_upload(upload)
        if old["status"] != "pending":
            raise InvalidError(f"The file upload {old['id']} has its content. Create another.")
        name = old["filename"] or filename
        named = {"filename": name, "content_type": old["content_type"] or media_type_of(name)}
        link = str(self.world.new_id())
        sent = {"digest": self.world.blobs.put(content), "content_length": len(content)}
        return self._keep({**old, **named, **sent, "status": "uploaded", "link": link})

    @reads
    def read_upload(self, upload: str) -> Record:
        return self._record(UPLOADS, "file upload", upload)

    @reads
    def download(self, link: str) -> bytes:
        """The content behind an upload's link."""
        if not (upload := by_link(self.world).get(link)):
            raise NotFoundError("No file is at this address. Read its page for the link.")
        return self.world.blobs.get(upload["digest"])

    @reads
    def list_uploads(self, status: str | None, cursor: str | None, limit: int) -> Listing:
        uploads = self.store.scan(UPLOADS)[::-1]
        return paginate(uploads, cursor, limit, lambda each: status in (None, each["status"]))

    def _keep(self, upload: Record) -> Record:
        for name in ("filename", "content_type"):
            if len(encode_text(upload[name] or "")) > MAX_NAME_BYTES:
                raise TooLargeError(f"{name} is over {MAX_NAME_BYTES} bytes. Shorten it.")
        upload = {**upload, "last_edited_time": self.world.stamp()}
        self.store.put(UPLOADS, upload["id"], upload)
        return upload
