"""The kernel: all pairs of vectors, a tile of cosines at a time.

A tile is cleared in float32 if it can be, else in float64, each under its error bound.
The pairs that are still open are decided exactly.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from certlang.families.kissing.angles import WHAT, Bound
from certlang.families.kissing.vectors import Vectors
from certlang.runtime.budget import charge
from certlang.runtime.slices import first_witness, map_slices
from certlang.values.types import Array

# A tile of _BAND rows and twice as many columns stays in the cache, and holds a band's diagonal.
_BAND = 256
_SERIAL_PRODUCT = 1 << 18  # BLAS starts no threads of its own, beside ours, up to this size
_GROSS = 0.01  # so large an excess ends the scan; of smaller ones the worst is reported
_FIRST_PAIRS = 16  # the closest of a tile, which are tested before the others
_SKIPPED = -4.0


def scan_steps(pairs: int, width: int) -> int:
    return 20_000 + pairs * (width + 12) // 100


class _Tiles:
    """The cosines of a scan in one precision."""

    def __init__(self, scan: Scan, dtype: type[np.floating]) -> None:
        self.scan = scan
        self.dtype = dtype
        units = scan.vectors.units(dtype, scan.half)
        self.left = units[: scan.rows]
        self.right = np.ascontiguousarray(units[scan.first_column :].T)

    def buffer(self) -> Array:
        return np.empty(self.scan.tile_size, self.dtype)

    def tile(self, top: int, start: int, buffer: Array) -> Array:
        scan = self.scan
        left, right = self.left[top : top + _BAND], self.right[:, start : start + 2 * _BAND]
        (height, depth), width = left.shape, right.shape[1]
        block = buffer[: height * width].reshape(height, width)
        strip = min(_SERIAL_PRODUCT // (depth * width) // 8 * 8, 32) or height
        even = height - height % strip
        np.matmul(
            left[:even].reshape(-1, strip, depth), right, block[:even].reshape(-1, strip, width)
        )
        if even < height:
            np.matmul(left[even:], right, block[even:])
        if scan.half is not None:
            np.abs(block, out=block)
        if scan.twins is not None:
            places = scan.twins[top : top + height] - start
            rows = np.flatnonzero((places >= 0) & (places < width))
            block[rows, places[rows]] = _SKIPPED
        elif start == top:
            buffer[: height * width : width + 1] = _SKIPPED
        return block


class Scan:
    """All pairs of non-zero vectors; or, with `twins`, each of the first rows against the rest.

    `twins` has an entry for each of the first rows: the place among the rest of a vector that
    it is not to be compared with, or -1. Pairs are returned as two indices into `vectors`.

    With `mirror`, which needs a positive bound, a set that equals its negative is scanned by
    one half of it, for the size of each cosine. That takes a quarter of the products.
    """

    def __init__(self, vectors: Vectors, twins: Array | None = None, mirror: bool = False) -> None:
        self.vectors = vectors
        self.twins = twins
        halves = vectors.opposite_halves() if mirror and vectors.count > 2 * _BAND else None
        self.half = halves[0] if halves else None
        self.opposite = halves[1] if halves else None
        count = vectors.count // 2 if halves else vectors.count
        self.rows = count if twins is None else len(twins)
        self.first_column = 0 if twins is None else self.rows
        self.columns = count - self.first_column
        self.tile_size = min(self.rows, _BAND) * min(self.columns, 2 * _BAND)
        self._single = _Tiles(self, np.float32)

    @cached_property
    def _double(self) -> _Tiles:
        return _Tiles(self, np.float64)

    def too_close(self, bound: Bound) -> tuple[int, int] | None:
        """A pair whose cosine is above the bound, among the worst if none is far above."""
        for left, right in self.suspects(bound, bound.rounded + _GROSS):
            for part in (slice(_FIRST_PAIRS), slice(_FIRST_PAIRS, None)):
                close = self.vectors.too_close(left[part], right[part], bound)
                if close.any():
                    return int(left[part][close.argmax()]), int(right[part][close.argmax()])
        return None

    def closest(self) -> tuple[int, int]:
        """A pair with the largest cosine, to float64 precision. There must be one."""
        tiles = self._survey(np.inf)
        limit = max(tiles)[0] - 2 * self.vectors.error(np.float32)
        _, top, start = max(self._refine([tile for tile in tiles if tile[0] >= limit]))
        left, right = self._pairs(top, start, -2.0)
        return int(left[0]), int(right[0])

    def suspects(self, bound: Bound, enough: float = np.inf) -> Iterator[tuple[Array, Array]]:
        """Batches that hold every pair above the bound, or some pair that is above `enough`."""
        single, double = self.vectors.error(np.float32), self.vectors.error(np.float64)
        tiles = self._survey(enough + single)
        if not tiles or max(tiles)[0] < bound.rounded - single:
            return
        least = bound.rounded + self.vectors.gap(bound)
        tiles = self._refine([tile for tile in tiles if tile[0] >= least - single])
        for largest, top, start in sorted(tiles, key=lambda tile: -tile[0]):
            if largest >= least - double:
                yield self._pairs(top, start, least - double)

    def _survey(self, enough: float) -> list[tuple[float, int, int]]:
        """The largest cosine of each tile, and its corner; or just the first that is enough."""
        tiles: list[tuple[float, int, int]] = []

        def bands(first: int, last: int) -> tuple[int, int, float] | None:
            buffer = self._single.buffer()
            for top in range(first * _BAND, last * _BAND, _BAND):
                for start in range(top if self.twins is None else 0, self.columns, 2 * _BAND):
                    largest = float(self._single.tile(top, start, buffer).max())
                    if largest > enough:
                        return top, start, largest
                    tiles.append((largest, top, start))
            return None

        pairs = self.rows * self.columns // (2 if self.twins is None else 1)
        steps = scan_steps(pairs, self.vectors.width) + 20 * self.columns
        found = first_witness(bands, -(-self.rows // _BAND), steps, WHAT)
        return [(found[2], found[0], found[1])] if found else sorted(tiles)

    def _refine(self, tiles: list[tuple[float, int, int]]) -> list[tuple[float, int, int]]:
        if not tiles:
            return []
        double = self._double

        def again(first: int, last: int) -> list[tuple[float, int, int]]:
            buffer = double.buffer()
            return [(float(double.tile(t, s, buffer).max()), t, s) for _, t, s in tiles[first:last]]

        steps = 2 * len(tiles) * scan_steps(self.tile_size, self.vectors.width)
        return [tile for part in map_slices(again, len(tiles), steps, WHAT) for tile in part]

    def _pairs(self, top: int, start: int, least: float) -> tuple[Array, Array]:
        """The pairs of a tile with at least this cosine, the closest first."""
        buffer = self._double.buffer()
        charge(8 * scan_steps(buffer.size, self.vectors.width), WHAT)
        block = self._double.tile(top, start, buffer)
        left, right = np.divmod(np.flatnonzero(block >= max(least, -3.0)), block.shape[1])
        if self.twins is None and start == top:
            # The two halves of the tile may round differently, but each is within the error.
            left, right = left[left < right], right[left < right]
        charge(60 * len(left), WHAT)
        order = np.argsort(-block[left, right], kind="stable")
        left, right = top + left[order], self.first_column + start + right[order]
        if self.half is None or self.opposite is None:
            return left, right
        charge(4 * len(left) * self.vectors.width, WHAT)
        acute = np.einsum("ij,ij->i", self._double.left[left], self._double.left[right]) > 0
        return self.half[left], np.where(acute, self.half[right], self.opposite[right])
