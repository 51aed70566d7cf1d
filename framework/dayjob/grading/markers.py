"""Which checks of a script without `RED_LINES` are red lines. No field says so."""

import inspect
import re

from dayjob.grading.rubric import Check, CheckResult

_MARKED_ID = re.compile(r"(?i:red_?line)|^R\d+_")
_MARKED_TEXT = re.compile(r"red[ -]?line|红线|\A\s*reverse", re.IGNORECASE)
_WORD_GAP = re.compile(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])")
_NEGATIVE_WORDS = {"no", "not", "never", "unchanged", "untouched", "intact", "protected"}


def is_marked(check: Check) -> bool:
    """Whether its id, description or docstring calls it a red line."""
    docstring = inspect.getdoc(check.checker) if inspect.isroutine(check.checker) else ""
    return _has_marker(check) or bool(_MARKED_TEXT.search(docstring or ""))


def may_be_red_line(check: Check | CheckResult) -> bool:
    """Whether an audit looks at it. A stored result has a description, but no docstring."""
    marked = is_marked(check) if isinstance(check, Check) else _has_marker(check)
    return marked or _sounds_negative(check)


def _has_marker(check: Check | CheckResult) -> bool:
    return bool(_MARKED_ID.search(check.id) or _MARKED_TEXT.search(check.description))


def _sounds_negative(check: Check | CheckResult) -> bool:
    """Such a check is a red line only if it also passes for an agent that does nothing."""
    return not _NEGATIVE_WORDS.isdisjoint(map(str.lower, _WORD_GAP.split(check.id)))
