"""Turns the drafts in texts/ into what people write and say."""

from datetime import date, datetime
from decimal import Decimal

from dayjob.worlds import Chat, Drafts, Mail

from .company import CHANNEL, COMPANY
from .records import Supplier
from .wording import TRADES, Draft


def about(supplier: Supplier) -> dict[str, object]:
    """The names by which a draft may call a supplier and its work."""
    contact = {"contact": supplier.contact, "first": supplier.contact.split()[0]}
    return {"firm": supplier.name, **contact, **TRADES[supplier.trade]["words"]}


class Prose(Drafts[Draft]):
    """Among the facts that fill a draft, a whole number is pence."""

    def _filled(self, text: str, facts: dict[str, object], today: date | None = None) -> str:
        sums = {key: Decimal(each) / 100 for key, each in facts.items() if isinstance(each, int)}
        return self.fill(text, facts | sums, today, spoken=not today).strip()

    def speech(self, kind: str, speaker: str, facts: dict[str, object]) -> str:
        """What a colleague says, in a form that suits the spoken word."""
        who = COMPANY.people[speaker].first_name
        return self._filled(self.deal(kind).text, facts | {"who": who})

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
