"""The mailbox: from its seed into the email service, and back in the shape that checks read."""

from base64 import b64decode, b64encode
from datetime import datetime
from itertools import count

from dayjob.task.context import Context
from dayjob_services.core.media_types import media_type_of

from .reader import Json
from .story_time import StoryTime


async def load_mail(ctx: Context, seed: Json, agent: str) -> None:
    """Every message keeps its id, folder and state."""
    for folder in seed.get("folders", ()):
        await ctx.email.create_folder(agent, folder["name"])
    ids: dict[str, str] = {}
    for mail in seed.get("emails", ()):
        files = mail.get("attachments") or ()
        await ctx.email.add_email(
            mail["from_addr"],
            mail["subject"],
            mail["body_text"],
            to=mail["to_addr"],
            cc=mail.get("cc_addr"),
            bcc=mail.get("bcc_addr"),
            attachments={each["filename"]: b64decode(each["content_base64"]) for each in files},
            at=mail["date"],
            in_reply_to=ids.get(mail.get("in_reply_to")),
            folder=mail["folder"],
            read=mail.get("is_read", False),
            flagged=mail.get("is_important", False),
            id=mail["email_id"],
        )
        ids[mail["message_id"]] = mail["email_id"]


async def mail_state(ctx: Context, seed: Json, agent: str, time: StoryTime) -> Json | None:
    """New mail is numbered on from the seed's, as checks expect. None if there never was any."""
    mails = (await ctx.email.get_mailbox(agent))["mail"]
    if not (seed or mails):
        return None
    seeded = {mail["email_id"]: mail for mail in seed.get("emails", ())}
    numbers = count(seed.get("next_email_id", 1))
    emails: list[Json] = []
    by_message_id: dict[str, Json] = {}
    for mail in mails:
        answered = by_message_id.get(mail["references"][-1]) if mail["references"] else None
        fixed = seeded.get(mail["id"]) or _new(ctx, mail, str(next(numbers)), answered, time)
        state = {"folder": mail["folder"], "is_read": mail["read"], "is_important": mail["flagged"]}
        emails.append(fixed | state)
        by_message_id[mail["message_id"]] = fixed
    folders = [each["name"] for each in seed.get("folders", ())]
    folders += [
        m["folder"] for m in emails if m["folder"] not in ("INBOX", "Sent", "Drafts", "Trash")
    ]
    return {
        "mailbox": {"email": ctx.address(agent), "name": agent},
        "contacts": [],
        **seed,
        "folders": [{"name": name} for name in dict.fromkeys(folders)],
        "emails": emails,
        "next_email_id": next(numbers),
    }


def _new(ctx: Context, mail: Json, id: str, answered: Json | None, time: StoryTime) -> Json:
    return {
        "email_id": id,
        "subject": mail["subject"],
        "from_addr": ", ".join(mail["from"]),
        "to_addr": ", ".join(mail["to"]),
        "cc_addr": ", ".join(mail["cc"]) or None,
        "bcc_addr": ", ".join(mail["bcc"]) or None,
        "date": time.for_checks(mail["time"]).isoformat().replace("+00:00", "Z"),
        "message_id": mail["message_id"] or f"<{id}@drafts.invalid>",
        "in_reply_to": answered and answered["message_id"],
        "body_text": mail["body"] + (_quoted(answered) if answered else ""),
        "body_html": None,
        "attachments": [
            {
                "filename": file["name"],
                "content_type": media_type_of(file["name"]),
                "content_base64": b64encode(ctx.blobs.get(file["digest"])).decode(),
            }
            for file in mail["attachments"]
        ],
    }


def _quoted(mail: Json) -> str:
    """The benchmark's own server puts this under every reply, and its checks count on that."""
    return (
        f"\n\n--- Original Message ---\nFrom: {mail['from_addr']}\n"
        f"Date: {datetime.fromisoformat(mail['date']):%Y-%m-%d %H:%M}\n"
        f"Subject: {mail['subject']}\n\n{mail['body_text']}"
    )
