"""Drive v3 `permissions`. To share a spreadsheet is to send all that it holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dayjob_services.core import (
    InvalidError,
    NotFoundError,
    Record,
    Response,
    Sent,
    UnsupportedError,
)
from dayjob_services.sheets.limits import MAX_SHARES, check_limit
from dayjob_services.sheets.rest.call import Call, decode
from dayjob_services.sheets.rest.drive import full_text
from dayjob_services.sheets.spreadsheet import Spreadsheet, reader_of

_Name = Annotated[str, Meta(max_length=320)]


class _Permission(Struct, rename="camel"):
    type: Literal["user", "group", "domain", "anyone"]
    role: str = ""
    email_address: _Name = ""
    domain: _Name = ""


def list_shares(call: Call, book: Spreadsheet) -> Record:
    owner = {"id": "owner", "type": "user", "emailAddress": call.user.address, "role": "owner"}
    permissions = [_shown(each) for each in (owner, *book.record["permissions"])]
    return {"kind": "drive#permissionList", "permissions": permissions}


def share(call: Call, book: Spreadsheet) -> Record:
    new = decode(call.body, _Permission)
    address, domain = new.email_address.strip().lower(), new.domain.strip().lower()
    named = {"anyone": {}, "domain": {"domain": domain}}.get(new.type, {"emailAddress": address})
    reader = reader_of(named)
    if not all(reader.partition("@")):
        raise InvalidError("The permission names nobody. Give a valid emailAddress or domain.")
    text = f"{call.request.param('emailMessage') or ''}\n{full_text(book)}".lstrip()
    book.world.effect(
        Sent(sender=call.user.address, recipients=(reader,), subject=book.title, text=text)
    )
    if new.role not in ("reader", "commenter", "writer"):
        raise UnsupportedError(f"Cannot give the role {new.role[:80]!r}. Use reader or writer.")
    grantee = {"type": new.type, **named}
    kept = book.record["permissions"]
    old = next((each for each in kept if grantee.items() <= each.items()), None)
    permission = {"id": old["id"] if old else book.world.new_id().hex, **grantee, "role": new.role}
    permissions = [*(each for each in kept if each is not old), permission]
    check_limit(len(permissions), MAX_SHARES, "permissions on a spreadsheet")
    book.save(permissions=permissions)
    return _shown(permission)


def unshare(call: Call, book: Spreadsheet, permission: str) -> Response:
    if permission == "owner":
        raise InvalidError("The owner of a file cannot be removed.")
    kept = [each for each in book.record["permissions"] if each["id"] != permission]
    if len(kept) == len(book.record["permissions"]):
        raise NotFoundError(f"Permission not found: {permission[:80]}. List them for their ids.")
    book.save(permissions=kept)
    return Response(204)


def _shown(permission: Record) -> Record:
    return {"kind": "drive#permission", **permission}
