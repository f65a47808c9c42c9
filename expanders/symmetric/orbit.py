"""`orbit(seeds, g1, g2, ...)`: the closure of a collection under some functions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from certlang.algebra.maps import Affine, Perm
from certlang.expanders import base, layout
from certlang.expanders.base import Expander
from certlang.expanders.operands import all_numbers, is_number, operand
from certlang.expanders.spellings import is_respelled
from certlang.expanders.symmetric.closure import close
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.arrays import distinct_rows
from certlang.values.containers import keyed
from certlang.values.form import Form, Kind
from certlang.values.points import Points, as_points
from certlang.values.text import show
from certlang.values.types import (
    Array,
    List,
    Set,
    Value,
    Vec,
    is_set,
    kind_of,
    members,
)
from certlang.values.unfolded import charge_walk

_WHAT = "closing an orbit"
Step = Callable[[Array], Array]


class _NoArray(Exception):
    """The images under a map are not int64 rows of the same width."""


class Orbit(Expander):
    """It holds what the maps return, flat sequences of numbers becoming vectors."""

    kind = "an orbit"

    def __init__(self, seeds: Value, maps: Sequence[Callable[[Value], Value]]) -> None:
        for function in maps:
            if not callable(function):
                raise Malformed(
                    "wrong-type",
                    f"`orbit` needs functions after its seeds, "
                    f"but {show(function)} is {kind_of(function)}",
                    "to give a list of maps, write orbit(seeds, *maps)",
                )
        self.seeds = (
            seeds
            if isinstance(seeds, Form) and seeds.is_set
            else members(seeds, "a collection of seeds")
        )
        self.maps = tuple(maps)

    @cached_property
    def seed_points(self) -> Points | None:
        """The seeds, if every map is a `Perm` or an `Affine` that acts on them as points."""
        if not self.maps or not all(isinstance(each, (Perm, Affine)) for each in self.maps):
            return None
        if isinstance(self.seeds, Form):
            flat = self.seeds.member_kind is Kind.POINTS
            if flat and not getattr(self.seeds, "scalar", False):
                return self.seeds.points()
        seeds = members(self.seeds)
        charge(300 * len(seeds), _WHAT)
        moves_numbers = any(isinstance(each, Perm) for each in self.maps)
        if any(is_set(seed) or (moves_numbers and is_number(seed)) for seed in seeds):
            return None
        try:
            return operand(seeds).points()
        except Malformed:  # as when the seeds differ in length
            return None

    @cached_property
    def _closure(self) -> Points | Set:
        seeds = self.seed_points
        if seeds is not None:
            closed = _closed_points(seeds, self.maps)
            return _closed_values(list(seeds), self.maps) if closed is None else closed
        if self.block_tables is None:
            return _closed_values(members(self.seeds), self.maps)
        return Set(self._blocks)

    @cached_property
    def block_tables(self) -> list[Array] | None:
        """If it holds sets of small integers under permutations: sorted rows for each size."""
        return None if self.seed_points else _closed_blocks(members(self.seeds), self.maps)

    @cached_property
    def _blocks(self) -> list[Set]:
        tables = self.block_tables or []
        for table in tables:
            charge(1000 * len(table) + 80 * table.size, _WHAT)
            hold(400 * len(table) + 64 * table.size, _WHAT)
        return list(map(Set, sorted(row for table in tables for row in table.tolist())))

    @cached_property
    def _types(self) -> set[type]:
        closure = self._closure
        return {Vec} if isinstance(closure, Points) else set(map(type, frozenset.__iter__(closure)))

    @cached_property
    def scalar(self) -> bool:  # type: ignore[override]
        if self.seed_points is not None or self._types <= {Vec}:
            return False
        return all_numbers(list(self._closure))

    @cached_property
    def respelled(self) -> bool:  # type: ignore[override]
        is_read_as_points = self.seed_points is not None or getattr(self.seeds, "respelled", False)
        return is_read_as_points and is_respelled(self.seeds)

    @property
    def member_kind(self) -> Kind:  # type: ignore[override]
        return Kind.POINTS if self.block_tables is None and self._holds_points else Kind.SET

    @property
    def is_set(self) -> bool:  # type: ignore[override]
        return True

    @cached_property
    def _holds_points(self) -> bool:
        """Whether its members are all numbers or all vectors, with one field in each column."""
        if self._keeps_width or isinstance(self._closure, Points):
            return True
        if not self.scalar and not (self._types <= {Vec} and all(map(all_numbers, self._closure))):
            return False
        try:
            as_points(self._closure)
        except Malformed:
            return False
        return True

    @cached_property
    def _keeps_width(self) -> bool:
        seeds = self.seed_points
        affine = [each for each in self.maps if isinstance(each, Affine)]
        return seeds is not None and all(len(each.shift) == seeds.width for each in affine)

    def definition(self) -> Hashable | None:
        if self.seed_points is None:
            return None
        maps = [
            each
            if isinstance(each, Perm)
            else layout.contents(np.vstack([each.matrix, each.shift]), each.field)
            for each in self.maps
            if isinstance(each, (Perm, Affine))
        ]
        return None if None in maps else (base.signature(self.seed_points), *maps)

    def expand(self) -> Points:
        return as_points(self._closure)

    def is_empty(self) -> bool:
        return base.is_empty(self.seeds) if isinstance(self.seeds, Form) else not len(self.seeds)

    def count(self) -> int:
        if self.block_tables is not None:
            return sum(map(len, self.block_tables))
        closure = self._closure
        return closure.size() if isinstance(closure, Points) else len(closure)

    def size(self) -> int:
        """The number of members. Unless they are points, two of them may spell one."""
        return self.count()

    def __iter__(self) -> Iterator[Value]:
        if self.member_kind is Kind.POINTS:
            return super().__iter__()
        return iter(self._closure if self.block_tables is None else self._blocks)

    def __contains__(self, value: Value) -> bool:
        if self.member_kind is Kind.POINTS:
            return value in self.points()
        return keyed((value,), "testing membership")[0] in self._closure


def _normal(value: Value) -> Value:
    (value,) = keyed((value,), _WHAT) if type(value) is not Vec else (value,)
    if isinstance(value, range):
        value = List(members(value))
    if isinstance(value, (tuple, list)) and type(value) is not Vec and all_numbers(value):
        return Vec(value)
    return value


def _closed_values(seeds: Sequence[Value], maps: Sequence[Callable[[Value], Value]]) -> Set:
    def priced(value: Value) -> Value:
        if type(value) is int:
            unfolded = 40 + value.bit_length() // 16
            charge(1300 + unfolded, _WHAT)
        else:
            charge(600, _WHAT)
            unfolded = charge_walk(value := _normal(value), _WHAT)
        if value not in found:
            hold(150 + 8 * unfolded, _WHAT)
        return value

    found: dict[Value, None] = {}
    found.update((priced(seed), None) for seed in seeds)
    close(found, lambda newest: (priced(each(member)) for member in newest for each in maps))
    return Set(found)


def _closed_rows(seeds: Array, steps: Sequence[Step]) -> Array:
    """The closure of int64 rows under maps of arrays. A row is known by its bytes."""
    width = seeds.shape[1]
    row = np.dtype((np.void, 8 * width))

    def as_bytes(rows: Array) -> list[Value]:
        charge(layout.CALL_STEPS + len(rows) * (200 + 12 * width), _WHAT)
        return np.ascontiguousarray(rows).view(row).ravel().tolist()

    def as_rows(keys: Iterable[bytes]) -> Array:
        return np.frombuffer(b"".join(keys), np.int64).reshape(-1, width)

    def images(newest: list[bytes]) -> list[bytes]:
        hold(len(newest) * (100 + 16 * width), _WHAT)
        layout.charge_rows(3 * len(newest) * len(steps), width, _WHAT, 1)
        charge(3 * layout.CALL_STEPS * len(steps), _WHAT)
        rows = as_rows(newest)
        return as_bytes(np.concatenate([step(rows) for step in steps]))

    found = dict.fromkeys(as_bytes(seeds))
    close(found, images)
    return as_rows(found)


def _closed_points(seeds: Points, maps: Sequence[Value]) -> Points | None:
    """The closure on arrays, if all coordinates are small integers or lie in one field."""
    if not seeds.array.size:
        return None if len(seeds.array) else seeds
    fields = {*seeds.fields, *(getattr(each, "field", None) for each in maps)} - {None}
    if len(fields) > 1 or seeds.array.dtype == object:
        return None
    field = next(iter(fields), None)
    columns = (field,) * seeds.width
    if seeds.fields != columns:
        # An integer may stand for an element only if no map would treat the two differently.
        alike = all(not m.negate if isinstance(m, Perm) else m.field is not None for m in maps)
        if not alike or not layout.recast(seeds, columns).all() or field.degree > 1:  # type: ignore[union-attr]
            return None

    def step(each: Value, rows: Array) -> Array:
        image = each.map_rows(rows, columns)
        if image is None or image.array.dtype == object or image.array.shape != rows.shape:
            raise _NoArray
        return image.array

    try:
        return Points(_closed_rows(seeds.array, [partial(step, each) for each in maps]), columns)
    except _NoArray:
        return None


def _closed_blocks(seeds: Sequence[Value], maps: Sequence[Value]) -> list[Array] | None:
    """The closure on arrays of sets of small integers under permutations."""
    if not seeds or not maps or not all(isinstance(each, Perm) for each in maps):
        return None
    by_size: dict[int, list[list[int]]] = {}
    for seed in seeds:
        if not isinstance(seed, Set) or not seed:
            return None
        charge(100 * len(seed), _WHAT)
        if not all(type(x) is int and 0 <= x < 1 << 22 for x in seed):
            return None
        by_size.setdefault(len(seed), []).append(seed.ordered)
    highest = [rows[-1] + 1 for blocks in by_size.values() for rows in blocks]
    length = max(highest + [len(each.images) for each in maps])
    charge(100 * length * len(maps), _WHAT)
    reserve(48 * length * len(maps), _WHAT)
    tables = [np.array(each.padded(length), np.int64) for each in maps]
    steps: list[Step] = [partial(_moved_blocks, table) for table in tables]
    return [distinct_rows(_closed_rows(np.array(x, np.int64), steps)) for x in by_size.values()]


def _moved_blocks(images: Array, blocks: Array) -> Array:
    return np.sort(images[blocks], axis=1)
