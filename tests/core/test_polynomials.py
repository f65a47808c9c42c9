from itertools import product
from math import prod

import pytest

from certlang.algebra.fields import field
from certlang.algebra.polynomials import trace
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget


@pytest.mark.parametrize("order", [2, 3, 5, 9])
@pytest.mark.parametrize(
    "function",
    [lambda x, y: x**2 - 2 * y * x + 1, lambda x, y: (x - y) ** 7 / 7 - x**100],
)
def test_the_polynomial_has_the_values_of_the_function(order, function):
    over = field(order)
    (polynomial,) = trace(function, 2, over)
    for point in product(over, repeat=2):
        terms = polynomial.terms.items()
        value = sum(over(c) * prod(map(pow, point, e)) for e, c in terms) + over(0)
        assert value == function(*point)


def test_powers_are_reduced_as_functions():
    first, second = trace(lambda x, y: (x**2 + y**2 - x**4, 1), 2, field(3))
    assert first.terms == {(0, 2): 1} and first.coefficient(1, 1) == 1 and second.degree == 0


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x if x else x + 1,
        lambda x: x * (x == 0),
        lambda x: x * (x in field(3)),
        lambda x: x * (x in {0, 1}),
        lambda x: x * len(str(x)),
        lambda x: int(x),
        lambda x: 1 / x,
        lambda x: 5,
        lambda x: field(5)(1),
    ],
)
def test_anything_but_arithmetic_ends_the_trace(function):
    assert trace(function, 1, field(3)) is None


@pytest.mark.parametrize(
    "test",
    [
        *("x == 0", "0 != x", "(x, 1) == (0, 1)", "vec(x) == vec(0)", "not x", "x < 1", "0 >= x"),
        *("x in 0..1", "x in [0]", "x in {0}", "x in {0: 1}", "x in GF(3)", "x in cyclic(2)"),
        *("(x, x) in span([[1, 1]], over=GF(3))", "(x, x) in {0, 1}^2", "x in (y for y in 0..1)"),
        *("x in numerals({0, 1}, 3)", "(x, 0) in cyclic(2, 2)", "x in orbit({0}, cycles((0, 1)))"),
        *("weight([x])", "any([x])", "[0].count(x)", "(0..1).count(x)", "distinct([x, 0])"),
        *("{0: 1}.get(x)", "len({x, 0}) - 1", "rank([[x]])", "max(x, 1)", "str(x) == '0'"),
        *("sum(x == i for i in 0..999) > 333", "len([i for i in 0..999 if x * i]) > 0", "x is 0"),
    ],
)
def test_any_look_at_an_argument_in_the_language_ends_the_trace(test):
    with Budget():
        assert trace(evaluate_text(f"lambda x: x if {test} else x^2"), 1, field(3)) is None


def test_arithmetic_in_the_language_is_traced():
    with Budget():
        function = evaluate_text("lambda x, y: vec(x, y) @ vec(y, x) + sum(x^2 for _ in 1..1000)")
        (polynomial,) = trace(function, 2, field(3))
    assert polynomial.terms == {(1, 1): 2, (2, 0): 1}
