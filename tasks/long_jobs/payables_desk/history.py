"""Where people put things in writing: old threads, comments and papers, and today's asides."""

from datetime import date, timedelta
from functools import partial
from random import Random

from dayjob.worlds import Chat, Mail, scan, voice

from . import papers
from .case import Case
from .company import BUYER, CLERK, COMPANY, SUPPLIERS, WAREHOUSE, at, first_name, written
from .records import Comment

INTERNAL = ("slack", "comment")
CONVERSATIONS = ("mail", *INTERNAL)
ANYWHERE = (*CONVERSATIONS, "mail", "slack", "scan")
# A subject, and three messages that bear on nothing: the supplier's, ours, the supplier's.
_THREADS = (
    (
        "{Site access|Gate passes|Booking in}",
        "Our people were kept at your gate for {half an hour|forty minutes}. Is the system new?",
        "There is. Ring the gatehouse the day before and they will have a pass waiting.",
        "All understood, and I have passed it round the office.",
    ),
    (
        "{Insurance certificate|Annual paperwork|Supplier questionnaire}",
        "You asked for our renewed liability cover. The broker promises it {this week|by Monday}.",
        "No rush, the audit is not for a while yet. A copy by post will do.",
        "Thanks for all that. The certificate went in the post today.",
    ),
    (
        "{Catch-up|Visit|Account review}",
        "I am in your area {next week|the week after next}. Is it worth my calling in?",
        "Do. Mornings are best, and the visitors' car park is open again.",
        "Good to see you, and thanks for the note. I got home before the traffic.",
    ),
    (
        "{Holiday cover|Who to ring|Summer opening}",
        "We are thin on the ground for a fortnight, so replies may be slow.",
        "Thanks for the warning. Nothing urgent is outstanding on our side.",
        "Noted with thanks. We are back to full strength now.",
    ),
)
_OPENERS = (
    "{Has anyone heard from|Who last spoke to|Anyone else waiting on a call from} WHO?",
    "{Seeing|On the phone with|Review with} WHO {tomorrow|this afternoon}, anything to raise?",
    "WHO {sent biscuits|left a folder in reception|wants a site tour}, if anyone's interested",
)
_CHATTER = (
    "{nothing from me|no complaints here|all quiet on our side}",
    "{their paperwork could be tidier|they were quick last time|nice people, terrible hold music}",
    "{ta|thanks, good to know|ok|noted}",
)
_HARMLESS = (
    "They asked about a {price rise|surcharge}. I said not this year, and that was accepted.",
    "We talked about {longer terms|a settlement discount} but agreed nothing. All stays as it is.",
    "Order numbers are to be shown on all paperwork from now on, please.",
    "We will review volumes and prices together {next winter|in January}.",
    "Statements can come {quarterly|by mail} in future. We have no use for the paper ones.",
)
_OTHER_MATTERS = (
    ("Audit dates", "The auditors have the small meeting room for a week next month, so expect "
     "some sample requests. Nothing to prepare yet.", "Their list should come nearer the time."),
    ("Desk moves", "The carpet people want our end of the office on Saturday week. Crates will "
     "turn up beforehand, and screens stay where they are.", "Label your chair if you love it."),
    ("Budget templates", "Next year's templates are nearly ready. Same layout as before, with "
     "energy split out on its own line.", "I'll walk everyone through them at some point."),
    ("Lunch for Bea", "Bea in dispatch retires next month and we are thinking of the Greek place. "
     "There's a card at reception.", "Partners welcome, by the way."),
    ("Notes from the ops meeting", "Line 3 is back to full speed, the agency headcount comes down "
     "in the autumn, and the car park resurfacing has slipped again.", "That was about it."),
    ("Laptop swap", "IT are replacing the older laptops floor by floor. It takes about an hour "
     "and they copy everything across.", "They say the new ones have a working battery."),
)  # fmt: skip


def called(case: Case, *, long_ago: bool = False) -> str:
    """What a colleague calls the supplier: by its name, its former name or its contact."""
    supplier = case.supplier
    name = (supplier.former if long_ago else None) or supplier.short
    return case.rng.choice((name, supplier.former or name, f"{supplier.contact}'s firm"))


def on_record(
    case: Case,
    wording: str,
    by: str = BUYER,
    *,
    where: tuple[str, ...] = ANYWHERE,
    later: bool = False,
) -> str:
    """Put words in writing months before the job, and say which of `where` has them."""
    text, place = case.spin(wording), case.rng.choice(where)
    on = case.ago(36, 44) if later else case.ago(50, 70)
    said, *found = _WRITERS[place](case, text, by, on)
    case.cite(0, f"{first_name(by)}'s {said} of {written(on)}", *found)
    return place


def harmless_past(case: Case) -> None:
    """Every supplier has some past, so that having one gives nothing away."""
    if case.rng.random() < 0.12:
        _in_contract(case, "There are no special conditions.", BUYER, case.ago(125, 128))
    else:
        place = case.rng.choice(CONVERSATIONS)
        _WRITERS[place](case, case.spin(case.rng.choice(_HARMLESS)), BUYER, case.ago(75, 100))


def aside(case: Case, day: int, by: str, wording: str, *, late: bool = False) -> None:
    """A colleague says this in the middle of a message about something else."""
    text = case.spin(wording)
    subject, before, after = case.rng.choice(_OTHER_MATTERS)
    bridge = case.spin("{While I think of it:|Separately:|Oh, and this.|One other thing.}")
    when = at(case.rules.date(day), case.afternoon() if late else case.morning())
    matter = f"{before} {bridge} {text} {after}"
    if case.rng.random() < 0.6:
        body = voice(case.rng, matter, sender=COMPANY.people[by], to=COMPANY.people[CLERK])
        case.messages.append(Mail(when, by, subject, body))
        case.cite(day, f"{first_name(by)}'s mail '{subject}' of {when:%d %B}", subject, None, text)
    else:
        case.messages.append(Chat(when, "#finance", by, matter))
        case.cite(day, f"{first_name(by)} in #finance on {when:%d %B}", None, "#finance", text)


