"""Vectors and matrices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certlang.interpreter.builtins.arguments import charge_result, wrong_type
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate, listed, make_set
from certlang.values.points import flatten
from certlang.values.text import counted, show
from certlang.values.types import Collection, Irrational, Set, Stream, Value, Vec

_WHAT = "building a vector"
_HAS_MEMBERS = (tuple, list, range, frozenset, dict, Stream, Collection)


def _vector(items: Value) -> Vec:
    if isinstance(items, Vec):
        return items
    entries = flatten(items) if isinstance(items, str) else listed(items)
    charge_result(100 + 8 * len(entries), 8 * len(entries), _WHAT)
    return Vec(entries)


def vec(*entries: Value) -> Vec:
    """vec(a, b, ...), vec(items)

    A vector. It equals the tuple of its entries, but `+` and `-` act on each entry, and so do `*`,
    `/` and `%` by a number. `@` is the dot or matrix product. A string gives its digits.

    Example: (vec(1, 2) + vec(2..3)) % 3  #=> vec(0, 2)
    Example: vec(1, 2) @ vec("34")  #=> 11
    """
    is_collection = len(entries) == 1 and isinstance(entries[0], (str, *_HAS_MEMBERS))
    return _vector(entries[0] if is_collection else entries)


def _coordinates(name: str, point: Value) -> list[Value]:
    if not isinstance(point, (str, tuple, list, range, Stream)):
        raise wrong_type(name, "a vector", point)
    coordinates = flatten(listed(point) if isinstance(point, Stream) else point)
    charge(60 * len(coordinates), "reading a vector")
    return coordinates


def weight(v: Value) -> int:
    """weight(v)

    The number of coordinates of a point that are not 0.

    Example: weight("0120")  #=> 2
    """
    return sum(map(bool, _coordinates("weight", v)))


def support(v: Value) -> Set:
    """support(v)

    The set of places, counted from 0, at which a point is not 0.

    Example: support(vec(0, 1, 2, 0))  #=> {1, 2}
    """
    return make_set([place for place, x in enumerate(_coordinates("support", v)) if x])


def rows_of(name: str, rows: Value) -> list[Vec]:
    """The rows of a matrix, which have one length."""
    found: list[Vec] = []
    for row in iterate(rows, 400, "reading a matrix"):
        if not isinstance(row, (str, *_HAS_MEMBERS)):
            raise wrong_type(name, "rows", row, "a matrix is a list of rows: [[1, 0], [0, 1]]")
        found.append(_vector(row))
        charge(20 * len(found[-1]), "reading a matrix")
        if len(found[-1]) != len(found[0]):
            raise Malformed(
                "mixed-lengths",
                f"the first row has {counted(len(found[0]), 'entry', 'entries')}, "
                f"but the row {show(row)} has {len(found[-1])}",
            )
    return found


def matrix(rows: Value) -> Vec:
    """matrix(rows)

    A vector of vectors of one length.

    Example: vec(1, 1) @ matrix([[1, 2], [3, 4]])  #=> vec(4, 6)
    """
    return _vector(rows_of("matrix", listed(rows)))


def transpose(rows: Value) -> Vec:
    """transpose(rows)

    The matrix whose rows are the columns of this one.

    Example: transpose([[1, 2], [3, 4]])  #=> matrix([[1, 3], [2, 4]])
    """
    found = rows_of("transpose", listed(rows))
    width = len(found[0]) if found else 0
    charge_result(width * (150 + 20 * len(found)), width * (64 + 8 * len(found)), _WHAT)
    return Vec(map(Vec, zip(*found, strict=True)))


def field_of(
    name: str, rows: Sequence[Sequence[Value]], wanted: str = "a matrix of numbers"
) -> Value:
    """The field of the first element among the entries, or None. All entries must be numbers."""
    size = sum(map(len, rows))
    charge_result(150 * size, 16 * size, "reading a matrix")
    found = None
    for row in rows:
        for entry in row:
            if isinstance(entry, (int, Fraction, Irrational)):
                continue
            if not hasattr(entry, "number"):
                raise wrong_type(name, wanted, entry)
            found = entry.field if found is None else found
    return found


def rank(rows: Value) -> int:
    """rank(rows)

    The rank of a matrix: over the field of its entries if they have one, else over the reals.

    Example: [rank([[1, 2], [2, 1]]), rank(GF(3)([[1, 2], [2, 1]]))]  #=> [2, 1]
    """
    from certlang.algebra import exact, linear, maps

    found = rows_of("rank", listed(rows))
    if (over := field_of("rank", found)) is None:
        return exact.rank(found)
    numbers = [[maps.number_beside(over, entry) for entry in row] for row in found]
    return linear.rank(np.array(numbers, over.dtype), over)


def det(rows: Value) -> Value:
    """det(rows)

    The determinant of a square matrix, exactly: over the field of its entries if they have one.

    Example: det([[1, 2], [3, 1/2]])  #=> -11/2
    Example: det([[sqrt(2), 1], [1, sqrt(2)]])  #=> 1
    """
    from certlang.algebra import exact, maps

    found: exact.Matrix = rows_of("det", listed(rows))
    if found and len(found) != len(found[0]):
        shape = f"{counted(len(found), 'row')} and {counted(len(found[0]), 'column')}"
        raise Malformed("wrong-length", f"`det` takes a square matrix, but this one has {shape}")
    if (over := field_of("det", found)) is not None:
        found = [[over.element(maps.number_beside(over, x)) for x in row] for row in found]
    return exact.determinant(found)
