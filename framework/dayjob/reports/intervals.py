"""95% intervals, clustered by task: trials of one task are alike, so each task counts once."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import fmean

from msgspec import Struct

MIN_TASKS = 5
"""Fewer tasks say too little about their own spread for an interval."""

_TAIL = 0.025
_ROUNDING = 1e-9


class Estimate(Struct, frozen=True, kw_only=True):
    """A mean over tasks. `mean` is `None` with no task; `low` and `high` with too few."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    tasks: int = 0
    episodes: int = 0


def share(by_task: Iterable[Sequence[float]]) -> Estimate:
    """Estimate a score or a rate from each task's values, which lie from 0 to 1.

    This is Wilson's interval at the effective sample size. Unlike mean ± t·SE, it stays within
    0 to 1 and keeps its coverage for rare events such as violations.
    """
    clusters = [values for values in by_task if values]
    means, episodes = [fmean(values) for values in clusters], sum(map(len, clusters))
    if len(means) < MIN_TASKS:
        return Estimate(mean=fmean(means) if means else None, tasks=len(means), episodes=episodes)
    mean, margin = _mean_and_margin(means)
    if margin is None:
        low, high = _without_spread(mean, len(means), floor=0)
    else:
        spread = mean * (1 - mean)
        pull = margin**2 / spread
        # A few tasks just off 0 or 1 say little about how far off others can be. The fewer they
        # are, the nearer the interval is to that of tasks that are all or nothing.
        doubt = 0.5 ** (len(means) - max(means.count(0), means.count(1)))
        pull += doubt * max(0.0, _t_quantile(len(means) - 1) ** 2 / len(means) - pull)
        centre = (mean + pull / 2) / (1 + pull)
        half = math.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
        low, high = max(0.0, centre - half), min(1.0, centre + half)
    return Estimate(mean=mean, low=low, high=high, tasks=len(means), episodes=episodes)


def difference(pairs: Sequence[tuple[Sequence[float], Sequence[float]]]) -> Estimate:
    """The paired t interval of first minus second, from both sides' values on each task.

    Where most tasks tie and a few differ much, the gaps are skewed and a plain t interval covers
    too rarely. So the end on the side of the skew moves out.
    """
    gaps = [fmean(first) - fmean(second) for first, second in pairs]
    episodes = sum(len(first) + len(second) for first, second in pairs)
    if len(gaps) < MIN_TASKS:
        return Estimate(mean=fmean(gaps) if gaps else None, tasks=len(gaps), episodes=episodes)
    mean, margin = _mean_and_margin(gaps)
    if margin is None:
        low, high = _without_spread(mean, len(gaps), floor=-1)
    else:
        lean = _lean(gaps, mean)
        low = max(-1.0, mean - margin + min(lean, 0))
        high = min(1.0, mean + margin + max(lean, 0))
    return Estimate(mean=mean, low=low, high=high, tasks=len(gaps), episodes=episodes)


def pass_at(k: int, passes: int, trials: int) -> float:
    """The chance that at least one of `k` trials passes."""
    return 1 - math.comb(trials - passes, k) / math.comb(trials, k)


def pass_hat(k: int, passes: int, trials: int) -> float:
    """The chance that all of `k` trials pass. `(passes / trials) ** k` would overstate it."""
    return math.comb(passes, k) / math.comb(trials, k)


def _mean_and_margin(values: Sequence[float]) -> tuple[float, float | None]:
    mean, count = fmean(values), len(values)
    if max(values) - min(values) < _ROUNDING:
        return mean, None
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    return mean, _t_quantile(count - 1) * math.sqrt(variance / count)


def _lean(values: Sequence[float], mean: float) -> float:
    """How far skew moves an end of a t interval: the first Cornish-Fisher term."""
    second, third = (math.fsum((value - mean) ** power for value in values) for power in (2, 3))
    count = len(values)
    return third / second * (2 * _t_quantile(count - 1) ** 2 + 1) / (6 * count)


def _without_spread(value: float, tasks: int, floor: float) -> tuple[float, float]:
    """Every task gave one value. Some share of unseen tasks may still lie at either extreme."""
    unseen = 1 - _TAIL ** (1 / tasks)
    return value - unseen * (value - floor), value + unseen * (1 - value)


@cache
def _t_quantile(degrees: int) -> float:
    """The value of Student's t that leaves `_TAIL` above it, by bisection."""
    low, high = 0.0, math.pi / 2
    while (angle := (low + high) / 2) not in (low, high):
        low, high = (angle, high) if _t_within(angle, degrees) < 1 - 2 * _TAIL else (low, angle)
    return math.sqrt(degrees) * math.tan(angle)


def _t_within(angle: float, degrees: int) -> float:
    """The chance that |t| < √degrees · tan(angle). For whole degrees it is a finite sum."""
    odd, cosine = degrees % 2, math.cos(angle)
    term, total = math.sin(angle) * cosine**odd, 0.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + total) * 2 / math.pi if odd else total
