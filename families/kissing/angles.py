"""The exact test of an angle, and the witnesses of a spherical code."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from certlang.families.coordinates import approximate, decimals, point_text
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge
from certlang.runtime.costs import bits, fraction_steps, multiply_steps
from certlang.values.text import show
from certlang.values.types import Irrational, Value

WHAT = "testing angles"


class Bound:
    """The largest cosine that is allowed.

    Cosines are compared through `x * |x|`, which keeps their order and needs no square root.
    For the bound itself that is `top / bottom`, two integers whenever it is rational.
    """

    def __init__(self, cosine: Value) -> None:
        self.cosine = cosine
        self.rounded = float(cosine)
        charge(product_steps(cosine), WHAT)
        square = cosine * abs(cosine)
        self.rational = not isinstance(square, Irrational)
        self.top: Value = square.numerator if self.rational else square
        self.bottom: int = square.denominator if self.rational else 1
        self._steps = 3 * product_steps(self.bottom)

    def is_passed(self, dot: Value, norm: Value, other_norm: Value) -> bool:
        """Whether vectors with this inner product and these squared lengths are too close."""
        charge(self._steps + 4 * (product_steps(norm) + product_steps(other_norm)), WHAT)
        return dot * abs(dot) * self.bottom > self.top * norm * other_norm


def product_steps(value: Value) -> int:
    """One product of numbers of this size. Irrational numbers charge for themselves."""
    if isinstance(value, int):
        return multiply_steps(bits(value), bits(value))
    return fraction_steps(bits(value), bits(value)) if isinstance(value, Fraction) else 0


def inner_product(left: Sequence[Value], right: Sequence[Value]) -> Value:
    charge(sum(map(product_steps, (*left, *right))), WHAT)
    return sum(x * y for x, y in zip(left, right, strict=True))


def cosine_text(dot: Value, norms: tuple[Value, Value], bound: Bound) -> str:
    """How far a cosine is above the bound, however little that is."""
    from decimal import localcontext

    square = dot * abs(dot) * (Fraction(1) / (norms[0] * norms[1]))
    with localcontext(decimals()):
        rounded, limit = approximate(square), approximate(bound.cosine)
        cosine = abs(rounded).sqrt().copy_sign(rounded)
        excess = cosine - limit
        if cosine * limit > 0:  # the difference of the squares is exact, so nothing cancels
            excess = approximate(square - bound.cosine * abs(bound.cosine)) / abs(cosine + limit)
        if excess * 10_000 < 1:
            return f"cos = {show(bound.cosine)} + {excess:.1e}"
        return f"cos = {float(cosine):.6g}, above {show(bound.cosine)}"


def too_close(
    left: Sequence[Value], right: Sequence[Value], bound: Bound, origin: str = "", **facts: Any
) -> Refutation:
    """`origin` says where the two vectors come from, as in " (entries 3 and 7)"."""
    dot = inner_product(left, right)
    norms = inner_product(left, left), inner_product(right, right)
    return Refutation(
        "angle",
        f"{point_text(left)} and {point_text(right)}{origin} are too close: "
        f"{cosine_text(dot, norms, bound)}",
        (tuple(left), tuple(right)),
        {"dot": dot, "norms": norms, "bound": bound.cosine, **facts},
        f"two vectors u and v need u @ v <= {show(bound.cosine)} * |u| * |v|",
    )


def zero_vector(width: int, origin: str = "", **facts: Any) -> Refutation:
    message = f"the answer holds the zero vector{origin}, which has no direction"
    return Refutation("zero-vector", message, ((0,) * width,), facts, "leave it out")
