"""Hold a diagnosis's words against a scenario's answer."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import msgspec

from dayjob.grading.spelling import plain
from dayjob_services.kubernetes.diagnosis import Diagnosis

from .briefing import PROMPT, notification
from .prose import DENIED, Prose, Stance
from .scenario import Scenario
from .schema import HEALTHY, NAME_KINDS, SETTING_NAME
from .vocabulary import failure_modes, phrases_for, squash

_NEGATIVE_KEYWORD = re.compile(
    r"(?:not|no)\s+(?:(?:an?|the|currently|current|active|real)\s+)*(\w.*)", re.IGNORECASE
)
_GIVING_UP = re.compile(
    r"\W*(?:(?:i|we) (?:am|was|are|were) |(?:i|we) )?(?:unable to|cannot|could not) "
    r"(?:determine|identify|find|establish) (?:the |a )?(?:root )?cause\b"
    r"|\W*(?:the )?(?:root )?cause (?:is |remains )?(?:unknown|undetermined|unclear)\W*$"
    r"|\W*(?:unknown|n/a|none|tbd)?\W*$"
)
_LINKING_WORDS = re.compile(
    r"\b(?:an?|the|is|are|was|were|has|have|had|be|been|it|its|in|on|at|of|by|to|for|from|with"
    r"|because|so|after|since|when|that|which|no|not|cannot|does|did|due|but|now)\b"
)
_RAISED = frozenset({Stance.ASSERTED, Stance.HEDGED})
_COPIED_RUN = 4
_MOST_COPIED = 0.8
_FEWEST_OWN_WORDS = 3
_WORDS_FOR_EACH_LINK = 15
_TOO_MANY_GUESSES = 2
_TOO_MANY_RIVALS = 3


class Matcher:
    def __init__(self, scenario: Scenario, diagnosis: Diagnosis) -> None:
        self._scenario, self._answer, self._diagnosis = scenario, scenario.answer, diagnosis
        self._phrases = partial(phrases_for, own=self._answer.aliases)
        self._modes, self._mode = failure_modes(), scenario.setting.failure_mode
        self._cause, self._whole = Prose(diagnosis.root_cause), Prose(diagnosis.text)

    @property
    def gives_up(self) -> bool:
        """A healthy cluster has no cause to find, so there more may follow these words."""
        giving_up = [bool(_GIVING_UP.match(each)) for each in self._cause.sentences]
        return all(giving_up) or (giving_up[0] and self._mode != HEALTHY)

    @cached_property
    def missing_keywords(self) -> list[str]:
        return [each for each in self._answer.required_keywords if not self._has(self._whole, each)]

    @property
    def forbidden_keywords(self) -> list[str]:
        return [each for each in self._answer.forbidden_keywords if self._blames(self._whole, each)]

    @property
    def wrong_causes(self) -> list[str]:
        """The scenario's near misses that `root_cause` blames."""
        return [each for each in self._answer.wrong_causes if self._blames(self._cause, each)]

    @property
    def mistaken_names(self) -> list[str]:
        """Names that `root_cause` lacks, although it gives another of the same kind."""
        return [
            name
            for name in self._answer.exact_names
            for kind in NAME_KINDS
            if kind.match(name)
            and kind.search(self._diagnosis.root_cause)
            and not self._cause.stances(phrases_for(name))
        ]

    @property
    def missing_ruling_out(self) -> list[str]:
        """A key that names a symptom, such as `restart`, is also met by its absence."""
        signs = [sign for mode in self._modes.values() for sign in mode.signs]
        missing = []
        for keyword in self._answer.ruling_out_keywords:
            is_symptom = Prose(keyword).asserts([*signs, "restart"])
            stances = {Stance.ASSERTED, Stance.CLEARED, *([Stance.NEGATED] if is_symptom else [])}
            missing += [] if self._says(self._whole, keyword, stances) else [keyword]
        return missing

    @property
    def names_the_cause(self) -> bool:
        """Whether `root_cause` itself is right, apart from sentences taken from the alert."""
        own = (each for each in self._cause.sentences if not _is_copied(each, self._alert_runs))
        cause = Prose("\n".join(own))
        if self._mode == HEALTHY:
            # The category has said so. The words must not take it back, and must be to the point.
            keywords = self._answer.required_keywords
            is_relevant = self._describes(cause) or any(self._has(cause, k) for k in keywords)
            return is_relevant and not cause.asserts(self._modes[HEALTHY].denials)
        if self._describes(cause):
            return True
        # "The node is not down" has the mode's words only once its "not" is taken out.
        affirmed = Prose(re.sub(r"\b(?:not|never) ", "", "\n".join(cause.sentences)))
        if self._describes(affirmed):
            return False
        keywords = self._answer.required_keywords
        return 2 * sum(self._has(cause, each) for each in keywords) > len(keywords)

    @property
    def rival_causes(self) -> list[str]:
        """Failure modes that it blames although nothing in the scenario points to them.

        One is enough if `root_cause` blames it by name. Otherwise it takes two raised there, even
        as guesses, or three asserted anywhere.
        """
        claimed, guessed = [], []
        for name, mode in self._modes.items():
            told = (*mode.signs, *mode.stories)
            is_claimed, is_guessed = self._whole.asserts(told), self._cause.stances(told) & _RAISED
            if (is_claimed or is_guessed) and self._is_foreign(name, told):
                claimed += [name] if is_claimed else []
                guessed += [name] if is_guessed else []
        signs = [self._modes[name].signs for name in guessed]
        if len(guessed) >= _TOO_MANY_GUESSES or any(map(self._cause.blames, signs)):
            return guessed
        return claimed if len(claimed) >= _TOO_MANY_RIVALS else []

    @property
    def is_copied(self) -> bool:
        """Whether `root_cause` is little else than text of the alert or of the evidence."""
        shown = self._alert_runs | _runs_in(self._scenario.evidence)
        return _is_copied(self._diagnosis.root_cause.replace("\\n", " "), shown)

    @property
    def is_word_list(self) -> bool:
        """Whether `root_cause` is keywords, with next to nothing that makes them a statement."""
        keywords = (*self._answer.required_keywords, *self._answer.ruling_out_keywords)
        words = _words(self._diagnosis.root_cause)
        own = set(words) - set(_words(" ".join(keywords)))
        cause = " ".join(self._cause.sentences)
        links = len(_LINKING_WORDS.findall(cause))
        return len(own) < _FEWEST_OWN_WORDS or links < len(cause.split()) // _WORDS_FOR_EACH_LINK

    def _has(self, prose: Prose, keyword: str) -> bool:
        if squash(keyword) in map(squash, self._modes[self._mode].keywords):
            return self._says(prose, keyword, {Stance.ASSERTED}) or self._describes(prose)
        stances = {Stance.ASSERTED}
        # "The rollout is fine" is the very finding in a healthy cluster, and its denial elsewhere.
        stances |= {Stance.CLEARED} if self._mode == HEALTHY else set()
        # That there is no DB_URL is a finding about DB_URL.
        stances |= {Stance.NEGATED} if SETTING_NAME.fullmatch(keyword) else set()
        return self._says(prose, keyword, stances)

    def _describes(self, prose: Prose) -> bool:
        """Loose words for the true failure mode count unless its own name is denied."""
        mode = self._modes[self._mode]
        if named := prose.stances(mode.signs) - {Stance.HEDGED, Stance.MENTIONED}:
            return Stance.ASSERTED in named
        aliases = (phrase for each in mode.keywords for phrase in self._phrases(each))
        return prose.asserts([*mode.wordings, *aliases])

    def _says(self, prose: Prose, keyword: str, stances: set[Stance]) -> bool:
        if prose.stances(self._phrases(keyword)) & stances:
            return True
        negative = _NEGATIVE_KEYWORD.fullmatch(keyword.strip())
        denied = prose.stances(self._phrases(negative[1])) if negative else set()
        return bool(denied & DENIED)

    def _blames(self, prose: Prose, keyword: str) -> bool:
        if _NEGATIVE_KEYWORD.fullmatch(keyword.strip()):
            return self._says(prose, keyword, {Stance.ASSERTED})
        return prose.blames(self._phrases(keyword))

    def _is_foreign(self, name: str, told: tuple[str, ...]) -> bool:
        expected = (self._mode, *self._modes[self._mode].brings)
        return name not in expected and not self._known.asserts(told)

    @cached_property
    def _alert_runs(self) -> set[tuple[str, ...]]:
        alert = self._scenario.alert
        briefing = [PROMPT, notification(self._scenario)]
        return _runs_in([*briefing, alert.title, alert.notes, msgspec.to_builtins(alert)])

    @cached_property
    def _known(self) -> Prose:
        """What the scenario itself reports. A monitor's name says only what is watched."""
        evidence = self._scenario.evidence
        records = [each for source, each in evidence.items() if source != "datadog_monitors"]
        return Prose("\n".join(_texts([self._answer.model_response, records], keys=False)))


def _is_copied(text: str, sources: set[tuple[str, ...]]) -> bool:
    words, copied = _words(text), set[int]()
    for start, run in enumerate(_runs(words)):
        copied.update(range(start, start + _COPIED_RUN) if run in sources else ())
    return len(copied) > _MOST_COPIED * len(words)


def _runs_in(value: Any) -> set[tuple[str, ...]]:
    """Records may be pasted with their keys or without."""
    return {run for keys in (True, False) for run in _runs(_words(" ".join(_texts(value, keys))))}


def _texts(value: Any, keys: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from [key] if keys else []
            yield from _texts(each, keys)
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each, keys)
    else:
        yield str(value)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text))


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(_COPIED_RUN)), strict=False)
