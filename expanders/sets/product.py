"""`A * B` and `A^k`: each point of one set followed by each point of the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from itertools import groupby
from typing import TypeAlias

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import multiply_steps, power_steps
from certlang.runtime.errors import Stop
from certlang.values.columns import Fields
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Field, Value

Run: TypeAlias = tuple[tuple[Form, int], ...]
"""Forms in a row, each with the number of its copies, which is at least 1."""

_INLINE_FACTORS = 64  # a longer right factor stays whole, or `X * A * X` would double each time


def merged(factors: Iterable[tuple[Form, int]]) -> Run:
    """The same run, with neighbouring copies of one form as a power."""
    run: list[tuple[Form, int]] = []
    for form, power in factors:
        if run and run[-1][0] is form:
            power += run.pop()[1]
        if power:
            run.append((form, power))
    charge(500 + 100 * len(run), "forming a product")
    return tuple(run)


def run_of(form: Form) -> Run:
    return form.factors if isinstance(form, Product) else ((form, 1),)


def form_of(run: Run) -> Form:
    return run[0][0] if len(run) == 1 and run[0][1] == 1 else Product(run)


def product(left: Form, right: Form) -> Product:
    if left is right:
        return power(left, 2)
    head, tail = run_of(left), run_of(right)
    tail = tail if len(tail) <= _INLINE_FACTORS else ((right, 1),)
    return Product(head[:-1] + merged(head[-1:] + tail))


def power(form: Form, exponent: int) -> Product:
    run = run_of(form)
    if len(run) == 1:
        charge(multiply_steps(run[0][1].bit_length(), exponent.bit_length()), "forming a product")
        return Product(merged([(run[0][0], run[0][1] * exponent)]))
    return Product(run if exponent == 1 or not run else merged([(form, exponent)]))


def exact_product(powers: Iterable[tuple[int, int]], what: str) -> int:
    """The product of base^exponent, charged before it is computed."""
    exponents: dict[int, int] = {}
    for number, exponent in powers:
        exponents[number] = exponents.get(number, 0) + exponent
    if exponents.get(0):
        return 0
    bits = 0
    for number, exponent in exponents.items():
        bits += (number - 1).bit_length() * exponent
    if bits >> 64:
        charge(base.BEYOND_REACH, what)  # even the price of such a power is costly to find
    charge(power_steps(bits) + len(exponents) * (200 + bits // 30), what)
    reserve(bits // 2, what)
    result = 1
    for number, exponent in exponents.items():
        result *= number**exponent if number > 1 else 1
    return result


class Product(Expander):
    """With no factors, it holds the empty point."""

    kind = "a product"
    keeps_entries = True

    def __init__(self, factors: Iterable[tuple[Form, int]]) -> None:
        self.factors: Run = tuple(factors)
        charge(4000 + 300 * len(self.factors), "forming a product")
        hold(400 + 16 * len(self.factors), "forming a product")
        self.made_of(list(dict.fromkeys(form for form, _ in self.factors)))

    def definition(self) -> Hashable | None:
        groups = groupby(self.factors, key=lambda factor: base.signature(factor[0]))
        return tuple((each, sum(power for _, power in group)) for each, group in groups)

    def is_empty(self) -> bool:
        return base.unless_empty(id, self.parts) is None

    def measure(self) -> Shape | None:
        shapes = base.unless_empty(base.filled_shape, self.parts)
        if shapes is None:
            return None
        charge(300 * len(self.factors), "measuring a form")
        width = sum(base.filled_shape(form).width * power for form, power in self.factors)
        return base.joint_shape(width, shapes)

    def count(self) -> int:
        if base.is_empty(self):
            return 0
        charge(500 * len(self.factors), "counting a product")
        return exact_product([(f.size(), k) for f, k in self.factors], "counting a product")

    def estimate(self) -> int:
        charge(800 * len(self.factors), "counting a product")
        total = 1
        for form, power in self.factors:
            total = min(total * base.bounded_power(form.bound(), power), base.BEYOND_REACH)
        return total

    def expand(self) -> Points:
        outline = base.shape(self)
        if outline is None:
            return layout.no_points()
        if self.bound() == base.BEYOND_REACH:
            layout.charge_rows(self.bound(), outline.width, "listing a product")
        listed = [(form.points(), power) for form, power in self.factors]
        rows = Product(listed).bound()
        layout.charge_rows(2 * rows, outline.width, "listing a product", 1)
        return layout.keep(_listed(listed), "listing a product")

    def pieces(self) -> Iterator[Points]:
        outline = base.shape(self)
        if outline is None:
            return
        layout.charge_rows(1, outline.width, "listing a product", 20)
        rows = layout.block_rows(outline.width)
        if self.bound() <= rows or not self.factors:
            yield self.points()
            return
        (first, power), *rest = self.factors
        if not rest and power == 1:
            yield from base.pieces(first)
            return
        if rest:
            middle = len(self.factors) // 2
            left, right = form_of(self.factors[:middle]), form_of(self.factors[middle:])
        else:
            left, right = form_of(((first, power // 2),)), form_of(((first, -(-power // 2)),))
        yield from _paired(left, right, rows)

    def holds(self, points: Points) -> Array:
        alive, start = np.arange(len(points.array)), 0
        for form, power in self.factors:
            width = base.filled_shape(form).width
            if not width or not len(alive):
                continue
            stop = start + width * power
            part = layout.chosen(layout.columns(points, start, stop), alive)
            layout.charge_rows(len(alive), stop - start, "testing membership")
            if part.fields == part.fields[:width] * power:
                copies = Points(part.array.reshape(-1, width), part.fields[:width])
                found = base.holds(form, copies).reshape(len(alive), power).all(axis=1)
            else:
                places = range(0, width * power, width)
                each = [base.holds(form, layout.columns(part, at, at + width)) for at in places]
                found = np.logical_and.reduce(each)
            alive, start = alive[found], stop
        inside = np.zeros(len(points.array), bool)
        inside[alive] = True
        return inside

    def _by_column(self, ask: Callable[[Form], Iterable[Value]]) -> list[Value]:
        layout.charge_rows(1, base.filled_shape(self).width, "writing out a point", 20)
        entries: list[Value] = []
        for form, power in self.factors:
            if part := list(ask(form)):
                entries += part * power
        return entries

    def possible_fields(self) -> frozenset[Field | None]:
        return frozenset().union(*map(base.possible_fields, self.parts))

    def column_fields(self) -> Fields:
        return tuple(self._by_column(base.column_fields))

    def some_member(self) -> tuple[Value, ...]:
        return tuple(self._by_column(base.some_member))

    def column_ranges(self) -> list[tuple[Value, Value]]:
        return self._by_column(base.column_ranges)

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form:
        try:  # a factor that is empty as written need not be so once it is rewritten
            parts = list(map(rewrite, self.parts))
        except Stop:
            if not base.is_empty(self):
                raise
            return layout.no_points()
        if base.unless_empty(id, parts) is None:
            return layout.no_points()
        rewritten = dict(zip(self.parts, parts, strict=True))
        if all(new is old for old, new in rewritten.items()):
            return self
        return Product((rewritten[form], power) for form, power in self.factors)


def _listed(factors: list[tuple[Points, int]]) -> Points:
    """The product, by halves, so that long runs of single points take no quadratic time."""
    if len(factors) > 1:
        middle = len(factors) // 2
        return layout.cartesian(_listed(factors[:middle]), _listed(factors[middle:]))
    if not factors or not factors[0][0].width:
        return Points(np.zeros((1, 0), np.int64))
    points, power = factors[0]
    if power == 1:
        return points
    half = _listed([(points, power // 2)])
    return reduce(layout.cartesian, [half] * 2 if power % 2 == 0 else [points, half, half])


def _paired(left: Form, right: Form, rows: int) -> Iterator[Points]:
    whole = right.points() if right.bound() <= rows else None
    step = 1 if whole is None else max(1, rows // len(whole.array))
    for piece in base.pieces(left):
        for start in range(0, len(piece.array), step):
            head = layout.chosen(piece, slice(start, start + step))
            for tail in base.pieces(right) if whole is None else [whole]:
                yield layout.cartesian(head, tail)
