"""Confidence intervals. `alpha` is the chance that an interval misses: 0.05 for 95%."""

from collections.abc import Sequence
from math import hypot, inf, sqrt
from operator import mul
from statistics import NormalDist
from typing import NamedTuple

from attrs import frozen

_FEWEST_BLOCKS = 30
"""A mean of fewer gets no interval. The lengths of games are skewed, and it would mislead."""


class Sums(NamedTuple):
    """Sufficient statistics for the ratio of `x` to `y`, with one pair for each block of games."""

    blocks: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0

    @classmethod
    def of(cls, xs: Sequence[int], ys: Sequence[int]) -> "Sums":
        products = (sum(map(mul, a, b)) for a, b in ((xs, xs), (xs, ys), (ys, ys)))
        return cls(len(xs), sum(xs), sum(ys), *products)


@frozen
class Estimate:
    """A point estimate with its confidence interval.

    Examples:
        >>> Estimate(0.2, low=0.1, high=0.3).sign, Estimate(0.2, low=-0.1, high=0.5).sign
        (1, 0)
    """

    value: float
    low: float = -inf
    high: float = inf
    """The ends are infinite where the sample is too small to give any."""

    @property
    def sign(self) -> int:
        """1 if the whole interval is above 0, -1 if it is below, and 0 if it holds 0."""
        return (self.low > 0) - (self.high < 0)


def proportion(hits: int, trials: int, alpha: float) -> Estimate:
    """Wilson's interval, which stays sound when hits are rare."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    centre = (hits + z * z / 2) / (trials + z * z)
    reach = z * sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    low, high = centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0
    return Estimate(hits / trials, low, high)


def ratio(sums: Sums, alpha: float) -> Estimate:
    """Student's interval for a ratio of totals, by the delta method over blocks of games."""
    blocks, x, y, xx, xy, yy = sums
    if not y:
        return Estimate(0.0)
    if blocks < _FEWEST_BLOCKS:
        return Estimate(x / y)
    # In integers, so that a figure which never varies has no error at all.
    scatter = xx * y * y - 2 * xy * x * y + yy * x * x
    reach = _student(1 - alpha / 2, blocks - 1) * sqrt(scatter * blocks / ((blocks - 1) * y**4))
    return Estimate(x / y, x / y - reach, x / y + reach)


def difference(new: Estimate, old: Estimate) -> Estimate:
    """Newcombe's interval for the difference of two independent estimates."""
    value = new.value - old.value
    below = hypot(new.value - new.low, old.high - old.value)
    above = hypot(new.high - new.value, old.value - old.low)
    return Estimate(value, value - below, value + above)


def gap(estimates: Sequence[Estimate]) -> Estimate:
    """The highest less the lowest. Its interval holds whenever all of theirs do."""
    values, lows, highs = zip(*((e.value, e.low, e.high) for e in estimates), strict=True)
    least = max(0.0, max(lows) - min(highs))
    return Estimate(max(values) - min(values), least, max(highs) - min(lows))


def _student(probability: float, freedom: int) -> float:
    """A quantile of Student's t by Fisher's series, which is close at 29 degrees or more."""
    z = NormalDist().inv_cdf(probability)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
