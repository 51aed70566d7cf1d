"""Cases about joiners and leavers."""

from datetime import date, timedelta

from .agreements import agree, in_passing, scanned
from .amendments import Amendments
from .company import EMPLOYEES, HEAD, IT_REQUESTS, LETTERS, PAYROLL, RECRUITER, Worker, name_of
from .desk import Desk, record_of
from .work import Entry, NoEntry, Step, Work

NOTICE = (
    "{$who need only give, and must give, $value weeks if ever moving "
    "on.|The notice that $who owes "
    "us is $value weeks, whatever the grade.|$who is on $value weeks' notice from now on.}"
)
REPAYMENT = (
    "{We are paying for the diploma, and $who has signed to give back £$value of it on resigning "
    "before 2029.|$who has agreed to return £$value of the moving costs on resigning before 2029.}"
)
PROBATION = (
    "{The trial period for $who now finishes on $value.|$who's probation will run to $value, not "
    "the date first set.|$who is to be confirmed in post on $value, "
    "which moves the end of probation.}"
)


def joiner(desk: Desk, day: int) -> list[Step]:
    """A check clears with no message. The offer was bettered, and later the start date moves."""
    rng, starts = desk.rng, desk.date_of(day + desk.rng.randint(14, 20))
    worker, offered = offer(desk, starts)
    salary = offered + rng.randrange(500, 2500, 250)
    if rng.random() < 0.5:
        wording = "{To get a yes from $who we have gone to|The offer to $who is raised to} £$value."
        agreed = agree(desk, worker, wording, f"{salary:,}", days_ago=(6, 9))
        evidence, source = agreed.evidence, agreed.source
    else:
        letter = (
            f"# Offer of employment\n\nTo {worker.name}\n\nSalary: £{offered:,} a year\n\nAccepted"
        )
        paper = scanned(desk, letter, f"Make it £{salary:,}. {name_of(HEAD)}")
        subject, text = f"Paperwork back from {worker.name}", "Signed and returned, for the file."
        found = desk.mail(desk.moment(-5), RECRUITER, subject, text, files={"signed.pdf": paper})
        evidence, source = [found], f"the Head of People's note on the scan in '{subject}'"
    cleared = desk.change(desk.moment(day), EMPLOYEES, worker.id, {"Right to work": "Cleared"})
    why = f"Right to work cleared on {desk.date_of(day)}. For the salary, see {source}."
    later = rng.randint(day + 2, min(day + 6, desk.days - 2))
    moved = desk.workdays.add(starts, rng.randint(2, 8))
    change = desk.change(desk.moment(later, 13, 16), EMPLOYEES, worker.id, {"Start date": moved})
    rework = f"Start date changed to {moved} on {desk.date_of(later)}."
    first = _set_up(desk, worker, starts, salary, day)
    return [
        Step("set_up", "documents", day, first, why, [cleared, *evidence]),
        Step("moved", "rework", later, _set_up(desk, worker, moved), rework, [change]),
    ]


def probation(desk: Desk, day: int) -> list[Step]:
    """Of two probations, the one that ends today is not the one that the records show."""
    today, beyond = desk.date_of(day), desk.date_of(desk.days + desk.rng.randint(5, 25))
    started = {"Start date": desk.date_of(0) - timedelta(weeks=desk.rng.randint(19, 24))}
    ends = desk.hire("", {**started, "Probation ends": desk.date_of(day + desk.rng.randint(6, 15))})
    goes_on = desk.hire("", {**started, "Probation ends": today})
    sooner, longer = (
        agree(desk, ends, PROBATION, today, beyond),
        agree(desk, goes_on, PROBATION, beyond),
    )
    work: list[Work] = [
        Entry(LETTERS, ends, "Probation passed", today, None, day),
        NoEntry(goes_on),
    ]
    why = (
        f"Probation ends on {today} for {ends.name} (see {sooner.source}), and on {beyond} for "
        f"{goes_on.name} (see {longer.source})."
    )
    evidence = [record_of(ends), *sooner.evidence, *longer.evidence]
    return [Step("confirmed", "calendar-duty", day, work, why, evidence)]


