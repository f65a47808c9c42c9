import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from certlang.algebra.fields import field
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.types import Set, Vec

FIELDS = [
    (2, None), (3, None), (4, None), (9, None), (27, None), (256, None), (1009, None),
    (3**10, None), (2**20, None), (3**41, None), (2**61 - 1, None), (2**79 - 67, None),
    (9, (1, 0, 1)), (256, (1, 1, 0, 1, 1, 0, 0, 0, 1)), (1019**2, (1, 0, 1)),
    pytest.param(1031**2, None, marks=pytest.mark.slow),
]  # fmt: skip


def galois_field(order, modulus):
    import galois

    options = {"compile": "python-calculate"}
    if modulus:
        prime = field(order).characteristic
        galois.GF(prime, **options)  # or galois compiles it, to test the modulus
        options["irreducible_poly"] = sum(c * prime**i for i, c in enumerate(modulus))
    return galois.GF(order, **options)


@pytest.mark.parametrize(("order", "modulus"), FIELDS)
def test_arithmetic_agrees_with_galois(order, modulus):
    ours, theirs = field(order, modulus), galois_field(order, modulus)
    x, y = theirs.Random(24, seed=1), theirs.Random(24, seed=2, low=1)
    x[:2], x[2], x[3] = 0, y[2], -y[3]
    a, b = (np.array(side.tolist(), ours.dtype) for side in (x, y))
    cases = [
        (x + y, ours.add(a, b), lambda u, v: u + v),
        (y + x, ours.add(b, a), lambda u, v: v + u),
        (x + x, ours.add(a, a), lambda u, v: 2 * u),
        (x - y, ours.subtract(a, b), lambda u, v: u - v),
        (x * y, ours.multiply(a, b), lambda u, v: u * v),
        (-x, ours.negative(a), lambda u, v: -u),
        (x**0, ours.power(a, 0), lambda u, v: u**0),
        (x**11, ours.power(a, 11), lambda u, v: u**11),
        (x[:4] / y[:4], ours.multiply(a[:4], ours.inverse(b[:4])), lambda u, v: u / v),
    ]
    for expected, on_arrays, operation in cases:
        assert on_arrays.tolist() == expected.tolist()
        pairs = zip(a[: len(expected)], b, strict=False)
        singly = [operation(ours.element(u), ours.element(v)).number for u, v in pairs]
        assert singly == expected.tolist()
    terms = x.reshape(4, 6, 1) * y.reshape(1, 6, 4)
    expected = sum((terms[:, i] for i in range(1, 6)), terms[:, 0])
    assert ours.matmul(a.reshape(4, 6), b.reshape(6, 4)).tolist() == expected.tolist()
    assert ours.primitive().number == int(theirs.primitive_element)
    if ours.degree > 1:
        assert ours.coefficients(a).tolist() == x.vector()[:, ::-1].tolist()
        assert list(ours.modulus) == theirs.irreducible_poly.coeffs.tolist()[::-1]
    assert ours.element(a[5]).coefficients() == ours.coefficients(a)[5].tolist()


@pytest.mark.parametrize(
    ("prime", "degree", "count"), [(2, 4, 3), (2, 6, 9), (3, 3, 8), (5, 2, 10)]
)
def test_exactly_the_irreducible_moduli_are_accepted(prime, degree, count):
    accepted = 0
    for lower in product(range(prime), repeat=degree):
        try:
            built = field(prime**degree, (*lower, 1))
        except Malformed:
            continue
        accepted += 1
        assert all(x * (1 / x) == 1 for x in built if x)
    assert accepted == count


def test_an_integer_is_a_sum_of_ones_in_arithmetic_but_not_as_a_member():
    nine, three = field(9), field(3)
    assert three(1).equals(4) and nine(1).equals(-2) and not nine(4).equals(4)
    assert (nine(3) + 4).number == 4 and (three(1) * Fraction(1, 2)).number == 2
    assert three(1) in {1} and three(1) not in {2} and nine(4) not in {1} and 2 in nine
    for search in ("GF(3)(1) in {4}", "GF(3)(1) in [4]", "4 in GF(9)"):
        with pytest.raises(Malformed):
            evaluate_text(search)


def test_conversion_keeps_the_shape():
    four = field(4)
    converted = four([(1, 2), "03", Set({3})])
    assert converted == [(four(1), four(2)), (four(0), four(3)), Set({four(3)})]
    assert type(converted[0]) is Vec and field(7)(-1).number == 6


@pytest.mark.parametrize(
    ("attempt", "code"),
    [
        (lambda: field(6), "no-such-field"),
        (lambda: field(1), "no-such-field"),
        (lambda: field(9, [2, 0, 1]), "bad-modulus"),
        (lambda: field(9, [1, 1]), "bad-modulus"),
        (lambda: field(9)(9), "no-such-element"),
        (lambda: field(9)(-1), "no-such-element"),
        (lambda: field(3)(1) + field(5)(1), "mixed-fields"),
        (lambda: field(9)(3) * field(9, [1, 0, 1])(3), "mixed-fields"),
        (lambda: field(9)(3) / 3, "division-by-zero"),
        (lambda: field(5).inverse(np.arange(3)), "division-by-zero"),
        (lambda: field(9)(3) < 5, "wrong-type"),
    ],
)
def test_refusals(attempt, code):
    with pytest.raises(Malformed) as caught:
        attempt()
    assert caught.value.code == code


def test_a_huge_field_is_refused():
    with Budget(2), pytest.raises(Undecided):
        field(3**100003)


def test_a_cached_field_costs_the_same_and_is_paid_for_once():
    spent = []
    for _ in range(2):
        with Budget() as budget:
            field(7**5).primitive()
            spent.append(budget.spent)
            field(7**5)
            assert budget.spent < spent[-1] + 1000
    assert spent[0] == spent[1]


def test_elements_survive_pickling():
    element = field(9, [1, 0, 1])(5)
    assert pickle.loads(pickle.dumps(element)) == element


def test_common_fields_load_no_heavy_library():
    script = (
        "import sys; from certlang.algebra.fields import field\n"
        "for q in (3, 9, 27, 1024, 3**10, 2**64): field(q).primitive() ** 5\n"
        "field(9, [1, 0, 1]).primitive()\n"
        "print({'galois', 'sympy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_elements_of_two_fields_that_equal_one_integer_are_not_compared():
    with pytest.raises(Malformed, match="meets"):
        assert {field(2)(1), field(3)(1), 1}
    assert len({field(4)(2), field(3)(2), 2}) == 2
