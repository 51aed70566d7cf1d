"""Turns the drafts in texts/ into what people write and say."""

from dataclasses import dataclass
from datetime import date, datetime
from random import Random
from string import Template

from dayjob.worlds import Chat, Mail, say_amount, say_date, spin

from .company import CHANNEL, COMPANY, pounds
from .records import Supplier
from .wording import DRAFTS, TRADES


@dataclass(frozen=True)
class Draft:
    """It is `by` a colleague, or else by a supplier. With no `subject` it is a chat or speech."""

    text: str
    by: str = ""
    subject: str = ""


def about(supplier: Supplier) -> dict[str, object]:
    """The names by which a draft may call a supplier and its work."""
    contact = {"contact": supplier.contact, "first": supplier.contact.split()[0]}
    return {"firm": supplier.name, **contact, **TRADES[supplier.trade]["words"]}


class Prose:
    """Among the facts that fill a draft, a whole number is pence."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._left: dict[str, list[str | dict[str, str]]] = {}

    def draw(self, kind: str) -> Draft:
        """No draft comes again before all of its kind have been used."""
        if not self._left.get(kind):
            self._left[kind] = self._rng.sample(DRAFTS[kind], len(DRAFTS[kind]))
        draft = self._left[kind].pop()
        return Draft(draft) if isinstance(draft, str) else Draft(**draft)

    def _spelled(self, fact: object, today: date | None) -> object:
        if isinstance(fact, date):
            return say_date(self._rng, fact, today) if today else f"{fact:%A} {fact.day} {fact:%B}"
        if not isinstance(fact, int):
            return fact
        return (
            say_amount(self._rng, fact / 100, "GBP") if today else pounds(fact).removesuffix(".00")
        )

    def _filled(self, text: str, facts: dict[str, object], today: date | None = None) -> str:
        spelled = {key: self._spelled(fact, today) for key, fact in facts.items()}
        return Template(spin(self._rng, text)).substitute(spelled).strip()

    def speech(self, kind: str, speaker: str, facts: dict[str, object]) -> str:
        """What a colleague says, in a form that suits the spoken word."""
        who = COMPANY.people[speaker].first_name
        return self._filled(self.draw(kind).text, facts | {"who": who})

    def message(
        self, draft: Draft, when: datetime, supplier: Supplier | None, **facts: object
    ) -> Mail | Chat:
        """A message from a colleague or from this supplier."""
        facts = (about(supplier) if supplier else {}) | facts
        subject, text = (self._filled(each, facts, when) for each in (draft.subject, draft.text))
        if supplier and not draft.by:
            return Mail(when, supplier.email, subject, text, sender_name=supplier.signature)
        return (
            Mail(when, draft.by, subject, text) if subject else Chat(when, CHANNEL, draft.by, text)
        )