def resignation(desk: Desk, day: int) -> list[Step]:
    """The notice is a personal one. After the work is done, the last day is brought forward."""
    rng, worker = desk.rng, desk.hire()
    weeks, wrong = rng.sample([6, 7, 10, 12], 2)
    agreed = agree(desk, worker, NOTICE, weeks, wrong)
    last, later = (
        desk.date_of(day) + timedelta(weeks=weeks),
        rng.randint(day + 2, min(day + 6, desk.days - 2)),
    )
    told = desk.mail(desk.moment(day), worker, *_resigns(desk, worker, day))
    sooner = desk.workdays.add(last, -rng.randint(3, 9))
    text = desk.spin(
        "{I'm letting $who go a little early, so the last day is $sooner.|$who's handover is going "
        "well, so we'll say goodbye on $sooner instead.}",
        who=worker.first_name,
        sooner=sooner,
    )
    said = in_passing(desk, later, text, worker, worker.name)
    pay = _holiday_pay(worker, desk.rules.divisor)
    first = [*_leaving(worker, last), Entry(PAYROLL, worker, "Holiday pay", last, pay)]
    second = [*_leaving(worker, sooner), Entry(PAYROLL, worker, "Holiday pay", sooner)]
    why = f"The notice is {weeks} weeks: see {agreed.source}."
    rework = f"The last day moved to {sooner}: see {said.source}."
    return [
        Step("notice", "buried-fact", day, first, why, [told, *agreed.evidence]),
        Step("moved", "rework", later, second, rework, said.evidence),
    ]


def final_pay(desk: Desk, day: int, amendments: Amendments) -> list[Step]:
    """A leaver came over with another firm, and has something to repay."""
    transfer = amendments.transfer
    worker = desk.hire("", {"Joined via": transfer.group})
    owed = desk.rng.randrange(400, 1500, 50)
    agreed = agree(desk, worker, REPAYMENT, owed)
    told = desk.mail(desk.moment(day), worker, *_resigns(desk, worker, day))
    last = desk.date_of(day) + timedelta(weeks=_usual_notice(desk, worker))
    work = [
        *_leaving(worker, last),
        Entry(PAYROLL, worker, "Holiday pay", last, _holiday_pay(worker, transfer.figure)),
        Entry(PAYROLL, worker, "Recovery", last, owed),
    ]
    why = (
        f"For staff from {transfer.group} a day is salary over {transfer.figure}: see "
        f"{transfer.said.source}. For the repayment, see {agreed.source}."
    )
    evidence = [told, *transfer.said.evidence, *agreed.evidence]
    return [Step("settled", "buried-fact", day, work, why, evidence)]


def offer(desk: Desk, starts: date) -> tuple[Worker, int]:
    """Somebody who has an offer and is not yet cleared, and the salary in that offer."""
    joining = {"Status": "Joining", "Right to work": "Pending", "Leave left": None}
    worker = desk.hire("", {**joining, "Start date": starts})
    offered = worker.record.pop("Salary") // 500 * 500
    text = desk.spin(
        "{We have offered $who a place in $team at|The offer has gone to $who, for $team, at} "
        "£$offered a year. The start date will be on the record.",
        who=worker.name,
        team=worker.team,
        offered=f"{offered:,}",
    )
    desk.mail(desk.moment(-desk.rng.randint(14, 20)), RECRUITER, f"Offer to {worker.name}", text)
    return worker, offered


def _set_up(
    desk: Desk, worker: Worker, starts: date, salary: int | None = None, day: int = 0
) -> list[Work]:
    opens = desk.workdays.add(starts, -desk.rules.it_days)
    return [
        Entry(PAYROLL, worker, "Starter", starts, salary, day),
        Entry(IT_REQUESTS, worker, "Open", opens, None, day),
    ]


def _leaving(worker: Worker, last: date, day: int = 0) -> list[Work]:
    rows = ((LETTERS, "Leaving"), (IT_REQUESTS, "Close"))
    return [Entry(ledger, worker, kind, last, None, day) for ledger, kind in rows]


def _resigns(desk: Desk, worker: Worker, day: int) -> tuple[str, str]:
    text = desk.spin(
        "{I've accepted a job elsewhere, so please take this as my notice.|It's been a hard "
        "decision, but I am resigning as of today.|We're moving "
        "south, so I am handing in my notice.} "
        "{I make my last day $last, but you'll know better.|I think that takes me to $last.|"
        "I'll work whatever I owe.}",
        last=desk.date_of(day) + timedelta(weeks=_usual_notice(desk, worker)),
    )
    return desk.spin("{Resignation|Some news|Moving on|My notice}"), text


def _usual_notice(desk: Desk, worker: Worker) -> int:
    return desk.rules.short_notice if worker.record["Grade"] <= 3 else desk.rules.long_notice


def _holiday_pay(worker: Worker, divisor: int) -> float:
    return round(float(worker.record["Salary"] * worker.record["Leave left"] / divisor), 2)
