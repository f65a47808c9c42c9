from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra import exact, linear
from certlang.algebra.elementary import sqrt
from certlang.algebra.fields import field

seeded = settings(max_examples=60, derandomize=True, deadline=None)


def matrices(entries, height=3, width=3):
    row = st.lists(entries, min_size=width, max_size=width)
    return st.lists(row, min_size=1, max_size=height)


def combinations_of(rows, orders, ring):
    weights = np.array(list(product(*map(range, orders))), np.int64)
    return list(map(tuple, ring.matmul(weights, rows).tolist()))


@seeded
@given(st.sampled_from([1, 4, 6, 8, 12, field(2), field(4), field(5), field(9)]), st.data())
def test_an_echelon_form_lists_the_span_once(over, data):
    order = getattr(over, "order", over)
    rows = np.array(data.draw(matrices(st.integers(0, order - 1))))
    reduced = linear.echelon(rows, over)
    span = set(combinations_of(rows, [order] * len(rows), reduced.over))
    assert sorted(combinations_of(reduced.rows, reduced.orders, reduced.over)) == sorted(span)
    assert reduced.size == len(span)
    space = list(product(range(order), repeat=3))
    assert reduced.contains(np.array(space)).tolist() == [word in span for word in space]


@seeded
@given(st.sampled_from([2, 3, 8, 2**61 - 1]), matrices(st.integers(0, 7), 4, 4))
def test_null_space_and_inverse(order, rows):
    over = field(order)
    rows = np.array(rows) % order
    rank, basis = linear.rank(rows, over), linear.null_space(rows, over)
    assert linear.rank(basis, over) == len(basis) == 4 - rank
    assert not over.matmul(rows, basis.T).any()
    assert exact.rank(over(rows.tolist())) == rank
    if len(rows) == 4:
        inverse = linear.inverse(rows, over)
        assert (inverse is None) == (rank < 4)
        assert inverse is None or (over.matmul(rows, inverse) == np.eye(4)).all()


@seeded
@given(matrices(st.sampled_from([0, 0, 1, -1, 2, Fraction(1, 2)]), 5, 4))
def test_rational_rank(rows):
    rank = np.linalg.matrix_rank(np.array(rows, float))
    assert exact.rank(rows) == len(exact.row_reduce(rows)[1]) == rank


def test_rank_with_square_roots():
    assert exact.rank([[1, sqrt(2)], [sqrt(2), 2]]) == 1
    assert exact.rank([[1, sqrt(2)], [sqrt(3), 2]]) == 2


def test_long_runs_of_zeros_and_a_huge_modulus():
    rows = np.zeros((3, 300), np.int64)
    rows[0, 70], rows[1, 200], rows[2, [70, 299]] = 2, 1, 1
    assert linear.echelon(rows, field(3)).pivots == (70, 200, 299)
    reduced = linear.echelon([[6, 1], [0, 2**70]], 2**80)
    assert reduced.size == 2**89 and reduced.contains([12, 2]) and not reduced.contains([6, 2])
