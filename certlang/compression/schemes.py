"""Multiplication schemes: sparse triples, their symmetries, and Kronecker products."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import prod
from string import ascii_lowercase

import numpy as np

from certlang.compression import literals
from certlang.compression.code import LOOSE, Code, call, shortest
from certlang.compression.generators import Symmetry, chosen
from certlang.compression.permutations import divisors
from certlang.compression.rows import RowSet, classes, distinct, keys, work
from certlang.compression.search import Search, ranked
from certlang.expanders.sequences.schemes import Shape, matrix_shapes
from certlang.values.types import Array, Value

_LARGEST_REPEAT = 9


def scheme(search: Search, rows: Array, shape: Shape) -> list[Code]:
    """`rows` holds U, V and W side by side, flat, in sorted order. Complex entries are pairs."""
    if rows.shape[1] == 2 * _cuts(shape)[-1]:
        spans = list(pairwise(2 * cut for cut in _cuts(shape)))
        triple = f"tuple([t[i:i + 2] for i in range(a, b, 2)] for a, b in {spans})"
        return [Code(f"[{triple} for t in ", literals.row_list(rows).named("rows"), "]")]
    plain = _triples(rows, shape)
    if rows.dtype == object or np.abs(rows).max() > 1 << 20 or len(distinct(rows)) < len(rows):
        return [plain]
    return [plain, *search.offers([_products(search, rows, shape), _orbits(search, rows, shape)])]


def _cuts(shape: Shape) -> list[int]:
    return np.cumsum([0, *map(prod, matrix_shapes(shape))]).tolist()


def _parts(rows: Array, shape: Shape) -> list[Array]:
    return np.split(rows, _cuts(shape)[1:3], axis=1)


def _triples(rows: Array, shape: Shape) -> Code:
    """A list of triples of matrices."""
    parts, shapes = _parts(rows, shape), matrix_shapes(shape)
    work(rows.size, 200)
    places = [(start, *sides) for start, sides in zip(_cuts(shape), shapes, strict=False)]
    cut = f"tuple(matrix(t[s + b*i:s + b*i + b] for i in range(a)) for s, a, b in {places})"
    options = [Code(f"[{cut} for t in ", literals.row_list(rows).named("rows"), "]")]
    is_small = rows.dtype != object and np.abs(rows).max() <= _LARGEST_REPEAT
    if is_small and max(part.shape[1] for part in parts) <= len(ascii_lowercase):
        options.append(_lettered(parts, shape))
    else:
        terms = zip(*([_cells(row) for row in part.tolist()] for part in parts), strict=True)
        listed = Code("[" + ", ".join(f"({', '.join(term)})" for term in terms) + "]", name="terms")
        matrix = "matrix([cells.get(b*i + j, 0) for j in range(b)] for i in range(a))"
        triple = f"tuple({matrix} for cells, (a, b) in zip(t, {shapes}))"
        options.append(Code(f"[{triple} for t in ", listed, "]"))
    return shortest(options)


def _cells(entries: Sequence[Value]) -> str:
    return "{" + ",".join(f"{i}:{literals.number(x)}" for i, x in enumerate(entries) if x) + "}"


def _lettered(parts: list[Array], shape: Shape) -> Code:
    """A letter adds 1 to a cell, in reading order, and its capital takes 1 away."""

    def spelled(entries: list[int]) -> str:
        pairs = zip(ascii_lowercase, entries, strict=False)
        return "".join((c if x > 0 else c.upper()) * abs(x) for c, x in pairs)

    u, v, w = parts
    w = w.reshape(len(w), shape[0], shape[2]).transpose(0, 2, 1).reshape(w.shape)
    terms = zip(*(map(spelled, part.tolist()) for part in (u, v, w)), strict=True)
    text = literals.quoted(" ".join(map(".".join, terms)))
    return call("transpose_w", call("letter_scheme", text, *map(str, shape)))


def _orbits(search: Search, rows: Array, shape: Shape) -> Iterator[Code]:
    """Under reversed indices, and for square matrices the rotation and the mirror of a triple."""
    cuts, members = _cuts(shape), RowSet(rows)
    cells = zip(cuts, cuts[1:], matrix_shapes(shape), strict=False)
    u, v, w = (np.arange(start, stop).reshape(sides) for start, stop, sides in cells)
    reversal = "tuple(matrix(row[::-1] for row in M[::-1]) for M in t)"
    maps = [([each[::-1, ::-1] for each in (u, v, w)], reversal)]
    if len(set(shape)) == 1:
        maps.append(([v, w.T, u.T], "rotate_scheme([t])[0]"))
        maps.append(([v.T, u.T, w.T], "mirror_scheme([t])[0]"))
    symmetries = []
    for sources, text in maps:
        moves = members.find(rows[:, np.concatenate([each.ravel() for each in sources])])
        if (moves >= 0).any():
            symmetries.append(Symmetry(Code("lambda t: ", text, level=LOOSE), moves))
    choice = chosen(search, symmetries, _triples(rows, shape).cost / len(rows))
    if choice is not None:
        code = call("orbit", _triples(rows[choice.seeds], shape), *choice.maps, note="orbits")
        if len(choice.rest):
            rest = _triples(rows[choice.rest], shape)
            code = Code("[*", code, ", *", rest, "]", note="exceptions")
        yield code


def _products(search: Search, rows: Array, shape: Shape) -> Iterator[Code]:
    for outer in product(*map(divisors, shape)):
        inner = tuple(side // part for side, part in zip(shape, outer, strict=True))
        if search.left > 0 and min(prod(outer), prod(inner)) > 1:
            factors = _factors(rows, shape, outer)  # type: ignore[arg-type]
            if factors is not None:
                pairs = zip(factors, (outer, inner), strict=True)
                codes = [ranked(scheme(search, distinct(f), s))[0].named() for f, s in pairs]  # type: ignore[arg-type]
                yield call("kronecker", *codes, note="a Kronecker product")
                return


def _factors(rows: Array, shape: Shape, outer: Shape) -> tuple[Array, Array] | None:
    """Two schemes whose Kronecker product these rows are, the first of the shape `outer`."""
    work(rows.size, 60)
    everyone, grids = np.arange(len(rows)), []
    for part, (a, b), (c, d) in zip(
        _parts(rows, shape), matrix_shapes(outer), matrix_shapes(shape), strict=True
    ):
        blocks = part.reshape(-1, a, c // a, b, d // b).transpose(0, 1, 3, 2, 4)
        grids.append(blocks.reshape(len(rows), a * b, -1))
    columns = [grid[everyone, :, grid.any(axis=1).argmax(axis=1)] for grid in grids]
    lines = [grid[everyone, grid.any(axis=2).argmax(axis=1)] for grid in grids]
    if not all(line.any(axis=1).all() for line in lines):
        return None
    (left_firsts, left), (right_firsts, right) = (
        classes(keys(np.hstack([_primitive(each) for each in side]))) for side in (columns, lines)
    )
    if len(left_firsts) * len(right_firsts) != len(rows):
        return None
    if len(np.unique(left * len(rows) + right)) < len(rows):
        return None
    firsts, seconds = [], []
    for grid, line in zip(grids, lines, strict=True):
        unit = _primitive(line[:1])[0]  # the second factor of row 0; the first takes the scale
        cell = int(np.flatnonzero(unit)[0])
        first = (grid[right == 0, :, cell] // unit[cell])[np.argsort(left[right == 0])]
        cell = int(np.argmax(first[0] != 0))
        second = (grid[left == 0, cell] // (first[0, cell] or 1))[np.argsort(right[left == 0])]
        if (first[left, :, None] * second[right, None] != grid).any():
            return None
        firsts.append(first)
        seconds.append(second)
    return np.hstack(firsts), np.hstack(seconds)


def _primitive(rows: Array) -> Array:
    """Each row, which is not zero, over the divisor that leaves it least and starting positive."""
    leading = rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)]
    return rows // (np.gcd.reduce(rows, axis=1) * np.sign(leading))[:, None]
