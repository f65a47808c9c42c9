"""Vectors and matrices. The operators on their entries are handed in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from certlang.interpreter.arithmetic import PYTHON, mismatch
from certlang.interpreter.engine import sequence
from certlang.interpreter.wide import Wide, WideNumber, WideSequence, class_of, entries
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import listed
from certlang.values.text import show
from certlang.values.types import Collection, Packed, Stream, Value, Vec, kind_of

Operator = Callable[[Value, Value], Value]
SMALL_CASES = frozenset(
    [(symbol, *pair) for symbol in "+-@" for pair in ((Vec, Vec), (Vec, tuple), (tuple, Vec))]
    + [("*", int, Vec), ("*", Vec, int), ("%", Vec, int), ("@", tuple, tuple)]
)
_SEQUENCES = (tuple, list, WideSequence)
_CONTAINERS = (tuple, list, str, dict, frozenset, range, Stream, Packed, Collection, Wide)


def is_container(kind: type) -> bool:
    return kind is not int and not issubclass(kind, WideNumber) and issubclass(kind, _CONTAINERS)


def on_small_vectors(symbol: str, a: Value, b: Value) -> Value:
    """A short cut for short vectors of small integers. None leaves the rest to the full rules."""
    left = (a,) * len(b) if type(a) is int else a
    right = (b,) * len(a) if type(b) is int else b
    try:
        if not 0 < len(left) == len(right) < 64 or sum(map(int.bit_length, left + right)) > 2000:
            return None
        charge(1500 + 100 * len(left), "vector arithmetic")
        if symbol == "@":
            return sum(map(PYTHON["*"], left, right))
        return Vec(map(PYTHON[symbol], left, right))
    except (TypeError, ZeroDivisionError):
        return None


def _entries(value: Value) -> Sequence[Value] | None:
    """Those of a value that can stand for a vector; None for a single number."""
    if isinstance(value, _SEQUENCES):
        return entries(value)
    return listed(value) if isinstance(value, (range, Stream)) else None


def entrywise(symbol: str, a: Value, b: Value, operator: Operator) -> Value:
    left, right = _entries(a), _entries(b)
    scalars = [value for value, items in ((a, left), (b, right)) if items is None]
    if any(is_container(type(value)) for value in scalars):
        raise mismatch(symbol, a, b)
    allowed = ("+", "-", "*", "/", "//", "%") if right is None else ("+", "-", "*")
    if symbol not in (allowed if scalars else ("+", "-")):
        raise mismatch(symbol, a, b)
    left = [a] * len(right or ()) if left is None else left
    right = [b] * len(left) if right is None else right
    _require_one_length(symbol, left, right)
    charge(1500 + 200 * len(left), "vector arithmetic")
    if any(is_container(kind) for kind in {*map(type, left), *map(type, right)}):
        left, right = list(map(_as_row, left)), list(map(_as_row, right))
    hold(32 * len(left), "vector arithmetic")
    return sequence(Vec, list(map(operator, left, right)))


def _as_row(entry: Value) -> Value:
    """A sequence inside a vector is a vector, and anything else must be a number."""
    if isinstance(entry, _SEQUENCES):
        return entry if class_of(entry) is Vec else sequence(Vec, entries(entry))
    if is_container(type(entry)):
        raise Malformed("wrong-type", f"a vector holds {show(entry)}, which is {kind_of(entry)}")
    return entry


def _require_one_length(symbol: str, left: Sequence[Value], right: Sequence[Value]) -> None:
    if len(left) != len(right):
        raise Malformed(
            "mixed-lengths",
            f"`{symbol}` needs vectors of one length, but these have {len(left)} and {len(right)}",
            "to join vectors end to end, write (*u, *v)" if symbol == "+" else None,
        )


def matrix_product(a: Value, b: Value, operators: Mapping[str, Operator]) -> Value:
    """`a @ b`, of vectors or matrices."""
    left, right = _entries(a), _entries(b)
    if left is None or right is None:
        raise mismatch("@", a, b)
    if right and isinstance(right[0], _SEQUENCES):
        charge(500 * len(right), "a matrix product")
        rows = [_entries(row) or () for row in right]
        for row in rows:
            _require_one_length("@", rows[0], row)
        charge(40 * len(rows) * len(rows[0]), "a matrix product")
        reserve(8 * len(rows) * len(rows[0]), "a matrix product")
        transposed = list(zip(*rows, strict=True))

        def times(row: Sequence[Value]) -> Value:
            _require_one_length("@", row, right)
            return sequence(Vec, [_dot(row, column, operators) for column in transposed])
    else:

        def times(row: Sequence[Value]) -> Value:
            return _dot(row, right, operators)

    if left and isinstance(left[0], _SEQUENCES):
        return sequence(Vec, [times(_entries(row) or ()) for row in left])
    return times(left)


def _dot(left: Sequence[Value], right: Sequence[Value], operators: Mapping[str, Operator]) -> Value:
    _require_one_length("@", left, right)
    charge(1000 + 100 * len(left), "a dot product")
    try:
        if sum(map(int.bit_length, (*left, *right))) < 100 * len(left) < 100_000:
            return sum(map(int.__mul__, left, right))
    except TypeError:
        if any(is_container(kind) for kind in {*map(type, left), *map(type, right)}):
            raise mismatch("@", left, right) from None
    charge(250 * len(left), "a dot product")
    return reduce(operators["+"], map(operators["*"], left, right)) if left else 0
