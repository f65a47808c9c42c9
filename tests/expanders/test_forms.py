"""Each form against its definition, written with itertools."""

import itertools
from fractions import Fraction
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang.algebra.fields import field
from certlang.algebra.maps import Affine, Perm
from certlang.expanders import base, layout
from certlang.expanders.algebra import intersect, multiply, power, unite
from certlang.expanders.sets.coefficients import over_prime
from certlang.interpreter.builtins import forms
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.points import flatten
from certlang.values.types import Set

ORDERS = st.sampled_from([2, 3, 4, 5, 9])


@pytest.fixture(autouse=True, params=[0, base.SMALL], ids=["structural", "listed"])
def small(request, monkeypatch):
    monkeypatch.setattr(base, "SMALL", request.param)
    monkeypatch.setattr(layout, "BLOCK_ROWS", max(request.param, 8))


def rows_of(entries, width, most=3):
    return st.lists(st.tuples(*[entries] * width), min_size=1, max_size=most)


def numbers(point):
    return tuple(getattr(x, "number", x) for x in point)


def agrees(form, points, probes=(), prime=None):
    """Ask the questions that need no listing first."""
    expected = sorted(map(numbers, points))
    assert len(points) <= form.bound()
    assert form.size() == len(points)
    for probe in [*probes, *list(points)[:3]]:
        assert base.holds(form, layout.one_point(probe))[0] == (probe in points)
    if prime:
        written = over_prime(form, prime)
        flat = {tuple(flatten(point, prime)) for point in points}
        assert written.size() == len(flat)
        assert all(base.holds(written, layout.one_point(x))[0] for x in sorted(flat)[:3])
        assert set(written) == flat
    assert sorted(tuple(row) for block in form.blocks() for row in block.tolist()) == expected
    assert (base.shape(form) is None) == (not points)
    if points:
        assert base.some_member(form) in expected
        ranges = [(min(column), max(column)) for column in zip(*expected, strict=True)]
        assert base.column_ranges(form) == ranges
        low, high = min(map(min, expected)), max(map(max, expected))
        assert base.shape(form).low <= low and high <= base.shape(form).high
    assert set(form.points()) == points


def combinations_of(rows, scalars):
    return {
        tuple(
            sum(c * x for c, x in zip(factors, column, strict=True))
            for column in zip(*rows, strict=True)
        )
        for factors in itertools.product(scalars, repeat=len(rows))
    }


@given(ORDERS, st.data())
def test_span_over_a_field(order, data):
    F = field(order)
    rows, probes = (data.draw(rows_of(st.integers(0, order - 1), 3, 2)) for _ in range(2))
    agrees(forms.span(rows, F), combinations_of(F(rows), list(F)), F(probes), F.characteristic)


@given(st.integers(1, 12), rows_of(st.integers(-9, 9), 3, 2), rows_of(st.integers(-1, 9), 3))
def test_span_modulo_m(m, rows, probes):
    points = {tuple(x % m for x in word) for word in combinations_of(rows, range(m))}
    agrees(forms.span(rows, m), points, probes)


@given(rows_of(st.integers(0, 5), 3), rows_of(st.integers(0, 5), 3))
def test_two_spans_meet_in_a_span(one, two):
    a, b = forms.span(one, 6), forms.span(two, 6)
    assert unite(a, b).size() == len(set(a) | set(b))


@given(st.sampled_from([2, 3, 4]), st.integers(0, 4), st.data())
def test_reed_solomon(order, k, data):
    F = field(order)
    places = data.draw(st.lists(st.sampled_from([*F, None]), min_size=1, max_size=3))

    def value(f, x):
        return F(0) + (sum(f[-1:]) if x is None else sum(c * x**i for i, c in enumerate(f)))

    points = {tuple(value(f, x) for x in places) for f in itertools.product(F, repeat=k)}
    agrees(forms.reed_solomon(F, k, places), points, prime=F.characteristic)


