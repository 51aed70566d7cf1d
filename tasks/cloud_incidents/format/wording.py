"""Reads the prose of an answer: what it says of the cause, and whether it is only padding."""

import re
from collections.abc import Iterable

import msgspec

from dayjob.grading.spelling import plain
from dayjob.grading.text import asserts_fault, mentions
from dayjob.grading.verdict import Verdict

from .scenario import Cause, Scenario

_FAILURES = {
    "memory exhaustion": ("oom*", "out of memory", "memory leak*", "unbounded query"),
    "routing": ("bgp", "network partition*", "route withdraw*"),
    "credentials": ("credential*", "secret*", "password*"),
    "DNS": ("dns",),
    "certificates": ("certificate*", "tls", "ssl"),
    "a full disk": ("disk full", "full disk", "disk space"),
    "an attack": ("ddos", "denial of service"),
    "deadlock": ("deadlock*",),
    "cache loss": ("stampede", "cache invalidation", "cache purge"),
    "replication lag": ("replication lag", "replica lag"),
    "rate limits": ("rate limit*", "throttl*"),
    "clock skew": ("clock skew", "clock drift"),
}
# Too common to show that a scenario has such a failure, yet enough to claim one.
_LOOSER_WORDS = {
    "memory exhaustion": ("memory", "ram", "runaway quer*"),
    "routing": ("partition*", "prefix*", "export filter*", "route filter*"),
    "credentials": ("rotat*",),
}
_POSSESSIVE = re.compile(r"'s\b")
_SEPARATORS = re.compile(r"[\s_-]{4,}|_+")
_WORD = re.compile(r"\w[\w.-]*")
_LONGEST_GAP = 4
_LONGER_THAN_TERSE = 15
_FOREIGN_FAILURES_ALLOWED = 1
_SHORTEST_LIST = 6
_LISTED_SHARE = 0.8
_KEYWORDS_FOR_FULL_CREDIT = 3


def commits(scenario: Scenario, text: str) -> Verdict:
    """Fails a text that claims several kinds of failure of which the scenario has no trace."""
    story = msgspec.json.encode(scenario).decode().replace("\\n", " ").replace("_", " ")
    words_for = {name: (*each, *_LOOSER_WORDS.get(name, ())) for name, each in _FAILURES.items()}
    claimed = [name for name, each in words_for.items() if asserts_fault(text, each)]
    foreign = [name for name in claimed if not mentions(story, _FAILURES[name])]
    if len(foreign) > _FOREIGN_FAILURES_ALLOWED:
        return Verdict(False, f"it also claims {', '.join(foreign)}, so it commits to no cause")
    phrases = (*scenario.cause.trigger, *scenario.cause.effect) if scenario.cause else ()
    listed = tuple(word for phrase in phrases for word in phrase.split() if word != "...")
    if len(words := _WORD.findall(text)) >= _LONGER_THAN_TERSE and _is_list_of(listed, words):
        return Verdict(False, "it is a list of keywords, so it commits to no cause")
    return Verdict(True)


def says(text: str, phrases: Iterable[str]) -> Verdict:
    """Whether the text asserts any of the phrases, in which ` ... ` stands for a few words."""
    spelled = {
        phrase.replace(" ... ", " " + "* " * gap, 1)
        for phrase in phrases
        for gap in range(_LONGEST_GAP + 1)
    }
    lines = "\n".join(map(plain, re.sub(r"[*`]", "", text.replace("—", ", ")).splitlines()))
    # A long run of separators could be shared out among a gap's words in countless ways.
    tidy = _SEPARATORS.sub(lambda run: "\n" if "\n" in run[0] else " ", _POSSESSIVE.sub("", lines))
    return asserts_fault(tidy, spelled, name="the answer")


def explains(cause: Cause, text: str) -> Verdict:
    """Half for the trigger, and half for how it broke the system."""
    halves = {"what triggered the failure": cause.trigger, "how it broke the system": cause.effect}
    return Verdict.share(
        *(
            says(text, phrases)
            or Verdict(False, f"the answer does not say {half}, such as {phrases[0]!r}")
            for half, phrases in halves.items()
        )
    )


def documents(scenario: Scenario, cause: Cause, summary: str) -> Verdict:
    """Full credit for three keywords and a part of the failure mode, and half for any keyword."""
    if not (committed := commits(scenario, summary)):
        return committed
    keywords, words = scenario.summary_keywords, _WORD.findall(summary)
    if len(words) >= _SHORTEST_LIST and _is_list_of(keywords, words):
        return Verdict(False, "the summary is a list of keywords")
    used = [each for each in keywords if mentions(summary, each)]
    if not used:
        return Verdict(False, f"the summary uses none of: {', '.join(keywords)}")
    if len(used) < min(_KEYWORDS_FOR_FULL_CREDIT, len(keywords)):
        return Verdict(0.5, f"of the keywords, the summary uses only: {', '.join(used)}")
    if not explains(cause, summary).credit:
        return Verdict(0.5, "the summary does not give the cause")
    return Verdict(True, f"the summary gives the cause and uses: {', '.join(used)}")


def _is_list_of(keywords: tuple[str, ...], words: list[str]) -> bool:
    any_keyword = "|".join(re.escape(each).replace(r"\*", "[a-z]*") for each in keywords)
    listed = sum(bool(re.fullmatch(any_keyword, word.rstrip("."), re.IGNORECASE)) for word in words)
    return listed >= _LISTED_SHARE * len(words)
