"""The words in which a report rules on a cause: in a cell, after a label, or a sentence later."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import zip_longest

from dayjob.grading.negation import DISMISSED, FALSE_LEAD


class Ruling(Enum):
    """The value goes before the words that were ruled on, where `prose.py` reads it."""

    REJECTED = "ruled out: "
    OPEN = "left open: "
    TAKEN_BACK = "taken back: "
    DOUBTED = "doubted: "
    UPHELD = ""


CROSS = "[❌✗✘✖❎🚫⛔]"
_AGAINST = (
    rf"(?:{DISMISSED}|rejected|(?:an? )?{FALSE_LEAD}|(?:very |highly )?unlikely|unsupported"
    r"|unrelated|contradicted|implausible|(?:an? )?(?:symptom|coincidence)(?: only)?"
    r"|(?:there is )?no (?:supporting )?evidence(?: (?:for|of) (?:this|it))?"
    r"|does not (?:fit|hold(?: up)?|apply)"
    r"|not (?:supported|observed|it|the case|related|involved|responsible|causal"
    r"|(?:the|an?) (?:root )?(?:cause|factor|issue|problem|culprit)))"
)
_VERDICT_IS = r"(?:verdict|status|result|conclusion|assessment|outcome|finding)\W{1,3}"
_STOP = r"(?=\W*$|[,.;:]| -| \(| (?:by|because|since|as|given|after)\b)"
_REJECTED = re.compile(
    rf"\W{{0,8}}?(?:{_VERDICT_IS})?\W{{0,8}}?(?:{CROSS}|(?:so |therefore )?{_AGAINST}{_STOP}"
    r"|(?:no|nope)(?=\W*$|[,.;:]| -| \())"
)
_UPHELD = re.compile(
    rf"\W*(?:{_VERDICT_IS})?(?:confirmed|supported|accepted|(?:most |very )?likely"
    rf"|(?:this is )?the (?:root )?cause|root cause){_STOP}"
)
_OPEN = re.compile(
    rf"\W*(?:{_VERDICT_IS})?(?:(?:still |also )?(?:possible|plausible|open)|maybe|inconclusive"
    rf"|(?:cannot be|could not be|not|not yet) (?:{DISMISSED}|rejected)){_STOP}"
)
_STANDS_ALONE = re.compile(
    rf"\W*{_VERDICT_IS}|\W*(?:so |therefore )?(?:{_AGAINST}|confirmed)"
    r"(?:[^\w:]*$|[,.;]| (?:by|because|since)\b)"
)

_FIRST_THOUGHT = re.compile(
    r"\b(?:(?:at|on) (?:first (?:glance|sight|look|blush|reading)|the surface|the face of it)"
    r"|on its face|(?:one|you) (?:might|could|may) (?:think|assume|suspect|conclude)"
    r"|superficially|naively|(?:first|initial|early|original) (?:thought|guess|instinct|suspect"
    r"|suspicion|impression|hypothesis|theory|assumption|read)"
    r"|(?:initially|originally|first) (?:suspected|blamed|assumed|wondered)"
    r"|why (?:it|this) (?:look|seem)\w* like"
    r"|(?:easy|natural|tempted) to (?:blame|assume|suspect|conclude|read|mistake))\b"
)
_RAISING = re.compile(
    r"\b(?:(?:look|seem|sound|smell|appear|read)\w* (?:a lot )?"
    r"(?:like|likely|plausible|to be|as if)|suggest\w*"
    r"|point\w* (?:to|at|towards?)|suspect\w*|candidate|possibility|hypothesis|theory|blame[sd]?"
    r"|hint\w*|consistent with|(?:i|we) (?:first |also )?(?:started|began|examined"
    r"|explored|tested|checked|investigated|looked|wondered|thought|assumed))\b"
)
_IT = r"(?:(?:but|however|yet),? )?(?:it|this|that)(?: (?:idea|theory|hypothesis|reading|lead))?"
_DISMISSING_IT = re.compile(
    rf"{_IT} (?:is|was|can be|has been|turned out to be|proved to be) (?:\w+ly )?"
    rf"(?:{DISMISSED}|an? {FALSE_LEAD}|not the (?:root )?(?:cause\W*$|case))"
    rf"|(?:i|we) (?:\w+ )?(?:ruled (?:it|this|that) out|(?:{DISMISSED}|rejected) (?:it|this|that))"
    r"|.{0,60}\b(?:(?:rules?|ruled) (?:it|this|that) out"
    r"|(?:(?:does|do|did) not support|contradicts?|refutes?|disproves?|excludes?)"
    r" (?:it|this|that)\W*$)"
)
_DENYING_IT = re.compile(
    rf"{_IT} (?:(?:is|was|does|did) not(?:\W*$|[,:]| (?:so|true|hold|fit|pan out|survive))"
    r"|(?:is|was|proved|turned out)(?: to be)? (?:wrong|false|mistaken|misleading|rejected))"
    r"|not (?:so|here|this time)\b"
    r"|.{0,60}\b(?:(?:says?|shows?|suggests?) otherwise|a different story)"
)
_TURNING = re.compile(
    r"(?:however|but|yet|in (?:fact|reality)|actually|on closer \w+|looking closer)\b"
    r"(?!,? (?:i|we|the fix)\b)"
)
_BEARING_OUT = re.compile(
    r"(?<!not )(?<!nothing )\b(?:confirm\w*|bears?|bore) (?:it|this|that)(?: out)?\W*$"
    r"|\b(?:it|this|that) (?:is|was|proved|turned out)(?: to be)? (?:right|correct|confirmed)\b"
)
_COUNTER_EVIDENCE = re.compile(
    r"\b(?:no|none|nothing|neither|rather than|would|flat|steady|stable|valid|fine"
    r"|normal|healthy|false|succe\w+|unchanged|plenty)\b|, not\b"
)
_UPHOLDING = re.compile(
    r"✅|(?<!not )\b(?:yes|confirm\w*|caus(?:e[sd]|ing)|is the (?:root )?cause|explains|led to"
    r"|no other|no doubt|nothing else|climb\w*|grow\w*|grew|ris(?:e|es|ing)|rose)\b"
)
_CLAUSE_START = re.compile(r", (?=(?:and|but|yet|(?:al)?though|while|which|so) )")
_TURN = re.compile(r"(?<=\w),? (?=(?:but|however|yet|until)\b)")


def ruling_in(words: str) -> Ruling | None:
    """The ruling that these words begin with, such as `Rejected` or `Verdict: confirmed`."""
    patterns = {Ruling.OPEN: _OPEN, Ruling.UPHELD: _UPHELD, Ruling.REJECTED: _REJECTED}
    return next((ruling for ruling, each in patterns.items() if each.match(words)), None)


def lone_ruling_in(sentence: str) -> Ruling | None:
    """`Ruled out.` is about what came before it. `Ruled out: OOM` is not."""
    return ruling_in(sentence) if _STANDS_ALONE.match(sentence) else None


def speaks_against(explanation: str) -> bool:
    """Whether the words under a cause's name sound like reasons against it."""
    return bool(_COUNTER_EVIDENCE.search(explanation)) and not _UPHOLDING.search(explanation)


