"""What a diagnosis says about a phrase.

`grading.text` takes any nearby "not" for a denial. A diagnosis is full of negations that assert a
fault ("no node has enough CPU", "cannot resolve postgres") and of lists that are denied together
("no OOM, probe or DNS errors"), so a negation here reaches only as far as its noun phrase.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from .layout import sentences_of
from .rulings import DISMISSED, FALSE_LEAD, Ruling
from .vocabulary import pattern_of


class Stance(Enum):
    ASSERTED = auto()
    NEGATED = auto()
    """`not OOM`, `no sign of OOM`, `Ready=False`."""
    CLEARED = auto()
    """`OOM was ruled out`, `DNS is fine`."""
    HEDGED = auto()
    """`it might be OOM`."""
    MENTIONED = auto()
    """`the alert suggests OOM`, `an OOM kill would say so`, `to prevent OOM`."""


DENIED = frozenset({Stance.NEGATED, Stance.CLEARED})


_REACH = 160
_ASIDE = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(
    r"[()|]|: | - |\b(?:but|however|although|though|whereas|while|because(?! of)|since|until|so"
    r"|which|when|after|before|then|yet|just|only|causing|leaving|therefore|hence|despite"
    r"|in favou?r of)\b"
)
_PLACING = re.compile(
    r"(?:\b(?:on|in|from) (?:(?:the|an?|one|that|this|its) (?:[\w-]+ )?)?|\()"
    r"(?:(?:worker|node|host) )*$"
)
_NEW_SUBJECT = re.compile(r", (?=(?:and|the|it|this|they|we|i|both|each|all) )")
_NOT_A_DENIAL = re.compile(
    r"\b(?:not (?:only|just)|no (?:doubt|question|more than)|(?:can ?not|not) (?:be )?ruled? out)\b"
)
_NEGATOR = re.compile(
    r"\b(?:(?P<verbal>not|never|no longer|cannot)|no|none of|nothing|neither|nor|without|zero"
    r"|rather than|instead of|nowhere near|far from|argues? against|as opposed to|unlike"
    r"|unrelated to|(?:rul(?:e[sd]?|ing)|rule \w+) out|dismiss\w*|discount\w*|contradict\w*"
    r"|exclud(?:e[sd]?|ing)|absence of|free of|(?:plenty|lots) of"
    r"|(?:evidence|case|arguments?|weighs?|counts?|speaks?|points?) against"
    r"|points? away from|contrary to"
    r"|(?:inconsistent|incompatible|at odds) with|(?:little|scant)(?= evidence| sign)"
    r"|unlikely to be|(?:i|we) (?:\w+ ){0,2}(?:reject|discard|eliminat|set aside)\w*"
    r"|ample|refut\w+|disprov\w+|distinguish\w* (?:\w+ ){1,2}from)\b"
)
_OPENS_NOUN_PHRASE = re.compile(
    r"(?:(?:be|been|being|currently|actually"
    r"|really|itself|even|at all|getting|still|now|running) )*"
    r"(?:$|(?:an?|the|that|any|due to|because of|down to|from|by|about|under|in|on"
    r"|(?:caus|relat|trigger|kill|block|affect|involv|exceed|hit|reach|experienc|suffer|show|see|observ|indicat"
    r"|support|fit|report|suggest|point|appear|look|seem|think|believ|mean|impl)\w*"
    r"|find|found|have (?:an?|any\w*)|out|run(?:ning)? (?:out|into))\b)"
)
_TRANSPARENT = re.compile(
    r"\b(?:(?:evidence|signs?|indications?|traces?|hints?|support|case|matter|result)"
    r" (?:of|for|that)"
    r"|(?:problems?|issues?|wrong|to do|faults?) (?:with|in|of)|(?:has|have|had) been"
    r"|(?:related|points?|appears?|seems?) to|out of|(?:caus|kill)ed by"
    r"|(?:is|are|was|were) (?:due to|because of))\b"
)
_ENDS_NOUN_PHRASE = re.compile(
    r"\b(?:and|has|have|had|can|could|will|with|for|from|to|on|at|in|as|enough|sufficient|free"
    r"|spare|available|room|such|more|longer|it|they|matching|valid)\b"
)
_LACKING = re.compile(
    r" (?:\S+ )?(?:left|available|free|remaining|headroom|to spare|records?|answers?|responses?"
    r"|heartbeats?|updates?|room)\b"
)
_FALSE_VALUE = re.compile(
    r"(?:[ _]count)?\"? ?[=:] ?\"?(?:false|unknown|0|none|no)\"?"
    r"(?= ?(?:[,.;)]|$)| (?:and|with|on)\b)"
    r"|(?:[ _]count)?=(?:false|0)\b| count (?:is|of) (?:0|zero)\b"
)
_CLEARING = re.compile(
    r"(?:(?:is|are|was|were|looks?|seems?|appears?|remains?|stay(?:s|ed)?|(?:has|have) been"
    r"|can (?:\w+ly )?be|(?:turn(?:s|ed) out|proved?) to be|proved)"
    r" (?:(?:all|both|also|therefore|still|otherwise|perfectly|just|merely|quickly|safely|later"
    r"|effectively|definitively|conclusively|easily|highly|very) )*"
    rf"(?:{DISMISSED}|an? {FALSE_LEAD}|rejected as|the wrong (?:explanation|diagnosis|answer)"
    r"|a (?:misdiagnosis|misreading|misconception)"
    r"|fine|ok|okay|healthy|normal|unaffected|unrelated|irrelevant"
    r"|unlikely|plentiful|ample|sufficient|working|noise"
    r"|coincidental|a coincidence|incidental|harmless|blameless"
    r"|generous|adequate|correct|valid|innocent"
    r"|unfounded|misleading|unsupported"
    r"|(?:inconsistent with|contradicted by) the (?:evidence|events|logs)"
    r"|(?:well )?(?:within|under|below) )"
    r"|(?:is|are|was|were|did|does|do|has|have) (?:(?:\w+ly|also|still) )?"
    r"(?:not|never) (?:been |be )?"
    r"(?:the (?:\w+ )?(?:cause|problem|issue|reason|culprit|constraint|bottleneck)"
    r"|an? (?:\w+ )?(?:factor|problem|issue|cause|concern)|to blame|at fault|responsible|involved"
    r"|observed|seen|present|related|relevant|happen\w*|occur\w*|appl\w+|cause\w*|exceeded|hit"
    r"|what|why|supported|borne out|indicated|confirmed|explain|account for"
    r"|fit the|fit\W*$|hold up|it\W*$"
    r"|match the (?:evidence|events|logs)"
    r"|the case|in play|implicated|the (?:limiting|explanation|trigger))"
    r"|(?:cannot|could not) (?:explain|account for|be the (?:root )?cause)"
    r"|plays? no|played no|works? (?:fine|normally|correctly)|(?:has|have) nothing to do"
    r"|(?:- )?ruled out(?=\W*$))"
)
_APPOSITION = re.compile(r"^((?: [\w/-]+){0,2}), (?:which|as|the|an?|our|my) [^,]{1,60},(?= )")
_WEIGHED_AND_DROPPED = re.compile(
    r"(?: [\w/-]+){0,3} (?:is|are|was|were|has been|have been) (?:\w+ )?"
    r"(?:considered|examined|investigated|evaluated|explored|suspected|checked|tested|weighed)"
    rf"(?: \w+){{0,3}},? (?:and|but|then) (?:(?!not|never)\w+ ){{0,2}}(?:{DISMISSED}|rejected)"
    rf"|(?: [\w/-]+){{0,3}},? (?:and|but) (?:then )?(?:(?:{DISMISSED}|rejected) (?:it|that)\b"
    r"|ruled it out)"
    rf"|(?: [\w/-]+){{0,3}} [(\[](?:{DISMISSED}|rejected|(?:an? )?{FALSE_LEAD}|not the cause)"
    r"[)\],:;]"
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|did|does|do|can|cannot|not|that|it|\w+ed)\b")
_ANSWERED_NO = re.compile(
    r"(?: [\w/-]+){0,5}(?:[:?]| -) (?:(?:no|nope)(?:[,.;:]| -|$)|no (?:evidence|signs?)\b)"
)
_LISTED_AS_CLEARED = re.compile(
    rf"(?<!not )(?<!not be )\b(?:{DISMISSED}|(?:^|and )rejected|{FALSE_LEAD}s?"
    r"|not (?:the (?:root )?cause|a factor))(?::| -) [^:()]*$"
)
_MARKED_AS_CLEARED = re.compile(
    r"(?: [\w/-]+){0,5}(?:[:?]| -) \W{0,3}(?:ruled out|excluded|fine|ok|unlikely|refuted"
    r"|rejected\W*(?:$|[,:-])|red herring|not (?:the (?:cause|issue|problem)|supported))"
)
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

        A text that rules a cause out tends to name it more than once.
        """
        is_denied = self.stances(phrases) & DENIED
        return not is_denied and any(map(_is_blamed, self._occurrences(phrases)))

    def _occurrences(self, phrases: Iterable[str]) -> Iterator[re.Match[str]]:
        for phrase in phrases:
            pattern = pattern_of(phrase)
            for sentence in self.sentences:
                for found in pattern.finditer(sentence):
                    if not (phrase.startswith("^") and _is_a_place(found)):
                        yield found


