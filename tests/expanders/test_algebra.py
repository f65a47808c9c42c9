"""Products, unions, intersections and differences, against Python's sets."""

import itertools
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra.fields import field
from certlang.expanders import base, layout
from certlang.expanders.algebra import intersect, multiply, power, subtract, unite
from certlang.expanders.codes.paraboloid import Paraboloid
from certlang.expanders.codes.span import span
from certlang.expanders.operands import operand
from certlang.expanders.sets import cells
from certlang.expanders.sets.coefficients import over_prime
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.types import Set


@pytest.fixture(params=[0, 4, base.SMALL], ids=["structural", "mixed", "listed"])
def small(request, monkeypatch):
    monkeypatch.setattr(base, "SMALL", request.param)
    monkeypatch.setattr(cells, "_SMALL_PRODUCT", min(request.param, 64))
    monkeypatch.setattr(layout, "BLOCK_ROWS", max(request.param, 3))


def words(width):
    return st.tuples(*[st.integers(0, 2)] * width)


@st.composite
def trees(draw, width, depth=3):
    """A form, and the set that it stands for."""
    kind = draw(st.sampled_from("ls||**^&-" if depth else "lls"))
    if kind == "l" or (kind in "*^" and width < 2):
        points = draw(st.sets(words(width), max_size=6))
        return operand(Set(points)), points
    if kind == "s":
        rows = draw(st.lists(words(width), min_size=1, max_size=2))
        factors = itertools.product(range(3), repeat=len(rows))
        combine = lambda c: tuple(sum(map(int.__mul__, c, x)) % 3 for x in zip(*rows, strict=True))  # noqa: E731
        return span(rows, 3), set(map(combine, factors))
    if kind == "^":
        k = draw(st.sampled_from([k for k in range(2, width + 1) if width % k == 0]))
        form, points = draw(trees(width // k, depth - 1))
        return power(form, k), {sum(each, ()) for each in itertools.product(points, repeat=k)}
    cut = draw(st.integers(1, width - 1)) if kind == "*" else 0
    one, a = draw(trees(cut or width, depth - 1))
    two, b = draw(trees(width - cut, depth - 1))
    if kind == "*":
        return multiply(one, two), {x + y for x in a for y in b}
    combine, result = {"|": (unite, a | b), "&": (intersect, a & b), "-": (subtract, a - b)}[kind]
    return combine(one, two), result


@given(st.integers(1, 6).flatmap(lambda w: st.tuples(trees(w), trees(w), st.lists(words(w)))))
def test_nested_forms_agree_with_sets(small, case):
    (one, a), (two, b), probes = case
    form, points = unite(one, two), a | b
    assert form.size() == len(points) <= form.bound()
    assert intersect(one, two).size() == len(a & b)
    assert subtract(one, two).size() == len(a - b)
    assert base.is_empty(form) == (not points)
    for probe in probes + sorted(points)[:3]:
        assert base.holds(form, layout.one_point(probe))[0] == (probe in points)
    assert (base.stray_entry(form, 0, 1) is None) == all(max(point) < 2 for point in points)
    assert sorted(tuple(row) for block in form.blocks() for row in block.tolist()) == sorted(points)
    if points:
        assert base.some_member(form) in points
        assert base.column_ranges(form) == [(min(c), max(c)) for c in zip(*points, strict=True)]
    assert set(base.refined(intersect(one, two))) == a & b
    assert set(base.refined(subtract(one, two))) == a - b
    assert list(over_prime(form, 3)) == list(form) == sorted(points)


PENTAGON = Set((i, 2 * i % 5) for i in range(5))
BITS = Set({0, 1})


def test_overlapping_terms_count_once():
    low, high = Set(sorted(PENTAGON)[:4]), Set(sorted(PENTAGON)[1:])
    rest = power(PENTAGON, 39)
    with Budget(0.1):
        assert unite(multiply(low, rest), multiply(high, rest)).size() == 5**40


def test_terms_that_never_split_at_one_place():
    even = power(Set({"00", "11"}), 500)
    odd = multiply(multiply(BITS, power(Set({"00", "11"}), 499)), BITS)
    with Budget(1):
        assert unite(even, odd).size() == 2**500 + 2**501 - 2


def test_a_long_chain_of_unions():
    halves = [Set({"00", "01"}), Set({"10", "11"})]
    terms = [
        reduce(multiply, [halves[i >> j & 1] for j in range(9)], power(BITS, 32))
        for i in range(512)
    ]
    assert reduce(unite, terms).size() == 2**50


def test_an_automaton_far_deeper_than_the_stack():
    free, after_one = power(BITS, 0), operand(Set())
    for _ in range(600):  # words without two neighbouring ones
        free, after_one = multiply(unite(free, after_one), Set({0})), multiply(free, Set({1}))
    a, b = 1, 2
    for _ in range(600):
        a, b = b, a + b
    form = over_prime(unite(free, after_one), 3)
    assert (form.size(), base.shape(form).width) == (a, 600)
    assert base.stray_entry(form, 0, 0) == 1


def test_a_huge_power_has_a_shape_but_no_affordable_size():
    form = power(PENTAGON, 10**12)
    with Budget(1):
        assert base.shape(form)[:3] == (2 * 10**12, 0, 4)
        for costly in (form.size, form.points):
            with pytest.raises(Undecided):
                costly()


def test_an_empty_factor_hides_its_neighbours():
    hidden = multiply(multiply(field(5), Set({7})), subtract(power(BITS, 1), BITS))
    form = over_prime(unite(power(BITS, 40), hidden), 3)
    assert (form.size(), base.stray_entry(form, 0, 2)) == (2**40, None)


def test_extension_fields_are_written_out_before_counting():
    form = unite(power(field(9), 20), power(Set({0, 1, 2}), 40))
    assert over_prime(form, 3).size() == 3**40
    assert form.size() == 2 * 3**40
    with pytest.raises(Malformed, match="GF"):
        over_prime(form, 5)


def test_an_element_equals_only_its_own_integer():
    nine = power(field(9), 1)
    assert unite(nine, Set({2})).size() == 9
    with pytest.raises(Malformed, match="the number 4"):
        unite(nine, Set({2, 4}))
    assert (2 in nine, 4 in nine) == (True, False)


def test_terms_of_two_lengths_are_members_but_no_points():
    form = unite(power(BITS, 2), Set({(5,)}))
    assert form.size() == len(list(form)) == 5
    with pytest.raises(Malformed, match="coordinates"):
        form.points()


def test_listed_collections_give_sets():
    assert unite([1, 2], range(2, 4)) == {1, 2, 3}
    assert intersect(range(10**30), [5, -1, "a"]) == {5}
    assert subtract([5, -1], range(10**30)) == {-1}
    assert subtract(field(3), Set({0})) == {1, 2}
    assert Set({0, 1}) in unite(power(BITS, 1), [Set({0, 1})])


@pytest.mark.parametrize("exponent", [-1, "2", None])
def test_a_bad_power(exponent):
    with pytest.raises(Malformed):
        power(BITS, exponent)


@given(
    st.lists(
        st.lists(st.sets(st.integers(0, 2), min_size=1), min_size=4, max_size=4),
        min_size=11,
        max_size=14,
    )
)
@settings(max_examples=settings().max_examples // 3)
def test_unions_of_many_products(small, terms):
    form = unite(*(reduce(multiply, map(Set, term)) for term in terms))
    assert form.size() == len({word for term in terms for word in itertools.product(*term)})


def test_terms_that_overlap_in_every_way():
    def some_zero(i):
        return multiply(multiply(power(Set({0, 1, 2}), i), Set({0})), power(Set({0, 1, 2}), 39 - i))

    with Budget(1):
        assert unite(*map(some_zero, range(40))).size() == 3**40 - 2**40


def test_large_leaves_that_another_factor_separates():
    bowls = [Paraboloid(lambda x, y, c=c: x * y + c, field(3**10)) for c in (0, 1)]
    with Budget(0.1):
        form = unite(*(multiply(bowl, Set({c})) for c, bowl in enumerate(bowls)))
        assert form.size() == 2 * 3**20


def test_terms_that_grow_at_either_end():
    form = power(Set({0}), 1)
    for _ in range(40):
        form = unite(multiply(form, Set({0})), multiply(Set({1}), form))
    with Budget(1):
        assert form.bound() >= form.size() == 41
