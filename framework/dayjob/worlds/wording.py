"""Says one thing in many ways, as people do, so that no script can read it by a template."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from random import Random
from string import Template
from typing import Any, Generic, TypeVar

from dayjob.errors import TaskError
from dayjob.worlds.company import Employee
from dayjob.worlds.strangers import Outsider
from dayjob.worlds.workdays import day_of
from dayjob_services.core import no_such

Person = Employee | Outsider | str
_Draft = TypeVar("_Draft")

_CHOICE = re.compile(r"\{([^{}|]*+\|[^{}]*+)\}")
_PAIR = re.compile(r"\{([^{}]*)\}")
# Not from strftime, whose names follow the machine's locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}

# Formal, friendly and terse. A person mostly keeps to one.
_GREETINGS = (
    "{Dear NAME,|Dear NAME,|Hello NAME,|Good day NAME,}",
    "{Hi NAME,|Hi NAME|Hey NAME,|Hello NAME,|Hi NAME!|Hi,}",
    "{NAME,|NAME -|Hi,||}",
)
_SMALL_TALK = (
    "{I hope {this finds you well|you are keeping well|all is well with you}.|"
    "I trust {you are well|the week is going well}.|Thank you for your {continued help|time}.}",
    "{Hope {you're well|your week is going OK|things aren't too hectic|all's good with you}.|"
    "Sorry to add to the pile.|{Finally|Just} getting {to|through} my inbox.|"
    "What a week{!|.}|Hope you're {surviving|enjoying} this weather.}",
    "{Between meetings, so briefly.|Quick one.|Typing on the move.|Keeping this short.}",
)
_SIGN_OFFS = (
    "{Kind regards|Yours sincerely|Best regards|With thanks|Regards},",
    "{Thanks,|Cheers,|Many thanks,|Best,|Thanks!|All the best,|Take care,}",
    "{Thanks|Thx|Ta||}",
)


def spin(rng: Random, text: str) -> str:
    """Pick one wording of each `{a|b {c|d}}`. Braces with no `|` in them stay as they are."""
    while "{" in text and len(parts := _CHOICE.split(text)) > 1:
        parts[1::2] = [rng.choice(each.split("|")) for each in parts[1::2]]
        text = "".join(parts)
    # A plain pair inside a choice, as in "{a {name}|b}", is hidden until the choice is made.
    hidden, pairs = _PAIR.subn("\ue000\\1\ue001", text) if "{" in text else (text, 0)
    return spin(rng, hidden) if pairs else text.replace("\ue000", "{").replace("\ue001", "}")


def voice(rng: Random, text: str, sender: Person | None = None, to: Person | None = None) -> str:
    """A mail's body: `text`, unchanged, with a greeting and a sign-off in the sender's manner."""
    is_usual = sender is not None and rng.random() < 0.85
    manner = sum(_name(sender).encode()) % 3 if is_usual else rng.randrange(3)
    reader = _name(to).partition(" ")[0] or ("colleague", "there", "Hello")[manner]
    greeting = spin(rng, _GREETINGS[manner]).replace("NAME", reader)
    small_talk = spin(rng, _SMALL_TALK[manner]) if rng.random() < 0.3 else ""
    signed = _name(sender).partition(" ")[0]
    if sender and rng.random() < (0.9, 0.4, 0.15)[manner]:
        signed = sender if isinstance(sender, str) else sender.signature
    ending = f"{spin(rng, _SIGN_OFFS[manner])}\n{signed}".strip(",\n")
    footer = "Sent from my phone" if manner == 2 and rng.random() < 0.25 else ""
    return "\n\n".join(filter(None, [greeting, small_talk, text, ending, footer]))


def _name(person: Person | None) -> str:
    return person.name if isinstance(person, Employee | Outsider) else person or ""


def say_date(rng: Random, day: date, today: date | None = None) -> str:
    """A date that has one reading for whoever knows that it was written `today`.

    It is never "tomorrow" or "next Friday", so it fits after "on" or "by".
    """
    number, month, weekday = day.day, MONTHS[day.month - 1], WEEKDAYS[day.weekday()]
    suffix = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    forms = [
        f"{number} {month} {day.year}",
        f"{month} {number}, {day.year}",
        f"{number} {month[:3]} {day.year}",
        day_of(day).isoformat(),
    ]
    if today and today.year == day.year and abs((day_of(day) - day_of(today)).days) < 90:
        forms += [
            f"{number} {month}",
            f"{month} {number}{suffix}",
            f"{weekday} {number} {month}",
            f"{weekday[:3]} {number} {month[:3]}",
            f"{weekday}, {month[:3]} {number}",
            f"the {number}{suffix} of {month}",
        ]
    return rng.choice(forms)


def say_amount(rng: Random, amount: float | Decimal, currency: str = "USD") -> str:
    """An amount to the cent, with its currency's code or symbol and a point for decimals."""
    if not (value := Decimal(str(amount))).is_finite():
        raise TaskError(f"say_amount needs a number, not {amount!r}.")
    value = value.quantize(Decimal("0.01"), "ROUND_HALF_UP")
    figure = format(abs(value), rng.choice([",.2f", ",.2f", ".2f"]))
    if rng.random() < 0.5:
        figure = figure.removesuffix(".00")
    sign = "-" if value < 0 else ""
    code = next((code for code, symbol in _SYMBOLS.items() if symbol == currency), currency)
    forms = [f"{code} {sign}{figure}", f"{sign}{figure} {code}"]
    if code in _SYMBOLS:
        forms += [f"{sign}{_SYMBOLS[code]}{figure}"] * 3
    return rng.choice(forms)


