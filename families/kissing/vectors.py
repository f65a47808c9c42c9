"""Vectors held twice over: as unit floats with an error bound, and exactly, as integers."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, cached_property
from itertools import starmap
from typing import NamedTuple

import numpy as np

from certlang.families.coordinates import distinct_entries, object_array, scaled
from certlang.families.kissing.angles import WHAT, Bound
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import gcd_steps, multiply_steps
from certlang.values import arrays
from certlang.values.types import Array, Value

ROUNDOFF = 2.0**-53
_READING = "reading the vectors"
_MOST_ROOTS = 12
_MOST_CANCELLATION = 2.0**30
_PAIR_ENTRIES = 1 << 18  # at once, in the exact test


class Layers(NamedTuple):
    """Vector i is a positive multiple of the sum over k of `array[i, :, k] * sqrt(roots[k])`.

    The array holds integers, and the roots are squarefree.
    """

    array: Array
    roots: tuple[int, ...] = (1,)

    def entries(self) -> Array:
        """The vectors as an array of exact numbers."""
        count, width, depth = self.array.shape
        flat = self.array.reshape(-1, depth)
        _, firsts, places = np.unique(arrays.row_keys(flat), return_index=True, return_inverse=True)
        numbers = [_number(row, self.roots) for row in flat[firsts].tolist()]
        return arrays.narrowed(object_array(numbers))[places].reshape(count, width)


def _number(coefficients: Value, roots: tuple[int, ...]) -> Value:
    if roots == (1,):
        return coefficients[0]
    from certlang.algebra.surds import surd

    return surd(dict(zip(roots, coefficients, strict=True)))


def _magnitude(array: Array) -> int:
    return max(-int(array.min(initial=0)), int(array.max(initial=0)))


class Vectors:
    """Rows of an exact array or of finite float64s, or layers. Repeats are allowed."""

    def __init__(self, source: Array | Layers) -> None:
        self.source = source
        array = source.array if isinstance(source, Layers) else source
        self.count, self.width = array.shape[:2]
        charge(20_000 + 4 * array.size, _READING)
        reserve(32 * array.size, _READING)

    @cached_property
    def layers(self) -> Layers | None:
        """None if a coordinate is no sum of a few square roots."""
        if isinstance(self.source, Layers):
            return self.source
        if self.source.dtype == object:
            layers = _layers_of_numbers(self.source)
        else:
            whole = self.source if self.source.dtype == np.int64 else _whole_floats(self.source)
            layers = Layers(whole[:, :, None])
        return layers and Layers(_lowest_terms(layers.array), layers.roots)

    @cached_property
    def _rounded(self) -> tuple[Array, Array, float]:
        """Multiples of the rows as floats, their lengths, and their relative error as vectors."""
        source = self.source
        if isinstance(source, np.ndarray) and source.dtype != object:
            if source.dtype == np.int64:
                return _measured(source.astype(np.float64), ROUNDOFF)
            exponents = np.frexp(np.abs(source).max(axis=1, keepdims=True))[1]
            return _measured(np.ldexp(source, -exponents), ROUNDOFF)
        layers = self.layers
        if layers is not None and layers.array.dtype == np.int64 and max(layers.roots) < 1 << 53:
            rows, lengths, _ = _measured(_summed(layers.array, layers.roots), 0)
            if (self._heights <= _MOST_CANCELLATION * lengths).all():
                lost = float((self._heights / np.maximum(lengths, 1e-300)).max())
                return rows, lengths, 2 * (len(layers.roots) + 3) * ROUNDOFF * lost
        rows = source.entries() if isinstance(source, Layers) else source
        return _measured(_enclosed(rows), 4 * ROUNDOFF)

    @cached_property
    def _heights(self) -> Array:
        """For each row of int64 layers, a length that none of its conjugates exceeds."""
        array, roots = self.layers  # type: ignore[misc]
        return _measured(_summed(np.abs(array.astype(np.float64)), roots), 0)[1]

    def first_zero(self) -> int | None:
        lengths = self._rounded[1]
        return None if lengths.all() else int(lengths.argmin())

    def opposite_halves(self) -> tuple[Array, Array] | None:
        """Half of the rows and their negatives, if those are seen to be the other half."""
        source = self.source
        exact = self.layers if isinstance(source, Layers) or source.dtype == object else source
        if exact is None or self.count % 2:
            return None
        charge(50 * self.count + 3 * self.count * self.width, _READING)
        # Any weights that tell the rows apart will do, and only the exact test below is trusted.
        heights = np.einsum("ij,j", self._rounded[0], np.sin(np.arange(1.0, self.width + 1) ** 2))
        order = heights.argsort()
        half, opposite = order[: self.count // 2], order[: self.count // 2 - 1 : -1]
        array = exact.array if isinstance(exact, Layers) else exact
        if heights[order[0]] + heights[order[-1]] > 1e-9 * heights[order[-1]]:
            return None
        if array.dtype == np.int64 and array.min() == -1 << 63:  # which is its own negative
            return None
        charge(50 * array.size if array.dtype == object else 0, _READING)
        mirrored = (array.take(half, 0) == -array.take(opposite, 0)).all()
        return (half, opposite) if mirrored else None

    def units(self, dtype: type[np.floating], chosen: Array | None = None) -> Array:
        """The rows, or those chosen, at length 1. None may be zero."""
        rows, lengths, _ = self._rounded
        if chosen is not None:
            rows, lengths = rows.take(chosen, 0), lengths[chosen]
        return (rows / lengths[:, None]).astype(dtype, copy=False)

    def error(self, dtype: type[np.floating]) -> float:
        """How far a product of two units, summed in any order, can be from the true cosine.

        A unit takes width/2 + 3 roundings, and the product `width` more. Ten are left over for
        underflow, and for rounding the number that the product is compared with.
        """
        roundings = 2 * self.width + 16
        return math.expm1(roundings * float(np.finfo(dtype).eps) / 2) + 5 * self._rounded[2]

    def gap(self, bound: Bound) -> float:
        """A cosine of two rows that is above the bound is above it by at least this much.

        The two sides of `Bound.is_passed` differ by an algebraic integer, and the product of
        its conjugates is at least 1 unless it is 0. So tight pairs need no exact test.
        """
        layers = self.layers
        if layers is None or layers.array.dtype == object or not bound.rational:
            return 0.0
        if max(bound.bottom, *layers.roots) >> 53:
            return 0.0
        conjugates = 1 << sum(root > 1 for root in layers.roots)
        norms = 4 * math.log2(1.001 * float(self._heights.max()))
        others = (conjugates - 1) * (math.log2(bound.bottom + abs(bound.top)) + norms)
        return 2.0 ** -(1 + math.log2(bound.bottom) + norms + others)

    def too_close(self, left: Array, right: Array, bound: Bound) -> Array:
        """For each k, whether rows `left[k]` and `right[k]` are too close, decided exactly."""
        terms, _, roots = self._products
        depth = len(roots)

        @cache
        def decide(*row: int) -> bool:
            numbers = (_number(row[k : k + depth], roots) for k in (0, depth, 2 * depth))
            return bound.is_passed(*numbers)

        verdicts = np.zeros(len(left), bool)
        batch = max(_PAIR_ENTRIES // terms[0].size, 1)
        for start in range(0, len(left), batch):
            i, j = left[start : start + batch], right[start : start + batch]
            table = np.hstack([self._dots(i, j), self._norms[i], self._norms[j]])
            places: Value = slice(None)
            if table.dtype != object:  # most pairs share their inner product and their lengths
                charge(60 * len(table), WHAT)
                keys = arrays.row_keys(table)
                _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
                table = table[firsts]
            charge(400 * depth * len(table), WHAT)
            found = starmap(bound.is_passed if depth == 1 else decide, table.tolist())
            verdicts[start : start + batch] = np.fromiter(found, bool, len(table))[places]
        return verdicts

    @cached_property
    def _products(self) -> tuple[Array, Array, tuple[int, ...]]:
        """Layers that cannot overflow, and where the product of each two of their roots goes."""
        array, roots = self.layers or Layers(np.asarray(self.source)[:, :, None])
        pairs = [(r * s // math.gcd(r, s) ** 2, math.gcd(r, s)) for r in roots for s in roots]
        products = tuple(sorted({root for root, _ in pairs}))
        mix = np.array([[factor * (root == p) for p in products] for root, factor in pairs], object)
        if self.layers is None or self.width * _magnitude(array) ** 2 * mix.sum() >> 62:
            return array.astype(object), mix, products
        return array, mix.astype(np.int64), products

    @cached_property
    def _product_steps(self) -> int:
        terms = self._products[0]
        if self.layers is None or terms.dtype != object:
            return 3 if self.layers else 2000
        size = _magnitude(terms).bit_length()
        return 30 + multiply_steps(size, size)

    def _dots(self, left: Array, right: Array) -> Array:
        terms, mix, _ = self._products
        each = self.width * len(mix) + mix.size
        charge(10_000 + len(left) * each * self._product_steps, WHAT)
        return (terms[left].mT @ terms[right]).reshape(len(left), -1) @ mix

    @cached_property
    def _norms(self) -> Array:
        return self._dots(np.arange(self.count), np.arange(self.count))


def _measured(rows: Array, error: float) -> tuple[Array, Array, float]:
    return rows, np.sqrt(np.einsum("ij,ij->i", rows, rows)), error


def _summed(layers: Array, roots: tuple[int, ...]) -> Array:
    return sum(layers[:, :, k] * math.sqrt(root) for k, root in enumerate(roots))  # type: ignore[return-value]


def _enclosed(rows: Array) -> Array:
    """Each row of exact numbers over about its largest entry, to float64 precision."""
    floats = np.zeros(rows.shape)
    charge(50 * rows.size, _READING)
    waiting = np.flatnonzero([any(row) for row in rows.tolist()])
    places = 128
    while len(waiting):
        entries, where = distinct_entries(rows[waiting].astype(object))
        whole = object_array([scaled(entry, places) for entry in entries])[where]
        largest = np.abs(whole).max(axis=1, keepdims=True)
        charge(whole.size * (300 + int(largest.max()).bit_length() // 8), _READING)
        known = largest[:, 0] > rows.shape[1] << 56
        floats[waiting[known]] = whole[known] / largest[known]
        waiting, places = waiting[~known], 4 * places
    return floats


def _whole_floats(rows: Array) -> Array:
    """Each row of floats times a power of two that makes it whole."""
    charge(150 * rows.size, _READING)
    reserve(80 * rows.size, _READING)
    mantissas, exponents = np.frexp(rows)
    least = exponents.min(axis=1, keepdims=True, where=rows != 0, initial=1024)
    shifts = np.where(rows != 0, exponents - least, 0)
    whole = np.ldexp(mantissas, 53).astype(np.int64)
    return whole << shifts if shifts.max() < 10 else whole.astype(object) << shifts.astype(object)


def _layers_of_numbers(rows: Array) -> Layers | None:
    entries, where = distinct_entries(rows)
    charge(600 * len(entries), _READING)
    if not all(isinstance(x, (int, Fraction)) or hasattr(x, "numerators") for x in entries):
        return None
    terms = [getattr(x, "numerators", None) or {1: x.numerator} for x in entries]
    roots = tuple(sorted(set().union(*terms)))
    if len(roots) > _MOST_ROOTS:
        return None
    tops = np.array([[each.get(root, 0) for root in roots] for each in terms], object)
    bottoms = object_array([x.denominator for x in entries])
    size = int(bottoms.max()).bit_length()
    if size < 12:
        common = math.lcm(*set(bottoms))
        if common < 1 << 32:
            return Layers(arrays.narrowed(tops * (common // bottoms)[:, None])[where], roots)
    # Each row takes its own multiple, since the denominators of all may have a huge one.
    size = min(rows.shape[1], len(set(bottoms))) * size + _magnitude(tops).bit_length()
    charge(rows.size * len(roots) * (200 + gcd_steps(size, size) // 8), _READING)
    reserve(rows.size * len(roots) * (40 + size // 7), _READING)
    multiples = np.lcm.reduce(bottoms[where], axis=1, keepdims=True) // bottoms[where]
    return Layers(tops[where] * multiples[:, :, None], roots)


def _lowest_terms(layers: Array) -> Array:
    """Divide each row by its greatest common divisor, where the entries are large."""
    largest = _magnitude(layers)
    if largest >> 62:
        layers = layers.astype(object)
    if largest > 1000:
        size = largest.bit_length()
        charge(layers.size * 40 + 2 * len(layers) * gcd_steps(size, size), _READING)
        divisors = np.abs(np.gcd.reduce(layers.reshape(len(layers), -1), axis=1))
        layers = layers // np.maximum(divisors, 1)[:, None, None]
    return arrays.narrowed(layers) if layers.dtype == object else layers
