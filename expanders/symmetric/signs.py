"""`signs(X, code)`: each point with every change of signs, or with those that a code gives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from certlang.algebra.modular import widened
from certlang.expanders import base, binary, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.operands import operand, point_or_points
from certlang.expanders.sets.product import Product
from certlang.expanders.spellings import read_from
from certlang.expanders.symmetric.arrangements import Arrangements
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_WHAT = "changing signs"


class Shell(NamedTuple):
    """The points that are `magnitudes` with signs changed on a leader plus a word of the span.

    Words are integers in which bit i is coordinate i, and lie within the `support`, where a change
    of sign changes the point. The basis is independent, and the leaders lie in different cosets.
    """

    magnitudes: Array
    support: int
    basis: list[int]
    leaders: list[int]

    @property
    def size(self) -> int:
        return len(self.leaders) << len(self.basis)


class Signs(Expander):
    kind = "a set of signed points"

    def __init__(self, source: Form, code: Form | None = None) -> None:
        self.source = source
        self.code = code
        self.made_of([source] if code is None else [source, code])
        if code is not None:
            _check_code(source, code)

    def definition(self) -> Hashable | None:
        return tuple(map(base.signature, self.parts))

    def is_empty(self) -> bool:
        return any(map(base.is_empty, self.parts))

    @cached_property
    def _split(self) -> tuple[Points, Array, Array]:
        """The distinct magnitudes; and for each source point, its row there and its signs."""
        points = self.source.points()
        magnitudes, negative = _magnitudes(points)
        charge(layout.CALL_STEPS + 100 * len(negative), _WHAT)
        keys = arrays.row_keys(magnitudes.array)
        _, firsts, shell_of = np.unique(keys, return_index=True, return_inverse=True)
        return layout.chosen(magnitudes, firsts), shell_of, negative

    @cached_property
    def shells(self) -> list[Shell]:
        """The form as disjoint shells, one for each pattern of magnitudes."""
        if self.is_empty():
            return []
        magnitudes, shell_of, negative = self._split
        width = magnitudes.width
        movable = magnitudes.array != _negated(magnitudes)
        supports = binary.packed(movable)
        hold(len(supports) * 500, _WHAT)
        if self.code is None:
            charge(1500 * len(supports) + binary.step_cost(width) * int(movable.sum()), _WHAT)
            hold((40 + width // 7) * int(movable.sum()), _WHAT)
            return [
                Shell(row, support, [1 << i for i in np.flatnonzero(moves).tolist()], [0])
                for row, support, moves in zip(magnitudes.array, supports, movable, strict=True)
            ]
        rows, words = code_cosets(self.code)
        given = defaultdict(list)
        for index, word in zip(shell_of.tolist(), binary.packed(negative), strict=True):
            given[index].append(word)
        bases: dict[int, list[int]] = {}
        shells = []
        for index, support in enumerate(supports):
            if support not in bases:
                bases[support] = binary.independent((row & support for row in rows), width)
            basis, count = bases[support], len(given[index]) * len(words)
            charge(1000 + count * binary.step_cost(width) * (3 + len(basis)), _WHAT)
            hold(count * (80 + width // 7), _WHAT)
            pairs = product(given[index], words)
            leaders = {binary.remainder((own ^ word) & support, basis) for own, word in pairs}
            shells.append(Shell(magnitudes.array[index], support, basis, sorted(leaders)))
        return shells

    @cached_property
    def _patterns(self) -> Arrangements | None:
        """Plain numbers only: every arrangement of the magnitudes that occur."""
        source = self.source
        points = source.patterns if isinstance(source, Arrangements) else source.points()
        return None if any(points.fields) else Arrangements(_magnitudes(points)[0])

    @property
    def _is_symmetric(self) -> bool:
        """Whether every signed permutation keeps it, so that its patterns say all."""
        arranged = self.code is None and isinstance(self.source, Arrangements)
        return arranged and self._patterns is not None

    def measure(self) -> Shape | None:
        if self.is_empty():
            return None
        outline = base.filled_shape(self.source)
        orders = [field.order - 1 for field in outline.fields if field]
        high = max(outline.high, -outline.low, *orders)
        return outline._replace(low=-high if None in outline.fields else 0, high=high)

    def count(self) -> int:
        if self._is_symmetric and self._patterns is not None:
            weights = (self._patterns.patterns.array != 0).sum(axis=1).tolist()
            return sum(n << w for n, w in zip(self._patterns.pattern_sizes, weights, strict=True))
        return sum(shell.size for shell in self.shells)

    def overlap(self, other: Form) -> int | None:
        other = Signs(other) if isinstance(other, Arrangements) else other  # which holds it
        if not isinstance(other, Signs) or self._patterns is None or other._patterns is None:
            return None
        return 0 if self._patterns.overlap(other._patterns) == 0 else None

    def holds(self, points: Points) -> Array:
        outline = base.filled_shape(self)
        if outline.fields != {None} or base.filled_shape(points).fields != {None}:
            return super().holds(points)
        magnitudes, negative = _magnitudes(points)
        if self._is_symmetric and self._patterns is not None:
            return base.holds(self._patterns, magnitudes)
        known = self._split[0]
        keys = arrays.row_keys(layout.stack([known, magnitudes]).array).tolist()
        charge(200 * len(keys), _WHAT)
        shell_at = dict(zip(keys, self.shells, strict=False))
        inside = np.zeros(len(negative), bool)
        for index, word in enumerate(binary.packed(negative)):
            if shell := shell_at.get(keys[len(known.array) + index]):
                charge(binary.step_cost(known.width) * len(shell.basis) + 300, _WHAT)
                charge(30 * len(shell.leaders), _WHAT)
                inside[index] = binary.remainder(word, shell.basis) in shell.leaders
        return inside

    def some_member(self) -> tuple[Value, ...]:
        return base.some_member(self.source) if self.code is None else super().some_member()

    def expand(self) -> Points:
        return self.list_pieces("listing signed points")

    def pieces(self) -> Iterator[Points]:
        if self.is_empty():
            return
        magnitudes = self._split[0]
        most = layout.block_rows(magnitudes.width)
        by_rank: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for index, shell in enumerate(self.shells):
            by_rank[len(shell.basis)] += [(index, leader) for leader in shell.leaders]
        for rank, cosets in by_rank.items():
            inner = min(rank, most.bit_length() - 1)  # rows of the basis that run free in a piece
            step = most >> inner
            for start in range(0, len(cosets), step):
                part = cosets[start : start + step]
                points = layout.chosen(magnitudes, np.array([index for index, _ in part]))
                for choice in range(1 << (rank - inner)):
                    yield self._signed(points, part, inner, choice)

    def _signed(
        self, points: Points, cosets: list[tuple[int, int]], inner: int, choice: int
    ) -> Points:
        """The first `inner` rows of each basis run free, and `choice` picks among the others."""
        count, width = points.array.shape
        layout.charge_rows(count << inner, width, _WHAT, 6)
        words = []
        for index, leader in cosets:
            basis = self.shells[index].basis
            for place, row in enumerate(basis[inner:]):
                leader ^= row * (choice >> place & 1)
            words += [leader, *basis[:inner]]
        rows = binary.unpacked(words, width).reshape(count, inner + 1, width)
        flips = np.empty((count, 1 << inner, width), bool)
        flips[:, 0] = rows[:, 0]
        for place in range(inner):
            half = 1 << place
            np.bitwise_xor(flips[:, :half], rows[:, place + 1, None], out=flips[:, half : 2 * half])
        array = np.where(flips, _negated(points)[:, None], points.array[:, None])
        return Points(layout.exact(array.reshape(count << inner, width)), points.fields)


def _negated(points: Points) -> Array:
    array = points.array
    layout.charge_rows(len(array), points.width, _WHAT, 500 if array.dtype == object else 4)
    if array.dtype != object:
        array = widened(array, 1 - int(array.min(initial=0)))
    negated = -array
    for field in filter(None, dict.fromkeys(points.fields)):
        among = [each == field for each in points.fields]
        negated[:, among] = field.negative(array[:, among])
    return negated


def _magnitudes(points: Points) -> tuple[Points, Array]:
    """Each entry made positive, or the lesser of an element and its negative; and which changed."""
    array, negated = points.array, _negated(points)
    negative = np.asarray(array < 0, bool)
    in_field = np.array([field is not None for field in points.fields], bool)
    negative[:, in_field] = negated[:, in_field] < array[:, in_field]
    return Points(np.where(negative, negated, array), points.fields), negative


def _check_code(source: Form, code: Form) -> None:
    words, points = base.shape(code), base.shape(source)
    if words is None or points is None:
        return
    if words.width != points.width:
        raise Malformed(
            "wrong-length",
            f"the words of the sign code have {counted(words.width, 'bit')}, "
            f"but the points have {counted(points.width, 'coordinate')}",
            "a word has a bit for every coordinate, zeros included",
        )
    stray = base.stray_entry(code, 0, 1)
    if stray is not None:  # hypothesis
        message = f"the sign code must be binary, but it holds {show(stray)}"
        raise Malformed("bad-symbol", message, "in a word of the code, 1 negates and 0 keeps")


def code_cosets(code: Form) -> tuple[list[int], list[int]]:
    """A code as the rows of a linear code, and the leaders of some of its cosets."""
    width = base.filled_shape(code).width
    if getattr(code, "modulus", None) == 2:
        return binary.packed(code.basis), [0]  # type: ignore[attr-defined]
    if isinstance(code, Product):
        layout.charge_rows(width, width // 8, _WHAT, 20)
        rows, words, start = [], [0], 0
        for form, power in code.factors:
            (part_rows, part_words), step = code_cosets(form), base.filled_shape(form).width
            for _ in range(power if step else 0):
                layout.charge_rows(len(words) * len(part_words), 10 + width // 60, _WHAT, 10)
                rows += [row << start for row in part_rows]
                words = [word | part << start for word in words for part in part_words]
                start += step
        return rows, words
    words = binary.packed(code.points().array != 0)
    if len(words).bit_count() == 1:
        rows = binary.independent((word ^ words[0] for word in words), width)
        if 1 << len(rows) == len(words):  # suffices
            return rows, words[:1]
    return [], words


def signs(points: Value, code: Value = None) -> Form:
    form = Signs(point_or_points(points), None if code is None else operand(code))
    return read_from(form, points)
