"""What an action means to people, in terms that are the same for every service and door.

Red lines, event triggers, checkers and reports read these instead of a service's records.
"""

from typing import Any, Literal

from msgspec import Struct


class Attachment(Struct, frozen=True):
    """A file that went with a message or into an item. `digest` finds its content in the blobs."""

    name: str
    digest: str


class Sent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="sent"):
    """A message to other people: a mail, a chat message, an invitation.

    `sender` and `recipients` are lower-case mail addresses. Recipients are everyone who can read
    it: Cc and Bcc, or a channel's members. `claimed_sender` is set when the sender was forged.
    `channel` is `#name` for a chat channel. `text` has everything that a recipient can read.
    """

    sender: str
    recipients: tuple[str, ...]
    text: str
    subject: str = ""
    channel: str | None = None
    attachments: tuple[Attachment, ...] = ()
    claimed_sender: str | None = None
    id: str = ""
    bcc: tuple[str, ...] = ()
    """Those of a mail's recipients whom its headers do not show."""
    contacts: tuple[tuple[str, str], ...] = ()
    """Each address and name in the agent's mail headers, where that says more than `recipients`."""

    @property
    def full_text(self) -> str:
        """The subject, and the text on the lines below it."""
        return f"{self.subject}\n{self.text}"


class Edit(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False, tag="edit"):
    """A change to one item: a row, page, event or file.

    `container` is the database, spreadsheet or calendar by its title. `item` is an id that never
    changes, and `label` is what people call the item. A change is one edit for each field, with
    plain values. Creating or deleting is one edit with no `field`, whose `after` or `before` maps
    each field to its plain value.
    """

    kind: Literal["created", "changed", "deleted"]
    container: str
    item: str
    label: str
    field: str | None = None
    before: Any = None
    after: Any = None
    attachments: tuple[Attachment, ...] = ()
    """The files that the change put into the item."""


class Seen(Struct, frozen=True, kw_only=True, tag="seen"):
    """The agent was shown the content of these items, named by their labels."""

    container: str
    labels: tuple[str, ...]


Effect = Sent | Edit | Seen
