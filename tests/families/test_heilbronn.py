from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang import check
from certlang.algebra.elementary import sqrt
from certlang.families.heilbronn import Heilbronn, HeilbronnShape, triangles
from certlang.runtime.errors import Malformed

COORDINATES = {
    "small": st.integers(0, 12),
    "grid": st.integers(0, 10_000),
    "wide": st.integers(-(2**62), 2**62),
    "clustered": st.builds(lambda a, b: a + Fraction(b, 10**30), *[st.integers(0, 9)] * 2),
    "surd": st.builds(lambda a, b: a + b * sqrt(2), *[st.integers(-9, 9)] * 2),
}


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@pytest.mark.parametrize("kind", COORDINATES)
@given(st.data(), st.sampled_from([0, 64]))
def test_the_smallest_triangle(kind, data, few):
    pair = st.tuples(COORDINATES[kind], COORDINATES[kind])
    points = data.draw(st.lists(pair, min_size=3, max_size=7, unique=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(triangles, "_FEW_POINTS", few)
        rows = np.array(points, np.int64 if kind in ("small", "grid", "wide") else object)
        corners, area = triangles.smallest_triangle(rows)
    assert area == min(abs(cross(*triple)) for triple in combinations(points, 3))
    assert area == abs(cross(*(points[i] for i in corners))) and len(set(corners)) == 3


@pytest.mark.parametrize("seed", range(24))
def test_many_points_against_all_triples(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    count, side = int(rng.integers(65, 130)), [10**4, 2**23, 2**29][seed % 3]
    x = rng.permutation(10_000)[:count]
    points = [
        rng.integers(side, size=(count, 2)),
        np.column_stack([x % 1000, (x % 1000) ** 2]),
        np.column_stack([x, x * x % 10_007]),
        np.rint(side / 2 * np.column_stack([np.cos(x), np.sin(x)])).astype(np.int64),
    ][seed % 4]
    points = np.unique(points, axis=0)
    monkeypatch.setattr(triangles, "_BAND", [1 << 22, 1000][seed // 12])
    a, b, c = np.array(list(combinations(range(len(points)), 3))).T
    least = abs(cross(points[a].T, points[b].T, points[c].T)).min()
    assert triangles.smallest_triangle(points).double_area == least


def test_over_a_thousand_points_of_a_parabola():
    x = 3 * np.arange(1100)
    x[700] += 1
    assert triangles.smallest_triangle(np.column_stack([x, x * x])).double_area == 2 * 3 * 5


@given(st.lists(st.tuples(*[st.integers(0, 6)] * 2), min_size=6, max_size=6), st.booleans())
def test_a_triangle_holds_its_boundary(drawn, real):
    corners, points = drawn[:3], drawn[3:]
    whole = cross(*corners)
    if not whole:
        with pytest.raises(Malformed, match="on a line"):
            HeilbronnShape(3, corners, real)
        return
    verdict = check(points, HeilbronnShape(3, corners, real))
    inside = all(
        sum(abs(cross(p, *s)) for s in combinations(corners, 2)) == abs(whole) for p in points
    )
    assert verdict.status == ("valid" if inside and len(set(points)) == 3 else "invalid")
    assert not verdict.valid or verdict.objective == abs(Fraction(cross(*points), whole))


def test_a_near_miss_says_how_near():
    problem = HeilbronnShape(3, [[0, 0], [1, 0], [Fraction(1, 2), sqrt(3) / 2]], real=True)
    assert check([[0, 0], [1, 0], [0.5, 0.5]], problem).objective == 1 / sqrt(3)
    assert "by 3.0e-17" in check([[0, 0], [1, 0], [0.5, 0.8660254037844387]], problem).message
    outside = check([[0, 0], [1, 0], [1 + 2**-52, 1]], Heilbronn(3, real=True))
    assert outside.code == "outside" and "by 2.2e-16" in outside.message


def test_the_shape_of_an_answer():
    assert check([[0, 0], [1, 1], [2, 2]], Heilbronn(3)).objective == 0
    assert check([[0, 0], [1, 1]], Heilbronn(3)).code == "wrong-count"
    assert check([[0, 0], [1, 0], [0, 0.5]], Heilbronn(3)).code == "not-integer"
    assert check([[0, 0, 0]] * 3, Heilbronn(3)).code == "wrong-length"
    assert check([[0, 0], [1, 0], [0, 10_001]], Heilbronn(3)).code == "outside"


def test_the_statement_names_the_grid_if_the_triangle_leaves_it():
    inside, outside = (HeilbronnShape(3, [(0, 0), (side, 0), (0, 9)]) for side in (9, 20_000))
    assert "0..10000" in outside.statement()
    assert "0..10000" not in inside.statement()
