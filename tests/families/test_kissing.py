import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang import check
from certlang.algebra.elementary import sqrt
from certlang.families.kissing import Kissing, KissingTheta
from certlang.families.kissing.listed import QuadraticVectors
from certlang.families.kissing.scan import Scan
from certlang.families.kissing.vectors import Vectors
from certlang.runtime.errors import Malformed

BOUNDS = [Fraction(1, 2), Fraction(1, 3), 0, Fraction(-1, 3), Fraction(9, 10), -1, 1 / sqrt(2)]
ENTRIES = {
    "small": st.integers(-2, 2),
    "huge": st.sampled_from([0, 1, -1, 2**32, -(2**63), 2**63 - 1, 10**400, -(10**400) + 1]),
    "rational": st.fractions(-2, 2, max_denominator=5000) | st.integers(-1, 1),
    "float": st.sampled_from([0.0, 0.1, -0.1, 0.3, 1.0, -1.0, 5e-324, 1e308, math.sqrt(3)]),
    "surd": st.sampled_from([0, 1, -1, sqrt(3), -sqrt(3), sqrt(2), 1 - sqrt(2), sqrt(6) / 2]),
}


def dot(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True))


def exact(vectors):
    return [[Fraction(x) if isinstance(x, float) else x for x in v] for v in vectors]


def too_close(u, v, cos):
    return dot(u, v) * abs(dot(u, v)) > cos * abs(cos) * dot(u, u) * dot(v, v)


def is_code(vectors, cos):
    return all(map(any, vectors)) and not any(too_close(*p, cos) for p in combinations(vectors, 2))


def roots(d):
    axes = np.eye(d, dtype=np.int64)
    pairs = product(combinations(axes, 2), (1, -1), (1, -1))
    return np.array([s * a + t * b for (a, b), s, t in pairs])


@pytest.mark.parametrize("kind", ENTRIES)
@given(st.data(), st.integers(1, 3), st.sampled_from(BOUNDS))
def test_agrees_with_the_definition(kind, data, d, cos):
    vectors = data.draw(st.lists(st.lists(ENTRIES[kind], min_size=d, max_size=d), max_size=4))
    answer = np.array(vectors).reshape(-1, d) if kind == "float" else vectors
    verdict, vectors = check(answer, KissingTheta(d, cos=cos)), exact(vectors)
    assert verdict.status == ("valid" if is_code(vectors, cos) else "invalid")
    if verdict.valid:
        assert verdict.objective == len(vectors)
    else:
        assert not is_code([vectors[i] for i in verdict.witness["indices"]], cos)


@given(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=1, max_size=4))
def test_quadratic_vectors_agree_with_surds(rows):
    pairs = np.array(rows).reshape(-1, 2, 2)
    vectors = [[a + b * sqrt(3) for a, b in v] for v in pairs.tolist()]
    assert check(QuadraticVectors(pairs, 3), Kissing(2)).valid == is_code(vectors, Fraction(1, 2))


@given(st.integers(1, 70), st.sampled_from([list, np.array]))
def test_the_convergents_of_sixty_degrees_fall_on_alternate_sides(steps, container):
    x, y = 1, 1
    for _ in range(steps):
        x, y = x + y, 3 * x + y
    answer = [[1, 0], [x, y]]
    verdict = check(container(answer) if y < 2**63 else answer, Kissing(2))
    assert verdict.valid == (y * y > 3 * x * x)


@pytest.mark.parametrize("power", [1, 10, 21, 40, 90])
def test_a_tiny_coordinate_that_cancels_keeps_its_sign(power):
    tiny = math.prod([sqrt(2) - 1] * power)
    assert check([[tiny, 0], [tiny, tiny * sqrt(3)], [-tiny, 0]], Kissing(2)).valid
    assert check([[tiny, 0], [tiny, tiny * (sqrt(3) - tiny)]], Kissing(2)).code == "angle"


@pytest.mark.parametrize("scale", [1, 10**6, 10**15, 10**30])
@pytest.mark.parametrize("mirrored", [True, False])
def test_one_moved_vector_among_many_tight_pairs(scale, mirrored):
    rng = np.random.default_rng(scale % 97)
    vectors = rng.permutation(roots(19))[: None if mirrored else -1].astype(object)
    axis = np.array([int(x) * math.isqrt(scale) + 1 for x in rng.integers(-2, 3, 19)], object)
    vectors = vectors * (axis @ axis) - 2 * np.outer(vectors @ axis, axis)  # a reflection
    assert check(vectors.tolist(), Kissing(19)).objective == len(vectors)
    opposite = (vectors == -vectors[600]).all(axis=1)
    vectors[600, 3] += 1
    vectors[opposite] = -vectors[600]
    verdict = check(vectors.tolist(), Kissing(19))
    assert too_close(*vectors[verdict.witness["indices"]].tolist(), Fraction(1, 2))


def test_a_near_miss_says_how_near():
    assert "cos = 1/2 + 1.4e-18" in check([[1, 0], [299303201, 518408351]], Kissing(2)).message
    assert "cos = 0.8, above 1/2" in check([[5, 0], [4, 3]], Kissing(2)).message
    assert "cos = 0 + 1.0e-400" in check([[1, 0], [1, 10**400]], KissingTheta(2, 0)).message


def test_floats_are_read_exactly():
    assert check(roots(8) / math.sqrt(2), Kissing(8)).objective == 112
    assert check(np.array([[1, 0], [1, math.sqrt(3)]]), Kissing(2)).code == "angle"
    assert check(np.array([[1, 0], [0.5, math.nan]]), Kissing(2)).code == "not-finite"


def test_both_spellings_of_the_bound_are_one_problem():
    assert KissingTheta(3, 25) == KissingTheta(3, cos=0.25) == KissingTheta(3, 25, Fraction(1, 4))
    assert str(KissingTheta(3, cos=Fraction(1, 4))) == "kissing_theta(d=3, cos100=25)"
    assert str(KissingTheta(3, Fraction(100, 3))) == "kissing_theta(d=3, cos=1/3)"
    for params in {}, {"cos": 2}, {"cos100": -101}, {"cos": 0, "cos100": 1}, {"cos": "1"}:
        with pytest.raises(Malformed):
            KissingTheta(3, **params)


def test_a_repeat_is_invalid_under_any_bound():
    assert check([[1, 0], [2, 0]], KissingTheta(2, 100)).objective == 2
    for cos100 in 50, 100:
        assert check([[1, 0], [0, 1], [1, 0]], KissingTheta(2, cos100)).code == "repeat"


def test_the_closest_pair():
    vectors = np.random.default_rng(0).normal(size=(700, 3))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = divmod(int(np.triu(units @ units.T, 1).argmax()), 700)
    assert Scan(Vectors(vectors)).closest() == expected


@given(st.permutations(list(product((-1, 0, 1, 2), repeat=2))), st.sampled_from(BOUNDS))
def test_greedy_takes_each_candidate_that_fits(candidates, cos):
    kept = [(1, 0)]
    for candidate in candidates:
        kept += [candidate] * is_code([*kept, candidate], cos)
    assert KissingTheta(2, cos=cos).greedy(candidates, [(1, 0)]) == set(kept)


def test_greedy_over_several_batches():
    candidates = sorted(product((-1, 0, 1), repeat=6), key=lambda v: abs(dot(v, v) - 2))
    assert Kissing(6).greedy(candidates, ()) == set(map(tuple, roots(6).tolist()))
