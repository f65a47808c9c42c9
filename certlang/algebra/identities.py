"""Proves that an expression with pi, exp, log, sin or cos in it is 0.

The expression becomes a quotient of SymPy polynomials. Its unknowns stand for pi, for logarithms
and exponentials, and for algebraic numbers; sin and cos are written with exp(ix). It is 0 if, for
each product of the other unknowns, the algebraic numbers that go with it add up to 0.
"""

from __future__ import annotations

from contextvars import ContextVar
from fractions import Fraction
from typing import Any

from sympy import QQ, ring

from certlang.algebra.elementary import cos_pi, power
from certlang.algebra.exact import multiply_add
from certlang.algebra.irrationals import sign
from certlang.algebra.primes import small_factors
from certlang.algebra.reals import Real, nature_of
from certlang.algebra.surds import Surd
from certlang.runtime.budget import charge
from certlang.runtime.costs import fraction_steps
from certlang.runtime.errors import Undecided
from certlang.values.types import Value, rational

Quotient = tuple[Any, Any]

_WHAT = "proving an identity"
_LONGEST = 400
_HIGHEST_MULTIPLE = 64
_DEEPEST = 2  # proofs within proofs, which show that two arguments are the same
_depth = ContextVar("depth", default=0)
_RING, _I, *_UNKNOWNS = ring("i,x:31", QQ)
_ONE: Quotient = (_RING.one, _RING.one)


class _TooLarge(Exception):
    pass


class _Refined(Exception):
    """An exponential was found to be a power of a smaller one, so the work starts again."""


def is_zero(number: Real) -> bool:
    """True is proved. False says nothing."""
    if number.length > _LONGEST or _depth.get() == _DEEPEST:
        return False
    token = _depth.set(_depth.get() + 1)
    try:
        return _Translation().vanishes(number, logarithms=False) or (
            number.operation == "sum" and _Translation().vanishes(number, logarithms=True)
        )
    finally:
        _depth.reset(token)


def _size(polynomial: Any) -> int:
    sizes = (c.numerator.bit_length() + c.denominator.bit_length() for c in polynomial.values())
    return max(sizes, default=0)


def _times(left: Any, right: Any) -> Any:
    each = 3000 + 2 * fraction_steps(_size(left), _size(right))
    charge(each * (len(left) + 1) * (len(right) + 1), _WHAT)
    return left * right


def _product(left: Quotient, right: Quotient) -> Quotient:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _sum(left: Quotient, right: Quotient) -> Quotient:
    if left[1] == right[1]:
        return _times(left[0], _RING.one) + right[0], left[1]
    return _times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1])


def _constant(value: int | Fraction) -> Quotient:
    return _RING(value.numerator), _RING(value.denominator)


class _Translation:
    def __init__(self) -> None:
        self.atoms: list[tuple[str, Value]] = []  # the kind and argument of each unknown

    def vanishes(self, number: Real, logarithms: bool) -> bool:
        while True:
            try:
                if not logarithms:
                    return self._is_zero(self.quotient(number)[0])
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
        for (of_i, *exponents), coefficient in polynomial.items():
            term = rational(Fraction(int(coefficient.numerator), int(coefficient.denominator)))
            for index, (kind, argument) in enumerate(self.atoms):
                if kind == "algebraic":
                    term = multiply_add(term, power(argument, exponents[index]), 0)
                    exponents[index] = 0
            key = (of_i % 2, *exponents)
            totals[key] = multiply_add(term, -1 if of_i & 2 else 1, totals.get(key, 0))
        return not any(totals.values())

    def _unknown(self, kind: str, argument: Value) -> Quotient:
        for index, (other_kind, other) in enumerate(self.atoms):
            if kind == other_kind and (argument is other or _are_equal(argument, other)):
                return _UNKNOWNS[index], _RING.one
        if len(self.atoms) == len(_UNKNOWNS):
            raise _TooLarge
        self.atoms.append((kind, argument))
        return _UNKNOWNS[len(self.atoms) - 1], _RING.one

    def quotient(self, value: Value) -> Quotient:
        charge(5000, _WHAT)
        if isinstance(value, (int, Fraction)):
            return _constant(value)
        if nature_of(value) == "algebraic":
            return self._unknown("algebraic", value)
        operands = value.operands
        match value.operation:
            case "sum":
                return _sum(*map(self.quotient, operands))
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
        top, bottom = self._exponential("turn", operands[0])
        twice = 2 * _times(top, bottom)
        if value.operation == "cos":
            return _times(top, top) + _times(bottom, bottom), twice
        return _times(top, top) - _times(bottom, bottom), _I * twice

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
            return _product(*(self._exponential(kind, part) for part in argument.operands))
        if operation == "log" and kind == "exp":
            return self.quotient(argument.operands[0])
        if operation == "pi" and kind == "turn":
            sine = self.quotient(cos_pi(Fraction(1, 2) - argument.detail))
            return _sum(self.quotient(cos_pi(argument.detail)), _product((_I, _RING.one), sine))
        if not argument:
            return _ONE
        for index, (other_kind, base) in enumerate(self.atoms):
            ratio = argument * (Fraction(1) / base) if other_kind == kind else None
            if not isinstance(ratio, (int, Fraction)):
                continue
            if max(abs(ratio.numerator), ratio.denominator) > _HIGHEST_MULTIPLE:
                raise _TooLarge
            if ratio.denominator > 1:
                self.atoms[index] = kind, multiply_add(base, Fraction(1, ratio.denominator), 0)
                raise _Refined
            raised = _UNKNOWNS[index] ** abs(ratio.numerator), _RING.one
            return raised if ratio > 0 else raised[::-1]
        return self._unknown(kind, argument)


def _are_equal(left: Value, right: Value) -> bool:
    difference = multiply_add(-1, right, left)
    return not isinstance(difference, Real) and difference == 0
