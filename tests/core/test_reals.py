import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as Q

import flint
import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang
from certlang.algebra.elementary import cos, exp, log, power, sin, sqrt
from certlang.algebra.irrationals import as_rational
from certlang.algebra.reals import Real, multiple_of_pi
from certlang.algebra.surds import Surd, sign, surd
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided

pi = multiple_of_pi(1)
seeded = settings(max_examples=60, derandomize=True, deadline=None)
surds = st.dictionaries(
    st.sampled_from([1, 2, 3, 5, 6, 10, 15]), st.fractions(-9, 9, max_denominator=6), max_size=4
).map(lambda terms: surd(terms) if terms else 0)
TINY = Q(1, 10**90)


@seeded
@given(surds, surds)
def test_surds_form_an_ordered_field(x, y):
    assert float(x * y - x) == pytest.approx(float(x) * float(y) - float(x))
    assert (x + y) - y == x and hash((x + y) - y) == hash(x)
    assert not y or (x * y) / Q(1) / y == x
    assert (x < y) == (float(x) < float(y))
    assert (math.floor(x), math.ceil(x), round(x), int(x)) == tuple(
        f(float(x)) for f in (math.floor, math.ceil, round, int)
    )
    assert sqrt(x * x) == abs(x)


def test_a_root_takes_its_simplest_type():
    assert type(sqrt(49)) is int and sqrt(Q(9, 4)) == Q(3, 2) and type(sqrt(2) * sqrt(8)) is int
    assert sqrt(Q(3, 8)).terms == {6: Q(1, 4)} and repr(1 - sqrt(Q(9, 8))) == "1 - 3*sqrt(2)/4"
    assert type(sqrt(5 + 2 * sqrt(6))) is Surd and type(sqrt(2 + sqrt(2))) is Real
    assert power(Q(27, 8), Q(-2, 3)) == Q(4, 9) and type(cos(pi / 5)) is Surd
    assert type(power(cos(pi / 7), 2) + power(sin(pi / 7), 2)) is int


def test_a_near_miss_has_its_sign():
    assert sign(power(1 - sqrt(2), 301)) == -1
    assert sqrt(10**60 + 7) > 10**30 and sqrt(10**60 + 7) ** 2 == 10**60 + 7


def plastic():
    return power((9 + sqrt(69)) / 18, Q(1, 3)) + power((9 - sqrt(69)) / 18, Q(1, 3))


IDENTITIES = [
    lambda: (plastic() ** 3, plastic() + 1),
    lambda: (sqrt((7 + sqrt(17)) / 2) * sqrt((7 - sqrt(17)) / 2), sqrt(8)),
    lambda: (cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7), Q(1, 2)),
    lambda: (sum(cos(2 * pi * k / 31) for k in range(31)), 0),
    lambda: (sum(cos(2 * pi * k * k / 17) for k in range(17)), sqrt(17)),
    lambda: (2 * cos(pi / 16), sqrt(2 + sqrt(2 + sqrt(2)))),
    lambda: (1 / (power(2, Q(1, 3)) - 1), 1 + power(2, Q(1, 3)) + power(4, Q(1, 3))),
    lambda: (power(4, log(7) / log(4)), 7),
    lambda: (power(36, log(7) / log(6)), 49),
    lambda: (power(sqrt(2), 2 * log(17) / log(2)), 17),
    lambda: (power(3, log(10**50 + 1) / log(3)), 10**50 + 1),
    lambda: (log(8) / log(4), Q(3, 2)),
    lambda: (sin(1) ** 2 + cos(1) ** 2, 1),
    lambda: (sin(2), 2 * sin(1) * cos(1)),
    lambda: (cos(1 + pi / 3), cos(1) / 2 - sqrt(3) * sin(1) / 2),
    lambda: (exp(1) * exp(Q(1, 2)), sqrt(exp(3))),
    lambda: (sqrt(pi) * sqrt(pi), pi),
    lambda: ((pi + sqrt(2)) * (pi - sqrt(2)), pi**2 - 2),
    lambda: (power(power(sqrt(2), sqrt(2)), sqrt(2)), 2),
    lambda: (cos(pi * (pi + 1) / (3 * pi + 3)), Q(1, 2)),
]


@pytest.mark.parametrize("sides", IDENTITIES)
def test_an_identity_is_proved_and_a_near_one_is_refuted(sides):
    with Budget(2):
        left, right = sides()
        assert left == right and left <= right and not left < right
        assert left != right + TINY and right - TINY < left < right + TINY


