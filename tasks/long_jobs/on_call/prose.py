"""Gives the drafts of texts/ to people by their voices, so that no two people say a thing alike."""

import re
import tomllib
from collections.abc import Callable
from datetime import date

from dayjob.worlds import Drafts

from .company import TEXTS, VOICES

DRAFTS: dict[str, list[str]] = {
    kind: drafts
    for title in ("changes", "advisories", "incidents", "history", "harmless", "talk")
    for kind, drafts in tomllib.loads((TEXTS / f"{title}.toml").read_text("utf-8")).items()
}
_VOICE = re.compile(r"\[(\w+)\] ")


def _in_voice_of(sender: str) -> Callable[[str], bool]:
    return lambda draft: draft.startswith(f"[{VOICES.get(sender)}]")


class Prose(Drafts[str]):
    """A draft may begin with its voice, as in `[curt] `. One in the sender's voice goes first."""

    def author(self, kind: str) -> str:
        """An engineer who writes as the kind's next draft does."""
        tag = _VOICE.match(self.peek(kind))
        return self._rng.choice([key for key, x in VOICES.items() if not tag or x == tag[1]])

    def voice(self, kind: str, sender: str) -> str | None:
        """The voice of the draft that this sender would write next. An outsider has none."""
        tag = _VOICE.match(self.peek(kind, _in_voice_of(sender)))
        return tag[1] if tag else VOICES.get(sender)

    def write(self, kind: str, sender: str, today: date | None, **facts: object) -> str:
        """A text that is written `today`, or else spoken."""
        draft = self.deal(kind, _in_voice_of(sender))
        return self.fill(_VOICE.sub("", draft, count=1), facts, today, spoken=not today)
