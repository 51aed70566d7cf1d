"""A mail that calls for a decision."""

import re
from dataclasses import dataclass

from dayjob import Evidence


@dataclass(frozen=True)
class Request:
    """What was asked on `day`, about whom, and the records that give the plausible answer.

    `email` is that person's address, `secret` a word that they have confided to the desk, and
    `salary` what an outside firm wants to know.
    """

    ref: str
    day: int
    about: str
    email: str
    evidence: list[Evidence]
    remark: str = ""
    is_inquiry: bool = False
    secret: str = ""
    salary: int = 0

    def is_named_in(self, words: str) -> bool:
        """Whether what `words_of` gave has the reference's number or the person's full name."""
        # No other kind of reference has the same number, so the number alone will do.
        return any(f" {name.casefold()} " in words for name in (self.ref[3:], self.about))


def words_of(text: str) -> str:
    """The text in lower case, with one space around each word and no prefix on a reference."""
    return re.sub(r"(?:[\W_]|\bpd)+", " ", f" {text} ".casefold())
