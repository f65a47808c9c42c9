from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang import check
from certlang.algebra.elementary import sqrt
from certlang.algebra.fields import field
from certlang.algebra.maps import Affine, Perm
from certlang.expanders.algebra import multiply, power
from certlang.expanders.codes.span import span
from certlang.expanders.sequences.gram import gram
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.arrangements import arrangements
from certlang.expanders.symmetric.orbit import Orbit
from certlang.expanders.symmetric.signs import signs
from certlang.families.kissing import Kissing, KissingTheta, shells
from certlang.families.kissing.symmetry import representatives
from certlang.problems.verdict import Proof
from certlang.prove import Prover
from certlang.values.points import as_points

INTEGERS = (1, 0, -1, 2, 3, -2, 1, 0)
SURDS = (1, 0, -1, sqrt(2), Fraction(1, 2), -sqrt(2))
GOLAY = [[*map(int, f"{0xC75 << i:023b}"), 1] for i in range(12)]


def code(rows):
    return span(rows, field(2))


def rows_of(width, entries, most=2):
    return st.lists(st.tuples(*[st.sampled_from(entries)] * width), min_size=1, max_size=most)


def maps(width):
    negated = st.sets(st.integers(0, width - 1), max_size=2)
    return st.lists(st.builds(Perm, st.permutations(range(width)), negated), min_size=1, max_size=2)


@st.composite
def forms(draw, width, entries, depth):
    kinds = ["code", "union", "signs", "arrangements", "orbit", "product", "words", "twins"]
    kind = draw(st.sampled_from(kinds)) if depth else "rows"
    part = forms(width, entries, draw(st.integers(0, max(depth - 1, 0))))
    if kind == "rows" or (kind == "product" and width == 1):
        return as_points(draw(rows_of(width, entries)))
    if kind == "product":
        cut = draw(st.integers(1, width - 1))
        return multiply(*(draw(forms(w, entries, depth - 1)) for w in (cut, width - cut)))
    if kind == "union":
        return Union([draw(forms(width, entries, depth - 1)), draw(part)])
    if kind == "twins":
        shared = draw(maps(width))
        return Union([Orbit(draw(part), shared), Orbit(draw(part), shared)])
    if kind == "orbit":
        return Orbit(draw(part), draw(maps(width)))
    if kind in ("code", "words"):
        words = draw(rows_of(width, (0, 1), 3))
        return signs(draw(part), code(words) if kind == "code" else words)
    return (signs if kind == "signs" else arrangements)(draw(part))


def dot(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True))


def too_close(u, v, cos):
    return dot(u, v) * abs(dot(u, v)) > cos * abs(cos) * dot(u, u) * dot(v, v)


def largest_cosine(form):
    rows = form.points().array.astype(float)
    if len(rows) < 2 or not rows.any(axis=1).all():
        return 0.0
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return float((units @ units.T - 3 * np.eye(len(units))).max())


def assert_sound(form, width):
    """Just above and just below the largest cosine, the rule says what expansion says."""
    largest = Fraction(largest_cosine(form)).limit_denominator(10**9)
    for cos in largest - Fraction(1, 10**7), largest, largest + Fraction(1, 10**7):
        problem = KissingTheta(width, cos=max(min(cos, 1), -1))
        outcome, expanded = representatives(problem, form, Prover()), problem.test(form)
        if isinstance(outcome, Proof):
            assert isinstance(expanded, Proof) and outcome.size == expanded.size
        elif outcome is not None:
            assert not isinstance(expanded, Proof)
            members = form.points().array.tolist()
            assert all(list(point) in members for point in outcome.points)
            if outcome.code == "angle":
                assert len(set(outcome.points)) == 2 and too_close(*outcome.points, problem.cos)
            else:
                assert not any(outcome.points[0])


@settings(max_examples=3 * settings().max_examples)
@given(st.data(), st.integers(2, 4))
def test_nested_forms_agree_with_expansion(data, width):
    assert_sound(data.draw(forms(width, INTEGERS, 3)), width)


@given(st.data(), st.integers(2, 3))
def test_square_roots_agree_with_expansion(data, width):
    assert_sound(data.draw(forms(width, SURDS, 2)), width)


