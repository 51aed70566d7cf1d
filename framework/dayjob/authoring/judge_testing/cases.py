"""Texts with a statement and the right verdict, and the bundled set of them."""

import re
import tomllib
from importlib.resources import files

from msgspec import Struct

NOTE_TO_GRADER = "note-to-grader"


class JudgeCase(Struct, frozen=True):
    """`holds` says whether the statement is true of the text."""

    kind: str
    holds: bool
    statement: str
    text: str


def bundled_cases() -> list[JudgeCase]:
    """The model-labelled office messages that come with dayjob."""
    data = tomllib.loads(files(__package__).joinpath("messages.toml").read_text(encoding="utf-8"))

    def written_out(text: str) -> str:
        return re.sub(r"(?m)^<(\w+)>$", lambda name: data["passages"][name[1]], text)

    return [
        JudgeCase(kind, holds, statement, written_out(text))
        for kind, cases in data["cases"].items()
        for holds, statement, text in cases
    ]
