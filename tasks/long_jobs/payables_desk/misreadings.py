"""A case as a clerk sees it who has missed an amendment, or applies it from the wrong day."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from .case import Case
from .company import WEEK, Amendment


class Slip(NamedTuple):
    """The clerk takes the amendment to begin on the day `start`, or never."""

    amendment: Amendment
    start: int | None


def misreadings(case: Case) -> Iterator[tuple[set[Amendment], Case]]:
    """Each misreading that changes the case, with its amendments. Those with fewest come first."""
    slips = list(_slips(case))
    for size in (1, 2, 3):
        for some in combinations(slips, size):
            if len({each.amendment.subject for each in some}) == size:
                yield {each.amendment for each in some}, _seen_with(case, *some)


def _slips(case: Case) -> Iterator[Slip]:
    for each in case.rules.amendments:
        if each.announced > case.last or (each.subject == "code" and each.value != case.trade.name):
            continue
        seen = [_answers(case)]
        for start in (None, *range(each.announced, each.start + WEEK + 1)):
            if (answers := _answers(_seen_with(case, Slip(each, start)))) not in seen:
                seen.append(answers)
                yield Slip(each, start)


def _seen_with(case: Case, *slips: Slip) -> Case:
    amendments = case.rules.amendments
    for slipped, start in slips:
        if start is None:
            # A clerk who keeps to an old rule has missed what later replaced the amendment too.
            amendments = tuple(
                each
                for each in amendments
                if each.subject != slipped.subject or each.announced < slipped.announced
            )
        else:
            moved = replace(slipped, start=start)
            amendments = tuple(moved if each == slipped else each for each in amendments)
    view = copy(case)
    view.rules = replace(case.rules, amendments=amendments)
    return view


def _answers(case: Case) -> object:
    return case.owed, [case.code(day) for day in range(case.day, case.last + 1)]
