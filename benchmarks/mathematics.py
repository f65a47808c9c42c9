"""Times the numeric built-ins at the size of the records, and sets their charge beside the time."""

import sys
from fractions import Fraction
from itertools import combinations, product
from time import process_time

import numpy as np

from certlang.algebra.decimals import decimal_text
from certlang.algebra.elementary import sqrt
from certlang.algebra.fields import field
from certlang.algebra.reals import total
from certlang.interpreter.builtins import lookup
from certlang.runtime.budget import Budget
from certlang.values.packed import from_array

rng = np.random.default_rng(0)


def digit_set(base, length, most):
    digits = [d for d in product(range(base // 2 + 1), repeat=length) if sum(d) <= most]
    return from_array(np.array(digits) @ base ** np.arange(length))


def graph(n, joined):
    return range(n), from_array(
        np.array([e for e in combinations(range(n), 2) if joined(*e)]), (tuple,)
    )


def batcher(n):
    network = [
        (i, i + k)
        for p in (2**e for e in range((n - 1).bit_length()))
        for k in (p >> e for e in range(p.bit_length()))
        for j in range(k % p, n - k, 2 * k)
        for i in range(j, min(j + k, n - k))
        if i // (2 * p) == (i + k) // (2 * p)
    ]
    return from_array(np.array(network), (tuple,)), n


def signs(n):
    return rng.choice([1, -1], n).tolist()


def sum_of_roots(radicands):
    return total(Fraction(1) / sqrt(x) for x in radicands)


def powers(order):
    return [x ** (order // 3) for x in map(field(order).element, range(2, 30))]


WORKLOADS = {
    "convolve, 1,319 floats": lambda: [from_array(rng.random(1319))] * 2,
    "convolve, 100,000 floats": lambda: [from_array(rng.random(100_000))] * 2,
    "sumset_size, 6,748 integers": lambda: [digit_set(11, 6, 10)],
    "difference_set_size, 6,748 integers": lambda: [digit_set(11, 6, 10)],
    "sumset_size, 20,000 below 3e8": lambda: [from_array(rng.integers(0, 3 * 10**8, 20_000))],
    "sumset_size, 200,000 below 1e6": lambda: [from_array(rng.integers(0, 10**6, 200_000))],
    "circle_max, 70 signs": lambda: [signs(70)],
    "circle_max, 700 signs": lambda: [signs(700)],
    "det, 150 rows of signs": lambda: [[signs(150) for _ in range(150)]],
    "rank, 150 rows of signs": lambda: [[signs(150) for _ in range(149)] + [[0] * 150]],
    "count_cliques, Paley 101": lambda: [*graph(101, lambda i, j: pow(j - i, 50, 101) == 1), 6],
    "largest_clique, G(300, 0.6)": lambda: graph(300, lambda i, j: rng.random() < 0.6),
    "unsorted_input, 32 wires": lambda: batcher(32),
    "unsorted_input, 320 wires": lambda: batcher(320),
    "is_prime, 100 digits": lambda: [10**99 + 289],
    "factor, 40 digits": lambda: [(10**19 + 51) * (10**20 + 39)],
    "sum_of_roots, 4,000 terms": lambda: [[Fraction(x) ** 2 + 1 for x in rng.random(4000)]],
    "powers, GF(3^40)": lambda: [3**40],
}


def main():
    for title, make in WORKLOADS.items():
        if any(word not in title for word in sys.argv[1:]):
            continue
        name, arguments, times = title.split(",")[0], make(), []
        while len(times) < 2 or (len(times) < 200 and sum(times) < 0.3):
            with Budget() as budget:
                start = process_time()
                result = (lookup(name) or globals()[name])(*arguments)
                if name in ("circle_max", "sum_of_roots"):
                    decimal_text(result, 12)
                times.append(process_time() - start)
        print(f"{title:38}{min(times) * 1e3:10.2f} ms, charged {budget.spent / 1e6:10.2f} ms")


if __name__ == "__main__":
    main()
