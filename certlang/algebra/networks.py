"""What a comparator network makes of zeros and ones, which decides what it makes of any input.

Wires that have not met are independent, so the vectors that can occur are kept for each group of
wires that have. A wire is an integer with a bit for each such vector: a comparator is `&` and `|`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from math import gcd
from operator import or_
from random import Random

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.values.types import Array

Network = Sequence[Sequence[int]]

_WHAT = "running a comparator network"
_FEW_VECTORS = 1 << 13  # so few cost less than to remove their repeats
_TRIALS = 512


class _Group:
    """The wires that have met, and the number of vectors, with repeats, that they hold."""

    __slots__ = ("count", "wires")

    def __init__(self, wire: int) -> None:
        self.wires, self.count = [wire], 2


class _Run:
    """`bits` has each wire as it is now, and then each as it was at the start."""

    def __init__(self, network: Network, n: int) -> None:
        self.n, self.bits = n, [0b10] * (2 * n)
        self.groups = groups = [_Group(wire) for wire in range(n)]
        bits = self.bits
        for i, j in network:
            if groups[i] is not groups[j]:
                self.join(groups[i], groups[j])
            if groups[i].count > _FEW_VECTORS:
                charge(groups[i].count // 10, _WHAT)
            bits[i], bits[j] = bits[i] & bits[j], bits[i] | bits[j]

    def _places(self, group: _Group) -> list[int]:
        return group.wires + [self.n + wire for wire in group.wires]

    def join(self, left: _Group, right: _Group) -> None:
        """Repeat the vectors of each. If their numbers are coprime, each pair then occurs once."""
        if left.count * right.count > _FEW_VECTORS:
            self.distinct(left)
            self.distinct(right)
        padded = right.count
        while gcd(left.count, padded) > 1:
            padded += 1  # the vector of zeros, which always occurs
        count, wires = left.count * padded, len(left.wires) + len(right.wires)
        charge(3000 + wires * (1000 + count // 2), _WHAT)
        reserve((wires + 4) * count // 3, _WHAT)
        for group, period in ((left, left.count), (right, padded)):
            self._repeat(self._places(group), period, count)
        for wire in right.wires:
            self.groups[wire] = left
        left.wires += right.wires
        left.count = count

    def _repeat(self, places: list[int], period: int, count: int) -> None:
        bits, mask = self.bits, (1 << count) - 1
        if count <= _FEW_VECTORS:
            ones = mask // ((1 << period) - 1)
            for place in places:
                bits[place] *= ones
            return
        for place in places:
            length, word = period, bits[place]
            while length < count:
                length, word = 2 * length, word | word << length
            bits[place] = word & mask

    def distinct(self, group: _Group) -> Array:
        """Keep each vector once. Gives them, as a row for each wire of the group."""
        places, size = self._places(group), -(-group.count // 8)
        charge(60_000 + len(places) * 1000 + group.count * (100 + 2 * len(places)), _WHAT)
        reserve(group.count * (40 + 2 * len(places)), _WHAT)
        raw = b"".join([self.bits[place].to_bytes(size, "little") for place in places])
        packed = np.frombuffer(raw, np.uint8).reshape(len(places), size)
        rows = np.unpackbits(packed, axis=1, count=group.count, bitorder="little")
        keys = np.packbits(rows[: len(group.wires)], axis=0)
        order = np.lexsort(keys)
        keys = keys[:, order]
        rows = rows[:, order[np.append(True, (keys[:, 1:] != keys[:, :-1]).any(axis=0))]]
        for place, row in zip(places, np.packbits(rows, axis=1, bitorder="little"), strict=True):
            self.bits[place] = int.from_bytes(row.tobytes(), "little")
        group.count = rows.shape[1]
        return rows[: len(group.wires)]


def _charge(network: Network, n: int) -> None:
    charge(20_000 + 2000 * n + 1000 * len(network), _WHAT)
    reserve(500 * n, _WHAT)


def outputs(network: Network, n: int) -> Array:
    """A row for each distinct output. There is at least one wire."""
    _charge(network, n)
    run = _Run(network, n)
    whole = run.groups[0]
    for wire in range(n):
        if run.groups[wire] is not whole:
            run.join(whole, run.groups[wire])
    return run.distinct(whole)[np.argsort(whole.wires)].T


def unsorted_input(network: Network, n: int) -> list[int] | None:
    """Some inputs are tried first, since a bad network may have too many outputs to find."""
    _charge(network, n)
    draw = Random(0).getrandbits
    inputs = [draw(_TRIALS) for _ in range(n)]
    bits = inputs.copy()
    for i, j in network:
        bits[i], bits[j] = bits[i] & bits[j], bits[i] | bits[j]
    if found := _first_unsorted(bits, inputs):
        return found
    run = _Run(network, n)
    if len(run.groups[0].wires) < n:
        return [int(group is run.groups[0]) for group in run.groups]
    return _first_unsorted(run.bits[:n], run.bits[n:])


def _first_unsorted(wires: list[int], inputs: list[int]) -> list[int] | None:
    faults = reduce(or_, (x & ~y for x, y in pairwise(wires)), 0)
    return [x >> faults.bit_length() - 1 & 1 for x in inputs] if faults else None