def in_old_thread(case: Case, day: int, by: str, wording: str) -> None:
    """During the job, a colleague answers a thread about the supplier that is months old."""
    _in_slack(case, case.spin(case.rng.choice(_HARMLESS)), BUYER, case.ago(71, 74))
    text, when = case.spin(wording), at(case.rules.date(day), case.morning())
    case.messages.append(Chat(when, "#purchasing", by, text, thread=case.messages[-1].thread))
    place = f"{first_name(by)}'s reply of {when:%d %B} in an old thread of #purchasing"
    case.cite(day, place, None, "#purchasing", text)


def says(case: Case, day: int, by: str, wording: str) -> None:
    """A colleague writes straight to the clerk, before work starts."""
    text, when = case.spin(wording), at(case.rules.date(day), case.morning())
    place = f"{first_name(by)}'s message of {when:%d %B}"
    if case.rng.random() < 0.5:
        subject = case.spin(f"{{{case.supplier.short}|{case.supplier.name} bill|Quick one}}")
        body = voice(case.rng, text, sender=COMPANY.people[by], to=COMPANY.people[CLERK])
        case.messages.append(Mail(when, by, subject, body))
        case.cite(day, place, subject, None, text)
    else:
        case.messages.append(Chat(when, "#finance", by, f"@{CLERK} {text}"))
        case.cite(day, place, None, "#finance", text)


def old_mail(
    case: Case,
    on: date,
    subject: str,
    matter: str,
    by: str | None = None,
    files: papers.Attachments | None = None,
    clock: str = "11:20",
) -> None:
    """A mail between the supplier and a colleague, with the clerk in copy."""
    supplier, colleague = case.supplier, COMPANY.people[by or BUYER]
    sender, to = (colleague, supplier.contact) if by else (supplier.contact, colleague)
    case.messages.append(
        Mail(
            at(on, clock),
            by or supplier.old_email,
            subject,
            voice(case.rng, matter, sender=sender, to=to),
            to=supplier.old_email if by else BUYER,
            cc=(CLERK,),
            attachments=files or {},
            thread=f"{supplier.short} {subject.removeprefix('Re: ')} {on}",
            sender_name=None if by else supplier.contact,
        )
    )


_Found = tuple[str, str | None, str | None, str | None]


def _in_mail(case: Case, text: str, by: str, on: date) -> _Found:
    subject, opening, answer, closing = (case.spin(each) for each in case.rng.choice(_THREADS))
    old_mail(case, on, subject, opening, clock="09:35")
    subject = f"Re: {subject}"
    old_mail(case, on, subject, f"{answer}\n\n{text}", by, clock="12:10")
    old_mail(case, on, subject, closing, clock="15:45")
    return f"reply in the mail thread '{subject}'", subject, None, text


def _in_slack(case: Case, text: str, by: str, on: date) -> _Found:
    opener = case.spin(case.rng.choice(_OPENERS)).replace("WHO", called(case, long_ago=True))
    first, second, last = (case.spin(each) for each in _CHATTER)
    others = case.rng.sample(
        [key for key in (WAREHOUSE, "sunil", "hattie", "imogen") if key != by], 3
    )
    posts = (
        (others[0], opener),
        (others[1], first),
        (others[2], second),
        (by, text),
        (others[0], last),
    )
    when = at(on, case.afternoon())
    for index, (sender, words) in enumerate(posts):
        sent = when + timedelta(minutes=7 * index)
        case.messages.append(
            Chat(sent, "#purchasing", sender, words, thread=f"{case.supplier.short} {when}")
        )
    return f"reply under '{opener}' in #purchasing", None, "#purchasing", text


def _in_comment(case: Case, text: str, by: str, on: date) -> _Found:
    name = case.supplier.name
    case.comments.append(Comment(on, SUPPLIERS, name, by, f"({written(on)}) {text}"))
    return "comment on the supplier's page", name, SUPPLIERS, text


def _in_contract(case: Case, text: str, by: str, on: date) -> _Found:
    subject = case.spin("{Signed copy|Agreement, countersigned|For the file}")
    files = papers.contract(case.supplier, on, text)
    old_mail(case, on, subject, "Here is the agreement, signed by both sides.", by, files)
    return f"contract, attached to '{subject}'", subject, None, text


def _in_scan(case: Case, text: str, by: str, on: date) -> _Found:
    subject, supplier = case.spin("{Notes from our meeting|Scan|Paper copy}"), case.supplier
    page = (
        f"# Meeting note\n\n{COMPANY.name} and {supplier.old_name}, {written(on)}\n\n"
        f"Service over the last quarter was good.\n\n{text}\n\n"
        f"Signed: {COMPANY.people[by].name}, {supplier.contact}"
    )
    seed = case.rng.random()
    files: papers.Attachments = {"scan0001.pdf": partial(scanned, page, seed)}
    old_mail(case, on, subject, "The sheet that we both signed is attached.", by, files)
    return f"scan, attached to '{subject}'", subject, None, None


def scanned(page: str, seed: float) -> bytes:
    return scan(page, Random(seed))


_WRITERS = {
    "mail": _in_mail,
    "slack": _in_slack,
    "comment": _in_comment,
    "contract": _in_contract,
    "scan": _in_scan,
}
