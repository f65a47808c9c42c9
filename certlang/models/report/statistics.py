"""Means with 95% intervals, paired differences and best-of-k. docs/statistics.md has the method.

The data are clusters of values. Clusters are independent; the values within one need not be.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

Clusters = Sequence[Sequence[float]]
_UPPER_QUANTILE = 0.975
_ROUNDING = 1e-12  # a standard error below this is that of equal values


class Estimate(NamedTuple):
    """One cluster gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    def times(self, factor: float) -> Estimate:
        return Estimate(*(None if x is None else factor * x for x in self))  # type: ignore[arg-type]


def _mean_and_error(clusters: Clusters) -> tuple[float, float | None]:
    """The mean of all the values, and its standard error by leaving out each cluster in turn."""
    sums, count = list(map(math.fsum, clusters)), sum(map(len, clusters))
    total, groups = math.fsum(sums), len(clusters)
    if groups < 2:
        return total / count, None
    without = [(total - sums[i]) / (count - len(clusters[i])) for i in range(groups)]
    centre = math.fsum(without) / groups
    error = math.sqrt((groups - 1) / groups) * math.hypot(*(x - centre for x in without))
    return total / count, error if error > _ROUNDING else 0.0


def _quantile(clusters: Clusters) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(len(clusters) - 1, _UPPER_QUANTILE))


def estimate(clusters: Clusters, top: float | None) -> Estimate:
    """For values in 0..top, or for any that are not negative if `top` is None."""
    mean, error = _mean_and_error(clusters)
    if error is None or (top is None and not error):
        return Estimate(mean)
    t = _quantile(clusters)
    if top is None:
        return Estimate(mean, max(mean - t * error, 0.0), mean + t * error)
    # Wilson's interval, for as many coin tosses as would have this standard error.
    share = min(mean / top, 1.0)
    spread = share * (1 - share)
    tosses = spread / (error / top) ** 2 if error and spread else len(clusters)
    pull = t * t / tosses
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * spread + pull * pull / 4) / (1 + pull)
    low, high = top * max(centre - reach, 0.0), top * min(centre + reach, 1.0)
    return Estimate(mean, min(low, mean), max(high, mean))


def difference(clusters: Clusters, top: float | None) -> tuple[Estimate, float | None]:
    """For differences between pairs: their mean, and the two-sided p-value for a mean of 0."""
    from scipy.special import stdtr

    mean, error = _mean_and_error(clusters)
    if error is None:
        return Estimate(mean), None
    if not error:  # Student's test needs some spread, and the sign test does not
        return Estimate(mean), 1.0 if abs(mean) <= _ROUNDING else 0.5 ** (len(clusters) - 1)
    reach = _quantile(clusters) * error
    p = 2 * float(stdtr(len(clusters) - 1, -abs(mean) / error))
    most = top or math.inf
    return Estimate(mean, max(mean - reach, -most), min(mean + reach, most)), p


def best_of(values: Sequence[float], k: int) -> float:
    """The mean, over all ways to choose k of the values, of the largest. For 0 and 1, pass@k."""
    ranked, terms = sorted(values, reverse=True), []
    chance = k / len(ranked)  # that this value is the first, in that order, to be chosen
    for left, value in zip(range(len(ranked) - 1, k - 2, -1), ranked, strict=False):
        terms.append(chance * value)
        chance *= (left - k + 1) / max(left, 1)
    return min(max(math.fsum(terms), ranked[-1]), ranked[0])
