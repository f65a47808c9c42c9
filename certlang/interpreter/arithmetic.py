"""Operators on single numbers, charged by the size of their operands."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction

from certlang.interpreter.context import accounted
from certlang.runtime import costs
from certlang.runtime.budget import charge, hold, off_the_clock
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import show
from certlang.values.types import Exact, Irrational, Value, is_element, kind_of, rational

PYTHON: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.pow,
    "@": operator.matmul,
    "&": operator.and_,
    "|": operator.or_,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
_ON_RATIOS: dict[str, Callable[[int, int, int, int], tuple[int, int]]] = {
    "+": lambda p, q, r, s: (p * s + r * q, q * s),
    "-": lambda p, q, r, s: (p * s - r * q, q * s),
    "*": lambda p, q, r, s: (p * r, q * s),
    "/": lambda p, q, r, s: (p * s, q * r),
}
_SHORT_BITS = 1000
XOR_HINT = "`^` is the power; for exclusive or, write xor(a, b)"
_WHAT = "arithmetic on large numbers"
_HELD_BITS = 8000  # smaller numbers are accounted for by their containers


def on_rationals(symbol: str, a: int | Fraction, b: int | Fraction) -> Value:
    if symbol in _ON_RATIOS:
        (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
        if (
            size := p.bit_length() + q.bit_length() + r.bit_length() + s.bit_length()
        ) < _SHORT_BITS:
            # Python's own operators take more steps, to keep long numbers from growing.
            charge(2200 + 4 * size, "arithmetic")
            top, bottom = _ON_RATIOS[symbol](p, q, r, s)
            if not bottom:
                raise division_by_zero()
            return Fraction(top, bottom) if top % bottom else top // bottom
    if symbol == "^":
        return _power(a, b)
    if symbol in ("/", "//", "%") and not b:
        raise division_by_zero()
    left, right = costs.bits(a), costs.bits(b)
    size = left + right
    if symbol == "/" or not (isinstance(a, int) and isinstance(b, int)):
        sizes = (size, size) if symbol == "%" else (left, right)  # a remainder is reduced in full
        charge(costs.fraction_steps(*sizes), _WHAT if size > 200 else "arithmetic")
        a = Fraction(a) if symbol == "/" else a
    elif symbol in ("<<", ">>"):
        if b < 0:
            raise Malformed("bad-argument", f"cannot shift by {show(b)}, which is negative")
        size = left + b if a and symbol == "<<" else left
        b = min(b, size)
        charge(1000 + size // 10, _WHAT)
    elif symbol == "*":
        charge(costs.multiply_steps(left, right), _WHAT)
    elif symbol in ("//", "%"):
        charge(costs.divide_steps(left, right), _WHAT)
    else:
        size = max(left, right)
        charge(800 + size // 24, _WHAT)
    if size < _HELD_BITS:
        return in_python(symbol, a, b)
    return accounted(_held, size, in_python, symbol, a, b)


def _held(bits: int, operation: Callable[..., Value], *arguments: Value) -> Value:
    hold(bits // 7, _WHAT)
    return operation(*arguments)


def _power(base: int | Fraction, exponent: int | Fraction) -> Value:
    if not base and exponent < 0:
        raise division_by_zero()
    if not isinstance(exponent, int):
        return _real_power(base, exponent)
    if exponent == 2 and base.numerator.bit_length() + base.denominator.bit_length() < _SHORT_BITS:
        return on_rationals("*", base, base)
    if base in (0, 1, -1):
        charge(1000 + (exponent < 0) * exponent.bit_length() // 16, _WHAT)
        return int(base) ** (exponent and 2 - (exponent & 1))
    growth = (abs(base.numerator) - 1).bit_length() + (base.denominator - 1).bit_length()
    size = growth * abs(exponent)
    try:
        if base == 2 and exponent > 0:
            return on_rationals("<<", 1, exponent)
        what = f"the power {show(base, 20)}^{show(exponent, 20)}" if size > _HELD_BITS else _WHAT
        charge(2000 + costs.power_steps(size), what)
        return accounted(
            _held, size, in_python, "^", Fraction(base) if exponent < 0 else base, exponent
        )
    except Undecided as error:
        if size > _HELD_BITS:
            error.hint = f"for a power modulo m, write pow(a, b, m). {XOR_HINT}"
        raise


def _real_power(base: Value, exponent: Value) -> Value:
    with off_the_clock():
        from certlang.algebra.elementary import power
    return power(base, exponent)


def on_scalars(symbol: str, a: Value, b: Value) -> Value:
    """Field elements, irrational numbers and maps have operators that charge for themselves."""
    if symbol == "^" and isinstance(b, (Fraction, Irrational)) and isinstance(a, Exact):
        return _real_power(a, b)
    return in_python(symbol, a, b)


def in_python(symbol: str, a: Value, b: Value) -> Value:
    try:
        result = PYTHON[symbol](a, b)
    except TypeError:
        raise mismatch(symbol, a, b) from None
    except ZeroDivisionError:
        raise division_by_zero() from None
    except OverflowError:
        if symbol != "^":
            raise
        raise mismatch(symbol, a, b) from None  # beside an unknown type, a fraction tries a float
    return rational(result) if type(result) is Fraction else result


def division_by_zero() -> Malformed:
    return Malformed("division-by-zero", "division by zero")


def mismatch(symbol: str, a: Value, b: Value) -> Malformed:
    message = f"`{symbol}` does not apply to {kind_of(a)} and {kind_of(b)}"
    return Malformed(
        "wrong-type", f"{message}: {show(a, 30)} {symbol} {show(b, 30)}", _hint(symbol, a, b)
    )


def _hint(symbol: str, a: Value, b: Value) -> str | None:
    kinds = {kind_of(a), kind_of(b)}
    if "a function" in kinds:
        return "a function needs its arguments, as in f(x)"
    if symbol == "^" and kind_of(a) == kind_of(b):
        return (
            "for a symmetric difference, write (A | B) - (A & B)" if "a set" in kinds else XOR_HINT
        )
    if symbol == "%" and isinstance(a, str):
        return "`%` does not format strings: join them with + and str(x)"
    if is_element(a) or is_element(b):
        return "a field element is reduced already, and int(x) is its number"
    if kinds == {"a vector"} and symbol == "*":
        return "u @ v is the dot product"
    if kind_of(a) == "a vector" and symbol in ("^", "**"):
        return "vectors and matrices have no powers: write v @ v, M @ M, or a `reduce` over `@`"
    if kinds == {"a set", "an integer"} and symbol == "*":
        return "write {k * x for x in A} to scale, A^k for a power, or prod(sets, start={()})"
    if kinds == {"a range", "an integer"}:
        return "a..b is a collection by itself: write `for x in a..b`, without square brackets"
    if symbol == "+" and "a set" in kinds:
        return "A | B is the union; to shift a set, write {x + t for x in A}"
    if kinds & {"a range", "a generator"} or kinds == {"a list", "a tuple"}:
        return "make both sides lists, with list(x)"
    if kinds & {"a tuple", "a list"}:
        return "arithmetic acts on each entry of a vector: make one with vec(x)"
    if "a string" in kinds:
        return 'words("012 120") turns words into vectors'
    return None
