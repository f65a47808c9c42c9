"""Products of matrices on BLAS, wherever floats hold every partial sum exactly.

A sum of products of integers is exact in floats, in any order, if the sum of their sizes fits the
mantissa. Dot products of long vectors, and any sum over `zip(u, v)` with a small alphabet, are
entries of such a product when the vectors are members of tables.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Stop
from certlang.values.packed import Layout, PackedRows, unpacked, width_of
from certlang.values.types import Array, Value, Vec
from certlang.vectorize.bounds import magnitude
from certlang.vectorize.columns import filled, in_field
from certlang.vectorize.combinatorial import WideTuples, Zip
from certlang.vectorize.nested_loops import InnerLoop, filtered
from certlang.vectorize.sources import Entries
from certlang.vectorize.tables import SEQUENCES, Gathered, Table
from certlang.vectorize.tabulating import table_of
from certlang.vectorize.wide import CALL_STEPS, WHAT, Bundle, Column, column_of, counting

_SHORTEST = 8  # vectors that are shorter are multiplied entry by entry
_LEAST_WORK = 1 << 14  # rows times length
_LARGEST_ALPHABET = 16
_MOST_WASTE = 32  # entries of a product that are found for each one that is wanted
_SLAB = 1 << 20  # entries that are gathered at a time


def _float_type(largest_sum: int) -> Any:
    if largest_sum > 1 << 53:
        raise Replay
    return np.float32 if largest_sum <= 1 << 24 else np.float64


def _kept(table: Table, key: Any, entries: int, make: Callable[[], Array]) -> Array:
    if (found := table.derived.get(key)) is None:
        charge(3 * CALL_STEPS + 3 * entries, WHAT)
        reserve(16 * entries, WHAT)
        if len(table.derived) > 8:
            table.derived.clear()
        found = table.derived[key] = make()
    return found


def _floats(table: Table, dtype: Any) -> Array:
    return _kept(table, dtype, table.flat.rows, lambda: table.array.astype(dtype))


def _product(left: Array, right: Array) -> Array:
    """Each row of one times each row of the other."""
    entries = len(left) * len(right)
    charge(2 * CALL_STEPS + entries * (2 + left.shape[1] * left.itemsize // 128), WHAT)
    reserve(16 * entries, WHAT)
    return left @ right.T


def _row_products(
    table: Table, left: Array, i: Column, right: Array, j: Column, bound: int
) -> Column:
    """Row i of one times row j of the other, for each row of the columns."""
    for places in (i, j):
        places.tighten()
    block = table.derived.get("block")
    if not (block and block.left is left and block.right is right and block.holds(i, j)):
        block = table.derived["block"] = _block(left, i, right, j)
    if block is None:
        charge(i.rows * (10 + left.shape[1]), WHAT)
        step = max(_SLAB // left.shape[1], 1)
        slabs = (slice(start, start + step) for start in range(0, i.rows, step))
        found = np.concatenate([np.vecdot(left[i.indices[s]], right[j.indices[s]]) for s in slabs])
    else:
        charge(3 * CALL_STEPS + 3 * i.rows, WHAT)
        across = len(block.others)
        offsets = i.data.astype(np.intp)
        offsets *= across
        offsets += j.data
        offsets -= block.rows.start * across + block.others.start
        found = block.entries.reshape(-1).take(offsets)
    dtype = np.int32 if bound < 1 << 31 else np.int64
    return Column(found.astype(dtype), i.rows, int, -bound, bound)


class _Block(NamedTuple):
    """Some rows of one matrix times some of another."""

    left: Array
    right: Array
    rows: range
    others: range
    entries: Array

    def holds(self, i: Column, j: Column) -> bool:
        ends = (i.low, self.rows), (i.high, self.rows), (j.low, self.others), (j.high, self.others)
        return all(end in places for end, places in ends)


def _block(left: Array, i: Column, right: Array, j: Column) -> _Block | None:
    """BLAS is quick only on large blocks, so this reaches on to the rows of later chunks."""
    rows, others = range(i.low, i.high + 1), range(j.low, j.high + 1)
    if len(rows) * len(others) > _MOST_WASTE * i.rows:
        return None
    if len(left) * len(right) <= min(_SLAB, _MOST_WASTE * i.rows):
        return _Block(left, right, range(len(left)), range(len(right)), _product(left, right))
    ahead = min(_SLAB // len(others), left.shape[1] // 4)
    rows = range(i.low, min(i.low + max(len(rows), ahead), len(left)))
    entries = _product(left[rows.start : rows.stop], right[j.low : j.high + 1])
    return _Block(left, right, rows, others, entries)


def _long_member(value: Value) -> tuple[Table, Column, Layout]:
    """The table, the places and the layout of one entry, if it is a long flat member of a table."""
    if not isinstance(value, Gathered) or value.places is None or not value.is_uniform:
        raise Replay
    if len(value) < _SHORTEST or value.rows * len(value) < _LEAST_WORK:
        raise Replay
    if width_of(value.parts[0]) != 1 or type(value.table.flat) is not Column:
        raise Replay
    return value.table, value.places, value.parts[0]


def dot(u: Value, v: Value) -> Column:
    """`u @ v`."""
    (left, i, sort), (right, j, other) = _long_member(u), _long_member(v)
    if sort is not int or other is not int or len(u) != len(v):
        raise Replay
    bound = len(u) * max(magnitude(left.flat), 1) * max(magnitude(right.flat), 1)  # type: ignore[arg-type]
    dtype = _float_type(bound)
    return _row_products(left, _floats(left, dtype), i, _floats(right, dtype), j, bound)


def sum_over_zip(loop: Value) -> Column:
    """`sum(f(a, b) for a, b in zip(u, v))`, from a table of f at each pair of letters.

    With s0 the first letter, f(a, b) is f(s0, b), plus [a = s] (f(s, b) - f(s0, b)) for each other
    letter s. So the sum is the dot product of a vector made from u with one made from v.
    """
    if (
        type(loop) is not InnerLoop
        or len(loop.plan.loops) > 1
        or type(loop.iterable) is not WideTuples
    ):
        raise Replay
    pairs = loop.iterable.tuples
    if type(pairs) is not Zip or not WIDE_TYPES.isdisjoint(map(type, loop.frame)):
        raise Replay
    vectors = [factor.bundle for factor in pairs.factors if type(factor) is Entries]
    if not len(vectors) == len(pairs.factors) == 2 or len(vectors[0]) != len(vectors[1]):
        raise Replay
    (left, i, sort), (right, j, other) = map(_long_member, vectors)
    letters, others = _alphabet(left), _alphabet(right)
    known = left.derived.get("terms")
    given = [loop.plan, right.flat, sort, other, *loop.frame]
    if known is None or not all(map(operator.is_, known[0], given)):
        known = left.derived["terms"] = given, _terms(loop, (sort, letters), (other, others))
    terms = known[1]
    largest = int(np.abs(terms).max()) * left.stride
    dtype, entries = _float_type(3 * largest), len(letters) * max(left.flat.rows, right.flat.rows)

    def of_left() -> Array:
        parts = [left.array == letter for letter in letters[1:].tolist()]
        return np.hstack([*parts, np.ones((left.size, 1), bool)], dtype=dtype)

    def of_right() -> Array:
        by_letter = np.zeros((len(letters), int(others[-1] - others[0]) + 1), dtype)
        by_letter[:, others - others[0]] = np.vstack([terms[:1], terms[1:] - terms[0]])
        places = right.array.astype(np.intp) - others[0]
        first, *parts = (row.take(places) for row in by_letter)
        return np.hstack([*parts, first.sum(axis=1, keepdims=True)])

    made = _kept(left, ("letters", dtype), entries, of_left)
    key = "by letter", dtype, terms.tobytes()
    return _row_products(left, made, i, _kept(right, key, entries, of_right), j, largest)


def _alphabet(table: Table) -> Array:
    flat: Any = table.flat
    if flat.high - flat.low > 1 << 16:
        raise Replay

    def make() -> Array:
        return np.flatnonzero(np.bincount(flat.indices - flat.low)) + flat.low

    letters = _kept(table, "alphabet", flat.rows, make)
    if len(letters) > _LARGEST_ALPHABET:
        raise Replay
    return letters


def _terms(loop: InnerLoop, *alphabets: tuple[Layout, Array]) -> Array:
    """The loop's element at each pair of letters, and 0 where a test fails."""
    grids = np.meshgrid(*(letters for _, letters in alphabets), indexing="ij")
    rows, first = grids[0].size, loop.plan.loops[0]
    everyone = counting(0, rows)
    pair = [
        Table(layout, column_of(grid.reshape(-1))).at(everyone)
        for (layout, _), grid in zip(alphabets, grids, strict=True)
    ]
    frame, terms = [*loop.frame, everyone], np.zeros(rows, np.int64)
    try:
        first.bind(frame, Bundle(tuple, pair))
        frame, kept = filtered(first, frame, rows)
        if kept:
            found = filled(unpacked(loop.plan.element(frame)), kept)
            if in_field(found):
                raise Replay
            terms[frame[-1].data] = found.data
    except Stop:  # perhaps at two letters that never meet
        raise Replay from None
    return terms.reshape(grids[0].shape)


def matrix_product(a: Value, b: Value) -> Value:
    """`a @ b` for two matrices of integers, or a matrix and a vector."""
    operands = []
    for value in (a, b):
        is_list = isinstance(value, (tuple, list)) or not getattr(value, "is_set", True)
        if not is_list or not len(value):
            raise Replay
        layout = (table := table_of(value)).layout
        if layout is not int and not (
            type(layout) is tuple and layout[0] in SEQUENCES and set(layout[1]) == {int}
        ):
            raise Replay
        operands.append(table)
    left, right = operands
    if (left.size if left.layout is int else left.stride) != right.size:
        raise Replay
    sizes = (max(magnitude(table.flat), 1) for table in operands)  # type: ignore[arg-type]
    dtype = _float_type(right.size * next(sizes) * next(sizes))
    rows = _floats(left, dtype).reshape(-1, right.size)
    found = _product(rows, _floats(right, dtype).T).astype(np.int64)
    if left.layout is int is right.layout:
        return int(found[0, 0])
    if left.layout is int or right.layout is int:
        return Vec(PackedRows(int, found.reshape(-1, 1)).unpacked())
    return Vec(PackedRows((Vec, (int,) * right.stride), found).unpacked())
