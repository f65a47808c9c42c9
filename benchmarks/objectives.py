"""Plain objectives over decimals and strings, against CPython on the same text with `Fraction`.

    python benchmarks/objectives.py [--seed N] [--cases FILE] [word ...]

CPython gets its data ready made. Our time includes reading the data from the text.
"""

import argparse
import configparser
import itertools
import math
import random
import statistics
import time
from fractions import Fraction
from pathlib import Path

from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget


def data_of(recipe, rng):
    """A recipe such as `decimals(200, 2)` or `words(300, 24, "01")`, as text and as values."""

    def nest(make, shape):
        return [nest(make, shape[1:]) for _ in range(shape[0])] if shape else make()

    makers = {
        "decimals": lambda *shape: nest(lambda: round(rng.uniform(0.001, 1), 6), shape),
        "floats": lambda *shape: nest(rng.random, shape),
        "signed": lambda *shape: nest(lambda: rng.gauss(0, 1), shape),
        "words": lambda n, length, letters: nest(
            lambda: "".join(rng.choices(letters, k=length)), [n] if n else []
        ),
    }

    def exact(value):
        if isinstance(value, list):
            return list(map(exact, value))
        return Fraction(repr(value)) if isinstance(value, float) else value

    data = eval(recipe, makers)
    return repr(data), exact(data)


def timed(job, runs):
    times = []
    for _ in range(runs):
        started = time.process_time()
        with Budget():
            result = job()
        times.append(time.process_time() - started)
    return min(times), result


def ratio(name, case, rng):
    recipe, _, expression = " ".join(case.split()).partition("; ")
    text, data = data_of(recipe, rng)
    names = {**vars(itertools), **vars(math), "X": data, "n": len(data), "one": Fraction(1)}
    theirs, expected = timed(lambda: eval(expression, names), 1)
    certificate = f"X = {text} n = len(X) one = 1 answer {expression}"
    ours, found = timed(lambda: evaluate_text(certificate), 3)
    if found != expected:
        raise SystemExit(f"{name}: {found}, but CPython has {expected}")
    print(f"{name:28} {1e3 * theirs:10.1f} {1e3 * ours:12.2f} {theirs / ours:7.1f}", flush=True)
    return theirs / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*", help="run only the cases whose names hold one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_suffix(".txt"))
    options = parser.parse_args()
    groups = configparser.ConfigParser(delimiters=":", interpolation=None)
    groups.read(options.cases)
    print(f"{'case':28} {'CPython ms':>10} {'certlang ms':>12} {'ratio':>7}")
    for group in groups.sections():
        ratios = [
            ratio(name, case, random.Random(options.seed))
            for name, case in groups.items(group)
            if any(word in f"{group} {name}" for word in options.words or [""])
        ]
        if ratios:
            mean = statistics.geometric_mean(ratios)
            print(f"{len(ratios)} {group}: geometric mean {mean:.1f}, least {min(ratios):.1f}\n")


if __name__ == "__main__":
    main()
