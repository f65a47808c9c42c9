"""Powers, roots, sin, cos, exp and log of exact numbers. A result takes its simplest type."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra.deferred import resolved
from certlang.algebra.expressions import Nature, nature_of
from certlang.algebra.irrationals import is_real, sign
from certlang.algebra.primes import integer_root
from certlang.algebra.reals import Real, cos_pi, multiple_of_pi
from certlang.algebra.surds import surd_root
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, power_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value, kind_of, rational

_HIGHEST_ROOT = 1000  # past this, a power goes through exp and log


def power(base: Value, exponent: Value) -> Value:
    """`base ^ exponent`, for exact reals. A negative base takes only an integer exponent."""
    exponent = resolved(exponent)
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
    return base**exponent


def sqrt(value: Value) -> Value:
    """The exact square root of a number that is not negative."""
    if not is_real(value):
        raise Malformed("wrong-type", f"sqrt takes a real number, not {kind_of(value)}")
    if sign(value) < 0:
        raise Malformed("domain", f"{show(value)} is negative, and has no real square root")
    return root(value, 2)


def root(value: Value, degree: int) -> Value:
    """The root that is not negative, of a number that is not."""
    value = resolved(value)
    if degree == 1 or not value:
        return value if degree == 1 else 0
    if degree % 2 == 0 and (square_root := surd_root(value)) is not None:
        return root(square_root, degree // 2)
    if degree > 2 and isinstance(value, (int, Fraction)):
        top, bottom = (integer_root(part, degree) for part in value.as_integer_ratio())
        if (top**degree, bottom**degree) == value.as_integer_ratio():
            return rational(Fraction(top, bottom))
    return Real("root", value, detail=degree, nature=nature_of(value)).settled()


def _nature_at(argument: Value) -> Nature:
    """By Lindemann's theorem, for an argument at which the function is not plainly 0 or 1."""
    return "transcendental" if nature_of(argument) == "algebraic" else "unknown"


def exp(value: Value) -> Value:
    if not (value := resolved(value)):
        return 1
    if isinstance(value, Real) and value.operation == "log":
        return value.operands[0]
    return Real("exp", value, nature=_nature_at(value)).settled()


def log(value: Value) -> Value:
    if sign(value) <= 0:
        raise Malformed("domain", f"{show(value)} is not positive, and has no logarithm")
    if (value := resolved(value)) == 1:
        return 0
    if isinstance(value, Real) and value.operation == "exp":
        return value.operands[0]
    return Real("log", value, nature=_nature_at(value)).settled()


def _in_half_turns(angle: Value) -> int | Fraction | None:
    """The angle over pi, if that is found to be rational."""
    if not angle:
        return 0
    if nature_of(angle) == "algebraic":
        return None
    quotient = angle.detail if angle.operation == "pi" else angle / multiple_of_pi(1)
    return quotient if isinstance(quotient, (int, Fraction)) else None


def cos(angle: Value) -> Value:
    if (turns := _in_half_turns(angle := resolved(angle))) is not None:
        return cos_pi(turns)
    return Real("cos", angle, nature=_nature_at(angle)).settled()


def sin(angle: Value) -> Value:
    if (turns := _in_half_turns(angle := resolved(angle))) is not None:
        return cos_pi(Fraction(1, 2) - turns)
    return Real("sin", angle, nature=_nature_at(angle)).settled()
