"""A near miss says how near, and the counts of violations are those of the definitions."""

from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang

few = settings(max_examples=15)


def count(answer, problem):
    verdict = certlang.check(answer, problem, violations=True)
    assert verdict.valid == (verdict.violations == 0)
    return verdict.violations


def words(order, length):
    word = st.tuples(*[st.integers(0, order - 1)] * length)
    return st.lists(word, min_size=3, max_size=9, unique=True)


def test_a_near_miss_says_how_near():
    verdict = certlang.check(b"[0.5, 0.49999999999999999999999, 0.5]", "min_overlap")
    assert "a miss by 1e-23" in verdict.message and verdict.witness["misses_by"] == "1e-23"
    verdict = certlang.check(
        b"[[0.25, 0.25, 0.25], [0, 0, 0], [0.75, 0.25, 0.25]]", "circles_square"
    )
    assert verdict.valid
    verdict = certlang.check(
        b"[[0.25, 0.25, 0.25], [0, 0, 0], [0.7, 0.25, 0.25]]", "circles_square"
    )
    assert verdict.witness["indices"] == [0, 2] and "(entries 0 and 2)" in verdict.message


def test_each_requirement_is_counted():
    discs = [(0.5, 0.5, 0.25)] * 3 + [(0, 0, 0.125)]
    verdict = certlang.check(discs, "circles_square(n=4)", violations=True)
    assert [each[1:] for each in verdict.violated] == [(1, 0.125), (3, 0.25)]
    assert verdict.to_json()["violations"] == 4
    assert "violations" not in certlang.check(discs, "circles_square(n=4)").to_json()


def test_a_requirement_that_relies_on_a_failed_one_is_not_counted():
    verdict = certlang.check([(0, 0, 0), (1, 0, 0)], "thomson(n=2)", violations=True)
    assert [each.count for each in verdict.violated] == [1, None]


def test_what_cannot_be_counted_is_not_zero():
    assert count("answer GF(3)^40", "capset(d=40)") is None
    assert certlang.check([[9]], "capset(d=1)", violations=True).violations is None


@few
@given(words(3, 3))
def test_ternary_words(code):
    triples = [list(zip(*three, strict=True)) for three in combinations(code, 3)]
    assert count(code, "capset(d=3)") == sum(all(sum(c) % 3 == 0 for c in t) for t in triples)
    assert count(code, "trifference(n=3)") == sum(all(len(set(c)) < 3 for c in t) for t in triples)


@few
@given(words(6, 2))
def test_pairs_of_digits(points):
    pairs = list(combinations(points, 2))
    middles = [
        y
        for x, z in pairs
        for y in points
        if all((x[i] + z[i] - 2 * y[i]) % 6 == 0 for i in (0, 1))
    ]
    assert count(points, "apfree_q(q=6, n=2)") == len(middles)
    near = [all((a - b) % 6 in (0, 1, 5) for a, b in zip(*pair, strict=True)) for pair in pairs]
    assert count(points, "shannon(q=6, d=2)") == sum(near)
    corners = [
        {(x + e, y), (x, y + e)} <= set(points) for x, y in points for e in range(-5, 6) if e
    ]
    assert count(points, "corners(n=6)") == sum(corners)
    ties = [len(points) - len({(x - u) ** 2 + (y - v) ** 2 for u, v in points}) for x, y in points]
    assert count(points, "isosceles_free(n=6)") == sum(ties)
    vectors = [(x - 2, y - 2) for x, y in points]
    dots = [
        (a * c + b * d, (a * a + b * b) * (c * c + d * d))
        for (a, b), (c, d) in combinations(vectors, 2)
    ]
    close = sum(dot > 0 and 4 * dot**2 > norms for dot, norms in dots)
    assert count(vectors, "kissing(d=2)") == close + ((0, 0) in vectors)
    scaled = [(Fraction(x, 4), Fraction(y, 4)) for x, y in points]
    assert count(scaled, f"heilbronn(n={len(points)}, real=True)") == sum(5 in p for p in points)


@few
@given(st.lists(st.integers(0, 1), min_size=2, max_size=14).filter(any))
def test_integers(bits):
    members, n = [i for i, bit in enumerate(bits, 1) if bit], len(bits)
    solutions = sum(x + 2 * y == 3 * z for x, y, z in product(members, repeat=3))
    assert count(members, f"lineq(a=1, b=2, n={n})") == solutions - len(members)
    sums = [(x, y, x + y) for x in range(1, n) for y in range(x, n - x + 1)]
    assert count(bits, "schur(k=2)") == sum(len({bits[i - 1] for i in s}) == 1 for s in sums)


@pytest.mark.parametrize(
    ("problem", "answer", "expected"),
    [
        ("covering(v=5, k=3, t=2)", [[0, 1, 2], [2, 3, 4]], 4),
        ("degdiam(d=2, k=2)", [(0, 1), (1, 2), (2, 3), (3, 4), (2, 5)], 1 + 5),
        ("mols(n=2)", [[[0, 1], [1, 0]], [[0, 1], [1, 0]]], 2),
        ("mols(n=2)", [[[0, 1], [0, 1]]], 2),
        ("matmul(n=2, m=2, p=2)", "answer naive_scheme(2, 2, 2)[3:]", 3),
        ("matmul(n=1, m=1, p=2, over=GF(2))", "answer naive_scheme(1, 1, 2) * 2", 2),
        ("matmul(n=1, m=1, p=2, over=GF(4))", "answer naive_scheme(1, 1, 2) * 2", 2),
        ("matmul(n=1, m=1, p=2, complex=True)", "answer naive_scheme(1, 1, 2)[1:]", 1),
    ],
)
def test_designs(problem, answer, expected):
    assert count(answer, problem) == expected