class Drafts(Generic[_Draft]):
    """Deals the drafts of each kind, so that none comes again before all have been used."""

    def __init__(
        self, rng: Random, kinds: Mapping[str, Sequence[_Draft]], currency: str = "USD"
    ) -> None:
        self._rng, self._kinds, self._currency = rng, kinds, currency
        self._unused: dict[str, list[_Draft]] = {}

    def peek(self, kind: str, prefer: Callable[[_Draft], bool] | None = None) -> _Draft:
        """The draft that `deal` would give next."""
        if kind not in self._kinds:
            raise TaskError(no_such("kind of draft", kind, self._kinds))
        if isinstance(drafts := self._kinds[kind], str) or not drafts:
            raise TaskError(f"The kind {kind!r} needs a list of one or more drafts.")
        unused = self._unused.setdefault(kind, [])
        unused += [] if unused else self._rng.sample(drafts, len(drafts))
        return next(filter(prefer, unused), unused[0]) if prefer else unused[0]

    def deal(self, kind: str, prefer: Callable[[_Draft], bool] | None = None) -> _Draft:
        """Use up a draft. An unused one that `prefer` accepts goes first."""
        draft = self.peek(kind, prefer)
        self._unused[kind].remove(draft)
        return draft

    def fill(
        self, text: str, facts: Mapping[str, Any], today: date | None = None, spoken: bool = False
    ) -> str:
        """Spin a text and put a fact for each `$name`. A `Decimal` is a sum of money."""
        spun, manner = Template(spin(self._rng, text)), self._rng.random()
        # The options that were not picked count too, so that a fault shows on every seed.
        for name in Template(text).get_identifiers() + (used := spun.get_identifiers()):
            if name not in facts:
                raise TaskError(f"The draft {text!r} needs the fact {name!r}. Add it to `facts`.")
        spelled = {name: self._spelled(facts[name], manner, today, spoken) for name in used}
        return spun.safe_substitute(spelled)

    def _spelled(self, fact: object, manner: float, today: date | None, spoken: bool) -> str:
        """One text has one `manner`, as one person spells a row of dates alike."""
        if isinstance(fact, list):
            return "; ".join(self._spelled(each, manner, today, spoken) for each in fact)
        if isinstance(fact, date):
            day, month, weekday = fact.day, MONTHS[fact.month - 1], WEEKDAYS[fact.weekday()]
            said = f"{day} {month}", f"{weekday} {day} {month}", f"{month} {day}"
            return Random(manner).choice(said) if spoken else say_date(Random(manner), fact, today)
        if isinstance(fact, Decimal):
            written = say_amount(Random(manner), fact, self._currency)
            unit = "-" * (fact < 0) + _SYMBOLS.get(self._currency, f"{self._currency} ")
            plain = f"{unit}{abs(fact).quantize(Decimal('0.01'), 'ROUND_HALF_UP'):,}"
            return plain.removesuffix(".00") if spoken else written
        return str(fact)