def _is_a_place(found: re.Match[str]) -> bool:
    return bool(_PLACING.search(found.string, max(0, found.start() - _REACH), found.start()))


def _stance(found: re.Match[str]) -> Stance:
    sentence = found.string
    before = _NOT_A_DENIAL.sub("", sentence[max(0, found.start() - _REACH) : found.start()])
    after = sentence[found.end() : found.end() + _REACH]
    if _WEIGHED_AND_DROPPED.match(after):
        return Stance.CLEARED
    before, after = _ASIDE.sub("", before), _APPOSITION.sub(r"\1", _ASIDE.sub("", after))
    lead, tail = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
    if _FALSE_VALUE.match(after) or re.search(r"\bnon-?$|(?<![\w/=:.-])(?<!code )0 $", before):
        return Stance.NEGATED
    if _ANSWERED_NO.match(after):
        return Stance.NEGATED
    if _LISTED_AS_CLEARED.search(before) or _MARKED_AS_CLEARED.match(after):
        return Stance.CLEARED
    if any(_reaches(negator, tail) for negator in _NEGATOR.finditer(lead)):
        return Stance.NEGATED
    if _is_cleared(tail):
        return Stance.CLEARED
    if sentence.startswith(Ruling.OPEN.value):
        return Stance.HEDGED
    if sentence.startswith(Ruling.TAKEN_BACK.value):
        return Stance.MENTIONED
    lead = _NEW_SUBJECT.split(lead)[-1]
    is_conceded = _TAKEN_BACK.search(after) or _CONCEDED.search(before)
    if _NOT_ITS_CLAIM.search(lead) or _SOMEONE_ELSES.match(tail):
        return Stance.MENTIONED
    if (is_conceded and _APPEARANCE.search(lead)) or _FIRST_IMPRESSION.match(after):
        return Stance.MENTIONED
    return Stance.HEDGED if _HEDGE.search(lead) or _LEFT_OPEN.match(tail) else Stance.ASSERTED


