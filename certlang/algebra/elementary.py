"""Powers, roots, sin, cos, exp and log of exact numbers. A result takes its simplest type."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra.exact import multiply_add
from certlang.algebra.irrationals import sign
from certlang.algebra.primes import integer_root
from certlang.algebra.reals import Nature, Real, multiple_of_pi, nature_of
from certlang.algebra.surds import surd, surd_root
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, fraction_steps, power_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value, rational

_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
_HIGHEST_ROOT = 1000  # past this, a power goes through exp and log
_SURD_COSINES: dict[Fraction, dict[int, int | Fraction]] = {
    Fraction(0): {1: 1},
    Fraction(1, 12): {6: _QUARTER, 2: _QUARTER},
    Fraction(1, 6): {3: _HALF},
    Fraction(1, 5): {5: _QUARTER, 1: _QUARTER},
    Fraction(1, 4): {2: _HALF},
    Fraction(1, 3): {1: _HALF},
    Fraction(2, 5): {5: _QUARTER, 1: -_QUARTER},
    Fraction(5, 12): {6: _QUARTER, 2: -_QUARTER},
    Fraction(1, 2): {1: 0},
}


def power(base: Value, exponent: Value) -> Value:
    """`base ^ exponent`, for exact reals. A negative base takes only an integer exponent."""
    if isinstance(exponent, Real) and exponent.nature == "algebraic":
        exact = exponent.as_rational()
        exponent = exponent if exact is None else exact
    if isinstance(exponent, int):
        return _integer_power(base, exponent)
    if sign(base) < 0:
        raise Malformed(
            "domain",
            f"{show(base)} is negative, so its power {show(exponent)} is not a real number",
            "for an odd root of a negative x, write -(-x)^(1/3)",
        )
    if not base:
        return _integer_power(0, sign(exponent))
    if isinstance(exponent, Fraction) and exponent.denominator <= _HIGHEST_ROOT:
        return _integer_power(root(base, exponent.denominator), exponent.numerator)
    return exp(log(base) * exponent) if base != 1 else 1


def _integer_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        if not base:
            raise Malformed("division-by-zero", "0 has no negative power")
        return _integer_power(Fraction(1) / base, -exponent)
    if isinstance(base, (int, Fraction)):
        size = exponent * bits(base) if abs(base) not in (0, 1) else exponent.bit_length()
        charge(1000 + power_steps(size), "taking a power")
        reserve(size // 2, "taking a power")
        return rational(Fraction(base) ** exponent)
    if isinstance(base, Real) and base.operation == "root" and exponent % base.detail == 0:
        return _integer_power(base.operands[0], exponent // base.detail)
    charge(1000 * exponent.bit_length(), "taking a power")
    result: Value = 1
    for bit in bin(exponent)[2:]:
        result = multiply_add(result, result, 0)
        if bit == "1":
            result = multiply_add(result, base, 0)
    return result


def root(value: Value, degree: int) -> Value:
    """The root that is not negative, of a number that is not."""
    if degree == 1 or not value:
        return value if degree == 1 else 0
    if degree % 2 == 0 and (square_root := surd_root(value)) is not None:
        return root(square_root, degree // 2)
    if isinstance(value, (int, Fraction)):
        top, bottom = (integer_root(part, degree) for part in value.as_integer_ratio())
        if (top**degree, bottom**degree) == value.as_integer_ratio():
            return rational(Fraction(top, bottom))
    return Real("root", value, detail=degree, nature=nature_of(value)).settled()


def _nature_at(argument: Value) -> Nature:
    """By Lindemann's theorem, for an argument at which the function is not plainly 0 or 1."""
    return "transcendental" if nature_of(argument) == "algebraic" else "unknown"


def _is_plainly(value: Value, number: int) -> bool:
    return nature_of(value) == "algebraic" and value == number


def exp(value: Value) -> Value:
    if _is_plainly(value, 0):
        return 1
    if isinstance(value, Real) and value.operation == "log":
        return value.operands[0]
    return Real("exp", value, nature=_nature_at(value)).settled()


def log(value: Value) -> Value:
    if sign(value) <= 0:
        raise Malformed("domain", f"{show(value)} is not positive, and has no logarithm")
    if _is_plainly(value, 1):
        return 0
    if isinstance(value, Real) and value.operation == "exp":
        return value.operands[0]
    return Real("log", value, nature=_nature_at(value)).settled()


def _in_half_turns(angle: Value) -> int | Fraction | None:
    """The angle over pi, if that is found to be rational."""
    if _is_plainly(angle, 0):
        return 0
    if nature_of(angle) == "algebraic":
        return None
    quotient = angle.detail if angle.operation == "pi" else angle / multiple_of_pi(1)
    return quotient if isinstance(quotient, (int, Fraction)) else None


def cos_pi(turns: int | Fraction) -> Value:
    """cos(turns * pi)."""
    charge(6 * fraction_steps(bits(turns), bits(turns)), "taking a cosine")
    turns = abs((Fraction(turns) + 1) % 2 - 1)
    if turns > _HALF:
        return -cos_pi(1 - turns)
    if turns in _SURD_COSINES:
        return surd(_SURD_COSINES[turns])
    return Real("cos_pi", detail=turns, nature="algebraic")


def cos(angle: Value) -> Value:
    if (turns := _in_half_turns(angle)) is not None:
        return cos_pi(turns)
    return Real("cos", angle, nature=_nature_at(angle)).settled()


def sin(angle: Value) -> Value:
    if (turns := _in_half_turns(angle)) is not None:
        return cos_pi(_HALF - turns)
    return Real("sin", angle, nature=_nature_at(angle)).settled()
