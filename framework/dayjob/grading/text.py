"""What prose mentions, asserts and denies. These match words; they do not understand them."""

import re
from collections.abc import Collection, Iterator
from datetime import time
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from dayjob.grading.amounts import find_amounts
from dayjob.grading.negation import Mention
from dayjob.grading.rows import shorten
from dayjob.grading.spelling import find_times, plain
from dayjob.grading.verdict import Verdict

_Single = str | float | Decimal | time | re.Pattern[str]
Phrase = _Single | Collection[_Single]
"""Words (`*` takes any ending), an amount, a time, a pattern over lower case, or alternatives."""

_WRAPPED_FROM = 50
_OPEN_ENDS = (" not", "n't", " nor", " the", " a", " an", " by", " of", " to", " than")
_UNSPACED = re.compile(r"[\u2e80-\u9fff]")
_SPACED_LETTER = r"[^\W_\u2e80-\u9fff]"
_LETTER = r"[^\W_]"
"""Much quicker to compile, and the same in prose that has nothing unspaced."""


def mentions(text: str, *phrases: Phrase, name: str = "the text") -> Verdict:
    """Whether every phrase occurs as whole words. `name` stands for the text in the reason."""
    prose = _prose(text)
    return Verdict.all(
        *(
            Verdict(True, f"{name} mentions {found[0]!r}")
            if (found := next(_occurrences(prose, phrase), None))
            else Verdict(False, f"{name} does not mention {_spell(phrase)}")
            for phrase in phrases
        )
    )


def asserts(text: str, *phrases: Phrase, name: str = "the text") -> Verdict:
    """Whether every phrase occurs at least once without being negated."""
    prose = _prose(_unwrapped(text))
    return Verdict.all(*(_stance(prose, phrase, name, denied=False) for phrase in phrases))


def denies(text: str, *phrases: Phrase, name: str = "the text") -> Verdict:
    """Whether every phrase is negated at least once: `not the CPU`, `CPU was not the cause`."""
    prose = _prose(_unwrapped(text))
    return Verdict.all(*(_stance(prose, phrase, name, denied=True) for phrase in phrases))


def asserts_fault(text: str, fault: Phrase, name: str = "the text") -> Verdict:
    """Like `asserts`, for a fault or a suspect, which `DNS is fine` denies as well."""
    return _stance(_prose(_unwrapped(text)), fault, name, denied=False, is_fault=True)


def _stance(
    prose: str, phrase: Phrase, name: str, *, denied: bool, is_fault: bool = False
) -> Verdict:
    verb = "deny" if denied else "assert"
    verdict = Verdict(False, f"{name} does not mention {_spell(phrase)}")
    for found in _occurrences(prose, phrase):
        quote = shorten(" ".join(prose[max(0, found.start() - 40) : found.end() + 40].split()))
        if bool(Mention(found).denial(is_fault=is_fault)) == denied:
            return Verdict(True, f"{name} says {quote!r}")
        verdict = Verdict(False, f"{name} does not {verb} {found[0]!r}: it says {quote!r}")
    return verdict


def _unwrapped(text: str) -> str:
    """A long line that breaks off in mid-sentence goes on in the next, as in a wrapped mail."""
    lines = [line.strip() for line in text.splitlines()]
    pieces = lines[:1]
    for line, following in pairwise(lines):
        broken = following[:1].islower() or (following[:1].isalpha() and line.endswith(_OPEN_ENDS))
        pieces += " " if broken and len(line) >= _WRAPPED_FROM else "\n", following
    return "".join(pieces)


@lru_cache(maxsize=256)
def _prose(text: str) -> str:
    """Plain text that keeps its lines, without Markdown's emphasis."""
    return "\n".join(map(plain, re.sub(r"[*`]", "", text.replace("—", " - ")).splitlines()))


def _occurrences(prose: str, phrase: Phrase) -> Iterator[re.Match[str]]:
    for each in _alternatives(phrase):
        if isinstance(each, time):
            yield from (found for said, found in find_times(prose) if said == each)
            continue
        if isinstance(each, int | float | Decimal):
            yield from find_amounts(prose, (each, float(f"{each:.2f}") or each))
            continue
        if not isinstance(each, str):
            yield from each.finditer(prose)
        # A pattern is slow to compile, and most phrases are plainly absent.
        elif all(part in prose for part in re.split(r"[ _*-]", plain(each))):
            letter = _SPACED_LETTER if _UNSPACED.search(prose) else _LETTER
            yield from _pattern(each, letter).finditer(prose)


def _alternatives(phrase: Phrase) -> list[_Single]:
    if isinstance(phrase, str | int | float | Decimal | time | re.Pattern):
        phrase = [phrase]
    return sorted(phrase, key=str) if isinstance(phrase, set | frozenset) else list(phrase)


@lru_cache(maxsize=2048)
def _pattern(words: str, letter: str) -> re.Pattern[str]:
    words = plain(words)
    if not words.strip("*"):
        raise ValueError("An empty phrase would match any text. Give at least one word.")
    parts = (re.escape(part).replace(r"\*", r"\w*") for part in re.split(r"\b[ _-]+\b|[ _]", words))
    # A number does not match inside a longer one: 3.2 is not in 3.2.1, nor 500 in 1,500.
    start = r"(?<!\d[.,])" if words[0].isdigit() else ""
    end = r"(?![.,]\d)" if words[-1].isdigit() else ""
    start += rf"(?<!{letter})" if re.match(_SPACED_LETTER, words[0]) else ""
    end += rf"(?!{letter})" if re.match(_SPACED_LETTER, words[-1]) else ""
    return re.compile(start + r"[\s_-]+".join(parts) + end)


def _spell(phrase: Phrase) -> str:
    spelled = (
        f"{each:%H:%M}" if isinstance(each, time) else getattr(each, "pattern", each)
        for each in _alternatives(phrase)
    )
    return " or ".join(map(repr, spelled))
