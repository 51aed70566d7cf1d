"""Whether two runs of the same tasks differ by more than chance: a permutation test.

If nothing changed, it is chance which of a task's episodes fell in which run. So the test deals
them out again, and counts how often that gives a gap as large as the real one. It assumes nothing
about how scores are spread, and works for one task with many trials as for many with one.
"""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from statistics import NormalDist, fmean
from typing import Literal

Finding = Literal["better", "worse", "within noise", "too few episodes"]
Scores = Mapping[str, Sequence[tuple[int | None, float]]]
"""Each task's values. Those of a generated task come with their seed."""

_MOST_DEALS = 4000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class _Pool:
    """Episodes that are alike but for their run. The last `new` values are the new run's."""

    values: list[float]
    new: int
    weight: float

    def gap(self, new_sum: float) -> float:
        old_sum = math.fsum(self.values) - new_sum
        return self.weight * (new_sum / self.new - old_sum / (len(self.values) - self.new))

    @property
    def ways(self) -> int:
        return math.comb(len(self.values), self.new)

    @property
    def variance(self) -> float:
        """Of the gap, over all deals."""
        size, mean = len(self.values), fmean(self.values)
        spread = math.fsum((value - mean) ** 2 for value in self.values) / (size - 1)
        return self.weight**2 * spread * (1 / self.new + 1 / (size - self.new))

    def every_gap(self) -> list[float]:
        return [self.gap(sum(dealt)) for dealt in combinations(self.values, self.new)]

    def random_gaps(self, chance: random.Random, deals: int) -> list[float]:
        if self.ways <= deals:
            return chance.choices(self.every_gap(), k=deals)
        return [self.gap(sum(chance.sample(self.values, self.new))) for _ in range(deals)]


def change_between(old: Scores, new: Scores, risk: float) -> Finding:
    """How `new` stands to `old` on the tasks of both, each of which counts once.

    Equal runs are found `worse` with a chance of at most `risk`, and `better` likewise.
    """
    pools = [pool for task in sorted(old.keys() & new) for pool in _pools(old[task], new[task])]
    if math.prod(pool.ways for pool in pools) < math.ceil(1 / risk):
        return "too few episodes"
    varied = [pool for pool in pools if max(pool.values) - min(pool.values) > _ROUNDING]
    gap = math.fsum(pool.gap(sum(pool.values[-pool.new :])) for pool in varied)
    if abs(gap) < _ROUNDING or not _is_rare(gap, varied, risk):
        return "within noise"
    return "better" if gap > 0 else "worse"


def _pools(
    old: Sequence[tuple[int | None, float]], new: Sequence[tuple[int | None, float]]
) -> list[_Pool]:
    """Where both runs played the same seeds, each seed is compared with itself."""
    before, after = _by_seed(old), _by_seed(new)
    if {s: len(each) for s, each in before.items()} != {s: len(each) for s, each in after.items()}:
        before = {None: [value for _, value in old]}
        after = {None: [value for _, value in new]}
    return [
        _Pool(sorted(before[seed]) + sorted(values), len(values), len(values) / len(new))
        for seed, values in after.items()
    ]


def _by_seed(values: Iterable[tuple[int | None, float]]) -> dict[int | None, list[float]]:
    found: dict[int | None, list[float]] = {}
    for seed, value in values:
        found.setdefault(seed, []).append(value)
    return found


def _is_rare(gap: float, pools: Sequence[_Pool], risk: float) -> bool:
    deviations = abs(gap) / math.sqrt(math.fsum(pool.variance for pool in pools))
    needed = -NormalDist().inv_cdf(risk)
    if deviations < needed / 2:
        return False
    # Cantelli's inequality settles a large gap with no dealing.
    if 1 / (1 + deviations**2) <= risk:
        return True

    def as_large(deals: Iterable[Sequence[float]]) -> int:
        sign = math.copysign(1, gap)
        return sum(sign * sum(deal) >= abs(gap) - _ROUNDING for deal in deals)

    if (ways := math.prod(pool.ways for pool in pools)) <= _MOST_DEALS:
        return as_large(product(*(pool.every_gap() for pool in pools))) <= risk * ways
    # Seeded, so that the same runs always get the same answer.
    chance, deals = random.Random(0), min(_MOST_DEALS, math.ceil(40 / risk))
    found = as_large(zip(*(pool.random_gaps(chance, deals) for pool in pools), strict=True))
    # A risk below one in `deals` is past what dealing can show, and the normal curve decides.
    return found + 1 <= risk * (deals + 1) or (found == 0 and deviations >= needed)
