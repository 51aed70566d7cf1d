"""Everything that happens in an episode, from its seed and dials alone."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from dayjob import Context, Setup
from dayjob.worlds import planned_once

from . import (
    advisories,
    changes,
    follow_ups,
    history,
    incidents,
    office,
    postmortems,
    talk,
    watches,
)
from .chores import add_chores
from .estate import Estate
from .world import World

_Card = TypeVar("_Card")
_Add = Callable[[Estate, int, Any, bool], None]
# Each family's kinds, those that have no innocent twin, and how many twins ten days hold.
_FAMILIES: Sequence[tuple[_Add, Sequence[object], Sequence[object], int]] = (
    (changes.add_change, changes.KINDS, changes.IN_THE_ROWS, 4),
    (advisories.add_advisory, advisories.KINDS, advisories.IN_THE_ROWS, 2),
    (watches.add_watch, watches.KINDS, watches.IN_THE_ROWS, 3),
    (follow_ups.add_follow_up, follow_ups.KINDS, follow_ups.IN_THE_ROWS, 3),
    (postmortems.add_postmortem, postmortems.KINDS, (), 3),
)
# These rest on what was said at a huddle two days or more before.
_SAID_BEFORE = (
    changes.night_kept_clear,
    advisories.staging_lent,
    watches.lengthened,
    follow_ups.cover_ended,
)


def plan_of(setup: Setup | Context) -> World:
    return plan(setup.seed, setup.parameters["days"], setup.parameters["load"])


@planned_once
def plan(seed: int, days: int, load: float) -> World:
    estate = plan_cases(seed, days, load)
    add_chores(estate)
    history.add_correspondence(estate)
    talk.add_small_talk(estate)
    estate.publish()
    office.add_messages(estate.world)
    return estate.world


def plan_cases(seed: int, days: int, load: float) -> Estate:
    """At load 1, ten days hold eight incidents, a clash, each other kind once, and twins."""
    rng = Random(f"on call {seed}")
    estate = Estate(World(rng, days))

    def schedule(in_ten_days: int) -> list[int]:
        # Nothing opens on the last day, so that every case has a morrow.
        count = max(1, round(in_ten_days * load * days / 10))
        return [n * (days - 1) // count for n in range(count)]

    causes, quirks = _shuffled(rng, incidents.CAUSES), _shuffled(rng, incidents.QUIRKS)
    for day in schedule(4):
        # Two at a time, so that each has the other's events in its minutes.
        for _ in range(2):
            incidents.add_incident(estate, day, next(causes), next(quirks))
    for day in schedule(1):
        changes.add_clash(estate, day)
    for add, kinds, in_the_rows, innocent in _FAMILIES:
        deck = [*kinds, *in_the_rows, *[None] * innocent]
        cards, twins = _shuffled(rng, deck), _shuffled(rng, kinds)
        for day in schedule(len(deck)):
            card = next(cards)
            kind = card or next(twins)
            add(estate, max(day, 2) if kind in _SAID_BEFORE else day, kind, card is not None)
    return estate


def _shuffled(rng: Random, cards: Sequence[_Card]) -> Iterator[_Card]:
    while True:
        yield from rng.sample(cards, len(cards))
