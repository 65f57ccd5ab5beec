"""The formulas against SciPy, and how often their intervals hold a known truth."""

import random
from fractions import Fraction
from functools import cache

import pytest
from scipy import stats

from hoyle import lab
from hoyle.lab.intervals import Estimate, Sums, difference, gap, proportion, ratio

LINES = [{a, a + d, a + 2 * d} for a, d in [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3)]]
LINES += [{0, 4, 8}, {2, 4, 6}]


@cache
def expected(mover=frozenset(), waiter=frozenset()):
    """The mean moves and choices still to come in random tic-tac-toe, worked out exactly."""
    free = set(range(9)) - mover - waiter
    if not free or any(line <= waiter for line in LINES):
        return 0, 0
    moves, choices = zip(*(expected(waiter, mover | {cell}) for cell in free), strict=True)
    return 1 + Fraction(sum(moves), len(free)), len(free) + Fraction(sum(choices), len(free))


TRUTHS = {
    ("wins", "x"): Fraction(737, 1260),
    ("wins", "o"): Fraction(121, 420),
    ("outcome", "draws"): Fraction(8, 63),
    ("rules", "full_board"): Fraction(8, 63),
    ("scores", "x"): Fraction(737, 1260) - Fraction(121, 420),
    ("length", "decisions"): expected()[0],
    ("choices", "per decision"): expected()[1] / expected()[0],
}


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (1, 1), (3, 1000), (81, 263), (50, 50)])
@pytest.mark.parametrize("doubt", [0.05, 1e-4])
def test_a_proportion_has_wilsons_interval(hits, trials, doubt):
    known = stats.binomtest(hits, trials).proportion_ci(1 - doubt, "wilson")
    ours = proportion(hits, trials, doubt)
    assert (ours.low, ours.high) == pytest.approx(tuple(known))


@pytest.mark.parametrize("size", [30, 500])
@pytest.mark.parametrize("doubt", [0.05, 1e-6])
def test_a_mean_has_students_interval(size, doubt):
    values = random.Random(size).choices(range(100), k=size)
    known = stats.ttest_1samp(values, 0).confidence_interval(1 - doubt)
    ours = ratio(Sums.of(values, [1] * size), doubt)
    assert (ours.low, ours.high) == pytest.approx(tuple(known), abs=1e-2)


def test_a_difference_matches_the_example_in_newcombes_paper():
    ours = difference(proportion(56, 70, 0.05), proportion(48, 80, 0.05))
    assert (ours.low, ours.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_gap_may_be_nothing_while_the_intervals_overlap():
    assert gap([Estimate(5, 3, 7), Estimate(4, 2, 6)]) == Estimate(1, 0, 5)
    assert gap([Estimate(9, 8, 10), Estimate(4, 2, 6)]) == Estimate(5, 2, 8)


def test_a_mean_of_a_few_games_claims_nothing(noughts):
    length = lab.simulate(noughts, 5, seed=1, workers=1).figures["length"]["decisions"]
    assert 5 <= length.value <= 9
    assert length.sign == 0


def test_tic_tac_toe_comes_to_its_known_values(noughts):
    figures = lab.simulate(noughts, 500_000, seed=1, workers=1).figures
    for (group, name), truth in TRUTHS.items():
        estimate = figures[group][name]
        # Twice the reach of a 95% interval, which chance exceeds once in ten thousand times.
        assert abs(estimate.value - truth) < estimate.high - estimate.low < 0.01, name


@pytest.mark.parametrize("games", [60, 401])
def test_intervals_cover_the_truth_about_95_times_in_100(noughts, games):
    runs = 400 if games < 100 else 150
    samples = [lab.simulate(noughts, games, seed=seed, workers=1).figures for seed in range(runs)]
    least, most = stats.binom.interval(0.999, runs, 0.95)
    for (group, name), truth in TRUTHS.items():
        covered = sum(holds(figures[group][name], truth) for figures in samples)
        assert least <= covered <= most, name


def test_many_comparisons_of_a_game_with_itself_seldom_raise_a_false_alarm(noughts):
    alarms = 0
    for seed in range(60):
        result = lab.compare(noughts, [noughts] * 5, 50, seed=seed, workers=1)
        groups = [group for figures in result.differences.values() for group in figures.values()]
        alarms += any(change.sign for group in groups for change in group.values())
    # Each of the 60 figures judged alone, most runs would find something.
    assert alarms <= 6
