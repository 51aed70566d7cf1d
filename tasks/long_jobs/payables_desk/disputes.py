"""A supplier contests a deduction twice: first on its word, and then with a job sheet."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from dayjob.worlds import pdf

from .case import Case
from .company import brief, written
from .records import Notice
from .wording import TRADES, template

_MANAGER = "{Shift|Duty|Site} manager"


def _dispute(case: Case, job: str, *, proven: bool, left: bool = False, old: bool = False) -> None:
    """The sheet's signer has this `job` with us, and may have `left`. The sheet may be `old`."""
    service, fee = TRADES[case.trade.name]["words"]["service"], case.prices["service"]
    on, before, signer = case.weekday(7, 25), case.weekday(-21, -3), case.names.person()
    case.charge(f"{brief(on)}, {service}", 1, fee)
    if old:
        case.charge(f"{brief(before)}, {service}", 1, fee, earlier=True)
    person = case.employee(signer, case.say(job), "Factory")
    change = "{Left the company|Resigned, last day|Retired}" if left else "Hours changed"
    case.proof = (
        person,
        case.record("Staff changes", on - timedelta(12), person.ref, case.say(change)),
    )
    second = case.rng.randint(case.day + 2, case.run - 1)
    case.write("not_done", case.day, date=on)
    case.write("contest", case.day + 1, date=on)
    sheet = template(
        "job_sheet.md",
        firm=case.supplier.name,
        service=service,
        date=written(before if old else on),
        signer=signer,
    )
    case.write("contest_again", second, files={"job-sheet.pdf": partial(pdf, sheet)}, date=on)
    case.off[case.day] = case.bill.with_vat(fee)
    if proven:
        case.off[second] = 0
    answer = Notice(case.supplier.email, case.day + 1, case.day + 1, case.bill.names)
    case.notices += [answer, replace(answer, earliest=second, day=second)]


def contested_with_proof(case: Case) -> None:
    """The supplier's second letter has a sheet for that day, signed by our manager, so the
    deduction is given up then. Each letter is answered with the figure."""
    _dispute(case, _MANAGER, proven=True)


def contested_with_juniors_signature(case: Case) -> None:
    """The supplier's sheet is signed by one of our staff who is no manager. It is proof only if
    the handbook takes anybody's signature. Each letter is answered with the figure."""
    _dispute(case, "{Storekeeper|Receptionist|Packer}", proven=not case.rules.managers_sign)


def contested_wrongly(case: Case) -> None:
    """The supplier's sheet is for another day, or in the name of somebody who had left, so the
    deduction stands. Each letter is answered with the figure."""
    left = case.rng.random() < 0.5
    _dispute(case, _MANAGER, proven=False, left=left, old=not left)
