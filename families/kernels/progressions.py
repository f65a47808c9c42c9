"""Finds x + z = 2y in Z_q^d with x != z: dense sets by a transform, sparse ones by pairs."""

from __future__ import annotations

from random import Random

import numpy as np

from certlang.algebra.modular import Residues, charge_entries, widened
from certlang.families.kernels import fourier, pairs
from certlang.runtime.budget import charge, reserve
from certlang.values import arrays
from certlang.values.types import Array

_WHAT = "searching pairs of points for a progression"
_PAIR_STEPS = 3
_OBJECT_PAIR_STEPS = 400
_FALSE_ALARM_STEPS = 20_000
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], np.uint64)
_SKETCH_ENTRIES = 1 << 16
_KEY_BITS = 62


def progression_steps(q: int, width: int, count: int) -> int:
    """The cost of searching one set."""
    by_pairs = _pair_steps(q, count, count * count // (4 if q == 3 else 2)) + 30 * count * width
    return min(by_pairs, fourier.transform_steps(q, width, count, 1 + (q != 3)) or by_pairs)


def _pair_steps(q: int, rows: int, count: int) -> int:
    return 100_000 + pairs.search_steps(rows, count, _steps_per_pair(q))


def _steps_per_pair(q: int) -> int:
    return _PAIR_STEPS if q.bit_length() < _KEY_BITS else _OBJECT_PAIR_STEPS + q.bit_length() // 8


def scaled(rows: Array, factor: int, q: int) -> Array:
    """`factor * rows % q`, for a factor in -2..2."""
    if factor % q == 1:
        return rows
    charge_entries(rows.size, 4 * q)
    if q <= rows.size:
        return (factor * np.arange(q) % q).take(widened(rows, q))
    return factor * widened(rows, 4 * q) % q


def first_progression(q: int, xs: Array, ys: Array, zs: Array) -> tuple[int, int, int] | None:
    """Indices of rows x, y, z with x + z = 2y and x != z. Each block has distinct rows."""
    if q == 2:  # then x + z = 2y makes x = z
        return None
    if len(xs) > len(zs):
        found = first_progression(q, zs, ys, xs)
        return found and (found[2], found[1], found[0])
    start, part, known = 0, xs, False
    # Once there is known to be a progression, halve the first block until pairs are cheaper.
    while len(part) > 1:
        tested = part[: len(part) // 2] if known else part
        holds = _holds_by_transform(q, tested, ys, zs)
        if holds is None:
            break
        if holds:
            part, known = tested, True
        elif known:
            start, part = start + len(tested), part[len(tested) :]
        else:
            return None
    found = _search_pairs(q, part, ys, zs)
    return found and (start + found[0], found[1], found[2])


def _holds_by_transform(q: int, xs: Array, ys: Array, zs: Array) -> bool | None:
    """Whether there is a progression; None if a transform is the slower way, or cannot tell."""
    transforms = 3 - (xs is zs) - (q == 3 and ys is zs)
    steps = fourier.transform_steps(q, xs.shape[1], max(len(ys), len(zs)), transforms)
    count = len(xs) * min(len(ys), len(zs) // (1 if xs is not zs else 4 if transforms == 1 else 2))
    if steps is None or steps > _pair_steps(q, len(xs), count):
        return None
    solutions = fourier.zero_sums(q, (xs, zs, scaled(ys, -2, q)))
    return None if solutions is None else solutions > _solutions_with_equal_ends(q, xs, ys, zs)


def _solutions_with_equal_ends(q: int, xs: Array, ys: Array, zs: Array) -> int:
    if q % 2 and xs is ys is zs:
        return len(xs)
    ends = xs if xs is zs else xs[arrays.rows_in(xs, zs)]
    keys = arrays.row_keys(scaled(np.concatenate([ends, ys]), 2, q))
    charge(60 * len(keys), _WHAT)
    wanted, middles = keys[: len(ends)], np.sort(keys[len(ends) :])
    return int((middles.searchsorted(wanted, "right") - middles.searchsorted(wanted)).sum())


def _search_pairs(q: int, xs: Array, ys: Array, zs: Array) -> tuple[int, int, int] | None:
    """Pair each x with the smaller of the other blocks, and look up the third point."""
    lanes, by_ends = _Lanes(q, xs.shape[1]), len(zs) <= len(ys)
    # Either x + z = 2y is looked up among the doubles, or -x + 2y among the zs.
    partners, thirds, factors = (zs, ys, (1, 1, 2)) if by_ends else (ys, zs, (-1, 2, 1))
    sketches = {id(rows): rows for rows in (xs, ys, zs)}
    sketches = {key: lanes.sketch(rows) for key, rows in sketches.items()}
    left, right, targets = (
        lanes.pack(scaled(sketches[id(rows)], factor, q))
        for rows, factor in zip((xs, partners, thirds), factors, strict=True)
    )
    firsts, lasts = np.zeros(len(xs), np.int64), np.full(len(xs), len(partners))
    x_order, partner_order = np.arange(len(xs)), np.arange(len(partners))
    if by_ends and xs is zs:
        firsts = x_order + 1
        if q == 3 and xs is ys:
            x_order = partner_order = np.argsort(left)
            left = right = left[x_order]
            lasts = _ends_of_lines(left, lanes)
    left, order = left + lanes.bias, np.argsort(targets)
    keys = targets[order] + lanes.bias
    sieve = _Sieve(keys)
    steps = _steps_per_pair(q) * (1 + len(keys) // 100_000).bit_length()
    if lanes.lossy:
        distinct = len(np.unique(lanes.pack(sketches[id(thirds)])))
        steps += _FALSE_ALARM_STEPS * (len(keys) - distinct) // len(keys)

    def suspects(rows: slice, columns: slice) -> Array:
        return sieve.may_hold(lanes.add(left[rows, None], right[columns]))

    def confirm(rows: Array, columns: Array) -> tuple[int, int, int] | None:
        totals = lanes.add(left[rows], right[columns])
        (hits,) = sieve.may_hold(totals.copy(), second=True).nonzero()
        hits = hits[pairs.places_in(keys, totals[hits])[1]]
        rows, columns, totals = x_order[rows[hits]], partner_order[columns[hits]], totals[hits]
        x, partner = widened(xs[rows], 4 * q), widened(partners[columns], 4 * q)
        for hit in np.flatnonzero((factors[1] * (partner - x) % q).any(axis=1)):  # z is not x
            alike = order[keys.searchsorted(totals[hit]) : keys.searchsorted(totals[hit], "right")]
            total = factors[0] * x[hit] + factors[1] * partner[hit]
            errors = (factors[2] * widened(thirds[alike], 4 * q) - total) % q
            for third in alike[~errors.any(axis=1)]:
                y, z = (third, columns[hit]) if by_ends else (columns[hit], third)
                return int(rows[hit]), int(y), int(z)
        return None

    return pairs.first_pair(firsts, lasts, suspects, confirm, steps, _WHAT)  # type: ignore[return-value]


def _ends_of_lines(keys: Array, lanes: _Lanes) -> Array:
    """For sorted keys modulo 3, how far past each the second point of a line from it can lie.

    In the first lane in which the three points differ, the first has a 0 and the second a 1.
    """
    charge(100 * len(keys), _WHAT)
    ends, lane_bits = keys + 1, lanes.shift + 1
    for shift in range(0, lane_bits * len(lanes.places), lane_bits):
        heads = keys >> shift
        ends = np.where(heads & 3 == 0, heads + 2 << shift, ends)
    return keys.searchsorted(ends)


class _Lanes:
    """Words packed into integers that add modulo q lane by lane.

    A word that is too long is first shortened by a linear map, which keeps every sum true.
    """

    def __init__(self, q: int, width: int) -> None:
        self.q = q
        self.shift = (q - 1).bit_length()
        count = min(width, max(1, _KEY_BITS // (self.shift + 1)))
        self.lossy = count < width
        places = [1 << lane * (self.shift + 1) for lane in range(count)]
        self.places = widened(places, 4 * q)
        self.tops = sum(places) << self.shift
        self.bias = self.tops - q * sum(places)  # makes a lane's top bit say that it reached q
        if self.lossy:
            charge_entries(width * count, q, passes=4)
            noise = np.frombuffer(Random(width).randbytes(8 * width * count), np.int64)
            self.matrix = widened(noise, 4 * q).reshape(width, count) % q

    def sketch(self, rows: Array) -> Array:
        """A symbol for each lane."""
        if not self.lossy:
            return rows
        parts = np.array_split(rows, 1 + rows.size // max(_SKETCH_ENTRIES, 8 * self.matrix.size))
        return np.concatenate([Residues(self.q).matmul(part, self.matrix) for part in parts])

    def pack(self, sketch: Array) -> Array:
        charge_entries(sketch.size + 20 * len(sketch), 4 * self.q)
        return widened(sketch, 4 * self.q) @ self.places

    def add(self, biased: Array, plain: Array) -> Array:
        total = biased + plain
        excess = total & self.tops
        excess >>= self.shift
        excess *= self.q
        total -= excess
        return total


class _Sieve:
    """Two hash tables of flags. Each holds every key, and a small share of other integers."""

    def __init__(self, keys: Array) -> None:
        self.bits = min(len(keys).bit_length() + 5, 26)
        reserve(2 << self.bits, _WHAT)
        charge((1 << self.bits) // 4, _WHAT)
        self.tables = np.zeros((2, 1 << self.bits), bool)
        for second in (0, 1):
            self.tables[second, self._slots(keys.copy(), second)] = True

    def may_hold(self, keys: Array, second: bool = False) -> Array:
        """The keys are overwritten."""
        return self.tables[int(second)].take(self._slots(keys, second), mode="wrap")

    def _slots(self, keys: Array, second: int) -> Array:
        if keys.dtype == object:
            keys = (keys % ((1 << 61) - 1)).astype(np.int64)
        mixed = keys.view(np.uint64)
        mixed *= _MIXERS[int(second)]
        mixed >>= np.uint64(64 - self.bits)
        return keys
