"""What is said once, in the morning's talk, and decides a bill days later."""

from collections.abc import Sequence

from .case import Case
from .company import BUYER, CONTROLLER, HEADS
from .conversations import answer_of
from .prose import about
from .records import Notice

_WORDS = 270


def allowance_said(case: Case) -> None:
    """Before the bill came, a colleague mentioned an allowance on it. It comes off as it last
    stood, for it may have been halved or taken back since."""
    speaker, amount = case.rng.choice(HEADS), case.sum()
    said = case.remark("allowance", speaker, case.days_before(case.day), amount=amount)
    case.off[said] = amount
    if sequel := case.rng.choice(("", "halved", "halved", "taken_back")):
        day = case.remark(sequel, speaker, range(said + 1, case.run + 1))
        case.off[day] = amount // 2 if sequel == "halved" else 0


def _extra_said(case: Case, speaker: str) -> None:
    asked, agreed = case.charge_extra()
    said = case.remark("extra", speaker, case.days_before(case.day), amount=agreed)
    case.off[case.day] = case.bill.with_vat(asked - agreed * (speaker == case.approver))
    # Drawn either way, so that the rule on who has the say changes no other draw.
    denial = answer_of(case, "never_agreed", case.approver, range(said, case.last + 1))
    case.excuse = None if speaker == case.approver else denial


def extra_from_buyer(case: Case) -> None:
    """Before the bill came, the buyer mentioned agreeing to an extra, up to a figure. That much is
    owed if the handbook gives the buyer the say, and otherwise nothing."""
    _extra_said(case, BUYER)


def extra_from_head(case: Case) -> None:
    """Before the bill came, the department's head mentioned agreeing to an extra, up to a figure.
    That much is owed if the handbook gives the head the say, and otherwise nothing."""
    _extra_said(case, case.head)


def held_in_passing(case: Case) -> None:
    """Somebody wanted the bill left out of a run. It waits for the next one if that was Maren, and
    she did not think better of it."""
    speaker = case.rng.choice((CONTROLLER, CONTROLLER, CONTROLLER, case.head))
    said = case.remark("hold", speaker, case.days_before(case.run), run=case.rules.date(case.run))
    if case.rng.random() < 0.25:
        case.remark("hold_lifted", speaker, range(said + 1, case.run))
    elif speaker == CONTROLLER:
        case.postpone()


def word_wanted(case: Case) -> None:
    """A colleague asked, in passing, to be told the amount on the day that the bill is paid."""
    case.remark("word", case.head, case.days_before(case.run))
    names = case.names_of_bill | {case.supplier.contact}
    case.notices.append(Notice(case.head, case.run, case.run, names))


def briefing(day: int, cases: Sequence[Case]) -> str:
    """The remarks of a day, among others by the same people about the same suppliers."""
    rng, prose = cases[0].rng, cases[0].prose
    remarks = [each.text for case in cases for each in case.remarks if each.day == day]
    # Idle talk must not seem to take back anything that matters.
    harmless = [case for case in cases if not case.off and not case.remarks]
    while len(" ".join(remarks).split()) < _WORDS:
        case = rng.choice(harmless)
        facts = {"stranger": case.names.person(), "amount": case.sum()}
        facts["date"] = case.rules.date(day + rng.randint(2, 8))
        speaker = rng.choice((CONTROLLER, *HEADS))
        remarks.append(prose.speech("idle_talk", speaker, about(case.supplier) | facts))
    rng.shuffle(remarks)
    return "\n\n".join([prose.deal("scene").text, *remarks])
