"""Brent's equations as they are defined, and schemes that are right or nearly so."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

from certlang.algebra.fields import field

_A, _B, _C, _D = np.eye(4, dtype=int).reshape(4, 2, 2)
STRASSEN = np.array(
    [
        (_A + _D, _A + _D, _A + _D),
        (_C + _D, _A, _C - _D),
        (_A, _B - _D, _B + _D),
        (_D, _C - _A, _A + _C),
        (_A + _B, _D, _B - _A),
        (_C - _A, _A + _B, _D),
        (_B - _D, _C + _D, _A),
    ]
).tolist()
RINGS = [{}, {"rational": True}, {"over": field(2)}, {"over": field(3)}, {"over": field(4)}]


def naive(n, m, p):
    def unit(rows, columns, i, j):
        return [[int((r, c) == (i, j)) for c in range(columns)] for r in range(rows)]

    cells = product(range(n), range(m), range(p))
    return [[unit(n, m, i, j), unit(m, p, j, k), unit(n, p, i, k)] for i, j, k in cells]


def scaled(scheme, *scalars):
    return [
        [
            [[c * x for x in row] for row in matrix]
            for matrix, c in zip(triple, scalars, strict=True)
        ]
        for triple in scheme
    ]


def shape_of(scheme):
    u, v, _ = scheme[0]
    return len(u), len(v), len(v[0])


def coefficient(scheme, cells, over):
    (a, b), (c, d), (e, f) = cells
    total = sum(u[a][b] * v[c][d] * w[e][f] for u, v, w in scheme)
    return total if over is None else (over.element(0) + total).number


def wanted(cells):
    (a, b), (c, d), (e, f) = cells
    return int(b == c and a == e and d == f)


def is_correct(scheme, over=None):
    n, m, p = map(range, shape_of(scheme))
    every = product(product(n, m), product(m, p), product(n, p))
    return all(coefficient(scheme, cells, over) == wanted(cells) for cells in every)


def check_witness(witness, scheme, over=None):
    cells = witness["A"], witness["B"], witness["C"]
    assert Fraction(witness["found"]) == coefficient(scheme, cells, over) != witness["wanted"]
    assert witness["wanted"] == wanted(cells)


@st.composite
def near_schemes(draw, ring, most=3):
    shape = draw(st.tuples(*[st.integers(1, most)] * 3))
    scheme = draw(st.sampled_from([STRASSEN, naive(*shape)]))
    scalars = [(1, 1, 1), (-1, -1, 1), (1, 1, -1), (1, 3, 1), (0, 1, 1)]
    if "rational" in ring:
        scalars += [(Fraction(1, 3), 1, 1), (Fraction(2, 3), Fraction(3, 2**70), 2**69)]
    if ring.get("over") == field(4):
        x = field(4).element(2)
        scalars += [(x, x, x), (x, 1, 1), (x, x, 1)]
    scheme = scaled(scheme, *draw(st.sampled_from(scalars)))
    if draw(st.integers(0, 3)) == 0:
        row = draw(
            st.sampled_from([row for triple in scheme for matrix in triple for row in matrix])
        )
        row[draw(st.integers(0, len(row) - 1))] += draw(st.sampled_from([1, 2, 2**30, 2**64]))
    if ring.get("over") == field(4):  # 2 and 3 are refused, as they could be numbers of elements
        for row in (row for triple in scheme for matrix in triple for row in matrix):
            row[:] = [x % 2 if isinstance(x, int) and abs(x) in (2, 3) else x for x in row]
    return scheme
