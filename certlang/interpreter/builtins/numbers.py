"""Functions of any exact number."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from certlang.algebra.irrationals import as_rational
from certlang.interpreter.builtins.arguments import CALL_STEPS, charge_result, integer, wrong_type
from certlang.interpreter.operators import floor_divide, modulo, power
from certlang.runtime.budget import charge
from certlang.runtime.costs import bits, divide_steps, fraction_steps, modpow_steps, power_steps
from certlang.runtime.errors import Malformed
from certlang.syntax.literals import PLAIN_DIGITS
from certlang.values.containers import iterate, make_list, make_set
from certlang.values.text import DIGITS, show
from certlang.values.types import Irrational, Value, Vec, rational

_PREFIXES = {"0b": 2, "0o": 8, "0x": 16}


def real(name: str, x: Value) -> Value:
    if not isinstance(x, (int, Fraction, Irrational)):
        hint = "int(x) gives the number of a field element" if hasattr(x, "number") else None
        raise wrong_type(name, "a real number", x, hint)
    return x


def _rounded(name: str, rounding: Callable[[Value], int], x: Value) -> int:
    if isinstance(real(name, x), Fraction):
        size = x.numerator.bit_length()
        charge_result(500 + divide_steps(size, x.denominator.bit_length()), size // 7, "rounding")
    return int(rounding(x))


def abs_(x: Value) -> Value:
    """abs(x)

    The size of a real number.

    Example: abs(1 - sqrt(2))  #=> sqrt(2) - 1
    """
    if not isinstance(real("abs", x), Irrational) and (size := bits(x)) > 64:
        charge_result(size // 16, size // 7, "negating")
    return abs(x)


def floor(x: Value) -> int:
    """floor(x)

    The greatest integer that is at most x.

    Example: floor(100 * pi)  #=> 314
    """
    return _rounded("floor", math.floor, x)


def ceil(x: Value) -> int:
    """ceil(x)

    The least integer that is at least x.

    Example: ceil(-7/2)  #=> -3
    """
    return _rounded("ceil", math.ceil, x)


def round_(number: Value, ndigits: Value = None) -> Value:
    """round(number, ndigits=None)

    The nearest integer, or the nearest number with so many decimals. A tie goes to the even one.

    Example: [round(5/2), round(7/2), round(sqrt(2), 3)]  #=> [2, 4, 1.414]
    """
    if ndigits is None:
        return _rounded("round", round, number)
    size = 4 * abs(integer("round", ndigits, role="the number of digits"))
    if isinstance(real("round", number), Irrational):
        return round(number, ndigits)
    if isinstance(number, int) and ndigits >= 0:
        return int(number)
    total = size + bits(number)
    charge_result(power_steps(size) + 3 * fraction_steps(total, total), total // 7, "rounding")
    return rational(round(Fraction(number), int(ndigits)))


def int_(x: Value = 0, /, base: Value = None) -> Value:
    """int(x), int(text, base=10)

    A real number rounded towards 0, the number of a field element, or the integer that a string
    spells. It acts on each entry of a vector, and so undoes `F(...)` on words and lists.

    Example: [int(-7/2), int("ff", 16), int(GF(9)(5))]  #=> [-3, 255, 5]
    Example: int(GF(3)(vec(4, 5)))  #=> vec(1, 2)
    """
    if isinstance(x, str):
        return _parsed(x, 10 if base is None else integer("int", base, role="the base"))
    if base is not None:
        raise wrong_type("int", "a string when it is given a base", x)
    if isinstance(x, int):
        return int(x)
    if isinstance(x, Vec):
        return Vec(make_list(map(int_, iterate(x, CALL_STEPS))))
    if isinstance(x, (tuple, list, frozenset)) and x:
        entries = map(_unconverted, iterate(x, CALL_STEPS))
        return make_set(entries) if isinstance(x, frozenset) else type(x)(make_list(entries))
    return x.number if hasattr(x, "number") else _rounded("int", math.trunc, x)


def _unconverted(entry: Value) -> Value:
    if hasattr(entry, "number") or isinstance(entry, (tuple, list, frozenset)):
        return int_(entry)
    message = "`int` takes a number, a string, a vector, or a collection of field elements"
    raise Malformed("wrong-type", message, "to convert each member, write map(int, items)")


def _parsed(text: str, base: int) -> int:
    if base != 0 and not 2 <= base <= 36:
        raise Malformed("domain", f"`int` takes a base in 2..36, not {show(base)}")
    charge_result(
        200 + 40 * len(text) + 2 * power_steps(5 * len(text)), len(text), "reading digits"
    )
    try:
        if len(text) <= PLAIN_DIGITS:
            return int(text, base)
        body = text.strip().lower()
        sign = -1 if body.startswith("-") else 1
        body = body[1:] if body.startswith(("+", "-")) else body
        if body[:2] in _PREFIXES and base in (0, _PREFIXES[body[:2]]):
            base, body = _PREFIXES[body[:2]], body[2:].removeprefix("_")
        base = base or 10
        if all(body.split("_")) and set(body) <= {"_", *DIGITS[:base]}:
            return sign * _joined(body.replace("_", ""), base)
    except ValueError:
        pass
    raise Malformed("bad-number", f"{show(text)} is not an integer in base {base or 10}")


def _joined(digits: str, base: int) -> int:
    if len(digits) <= PLAIN_DIGITS:
        return int(digits, base)
    half = len(digits) // 2
    return _joined(digits[:-half], base) * base**half + _joined(digits[-half:], base)


def divmod_(a: Value, b: Value) -> tuple[Value, Value]:
    """divmod(a, b)

    The pair `(a // b, a % b)`.

    Example: divmod(-7, 2)  #=> (-4, 1)
    """
    return floor_divide(a, b), modulo(a, b)


def pow_(base: Value, exp: Value, mod: Value = None) -> Value:
    """pow(base, exp, mod=None)

    `base^exp`; with `mod`, its remainder, found without the power itself. A negative exponent
    then takes the inverse modulo `mod`.

    Example: pow(2, 10^100, 1001)  #=> 562
    Example: pow(3, -1, 7)  #=> 5
    """
    if mod is None:
        return power(base, exp)
    a, e, m = (integer("pow", x, role="integers when it has a modulus") for x in (base, exp, mod))
    if not m:
        raise Malformed("division-by-zero", "the modulus of `pow` is 0")
    size = m.bit_length()
    steps = divide_steps(a.bit_length(), size) + modpow_steps(e.bit_length(), size)
    charge(steps + (e < 0) * size * (100 + size // 8), "taking a power")
    try:
        return pow(a, e, m)
    except ValueError:
        message = f"{show(a)} has no inverse modulo {show(m)}, since they share a factor"
        raise Malformed("division-by-zero", message) from None


def _ratio(name: str, x: Value) -> tuple[int, int]:
    exact = as_rational(x)
    if not isinstance(exact, (int, Fraction)):
        raise wrong_type(name, "a rational number", x)
    return exact.as_integer_ratio()


def numerator(x: Value) -> int:
    """numerator(x)

    The numerator of a rational number in lowest terms. It carries the sign.

    Example: numerator(-6/4)  #=> -3
    """
    return _ratio("numerator", x)[0]


def denominator(x: Value) -> int:
    """denominator(x)

    The denominator of a rational number in lowest terms.

    Example: denominator(0.75)  #=> 4
    """
    return _ratio("denominator", x)[1]
