"""What every service is built from."""

from dayjob_services.core.blobs import Blobs, FolderBlobs
from dayjob_services.core.caller import acting_as, current_caller
from dayjob_services.core.effects import Attachment, Edit, Effect, Seen, Sent
from dayjob_services.core.errors import (
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    RateLimitedError,
    ServiceError,
    TooLargeError,
    UnavailableError,
    UnknownUserError,
    UnsupportedError,
    answer_for,
    no_such,
)
from dayjob_services.core.http import HttpApi, Request, Response
from dayjob_services.core.journal import Action, Actor, Change, Record
from dayjob_services.core.jsonable import storable
from dayjob_services.core.people import People, Person
from dayjob_services.core.service import Attempt, Call, Files, Rules, Service, reads, writes
from dayjob_services.core.text import decode_text, encode_text
from dayjob_services.core.tools import Image, Shown, Tool, tool, tools_of
from dayjob_services.core.wire import Endpoint, Listeners
from dayjob_services.core.world import Stamp, World

__all__ = [
    "Action",
    "Actor",
    "Attachment",
    "Attempt",
    "Blobs",
    "Call",
    "Change",
    "ConflictError",
    "Edit",
    "Effect",
    "Endpoint",
    "Files",
    "FolderBlobs",
    "ForbiddenError",
    "HttpApi",
    "Image",
    "InvalidError",
    "Listeners",
    "NotFoundError",
    "People",
    "Person",
    "RateLimitedError",
    "Record",
    "Request",
    "Response",
    "Rules",
    "Seen",
    "Sent",
    "Service",
    "ServiceError",
    "Shown",
    "Stamp",
    "TooLargeError",
    "Tool",
    "UnavailableError",
    "UnknownUserError",
    "UnsupportedError",
    "World",
    "acting_as",
    "answer_for",
    "current_caller",
    "decode_text",
    "encode_text",
    "no_such",
    "reads",
    "storable",
    "tool",
    "tools_of",
    "writes",
]
