"""Comprehensions and reductions against CPython on the same expression.

    python benchmarks/comprehensions.py [word ...]

Each side is timed by its least processor time in a few runs. Ours is a whole `certlang.check` of a
certificate that is valid if the values agree. CPython's field elements are those of a small class
with tables, which is several times faster than galois on single elements.
"""

import argparse
import configparser
import functools
import itertools
import math
import operator
import statistics
import time
from pathlib import Path

import certlang
from certlang.algebra.fields import field


class Element:
    __slots__ = ("differences", "number", "powers", "products", "sums")

    def __add__(self, other):
        return self.sums[other.number]

    def __sub__(self, other):
        return self.differences[other.number]

    def __mul__(self, other):
        return self.products[other.number]

    def __pow__(self, exponent):
        return self.powers[exponent]


@functools.cache
def python_field(order):
    where = field(order)
    elements = [Element() for _ in range(order)]
    for a, element in enumerate(elements):
        element.number = a
        element.sums = [elements[where.plus(a, b)] for b in range(order)]
        element.differences = [elements[where.minus(a, b)] for b in range(order)]
        element.products = [elements[where.times(a, b)] for b in range(order)]
        element.powers = [elements[where.to_power(a, b)] for b in range(order)]
    return elements


def digits(n, base=10):
    found = []
    while n:
        n, digit = divmod(n, base)
        found.append(digit)
    return found[::-1] or [0]


NAMES = {**vars(itertools), **vars(math), "pow": pow, "reduce": functools.reduce}
NAMES |= {"xor": operator.xor, "GF": python_field, "digits": digits}


def in_python(bindings, expression):
    names = dict(NAMES)
    exec(bindings, names)
    return eval(expression, names)


def least_time(function, *arguments):
    times = []
    while len(times) < 4 and sum(times[1:]) < 0.2:
        started = time.process_time()
        result = function(*arguments)
        times.append(time.process_time() - started)
    return min(times), result


def ratio(name, text):
    bindings, _, expression = text.rpartition("; ")
    theirs, value = least_time(in_python, bindings, expression)
    answer = f"[0] if ({expression}) == {value} else []"
    ours, verdict = least_time(
        certlang.check, f"problem capset(d=1) {bindings} answer {answer} expect 1"
    )
    if not verdict.valid:
        raise SystemExit(f"{name}: {verdict.message}")
    print(f"{name:20} {1000 * theirs:10.1f} {1000 * ours:12.1f} {theirs / ours:7.2f}")
    return theirs / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*", help="run only the cases whose names hold one")
    words = parser.parse_args().words or [""]
    groups = configparser.ConfigParser(delimiters=":", interpolation=None)
    groups.read(Path(__file__).with_suffix(".txt"))
    print(f"{'case':20} {'CPython ms':>10} {'certlang ms':>12} {'ratio':>7}")
    for group in groups.sections():
        cases = [case for case in groups.items(group) if any(word in case[0] for word in words)]
        if cases:
            mean = statistics.geometric_mean(itertools.starmap(ratio, cases))
            print(f"geometric mean of {len(cases)} {group}: {mean:.2f}\n")


if __name__ == "__main__":
    main()
