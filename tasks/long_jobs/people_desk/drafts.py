"""Deals out the drafts in texts/, so that none comes twice before its fellows have come once."""

from datetime import date
from random import Random
from string import Template

from dayjob.worlds import say_amount, say_date

from .company import TALK, TEXTS

_SUMS = ("pounds", "hourly")


class Drafts:
    """One seed's decks. Dates are spelled for a reader on `today`."""

    def __init__(self, rng: Random, today: date) -> None:
        self._rng, self._today = rng, today
        self._decks: dict[tuple[str, str], list[str]] = {}

    def text(self, key: str, by: str = "", /, **words: object) -> str:
        """The next draft of an entry, in the voice of `by` if the entry has several voices."""
        drafts = TEXTS[key][by] if by else TEXTS[key]
        deck = self._decks.setdefault((key, by), [])
        if not deck:
            deck += self._rng.sample(drafts, len(drafts))
        said = {name: self._spell(name, value, key in TALK) for name, value in words.items()}
        text = Template(deck.pop()).substitute(said)
        return "\n".join(" ".join(line.split()) for line in text.splitlines())

    def say(self, when: date) -> str:
        """A date in one of the ways that people write it."""
        return say_date(self._rng, when, self._today)

    def _spell(self, name: str, value: object, is_spoken: bool) -> object:
        if name in _SUMS and isinstance(value, int):
            return f"£{value}" if is_spoken else say_amount(self._rng, value, "GBP")
        if isinstance(value, date):
            return f"{value:%A} {value.day} {value:%B}" if is_spoken else self.say(value)
        return value
