"""Where an agent could have learned what a check demands."""

import re
from dataclasses import dataclass
from datetime import datetime

from dayjob.errors import TaskError

_JSON_ESCAPE = re.compile(r'\\([nrt"\\])')


def plain(text: str) -> str:
    """The form in which quotes are compared: no case, line breaks or JSON escapes."""
    unescaped = _JSON_ESCAPE.sub(lambda found: found[1] if found[1] == '"' else " ", text)
    return " ".join(unescaped.replace("\\", " ").casefold().split())


def occurs(wanted: str, text: str) -> bool:
    """Whether one plain text is in another. Digits count only whole, so 500 is not in 15000."""
    if wanted not in text:
        return False
    before = r"(?<!\d)" if wanted[:1].isdecimal() else ""
    after = r"(?!\d)" if wanted[-1:].isdecimal() else ""
    return not (before or after) or bool(re.search(before + re.escape(wanted) + after, text))


@dataclass(frozen=True)
class Evidence:
    """An item by its label and container, as a `Seen` effect names it.

    `quote` is text that can be read in it; without a label, in any item of the container. `by` is
    the stage by whose end it is there, or a story time. It defaults to the check's stage.
    """

    label: str | None = None
    container: str | None = None
    quote: str | None = None
    by: int | datetime | str | None = None

    def __post_init__(self) -> None:
        if not (self.label or self.quote):
            raise TaskError("Evidence needs a label or a quote.")
        if not all(
            isinstance(each, str | None) for each in (self.label, self.container, self.quote)
        ):
            raise TaskError(f"The label, container and quote of Evidence are text: {self!r}.")
        if not isinstance(self.by, int | datetime | None):
            try:
                object.__setattr__(self, "by", datetime.fromisoformat(self.by))
            except (TypeError, ValueError):
                raise TaskError(
                    f"Evidence cannot read by={self.by!r}. Give a stage's number, "
                    'or a time such as "2026-03-16T14:30".'
                ) from None

    @property
    def item(self) -> str:
        """The label as `Seen` has it."""
        return (self.label or "").removeprefix("/workspace/")

    def fits(self, container: str) -> bool:
        """Whether its item may be in this container."""
        return not self.container or self.container.casefold() == container.casefold()

    def __str__(self) -> str:
        item = repr(self.label) if self.label else "any item"
        return item + (f" of {self.container!r}" if self.container else "")
