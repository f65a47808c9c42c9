"""Exact real numbers that are no sums of square roots: nested roots, pi, sin, cos, exp and log.

A number is the expression that made it. It is proved to differ from another by intervals, and to
equal it by a separation bound, if both are algebraic, or else by an identity. If neither proof
is found, the comparison is undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from types import ModuleType
from typing import Any, Literal

from certlang.algebra.exact import multiply_add
from certlang.algebra.irrationals import Bounded, is_real
from certlang.runtime.budget import charge, hold, off_the_clock
from certlang.runtime.costs import divide_steps, gcd_steps
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import number_text, printing_steps, show
from certlang.values.types import Value, rational

Nature = Literal["algebraic", "transcendental", "unknown"]

_WHAT = "arithmetic with real numbers"
_FIRST_BITS = 256
_MOST_BITS = 1 << 20
_MOST_BITS_UNASKED = 1 << 13  # to find that a result is rational, before anyone compares it
_MOST_BITS_WITHOUT_BOUND = 1 << 14
_LONGEST_PRINTED = 200
# A result that is a multiple of the reciprocal of this is recognised as it is made.
_COMMON_DENOMINATOR = 2**24 * 3**8 * 5**10 * 7**2 * 11 * 13


class Real(Bounded):
    """An operation on other exact numbers.

    The operations are `sum`, `product`, `inverse`, `exp`, `log`, `sin` and `cos`; `root`, whose
    `detail` is the degree; and `pi` and `cos_pi`, which are q*pi and cos(q*pi) for q in `detail`.
    The operand of `inverse` is known not to be 0, and that of `root` or `log` to be positive.
    """

    __slots__ = (
        "_hash",
        "_interval",
        "_precision",
        "detail",
        "length",
        "nature",
        "operands",
        "operation",
    )

    def __init__(
        self, operation: str, *operands: Value, detail: Value = None, nature: Nature
    ) -> None:
        charge(1500, _WHAT)
        hold(600, _WHAT)
        self.operation = operation
        self.operands = operands
        self.detail = detail
        self.nature = nature  # what is proved of it
        self.length: int = min(1 + sum(getattr(x, "length", 1) for x in operands), 1 << 60)
        self._precision = 0
        self._interval: Any = None
        self._hash: int | None = None

    def parts(self, wanted: Callable[[Real], bool] = lambda _: True) -> Iterator[Real]:
        """Each distinct part once, after its operands. Sums may be too deep for recursion."""
        seen: set[int] = set()
        pending = [(self, False)]
        while pending:
            charge(400, _WHAT)
            part, is_ready = pending.pop()
            if is_ready:
                yield part
            elif id(part) not in seen and wanted(part):
                seen.add(id(part))
                pending.append((part, True))
                pending += [(x, False) for x in part.operands if isinstance(x, Real)]

    def _bounds(self, precision: int) -> Any:
        if self._precision >= precision:
            return self._interval
        intervals = _intervals()
        if self.operation == "pi":  # it may outlive the check, so it keeps nothing
            return intervals.apply("pi", [], self.detail, precision)
        for part in self.parts(lambda part: part._precision < precision and part.operation != "pi"):
            operands = [
                x._bounds(precision) if isinstance(x, Real) else intervals.of_exact(x, precision)
                for x in part.operands
            ]
            hold(precision // 4, _WHAT)
            found = None
            if None not in operands:
                found = intervals.apply(part.operation, operands, part.detail, precision)
            part._interval, part._precision = found, precision
        return self._interval

    def enclosure(self, bits: int) -> tuple[int, int]:
        precision = _FIRST_BITS
        while precision <= _MOST_BITS:
            if precision > bits and (interval := self._bounds(precision)):
                low, high = _intervals().scaled(interval, bits)
                if high - low <= 2:
                    return low, high
            precision *= 2
        raise Undecided("real-size", f"{show(self)} would be needed to over 300,000 digits")

    def _proved_sign(self, most_bits: int) -> int | None:
        intervals, precision, gap = _intervals(), _FIRST_BITS, None
        while precision <= most_bits:
            interval = self._bounds(precision)
            if interval and (found := intervals.sign(interval)):
                return found
            if self.nature == "algebraic":
                from certlang.algebra.separation import zero_gap

                gap = zero_gap(self) if gap is None else gap
                if interval and intervals.magnitude(interval) < -gap:
                    return 0
            elif precision == _FIRST_BITS and _is_identity(self):
                return 0
            hopeless = self.nature != "algebraic" or (gap or 0) > most_bits
            if hopeless and precision >= min(_MOST_BITS_WITHOUT_BOUND, most_bits // 8):
                break
            precision *= 2
        return None

    def sign(self) -> int:
        found = self._proved_sign(_MOST_BITS)
        if found is None:
            raise Undecided(
                "unproved",
                f"{show(self)} is 0 to thousands of digits, but could not be proved to be 0",
                "write both sides of the comparison in a simpler form",
            )
        return found

    def settled(self) -> Value:
        """The rational that this is, if it is a plain one and the proof is cheap; else itself."""
        if self.nature == "transcendental" or not (interval := self._bounds(_FIRST_BITS)):
            return self
        intervals = _intervals()
        if intervals.magnitude(interval) > _FIRST_BITS // 2:
            return self
        low, high = (end * _COMMON_DENOMINATOR for end in intervals.scaled(interval, _FIRST_BITS))
        multiple = high >> _FIRST_BITS
        if multiple << _FIRST_BITS < low or (not multiple and intervals.sign(interval)):
            return self
        candidate = rational(Fraction(multiple, _COMMON_DENOMINATOR))
        difference = Real("sum", self, -candidate, nature=self.nature) if candidate else self
        return candidate if difference._proved_sign(_MOST_BITS_UNASKED) == 0 else self

    def __add__(self, other: Any) -> Value:
        if not is_real(other):
            return NotImplemented
        if isinstance(other, Real):
            if self.operation == other.operation == "pi":
                return multiple_of_pi(multiply_add(1, self.detail, other.detail))
        elif other == 0:
            return self
        return Real("sum", self, other, nature=_combined(self, other)).settled()

    def __mul__(self, other: Any) -> Value:
        if not is_real(other):
            return NotImplemented
        if isinstance(other, (int, Fraction)):
            if other in (0, 1):
                return self if other else 0
            if self.operation == "pi":
                return multiple_of_pi(multiply_add(other, self.detail, 0))
            if other == -1:
                return Real("product", -1, self, nature=self.nature)
        nature = self.nature if self is other else _combined(self, other)
        factors = (self, other) if isinstance(other, Real) else (other, self)
        if nature == "transcendental" and not all(map(_is_clearly_nonzero, factors)):
            nature = "unknown"
        return Real("product", *factors, nature=nature).settled()

    def reciprocal(self) -> Value:
        if not self.sign():
            raise Malformed("division-by-zero", f"division by {show(self)}, which is 0")
        return Real("inverse", self, nature=self.nature)

    def compare(self, other: Value) -> int:
        if self is other:
            return 0
        nature = _combined(self, other)
        return Real("sum", self, -other, nature=nature).sign()

    def __eq__(self, other: object) -> bool:
        if not is_real(other):
            return NotImplemented
        return _combined(self, other) != "transcendental" and self.compare(other) == 0

    def __hash__(self) -> int:
        if self._hash is None:
            exact = self.as_rational()
            self._hash = hash(self.leading_digits() if exact is None else exact)
        return self._hash

    def as_rational(self) -> int | Fraction | None:
        """The rational that this equals, or None if it is proved irrational."""
        if self.nature == "transcendental":
            return None
        if self.nature == "unknown":
            raise Undecided(
                "unproved",
                f"{show(self)} cannot be a member or a key: it is not known if it is rational",
                "keep such numbers in a list, and compare them with == or <",
            )
        from certlang.algebra.separation import denominator_bits

        size = denominator_bits(self)
        precision = 2 * size + 4  # two fractions with such denominators lie further apart
        low, _ = self.enclosure(precision)
        charge(
            300 * size + 30 * gcd_steps(precision, size) + divide_steps(low.bit_length(), size),
            _WHAT,
        )
        candidate = rational(Fraction(low, 1 << precision).limit_denominator(1 << size))
        return candidate if self.compare(candidate) == 0 else None

    def __repr__(self) -> str:
        if self.length > _LONGEST_PRINTED:
            return f"about {_intervals().approximately(self._bounds(_FIRST_BITS))}"
        charge(1000 + sum(map(printing_steps, self.operands)), _WHAT)
        texts = [number_text(x) for x in self.operands]
        grouped = [f"({text})" if " " in text or "/" in text else text for text in texts]
        match self.operation:
            case "sum":
                return " + ".join(texts).replace("+ -", "- ")
            case "product":
                return f"-{grouped[1]}" if texts[0] == "-1" else "*".join(grouped)
            case "inverse":
                return f"1/({texts[0]})"
            case "root":
                return (
                    f"sqrt({texts[0]})" if self.detail == 2 else f"({texts[0]})^(1/{self.detail})"
                )
            case "pi" | "cos_pi":
                top, bottom = map(number_text, self.detail.as_integer_ratio())
                angle = {"1": "pi", "-1": "-pi"}.get(top, f"{top}*pi") + f"/{bottom}" * (
                    bottom != "1"
                )
                return angle if self.operation == "pi" else f"cos({angle})"
        return f"{self.operation}({texts[0]})"


def multiple_of_pi(turns: int | Fraction) -> Value:
    return Real("pi", detail=turns, nature="transcendental") if turns else 0


def nature_of(value: Value) -> Nature:
    return value.nature if isinstance(value, Real) else "algebraic"


def _combined(left: Value, right: Value) -> Nature:
    """The nature of a sum, or of a product of numbers that are not 0."""
    one, other = sorted((nature_of(left), nature_of(right)))
    return other if one == "algebraic" else "unknown"


def _is_clearly_nonzero(value: Value) -> bool:
    if not isinstance(value, Real) or value.nature == "transcendental":
        return True
    return bool((interval := value._bounds(_FIRST_BITS)) and _intervals().sign(interval))


@cache
def _intervals() -> ModuleType:
    with off_the_clock():
        from certlang.algebra import intervals
    return intervals


def _is_identity(value: Real) -> bool:
    with off_the_clock():
        from certlang.algebra.identities import is_zero
    return is_zero(value)
