"""What is measured of a reply, and how each benchmark weighs its instances."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from certlang.models.report.attempts import Attempt
from certlang.models.report.statistics import Clusters

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Values = Mapping[tuple[str, str], float]  # by family and instance


class Measure(NamedTuple):
    name: str
    of: Callable[[Attempt], float | None]
    top: float | None  # the largest value, if there is one


RATIO = Measure("score", attrgetter("ratio"), None)
SCORE = Measure("score", attrgetter("score"), 2)
ACCURACY = Measure("accuracy", lambda attempt: float(attempt.is_correct), 1)
# The first is the benchmark's headline.
MEASURES = {"exam": (RATIO, SCORE), "olympiad": (ACCURACY,), "other": (SCORE, ACCURACY)}


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def by_instance(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    return grouped(attempts, attrgetter("problem"))


def by_family(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    return grouped(attempts, attrgetter("family"))


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    known = [value for value in values if value is not None]
    return math.fsum(known) / len(known) if known else None


def average(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def per_instance(
    attempts: Iterable[Attempt],
    measure: Measure,
    combine: Callable[[Sequence[float]], float] = average,
) -> Values:
    """One value for the samples of each instance, so that all instances weigh the same."""
    samples = defaultdict(list)
    for attempt in attempts:
        if attempt.is_counted and (value := measure.of(attempt)) is not None:
            samples[attempt.family, attempt.problem].append(value)
    return {instance: combine(values) for instance, values in samples.items()}


def by_problem(values: Values) -> list[list[float]]:
    """In an order that does not depend on the order of the rows."""
    groups = grouped(sorted(values), lambda instance: instance[0]).values()
    return [[values[instance] for instance in group] for group in groups]


def clusters_of(values: Values, benchmark: str) -> Clusters:
    """The exam weighs each instance the same, and the others each problem.

    Where there is only one problem, its instances are the clusters.
    """
    problems = by_problem(values)
    if len(problems) == 1:
        return [[value] for value in problems[0]]
    return problems if benchmark == "exam" else [[average(each)] for each in problems]


def merit(attempts: Iterable[Attempt]) -> float | None:
    """100 times the mean score of the instances."""
    score = mean(per_instance(attempts, SCORE).values())
    return score and 100 * score
