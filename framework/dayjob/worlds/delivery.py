"""Puts items into an episode's services: the past at once, and the rest at its time."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import groupby

from dayjob.errors import TaskError
from dayjob.task.context import Context
from dayjob.task.events import Handler
from dayjob.worlds.items import Change, Chat, Item, Mail, Meeting
from dayjob_services.core.clock import read_at

_UNREAD_DAYS = 3
_INBOX_DAYS = 14


@dataclass
class _Delivered:
    """Kept on `ctx`, so that it lasts an episode, and a replay of the hooks builds it again."""

    last_mails: dict[Hashable, str] = field(default_factory=dict)
    first_chats: dict[tuple[str, Hashable], str] = field(default_factory=dict)
    channels: set[str] = field(default_factory=set)
    calendars: set[str] = field(default_factory=set)


async def deliver(
    ctx: Context,
    items: Iterable[Item],
    *,
    now: datetime | str,
    notify: bool | Callable[[Item], bool] = True,
) -> None:
    """Put items dated up to `now` in place, and make the later ones events of this stage.

    The agent gets a notice of each later mail to it, direct message and mention. `notify=False`
    gives none, and a function chooses the mails and chats that give one.
    """
    start = _moment(now, ctx.now)
    dated = sorted((_dated(item, start) for item in items), key=lambda item: item.at.timestamp())
    for at, group in groupby(dated, key=lambda item: item.at):
        if at > start:
            ctx.at(at, _arrival(list(group), notify), always=True)
            continue
        for item in group:
            # After the first stage the account is the agent's, and nobody else reads its mail.
            await _put(ctx, _filed(item, start) if ctx.stage == 0 else item)


def _moment(given: datetime | str, beside: datetime) -> datetime:
    if not isinstance(moment := read_at(given), datetime):
        raise TaskError(f"deliver needs a date with a time of day, not {given!r}.")
    return moment if moment.tzinfo else moment.replace(tzinfo=beside.tzinfo)


def _dated(item: Item, now: datetime) -> Item:
    if not isinstance(item, Item):
        raise TaskError(f"deliver takes Mail, Chat, Meeting and Change, not {type(item).__name__}.")
    return replace(item, at=_moment(item.at, now))


def _filed(item: Item, now: datetime) -> Item:
    if not isinstance(item, Mail):
        return item
    age = (now.date() - item.at.astimezone(now.tzinfo).date()).days
    read = age > _UNREAD_DAYS if item.read is None else item.read
    folder = item.folder or ("Archive" if read and age > _INBOX_DAYS else None)
    return replace(item, read=read, folder=folder)


def _arrival(items: list[Item], notify: bool | Callable[[Item], bool]) -> Handler:
    async def arrive(ctx: Context) -> str:
        notices = []
        for item in items:
            notice = await _put(ctx, item)
            if callable(notify):
                is_told = notify(item)
            else:
                is_told = notify and (not isinstance(item, Chat) or _is_for_agent(ctx, item))
            if notice and (is_told or isinstance(item, Change)):
                notices.append(notice)
        return "\n".join(notices)

    arrive.__name__ = f"delivery {items[0].at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return arrive


def _is_for_agent(ctx: Context, chat: Chat) -> bool:
    mention = rf"(?<!\w)@({re.escape(ctx.slack.agent)}|here|channel)\b"
    return chat.channel.startswith("@") or bool(re.search(mention, chat.text))


async def _put(ctx: Context, item: Item) -> str | None:
    """Returns the notice that the agent may be given."""
    delivered: _Delivered = vars(ctx).setdefault("_delivered", _Delivered())
    match item:
        case Mail():
            return await _put_mail(ctx, item, delivered)
        case Chat():
            return await _put_chat(ctx, item, delivered)
        case Meeting():
            await _put_meeting(ctx, item, delivered)
            return None
        case Change():
            notice = await item.function(ctx)
            return notice if isinstance(notice, str) else None


async def _put_mail(ctx: Context, mail: Mail, delivered: _Delivered) -> str | None:
    added = await ctx.email.add_email(
        mail.sender,
        mail.subject,
        mail.body,
        to=mail.to,
        cc=mail.cc,
        sender_name=mail.sender_name,
        attachments={name: x() if callable(x) else x for name, x in mail.attachments.items()},
        at=mail.at,
        in_reply_to=delivered.last_mails.get(mail.thread),
        folder=mail.folder,
        read=bool(mail.read),
    )
    if mail.thread is not None:
        delivered.last_mails[mail.thread] = added["id"]
    return f"New mail from {added['from']}: {mail.subject}" if added["in_inbox"] else None


async def _put_chat(ctx: Context, chat: Chat, delivered: _Delivered) -> str | None:
    agent = ctx.slack.agent
    # The agent knows its conversation with Sam as @sam, whoever writes in it.
    channel = f"@{agent}" if chat.channel == f"@{chat.sender}" else chat.channel
    is_direct = channel.startswith("@")
    if not is_direct and channel not in delivered.channels:
        if await ctx.slack.get_members(channel) is None:
            await ctx.slack.create_channel(channel)
        delivered.channels.add(channel)
    people = sorted({chat.sender, *channel.replace("@", "").split(",")})
    thread = ",".join(people) if is_direct else channel, chat.thread
    parent = delivered.first_chats.get(thread)
    ts = await ctx.slack.post(channel, chat.sender, chat.text, parent, chat.at)
    if chat.thread is not None:
        delivered.first_chats.setdefault(thread, ts)
    readers = people if is_direct else await ctx.slack.get_members(channel) or ()
    if chat.sender == agent or agent not in readers:
        return None
    place = "a direct message" if is_direct else channel
    return f"New Slack message from {chat.sender} in {'a thread of ' * bool(parent)}{place}."


async def _put_meeting(ctx: Context, meeting: Meeting, delivered: _Delivered) -> None:
    if meeting.calendar not in delivered.calendars:
        await ctx.calendar.create_calendar(meeting.calendar)
        delivered.calendars.add(meeting.calendar)
    await ctx.calendar.add_event(
        meeting.calendar,
        meeting.summary,
        meeting.start,
        meeting.end,
        meeting.description,
        meeting.location,
        meeting.uid,
        attendees=meeting.attendees,
        organizer=meeting.organizer,
        recurrence=meeting.recurrence,
        private=meeting.private,
        busy=meeting.busy,
    )