def test_equal_numbers_are_one_member():
    odd = Q(1, 10007)
    disguised = (cos(pi / 9) + odd) - cos(pi / 9)
    assert len({disguised, odd, 2 * cos(pi / 8) ** 2, 1 + sqrt(2) / 2, pi, pi + 0, exp(1)}) == 4
    assert math.floor(disguised * 10007) == 1 and round(disguised * Q(10007 * 5, 2)) == 2


def test_what_is_not_proved_is_undecided():
    with pytest.raises(Undecided):
        assert log(3 + sqrt(8)) == 2 * log(1 + sqrt(2))
    with pytest.raises(Undecided):
        hash(pi + exp(1))
    with pytest.raises(Undecided):
        assert exp(exp(exp(10))) > 1


def test_deep_expressions_are_compared_quickly():
    with Budget(2):
        x = 0
        for _ in range(200):
            x = sqrt(2 + x)
        assert Q(199, 100) < x < 2 and len({x, 2}) == 2
        assert sum(sin(k) for k in range(1, 2000)) < 2
        assert Q(69999, 10000) < power(4, Q(1403677461028802, 10**15)) < Q(70001, 10000)


@pytest.mark.parametrize(
    "attempt",
    [lambda: sqrt(1 - sqrt(2)), lambda: log(0), lambda: power(-8, Q(1, 3)), lambda: power(0, -pi)],
)
def test_a_result_that_is_not_real_is_refused(attempt):
    with pytest.raises(Malformed):
        attempt()


@seeded
@given(st.fractions(Q(1, 50), 50, max_denominator=50), st.sampled_from([10, 300, 1500]))
def test_enclosures_hold_the_value(x, bits):
    ours = exp(sin(x)) / power(x + pi, Q(2, 3)) - log(x + 1) * cos(x * pi)
    low, high = ours.enclosure(bits)
    with mpmath.workprec(bits + 200):
        t = mpmath.mpf(x.numerator) / x.denominator
        first = mpmath.exp(mpmath.sin(t)) / mpmath.cbrt(t + mpmath.pi) ** 2
        assert low <= (first - mpmath.log(t + 1) * mpmath.cospi(t)) * 2**bits <= high <= low + 2


@pytest.mark.parametrize("scale", [1, 2**130, 3**400])
def test_a_real_that_is_an_integer_is_an_int(scale):
    cube = power(2, Q(1, 3))
    third = cube / (10007 * scale) * cube * cube
    for value in [scale * cube * cube**2, exp(log(scale) + log(2))]:
        assert type(value) is int and value == 2 * scale
    assert type(2 / third) is int and as_rational(third) == Q(2, 10007 * scale)
    assert type(scale * (cube + TINY) * cube**2) is Real


def test_a_real_that_may_be_an_integer_is_never_made():
    with pytest.raises(Undecided):
        log(3 + sqrt(8)) / log(1 + sqrt(2))


def test_fine_angles_cancel():
    angle = pi * Q(12345678901, 180 * 10**9)
    with Budget(1):
        assert cos(angle) ** 2 + sin(angle) ** 2 == 1
        assert cos(angle + pi / 3) * cos(angle) + sin(angle + pi / 3) * sin(angle) == Q(1, 2)
        assert sin(angle + pi / 6) != (cos(angle) + sqrt(3) * sin(angle)) / 2 + TINY


def test_the_precision_of_arb_is_left_as_it_was(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 10)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda k: math.floor(exp(k) * 10**200), [*range(1, 9)] * 8))
    assert found == [int(sympy.exp(k).evalf(300) * 10**200) for k in range(1, 9)] * 8
    assert flint.ctx.prec == 10


@pytest.mark.parametrize(
    ("real", "fraction"),
    [("2^(1/3) / 17 * 4^(1/3)", "2/17"), ("sum((sqrt(k+1) - sqrt(k)) / 4 for k in 1..224)", "7/2")],
)
def test_a_fraction_in_disguise_has_its_residue(real, fraction):
    text = f"F = GF(5) x = {real} answer (F(1) == x, F(x) == F({fraction}), F(2) * x == 2)"
    assert evaluate_text(text) == (True, True, True)


def test_a_tiny_power_does_not_abort_the_process():
    text = "answer [(1 / i, log(2)^(10^400)) for i in 1..3]"
    assert certlang.check(text, "heilbronn(n=3, real=True)", 0.2).status == "undecided"
