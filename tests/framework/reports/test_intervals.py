"""The intervals, against known values and in simulation."""

import itertools
import math
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dayjob.reports.intervals import difference, pass_at, pass_hat, share

SIMULATIONS = 1000
CLUSTERS = st.lists(st.lists(st.floats(0, 1), min_size=1, max_size=3), min_size=5, max_size=12)


@pytest.mark.parametrize(
    ("a", "b", "checks", "tasks"),
    [(2, 2, 12, 30), (0.5, 4, 12, 30), (0.3, 0.3, 12, 30), (1, 2, 1, 30), (0.1, 4.9, 1, 100)],
)
def test_intervals_cover_the_truth_92_to_98_times_in_100(a, b, checks, tasks):
    chance, truth, means, gaps = np.random.default_rng(0), a / (a + b), [], []
    for _ in range(SIMULATIONS):
        odds = chance.beta(a, b, (tasks, 1))
        first, second = (
            (chance.binomial(checks, odds * factor, (tasks, 3)) / checks).tolist()
            for factor in (1, 0.8)
        )
        mean, gap = share(first), difference(list(zip(first, second, strict=True)))
        means.append(mean.low <= truth <= mean.high)
        gaps.append(gap.low <= truth * 0.2 <= gap.high)
    assert 0.92 <= fmean(means) <= 0.98
    assert 0.92 <= fmean(gaps) <= 0.98


def test_repeating_trials_does_not_narrow_an_interval():
    once = [[0.25], [0.5], [1.0], [0.75], [0.0], [0.5]]
    thin, thick = share(once), share([values * 50 for values in once])
    assert (thick.low, thick.high, thick.episodes) == (thin.low, thin.high, 300)


def test_no_violation_in_thirty_tasks_is_not_proof_of_none():
    estimate = share([[0.0] * 3] * 30)
    # The exact binomial (Clopper-Pearson) interval of 0 in 30.
    assert (estimate.low, estimate.high) == pytest.approx((0, 0.1157033082))


def test_one_small_score_among_zeros_does_not_shrink_the_interval_to_nothing():
    assert share([[0.0]] * 29 + [[0.01]]).high > share([[0.0]] * 30).high / 2
    assert share([[1.0]] * 29 + [[0.99]]).low < 0.95


def test_symmetric_gaps_give_the_paired_t_interval():
    first, second = [0.9, 0.5, 0.8, 0.4, 0.7], [0.9, 0.4, 0.6, 0.1, 0.3]
    gap = difference([([a], [b]) for a, b in zip(first, second, strict=True)])
    assert (gap.low, gap.high) == pytest.approx((0.0036756839, 0.3963243161))


@pytest.mark.parametrize(
    ("degrees", "quantile"),
    [
        (4, 2.776445105),
        (5, 2.570581836),
        (6, 2.446911851),
        (29, 2.045229642),
        (30, 2.042272456),
        (1000, 1.962339081),
        (9999, 1.960201264),
    ],
)
def test_the_margin_is_students_t_times_the_standard_error(degrees, quantile):
    scores = [step / degrees for step in range(degrees + 1)]
    gap = difference([([score], [0.5]) for score in scores])
    assert gap.high / (stdev(scores) / math.sqrt(len(scores))) == pytest.approx(quantile, abs=1e-9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(CLUSTERS, CLUSTERS)
def test_an_interval_holds_its_mean_and_stays_in_range(first, second):
    estimate = share(first)
    assert 0 <= estimate.low <= estimate.mean <= estimate.high <= 1
    pairs = list(zip(first, second, strict=False))
    gap, back = difference(pairs), difference([pair[::-1] for pair in pairs])
    assert -1 <= gap.low <= gap.mean <= gap.high <= 1
    assert (back.low, back.high) == pytest.approx((-gap.high, -gap.low))


def test_pass_at_k_and_pass_hat_k_count_subsets_of_the_trials():
    for passes, k in itertools.product(range(6), range(1, 6)):
        subsets = list(itertools.combinations([True] * passes + [False] * (5 - passes), k))
        assert pass_at(k, passes, 5) == pytest.approx(fmean(map(any, subsets)))
        assert pass_hat(k, passes, 5) == pytest.approx(fmean(map(all, subsets)))
