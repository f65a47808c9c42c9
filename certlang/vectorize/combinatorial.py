"""`zip`, `enumerate`, `product`, `permutations` and `combinations`, found by their places.

A factor is the same for all rows, or each row has its own. Its size may then be a column.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import reduce
from math import comb, perm

import numpy as np

from certlang.interpreter.engine import sequence
from certlang.interpreter.operators import add, multiply, subtract
from certlang.interpreter.wide import Replay, Wide
from certlang.runtime.budget import charge
from certlang.values.packed import LARGEST
from certlang.values.types import Array, Stream, Value
from certlang.vectorize.columns import filled, lifted, operate
from certlang.vectorize.numbering import mixed_digits
from certlang.vectorize.progressions import Progression, WideRange, spread_over
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Selection,
    Source,
    counting,
    dtype_for,
    selected,
)

_WIDEST = 256  # numbers in a tuple
_MANY = 4096  # combinations, from which consecutive ones are quicker to make than to find


class Tuples(Source):
    """Tuples with an entry from each factor; `choices` gives the places of those entries."""

    def __init__(self, factors: Sequence[Source], size: Value) -> None:
        self.factors, self.size = factors, size
        self.width = sum(factor.width for factor in factors)
        if not 0 < self.width <= _WIDEST or not lifted(size).high:
            raise Replay

    def choices(self, places: Column) -> Sequence[Column]:
        raise NotImplementedError

    def at(self, places: Column) -> Value:
        pairs = zip(self.factors, self.choices(places), strict=True)
        return Bundle(tuple, [factor.at(choice) for factor, choice in pairs])

    def item(self, place: int) -> Value:
        if type(self.size) is not int:
            return self.at(filled(place, self.size.rows))
        pairs = zip(self.factors, self.choices(counting(place, place + 1)), strict=True)
        return sequence(tuple, [factor.item(int(choice.data[0])) for factor, choice in pairs])

    def take(self, selection: Selection) -> Tuples:
        part, taken = copy(self), {id(f): f for f in self.factors}
        taken = {key: factor.take(selection) for key, factor in taken.items()}
        part.factors = [taken[id(factor)] for factor in self.factors]
        (part.size,) = selected([self.size], selection)
        return part


class Zip(Tuples):
    def __init__(self, factors: Sequence[Source]) -> None:
        super().__init__(factors, reduce(_smaller, (factor.size for factor in factors)))

    def choices(self, places: Column) -> Sequence[Column]:
        return [places] * len(self.factors)

    def item(self, place: int) -> Value:
        return sequence(tuple, [factor.item(place) for factor in self.factors])


def _smaller(a: Value, b: Value) -> Value:
    return min(a, b) if type(a) is int is type(b) else operate("min", a, b)


class _Product(Tuples):
    def __init__(self, factors: Sequence[Source]) -> None:
        super().__init__(factors, reduce(multiply, (factor.size for factor in factors), 1))

    def choices(self, places: Column) -> Sequence[Column]:
        sizes = [factor.size for factor in self.factors]
        if type(self.size) is int:
            return mixed_digits(places, sizes)
        digits = []
        for size in reversed(sizes):
            digits.append(operate("%", places, size))
            places = operate("//", places, size)
        return digits[::-1]


class _Permutations(Tuples):
    def __init__(self, factor: Source, length: int) -> None:
        if type(factor.size) is not int:
            factor.size.tighten()
        self.count = lifted(factor.size).high
        if lifted(factor.size).low != self.count:
            raise Replay
        super().__init__([factor] * length, perm(self.count, length))

    def choices(self, places: Column) -> Sequence[Column]:
        count, length = self.count, len(self.factors)
        ranks = mixed_digits(places, range(count, count - length, -1))
        digits = [rank.data.astype(dtype_for(0, count)) for rank in ranks]
        charge(length * length * (CALL_STEPS + places.rows) // 2, WHAT)
        # A digit counts among the members that are left, so it skips each one taken before it.
        for earlier in reversed(range(length - 1)):
            for later in digits[earlier + 1 :]:
                later += later >= digits[earlier]
        return [Column(digit, places.rows, int, 0, count - 1) for digit in digits]


class _Combinations(Tuples):
    def __init__(self, factor: Source, length: int, repeats: bool) -> None:
        self.repeats, self.extra = repeats, (length - 1) * repeats
        self.most = lifted(factor.size).high
        count = self.most + self.extra
        if count > 1 << 20 or not 0 < comb(count, length) < LARGEST:
            raise Replay
        charge(length * (CALL_STEPS + 5 * count), WHAT)
        # binomials[k][j] is comb(k + j, k + 1), for as many j as can occur.
        self.binomials = [np.arange(count - length + 2)]
        while len(self.binomials) < length:
            self.binomials.append(np.cumsum(self.binomials[-1]))
        size: Value = comb(count, length)
        if type(factor.size) is not int:
            places = operate("max", operate("+", factor.size, self.extra - length + 1), 0)
            size = Column(self.binomials[-1].take(places.indices), places.rows, int, 0, size)
        super().__init__([factor] * length, size)

    def choices(self, places: Column) -> Sequence[Column]:
        length, choices = len(self.factors), []
        charge(length * (3 * CALL_STEPS + 12 * places.rows), WHAT)
        # Counted from the end, a combination is a sum of binomials of its mirrored members.
        rest: Array = lifted(self.size).data - 1 - places.data.astype(np.int64)
        top = lifted(self.factors[0].size).data.astype(np.int64) + (self.extra - length)
        for place, binomials in enumerate(reversed(self.binomials)):
            found = rest
            if place < length - 1:
                found = binomials.searchsorted(rest, "right") - 1
                rest = rest - binomials.take(found)
            choice = top + (0 if self.repeats else place) - found
            choices.append(Column(choice, places.rows, int, 0, self.most - 1))
        return choices

    def runs(self, first: int) -> Iterator[tuple[Value, int]]:
        """Each shorter combination is followed by every later member."""
        factor, length = self.factors[0], len(self.factors)
        if self.size < _MANY or length == 1:
            yield from super().runs(first)
            return
        skip, most = 1 - self.repeats, self.chunk_rows()
        heads = _Combinations(Progression(0, 1, self.most - skip), length - 1, self.repeats)
        for head, rows in heads.runs(max(first * heads.size // self.size, 1)):
            start = add(head.items[-1], skip)
            later = WideRange(start, 1, subtract(self.most, start))
            members = [factor.at(place) for place in head.items]
            for before, last, count in spread_over(members, rows, later, most):
                yield Bundle(tuple, [*before, factor.at(last)]), count


class WideTuples(Source, Wide):
    """Such tuples as a generator for each row."""

    cls = Stream

    def __init__(self, tuples: Tuples, rows: int) -> None:
        self.tuples, self.rows, self.size, self.width = tuples, rows, tuples.size, tuples.width

    def at(self, places: Column) -> Value:
        return self.tuples.at(places)

    def item(self, place: int) -> Value:
        return self.tuples.item(place)

    def take(self, selection: Selection) -> WideTuples:
        return WideTuples(self.tuples.take(selection), selection.rows)


def tuples_of(name: str, factors: Sequence[Source], numbers: Mapping[str, Value]) -> Tuples:
    """What the built-in of this name gives. `numbers` are its other arguments, by name."""
    if not factors or any(type(number) is not int for number in numbers.values()):
        raise Replay
    if name == "zip":
        return Zip(factors)
    if name == "enumerate":
        return Zip([Progression(numbers["start"], 1, lifted(factors[0].size).high), factors[0]])
    length = numbers["repeat" if name == "product" else "r"]
    if not 0 < length <= 62 or length * len(factors) > _WIDEST:
        raise Replay
    if name == "product":
        return _Product([*factors] * length)
    if name == "permutations":
        return _Permutations(factors[0], length)
    return _Combinations(factors[0], length, repeats=name != "combinations")
