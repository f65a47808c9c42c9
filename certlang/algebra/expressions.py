"""A real number as the operations that made it: its parts, its bounds and its text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, Self

from certlang.algebra import intervals
from certlang.algebra.intervals import Ball, Precision
from certlang.algebra.irrationals import LONGEST_PRINTED, Bounded
from certlang.runtime.budget import charge, current, hold
from certlang.runtime.errors import Undecided
from certlang.values.text import number_text, printing_steps, show
from certlang.values.types import Value

Nature = Literal["algebraic", "transcendental", "unknown"]
Step = tuple[str, list[Value], Value, Nature]

FIRST_BITS = 256
MOST_BITS = 1 << 20
_WHAT = "arithmetic with real numbers"


class Expression(Bounded):
    """An operation on other exact numbers.

    The operations are `sum`, `product`, `inverse`, `exp`, `log`, `sin` and `cos`; `root`, whose
    `detail` is the degree; `pi` and `cos_pi`, which are q*pi and cos(q*pi) for q in `detail`; and
    `maximum`, whose `detail` is a `Maximum`. The operand of `root` or `log` is positive.
    """

    __slots__ = (
        "_ball",
        "_hash",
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
        budget = current()
        budget.charge(2500 + 300 * len(operands), _WHAT)
        budget.hold(600 + 8 * len(operands), _WHAT)
        self.operation = operation
        self.operands = operands
        self.detail = detail
        self.nature = nature  # what is proved of it
        self.length: int = min(1 + sum([getattr(x, "length", 1) for x in operands]), 1 << 60)
        if operation == "maximum":  # it has no formula
            self.length += LONGEST_PRINTED
        self._precision = 0
        self._ball: Ball = None
        self._hash: int | None = None

    def parts(self, precision: int | None = None) -> Iterator[Expression]:
        """Each distinct part once, after its operands. Sums may be too deep for recursion.

        With a precision, the parts that are bounded so finely already are left out.
        """
        seen: set[int] = set()
        pending = [(self, False)]
        while pending:
            charge(400, _WHAT)
            part, is_ready = pending.pop()
            if is_ready:
                yield part
            elif id(part) not in seen and (precision is None or part._lacks(precision)):
                seen.add(id(part))
                pending.append((part, True))
                pending += [(x, False) for x in part.operands if isinstance(x, Expression)]

    def _lacks(self, precision: int) -> bool:
        return self._precision < precision and self.operation != "pi"

    def ball(self, precision: int) -> Ball:
        if self._precision >= precision:
            return self._ball
        with Precision(precision):
            if self.operation == "pi":  # it may outlive the check, so it keeps nothing
                return intervals.apply("pi", [], self.detail, precision)
            is_deep = any(isinstance(x, Expression) and x._lacks(precision) for x in self.operands)
            for part in self.parts(precision) if is_deep else (self,):
                operands = [
                    x.ball(precision)
                    if isinstance(x, Expression)
                    else intervals.of_exact(x, precision)
                    for x in part.operands
                ]
                hold(precision // 4, _WHAT)
                part._ball = intervals.apply(part.operation, operands, part.detail, precision)
                part._precision = precision
        return self._ball

    def enclosure(self, bits: int) -> tuple[int, int]:
        precision = FIRST_BITS
        while precision <= MOST_BITS:
            if precision > bits and (ball := self.ball(precision)).is_finite():
                if intervals.magnitude(ball.rad()) < -bits - 1:
                    return intervals.scaled(ball, bits)
                if intervals.sign(ball) and intervals.magnitude(ball) > MOST_BITS:
                    break
            precision *= 2
        raise Undecided("real-size", f"{show(self)} would be needed to over 300,000 digits")

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """A flat list, in which an operand that is a part stands as a tuple of its place."""
        places: dict[int, int] = {}
        steps: list[Step] = []
        for part in self.parts():
            operands = [(places[id(x)],) if id(x) in places else x for x in part.operands]
            places[id(part)] = len(steps)
            steps.append((part.operation, operands, part.detail, part.nature))
        return self._from_steps, (steps,)

    @classmethod
    def _from_steps(cls, steps: list[Step]) -> Self:
        parts: list[Self] = []
        for operation, given, detail, nature in steps:
            operands = (parts[x[0]] if isinstance(x, tuple) else x for x in given)
            parts.append(cls(operation, *operands, detail=detail, nature=nature))
        return parts[-1]

    def __repr__(self) -> str:
        if self.length > LONGEST_PRINTED:
            ball = self.ball(FIRST_BITS)
            is_known = intervals.sign(ball) and abs(intervals.magnitude(ball)) < MOST_BITS
            return f"about {ball.str(12, radius=False) if is_known else '?'}"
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
                angle = {"1": "pi", "-1": "-pi"}.get(top, f"{top}*pi")
                angle += f"/{bottom}" if bottom != "1" else ""
                return angle if self.operation == "pi" else f"cos({angle})"
        return f"{self.operation}({texts[0]})"


def nature_of(value: Value) -> Nature:
    return value.nature if isinstance(value, Expression) else "algebraic"
