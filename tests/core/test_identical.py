"""`identical` compares functions with their domains."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.interpreter.program import evaluate_text
from certlang.runtime.errors import Undecided

WHOLE, POSITIVE = ', "positive integers"', ', "positive reals"'


def identical(f, g, rest=""):
    try:
        return evaluate_text(f"identical(lambda x: {f}, lambda x: {g}{rest})")
    except Undecided:
        return None


@pytest.mark.parametrize(
    ("f", "g", "rest", "result"),
    [
        ("(x^2 - 4*x - 5) / (x - 5)", "x + 1", WHOLE, False),
        ("(x - 10^9) * (x + 1) / (x - 10^9)", "x + 1", WHOLE, False),
        ("(2*x - 5) * x / (2*x - 5)", "x", WHOLE, True),
        ("(2*x - 5) * x / (2*x - 5)", "x", POSITIVE, False),
        ("x^2 / x", "x", POSITIVE, True),
        ("x^2 * x^-1", "x", "", False),
        ("[1 / (x - 99), x][1]", "x", "", False),
        ("1 / (1 / x)", "x", "", False),
        ("(x^2 - 2) / (x^2 - 2)", "1", POSITIVE, False),
        ("(x^2 - 2) / (x^2 - 2)", "1", WHOLE, True),
        ("(x^3 + 2) / (x^3 + 2)", "1", POSITIVE, True),
        ("(x^3 + 2) / (x^3 + 2)", "1", "", False),
        ("(x^2 - 2) / (x^2 - 2)", "1", ", excluding=[sqrt(2), -sqrt(2)]", None),
        ("(1 - x^2) / (1 + x)^2", "(1 - x) / (1 + x)", "", True),
        ("pi / (sqrt(2) * x)", "pi * sqrt(2) / 2 / x", POSITIVE, True),
        ("(x - pi) / (x - pi)", "1", "", False),
        ("x + 1 + 0^(11 - x)", "x + 1", WHOLE, False),
        ("x + 1 + 0^(10^6 - x)", "x + 1", WHOLE, None),
        ("x + 0 * sqrt(10^6 - x)", "x", "", None),
        ("x + 0 / (x - x)", "x", "", False),
        ("x if x < 10^6 else 0", "x", "", None),
        ("x if identical(lambda y: [1 / x, y][1], lambda y: y) else 7", "x^2 / x", "", False),
    ],
)
def test_a_pole_is_never_cancelled(f, g, rest, result):
    assert identical(f, g, rest) is result


def values(text):
    """At each point where a formula of `formulas` could have a pole, or differ from another."""
    found = []
    for x in [*(Fraction(n, d) for n in range(-9, 10) for d in (1, 2, 3, 4)), Fraction(1009, 7)]:
        try:
            found.append(eval(text, {"x": x, "a": Fraction(1), "b": Fraction(2)}))
        except ZeroDivisionError:
            found.append(None)
    return found


linear = st.sampled_from(["x", "a", "b", "(x - a)", "(b * x - b)", "(x + b)"])
factors = st.builds("({} {} {})".format, linear, st.sampled_from("*/"), linear)
formulas = st.builds("{} {} {}".format, factors, st.sampled_from("+-*/"), factors)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(formulas, factors | formulas, linear)
def test_against_values(f, other, factor):
    for g in (other, f"({f}) * {factor} / {factor}"):
        texts = (text.replace("a", "1").replace("b", "2") for text in (f, g))
        assert identical(*texts) is (values(f) == values(g))
