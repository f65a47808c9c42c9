"""Reed-Solomon codes one step past the distance bound: length 3d, for degree at most d.

Three words show three symbols nowhere only if the zeros of their three differences cover all
positions. Each has at most d zeros, so they split the positions into A, B and C of d each. The
polynomials that vanish on those are dependent exactly when P_B / P_C is constant on A.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import comb

import numpy as np

from certlang.algebra.fields import Field
from certlang.families.trifference.subsets import subsets
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.jit import Int64Rows, Int64s, Kernel, helper, popcount
from certlang.runtime.slices import first_witness
from certlang.values.text import counted
from certlang.values.types import Array

_WHAT = "trying the splits of the evaluation points"
_SCRAMBLE = 0x1E3779B97F4A7C15


@helper
def _signed_sums(
    plus: Int64s, minus: Int64s, sums: Int64s, modulus: int, width: int, units: int
) -> None:
    """Make `sums[i]` its first entry plus, for each j, `minus[j]` or `plus[j]` by bit j of i.

    A key holds residues in fields of `width` bits. `units` has a 1 in each field.
    """
    excess = units * ((1 << width - 1) - modulus)
    for j in range(len(plus)):
        size, up, down = 1 << j, plus[j], minus[j]
        for i in range(size):
            low, high = sums[i] + up, sums[i] + down
            sums[i] = low - ((low + excess) >> width - 1 & units) * modulus
            sums[size + i] = high - ((high + excess) >> width - 1 & units) * modulus


@helper
def _is_constant(logs: Int64Rows, a: Int64s, rest: Int64s, in_c: int, modulus: int) -> bool:
    first = 0
    for i in range(len(a)):
        total = 0
        for j in range(len(rest)):
            total += logs[rest[j], a[i]] * (1 - 2 * (in_c >> j & 1))
        if not i:
            first = total
        if (total - first) % modulus:
            return False
    return True


@Kernel
def first_dependent_split(
    start: int, stop: int, choices: Int64s, logs: Int64Rows, modulus: int, width: int
) -> tuple[int, int]:
    """Return the masks A and C of a dependent split with A in `choices[start:stop]`, or (-1, -1).

    `logs[j, i]` is the logarithm, below `modulus`, of the linear factor of point j at point i, and
    `modulus` is at most 2^(width-1). The signed sums of the logarithms over each half of the other
    points meet in a hash table.
    """
    degree = len(logs) // 3
    lanes = min(degree - 1, 63 // width)
    units = 0
    for lane in range(lanes):
        units |= 1 << lane * width
    a, rest = np.zeros(degree, np.int64), np.zeros(2 * degree, np.int64)
    plus, minus = np.zeros(2 * degree, np.int64), np.zeros(2 * degree, np.int64)
    left, right = np.zeros(1 << degree - 1, np.int64), np.zeros(1 << degree, np.int64)
    shift = 60 - degree
    heads, links = np.full(16 << degree, -1, np.int32), np.zeros(len(left), np.int32)
    for index in range(start, stop):
        inside = 0
        for point in range(len(logs)):
            if choices[index] >> point & 1:
                a[inside] = point
                inside += 1
            else:
                rest[point - inside] = point
        for j in range(2 * degree):
            up = down = 0
            for lane in range(lanes):
                step = logs[rest[j], a[lane + 1]] - logs[rest[j], a[0]]
                up |= step + (modulus & step >> 63) << lane * width
                down |= (modulus & -step >> 63) - step << lane * width
            plus[j], minus[j] = up, down
        left[0], right[0] = plus[0], 0  # the first of the rest lies in B
        _signed_sums(plus[1:degree], minus[1:degree], left, modulus, width, units)
        _signed_sums(minus[degree:], plus[degree:], right, modulus, width, units)
        for i in range(len(left)):
            slot = left[i] * _SCRAMBLE >> shift & len(heads) - 1
            links[i], heads[slot] = heads[slot], i
        for k in range(len(right)):
            i = int(heads[right[k] * _SCRAMBLE >> shift & len(heads) - 1])
            while i >= 0:
                in_c = i << 1 | k << degree
                balanced = left[i] == right[k] and popcount(in_c) == degree
                if balanced and _is_constant(logs, a, rest, in_c, modulus):
                    c = 0
                    for j in range(2 * degree):
                        c |= (in_c >> j & 1) << rest[j]
                    return choices[index], c
                i = int(links[i])
        for i in range(len(left)):
            heads[left[i] * _SCRAMBLE >> shift & len(heads) - 1] = -1
    return -1, -1


first_dependent_split.slowdown = 2000


def split_fault(field: Field, places: Sequence[int | None], used: Sequence[int]) -> Array | str:
    """Three words that show three symbols at none of the `used` positions; or what was done.

    The places are distinct, and between 3 and 63 of them, a multiple of 3, are used.
    """
    degree = len(used) // 3
    count, each = comb(3 * degree - 1, degree - 1), 2 * 2**degree + 3 * degree**2 + 50
    if count * each > current().left:
        raise current().refusal(count * each, _WHAT)
    # With x as (x, 1) and infinity as (1, 0), the factor of a point is a determinant.
    x = np.array([1 if place is None else place for place in places], field.dtype)
    y = np.array([place is not None for place in places], field.dtype)
    factors = field.subtract(field.multiply(y[used, None], x), field.multiply(x[used, None], y))
    logs = _logarithms(field)[factors[:, used]]
    choices = subsets(3 * degree - 1, degree - 1, _WHAT) << 1 | 1
    arguments = choices, logs, field.order - 1, (field.order - 2).bit_length() + 1
    found = first_witness(first_dependent_split, count, count * each, _WHAT, *arguments)
    if found is None:
        splits = counted(count * comb(2 * degree - 1, degree), "split")
        return f"none of {splits} of {len(used)} points has dependent polynomials"
    a, c = map(int, found)
    words = np.ones((3, len(places)), field.dtype)
    for j, factor in enumerate(factors):
        part = 0 if a >> j & 1 else 2 if c >> j & 1 else 1
        words[part] = field.multiply(words[part], factor)
    ratio = field.over(int(words[1, used[0]]), int(words[2, used[0]]))
    return np.array([0 * words[0], words[1], field.multiply(words[2], ratio)])


def _logarithms(field: Field) -> Array:
    """By element number. The entry for 0 means nothing."""
    charge(20 * field.order, _WHAT)
    reserve(32 * field.order, _WHAT)
    powers, step = np.ones(1, np.int64), field.primitive().number
    while len(powers) < field.order - 1:
        powers = np.concatenate([powers, field.multiply(powers, step)])[: field.order - 1]
        step = field.times(step, step)
    logs = np.zeros(field.order, np.int64)
    logs[powers] = np.arange(len(powers))
    return logs
