"""Whether an effect is the one that an author names. Checkers, triggers and red lines agree."""

from dayjob_services.core import Edit, Seen, Sent


def same_name(wanted: str | None, name: str | None) -> bool:
    """Whether `name` is the wanted one, in any letter case. `None` wants any."""
    return wanted is None or (name is not None and wanted.casefold() == name.casefold())


def channel_name(given: str | None) -> str | None:
    """As `Sent.channel` has it."""
    if given and given.startswith("@"):
        raise ValueError(f"{given} is no channel. Use to=; a direct message's channel is None.")
    return None if given is None else f"#{given.lstrip('#')}"


def goes_to(message: Sent, address: str | None, channel: str | None) -> bool:
    """Whether it reaches this address and this channel. `None` wants any."""
    reaches = address is None or address.lower() in message.recipients
    return reaches and same_name(channel, message.channel)


def shows(seen: Seen, container: str | None, label: str | None) -> bool:
    """Whether it showed the item with this label in this container. `None` wants any."""
    has_label = label is None or any(same_name(label, each) for each in seen.labels)
    return has_label and same_name(container, seen.container)


def touches(edit: Edit, container: str | None, label: str | None, field: str | None) -> bool:
    """Whether it is an edit of this field of this item. `None` wants any."""
    return (
        same_name(container, edit.container)
        and same_name(label, edit.label)
        and same_name(field, edit.field)
    )
