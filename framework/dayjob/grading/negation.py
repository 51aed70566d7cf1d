"""Whether a sentence denies a phrase in it. This matches English words, in lower case."""

import re
from collections.abc import Iterator
from enum import Enum, auto


class Denial(Enum):
    NEGATED = auto()
    """`not OOM`, `no probe, OOM or DNS errors`, `Ready=False`."""
    CLEARED = auto()
    """`OOM was ruled out`, `DNS was a red herring`."""
    INDIRECT = auto()
    """`we will not pay the invoice`. In a diagnosis, `cannot resolve postgres` states a fault."""


DISMISSED = (
    r"(?:ruled[ -]out|excluded|eliminated|dismissed|discounted|discarded|refuted|disprove[dn]"
    r"|debunked|falsified|exonerated|set aside)"
)
FALSE_LEAD = (
    r"(?:red[ -]herring|false (?:lead|trail)|dead[ -]end|distraction|distractor|decoy|non-?cause)"
)
SENTENCE_END = re.compile(r"(?<=[.!;])\s+|(?<=\?)\s+(?!no\b|nope|unlikely|ruled)|\n|→| [-=]+> ")
REACH = 160
_SPELLINGS = (
    (r" ?(?:→|[-=]{1,2}>) (?=ruled out|rejected|no\W*$|not the cause)", ": "),
    (r"\bcan(?:'t| not)\b", "cannot"),
    (r"won't", "will not"),
    (r"n't", " not"),
    (r"\b(is|are|was|were|does|did|can),? (?:therefore|however|thus),? ", r"\1 "),
    (r"\bnot because(?! of)", "not that"),
    (r" (?:≠|!=) ", " is not the "),
    (r"\b(e\.g|i\.e|vs)\.", r"\1"),
)
_ASIDE = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(
    r"[()|]|: | - |\b(?:but|however|although|though|whereas|while|because(?! of)|since|until|so"
    r"|which|when|after|before|then|(?<!not )yet|just|only|causing|leaving|therefore|hence|despite"
    r"|in favou?r of)\b"
)
_CONSEQUENCE = re.compile(
    r"\w (?:(?:caus|trigger)(?:ed|es|s|ing)\b(?! by)|(?:led|leads) to|result(?:ed|s|ing) in)"
)
_SOUND = (
    r"fine|ok|okay|healthy|normal|unaffected|plentiful|ample|sufficient|working|harmless"
    r"|generous|adequate|correct|valid|(?:well )?(?:within|under|below) "
)
# "DNS is fine" clears a suspect, but "Friday is fine" and "a discount of 10%" deny nothing.
_ONLY_OF_A_FAULT = re.compile(
    rf"\b(?:{_SOUND}|works?|plenty|lots|reject|dis(?:card|count|missal)|set aside|excluding"
    r"|contra|(?:inconsistent|incompatible|at odds) with|unlike\b|distinguish|unknown|0\b)"
)
_NEGATED_CLAUSE = re.compile(
    r"\b(?:no|not|never|neither|nor|without|cannot|rather than|instead of|nobody)\b"
    r"(?P<between>(?: (?!and |enough )[^\s,]+){0,5}) ?$"
)
# Of a fault, "failed to reach DNS" is the complaint itself.
_NOT_DONE = re.compile(
    r"\b(?:(?:fail|refus|declin|neglect)(?:s|e|es|ed|ing)?|unable) to (?:\w+ (?:\w+ )?)?$"
)
_NEGATED_VERB = re.compile(
    r"(?: (?!and )[^\s,]+){0,3}? (?:is|are|was|were|did|does|do|has|have) (?:not|never)(?: been)? "
    r"(?:the|an?|confirmed|found|true|cause|trigger|exist)\b"
)
_NOT_A_DENIAL = re.compile(
    r"\b(?:not (?:only|just)|no (?:doubt|question|objections?|more than|(?:problem|worries)(?=,))"
    # Two negatives: what is not forgotten, doubted or mended is there.
    r"|(?:(?:can)?not|never|nobody|no one) (?:forg[eo]t|hesitate|ignore|overlook|doubt|dispute"
    r"|den(?:y|ie)|fix|cure|prevent)(?:e?[sd])?(?= )"
    r"|(?:can ?not|not) (?:be )?ruled? out)\b"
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
# A negation that only describes a noun: "a job with no LIMIT", "a job that did not set one".
_MODIFIER = re.compile(
    r"\b(?:(?:with|having|(?:that |^ ?)ha[sd]) (?:no|zero)|without|that (?:\w+ )?(?:not|never) \w+"
    r"|no(?=-\w))\b"
)
# Verbs that cannot be participles, which would go on describing the noun that is lacking.
_FINITE_VERB = re.compile(
    r"ran|drove|took|ate|blew|broke|grew|fell|went|threw|overran|froze|became|began|wrote|gave"
    r"|drives|takes|eats|makes|puts|pushes|sends|brings|exhausts|consumes|fills|starves"
)
_PAST_VERB = re.compile(r"[\w-]{2,}[^e]ed|led|put|made|sent|brought|left|kept|held|hit|cut|shut")
# Before an article, a word that ends as "hogs" does is a verb, unless it is one of these.
_PRESENT_VERB = re.compile(
    r"(?!towards|besides|versus|minus|plus|perhaps)\w{2,}[^s\W]s (?:an?|the)"
)
_ARTICLES = {"a", "an", "the", "any", "its", "their", "of", "or", "nor"}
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
    rf"|{_SOUND}|unrelated|irrelevant|unlikely|noise|coincidental|a coincidence|incidental"
    r"|blameless|innocent|unfounded|misleading|unsupported"
    r"|(?:inconsistent with|contradicted by) the (?:evidence|events|logs))"
    r"|(?:is|are|was|were|did|does|do|has|have) (?:(?:\w+ly|also|still) )?"
    r"(?:not|never) (?:been |be )?"
    r"(?:the (?:\w+ )?(?:cause|problem|issue|reason|culprit|constraint|bottleneck)"
    r"|an? (?:\w+ )?(?:factor|problem|issue|cause|concern)|to blame|at fault|responsible|involved"
    r"|observed|seen|present|related|relevant|happen\w*|occur\w*|appl\w+|cause\w*|exceeded|hit"
    r"|what|why|supported|borne out|indicated|confirmed|explain|account for|contribute"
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
# What follows "DNS was ruled out:" is a reason, and no list.
_LISTED_AS_CLEARED = re.compile(
    r"(?<!not )(?<!not be )(?:(?<=what was )|(?<!\bis )(?<!was )(?<!\bis a )(?<!was a ))"
    rf"\b(?:{DISMISSED}|(?:^|and )rejected|{FALSE_LEAD}s?"
    r"|not (?:the (?:root )?cause|a factor))(?::| -) (?=[^:()]*$)"
)
_MARKED_AS_CLEARED = re.compile(
    r"(?: [\w/-]+){0,5}(?:[:?]| -) \W{0,3}(?:ruled out|excluded|fine|ok|unlikely|refuted"
    r"|rejected\W*(?:$|[,:-])|red herring|not (?:the (?:cause|issue|problem)|supported))"
)


def spelled_out(text: str) -> str:
    """The text with one spelling for each way to say no, such as `is not` for `isn't`."""
    for written, meant in _SPELLINGS:
        text = re.sub(written, meant, text)
    return text


class Mention:
    """A phrase in its sentence, which reads `before` and `after` it, without any asides.

    `lead` and `tail` are the parts of those that lie in the phrase's own clause.
    """

    def __init__(self, found: re.Match[str]) -> None:
        before = spelled_out(found.string[max(0, found.start() - REACH) : found.start()])
        after = spelled_out(found.string[found.end() : found.end() + REACH])
        self.whole_before = SENTENCE_END.split(before)[-1]
        self.whole_after = SENTENCE_END.split(after)[0]
        self.before = _ASIDE.sub("", _NOT_A_DENIAL.sub("", self.whole_before))
        self.before = _without_closed_modifiers(self.before, found[0] + self.whole_after)
        self.after = _APPOSITION.sub(r"\1", _ASIDE.sub("", self.whole_after))
        self.lead, self.tail = _CLAUSE_END.split(self.before)[-1], _CLAUSE_END.split(self.after)[0]

    def denial(self, *, is_fault: bool = False) -> Denial | None:
        """How the phrase is denied. One that names a fault is also denied by `is fine`."""

        def counts(words: re.Match[str] | None) -> bool:
            return words is not None and (is_fault or not _ONLY_OF_A_FAULT.search(words[0]))

        before, after, lead, tail = self.before, self.after, self.lead, self.tail
        if counts(_WEIGHED_AND_DROPPED.match(self.whole_after)):
            return Denial.CLEARED
        is_none = re.search(r"\bnon-?$|(?<![\w/=:.,-])(?<!code )0 $", before)
        if is_none or counts(_FALSE_VALUE.match(after)) or _ANSWERED_NO.match(after):
            return Denial.NEGATED
        if counts(_LISTED_AS_CLEARED.search(before)) or counts(_MARKED_AS_CLEARED.match(after)):
            return Denial.CLEARED
        if any(counts(negator) and _reaches(negator, tail) for negator in _NEGATOR.finditer(lead)):
            return Denial.NEGATED
        if (clearing := _CLEARING.search(tail)) and counts(clearing) and _is_subject(clearing):
            return Denial.CLEARED
        clause = _NEGATED_CLAUSE.search(lead)
        is_inside = clause and not _CONSEQUENCE.search(clause["between"])
        is_undone = not is_fault and _NOT_DONE.search(lead)
        return Denial.INDIRECT if is_inside or is_undone or _NEGATED_VERB.match(tail) else None


def _without_closed_modifiers(before: str, rest: str) -> str:
    """Drop each negation of a noun's modifier that the clause's verb has ended.

    In "a job with no LIMIT drove it out of memory", only the LIMIT is lacking.
    """

    def unless_closed(modifier: re.Match[str]) -> str:
        subject = _CLAUSE_END.split(before[: modifier.start()])[-1]
        awaits_verb = not any(_verbs_in(subject.split(), or_past=True))
        own_verb = re.findall(r"never (\w+s)$", modifier[0])
        words = [*own_verb, *before[modifier.end() :].split(), *rest.split()[:1]]
        return "" if any(_verbs_in(words, or_past=awaits_verb)) else modifier[0]

    return _MODIFIER.sub(unless_closed, before)


def _verbs_in(words: list[str], *, or_past: bool) -> Iterator[str]:
    """The verbs that follow a noun. A word after an article, or before `by`, describes one."""
    for previous, word, following in zip(words, words[1:], [*words[2:], ""], strict=False):
        is_past = (
            (or_past or previous == "that") and following != "by" and _PAST_VERB.fullmatch(word)
        )
        is_present = or_past and _PRESENT_VERB.fullmatch(f"{word} {following}")
        is_after_noun = previous not in _ARTICLES and not previous.endswith(("ly", "ed"))
        if is_after_noun and (is_past or is_present or _FINITE_VERB.fullmatch(word)):
            yield word


def _reaches(negator: re.Match[str], tail: str) -> bool:
    """Whether a negation covers the phrase that stands between its text and `tail`."""
    between = negator.string[negator.end() :].lstrip()
    if re.search(r"\bout$|^exclud", negator[0]):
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
    # In "a query without a LIMIT caused an OOM", the negation stops short of the consequence.
    if not negator["verbal"] and _CONSEQUENCE.search(first):
        return False
    first = _TRANSPARENT.sub("", first)
    return len(first.split()) <= 5 and not _ENDS_NOUN_PHRASE.search(first)


def _is_subject(clearing: re.Match[str]) -> bool:
    """Whether the phrase, alone or in a list, is the subject of words that clear it."""
    if _VERB.search(subject := clearing.string[: clearing.start()]):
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
