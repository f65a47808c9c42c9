"""Real vectors: those with fractions or roots, Gram matrices, and points of the plane."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import lcm

import numpy as np

from certlang.algebra.exact import row_reduce
from certlang.compression import literals
from certlang.compression.code import LOOSE, Code, call, comprehension
from certlang.compression.generators import Symmetry, chosen
from certlang.compression.rows import distinct, work
from certlang.compression.search import Search
from certlang.values.arrays import narrowed
from certlang.values.types import Array, Value, rational

_MOST_MAGNITUDES = 200
_LARGEST_SCALE = 10**12  # decimals with more digits read better as they are


def vectors(search: Search, rows: Array) -> list[Code]:
    """Distinct vectors of any exact numbers."""
    if rows.dtype != object:
        return search.candidates(rows, None)
    return [literals.row_list(rows), *search.offers([_scaled(search, rows), _coded(search, rows)])]


def _denominator(entries: Array) -> int | None:
    """The least common one, if the entries are rational and it is not huge."""
    work(entries.size, 300)
    common = 1
    for entry in set(entries.flat):
        if not isinstance(entry, (int, Fraction)) or common.bit_length() > 256:
            return None
        common = lcm(common, entry.denominator)
    return common


def _times(entries: Array, factor: int) -> Array:
    work(entries.size, 400)
    whole = {entry: int(entry * factor) for entry in set(entries.flat)}
    return narrowed(np.array([whole[x] for x in entries.flat], object).reshape(entries.shape))


def _scaled(search: Search, rows: Array) -> Iterator[Code]:
    common = _denominator(rows)
    if common is not None and 1 < common < _LARGEST_SCALE and rows.shape[1] > 1:
        whole = search.points(_times(rows, common), None).named()
        yield comprehension(f"vec(v) / {common}", "v", whole)


def _coded(search: Search, rows: Array) -> Iterator[Code]:
    """Number the magnitudes, so that signs and arrangements keep their meaning."""
    work(rows.size, 600)
    entries = set(rows.flat)
    if len(entries) > _MOST_MAGNITUDES or rows.shape[1] < 2:
        return
    positive = sorted({-x if x < 0 else x for x in entries} - {0})
    table = [0, *positive, *(-x for x in reversed(positive))]
    number = {x: i if i <= len(positive) else i - len(table) for i, x in enumerate(table)}
    whole = np.array([number[x] for x in rows.flat]).reshape(rows.shape)
    entry = Code("vec(", Code(literals.numbers(table), name="entries"), "[x] for x in v)")
    yield comprehension(entry, "v", search.points(whole, None).named())


def gram_matrix(search: Search, matrix: Array) -> list[Code]:
    plain = call("gram", literals.row_list(matrix))
    return [plain, *search.offers([_factored(matrix)])]


def _factored(matrix: Array) -> Iterator[Code]:
    """M is V A V', where V holds some columns of M, and A is the inverse of their own rows."""
    common = _denominator(matrix) if matrix.dtype == object else 1
    whole = _times(matrix, common) if common and matrix.dtype == object else matrix
    if not common or whole.dtype == object:
        return
    rest = whole.astype(float)
    basis: list[int] = []
    while len(basis) < min(len(whole) // 3, 64):
        sizes = rest.diagonal()
        if sizes.max() < 1e-9 * whole.max():
            break
        work(rest.size, 6)
        pivot = int(np.argmax(sizes > 0.999999 * sizes.max()))
        basis.append(pivot)
        rest = rest - np.outer(rest[pivot], rest[pivot]) / rest[pivot, pivot]
    inverse = _inverse(whole[np.ix_(basis, basis)]) if basis else None
    scale = None if inverse is None else _denominator(inverse)
    if inverse is None or scale is None or np.abs(rest).max() > 1e-6 * whole.max():
        return
    columns = call("matrix", literals.row_list(whole[:, basis])).named("products")
    middle = call("matrix", literals.row_list(_times(inverse, scale))).named("inverse")
    parts = (columns, " @ ", middle, " @ transpose(", columns, f") / {scale * common}")
    yield call("gram", Code(*parts), note="a Gram matrix of low rank")


def _inverse(matrix: Array) -> Array | None:
    size = len(matrix)
    rows, pivots = row_reduce(np.hstack([matrix, np.eye(size, dtype=np.int64)]).tolist())
    return np.array(rows, object)[:, size:] if pivots == list(range(size)) else None


def plane_points(search: Search, rows: Array) -> list[Code]:
    """Points that may repeat."""
    plain = literals.tuples(rows)
    if len(distinct(rows)) < len(rows):
        return [plain]
    ideas: list[Iterable[Code]] = [[literals.row_list(rows)], _turns(search, rows)]
    return [plain, *search.offers([*ideas, _scaled(search, rows.astype(object))])]


def _turns(search: Search, rows: Array) -> Iterator[Code]:
    """Orbits under the symmetries of a square about the centre of the points."""
    work(len(rows), 50_000)
    points = [tuple(point) for point in rows.tolist()]
    index = {point: place for place, point in enumerate(points)}
    a, b = (min(column) + max(column) for column in zip(*points, strict=True))
    s, d = _half(a + b), _half(a - b)
    # Each coordinate of an image is a constant plus a sign times the coordinate on some axis.
    maps = [
        ((a, -1, 0), (b, -1, 1)),
        ((a, -1, 0), (0, 1, 1)),
        ((0, 1, 0), (b, -1, 1)),
        ((d, 1, 1), (-d, 1, 0)),
        ((s, -1, 1), (s, -1, 0)),
        ((s, -1, 1), (-d, 1, 0)),
    ]
    symmetries = []
    for terms in maps:
        images = [tuple(c + sign * p[axis] for c, sign, axis in terms) for p in points]
        texts = [f"{literals.number(c)} {'+-'[sign < 0]} p[{axis}]" for c, sign, axis in terms]
        body = ", ".join(text.removeprefix("0 + ") for text in texts)
        moves = np.array([index.get(image, -1) for image in images])
        symmetries.append(Symmetry(Code(f"lambda p: ({body})", level=LOOSE), moves))
    choice = chosen(search, symmetries, literals.tuples(rows).cost / len(rows))
    if choice is not None:
        seeds = literals.tuples(rows[choice.seeds]).named("seeds")
        code = call("orbit", seeds, *choice.maps, note="orbits")
        rest = literals.tuples(rows[choice.rest])
        yield Code(code, " | ", rest, note="exceptions") if len(choice.rest) else code


def _half(value: Value) -> Value:
    half = value * Fraction(1, 2)
    return rational(half) if isinstance(half, Fraction) else half
