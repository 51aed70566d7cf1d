"""Where decisions get written down: late in a thread, in minutes, on a scan, in a file note.

In a wording, `$who` stands for the person and `$value` for what was agreed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from random import Random

from dayjob import Evidence
from dayjob.worlds import pdf, scan

from .company import (
    EMPLOYEES,
    HEAD,
    MANAGERS,
    MANAGERS_CHANNEL,
    PAYROLL_OFFICER,
    TEAM_CHANNEL,
    Worker,
    name_of,
)
from .desk import Desk

# A subject, how the thread opens, and how it goes on.
_ABOUT_SOMEBODY = [
    ("Locker move", "$who needs a locker nearer the bench. Who has the keys?", "Sorted, no. 41."),
    ("Parking", "Is there a space going for $who?", "Facilities found one by the side gate."),
    ("Catch-up", "Could you find ten minutes for $who this week?", "Thanks for making the time."),
    ("Safety boots", "The boots ordered for $who came in the wrong size.", "New pair is here."),
    ("Photo for the newsletter", "May we use the photo of $who?", "Asked, and that's a yes."),
    ("Door pass", "The pass for $who fails at the back door.", "It was the reader, it seems."),
    ("One-to-ones", "I still owe you my notes on $who.", "They are written up now."),
    ("Chair assessment", "$who has asked about a better chair.", "One is on order."),
]
_ABOUT_A_JOINER = ("First week", "Who could show $who round?", "I have found a volunteer.")
_ABOUT_NOTHING = [
    ("Summer barbecue", "Do we have a date for the barbecue yet?", "The caterer is holding two."),
    ("Staff survey", "Replies to the survey are stuck at about half.", "I'll nudge my lot."),
    ("Canteen hours", "People are asking for an earlier breakfast.", "Ours would like that too."),
    ("Noticeboards", "Half of what is on the boards is from last year.", "I'll clear ours."),
    ("Org chart", "The chart on the intranet is out of date again.", "I've sent in our changes."),
    ("Induction slides", "Who owns the induction slides these days?", "I have the last copy."),
]
_ASIDE = (
    "{Good, thanks.|Glad that's in hand.|Fine by me.|Thanks both, nothing to add on that.} "
    "{While I think of it:|Separately, so it's written down somewhere:|Oh, and this is settled now:"
    "|Before I forget:|On another matter, I've decided:} $text {Back to my budget.|Must dash.|||}"
)
_CORRECTION = (
    "{Just reread this.|Going through my notebook.|My mistake, "
    "sorry.} {Where I put $wrong, it should "
    "have been $value all along.|What we agreed was $value, not "
    "$wrong.|For $wrong above, read $value.}"
)
_OTHER_BUSINESS = [
    "The cycle-to-work scheme has had a slow quarter. Posters will go up again.",
    "First aiders are short on the late shift. Volunteers are being sought.",
    "The pension provider will visit each site in the autumn.",
    "Exit interviews mention the car park more often than pay.",
    "Two quotes for eye tests were compared, and a third is awaited.",
    "The apprentices' open evening was well attended.",
    "A shorter appraisal form was discussed. No decision was taken.",
    "Long-service awards will be presented at the summer meeting.",
    "The mentoring pilot has nine pairs, and is to be reviewed at the end of the year.",
    "Agency spending is a little under budget.",
]


@dataclass(frozen=True)
class Agreed:
    """Where something can be read, and those places in words."""

    evidence: list[Evidence]
    source: str


def in_passing(
    desk: Desk, day: int, text: str, worker: Worker | None = None, who: str = "", by: str = HEAD
) -> Agreed:
    """A remark at the end of a thread on something else. Only its first message names `who`."""
    reply = _thread(desk, day, worker, who, by)
    return reply(day, desk.spin(_ASIDE, text=text).strip())


def _thread(
    desk: Desk, day: int, worker: Worker | None, who: str, by: str = HEAD
) -> Callable[[int, str], Agreed]:
    """Opens a thread in mail or Slack by this day. Gives a function by which `by` answers in it."""
    rng = desk.rng
    subject, opening, middle = rng.choice(_ABOUT_SOMEBODY if worker else _ABOUT_NOTHING)
    if worker and worker.record["Status"] == "Joining":
        subject, opening, middle = _ABOUT_A_JOINER
    other = worker.manager if worker else rng.choice([*MANAGERS.values(), PAYROLL_OFFICER])
    channel, thread = rng.choice(["", "", TEAM_CHANNEL, MANAGERS_CHANNEL]), desk.ref("HD")
    subject += f" [{thread}]"  # Replies quote nothing, so the subject has to tell threads apart.

    def write(at: datetime, sender: str, text: str, title: str = f"Re: {subject}") -> Agreed:
        if channel:
            found, place = desk.chat(at, channel, sender, text, thread), f"a thread in {channel}"
        else:
            found, place = desk.mail(at, sender, title, text, thread=thread), f"'{title}'"
        return Agreed([found], f"{name_of(sender)}'s reply of {at.date()} in {place}")

    write(desk.moment(day - rng.randint(1, 3)), other, desk.spin(opening, who=who), subject)
    write(desk.moment(day, 7, 10), other, middle)
    return lambda day, text: write(desk.moment(day, 11, 15), by, text)


def announce(desk: Desk, text: str) -> Agreed:
    """A decision of some weeks ago that is about a group, and names nobody."""
    day = -desk.rng.randint(12, 45)
    return desk.rng.choice([in_passing, _minute])(desk, day, text)


def agree(
    desk: Desk,
    worker: Worker,
    wording: str,
    value: object = "",
    wrong: object = None,
    days_ago: tuple[int, int] = (6, 35),
    scans: bool = True,
) -> Agreed:
    """The Head of People's word on one person. It may have a rival that is easier to find.

    The rival says `wrong`. It is an earlier file note, a manager's later claim, or a slip of her
    own that she corrects before the case begins.
    """
    rng, day = desk.rng, -desk.rng.randint(*days_ago)
    rival = "" if wrong is None else rng.choice(["earlier", "manager", "slip", "slip"])
    place = rng.random()
    who, short = called(desk, worker) if rival != "slip" else (worker.name, worker.first_name)
    if rival == "slip":
        reply = _thread(desk, day, worker, who)
        slip = reply(
            day, desk.spin(_ASIDE, text=desk.spin(wording, who=short, value=wrong)).strip()
        )
        correction = desk.spin(_CORRECTION, value=value, wrong=wrong)
        mended = reply(desk.case_day - rng.randint(1, 2), correction)
        return Agreed([*slip.evidence, *mended.evidence], f"the correction in {mended.source}")
    if place < 0.55:
        agreed = in_passing(desk, day, desk.spin(wording, who=short, value=value), worker, who)
    elif place < 0.85 or not scans:
        agreed = _minute(desk, day, desk.spin(wording, who=who, value=value))
    else:
        agreed = _signed(desk, desk.moment(day), desk.spin(wording, who=who, value=value))
    source = agreed.source + ("" if who == worker.name else f", which says '{who}'")
    if rival == "earlier":
        file_note(desk, worker, day - rng.randint(10, 20), wording, wrong)
        source += " and is later than the file note"
    elif rival == "manager":
        claim(desk, worker, rng.randint(day + 1, -1), wording, wrong)
        source += "; the manager cannot vary that"
    return Agreed(agreed.evidence, source)


def called(desk: Desk, worker: Worker) -> tuple[str, str]:
    """What a person is called, at first and then for short. Their record makes it plain."""
    choice, titles = desk.rng.random(), desk.free_titles[worker.team]
    if choice < 0.45 and titles and worker.record["Status"] == "Active":
        worker.record["Job title"] = title = titles.pop(desk.rng.randrange(len(titles)))
        return f"our {title.lower()}", f"our {title.lower()}"
    if choice > 0.75:
        worker.record["Previous name"] = desk.new_name(worker.first_name)
    return worker.record.get("Previous name", worker.name), worker.first_name


def file_note(desk: Desk, worker: Worker, day: int, wording: str, value: object) -> Agreed:
    """The Head of People's note on a person's page."""
    text = desk.spin(wording, who=worker.first_name, value=value)
    worker.notes.append((desk.date_of(day), f"{name_of(HEAD)}: Agreed today. {text}"))
    return Agreed([Evidence(worker.id, EMPLOYEES, text)], f"the file note of {desk.date_of(day)}")


def claim(desk: Desk, worker: Worker, day: int, wording: str, value: object) -> None:
    """A manager's own arrangement, which binds nobody."""
    text = desk.spin(
        "{For your records, I've settled this with $first myself:|I had a chat with $first and "
        "said yes to this:|Just so you know what I've told $first:} $text",
        first=worker.first_name,
        text=desk.spin(wording, who=worker.name, value=value),
    )
    desk.mail(desk.moment(day), worker.manager, worker.name, text)


