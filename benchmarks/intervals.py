"""How often the 95% intervals of `report` cover the truth, in seeded simulations."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from certlang.exam.suite import instances
from certlang.models.report.statistics import Estimate, best_of, difference, estimate

Trial = Callable[[np.random.Generator], Estimate]
EXAM_SIZES = list(Counter(instance.family for instance in instances().values()).values())


def chances(random: np.random.Generator, mean: float, problems: int) -> np.ndarray:
    """Problems differ widely: two variations of one have a correlation of a half."""
    return random.beta(mean, 1 - mean, problems)


def accuracy(mean: float, problems: int) -> Trial:
    def trial(random: np.random.Generator) -> Estimate:
        shares = random.binomial(4, chances(random, mean, problems)) / 4
        return estimate(shares[:, None].tolist(), 1)

    return trial


def pass_at_2(random: np.random.Generator) -> Estimate:
    samples = random.random((40, 6)) < chances(random, 0.5, 40)[:, None]
    return estimate([[best_of(each, 2)] for each in samples.tolist()], 1)


def exam(top: float | None) -> Trial:
    """The exam's families, each with its own chance of a valid answer, worth 0.2 to 1.2."""

    def trial(random: np.random.Generator) -> Estimate:
        families = zip(EXAM_SIZES, chances(random, 0.6, len(EXAM_SIZES)), strict=True)
        scores = [(random.random(n) < p) * random.uniform(0.2, 1.2, n) for n, p in families]
        return estimate([each.tolist() for each in scores], top)

    return trial


def paired(problems: int) -> Trial:
    """One model has four fifths of the other's chance on each problem."""

    def trial(random: np.random.Generator) -> Estimate:
        better = chances(random, 0.5, problems)
        leads = (random.binomial(4, better) - random.binomial(4, 0.8 * better)) / 4
        return difference(leads[:, None].tolist(), 1)[0]

    return trial


def scenarios() -> Iterator[tuple[str, Trial, float]]:
    for problems in (121, 30, 10):
        for mean in (0.5, 0.1):
            yield f"accuracy of {mean:.0%}, {problems} problems", accuracy(mean, problems), mean
    yield "pass@2, 40 problems", pass_at_2, 0.625
    yield "the exam's bounded score", exam(2), 0.42
    yield "the exam's score", exam(None), 0.42
    for problems in (121, 30):
        yield f"a paired difference, {problems} problems", paired(problems), 0.1


def coverage(trial: Trial, truth: float, trials: int) -> float:
    random = np.random.default_rng(0)
    found = (trial(random) for _ in range(trials))
    return sum(low is not None and low <= truth <= high for _, low, high in found) / trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials
    print("| figure | covered |\n|---|---|")
    for name, trial, truth in scenarios():
        print(f"| {name} | {coverage(trial, truth, trials):.1%} |")