def _is_blamed(found: re.Match[str]) -> bool:
    """Blame fails a diagnosis, so any sign of doubt near the phrase speaks for the writer."""
    before = found.string[max(0, found.start() - _REACH) : found.start()]
    after = _ASIDE.sub("", found.string[found.end() : found.end() + _REACH])
    is_doubted = (
        found.string.startswith(Ruling.DOUBTED.value)
        or _DOUBT_BEFORE.search(_CLAUSE_END.split(before)[-1])
        or _DOUBT_AFTER.match(after)
        or _QUOTING_THE_ALERT.search(before)
        or _NONE_FOUND.match(found.string, found.end())
    )
    is_aside = _ADVICE.search(before) or _AN_EFFECT.match(after)
    return _stance(found) is Stance.ASSERTED and not is_doubted and not is_aside


def _reaches(negator: re.Match[str], tail: str) -> bool:
    """Whether a negation covers the phrase that stands between its text and `tail`."""
    between = negator.string[negator.end() :].lstrip()
    if re.search("out$|^exclud", negator[0]):
        between, tail = (re.sub(r"\band\b", "or", each) for each in (between, tail))
    first, *others = re.split(r", (?:n?or )?|\bn?or |/(?=[a-z]|$)", between)
    if others:
        is_list = re.search(r"\bn?or\b|/$", between) or re.match(
            r"(?:[^,]{0,30},)*?[^,]{0,30} or ", tail
        )
        if not is_list or any(len(item.split()) > 4 for item in others):
            return False
        if any(re.search(r"\b(?:is|are|was|were|it|they|has|have|and)\b", item) for item in others):
            return False
    elif negator[0] in ("no", "without", "zero") and _LACKING.match(tail):
        return False
    if negator["verbal"]:
        opening = _OPENS_NOUN_PHRASE.match(first)
        # "not OOM or DNS", and "not node-level memory": a bare noun opens the phrase too.
        if (
            not opening
            and not others
            and not re.fullmatch(r"(?:node|pod|\w+-level)[ -]|\w+-", first)
        ):
            return False
        first = first[opening.end() :] if opening else first
        first = re.sub(r"^\s*(?:to|by|from|of|like)\b", "", first)
    first = _TRANSPARENT.sub("", first)
    return len(first.split()) <= 5 and not _ENDS_NOUN_PHRASE.search(first)


def _is_cleared(tail: str) -> bool:
    """Whether the phrase, alone or in a list, is the subject of words that clear it."""
    clearing = _CLEARING.search(tail)
    if clearing is None or _VERB.search(subject := tail[: clearing.start()]):
        return False
    own, *others = re.split(r",? (?:and|or) |, ", subject)
    if not others:
        return len(own.split()) <= 4
    # "is OOMKilled, and the nodes are fine" is two clauses, and not a list.
    is_list = re.search(r" (?:and|or) ", subject) and not re.search(
        r"\b(?:the|all|its|other)\b", subject
    )
    plural = re.match(r"are|were|have|can|do |look |seem ", clearing[0])
    return bool(is_list and plural) and all(len(each.split()) <= 3 for each in (own, *others))
