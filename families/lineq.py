"""Sets of integers in which ax + by = (a + b)z has only the solutions x = y = z."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd

import numpy as np

from certlang.algebra.modular import charge_entries, widened
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.kernels import pairs
from certlang.families.sets import SetFamily, Word
from certlang.problems.family import Rule, require_integer
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import divide_steps, gcd_steps
from certlang.values.form import Form
from certlang.values.text import counted, show
from certlang.values.types import Array

_WHAT = "searching pairs of integers for a solution"
_SLOTS_PER_MEMBER = 128
_MOST_SLOTS = 1 << 24


@dataclass(frozen=True)
class LinEq(SetFamily):
    a: int
    b: int
    n: int

    name = "lineq"
    answer = objects.IntegerSet("n")
    task = (
        "Find as large a subset of 1..{n} as you can in which {a}x + {b}y = ({a} + {b})z has no "
        "solution other than x = y = z."
    )
    example = "problem lineq(a=1, b=1, n=100)\nanswer numerals({0, 1}^4, base=3, offset=1)"
    helpers = ("numerals", "greedy")
    proved_forms = ("numerals",)
    noun = "member"

    def __post_init__(self) -> None:
        require_integer(self, "a", None)
        require_integer(self, "b", None)
        require_integer(self, "n", 1)

    @cached_property
    def _roles(self) -> list[int]:
        """The places of x, y and z, with the one that lies between the others last."""
        sizes = abs(self.a), abs(self.b), abs(self.a + self.b)
        return sorted(range(3), key=sizes.__getitem__)

    def weights(self) -> tuple[int, int]:
        """Coprime p <= r, not negative, such that the equation is pu + rv = (p + r)w."""
        sizes = abs(self.a), abs(self.b), abs(self.a + self.b)
        p, r, _ = (sizes[role] for role in self._roles)
        charge(gcd_steps(p.bit_length(), r.bit_length()), _WHAT)
        return (p // gcd(p, r), r // gcd(p, r)) if r else (0, 1)

    def solution(self, u: int, v: int, w: int) -> list[Word]:
        """The x, y and z of a solution in the terms of `weights`."""
        return [((u, v, w)[self._roles.index(place)],) for place in range(3)]

    def fault(self, rows: Array) -> Sequence[Word] | None:
        p, r = self.weights()
        if not p:
            u, v = rows[:2, 0].tolist()
            return self.solution(u, v, v)
        found = _first_solution(p, r, rows[:, 0])
        return None if found is None else self.solution(*found)

    def cost(self, form: Form) -> int:
        count = form.bound()
        each = 200 if self.n < 1 << 60 else 3000
        return count * each + pairs.search_steps(count, count * count // sum(self.weights()), 1)

    def summary(self, count: int) -> str:
        return f"{counted(count, 'integer')}, all pairs tested"

    def refutation(self, points: Sequence[Word]) -> Refutation:
        x, y, z = (point[0] for point in points)
        terms = [(self.a, x), (self.b, y), (self.a + self.b, z)]
        equation = "{} + {} = {}".format(*(f"{show(c)} * {show(v, 200)}" for c, v in terms))
        hint = "x, y and z may solve the equation only if all three are equal"
        return Refutation("solution", f"the set holds a solution: {equation}", (x, y, z), hint=hint)

    def range_hint(self, stray: int) -> str:
        if stray < 1:
            return "members count from 1: add 1 to each, or give `numerals` an offset"
        return "to keep only the part of a set S that fits, write `S & 1..n`"

    def form_rules(self, form: Form) -> Sequence[Rule]:
        from certlang.expanders.integers.numerals import Numerals

        return (register.SPHERE, register.CARRY_AUTOMATON) if isinstance(form, Numerals) else ()

    def scan(self, rows: Array, given: int) -> Iterator[int]:
        from certlang.families.kernels.blocked import Blocked

        p, r = self.weights()
        bound = int(rows.max()) + 1
        values = widened(rows[:, 0], 2 * (p + r) * bound)
        blocked = Blocked(values, bound)
        chosen = np.empty_like(values)
        for count, index in enumerate(blocked.remaining(given)):
            if not p and count and index >= given:
                return
            new, old = values[index], chosen[:count]
            charge_entries(count, 2 * (p + r) * bound, passes=12)
            # The third member of a solution is (c * new + d * old) / (c + d).
            for c, d in ((p, r), (p + r, -p), (p + r, -r)) if p else ():
                totals = np.concatenate([c * new + d * old, d * new + c * old])
                thirds = totals[totals % (c + d) == 0] // (c + d)
                thirds = thirds[(thirds > 0) & (thirds < bound)]
                blocked.block(widened(thirds, bound))
            chosen[count] = new
            yield index


def _first_solution(p: int, r: int, members: Array) -> tuple[int, ...] | None:
    """Distinct members with pu + rv = (p + r)w, where p and r are positive and coprime.

    Then u and v have one remainder modulo p + r, and w is that plus p and r times their quotients.
    """
    low, total = int(members.min()), p + r
    span = int(members.max()) - low
    if total > span:
        return None
    small = max(abs(low), 4 * span) < 1 << 62
    each = 100 if small else 3000 + 8 * divide_steps(span.bit_length(), total.bit_length())
    charge(each * len(members), _WHAT)
    reserve(len(members) * (100 if small else 400 + span.bit_length()), _WHAT)
    ordered = np.sort(members.astype(np.int64 if small else object) - low)
    remainders = ordered % total
    order = np.argsort(remainders.astype(np.uint16) if total < 1 << 16 else remainders, stable=True)
    values, remainders = ordered[order], remainders[order]
    quotients = values // total
    left, right = remainders + p * quotients, r * quotients
    table, left_slots, right_slots = _membership(ordered, left, right)

    def suspects(rows: slice, columns: slice) -> Array:
        return table.take(left_slots[rows, None] + right_slots[columns], mode="wrap")

    def confirm(rows: Array, columns: Array) -> tuple[int, ...] | None:
        real = (rows != columns) & (remainders[rows] == remainders[columns])
        rows, columns = rows[real], columns[real]
        places, there = pairs.places_in(ordered, left[rows] + right[columns])
        for hit in np.flatnonzero(there)[:1]:
            return int(values[rows[hit]]), int(values[columns[hit]]), int(ordered[places[hit]])
        return None

    firsts, lasts = pairs.run_bounds(remainders)
    firsts = np.arange(1, len(values) + 1) if p == r else firsts
    steps = 1 + (len(table) > 1 << 22) + (0 if small else each // 200)
    found = pairs.first_pair(firsts, lasts, suspects, confirm, steps, _WHAT)
    return found and tuple(low + value for value in found)


def _membership(members: Array, left: Array, right: Array) -> tuple[Array, Array, Array]:
    """A table that is true at the sum of the slots of two terms whose sum is a member."""
    size = min(_SLOTS_PER_MEMBER * len(members), _MOST_SLOTS)
    reserve(4 * size, _WHAT)
    charge(size // 4, _WHAT)
    if members[-1] < 4 * size:
        table = np.zeros(int(members[-1]) + 2, bool)
        table[members.astype(np.int64)] = True
        return table, left.astype(np.int64), right.astype(np.int64)
    from certlang.algebra.primes import is_prime

    # The prime depends on the set, so that no regular set crowds into a few slots.
    size += zlib.crc32((members % ((1 << 61) - 1)).astype(np.int64).tobytes()) % size
    while not is_prime(size):
        size += 1
    slots = [(part % size).astype(np.int64) for part in (members, left, right)]
    table = np.zeros(2 * size, bool)
    table[slots[0]] = table[slots[0] + size] = True
    return table, slots[1], slots[2]
