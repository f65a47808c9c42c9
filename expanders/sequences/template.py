"""`template(base, width, offsets, classes, head)`: a longer colouring, from a shorter one.

The templates are those of Abbott and Hanson (1972), Rowley (2021), and Bengone et al. (2026).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from certlang.expanders import layout
from certlang.expanders.operands import as_integer, as_integers
from certlang.expanders.sequences.colouring import colouring_of
from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import divide_steps, multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values.form import BLOCK_ROWS, Form, Kind
from certlang.values.points import Points
from certlang.values.text import show
from certlang.values.types import STEPS_PER_MEMBER, Array, Value, in_own_order, members

_WHAT = "listing a template"


class Template(Form):
    """The colours of 1..N, in order: a sequence, unlike the other forms.

    A number x past the head that is width * i + u, for an offset u, has the base's colour of i.
    Any other has the new colour of its residue. Colours are integers: the base's own if they are
    integers, else 0, 1, ... by first use; and new colour j is `first_new + j`.
    """

    kind = "a template"
    member_kind = Kind.SEQUENCE

    def __init__(
        self,
        base: Template | Array,
        width: int,
        offsets: Sequence[int],
        classes: Sequence[Sequence[int]],
        head: Sequence[int] = (),
    ) -> None:
        numbers = [*offsets, *(r for each in classes for r in each)]
        charge(
            sum(3 * divide_steps(n.bit_length(), width.bit_length()) for n in numbers),
            "building a template",
        )
        self.base = base
        self.width = width
        self.offsets = tuple(offsets)
        self.classes = tuple(tuple(sorted({r % width for r in each})) for each in classes)
        self.head = tuple(head)
        self.offset_of = {offset % width: offset for offset in self.offsets}
        self.class_of = {r: index for index, each in enumerate(self.classes) for r in each}
        self._check_residues()
        if isinstance(base, Template):
            self.base_length: int = base.length
            self.first_new: int = base.first_new + len(base.classes)
        else:
            self.base_length, self.first_new = len(base), int(base.max(initial=-1)) + 1
        charge(
            1000 + multiply_steps(self.base_length.bit_length(), width.bit_length()),
            "building a template",
        )
        hold(500 + self.base_length.bit_length() // 4, "building a template")
        self.length: int = max(width * (self.base_length + 1) + min(self.offsets) - 1, 0)
        self._check_head()

    def _check_residues(self) -> None:
        if not self.offsets:
            raise Malformed("bad-template", "a template needs at least one offset")
        seen: set[int] = set()
        offsets = [offset % self.width for offset in self.offsets]
        for residue in offsets + [r for each in self.classes for r in each]:
            if residue in seen:  # hypothesis
                message = f"the residue {show(residue)} is given twice by the offsets and classes"
                raise Malformed("bad-template", message, "each residue has one offset or one class")
            seen.add(residue)
        missing = next(r for r in range(len(seen) + 1) if r not in seen)
        if missing < self.width:  # hypothesis
            message = f"the residue {missing} modulo {show(self.width)} has no offset and no class"
            raise Malformed("bad-template", message, "each residue has one offset or one class")

    def _check_head(self) -> None:
        for index in self.head:
            if index >= len(self.classes):
                message = f"the head names class {show(index)}, but there is no such class"
                raise Malformed("bad-template", message, "classes are counted from 0")
        after = len(self.head) + 1
        for offset in self.offsets:
            first = after + (offset - after) % self.width
            if first <= min(offset, self.length):  # hypothesis
                raise Malformed(
                    "bad-template",
                    f"with the offset {show(offset)}, the number {show(first)} would take the "
                    f"base's colour of {show((first - offset) // self.width)}, which has none",
                    "give the first numbers their classes in `head`, or lower the offset",
                )

    @cached_property
    def colours(self) -> int:
        """How many colours are used."""
        return len(self.labels)

    @cached_property
    def labels(self) -> list[int]:
        """The colours that are used, in order."""
        used: set[int] = set()
        level: Template | Array = self
        stretches = [(1, self.length)]
        while isinstance(level, Template):
            below: list[tuple[int, int]] = []
            for low, high in stretches:
                below += level._read_stretch(low, high, used)
            level, stretches = level.base, _joined(below)
        for low, high in stretches:
            charge(10_000 + 40 * (high - low), "counting colours")
            used.update(np.unique(level[low - 1 : high]).tolist())
        return sorted(used)

    def _read_stretch(self, low: int, high: int, used: set[int]) -> list[tuple[int, int]]:
        """Note the new colours of low..high, and give the stretches of the base that it shows."""
        charge((self.width + len(self.head)) * (500 + high.bit_length()), "counting colours")
        used.update(self.first_new + index for index in self.head[low - 1 : high])
        low = max(low, len(self.head) + 1)
        for residue, index in self.class_of.items():
            if low + (residue - low) % self.width <= high:
                used.add(self.first_new + index)
        return [(-((u - low) // self.width), (high - u) // self.width) for u in self.offsets]

    def size(self) -> int:
        return self.length

    def colour_of(self, number: int) -> int:
        """The colour of a number in 1..N."""
        level: Template | Array = self
        while isinstance(level, Template):
            charge(500 + number.bit_length() // 4, "finding a colour")
            if number <= len(level.head):
                return level.first_new + level.head[number - 1]
            residue = number % level.width
            if residue in level.class_of:
                return level.first_new + level.class_of[residue]
            number, level = (number - level.offset_of[residue]) // level.width, level.base
        return int(level[number - 1])

    def _colours_of(self, numbers: Array) -> Array:
        colours, places = np.empty(len(numbers), np.int64), np.arange(len(numbers))
        level: Template | Array = self
        while isinstance(level, Template) and len(numbers):
            charge(3 * layout.CALL_STEPS + 25 * len(numbers), _WHAT)
            classes, shifts, head = level._tables
            periods, residues = np.divmod(numbers, level.width)
            new, early = classes[residues], numbers <= len(head)
            new[early] = head[numbers[early] - 1]
            colours[places] = level.first_new + new
            old = new < 0
            level, places, numbers = level.base, places[old], (periods + shifts[residues])[old]
        if not isinstance(level, Template):
            colours[places] = level[numbers - 1]
        return colours

    @cached_property
    def _tables(self) -> tuple[Array, Array, Array]:
        """For each residue its class, or -1, and what its offset adds to x // width; the head."""
        residues = range(self.width)
        classes = [self.class_of.get(r, -1) for r in residues]
        # An offset that is this far out is never used by a number that can be listed.
        shifts = [-(self.offset_of.get(r, 0) // self.width) for r in residues]
        shifts = [max(min(shift, 1 << 60), -1 << 60) for shift in shifts]
        return np.array(classes), np.array(shifts), np.array(self.head, np.int64)

    def colouring(self) -> Array:
        """The colours of 1..N."""
        return self.points().array[:, 0]

    def expand(self) -> Points:
        """A row for each number, holding its colour. Unlike those of other forms, rows repeat."""
        layout.charge_rows(2 * self.length, 1, _WHAT)
        parts = [np.zeros(0, np.int64), *self.blocks()]
        return layout.keep(Points(np.concatenate(parts)[:, None]), _WHAT)

    def blocks(self) -> Iterator[Array]:
        for start in range(1, self.length + 1, BLOCK_ROWS):
            yield self._colours_of(np.arange(start, min(start + BLOCK_ROWS, self.length + 1)))

    def __iter__(self) -> Iterator[Value]:
        charge(STEPS_PER_MEMBER // 4 * self.length, _WHAT)
        return (colour for block in self.blocks() for colour in block.tolist())

    def __contains__(self, value: Value) -> bool:
        return value in self.labels


def _joined(stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for low, high in sorted(each for each in stretches if each[0] <= each[1]):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return joined


def template(
    base: Value, width: Value, offsets: Value, classes: Value, head: Value = ()
) -> Template:
    if not isinstance(base, Template):
        colours, labels = colouring_of(base)
        keeps_labels = all(type(label) is int and abs(label) < 1 << 60 for label in labels)
        base = np.array(labels, np.int64)[colours] if keeps_labels else colours
    heads = as_integers(in_own_order(head, "the head"), "the classes of the head", 0)
    if heads:
        in_own_order(classes, "the classes that a head numbers")
    return Template(
        base,
        as_integer(width, "the width of a template", 1),
        list(dict.fromkeys(as_integers(offsets, "the offsets"))),
        [as_integers(each, "the residues of a class") for each in members(classes)],
        heads,
    )
