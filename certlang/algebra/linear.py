"""Linear algebra over a finite field or over Z_m, on arrays of element numbers."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd, prod
from typing import Any

import numpy as np

from certlang.algebra.fields import Field
from certlang.algebra.modular import Residues
from certlang.runtime.budget import charge
from certlang.runtime.costs import gcd_steps, modpow_steps
from certlang.values.types import Array

_WHAT = "reducing a matrix"
_AHEAD = 64  # so many empty columns are passed at once


@dataclass(frozen=True, eq=False)
class Echelon:
    """Reduced rows, none of them zero, that span what the given rows span.

    Each word of the span is, in exactly one way, a sum of c[i] * rows[i] with c[i] in
    0..orders[i]-1. Over Z_m this is Howell's form, in which the leading entries divide m.
    """

    rows: Array
    pivots: tuple[int, ...]
    over: Field | Residues

    @property
    def rank(self) -> int:
        return len(self.pivots)

    @property
    def orders(self) -> list[int]:
        if isinstance(self.over, Field):
            return [self.over.order] * self.rank
        return [self.over.order // int(self.rows[i, j]) for i, j in enumerate(self.pivots)]

    @property
    def size(self) -> int:
        return prod(self.orders)

    def remainders(self, vectors: Array) -> Array:
        """The least word of each vector's coset. It is 0 exactly for the words of the span."""
        vectors = np.asarray(vectors, dtype=self.over.dtype)
        if isinstance(self.over, Field):
            inside = self.over.matmul(vectors[..., list(self.pivots)], self.rows)
            return self.over.subtract(vectors, inside)
        for row, pivot in zip(self.rows, self.pivots, strict=True):
            vectors = _cleared(vectors, row, pivot, self.over)
        return vectors

    def contains(self, vectors: Array) -> Array:
        """Whether each vector, along the last axis, lies in the span."""
        return (self.remainders(vectors) == 0).all(axis=-1)


def _cleared(vectors: Array, row: Array, pivot: int, over: Field | Residues) -> Array:
    weights = vectors[..., pivot]
    return over.less_multiples(vectors, weights if row[pivot] == 1 else weights // row[pivot], row)


def echelon(rows: Any, over: Field | int) -> Echelon:
    """Reduce a two-dimensional array over a field, or over Z_m if `over` is the integer m."""
    ring = Residues(over) if isinstance(over, int) else over
    work = np.array(rows, dtype=ring.dtype)
    pivots: list[int] = []
    column = 0
    while (top := len(pivots)) < len(work) and column < work.shape[1]:
        charge(4000 + _AHEAD * len(work), _WHAT)
        if not work.item(top, column):
            (live,) = work[top:, column].nonzero()
            if not len(live):
                column += 1 if work[top:, column : column + _AHEAD].any() else _AHEAD
                continue
            first = top + live.item(0)
            work[top], work[first] = work[first], work[top].copy()
        if not isinstance(ring, Field):
            work = _howell_step(work, top, column, ring)
        elif (entry := work.item(top, column)) != 1:
            work[top] = ring.multiply(work[top], ring.to_power(entry, -1))
        lead = work[top, column:]
        cleared = _cleared(work[:, column:], lead, 0, ring)
        cleared[top] = lead
        work[:, column:] = cleared
        pivots.append(column)
        column += 1
    return Echelon(work[: len(pivots)], tuple(pivots), ring)


def _howell_step(work: Array, top: int, column: int, ring: Residues) -> Array:
    """Make the entry at (top, column) a divisor of m and of all below it, keeping the span."""
    m = ring.order
    while True:
        charge(modpow_steps(m.bit_length(), m.bit_length()) + 10 * len(work), _WHAT)
        entry = int(work[top, column])
        divisor = gcd(entry, m)
        # Not every solution of unit * entry = divisor is a unit, but one of them is.
        unit = pow(entry // divisor, -1, m // divisor)
        while gcd(unit, m) > 1:
            charge(gcd_steps(m.bit_length(), m.bit_length()), _WHAT)
            unit += m // divisor
        work[top] = ring.multiply(work[top], unit)
        stubborn = np.flatnonzero(work[top:, column] % divisor)
        if not len(stubborn):
            break
        other = top + int(stubborn[0])
        work[top], work[other] = _cleared(work[other], work[top], column, ring), work[top].copy()
    # The multiple of the row that is 0 in this column must be spanned by later rows.
    return work if divisor == 1 else np.vstack((work, ring.multiply(work[top], m // divisor)))


def rank(rows: Any, over: Field) -> int:
    return echelon(rows, over).rank


def null_space(rows: Any, over: Field) -> Array:
    """A basis, as rows, of the vectors x with `rows @ x` equal to 0."""
    reduced = echelon(rows, over)
    width = reduced.rows.shape[1]
    free = sorted(set(range(width)) - set(reduced.pivots))
    negated = over.negative(reduced.rows[:, free].T)
    charge(width * len(free), _WHAT)
    basis = np.zeros((len(free), width), over.dtype)
    basis[range(len(free)), free] = 1
    basis[:, list(reduced.pivots)] = negated
    return basis


def inverse(matrix: Array, over: Field) -> Array | None:
    """The inverse of a square matrix, or None if it is singular."""
    size = len(matrix)
    reduced = echelon(np.hstack((matrix, np.eye(size, dtype=np.int64))), over)
    return reduced.rows[:, size:] if reduced.pivots == tuple(range(size)) else None
