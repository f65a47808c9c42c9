"""Proves that an expression is 0 where no separation bound serves, as with pi, exp, log or sin.

The expression becomes a quotient of FLINT's polynomials. Its unknowns stand for pi, for logarithms
and exponentials, and for algebraic numbers; sin and cos are written with exp(ix). It is 0 if, for
each product of the other unknowns, the algebraic numbers that go with it add up to 0.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from functools import reduce
from typing import Any

from certlang.algebra.exact import multiply_add
from certlang.algebra.expressions import Expression, nature_of
from certlang.algebra.irrationals import sign
from certlang.algebra.library import flint, product_steps
from certlang.algebra.primes import small_factors
from certlang.algebra.surds import Surd
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Undecided
from certlang.values.types import Value

Quotient = tuple[Any, Any]
Cosine = Callable[[Fraction], Value]  # of a multiple of pi

_WHAT = "proving an identity"
_LONGEST = 400
_HIGHEST_MULTIPLE = 64
_DEEPEST = 2  # proofs within proofs, which show that two arguments are the same
_depth = ContextVar("depth", default=0)
_MOST_UNKNOWNS = 31
_OPENED = ("sum", "product", "inverse", "cos_pi")
_ROUND_ANGLE = 12  # multiples of pi over this have surds as their sines and cosines


class _TooLarge(Exception):
    pass


class _Refined(Exception):
    """An exponential was found to be a power of a smaller one, so the work starts again."""


def is_zero(number: Expression, cos_pi: Cosine) -> bool:
    """True is proved. False says nothing."""
    if number.length > _LONGEST or _depth.get() == _DEEPEST:
        return False
    ways = [(False, True)]
    if number.nature != "algebraic":
        ways = [(False, False), (True, False), *ways]
    token = _depth.set(_depth.get() + 1)
    try:
        return any(_Translation(cos_pi, opens).vanishes(number, logs) for logs, opens in ways)
    finally:
        _depth.reset(token)


def _ring() -> Any:
    """Its first unknown is i."""
    return flint().fmpz_mpoly_ctx.get(("x", 1 + _MOST_UNKNOWNS), "lex")


def _times(left: Any, right: Any) -> Any:
    size = sum(max((c.bit_length() for c in side.coeffs()), default=0) for side in (left, right))
    terms = len(left) * len(right)
    charge(4000 + terms * (300 + product_steps(size)), _WHAT)
    reserve(terms * (100 + size // 8), _WHAT)
    return left * right


def _product(left: Quotient, right: Quotient) -> Quotient:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _sum(left: Quotient, right: Quotient) -> Quotient:
    if left[1] == right[1]:
        return _times(left[0], _ring().constant(1)) + right[0], left[1]
    return _times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1])


def _constant(value: int | Fraction) -> Quotient:
    return _ring().constant(value.numerator), _ring().constant(value.denominator)


def _variable(index: int, exponent: int = 1) -> Quotient:
    raised = _ring().gen(index) ** abs(exponent), _ring().constant(1)
    return raised if exponent > 0 else raised[::-1]


class _Translation:
    """With `opens`, an algebraic number is taken apart too, and is not one unknown."""

    def __init__(self, cos_pi: Cosine, opens: bool) -> None:
        self.cos_pi, self.opens = cos_pi, opens
        self.atoms: list[tuple[str, Value]] = []  # the kind and argument of each unknown

    def vanishes(self, number: Expression, logarithms: bool) -> bool:
        while True:
            try:
                if not logarithms:
                    return self._is_zero(self.quotient(number)[0])
                if number.operation != "sum" or len(number.operands) != 2:
                    return False
                left, right = number.operands
                if sign(left) * sign(right) != -1:
                    return False
                minus_right = _product(_constant(-1), self.logarithm(right))
                return self._is_zero(_sum(self.logarithm(left), minus_right)[0])
            except _Refined:
                continue
            except _TooLarge:
                return False
            except Undecided as stop:
                if stop.code != "unproved":
                    raise
                return False

    def _is_zero(self, polynomial: Any) -> bool:
        totals: dict[tuple[int, ...], Value] = {}
        for monomial, coefficient in polynomial.terms():
            charge(10_000, _WHAT)
            of_i, *exponents = map(int, monomial)
            term = int(coefficient)
            for index, (kind, argument) in enumerate(self.atoms):
                if kind == "algebraic" and exponents[index]:
                    term = multiply_add(term, argument ** exponents[index], 0)
                    exponents[index] = 0
            key = (of_i % 2, *exponents)
            totals[key] = multiply_add(term, -1 if of_i & 2 else 1, totals.get(key, 0))
        return not any(totals.values())

    def _unknown(self, kind: str, argument: Value) -> Quotient:
        for index, (other_kind, other) in enumerate(self.atoms):
            if kind == other_kind and (argument is other or _are_equal(argument, other)):
                return _variable(index + 1)
        if len(self.atoms) == _MOST_UNKNOWNS:
            raise _TooLarge
        self.atoms.append((kind, argument))
        return _variable(len(self.atoms))

    def quotient(self, value: Value) -> Quotient:
        charge(5000, _WHAT)
        if isinstance(value, (int, Fraction)):
            return _constant(value)
        is_opened = self.opens and getattr(value, "operation", None) in _OPENED
        if nature_of(value) == "algebraic" and not is_opened:
            return self._unknown("algebraic", value)
        operands = value.operands
        match value.operation:
            case "sum":
                return reduce(_sum, map(self.quotient, operands))
            case "product":
                return _product(*map(self.quotient, operands))
            case "inverse":
                return self.quotient(operands[0])[::-1]
            case "pi":
                return _product(_constant(value.detail), self._unknown("pi", 1))
            case "log":
                return self.logarithm(operands[0])
            case "exp":
                return self._exponential("exp", operands[0])
            case "root":
                return self._unknown(f"root {value.detail}", operands[0])
        if value.operation == "cos_pi":
            top, bottom = self._rotation(value.detail)
        else:
            top, bottom = self._exponential("turn", operands[0])
        twice = 2 * _times(top, bottom)
        if value.operation != "sin":
            return _times(top, top) + _times(bottom, bottom), twice
        return _times(top, top) - _times(bottom, bottom), _ring().gen(0) * twice

    def _rotation(self, turns: Fraction) -> Quotient:
        """exp(i pi turns), as an unknown that angles share if they differ by a round angle."""
        if not self.opens or _ROUND_ANGLE % turns.denominator == 0:
            sine = self.quotient(self.cos_pi(Fraction(1, 2) - turns))
            return _sum(self.quotient(self.cos_pi(turns)), _product(_variable(0), sine))
        for index, (kind, base) in enumerate(self.atoms):
            for side in (1, -1) if kind == "rotation" else ():
                if _ROUND_ANGLE % (rest := turns - side * base).denominator == 0:
                    return _product(_variable(index + 1, side), self._rotation(rest))
        return self._unknown("rotation", turns)

    def logarithm(self, value: Value) -> Quotient:
        """The logarithm of the size of a number that is not 0."""
        charge(5000, _WHAT)
        total = _constant(0)
        if isinstance(value, (int, Fraction)):
            for part, side in ((abs(value.numerator), 1), (value.denominator, -1)):
                exponents, rest = small_factors(part)
                for base, exponent in (exponents | {rest: 1} if rest > 1 else exponents).items():
                    term = _product(_constant(side * exponent), self._unknown("log", base))
                    total = _sum(total, term)
            return total
        if isinstance(value, Surd) and len(value.numerators) == 1:
            return _product(_constant(Fraction(1, 2)), self.logarithm(value * value))
        match getattr(value, "operation", None):
            case "product":
                return _sum(*map(self.logarithm, value.operands))
            case "inverse" | "root":
                share = Fraction(1, value.detail or -1)
                return _product(_constant(share), self.logarithm(value.operands[0]))
            case "exp":
                return self.quotient(value.operands[0])
            case "pi" if value.detail != 1:
                return _sum(self.logarithm(value.detail), self.logarithm(value / value.detail))
        return self._unknown("log", abs(value))

    def _exponential(self, kind: str, argument: Value) -> Quotient:
        """exp(x) for the kind "exp", and exp(ix) for "turn"."""
        operation = getattr(argument, "operation", None)
        if operation == "sum":
            return reduce(_product, (self._exponential(kind, part) for part in argument.operands))
        if operation == "log" and kind == "exp":
            return self.quotient(argument.operands[0])
        if operation == "pi" and kind == "turn":
            return self._rotation(argument.detail)
        if not argument:
            return _constant(1)
        for index, (other_kind, base) in enumerate(self.atoms):
            ratio = argument * (Fraction(1) / base) if other_kind == kind else None
            if not isinstance(ratio, (int, Fraction)):
                continue
            if max(abs(ratio.numerator), ratio.denominator) > _HIGHEST_MULTIPLE:
                raise _TooLarge
            if ratio.denominator > 1:
                self.atoms[index] = kind, multiply_add(base, Fraction(1, ratio.denominator), 0)
                raise _Refined
            return _variable(index + 1, ratio.numerator)
        return self._unknown(kind, argument)


def _are_equal(left: Value, right: Value) -> bool:
    """True is proved. False says nothing."""
    try:
        return bool(left == right)
    except Undecided as stop:
        if stop.code != "unproved":
            raise
        return False
