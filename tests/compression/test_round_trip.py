"""Whatever is compressed expands to itself, and no recogniser offers anything else."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang
from certlang.api import opened
from certlang.compression.driver import compress
from certlang.runtime.budget import Budget


def compressed(answer, problem, seconds=0.5):
    with opened(answer, problem, Budget(seconds)) as (family, form):
        return compress(family, form)


def rows(entries, width, most=30, least=0):
    row = st.lists(entries, min_size=width, max_size=width)
    return st.lists(row, unique_by=tuple, min_size=least, max_size=most)


def symbols(count):
    return st.integers(0, count - 1)


def whole_lists(entries, length):
    return st.lists(entries, min_size=length, max_size=length)


RATIONALS = st.integers(-3, 3) | st.fractions(max_denominator=8) | st.integers()
BLOCKS = st.lists(st.sets(symbols(7), min_size=1, max_size=4).map(sorted), max_size=20)
EDGES = st.sets(
    st.sets(st.integers(-1, 40), min_size=2, max_size=2).map(sorted).map(tuple), min_size=1
)
TRIPLE = st.tuples(*[whole_lists(st.integers(-2, 2), size) for size in (2, 6, 3)]).map(list)
ANSWERS = {
    "capset(d=4)": rows(symbols(3), 4, 70),
    "apfree_q(q=41, n=2)": rows(symbols(41), 2),
    "shannon(q=6, d=3)": rows(symbols(6), 3, 60),
    "trifference(n=1)": rows(symbols(3), 1),
    "lineq(a=1, b=2, n=200)": st.lists(st.integers(1, 200), unique=True),
    "corners(n=7)": rows(symbols(7), 2, 45),
    "kissing(d=3)": rows(st.integers(-1, 1), 3),
    "kissing_theta(d=2, cos100=30)": rows(RATIONALS, 2),
    "heilbronn(n=6)": rows(st.sampled_from([0, 1234, 8766, 10000]), 2, 6, 6),
    "heilbronn_shape(n=4, T=[[0, 0], [1, 0], [0, 1]], real=True)": rows(RATIONALS, 2, 4, 4),
    "degdiam(d=3, k=2)": EDGES.map(list),
    "covering(v=7, k=4, t=2)": BLOCKS.map(lambda blocks: [*blocks, [0, 1, 2], [3, 4, 5, 6]]),
    "matmul(n=1, m=2, p=3)": st.lists(TRIPLE, min_size=1, max_size=12),
    "mols(n=4)": st.lists(whole_lists(whole_lists(symbols(4), 4), 4), max_size=3),
    "schur(k=3)": st.lists(symbols(3), max_size=120),
    "labs(N=45)": whole_lists(st.sampled_from([1, -1]), 45),
}


@pytest.mark.parametrize("problem", ANSWERS)
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_expanding_gives_the_answer_back(problem, data):
    answer = data.draw(ANSWERS[problem])
    before = certlang.expand(answer, problem).tolist()
    after = certlang.expand(compressed(answer, problem)).tolist()
    in_order = problem.startswith(("mols", "schur", "labs"))
    assert after == before if in_order else sorted(after) == sorted(before)


def test_floats_keep_their_exact_values():
    points = np.array([[0.1, 0.2], [0.3, 1 / 3], [0.5, 1e-30]])
    after = certlang.expand(compressed(points, "heilbronn(n=3, real=True)")).tolist()
    assert sorted(after) == [[Fraction(x), Fraction(y)] for x, y in points.tolist()]
