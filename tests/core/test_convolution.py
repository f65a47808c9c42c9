"""Convolutions, determinants and maxima of polynomials, against their definitions."""

import pickle
from fractions import Fraction as Q
from itertools import combinations, permutations
from math import prod
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra import exact
from certlang.algebra.convolution import LongRationals, convolution
from certlang.algebra.elementary import sqrt
from certlang.algebra.fields import field
from certlang.interpreter.builtins import lookup
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed
from certlang.values.packed import from_array, unpacked

seeded = settings(max_examples=60, derandomize=True, deadline=None)
edges = st.sampled_from([0, 1, -1, 127, -128, 255, 2**62 - 1, -(2**62), 2**63, -(2**200)])
kinds = [st.integers(-3, 3), edges, st.fractions(max_denominator=50), st.just(-(2**31))]
lists = st.one_of(
    [st.lists(kind, min_size=least, max_size=9) for kind in kinds for least in (0, 6)]
)


def by_definition(a, b):
    places = range(len(a) + len(b) - 1 if a and b else 0)
    return [sum(x * b[k - i] for i, x in enumerate(a) if 0 <= k - i < len(b)) for k in places]


@settings(seeded, max_examples=150)
@given(lists, lists)
def test_convolve(a, b):
    for other in (a, b):
        found = convolution(a, other)
        if isinstance(found, LongRationals):
            for estimate, value in zip(found.estimates(), by_definition(a, other), strict=True):
                assert abs(Q(estimate) - value) <= abs(value) / 2**45
        assert unpacked(found) == by_definition(a, other)


def test_convolve_on_other_numbers():
    floats = np.random.default_rng(0).normal(size=40) ** 9
    found = lookup("convolve")(from_array(floats), [True, False] * 4)
    assert unpacked(found) == by_definition(list(map(Q, floats)), [1, 0] * 4)
    for a in ([sqrt(k) for k in range(8)], list(field(9))):
        assert lookup("convolve")(a, a) == by_definition(a, a)


@pytest.mark.parametrize(
    "entries", [[0, 1, -2, Q(1, 3), 2**70], [0, 1, sqrt(2), Q(1, 2)], list(field(4))]
)
@pytest.mark.parametrize("by_minors", [0, 6])
def test_determinants(monkeypatch, entries, by_minors):
    monkeypatch.setattr(exact, "_MOST_ROWS_BY_MINORS", by_minors)
    for seed in range(25):
        n, draw = seed % 5, Random(seed).choice
        rows = [[draw(entries) for _ in range(n)] for _ in range(n)]
        expected = sum(
            (-1) ** sum(x > y for x, y in combinations(p, 2)) * prod(map(list.__getitem__, rows, p))
            for p in permutations(range(n))
        )
        assert lookup("det")(rows) == expected


@settings(seeded, max_examples=30)
@given(st.lists(st.integers(-9, 9), max_size=7), st.fractions(-2, 2, max_denominator=5))
def test_the_maximum_on_an_interval(coefficients, low):
    p = sympy.Poly(coefficients[::-1] or [0], sympy.Symbol("x"))
    inside = [x for x in p.diff().real_roots() if low < x < 2] if p.degree() > 1 else []
    expected = max(p.eval(sympy.N(x, 60)) for x in [sympy.Rational(low), 2, *inside])
    assert abs(lookup("polynomial_max")(coefficients, low, 2) - Q(str(expected))) < Q(1, 10**40)


@pytest.mark.parametrize("n", [5, 30, 90])
def test_the_maximum_on_the_circle(n):
    signs = Random(n).choices([1, -1], k=n)
    with Budget(1):
        found = lookup("circle_max")(signs)
    sampled = abs(np.fft.rfft(signs, 1 << 17)).max()
    assert sampled - 1e-9 < found < sampled * (1 + 1e-5)
    assert float(pickle.loads(pickle.dumps(found))) == float(found)


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("polynomial_max([0, 5, 0, -20, 0, 16], -9/10, 9/10)", 1),
        ("polynomial_max([-4, 0, 4, 0, -1], 0, 3)", 0),
        ("polynomial_max([0, 4, -18, 36, -27], -1, 1)", Q(1, 3)),
        ("polynomial_max([0, 1, -1], 7, 7)", -42),
        ("circle_max([1] * 40)", 40),
        ("circle_max([1, 0, 0, -1])", 2),
        ("circle_max([]) + circle_max([0, -1/2])", Q(1, 2)),
        ("det([[1, 2], [3, GF(5)(1)]]) == 0", True),
    ],
)
def test_a_plain_result_has_its_plain_type(call, value):
    found = evaluate_text(call)
    assert found == value and type(found) is type(value)


@pytest.mark.parametrize(
    "call",
    [
        "convolve({1, 2}, [1])",
        "convolve([[1]], [1])",
        "convolve([sqrt(2)], [GF(3)(1)])",
        "det([[1, 2]])",
        "polynomial_max([1], 1, 0)",
        "circle_max([sqrt(2)])",
    ],
)
def test_bad_arguments(call):
    with pytest.raises(Malformed):
        evaluate_text(call)