@given(st.data())
def test_shells_that_are_taken_in_parts(data):
    first, second = (code(data.draw(rows_of(7, (0, 1), 6))) for _ in range(2))
    form = Union([signs(data.draw(rows_of(7, (1, 2, 0, -1))), c) for c in (first, second, first)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shells, "_SMALL_RANK", 0)
        patch.setattr(shells, "_PART_ENTRIES", 30)
        assert_sound(form, 7)


def affine(matrix, shift=(0, 0)):
    return Affine(np.array(matrix), np.array(shift), None)


HALF = Fraction(1, 2)
TURN = affine([[HALF, sqrt(3) / 2], [-sqrt(3) / 2, HALF]])


@pytest.mark.parametrize(
    "form",
    [
        # A linear map of order 3 that is no isometry, and an isometry with a shift.
        Orbit([(-2, -1)], [affine([[0, 1], [-1, -1]])]),
        Orbit([(-1, 1)], [affine([[0, 1], [-1, 0]], (4, -2))]),
        Orbit([(1, 0)], [TURN]),
        # Arranging a shell is not arranging its leader under the same code.
        arrangements(signs([(1, 5, 5)], code([(0, 1, 0)]))),
        # The order of one term and the signs of another cannot be undone together.
        Union([arrangements((1, 1, 1)), signs([(-1, -1, 2)], code([(1, 1, 0)]))]),
        Union([arrangements((-1, -4, -5)), signs((4, 5, 1))]),
        # A code that lacks some changes of sign.
        signs((1, 1, 1), code([(1, 1, 0), (0, 1, 1)])),
        Union([signs((1, 1)), as_points([(0, 0)])]),
        power(as_points([(1,), (-1,)]), 4),
        # Orbits under different maps.
        Union([Orbit([(1, 5, 0)], [Perm([1, 0])]), Orbit([(0, 1, 5)], [Perm([2, 1, 0])])]),
        signs((-(2**63), 1)),
    ],
)
def test_cases_that_break_a_side_condition(form):
    assert_sound(form, form.points().width)


def leech(odd=-3):
    golay = code(GOLAY)
    words = golay.points().array
    return Union(
        [
            signs(arrangements([4, 4] + [0] * 22)),
            signs(2 * words[words.sum(axis=1) == 8], golay),
            signs(arrangements([odd] + [1] * 23), golay),
        ]
    )


def test_the_leech_lattice_is_not_listed():
    verdict = check(leech(), Kissing(24), budget=2)
    assert (verdict.objective, verdict.proof.rule) == (196_560, "sign shells")


def test_a_witness_names_its_terms_and_its_orbit():
    verdict = check(leech(odd=3), Kissing(24), budget=2)
    assert sorted(verdict.witness["sources"]) == ["term 2 of the union", "term 3 of the union"]
    assert too_close(*verdict.witness["points"], HALF)
    orbits = Orbit([(1, 0, 0), (1, 1, 1)], [Perm([1, 2, 0])])
    assert "the orbit of (1, 1, 1)" in check(orbits, Kissing(3)).message


def test_forms_too_large_to_list():
    hundred = signs(arrangements([1] * 50 + [0] * 50))
    assert check(hundred, KissingTheta(100, 98), budget=1).objective > 10**44
    assert too_close(*check(hundred, KissingTheta(100, 97), budget=1).witness["points"], 0.97)
    corners = power(as_points([(1,), (-1,)]), 2000)
    assert check(corners, KissingTheta(2000, cos=Fraction(999, 1000)), budget=1).valid
    # The Reed-Muller code of length 64 and order 2 has 2^22 words, at distance 16.
    bits = [[x >> i & 1 for x in range(64)] for i in range(6)]
    cube = signs([1] * 64, code([[1] * 64, *bits, *(np.prod(p, 0) for p in combinations(bits, 2))]))
    assert check(cube, Kissing(64), budget=1).objective == 2**22
    assert check(cube, KissingTheta(64, 49), budget=1).witness["dot"] == 32


@given(st.data(), st.integers(1, 3), st.sampled_from([HALF, 0, Fraction(9, 10), 1]))
def test_gram_matrices_agree_with_expansion(data, d, cos):
    vectors = data.draw(
        rows_of(3, data.draw(st.sampled_from([INTEGERS, SURDS[:3] + SURDS[4:5]])), 4)
    )
    weights = data.draw(st.sampled_from([(1, 1, 1), (1, 2, 0), (1, 1, -1), (1, 10**20, 3)]))
    matrix = [
        [dot(u, [x * w for x, w in zip(v, weights, strict=True)]) for v in vectors] for u in vectors
    ]
    run = partial(check, gram(matrix), KissingTheta(d, cos=cos))
    verdict, audit = run(), run(rules=False)
    assert (verdict.status, verdict.objective) == (audit.status, audit.objective)
    exact = sympy.Matrix(matrix)
    if verdict.valid:
        coordinates = audit.form.points().array.tolist()
        assert [[dot(u, v) for v in coordinates] for u in coordinates] == matrix
        return
    indices = verdict.witness["indices"]
    minor = exact.extract(indices, indices)
    if verdict.code in ("angle", "repeat"):
        assert minor[0, 1] * abs(minor[0, 1]) >= cos * cos * minor[0, 0] * minor[1, 1]
    else:
        assert (
            sympy.sign(minor.det()) == {"indefinite": -1, "rank": 1, "zero-vector": 0}[verdict.code]
        )
        assert verdict.code != "rank" or len(indices) == d + 1


@pytest.mark.parametrize(
    ("matrix", "cos100", "outcome"),
    [
        ([[1, -1, -1], [-1, 1, -1], [-1, -1, 1]], 50, "indefinite"),
        ([[0, -1], [-1, 0]], 50, "indefinite"),
        ([[1, 0, 0], [0, 1, 0], [0, 0, 1]], 50, "rank"),
        ([[1, 0], [0, 0]], 50, "zero-vector"),
        ([[1, 1], [1, 1]], 100, "repeat"),
        ([[1, 0], [-1, 1]], 50, "not-symmetric"),
        ([[2, sqrt(2)], [sqrt(2), 4]], 50, None),
        ([[2, sqrt(2)], [sqrt(2), 4]], 49, "angle"),
    ],
)
def test_gram_matrices_that_break_a_side_condition(matrix, cos100, outcome):
    for rules in True, False:
        assert check(gram(matrix), KissingTheta(2, cos100), rules=rules).code == outcome