def send_minutes(desk: Desk) -> None:
    """Mail the minutes of each meeting, once every decision is in them."""
    for day, decisions in sorted(desk.minutes.items()):
        items = [f"Agreed by the chair: {text}" for text in decisions]
        items += desk.rng.sample(_OTHER_BUSINESS, 6)
        desk.rng.shuffle(items)
        title = _minutes_title(desk, day)
        numbered = (f"**Item {n}.** {item}" for n, item in enumerate(items, 1))
        text = "\n\n".join([f"# {title}", f"Chair: {name_of(HEAD)}", *numbered])
        note = desk.spin("{Minutes attached.|Here are today's minutes.|Attached, as approved.}")
        name = f"minutes-{desk.date_of(day)}.pdf"
        desk.mail(desk.moment(day, 16, 16), HEAD, title, note, files={name: partial(pdf, text)})


def scanned(desk: Desk, text: str, note: str | None = None) -> partial[bytes]:
    """A scan that is made when it is delivered."""
    return partial(_scan, text, desk.rng.randrange(10**9), note)


def _scan(text: str, seed: int, note: str | None) -> bytes:
    return scan(text, Random(seed), note=note)


def _minute(desk: Desk, day: int, text: str) -> Agreed:
    meeting = day - day % 5
    desk.minutes[meeting].append(text)
    title = _minutes_title(desk, meeting)
    return Agreed([Evidence(title, quote=text)], f"the attachment of '{title}'")


def _minutes_title(desk: Desk, day: int) -> str:
    return f"People committee, {desk.date_of(day).day} {desk.date_of(day):%B %Y}"


def _signed(desk: Desk, at: datetime, text: str) -> Agreed:
    letter = f"# Variation of terms\n\n{at:%d %B %Y}\n\n{text}\n\nSigned: {name_of(HEAD)}"
    subject = f"Signed copy for the file, {desk.ref('HR')}"
    found = desk.mail(
        at, HEAD, subject, "Scan attached.", files={"scan.pdf": scanned(desk, letter)}
    )
    return Agreed([found], f"the scan in '{subject}'")
