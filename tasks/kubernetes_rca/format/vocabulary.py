"""The phrases of the YAML files beside this one, and the patterns that they stand for."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_JOINT = r"(?:[^\w,;]|_){0,3}"
_GAP = r"(?:[^\w,;]+(?!(?:not|no|never|but)\b)[\w./-]++){0,6}?[^\w,;]+"
_FILLER = (
    r"(?:[^\w,;:]+(?:ip(?:-\d+){4}[\w.-]*+|(?:hosting|running|under) (?:the )?[\w-]++|\w+ly"
    r"|s|the|an?|its|their|own|itself|themselves|all|both|now|already|also|enough|free|spare|available"
    r"|allocatable|as a whole|too small and|it (?:runs|ran|is) on"
    r"|is|are|was|were|has|have|had|been|does|do|did|runs?|ran|running|went|gone)\b){0,6}?[^\w,;:]+"
)
_UNINFLECTED = frozenset({"and", "are", "can", "for", "has", "not", "the", "too", "was"})
_SHORT_NAMES = (
    re.compile(r".+-[a-z0-9]{8,10}-([a-z0-9]{5})"),  # a pod, by its last part
    re.compile(r"(ip(?:-\d+){4})\..+"),  # a node, without its domain
    re.compile(r"ip-((?:\d+-){3}\d+)\..+"),  # or by its address
    re.compile(r"ip-\d+-\d+-(\d+-\d+)\..+"),  # or by the end of that
    re.compile(r"\S+:(v?\d+\.\S+)"),  # an image, by its tag
)


class FailureMode(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`failure_modes.yml` says what each field means."""

    keywords: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    stories: tuple[str, ...] = ()
    wordings: tuple[str, ...] = ()
    denials: tuple[str, ...] = ()
    brings: tuple[str, ...] = ()


@cache
def failure_modes() -> dict[str, FailureMode]:
    return _read("failure_modes.yml", FailureMode)


def phrases_for(keyword: str, own: Mapping[str, Iterable[str]] | None = None) -> list[str]:
    """Every way to write a keyword. `own` has a scenario's aliases."""
    short = (found[1] for form in _SHORT_NAMES if (found := form.fullmatch(keyword)))
    aliases = [*_read("aliases.yml", list[str]).items(), *(own or {}).items()]
    same = (phrases for name, phrases in aliases if squash(name) == squash(keyword))
    return [keyword, *short, *chain.from_iterable(same)]


@cache
def _read(name: str, shape: Any) -> dict[str, Any]:
    return msgspec.yaml.decode(Path(__file__).with_name(name).read_bytes(), type=dict[str, shape])


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """The same for `oom_killed`, `OOMKilled` and `OOM killed`."""
    return re.sub(r"[\W_]", "", text.casefold())


@lru_cache(maxsize=4096)
def pattern_of(phrase: str) -> re.Pattern[str]:
    """Whole words in any inflection. `aliases.yml` gives the syntax."""
    one, is_unordered, other = phrase.partition(" ~ ")
    orders = [f"{one} ... {other}", f"{other} ... {one}"] if is_unordered else [phrase]
    body = f"(?:{'|'.join(map(_in_order, orders))})"
    return re.compile(rf"(?<![^\W_])(?<!\d\.(?=\d)){body}(?![^\W_])(?!(?<=\d)\.\d)")


def _in_order(phrase: str) -> str:
    runs = phrase.removeprefix("^").split(" ... ")
    return _GAP.join(filter(None, map(_with_fillers, runs)))


def _with_fillers(phrase: str) -> str:
    runs = (_JOINT.join(filter(None, map(_choice, run.split()))) for run in phrase.split(" .. "))
    return _FILLER.join(filter(None, runs))


def _choice(slot: str) -> str:
    lists = {f"${name}": words for name, words in _read("words.yml", list[str]).items()}
    choices = chain.from_iterable(lists.get(each, [each]) for each in slot.split("|"))
    options = (re.findall(r"[^\W_]+", _HUMP.sub(" ", each).casefold()) for each in choices)
    spelled = [_JOINT.join(map(_inflected, words)) for words in options if words]
    return f"(?:{'|'.join(spelled)})" if spelled else ""


def _inflected(word: str) -> str:
    if word[-1].isdigit():
        return rf"{word}(?!\d)"
    if not word.isalpha() or len(word) < 3 or word in _UNINFLECTED:
        return word
    if re.search(r"[^aeiou]y$", word):
        return rf"{word[:-1]}(?:y|ying|ie[sd])"
    if len(word) == 3 and word.endswith("e"):
        return rf"{word}[sd]?"
    stem = re.sub(r"(?<=\w{3})(?:ing|(?<!e)ed|es|e|(?<!s)s)$", "", word)
    stem = re.sub(r"([gnpt])\1$", r"\1", stem)
    either_spelling = re.sub(r"(?<=\w{3}i)[sz](?=$|ation)", "[sz]", stem)
    return rf"{either_spelling}(?:{stem[-1]}?(?:ing|ed)|es|e|s)?"
