"""What a diagnosis says about a phrase: beyond denying it, it may hedge, quote or doubt it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import product

from dayjob.grading.negation import REACH, Denial, Mention

from .layout import sentences_of
from .rulings import Ruling
from .vocabulary import pattern_of


class Stance(Enum):
    ASSERTED = auto()
    NEGATED = auto()
    CLEARED = auto()
    HEDGED = auto()
    """`it might be OOM`."""
    MENTIONED = auto()
    """`the alert suggests OOM`, `an OOM kill would say so`, `to prevent OOM`."""


DENIED = frozenset({Stance.NEGATED, Stance.CLEARED})


_PLACING = re.compile(
    r"(?:\b(?:on|in|from) (?:(?:the|an?|one|that|this|its) (?:[\w-]+ )?)?|\()"
    r"(?:(?:worker|node|host) )*$"
)
_NEW_SUBJECT = re.compile(r", (?=(?:and|the|it|this|they|we|i|both|each|all) )")
_HEDGE = re.compile(
    r"\b(?:might|maybe|perhaps|possibl[ey]|potential(?:ly)?|either"
    r"|(?:may|could) (?:also |well |just )?(?:be|have|indicate|mean|point|explain|suggest))\b"
)
_LEFT_OPEN = re.compile(
    r"(?: \w+){0,2} (?:cannot be (?:ruled out|excluded)"
    r"|(?:is|are|remains?) (?:also )?(?:a )?possib)"
)
_NOT_ITS_CLAIM = re.compile(
    r"\b(?:would(?! exceed| go over| breach)|whether|if|risks?|prevent further"
    r"|to (?:prevent|avoid)|resembl\w+|mimic\w*"
    r"|(?:mis(?:taken|read|\w+ed)|confused|disguised|masquerad\w+) (?:for|as|with)"
    r"|normally (?:mean|indicat|point|signal|suggest)\w*|(?:commonly|generally) \w+ed with"
    r"|usually|often|typically|tempting|looked like|(?:i|we) (?:\w+ )?(?:considered|suspected)"
    r"|(?:initially|at first) (?:\w+ )?(?:look|seem|appear|thought|suspect|assum)\w*"
    r"|the suspected(?! cause| root)"
    r"|(?:checked|looked) for|(?:theory|hypothesis|suspicion|suggestion|guess|idea) (?:of|that)"
    r"|(?:alert|page|alarm|annotation|ticket)(?:'s|(?: \w+){0,2}"
    r" (?:suggest|sa[iy]|blam|claim|suspect|point|guess|assum|hint|impl|propos|mention)\w*))\b"
)
_SOMEONE_ELSES = re.compile(
    r"\W?(?: \w+){0,2} (?:theory|hypothesis|suspicion|guess|explanation|hint|would"
    r"|(?:suggested|suspected|mentioned|proposed) (?:by|in)"
    r"|(?:was|were) (?:also |briefly )?considered(?=\W*$)"
    r"|(?:named|blamed|cited|raised|claimed) (?:by|in) the (?:alert|page))\b"
    r"| (?:is|was) (?:only |just )?(?:what )?the alert(?:'s| \w+s\b| \w+ed\b| would)"
    r"| (?:that )?the alert (?:suggest|suspect|blam|mention|claim|assum|point)"
    r"|-(?:like|style|looking)\b|[^?]*\?$"
)
_APPEARANCE = re.compile(r"\b(?:look\w* like|suggest\w*|blam\w+|point\w* (?:to|at)|typical)\b")
_FIRST_IMPRESSION = re.compile(
    r"(?: \S+){0,3} (?:(?:look|seem|appear|sound)\w* (?:suspicious|plausible|tempting)"
    r"|(?:looked|seemed) likely|(?:is|was) (?:an?|the) (?:\w+ )?(?:suspect|guess))\b"
    r".*\b(?:but|however|yet|(?:al)?though)\b(?!,? (?:i|we) )"
)
_CONCEDED = re.compile(r"\b(?:although|though|while|despite|contrary)\b[^,]*$")
_TAKEN_BACK = re.compile(r"\b(?:but|however|yet|is really|is actually)\b")
_ADVICE = re.compile(
    r"^(?:fix|remediation|mitigation|next steps?|action|add|raise|increase|consider|restore|revert"
    r"|roll back)[: ]|\b(?:should|recommend\w*)\b"
)
_DOUBT_BEFORE = re.compile(
    r"\b(?:not|no|never|nothing|neither|nor|none|looked (?:at|into)|checked|investigated|apparent"
    r"|supposed|alleged|despite)\b(?:(?!\b(?:due|owing|as|for|from|with|by|and)\b)[^,])*$"
)
_DOUBT_AFTER = re.compile(
    r"(?: [\w'./-]+){0,5}? (?:nowhere|absent\b(?! from| in)|ruled out|excluded|red herring"
    r"|unlikely|implausible|improbable|doubtful"
    r"|(?:is|was) (?:wrong|false|mistaken|incorrect)\b|(?:is|was|does|did|do) not(?:\W*$|,))"
    r"|[^.]{0,60}\b(?:but|however|yet)\b,? (?:that|this|it|there|no|not|the evidence|the logs)\b"
)
_QUOTING_THE_ALERT = re.compile(r"\b(?:alert|page|alarm)'s \w+(?: \(|: |, that )[^,()]*$")
_NONE_FOUND = re.compile(
    r"(?: \w+){0,2} \((?:no (?:such|signs?|evidence|trace)|none|not seen)\b"
    r"|(?: \w+){0,6},? (?:and|but) (?:found (?:none|nothing)|(?:none|nothing) was found)"
)
_AN_EFFECT = re.compile(
    r"(?: \S+){0,4} (?:is|are|was|were) (?:(?:only|just|merely|simply|an?|the) )*"
    r"(?:symptom|consequence|side.effect|effect|result|artefact|artifact|downstream|secondary)"
)


class Prose:
    def __init__(self, text: str) -> None:
        self.sentences = sentences_of(text)

    def stances(self, phrases: Iterable[str]) -> set[Stance]:
        """Every stance that the text takes towards any of these phrases."""
        return {_stance(found) for found in self._occurrences(phrases)}

    def asserts(self, phrases: Iterable[str]) -> bool:
        return Stance.ASSERTED in self.stances(phrases)

    def blames(self, phrases: Sequence[str]) -> bool:
        """Whether it plainly holds one of these to be a cause, and denies none.

        A cause that is doubted, called a symptom or named in advice is not blamed.
        A text that rules a cause out tends to name it more than once.
        """
        is_denied = self.stances(phrases) & DENIED
        return not is_denied and any(map(_is_blamed, self._occurrences(phrases)))

    def _occurrences(self, phrases: Iterable[str]) -> Iterator[re.Match[str]]:
        for phrase, sentence in product(phrases, self.sentences):
            for found in pattern_of(phrase).finditer(sentence):
                start = found.start()
                if not (phrase[:1] == "^" and _PLACING.search(sentence, start - REACH, start)):
                    yield found


def _stance(found: re.Match[str]) -> Stance:
    sentence, said = found.string, Mention(found)
    if (denial := said.denial(is_fault=True)) in (Denial.NEGATED, Denial.CLEARED):
        return Stance.NEGATED if denial is Denial.NEGATED else Stance.CLEARED
    if sentence.startswith(Ruling.OPEN.value):
        return Stance.HEDGED
    if sentence.startswith(Ruling.TAKEN_BACK.value):
        return Stance.MENTIONED
    lead, tail, after = _NEW_SUBJECT.split(said.lead)[-1], said.tail, said.after
    is_conceded = _TAKEN_BACK.search(after) or _CONCEDED.search(said.before)
    if _NOT_ITS_CLAIM.search(lead) or _SOMEONE_ELSES.match(tail):
        return Stance.MENTIONED
    if (is_conceded and _APPEARANCE.search(lead)) or _FIRST_IMPRESSION.match(after):
        return Stance.MENTIONED
    return Stance.HEDGED if _HEDGE.search(lead) or _LEFT_OPEN.match(tail) else Stance.ASSERTED


def _is_blamed(found: re.Match[str]) -> bool:
    """Blame fails a diagnosis, so any sign of doubt near the phrase speaks for the writer."""
    said = Mention(found)
    before, after = said.whole_before, said.after
    is_doubted = (
        found.string.startswith(Ruling.DOUBTED.value)
        or _DOUBT_BEFORE.search(said.lead)
        or _DOUBT_AFTER.match(after)
        or _QUOTING_THE_ALERT.search(before)
        or _NONE_FOUND.match(said.whole_after)
    )
    is_aside = _ADVICE.search(before) or _AN_EFFECT.match(after)
    return _stance(found) is Stance.ASSERTED and not is_doubted and not is_aside
