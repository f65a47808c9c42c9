"""A function's value at an unknown argument, as a SymPy tree, to prove two functions equal."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn

from certlang.runtime.budget import charge, off_the_clock
from certlang.runtime.costs import bits
from certlang.runtime.errors import Undecided
from certlang.values.types import Value

_WHAT = "proving that two formulas agree"
_SYMPY_NAMES = {"abs": "Abs", "ceil": "ceiling", "comb": "binomial"}
_HIGHEST_DEGREE = 2000


@cache
def _sympy() -> Any:
    with off_the_clock():
        import sympy
    return sympy


def _defined(is_proved: object) -> None:
    """SymPy cancels parts that have no value, so each must be shown to have one."""
    if not is_proved:
        raise Symbolic.untraceable()


def _has_isolated_zeros(tree: Any) -> bool:
    """A meromorphic function has, unless it is 0 everywhere. `abs(x) - x` has not."""
    sympy = _sympy()
    if tree.is_zero is False:
        return True
    if tree.is_Pow or isinstance(tree, sympy.Abs):
        return _has_isolated_zeros(tree.args[0])
    if tree.is_Mul:
        return all(map(_has_isolated_zeros, tree.args))
    smooth = sympy.sin, sympy.cos, sympy.exp, sympy.log
    return all(
        part.exp.is_Integer or part.base.is_positive if part.is_Pow else isinstance(part, smooth)
        for part in tree.atoms(sympy.Function, sympy.Pow)
    )


def _quotient(top: Any, bottom: Any) -> Any:
    _defined(_has_isolated_zeros(bottom))
    return top / bottom


def _power(base: Any, exponent: Any) -> Any:
    _defined(exponent.is_integer or base.is_nonnegative)
    _defined(exponent.is_nonnegative or _has_isolated_zeros(base))
    return base**exponent


def _application(name: str, trees: list[Any]) -> Any:
    if name == "sqrt":
        _defined(trees[0].is_nonnegative)
    elif name == "log":
        _defined(all(tree.is_nonnegative and _has_isolated_zeros(tree) for tree in trees))
        _defined(all(_has_isolated_zeros(base - 1) for base in trees[1:]))
    elif name in ("factorial", "comb"):
        _defined(all(tree.is_integer and tree.is_nonnegative for tree in trees))
    return getattr(_sympy(), _SYMPY_NAMES.get(name, name))(*trees)


def _operator(build: Callable[[Any, Any], Any]) -> Callable[[Symbolic, Value], Symbolic]:
    def apply(self: Symbolic, other: Value) -> Symbolic:
        other = Symbolic.of(other)
        return Symbolic(lambda: build(self.tree, other.tree), self.degree + other.degree)

    return apply


class Symbolic:
    """An expression in one unknown. It refuses every test, so no branch is taken on it.

    `degree` bounds how large the expression is when multiplied out, constants included.
    """

    kind = "an unknown number"

    def __init__(self, build: Callable[[], Any], degree: int) -> None:
        if degree > _HIGHEST_DEGREE:
            raise Undecided("unproved", "the formula is too large to simplify", "shorten it")
        charge(100_000 + 2000 * degree**2, _WHAT)
        self.tree = build()
        self.degree = degree

    @classmethod
    def unknown(cls, **assumptions: bool) -> Symbolic:
        """A new unknown each time, since one comparison can run inside another."""
        return cls(lambda: _sympy().Dummy("x", **assumptions), 1)

    @classmethod
    def of(cls, value: Value) -> Symbolic:
        from certlang.algebra.reals import Real
        from certlang.algebra.surds import Surd

        if isinstance(value, Symbolic):
            return value
        if isinstance(value, (int, Fraction)):
            return cls(lambda: _sympy().Rational(*value.as_integer_ratio()), bits(value) // 16 + 1)
        if isinstance(value, Surd):
            terms = (cls.applied("sqrt", root) * times for root, times in value.terms.items())
            return sum(terms, cls.of(0))
        if isinstance(value, Real):
            return cls._of_real(value)
        raise cls.untraceable()

    @classmethod
    def _of_real(cls, real: Any) -> Symbolic:
        parts = [cls.of(operand) for operand in real.operands]
        match real.operation:
            case "sum":
                return parts[0] + parts[1]
            case "product":
                return parts[0] * parts[1]
            case "inverse" | "root":
                return parts[0] ** Fraction(1, real.detail or -1)
            case "pi" | "cos_pi":
                angle = cls(lambda: _sympy().pi, 1) * real.detail
                return angle if real.operation == "pi" else cls.applied("cos", angle)
        return cls.applied(real.operation, *parts)

    @classmethod
    def applied(cls, name: str, *arguments: Value) -> Symbolic:
        """The language's built-in of this name, at these arguments."""
        parts = [cls.of(argument) for argument in arguments]
        degree = 1 + sum(part.degree for part in parts)
        if name in ("factorial", "comb"):
            if parts[0].tree.is_number:
                raise cls.untraceable()  # SymPy would work it out, at any cost
            degree *= math.prod(part._constants() for part in parts)
        return cls(lambda: _application(name, [part.tree for part in parts]), degree)

    @staticmethod
    def untraceable() -> Undecided:
        message = "the function agrees wherever it was tried, but could not be proved to agree"
        return Undecided("unproved", message, "write it with + - * / and powers only")

    def vanishes(self) -> bool:
        """True is proved. False says nothing."""
        sympy = _sympy()
        pieces = self.tree.atoms(sympy.Function, sympy.NumberSymbol, sympy.Pow)
        unknowns = 1 + sum(not (piece.is_Pow and piece.exp.is_Integer) for piece in pieces)
        charge(
            1_000_000 + 50_000 * self.degree * math.comb(self.degree + unknowns, unknowns), _WHAT
        )
        if self.tree == 0 or sympy.cancel(self.tree) == 0:
            return True
        # Multiplying out has a bound on its cost, which `simplify` lacks.
        plain = self.tree.rewrite([sympy.sin, sympy.cos], sympy.exp).rewrite(
            [sympy.factorial, sympy.binomial], sympy.gamma
        )
        return bool(sympy.expand_func(plain).as_numer_denom()[0].expand() == 0)

    __add__ = __radd__ = _operator(lambda a, b: a + b)
    __mul__ = __rmul__ = _operator(lambda a, b: a * b)
    __sub__ = _operator(lambda a, b: a - b)
    __rsub__ = _operator(lambda a, b: b - a)
    __truediv__ = _operator(_quotient)
    __rtruediv__ = _operator(lambda a, b: _quotient(b, a))

    def __neg__(self) -> Symbolic:
        return self * -1

    def __pos__(self) -> Symbolic:
        return self

    def __abs__(self) -> Symbolic:
        return self.applied("abs", self)

    def __pow__(self, other: Value) -> Symbolic:
        exponent = self.of(other)
        degree = self.degree * exponent._constants() + exponent.degree
        return Symbolic(lambda: _power(self.tree, exponent.tree), degree)

    def _constants(self) -> int:
        """A bound on the constant term, which multiplying out takes from a power or a factorial."""
        return math.prod(abs(number.p) + 1 for number in self.tree.atoms(_sympy().Rational))

    def __rpow__(self, other: Value) -> Symbolic:
        return self.of(other) ** self

    def _refuse(self, *_: object) -> NoReturn:
        raise self.untraceable()

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _refuse
    __repr__ = __str__ = _refuse
    number = field = property(_refuse)  # which fields and groups ask for, to test membership
