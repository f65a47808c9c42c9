"""`kronecker(A, B, ...)`: of squares or of multiplication triples, as the problem has it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from certlang.expanders.sequences.schemes import SchemeProduct, read_scheme
from certlang.expanders.sequences.squares import SquareProduct, Squares, read_squares
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.form import Form, Kind
from certlang.values.points import Points
from certlang.values.types import STEPS_PER_MEMBER, Value
from certlang.values.unfolded import charge_walk

Factor = TypeVar("Factor")


class Kronecker(Form):
    """The factors are kept as given, since three 3 by 3 matrices can also be read as a square."""

    kind = "a Kronecker product"
    member_kind = Kind.TABLES

    def __init__(self, factors: tuple[Value, ...]) -> None:
        self.factors = factors

    def read_factors(self, read: Callable[[Value], Factor]) -> list[Factor]:
        """Each factor as `read` takes it. One that is given many times is read once."""
        charge(3 * STEPS_PER_MEMBER * len(self.factors), "reading a Kronecker product")
        distinct = {id(factor): factor for factor in self.factors}
        known = {key: read(factor) for key, factor in distinct.items()}
        return [known[id(factor)] for factor in self.factors]

    @cached_property
    def _meaning(self) -> SquareProduct | SchemeProduct:
        """Outside an answer, the shapes of the factors must say what they are."""
        readings, faults = [], []
        for product, read in (SchemeProduct, read_scheme), (SquareProduct, read_squares):
            try:
                readings.append(product(self.read_factors(read)))  # type: ignore[arg-type]
            except Malformed as fault:
                faults.append(fault.message)
        if not readings:
            raise Malformed(
                "wrong-shape",
                "`kronecker` needs lists of squares, or lists of triples (U, V, W)",
                "as triples: {}; as squares: {}".format(*faults),
            )
        squares = readings[-1]
        if (
            len(readings) > 1
            and isinstance(squares, SquareProduct)
            and all(map(_has_latin_rows, set(squares.factors)))
        ):
            raise Malformed(
                "two-readings",
                "the factors of `kronecker` are both Latin squares and triples (U, V, W)",
                "make the product the whole answer, or write the labels as integers",
            )
        return readings[0]

    def size(self) -> int:
        return self._meaning.size()

    def expand(self) -> Points:
        return self._meaning.points()

    def __iter__(self) -> Iterator[Value]:
        return iter(self._meaning)

    def __contains__(self, value: Value) -> bool:
        charge_walk(value, "searching a Kronecker product")
        return value in iter(self)


def _has_latin_rows(squares: Squares) -> bool:
    charge(20 * squares.array.size, "reading a Kronecker product")
    return bool((np.sort(squares.array) == np.arange(squares.order)).all())


def kronecker(*factors: Value) -> Kronecker:
    """A product of products is one long product."""
    if not factors:
        raise Malformed("wrong-arguments", "`kronecker` needs at least one factor")
    charge(5 * STEPS_PER_MEMBER * len(factors), "making a Kronecker product")
    groups = [f.factors if isinstance(f, Kronecker) else (f,) for f in factors]
    count = sum(map(len, groups))
    charge(STEPS_PER_MEMBER * count, "making a Kronecker product")
    hold(8 * count, "making a Kronecker product")
    return Kronecker(tuple(factor for group in groups for factor in group))