@given(
    rows_of(st.integers(0, 8), 2, 2), rows_of(st.integers(0, 2), 2, 9), st.booleans(), st.booleans()
)
def test_concatenation(rows, words, outer_listed, inner_listed):
    F, inner_rows = field(9), (words * 2)[:2]
    outer = forms.span(rows, F)
    table = [
        tuple((x % 3 * a + x // 3 * b) % 3 for a, b in zip(*inner_rows, strict=True))
        for x in range(9)
    ]
    if inner_listed and len(words) > 4:
        table = (words * 2)[:9]
    points = {sum((table[int(x)] for x in word), ()) for word in outer}
    inner = table if inner_listed else forms.span(inner_rows, field(3))
    agrees(forms.concatenate(Set(outer) if outer_listed else outer, inner), points, prime=3)


@given(ORDERS, st.lists(st.integers(0, 8), min_size=8, max_size=8), st.booleans())
def test_paraboloid_and_quadric(order, draws, branch):
    F = field(order)
    c = [F(x % order) for x in draws]

    def Q(x, y, z):
        value = c[0] * x * x + c[1] * x * y + c[2] * y * y + c[3] * y * z + c[4] * z * z
        return value + c[5] * x + c[6] * z + (c[7] if not branch or x == 1 else 0)

    space = list(itertools.product(F, repeat=3))
    roots = {x for x in space if Q(*x) == 0}
    agrees(forms.quadric(Q, F), roots, space[:4], F.characteristic)
    graph = {(x, y, Q(x, y, y), x**3) for x, y in itertools.product(F, repeat=2)}
    form = forms.paraboloid(lambda x, y: (Q(x, y, y), x**3), F)
    agrees(form, graph, [(F(1),) * 4], F.characteristic)


def test_large_quadrics_are_counted_without_listing():
    with Budget(0.2):
        sphere = forms.quadric(lambda x, y, z: x * x + y * y + z * z - 1, field(10007))
        assert sphere.size() == 10007**2 - 10007
        assert (1, 0, 0) in sphere


ENTRIES = st.sampled_from([0, 0, 1, -1, 2, Fraction(1, 2)])


@given(rows_of(ENTRIES, 4), rows_of(ENTRIES, 4))
def test_arrangements(rows, probes):
    points = {order for row in rows for order in itertools.permutations(row)}
    agrees(forms.arrangements(rows), points, probes)


def signed(rows, code):
    return {
        tuple(-x if b else x for x, b in zip(row, word, strict=True))
        for row in rows
        for word in code
    }


@given(rows_of(ENTRIES, 4), rows_of(st.integers(0, 1), 4, 4), st.integers(0, 3), st.booleans())
def test_signs(rows, words, kind, arranged):
    codes = [
        None,
        words,
        forms.span(words, 2),
        multiply([w[:2] for w in words], power(field(2), 2)),
    ]
    source = forms.arrangements(rows) if arranged else rows
    points = signed(source, list(codes[kind] or itertools.product((0, 1), repeat=4)))
    agrees(forms.signs(source, codes[kind]), points, signed(rows, [(1, 0, 0, 0)]))


@given(ORDERS, rows_of(st.integers(0, 8), 3))
def test_signs_in_a_field(order, rows):
    F = field(order)
    rows = F([tuple(x % order for x in row) for row in rows])
    points = signed(rows, list(itertools.product((0, 1), repeat=3)))
    agrees(forms.signs(rows), points, prime=F.characteristic)


def test_disjoint_shells_are_added_up():
    shells = [forms.signs(forms.arrangements([k] * k + [0] * (40 - k))) for k in (9, 10, 11)]
    with Budget(0.1):
        assert unite(*shells).size() == 2**9 * 273438880 + 2**10 * 847660528 + 2**11 * 2311801440


@given(st.lists(rows_of(st.integers(-2, 5), 1, 4), min_size=1, max_size=4), st.data())
def test_numerals_windows_and_diagonals(factors, data):
    bases = data.draw(st.lists(st.integers(1, 6), min_size=len(factors), max_size=len(factors)))
    offset, low, high, n = (data.draw(st.integers(-20, 60)) for _ in range(4))
    values = {
        offset
        + reduce(lambda v, pair: v * pair[0] + pair[1][0], zip(bases, digits, strict=True), 0)
        for digits in itertools.product(*factors)
    }

    def made():
        return forms.numerals(reduce(multiply, factors), bases, offset)

    probes = [(x,) for x in range(low, low + 5)]
    agrees(made(), {(x,) for x in values}, probes)
    cut = intersect(made(), range(low, high + 1))
    agrees(cut, {(x,) for x in values if low <= x <= high}, probes)
    assert list(made()) == sorted(values)
    n = abs(n) % 12
    grid = {(x, y) for x in range(n) for y in range(n) if x - y in values}
    agrees(forms.diagonals(made(), n), grid, [(0, 0), (n, n), (-1, 0)])


def test_colliding_numerals_are_counted_without_listing():
    with Budget(0.2):
        assert forms.numerals(power(Set({0, 1, 2}), 100), 2).size() == 2**101 - 1


def closure(seeds, maps):
    found = set(seeds)
    while more := {g(x) for x in found for g in maps} - found:
        found |= more
    return found


@given(
    st.permutations(range(4)),
    st.sets(st.integers(0, 3)),
    rows_of(st.integers(0, 2), 4, 6),
    st.booleans(),
)
def test_orbits(images, negate, rows, in_field):
    F, matrix = field(3), layout.one_point((rows * 4)[:4]).array.reshape(4, 4)
    maps = [Perm(images, negate)] + [Affine(matrix, matrix[0], F)] * in_field
    seeds = F(rows) if in_field else rows
    agrees(forms.orbit(seeds, *maps), closure(seeds, maps))
    blocks = [Set(row) for row in rows]
    assert set(forms.orbit(blocks, maps[0])) == closure(blocks, maps[:1])


def test_an_orbit_holds_what_its_maps_return():
    assert list(unite(forms.orbit([1], lambda x: 2 * x % 7), [5])) == [1, 2, 4, 5]
    edges = forms.orbit([((0, 0), (1, 1))], lambda edge: edge[::-1])
    assert unite(edges, [("a", "b")]) == {((0, 0), (1, 1)), ((1, 1), (0, 0)), ("a", "b")}
    assert list(forms.orbit(["01"], Perm([1, 0]))) == [(0, 1), (1, 0)]
    with Budget(0.02), pytest.raises(Undecided):
        forms.orbit([1], lambda x: x + 1).size()


@given(st.lists(st.integers(0, 3), max_size=5), st.integers(1, 6), st.integers(1, 3), st.data())
def test_templates(colours, width, levels, data):
    kinds = data.draw(st.lists(st.integers(-2, 1), min_size=width, max_size=width))
    kinds[0] = min(kinds[0], -1)
    offsets = [r + kind * width + width * (r == 0) for r, kind in enumerate(kinds) if kind < 0]
    classes = [[r for r in range(width) if kinds[r] == c] for c in (0, 1)]
    head = data.draw(st.lists(st.integers(0, 1), max_size=3))
    form, first = colours, max(colours, default=-1) + 1
    for _ in range(levels):
        form, before = forms.template(form, width, offsets, classes, head), colours
        colours = []
        for x in range(1, width * (len(before) + 1) + min(offsets)):
            old = [(x - u) // width for u in offsets if (x - u) % width == 0]
            new = head[x - 1] if x <= len(head) else kinds[x % width]
            colours.append(before[old[0] - 1] if new < 0 else first + new)
        first += 2
    assert (form.size(), form.colours) == (len(colours), len(set(colours)))
    assert list(form) == form.colouring().tolist() == colours
    assert [form.colour_of(x + 1) for x in range(len(colours))] == colours


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: forms.span([(1, 2)]), "needs `over`"),
        (lambda: forms.span([(9,)], field(9)), "no element number 9"),
        (lambda: forms.span([(field(5)(1),)], 3), "needs integers"),
        (lambda: forms.paraboloid(3, field(3)), "needs a function"),
        (lambda: forms.quadric(lambda x: x, 3), "needs a field"),
        (lambda: forms.quadric(lambda x: x == 1, field(3)).size(), "must give numbers"),
        (lambda: forms.concatenate([(0, 2)], ["00", "11"]), "the symbol 2"),
        (lambda: forms.concatenate(field(9), forms.span(["11"], 3)), "1 row"),
        (lambda: forms.orbit([1], [abs]), "needs functions"),
        (lambda: forms.signs([1, 1], ["0"]), "1 bit"),
        (lambda: forms.signs([1, 1], ["02"]), "must be binary"),
        (lambda: forms.numerals(["01"], [3]), "1 base"),
        (lambda: forms.numerals([Fraction(1, 2)], 3), "must be integers"),
        (lambda: forms.diagonals([(1, 2)], 3), "of integers"),
        (lambda: forms.template([0], 3, [-1, 0], []), "residue 1"),
        (lambda: forms.template([0], 3, [-1, 0], [[1, 2]]), "twice"),
        (lambda: forms.template([0], 3, [2, 0], [[1]]), "colour of 0"),
        (lambda: forms.template([0], 3, [-1, 0], [[1]], [1]), "no such class"),
    ],
)
def test_bad_arguments(make, cause):
    with pytest.raises(Malformed, match=cause):
        make()


def test_residues_modulo_a_prime_power_are_not_its_field():
    form = forms.concatenate(forms.span([(3,)], 9), forms.span([(1, 1)], field(9)))
    assert form.linear is None
    assert sorted(map(numbers, form)) == [(0, 0), (3, 3), (6, 6)]
