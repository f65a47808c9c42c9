"""Digits of exact numbers, and those numbers beside a caller's floats."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction as Q

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra.decimals import decimal_bounds, decimal_text, exact_text
from certlang.algebra.deferred import deferred
from certlang.algebra.elementary import cos, exp, log, power, sqrt
from certlang.algebra.reals import multiple_of_pi, total
from certlang.runtime.budget import Budget

pi = multiple_of_pi(1)


@pytest.mark.parametrize(
    ("make", "digits", "text", "low", "high"),
    [
        (lambda: 0, 3, "0", "0", "0"),
        (lambda: 123456, 3, "123456", "123456", "123456"),
        (lambda: Q(-5, 4), 12, "-1.25", "-1.25", "-1.25"),
        (lambda: Q(2, 3), 3, "0.666", "0.66666", "0.66667"),
        (lambda: Q(241, 10**17), 5, "2.41e-15", "2.41e-15", "2.41e-15"),
        (lambda: 10**30 + 1, 2, "1.0e+30", "1.000e+30", "1.001e+30"),
        (lambda: 10**5000 - 1, 2, "9.9e+4999", "9." + "9" * 65 + "e+4999", None),
        (lambda: -pi, 5, "-3.1415", "-3.141593", "-3.141592"),
        (lambda: 1 - sqrt(2) / 10**7, 2, "0.99", "0.9999998585", "0.9999998586"),
        (lambda: exp(-100), 3, "3.72e-44", "3.7200e-44", "3.7201e-44"),
        (lambda: cos(pi / 9) + Q(1, 5**12) - cos(pi / 9), 9, "4.096e-9", "4.096e-9", "4.096e-9"),
    ],
)
def test_digits(make, digits, text, low, high):
    bounds = decimal_bounds(make(), digits)
    assert (decimal_text(make(), digits), bounds[0]) == (text, low) and high in (None, bounds[1])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.fractions(), st.integers(-30, 30), st.sampled_from([1, 2, 3]), st.integers(1, 25))
def test_the_bounds_enclose_and_share_their_digits(fraction, shift, degree, digits):
    value = power(3, Q(1, degree)) * (fraction or 1) * Q(10) ** shift
    low, high = map(Decimal, decimal_bounds(value, digits))
    assert Q(low) <= value <= Q(high)
    first = [x.as_tuple().digits[:digits] for x in (low, high)]
    assert first[0] == first[1] and low.adjusted() == high.adjusted()
    assert Decimal(decimal_text(value, digits)).as_tuple().digits[: len(first[0])] == first[0]


@pytest.mark.parametrize("make", [lambda: sqrt(2), lambda: power(3, Q(1, 3)), lambda: log(4)])
def test_an_irrational_beside_floats(make):
    x = make()
    assert 1.3 < x < 1.5 and x != float(x) and -math.inf < x < math.inf and x > Decimal("1.3")
    assert not (x < math.nan or x > math.nan or x == math.nan)
    assert (x - 0.5, 1.0 / x, x**2.0) == (float(x) - 0.5, 1 / float(x), float(x) ** 2)
    assert f"{x:.6f}" == f"{float(x):.6f}" and f"{x}" == exact_text(x)


def test_a_deep_number_is_pickled():
    x = 0
    for _ in range(1500):
        x = sqrt(3 + x)
    assert float(pickle.loads(pickle.dumps(x))) == float(x) and exact_text(x) is None


def test_a_long_sum_of_roots_takes_linear_time():
    radicands = [Q(k**3 + 1, 7) if k % 2 else 10**30 * k + 7 for k in range(1, 1500)]
    with Budget(1):
        roots = [Q(1) / sqrt(r) for r in radicands]
        found = total([*roots, pi, Q(1, 3), -pi])
        assert float(found) == pytest.approx(math.fsum(r**-0.5 for r in radicands) + 1 / 3, 1e-14)
    plain = [Q(1) / sqrt(k) for k in range(1, 200)]
    assert total([*plain, 5, *(-x for x in plain)]) == 5


def test_a_deferred_number_is_worked_out_only_if_need_be():
    calls = []
    x = deferred(1.41421356237309, 1.4142135623731, lambda: calls.append(1) or sqrt(2))
    assert 1 < x < Q(3, 2) and 3 < 2 * x + 1 / x < pi + 1 and math.floor(100 * x) == 141
    assert decimal_text(x, 12) == "1.41421356237" and float(x) == pytest.approx(2**0.5, 1e-14)
    assert not calls
    assert type(x * x) is int and x == sqrt(2) == x and len({x, sqrt(2)}) == 1
    assert decimal_text(x, 20) == "1.4142135623730950488" and calls == [1]
    assert pickle.loads(pickle.dumps(x)) == sqrt(2)
    assert type(deferred(1.9, 2.1, lambda: Q(2))) is int
