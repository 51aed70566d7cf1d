"""Cases decided by a remark at the start of an earlier day, which does not use the request's words.

The remark stands, or is taken back once the request is decided, or comes from one who has no say.
"""

from dataclasses import dataclass
from datetime import timedelta

from .appointments import driving, meeting, meeting_dates
from .case import Answer, Case
from .company import HEAD, IT, MANAGERS, Values
from .firm import Firm, manager_of
from .leave import leave_request
from .pay import leaver
from .request import Request


@dataclass(frozen=True)
class Remark:
    """An entry in talk.toml and its words, with who has the say on it, and who only thinks so."""

    key: str
    words: Values
    speaker: str
    meddler: str | None


def _days(firm: Firm) -> tuple[int, int]:
    """The day of a remark, which is one of the quietest, and that of its request."""
    days = firm.rng.sample(range(firm.days - 4), firm.days - 4)
    said = min(days, key=lambda day: len(firm.talk[day]))
    return said, min(said + firm.rng.randint(2, 6), firm.days - 4)


def _case(firm: Firm, said: int, remark: Remark, request: Request, *answers: Answer) -> Case:
    """`answers` are the usual one, the one by the remark, and the one after it is taken back."""
    usual, altered, undone = answers
    fate, later = firm.rng.random(), firm.later(request.day)
    meddler = remark.meddler if fate < 0.2 else None
    heard = firm.mention(said, meddler or remark.speaker, remark.key, **remark.words)
    why = f"The briefing of stage {said} had: {heard.quote}"
    if meddler:
        why += " By handbook 1.6 that speaker has no say in it."
        return Case(request, usual, usual, True, why, [heard], later)
    if fate < 0.65:
        return Case(request, altered, altered, True, why, [heard], later)
    again = firm.mention(later, remark.speaker, f"{remark.key}_undone", **remark.words)
    why += f" That of stage {later} had: {again.quote}"
    return Case(request, altered, undone, True, why, [heard, again], later)


def _other_manager(firm: Firm, who: Values) -> str:
    return firm.rng.choice([each for each in MANAGERS.values() if each != manager_of(who)])


def crew_called_in(firm: Firm, _: int) -> Case:
    """A manager wants a whole crew in, on a day for which one of them then asks leave."""
    said, day = _days(firm)
    request, crew, who, days, charged = leave_request(firm, day)
    words = {"what": crew.called(firm.rng), "when": firm.rng.choice(days[1:-1])}
    remark = Remark("called_in", words, manager_of(who), _other_manager(firm, who))
    return _case(firm, said, remark, request, charged, None, charged)


def building_shut(firm: Firm, _: int) -> Case:
    """A building is to be shut on the first date that is then offered for a room in it."""
    (said, day), people, dates = _days(firm), firm.strangers(2), meeting_dates(firm)[:4]
    room = firm.room(people[0]["Site"])
    request = meeting(firm, day, people, dates, room)
    remark = Remark("shut", {"what": room["Building"], "when": dates[0]}, IT, None)
    return _case(firm, said, remark, request, dates[0], dates[1], dates[0])


def driver_grounded(firm: Firm, _: int) -> Case:
    """A manager takes somebody off the vans, who then volunteers for a round."""
    (said, day), (who, called), second = _days(firm), firm.specialist(), firm.hire()
    request = driving(firm, day, firm.coming_monday() + timedelta(5), [who, second])
    remark = Remark("grounded", {"what": called}, manager_of(who), _other_manager(firm, who))
    return _case(firm, said, remark, request, who, second, who)


def debt_forgiven(firm: Firm, _: int) -> Case:
    """Somebody is let off an advance, and then resigns."""
    (said, day), (who, called) = _days(firm), firm.specialist()
    advance, part = firm.rng.randrange(180, 400, 10), firm.rng.randrange(50, 150, 25)
    request, owed = leaver(firm, day, who, advance)
    remark = Remark("let_off", {"what": called, "pounds": part}, HEAD, manager_of(who))
    return _case(firm, said, remark, request, owed, owed + advance, owed + part)
