"""Exact real numbers that are no sums of square roots: nested roots, pi, sin, cos, exp and log.

A number is proved to differ from another by intervals, and to equal it by a separation bound, if
both are algebraic, or else by an identity. If neither proof is found, the verdict is undecided.

A `Real` is never an integer: `settled` proves that as it is made, or gives the integer instead.
So the type of a value is an exact test of whether it is an integer, and a `Real` is never 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from certlang.algebra import intervals, surds
from certlang.algebra.deferred import deferred, resolved
from certlang.algebra.exact import multiply_add
from certlang.algebra.expressions import FIRST_BITS, MOST_BITS, Expression, Nature, nature_of
from certlang.algebra.identities import is_zero
from certlang.algebra.intervals import Precision
from certlang.algebra.separation import denominator_bits, zero_gap
from certlang.algebra.surds import Surd, surd
from certlang.runtime.budget import charge
from certlang.runtime.costs import bits, divide_steps, fraction_steps, gcd_steps
from certlang.runtime.errors import Undecided
from certlang.values.text import show
from certlang.values.types import Value, rational

__all__ = ["Real", "cos_pi", "deferred", "multiple_of_pi", "total"]

_WHAT = "arithmetic with real numbers"
_MOST_BITS_UNASKED = 1 << 13  # to find that a result is a fraction, before anyone compares it
_MOST_BITS_WITHOUT_BOUND = 1 << 14
# A result that is a multiple of the reciprocal of this is recognised as it is made.
_COMMON_DENOMINATOR = 2**24 * 3**8 * 5**10 * 7**2 * 11 * 13
_OPERANDS = (int, Surd, Expression, Fraction)
_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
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


class Real(Expression):
    __slots__ = ()

    def _proved_sign(self, most_bits: int) -> int | None:
        precision, gap = FIRST_BITS, None
        while precision <= most_bits:
            ball = self.ball(precision)
            if found := intervals.sign(ball):
                return found
            if gap is None:
                gap = zero_gap(self) if self.nature == "algebraic" else MOST_BITS + 1
                is_far = gap > _MOST_BITS_UNASKED and self.nature != "transcendental"
                if is_far and is_zero(self, cos_pi):
                    return 0
            if self.nature == "algebraic" and ball.is_finite() and intervals.magnitude(ball) < -gap:
                return 0
            if gap > most_bits and precision >= min(_MOST_BITS_WITHOUT_BOUND, most_bits // 8):
                break
            precision *= 2
        return None

    def sign(self) -> int:
        return self.compare(0)

    def _less(self, other: Value) -> Real:
        """The difference, which is not settled, and so serves only to ask for its sign."""
        if isinstance(other, int) and not other:
            return self
        return Real("sum", self, -other, nature=_combined((self, other)))

    def compare(self, other: Value) -> int:
        if self is other:
            return 0
        if not isinstance(other, _OPERANDS):
            return -other.compare(self)
        found = self._less(other)._proved_sign(MOST_BITS)
        if found is None:
            raise Undecided(
                "unproved",
                f"{show(self)} is {show(other)} to thousands of digits, "
                "but could not be proved to be",
                "write the number in a simpler form",
            )
        return found

    def settled(self) -> Value:
        """The integer that this is; or the plain fraction, if the proof is cheap; or itself."""
        if self.nature == "transcendental":
            return self
        with Precision(FIRST_BITS):
            multiple = self.ball(FIRST_BITS) * _COMMON_DENOMINATOR
            if multiple.is_finite() and not multiple.contains_integer():
                return self
            # FLINT aborts the process if it is asked for the integer in a ball that is too tiny.
            is_plain = 0.5 < abs(multiple) < 1 << FIRST_BITS and multiple.rad() < 0.25
            nearest = (multiple.mid() + 0.5).floor().unique_fmpz() if is_plain else None
        if nearest is not None and nearest % _COMMON_DENOMINATOR:
            fraction = Fraction(int(nearest), _COMMON_DENOMINATOR)
            return fraction if self._less(fraction)._proved_sign(_MOST_BITS_UNASKED) == 0 else self
        low, high = self.enclosure(FIRST_BITS // 4)
        whole = high >> FIRST_BITS // 4
        return self if whole << FIRST_BITS // 4 < low or self.compare(whole) else whole

    def _plus(self, other: Any) -> Value:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        if isinstance(other, int):
            return Real("sum", self, other, nature=self.nature) if other else self
        if isinstance(other, Real) and self.operation == other.operation == "pi":
            return multiple_of_pi(multiply_add(1, self.detail, other.detail))
        return Real("sum", self, other, nature=_combined((self, other))).settled()

    def _times(self, other: Any) -> Value:
        if isinstance(other, Real):
            nature = self.nature if self is other else _combined((self, other))
            return Real("product", self, other, nature=nature).settled()
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        if not isinstance(other, Surd):
            if other in (0, 1):
                return self if other else 0
            if self.operation == "pi":
                return multiple_of_pi(multiply_add(other, self.detail, 0))
            if other == -1:
                return Real("product", -1, self, nature=self.nature)
        return Real("product", other, self, nature=self.nature).settled()

    def reciprocal(self) -> Value:
        return Real("inverse", self, nature=self.nature).settled()

    def _equals(self, other: Value) -> bool:
        other = resolved(other)
        if isinstance(other, int) or _combined((self, other)) == "transcendental":
            return False
        return self.compare(other) == 0

    def __hash__(self) -> int:
        if self._hash is None:
            exact = self.as_rational()
            self._hash = hash(self.leading_digits() if exact is None else exact)
        return self._hash

    def as_rational(self) -> Fraction | None:
        if self.nature == "transcendental":
            return None
        if self.nature == "unknown":
            raise Undecided(
                "unproved",
                f"it is not known whether {show(self)} is rational",
                "such a number cannot be a member or a key: keep it in a list, and use == or <",
            )
        size = denominator_bits(self)
        precision = 2 * size + 4  # two fractions with such denominators lie further apart
        low, _ = self.enclosure(precision)
        charge(
            300 * size + 30 * gcd_steps(precision, size) + divide_steps(low.bit_length(), size),
            _WHAT,
        )
        candidate = Fraction(low, 1 << precision).limit_denominator(1 << size)
        return candidate if self._equals(rational(candidate)) else None


def _combined(values: Sequence[Value]) -> Nature:
    """The nature of a sum, or of a product of numbers that are not 0."""
    others = [nature for nature in map(nature_of, values) if nature != "algebraic"]
    return "unknown" if len(others) > 1 else others[0] if others else "algebraic"


def multiple_of_pi(turns: int | Fraction) -> Value:
    return Real("pi", detail=turns, nature="transcendental") if turns else 0


def cos_pi(turns: int | Fraction) -> Value:
    """cos(turns * pi). By Niven's theorem, it is irrational unless the table has it."""
    charge(6 * fraction_steps(bits(turns), bits(turns)), "taking a cosine")
    turns = abs((Fraction(turns) + 1) % 2 - 1)
    if turns > _HALF:
        return -cos_pi(1 - turns)
    if turns in _SURD_COSINES:
        return surd(_SURD_COSINES[turns])
    return Real("cos_pi", detail=turns, nature="algebraic")


def total(values: Iterable[Value]) -> Value:
    """The sum of any real numbers, in time that is linear in their number."""
    plain, terms, turns = [], [], 0
    for value in map(resolved, values):
        if not isinstance(value, Real):
            plain.append(value)
        elif value.operation == "pi":
            turns = multiply_add(1, value.detail, turns)
        else:
            terms.append(value)
    terms += filter(None, [multiple_of_pi(turns), *surds.collected(plain)])
    if len(terms) < 3:
        return sum(terms)
    return Real("sum", *terms, nature=_combined(terms)).settled()
