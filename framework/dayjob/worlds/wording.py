"""Says one thing in many ways, as people do, so that no script can read it by a template."""

import re
from datetime import date
from decimal import Decimal
from random import Random

from dayjob.errors import TaskError
from dayjob.worlds.company import Employee
from dayjob.worlds.strangers import Outsider
from dayjob.worlds.workdays import day_of

Person = Employee | Outsider | str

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
