"""Fills in the drafts of texts/, so that no two people say a thing alike."""

import re
import tomllib
from collections import defaultdict
from datetime import date
from random import Random

from dayjob.worlds import say_date, spin

from .company import TEXTS, VOICES

DRAFTS: dict[str, list[str]] = {
    kind: drafts
    for title in ("changes", "advisories", "incidents", "history", "harmless", "talk")
    for kind, drafts in tomllib.loads((TEXTS / f"{title}.toml").read_text("utf-8")).items()
}
_VOICE = re.compile(r"\[(\w+)\] ")


class Prose:
    """A draft may begin with its voice, as in `[curt] `, and has facts such as `<night>`."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._unused: dict[str, list[str]] = defaultdict(list)

    def _deck(self, kind: str) -> list[str]:
        deck = self._unused[kind]
        deck += [] if deck else self._rng.sample(DRAFTS[kind], len(DRAFTS[kind]))
        return deck

    def author(self, kind: str) -> str:
        """An engineer who writes as the kind's next draft does."""
        tag = _VOICE.match(self._deck(kind)[0])
        return self._rng.choice([key for key, x in VOICES.items() if not tag or x == tag[1]])

    def _next(self, kind: str, sender: str) -> str:
        deck = self._deck(kind)
        return next((x for x in deck if x.startswith(f"[{VOICES.get(sender)}]")), deck[0])

    def voice(self, kind: str, sender: str) -> str | None:
        """The voice of the draft that this sender would write next. An outsider has none."""
        tag = _VOICE.match(self._next(kind, sender))
        return tag[1] if tag else VOICES.get(sender)

    def write(self, kind: str, sender: str, today: date, **facts: object) -> str:
        """No draft comes again before all have been used. One in the sender's voice goes first."""
        draft = self._next(kind, sender)
        self._deck(kind).remove(draft)
        text = spin(self._rng, _VOICE.sub("", draft, count=1))
        return re.sub(r"<(\w+)>", lambda slot: self._spelled(facts[slot[1]], today), text)

    def _spelled(self, fact: object, today: date) -> str:
        if isinstance(fact, list):
            # One person spells a row of dates in one way.
            seed = self._rng.random()
            return "; ".join(say_date(Random(seed), each, today) for each in fact)
        return say_date(self._rng, fact, today) if isinstance(fact, date) else str(fact)