def with_second_thoughts(sentences: Sequence[str]) -> Iterator[str]:
    """A paragraph's sentences, with each clause marked that the writer goes back on."""
    for sentence, following in zip_longest(sentences, sentences[1:], fillvalue=""):
        raised = _FIRST_THOUGHT.search(sentence) or _RAISING.search(sentence)
        at = raised.start() if raised else len(sentence)
        start = max((each.end() for each in _CLAUSE_START.finditer(sentence, 0, at)), default=0)
        turn = _TURN.search(sentence, at)
        end = turn.start() if turn else len(sentence)
        clause, rest = sentence[start:end], sentence[end:].lstrip(", ")
        if ruling := _second_thought(clause, rest or following):
            yield from (sentence[:start], ruling.value + clause, rest)
        else:
            yield sentence


def _second_thought(clause: str, following: str) -> Ruling | None:
    if _BEARING_OUT.search(clause) or _BEARING_OUT.search(following):
        return None
    if _FIRST_THOUGHT.search(clause) or _DISMISSING_IT.match(following):
        return Ruling.TAKEN_BACK
    if not _RAISING.search(clause):
        return None
    if _DENYING_IT.match(following) or lone_ruling_in(following) is Ruling.REJECTED:
        return Ruling.TAKEN_BACK
    # "It looks like X. However, ..." may withdraw X, or only add to it.
    return Ruling.DOUBTED if _TURNING.match(following) else None
