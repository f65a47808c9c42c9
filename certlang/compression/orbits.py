"""Orbits of points under maps that move the coordinates and the symbols within each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from math import gcd

import numpy as np

from certlang.algebra.primes import is_prime
from certlang.compression import literals
from certlang.compression.automorphisms import Structure, automorphisms
from certlang.compression.code import LOOSE, Code, call, field_named, shortest
from certlang.compression.generators import Choice, chosen, symmetries_among, with_powers
from certlang.compression.near_symmetry import mended, near_maps
from certlang.compression.permutations import permutation_code, usual_permutations
from certlang.compression.rows import RowSet, work
from certlang.compression.search import ORBIT_BURDEN, Search
from certlang.values.types import Array

_MOST_ITEMS = 20_000
_SHORTEST_ORBIT = 60 + ORBIT_BURDEN
_WORTH_MENDING = 300


class Cells:
    """Each pair of a column and a symbol is an item, so a map is a permutation of the items."""

    def __init__(self, rows: Array, modulus: int | None) -> None:
        self.modulus, self.width = modulus, rows.shape[1]
        work(rows.size, 40)
        present = np.unique(rows)
        self.symbols = np.union1d(present, -present) if modulus is None else np.arange(modulus)
        self.count = len(self.symbols)
        self.items = np.searchsorted(self.symbols, rows) + self.count * np.arange(self.width)
        self._members = RowSet(self.items)
        self.table = np.arange(self.width * self.count).reshape(self.width, self.count)

    def structure(self) -> Structure:
        """Words may have their symbols permuted; vectors may only have them negated."""
        work(self.table.size + self.items.size)
        if self.modulus is None:
            sides = np.vstack([self.table[:, self.symbols > 0], self.table[:, self.symbols < 0]])
            colours = np.tile(np.abs(self.symbols), self.width)
            return Structure(colours, [self.items, self.table, sides])
        # Unused symbols keep their order, or every way to permute them would be explored.
        unused = ~np.isin(self.table, self.items)
        return Structure((unused.cumsum(axis=1) * unused).ravel(), [self.items, self.table])

    def usual_maps(self) -> Iterator[Array]:
        for images in usual_permutations(self.width):
            yield self.table[images].ravel()
        if self.modulus is None:
            yield self.table[:, ::-1].ravel()
            return
        yield np.roll(self.table, -1, axis=1).ravel()
        for factor in {self.modulus - 1, *range(2, min(self.modulus, 6))} - {1}:
            if gcd(factor, self.modulus) == 1:
                yield self.table[:, self.symbols * factor % self.modulus].ravel()

    def symbol_maps(self) -> Array:
        """Few enough permutations of the symbols to try on each column. The identity is first."""
        plain = np.arange(self.count)
        if self.modulus is None:
            return np.stack([plain, plain[::-1]])
        factors = range(1, self.count) if self.count <= 5 else (1, -1)
        units = [factor for factor in factors if gcd(factor, self.count) == 1]
        return np.array([(unit * plain + shift) % self.count for unit in units for shift in plain])

    def moves(self, images: Array) -> Array:
        work(self.items.size, 8)
        sources = np.argsort(images[:: self.count])
        return self._members.find(images[self.items[:, sources]])

    def code(self, images: Array) -> Code:
        columns = images[:: self.count] // self.count
        tables = self.symbols[images.reshape(self.table.shape) % self.count]
        kept = (tables == self.symbols).all(axis=1)
        if kept.all() or self.modulus is None:
            return permutation_code(columns, np.flatnonzero(~kept))
        sources = np.argsort(columns)
        tables = tables[sources]
        if is_prime(self.modulus) and (code := _affine_map(tables, sources, self.modulus)):
            return code
        is_still = (sources == np.arange(self.width)).all()
        point = Code("v") if is_still else Code(permutation_code(columns).named("p"), "(v)")
        rows = literals.row_list(tables).named("symbols")
        options = _affine_codes(tables, sources, point, self.modulus)
        options.append(Code("vec(t[int(x)] for t, x in zip(", rows, ", ", point, "))"))
        return Code("lambda v: ", shortest(options), level=LOOSE)


def _factors(tables: Array, modulus: int) -> Array | None:
    """For a map that acts on each symbol by x -> a x + b, the factors a."""
    shifts, factors = tables[:, 0], (tables[:, 1] - tables[:, 0]) % modulus
    made = (factors[:, None] * np.arange(modulus) + shifts[:, None]) % modulus
    return factors if (made == tables).all() else None


def _affine_map(tables: Array, sources: Array, prime: int) -> Code | None:
    """The same map as `affine`, which the rule for orbits can read, as it cannot a function."""
    if (factors := _factors(tables, prime)) is None:
        return None
    width = len(sources)
    matrix = np.zeros((width, width), np.int64)
    matrix[sources, np.arange(width)] = factors
    pairs = call("zip", literals.sequence(factors), literals.sequence(sources))
    sparse = Code("[[a * (i == j) for a, j in ", pairs, f"] for i in range({width})]")
    parts = [Code(field_named(prime), "(", shortest([literals.row_list(matrix), sparse]), ")")]
    return call("affine", *parts, *[literals.sequence(tables[:, 0])] * bool(tables[:, 0].any()))


def _affine_codes(tables: Array, sources: Array, point: Code, modulus: int) -> list[Code]:
    """Ways to write such a map as a function, modulo a number that is no prime."""
    shifts, factors = tables[:, 0], _factors(tables, modulus)
    if factors is None:
        return []
    terms = []
    for source, factor, shift in zip(sources, factors, shifts, strict=True):
        scale = {1: "", modulus - 1: "-" * (modulus > 2)}.get(factor, f"{factor}*")
        terms.append(f"{scale}v[{source}]" + f"+{shift}" * bool(shift))
    codes = [Code(f"vec({', '.join(terms)}) % {modulus}")]
    if (factors == factors[0]).all():
        scaled = Code(f"{factors[0]} * " * int(factors[0] != 1), point)
        moved = Code("(", scaled, " + ", literals.sequence(shifts), ")") if shifts.any() else scaled
        codes.append(Code(moved, f" % {modulus}"))
    return codes


def orbit_code(search: Search, choice: Choice, rows: Array, modulus: int | None) -> Code:
    """The orbits of the seeds, and then the rows that are left."""
    with search.share(0.5):
        seeds = search.points(rows[choice.seeds], modulus).named("seeds")
    if modulus is not None and any(each.in_field for each in choice.maps):
        seeds = Code(field_named(modulus), "(", seeds, ")")
    elif seeds.in_field:
        seeds = Code("[int(vec(v)) for v in ", seeds, "]", in_field=False)
    code = call("orbit", seeds, *choice.maps, note="orbits")
    return search.patched(code, rows[:0], rows[choice.rest], modulus)


def orbits(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    count, width = rows.shape
    if search.depth > 3 or width < 2 or count < 4 or (modulus or 2) * width > _MOST_ITEMS:
        return
    if search.shortest < _SHORTEST_ORBIT:
        return
    cells = Cells(rows, modulus)
    if cells.table.size > _MOST_ITEMS or cells.count < 2:
        return
    row_cost = literals.point_set(rows[:: count // 64 + 1]).cost / len(rows[:: count // 64 + 1])
    with search.share(0.7):
        found = with_powers(search, automorphisms(search, cells.structure()))
        maps = chain(cells.usual_maps(), found)
        symmetries = symmetries_among(search, maps, cells.moves, cells.code)
    choice = chosen(search, symmetries, row_cost)
    if choice is not None:
        yield orbit_code(search, choice, rows, modulus)


def near_orbits(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    """Orbits with a few rows added or taken away."""
    if search.depth > 1 or search.shortest < _WORTH_MENDING or (modulus or 2) > 36:
        return
    cells = Cells(rows, modulus)
    if cells.table.size > _MOST_ITEMS or min(cells.width, cells.count) < 2:
        return
    symbols = cells.items % cells.count

    def moved(sources: Array, tables: Array, words: Array) -> Array:
        return tables[np.arange(cells.width), words[:, sources]]

    maps = (partial(moved, *found) for found in near_maps(search, symbols, cells.symbol_maps()))
    for made in islice(mended(symbols, maps), 2):
        whole = cells.symbols[made]
        yield search.corrected(search.points(whole, modulus), whole, rows, modulus)
